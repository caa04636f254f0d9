/* What columns.c compiles a program to, and what each build of columns_kernel.h offers it. */
#ifndef PROGRAM_COLUMNS_STEP_H
#define PROGRAM_COLUMNS_STEP_H

#include "program/columns.h"

/* A step is an Operation, or this: a select among truths, which serves for all logic. */
enum { STEP_LOGIC = OPERATION_SELECT + 1 };

/* Which of a step's two numbers are the same in every lane, and so are held only once. */
enum { SHARED_LEFT = 1, SHARED_RIGHT = 2 };

/* A truth is a position in an array of LaneSets, and a number a position in an array of doubles. */
typedef struct {
    uint8_t kind, shared;
    uint32_t result, condition, left, right;
} Step;

typedef struct {
    void (*run)(const Step *steps, int count, double *numbers, LaneSet *truths);
    LaneSet (*widen)(double *column, const void *items, npcwhy_type type, const GraphNode *slot);
    void (*narrow)(void *items, npcwhy_type type, const double *column);
} Kernel;

#if defined(__x86_64__)
#define COLUMNS_ON_X86
Kernel kernel_avx2(void);
Kernel kernel_avx512(void);
#endif
Kernel kernel_portable(void);

#endif
