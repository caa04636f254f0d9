#include "scenario/reads.h"

Reads reads_make(const Model *model, bool follows_cells, Arena *arena) {
    const int count = model->input_names.count;
    Reads reads = {
        model,
        follows_cells,
        ARENA_NEW(arena, bool, count),
        ARENA_NEW(arena, bool, model->param_names.count),
        ARENA_NEW(arena, bool, model->value_names.count),
        ARENA_NEW(arena, bool, model->cell_names.count),
        ARENA_NEW(arena, bool, model->curve_names.count),
        ARENA_NEW(arena, bool *, count),
        ARENA_NEW(arena, bool, count),
        arena_allocate(arena, (size_t)model->value_names.count, sizeof *reads.last_lists)};
    for (int input = 0; input < count; input++) {
        reads.fields[input] = ARENA_NEW(arena, bool, model->inputs[input].field_names.count);
    }
    return reads;
}

static void add_field(Reads *reads, int list, const char *name) {
    const int field =
        list < 0 ? -1 : names_find(&reads->model->inputs[list].field_names, span_of(name));
    if (field >= 0) {
        reads->fields[list][field] = true;
    }
}

static void add_part(Reads *reads, const Expression *part, int list, int each_list);

/* A value is followed again only for another list. */
static void add_value(Reads *reads, int number, int list, int each_list) {
    const Expression *value = reads->model->values[number].expression;
    int *last = reads->last_lists[number];
    if (!reads->values[number] || (value->reads_target && last[0] != list) ||
        (value->reads_each && last[1] != each_list)) {
        reads->values[number] = true;
        last[0] = list;
        last[1] = each_list;
        add_part(reads, value, list, each_list);
    }
}

static void add_cell(Reads *reads, int number) {
    const Cell *cell = &reads->model->cells[number];
    const bool follows = reads->follows_cells && !reads->cells[number];
    reads->cells[number] = true;
    if (follows) {
        READS_ADD(reads, -1, cell->on, cell->off, cell->dwell, cell->when, cell->set,
                  cell->half_life, cell->keep);
    }
}

static void add_part(Reads *reads, const Expression *part, int list, int each_list) {
    const int number = part->reference;
    if (part->kind == EXPRESSION_INPUT || part->kind == EXPRESSION_COUNT) {
        reads->inputs[number] = true;
    } else if (part->kind == EXPRESSION_PARAM) {
        reads->params[number] = true;
    } else if (part->kind == EXPRESSION_CELL) {
        add_cell(reads, number);
    } else if (part->kind == EXPRESSION_VALUE) {
        add_value(reads, number, list, each_list);
    } else if (part->kind == EXPRESSION_TARGET_FIELD || part->kind == EXPRESSION_EACH_FIELD) {
        add_field(reads, part->kind == EXPRESSION_EACH_FIELD ? each_list : list, part->name);
    } else if (part->kind == EXPRESSION_CURVE && !reads->curves[number]) {
        const Curve *curve = &reads->model->curves[number];
        reads->curves[number] = true;
        reads_add_all(reads, curve->formulas, curve->formula_count, -1);
    } else if (expression_is_aggregate(part)) {
        reads->inputs[number] = reads->whole_lists[number] = true;
        each_list = number;
    }
    for (int index = 0; index < part->operand_count; index++) {
        add_part(reads, part->operands[index], list, each_list);
    }
}

void reads_add(Reads *reads, const Expression *expression, int list) {
    if (expression) {
        add_part(reads, expression, list, -1);
    }
}

void reads_add_all(Reads *reads, Expression *const *expressions, int count, int list) {
    for (int index = 0; index < count; index++) {
        reads_add(reads, expressions[index], list);
    }
}

void reads_add_step(Reads *reads, const Node *step) {
    reads_add_conditions(reads, step->requirements, step->targets);
    reads_add(reads, step->cost, step->targets);
    for (int index = 0; index < step->effect_count; index++) {
        reads_add(reads, step->effects[index].value, step->targets);
    }
}

void reads_add_node(Reads *reads, const Node *node) {
    const int list = node->targets;
    reads_add_step(reads, node);
    reads_add_conditions(reads, node->while_requirements, list);
    reads_add_conditions(reads, node->goal, list);
    READS_ADD(reads, list, node->score, node->weight, node->bonus, node->switch_cost, node->hold,
              node->cooldown, node->timeout, node->margin, node->cutoff, node->done_when,
              node->retry, node->repeat);
    for (int index = 0; index < node->rule_count; index++) {
        reads_add(reads, node->rules[index].when, list);
    }
    for (int index = 0; index < node->modifier_count; index++) {
        const Modifier *modifier = &reads->model->modifiers[node->modifiers[index]];
        READS_ADD(reads, list, modifier->when, modifier->multiply, modifier->floor,
                  modifier->ceiling);
    }
    if (list >= 0) {
        reads->inputs[list] = true;
    }
}

void reads_add_model(Reads *reads) {
    const Model *model = reads->model;
    for (int index = 0; index < model->node_count; index++) {
        reads_add_node(reads, &model->nodes[index]);
    }
    for (int index = 0; index < model->transition_count; index++) {
        const Transition *row = &model->transitions[index];
        READS_ADD(reads, model->nodes[row->group].targets, row->when, row->after);
    }
}

void reads_add_promises(Reads *reads) {
    const Model *model = reads->model;
    for (int index = 0; index < model->invariant_names.count; index++) {
        reads_add(reads, model->invariants[index].expression, -1);
    }
    for (int index = 0; index < model->assumption_names.count; index++) {
        reads_add(reads, model->assumptions[index].expression, -1);
    }
}
