/* Equivalence checking of two models over all worlds. Both are lowered into one graph over
 * shared inputs and state (a miter). Then, under each profile that both have:
 *   1. Sample worlds, to find the common changes and measure their shares.
 *   2. Search for a world that differs and belongs to no known change. Add its change, and
 *      repeat until the search proves that none is left.
 *   3. If no decision differs, search for a difference in the state that a decision leaves.
 *   4. Round an example of each of the commonest changes.
 *
 * Sampling never proves anything: "same" needs every search to end in a proof. Values that only
 * one model accepts are left to domains.c. */
#include "analyze/diff/diff.h"

#include "base/limits.h"
#include "search/list_bound.h"
#include "search/long_lists.h"
#include "search/search.h"
#include "search/space.h"

#include <assert.h>

enum {
    SAMPLE_COUNT = 100000,
    SAMPLE_WORK = 100000000, /* operations in all, which leaves a large model fewer samples */
    FEWEST_SAMPLES = 1000,
    PLANNER_WORK = 5000,   /* what a sample counts as if it runs a planner */
    SAMPLED_SECONDS = 10,  /* the longest timer */
    ROUNDED_EXAMPLES = 60, /* that get a rounded example */
    SEARCHED_CHANGES = 100,
};

/* Monte Carlo estimation of each change's share of the worlds. Each dimension is drawn uniformly
 * and independently from a fixed seed, and invalid worlds are rejected. If the worlds are few
 * enough, all are visited instead, and the shares are exact. Only ordinary worlds count: nothing
 * has ended, started again, been suspended or been proposed, and timers are short. */
typedef struct {
    bool is_complete; /* it visits every world */
    double *point;    /* the present world */
    double *frame;    /* there: validity, the truth, and each model's actions */

    const Space *space;
    Program program;
    Dimension *dimensions; /* the space's, with the ranges to visit */
    long visited, count;
    Random random;
} WorldSampler;

/* Fixes each dimension that ordinary worlds do not vary, or that nothing reads, and bounds the
 * timers. */
static Dimension *ranges_to_visit(const Space *space, const bool *needed) {
    Dimension *dimensions =
        ARENA_COPY(space->arena, Dimension, space->dimensions, space->dimension_count);
    const bool *planned = space_planner_inputs(space, space->arena);
    for (int index = 0; index < space->dimension_count; index++) {
        Dimension *dimension = &dimensions[index];
        const StateVariable *variable = space_state_variable(space, dimension);
        const StateKind kind = variable ? variable->kind : STATE_CELL;
        const bool stays_usual =
            kind == STATE_STATUS || kind == STATE_STACK_RANK || kind == STATE_SUSPENDED ||
            kind == STATE_RETRIES || kind == STATE_REPEATS || kind == STATE_RESTING ||
            dimension->kind == DIMENSION_PROPOSAL || dimension->kind == DIMENSION_INTENT_FIELD;
        if (stays_usual || (!needed[dimension->slot] && !planned[index])) {
            dimension->low = dimension->high =
                fmin(fmax(dimension->usual, dimension->low), dimension->high);
        } else if (dimension->places == PLACES_SECONDS) {
            /* A negative draw is raised to 0, so that a cooldown is over half of the time. */
            dimension->low = kind == STATE_COOLDOWN ? -SAMPLED_SECONDS : dimension->low;
            dimension->high = SAMPLED_SECONDS;
        }
    }
    return dimensions;
}

static double count_worlds(const Dimension *dimensions, int count) {
    double worlds = 1;
    for (const Dimension *dimension = dimensions; dimension < dimensions + count; dimension++) {
        if (dimension->low != dimension->high) {
            worlds *= dimension->places == 0 ? dimension->high - dimension->low + 1 : INFINITY;
        }
    }
    return worlds;
}

static WorldSampler sampler_make(const Space *space, Value truth) {
    Slicer slicer;
    slicer_start(&slicer, space->graph, space->arena);
    slicer_need(&slicer, truth);
    slicer_need(&slicer, space->valid);
    for (int side = 0; side < space->side_count; side++) {
        const Record *record = space->sides[side].record;
        for (int machine = 0; machine < record->model->machine_count; machine++) {
            slicer_need(&slicer, record->machines[machine].action);
        }
    }
    WorldSampler sampler = {.point = space_usual_point(space, space->arena),
                            .space = space,
                            .program = slicer_emit(&slicer, space->arena),
                            .dimensions = ranges_to_visit(space, slicer.needed)};
    const double worlds = count_worlds(sampler.dimensions, space->dimension_count);
    const int work =
        sampler.program.count + space->dimension_count + (space->planned_count ? PLANNER_WORK : 0);
    const double affordable = fmax(fmin(SAMPLE_COUNT, SAMPLE_WORK / (double)work), FEWEST_SAMPLES);
    sampler.frame = frame_create(space->graph, space->arena);
    sampler.is_complete = worlds <= affordable;
    sampler.count = (long)fmin(worlds, affordable);
    return sampler;
}

/* To visit every world, `number` is read in mixed radix, with a digit for each dimension. */
static void place_world(WorldSampler *sampler, long number) {
    for (int index = 0; index < sampler->space->dimension_count; index++) {
        const Dimension *dimension = &sampler->dimensions[index];
        if (dimension->low == dimension->high) {
            sampler->point[index] = dimension->low;
        } else if (sampler->is_complete) {
            const long size = (long)(dimension->high - dimension->low) + 1;
            sampler->point[index] = dimension->low + (double)(number % size);
            number /= size;
        } else {
            sampler->point[index] = fmax(dimension_sample(dimension, &sampler->random),
                                         sampler->space->dimensions[index].low);
        }
    }
}

/* Entry n of a cooldown per target is for row n, so each target rests half of the time, as a node
 * does. Drawing the rows too would make most worlds invalid, and those with short lists above all.
 */
static void place_resting_targets(const WorldSampler *sampler) {
    const Space *space = sampler->space;
    for (int index = 0; index < space->dimension_count; index++) {
        const StateVariable *variable = space_state_variable(space, &space->dimensions[index]);
        if (variable && variable->kind == STATE_RESTING) {
            const Record *record = space->sides[space->dimensions[index].side].record;
            const int entry = record->layout->nodes[variable->owner].cooldown + variable->depth;
            const int list = record->model->nodes[variable->owner].targets;
            const double seconds =
                sampler->point[space_dimension_of(space, record->bindings.state[entry])];
            const double length =
                sampler->point[space_dimension_of(space, record->bindings.inputs[list])];
            sampler->point[index] = seconds > 0 && variable->depth < length ? variable->depth : -1;
        }
    }
}

/* Goes on to the next valid world. False when there is none. */
static bool sampler_next(WorldSampler *sampler) {
    while (sampler->visited < sampler->count) {
        place_world(sampler, sampler->visited++);
        place_resting_targets(sampler);
        space_start_frame(sampler->space, sampler->point, sampler->frame);
        program_run(sampler->program, sampler->frame);
        if (sampler->frame[sampler->space->valid] != 0) {
            return true;
        }
    }
    return false;
}

/* The worlds of one change. */
typedef struct {
    Value truth;
    const double *point; /* one of them */
} Region;

typedef struct {
    const DiffOptions *options;
    Diff *diff;
    Space *space;
    const Record *records[2];
    TargetNeeds needs[2];
    Value differs;
    Budget budget;
    Region *regions; /* for each change */
    int region_count;
    bool ran_out, needs_list; /* of a search that was undecided */
    Arena frames;
} Comparison;

/* Holds where the record chooses the actions that it does in `frame`. It also writes those to
 * `actions`. */
static Value decides_as(Comparison *comparison, const Record *record, const double *frame,
                        int *actions) {
    Graph *graph = comparison->space->graph;
    Value all = VALUE_TRUE;
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        actions[machine] = (int)frame[record->machines[machine].action];
        all = graph_and(graph, all,
                        graph_is(graph, record->machines[machine].action, actions[machine]));
    }
    return all;
}

/* The change that a world belongs to, which is added with its region if it is new. */
static DiffChange *enter_change(Comparison *comparison, const double *point, const double *frame,
                                const char *state) {
    Space *space = comparison->space;
    const char *names[2];
    Value region = comparison->differs;
    for (int side = OLD; side <= NEW; side++) {
        const Model *model = comparison->records[side]->model;
        int *actions = ARENA_NEW(&comparison->frames, int, model->machine_count);
        region = graph_and(space->graph, region,
                           decides_as(comparison, comparison->records[side], frame, actions));
        names[side] = diff_outcome_name(model, actions, &comparison->frames);
    }
    DiffChange *change = diff_change(comparison->diff, names[OLD], names[NEW], state);
    if (comparison->region_count < comparison->diff->change_count) {
        *TOOL_PUSH(space->arena, comparison->regions, comparison->region_count) =
            (Region){region, ARENA_COPY(space->arena, double, point, space->dimension_count)};
    }
    assert(comparison->region_count == comparison->diff->change_count);
    return change;
}

static void measure_shares(Comparison *comparison) {
    WorldSampler sampler = sampler_make(comparison->space, comparison->differs);
    comparison->diff->basis = sampler.is_complete ? DIFF_ENUMERATED : DIFF_SAMPLED;
    while (sampler_next(&sampler)) {
        if (comparison->diff->compared++ < COLUMN_LANES) {
            pool_add(comparison->space, sampler.point);
        }
        if (sampler.frame[comparison->differs] != 0) {
            arena_reset(&comparison->frames);
            enter_change(comparison, sampler.point, sampler.frame, NULL)->count++;
            comparison->diff->changed++;
        }
    }
}

/* Until a change is known, any difference will do. After that it matters what both models
 * choose, which takes more rows. */
static Extent extent_of(const Comparison *comparison) {
    const TargetNeeds *needs = comparison->needs;
    return (Extent){.rows = comparison->region_count == 0
                                ? list_bound_for_difference(needs[OLD], needs[NEW])
                                : list_bound_for_two_decisions(needs[OLD], needs[NEW])};
}

/* A witness that real decisions confirm, with its values in `frame` until the next call; or
 * NULL, after noting any obstacle. */
static const double *find(Comparison *comparison, Value truth, const double **frame) {
    Space *space = comparison->space;
    Diff *diff = comparison->diff;
    progress_show(comparison->options->progress, "comparing", diff->change_count, 0);
    const SearchOptions options = {.use_z3 = true,
                                   .any_witness = comparison->region_count > ROUNDED_EXAMPLES};
    const SearchResult result = budget_search(&comparison->budget, space, truth,
                                              extent_of(comparison), options, space->arena);
    if (result.verdict == SEARCH_UNDECIDED) {
        comparison->needs_list |= result.obstacle == SEARCH_NEEDS_LIST;
        comparison->ran_out |= search_needs_effort(&result);
        diff->obstacle = search_obstacle_text(&result, diff->arena);
    }
    if (!result.point) {
        return NULL;
    }
    if (!space_confirm(space, comparison->records[OLD], result.point) ||
        !space_confirm(space, comparison->records[NEW], result.point)) {
        diff->obstacle = "A real decision did not bear the search out.";
        return NULL;
    }
    arena_reset(&comparison->frames);
    *frame = space_evaluate(space, result.point, &comparison->frames);
    return result.point;
}

static void find_rare_changes(Comparison *comparison) {
    Graph *graph = comparison->space->graph;
    Value other = comparison->differs;
    for (int known = 0, searched = 0; searched < SEARCHED_CHANGES; searched++) {
        for (; known < comparison->region_count; known++) {
            other = graph_unless(graph, other, comparison->regions[known].truth);
        }
        const double *frame = NULL;
        const double *point = find(comparison, other, &frame);
        if (!point) {
            return;
        }
        enter_change(comparison, point, frame, NULL);
    }
    comparison->diff->obstacle = "The search stopped at its limit of changes.";
}

static const char *state_name(const Model *model, const StateVariable *variable, Arena *arena) {
    switch (variable->kind) {
    case STATE_COOLDOWN:
        return arena_format(arena, "the cooldown of %s", model->nodes[variable->owner].name);
    case STATE_RETRIES:
        return arena_format(arena, "the count of retries of %s",
                            model->nodes[variable->owner].name);
    case STATE_REPEATS:
        return arena_format(arena, "the count of repeats of %s",
                            model->nodes[variable->owner].name);
    case STATE_CELL:
        return model->cells[variable->owner].name;
    case STATE_CELL_TIMER:
        return arena_format(arena, "the timer of %s", model->cells[variable->owner].name);
    case STATE_ELAPSED:
        return arena_format(arena, "the time run at level %d", variable->depth);
    default:
        return arena_format(arena, "the %s of %s on the stack",
                            variable->kind == STATE_STACK_RANK ? "place" : "timer",
                            model->nodes[variable->owner].name);
    }
}

static const char *describe_numbers(const char *name, const double values[2], Arena *arena) {
    return arena_format(arena, "%s becomes %s, not %s", name,
                        number_text(values[NEW], PLACES_EXACT).text,
                        number_text(values[OLD], PLACES_EXACT).text);
}

/* The seconds for which the target in a row rests after the decision. Row -1 stands for the current
 * target, which may have left the list. */
static double seconds_of_rest(const Record *record, int node, const double *frame, int row) {
    const NodeLayout *positions = &record->layout->nodes[node];
    double seconds = 0;
    for (int entry = 0; entry < LIMIT_RESTING; entry++) {
        const int resting = positions->resting + entry;
        const Value is_current = record->remembers[record->layout->variables[resting].target];
        if (row < 0 ? frame[is_current] != 0 : frame[record->next[resting]] == row) {
            seconds += frame[record->next[positions->cooldown + entry]];
        }
    }
    return seconds;
}

static const char *describe_resting(const Comparison *comparison, int node, const double *frame) {
    const Record *const *records = comparison->records;
    const Model *model = records[NEW]->model;
    const int match = model_match_node(model, node, records[OLD]->model);
    Arena *arena = comparison->diff->arena;
    for (int row = comparison->space->list_bound - 1; row >= -1; row--) {
        const double seconds[] = {seconds_of_rest(records[OLD], match, frame, row),
                                  seconds_of_rest(records[NEW], node, frame, row)};
        if (seconds[OLD] != seconds[NEW]) {
            const char *option =
                space_choice_name(comparison->space, records[NEW], node, row, arena);
            return describe_numbers(arena_format(arena, "the cooldown of %s%s", option,
                                                 row < 0 ? " for its last target" : ""),
                                    seconds, arena);
        }
    }
    return arena_format(arena, "the cooldown of %s changes for a target that is not in its list",
                        model->nodes[node].name);
}

static bool is_per_target(const StateLayout *layout, const StateVariable *variable) {
    return variable->kind == STATE_RESTING ||
           (variable->kind == STATE_COOLDOWN && layout->nodes[variable->owner].resting >= 0);
}

static const char *describe_state(const Comparison *comparison, int position, const double *frame) {
    const Record *const *records = comparison->records;
    const StateVariable *variable = &records[NEW]->layout->variables[position];
    if (is_per_target(records[NEW]->layout, variable)) {
        return describe_resting(comparison, variable->owner, frame);
    }
    const double values[] = {
        frame[records[OLD]->next[space_match_state(records[NEW], position, records[OLD])]],
        frame[records[NEW]->next[position]]};
    Arena *arena = comparison->diff->arena;
    return describe_numbers(state_name(records[NEW]->model, variable, arena), values, arena);
}

/* A longer cooldown changes no one decision, but it does change those after it. The entries of a
 * cooldown per target make one change, so they are searched only until one is found to differ. */
static void find_state_changes(Comparison *comparison) {
    Space *space = comparison->space;
    const Record *const *records = comparison->records;
    const StateLayout *layout = records[NEW]->layout;
    const Value *differs_at =
        space_next_state_differs(space, records[OLD], records[NEW], space->arena);
    int settled_node = -1;
    for (int position = 0; position < layout->count; position++) {
        const StateVariable *variable = &layout->variables[position];
        const bool is_entry = is_per_target(layout, variable);
        if (is_entry && variable->owner == settled_node) {
            continue;
        }
        const double *frame = NULL;
        const double *point =
            find(comparison, graph_unless(space->graph, differs_at[position], comparison->differs),
                 &frame);
        if (frame) {
            enter_change(comparison, point, frame, describe_state(comparison, position, frame));
            settled_node = is_entry ? variable->owner : -1;
        }
    }
}

static int count_commoner(const Diff *diff, const DiffChange *change) {
    int commoner = 0;
    for (int index = 0; index < diff->change_count; index++) {
        commoner += diff->changes[index].count > change->count ||
                    (diff->changes[index].count == change->count && &diff->changes[index] < change);
    }
    return commoner;
}

static void make_examples(Comparison *comparison) {
    Diff *diff = comparison->diff;
    Space *space = comparison->space;
    for (int index = 0; index < diff->change_count; index++) {
        DiffChange *change = &diff->changes[index];
        const double *point = comparison->regions[index].point;
        if (change->count > 0 && count_commoner(diff, change) < ROUNDED_EXAMPLES) {
            const SearchOptions options = {.budget = SEARCH_QUICK, .hint = point};
            const double *rounder =
                search_find(space, comparison->regions[index].truth, &options, space->arena).point;
            point = rounder ? rounder : point;
        }
        arena_reset(&comparison->frames);
        const double *frame = space_evaluate(space, point, &comparison->frames);
        for (int side = OLD; side <= NEW; side++) {
            change->examples[side] =
                space_case_of_frame(space, comparison->records[side], frame, diff->arena);
        }
    }
}

static Diff compare_with_rows(const DiffOptions *options, const Case bases[2], int extra_rows,
                              bool *needs_list, Arena *arena) {
    Diff diff = {
        {&bases[OLD].model->model, &bases[NEW].model->model}, .arena = arena, .keys.exact = true};
    Arena scratch = tool_arena();
    const TargetNeeds needs[] = {target_needs(diff.models[OLD]), target_needs(diff.models[NEW])};
    Space *space = space_create_general(
        bases, 2, list_bound_for_two_decisions(needs[OLD], needs[NEW]) + extra_rows, &scratch);
    Comparison comparison = {options,
                             &diff,
                             space,
                             {space->record, space->sides[1].record},
                             {needs[OLD], needs[NEW]},
                             .budget = budget_make(options->use_z3),
                             .frames = tool_arena()};
    comparison.differs = space_differs(space, comparison.records[OLD], comparison.records[NEW]);
    space_fix_inputs(space, options->fixed, options->fixed_count);
    space_describe_bounds(space, &diff.bounds, arena);
    const double *frame = NULL;
    if (!find(&comparison, VALUE_TRUE, &frame) && !diff.obstacle) {
        diff.obstacle = "No world meets the assumptions.";
    }
    if (comparison.differs != VALUE_FALSE) {
        measure_shares(&comparison);
    }
    find_rare_changes(&comparison);
    if (diff.change_count == 0) {
        find_state_changes(&comparison);
    }
    make_examples(&comparison);
    if (comparison.ran_out) {
        diff_note(&diff, "%s", budget_advice(comparison.budget.wanted_z3));
    }
    *needs_list = comparison.needs_list;
    diff_finish(&diff);
    space_release(space);
    arena_release(&comparison.frames);
    arena_release(&scratch);
    return diff;
}

/* A space has rows for the witnesses of one model's aggregates, since most edits leave those alone.
 * Where that proves too few, it is given rows for both. */
static Diff compare_under(const DiffOptions *options, const Case bases[2], Arena *arena) {
    bool needs_list = false;
    const Diff diff = compare_with_rows(options, bases, 0, &needs_list, arena);
    const int extra_rows = (int)fmin(long_lists_witness_rows(bases[OLD].model),
                                     long_lists_witness_rows(bases[NEW].model));
    return needs_list && extra_rows > 0
               ? compare_with_rows(options, bases, extra_rows, &needs_list, arena)
               : diff;
}

static bool heeds_endings(const Model *model) {
    bool found = false;
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        found |= node->retry || node->repeat || node->optional || node->choose == CHOOSE_TRY ||
                 node_has_conditional_cooldown(node);
    }
    return found;
}

/* Sampled worlds have no endings and no counts, so an edit to a task may show in none of them. */
static void note_uncounted(Diff *diff) {
    bool has_uncounted = false;
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        has_uncounted |= change->count == 0 && !change->state && !change->value;
    }
    if (has_uncounted && (heeds_endings(diff->models[OLD]) || heeds_endings(diff->models[NEW]))) {
        diff_note(diff,
                  "Shares count only worlds in which no action has just ended or is on a later "
                  "attempt, so a change that needs one has no share, however common it is.");
    }
}

Diff diff_models(const DiffOptions *options, Arena *arena) {
    const Case *const *bases = options->bases;
    const ParamSets variants =
        param_sets_find(bases, 2, options->fixed, options->fixed_count, arena);
    Diff diff =
        diff_begin(&bases[OLD]->model->model, &bases[NEW]->model->model, DIFF_SAMPLED, arena);
    diff_note_parsing(&diff);
    for (int index = 0; index < variants.count; index++) {
        const Diff part = compare_under(options, variants.items[index].bases, arena);
        diff_absorb(&diff, &part, variants.items[index].profile);
    }
    diff_add_domain_changes(&diff, options, &variants);
    note_uncounted(&diff);
    if (variants.description) {
        diff_note(&diff, "%s", variants.description);
    }
    return diff;
}
