/* A model that has passed every check. All is in the order of the file, a missing number is -1,
 * and a missing expression is NULL. Each Names table numbers, and counts, the array beside it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/expression.h"
#include "model/files.h"

typedef struct {
    const char *name;
    Place place;
    double value;
    const Input *type; /* of a bool, or of a number with a range; otherwise NULL */
} Param;

/* Reads a value for it. False after reporting. */
bool param_read_json(const Param *param, const Json *json, double *value, Diagnostics *diagnostics);

/* As input_admit: the value to use, or NaN if it is refused. */
static inline double param_admit(const Param *param, double value) {
    if (param->type) {
        return input_admit(param->type, value);
    }
    return isfinite(value) ? value : NAN;
}

static inline bool param_is_bool(const Param *param) {
    return param->type && param->type->type == TYPE_BOOL;
}

/* A number in full, or true or false. */
NumberText param_text(const Param *param, double value);

typedef struct {
    int param;
    double value;
    Place place;
} Setting;

typedef struct {
    const char *name;
    Setting *settings;
    int setting_count;
} Profile;

/* Or NULL. */
static inline const Setting *profile_setting(const Profile *profile, int param) {
    for (int index = 0; index < profile->setting_count; index++) {
        if (profile->settings[index].param == param) {
            return &profile->settings[index];
        }
    }
    return NULL;
}

/* A value, an invariant or an assumption. */
typedef struct {
    const char *name;
    Place place;
    Expression *expression;
} Definition;

typedef enum {
    CURVE_POINTS_LINEAR,
    CURVE_POINTS_STEP,
    CURVE_POINTS_HERMITE,
    CURVE_LINEAR,
    CURVE_POLYNOMIAL,
    CURVE_LOGISTIC,
    CURVE_LOGIT,
    CURVE_NORMAL,
    CURVE_SINE,
} CurveKind;

/* A constant, or else an expression over params. */
typedef struct {
    double value;
    Expression *formula;
} CurveNumber;

typedef struct {
    CurveNumber x, y, in_slope, out_slope;
} CurvePoint;

typedef struct {
    const char *name;
    Place place;
    CurveKind kind;
    CurvePoint *points; /* a constant x is above every constant x before it */
    int point_count;
    CurveNumber slope, exponent, x_shift, y_shift;
    Expression **formulas; /* of all those numbers */
    int formula_count;
} Curve;

typedef enum { CELL_LATCH, CELL_TRACE } CellKind;

/* Its own expressions may name it directly, and then read what it held before this decision. */
typedef struct {
    const char *name;
    Place place;
    CellKind kind;
    Expression *on, *off, *dwell;              /* a latch; no `off` means `not on` */
    Expression *when, *set, *half_life, *keep; /* a trace; no `set` means 1 */
} Cell;

typedef struct {
    const char *name;
    Place place;
    Expression *when, *multiply, *floor, *ceiling;
} Modifier;

typedef struct {
    const char *name;
    Place place;
    Input *fields;
    Names field_names;
    /* For each field, its number in the model's intent_fields, or -1 for text. */
    int *shared_fields;
} Intent;

typedef struct {
    const char *name;
    Place place;
    Expression *when;
    int action, otherwise; /* `do` and `else`: children of the rule's group */
} Rule;

typedef enum { TRANSITION_TO, TRANSITION_PUSH, TRANSITION_POP } TransitionKind;

typedef struct {
    Place place;
    int group; /* whose table it is in */
    int *from; /* nodes below the group; "*" is the group itself */
    int from_count;
    int event;
    Expression *when, *after;
    TransitionKind kind;
    int to;
} Transition;

typedef struct {
    int input;
    Expression *value; /* a word is a lone EXPRESSION_WORD of that input */
} Effect;

typedef enum {
    CHOOSE_NOTHING, /* the node is an action */
    CHOOSE_BEST,
    CHOOSE_FIRST,
    CHOOSE_SEQUENCE,
    CHOOSE_TRY,
    CHOOSE_STATES,
    CHOOSE_PLAN,
    CHOOSE_ALL, /* stays last, since it sizes the tables of kinds */
} Choose;

/* How a node stops running. */
typedef enum { ENDING_DONE, ENDING_FAILED, ENDING_INTERRUPTED, ENDING_COUNT } EndingKind;
enum { EVERY_ENDING = (1 << ENDING_COUNT) - 1 };

/* What `check` looks for, and `allow` waives. */
typedef enum {
    LINT_INVARIANT,
    LINT_NOT_FINITE,
    LINT_FLIP_FLOP,
    LINT_NEVER_CHOSEN,
    LINT_DEAD_RULE,
    LINT_NO_DECISION,
    LINT_SCALE,
    LINT_CHATTER,
    LINT_UNREACHABLE_STATE,
    LINT_DEAD_END,
    LINT_HIDDEN_ROW,
    LINT_HIDES_PARENT,
    LINT_USELESS_EFFECT,
    LINT_RESTART_LOOP,
    LINT_NO_PLAN,
    LINT_LOST_EVENT,
    LINT_UNUSED,
    LINT_COUNT,
} Lint;

extern const char *const lint_names[LINT_COUNT];

/* Nodes are numbered depth first, so those below a node are the ones after it, up to `end`. */
typedef struct {
    const char *name; /* unique: the bare name if it stands once, and otherwise the whole path */
    const char *does; /* the bare name */
    const char **was;
    int was_count;
    Place place;
    int parent, end;
    int depth;   /* 0 for the root */
    int machine; /* which child of an `all` root it belongs to; otherwise, and for the root, 0 */

    bool has_while;
    Conditions requirements, while_requirements;
    Expression *score; /* considerations are one EXPRESSION_COMBINE */
    Expression *weight, *bonus, *switch_cost, *hold;
    Expression *done_when;
    Expression *cooldown, *timeout, *retry, *repeat; /* these never read the target */
    unsigned cooldown_after;                         /* bit 1 << EndingKind */
    bool cooldown_per_target, cooldown_resets;
    bool optional;
    int *modifiers; /* those that act on it, each once */
    int *accepts;   /* intents */
    int modifier_count, accept_count;
    int targets;            /* a list input: its own, or that of a group above it */
    int target_owner;       /* the node that has the key `targets`: itself, or that group */
    unsigned allowed_lints; /* bit 1 << Lint */

    Expression *cost; /* as a child of a plan, which has no targets */
    Effect *effects;
    int effect_count;

    Choose choose;
    int *children; /* at least one in a group */
    int child_count;
    Rule *rules;
    int rule_count;
    Expression *margin, *cutoff;
    int fallback;
    bool commit;
    Conditions goal;
    int max_depth, max_nodes;
} Node;

enum { ROOT = 0 };

typedef struct {
    int node;
    int parent; /* the root for a former name with a slash in it, which is a former path */
    bool former;
} Bearer;

/* The nodes that have, or had, one bare name. */
typedef struct {
    Bearer *bearers;   /* in the order of the nodes */
    Bearer *by_parent; /* the same, in the order of their parents */
    int count, living_count;
} Namesakes;

typedef struct {
    Source source;    /* its own file; a place in it may lie in another: see model/origin.h */
    const Json *json; /* with its bases merged and its templates expanded */
    const char *name;

    Input *inputs;
    Names input_names;
    Param *params;
    Names param_names;
    Profile *profiles;
    Names profile_names;
    Definition *values;
    Names value_names;
    Curve *curves;
    Names curve_names;
    Cell *cells;
    Names cell_names;
    Definition *invariants;
    Names invariant_names;
    Definition *assumptions;
    Names assumption_names;
    Modifier *modifiers;
    int modifier_count;

    Node *nodes; /* the root first, named as the model */
    int node_count;
    /* The root has no entry, so that an action may share the model's name. Use model_find_node. */
    Names node_names;
    Namesakes *namesakes;
    Names bare_names;
    int machine_count;

    Transition *transitions; /* of all groups */
    int transition_count;
    Names event_names; /* every `on` */

    Intent *intents;
    Names intent_names;
    const char *intent_key;
    /* What `intent.name` reads: the fields of all intents but text, merged by name, with the
     * union of their ranges or words. */
    Input *intent_fields;
    Names intent_field_names;

    bool has_former_names;
    Expression **written; /* each that was parsed from a text, whose parts point into that text */
    int written_count;
    int expression_count;
    int aggregate_count;
    bool has_count; /* some expression reads the length of a list */
} Model;

/* Copies the source and its bases into `arena`, which then owns the model. `reader` may be NULL.
 * False after reporting errors, or when the arena fails. */
bool model_load_with(Model *model, const Source *source, const BaseReader *reader, Arena *arena,
                     Diagnostics *diagnostics);

static inline bool model_load(Model *model, const Source *source, Arena *arena,
                              Diagnostics *diagnostics) {
    return model_load_with(model, source, NULL, arena, diagnostics);
}

/* From a tree with no bases or templates, which it borrows. The caller counts the errors. */
void model_load_tree(Model *model, const Json *json, Arena *arena, Diagnostics *diagnostics);

/* One that can be changed without harm to the original, whose text it borrows. */
void model_copy(Model *copy, const Model *original, Arena *arena);

/* The one node with this name, path or former name; -1 if there is none, or several. See
 * node_names.h. */
int model_find_node(const Model *model, Span name);

/* The same for `attack` or `attack:orc`. The id is the end of `name`, or has no start. */
int model_find_option(const Model *model, Span name, Span *id);

static inline bool node_is_action(const Node *node) {
    return node->choose == CHOOSE_NOTHING;
}

/* Whether the node is one candidate for each element of its list. Those below it take its target.
 */
static inline bool model_picks_target(const Model *model, int node) {
    return model->nodes[node].target_owner == node;
}

/* Whether its children are steps, which it takes in order and never goes back to. */
static inline bool node_has_steps(const Node *node) {
    return node->choose == CHOOSE_SEQUENCE || node->choose == CHOOSE_TRY;
}

/* Whether its cooldown depends on the ending, the target or the group. */
static inline bool node_has_conditional_cooldown(const Node *node) {
    return node->cooldown && (node->cooldown_after != EVERY_ENDING || node->cooldown_per_target ||
                              node->cooldown_resets);
}

/* True for the node itself too. */
static inline bool model_contains(const Model *model, int node, int descendant) {
    return descendant >= node && descendant < model->nodes[node].end;
}

static inline bool model_has_lists(const Model *model) {
    bool found = false;
    for (int input = 0; input < model->input_names.count; input++) {
        found |= model->inputs[input].type == TYPE_LIST;
    }
    return found;
}

static inline int model_depth(const Model *model) {
    int deepest = 0;
    for (int index = ROOT; index < model->node_count; index++) {
        deepest = model->nodes[index].depth > deepest ? model->nodes[index].depth : deepest;
    }
    return deepest;
}

/* As the `do` or the `else` of one of its group's rules. */
static inline bool model_is_named_by_rule(const Model *model, int node) {
    const Node *group = &model->nodes[model->nodes[node].parent];
    bool named = false;
    for (int index = 0; index < group->rule_count; index++) {
        named |= group->rules[index].action == node || group->rules[index].otherwise == node;
    }
    return named;
}

static inline bool model_is_fallback(const Model *model, int node) {
    return node != ROOT && model->nodes[model->nodes[node].parent].fallback == node;
}

/* Whether `allow` waives the check for the node. On a group, it covers all below it. */
static inline bool model_allows(const Model *model, int node, Lint lint) {
    unsigned allowed = model->nodes[ROOT].allowed_lints;
    for (; node != ROOT; node = model->nodes[node].parent) {
        allowed |= model->nodes[node].allowed_lints;
    }
    return allowed >> lint & 1;
}

/* The input, field of a target or an element (of `list`) or intent field that an expression is just
 * a name for, looking through values. NULL for anything else. Two enums that are compared have
 * equal words. */
const Input *model_named_input(const Model *model, const Expression *expression, const Input *list);

#endif
