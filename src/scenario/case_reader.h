/* Reads cases from a JSON tree. The rows of a CSV file are made into such trees. */
#ifndef SCENARIO_CASE_READER_H
#define SCENARIO_CASE_READER_H

#include "scenario/case_file.h"

enum { CASE_KEY_COUNT = 19 };
extern const char *const case_keys[CASE_KEY_COUNT];

typedef struct {
    const Source *source;
    Overrides overrides; /* one that fails is dropped, so that it is reported once */
    Models *models;
    Arena *arena;
    Diagnostics *diagnostics;
    Cases *cases;
    Names names;
    int *name_uses;
    /* The last answer of case_reader_model. */
    const char *model_key;
    const npcwhy_model *model;
} CaseReader;

/* The model at `path` from the file's folder, or the nearest if it is NULL; --model overrides
 * both. NULL on failure, which is reported once for a run of calls with the same path. */
const npcwhy_model *case_reader_model(CaseReader *reader, const char *path, Place place);

/* Appends the case, or the cases that it holds. Without a name, a lone case is `default_name`.
 * With NULL for `model`, each case has the model that its keys give. */
void case_reader_read(CaseReader *reader, const Json *json, const npcwhy_model *model,
                      const char *default_name);

/* `repair`, `attack:orc` or `nothing`; under an `all` root, several with commas between. */
const Json *current_from_text(const Model *model, const char *text, Arena *arena);

void case_reader_read_csv(CaseReader *reader);

#endif
