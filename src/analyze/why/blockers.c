/* Picks from the explanation the rows that stand between the root and the wanted node. */
#include "analyze/why/inquiry.h"

enum { MOST_CHILDREN = 8 };

static bool holds(const Inquiry *inquiry, Value truth) {
    return inquiry->trial->world->frame[truth] != 0;
}

static const NodeRecord *record_of(const Inquiry *inquiry, int node) {
    return &inquiry->why->subject->model->record.nodes[node];
}

static const Check *deciding_rule(const Inquiry *inquiry, int group) {
    const Explanation *explanation = &inquiry->why->explanation;
    const Node *node = &trial_model(inquiry->trial)->nodes[group];
    for (int rule = 0; rule < node->rule_count; rule++) {
        for (int index = 0; holds(inquiry, record_of(inquiry, group)->rules[rule].decides) &&
                            index < explanation->rule_count;
             index++) {
            const Check *check = &explanation->rules[index];
            if (check->decides && strcmp(check->name, node->rules[rule].name) == 0) {
                return check;
            }
        }
    }
    return NULL;
}

/* An action's first row is its best target. */
static bool is_on_the_way(const Inquiry *inquiry, const ExplainedRow *row, int previous_node) {
    const Choice *wanted = inquiry->why->wanted;
    const int node = row->row.node;
    if (node == wanted->node && wanted->target) {
        return !row->target_id || strcmp(row->target_id, wanted->target) == 0;
    }
    return node != previous_node &&
           model_contains(trial_model(inquiry->trial), node, wanted->node) &&
           !holds(inquiry, record_of(inquiry, node)->picked);
}

void find_blockers(Inquiry *inquiry) {
    Why *why = inquiry->why;
    const Model *model = trial_model(inquiry->trial);
    int children = 0;
    for (int index = 0, previous = ROOT; index < why->explanation.row_count; index++) {
        const ExplainedRow *row = &why->explanation.rows[index];
        const int parent = model->nodes[row->row.node].parent;
        const bool empties_group = parent == why->wanted->node && row->row.node != previous &&
                                   !holds(inquiry, record_of(inquiry, parent)->selects);
        if (is_on_the_way(inquiry, row, previous) ||
            (empties_group && children++ < MOST_CHILDREN)) {
            const Blocker blocker = {row, empties_group ? NULL : deciding_rule(inquiry, parent)};
            *TOOL_PUSH(inquiry->arena, why->blockers, why->blocker_count) = blocker;
        }
        previous = row->row.node;
    }
}
