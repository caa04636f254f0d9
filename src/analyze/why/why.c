/* Answers a `why`, from the plainest answer to the furthest:
 *
 *     what blocks the action as things stand                        blockers.c
 *     the smallest changes that meet the goal in the next decision  counterfactuals.c
 *     failing those, a route of several decisions                   route.c
 *     or a proof that no decision ever will                         never.c
 */
#include "analyze/why/query.h"

#include "search/claim.h"

enum {
    ROUTE_BUDGET = 150000000,       /* operations for one search: about a second's worth */
    LIST_BUDGET = ROUTE_BUDGET / 3, /* for one with a list of another length */
    MOST_LIST_SEARCHES = 8,
};

/* ---- Later, or never ---- */

static Route *find_route(const WhyQuery *query, RouteMeans means) {
    progress_show(query->progress, "looking ahead", means, MEANS_FAILURES + 1);
    return route_search(query, query->subject, means, ROUTE_BUDGET);
}

static const char *fresh_id(const CaseList *list, int count, Arena *arena) {
    for (int number = 1;; number++) {
        const char *id = number == 1 ? "new" : arena_format(arena, "new%d", number);
        bool is_taken = false;
        for (int row = 0; row < count; row++) {
            is_taken |= strcmp(list->ids[row], id) == 0;
        }
        if (!is_taken) {
            return id;
        }
    }
}

/* The list keeps its first rows. New ones have each field's default, or else its minimum. */
static const Case *with_list_length(const Case *subject, int input, int length, Arena *arena) {
    const Input *type = &subject->model->model.inputs[input];
    const int width = type->field_names.count;
    const CaseList *old = &subject->lists[input];
    Case *changed = ARENA_NEW(arena, Case, 1);
    *changed = case_copy(subject, arena);
    CaseList *list = case_resize_list(changed, input, length, arena);
    for (int row = 0; row < length; row++) {
        list->ids[row] = row < old->count ? old->ids[row] : fresh_id(list, row, arena);
        for (int field = 0; field < width; field++) {
            const Input *kind = &type->fields[field];
            const double blank = kind->has_default ? kind->default_value : kind->minimum;
            const int cell = row * width + field;
            list->fields[cell] = row < old->count ? old->fields[cell] : blank;
        }
    }
    return changed;
}

/* Tries each list with one more target, none, three more, and only one. */
static Route *find_route_with_other_lists(const WhyQuery *query) {
    const Case *subject = query->subject;
    const Model *model = &subject->model->model;
    int searches = 0;
    for (int input = 0; input < model->input_names.count; input++) {
        const int count = subject->lists[input].count;
        const int lengths[] = {count + 1, 0, count + 3, count > 1 ? 1 : count};
        for (int index = 0; model->inputs[input].type == TYPE_LIST && index < COUNT_OF(lengths);
             index++) {
            if (lengths[index] == count || lengths[index] > TRIAL_OPTION_LIMIT ||
                searches++ >= MOST_LIST_SEARCHES) {
                continue;
            }
            const Case *changed = with_list_length(subject, input, lengths[index], query->arena);
            Route *route = route_search(query, changed, MEANS_BOTH, LIST_BUDGET);
            if (route) {
                route->list = input;
                route->kept = count;
                return route;
            }
        }
    }
    return NULL;
}

/* `Why` has fields for three plain kinds of route: a wait, a change and then a wait, and an action
 * that is done. If the route is one of those, this fills in the field. */
static void summarise(const WhyQuery *query, const Route *route) {
    Why *why = query->why;
    const RouteStep *first = route->steps;
    const RouteStep *last = first + route->step_count - 1;
    int endings = 0, signals = 0, later_moves = 0;
    double wait = 0;
    for (const RouteStep *step = first; step <= last; step++) {
        endings += step->ending_count;
        signals += step->times > 1 || route_step_has_signal(route, step);
        later_moves += step > first ? step->move_count : 0;
        wait = number_round_seconds(wait + step->wait);
    }
    if (route->list >= 0 || signals + later_moves > 0) {
        return;
    }
    if (endings == 0 && first->move_count == 0 && why->wait == 0) {
        why->wait = wait;
    } else if (endings == 0 && first->move_count > 0 && wait > 0) {
        const Change change = {first->moves,
                               first->move_count,
                               moves_distance(first->moves, first->move_count),
                               .selection = last->selection,
                               .machine = route->machine,
                               .reason = route->reason};
        why->later = ARENA_COPY(query->arena, Change, &change, 1);
        why->later_wait = wait;
    } else if (endings == 1 && last->ending_count == 1 && last->endings->status == NPCWHY_DONE &&
               first->move_count == 0 && wait == 0 && why->finishes.count == 0) {
        const char *name = route->subject->model->model.nodes[last->endings->action].name;
        name_list_add(&why->finishes, name, query->arena);
    }
}

static bool has_foreseen_failure(const Route *route) {
    bool found = false;
    for (const RouteStep *step = route->steps; step < route->steps + route->step_count; step++) {
        for (int index = 0; index < step->ending_count; index++) {
            found |=
                step->endings[index].status == NPCWHY_FAILED &&
                failure_is_foreseen(&route->subject->model->model, step->endings[index].action);
        }
    }
    return found;
}

/* A fallback is there for failures, and so are a row that takes the event `failed` and the keys of
 * a task. Elsewhere a failure only takes a rival out for one decision, which `check` does not count
 * as a way in. */
static bool plans_for_failure(const WhyQuery *query) {
    const Model *model = &query->subject->model->model;
    const Why *why = query->why;
    const Choice *wanted = why->wanted;
    bool planned = !wanted || wanted->node < 0 ||
                   names_find(&model->event_names, span_of("failed")) >= 0 ||
                   (why->route && has_foreseen_failure(why->route));
    for (int node = planned ? ROOT : wanted->node; node > ROOT; node = model->nodes[node].parent) {
        planned |= model_is_fallback(model, node);
    }
    return planned;
}

/* `route` may be NULL. True if the answer now has a route, whether this one or an earlier. */
static bool keep_route(const WhyQuery *query, const Route *route) {
    if (route) {
        summarise(query, route);
        query->why->route = query->why->route ? query->why->route : route;
    }
    return query->why->route != NULL;
}

/* Settles whether the goal is met later or never. Routes are tried from the plainest means up, and
 * the first that is found is the one shown. */
static WhyVerdict find_later(WhyQuery *query) {
    Why *why = query->why;
    /* A proof of "never" is tried only if no real decision has met the goal. */
    const bool is_met = keep_route(query, find_route(query, MEANS_EVENTS)) || why->wait > 0 ||
                        why->events.count + why->finishes.count > 0;
    if (!is_met && why->failures.count == 0 && prove_never(query, true)) {
        return WHY_NEVER;
    }
    const bool needs_failure = !is_met && prove_never(query, false);
    if (!needs_failure && why->wait == 0) {
        keep_route(query, find_route(query, MEANS_INPUTS));
    }
    if (!needs_failure && (why->route || keep_route(query, find_route(query, MEANS_BOTH)) ||
                           keep_route(query, find_route_with_other_lists(query)))) {
        return WHY_LATER;
    }
    const bool found = keep_route(query, find_route(query, MEANS_FAILURES));
    if (needs_failure && !plans_for_failure(query)) {
        why->unless_failure = true;
        return WHY_NEVER;
    }
    return found ? WHY_LATER : WHY_NOT_FOUND;
}

/* ---- The whole answer ---- */

/* Single inputs come first, and then the nearest. */
static int compare_changes(const void *left, const void *right) {
    const Change *first = left;
    const Change *second = right;
    if ((first->move_count > 1) != (second->move_count > 1)) {
        return first->move_count - second->move_count;
    }
    if (first->distance != second->distance) {
        return first->distance < second->distance ? -1 : 1;
    }
    return first->position - second->position;
}

/* The search for combinations may come back with a single input. If that input was proved not to
 * be enough alone, the proof was wrong. */
static void check_single_input_proofs(const WhyQuery *query) {
    Why *why = query->why;
    for (int index = 0; index < why->change_count; index++) {
        const char *name = why->changes[index].moves->axis->name;
        if (why->changes[index].move_count > 1) {
            continue;
        }
        if (name_list_remove(&why->powerless, name) || name_list_remove(&why->slow, name)) {
            claim_refuted("%s is not enough alone", name);
            why->sampled = true;
        }
    }
}

/* An input that is the only one that the route moves is enough alone, though not at once. */
static void mark_slow_input(const WhyQuery *query, const Route *route) {
    const char *name = NULL;
    for (const RouteStep *step = route->steps; step < route->steps + route->step_count; step++) {
        for (int index = 0; !step->by_effects && index < step->move_count; index++) {
            if (name && strcmp(name, step->moves[index].axis->name) != 0) {
                return;
            }
            name = step->moves[index].axis->name;
        }
    }
    if (name && route->list < 0 && name_list_remove(&query->why->powerless, name)) {
        name_list_add(&query->why->slow, name, query->arena);
    }
}

static WhyVerdict find_ways(WhyQuery *query) {
    Why *why = query->why;
    if (why->wanted) {
        find_blockers(query);
    }
    find_ways_with_same_inputs(query);
    find_single_changes(query);
    why->not_now = (why->wanted || why->change_count == 0) && find_combinations(query) &&
                   why->change_count == 0;
    if (why->change_count == 0) {
        const WhyVerdict verdict = find_later(query);
        why->not_now |= verdict == WHY_NEVER && !why->unless_failure;
        why->keeps_targets = why->not_now && model_has_lists(&query->subject->model->model) &&
                             (verdict != WHY_NEVER || why->unless_failure);
        if (verdict == WHY_LATER) {
            mark_slow_input(query, why->route);
            find_other_starts(query, why->route);
        }
        return verdict;
    }
    sort_stably(why->changes, (size_t)why->change_count, sizeof *why->changes, compare_changes);
    check_single_input_proofs(query);
    if (why->wanted) {
        /* Again, since the changes tell which of several like targets comes nearest. */
        find_blockers(query);
    }
    return WHY_FOUND;
}

static void list_bounds(const WhyQuery *query) {
    const Model *model = &query->subject->model->model;
    sentences_add(&query->why->bounds, CLAIM_BOUND, query->arena);
    if (query->why->keeps_targets) {
        sentences_add(&query->why->bounds,
                      "For the next decision, no list gains or loses a target.", query->arena);
    }
    for (int index = 0; query->assumes && index < model->assumption_names.count; index++) {
        const Span text = model->assumptions[index].expression->text;
        sentences_add(&query->why->bounds,
                      arena_format(query->arena, "It is assumed that %.*s.", SPAN_ARGUMENTS(text)),
                      query->arena);
    }
}

const Why *why_ask(const Case *subject, const Choice *wanted, const Progress *progress,
                   Arena *arena) {
    Why *why = ARENA_NEW(arena, Why, 1);
    WhyQuery query = {why, subject, trial_create(subject, arena), arena, .progress = progress};
    why->subject = subject;
    why->wanted = wanted;
    why->wanted_name = wanted ? choice_name(&subject->model->model, *wanted, arena) : NULL;
    explanation_build(&why->explanation, query.trial->world, subject->state, arena);
    trial_decide(query.trial);
    why->selection = trial_selection(query.trial);
    query_set_goal(&query);
    why->verdict = WHY_ALREADY;
    if (!query_holds(&query)) {
        why->verdict = find_ways(&query);
        list_bounds(&query);
    }
    trial_release(query.trial);
    return why;
}
