/* A case: all that one decision depends on, as plain data. With it come the names that users give
 * to its numbers and to decisions (case.c), and its form in JSON (case_json.c). */
#ifndef SCENARIO_CASE_H
#define SCENARIO_CASE_H

#include "base/json.h"
#include "model/node_names.h"
#include "platform/memory.h"
#include "runtime/runtime.h"

typedef struct Expect Expect;

typedef struct {
    int count;
    const char **ids;
    double *fields; /* row after row */
} CaseList;

typedef enum { CASE_SNAPSHOT, CASE_SWEEP, CASE_TIMELINE, CASE_SIMULATION } CaseKind;

/* What a case's golden holds: all that `explain` prints, or one line for each decision. */
typedef enum { FORM_TABLE, FORM_DECISIONS, FORM_COUNT } GoldenForm;

extern const char *const golden_form_names[FORM_COUNT];

/* The cases of a file share storage, so change only what case_copy or case_blank gave you. */
typedef struct {
    const char *name; /* never NULL in a case that was read */
    Place place;
    int line;
    const npcwhy_model *model;
    double *inputs;                       /* for each input; a list's entry is its length */
    CaseList *lists;                      /* for each input */
    double *params;                       /* after the profile and the overrides */
    bool *own_params;                     /* for each: the case, or --set, has overridden it */
    int profile;                          /* or -1 */
    int event;                            /* or -1 */
    const char *intent;                   /* the raw reply, or NULL */
    npcwhy_state *state;                  /* with `dt` already passed */
    const Expect *expect;                 /* or NULL */
    const Json *sweep, *steps, *simulate; /* or NULL */
    GoldenForm golden;
    bool is_boundary_row; /* it has the mark of `boundaries`, so its expect only records a decision
                           */
} Case;

/* `sweep` together with `steps` or `simulate` is a timeline or a simulation, tuned. */
CaseKind case_kind(const Case *subject);

/* Inputs at their defaults, or else their minimums; empty lists; no current action; no name. */
Case case_blank(const npcwhy_model *model, Arena *arena);
Case case_copy(const Case *subject, Arena *arena);
/* A copy of the snapshot alone, which outlives its file: it owns its name, its reply and its
 * targets' ids, which case_copy only borrows, and has no place, expect or steps. */
Case case_keep(const Case *snapshot, Arena *arena);
/* Gives a list `count` rows, with the ids and fields left for the caller to fill. */
CaseList *case_resize_list(Case *subject, int input, int count, Arena *arena);
/* Gives a list storage that no other case shares. */
void case_own_list(Case *subject, int input, Arena *arena);
/* Resets every param, then applies the profile unless it is -1. */
void case_set_profile(Case *subject, int profile);

/* Sets all of the world, which borrows the case's lists: apply again after changing the case. */
void case_apply(const Case *subject, npcwhy_world *world);

typedef enum { VARIABLE_INPUT, VARIABLE_PARAM, VARIABLE_FIELD } VariableKind;

/* One number of a case that can be named: an input, a param or `enemies.orc.distance`. */
typedef struct {
    VariableKind kind;
    int index;         /* of the input, the param or the list */
    int row, field;    /* of a VARIABLE_FIELD */
    const Input *type; /* NULL for a param that may be any number */
} Variable;

static inline Variable variable_of_param(const Model *model, int param) {
    return (Variable){VARIABLE_PARAM, param, .type = model->params[param].type};
}

typedef struct {
    int list;
    Span id, field_name;
    int field; /* or -1 if the list has none of that name */
} FieldPath;

/* False unless the name has the form LIST.ID.FIELD, with a list of the model. Any of the three may
 * hold dots. */
bool field_path_find(const Model *model, Span name, FieldPath *path);

/* The row of the target with this id, or -1 after reporting. */
int case_require_row(const CaseList *list, Span id, Place place, Diagnostics *diagnostics);

/* False after reporting. A whole list is no variable. */
bool variable_find(const Case *subject, Span name, Place place, Variable *variable,
                   Diagnostics *diagnostics);
/* As the model spells it. */
const char *variable_name(const Case *subject, Variable variable, Arena *arena);

/* A key of a world as it is written, unless it uses a former name: then as the model spells it. */
const char *world_key_name(const Model *model, const char *key, Arena *arena);
/* Reports each key that is another name for an earlier key's input or field. */
void variables_refuse_twice(const Model *model, const Json *object, Diagnostics *diagnostics);

/* Where the case keeps it, to read or to set. */
static inline double *variable_value(const Case *subject, Variable variable) {
    if (variable.kind == VARIABLE_FIELD) {
        const int width = subject->model->model.inputs[variable.index].field_names.count;
        return &subject->lists[variable.index].fields[variable.row * width + variable.field];
    }
    return &(variable.kind == VARIABLE_INPUT ? subject->inputs : subject->params)[variable.index];
}

/* Sets it in the case, and in a world that the case has been applied to. */
void variable_set(Case *subject, Variable variable, double value, npcwhy_world *world);

/* Reads a value as people type it. False after reporting. */
bool variable_read_text(const Case *subject, Variable variable, Span text, Place place,
                        double *value, Diagnostics *diagnostics);
/* The NAME of `NAME=VALUE`. Either side may hold "=" too. */
Span assignment_name(const Model *model, const char *assignment);
/* Carries out `NAME=VALUE`. */
bool case_assign(Case *subject, const char *assignment, Diagnostics *diagnostics);

/* What a user names as a decision: `repair`, `attack:orc` or `nothing`. A group stands for any of
 * its actions, and with no target, any target matches. */
typedef struct {
    int node;           /* -1 is nothing */
    const char *target; /* an id, or NULL */
} Choice;

/* True for nothing, none, null, "-" and no text, unless a node has that name. */
bool means_nothing(const Model *model, Span name);

/* False after reporting. */
bool choice_read(const Model *model, Span name, Place place, Choice *choice, Arena *arena,
                 Diagnostics *diagnostics);
bool choice_matches(const Model *model, Choice choice, int action, const char *target);
const char *choice_name(const Model *model, Choice choice, Arena *arena);

/* The same in an `expect`, a log or a simulation, where a repeated name stands for any node that
 * has it. */
typedef struct {
    Choice choice;    /* with the first of the nodes */
    const char *name; /* NULL for the name of that node */
    const int *nodes; /* only if there are several */
    int count;        /* of those */
} Pattern;

/* False after reporting. */
bool pattern_read(const Model *model, Span name, Place place, Pattern *pattern, Arena *arena,
                  Diagnostics *diagnostics);
/* For just this choice, even if its name also stands for other nodes. */
Pattern pattern_of(const Model *model, Choice choice, Arena *arena);
bool pattern_matches(const Model *model, const Pattern *pattern, int action, const char *target);
const char *pattern_name(const Model *model, const Pattern *pattern, Arena *arena);
bool pattern_has_node(const Pattern *pattern, int node);

/* The choices that it stands for. There is at least one, which may be nothing. */
static inline int pattern_size(const Pattern *pattern) {
    return pattern->nodes ? pattern->count : 1;
}

static inline Choice pattern_choice(const Pattern *pattern, int index) {
    return pattern->nodes ? (Choice){pattern->nodes[index], pattern->choice.target}
                          : pattern->choice;
}

/* Both borrow the target. */
Choice state_choice(const npcwhy_state *state, int machine);
Choice world_choice(const npcwhy_world *world, int machine);

/* Each takes NULL as no change, and gives false after reporting. A list is replaced whole; a key
 * such as `enemies.orc.distance` changes one field. A null event or intent clears it. */
bool case_read_world(Case *subject, const Json *changes, Arena *arena, Diagnostics *diagnostics);
bool case_read_list(Case *subject, int input, const Json *targets, Arena *arena,
                    Diagnostics *diagnostics);
bool case_read_params(Case *subject, const Json *changes, Diagnostics *diagnostics);
bool case_read_event(Case *subject, const Json *event, Diagnostics *diagnostics);
bool case_read_intent(Case *subject, const Json *intent, Arena *arena, Diagnostics *diagnostics);

/* An object that reads back as the snapshot, with its name and expect where it has them.
 * `model_path` may be NULL; a reader takes it from the case file's folder. `sweep`, `steps` and
 * `simulate` are left out. */
Json case_to_json(const Case *subject, const char *model_path, Arena *arena);
void case_write_json(const Case *subject, const char *model_path, JsonWriter *writer,
                     const char *key);
/* The same without the inputs, fields and lists that are at their defaults. That suits an example,
 * but not a record of what happened, which must outlast a change of default. If `other` is not
 * NULL, a value stays unless that model would read its absence in the same way. */
Json case_to_brief_json(const Case *subject, const char *model_path, const Model *other,
                        Arena *arena);

#endif
