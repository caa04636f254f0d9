/* What a replay keeps so that the game can be drawn over time: what each NPC did (recorder.c), and
 * the rows that are worth looking into (moments.c). A log is read once, and may be of any length,
 * so both give up detail to stay within a fixed amount of memory. */
#ifndef ANALYZE_REPLAY_RECORDER_H
#define ANALYZE_REPLAY_RECORDER_H

#include "scenario/conduct.h"
#include "scenario/log.h"

/* What can be amiss with a row. */
typedef enum { ROW_DISAGREES, ROW_CLOSE, ROW_BAD, ROW_FLIPS, ROW_MARK_COUNT } RowMark;

/* A row whose NPC, time and action are known, with what the replay made of it. */
typedef struct {
    const LogEntry *entry;
    const char *npc;
    int64_t line;
    int marks[ROW_MARK_COUNT]; /* 0 or 1, but each machine can flip */
    bool *switches;            /* for each machine */
    bool is_first_of_kind;     /* the example of its Mismatch */
    bool is_in_cycle;
    const char *fault; /* why it is bad, or NULL */
} JudgedRow;

/* ---- Tracks ---- */

enum { MOST_BLENDED = 4 };

/* One stay on an action, or one marked row; or several neighbours, blended into one. */
typedef struct {
    Microseconds from, to;
    int64_t count;             /* of stays or marks */
    int actions[MOST_BLENDED]; /* those that ran longest; -1 is nothing */
    float seconds[MOST_BLENDED];
    int action_count;
    int strip;
    int next; /* in its strip, or -1 */
} TrackStretch;

/* A list of stretches in order of time. Both ends are -1 if it is empty. */
typedef struct {
    int first, last;
} Strip;

/* One NPC's rows, for as long as its time does not run backwards. */
typedef struct {
    const char *npc;
    int run;     /* from 1; it counts the NPC's tracks */
    int earlier; /* the NPC's track before this, or -1 */
    int64_t rows, first_line, last_line;
    int64_t marks[ROW_MARK_COUNT];
    Microseconds from, to;
    int first_cycle, cycle_count; /* in the record's list */
} Track;

typedef struct {
    CycleSpell spell;
    int track;
    int64_t number; /* in the order that they ended */
    int actions[LONGEST_CYCLE];
    int length;
    int64_t times;
} TrackCycle;

/* ---- Moments ---- */

enum { MOST_KEPT_ROWS = 20000 };

/* Why a row is worth keeping. It has the first of these that fits. */
typedef enum {
    INTEREST_FIRST_OF_KIND,
    INTEREST_FIRST_DISAGREEMENT, /* of its track */
    INTEREST_DISAGREEMENT,
    INTEREST_LASTING_DISAGREEMENT, /* the row before disagrees too */
    INTEREST_BAD,
    INTEREST_FIRST_FLIP,
    INTEREST_FLIP,
    INTEREST_CLOSE,
    INTEREST_CYCLE,
    INTEREST_SWITCH,
    INTEREST_NONE,
    INTEREST_COUNT
} Interest;

/* A row that is kept whole. */
typedef struct {
    int track;
    int64_t row; /* of its track, from 0 */
    int64_t line;
    Microseconds time, until; /* no other row of the track comes between the two */
    int marks[ROW_MARK_COUNT];
    /* The rest is for moments.c. */
    Interest interest;
    float draws[INTEREST_COUNT];
    double rank;
    size_t size; /* with `packed` */
    char packed[];
} Moment;

typedef struct {
    Moment **items;
    int count;
} Moments;

/* The rest of a moment's row. */
typedef struct {
    Choice *logged;    /* for each machine */
    const char *fault; /* of a bad row, if it is known */
    Case snapshot;     /* blank for a bad row */
} MomentContents;

/* It borrows its texts from the moment. */
MomentContents moment_unpack(const Moment *moment, const npcwhy_model *model, Arena *arena);

typedef struct MomentSample MomentSample;

MomentSample *moment_sample_create(void);
void moment_sample_free(MomentSample *sample);
/* `track` is the one of that number, before the row is added to it. */
void moment_sample_see(MomentSample *sample, const JudgedRow *row, const Track *track, int number);
/* The track's next row, if it has one, does not follow on from its last. */
void moment_sample_break(MomentSample *sample, int track);
/* The most wanted first. Any start of the list is as good a sample as there is of its length. */
Moments moment_sample_finish(MomentSample *sample);

/* ---- The recorder ---- */

/* The part of a log to record. */
typedef struct {
    const char *npc; /* or NULL for all */
    Microseconds from, to;
} LogPart;

typedef struct {
    int machine_count;
    Track *tracks;
    int track_count;
    int rewinds;   /* times that an NPC's time ran backwards */
    Strip *strips; /* see record_strip */
    TrackStretch *stretches;
    Microseconds grain; /* the longest that a blended stretch can be; 0 if none is */
    TrackCycle *cycles; /* by track */
    int cycle_count;
    Moments moments;
    int64_t cycles_seen;     /* of which the longest are kept */
    int64_t unrecorded_rows; /* in the part, but after time has run backwards too often */
} ReplayRecord;

/* A track has a strip for each RowMark, and then one for each machine's actions. */
static inline int record_strip(const ReplayRecord *record, int track, int strip) {
    return track * (ROW_MARK_COUNT + record->machine_count) + strip;
}

typedef struct Recorder Recorder;

Recorder *recorder_create(const Model *model, LogPart part);
void recorder_free(Recorder *recorder);

/* Before the player leaves the row. */
void recorder_see(Recorder *recorder, const JudgedRow *row);
/* The NPC is given another state. */
void recorder_break(Recorder *recorder, int npc);
/* A CycleListener, whose context is the recorder. */
void recorder_see_cycle(void *context, const Cycle *cycle);
/* After the last row and the last cycle. The result lasts as long as the recorder. */
const ReplayRecord *recorder_finish(Recorder *recorder);

#endif
