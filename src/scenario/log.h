/* A game's log. A LogReader streams it from CSV or flat JSON Lines as rows of named cells, and
 * knows no model. A LogPlayer gives the cells their meaning, and follows each NPC's state. */
#ifndef SCENARIO_LOG_H
#define SCENARIO_LOG_H

#include "scenario/case_file.h"
#include "scenario/history.h"

/* Valid until the next read. Keys and cells are not terminated, and null is an empty cell. */
typedef struct {
    const Span *keys, *cells;
    const bool *is_list; /* for each cell: it is a JSON list, and not text; NULL in CSV */
    int count;
    int64_t line;
    int64_t shape; /* from 1; it changes whenever the keys do */
    bool ended;    /* false for a last row with no line ending */
    bool spaced;   /* it is JSON, with a space after its first colon */
    bool broken;   /* it has been reported, and its cells mean nothing */
} LogRow;

typedef struct LogReader LogReader;

/* True for a .jsonl or .ndjson file, and for a file whose first row has `time`, `npc` and
 * `action` or `npc.state`. It does not look into standard input or a pipe. */
bool path_is_log(const char *path);

/* "-" is standard input. NULL after reporting. */
LogReader *log_open(const char *path, Diagnostics *diagnostics);
void log_close(LogReader *reader);

/* NULL at the end, and after reporting that the rest cannot be read. */
const LogRow *log_read(LogReader *reader, Diagnostics *diagnostics);
/* The row last read. Before any, a CSV log's header: keys, with no cells. */
const LogRow *log_row(const LogReader *reader);
/* Reading has stopped before the end of the file, and log_read has said why. */
bool log_is_cut_short(const LogReader *reader);
/* CSV has the same keys on every row. */
bool log_has_header(const LogReader *reader);

/* `file:line` of the row last read, for a message. */
Place log_place(LogReader *reader);

/* One line of JSON Lines, cut into keys and values without building a tree. A string is decoded,
 * null is empty, and any other value is as written, even a nested one. */
typedef struct {
    Span *keys, *values;
    bool *is_list; /* for each value, since text may start with a bracket too */
    int count;
} FlatObject;

/* NULL, or what is wrong with the line. The spans lie in `line` or in `arena`. */
const char *flat_json_scan(FlatObject *object, Span line, Arena *arena);

/* Valid until log_player_leave. */
typedef struct {
    bool restores;              /* no decision: it gives only `npc`, `time` and `snapshot.state` */
    bool sound;                 /* false for that, and after reporting a bad row */
    bool placed;                /* even if it is not sound, the next three are known */
    bool has_status;            /* the row has that column, though it may be empty */
    int npc;                    /* numbered from 0 as they first appear */
    int64_t time;               /* in microseconds */
    Pattern *named;             /* what the log says, for each machine */
    Choice *logged;             /* the likeliest choice that the game meant by that */
    Case snapshot;              /* what the game decided on; it has no name */
    npcwhy_state *earlier;      /* the state that the row before left */
    double gap;                 /* seconds that the timers have run since that row */
    npcwhy_world *world;        /* the player's own, with the snapshot applied and decided */
    npcwhy_decision *decisions; /* the model's, for each machine */
} LogEntry;

/* Turns the rows of a log into snapshots of one model. Each NPC's state follows the actions that
 * the log gives, whatever the model would have chosen. Several players may share a reader:
 *
 *     while (log_read(reader, diagnostics)) {
 *         const LogEntry *entry = log_player_enter(player, diagnostics);
 *         if (entry->sound) { look at entry->snapshot, entry->logged and entry->decisions }
 *         log_player_leave(player);
 *     }
 */
typedef struct LogPlayer LogPlayer;

/* The error of a number that is printed to six decimals. */
#define LOG_USUAL_TOLERANCE 1e-6

/* Of the overrides it takes the profile and the assignments, which outrank the log's columns.
 * A number up to `slack`, or one 32-bit rounding, outside its range is moved into it.
 * NULL after reporting faults in the overrides or in a CSV log's header. */
LogPlayer *log_player_create(LogReader *reader, const npcwhy_model *model,
                             const Overrides *overrides, double slack, Diagnostics *diagnostics);
void log_player_free(LogPlayer *player);

/* Reads the reader's current row, and decides on it or restores the state that it gives. */
LogEntry *log_player_enter(LogPlayer *player, Diagnostics *diagnostics);
/* Moves the NPC's state on from the decision that the entry's world last made. After a row that
 * restores, there is nothing to do. */
void log_player_leave(LogPlayer *player);

/* True if the decision that the entry's world last made is the one in the log. */
bool log_entry_agrees(const LogEntry *entry);
bool log_machine_agrees(const LogEntry *entry, int machine);
/* The snapshot, to outlive the row. */
Case log_entry_keep(const LogEntry *entry, Arena *arena);

/* After the last row: whether it was taken as sound, though it has no line ending and its last cell
 * would read just as well with more to come. */
bool log_player_may_be_cut(const LogPlayer *player);

const Names *log_player_npcs(const LogPlayer *player);
/* The first few of the columns that meant nothing to the model. */
const Names *log_player_ignored(const LogPlayer *player);
/* After the last row: the inputs, and the fields as `LIST.*.FIELD`, that neither a row nor an
 * override gave, so that every decision was made on their defaults. */
Names log_player_never_logged(const LogPlayer *player, Arena *arena);
/* For one or more: "hp was never logged, so its default stood in". */
const char *describe_never_logged(const Names *names, Arena *arena);

/* overrule.c. `next` follows from `before` by the world's last decision. This rewrites one
 * machine's part of it as if `choice` had been made: levels that go on keep their timers and
 * counts, those that end start their cooldowns, and a suspended action resumes. Memory does not
 * depend on the choice. */
void state_overrule(npcwhy_state *next, const npcwhy_state *before, npcwhy_world *world,
                    int machine, Choice choice);

/* The most that rounding to a 32-bit float, and printing that, moves a number. */
static inline double float_error(double value) {
    return fabs(value) * 0x1p-23;
}

#endif
