/* Picks from the explanation the rows that stand between the root and the wanted node. */
#include "analyze/why/inquiry.h"

enum { MOST_CHILDREN = 8 };

static bool holds(const Inquiry *inquiry, Value truth) {
    return inquiry->trial->world->frame[truth] != 0;
}

static const NodeRecord *record_of(const Inquiry *inquiry, int node) {
    return &inquiry->why->subject->model->record.nodes[node];
}

static const Check *find_check(const Inquiry *inquiry, const Rule *rule) {
    const Explanation *explanation = &inquiry->why->explanation;
    for (int index = 0; index < explanation->rule_count; index++) {
        if (explanation->rules[index].name == rule->name) {
            return &explanation->rules[index];
        }
    }
    return NULL;
}

static Blocker blocker_with_rules(const Inquiry *inquiry, const ExplainedRow *row, int group) {
    const Node *node = &trial_model(inquiry->trial)->nodes[group];
    Blocker blocker = {.row = row};
    for (int index = 0; index < node->rule_count; index++) {
        const Rule *rule = &node->rules[index];
        if (holds(inquiry, record_of(inquiry, group)->rules[index].decides)) {
            blocker.rule = find_check(inquiry, rule);
        } else if (!blocker.unmet_rule &&
                   (rule->action == row->row.node || rule->otherwise == row->row.node)) {
            blocker.unmet_rule = find_check(inquiry, rule);
        }
    }
    return blocker;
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
            const Blocker blocker =
                empties_group ? (Blocker){.row = row} : blocker_with_rules(inquiry, row, parent);
            *TOOL_PUSH(inquiry->arena, why->blockers, why->blocker_count) = blocker;
        }
        previous = row->row.node;
    }
}
