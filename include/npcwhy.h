/* npcwhy: decide, and explain, what a game NPC does next. The manual is npcwhy(3).
 *
 * A model is immutable, and any number of threads may share it. A world holds inputs and working
 * memory: keep one for each thread. A state is what one NPC remembers between decisions.
 * The library never prints, exits or reads a clock. Times are seconds, and text is UTF-8. */
#ifndef NPCWHY_H
#define NPCWHY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(NPCWHY_BUILDING)
#define NPCWHY_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define NPCWHY_API __attribute__((visibility("default")))
#else
#define NPCWHY_API
#endif

#define NPCWHY_VERSION "1.1.0"

/* No such handle; no action; no target. Every other handle is a number from 0. */
#define NPCWHY_NONE (-1)

/* The longest target id, in bytes, without its terminator. */
#define NPCWHY_TARGET_ID_LIMIT 127

typedef struct npcwhy_model npcwhy_model;
typedef struct npcwhy_world npcwhy_world;
typedef struct npcwhy_state npcwhy_state;
typedef struct npcwhy_crowd npcwhy_crowd;
typedef struct npcwhy_errors npcwhy_errors;
typedef struct npcwhy_explanation npcwhy_explanation;

typedef enum npcwhy_result {
    NPCWHY_OK,
    NPCWHY_NO_MEMORY,
    NPCWHY_BAD_MODEL,
    NPCWHY_BAD_HANDLE,
    NPCWHY_BAD_VALUE,
    NPCWHY_MISSING_INPUT,
    NPCWHY_BAD_STATE
} npcwhy_result;

typedef enum npcwhy_status { NPCWHY_RUNNING, NPCWHY_DONE, NPCWHY_FAILED } npcwhy_status;

typedef enum npcwhy_reason {
    NPCWHY_REASON_NONE,
    NPCWHY_REASON_RULE,
    NPCWHY_REASON_RULE_BLOCKED,
    NPCWHY_REASON_BEST,
    NPCWHY_REASON_TIE,
    NPCWHY_REASON_STILL_BEST,
    NPCWHY_REASON_WITHIN_MARGIN,
    NPCWHY_REASON_HELD,
    NPCWHY_REASON_OUTSCORED,
    NPCWHY_REASON_FIRST,
    NPCWHY_REASON_FALLBACK,
    NPCWHY_REASON_COMMITTED,
    NPCWHY_REASON_STEP,
    NPCWHY_REASON_INITIAL,
    NPCWHY_REASON_TRANSITION,
    NPCWHY_REASON_STAY,
    NPCWHY_REASON_PLAN,
    NPCWHY_REASON_GOAL_MET,
    NPCWHY_REASON_NO_PLAN,
    NPCWHY_REASON_PLAN_CAPPED,
    NPCWHY_REASON_ALL,
    NPCWHY_REASON_TRY,
    NPCWHY_REASON_COUNT
} npcwhy_reason;

typedef enum npcwhy_change {
    NPCWHY_CHANGE_IDLE,
    NPCWHY_CHANGE_START,
    NPCWHY_CHANGE_CONTINUE,
    NPCWHY_CHANGE_RESTART,
    NPCWHY_CHANGE_SWITCH,
    NPCWHY_CHANGE_STOP,
    NPCWHY_CHANGE_COUNT
} npcwhy_change;

typedef enum npcwhy_release {
    NPCWHY_RELEASE_NONE,
    NPCWHY_RELEASE_DONE,
    NPCWHY_RELEASE_FAILED,
    NPCWHY_RELEASE_TARGET_LOST,
    NPCWHY_RELEASE_INELIGIBLE
} npcwhy_release;

typedef enum npcwhy_intent_verdict {
    NPCWHY_INTENT_NONE,
    NPCWHY_INTENT_ACCEPTED,
    NPCWHY_INTENT_MALFORMED,
    NPCWHY_INTENT_UNKNOWN,
    NPCWHY_INTENT_BAD_FIELD,
    NPCWHY_INTENT_NOT_ALLOWED
} npcwhy_intent_verdict;

/* The NPCWHY_VERSION that the library was built with, which may be later than the program's. */
NPCWHY_API const char *npcwhy_version(void);

/* Never NULL. */
NPCWHY_API const char *npcwhy_result_text(npcwhy_result result);
/* The words of the JSON output, or NULL for a number outside the enum. */
NPCWHY_API const char *npcwhy_reason_name(npcwhy_reason reason);
NPCWHY_API const char *npcwhy_change_name(npcwhy_change change);
NPCWHY_API const char *npcwhy_release_name(npcwhy_release release);
NPCWHY_API const char *npcwhy_intent_verdict_name(npcwhy_intent_verdict verdict);

/* ---- Models ---- */

/* `allocate` returns memory aligned as malloc's, or NULL. Without it, the library uses malloc and
 * free, and ignores `release`. An arena that frees all at once may leave just `release` NULL. */
typedef struct npcwhy_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory);
    void *context;
} npcwhy_allocator;

/* All zeros, or a NULL pointer to it, gives the defaults. */
typedef struct npcwhy_load_options {
    const char *file_name;      /* for messages; bases are found from its folder */
    npcwhy_allocator allocator; /* for the model and everything made from it */
} npcwhy_load_options;

typedef struct npcwhy_error {
    const char *message;
    int32_t line, column; /* from 1; 0 where the error has no place */
} npcwhy_error;

/* Copies what it needs of `json`. On NPCWHY_BAD_MODEL, *errors (unless `errors` is NULL) lists
 * the faults and must be freed; otherwise it is set to NULL. */
NPCWHY_API npcwhy_result npcwhy_model_load(const char *json, size_t length,
                                           const npcwhy_load_options *options, npcwhy_model **model,
                                           npcwhy_errors **errors);

/* Gives the text of a base and sets *length, or gives NULL if there is no such file. The text must
 * last until the next call, or until the load returns. `path` is what "extends" names, joined to
 * the folder of the file that names it, with slashes and with "." and ".." worked out. */
typedef const char *(*npcwhy_file_reader)(void *context, const char *path, size_t *length);

/* The same, for a model with "extends". It calls `read` once for each base. */
NPCWHY_API npcwhy_result npcwhy_model_load_with(const char *json, size_t length,
                                                const npcwhy_load_options *options,
                                                npcwhy_file_reader read, void *context,
                                                npcwhy_model **model, npcwhy_errors **errors);

/* Free a model's worlds, states, crowds and explanations first. Every free accepts NULL. */
NPCWHY_API void npcwhy_model_free(npcwhy_model *model);

NPCWHY_API int32_t npcwhy_errors_count(const npcwhy_errors *errors);
NPCWHY_API const npcwhy_error *npcwhy_errors_get(const npcwhy_errors *errors, int32_t index);
/* The file that an error is in, which may be a base. NULL if it has no place, or for a bad index.
 */
NPCWHY_API const char *npcwhy_errors_file(const npcwhy_errors *errors, int32_t index);
/* All of them as `file:line:column: message`, each with its source line and a caret. */
NPCWHY_API const char *npcwhy_errors_text(const npcwhy_errors *errors);
NPCWHY_API void npcwhy_errors_free(npcwhy_errors *errors);

/* Handles follow the order of the file. An unknown name gives NPCWHY_NONE. */
NPCWHY_API int32_t npcwhy_find_input(const npcwhy_model *model, const char *name);
NPCWHY_API int32_t npcwhy_find_param(const npcwhy_model *model, const char *name);
NPCWHY_API int32_t npcwhy_find_profile(const npcwhy_model *model, const char *name);
NPCWHY_API int32_t npcwhy_find_node(const npcwhy_model *model, const char *name);
NPCWHY_API int32_t npcwhy_find_cell(const npcwhy_model *model, const char *name);
NPCWHY_API int32_t npcwhy_find_event(const npcwhy_model *model, const char *name);
NPCWHY_API int32_t npcwhy_find_field(const npcwhy_model *model, int32_t list, const char *name);
/* The number that stands for a word of an enum input (`field` is NPCWHY_NONE) or target field. */
NPCWHY_API int32_t npcwhy_find_word(const npcwhy_model *model, int32_t input, int32_t field,
                                    const char *word);

NPCWHY_API int32_t npcwhy_input_count(const npcwhy_model *model);
/* The numbers in one row of a list, or NPCWHY_NONE if the input is not a list. Check it after a
 * reload, since npcwhy_set_targets reads that many for each row. */
NPCWHY_API int32_t npcwhy_field_count(const npcwhy_model *model, int32_t list);
NPCWHY_API int32_t npcwhy_node_count(const npcwhy_model *model);
NPCWHY_API int32_t npcwhy_param_count(const npcwhy_model *model);
NPCWHY_API int32_t npcwhy_profile_count(const npcwhy_model *model);
NPCWHY_API int32_t npcwhy_cell_count(const npcwhy_model *model);
NPCWHY_API int32_t npcwhy_event_count(const npcwhy_model *model);
/* NPCWHY_NONE unless `input` and `field`, as for npcwhy_find_word, name an enum. */
NPCWHY_API int32_t npcwhy_word_count(const npcwhy_model *model, int32_t input, int32_t field);
/* 1, or the number of the root's children where it has `"choose": "all"`. */
NPCWHY_API int32_t npcwhy_machine_count(const npcwhy_model *model);
/* Names live as long as the model. A bad handle gives NULL. */
NPCWHY_API const char *npcwhy_input_name(const npcwhy_model *model, int32_t input);
NPCWHY_API const char *npcwhy_field_name(const npcwhy_model *model, int32_t list, int32_t field);
NPCWHY_API const char *npcwhy_node_name(const npcwhy_model *model, int32_t node);
/* A node's bare name, which a game dispatches on: `walk` for `get food/walk`. */
NPCWHY_API const char *npcwhy_node_does(const npcwhy_model *model, int32_t node);
NPCWHY_API const char *npcwhy_param_name(const npcwhy_model *model, int32_t param);
NPCWHY_API const char *npcwhy_profile_name(const npcwhy_model *model, int32_t profile);
NPCWHY_API const char *npcwhy_cell_name(const npcwhy_model *model, int32_t cell);
NPCWHY_API const char *npcwhy_event_name(const npcwhy_model *model, int32_t event);
NPCWHY_API const char *npcwhy_word_name(const npcwhy_model *model, int32_t input, int32_t field,
                                        int32_t word);

/* ---- Describing a model ---- */

typedef enum npcwhy_input_type {
    NPCWHY_INPUT_NUMBER,
    NPCWHY_INPUT_INT,
    NPCWHY_INPUT_BOOL,
    NPCWHY_INPUT_ENUM,
    NPCWHY_INPUT_LIST
} npcwhy_input_type;

/* The range and the default are as npcwhy_set_input takes them: 0 or 1 for a bool, and a word's
 * number for an enum. For a list they are numbers of targets. */
typedef struct npcwhy_input_info {
    const char *unit; /* or NULL; it lives as long as the model */
    double minimum, maximum;
    double step;          /* as declared, or else the one that npcwhy(5) gives for the range */
    double default_value; /* 0 unless `has_default` */
    npcwhy_input_type type;
    uint8_t has_default;
    uint8_t clamps; /* a value outside the range is moved into it, not refused */
} npcwhy_input_info;

typedef enum npcwhy_cell_kind { NPCWHY_CELL_LATCH, NPCWHY_CELL_TRACE } npcwhy_cell_kind;

/* Each of these writes its last argument only on NPCWHY_OK, and gives NPCWHY_BAD_VALUE if that is
 * NULL. The first describes an input (`field` is NPCWHY_NONE), or a field of a list. */
NPCWHY_API npcwhy_result npcwhy_describe_input(const npcwhy_model *model, int32_t input,
                                               int32_t field, npcwhy_input_info *info);
NPCWHY_API npcwhy_result npcwhy_describe_cell(const npcwhy_model *model, int32_t cell,
                                              npcwhy_cell_kind *kind);
/* The default is the declared value. A number with no range runs from -DBL_MAX to DBL_MAX, with a
 * step of 0. */
NPCWHY_API npcwhy_result npcwhy_describe_param(const npcwhy_model *model, int32_t param,
                                               npcwhy_input_info *info);
/* The value under a profile, or with NPCWHY_NONE the declared one. */
NPCWHY_API npcwhy_result npcwhy_param_value(const npcwhy_model *model, int32_t param,
                                            int32_t profile, double *value);

/* ---- Worlds ---- */

/* Inputs and params start at the model's defaults. NULL means no memory. */
NPCWHY_API npcwhy_world *npcwhy_world_create(const npcwhy_model *model);
NPCWHY_API void npcwhy_world_free(npcwhy_world *world);

/* A bool is 0 or 1, and a word is its number. A value that is refused unsets the input, so that
 * no decision is ever made on a stale one. */
NPCWHY_API npcwhy_result npcwhy_set_input(npcwhy_world *world, int32_t input, double value);
/* Takes a float as the decimal that it was typed as: 0.95f is 0.95, not 0.949999988. */
NPCWHY_API npcwhy_result npcwhy_set_input_float(npcwhy_world *world, int32_t input, float value);
/* One value for each input, by handle. The entry of a list is ignored. */
NPCWHY_API npcwhy_result npcwhy_set_inputs(npcwhy_world *world, const double *values);
/* `fields` holds `count` rows, each with the list's fields by handle. Both arrays are borrowed
 * until the list is next set. Ids must differ from one another. */
NPCWHY_API npcwhy_result npcwhy_set_targets(npcwhy_world *world, int32_t list, int32_t count,
                                            const char *const *ids, const double *fields);
NPCWHY_API npcwhy_result npcwhy_set_param(npcwhy_world *world, int32_t param, double value);
/* Resets every param, then applies the profile unless it is NPCWHY_NONE. */
NPCWHY_API npcwhy_result npcwhy_set_profile(npcwhy_world *world, int32_t profile);
/* An event stays set until it is replaced or cleared with NPCWHY_NONE. */
NPCWHY_API npcwhy_result npcwhy_set_event(npcwhy_world *world, int32_t event);
/* Reads a proposer's raw reply, which stays set until it is replaced or cleared with NULL.
 * A bad reply is no error: the decision rejects it. This allocates while it parses. */
NPCWHY_API npcwhy_result npcwhy_set_intent(npcwhy_world *world, const char *reply, size_t length);

/* The first input that has no value, and so causes NPCWHY_MISSING_INPUT; or NPCWHY_NONE. */
NPCWHY_API int32_t npcwhy_missing_input(const npcwhy_world *world);

/* ---- States ---- */

/* No current action, no cooldowns, empty memory. NULL means no memory. */
NPCWHY_API npcwhy_state *npcwhy_state_create(const npcwhy_model *model);
NPCWHY_API void npcwhy_state_free(npcwhy_state *state);
NPCWHY_API void npcwhy_state_reset(npcwhy_state *state);
NPCWHY_API npcwhy_result npcwhy_state_copy(npcwhy_state *destination, const npcwhy_state *source);

/* Makes `action` current in its machine, running, and its groups with it. `target` is an id, or
 * NULL for an action without targets. NPCWHY_NONE leaves every machine with no action. */
NPCWHY_API npcwhy_result npcwhy_state_set_current(npcwhy_state *state, int32_t action,
                                                  const char *target, double elapsed);
/* How the game reports that the current action ended. */
NPCWHY_API npcwhy_result npcwhy_state_set_status(npcwhy_state *state, int32_t machine,
                                                 npcwhy_status status);
NPCWHY_API npcwhy_result npcwhy_state_set_cooldown(npcwhy_state *state, int32_t node,
                                                   double seconds);
/* The same for a cooldown per target. NPCWHY_BAD_STATE if as many other targets are resting as it
 * remembers. */
NPCWHY_API npcwhy_result npcwhy_state_set_target_cooldown(npcwhy_state *state, int32_t node,
                                                          const char *target, double seconds);
NPCWHY_API npcwhy_result npcwhy_state_set_cell(npcwhy_state *state, int32_t cell, double value);
NPCWHY_API int32_t npcwhy_state_action(const npcwhy_state *state, int32_t machine);
/* Runs the state's timers on, by `seconds` rounded to a microsecond. Thirty steps of 1.0 / 30 so
 * fall short of a second: keep the game's clock in whole microseconds, and pass its differences. */
NPCWHY_API npcwhy_result npcwhy_state_advance(npcwhy_state *state, double seconds);

/* Writes the state as JSON, by name, so that it outlives an edit of the model. Like snprintf,
 * it writes at most `capacity` bytes with the terminator, and gives the full length in *length. */
NPCWHY_API npcwhy_result npcwhy_state_save(const npcwhy_state *state, char *json, size_t capacity,
                                           size_t *length);
/* Restores all that fits the state's model, which may have been edited since. Malformed text gives
 * NPCWHY_BAD_STATE: the state is then unchanged, and `errors` is as for npcwhy_model_load. */
NPCWHY_API npcwhy_result npcwhy_state_restore(npcwhy_state *state, const char *json, size_t length,
                                              npcwhy_errors **errors);
/* What restoring that text leaves out: *parts is NULL if it all fits, or else has a message for
 * each part and must be freed. On NPCWHY_BAD_STATE it lists the errors instead. */
NPCWHY_API npcwhy_result npcwhy_state_left_out(const npcwhy_model *model, const char *json,
                                               size_t length, npcwhy_errors **parts);

/* ---- Decisions ---- */

typedef struct npcwhy_decision {
    int32_t action; /* a node, or NPCWHY_NONE */
    int32_t target; /* a row of the action's list, or NPCWHY_NONE */
    npcwhy_reason reason;
    npcwhy_change change;
} npcwhy_decision;

/* Depends on nothing but the world's inputs and `state`, and does not allocate. It writes one
 * decision for each machine, and the state that follows to `next`, which may be `state` or NULL. */
NPCWHY_API npcwhy_result npcwhy_decide(npcwhy_world *world, const npcwhy_state *state,
                                       npcwhy_decision *decisions, npcwhy_state *next);

/* More about the world's last decision; call them before any of its inputs is set again.
 * Each list is written up to `capacity`, and its full length is returned.
 * Exits come deepest first, and enters outermost first. */
NPCWHY_API int32_t npcwhy_last_exits(npcwhy_world *world, int32_t *nodes, int32_t capacity);
NPCWHY_API int32_t npcwhy_last_enters(npcwhy_world *world, int32_t *nodes, int32_t capacity);
NPCWHY_API int32_t npcwhy_last_plan(npcwhy_world *world, int32_t group, int32_t *nodes,
                                    int32_t capacity);
NPCWHY_API npcwhy_intent_verdict npcwhy_last_intent(npcwhy_world *world);

/* ---- Logs ---- */

/* Writes the world's last decision as a row for `npcwhy replay`: one line of JSON, with no line
 * ending, written as npcwhy_state_save writes. Call it before anything in the world is set again,
 * or it gives NPCWHY_BAD_STATE. `time` is the clock by which the game advances the state, up to
 * 1e12 either side of 0, and `npc` must not be blank. This allocates. */
NPCWHY_API npcwhy_result npcwhy_log_line(npcwhy_world *world, double time, const char *npc,
                                         char *json, size_t capacity, size_t *length);
/* The same for a row that gives an NPC's state. Write one after restoring a saved game, and on
 * starting to log in the middle of a game. */
NPCWHY_API npcwhy_result npcwhy_log_state(const npcwhy_state *state, double time, const char *npc,
                                          char *json, size_t capacity, size_t *length);

/* ---- Crowds ---- */

typedef enum npcwhy_type {
    NPCWHY_DOUBLE,
    NPCWHY_FLOAT, /* read as npcwhy_set_input_float reads it */
    NPCWHY_INT32,
    NPCWHY_UINT8,  /* a C or C++ bool too */
    NPCWHY_TARGETS /* npcwhy_targets, for a list */
} npcwhy_type;

/* One NPC's list, as for npcwhy_set_targets. */
typedef struct npcwhy_targets {
    const char *const *ids;
    const double *fields;
    int32_t count;
} npcwhy_targets;

/* Arrays by the NPC's number. All but `results` have an entry for each machine of each NPC, at
 * npc * machines + machine. The first two are required, and the others may be NULL. */
typedef struct npcwhy_crowd_output {
    uint8_t *results; /* an npcwhy_result: unless it is NPCWHY_OK, the NPC gets no action */
    int32_t *actions;
    int32_t *targets;
    uint8_t *reasons; /* an npcwhy_reason */
    uint8_t *changes; /* an npcwhy_change */
} npcwhy_crowd_output;

/* The states of `count` NPCs, in columns, and the working memory to decide for them. Keep one for
 * each thread. NULL means no memory, or a negative count. */
NPCWHY_API npcwhy_crowd *npcwhy_crowd_create(const npcwhy_model *model, int32_t count);
NPCWHY_API void npcwhy_crowd_free(npcwhy_crowd *crowd);
/* What all the NPCs share: params, the intent, and any input or event that has no column.
 * The crowd owns it. */
NPCWHY_API npcwhy_world *npcwhy_crowd_world(npcwhy_crowd *crowd);

/* As npcwhy_missing_input, but an input with a column is never missing. */
NPCWHY_API int32_t npcwhy_crowd_missing_input(const npcwhy_crowd *crowd);

/* NPC n's value is `n * stride` bytes past `values`, so a column may be a field in an array of
 * structs. A stride of 0 means a plain array. The column is borrowed until it is replaced, or
 * removed with NULL. */
NPCWHY_API npcwhy_result npcwhy_crowd_bind_input(npcwhy_crowd *crowd, int32_t input,
                                                 const void *values, npcwhy_type type,
                                                 size_t stride);
/* Each value is an event, or NPCWHY_NONE. */
NPCWHY_API void npcwhy_crowd_bind_event(npcwhy_crowd *crowd, const int32_t *events, size_t stride);

/* Decides for `count` NPCs from `first`, as npcwhy_decide would for each, and keeps the states that
 * follow. It does not allocate. An NPC with a bad input keeps its state, and fails alone. */
NPCWHY_API npcwhy_result npcwhy_crowd_decide(npcwhy_crowd *crowd, int32_t first, int32_t count,
                                             const npcwhy_crowd_output *output);
/* The same, but every state stays as it was. */
NPCWHY_API npcwhy_result npcwhy_crowd_preview(npcwhy_crowd *crowd, int32_t first, int32_t count,
                                              const npcwhy_crowd_output *output);

/* As npcwhy_state_advance, for `count` NPCs from `first`. */
NPCWHY_API npcwhy_result npcwhy_crowd_advance(npcwhy_crowd *crowd, int32_t first, int32_t count,
                                              double seconds);
NPCWHY_API npcwhy_result npcwhy_crowd_set_status(npcwhy_crowd *crowd, int32_t npc, int32_t machine,
                                                 npcwhy_status status);
/* These copy one NPC's state in or out: to spawn it, to save it, or to explain its decision. */
NPCWHY_API npcwhy_result npcwhy_crowd_set_state(npcwhy_crowd *crowd, int32_t npc,
                                                const npcwhy_state *state);
NPCWHY_API npcwhy_result npcwhy_crowd_get_state(const npcwhy_crowd *crowd, int32_t npc,
                                                npcwhy_state *state);

/* ---- Explanations ---- */

/* One line of the table: a node, or one target of an action. */
typedef struct npcwhy_row {
    const char *name;    /* `attack`, or `attack:orc` */
    const char *from;    /* where the score comes from, or "" */
    const char *verdict; /* what became of it, with the numbers */
    const char *cause;   /* why it is excluded, or NULL */
    double score;        /* the final score, where `scored` */
    int32_t node;
    int32_t target; /* a row of the action's list, or NPCWHY_NONE */
    int32_t depth;  /* 0 for the root's children */
    uint8_t scored, chosen, current;
} npcwhy_row;

/* Makes the same decision as npcwhy_decide, and keeps every step of it. This allocates. */
NPCWHY_API npcwhy_result npcwhy_explain(npcwhy_world *world, const npcwhy_state *state,
                                        npcwhy_explanation **explanation);
NPCWHY_API void npcwhy_explanation_free(npcwhy_explanation *explanation);

/* What these return lives as long as the explanation. A bad index gives NULL. */
NPCWHY_API const npcwhy_decision *npcwhy_explanation_decision(const npcwhy_explanation *explanation,
                                                              int32_t machine);
NPCWHY_API npcwhy_release npcwhy_explanation_release(const npcwhy_explanation *explanation,
                                                     int32_t machine);
NPCWHY_API const char *npcwhy_explanation_summary(const npcwhy_explanation *explanation);
NPCWHY_API int32_t npcwhy_explanation_row_count(const npcwhy_explanation *explanation);
NPCWHY_API const npcwhy_row *npcwhy_explanation_row(const npcwhy_explanation *explanation,
                                                    int32_t index);

#ifdef __cplusplus
}
#endif

#endif
