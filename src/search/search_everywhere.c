/* The search that claims rest on, and the budget that a command's searches share.
 *
 *   1. Search the general space's usual ranges. They hold short lists and the states that play
 *      leads to, which is where witnesses are quick to find and easy to read.
 *   2. If there is no witness, widen the dimensions to all that the claim covers. Search again
 *      if that adds anything which the question reads. Where copies of one target cannot stand
 *      for the rest of a list, a proof needs a looser search than a witness: see long_lists.h.
 *   3. Shrink a witness from the widened space to the shortest lists and smallest traces that
 *      will do.
 *   4. Withdraw a proof, as undecided, if even the widened space leaves out worlds that the
 *      question reads: a list that needs more rows, or a trace that can run away. */
#include "search/search.h"

#include "search/long_lists.h"

#include <assert.h>

enum { QUICK_LENGTH = 100 };

/* For each dimension, whether the answer may depend on it. */
static const bool *dimensions_read(const Space *space, Value truth, Arena *arena) {
    Slicer slicer;
    slicer_start(&slicer, space->graph, arena);
    slicer_need(&slicer, truth);
    slicer_need(&slicer, space->assumed);
    bool *read =
        ARENA_COPY(arena, bool, space_planner_inputs(space, arena), space->dimension_count);
    for (int index = 0; index < space->dimension_count; index++) {
        read[index] |= slicer.needed[space->dimensions[index].slot];
    }
    return read;
}

/* Whether an input can be off the nine-place grid with nobody typing it so: a game can clamp it
 * to an end of its range, or leave it at its default. */
static bool has_value_off_grid(const Input *input) {
    const double values[] = {input->minimum, input->maximum, input->default_value};
    bool found = false;
    for (int index = 0; index < COUNT_OF(values); index++) {
        found |= grid_floor(values[index], PLACES_EXACT) != values[index];
    }
    return found;
}

/* A dimension with all the range that a claim of this extent must cover. */
static Dimension widened(const Space *space, Dimension dimension, Extent extent) {
    Interval beyond = dimension.reachable;
    if (!extent.in_play) {
        beyond = interval_hull(beyond, dimension.accepted);
    }
    if (dimension_is_length(&dimension) && !space->reads_lengths) {
        beyond.high = fmin(beyond.high, fmin(extent.rows, space->list_bound));
    }
    const Interval range = dimension_widened(&dimension, beyond);
    dimension.low = range.low;
    dimension.high = range.high;
    if (dimension.type && !dimension.type->whole && has_value_off_grid(dimension.type)) {
        dimension.places = PLACES_COMPUTED;
    }
    return dimension;
}

/* The current target's row says nothing unless its list is longer too. */
static bool opens_new_worlds(const Space *space, const Dimension *before, const Dimension *after) {
    const StateVariable *variable = space_state_variable(space, before);
    return !(variable && state_variable_is_target(variable)) &&
           (before->low != after->low || before->high != after->high ||
            before->places != after->places);
}

/* Fills `wide` with a view of the space. False if that holds nothing new for the question. */
static bool widen(Space *wide, const Space *space, Extent extent, const bool *read, Arena *arena) {
    *wide = *space;
    wide->dimensions = ARENA_NEW(arena, Dimension, space->dimension_count);
    bool is_new = false;
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        const StateVariable *variable = space_state_variable(space, dimension);
        wide->dimensions[index] = widened(space, *dimension, extent);
        is_new |= read[index] && opens_new_worlds(space, dimension, &wide->dimensions[index]);
        if (read[index] && variable && variable->kind == STATE_STACK_RANK && !extent.in_play) {
            wide->valid = space->accepted;
            is_new = true;
        }
    }
    return is_new;
}

/* Each row adds options, and lengthens the work on every other. */
static int64_t widened_budget(const Space *space, Extent extent, int64_t budget) {
    const double rows =
        space->reads_lengths ? space->list_bound : fmin(extent.rows, space->list_bound);
    const double growth = fmin(fmax(rows / SPACE_USUAL_ROWS, 1), 2);
    return (int64_t)((double)(budget ? budget : SEARCH_USUAL) * growth * growth);
}

/* The next size at which to stop a dimension that has been widened. */
static double next_cap(const Space *space, const Dimension *dimension, double cap) {
    if (!dimension_is_length(dimension)) {
        return cap < 1 ? 1 : 10 * cap;
    }
    return cap < space->list_bound ? cap + 1 : 2 * cap;
}

/* Holds one dimension to ever wider ranges, until a quick search finds a witness within one. */
static double *shrink_along(Space *wide, int index, double usual_size, Value truth, double *point,
                            const SearchOptions *quick, Arena *arena) {
    Dimension *dimension = &wide->dimensions[index];
    const Interval whole = interval_between(dimension->low, dimension->high);
    for (double cap = usual_size;; cap = next_cap(wide, dimension, cap)) {
        dimension->low = fmax(whole.low, -cap);
        dimension->high = fmin(whole.high, cap);
        if (cap >= fabs(point[index])) {
            return point;
        }
        double *smaller = search_find(wide, truth, quick, arena).point;
        if (smaller) {
            return smaller;
        }
    }
}

/* The first witness in a widened space tends to have the longest list and the largest trace. This
 * looks for one that play can lead to, with the shortest and the smallest that will do. */
static double *plainer_witness(Space *wide, const Space *space, Extent extent, const bool *read,
                               Value truth, double *point, const SearchOptions *options,
                               Arena *arena) {
    SearchOptions quick = *options;
    quick.budget = SEARCH_QUICK;
    quick.use_z3 = false;
    quick.contest = (Contest){0};
    Space in_play;
    if (!extent.in_play &&
        widen(&in_play, space, (Extent){extent.rows, .in_play = true}, read, arena)) {
        double *reachable = search_find(&in_play, truth, &quick, arena).point;
        wide = reachable ? &in_play : wide;
        point = reachable ? reachable : point;
    }
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *usual = &space->dimensions[index];
        const bool has_size = dimension_is_length(usual) || space_is_trace(space, usual);
        if (has_size && read[index]) {
            point = shrink_along(wide, index, fmax(-usual->low, usual->high), truth, point, &quick,
                                 arena);
        }
    }
    return point;
}

/* Callers confirm a witness by a real decision, in which an aggregate may take the square of a
 * list's length. */
static bool is_slow_to_confirm(const Space *space, const double *point) {
    bool is_long = false;
    for (int index = 0; index < space->dimension_count; index++) {
        is_long |= dimension_is_length(&space->dimensions[index]) && point[index] > QUICK_LENGTH;
    }
    return is_long && space->rests->count > 0;
}

/* A proof stands unless it depends on worlds that even the widened space lacks. */
static SearchResult judge_proof(const Space *space, Extent extent, const bool *read,
                                SearchResult proof) {
    const bool lacks_rows = extent.rows + space->reads_lengths > space->list_bound;
    for (int index = 0; index < space->dimension_count; index++) {
        const Dimension *dimension = &space->dimensions[index];
        if (read[index] && dimension->runs_away) {
            return (SearchResult){SEARCH_UNDECIDED, .obstacle = SEARCH_NEEDS_TRACE,
                                  .culprit = space_cell_name(space, dimension),
                                  .spent = proof.spent};
        }
        if (read[index] && dimension_is_length(dimension) && lacks_rows) {
            return (SearchResult){SEARCH_UNDECIDED, .obstacle = SEARCH_NEEDS_ROWS,
                                  .culprit = dimension->type->name, .spent = proof.spent};
        }
    }
    return proof;
}

/* Gives `usual` back if the widened space holds nothing new. */
static SearchResult search_wide(Space *wide, bool is_new, Value truth, SearchResult usual,
                                const SearchOptions *options, Arena *arena) {
    if (!is_new) {
        return usual;
    }
    SearchResult result = search_find(wide, truth, options, arena);
    result.spent += usual.spent;
    result.used_z3 |= usual.used_z3 && result.verdict == SEARCH_NONE;
    return result;
}

/* A proof, or else undecided: a point with a free Rest may be no world. */
static SearchResult search_loose(const Space *space, Extent extent, const LongLists *lists,
                                 const bool *read, Value truth, SearchResult usual,
                                 SearchOptions options, Arena *scratch) {
    Space loose;
    widen(&loose, space, extent, read, scratch);
    options.any_witness = true;
    SearchResult result = {SEARCH_FOUND, .spent = usual.spent};
    if (long_lists_free(&loose, lists, read, scratch)) {
        result = search_wide(&loose, true, truth, usual, &options, scratch);
    }
    return result.verdict != SEARCH_FOUND
               ? result
               : (SearchResult){SEARCH_UNDECIDED, .obstacle = SEARCH_NEEDS_LIST,
                                .culprit = lists->list, .spent = result.spent};
}

/* Beside lists that aggregates read, one that none does needs no rows for their witnesses, and no
 * length beyond its rows. Each row of targets that is spared makes a proof several times shorter.
 */
static void spare_plain_lists(Space *space, const bool *read, int rows, Arena *arena) {
    space->dimensions = ARENA_COPY(arena, Dimension, space->dimensions, space->dimension_count);
    for (int index = 0; space->rests->count > 0 && index < space->dimension_count; index++) {
        Dimension *dimension = &space->dimensions[index];
        if (dimension_is_length(dimension) && !dimension->is_counted &&
            !long_lists_is_folded(space, read, dimension->slot)) {
            dimension->reachable.high = fmin(rows, space->list_bound);
        }
    }
}

static SearchResult search_beyond_usual(Space space, Value truth, Extent extent, SearchResult usual,
                                        const SearchOptions *options, Arena *arena,
                                        Arena *scratch) {
    const bool *read = dimensions_read(&space, truth, scratch);
    spare_plain_lists(&space, read, extent.rows, scratch);
    extent.rows += extent.elements;
    const LongLists lists = long_lists_of(&space, read, extent);
    extent.rows += lists.witness_rows;
    space.reads_lengths |= lists.list != NULL;
    SearchOptions again = *options;
    again.contest = (Contest){0};
    again.budget = widened_budget(&space, extent, options->budget);
    SearchResult loose = {SEARCH_UNDECIDED, .obstacle = SEARCH_NEEDS_LIST, .culprit = lists.list};
    if (lists.list && !options->needs_no_proof) {
        loose = search_loose(&space, extent, &lists, read, truth, usual, again, scratch);
        if (loose.verdict == SEARCH_NONE) {
            return judge_proof(&space, extent, read, loose);
        }
        usual.spent = loose.spent;
    }
    Space wide;
    SearchResult result = search_wide(&wide, widen(&wide, &space, extent, read, scratch), truth,
                                      usual, &again, arena);
    if (result.verdict == SEARCH_FOUND &&
        (!options->any_witness || is_slow_to_confirm(&space, result.point))) {
        result.point =
            plainer_witness(&wide, &space, extent, read, truth, result.point, options, arena);
    } else if (result.verdict == SEARCH_NONE && lists.list) {
        loose.spent = result.spent;
        return loose;
    }
    return result.verdict == SEARCH_NONE ? judge_proof(&space, extent, read, result) : result;
}

SearchResult search_everywhere(const Space *space, Value truth, Extent extent,
                               const SearchOptions *options, Arena *arena) {
    assert(space->is_general);
    const SearchResult usual = search_find(space, truth, options, arena);
    if (usual.verdict != SEARCH_NONE || truth == VALUE_FALSE ||
        (options->needs_no_proof && space->rests->count == 0 && !space->reads_lengths)) {
        return usual;
    }
    Arena scratch = tool_arena();
    const SearchResult result =
        search_beyond_usual(*space, truth, extent, usual, options, arena, &scratch);
    arena_release(&scratch);
    return result;
}

/* ---- Budgets ---- */

enum {
    FULL_SEARCHES = 10, /* that a command can waste */
    CUT_SHORT = 10,     /* a search that is, gets its budget divided by this */
    Z3_QUESTIONS = 10,
    Z3_FAILURE_COST = 4, /* questions, for one that it cannot answer */
};

const char *budget_advice(bool wanted_z3) {
    return wanted_z3
               ? "Z3 is not installed. It, or a larger --effort, may settle what is undecided."
               : "A larger --effort may settle what is undecided.";
}

Budget budget_make(bool use_z3) {
    return (Budget){SEARCH_USUAL, (int64_t)FULL_SEARCHES * SEARCH_USUAL,
                    .z3_questions = use_z3 ? (int)search_scaled(Z3_QUESTIONS) : 0};
}

SearchResult budget_search(Budget *budget, const Space *space, Value truth, Extent extent,
                           SearchOptions options, Arena *arena) {
    const int64_t overdrawn = budget->wasted / search_scaled(budget->spare);
    const int64_t most = overdrawn > 0 ? budget->most / CUT_SHORT : budget->most;
    if (overdrawn > 1 && truth != VALUE_FALSE) {
        return (SearchResult){.verdict = SEARCH_UNDECIDED};
    }
    options.budget = options.budget && options.budget < most ? options.budget : most;
    options.use_z3 &= budget->z3_questions > 0;
    const SearchResult result = search_everywhere(space, truth, extent, &options, arena);
    budget->spent += result.spent;
    budget->wasted +=
        result.verdict == SEARCH_UNDECIDED && !options.needs_no_proof ? result.spent : 0;
    budget->z3_questions -=
        result.used_z3 + Z3_FAILURE_COST * (options.use_z3 && result.verdict == SEARCH_UNDECIDED);
    budget->wanted_z3 |= result.wanted_z3;
    return result;
}

const char *search_obstacle_text(const SearchResult *result, Arena *arena) {
    if (result->obstacle == SEARCH_NEEDS_TRACE) {
        return arena_format(
            arena,
            "It depends on %s, which can be set to NaN, to infinity or past 1e30, where no search "
            "goes. Keep it finite and small, with its \"when\" or with clamp().",
            result->culprit);
    }
    if (result->obstacle == SEARCH_NEEDS_LIST) {
        return arena_format(arena,
                            "No list that was tried shows it, but it depends on what a long list "
                            "of %s can come to, which no search covers exactly.",
                            result->culprit);
    }
    if (result->obstacle == SEARCH_NEEDS_ROWS) {
        return arena_format(arena,
                            "It may take more than %d different targets in %s to show, and no "
                            "search goes so far.",
                            SPACE_MOST_ROWS, result->culprit);
    }
    return arena_format(arena, "%s, with %s%% of the search closed.",
                        result->obstacle == SEARCH_NEEDS_PLAN
                            ? "It depends on a planner, which can only be run one world at a time"
                            : "The budget ran out",
                        number_text(floor(result->covered * 1000) / 10, 1).text);
}
