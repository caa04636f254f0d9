/* The inside of a CaseReader, shared by the readers of JSON and of CSV. */
#ifndef SCENARIO_CASE_READER_H
#define SCENARIO_CASE_READER_H

#include "scenario/case_file.h"
#include "scenario/lines.h"

typedef enum {
    CASE_KEY_MODEL,
    CASE_KEY_NAME,
    CASE_KEY_PROFILE,
    CASE_KEY_EVENT,
    CASE_KEY_INTENT,
    CASE_KEY_CURRENT,
    CASE_KEY_MEMORY,
    CASE_KEY_COOLDOWNS,
    CASE_KEY_TIMERS,
    CASE_KEY_RETRIES,
    CASE_KEY_REPEATS,
    CASE_KEY_STACK,
    CASE_KEY_DT,
    CASE_KEY_EXPECT,
    CASE_KEY_SWEEP,
    CASE_KEY_STEPS,
    CASE_KEY_SIMULATE,
    CASE_KEY_GOLDEN,
    CASE_KEY_WORLD, /* from here on, a key is not simply inherited */
    CASE_KEY_PARAMS,
    CASE_KEY_CASES,
    CASE_KEY_SCHEMA,
    CASE_KEY_GENERATED,
    CASE_KEY_COUNT,
} CaseKey;

extern const char *const case_keys[CASE_KEY_COUNT];

#define TOO_MANY_CASES "past the limit of 10 million cases or rows in one file"

/* The names of one file's cases. They are all that must be held of a file whose cases are read one
 * at a time, so they are packed: `Names` would take three times the memory. */
typedef struct {
    Buffer records;    /* for each name: how many cases have wanted it, and its terminated text */
    uint32_t *buckets; /* the offset of a name's text in `records`, or 0 */
    size_t bucket_count;
    int count;
} CaseNames;

CaseNames case_names_make(void);
void case_names_release(CaseNames *names);

void case_names_report_unknown(const CaseNames *names, const char *name, Place place,
                               Diagnostics *diagnostics);

/* A case, or an object that holds cases. */
typedef struct CaseLayer CaseLayer;
struct CaseLayer {
    CaseLayer *parent;
    const Json *json;
    const Json *members[CASE_KEY_COUNT];
    Case world;   /* the inputs down to here, for the last model that asked; NaN where missing */
    Arena *arena; /* holds the layer itself, its tree and its world */
    Arena child_memory; /* serves one child after another */
    size_t next_child;  /* where to look for it in the file */
};

struct CaseReader {
    Arena own;
    const Source *source;
    Overrides overrides; /* one that fails is dropped, so that it is reported once */
    Models *models;
    Arena *keep;  /* or NULL */
    Arena *arena; /* for the case that is being read */
    Arena before; /* a copy of it, from before that case */
    Diagnostics *diagnostics;
    CaseNames names;
    Case subject;     /* the case that was just read; it has no model if there was none */
    bool passed_over; /* what was just read is a case, but not the one wanted */
    bool has_given, failed, ended;
    LineReader lines; /* as far as the last case */
    /* The last answer of case_reader_model. */
    Buffer model_key;
    const npcwhy_model *model;
    /* In CSV. */
    struct CaseSheet *sheet;
    /* In JSON: the innermost object whose `cases` are being read, or NULL at the end. */
    JsonFile json;
    CaseLayer *layer;
};

/* The model at `path` from the file's folder, or the nearest if it is NULL; --model overrides
 * both. NULL on failure, which is reported once for a run of calls with the same path. */
const npcwhy_model *case_reader_model(CaseReader *reader, const char *path, Place place);

/* Readies `arena` for the next case. Unless cases are kept it is `scratch`, which is emptied. */
void case_reader_begin(CaseReader *reader, Arena *scratch);

/* The steps of reading a case, in order. The format reads the world into case_without_inputs, and
 * the params after the profile. */

/* NULL if the case is not the one wanted. With no name and no default, a case is numbered. */
const char *case_reader_read_name(CaseReader *reader, CaseLayer *layer, const char *default_name);
/* A blank case, with NaN for each input that has no default. */
Case case_without_inputs(const npcwhy_model *model, Arena *arena);
void case_reader_read_profile(CaseReader *reader, CaseLayer *layer, Case *subject);
/* All that follows the params, and then the assignments of the command line. */
void case_reader_read_rest(CaseReader *reader, CaseLayer *layer, Case *subject);
/* Reports, at `world`, the inputs that are still missing, and makes this the case just read. */
void case_reader_finish(CaseReader *reader, const Case *subject, Place world);

/* Fills one list of a case, a target at a time. */
typedef struct {
    const Input *type;
    CaseList *list;
    Names ids;
    Arena *arena;
    Diagnostics *diagnostics;
} ListReader;

/* The list gets `count` rows; or none, after reporting that they are too many. */
ListReader list_reader_make(Case *subject, int input, int count, Place place, Arena *arena,
                            Diagnostics *diagnostics);
/* The caller sets the fields that are given between these two. A NULL id has been reported. */
void list_begin_target(ListReader *reader, int row, const char *id, Place id_place);
void list_end_target(const ListReader *reader, int row, Place place);
/* Does all three for a target in JSON. */
void list_read_target(ListReader *reader, int row, const Json *target);

/* `repair`, `attack:orc` or `nothing`; under an `all` root, several with commas between. */
const Json *current_from_text(const Model *model, const char *text, Arena *arena);

/* The two formats. To advance is to read one row or object; it gives false at the end. */
void case_json_open(CaseReader *reader);
bool case_json_advance(CaseReader *reader);
void case_json_close(CaseReader *reader);
void case_sheet_open(CaseReader *reader);
bool case_sheet_advance(CaseReader *reader);
void case_sheet_close(CaseReader *reader);

#endif
