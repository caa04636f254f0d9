/* Writes the script for some items of an outline, within one procedure.
 *
 * A value that is used once is written where it is used, and one that is used more becomes a local.
 * A select is an expression, unless a side of it needs statements, such as the call of a stage: it
 * is then an `if`, so that only the side that is taken pays. A local lasts to the end of the block
 * that made it. */
#ifndef EXPORT_BODY_H
#define EXPORT_BODY_H

#include "export/outline.h"
#include "export/procedures.h"

/* Where a stage of the record leaves its results. Its copies in the variants have the same
 * results whenever they run, so they share this. Those that arrays read share another. */
typedef struct {
    bool is_placed;
    int memo;        /* in `known` */
    int first;       /* its first option, its ranking, or its first limb */
    int first_entry; /* of a ranking */
} StagePlace;

typedef struct {
    Outline outline;
    Procedures procedures;
    StagePlace *places; /* two for each stage of the record */
    int *first_entries; /* for each ranking of the record, plus one; or 0 */
    int last_array;     /* among the draft's stages */
    int pass;
    int memo_count, option_count, ranking_count, sum_count;
    Values entry_nodes;
} Decider;

/* A value that is at hand; or a stage that has run, with no code. */
typedef struct {
    Value value;
    const char *code, *type;
} HeldValue;

typedef struct {
    Decider *decider;
    ProcedureText text;
    const ItemNote *root; /* the region that this is the procedure of, or NULL */
    HeldValue *held;
    int held_count, local_count;
    int side_depth; /* how many choices the expression in hand is a side of */
} Body;

/* No other body may be begun until this one is written, since they count uses in the same notes. */
Body body_begin(Decider *decider, const char *parameters, const ItemNote *root);
/* For each item that is going to be written, before any is. */
void body_count(Body *body, Item item);

#define BODY_EMIT(writer, ...) buffer_format(&(writer)->text.body, __VA_ARGS__)
const char *body_int(Body *body, int number, const char *name);

/* An expression of this type, after whatever statements it needs. */
const char *body_value(Body *body, Value value, const char *type);
/* The same for an int, with the names of its constants. */
const char *body_member(Body *body, Value value, const Enumeration *names);
/* Makes locals of all that the value needs which is the same for every row of this kind of loop. */
void body_hoist(Body *body, Value value, unsigned probe);

void body_select(Body *body, Item selection);
/* Queues the next value of one of the layout's variables, on the branches where it changes. */
void body_remember(Body *body, Value value, int variable);

/* inspection.c. Outlines and gives the value for each place in the array `inspected`, or -1. */
Values inspection_need(Outline *outline);
/* The list for whose first rows a place's value is worked out, into the places from there on; or
 * -1. */
enum { INSPECTED_TARGETS = 8 };
int inspected_list(const Model *model, int place);

/* stages.c. Call the first once the draft has all its stages. */
void stages_start(Decider *decider);
/* The stage of the record that this is a copy of. */
const Stage *stage_origin(const Decider *decider, const Stage *stage);
const StagePlace *stage_place(Decider *decider, const Stage *stage);

/* The score that a ranking takes out of its array, and leaves in `displaced`, so that the running
 * action's need not be worked out twice; or -1. */
Value stage_displaced(const Decider *decider, const Stage *stage);
/* Gives the procedure. */
int stage_write(Decider *decider, const Stage *stage);
/* A region returns at once if it has run in this decision, for the same rows. */
void memo_recall(Body *body, int memo, Value value, const char *type);
void memo_return(Body *body, int memo, Value value, const char *type, const char *result);
/* The rows that a value depends on. */
const char *row_parameters(const Outline *outline, Value value);

#endif
