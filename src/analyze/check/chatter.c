/* chatter: the least jitter in one input switches back and forth.
 *
 * It lowers a second decision from the state that the first leaves, with one input nudged. Two
 * extra dimensions say which input, and which way. The question is whether, in a quiet world,
 * the first decision leaves the current action and the second returns to it, with memory as it
 * was. The fault is a witness. One search over all inputs clears most models; failing that, each
 * input is searched and sampled in turn. */
#include "analyze/check/checker.h"

#include "analyze/inside.h"
#include "search/batch.h"

/* An input, or one field in every row of a list. */
typedef struct {
    const char *name;
    const Input *type;
    int first, count; /* of the dimensions that can be jittered */
} JitteredInput;

typedef struct {
    JitteredInput *inputs;
    int input_count;
    int *dimensions;
    int dimension_count;
    int which, rises; /* dimensions: the one of `dimensions` that moves, and its direction */
    const Record *second;
    Value *moved; /* for each of `dimensions`: its value in the second world */
    Value stays;  /* the first decision keeps the current action */
    Value truth;
} Jitter;

/* About a millionth of the range. Any less would be lost in the tolerance on a gentle slope. */
static double jitter_of(const Input *input) {
    double jitter = 1e-9;
    for (int places = PLACES_EXACT - 1;
         places > -300 && jitter * 1e7 <= 1.001 * (input->maximum - input->minimum); places--) {
        jitter = grid_next(0, places, 1);
    }
    return jitter;
}

/* Replaces each of an input's slots, in the second decision's bindings, with a value that moves
 * when `which` picks it. */
static void add_jittered_input(Space *space, Jitter *jitter, const char *name, const Input *type,
                               Value *slots, int count, int stride) {
    const Dimension *first =
        count > 0 ? &space->dimensions[space_dimension_of(space, *slots)] : NULL;
    if (type->whole || !first || first->low == first->high) {
        return;
    }
    *TOOL_PUSH(space->arena, jitter->inputs, jitter->input_count) =
        (JitteredInput){name, type, jitter->dimension_count, count};
    for (Value *slot = slots; slot < slots + (ptrdiff_t)count * stride; slot += stride) {
        Graph *graph = space->graph;
        const Value up = graph_constant(graph, -jitter_of(type));
        const Value amount = graph_select(graph, space->dimensions[jitter->rises].slot, up,
                                          graph_constant(graph, jitter_of(type)));
        const Value is_it =
            graph_is(graph, space->dimensions[jitter->which].slot, jitter->dimension_count);
        jitter->dimensions[jitter->dimension_count] = space_dimension_of(space, *slot);
        const Value nudged =
            graph_subtract(graph, *slot, graph_select(graph, is_it, amount, VALUE_ZERO));
        /* The clamp changes no witness, but it shows the solver that a root of this is a number. */
        const Value low = graph_constant(graph, type->minimum);
        *slot = graph_clamp(graph, nudged, low, graph_constant(graph, type->maximum));
        jitter->moved[jitter->dimension_count++] = *slot;
        jitter->truth = graph_and(graph, jitter->truth, graph_equal(graph, nudged, *slot));
    }
}

/* Order means nothing to an aggregate, so unless the elements are targets the first stands for all.
 * The last row stands for the rest of a long list. While it is not nudged, both decisions share
 * what that comes to in an aggregate. */
static int rows_to_nudge(const Checker *checker, int list) {
    const int rows = checker->record->bindings.lists[list].row_count;
    if (checker->model->aggregate_count == 0) {
        return rows;
    }
    return list_gives_targets(checker->model, list) ? rows - 1 : 1;
}

/* One second world serves for every input: `which` says what has moved in it. */
static Jitter jitter_make(Checker *checker) {
    Space *space = checker->space;
    Jitter jitter = {.stays = VALUE_TRUE, .truth = world_is_quiet(checker)};
    Bindings bindings = space_next_bindings(space, checker->record);
    jitter.dimensions = ARENA_NEW(space->arena, int, space->dimension_count);
    jitter.moved = ARENA_NEW(space->arena, Value, space->dimension_count);
    jitter.which = space_add_dimension(space, 0, space->dimension_count + 1, 0);
    jitter.rises = space_add_dimension(space, 0, 1, 0);
    for (int index = 0; index < checker->model->input_names.count; index++) {
        const Input *input = &checker->model->inputs[index];
        add_jittered_input(space, &jitter, input->name, input, &bindings.inputs[index], 1, 1);
        for (int field = 0; field < input->field_names.count; field++) {
            add_jittered_input(
                space, &jitter,
                arena_format(checker->arena, "%s.%s", input->name, input->fields[field].name),
                &input->fields[field], bindings.lists[index].fields + field,
                rows_to_nudge(checker, index), input->field_names.count);
        }
    }
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        jitter.stays = graph_and(space->graph, jitter.stays,
                                 returns_to_current(checker, checker->record, machine));
    }
    jitter.second = space_lower_nudged(space, checker->record, &bindings);
    return jitter;
}

/* Going back to the current action is going back to each group above it. Saying so lets a proof
 * about one group serve for all the actions below it. */
static Value goes_back(Checker *checker, const Record *second, int machine) {
    Graph *graph = checker->graph;
    const int root = second->layout->machines[machine].root;
    Value strays = VALUE_FALSE;
    for (int node = root + 1; node < checker->model->nodes[root].end; node++) {
        strays = graph_or(
            graph, strays,
            graph_unless(graph, second->nodes[node].chosen, checker->record->nodes[node].current));
    }
    strays = graph_unless(graph, strays, graph_is(graph, second->machines[machine].action, -1));
    return graph_unless(graph, returns_to_current(checker, second, machine), strays);
}

static Value goes_back_and_forth(Checker *checker, const Record *second) {
    Graph *graph = checker->graph;
    Value any = VALUE_FALSE;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const Value back = goes_back(checker, second, machine);
        any = graph_or(
            graph, any,
            graph_unless(graph, back, returns_to_current(checker, checker->record, machine)));
    }
    any = graph_unless(graph, any, space_has_status(checker->space, checker->record, NPCWHY_DONE));
    any = graph_unless(graph, any, chooses_waived(checker, LINT_CHATTER, second));
    any = graph_unless(graph, any, checker->flip_flops);
    any = graph_unless(graph, any, starts_another_attempt(checker, checker->record));
    any = graph_unless(graph, any, starts_another_attempt(checker, second));
    /* Memory comes back too, or it could not happen again. */
    for (int cell = 0; cell < checker->model->cell_names.count; cell++) {
        const int position = layout_cell(second->layout, cell);
        any = graph_and(
            graph, any,
            graph_equal(graph, second->next[position], checker->record->bindings.state[position]));
    }
    return graph_and(graph, any, space_assumed(checker->space, second));
}

static void word_chatter(Checker *checker, const Question *question, CheckResult *fault) {
    const Jitter *jitter = question->context;
    const int moving = (int)question->answer->search.point[jitter->which];
    const double *frame = question->answer->frame;
    const double reason = frame[jitter->second->machines->reason];
    const bool by_score = reason == NPCWHY_REASON_OUTSCORED &&
                          frame[checker->record->machines->reason] == NPCWHY_REASON_OUTSCORED;
    fault->message = arena_format(
        checker->arena, "At %s %s it switches from %s to %s, and at %s straight back.", fault->name,
        number_shortest(question->answer->search.point[jitter->dimensions[moving]]).text,
        checker_current(checker, frame), checker_decision(checker, checker->record, frame),
        number_text(frame[jitter->moved[moving]], PLACES_EXACT).text);
    fault->advice = by_score ? "Give their group a margin larger than any jump in their scores, or "
                               "give them a hold."
                             : "Use two thresholds in place of one: a looser \"while\", or a latch "
                               "in \"memory\".";
}

/* ---- Sampling ---- */

/* Inputs at the ends of their ranges are what give a product of considerations a clear lead. */
double *random_world(const Space *space, Random *random) {
    double *point = space_usual_point(space, space->arena);
    const double share_at_ends = sqrt(random_fraction(random));
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (dimension->kind <= DIMENSION_FIELD) {
            const double end = random_below(random, 2) ? dimension->high : dimension->low;
            point[index] =
                random_fraction(random) < share_at_ends ? end : dimension_sample(dimension, random);
        }
    }
    return point;
}

/* A random world, in the state that a decision on it leaves. */
static double *settled_world(const Slice *decision, Random *random) {
    const Space *space = decision->space;
    double *point = random_world(space, random);
    slice_evaluate(decision, point);
    for (int position = 0; position < space->record->layout->count; position++) {
        point[space_find(space, DIMENSION_STATE, position, 0, 0)] =
            decision->frame[space->record->next[position]];
    }
    return point;
}

/* Bisects an input in many worlds, to where the decision switches, for one in which a nudge then
 * switches it back. It only runs decisions, so it also sees where a planner changes its mind. NULL
 * if it finds none. */
static const double *sample_witness(const Checker *checker, const Jitter *jitter, int moving) {
    const Space *space = checker->space;
    const int index = jitter->dimensions[moving];
    const Dimension *input = &space->dimensions[index];
    const Slice decision =
        slice_make(space, space->record->next, space->record->layout->count, space->arena);
    const Slice chatter = slice_make(space, &jitter->truth, 1, space->arena);
    Batch *batch = batch_create(space, &jitter->stays, 1, false, space->arena);
    const int places = grid_places(jitter_of(input->type), 0, PLACES_EXACT);
    Random random = {0};
    while (batch->lanes[index] && batch->spent < search_scaled(checker->budget->most)) {
        double *points[COLUMN_LANES];
        Crossing crossings[COLUMN_LANES];
        for (int lane = 0; lane < COLUMN_LANES; lane++) {
            batch_put(batch, lane, points[lane] = settled_world(&decision, &random));
            const double start = points[lane][index];
            const double end = start - input->low < input->high - start ? input->high : input->low;
            crossings[lane] = (Crossing){index, {start, end, .places = places}};
            batch->spent += (decision.program.count + space->dimension_count) / 2;
        }
        for (LaneSet rest = batch_bisect(batch, crossings, COLUMN_LANES); rest; rest &= rest - 1) {
            const Bisection ends = crossings[lowest_lane(rest)].ends;
            double *point = points[lowest_lane(rest)];
            point[index] = ends.failed;
            point[jitter->which] = moving;
            point[jitter->rises] = ends.held > ends.failed;
            batch->spent += chatter.program.count / 2;
            if (slice_evaluate(&chatter, point) && chatter.frame[jitter->truth] != 0) {
                return point;
            }
        }
    }
    return NULL;
}

/* ---- The lint ---- */

static Answer ask_about(Checker *checker, const Jitter *jitter, int first, int count,
                        SearchOptions options) {
    Dimension *which = &checker->space->dimensions[jitter->which];
    which->low = first;
    which->high = first + count - 1;
    return checker_ask(checker, jitter->truth, options);
}

static size_t digits_of(double number) {
    return strlen(number_text(number, PLACES_EXACT).text);
}

/* The same edge from its other side, where that is the rounder one: 0.1, not 0.099999. */
static Answer from_rounder_side(Checker *checker, const Jitter *jitter, Answer answer) {
    const int moving = (int)answer.search.point[jitter->which];
    const int dimension = jitter->dimensions[moving];
    const double other = number_round(answer.frame[jitter->moved[moving]], PLACES_EXACT);
    if (digits_of(other) >= digits_of(answer.search.point[dimension])) {
        return answer;
    }
    space_fix(checker->space, dimension, other);
    const Answer turned = ask_about(checker, jitter, moving, 1,
                                    (SearchOptions){SEARCH_QUICK, .hint = answer.search.point});
    return turned.frame ? turned : answer;
}

/* Chatter lies on so thin a set that, in a large model, sampling finds it sooner than a search. */
static Answer ask_about_input(Checker *checker, const Question *question) {
    const Jitter *jitter = question->context;
    const JitteredInput *input = &jitter->inputs[question->subject];
    Answer answer = ask_about(checker, jitter, input->first, input->count, (SearchOptions){0});
    const double *hint = answer.search.verdict == SEARCH_UNDECIDED
                             ? sample_witness(checker, jitter, input->first)
                             : NULL;
    if (hint) {
        checker->budget->wasted = 0; /* or it might refuse even to round this witness */
        answer =
            ask_about(checker, jitter, input->first, input->count, (SearchOptions){.hint = hint});
    }
    return answer.frame ? from_rounder_side(checker, jitter, answer) : answer;
}

void check_chatter(Checker *checker) {
    if (!checker_wants(checker, LINT_CHATTER, ROOT)) {
        return;
    }
    /* The nudged element may be no target that either decision turns on, nor settle an aggregate.
     */
    checker->extent.elements = checker->model->aggregate_count > 0;
    Jitter jitter = jitter_make(checker);
    if (jitter.input_count == 0) {
        return;
    }
    jitter.truth =
        graph_and(checker->graph, jitter.truth, goes_back_and_forth(checker, jitter.second));
    /* If it succeeds, this one search spares one for each input. That is worth little among few. */
    enum { MANY_INPUTS = 12 };
    const int64_t most = checker->budget->most;
    checker->budget->most = jitter.input_count >= MANY_INPUTS ? 2 * most : most / 4;
    const Answer all = ask_about(checker, &jitter, 0, jitter.dimension_count,
                                 (SearchOptions){.any_witness = true});
    checker->budget->most = most;
    const Value truth = all.search.verdict == SEARCH_NONE ? VALUE_FALSE : jitter.truth;
    for (int index = 0; index < jitter.input_count; index++) {
        const JitteredInput *input = &jitter.inputs[index];
        checker_pose(checker, (Question){LINT_CHATTER, input->name, input->type->place, truth,
                                         word_chatter, index, ask_about_input, .context = &jitter});
    }
    checker_settle(checker);
}
