/* chatter: the least jitter in one input switches back and forth.
 *
 * It lowers a second decision from the state that the first leaves, with one input nudged. Two
 * extra dimensions say which input, and which way. The question is whether, in a quiet world,
 * the first decision leaves the current action and the second returns to it, with memory as it
 * was. The fault is a witness. One search over all inputs clears most models; failing that, each
 * input is searched and sampled in turn. */
#include "analyze/check/checker.h"

#include "analyze/inside.h"

#include <assert.h>

/* An input, or one field in every row of a list. */
typedef struct {
    const char *name;
    const Input *type;
    int first, count; /* of the dimensions that can be jittered */
} JitteredInput;

typedef struct {
    Checker *checker;
    JitteredInput *inputs;
    int input_count;
    int *dimensions;
    int dimension_count;
    int which, rises; /* dimensions: the one of `dimensions` that moves, and its direction */
    const Record *second;
    Value *moved;   /* for each of `dimensions`: its value in the second world */
    Value switches; /* the first decision does */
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
static void add_jittered_input(Jitter *jitter, const char *name, const Input *type, Value *slots,
                               int count, int stride) {
    Space *space = jitter->checker->space;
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
        *slot = graph_subtract(graph, *slot, graph_select(graph, is_it, amount, VALUE_ZERO));
        jitter->moved[jitter->dimension_count++] = *slot;
        const Value low = graph_constant(graph, type->minimum);
        const Value inside = graph_clamp(graph, *slot, low, graph_constant(graph, type->maximum));
        jitter->truth = graph_and(graph, jitter->truth, graph_equal(graph, *slot, inside));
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
    Jitter jitter = {checker, .truth = world_is_quiet(checker)};
    Bindings bindings = space_next_bindings(space, checker->record);
    jitter.dimensions = ARENA_NEW(space->arena, int, space->dimension_count);
    jitter.moved = ARENA_NEW(space->arena, Value, space->dimension_count);
    jitter.which = space_add_dimension(space, 0, space->dimension_count + 1, 0);
    jitter.rises = space_add_dimension(space, 0, 1, 0);
    for (int index = 0; index < checker->model->input_names.count; index++) {
        const Input *input = &checker->model->inputs[index];
        add_jittered_input(&jitter, input->name, input, &bindings.inputs[index], 1, 1);
        for (int field = 0; field < input->field_names.count; field++) {
            add_jittered_input(
                &jitter,
                arena_format(checker->arena, "%s.%s", input->name, input->fields[field].name),
                &input->fields[field], bindings.lists[index].fields + field,
                rows_to_nudge(checker, index), input->field_names.count);
        }
    }
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const Value stays = returns_to_current(checker, checker->record, machine);
        jitter.switches = graph_or(space->graph, jitter.switches, graph_not(space->graph, stays));
    }
    jitter.second = space_lower_nudged(space, checker->record, &bindings);
    return jitter;
}

static Value goes_back_and_forth(Checker *checker, const Record *second) {
    Graph *graph = checker->graph;
    Value any = VALUE_FALSE;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const Value back = returns_to_current(checker, second, machine);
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

static void word_chatter(Jitter *jitter, const Answer *answer, CheckResult *fault) {
    Checker *checker = jitter->checker;
    const int moving = (int)answer->search.point[jitter->which];
    const double *frame = answer->frame;
    const double reason = frame[jitter->second->machines->reason];
    const bool by_score = reason == NPCWHY_REASON_OUTSCORED &&
                          frame[checker->record->machines->reason] == NPCWHY_REASON_OUTSCORED;
    fault->message = arena_format(
        checker->arena, "At %s %s it switches from %s to %s, and at %s straight back.", fault->name,
        number_shortest(answer->search.point[jitter->dimensions[moving]]).text,
        checker_current(checker, frame), checker_decision(checker, checker->record, frame),
        number_text(frame[jitter->moved[moving]], PLACES_EXACT).text);
    fault->advice = by_score ? "Give their group a margin larger than any jump in their scores, or "
                               "give them a hold."
                             : "Use two thresholds in place of one: a looser \"while\", or a latch "
                               "in \"memory\".";
}

/* ---- Sampling ---- */

/* Samples worlds for a threshold with no hysteresis: two neighbouring values of one input, each
 * of which undoes what the other decides. It only runs decisions, so it also sees where a
 * planner changes its mind. */
typedef struct {
    double *point;   /* once found: the state that one side leaves, and the other side's input */
    bool back_is_up; /* the first side lies above it */
    long spent;

    const Space *space;
    int dimension;
    Value switches;
    Program program;
    double *frame;
    double *other; /* a point in the state that the second side leaves */
    Random random;
} ThresholdFinder;

/* `switches` is whether the space's first decision leaves the current action. */
static ThresholdFinder threshold_finder_make(const Space *space, int dimension, Value switches) {
    const Record *record = space->record;
    Slicer slicer;
    slicer_start(&slicer, space->graph, space->arena);
    slicer_need(&slicer, switches);
    for (int position = 0; position < record->layout->count; position++) {
        slicer_need(&slicer, record->next[position]);
    }
    return (ThresholdFinder){.point = space_usual_point(space, space->arena),
                             .space = space,
                             .dimension = dimension,
                             .switches = switches,
                             .program = slicer_emit(&slicer, space->arena),
                             .frame = frame_create(space->graph, space->arena),
                             .other = space_usual_point(space, space->arena)};
}

/* Leaves the decision in the frame. */
static bool switches_at(ThresholdFinder *finder, double *point, double value) {
    const Space *space = finder->space;
    point[finder->dimension] = value;
    space_start_frame(space, point, finder->frame);
    program_run(finder->program, finder->frame);
    finder->spent += finder->program.count + (space->planned_count ? SPACE_PLANNER_COST : 0);
    return finder->frame[finder->switches] != 0;
}

static void take_next_state(const ThresholdFinder *finder, double *point) {
    const Space *space = finder->space;
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (dimension->kind == DIMENSION_STATE) {
            point[index] = finder->frame[space->record->next[dimension->index]];
        }
    }
}

static double sample_input(ThresholdFinder *finder, Dimension dimension, double share_at_ends) {
    if (random_fraction(&finder->random) < share_at_ends) {
        return random_below(&finder->random, 2) ? dimension.high : dimension.low;
    }
    return dimension_sample(&dimension, &finder->random);
}

/* Inputs at the ends of their ranges are what give a product of considerations a clear lead. */
static void sample_world(ThresholdFinder *finder) {
    const Space *space = finder->space;
    const double share_at_ends = sqrt(random_fraction(&finder->random));
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        finder->point[index] = finder->other[index] =
            dimension->kind <= DIMENSION_FIELD ? sample_input(finder, *dimension, share_at_ends)
                                               : dimension->usual;
    }
}

/* Bisects between a value that keeps the decision and one that switches it, for as long as going
 * back switches it again. True if the two end as neighbours on the grid. */
static bool bisect_threshold(ThresholdFinder *finder, double keeps, double switches) {
    if (!switches_at(finder, finder->point, switches)) {
        return false;
    }
    take_next_state(finder, finder->other);
    while (switches_at(finder, finder->other, keeps)) {
        const double low = fmin(keeps, switches);
        const double middle = grid_middle(low, fmax(keeps, switches), PLACES_EXACT);
        if (middle == low) {
            finder->point[finder->dimension] = switches;
            finder->back_is_up = keeps > switches;
            return true;
        }
        if (switches_at(finder, finder->point, middle)) {
            take_next_state(finder, finder->other);
            switches = middle;
        } else {
            keeps = middle;
        }
    }
    return false;
}

/* Goes on to the next threshold. False once it has spent `limit` in all. */
static bool find_threshold(ThresholdFinder *finder, long limit) {
    const Dimension *dimension = &finder->space->dimensions[finder->dimension];
    while (finder->spent < limit) {
        sample_world(finder);
        const double start = sample_input(finder, *dimension, 0.5);
        const bool rises = start - dimension->low < dimension->high - start;
        switches_at(finder, finder->point, start);
        take_next_state(finder, finder->point);
        if (bisect_threshold(finder, start, rises ? dimension->high : dimension->low)) {
            return true;
        }
    }
    return false;
}

/* A witness for this input, or NULL. */
static const double *sample_witness(Jitter *jitter, const JitteredInput *input, long budget) {
    Checker *checker = jitter->checker;
    Space *space = checker->space;
    const long limit = search_scaled(budget);
    ThresholdFinder finder =
        threshold_finder_make(space, jitter->dimensions[input->first], jitter->switches);
    bool found = false;
    while (!found && find_threshold(&finder, limit)) {
        finder.point[jitter->which] = input->first;
        finder.point[jitter->rises] = finder.back_is_up;
        arena_reset(&checker->frames);
        const double *frame = space_evaluate(space, finder.point, &checker->frames);
        finder.spent += space->graph->count;
        found = frame[jitter->truth] != 0 && frame[space->valid] != 0;
    }
    checker->budget.spent += finder.spent;
    return found ? finder.point : NULL;
}

/* ---- The lint ---- */

static Answer ask_about(Jitter *jitter, int first, int count, SearchOptions options) {
    assert(count > 0 && first + count <= jitter->dimension_count);
    Dimension *which = &jitter->checker->space->dimensions[jitter->which];
    which->low = first;
    which->high = first + count - 1;
    return checker_ask(jitter->checker, jitter->truth, options);
}

/* Chatter lies on so thin a set that, in a large model, sampling finds it sooner than a search. */
static Answer ask_about_input(Jitter *jitter, const JitteredInput *input) {
    static const struct {
        long search, sampling;
    } turns[] = {{SEARCH_QUICK, 4L * SEARCH_QUICK}, {SEARCH_USUAL, SEARCH_USUAL}};
    Answer answer = {.search.verdict = SEARCH_UNDECIDED};
    for (int turn = 0; turn < COUNT_OF(turns) && answer.search.verdict == SEARCH_UNDECIDED;
         turn++) {
        answer = ask_about(jitter, input->first, input->count,
                           (SearchOptions){.budget = turns[turn].search});
        const double *hint = answer.search.verdict == SEARCH_UNDECIDED
                                 ? sample_witness(jitter, input, turns[turn].sampling)
                                 : NULL;
        if (hint) {
            answer = ask_about(jitter, input->first, input->count, (SearchOptions){.hint = hint});
        }
    }
    return answer;
}

static size_t digits_of(double number) {
    return strlen(number_text(number, PLACES_EXACT).text);
}

/* The same edge from its other side, where that is the rounder one: 0.1, not 0.099999. */
static Answer from_rounder_side(Jitter *jitter, Answer answer) {
    Space *space = jitter->checker->space;
    const int moving = (int)answer.search.point[jitter->which];
    const int dimension = jitter->dimensions[moving];
    const double other = number_round(answer.frame[jitter->moved[moving]], PLACES_EXACT);
    if (digits_of(other) >= digits_of(answer.search.point[dimension])) {
        return answer;
    }
    space_fix(space, dimension, other);
    const Answer turned =
        ask_about(jitter, moving, 1, (SearchOptions){SEARCH_QUICK, .hint = answer.search.point});
    space_free(space, dimension);
    if (turned.frame) {
        return turned;
    }
    answer.frame = space_evaluate(space, answer.search.point, &jitter->checker->frames);
    return answer;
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
    const Answer all =
        ask_about(&jitter, 0, jitter.dimension_count, (SearchOptions){.any_witness = true});
    for (const JitteredInput *input = jitter.inputs; input < jitter.inputs + jitter.input_count;
         input++) {
        Answer answer = all.search.verdict == SEARCH_NONE ? all : ask_about_input(&jitter, input);
        answer = answer.frame ? from_rounder_side(&jitter, answer) : answer;
        /* The inputs share one truth, so none has a proof of its own to retry. */
        CheckResult *fault = checker_add(
            checker, (Question){LINT_CHATTER, input->name, input->type->place, VALUE_FALSE},
            &answer, SEARCH_FOUND);
        if (fault && answer.frame) {
            word_chatter(&jitter, &answer, fault);
        }
    }
}
