/* Finds a setting at which every wish holds, or proves that there is none.
 *
 * The solver is asked about only the few wishes that have been seen to fail. Its answer is judged
 * against all, and one that fails there joins the question. So a proof comes with the handful of
 * wishes that conflict. That is quick for a few dials and finds the narrowest window, but among
 * many dials evolution gets there sooner, and only that can follow a run. The two take turns. */
#include "analyze/fit/fitter.h"

enum {
    FIRST_QUESTIONS = 4, /* to the solver, before evolution has its turn */
    LATER_QUESTIONS = 200,
    JOINING = 3,        /* wishes that join the question at a time */
    MOST_SUSPECTS = 24, /* failing wishes, around which a tiny conflict is looked for */
    MOST_PARTNERS = 40, /* that are tried with each */
};

typedef enum { REACH_SEARCHED, REACH_MODERATE, REACH_ALL } Reach;

static Interval reach_of(const Fitter *fitter, int dial, Reach reach) {
    const Dimension *dimension = &fitter->space->dimensions[fitter->dimensions[dial]];
    const Interval searched = dial_bounds(fitter, dial);
    const double most = reach == REACH_ALL ? INFINITY : fmax(FURTHEST_CLAIMED, searched.high);
    return reach == REACH_SEARCHED || fitter->job->dials[dial].is_limited
               ? searched
               : interval_between(fmax(dimension->minimum, -most), fmin(dimension->maximum, most));
}

static void set_ranges(const Fitter *fitter, const bool *free, const double *setting, Reach reach) {
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        Dimension *dimension = &fitter->space->dimensions[fitter->dimensions[dial]];
        const Interval bounds = reach_of(fitter, dial, reach);
        dimension->low = !free || free[dial] ? bounds.low : setting[dial];
        dimension->high = !free || free[dial] ? bounds.high : setting[dial];
    }
}

/* `free` is NULL for all the dials. A witness is written to `setting`, and is near to it. */
static SearchVerdict ask(Fitter *fitter, WishSet wishes, const bool *free, double *setting,
                         Reach reach, int64_t budget) {
    Arena scratch = tool_arena();
    Value all = VALUE_TRUE;
    for (int index = 0; index < wishes.count; index++) {
        all = graph_and(fitter->space->graph, all, fitter->wishes[wishes.items[index]].truth);
    }
    set_ranges(fitter, free, setting, reach);
    const SearchOptions options = {budget, setting_point(fitter, setting, &scratch),
                                   .any_witness = true};
    const SearchResult result = search_find(fitter->space, all, &options, &scratch);
    for (int dial = 0; result.point && dial < fitter->dial_count; dial++) {
        setting[dial] = result.point[fitter->dimensions[dial]];
    }
    fitter->spent += result.spent;
    arena_release(&scratch);
    return result.verdict;
}

/* The wishes whose truths are false at a setting. */
static WishSet false_wishes(Fitter *fitter, const double *setting, Arena *arena) {
    WishSet found = {0};
    wishes_hold(fitter, setting);
    for (int index = 0; index < fitter->wish_count; index++) {
        if (!fitter->wishes[index].is_excused && batch_truth(fitter->batch, index) == 0) {
            *TOOL_PUSH(arena, found.items, found.count) = index;
        }
    }
    return found;
}

/* FOUND means only that every truth holds at `setting`. `asked` grows. */
static SearchVerdict refine(Fitter *fitter, const bool *free, double *setting, WishSet *asked,
                            int questions, int64_t budget) {
    const int64_t limit = fitter->spent + search_scaled(budget);
    Arena scratch = tool_arena();
    SearchVerdict verdict = SEARCH_FOUND;
    for (WishSet failing; verdict == SEARCH_FOUND &&
                          (failing = false_wishes(fitter, setting, &scratch)).count > 0;) {
        const int joining = failing.count < JOINING ? failing.count : JOINING;
        for (int index = 0; index < joining; index++) {
            *TOOL_PUSH(fitter->arena, asked->items, asked->count) =
                failing.items[index * failing.count / joining];
        }
        progress_show(fitter->job->progress, "solving", asked->count, 0);
        verdict = questions-- > 0 && fitter->spent < limit
                      ? ask(fitter, *asked, free, setting, REACH_SEARCHED, budget / 2)
                      : SEARCH_UNDECIDED;
    }
    arena_release(&scratch);
    return verdict;
}

/* A turn of the solver, from the best setting so far. False if that settles nothing. */
static bool consult(Fitter *fitter, const bool *free, Solution *solution, int questions,
                    int64_t budget) {
    double *setting = setting_copy(fitter, solution->setting);
    const SearchVerdict verdict =
        refine(fitter, free, setting, &solution->conflict, questions, budget);
    if (verdict == SEARCH_FOUND) {
        solution->setting = setting;
    }
    solution->verdict =
        verdict == SEARCH_FOUND && !wishes_hold(fitter, setting) ? SEARCH_UNDECIDED : verdict;
    return solution->verdict != SEARCH_UNDECIDED;
}

Solution solve(Fitter *fitter, const bool *free, const double *start, int64_t budget) {
    Solution solution = {.setting = setting_copy(fitter, start)};
    if (!consult(fitter, free, &solution, FIRST_QUESTIONS, SEARCH_QUICK)) {
        if (evolve(fitter, free, solution.setting, search_scaled(budget))) {
            solution.verdict = SEARCH_FOUND;
            return solution;
        }
        consult(fitter, free, &solution, LATER_QUESTIONS, budget);
    }
    /* The solver's answer lies on an edge. */
    if (solution.verdict == SEARCH_FOUND) {
        evolve(fitter, free, solution.setting, 0);
    }
    return solution;
}

/* ---- Conflicts ---- */

static bool conflicts(Fitter *fitter, WishSet wishes, Reach reach, int64_t budget) {
    return ask(fitter, wishes, NULL, setting_copy(fitter, fitter->home), reach, budget) ==
           SEARCH_NONE;
}

static WishSet wishes_of(Fitter *fitter, const int *items, int count) {
    return (WishSet){ARENA_COPY(fitter->arena, int, items, count), count};
}

static WishSet without_needless(Fitter *fitter, WishSet conflict) {
    for (int index = conflict.count - 1; index >= 0 && conflict.count > 1; index--) {
        WishSet rest = wishes_of(fitter, conflict.items, conflict.count);
        rest.items[index] = rest.items[--rest.count];
        conflict = conflicts(fitter, rest, REACH_SEARCHED, SEARCH_USUAL / 4) ? rest : conflict;
    }
    return conflict;
}

/* A wish that cannot hold, alone or with one other; or else none. That other fails wherever the
 * first holds, so each setting at which the first does hold rules out many. */
static WishSet conflict_around(Fitter *fitter, int wish, const double *start) {
    bool *is_cleared = ARENA_NEW(fitter->arena, bool, fitter->wish_count);
    double *setting = setting_copy(fitter, start);
    for (int turn = 0, other = wish; turn < MOST_PARTNERS && other < fitter->wish_count; turn++) {
        const WishSet asked = wishes_of(fitter, (int[]){wish, other}, other == wish ? 1 : 2);
        if (ask(fitter, asked, NULL, setting, REACH_SEARCHED, SEARCH_QUICK) == SEARCH_NONE) {
            return asked;
        }
        is_cleared[other] = true;
        wishes_hold(fitter, setting);
        for (int index = 0; batch_truth(fitter->batch, wish) && index < fitter->wish_count;
             index++) {
            is_cleared[index] |= batch_truth(fitter->batch, index) != 0;
        }
        for (other = 0; other < fitter->wish_count && is_cleared[other];) {
            other++;
        }
    }
    return (WishSet){0};
}

/* Any conflict has a wish that fails at `best`. */
static WishSet tiny_conflict(Fitter *fitter, const double *best) {
    const WishSet failing = false_wishes(fitter, best, fitter->arena);
    WishSet tiniest = {0};
    for (int index = 0; index < failing.count && index < MOST_SUSPECTS && tiniest.count != 1;
         index++) {
        const WishSet found = conflict_around(fitter, failing.items[index], best);
        tiniest = found.count == 1 || tiniest.count == 0 ? found : tiniest;
    }
    return tiniest;
}

Solution solve_or_refute(Fitter *fitter, const bool *free, const double *start, int64_t budget) {
    Solution solution = solve(fitter, free, start, budget);
    if (solution.verdict == SEARCH_NONE) {
        solution.conflict = without_needless(fitter, solution.conflict);
    }
    const int size = solution.verdict == SEARCH_NONE ? solution.conflict.count : INT32_MAX;
    const WishSet tiny = solution.verdict != SEARCH_FOUND && size > 1
                             ? tiny_conflict(fitter, solution.setting)
                             : (WishSet){0};
    if (tiny.count > 0 && tiny.count < size) {
        solution.verdict = SEARCH_NONE;
        solution.conflict = without_needless(fitter, tiny);
    }
    return solution;
}

/* The solver's linear reasoning gives up on huge numbers, so a proof may have to leave them out. */
ConflictReach conflict_reach(Fitter *fitter, WishSet conflict) {
    const SearchVerdict anywhere = ask(fitter, conflict, NULL, setting_copy(fitter, fitter->home),
                                       REACH_ALL, SEARCH_USUAL / 4);
    if (anywhere != SEARCH_UNDECIDED) {
        return anywhere == SEARCH_NONE ? CONFLICT_EVERYWHERE : CONFLICT_WHERE_SEARCHED;
    }
    return conflicts(fitter, conflict, REACH_MODERATE, SEARCH_USUAL) ? CONFLICT_WHERE_MODERATE
                                                                     : CONFLICT_WHERE_SEARCHED;
}
