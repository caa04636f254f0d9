/* A NaN has a say in a condition by Kleene's three-valued logic: a comparison with it is unknown,
 * and `and`, `or` and `not` are unknown unless their known operands settle them. So in
 * `x > 0 and y / x > 1` none has. A model catches a NaN by comparing a number with itself, or in
 * the test of an `if`. */
#include "select/hazards.h"

#include "select/lowering.h"

struct UnknownMemo {
    const Scope *scope; /* that `unknown` was lowered in, or NULL before then */
    Value unknown;
};

typedef struct {
    const Record *record;
    const Model *model;
    Graph *graph;
    UnknownMemo
        *values;     /* for each named value, since those that share others unfold exponentially */
    Hazards hazards; /* of the node in hand */
    const Option *option; /* in hand, or NULL */
    const Scope *scope;   /* where there is no option; NULL for the world */
} Finder;

static const Scope *scope_of(const Finder *finder) {
    if (finder->option) {
        return finder->option->scope;
    }
    return finder->scope ? finder->scope : &finder->record->world;
}

static Value value_of(const Finder *finder, const Expression *expression) {
    return record_value(finder->record, scope_of(finder), expression);
}

static Value is_nan(const Finder *finder, Value number) {
    return graph_not(finder->graph, graph_equal(finder->graph, number, number));
}

static bool are_alike(const Expression *left, const Expression *right) {
    bool alike = left->kind == right->kind && left->reference == right->reference &&
                 left->number == right->number && left->operand_count == right->operand_count;
    if (alike && (left->kind == EXPRESSION_TARGET_FIELD || left->kind == EXPRESSION_EACH_FIELD)) {
        return name_is(left->name, right->name);
    }
    for (int index = 0; alike && index < left->operand_count; index++) {
        alike = are_alike(left->operands[index], right->operands[index]);
    }
    return alike;
}

static Value is_unknown(Finder *finder, const Expression *expression);

static Value value_is_unknown(Finder *finder, int value) {
    UnknownMemo *memo = &finder->values[value];
    if (memo->scope != scope_of(finder)) {
        *memo = (UnknownMemo){scope_of(finder),
                              is_unknown(finder, finder->model->values[value].expression)};
    }
    return memo->unknown;
}

/* One false operand settles an `and`, and one true operand an `or`. */
static Value connective_is_unknown(Finder *finder, const Expression *connective) {
    Graph *graph = finder->graph;
    Value any = VALUE_FALSE, settled = VALUE_FALSE;
    for (int index = 0; index < connective->operand_count; index++) {
        const Value unknown = is_unknown(finder, connective->operands[index]);
        const Value truth = value_of(finder, connective->operands[index]);
        const Value decisive = connective->kind == EXPRESSION_OR ? truth : graph_not(graph, truth);
        any = graph_or(graph, any, unknown);
        settled = graph_or(graph, settled, graph_unless(graph, decisive, unknown));
    }
    return graph_unless(graph, any, settled);
}

static Value comparison_is_unknown(Finder *finder, const Expression *comparison) {
    const Expression *left = comparison->operands[0], *right = comparison->operands[1];
    if (comparison->kind >= EXPRESSION_EQUAL && are_alike(left, right)) {
        return VALUE_FALSE;
    }
    const Value by_left = is_unknown(finder, left);
    return graph_or(finder->graph, by_left, is_unknown(finder, right));
}

/* A number is unknown when it is NaN. */
static Value is_unknown(Finder *finder, const Expression *expression) {
    if (expression->type == TYPE_NUMBER) {
        return is_nan(finder, value_of(finder, expression));
    }
    switch (expression->kind) {
    case EXPRESSION_VALUE:
        return value_is_unknown(finder, expression->reference);
    case EXPRESSION_NOT:
        return is_unknown(finder, expression->operands[0]);
    case EXPRESSION_AND:
    case EXPRESSION_OR:
        return connective_is_unknown(finder, expression);
    case EXPRESSION_ANY:
    case EXPRESSION_ALL:
        return record_aggregate_part(finder->record, scope_of(finder), expression,
                                     AGGREGATE_UNKNOWN);
    case EXPRESSION_IF: {
        const Value when_true = is_unknown(finder, expression->operands[1]);
        return graph_select(finder->graph, value_of(finder, expression->operands[0]), when_true,
                            is_unknown(finder, expression->operands[2]));
    }
    default:
        return expression_is_comparison(expression) ? comparison_is_unknown(finder, expression)
                                                    : VALUE_FALSE;
    }
}

Value lower_unknown(Lowering *lowering, const Scope *scope, const Expression *condition) {
    if (!lowering->unknowns) {
        lowering->unknowns =
            ARENA_NEW(lowering->graph->arena, UnknownMemo, lowering->model->value_names.count);
    }
    Finder finder = {lowering->record, lowering->model, lowering->graph, lowering->unknowns,
                     .scope = scope};
    return lowering->graph->arena->failed ? VALUE_FALSE : is_unknown(&finder, condition);
}

static Value may_hold(Finder *finder, const Expression *condition) {
    return condition
               ? graph_or(finder->graph, value_of(finder, condition), is_unknown(finder, condition))
               : VALUE_TRUE;
}

static void add(Finder *finder, HazardKind kind, const char *role, const Expression *expression,
                Value happens) {
    Hazards *hazards = &finder->hazards;
    Hazard *hazard = happens == VALUE_FALSE
                         ? NULL
                         : ARENA_PUSH(finder->graph->arena, hazards->items, hazards->count);
    if (hazard) {
        *hazard = (Hazard){kind, finder->option, scope_of(finder), role, expression, happens};
    }
}

/* `is_read` says when the decision looks at the expression, which may be NULL. */
static void add_condition(Finder *finder, const char *role, const Expression *condition,
                          Value is_read) {
    if (condition) {
        add(finder, HAZARD_CONDITION, role, condition,
            graph_and(finder->graph, is_read, is_unknown(finder, condition)));
    }
}

static void add_setting(Finder *finder, const char *role, const Expression *setting,
                        Value is_read) {
    if (setting && setting->type == TYPE_NUMBER) {
        add(finder, HAZARD_SETTING, role, setting,
            graph_and(finder->graph, is_read, is_unknown(finder, setting)));
    }
}

static void add_conditions(Finder *finder, const char *role, Conditions conditions, Value is_read) {
    for (int index = 0; index < conditions.count; index++) {
        is_read = graph_and(finder->graph, is_read, may_hold(finder, conditions.items[index]));
    }
    for (int index = 0; index < conditions.count; index++) {
        add_condition(finder, role, conditions.items[index], is_read);
    }
}

static void add_requirements(Finder *finder, const Node *node, Value is_read, Value running) {
    const Value goes_on = node->has_while ? running : VALUE_FALSE;
    add_conditions(finder, "requirement", node->requirements,
                   graph_unless(finder->graph, is_read, goes_on));
    add_conditions(finder, "requirement", node->while_requirements,
                   graph_and(finder->graph, is_read, goes_on));
}

/* A score that is out of play, such as one behind an unmet requirement, may be NaN on purpose. */
static void add_option(Finder *finder, const Option *option, Value is_read) {
    Graph *graph = finder->graph;
    const Node *node = &finder->model->nodes[option->node];
    const NodeRecord *record = &finder->record->nodes[option->node];
    finder->option = option;
    if (node_is_scored(finder->model, option->node)) {
        const Value cooling = graph_unless(graph, record->cooling, record->forced);
        const Value in_play =
            graph_unless(graph, graph_and(graph, is_read, option->allowed), cooling);
        add(finder, HAZARD_SCORE, "score", node->score,
            graph_unless(graph, in_play, option->finite));
        for (int index = 0; index < node->modifier_count; index++) {
            add_condition(finder, "modifier", finder->model->modifiers[node->modifiers[index]].when,
                          in_play);
        }
    }
    add_requirements(finder, node, is_read, option->goes_on);
    add_condition(finder, "doneWhen", node->done_when, is_read);
    add_setting(finder, "hold", node->hold, graph_and(graph, is_read, option->running));
    finder->option = NULL;
}

static void add_options(Finder *finder, int index) {
    Graph *graph = finder->graph;
    const NodeRecord *record = &finder->record->nodes[index];
    const int list =
        model_picks_target(finder->model, index) ? finder->model->nodes[index].targets : -1;
    if (record->probe.scope) {
        add_option(finder, &record->probe, record->reached);
        return;
    }
    for (int entry = 0; entry < record->option_count; entry++) {
        const Option *option = &record->options[entry];
        const Value present =
            list < 0 ? VALUE_TRUE
                     : graph_less(graph, option->target, finder->record->bindings.inputs[list]);
        add_option(finder, option, graph_and(graph, record->reached, present));
    }
}

static void add_child(Finder *finder, int index) {
    const Node *node = &finder->model->nodes[index];
    const NodeRecord *record = &finder->record->nodes[index];
    add_options(finder, index);
    add_setting(finder, "cooldown", node->cooldown, record->current);
    add_setting(finder, "timeout", node->timeout, record->current);
    finder->scope = record->ending_scope;
    add_setting(finder, "retry", node->retry, record->attempt_failed);
    add_setting(finder, "repeat", node->repeat, record->finished);
    finder->scope = finder->record->nodes[node->parent].scope;
    if (finder->model->nodes[node->parent].choose == CHOOSE_PLAN) {
        const Value can_start = graph_and(finder->graph, record->reached, record->available);
        add_setting(finder, "cost", node->cost, can_start);
        for (int effect = 0; effect < node->effect_count; effect++) {
            add_setting(finder, "effect", node->effects[effect].value, can_start);
        }
    }
}

static void add_rows(Finder *finder, int group) {
    Graph *graph = finder->graph;
    finder->scope = finder->record->nodes[group].current_scope;
    for (int index = 0; index < finder->model->transition_count; index++) {
        const Transition *row = &finder->model->transitions[index];
        const TransitionRecord *record = &finder->record->transitions[index];
        if (row->group == group) {
            const Value prompted = graph_and(graph, record->in_state, record->event_happens);
            add_condition(finder, "transition", row->when, graph_and(graph, prompted, record->due));
            add_setting(finder, "transition delay", row->after,
                        graph_and(graph, prompted, may_hold(finder, row->when)));
        }
    }
}

static void add_group(Finder *finder, int index) {
    Graph *graph = finder->graph;
    const Node *node = &finder->model->nodes[index];
    const NodeRecord *record = &finder->record->nodes[index];
    const Value entered = finder->record->nodes[node->children[0]].reached;
    finder->scope = record->scope;
    Value open = entered;
    for (int rule = 0; rule < node->rule_count; rule++) {
        add_condition(finder, "rule", node->rules[rule].when, open);
        open = graph_unless(graph, open, record->rules[rule].holds);
    }
    add_setting(finder, "cutoff", node->cutoff, entered);
    add_setting(finder, "margin", node->margin, graph_and(graph, open, record->contested));
    add_conditions(finder, "goal", node->goal, entered);
    if (node->choose == CHOOSE_STATES) {
        add_rows(finder, index);
    }
}

/* A trace that is set to NaN counts even if nothing reads it, since the state keeps it. */
static void add_cell(Finder *finder, int index) {
    const Record *record = finder->record;
    const Cell *cell = &finder->model->cells[index];
    if (cell->kind == CELL_LATCH) {
        const Value was_on = record->bindings.state[layout_cell(record->layout, index)];
        add_condition(finder, "latch", cell->on,
                      cell->off ? graph_not(finder->graph, was_on) : VALUE_TRUE);
        add_condition(finder, "latch", cell->off, was_on);
        add_setting(finder, "dwell", cell->dwell, VALUE_TRUE);
        return;
    }
    const Value noticed = value_of(finder, cell->when);
    add_condition(finder, "trace", cell->when, VALUE_TRUE);
    add_setting(finder, "trace", cell->set, noticed);
    add_setting(finder, "trace time", cell->half_life ? cell->half_life : cell->keep, VALUE_TRUE);
}

static void add_root(Finder *finder) {
    const Node *root = &finder->model->nodes[ROOT];
    Value under_way = VALUE_FALSE;
    for (int index = 0; root->has_while && index < root->child_count; index++) {
        under_way = graph_or(finder->graph, under_way,
                             finder->record->nodes[root->children[index]].current);
    }
    add_requirements(finder, root, VALUE_TRUE, under_way);
    for (int cell = 0; cell < finder->model->cell_names.count; cell++) {
        add_cell(finder, cell);
    }
}

static Finder finder_start(const Record *record, Graph *graph) {
    return (Finder){record, record->model, graph,
                    .values =
                        ARENA_NEW(graph->arena, UnknownMemo, record->model->value_names.count)};
}

static Hazards find(Finder *finder, int node) {
    finder->hazards = (Hazards){0};
    finder->scope = NULL;
    if (!finder->values || model_allows(finder->model, node, LINT_NOT_FINITE)) {
        return finder->hazards;
    }
    if (node == ROOT) {
        add_root(finder);
    } else {
        add_child(finder, node);
    }
    if (!node_is_action(&finder->model->nodes[node])) {
        add_group(finder, node);
    }
    return finder->hazards;
}

Hazards hazards_lower_node(const Record *record, Graph *graph, int node) {
    Finder finder = finder_start(record, graph);
    return find(&finder, node);
}

const Hazards *hazards_lower(const Record *record, Graph *graph) {
    Hazards *hazards = ARENA_NEW(graph->arena, Hazards, record->model->node_count);
    Finder finder = finder_start(record, graph);
    for (int node = ROOT; hazards && node < record->model->node_count; node++) {
        hazards[node] = find(&finder, node);
    }
    return graph->arena->failed ? NULL : hazards;
}

Value hazards_any(Graph *graph, Hazards hazards) {
    Value any = VALUE_FALSE;
    for (int index = 0; index < hazards.count; index++) {
        any = graph_or(graph, any, hazards.items[index].happens);
    }
    return any;
}
