/* A game's log as rows of named cells, streamed from CSV or flat JSON Lines. It knows no model:
 * a LogPlayer gives the cells their meaning. */
#ifndef SCENARIO_LOG_READER_H
#define SCENARIO_LOG_READER_H

#include "base/diagnostics.h"

/* Valid until the next read. Keys and cells are not terminated, and null is an empty cell. */
typedef struct {
    const Span *keys, *cells;
    int count;
    int64_t line;
    int64_t shape; /* from 1; it changes whenever the keys do */
    bool ended;    /* false for a last row with no line ending */
    bool broken;   /* it has been reported, and its cells mean nothing */
} LogRow;

typedef struct LogReader LogReader;

/* True for a .jsonl or .ndjson file, and for a file whose first row has `time`, `npc` and
 * `action`. It does not look into standard input or a pipe. */
bool path_is_log(const char *path);

/* "-" is standard input. NULL after reporting. */
LogReader *log_open(const char *path, Diagnostics *diagnostics);
void log_close(LogReader *reader);

/* NULL at the end, and after reporting that the rest cannot be read. */
const LogRow *log_read(LogReader *reader, Diagnostics *diagnostics);
/* The row last read. Before any, a CSV log's header: keys, with no cells. */
const LogRow *log_row(const LogReader *reader);
/* CSV has the same keys on every row. */
bool log_has_header(const LogReader *reader);

/* `file:line` of the row last read, for a message. */
Place log_place(LogReader *reader);
/* For a cell that should hold a number; see csv_settle_decimal. */
const char *log_settle_decimal(LogReader *reader, int column);

#endif
