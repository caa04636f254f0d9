/* Runs the z3 program, if it is on the path. */
#ifndef ANALYZE_SEARCH_Z3_H
#define ANALYZE_SEARCH_Z3_H

#include "analyze/search/tape.h"

typedef enum { Z3_MISSING, Z3_UNKNOWN, Z3_UNSATISFIABLE, Z3_SATISFIABLE } Z3Answer;

/* A glance is a fraction of the steps: enough to see that a question is plainly unsatisfiable. */
typedef enum { Z3_LINEAR, Z3_NONLINEAR, Z3_LINEAR_GLANCE } Z3Manner;

/* On Z3_SATISFIABLE it writes its solution into the dimensions of `point`, to be replayed. */
Z3Answer z3_ask(const Tape *tape, Z3Manner manner, double *point);

#endif
