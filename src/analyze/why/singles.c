/* Each input on its own, in both directions. */
#include "analyze/why/inquiry.h"

enum { FEW_TARGETS = 32 };

/* About five seconds' worth of operations. Inputs that come after it is spent are left unsettled.
 */
#define BUDGET 1000000000L

/* For each row, whether to try its fields. Of a long list, only those that the table shows. */
static const bool *rows_to_try(const Inquiry *inquiry, int input) {
    const Why *why = inquiry->why;
    const int count = why->subject->lists[input].count;
    bool *tried = ARENA_NEW(inquiry->arena, bool, count);
    memset(tried, count <= FEW_TARGETS, (size_t)count);
    for (int index = 0; count > FEW_TARGETS && index < why->explanation.row_count; index++) {
        const ExplainedRow *row = &why->explanation.rows[index];
        if (row->target_id && trial_model(inquiry->trial)->nodes[row->row.node].targets == input) {
            const char *wanted = why->wanted ? why->wanted->target : NULL;
            tried[row->row.target] |=
                !row->minor || (wanted && strcmp(wanted, row->target_id) == 0);
        }
    }
    return tried;
}

static Variable *list_variables(const Inquiry *inquiry, int *count) {
    const Model *model = trial_model(inquiry->trial);
    Variable *variables = NULL;
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *type = &model->inputs[input];
        if (type->type != TYPE_LIST) {
            *TOOL_PUSH(inquiry->arena, variables, *count) =
                (Variable){VARIABLE_INPUT, input, .type = type};
            continue;
        }
        const bool *tried = rows_to_try(inquiry, input);
        for (int row = 0; row < inquiry->why->subject->lists[input].count; row++) {
            inquiry->why->skipped_targets += !tried[row];
            for (int field = 0; tried[row] && field < type->field_names.count; field++) {
                *TOOL_PUSH(inquiry->arena, variables, *count) =
                    (Variable){VARIABLE_FIELD, input, row, field, &type->fields[field]};
            }
        }
    }
    return variables;
}

static void try_words(Inquiry *inquiry, const Axis *axis) {
    for (int word = 0; word <= (int)axis->high; word++) {
        if (word != (int)axis->usual) {
            inquiry_offer(inquiry, &(Move){axis, edge_at(word)}, 1);
        }
    }
}

/* False if values between the samples are not ruled out. */
static bool try_numbers(Inquiry *inquiry, const Axis *axis) {
    const double ends[] = {axis->low, axis->high};
    Line line = inquiry_line(inquiry, axis);
    for (int index = 0; index < COUNT_OF(ends); index++) {
        Move move = {.axis = axis};
        if (line_find(&line, axis->usual, ends[index], &move.edge)) {
            inquiry_offer(inquiry, &move, 1);
        }
    }
    trial_set(inquiry->trial, axis->variable, axis->usual);
    return line.rigour == RIGOUR_EXACT;
}

static void try_variable(Inquiry *inquiry, Variable variable) {
    Why *why = inquiry->why;
    Axis *axis = ARENA_NEW(inquiry->arena, Axis, 1);
    *axis = axis_over_input(why->subject, variable, inquiry->arena);
    const int known = why->change_count;
    bool exact = inquiry->trial->spent < BUDGET;
    if (exact && axis_has_words(axis)) {
        try_words(inquiry, axis);
    } else if (exact) {
        exact = try_numbers(inquiry, axis);
    }
    if (why->change_count == known) {
        name_list_add(exact ? &why->powerless : &why->unsettled, axis->name, inquiry->arena);
    }
}

void find_single_changes(Inquiry *inquiry) {
    int count = 0;
    const Variable *variables = list_variables(inquiry, &count);
    for (int index = 0; index < count; index++) {
        progress_show(inquiry->progress, "trying inputs", index, count);
        try_variable(inquiry, variables[index]);
    }
}
