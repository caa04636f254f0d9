/* What the fuzzers share. Each file of targets/ defines fuzz_one. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "scenario/case_file.h"

/* One input, and memory that lasts as long. */
typedef struct {
    Span text; /* not terminated */
    Arena *arena;
    Diagnostics *diagnostics;
    Buffer *output;
    Models *models; /* kept from one input to the next */
} Fuzz;

void fuzz_one(Fuzz *fuzz);

/* Aborts, so that the input is saved. */
void fuzz_require(bool holds, const char *claim);
/* Takes the first line off the text, and gives the model in that folder of cases/, or NULL. */
const npcwhy_model *fuzz_take_model(Fuzz *fuzz);
/* Explains the world's decision in every format, and checks that npcwhy_decide agrees. */
void fuzz_decide(Fuzz *fuzz, npcwhy_world *world, npcwhy_state *state);
/* Loads a model, which must give errors or else decide in a few worlds. */
void fuzz_model(Fuzz *fuzz, Span json);

#endif
