/* tests/unit/edit_soundness.c holds these truths against the real decisions of edited models. */
#include "search/difference.h"

#include "model/matching.h"

#include <limits.h>

typedef struct {
    Graph *graph;
    View views[2];
    int *matches;     /* for each node of the first model: that of the second, or -1 */
    bool *is_moved;   /* likewise: among its siblings */
    int *places;      /* for each node of the second: its place among them */
    bool *is_matched; /* likewise */
    bool *suspects;
    Difference found;
} Comparison;

static Value read(const Comparison *comparison, int side, Value value) {
    Substitution *substitution = comparison->views[side].substitution;
    return substitution ? substitution_copy(substitution, value) : value;
}

static bool is_same(const Comparison *comparison, Value before, Value after) {
    return read(comparison, 0, before) == read(comparison, 1, after);
}

static const Node *node_of(const Comparison *comparison, int side, int node) {
    return &comparison->views[side].record->model->nodes[node];
}

static const NodeRecord *record_of(const Comparison *comparison, int side, int node) {
    return &comparison->views[side].record->nodes[node];
}

static int match_of(const Comparison *comparison, int node) {
    return node < 0 ? node : comparison->matches[node];
}

static Value only_one(Graph *graph, Value left, Value right) {
    return left == right ? VALUE_FALSE : graph_select(graph, left, graph_not(graph, right), right);
}

/* False unless each node that both models have stands in the same place, as the same kind of thing.
 */
static bool match_nodes(const Comparison *comparison) {
    const Model *own = comparison->views[0].record->model,
                *other = comparison->views[1].record->model;
    const bool has_machines = own->nodes[ROOT].choose == CHOOSE_ALL;
    bool fits = has_machines == (other->nodes[ROOT].choose == CHOOSE_ALL) &&
                (!has_machines || own->node_count == other->node_count);
    for (int index = ROOT + 1; fits && index < own->node_count; index++) {
        const int match = own == other ? index : model_match_node(own, index, other);
        comparison->matches[index] = match;
        if (match < 0) {
            fits = !has_machines;
            continue;
        }
        const Node *node = &own->nodes[index], *twin = &other->nodes[match];
        const int list = node->targets < 0 || own == other
                             ? node->targets
                             : names_match(&own->input_names, node->targets, &other->input_names);
        fits = !comparison->is_matched[match] &&
               comparison->matches[node->parent] == twin->parent &&
               node_is_action(node) == node_is_action(twin) && list == twin->targets &&
               (list < 0) == (node->targets < 0) &&
               model_picks_target(own, index) == model_picks_target(other, match);
        comparison->is_matched[match] = true;
    }
    return fits;
}

static bool has_same_rules(const Comparison *comparison, int group) {
    const int match = comparison->matches[group];
    const Node *own = node_of(comparison, 0, group), *other = node_of(comparison, 1, match);
    bool same = own->rule_count == other->rule_count;
    for (int index = 0; same && index < own->rule_count; index++) {
        const Rule *rule = &own->rules[index], *twin = &other->rules[index];
        same = match_of(comparison, rule->action) == twin->action &&
               match_of(comparison, rule->otherwise) == twin->otherwise &&
               (rule->otherwise < 0) == (twin->otherwise < 0) &&
               is_same(comparison, record_of(comparison, 0, group)->rules[index].holds,
                       record_of(comparison, 1, match)->rules[index].holds);
    }
    return same;
}

/* Whether the group chooses by `best` or `first` in both decisions, and in the same way. */
static bool chooses_alike(const Comparison *comparison, int group) {
    const int match = comparison->matches[group];
    const Node *own = node_of(comparison, 0, group), *other = node_of(comparison, 1, match);
    const NodeRecord *before = record_of(comparison, 0, group),
                     *after = record_of(comparison, 1, match);
    bool keeps =
        (own->choose == CHOOSE_BEST || own->choose == CHOOSE_FIRST) &&
        other->choose == own->choose && other->commit == own->commit &&
        !own->margin == !other->margin && is_same(comparison, before->margin, after->margin) &&
        match_of(comparison, own->fallback) == other->fallback &&
        (own->fallback < 0) == (other->fallback < 0) && has_same_rules(comparison, group) &&
        (group != ROOT || is_same(comparison, before->excluded, after->excluded));
    for (int index = 0; keeps && index < own->child_count; index++) {
        keeps = record_of(comparison, 0, own->children[index])->directed == VALUE_FALSE;
    }
    for (int index = 0; keeps && index < other->child_count; index++) {
        keeps = record_of(comparison, 1, other->children[index])->directed == VALUE_FALSE;
    }
    return keeps;
}

/* Goes through a group's children from one end, and marks each that is out of order with those
 * before it. The rest keep their order. Gives how many it marks. */
static int mark_moves_from(const Comparison *comparison, const Node *own, int direction) {
    int count = 0;
    for (int turn = 0, last = INT_MIN; turn < own->child_count; turn++) {
        const int child = own->children[direction > 0 ? turn : own->child_count - 1 - turn];
        const int match = comparison->matches[child];
        const int place = match < 0 ? last : direction * comparison->places[match];
        comparison->is_moved[child] = place < last;
        count += place < last;
        last = place < last ? last : place;
    }
    return count;
}

/* A child that has moved later is the only one out of order as seen from the back. */
static void mark_moves(const Comparison *comparison, const Node *own, const Node *other) {
    for (int index = 0; index < other->child_count; index++) {
        comparison->places[other->children[index]] = index;
    }
    const int from_front = mark_moves_from(comparison, own, 1);
    if (from_front > 0 && mark_moves_from(comparison, own, -1) > from_front) {
        mark_moves_from(comparison, own, 1);
    }
}

static Value has_other_flags(const Comparison *comparison, const Option *const options[2]) {
    const OptionFacts before = option_facts(options[0]), after = option_facts(options[1]);
    Value any = VALUE_FALSE;
    for (int index = 0; index < COUNT_OF(before.flags); index++) {
        const Value other = only_one(comparison->graph, read(comparison, 0, before.flags[index]),
                                     read(comparison, 1, after.flags[index]));
        any = other ? graph_or(comparison->graph, any, other) : any;
    }
    return any;
}

/* What the suspect children of one group come to. */
typedef struct {
    Value by_favourite; /* where the group takes a child for its favourite target */
    Value flips;        /* one of their options is picked in only one decision */
    Value upsets;       /* and it has clearly risen to win there, or fallen to lose, or moved */
    Value picked;       /* one is picked in either */
    Value moves;        /* one is not the same rival in both */
    Value barely_tops;  /* one does so in either */
} Suspicion;

static void add_where(Graph *graph, Value *any, Value condition, Value truth) {
    *any = graph_or(graph, *any, graph_and(graph, condition, truth));
}

static Value is_rival(const Comparison *comparison, int side, const Option *option) {
    return graph_unless(comparison->graph, read(comparison, side, option->candidate),
                        read(comparison, side, option->running));
}

/* Whether an option wins on one side alone, and stands clearly better there than on the other. */
static Value wins_by_gain(const Comparison *comparison, const Option *const options[2], int side) {
    Graph *graph = comparison->graph;
    Value contends[2], scores[2];
    for (int each = 0; each < 2; each++) {
        contends[each] = graph_or(graph, read(comparison, each, options[each]->candidate),
                                  read(comparison, each, options[each]->incumbent));
        scores[each] = read(comparison, each, options[each]->score);
    }
    Value gains = graph_select(graph, contends[!side],
                               graph_less(graph, scores[!side], scores[side]), contends[side]);
    if (!is_same(comparison, options[0]->running, options[1]->running) ||
        !is_same(comparison, options[0]->held, options[1]->held)) {
        gains = VALUE_TRUE;
    }
    return graph_unless(graph,
                        graph_and(graph, read(comparison, side, options[side]->picked), gains),
                        read(comparison, !side, options[!side]->picked));
}

static Value is_rescored(const Comparison *comparison, const Option *const options[2]) {
    Graph *graph = comparison->graph;
    const Value before = read(comparison, 0, options[0]->score),
                after = read(comparison, 1, options[1]->score);
    if (before == after) {
        return VALUE_FALSE;
    }
    const Value rises = graph_exactly_less(graph, before, after);
    return graph_or(graph, rises, graph_exactly_less(graph, after, before));
}

/* An option that one model lacks is all zeros. */
static void suspect_option(const Comparison *comparison, const Option *const options[2],
                           Value is_suspect, bool is_moved, Suspicion *suspicion) {
    Graph *graph = comparison->graph;
    Value picked[2], rivals[2];
    for (int side = 0; side < 2; side++) {
        picked[side] = read(comparison, side, options[side]->picked);
        rivals[side] = is_rival(comparison, side, options[side]);
        add_where(graph, &suspicion->picked, is_suspect, picked[side]);
        add_where(graph, &suspicion->upsets, is_suspect, wins_by_gain(comparison, options, side));
        add_where(graph, &suspicion->barely_tops, is_suspect,
                  read(comparison, side, options[side]->barely_tops));
    }
    add_where(graph, &suspicion->moves, rivals[0], is_rescored(comparison, options));
    add_where(graph, &suspicion->moves, VALUE_TRUE, only_one(graph, rivals[0], rivals[1]));
    add_where(graph, &suspicion->flips, is_suspect, only_one(graph, picked[0], picked[1]));
    add_where(graph, &suspicion->upsets, is_moved, only_one(graph, picked[0], picked[1]));
}

static void find_options(const Comparison *comparison, const int nodes[2], int entry,
                         const Option *options[2]) {
    static const Option absent = {0};
    for (int side = 0; side < 2; side++) {
        options[side] =
            nodes[side] < 0 ? &absent : &record_of(comparison, side, nodes[side])->options[entry];
    }
}

static Value is_changed(const Comparison *comparison, const Option *const options[2]) {
    const Value reflagged = has_other_flags(comparison, options);
    const Value rescored = is_rescored(comparison, options);
    return reflagged || rescored ? graph_or(comparison->graph, reflagged, rescored) : VALUE_FALSE;
}

/* Either node may be -1. Where the order is kept, an option is a suspect only in the worlds in
 * which it is changed; but a rule or `first` takes a node's favourite, which rests on all its
 * options. Gives whether any is a suspect. */
static bool compare_child(const Comparison *comparison, const int nodes[2], bool is_ordered,
                          Suspicion *suspicion) {
    Graph *graph = comparison->graph;
    const int known = nodes[0] < 0;
    const int count = record_of(comparison, known, nodes[known])->option_count;
    const Option *options[2];
    const bool is_moved = nodes[0] >= 0 && comparison->is_moved[nodes[0]];
    const bool is_paired = is_ordered && nodes[0] >= 0 && nodes[1] >= 0 && !is_moved;
    Value any = !is_paired;
    for (int entry = 0; is_paired && entry < count; entry++) {
        find_options(comparison, nodes, entry, options);
        any = graph_or(graph, any, is_changed(comparison, options));
    }
    const Value flips = suspicion->flips;
    for (int entry = 0; any != VALUE_FALSE && entry < count; entry++) {
        find_options(comparison, nodes, entry, options);
        const Value own = is_paired ? is_changed(comparison, options) : VALUE_TRUE;
        suspect_option(comparison, options, graph_select(graph, suspicion->by_favourite, any, own),
                       is_moved, suspicion);
    }
    return suspicion->flips != flips;
}

static void compare_group(Comparison *comparison, int group) {
    Graph *graph = comparison->graph;
    const int match = comparison->matches[group];
    const Node *own = node_of(comparison, 0, group), *other = node_of(comparison, 1, match);
    const bool is_ordered = chooses_alike(comparison, group);
    const Value gated = read(comparison, 0, record_of(comparison, 0, group)->gated);
    mark_moves(comparison, own, other);
    Suspicion suspicion = {.by_favourite = own->choose == CHOOSE_BEST ? gated : VALUE_TRUE};
    for (const int *child = own->children; child < own->children + own->child_count; child++) {
        const int nodes[] = {*child, comparison->matches[*child]};
        const bool *is_untouched = comparison->views[1].is_untouched;
        comparison->suspects[*child] = !(is_ordered && is_untouched && is_untouched[*child]) &&
                                       compare_child(comparison, nodes, is_ordered, &suspicion);
    }
    for (const int *child = other->children; child < other->children + other->child_count;
         child++) {
        if (!comparison->is_matched[*child]) {
            compare_child(comparison, (int[]){-1, *child}, is_ordered, &suspicion);
        }
    }
    Value shifts_tie = graph_and(graph, suspicion.moves, suspicion.barely_tops);
    shifts_tie = is_ordered ? graph_unless(graph, shifts_tie, suspicion.picked) : VALUE_FALSE;
    Value counts = VALUE_TRUE;
    if (group != ROOT && graph_or(graph, suspicion.flips, shifts_tie) != VALUE_FALSE) {
        const Value before = read(comparison, 0, record_of(comparison, 0, group)->chosen);
        counts =
            graph_and(graph, before, read(comparison, 1, record_of(comparison, 1, match)->chosen));
    }
    add_where(graph, &comparison->found.sure, counts,
              graph_select(graph, is_ordered ? suspicion.by_favourite : VALUE_TRUE, suspicion.flips,
                           suspicion.upsets));
    add_where(graph, &comparison->found.possible, counts,
              graph_or(graph, suspicion.flips, shifts_tie));
}

Difference difference_of(Space *space, View before, View after, bool *suspects) {
    const Model *model = before.record->model;
    Arena scratch = tool_arena();
    Comparison comparison = {space->graph,
                             {before, after},
                             ARENA_NEW(&scratch, int, model->node_count),
                             ARENA_NEW(&scratch, bool, model->node_count),
                             ARENA_NEW(&scratch, int, after.record->model->node_count),
                             .is_matched =
                                 ARENA_NEW(&scratch, bool, after.record->model->node_count)};
    comparison.suspects = suspects ? suspects : ARENA_NEW(&scratch, bool, model->node_count);
    const bool is_matched = match_nodes(&comparison);
    for (int group = ROOT; is_matched && group < model->node_count; group++) {
        if (!node_is_action(&model->nodes[group]) && comparison.matches[group] >= 0) {
            compare_group(&comparison, group);
        }
    }
    arena_release(&scratch);
    const Value sure =
        is_matched ? comparison.found.sure : space_differs(space, before.record, after.record);
    return (Difference){sure, is_matched ? comparison.found.possible : sure};
}

/* In `best`, the second takes over just where the first wins as a rival, and the second is level
 * with the highest too. In `first`, any candidate is level, and only resisting keeps what runs. */
Difference difference_of_swap(Space *space, int first, int second) {
    Graph *graph = space->graph;
    const NodeRecord *nodes = space->record->nodes;
    const int parent = space->record->model->nodes[first].parent;
    const Node *group = &space->record->model->nodes[parent];
    const bool by_score = group->choose == CHOOSE_BEST;
    Value wins = VALUE_FALSE, is_level = by_score ? VALUE_FALSE : nodes[second].available;
    for (const Option *own = nodes[first].options;
         own < nodes[first].options + nodes[first].option_count; own++) {
        const Value resists =
            graph_and(graph, own->incumbent, group->commit ? VALUE_TRUE : own->held);
        add_where(graph, &wins, own->candidate,
                  graph_unless(graph, own->picked, by_score ? own->running : resists));
    }
    for (int entry = 0; by_score && entry < nodes[second].option_count; entry++) {
        const Option *option = &nodes[second].options[entry];
        const Value rival = graph_unless(graph, option->candidate, option->running);
        add_where(graph, &is_level, rival,
                  graph_less_equal(graph, nodes[parent].rival_score, option->score));
    }
    const Value decides = graph_unless(graph, nodes[parent].chosen, nodes[parent].gated);
    const Value differs = graph_and(graph, decides, graph_and(graph, wins, is_level));
    return (Difference){differs, differs};
}
