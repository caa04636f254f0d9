/* A log's row differs from a case file's. Unknown columns are ignored, a number may be off by a
 * float's rounding, and a bad row must leave a snapshot that can still be decided on. */
#include "scenario/log_row.h"

#include "base/json.h"
#include "base/limits.h"
#include "runtime/state_json.h"
#include "scenario/json_tree.h"

/* Takes the prefix off, if the key is longer than that and starts so. */
static bool take_prefix(Span *key, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found =
        key->length > length && name_equals((Span){key->start, length}, span_of(prefix));
    *key = found ? span_skip(*key, length) : *key;
    return found;
}

static Span without_own_prefixes(Span key) {
    key = span_trim(key);
    while (take_prefix(&key, LOG_OWN_PREFIX)) {
    }
    return key;
}

int log_column_find(Span key) {
    return name_index(log_column_names, LOG_COLUMN_COUNT, without_own_prefixes(key));
}

static int find_param(const Model *model, Span key) {
    key = without_own_prefixes(key);
    return take_prefix(&key, LOG_PARAM_PREFIX) ? names_find(&model->param_names, key) : -1;
}

static int *param_slot(LogColumns *columns, const Model *model, int param, Arena *arena) {
    if (!columns->params) {
        columns->params = ARENA_NEW(arena, int, model->param_names.count);
        for (int index = 0; index < model->param_names.count; index++) {
            columns->params[index] = -1;
        }
    }
    return &columns->params[param];
}

static bool is_of_use(const Model *model, int kind) {
    return kind >= 0 && (kind != LOG_INTENT || model->intent_names.count > 0) &&
           (kind != LOG_PROFILE || model->profile_names.count > 0);
}

/* Where the number of the column with this key belongs, or NULL if it is to be ignored. */
static int *find_slot(LogColumns *columns, const Model *model, Span key, Arena *arena) {
    const int input = names_find(&model->input_names, key);
    if (input >= 0) {
        return &columns->inputs[input].column;
    }
    const int kind = log_column_find(key);
    if (is_of_use(model, kind)) {
        return &columns->fixed[kind];
    }
    const int param = find_param(model, key);
    if (param >= 0) {
        return param_slot(columns, model, param, arena);
    }
    const CaseColumn column = case_column_read(model, key, arena);
    const bool is_field =
        column.kind == COLUMN_FIELD && column.id[0] && strlen(column.id) <= NPCWHY_TARGET_ID_LIMIT;
    return is_field ? input_columns_slot(columns->inputs, model, &column, arena) : NULL;
}

static Place here(const LogCells *cells) {
    return log_place(cells->reader);
}

static bool is_empty(const LogCells *cells, int column) {
    return column < 0 || cells->row->cells[column].length == 0;
}

static bool is_present(const LogCells *cells, const int *columns, int count) {
    for (int field = 0; field < count; field++) {
        if (!is_empty(cells, columns[field])) {
            return true;
        }
    }
    return false;
}

static bool gives_inputs(const LogCells *cells) {
    bool gives = false;
    for (int input = 0; input < cells->model->input_names.count; input++) {
        const InputColumns *own = &cells->columns.inputs[input];
        gives |= own->column != cells->columns.fixed[LOG_TIME] && !is_empty(cells, own->column);
        for (int row = 0; row < own->ids.count; row++) {
            gives |=
                is_present(cells, own->fields[row], cells->model->inputs[input].field_names.count);
        }
    }
    return gives;
}

/* A row of JSON Lines with a state, and no key for any input, needs none for an action. */
static bool has_only_state_keys(const LogCells *cells) {
    const int *fixed = cells->columns.fixed;
    bool only = fixed[LOG_STATE] >= 0 && !log_has_header(cells->reader);
    for (int input = 0; only && input < cells->model->input_names.count; input++) {
        const InputColumns *own = &cells->columns.inputs[input];
        only = !input_has_columns(own) || own->column == fixed[LOG_TIME];
    }
    return only;
}

/* An input named `time` is most likely the clock itself, so one column may serve for both. */
static void check_required(LogCells *cells) {
    int *fixed = cells->columns.fixed;
    for (int kind = 0; kind < LOG_REQUIRED_COUNT; kind++) {
        const char *name = log_column_names[kind];
        const int input =
            fixed[kind] < 0 ? names_find(&cells->model->input_names, span_of(name)) : -1;
        if (input >= 0 && kind == LOG_TIME) {
            fixed[kind] = cells->columns.inputs[input].column;
        }
        if (fixed[kind] < 0 && (kind != LOG_ACTION || !has_only_state_keys(cells))) {
            report(cells->diagnostics, here(cells), "this %s has no \"%s\"",
                   log_has_header(cells->reader) ? "header" : "row",
                   kind == LOG_TIME ? name : log_key(cells->model, (LogColumn)kind, cells->arena));
        }
    }
}

static void check_lists(const LogCells *cells) {
    for (int input = 0; input < cells->model->input_names.count; input++) {
        const InputColumns *columns = &cells->columns.inputs[input];
        const char *name = cells->model->inputs[input].name;
        if (columns->ids.count > 0 && columns->column >= 0) {
            report(cells->diagnostics, here(cells), "%s is given both whole and field by field",
                   name);
        } else if (columns->ids.count > LIMIT_TARGETS) {
            report(cells->diagnostics, here(cells), "%s has %d targets, more than the limit of %d",
                   name, columns->ids.count, LIMIT_TARGETS);
        }
    }
}

bool log_read_columns(LogCells *cells, Arena *arena) {
    const int errors = cells->diagnostics->count;
    LogColumns *columns = &cells->columns;
    *columns = (LogColumns){.inputs = input_columns_make(cells->model, arena)};
    for (int kind = 0; kind < LOG_COLUMN_COUNT; kind++) {
        columns->fixed[kind] = -1;
    }
    for (int column = 0; column < cells->row->count; column++) {
        const Span key = cells->row->keys[column];
        int *slot = find_slot(columns, cells->model, key, arena);
        if (!slot) {
            *TOOL_PUSH(arena, columns->ignored, columns->ignored_count) = column;
        } else if (*slot >= 0) {
            report(cells->diagnostics, here(cells), "\"%.*s\" is given twice", SPAN_ARGUMENTS(key));
        } else {
            *slot = column;
        }
    }
    check_required(cells);
    check_lists(cells);
    return cells->diagnostics->count == errors;
}

bool log_is_state_row(const LogCells *cells) {
    const int *fixed = cells->columns.fixed;
    if (fixed[LOG_STATE] < 0) {
        return false;
    }
    return fixed[LOG_ACTION] < 0 ||
           (is_empty(cells, fixed[LOG_ACTION]) &&
            span_starts_with(span_trim(log_cell(cells, LOG_STATE)), "{") && !gives_inputs(cells));
}

bool log_is_exact_row(const LogCells *cells) {
    const int *fixed = cells->columns.fixed;
    return cells->row->spaced && fixed[LOG_TIME] == 0 && fixed[LOG_NPC] == 1 &&
           fixed[LOG_ACTION] == 2 + (fixed[LOG_CLOCK] >= 0) &&
           fixed[LOG_STATUS] == fixed[LOG_ACTION] + 1 + (fixed[LOG_TARGET] >= 0) &&
           !is_empty(cells, fixed[LOG_STATUS]);
}

bool log_check_header(const LogCells *cells) {
    const int errors = cells->diagnostics->count;
    for (int input = 0; input < cells->model->input_names.count; input++) {
        const Input *type = &cells->model->inputs[input];
        if (input_has_columns(&cells->columns.inputs[input]) || type->has_default ||
            !isnan(cells->overridden[input])) {
            continue;
        }
        if (type->type == TYPE_LIST) {
            report(cells->diagnostics, here(cells),
                   "this header has no columns for the list %s, such as %s.ID.FIELD", type->name,
                   type->name);
        } else {
            report(cells->diagnostics, here(cells),
                   "this header has no column for the input %s; add one, or give --set %s=VALUE",
                   type->name, type->name);
        }
    }
    return cells->diagnostics->count == errors;
}

static bool settle_decimal(const LogCells *cells, int column) {
    const char *advice = log_settle_decimal(cells->reader, column);
    if (advice) {
        report(cells->diagnostics, here(cells), "%.*s: %.*s %s",
               SPAN_ARGUMENTS(cells->row->keys[column]), SPAN_ARGUMENTS(cells->row->cells[column]),
               advice);
    }
    return !advice;
}

bool log_read_time(const LogCells *cells, LogColumn kind, Microseconds *time) {
    double seconds = 0;
    if (!settle_decimal(cells, cells->columns.fixed[kind])) {
        return false;
    }
    const Span text = span_trim(log_cell(cells, kind));
    if (!number_parse(text, &seconds) || fabs(seconds) > LOG_LATEST_TIME) {
        report(cells->diagnostics, here(cells),
               "%s must be a number of seconds, up to 1e12, not \"%.*s\"", log_column_names[kind],
               SPAN_ARGUMENTS(text));
        return false;
    }
    *time = to_microseconds(seconds);
    return true;
}

bool log_read_state(const LogCells *cells, npcwhy_state *state) {
    const Span text = span_trim(log_cell(cells, LOG_STATE));
    const char *name = log_column_names[LOG_STATE];
    if (!span_starts_with(text, "{")) {
        report(cells->diagnostics, here(cells), "%s must be a saved state, which is an object",
               name);
        return false;
    }
    npcwhy_errors *errors = NULL;
    const bool valid = npcwhy_state_restore(state, text.start, text.length, &errors) == NPCWHY_OK;
    if (errors) {
        report(cells->diagnostics, here(cells), "in %s: %s", name,
               npcwhy_errors_get(errors, 0)->message);
    }
    npcwhy_errors_free(errors);
    return valid;
}

/* Under an `all` root a cell has a part for each machine: in a JSON list, or between commas. */
typedef struct {
    Span *items; /* NULL unless it is a list */
    int count;
    Span rest; /* of a cell that is no list */
} Parts;

static bool read_parts(const LogCells *cells, LogColumn kind, Parts *parts) {
    const int column = cells->columns.fixed[kind];
    *parts = (Parts){.rest = log_cell(cells, kind)};
    if (cells->model->nodes[ROOT].choose != CHOOSE_ALL || column < 0 || !cells->row->is_list ||
        !cells->row->is_list[column]) {
        return true;
    }
    Diagnostics faults = {.arena = cells->arena};
    const Json *list = cell_read_json(parts->rest, cells->arena, &faults);
    *parts = (Parts){ARENA_NEW(cells->arena, Span, 1 + (list ? list->count : 0)), .rest = {"", 0}};
    JSON_EACH(item, list) {
        const char *text =
            item->kind == JSON_NULL ? NULL : json_read_label(item, cells->arena, &faults);
        parts->items[parts->count++] = span_of(text ? text : "");
    }
    if (faults.count > 0) {
        report(cells->diagnostics, here(cells), "in %s: %s", log_column_names[kind],
               faults.entries[0].error.message);
    }
    return faults.count == 0;
}

static bool has_part(const Parts *parts, int place) {
    return place < parts->count || parts->rest.length > 0;
}

/* Parts must be taken in order. Those past the last are empty. */
static Span take_part(const LogCells *cells, Parts *parts, int place) {
    if (parts->items && place < parts->count) {
        return parts->items[place];
    }
    const Span rest = parts->rest;
    const char *comma =
        cells->model->machine_count > 1 ? memchr(rest.start, ',', rest.length) : NULL;
    const Span part = {rest.start, comma ? (size_t)(comma - rest.start) : rest.length};
    parts->rest = span_skip(rest, part.length + (comma != NULL));
    return part;
}

static bool read_action(const LogCells *cells, Span name, Span target, Pattern *action) {
    if (!pattern_read(cells->model, span_trim(name), here(cells), action, cells->arena,
                      cells->diagnostics)) {
        return false;
    }
    bool is_action = action->choice.node < 0;
    bool has_targets = false;
    for (int index = 0; action->choice.node >= 0 && index < pattern_size(action); index++) {
        const Node *node = &cells->model->nodes[pattern_choice(action, index).node];
        is_action |= node_is_action(node);
        has_targets |= node->targets >= 0;
    }
    if (!is_action) {
        report(cells->diagnostics, here(cells), "%s is a group: a log names the action in it",
               pattern_name(cells->model, action, cells->arena));
        return false;
    }
    if (has_targets && !action->choice.target && target.length > 0) {
        action->choice.target = arena_copy_text(cells->arena, target.start, target.length);
    }
    if (action->choice.target && strlen(action->choice.target) > NPCWHY_TARGET_ID_LIMIT) {
        report(cells->diagnostics, here(cells), "a target's id must have from 1 to %d bytes",
               NPCWHY_TARGET_ID_LIMIT);
        return false;
    }
    return true;
}

/* A name that several machines have goes by its place in the cell, or else to one that is free. */
static int find_machine(const Model *model, const Pattern *action, int place,
                        const Pattern *actions) {
    int machine = -1;
    for (int index = 0; index < pattern_size(action); index++) {
        const Node *node = &model->nodes[pattern_choice(action, index).node];
        const bool is_free = actions[node->machine].choice.node < 0;
        if (node_is_action(node) &&
            (machine < 0 ||
             (is_free && (node->machine == place || actions[machine].choice.node >= 0)))) {
            machine = node->machine;
        }
    }
    return machine;
}

static Pattern keep_actions_of(const LogCells *cells, int machine, Pattern action) {
    int *kept = NULL;
    int count = 0;
    for (int index = 0; index < action.count; index++) {
        const Node *node = &cells->model->nodes[action.nodes[index]];
        if (node_is_action(node) && node->machine == machine) {
            *TOOL_PUSH(cells->arena, kept, count) = action.nodes[index];
        }
    }
    return kept ? (Pattern){{kept[0], action.choice.target}, action.name, kept, count} : action;
}

bool log_read_actions(const LogCells *cells, Pattern *actions) {
    const Model *model = cells->model;
    for (int machine = 0; machine < model->machine_count; machine++) {
        actions[machine] = (Pattern){.choice.node = -1};
    }
    Parts names, targets;
    if (!read_parts(cells, LOG_ACTION, &names) || !read_parts(cells, LOG_TARGET, &targets)) {
        return false;
    }
    for (int place = 0; has_part(&names, place); place++) {
        const Span target = targets.items ? take_part(cells, &targets, place) : targets.rest;
        Pattern action;
        if (!read_action(cells, take_part(cells, &names, place), target, &action)) {
            return false;
        }
        if (action.choice.node < 0) {
            continue;
        }
        const int machine = find_machine(model, &action, place, actions);
        action = keep_actions_of(cells, machine, action);
        if (actions[machine].choice.node >= 0) {
            report(cells->diagnostics, here(cells), "%s and %s belong to the same machine",
                   model->nodes[actions[machine].choice.node].name,
                   model->nodes[action.choice.node].name);
            return false;
        }
        actions[machine] = action;
    }
    return true;
}

/* One word alone is for every machine. Where nothing was running, it says nothing. */
bool log_read_statuses(const LogCells *cells, npcwhy_state *state) {
    const Span whole = log_cell(cells, LOG_STATUS);
    Parts words;
    if (!read_parts(cells, LOG_STATUS, &words)) {
        return false;
    }
    const bool is_list =
        words.items || (whole.length > 0 && memchr(whole.start, ',', whole.length));
    for (int machine = 0; whole.length > 0 && machine < cells->model->machine_count; machine++) {
        const Span word = span_trim(is_list ? take_part(cells, &words, machine) : whole);
        const int status = word.length == 0
                               ? NPCWHY_RUNNING
                               : name_index(status_names, COUNT_OF(status_names), word);
        if (status < 0) {
            report_unknown(cells->diagnostics, here(cells), "status", word, status_names,
                           COUNT_OF(status_names));
            return false;
        }
        npcwhy_state_set_status(state, machine, (npcwhy_status)status);
    }
    return true;
}

bool log_read_name(const LogCells *cells, LogColumn kind, const Names *names, int *number) {
    const Span text = log_cell(cells, kind);
    *number = text.length == 0 ? -1 : names_find(names, text);
    return *number >= 0 || span_trim(text).length == 0 ||
           names_require(names, text, log_column_names[kind], here(cells), cells->diagnostics) >= 0;
}

/* A float that stands for the end of a range, or for a whole number, may lie just beside it. */
static bool forgive_rounding(const LogCells *cells, const Input *type, Span text, double *value) {
    double written = 0;
    if (!type || type->type != TYPE_NUMBER || !number_parse(span_trim(text), &written)) {
        return false;
    }
    const double meant =
        fmin(fmax(type->whole ? rint(written) : written, type->minimum), type->maximum);
    if (!number_less_equal(fabs(meant - written), fmax(cells->slack, float_error(meant)))) {
        return false;
    }
    *value = meant;
    return true;
}

static inline bool read_variable(const LogCells *cells, const Case *snapshot, Variable variable,
                                 int column) {
    if ((!variable.type || variable.type->type == TYPE_NUMBER) && !settle_decimal(cells, column)) {
        return false;
    }
    const Span text = cells->row->cells[column];
    if (cell_read(snapshot, variable, text)) {
        return true;
    }
    double *value = variable_value(snapshot, variable);
    return forgive_rounding(cells, variable.type, text, value) ||
           variable_read_text(snapshot, variable, text, here(cells), value, cells->diagnostics);
}

static bool read_target(const LogCells *cells, const Case *snapshot, int input, int row,
                        const int *columns) {
    const Input *list = &cells->model->inputs[input];
    for (int field = 0; field < list->field_names.count; field++) {
        const Variable variable = {VARIABLE_FIELD, input, row, field, &list->fields[field]};
        if (!is_empty(cells, columns[field])) {
            cells->logged[input][1 + field] = true;
            if (!read_variable(cells, snapshot, variable, columns[field])) {
                return false;
            }
        } else if (list->fields[field].has_default) {
            *variable_value(snapshot, variable) = list->fields[field].default_value;
        } else {
            report(cells->diagnostics, here(cells), "this row has no value for %s",
                   variable_name(snapshot, variable, cells->arena));
            return false;
        }
    }
    return true;
}

/* A target whose cells are all empty is not in the list. */
static bool read_target_columns(const LogCells *cells, Case *snapshot, int input) {
    const InputColumns *targets = &cells->columns.inputs[input];
    const int width = cells->model->inputs[input].field_names.count;
    CaseList *list = case_resize_list(snapshot, input, targets->ids.count, cells->arena);
    bool valid = true;
    list->count = 0;
    for (int row = 0; valid && row < targets->ids.count; row++) {
        if (is_present(cells, targets->fields[row], width)) {
            list->ids[list->count] = targets->ids.names[row];
            valid = read_target(cells, snapshot, input, list->count, targets->fields[row]);
            list->count += valid;
        }
    }
    snapshot->inputs[input] = list->count;
    return valid;
}

static void note_logged_fields(const LogCells *cells, int input, const Json *list) {
    const Names *fields = &cells->model->inputs[input].field_names;
    JSON_EACH(target, list) {
        JSON_EACH(member, target->kind == JSON_OBJECT ? target : NULL) {
            const int field = names_find(fields, span_of(member->key));
            if (field >= 0) {
                cells->logged[input][1 + field] = true;
            }
        }
    }
}

static bool read_json_list(const LogCells *cells, Case *snapshot, int input, Span text) {
    const char *name = cells->model->inputs[input].name;
    Diagnostics faults = {.arena = cells->arena};
    const Json *list = cell_read_json(text, cells->arena, &faults);
    if (list) {
        Json member = *list;
        member.key = name;
        case_read_list(snapshot, input, &member, cells->arena, &faults);
        note_logged_fields(cells, input, list);
    }
    if (faults.count > 0) {
        case_resize_list(snapshot, input, 0, cells->arena);
        report(cells->diagnostics, here(cells), "in %s: %s", name, faults.entries[0].error.message);
    }
    return faults.count == 0;
}

static bool read_input(const LogCells *cells, Case *snapshot, int input) {
    const Input *type = &cells->model->inputs[input];
    const int column = cells->columns.inputs[input].column;
    if (type->type == TYPE_LIST) {
        /* Empty cells say that the list is empty, whereas for a number they say nothing. */
        cells->logged[input][0] |= input_has_columns(&cells->columns.inputs[input]);
        return is_empty(cells, column)
                   ? read_target_columns(cells, snapshot, input)
                   : read_json_list(cells, snapshot, input, cells->row->cells[column]);
    }
    cells->logged[input][0] |= !is_empty(cells, column);
    if (!isnan(cells->overridden[input])) {
        return true;
    }
    if (!is_empty(cells, column)) {
        return read_variable(cells, snapshot, (Variable){VARIABLE_INPUT, input, .type = type},
                             column);
    }
    if (type->has_default) {
        snapshot->inputs[input] = type->default_value;
    } else {
        report(cells->diagnostics, here(cells), "this row has no value for %s", type->name);
    }
    return type->has_default;
}

bool log_read_inputs(const LogCells *cells, Case *snapshot) {
    bool valid = true;
    for (int input = 0; input < cells->model->input_names.count; input++) {
        valid &= read_input(cells, snapshot, input);
        cells->had_targets[input] |= snapshot->lists[input].count > 0;
    }
    return valid;
}

bool log_read_params(const LogCells *cells, const Case *settings, Case *snapshot) {
    const int *columns = cells->columns.params;
    const int count = cells->model->param_names.count;
    snapshot->profile = settings->profile;
    snapshot->params =
        columns ? ARENA_COPY(cells->arena, double, settings->params, count) : settings->params;
    bool valid = true;
    for (int param = 0; columns && param < count; param++) {
        if (!is_empty(cells, columns[param]) && !settings->own_params[param]) {
            valid &= read_variable(cells, snapshot, variable_of_param(cells->model, param),
                                   columns[param]);
        }
    }
    return valid;
}
