/* The mutation operators: move a number by a step, swap a comparison for its neighbour, drop a
 * condition, disable a rule, a modifier or a transition, and swap two neighbours. An edit is a
 * patch of bytes in a private copy of the loaded model, so a mutant is compiled without parsing
 * anything again. */
#include "analyze/mutant.h"

#include <assert.h>

/* A claim names a row of a table, so of a longer expression it gives only the part that changes. */
enum { LONGEST_QUOTE_IN_CLAIM = 24 };

typedef struct {
    Edits edits;
    Model *model;
    Arena *arena;
    int node;            /* that is being edited */
    Place place;         /* of the part that is being edited */
    Expression *never;   /* a condition that is false */
    double *param_steps; /* 0 until some use of the param suggests one */
    bool reads_lists;    /* the model has an aggregate or a count() */
} Editor;

/* An expression that is being edited. */
typedef struct {
    const char *where;      /* "the score of charge" */
    const Input *list;      /* whose fields it reads, or NULL */
    const Input *each_list; /* the same, inside an aggregate */
    bool is_count;          /* of attempts: a whole number from 1 up */
    bool is_duration;       /* or a cost: it is never negative */
    Expression *quoted;     /* the part around the edit that is shown */
    bool is_self_contained; /* it is a node's own, and reads nothing that a count() may be behind */
} Site;

/* Searches treat long lists by what the model does with them, so an edit that may change that needs
 * a model of its own. */
static EditForm form_at(const Editor *editor, Site site) {
    const bool is_plain = !editor->reads_lists || (site.is_self_contained && !site.each_list);
    return is_plain ? EDIT_OF_EXPRESSION : EDIT_OF_ANYTHING;
}

static bool may_read_count(const Editor *editor, const Expression *part) {
    bool found = part->kind == EXPRESSION_COUNT ||
                 (editor->model->has_count &&
                  (part->kind == EXPRESSION_VALUE || part->kind == EXPRESSION_CELL));
    for (int index = 0; index < part->operand_count; index++) {
        found |= may_read_count(editor, part->operands[index]);
    }
    return found;
}

static Edit *add(Editor *editor, void *address, const void *bytes, size_t size) {
    Edit *edit = TOOL_PUSH(editor->arena, editor->edits.items, editor->edits.count);
    *edit = (Edit){.address = address,
                   .size = size,
                   .place = editor->place,
                   .node = editor->node,
                   .param = -1,
                   .profile = -1};
    edit->bytes = size > 0 ? arena_copy(editor->arena, bytes, 1, size) : NULL;
    return edit;
}

static void word_change(const Editor *editor, Edit *edit, const char *where, const char *before,
                        const char *after) {
    edit->text = arena_format(editor->arena, "%s: %s becomes %s", where, before, after);
    edit->claim = arena_format(editor->arena, "%s: %s, not %s", where, before, after);
}

static void word_drop(const Editor *editor, Edit *edit, const char *what) {
    edit->text = arena_format(editor->arena, "%s is dropped", what);
    edit->claim = arena_format(editor->arena, "%s matters", what);
}

static const char *text_of(const Editor *editor, const Expression *expression) {
    return arena_copy_text(editor->arena, expression->text.start, expression->text.length);
}

static bool lies_within(Span part, Span whole) {
    return (uintptr_t)part.start >= (uintptr_t)whole.start &&
           (uintptr_t)part.start + part.length <= (uintptr_t)whole.start + whole.length;
}

/* Adds the edit that replaces `part` by `edited`. In the model's text, `old` becomes `fresh`. */
static void rewrite(Editor *editor, Site site, Expression *part, Expression edited, Span old,
                    const char *fresh) {
    const Span whole = lies_within(old, site.quoted->text) ? site.quoted->text : old;
    const Span head = {whole.start, (size_t)(old.start - whole.start)};
    const Span tail = {old.start + old.length, whole.length - head.length - old.length};
    editor->place = part->place;
    Edit *edit = add(editor, part, &edited, sizeof edited);
    edit->form = form_at(editor, site);
    word_change(editor, edit, site.where, arena_copy_text(editor->arena, whole.start, whole.length),
                arena_format(editor->arena, "%.*s%s%.*s", SPAN_ARGUMENTS(head), fresh,
                             SPAN_ARGUMENTS(tail)));
    if (whole.length > LONGEST_QUOTE_IN_CLAIM) {
        edit->claim =
            arena_format(editor->arena, "%s: %.*s, not %s", site.where, SPAN_ARGUMENTS(old), fresh);
    }
}

static double nudged(double number, double step) {
    return number_round(number + step, PLACES_EXACT);
}

static void edit_number(Editor *editor, Site site, Expression *number, double step) {
    for (int direction = -1; direction <= 1; direction += 2) {
        Expression edited = *number;
        edited.number = nudged(number->number, direction * step);
        if (site.is_count && number == site.quoted ? edited.number >= 1
                                                   : edited.number >= 0 || !site.is_duration) {
            rewrite(editor, site, number, edited, number->text,
                    number_shortest(edited.number).text);
        }
    }
}

/* Nothing but spaces and brackets lies between the operator and its operands. */
static Span find_operator(const Expression *comparison) {
    const Span left = comparison->operands[0]->text;
    Span sign = {left.start + left.length, 0};
    while (!strchr("<>=!", *sign.start)) {
        sign.start++;
    }
    sign.length = sign.start[1] == '=' ? 2 : 1;
    return sign;
}

/* Swaps < with <=, > with >= and == with !=, which are neighbours among the kinds. */
static void edit_operator(Editor *editor, Site site, Expression *comparison) {
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    assert(expression_is_comparison(comparison));
    const unsigned partner = (unsigned)(comparison->kind - EXPRESSION_LESS) ^ 1U;
    Expression edited = *comparison;
    edited.kind = (ExpressionKind)(EXPRESSION_LESS + partner);
    rewrite(editor, site, comparison, edited, find_operator(comparison), signs[partner]);
}

/* Replaces a condition by `neutral`, the constant that has no effect where it stands. */
static void drop_condition(Editor *editor, Site site, Expression *condition, bool neutral) {
    if (condition->kind != EXPRESSION_NUMBER) {
        const Expression edited = {EXPRESSION_NUMBER,
                                   TYPE_BOOL,
                                   condition->id,
                                   .number = neutral,
                                   .label = condition->label,
                                   .text = condition->text};
        editor->place = condition->place;
        Edit *edit = add(editor, condition, &edited, sizeof edited);
        edit->form = form_at(editor, site);
        word_drop(editor, edit,
                  arena_format(editor->arena, "%s: %s", site.where, text_of(editor, condition)));
    }
}

/* A named value may serve several lists, so the first that has the field stands for them. */
static const Input *list_with_field(const Model *model, const Expression *field) {
    for (int index = 0; field->kind == EXPRESSION_EACH_FIELD && index < model->input_names.count;
         index++) {
        if (names_find(&model->inputs[index].field_names, span_of(field->name)) >= 0) {
            return &model->inputs[index];
        }
    }
    return NULL;
}

/* The step of the input that an operand is compared with, or 0. */
static double step_across(const Editor *editor, Site site, const Expression *parent, int index) {
    if (!expression_is_comparison(parent)) {
        return 0;
    }
    const Expression *other = parent->operands[1 - index];
    if (other->kind == EXPRESSION_COUNT || other->kind == EXPRESSION_COUNT_IF) {
        return 1;
    }
    const Input *list = site.list;
    if (other->reads_each) {
        list = site.each_list ? site.each_list : list_with_field(editor->model, other);
    }
    if (other->kind >= EXPRESSION_MEAN && other->kind <= EXPRESSION_HIGHEST) {
        list = &editor->model->inputs[other->reference];
        other = other->operands[0];
    }
    const Input *input = model_named_input(editor->model, other, list);
    return input ? input->step : 0;
}

/* The 0 and 1 of `clamp(x, 0, 1)` are the range of a score, not numbers that anyone tunes. */
static int count_tunable_operands(const Expression *part) {
    Expression *const *operands = part->operands;
    const bool to_unit = part->kind == EXPRESSION_CLAMP && operands[1]->kind == EXPRESSION_NUMBER &&
                         operands[1]->number == 0 && operands[2]->kind == EXPRESSION_NUMBER &&
                         operands[2]->number == 1;
    return to_unit ? 1 : part->operand_count;
}

static Site site_of_part(const Editor *editor, Site site, const Expression *part) {
    if (part->label) {
        site.where = arena_format(editor->arena, "%s, %s", site.where, part->label);
    }
    return site;
}

/* Adds the edits of an expression and all its parts. If it is a number, it moves by `step`, or
 * for a step of 0 by one that suits its size. */
static void edit_part(Editor *editor, Site site, Expression *part, double step) {
    site = site_of_part(editor, site, part);
    if (part->label || expression_is_comparison(part)) {
        site.quoted = part;
    }
    if (part->kind == EXPRESSION_NUMBER && part->type == TYPE_NUMBER) {
        const double own = (site.is_duration ? step_beside_seconds : step_beside)(part->number);
        edit_number(editor, site, part, step > 0 ? step : own);
    } else if (part->kind == EXPRESSION_PARAM && editor->param_steps[part->reference] == 0) {
        editor->param_steps[part->reference] = step;
    } else if (expression_is_comparison(part)) {
        edit_operator(editor, site, part);
    }
    const Input *outer = site.each_list;
    for (int index = 0; index < count_tunable_operands(part); index++) {
        site.each_list = expression_is_aggregate(part) && index == 0
                             ? &editor->model->inputs[part->reference]
                             : outer;
        Expression *operand = part->operands[index];
        if (part->kind == EXPRESSION_AND || part->kind == EXPRESSION_OR ||
            (part->kind == EXPRESSION_COMBINE && operand->type == TYPE_BOOL)) {
            drop_condition(editor, site_of_part(editor, site, operand), operand,
                           part->kind == EXPRESSION_AND || expression_passes_on_zero(part));
        }
        edit_part(editor, site, operand, step_across(editor, site, part, index));
    }
}

static Site site_of_field(const Editor *editor, Site site, const char *field,
                          Expression *expression) {
    site.where = arena_format(editor->arena, "%s of %s", field, site.where);
    site.quoted = expression;
    site.is_self_contained = editor->node != ROOT && !may_read_count(editor, expression);
    return site;
}

static void edit_field(Editor *editor, Site site, const char *field, Expression *expression) {
    if (expression) {
        edit_part(editor, site_of_field(editor, site, field, expression), expression,
                  site.is_count);
    }
}

static void edit_conditions(Editor *editor, Site site, const char *field, Conditions conditions) {
    for (int index = 0; index < conditions.count; index++) {
        Expression *condition = conditions.items[index];
        drop_condition(editor, site_of_field(editor, site, field, condition), condition, true);
        edit_field(editor, site, field, condition);
    }
}

static Edit *swap_neighbours(Editor *editor, void *pair, size_t size, const char *first,
                             const char *second) {
    Edit *edit = add(editor, pair, pair, 2 * size);
    memcpy(edit->bytes, (char *)pair + size, size);
    memcpy((char *)edit->bytes + size, pair, size);
    edit->text = arena_format(editor->arena, "%s and %s swap places", first, second);
    edit->claim = arena_format(editor->arena, "%s comes before %s", first, second);
    return edit;
}

static void disable(Editor *editor, Expression **when, const char *what) {
    word_drop(editor, add(editor, (void *)when, (const void *)&editor->never, sizeof(Expression *)),
              what);
}

static void edit_rules(Editor *editor, const Node *group, const Input *list) {
    const char *previous = NULL;
    for (int index = 0; index < group->rule_count; index++) {
        Rule *rule = &group->rules[index];
        const char *where = arena_format(editor->arena, "rule %s", rule->name);
        editor->place = rule->place;
        disable(editor, &rule->when, where);
        edit_part(editor, (Site){where, list, .quoted = rule->when}, rule->when, 0);
        if (previous) {
            editor->place = rule->place;
            swap_neighbours(editor, rule - 1, sizeof *rule, previous, where);
        }
        previous = where;
    }
}

static bool share_an_effect(const Node *left, const Node *right) {
    bool shared = false;
    for (int first = 0; first < left->effect_count; first++) {
        for (int second = 0; second < right->effect_count; second++) {
            shared |= left->effects[first].input == right->effects[second].input;
        }
    }
    return shared;
}

/* Machines have no order, and the steps of a plan only where one can stand in for the other. */
static void edit_order(Editor *editor, const Node *group) {
    for (int index = 1; index < group->child_count && group->choose != CHOOSE_ALL; index++) {
        int *pair = &group->children[index - 1];
        const Node *first = &editor->model->nodes[pair[0]];
        const Node *second = &editor->model->nodes[pair[1]];
        if (group->choose != CHOOSE_PLAN || share_an_effect(first, second)) {
            editor->place = second->place;
            Edit *edit = swap_neighbours(editor, pair, sizeof *pair, first->name, second->name);
            edit->form = group->choose == CHOOSE_BEST || group->choose == CHOOSE_FIRST
                             ? EDIT_OF_RIVALS
                             : EDIT_OF_ANYTHING;
        }
    }
}

static void drop_flag(Editor *editor, const Node *node, const char *key, bool *flag) {
    if (*flag) {
        word_drop(editor, add(editor, flag, &(bool){false}, sizeof *flag),
                  arena_format(editor->arena, "%s of %s", key, node->name));
    }
}

static void edit_task(Editor *editor, Site site, Node *node) {
    if (node->done_when) {
        disable(editor, &node->done_when,
                arena_format(editor->arena, "doneWhen of %s", node->name));
        edit_field(editor, site, "doneWhen", node->done_when);
    }
    drop_flag(editor, node, "optional", &node->optional);
    drop_flag(editor, node, "the reset of the cooldown", &node->cooldown_resets);
    if (node->cooldown && node->cooldown_after != EVERY_ENDING) {
        word_drop(editor,
                  add(editor, &node->cooldown_after, &(unsigned){EVERY_ENDING},
                      sizeof node->cooldown_after),
                  arena_format(editor->arena, "after of the cooldown of %s", node->name));
    }
}

static const Input *list_of(const Editor *editor, const Node *node) {
    return node->targets < 0 ? NULL : &editor->model->inputs[node->targets];
}

static void edit_node(Editor *editor, Node *node) {
    const Input *list = list_of(editor, node);
    const Site site = {node->name, .list = list};
    const Site timed = {node->name, list, .is_duration = true};
    const Site counted = {node->name, .is_count = true};
    edit_rules(editor, node, list);
    edit_conditions(editor, site, "requirement", node->requirements);
    edit_conditions(editor, site, "while", node->while_requirements);
    edit_conditions(editor, site, "goal", node->goal);
    edit_field(editor, site, "score", node->score);
    edit_field(editor, site, "weight", node->weight);
    edit_field(editor, site, "bonus", node->bonus);
    edit_field(editor, site, "switchCost", node->switch_cost);
    edit_field(editor, site, "margin", node->margin);
    edit_field(editor, site, "cutoff", node->cutoff);
    edit_field(editor, timed, "hold", node->hold);
    edit_field(editor, timed, "cooldown", node->cooldown);
    edit_field(editor, timed, "timeout", node->timeout);
    edit_field(editor, timed, "cost", node->cost);
    edit_field(editor, counted, "retry", node->retry);
    edit_field(editor, counted, "repeat", node->repeat);
    edit_task(editor, site, node);
    edit_order(editor, node);
}

static void edit_modifier(Editor *editor, Modifier *modifier) {
    const Site site = {.where = arena_format(editor->arena, "modifier %s", modifier->name)};
    editor->place = modifier->place;
    disable(editor, &modifier->when, site.where);
    edit_field(editor, site, "when", modifier->when);
    edit_field(editor, site, "multiply", modifier->multiply);
    edit_field(editor, site, "floor", modifier->floor);
    edit_field(editor, site, "ceiling", modifier->ceiling);
}

static void edit_cell(Editor *editor, const Cell *cell) {
    const Site site = {.where = cell->name};
    const Site timed = {cell->name, .is_duration = true};
    edit_field(editor, site, "on", cell->on);
    edit_field(editor, site, "off", cell->off);
    edit_field(editor, site, "when", cell->when);
    edit_field(editor, site, "set", cell->set);
    edit_field(editor, timed, "dwell", cell->dwell);
    edit_field(editor, timed, "halfLife", cell->half_life);
    edit_field(editor, timed, "keep", cell->keep);
}

/* Two rows are swapped only if they can compete: they have the same event, or one has none. */
static void edit_transition(Editor *editor, Transition *row) {
    const char *where = transition_title(editor->model, row, editor->arena);
    editor->place = row->place;
    disable(editor, &row->when, where);
    edit_field(editor, (Site){where, .list = list_of(editor, &editor->model->nodes[row->group])},
               "when", row->when);
    edit_field(editor, (Site){where, .is_duration = true}, "after", row->after);
    if (row > editor->model->transitions && row[-1].group == row->group &&
        (row[-1].event == row->event || row[-1].event < 0 || row->event < 0)) {
        editor->place = row->place;
        swap_neighbours(editor, row - 1, sizeof *row,
                        transition_title(editor->model, row - 1, editor->arena), where);
    }
}

static Edit *change_number(Editor *editor, const char *where, double *address, double before,
                           double after) {
    Edit *edit = add(editor, address, &after, address ? sizeof after : 0);
    edit->before = before;
    edit->after = after;
    word_change(editor, edit, where, number_shortest(before).text, number_shortest(after).text);
    return edit;
}

/* An edited constant stays strictly between `low` and `high`. */
static void edit_curve_number(Editor *editor, Curve *curve, const char *part, CurveNumber *number,
                              double low, double high) {
    const char *where = arena_format(editor->arena, "%s of curve %s", part, curve->name);
    editor->place = curve->place;
    if (number->formula) {
        edit_part(editor, (Site){where, .quoted = number->formula}, number->formula, 0);
        return;
    }
    for (int direction = -1; direction <= 1; direction += 2) {
        const double after = nudged(number->value, direction * step_beside(number->value));
        if (after > low && after < high) {
            Edit *edit = change_number(editor, where, &number->value, number->value, after);
            /* How these two are lowered depends on the numbers themselves: see select/curve.c. */
            const bool is_special = (curve->kind == CURVE_POLYNOMIAL && curve->x_shift.value > 0) ||
                                    (number == &curve->slope && after == 0);
            edit->form = is_special || editor->reads_lists ? EDIT_OF_ANYTHING : EDIT_OF_CURVE;
            edit->curve = curve;
        }
    }
}

/* The nearest constant x before a point, for a direction of -1, or after it. */
static double neighbouring_x(const Curve *curve, int point, int direction) {
    for (int other = point + direction; other >= 0 && other < curve->point_count;
         other += direction) {
        if (!curve->points[other].x.formula) {
            return curve->points[other].x.value;
        }
    }
    return direction < 0 ? -INFINITY : INFINITY;
}

/* A shape's numbers that are at their defaults were most likely never typed. */
static void edit_curve(Editor *editor, Curve *curve) {
    static const char *const parts[] = {"slope", "exponent", "xShift", "yShift"};
    static const double defaults[] = {1, 1, 0, 0};
    CurveNumber *numbers[] = {&curve->slope, &curve->exponent, &curve->x_shift, &curve->y_shift};
    for (int index = 0; curve->kind > CURVE_POINTS_HERMITE && index < COUNT_OF(parts); index++) {
        if (numbers[index]->formula || numbers[index]->value != defaults[index]) {
            edit_curve_number(editor, curve, parts[index], numbers[index], -INFINITY, INFINITY);
        }
    }
    for (int index = 0; index < curve->point_count; index++) {
        CurvePoint *point = &curve->points[index];
        edit_curve_number(editor, curve, arena_format(editor->arena, "x of point %d", index + 1),
                          &point->x, neighbouring_x(curve, index, -1),
                          neighbouring_x(curve, index, 1));
        edit_curve_number(editor, curve, arena_format(editor->arena, "y of point %d", index + 1),
                          &point->y, -INFINITY, INFINITY);
    }
}

/* A param moves by its own step if it has a range, and stays inside that. So a bool flips. */
static void edit_param(Editor *editor, int profile, Setting setting) {
    const Model *model = editor->model;
    const Param *param = &model->params[setting.param];
    const char *where = profile < 0 ? arena_format(editor->arena, "param %s", param->name)
                                    : arena_format(editor->arena, "param %s of profile %s",
                                                   param->name, model->profiles[profile].name);
    editor->place = setting.place;
    const double suggested = param->type ? param->type->step : editor->param_steps[setting.param];
    const double step = suggested > 0 ? suggested : step_beside(setting.value);
    for (int direction = -1; direction <= 1; direction += 2) {
        const double after = param_admit(param, nudged(setting.value, direction * step));
        if (!isnan(after)) {
            Edit *edit = change_number(editor, where, NULL, setting.value, after);
            word_change(editor, edit, where, param_text(param, setting.value).text,
                        param_text(param, after).text);
            edit->param = setting.param;
            edit->profile = profile;
        }
    }
}

static void edit_params(Editor *editor) {
    const Model *model = editor->model;
    for (int param = 0; param < model->param_names.count; param++) {
        edit_param(editor, -1,
                   (Setting){param, model->params[param].value, model->params[param].place});
    }
    for (int profile = 0; profile < model->profile_names.count; profile++) {
        for (int index = 0; index < model->profiles[profile].setting_count; index++) {
            edit_param(editor, profile, model->profiles[profile].settings[index]);
        }
    }
}

Edits edits_list(const Model *original, Arena *arena) {
    Model *model = ARENA_NEW(arena, Model, 1);
    model_copy(model, original, arena);
    Editor editor = {.model = model, .arena = arena, .never = ARENA_NEW(arena, Expression, 1)};
    editor.reads_lists = model->aggregate_count > 0 || model->has_count;
    editor.param_steps = ARENA_NEW(arena, double, model->param_names.count);
    *editor.never = (Expression){EXPRESSION_NUMBER, TYPE_BOOL, .id = model->expression_count++};
    for (int index = 0; index < model->node_count; index++) {
        editor.node = index;
        edit_node(&editor, &model->nodes[index]);
    }
    for (int index = 0; index < model->transition_count; index++) {
        editor.node = model->transitions[index].group;
        edit_transition(&editor, &model->transitions[index]);
    }
    editor.node = ROOT;
    for (int index = 0; index < model->modifier_count; index++) {
        edit_modifier(&editor, &model->modifiers[index]);
    }
    for (int index = 0; index < model->cell_names.count; index++) {
        edit_cell(&editor, &model->cells[index]);
    }
    for (int index = 0; index < model->value_names.count; index++) {
        const Definition *value = &model->values[index];
        edit_field(&editor, (Site){.where = value->name}, "value", value->expression);
    }
    for (int index = 0; index < model->curve_names.count; index++) {
        edit_curve(&editor, &model->curves[index]);
    }
    edit_params(&editor);
    editor.edits.model = *model;
    return editor.edits;
}
