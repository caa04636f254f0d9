/* No search may prove a falsehood. Each test knows the truth some other way: by trying every world,
 * or by building the question around a point that answers it. */
#include "analyze/check/check.h"
#include "search/claim.h"
#include "search/solver.h"
#include "search/z3.h"
#include "support/fixture.h"
#include "support/naive.h"
#include "support/player.h"
#include "support/seeded_model.h"
#include "support/testing.h"

enum { EVERY_FEATURE = 2 * FEATURE_STACK - 1 };

static void sample_valid(const Space *space, Random *random, double *point, Arena *arena) {
    for (int tries = 0; tries < 1000; tries++) {
        for (int index = 0; index < space->dimension_count; index++) {
            Dimension dimension = space->dimensions[index];
            dimension.high =
                fmin(dimension.high, dimension.places == PLACES_SECONDS ? 2 : INFINITY);
            const bool usual =
                dimension.kind == DIMENSION_STATE && random_below(random, 1000) < 300 + tries;
            const double value = dimension_sample(&dimension, random);
            if (usual || dimension.low == dimension.high) {
                point[index] = dimension.usual;
            } else {
                point[index] = random_below(random, 4) ? number_round(value, 1) : value;
            }
        }
        arena_reset(arena);
        if (space_evaluate(space, point, arena)[space->valid] != 0) {
            return;
        }
    }
    memcpy(point, space_usual_point(space, arena), (size_t)space->dimension_count * sizeof *point);
}

/* True at the point, and seldom anywhere else: many truths and numbers are as they are there. */
static Value describe_point(Space *space, const double *frame, int value_count, Random *random) {
    Graph *graph = space->graph;
    Value all = VALUE_TRUE;
    for (int parts = 4 + random_below(random, 40); parts > 0; parts--) {
        const Value value = random_below(random, value_count);
        if (graph->nodes[value].truth) {
            all = graph_and(graph, all, frame[value] != 0 ? value : graph_not(graph, value));
        } else if (random_below(random, 3) == 0 && !isnan(frame[value])) {
            all = graph_and(graph, all,
                            graph_equal(graph, value, graph_constant(graph, frame[value])));
        }
    }
    return all;
}

static bool holds_at(const Tape *tape, const double *frame, Literal literal) {
    const double value = frame[literal.value];
    if (literal.choice) {
        const double first = frame[tape->steps[literal.value].operands[0]];
        return (value == first || (isnan(value) && isnan(first))) == (literal.choice == 1);
    }
    return (value > literal.cut) == literal.upper;
}

/* One that the box leaves open, or one about VALUE_FALSE. */
static Literal random_literal(const Box *box, const double *frame, Random *random) {
    const Value value = random_below(random, box->tape->count);
    const TapeStep *step = &box->tape->steps[value];
    const Interval range = box->ranges[value];
    if (interval_is_point(range) || box->settled[value]) {
        return literal_of_truth(VALUE_FALSE, false);
    }
    if (step->operation == OPERATION_MINIMUM || step->operation == OPERATION_MAXIMUM) {
        return (Literal){value, .choice = 1};
    }
    if (step->operation == OPERATION_SLOT && !step->truth) {
        const double cut =
            grid_middle(frame[value], fmin(range.high, frame[value] + 1), step->places);
        return (Literal){value, 0, cut, grid_next(cut, step->places, 1), false};
    }
    return literal_of_truth(step->truth ? value : VALUE_FALSE, false);
}

enum { DEEPEST_DIVE = 100 };

/* For each node of the implication graph: whether it rests on a branch that is marked as a lie. */
static const bool *trace_lies(const ImplicationGraph *implications, const bool *is_lie,
                              Arena *arena) {
    bool *tainted = ARENA_NEW(arena, bool, implications->count);
    for (int index = 1; index < implications->count; index++) {
        const Implication *node = &implications->nodes[index];
        const bool is_branch = !node->parts[0].node && !node->parts[1].node;
        tainted[index] = is_branch ? is_lie[node->depth]
                                   : tainted[node->parts[0].node] || tainted[node->parts[1].node];
    }
    return tainted;
}

/* Branches on what is true at a witness, or now and then on what is not, until the box is empty. */
static void dive(Box *box, const double *frame, int lies_in, Random *random, uint64_t seed,
                 Arena *scratch) {
    bool is_lie[DEEPEST_DIVE + 1] = {0};
    for (int depth = 0, tries = 0; depth < DEEPEST_DIVE && tries < 300 && !box->empty; tries++) {
        Literal literal = random_literal(box, frame, random);
        if (literal.value) {
            is_lie[++depth] = random_below(random, lies_in) == 0;
            literal = holds_at(box->tape, frame, literal) == is_lie[depth]
                          ? literal_opposite(literal)
                          : literal;
            box_impose(box, literal, implications_branch(&box->implications, literal));
            const bool is_thorough = random_below(random, 3) > 0;
            box_propagate(box, is_thorough);
            if (is_thorough && !box->empty) {
                linear_refute(box, frame, scratch);
            }
        }
    }
    const bool *tainted = trace_lies(&box->implications, is_lie, scratch);
    for (Value value = 0; value < box->tape->count; value++) {
        require(interval_contains(box->ranges[value], frame[value]) ||
                    tainted[box->antecedents[value].node],
                "seed %d: value %d is narrowed for no reason", (int)seed, value);
    }
    if (box->empty) {
        require(tainted[box->conflict.node], "seed %d: empty for no reason", (int)seed);
        const Backjump backjump = implications_analyse(&box->implications, box->conflict);
        bool is_excused = holds_at(box->tape, frame, backjump.literal);
        for (int index = 0; index < backjump.cause_count; index++) {
            is_excused |= tainted[box->implications.causes[index]];
        }
        require(backjump.depth >= 0 && is_excused, "seed %d: a false lesson", (int)seed);
    }
}

/* The sampler would find most witnesses before a wrong deduction could lose them, so this tries
 * the deductions on their own. A wrong learned clause would spoil a later dive. */
static void require_sound_deductions(const Space *space, Value truth, const double *witness,
                                     uint64_t seed, Arena *arena) {
    Random random = {seed};
    Arena scratch = tool_arena();
    const Tape tape = tape_compile(space, truth, arena);
    Sampler sampler = sampler_make(&tape, witness, arena);
    const double *planned = space_evaluate(space, witness, arena);
    for (int index = 0; index < tape.slot_count; index++) {
        sampler.frame[tape.slots[index]] = planned[tape.steps[tape.slots[index]].original];
    }
    sampler_load(&sampler, witness);
    require(sampler.frame[tape.goal] != 0, "seed %d: the tape is not the question", (int)seed);
    Box box = box_make(&tape, arena);
    box_propagate(&box, true);
    deviations_narrow_differences(&box, &scratch);
    box_propagate(&box, true);
    const BoxCheckpoint start = box_checkpoint(&box);
    for (int round = 0; round < 4; round++) {
        box_find_congruences(&box);
        dive(&box, sampler.frame, round < 3 ? 4 : 1000000, &random, seed, &scratch);
        box_backtrack(&box, start);
    }
    arena_release(&scratch);
}

static void require_not_refuted(Space *space, Value truth, uint64_t seed, bool ask_z3,
                                Arena *arena) {
    const SearchResult result =
        search_find(space, truth, &(SearchOptions){.budget = SEARCH_QUICK}, arena);
    require(result.verdict != SEARCH_NONE && claims_take_refuted(arena).count == 0,
            "seed %d: a false proof", (int)seed);
    if (result.point) {
        const double *frame = space_evaluate(space, result.point, arena);
        require(frame[truth] != 0 && frame[space->valid] != 0, "seed %d: a false witness",
                (int)seed);
        require_sound_deductions(space, truth, result.point, seed, arena);
    }
    if (ask_z3) {
        const Tape tape = tape_compile(space, truth, arena);
        require(z3_ask(&tape, seed % 2 ? Z3_NONLINEAR : Z3_LINEAR,
                       space_usual_point(space, arena)) != Z3_UNSATISFIABLE,
                "seed %d: a false proof by Z3", (int)seed);
    }
}

/* Two decisions, as `check` asks about flip-flop or, with one input nudged, about chatter. */
static void plant_in_model(uint64_t seed, unsigned added, Arena *arena, Arena *frames) {
    Random random = {seed};
    const unsigned features =
        seed % 3 ? (unsigned)random_next(&random) & EVERY_FEATURE : FEATURES_UTILITY;
    const RandomModel source = random_model(seed, (ModelShape){3, 2, 5, 3, 10, features | added});
    npcwhy_model *model = random_model_load(&source);
    const Case base = case_blank(model, arena);
    Space *space =
        seed % 4 == 0 ? space_create_general(&base, 1, 3, arena) : space_create(&base, 2, arena);
    if (seed % 2) {
        Bindings next = space_next_bindings(space, space->record);
        next.inputs[0] =
            graph_subtract(space->graph, next.inputs[0], graph_constant(space->graph, 1e-6));
        space_lower_nudged(space, space->record, &next);
    } else {
        space_lower_next(space, space->record);
    }
    const int value_count = space->graph->count;
    double *point = space_usual_point(space, arena);
    for (int round = 0; round < 4; round++) {
        sample_valid(space, &random, point, frames);
        const double *frame = space_evaluate(space, point, arena);
        require(space_confirm(space, space->record, point), "seed %d: not the real decision",
                (int)seed);
        for (int index = 0; index < space->lemma_count; index++) {
            require(frame[space->lemmas[index].truth] != 0, "seed %d: a false lemma", (int)seed);
        }
        require_not_refuted(space, describe_point(space, frame, value_count, &random), seed,
                            round == 0 && seed % 15 == 0, arena);
    }
    space_release(space);
    npcwhy_model_free(model);
}

TEST(a_world_that_exists_is_never_proved_impossible) {
    Arena frames = tool_arena();
    for (uint64_t seed = 0; seed < seed_count(45); seed++) {
        Arena arena = tool_arena();
        plant_in_model(seed, 0, &arena, &frames);
        if (seed % 8 == 1 || seed % 8 == 4) {
            plant_in_model(seed, FEATURES_CAST, &arena, &frames);
        }
        arena_release(&arena);
    }
    arena_release(&frames);
}

/* A real decision of a large model, as a point of its general space. The space is widened as
 * search_everywhere would, since the list and the traces may be past the usual. */
static double *played_point(Space *space, Player *player, Arena *arena) {
    player_jump(player, false);
    player_let_things_happen(player, true);
    player_vary_lists(player);
    double *point = point_of_case(space, &player->now, arena);
    for (int index = 0; index < space->dimension_count; index++) {
        Dimension *dimension = &space->dimensions[index];
        dimension->low = fmin(dimension->low, point[index]);
        dimension->high = fmax(dimension->high, point[index]);
    }
    player_decide(player, player->now.state);
    return point;
}

/* The solver's bookkeeping has limits, such as on the length of a clause, that only a question of
 * this size reaches. */
TEST(nor_is_one_of_a_large_model) {
    for (uint64_t seed = 0; seed < seed_count(4); seed++) {
        Arena arena = tool_arena();
        const SeededModel trial = seeded_model(seed, LARGE_MODEL, &arena);
        Player player = player_make(trial.loaded, seed, &arena);
        player.most_targets = 4;
        Space *space = space_create_general(&player.now, 1, player.most_targets, &arena);
        space_lower_next(space, space->record);
        const int value_count = space->graph->count;
        for (int round = 0; round < 6; round++) {
            const double *frame =
                space_evaluate(space, played_point(space, &player, &arena), &arena);
            require(frame[space->valid] != 0, "seed %d: a real state is left out", (int)seed);
            for (int index = 0; index < space->lemma_count; index++) {
                require(frame[space->lemmas[index].truth] != 0, "seed %d: a false lemma",
                        (int)seed);
            }
            Value truth = VALUE_TRUE;
            for (int part = 0; part <= 2 * round; part++) {
                const Value more = describe_point(space, frame, value_count, &player.random);
                truth = graph_and(space->graph, truth, more);
            }
            require_not_refuted(space, truth, seed, false, &arena);
        }
        space_release(space);
        player_release(&player);
        npcwhy_model_free(trial.loaded);
        arena_release(&arena);
    }
}

/* A lemma that is false stands in for any fault in the solver. */
TEST(a_false_proof_is_caught_by_an_earlier_witness) {
    npcwhy_model *model = fixture_load("{\"inputs\": {\"x\": {\"min\": 0, \"max\": 1}},"
                                       " \"actions\": [{\"name\": \"a\", \"score\": \"x\"}]}");
    Arena arena = tool_arena();
    const Case base = case_blank(model, &arena);
    Space *space = space_create(&base, 0, &arena);
    const Value x = space->record->bindings.inputs[0];
    const Value is_high = graph_less(space->graph, graph_constant(space->graph, 0.5), x);
    assert_int_equal(search_find(space, is_high, NULL, &arena).verdict, SEARCH_FOUND);
    assert_int_equal(claims_take_refuted(&arena).count, 0);

    *TOOL_PUSH(&arena, space->lemmas, space->lemma_count) =
        (Lemma){x, graph_not(space->graph, is_high)};
    const SearchResult result = search_find(space, is_high, NULL, &arena);
    assert_int_equal(result.verdict, SEARCH_FOUND);
    assert_true(space_evaluate(space, result.point, &arena)[is_high] != 0);
    assert_int_equal(claims_take_refuted(&arena).count, 1);
    space_release(space);
    arena_release(&arena);
    npcwhy_model_free(model);
}

static Value random_number(Graph *graph, const Value *numbers, int count, Random *random) {
    static const Operation operations[] = {
        OPERATION_ADD,         OPERATION_SUBTRACT,  OPERATION_SUBTRACT, OPERATION_MULTIPLY,
        OPERATION_MULTIPLY,    OPERATION_DIVIDE,    OPERATION_MINIMUM,  OPERATION_MAXIMUM,
        OPERATION_POWER,       OPERATION_ABSOLUTE,  OPERATION_FLOOR,    OPERATION_SQUARE_ROOT,
        OPERATION_EXPONENTIAL, OPERATION_LOGARITHM, OPERATION_SINE,     OPERATION_SELECT,
        OPERATION_LESS};
    const Operation operation = operations[random_below(random, COUNT_OF(operations))];
    const Value first = numbers[random_below(random, count)];
    const Value constant = graph_constant(graph, random_below(random, 30) / 10.0);
    const Value second = random_below(random, 3) ? numbers[random_below(random, count)] : constant;
    if (operation == OPERATION_SELECT) {
        return graph_select(graph, graph_less(graph, first, second),
                            numbers[random_below(random, count)], second);
    }
    return graph_apply(graph, operation, first, operation_arity(operation) == 2 ? second : 0, 0);
}

static Value random_comparisons(Graph *graph, const Value *numbers, int count, Random *random) {
    static const Operation tests[] = {OPERATION_LESS, OPERATION_LESS_EQUAL, OPERATION_EQUAL,
                                      OPERATION_FINITE};
    Value all = VALUE_TRUE;
    for (int parts = 2 + random_below(random, 4); parts > 0; parts--) {
        const Operation test = tests[random_below(random, COUNT_OF(tests))];
        const Value first = numbers[random_below(random, count)];
        const Value second = test == OPERATION_FINITE ? 0 : numbers[random_below(random, count)];
        const Value truth = graph_apply(graph, test, first, second, 0);
        const Value part = random_below(random, 2) ? truth : graph_not(graph, truth);
        all = random_below(random, 6) ? graph_and(graph, all, part) : graph_or(graph, all, part);
    }
    return all;
}

static bool holds_anywhere(const Space *space, const int dimensions[3], Value truth, Arena *arena) {
    const Program program = program_extract(space->graph, &truth, 1, arena);
    double *frame = frame_create(space->graph, arena);
    bool found = false;
    for (int world = 0; world < 11 * 11 * 11 && !found; world++) {
        for (int index = 0, rest = world; index < 3; index++, rest /= 11) {
            const Dimension *dimension = &space->dimensions[dimensions[index]];
            frame[dimension->slot] =
                number_round(dimension->low + (dimension->high - dimension->low) * (rest % 11) / 10,
                             dimension->places);
        }
        program_run(program, frame);
        found = frame[truth] != 0;
    }
    return found;
}

/* Three dimensions of up to eleven values: a truth or whole numbers, tenths, or steps of a
 * billionth. */
TEST(any_arithmetic_agrees_with_trying_every_value) {
    npcwhy_model *model =
        fixture_load("{\"inputs\": {}, \"actions\": [{\"name\": \"a\", \"score\": 1}]}");
    for (uint64_t seed = 0; seed < seed_count(1000); seed++) {
        Arena arena = tool_arena();
        Random random = {seed};
        const Case base = case_blank(model, &arena);
        Space *space = space_create(&base, 0, &arena);
        const int dimensions[] = {
            space_add_dimension(space, seed % 3 ? -5 : 0, seed % 3 ? 5 : 1, 0),
            space_add_dimension(space, 0, 1, 1),
            seed % 2 ? space_add_dimension(space, 0, 1, 1)
                     : space_add_dimension(space, 0.299999995, 0.300000005, PLACES_EXACT)};
        Value numbers[12];
        for (int index = 0; index < COUNT_OF(numbers); index++) {
            numbers[index] = index < 3 ? space->dimensions[dimensions[index]].slot
                                       : random_number(space->graph, numbers, index, &random);
        }
        const Value truth = random_comparisons(space->graph, numbers, COUNT_OF(numbers), &random);
        const bool exists = holds_anywhere(space, dimensions, truth, &arena);
        require(search_find(space, truth, NULL, &arena).verdict ==
                    (exists ? SEARCH_FOUND : SEARCH_NONE),
                "seed %d: the wrong verdict", (int)seed);
        if (exists) {
            require_not_refuted(space, truth, seed, seed % 100 == 0, &arena);
        }
        space_release(space);
        arena_release(&arena);
    }
    npcwhy_model_free(model);
}

/* What the naive selector does somewhere on the grid. */
typedef struct {
    bool starts[RANDOM_NODE_LIMIT];
    bool nothing, flip_flop;
} Seen;

static void observe(const RandomModel *model, Situation situation, Seen *seen) {
    const NaiveResult first = naive_decide(model, &situation);
    if (first.decision.action < 0) {
        seen->nothing = true;
    } else if (first.decision.action != situation.state.action) {
        seen->starts[first.decision.action] = true;
    }
    situation.state = first.next;
    seen->flip_flop |= naive_decide(model, &situation).decision.action != first.decision.action;
}

static Seen try_every_world(const RandomModel *model) {
    Seen seen = {0};
    for (int world = 0; world < 3 * 3 * 2 * 2 * model->node_count * 2; world++) {
        Situation situation = situation_empty();
        const int sizes[] = {3, 3, 2, 2};
        int rest = world;
        for (int input = 0; input < COUNT_OF(sizes); rest /= sizes[input++]) {
            situation.inputs[input] = (double)(rest % sizes[input]) / (sizes[input] - 1);
        }
        const int node = rest / 2;
        situation.state.action = node == 0 ? NPCWHY_NONE : node;
        situation.state.status = node > 0 && rest % 2 ? NPCWHY_DONE : NPCWHY_RUNNING;
        if (node == 0 || model->nodes[node].kind == RANDOM_ACTION) {
            observe(model, situation, &seen);
        }
    }
    return seen;
}

static void require_agreement(const CheckResult *result, const Model *model, const Seen *seen,
                              uint64_t seed) {
    bool fault = result->verdict == CHECK_FAILS;
    if (result->kind == LINT_NEVER_CHOSEN) {
        fault = !seen->starts[model_find_node(model, span_of(result->name))];
    } else if (result->kind == LINT_NO_DECISION) {
        fault = seen->nothing;
    } else if (result->kind == LINT_FLIP_FLOP) {
        fault = seen->flip_flop;
    }
    require(result->verdict == (fault ? CHECK_FAILS : CHECK_PROVED), "seed %d: %s of %s is %s",
            (int)seed, lint_names[result->kind], result->name,
            check_verdict_names[result->verdict]);
}

TEST(check_agrees_with_the_naive_selector_on_every_world) {
    static const char coarse[] = "\"assume\": {\"n0\": \"n0 == 0 or n0 == 0.5 or n0 == 1\","
                                 "\"n1\": \"n1 == 0 or n1 == 0.5 or n1 == 1\"}";
    for (uint64_t seed = 0; seed < seed_count(40); seed++) {
        const RandomModel source = random_model(
            seed, (ModelShape){2, 2, 5, 2, 4, FEATURES_UTILITY & ~(unsigned)FEATURE_TIMERS});
        Arena arena = tool_arena();
        Buffer text = tool_buffer();
        random_model_write(&source, coarse, &text);
        npcwhy_model *model = fixture_load(buffer_string(&text));
        const Case base = case_blank(model, &arena);
        const CheckReport report = check_model(&(CheckOptions){.base = &base}, &arena);
        const Seen seen = try_every_world(&source);
        for (int index = 0; index < report.count; index++) {
            require_agreement(&report.results[index], &model->model, &seen, seed);
        }
        buffer_release(&text);
        arena_release(&arena);
        npcwhy_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_exists_is_never_proved_impossible),
        cmocka_unit_test(nor_is_one_of_a_large_model),
        cmocka_unit_test(a_false_proof_is_caught_by_an_earlier_witness),
        cmocka_unit_test(any_arithmetic_agrees_with_trying_every_value),
        cmocka_unit_test(check_agrees_with_the_naive_selector_on_every_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
