/* Model files, each loaded once however many cases name it. A model's path is the name of its
 * source. */
#ifndef SCENARIO_MODELS_H
#define SCENARIO_MODELS_H

#include "runtime/runtime.h"

typedef struct LoadedModel LoadedModel;

typedef struct {
    Arena arena;
    Names paths; /* as written and as resolved */
    LoadedModel **by_path;
    LoadedModel **loaded;
    int count;
} Models;

Models models_make(void);
void models_release(Models *models);

/* NULL after reporting. A broken model's own errors are reported the first time only. */
const npcwhy_model *models_load(Models *models, const char *path, Diagnostics *diagnostics);
/* `path` itself, or the model.json in it if it is a folder. */
const char *models_file_of(const char *path, Arena *arena);
/* The nearest model.json in `folder` or above it, or NULL. */
const char *models_find_nearest(const Models *models, const char *folder, Arena *arena);

/* One world for each model, shared by all callers: apply a case to it before deciding. */
npcwhy_world *models_world(Models *models, const npcwhy_model *model);

#endif
