/* Between a row of cells and a case: what a heading means, where a table keeps each input, and how
 * a cell is read and written. CSV case files, logs, generated tables and their merging share it,
 * and each words its own errors. */
#ifndef SCENARIO_CODEC_H
#define SCENARIO_CODEC_H

#include "scenario/case.h"
#include "scenario/csv.h"

typedef enum {
    COLUMN_NAME,
    COLUMN_MODEL,
    COLUMN_CURRENT,
    COLUMN_TARGET,
    COLUMN_STATUS,
    COLUMN_ELAPSED,
    COLUMN_STACK,
    COLUMN_EVENT,
    COLUMN_INTENT,
    COLUMN_PROFILE,
    COLUMN_EXPECT,
    COLUMN_REASON,
    COLUMN_GOLDEN,
    COLUMN_NOTE,
    COLUMN_GENERATED,
    COLUMN_MEMORY, /* these five are followed by a dot and a name */
    COLUMN_COOLDOWN,
    COLUMN_RETRIES,
    COLUMN_REPEATS,
    COLUMN_TIMER,
    COLUMN_INPUT,
    COLUMN_PARAM,
    COLUMN_FIELD,
    COLUMN_UNKNOWN,
} CaseColumnKind;

/* The headings of the kinds up to COLUMN_TIMER, which are also their keys in JSON. */
extern const char *const case_column_words[COLUMN_TIMER + 1];

/* What a heading means to one model. */
typedef struct {
    CaseColumnKind kind;
    const char *key;   /* the name that the same value has in JSON */
    int index;         /* of the input, the param or a field's list; after a dot, of the name */
    const Input *type; /* of an input or a field */
    const char *id;    /* of a field's target, or of the one that a cooldown is for; or NULL */
    bool is_list; /* of a cooldown per target with no id: the cell lists the targets, as JSON */
} CaseColumn;

/* An input or a param takes a heading such as `status` for itself; `case.status` is then the
 * fixed column. `model` may be NULL. */
CaseColumn case_column_read(const Model *model, Span heading, Arena *arena);
/* For a heading such as `status` or `memory.alert`: as many `case.` before it as it needs. */
const char *case_column_heading(const Model *model, const char *wanted, Arena *arena);
/* `enemies.orc.distance`; or NULL if, through dots in the names, that would mean another column. */
const char *case_field_heading(const Model *model, const Input *list, const char *id, int field,
                               Arena *arena);
/* `cooldowns.go:suite`; or NULL if that would mean another column. */
const char *case_resting_heading(const Model *model, const char *node, const char *id,
                                 Arena *arena);
/* Whether its cells may have a decimal mark, for csv_settle_decimal. */
bool case_column_holds_numbers(const CaseColumn *column);

/* A CsvKnowsColumn, whose context is a model or NULL. */
bool case_column_is_known(const void *model, Span heading);
/* Whether this is the header of a case file, though perhaps for an earlier form of the model; and
 * not that of a log, or of a command's results. */
bool case_header_is_plausible(const Model *model, const Span *headings, int count);
void case_column_report_unknown(const Model *model, Span heading, Place place,
                                Diagnostics *diagnostics);

/* Where the rows of one table keep an input. Each number is a column, or -1. */
typedef struct {
    int column;   /* the input's own, which for a list holds it whole as JSON */
    Names ids;    /* of the targets that have columns such as `enemies.orc.distance` */
    int **fields; /* for each id, and each of the list's fields */
} InputColumns;

/* One for each input, with no columns yet. */
InputColumns *input_columns_make(const Model *model, Arena *arena);
/* Where the number of an input's or a field's column belongs. It borrows the column's id. */
int *input_columns_slot(InputColumns *inputs, const Model *model, const CaseColumn *column,
                        Arena *arena);

static inline bool input_has_columns(const InputColumns *input) {
    return input->column >= 0 || input->ids.count > 0;
}

/* Reads the cell of an input, a field or a param into the case, once its decimal mark is settled.
 * False for a bad cell, whose fault variable_read_text can put into words. It is inline because
 * a replay calls it for every cell. */
static inline bool cell_read(const Case *subject, Variable variable, Span cell) {
    const Input *type = variable.type;
    double *value = variable_value(subject, variable);
    if (!type) {
        return number_parse(span_trim(cell), value);
    }
    return input_parse_text(type, cell, value) ||
           (type->type == TYPE_BOOL && input_parse_text(type, csv_translate_bool(cell), value));
}

/* A cell that holds JSON. NULL after a syntax error. */
const Json *cell_read_json(Span cell, Arena *arena, Diagnostics *diagnostics);
/* The cell for any value of case_to_json: a number, a bool or text plainly, and otherwise JSON. */
const char *cell_write(const Json *value, Arena *arena);

#endif
