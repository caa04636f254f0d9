/* A program compiled for running many times, one value at a time. It does to a frame what
 * program_run does, except that it leaves out the values that fusing absorbs. */
#ifndef PROGRAM_ROUTINE_H
#define PROGRAM_ROUTINE_H

#include "program/fusion.h"

typedef struct {
    const uint32_t *code;
} Routine;

/* `readers` is as for program_fuse. Check the arena afterwards. */
Routine routine_compile(const Graph *graph, Program program, const int *readers, Arena *arena);

void routine_run(Routine routine, double *frame);

#endif
