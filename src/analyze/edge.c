/* Lists a model's edges and names them. This reads only the model: whether any world reaches an
 * edge is for sides.c to find out. */
#include "analyze/edge.h"

/* Up to so many rivals meet in every pair, and up to so many meet their neighbours in the file.
 * More meet one that is near: see order_rivals. */
enum { MOST_FOR_ALL_PAIRS = 4, MOST_FOR_NEIGHBOURS = 32, FURTHEST_RIVAL = 16 };

typedef struct {
    const Model *model;
    Arena *arena;
    Edges edges;
    /* A condition lists the parts of a named value once, however often it uses the value. */
    int condition; /* the number of the one being listed */
    int term;      /* the same for the term of an aggregate, from the same series */
    int last_number;
    int *visits;     /* for each named value: the last condition or term that used it */
    int *searches;   /* the same, for those that were searched for aggregates */
    int *aggregates; /* by expression id: the last condition that had it */
    signed char
        *running; /* for each named value: 1 if it asks what runs, -1 if not, 0 if unknown */
} Lister;

static const char *text_of(const Lister *lister, const Expression *expression) {
    return arena_copy_text(lister->arena, expression->text.start, expression->text.length);
}

static const char *name_of(const Lister *lister, int node) {
    return lister->model->nodes[node].name;
}

static void add(Lister *lister, Edge edge) {
    *TOOL_PUSH(lister->arena, lister->edges.items, lister->edges.count) = edge;
}

PRINTF_LIKE(5, 6)
static Edge titled(const Lister *lister, EdgeKind kind, int node, int index, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *title = arena_format_list(lister->arena, format, arguments);
    va_end(arguments);
    return (Edge){kind, node, index, .title = title};
}

static void add_amount(Lister *lister, Edge edge, const char *quantity, const char *limit) {
    edge.scale = SCALE_AMOUNT;
    edge.quantity = quantity;
    edge.limit = limit;
    add(lister, edge);
}

static void add_timer(Lister *lister, Edge edge, const Expression *seconds) {
    if (seconds) {
        edge.scale = SCALE_TIME;
        edge.expression = seconds;
        const char *unit = seconds->kind == EXPRESSION_NUMBER ? " s" : "";
        edge.limit = edge.kind == EDGE_COOLDOWN
                         ? "its end"
                         : arena_format(lister->arena, "%s%s", text_of(lister, seconds), unit);
        add(lister, edge);
    }
}

static bool compares_numbers(const Expression *part) {
    return expression_is_comparison(part) &&
           (part->operands[0]->type == TYPE_NUMBER || part->operands[1]->type == TYPE_NUMBER);
}

static bool reads_running(const Lister *lister, const Expression *part) {
    if (part->kind == EXPRESSION_VALUE) {
        signed char *known = &lister->running[part->reference];
        if (*known == 0) {
            *known =
                reads_running(lister, lister->model->values[part->reference].expression) ? 1 : -1;
        }
        return *known > 0;
    }
    bool reads = part->kind == EXPRESSION_RUNNING || part->kind == EXPRESSION_ELAPSED;
    for (int index = 0; index < part->operand_count; index++) {
        reads |= reads_running(lister, part->operands[index]);
    }
    return reads;
}

/* A node that has yet to start has not run, so there is no edge in asking for how long it has. */
static void add_leaf(Lister *lister, Edge edge, const Expression *part) {
    edge.expression = part;
    edge.reads_running = reads_running(lister, part);
    edge.aggregate = part->reads_each ? edge.aggregate : NULL;
    if (edge.kind == EDGE_NEEDLESS && edge.reads_running) {
        return;
    }
    if (edge.aggregate) {
        edge.title = arena_format(lister->arena, "%s, for one of %s", edge.title,
                                  lister->model->inputs[edge.aggregate->reference].name);
    }
    if (compares_numbers(part)) {
        add_amount(lister, edge, text_of(lister, part->operands[0]),
                   text_of(lister, part->operands[1]));
    } else {
        edge.scale = SCALE_TRUTH;
        edge.quantity = text_of(lister, part);
        add(lister, edge);
    }
}

/* A value that reads `each` means something new in every term. */
static bool is_first_use(const Lister *lister, int *uses, const Expression *value) {
    const int user = value->reads_each ? lister->term : lister->condition;
    const bool is_first = uses[value->reference] != user;
    uses[value->reference] = user;
    return is_first;
}

static void add_parts(Lister *lister, Edge edge, const Expression *part);
static void add_within(Lister *lister, Edge edge, const Expression *part);

/* One whose value for an empty list reads an outer element is left to the mutants. */
static void add_aggregate(Lister *lister, Edge edge, const Expression *aggregate) {
    if (aggregate->reads_each || lister->aggregates[aggregate->id] == lister->condition) {
        return;
    }
    lister->aggregates[aggregate->id] = lister->condition;
    const int outer_term = lister->term;
    lister->term = ++lister->last_number;
    edge.aggregate = aggregate;
    add_within(lister, edge, aggregate->operands[0]);
    lister->term = outer_term;
}

/* Looks through an operand for aggregates, and through their terms for conditions. */
static void add_within(Lister *lister, Edge edge, const Expression *part) {
    if (expression_is_aggregate(part)) {
        add_aggregate(lister, edge, part);
    } else if (edge.aggregate && part->type == TYPE_BOOL) {
        add_parts(lister, edge, part);
    } else if (part->kind == EXPRESSION_VALUE && is_first_use(lister, lister->searches, part)) {
        add_within(lister, edge, lister->model->values[part->reference].expression);
    } else {
        for (int index = 0; index < part->operand_count; index++) {
            add_within(lister, edge, part->operands[index]);
        }
    }
}

/* Adds an edge for each leaf under the `and`, `or`, `not`, `any` and `all` of a condition. */
static void add_parts(Lister *lister, Edge edge, const Expression *part) {
    if (part->kind == EXPRESSION_VALUE) {
        if (is_first_use(lister, lister->visits, part)) {
            add_parts(lister, edge, lister->model->values[part->reference].expression);
        }
    } else if (expression_is_aggregate(part)) {
        add_aggregate(lister, edge, part);
    } else if (part->kind >= EXPRESSION_NOT) {
        for (int index = 0; index < part->operand_count; index++) {
            add_parts(lister, edge, part->operands[index]);
        }
    } else if (part->kind != EXPRESSION_NUMBER) {
        add_leaf(lister, edge, part);
        for (int index = 0; index < part->operand_count; index++) {
            add_within(lister, edge, part->operands[index]);
        }
    }
}

static void add_condition(Lister *lister, Edge edge, const Expression *condition) {
    if (condition) {
        lister->condition = ++lister->last_number;
        add_parts(lister, edge, condition);
    }
}

static bool has_conjunct(const Expression *condition, const Expression *wanted) {
    bool has = span_equals(condition->text, wanted->text);
    for (int index = 0; condition->kind == EXPRESSION_AND && index < condition->operand_count;
         index++) {
        has |= has_conjunct(condition->operands[index], wanted);
    }
    return has;
}

/* By the text alone: each side of an `and` is among the requirements, or they are just false. */
static bool is_required(Conditions requirements, const Expression *condition) {
    bool found = condition->kind == EXPRESSION_AND;
    for (int index = 0; found && index < condition->operand_count; index++) {
        found = is_required(requirements, condition->operands[index]);
    }
    for (int index = 0; index < requirements.count; index++) {
        const Expression *required = requirements.items[index];
        found |= has_conjunct(required, condition) ||
                 (required->kind == EXPRESSION_NUMBER && required->number == 0);
    }
    return found;
}

bool node_is_condition(const Node *node) {
    return node->done_when && node_is_action(node) &&
           is_required(node->requirements, node->done_when);
}

static void add_requirements(Lister *lister, int node, Conditions conditions, bool is_while) {
    const char *name = name_of(lister, node);
    const Edge edge = titled(lister, is_while ? EDGE_WHILE : EDGE_REQUIREMENT, node, 0, "%s %s",
                             name, is_while ? "goes on" : "can run");
    for (int index = 0; index < conditions.count; index++) {
        const Expression *condition = conditions.items[index];
        add_condition(lister, edge, condition);
        if (node != ROOT && condition->kind != EXPRESSION_NUMBER) {
            Edge unmet = titled(lister, EDGE_UNMET, node, is_while, "%s is %s: not %s", name,
                                is_while ? "stopped" : "excluded", text_of(lister, condition));
            unmet.expression = condition;
            add(lister, unmet);
        }
    }
}

static void add_rules(Lister *lister, int group) {
    const Node *node = &lister->model->nodes[group];
    for (int index = 0; index < node->rule_count; index++) {
        const Rule *rule = &node->rules[index];
        add_condition(lister, titled(lister, EDGE_RULE, group, index, "rule %s", rule->name),
                      rule->when);
        add(lister, titled(lister, EDGE_RULE_DECIDES, group, index, "rule %s decides", rule->name));
        if (rule->action != node->fallback) {
            add(lister, titled(lister, EDGE_BLOCKED, group, index, "rule %s: %s cannot run",
                               rule->name, name_of(lister, rule->action)));
        }
    }
}

static bool is_number(const Expression *expression) {
    return !expression || expression->kind == EXPRESSION_NUMBER;
}

static bool has_fixed_score(const Node *node) {
    return is_number(node->score) && is_number(node->weight) && node->modifier_count == 0;
}

/* Two fixed scores are a ranking, with no edge to cross. */
static void add_contest(Lister *lister, Edge edge, const char *limit) {
    const Node *nodes = lister->model->nodes;
    if (!has_fixed_score(&nodes[edge.node]) || !has_fixed_score(&nodes[edge.index])) {
        add_amount(lister, edge, NULL, limit);
    }
}

static void add_margin(Lister *lister, int running, int rival) {
    const Node *group = &lister->model->nodes[lister->model->nodes[running].parent];
    const char *name = name_of(lister, running);
    const Edge edge = running == rival
                          ? titled(lister, EDGE_MARGIN, running, rival, "%s changes target", name)
                          : titled(lister, EDGE_MARGIN, running, rival, "%s takes over from %s",
                                   name_of(lister, rival), name);
    add_contest(lister, edge, group->margin ? "the margin" : "a tie");
}

static void add_tie(Lister *lister, int one, int other) {
    const int earlier = one < other ? one : other, later = one + other - earlier;
    add_contest(lister,
                titled(lister, EDGE_TIE, earlier, later, "%s against %s", name_of(lister, later),
                       name_of(lister, earlier)),
                "a tie");
}

/* The title starts with the group's name, unless that is the root. */
static void add_in_group(Lister *lister, EdgeKind kind, int group, int index, const char *words) {
    add(lister, group == ROOT
                    ? titled(lister, kind, group, index, "%s", words)
                    : titled(lister, kind, group, index, "%s: %s", name_of(lister, group), words));
}

/* The inputs that an expression names, as bits which several may share. */
static uint64_t inputs_named(const Expression *part) {
    uint64_t inputs = part->kind == EXPRESSION_INPUT ? (uint64_t)1 << part->reference % 64 : 0;
    for (int index = 0; index < part->operand_count; index++) {
        inputs |= inputs_named(part->operands[index]);
    }
    return inputs;
}

/* Among many rivals, two that pull one input opposite ways are seldom both ahead of all the rest.
 * So each is followed by the next that shares no input with it, if one is near. */
static void order_rivals(const Node *nodes, int *rivals, int count) {
    for (int *next = rivals + 1; next < rivals + count; next++) {
        const uint64_t inputs = inputs_named(nodes[next[-1]].score);
        for (int gap = 0; gap < FURTHEST_RIVAL && next + gap < rivals + count; gap++) {
            const int rival = next[gap];
            if ((inputs & inputs_named(nodes[rival].score)) == 0) {
                memmove(next + 1, next, (size_t)gap * sizeof *next);
                *next = rival;
                break;
            }
        }
    }
}

static void add_contests(Lister *lister, int group) {
    const Node *nodes = lister->model->nodes;
    int *scored = ARENA_NEW(lister->arena, int, nodes[group].child_count);
    int count = 0;
    for (int index = 0; index < nodes[group].child_count; index++) {
        scored[count] = nodes[group].children[index];
        count += nodes[scored[count]].score != NULL;
    }
    order_rivals(nodes, scored, count > MOST_FOR_NEIGHBOURS ? count : 0);
    const int reach = count <= MOST_FOR_ALL_PAIRS ? count - 1 : 1;
    for (int first = 0; first < count; first++) {
        /* A node that picks a target is also its own rival, at a gap of 0. */
        for (int gap = !model_picks_target(lister->model, scored[first]); gap <= reach; gap++) {
            add_margin(lister, scored[first], scored[(first + gap) % count]);
        }
    }
    for (int first = 0; first < count; first++) {
        for (int gap = 1; gap <= reach && first + gap < count; gap++) {
            add_tie(lister, scored[first], scored[first + gap]);
        }
    }
    if (nodes[group].margin && count > 1) {
        add_in_group(lister, EDGE_EVEN_RIVAL, group, 0, "a rival ties with what runs");
    }
}

static void add_chooser(Lister *lister, int group) {
    const Node *node = &lister->model->nodes[group];
    if (node->choose == CHOOSE_BEST) {
        add_contests(lister, group);
    }
    if (node->choose == CHOOSE_PLAN) {
        add_in_group(lister, EDGE_REASON, group, NPCWHY_REASON_GOAL_MET, "the goal is met");
        add_in_group(lister, EDGE_REASON, group, NPCWHY_REASON_NO_PLAN, "there is no plan");
    } else if (node->choose != CHOOSE_STATES && node->choose != CHOOSE_ALL) {
        add_in_group(lister, EDGE_REASON, group,
                     node->fallback >= 0 ? NPCWHY_REASON_FALLBACK : NPCWHY_REASON_NONE,
                     "no candidate");
    }
}

static void add_limits(Lister *lister, int index) {
    const Node *node = &lister->model->nodes[index];
    const char *name = node->name;
    add_timer(lister, titled(lister, EDGE_TIMEOUT, index, 0, "timeout of %s", name), node->timeout);
    add_timer(lister, titled(lister, EDGE_HOLD, index, 0, "hold of %s", name), node->hold);
    add_timer(lister, titled(lister, EDGE_COOLDOWN, index, 0, "cooldown of %s", name),
              node->cooldown);
    if (node->cooldown) {
        add(lister, titled(lister, EDGE_COOLING, index, 0, "%s is excluded: cooling down", name));
    }
    if (node->score && lister->model->nodes[node->parent].cutoff) {
        add_amount(lister, titled(lister, EDGE_CUTOFF, index, 0, "score of %s", name), NULL,
                   "the cutoff");
        add(lister, titled(lister, EDGE_CUT_OFF, index, 0, "%s is excluded: cut off", name));
    }
}

static void add_cooldown_rules(Lister *lister, int index) {
    static const char *const endings[ENDING_COUNT] = {[ENDING_DONE] = "is done",
                                                      [ENDING_FAILED] = "fails",
                                                      [ENDING_INTERRUPTED] = "is interrupted"};
    const Node *node = &lister->model->nodes[index];
    for (int ending = 0; node->cooldown_after != EVERY_ENDING && ending < ENDING_COUNT; ending++) {
        add(lister,
            titled(lister, EDGE_COOLDOWN_AFTER, index, ending, "%s %s: %s", node->name,
                   endings[ending],
                   node->cooldown_after >> ending & 1 ? "its cooldown starts" : "no cooldown"));
    }
    if (node->cooldown_resets) {
        add(lister,
            titled(lister, EDGE_COOLDOWN_RESET, index, 0, "cooldown of %s is reset", node->name));
    }
}

/* Whether a `try` has another child to turn to after this one. */
static bool has_next_try(const Model *model, int index) {
    const Node *group = &model->nodes[model->nodes[index].parent];
    int last = group->children[group->child_count - 1];
    if (last == group->fallback && group->child_count > 1) {
        last = group->children[group->child_count - 2];
    }
    return group->choose == CHOOSE_TRY && index != group->fallback && index != last;
}

static void add_attempts(Lister *lister, int index) {
    const Node *node = &lister->model->nodes[index];
    const char *name = node->name;
    if (node->retry) {
        add(lister, titled(lister, EDGE_RETRY, index, 0, "%s fails, and starts again", name));
        add(lister, titled(lister, EDGE_RETRY, index, 1, "%s fails its last attempt", name));
    }
    if (node->repeat) {
        add(lister, titled(lister, EDGE_REPEAT, index, 0, "%s is done, and starts again", name));
        add(lister, titled(lister, EDGE_REPEAT, index, 1, "%s ends its last round", name));
    }
    if (node->optional) {
        add(lister, titled(lister, EDGE_MOVES_ON, index, 0, "%s fails, and counts as done", name));
    } else if (has_next_try(lister->model, index)) {
        add(lister,
            titled(lister, EDGE_MOVES_ON, index, 0, "%s fails, and the next is tried", name));
    }
}

static void add_targets(Lister *lister, int index) {
    const char *name = name_of(lister, index);
    if (model_picks_target(lister->model, index)) {
        add(lister, titled(lister, EDGE_EVEN_TARGETS, index, 0, "%s: two targets tie", name));
        add(lister, titled(lister, EDGE_LOST_TARGET, index, 0, "%s loses its target", name));
    }
}

static void add_action(Lister *lister, int index) {
    const Node *node = &lister->model->nodes[index];
    const char *name = node->name;
    add(lister, titled(lister, EDGE_CHOSEN, index, 0, "%s is chosen", name));
    add_targets(lister, index);
    /* The states of a table all end alike, so the first stands for them. */
    if (lister->model->nodes[node->parent].choose != CHOOSE_STATES || index == node->parent + 1) {
        add(lister, titled(lister, EDGE_ENDED, index, NPCWHY_DONE, "%s is done", name));
        add(lister, titled(lister, EDGE_ENDED, index, NPCWHY_FAILED, "%s has failed", name));
    }
}

/* A node that stands for a condition never runs, so that condition is all that it has. */
static void add_child(Lister *lister, int child) {
    const Node *node = &lister->model->nodes[child];
    if (node_is_condition(node)) {
        add_condition(lister, titled(lister, EDGE_NEEDLESS, child, 0, "%s holds", node->name),
                      node->done_when);
        return;
    }
    add_requirements(lister, child, node->requirements, false);
    add_requirements(lister, child, node->while_requirements, true);
    if (child == ROOT) {
        return;
    }
    add_condition(lister, titled(lister, EDGE_DONE_WHEN, child, 0, "%s ends", node->name),
                  node->done_when);
    add_condition(lister, titled(lister, EDGE_NEEDLESS, child, 0, "%s is done already", node->name),
                  node->done_when);
    add_limits(lister, child);
    if (node->cooldown) {
        add_cooldown_rules(lister, child);
    }
    add_attempts(lister, child);
}

static void add_group(Lister *lister, int group) {
    const Node *node = &lister->model->nodes[group];
    add_rules(lister, group);
    for (int index = 0; index < node->child_count; index++) {
        add_child(lister, node->children[index]);
    }
    add_chooser(lister, group);
    for (int index = 0; index < node->child_count; index++) {
        const Node *child = &lister->model->nodes[node->children[index]];
        if (!node_is_action(child)) {
            add_targets(lister, node->children[index]);
        } else if (!node_is_condition(child)) {
            add_action(lister, node->children[index]);
        }
    }
}

/* Each modifier once, with the first node that it acts on. */
static void add_modifiers(Lister *lister) {
    const Model *model = lister->model;
    bool *seen = ARENA_NEW(lister->arena, bool, model->modifier_count);
    for (int node = ROOT + 1; node < model->node_count; node++) {
        for (int entry = 0; entry < model->nodes[node].modifier_count; entry++) {
            const int index = model->nodes[node].modifiers[entry];
            const Modifier *modifier = &model->modifiers[index];
            if (!seen[index]) {
                add_condition(
                    lister,
                    titled(lister, EDGE_MODIFIER, node, index, "modifier %s", modifier->name),
                    modifier->when);
            }
            seen[index] = true;
        }
    }
}

static void add_cell(Lister *lister, int index) {
    const Cell *cell = &lister->model->cells[index];
    const char *name = cell->name;
    add_condition(lister, titled(lister, EDGE_CELL, ROOT, index, "%s turns on", name), cell->on);
    add_condition(lister, titled(lister, EDGE_CELL, ROOT, index, "%s turns off", name), cell->off);
    add_condition(lister, titled(lister, EDGE_CELL, ROOT, index, "%s is set", name), cell->when);
    add_timer(lister, titled(lister, EDGE_DWELL, ROOT, index, "dwell of %s", name), cell->dwell);
    add_timer(lister, titled(lister, EDGE_KEEP, ROOT, index, "%s runs out", name), cell->keep);
}

const char *transition_title(const Model *model, const Transition *row, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < row->from_count; index++) {
        BUFFER_JOIN(&text, index == 0 ? "transition from " : " or ",
                    row->from[index] == row->group ? "*" : model->nodes[row->from[index]].name);
    }
    if (row->kind == TRANSITION_POP) {
        buffer_text(&text, " back");
    } else {
        BUFFER_JOIN(&text, " to ", model->nodes[row->to].name);
    }
    if (row->event >= 0) {
        BUFFER_JOIN(&text, " on ", model->event_names.names[row->event]);
    } else if (!row->after && row->when) {
        buffer_format(&text, " when %.*s", SPAN_ARGUMENTS(row->when->text));
    }
    return buffer_finish(&text, arena);
}

static void add_transition(Lister *lister, int index) {
    const Transition *row = &lister->model->transitions[index];
    const char *title = transition_title(lister->model, row, lister->arena);
    add_condition(lister, (Edge){EDGE_GUARD, row->group, index, .title = title}, row->when);
    add_timer(lister, (Edge){EDGE_AFTER, row->group, index, .title = title}, row->after);
    add(lister, titled(lister, EDGE_FIRES, row->group, index, "%s fires", title));
}

/* A state meets every event that a table in its machine names. */
static void add_state_events(Lister *lister, int state, bool *named) {
    const Model *model = lister->model;
    bool in_table = false;
    memset(named, 0, (size_t)model->event_names.count * sizeof *named);
    for (int index = 0; index < model->transition_count; index++) {
        const Transition *row = &model->transitions[index];
        in_table |= model_contains(model, row->group, state);
        if (row->event >= 0 && model->nodes[row->group].machine == model->nodes[state].machine) {
            named[row->event] = true;
        }
    }
    for (int event = 0; in_table && event < model->event_names.count; event++) {
        if (named[event]) {
            add(lister, titled(lister, EDGE_STATE_EVENT, state, event, "%s + %s",
                               name_of(lister, state), model->event_names.names[event]));
        }
    }
}

Edges edges_list(const Model *model, Arena *arena) {
    Lister lister = {model,
                     arena,
                     .visits = ARENA_NEW(arena, int, model->value_names.count),
                     .searches = ARENA_NEW(arena, int, model->value_names.count),
                     .aggregates = ARENA_NEW(arena, int, model->expression_count),
                     .running = ARENA_NEW(arena, signed char, model->value_names.count)};
    add_child(&lister, ROOT);
    for (int node = ROOT; node < model->node_count; node++) {
        if (!node_is_action(&model->nodes[node])) {
            add_group(&lister, node);
        }
    }
    add_modifiers(&lister);
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        add_cell(&lister, cell);
    }
    for (int index = 0; index < model->transition_count; index++) {
        add_transition(&lister, index);
    }
    bool *named = ARENA_NEW(arena, bool, model->event_names.count);
    for (int node = ROOT + 1; node < model->node_count; node++) {
        if (node_is_action(&model->nodes[node]) && !node_is_condition(&model->nodes[node])) {
            add_state_events(&lister, node, named);
        }
    }
    return lister.edges;
}

const char *transition_name(const Model *model, const Transition *row, Arena *arena) {
    static const char *const arrows[] = {
        [TRANSITION_TO] = " -> ", [TRANSITION_PUSH] = " -> push ", [TRANSITION_POP] = " -> pop"};
    Buffer text = tool_buffer();
    for (int entry = 0; entry < row->from_count; entry++) {
        BUFFER_JOIN(&text, entry > 0 ? ", " : "",
                    row->from[entry] == row->group ? "*" : model->nodes[row->from[entry]].name);
    }
    BUFFER_JOIN(&text, arrows[row->kind],
                row->kind == TRANSITION_POP ? "" : model->nodes[row->to].name);
    if (row->event >= 0) {
        BUFFER_JOIN(&text, " on ", model->event_names.names[row->event]);
    }
    if (row->when) {
        buffer_format(&text, " when %.*s", SPAN_ARGUMENTS(row->when->text));
    }
    if (row->after) {
        buffer_format(&text, " after %.*s", SPAN_ARGUMENTS(row->after->text));
    }
    return buffer_finish(&text, arena);
}

static const char *const side_words[][SIDE_COUNT] = {
    [SCALE_TRUTH] = {"false", NULL, "true"},
    [SCALE_AMOUNT] = {"below", "exactly at", "above"},
    [SCALE_TIME] = {"before", "exactly at", "after"}};

static const char *whole_name(const Edge *edge, Arena *arena) {
    if (edge->kind == EDGE_CUTOFF) {
        return arena_format(arena, "%s against the cutoff", edge->title);
    }
    if (edge->kind > EDGE_GUARD) {
        return edge->title;
    }
    return arena_format(arena, "%s: %.*s", edge->title, SPAN_ARGUMENTS(edge->expression->text));
}

const char *edge_sides_name(const Edge *edge, unsigned sides, bool close, Arena *arena) {
    if (sides == edge_all_sides(edge)) {
        return whole_name(edge, arena);
    }
    Buffer name = tool_buffer();
    BUFFER_JOIN(&name, edge->title, ": ");
    if (edge->quantity) {
        BUFFER_JOIN(&name, edge->quantity, edge->scale == SCALE_TRUTH ? " is " : " ");
    }
    const char *separator = "";
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        if (sides >> side & 1) {
            const bool is_just = close && side != SIDE_ON && edge->scale != SCALE_TRUTH;
            BUFFER_JOIN(&name, separator, is_just ? "just " : "", side_words[edge->scale][side]);
            separator = " or ";
        }
    }
    if (edge->scale != SCALE_TRUTH) {
        BUFFER_JOIN(&name, " ", edge->limit);
    }
    return buffer_finish(&name, arena);
}

const char *edge_name_without_side(const char *name, Side *side, Arena *arena) {
    const char *rest = strstr(name, ": ");
    for (EdgeScale scale = SCALE_TRUTH; rest && scale <= SCALE_TIME; scale++) {
        for (Side tried = SIDE_BELOW; tried < SIDE_COUNT; tried += scale == SCALE_TRUTH ? 2 : 1) {
            const char *words = arena_format(arena, scale == SCALE_TRUTH ? " is %s" : " %s ",
                                             side_words[scale][tried]);
            const char *found = strstr(rest, words);
            if (!found) {
                continue;
            }
            const char *after = found + strlen(words);
            const size_t just = strlen(" just");
            found -= (size_t)(found - rest) > just && strncmp(found - just, " just", just) == 0
                         ? just
                         : 0;
            *side = tried;
            return arena_format(arena, "%.*s%s%s", (int)(found - name), name,
                                scale == SCALE_TRUTH ? "" : " at ", after);
        }
    }
    return name;
}

double step_beside(double number) {
    const double size = number == 0 ? 0.1 : fabs(number);
    double step = 1e-9;
    while (number_less_equal(step * 100, size)) {
        step = number_round(step * 10, PLACES_EXACT);
    }
    return size >= 0.02 ? fmax(step, 0.01) : step;
}

double step_beside_seconds(double seconds) {
    return fmax(step_beside(fmin(seconds, 1)), 1e-6);
}
