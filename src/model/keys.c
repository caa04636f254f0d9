#include "model/keys.h"

const char *const model_keys[KEY_COUNT] = {
    "score",     "considerations", "combine",    "weight",  "bonus",    "switchCost",  "hold",
    "cooldown",  "timeout",        "targets",    "effects", "cost",     "optional",    "retry",
    "repeat",    "doneWhen",       "was",        "use",     "with",     "remove",      "name",
    "requires",  "while",          "tags",       "allow",   "accepts",  "actions",     "choose",
    "rules",     "fallback",       "margin",     "cutoff",  "commit",   "transitions", "goal",
    "maxDepth",  "maxNodes",       "inputs",     "params",  "profiles", "values",      "curves",
    "memory",    "modifiers",      "invariants", "assume",  "intents",  "intentKey",   "extends",
    "templates", "$schema"};

const char *const input_keys[INPUT_KEY_COUNT] = {"min",   "max",   "int",  "unit",
                                                 "clamp", "step",  "was",  "default",
                                                 "type",  "oneOf", "each", "text"};

const char *const curve_keys[CURVE_KEY_COUNT] = {"points",   "between", "shape", "slope",
                                                 "exponent", "xShift",  "yShift"};

const char *const cell_keys[CELL_KEY_COUNT] = {"on",  "off",      "dwell", "when",
                                               "set", "halfLife", "keep",  "was"};

const char *const modifier_keys[MODIFIER_KEY_COUNT] = {"name",     "on",    "when",
                                                       "multiply", "floor", "ceiling"};

const char *const param_keys[PARAM_KEY_COUNT] = {"value", "min", "max", "step", "was"};

const char *const cooldown_keys[COOLDOWN_KEY_COUNT] = {"seconds", "after", "per", "reset"};

const char *const rule_keys[RULE_KEY_COUNT] = {"name", "when", "do", "else"};

const char *const transition_keys[TRANSITION_KEY_COUNT] = {"from", "on",   "when", "after",
                                                           "to",   "push", "pop"};

const char *const intent_keys[INTENT_KEY_COUNT] = {"fields"};

const char *const choose_names[CHOOSE_ALL + 1] = {"",    "best",   "first", "sequence",
                                                  "try", "states", "plan",  "all"};

const char *const ending_names[ENDING_COUNT] = {"done", "failed", "interrupted"};

const char *const combine_names[COMBINE_COMPENSATED + 1] = {
    "product", "sum", "mean", "min", "max", "geomean", "compensated"};

const char *const curve_kind_names[CURVE_SINE + 1] = {
    "linear", "step", "hermite", "linear", "polynomial", "logistic", "logit", "normal", "sine"};

const char *const lint_names[LINT_COUNT] = {
    "invariant",   "not-finite",   "flip-flop",      "never-chosen",      "dead-rule",
    "no-decision", "scale",        "chatter",        "unreachable-state", "dead-end",
    "hidden-row",  "hides-parent", "useless-effect", "restart-loop",      "no-plan",
    "lost-event",  "unused"};
