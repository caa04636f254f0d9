/* Finds the changes that sampling misses, by case splitting. A case is searched for a world that
 * differs and belongs to no known change, again and again, until it is proved that none is left.
 * The first case is every world. One that is too hard is split: first on whether either model
 * chooses a suspect, which is an action that the edit touches, and then on both actions. */
#include "analyze/diff/comparison.h"

#include "search/batch.h"
#include "search/jobs.h"

enum {
    MOST_CASES = 1500,
    Z3_FOR_THE_REST = 4, /* questions, once the verdict no longer turns on them */
    CASES_WORK =
        25000000, /* values of the graph over all cases, which leaves a large model fewer */
    FINDING_WORK =
        4 * SEARCH_USUAL, /* that the cases of one split share, to find further changes */
};

/* What a case may say of a model's first machine, besides its one action. */
enum { NOTHING = -1, ANY_ACTION = -2, NO_SUSPECT = -3 };

/* Some of the worlds that differ. The cases of a split cover them all, and do not overlap. */
typedef struct {
    int actions[2];
    ChangeWitness *found;
    int found_count;
    SearchResult last; /* NONE once all its changes are known */
} Subcase;

typedef struct {
    Comparison *comparison;
    Subcase *cases;
    int count;
    int64_t room; /* for so many more cases to be searched, these included */
} Split;

static bool is_first_action(const Model *model, int node) {
    return node == NOTHING ||
           (node != ROOT && node_is_action(&model->nodes[node]) && model->nodes[node].machine == 0);
}

static bool covers(const Comparison *comparison, int side, int wanted, int action) {
    const bool is_suspect = action != NOTHING && comparison->suspects[side][action];
    return wanted == action || wanted == ANY_ACTION || (wanted == NO_SUSPECT && !is_suspect);
}

static bool case_covers(const Comparison *comparison, const Subcase *own,
                        const ChangeWitness *region) {
    return covers(comparison, OLD, own->actions[OLD], *region->actions[OLD]) &&
           covers(comparison, NEW, own->actions[NEW], *region->actions[NEW]);
}

static Value chooses(const Comparison *comparison, Graph *graph, int side, int machine,
                     int action) {
    const Record *record = comparison->records[side];
    return action == NOTHING ? graph_is(graph, record->machines[machine].action, NOTHING)
                             : comparison->chosen[side][action];
}

Value comparison_in_region(const Comparison *comparison, Graph *graph,
                           const ChangeWitness *region) {
    Value all = VALUE_TRUE;
    for (int side = OLD; side <= NEW; side++) {
        const Record *record = comparison->records[side];
        for (int machine = 0; machine < record->model->machine_count; machine++) {
            all = graph_and(
                graph, all,
                chooses(comparison, graph, side, machine, region->actions[side][machine]));
        }
    }
    return all;
}

/* Holds where the models choose as the case says, and not as in any known change. */
static Value in_case(const Comparison *comparison, Graph *graph, const Subcase *own) {
    Value all = VALUE_TRUE;
    for (int index = 0; index < comparison->region_count + own->found_count; index++) {
        const ChangeWitness *known = index < own->found_count
                                         ? &own->found[index]
                                         : &comparison->regions[index - own->found_count];
        if (case_covers(comparison, own, known)) {
            all = graph_unless(graph, all, comparison_in_region(comparison, graph, known));
        }
    }
    for (int side = OLD; side <= NEW; side++) {
        const Record *record = comparison->records[side];
        const int wanted = own->actions[side];
        all = wanted >= NOTHING ? graph_and(graph, all, chooses(comparison, graph, side, 0, wanted))
                                : all;
        /* That one action rules out another is plain, but would take the solver long to see. */
        for (int node = ROOT; wanted != ANY_ACTION && node < record->model->node_count; node++) {
            if (comparison->suspects[side][node] && node != wanted) {
                all = graph_unless(graph, all, comparison->chosen[side][node]);
            }
        }
    }
    return all;
}

static bool is_pair(const Subcase *own) {
    return own->actions[OLD] >= NOTHING && own->actions[NEW] >= NOTHING;
}

static bool is_one_change(const Comparison *comparison, const Subcase *own) {
    const Model *const *models = comparison->diff->models;
    return is_pair(own) && models[OLD]->machine_count == 1 && models[NEW]->machine_count == 1;
}

/* One action gives way to another near where they, or their groups, are level in the old model. */
static Contest contest_of(const Comparison *comparison, const Subcase *own) {
    const Model *const *models = comparison->diff->models;
    if (own->actions[OLD] <= ROOT || own->actions[NEW] <= ROOT) {
        return (Contest){0};
    }
    const Node *nodes = models[OLD]->nodes;
    const int first = own->actions[OLD];
    int second = model_match_node(models[NEW], own->actions[NEW], models[OLD]);
    second = second <= ROOT ? first : second;
    const int deeper = nodes[first].depth < nodes[second].depth ? second : first;
    int rival = first + second - deeper;
    while (!model_contains(models[OLD], nodes[rival].parent, deeper)) {
        rival = nodes[rival].parent;
    }
    return (Contest){deeper, .second = rival};
}

/* For a world of the case that differs. */
static SearchResult find_in_case(const Comparison *comparison, Space *space, Budget *budget,
                                 const Subcase *own) {
    const Value within = in_case(comparison, space->graph, own);
    const Value truths[] = {comparison->sought, comparison->differs};
    const bool is_first =
        own->actions[OLD] == ANY_ACTION && comparison->region_count == 0 && own->found_count == 0;
    const SearchOptions options = {.contest = contest_of(comparison, own), .any_witness = true};
    SearchResult result = {.verdict = SEARCH_FOUND};
    for (int turn = 0; turn < COUNT_OF(truths); turn++) {
        result = comparison_find(comparison, space, budget,
                                 graph_and(space->graph, within, truths[turn]), is_first, options);
        if (!result.point || space_holds_at(space, comparison->differs, result.point)) {
            break;
        }
    }
    return result;
}

/* Once a change is known, a hard case is better split than searched for longer. A part that yields
 * nothing gets one more round first, since its proof would spare one for each pair. Where the pool
 * climbs, that finds the pairs sooner than this does. */
static bool search_case(void *context, Worker *worker, int index) {
    const Split *split = context;
    const Comparison *comparison = split->comparison;
    Subcase *own = &split->cases[index];
    const int64_t allowance =
        !is_pair(own) && comparison->space->pool->winners
            ? 0
            : search_scaled(FINDING_WORK / split->count + worker->budget.most);
    const bool is_single = is_one_change(comparison, own);
    Space *space = worker_space(worker, comparison->space);
    while ((own->last = find_in_case(comparison, space, &worker->budget, own)).point) {
        const double *point =
            ARENA_COPY(&worker->results, double, own->last.point, space->dimension_count);
        const ChangeWitness region = comparison_region_at(
            comparison, point, space_evaluate(space, point, space->arena), &worker->results);
        *TOOL_PUSH(&worker->results, own->found, own->found_count) = region;
        if (is_single || worker->budget.spent > allowance) {
            own->last = (SearchResult){.verdict = is_single ? SEARCH_NONE : SEARCH_UNDECIDED};
            break;
        }
    }
    const bool splits = !is_pair(own) && comparison->region_count + own->found_count > 0 &&
                        (own->actions[OLD] == ANY_ACTION || own->found_count > 0 ||
                         worker->budget.most > SEARCH_QUICK);
    return own->last.verdict == SEARCH_NONE || !search_needs_effort(&own->last) || splits;
}

static void add_case(Split *split, const Subcase *whole, int side, int action) {
    const Comparison *comparison = split->comparison;
    Subcase part = {{whole->actions[OLD], whole->actions[NEW]}, .last.verdict = SEARCH_UNDECIDED};
    part.actions[side] = action;
    bool is_known = false;
    for (int index = 0; is_one_change(comparison, &part) && index < comparison->region_count;
         index++) {
        is_known |= case_covers(comparison, &part, &comparison->regions[index]);
    }
    if (!is_known) {
        *TOOL_PUSH(comparison->space->arena, split->cases, split->count) = part;
    }
}

/* Adds a case for each action that one model may choose in `whole`, or else for each suspect. */
static void add_cases(Split *split, const Subcase *whole, int side, bool of_suspects) {
    const Comparison *comparison = split->comparison;
    const Model *model = comparison->diff->models[side];
    for (int node = NOTHING; node < model->node_count; node++) {
        if (is_first_action(model, node) &&
            (of_suspects ? !covers(comparison, side, NO_SUSPECT, node)
                         : covers(comparison, side, whole->actions[side], node))) {
            add_case(split, whole, side, node);
        }
    }
}

/* Among scores that vary by degrees, each suspect gives way to nearly every other action. */
static bool has_too_many_pairs(const Split *split) {
    const Comparison *comparison = split->comparison;
    const int node_count = comparison->diff->models[OLD]->node_count;
    int64_t pairs = 0;
    for (int node = ROOT + 1; node < node_count; node++) {
        pairs += comparison->suspects[OLD][node] ? node_count : 0;
    }
    return comparison->space->pool->winners && pairs > search_scaled(INT64_C(2) * MOST_CASES);
}

/* False if the case cannot be split, or there is no room for its parts. */
static bool split_case(Split *split, Subcase whole) {
    if (is_pair(&whole) || split->count >= split->room || has_too_many_pairs(split)) {
        return false;
    }
    if (whole.actions[OLD] == ANY_ACTION) {
        add_cases(split, &whole, OLD, true);
        whole.actions[OLD] = NO_SUSPECT;
        add_cases(split, &whole, NEW, true);
        add_case(split, &whole, NEW, NO_SUSPECT);
    } else {
        add_cases(split, &whole, whole.actions[OLD] == NO_SUSPECT ? OLD : NEW, false);
    }
    return true;
}

/* Whether a node and its match hold the same of those nodes that both models have. */
static bool holds_the_same(const Model *const models[2], const int *matches, int node) {
    const Node *own = &models[OLD]->nodes[node], *match = &models[NEW]->nodes[matches[node]];
    bool same = node_is_action(own) == node_is_action(match);
    for (int other = ROOT + 1; same && other < models[OLD]->node_count; other++) {
        same = matches[other] < 0 || model_contains(models[OLD], node, other) ==
                                         model_contains(models[NEW], matches[node], matches[other]);
    }
    return same;
}

/* Adding or removing a node renumbers others, so each model has its own way to say that one of them
 * is current. With the old way in place of the new, what was not edited is the same in both. */
static Substitution share_current_nodes(const Comparison *comparison) {
    const Model *const *models = comparison->diff->models;
    Arena *arena = comparison->space->arena;
    Substitution shared = substitution_make(comparison->space->graph, arena);
    int *matches = ARENA_NEW(arena, int, models[OLD]->node_count);
    for (int node = ROOT + 1; node < models[OLD]->node_count; node++) {
        matches[node] = model_match_node(models[OLD], node, models[NEW]);
    }
    const bool is_one_machine = models[OLD]->machine_count == 1 && models[NEW]->machine_count == 1;
    for (int node = ROOT + 1; is_one_machine && node < models[OLD]->node_count; node++) {
        if (matches[node] > ROOT && holds_the_same(models, matches, node)) {
            substitution_replace(&shared, comparison->records[NEW]->nodes[matches[node]].current,
                                 comparison->records[OLD]->nodes[node].current);
        }
    }
    return shared;
}

/* An action is a suspect in both models if its own option differs, or if the other lacks it. */
static void find_suspects(Comparison *comparison) {
    Space *space = comparison->space;
    const Model *const *models = comparison->diff->models;
    bool *touched = ARENA_NEW(space->arena, bool, models[OLD]->node_count);
    Substitution shared = share_current_nodes(comparison);
    comparison->difference =
        difference_of(space, (View){.record = comparison->records[OLD]},
                      (View){comparison->records[NEW], .substitution = &shared}, touched);
    for (int side = OLD; side <= NEW; side++) {
        comparison->suspects[side] = ARENA_NEW(space->arena, bool, models[side]->node_count);
        comparison->chosen[side] = ARENA_NEW(space->arena, Value, models[side]->node_count);
        for (int node = ROOT + 1; node < models[side]->node_count; node++) {
            const Value chosen = comparison->records[side]->nodes[node].chosen;
            comparison->chosen[side][node] =
                side == OLD ? chosen : substitution_copy(&shared, chosen);
            const int old = side == OLD ? node : model_match_node(models[NEW], node, models[OLD]);
            comparison->suspects[side][node] =
                is_first_action(models[side], node) && (old < 0 || touched[old]);
        }
    }
}

/* Where scores vary by degrees, an edit can tip a near tie between almost any two actions. Such
 * changes are too many to list, and too thin to rule out. A verdict never rests on this. */
static void leave_near_ties_aside(Comparison *comparison) {
    if (comparison->region_count > 0 && comparison->sought != comparison->difference.sure) {
        comparison->sought = comparison->difference.sure;
        comparison->diff->leaves_near_ties = true;
    }
}

/* False if a quick search proves that the near ties hold no further change. */
static bool may_hide_at_near_ties(const Comparison *comparison) {
    Space *space = comparison->space;
    const Value unknown =
        in_case(comparison, space->graph, &(Subcase){.actions = {ANY_ACTION, ANY_ACTION}});
    const Value near =
        graph_unless(space->graph, comparison->difference.possible, comparison->difference.sure);
    Budget budget = budget_make(false);
    const SearchOptions options = {INT64_C(2) * SEARCH_QUICK, .any_witness = true};
    return space->pool->winners ||
           comparison_find(comparison, space, &budget, graph_and(space->graph, near, unknown),
                           false, options)
                   .verdict != SEARCH_NONE;
}

static void note_open_case(Comparison *comparison, const Subcase *own) {
    Diff *diff = comparison->diff;
    comparison_note_obstacle(comparison, &own->last);
    if (own->last.verdict == SEARCH_UNDECIDED && is_one_change(comparison, own)) {
        const int others = comparison->open_pairs++;
        const char *from = diff_outcome_name(diff->models[OLD], &own->actions[OLD], diff->arena);
        const char *to = diff_outcome_name(diff->models[NEW], &own->actions[NEW], diff->arena);
        diff->obstacle = arena_format(
            diff->arena, "It is undecided whether %s can change to %s%s. %s", from,
            strcmp(from, to) == 0 ? "another target" : to,
            others ? arena_format(diff->arena, ", and likewise for %d more of the pairs", others)
                   : "",
            diff->obstacle);
    }
}

void comparison_find_rare_changes(Comparison *comparison) {
    find_suspects(comparison);
    comparison->sought = comparison->difference.possible;
    const double most = fmin(MOST_CASES, 1 + (double)CASES_WORK / comparison->space->graph->count);
    Split split = {comparison, &(Subcase){.actions = {ANY_ACTION, ANY_ACTION}}, 1,
                   search_scaled((int64_t)most)};
    while (split.count > 0) {
        /* Z3 only wastes its time on the many rivals that call for climbing. */
        const bool asks_z3 = comparison->region_count == 0 || !comparison->space->pool->winners;
        if (comparison->region_count > 0 && comparison->budget.z3_questions > Z3_FOR_THE_REST) {
            comparison->budget.z3_questions = Z3_FOR_THE_REST;
        }
        const int count = split.count < split.room ? split.count : (int)split.room;
        const Jobs jobs = {count,           search_case,
                           &split,          comparison->options->progress,
                           "comparing",     asks_z3 ? &comparison->budget : NULL,
                           .may_stop = true};
        for (int index = jobs_run(jobs, comparison->space->arena); index < count; index++) {
            split.cases[index].found_count = 0;
            split.cases[index].last = (SearchResult){.verdict = SEARCH_UNDECIDED};
        }
        Split next = {comparison, .room = split.room - count};
        for (const Subcase *own = split.cases; own < split.cases + split.count; own++) {
            for (int index = 0; index < own->found_count; index++) {
                comparison_enter(comparison, own->found[index], NULL);
            }
            const bool is_hard =
                own->last.verdict == SEARCH_UNDECIDED && search_needs_effort(&own->last);
            if (!is_hard || !split_case(&next, *own)) {
                note_open_case(comparison, own);
            }
        }
        if (next.count > 0) {
            leave_near_ties_aside(comparison);
        }
        split = next;
    }
    if (comparison->diff->leaves_near_ties) {
        comparison->diff->leaves_near_ties = may_hide_at_near_ties(comparison);
    }
}
