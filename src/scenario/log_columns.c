#include "scenario/log_columns.h"

#include "base/limits.h"
#include "scenario/case_columns.h"

const char *const log_column_names[LOG_COLUMN_COUNT] = {"time",   "npc",   "action", "target",
                                                        "status", "event", "intent", "profile"};

int log_column_find(Span key) {
    static const char prefix[] = "log.";
    const size_t length = sizeof prefix - 1;
    key = span_trim(key);
    if (key.length > length && name_equals((Span){key.start, length}, span_of(prefix))) {
        key = (Span){key.start + length, key.length - length};
    }
    return name_index(log_column_names, LOG_COLUMN_COUNT, key);
}

static void clear_columns(int *columns, int count) {
    for (int index = 0; index < count; index++) {
        columns[index] = -1;
    }
}

static int *no_columns(int count, Arena *arena) {
    int *columns = ARENA_NEW(arena, int, count);
    clear_columns(columns, count);
    return columns;
}

static int *field_slot(LogColumns *columns, const Model *model, CaseColumn column, Arena *arena) {
    const Input *list = &model->inputs[column.list];
    TargetColumns *targets = &columns->targets[column.list];
    targets->ids.exact = true;
    int row = names_find(&targets->ids, span_of(column.id));
    if (row < 0) {
        int count = targets->ids.count;
        *TOOL_PUSH(arena, targets->fields, count) = no_columns(list->field_names.count, arena);
        row = names_add(&targets->ids, arena, column.id);
    }
    return &targets->fields[row][column.type - list->fields];
}

static bool is_of_use(const Model *model, int kind) {
    return kind >= 0 && (kind != LOG_INTENT || model->intent_names.count > 0) &&
           (kind != LOG_PROFILE || model->profile_names.count > 0);
}

/* Where the number of the column with this key belongs, or NULL if it is to be ignored. */
static int *find_slot(LogColumns *columns, const Model *model, Span key, Arena *arena) {
    const int input = names_find(&model->input_names, key);
    if (input >= 0) {
        return &columns->inputs[input];
    }
    const int kind = log_column_find(key);
    if (is_of_use(model, kind)) {
        return &columns->fixed[kind];
    }
    const CaseColumn column = case_column_read(model, key, arena);
    const bool is_field =
        column.kind == COLUMN_FIELD && column.id[0] && strlen(column.id) <= NPCWHY_TARGET_ID_LIMIT;
    return is_field ? field_slot(columns, model, column, arena) : NULL;
}

/* An input named `time` is most likely the clock itself, so one column may serve for both. */
static void check_required(LogColumns *columns, const Model *model, LogReader *reader,
                           Diagnostics *diagnostics) {
    for (int kind = 0; kind < LOG_REQUIRED_COUNT; kind++) {
        const char *name = log_column_names[kind];
        const int input =
            columns->fixed[kind] < 0 ? names_find(&model->input_names, span_of(name)) : -1;
        if (input >= 0 && kind == LOG_TIME) {
            columns->fixed[kind] = columns->inputs[input];
        }
        if (columns->fixed[kind] < 0) {
            report(diagnostics, log_place(reader), "this %s has no \"%s%s\"",
                   log_has_header(reader) ? "header" : "row",
                   input >= 0 && kind != LOG_TIME ? "log." : "", name);
        }
    }
}

static void check_lists(const LogColumns *columns, const Model *model, LogReader *reader,
                        Diagnostics *diagnostics) {
    for (int input = 0; input < model->input_names.count; input++) {
        const int count = columns->targets[input].ids.count;
        if (count > 0 && columns->inputs[input] >= 0) {
            report(diagnostics, log_place(reader), "%s is given both whole and field by field",
                   model->inputs[input].name);
        } else if (count > LIMIT_TARGETS) {
            report(diagnostics, log_place(reader), "%s has %d targets, more than the limit of %d",
                   model->inputs[input].name, count, LIMIT_TARGETS);
        }
    }
}

bool log_columns_read(LogColumns *columns, const Model *model, LogReader *reader, Arena *arena,
                      Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    const LogRow *row = log_row(reader);
    *columns = (LogColumns){.inputs = no_columns(model->input_names.count, arena),
                            .targets = ARENA_NEW(arena, TargetColumns, model->input_names.count)};
    clear_columns(columns->fixed, LOG_COLUMN_COUNT);
    for (int column = 0; column < row->count; column++) {
        int *slot = find_slot(columns, model, row->keys[column], arena);
        if (!slot) {
            *TOOL_PUSH(arena, columns->ignored, columns->ignored_count) = column;
        } else if (*slot >= 0) {
            report(diagnostics, log_place(reader), "\"%.*s\" is given twice",
                   SPAN_ARGUMENTS(row->keys[column]));
        } else {
            *slot = column;
        }
    }
    check_required(columns, model, reader, diagnostics);
    check_lists(columns, model, reader, diagnostics);
    return diagnostics->count == errors;
}
