/* Writes new values of params into a model's files, and changes no other byte of them. */
#ifndef SCENARIO_PARAM_EDITS_H
#define SCENARIO_PARAM_EDITS_H

#include "model/model.h"
#include "platform/folder.h"

typedef struct {
    const Model *model;
    int profile; /* that takes the values; or -1 for the params' own */
    const Setting *settings;
    int count;
} ParamEdits;

/* The files that they go to: those that give the values today, or else the model's own. */
Paths param_edits_files(ParamEdits edits, Arena *arena);
/* No file is touched until all are ready, and none that has changed since the model was loaded; nor
 * any, if the model or a nearby heir of one of them would no longer load. False after reporting. */
bool param_edits_write(ParamEdits edits, Arena *arena, Diagnostics *diagnostics);

#endif
