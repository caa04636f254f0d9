/* `mutate`: which edits of a model the cases catch, with a case for each that they miss. */
#ifndef ANALYZE_MUTATE_MUTATE_H
#define ANALYZE_MUTATE_MUTATE_H

#include "analyze/mutant.h"
#include "platform/folder.h"
#include "platform/progress.h"
#include "scenario/case_file.h"

typedef struct {
    const npcwhy_model *model;
    EditResult *results;
    int count;
    int totals[EDIT_VERDICT_COUNT];
    Sentences bounds; /* what limits "equivalent" */
} Mutation;

/* What some cases catch of one model's edits. */
typedef struct {
    const npcwhy_model *model;
    Edits edits;
    int *catchers;
} Catches;

/* Judges every edit. */
Mutation mutate(const Catches *catches, const Progress *progress, Arena *arena);

typedef struct {
    Catches *models; /* in the order of first use */
    int count;
    int sweeps; /* cases that hold no snapshot */
} Gathering;

Gathering gather_catches(Paths files, const Overrides *overrides, Models *models,
                         const Progress *progress, Arena *arena, Diagnostics *diagnostics);

#endif
