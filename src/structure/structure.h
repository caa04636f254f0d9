/* A decision in the shape that a programmer would give it, for games. The flat program works out
 * every branch of every group. This one is made from the same rules, and works out only what it
 * needs:
 *
 *     variant   a machine's program for one current action, or a range of them. What is running is
 *               a constant there, so most of the flat program has folded away (variants.c)
 *     arm       what only one side of a condition needs, and is skipped on the other (statements.c)
 *     region    what several arms or variants need. It is called, and runs at most once in a
 *               decision (terms.c)
 *     ranking   one search for the highest score among a group's options
 *     array     the options' scores as they are while none runs, which all the variants' rankings
 *               share. Like steps of them run side by side, in vector lanes (packs.c)
 *
 * It runs on the same frame as the flat program: its values are added to the model's graph. */
#ifndef STRUCTURE_STRUCTURE_H
#define STRUCTURE_STRUCTURE_H

#include "program/fusion.h"
#include "select/record.h"

/* A statement's kind is a FusedKind, or one of these. Its operands are a, b, c, d and e. */
typedef enum {
    STATEMENT_IF_EQUAL = FUSED_NOTHING, /* result = a == b ? c : d; in the order of FusedKind */
    STATEMENT_IF_LESS,
    STATEMENT_IF_LESS_EQUAL,
    /* A jump first copies a to the result. It only goes forwards, to statement b, which ends an arm
     * that holds it. */
    STATEMENT_JUMP,
    STATEMENT_JUMP_IF,     /* c */
    STATEMENT_JUMP_UNLESS, /* c */
    STATEMENT_SWITCH,      /* goes to the a'th of the jumps that follow it */
    STATEMENT_CALL,        /* region a, which starts at statement b */
    STATEMENT_RETURN,      /* from region a */
    STATEMENT_RANK,        /* the b entries that follow it, into the slots from the result on */
    STATEMENT_RANK_ARRAY,  /* the same, in place of those of array c */
    STATEMENT_ENTRY,       /* by EntryPart, with its position as a number; the result is its node */
    STATEMENT_ARRAY,       /* runs the packs of array a */
    STATEMENT_STAGE,       /* a */
    STATEMENT_UNPACK, /* the selection a: the result is its action, b its target and c its reason */
    STATEMENT_STOP,
} StatementKind;

/* Numbers are named by their position in the frame. */
typedef struct Statement {
    uint32_t kind, result, operands[MOST_FUSED_OPERANDS];
} Statement;

/* A ranking with more entries has an array. */
enum { MOST_PLAIN_ENTRIES = 4 };

static inline uint32_t entry_count(const Statement *ranking) {
    return ranking->operands[1];
}

/* ---- Arrays ---- */

/* The widest vector. A pack's count is a multiple of it, and the spare lanes hold anything. */
enum { PACK_LANES = 8 };

/* A pack's kind is a FusedKind, or one of these. */
enum {
    PACK_EVEN_RAMP = FUSED_NOTHING, /* a ramp whose two limits are each one number for all lanes */
    PACK_GATHER,                    /* copies from all over the frame */
    PACK_NEAR_GATHER,               /* the same, from the NEAR_LANES numbers that start at a */
};

enum { NEAR_LANES = 32 };

/* One step, in each of `count` lanes. Its result and its operands are each that many numbers, side
 * by side in the frame. */
typedef struct {
    uint8_t kind, operation;
    uint32_t count, result, operands[MOST_FUSED_OPERANDS];
    const int64_t *sources; /* of a gather: for each lane, its distance from a */
} Pack;

typedef struct {
    Pack *packs;
    int pack_count;
    int count;                 /* of entries */
    uint32_t competes, scores; /* as a pack's operands are */
    const Value *targets;
    const int *nodes;
    uint32_t ranked; /* room in the frame for a ranking to work in */
} Array;

/* What each build of packs_kernel.h offers. `rank` is given a STATEMENT_RANK_ARRAY. */
typedef struct {
    void (*run)(const Array *array, double *frame);
    void (*rank)(const Array *array, const Statement *ranking, double *frame);
} PackKernel;

PackKernel pack_kernel_portable(void);
PackKernel pack_kernel_avx2(void);
PackKernel pack_kernel_avx512(void);

/* ---- The whole ---- */

typedef struct Variant {
    Value *results; /* by Result */
    int result_count;
    int start; /* its first statement */
} Variant;

typedef struct Structure {
    const Statement *statements;
    int statement_count, region_count;
    Variant *variants;
    int variant_count;
    int **variant_numbers; /* for each machine, by variant_key */
    Stage *stages;
    int stage_count;
    Array *arrays;
    int array_count;
    PackKernel kernel;
} Structure;

static inline int variant_key(const MachineLayout *machine, int action, bool has_ended) {
    return 2 * (action < 0 ? 0 : action - machine->root + 1) + has_ended;
}

static inline int variant_key_count(const Model *model, const MachineLayout *machine) {
    return variant_key(machine, model->nodes[machine->root].end, false);
}

/* `graph` holds `flat`, whose slots were the first that it was given. `effort` bounds the variants'
 * size, as a multiple of the flat program's. False when the graph's arena fails. */
bool structure_build(Structure *structure, Graph *graph, const Record *flat, int effort);

/* Enough for a variant of each action, in all but the largest models. */
enum { STRUCTURE_USUAL_EFFORT = 32 };

#endif
