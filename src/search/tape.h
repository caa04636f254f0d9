/* A tape is one question, cut out of a space's graph and simplified for the ranges that it is
 * asked over. The sampler, the solver and Z3 all work from it.
 *
 * Every operand comes before its result. Values are numbered by the question's shape alone, so
 * no choice that a search makes depends on how the C compiler ordered the calls that built it.
 * ABSOLUTE and LESS_EQUAL are rewritten away, and so is EQUAL between two fractions: that way
 * one comparison and its opposite share a value. */
#ifndef SEARCH_TAPE_H
#define SEARCH_TAPE_H

#include "search/space.h"

typedef struct {
    Operation operation;
    Value operands[3];
    bool truth;
    bool whole; /* a whole number, unless it is not finite */
    /* It is within this of a nine-place decimal, unless it is not finite. Infinite if unknown. */
    double grid_error;
    /* Of a slot. One that a planner fills has the dimension -1. */
    int dimension, places;
    Value original; /* in the space's graph */
    bool feeds_planner;
    int round_places; /* at which about ten values span its range */
} TapeStep;

typedef struct {
    const Space *space;
    Value truth; /* in the space's graph */
    TapeStep *steps;
    Interval *ranges; /* of each value, over the whole question */
    int count;
    Value goal;   /* the truth and the lemmas, as a value of the tape */
    Value *slots; /* the free variables */
    int slot_count;
    Value *actions; /* the first decision's, where a second starts from them */
    int action_count;
    /* The values that read value v are readers[first_reader[v]] to before first_reader[v + 1]. */
    Value *readers;
    int *first_reader;
    bool has_plan; /* some slot is a planner's */
} Tape;

/* A set of small whole numbers, such as the values that are to be worked out again. */
typedef struct {
    uint64_t *words;
    int word_count;
} Worklist;

static inline Worklist worklist_make(int count, Arena *arena) {
    return (Worklist){ARENA_NEW(arena, uint64_t, count / 64 + 1), count / 64 + 1};
}

static inline void worklist_add(Worklist list, int item) {
    list.words[(unsigned)item / 64] |= (uint64_t)1 << (unsigned)item % 64;
}

static inline void worklist_add_readers(Worklist list, const Tape *tape, Value value) {
    for (int index = tape->first_reader[value]; index < tape->first_reader[value + 1]; index++) {
        worklist_add(list, tape->readers[index]);
    }
}

/* Removes and gives the lowest item from `from` up, or the highest from `from` down; or -1. */
static inline int worklist_take(Worklist list, int from, int direction) {
    const unsigned bit = (unsigned)from % 64;
    uint64_t mask = direction > 0 ? UINT64_MAX << bit : UINT64_MAX >> (63 - bit);
    for (int word = from / 64; word >= 0 && word < list.word_count; word += direction) {
        const uint64_t items = list.words[word] & mask;
        if (items) {
            const int found = direction > 0 ? __builtin_ctzll(items) : 63 - __builtin_clzll(items);
            list.words[word] ^= (uint64_t)1 << found;
            return 64 * word + found;
        }
        mask = UINT64_MAX;
    }
    return -1;
}

Tape tape_compile(const Space *space, Value truth, Arena *arena);

/* interval_apply, but it knows that a value is equal to itself. */
Interval tape_apply(const TapeStep *step, const Interval *ranges);

/* Interval arithmetic backwards. The range holds every value of operand `index` that can give a
 * result in `result`, with the operands in their ranges. It may reach outside that operand's own
 * range. */
Interval narrow_operand(const TapeStep *step, int index, Interval result,
                        const Interval operands[3]);

/* Finite, and small enough that its rounding errors are worth bounding. The score of an option that
 * is out of the running is not. */
static inline bool is_moderate(Interval range) {
    return !range.nan && range.low > -1e15 && range.high < 1e15;
}

/* The most that one rounding moves a number of this range. */
double rounding_error(Interval range);

/* For a comparison of values on the grid: the most that their difference is off it. Otherwise
 * infinite. A difference that is on the grid is either at most 0 or at least 1e-9. */
double tape_comparison_error(const Tape *tape, const TapeStep *comparison);

#endif
