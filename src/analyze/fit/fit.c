/* From any setting that will do, to the one that a designer would have picked.
 *
 *   1. Try each dial alone, since most wishes need only one.
 *   2. Otherwise add one dial after another, and failing that move all of them. Then put one after
 *      another back, for as long as the rest can make up for it; and try other sets that are no
 *      larger, the smallest first.
 *   3. Bring each dial that has moved towards home, to a round value with room to spare.
 *   4. Confirm that by real decisions, and check the invariants. What fails becomes a stricter
 *      wish, and it all starts again. */
#include "analyze/fit/fitter.h"

const char *const fit_verdict_names[FIT_VERDICT_COUNT] = {"already", "found", "impossible",
                                                          "not-found"};

enum {
    WHOLE_BUDGET = 6 * SEARCH_USUAL,  /* for the search over all the dials */
    PART_BUDGET = 2 * SEARCH_QUICK,   /* for each over some of them */
    SUBSETS_BUDGET = 5 * PART_BUDGET, /* for all those over sets of two dials or more */
    ADDING_BUDGET = 2 * PART_BUDGET,  /* for those over the dials that have been added so far */
    MOST_PROPOSALS = 24,
};

/* ---- Few dials ---- */

static int count_moved(const Fitter *fitter, const double *setting) {
    int count = 0;
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        count += setting[dial] != fitter->home[dial];
    }
    return count;
}

static double movement_of(const Fitter *fitter, const double *setting, int dial) {
    return fabs(setting[dial] - fitter->home[dial]) / dial_scale(fitter, dial);
}

static double movement(const Fitter *fitter, const double *setting) {
    double sum = 0;
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        sum += movement_of(fitter, setting, dial);
    }
    return sum;
}

/* Twice round, since each dial's range depends on where the others are. Gives what the setting has
 * against it: how far it has moved, and far more for each dial that has no room. */
static double settle(Fitter *fitter, double *setting) {
    enum { CRAMPED = 1000 };
    int cramped = 0;
    for (int round = count_moved(fitter, setting) > 1 ? 0 : 1; round < 2; round++) {
        cramped = 0;
        for (int dial = 0; dial < fitter->dial_count; dial++) {
            cramped += setting[dial] != fitter->home[dial] && !settle_dial(fitter, setting, dial);
        }
        round_ties(fitter, setting);
    }
    return movement(fitter, setting) + CRAMPED * cramped;
}

/* The search for a set of dials of one size that will do. */
typedef struct {
    Fitter *fitter;
    WishSet unmet; /* at home, so the set must have a say in each */
    bool *free;
    int64_t limit; /* on what the fitter has spent */
    double *best;  /* or NULL */
    double least;  /* that settle has against it */
} Subsets;

static bool has_say_in_all(const Subsets *subsets) {
    const Fitter *fitter = subsets->fitter;
    bool has = true;
    for (int index = 0; has && index < subsets->unmet.count; index++) {
        has = false;
        for (int dial = 0; dial < fitter->dial_count; dial++) {
            has |= subsets->free[dial] && fitter->wishes[subsets->unmet.items[index]].reads[dial];
        }
    }
    return has;
}

static void consider(Subsets *subsets, double *setting) {
    const double against = settle(subsets->fitter, setting);
    const int extra = subsets->best ? count_moved(subsets->fitter, setting) -
                                          count_moved(subsets->fitter, subsets->best)
                                    : -1;
    if (extra < 0 || (extra == 0 && against < subsets->least)) {
        subsets->best = setting;
        subsets->least = against;
    }
}

/* Only a set that meets every wish is of use here. */
static void try_subset(Subsets *subsets) {
    Fitter *fitter = subsets->fitter;
    fitter->stops_at_failure = true;
    const Solution solution = solve(fitter, subsets->free, fitter->home, PART_BUDGET);
    fitter->stops_at_failure = false;
    if (solution.verdict == SEARCH_FOUND) {
        consider(subsets, solution.setting);
    }
}

/* Adds `size` more dials from `first` on, in every way. */
static void try_subsets(Subsets *subsets, int first, int size) {
    if (size == 0) {
        subsets->fitter->spent += subsets->fitter->dial_count;
        if (has_say_in_all(subsets)) {
            try_subset(subsets);
        }
        return;
    }
    for (int dial = first;
         dial + size <= subsets->fitter->dial_count && subsets->fitter->spent < subsets->limit;
         dial++) {
        subsets->free[dial] = true;
        try_subsets(subsets, dial + 1, size - 1);
        subsets->free[dial] = false;
    }
}

static Subsets subsets_make(Fitter *fitter) {
    Subsets subsets = {fitter, .free = ARENA_NEW(fitter->arena, bool, fitter->dial_count)};
    for (int index = 0; index < fitter->wish_count; index++) {
        const Wish *wish = &fitter->wishes[index];
        if (!wish->is_excused && wish_failure(fitter, wish, fitter->home, fitter->arena)) {
            *TOOL_PUSH(fitter->arena, subsets.unmet.items, subsets.unmet.count) = index;
        }
    }
    return subsets;
}

/* Those that have moved least are likeliest to have moved for nothing. */
static double *send_home(Fitter *fitter, double *setting) {
    bool *is_tried = ARENA_NEW(fitter->arena, bool, fitter->dial_count);
    bool *free = ARENA_NEW(fitter->arena, bool, fitter->dial_count);
    while (count_moved(fitter, setting) > 1) {
        int next = -1;
        for (int dial = 0; dial < fitter->dial_count; dial++) {
            free[dial] = setting[dial] != fitter->home[dial];
            if (free[dial] && !is_tried[dial] &&
                (next < 0 ||
                 movement_of(fitter, setting, dial) < movement_of(fitter, setting, next))) {
                next = dial;
            }
        }
        if (next < 0) {
            break;
        }
        double *start = setting_copy(fitter, setting);
        start[next] = fitter->home[next];
        is_tried[next] = true;
        free[next] = false;
        const Solution solution = wishes_hold(fitter, start)
                                      ? (Solution){SEARCH_FOUND, .setting = start}
                                      : solve(fitter, free, start, PART_BUDGET);
        setting = solution.verdict == SEARCH_FOUND ? solution.setting : setting;
    }
    return setting;
}

/* From a setting at which all hold. */
static double *make_modest(Subsets *subsets, double *setting) {
    Fitter *fitter = subsets->fitter;
    consider(subsets, send_home(fitter, setting));
    subsets->limit = fitter->spent + search_scaled(SUBSETS_BUDGET);
    for (int size = 2; size <= count_moved(fitter, subsets->best); size++) {
        try_subsets(subsets, 0, size);
    }
    fitter->may_need_fewer =
        fitter->spent >= subsets->limit && count_moved(fitter, subsets->best) > 2;
    return subsets->best;
}

static bool *dials_with_a_say(const Fitter *fitter) {
    bool *free = ARENA_NEW(fitter->arena, bool, fitter->dial_count);
    for (int index = 0; index < fitter->wish_count; index++) {
        for (int dial = 0; dial < fitter->dial_count; dial++) {
            free[dial] |= fitter->wishes[index].reads[dial];
        }
    }
    return free;
}

/* Frees one dial after another, each the one that mends most. That finds what separate wishes need
 * of separate dials, where a search over all of them would have to be lucky in each at once. */
static Solution add_dials(Subsets *subsets) {
    Fitter *fitter = subsets->fitter;
    bool *waiting = dials_with_a_say(fitter);
    Solution solution = {SEARCH_UNDECIDED, .setting = setting_copy(fitter, fitter->home)};
    const int64_t limit = fitter->spent + search_scaled(ADDING_BUDGET);
    for (int dial = 0; solution.verdict != SEARCH_FOUND &&
                       (dial = move_best_dial(fitter, waiting, solution.setting)) >= 0;) {
        waiting[dial] = false;
        subsets->free[dial] = true;
        if (wishes_hold(fitter, solution.setting)) {
            solution.verdict = SEARCH_FOUND;
        } else if (fitter->spent < limit && count_moved(fitter, solution.setting) > 1 &&
                   has_say_in_all(subsets)) {
            const Solution joint = solve(fitter, subsets->free, solution.setting, PART_BUDGET);
            solution = joint.verdict == SEARCH_FOUND ? joint : solution;
        }
    }
    memset(subsets->free, 0, (size_t)fitter->dial_count * sizeof *subsets->free);
    return solution;
}

static Solution propose(Fitter *fitter) {
    Subsets subsets = subsets_make(fitter);
    if (subsets.unmet.count == 0) {
        return (Solution){SEARCH_FOUND, .setting = setting_copy(fitter, fitter->home)};
    }
    subsets.limit = INT64_MAX;
    try_subsets(&subsets, 0, 1);
    if (subsets.best) {
        return (Solution){SEARCH_FOUND, .setting = subsets.best};
    }
    Solution solution = add_dials(&subsets);
    if (solution.verdict != SEARCH_FOUND) {
        solution =
            solve_or_refute(fitter, dials_with_a_say(fitter), solution.setting, WHOLE_BUDGET);
    }
    if (solution.verdict == SEARCH_FOUND) {
        solution.setting = make_modest(&subsets, solution.setting);
    }
    return solution;
}

/* ---- The verdict ---- */

static FitCitations list_failing(Fitter *fitter, const double *setting) {
    FitCitations failing = {0};
    for (int index = 0; index < fitter->wish_count; index++) {
        FitCitation citation = fitter->wishes[index].citation;
        citation.failure =
            fitter->wishes[index].audition
                ? wish_failure(fitter, &fitter->wishes[index], setting, fitter->arena)
                : NULL;
        if (citation.failure) {
            *TOOL_PUSH(fitter->arena, failing.items, failing.count) = citation;
        }
    }
    return failing;
}

/* A truth leaves hazards aside, so a case that fails in spite of it is run from now on. */
static bool real_decisions_agree(Fitter *fitter, const double *setting) {
    bool agree = true;
    for (Wish *wish = fitter->wishes; wish < fitter->wishes + fitter->wish_count; wish++) {
        if (wish_failure(fitter, wish, setting, fitter->arena)) {
            agree = false;
            wish->needs_run = wish->audition != NULL;
            for (int dial = 0; wish->needs_run && dial < fitter->dial_count; dial++) {
                wish->reads[dial] = case_follows_dial(fitter, &wish->audition->subject, dial);
            }
        }
    }
    return agree;
}

/* In the order of the files. Two worlds of one invariant are cited once. */
static FitCitations cite(const Fitter *fitter, WishSet wishes) {
    FitCitations cited = {0};
    for (int index = 0; index < fitter->wish_count; index++) {
        const FitCitation *own = &fitter->wishes[index].citation;
        bool is_cited = false;
        for (int member = 0; member < wishes.count; member++) {
            is_cited |= wishes.items[member] == index;
        }
        for (int earlier = 0; earlier < cited.count; earlier++) {
            is_cited &= own->path || cited.items[earlier].name != own->name;
        }
        if (is_cited) {
            *TOOL_PUSH(fitter->arena, cited.items, cited.count) = *own;
        }
    }
    return cited;
}

/* Gives whether there are any. */
static bool excuse_failures(Fitter *fitter, const double *setting) {
    bool any = false;
    for (Wish *wish = fitter->wishes; wish < fitter->wishes + fitter->wish_count; wish++) {
        wish->is_excused = wish_failure(fitter, wish, setting, fitter->arena) != NULL;
        any |= wish->is_excused;
    }
    return any;
}

/* The fewest failures that a search meets, by a change that is as modest as for an answer. */
static double *best_effort(Fitter *fitter, double *setting) {
    evolve(fitter, dials_with_a_say(fitter), setting, search_scaled(PART_BUDGET));
    excuse_failures(fitter, setting);
    setting = wishes_hold(fitter, fitter->home) ? fitter->home : send_home(fitter, setting);
    settle(fitter, setting);
    return setting;
}

/* True if that is the end of the search. A negative weight is seldom what anyone wants, so a dial
 * changes its sign only once it is proved that nothing else will do. */
static bool take_conflict(Fitter *fitter, WishSet conflict, Fit *fit) {
    const ConflictReach reach = conflict_reach(fitter, conflict);
    const bool is_absolute = reach != CONFLICT_WHERE_SEARCHED;
    const bool is_last = is_absolute || fitter->may_change_sign;
    fit->conflict =
        is_absolute || fit->conflict.count == 0 ? cite(fitter, conflict) : fit->conflict;
    fit->verdict = is_absolute ? FIT_IMPOSSIBLE : FIT_NOT_FOUND;
    fit->is_bounded = reach == CONFLICT_WHERE_MODERATE;
    fitter->may_change_sign |= !is_last;
    return is_last;
}

/* Where the last try for the best values meets every wish after all, that is an answer too. */
static Solution propose_or_give_up(Fitter *fitter, Fit *fit, bool *gives_up) {
    Solution solution = propose(fitter);
    *gives_up = solution.verdict == SEARCH_UNDECIDED ||
                (solution.verdict == SEARCH_NONE && take_conflict(fitter, solution.conflict, fit));
    if (*gives_up && fit->verdict != FIT_IMPOSSIBLE) {
        fitter->may_change_sign = false;
        solution.setting =
            best_effort(fitter, fit->conflict.count > 0 ? setting_copy(fitter, fitter->home)
                                                        : solution.setting);
        *gives_up = excuse_failures(fitter, solution.setting);
        solution.verdict = *gives_up ? SEARCH_UNDECIDED : SEARCH_FOUND;
    }
    return solution;
}

static void search(Fitter *fitter, Fit *fit) {
    fit->verdict = FIT_NOT_FOUND;
    InvariantsVerdict invariants = INVARIANTS_WISHED;
    for (int turn = 0; turn < MOST_PROPOSALS && invariants == INVARIANTS_WISHED; turn++) {
        bool gives_up = false;
        const Solution solution = propose_or_give_up(fitter, fit, &gives_up);
        fit->values = solution.setting;
        if (gives_up) {
            fit->failing = (FitCitations){0};
            return;
        }
        if (solution.verdict == SEARCH_FOUND && real_decisions_agree(fitter, fit->values)) {
            invariants = invariants_enforce(fitter, fit->values, fit);
        }
    }
    fit->verdict = invariants == INVARIANTS_HOLD ? FIT_FOUND : fit->verdict;
}

/* A case may fail for no better reason than that its profile does not take what was varied. */
static void note_profiles(Fitter *fitter, Fit *fit) {
    for (const Wish *wish = fitter->wishes; wish < fitter->wishes + fitter->wish_count; wish++) {
        const Case *subject = wish->audition ? &wish->audition->subject : NULL;
        if (!subject || subject->profile == fitter->job->base->profile ||
            !wish_failure(fitter, wish, fit->values, fitter->arena)) {
            continue;
        }
        const Profile *profile = &fitter->model->model.profiles[subject->profile];
        for (int dial = 0; dial < fitter->dial_count; dial++) {
            if (profile_setting(profile, fitter->job->dials[dial].axis.variable.index)) {
                sentences_add_once(
                    &fit->notes,
                    arena_format(fitter->arena,
                                 "A case fails under the profile %s, whose own values were not "
                                 "varied: fit those with --profile.",
                                 profile->name),
                    fitter->arena);
            }
        }
    }
}

/* ---- What else changes ---- */

static const char *decision_under(const Fitter *fitter, const Case *subject, double *params) {
    Case own = *subject;
    own.params = params;
    npcwhy_world *world = fitter->worlds[0];
    case_apply(&own, world);
    world_run(world, own.state, &fitter->model->decide);
    Buffer name = tool_buffer();
    for (int machine = 0; machine < fitter->model->model.machine_count; machine++) {
        const Choice choice = {world_choice(world, machine).node, NULL};
        BUFFER_JOIN(&name, machine > 0 ? " + " : "",
                    choice_name(&fitter->model->model, choice, fitter->arena));
    }
    return buffer_finish(&name, fitter->arena);
}

static void note_onlooker(const Fitter *fitter, const Audition *onlooker, Fit *fit) {
    const Case *subject = &onlooker->subject;
    const char *from = decision_under(fitter, subject, subject->params);
    const char *to =
        decision_under(fitter, subject, params_under(fitter, subject, fit->values, fitter->arena));
    if (strcmp(from, to) == 0) {
        return;
    }
    int index = 0;
    while (index < fit->effect_count && (strcmp(fit->effects[index].from, from) != 0 ||
                                         strcmp(fit->effects[index].to, to) != 0)) {
        index++;
    }
    if (index == fit->effect_count) {
        *TOOL_PUSH(fitter->arena, fit->effects, fit->effect_count) =
            (FitEffect){from, to, .first = {subject->name, onlooker->path, .line = subject->line}};
    }
    fit->effects[index].count++;
    fit->effects[index].boundary_rows += subject->is_boundary_row;
}

static void find_effects(const Fitter *fitter, Fit *fit) {
    const Auditions onlookers = fitter->job->onlookers;
    for (int index = 0; index < onlookers.count; index++) {
        if (case_kind(&onlookers.items[index].subject) == CASE_SNAPSHOT) {
            note_onlooker(fitter, &onlookers.items[index], fit);
        }
    }
    Case changed = *fitter->job->base;
    changed.params = params_under(fitter, &changed, fit->values, fitter->arena);
    fit->before = shares_of_worlds(fitter->job->base, (HeldFixed){0}, fitter->arena);
    fit->after = shares_of_worlds(&changed, (HeldFixed){0}, fitter->arena);
}

Fit fit_params(const FitJob *job, Arena *arena) {
    Fitter fitter = fitter_make(job, arena);
    double *today = ARENA_NEW(arena, double, job->dial_count);
    for (int dial = 0; dial < job->dial_count; dial++) {
        today[dial] = job->dials[dial].axis.usual;
    }
    Fit fit = {job, FIT_ALREADY, today, .failed_before = list_failing(&fitter, today).count};
    if (fit.failed_before > 0 || count_moved(&fitter, today) > 0) {
        search(&fitter, &fit);
    }
    if (fit.verdict == FIT_IMPOSSIBLE) {
        fit.values = today;
    }
    if (fit.verdict >= FIT_IMPOSSIBLE && fit.failing.count == 0) {
        fit.failing = list_failing(&fitter, fit.values);
    }
    if (fit.verdict >= FIT_IMPOSSIBLE) {
        note_profiles(&fitter, &fit);
    }
    fit.ranges = fit.verdict <= FIT_FOUND ? ARENA_NEW(arena, FitRange, job->dial_count) : NULL;
    for (int dial = 0; fit.ranges && dial < job->dial_count; dial++) {
        fit.ranges[dial] = range_find(&fitter, fit.values, dial, RANGE_TO_REPORT);
    }
    if (fit.verdict == FIT_FOUND) {
        find_effects(&fitter, &fit);
    }
    if (fit.verdict == FIT_FOUND && fitter.may_need_fewer) {
        sentences_add(&fit.notes, "Fewer params may do. A larger --effort looks for longer.",
                      arena);
    }
    fitter_release(&fitter);
    return fit;
}
