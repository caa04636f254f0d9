/* Reads the cells of one row of a log into a case. Each reader gives false after reporting. */
#ifndef SCENARIO_LOG_ROW_H
#define SCENARIO_LOG_ROW_H

#include "model/log_keys.h"
#include "scenario/codec.h"
#include "scenario/log.h"

enum { LOG_REQUIRED_COUNT = LOG_ACTION + 1 };

/* Which LogColumn a key names, or -1. `log.time` is `time`, for a model with an input so named. */
int log_column_find(Span key);

/* Each number is a column of the row, or -1. */
typedef struct {
    int fixed[LOG_COLUMN_COUNT];
    InputColumns *inputs;
    int *params; /* NULL if no param has a column */
    int *ignored;
    int ignored_count;
} LogColumns;

/* For a cell that should hold a number; see csv_settle_decimal. */
const char *log_settle_decimal(LogReader *reader, int column);

typedef struct {
    LogReader *reader;
    const LogRow *row;
    const Model *model;
    LogColumns columns;
    const double *overridden; /* for each input: its value from the command line, or NaN */
    /* For each input: whether any row has given it, and then the same for each of its fields. */
    bool **logged;
    bool *had_targets; /* for each input */
    double slack;
    Arena *arena; /* for this row alone */
    Diagnostics *diagnostics;
} LogCells;

/* Empty where the log has no such column. */
static inline Span log_cell(const LogCells *cells, LogColumn kind) {
    const int column = cells->columns.fixed[kind];
    return column < 0 ? (Span){"", 0} : cells->row->cells[column];
}

/* Sets `columns` from the keys of the row. One that is missing or comes twice is an error. */
bool log_read_columns(LogCells *cells, Arena *arena);
/* A CSV header must have a column for every input that has no other source. */
bool log_check_header(const LogCells *cells);

/* Whether the row gives an NPC's state in place of a decision. */
bool log_is_state_row(const LogCells *cells);
/* Whether the row is laid out as npcwhy_log_line writes one, so that its numbers are just those
 * that the game decided on. */
bool log_is_exact_row(const LogCells *cells);

/* For LOG_TIME or LOG_CLOCK. */
bool log_read_time(const LogCells *cells, LogColumn kind, Microseconds *time);
/* The state is unchanged on failure. */
bool log_read_state(const LogCells *cells, npcwhy_state *state);
/* One for each machine, which stands only for actions of that machine. An action with targets may
 * come without one, and a target counts only for an action that has targets. */
bool log_read_actions(const LogCells *cells, Pattern *actions);
bool log_read_statuses(const LogCells *cells, npcwhy_state *state);
/* An empty cell gives -1. */
bool log_read_name(const LogCells *cells, LogColumn kind, const Names *names, int *number);
/* Whatever goes wrong, the snapshot is left fit to decide on. */
bool log_read_inputs(const LogCells *cells, Case *snapshot);
/* Gives the snapshot the profile and the params of `settings`, and then the row's own params. */
bool log_read_params(const LogCells *cells, const Case *settings, Case *snapshot);

#endif
