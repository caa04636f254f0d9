/* The graph in which variants are made. Much of it is thrown away: structure.c keeps what the
 * variants come to need. */
#ifndef STRUCTURE_DRAFT_H
#define STRUCTURE_DRAFT_H

#include "program/interval.h"
#include "structure/structure.h"

typedef struct {
    Value *items;
    int count;
} Values;

/* False when the arena fails. */
static inline bool values_add(Values *values, Value value, Arena *arena) {
    Value *added = ARENA_PUSH(arena, values->items, values->count);
    if (added) {
        *added = value;
    }
    return added != NULL;
}

/* What is known of a value, beside its node. */
typedef struct {
    Interval range;    /* known only of truths, constants, and choices among those */
    uint64_t machines; /* whose action or status it depends on, by machine_bit */
    int choices;       /* of a constant or a choice among constants: how many; otherwise 0 */
    int stage;         /* that fills it, plus one, or 0 */
    Value image;       /* what a pass has made of it */
    Value untangled;   /* plus one, or 0 */
    int pass, walk;    /* the last that came to it */
} Note;

typedef struct {
    int origin;    /* the lowered stage that it is a copy of, or itself */
    int next;      /* in its bucket: a stage plus one, or 0 */
    int loop_size; /* of an origin: the values in one pass */
    Value array;   /* of a ranking that is an origin: its array's slot, or 0 */
    int sure;      /* of an array: how many of its entries always compete */
} StageNote;

typedef struct {
    Arena arena;
    Graph graph;
    Record record;
    int shared_count; /* of the first values, which the flat graph has too */
    Note *notes;
    int note_count;
    Stage *stages; /* the record's, and then their copies */
    StageNote *stage_notes;
    int stage_count;
    int *buckets, bucket_count; /* a stage plus one, or 0 */
    int pass, walk;
    Value narrowed; /* a slot that is known, for now, to be in this range; or 0 */
    Interval narrowed_range;
} Draft;

/* Machines may share a bit, which only makes more values seem to depend on each. */
static inline uint64_t machine_bit(int machine) {
    return UINT64_C(1) << machine % 64;
}

/* Lowers the structured record, over slots with the same numbers as those of `flat`. The draft must
 * not move. Release its arena afterwards, even if this fails. */
bool draft_start(Draft *draft, const Record *flat, int least_ranked, npcwhy_allocator allocator);

/* The stage that fills a value, or NULL. Adding a stage may move it. */
static inline const Stage *draft_stage_of(const Draft *draft, Value value) {
    return draft->notes[value].stage ? &draft->stages[draft->notes[value].stage - 1] : NULL;
}

Value draft_constant(Draft *draft, double number);
/* As graph_apply, but it also folds what the notes settle. */
Value draft_apply(Draft *draft, Operation operation, Value first, Value second, Value third);
/* The first slot of a stage that is `stage`, a copy of `origin` or the array of that ranking. */
Value draft_stage(Draft *draft, Stage stage, int origin);

/* Which values a walk goes on through: those of some machines, those that are probed, or all. */
typedef struct {
    uint64_t machines;
    bool probed;
    int64_t most; /* unless it is 0, the walk gives up once it has found more */
} Through;

/* What the roots need, in no order. It holds the values at which the walk stopped too, and a
 * stage's first slot stands for all of them. */
Values draft_walk(Draft *draft, Values roots, Through through, Arena *arena);
/* The same, for one pass of a stage's loop. */
Values draft_walk_loop(Draft *draft, const Stage *stage, Arena *arena);

/* untangle.c. The same value, with each small choice among constants in it made shorter. */
Value draft_untangle(Draft *draft, Value value);

/* variants.c. Fills in the structure's variants and their numbers, in `arena`. The variants'
 * results are values of the draft. */
void variants_make(Draft *draft, Structure *structure, int effort, Arena *arena);

#endif
