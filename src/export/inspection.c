/* What `inspect` tells of a decision, beyond its outcome: why each node is excluded, what its
 * options score, and how each group came to choose. All of it is read from the record, and
 * decides nothing.
 *
 * The script has an array with a row of INSPECTED_PARTS numbers for each node. A part that does not
 * apply to a node is never written, and a text is a position in the list INSPECTED_TEXTS. */
#include "export/body.h"

typedef enum {
    PART_CAUSE, /* a text; or NOT_EXCLUDED, or NOT_REACHED */
    PART_REASON,
    PART_RULE, /* the name of the one that decides, or -1 */
    PART_RUNNING_SCORE,
    PART_MARGIN, /* NaN unless the running option defends itself by its score */
    PART_RELEASE,
    PART_ROWS, /* of each option: its target's, or NaN if it is excluded */
    PART_SCORES = PART_ROWS + 1 + RIVAL_COUNT,
    /* Of a node that picks a target: a text or NOT_EXCLUDED for each of the first rows. */
    PART_ROW_CAUSES = PART_SCORES + 1 + RIVAL_COUNT,
    INSPECTED_PARTS = PART_ROW_CAUSES + INSPECTED_TARGETS
} InspectedPart;

enum { NOT_EXCLUDED = -1, NOT_REACHED = -2 };

typedef struct {
    Outline *outline;
    Draft *draft;
    const Model *model;
    Names texts;
    Value *parts; /* of the node in hand */
} Inspector;

static Value constant(const Inspector *inspector, double number) {
    return draft_constant(inspector->draft, number);
}

static Value text_value(Inspector *inspector, const char *text) {
    const int known = names_find(&inspector->texts, span_of(text));
    Arena *arena = inspector->outline->exporter->arena;
    return constant(inspector, known >= 0 ? known : names_add(&inspector->texts, arena, text));
}

static Value either(const Inspector *inspector, Value condition, Value then, Value otherwise) {
    return draft_apply(inspector->draft, OPERATION_SELECT, condition, then, otherwise);
}

/* The first of the conditions that does not hold. */
static Value unmet_cause(Inspector *inspector, const Option *option, Conditions conditions,
                         Value otherwise) {
    for (int index = conditions.count - 1; index >= 0; index--) {
        const Expression *condition = conditions.items[index];
        const char *text =
            TEXT(inspector->outline->exporter, "needs %.*s", SPAN_ARGUMENTS(condition->text));
        const Value holds = record_value(&inspector->draft->record, option->scope, condition);
        otherwise = either(inspector, holds, otherwise, text_value(inspector, text));
    }
    return otherwise;
}

static Value is_zero(const Inspector *inspector, const Option *option,
                     const Expression *expression) {
    const Value value = record_value(&inspector->draft->record, option->scope, expression);
    return draft_apply(inspector->draft, OPERATION_EQUAL, value, VALUE_ZERO, 0);
}

/* For a score that is 0: the first consideration that makes it so. */
static Value zero_cause(Inspector *inspector, const Option *option, const Expression *score,
                        Value otherwise) {
    if (score->label) {
        otherwise =
            text_value(inspector, TEXT(inspector->outline->exporter, "\"%s\" is 0", score->label));
    }
    for (int index = score->operand_count - 1; expression_passes_on_zero(score) && index >= 0;
         index--) {
        const Expression *factor = score->operands[index];
        otherwise = either(inspector, is_zero(inspector, option, factor),
                           zero_cause(inspector, option, factor, otherwise), otherwise);
    }
    return otherwise;
}

static Value low_score_cause(Inspector *inspector, const Option *option) {
    const Expression *score = inspector->model->nodes[option->node].score;
    const Value too_low = text_value(inspector, "its score is not above the cutoff");
    if (option->above_cutoff == VALUE_TRUE) {
        return too_low;
    }
    return either(inspector, is_zero(inspector, option, score),
                  zero_cause(inspector, option, score, too_low), too_low);
}

/* Each cause hides those above it here. */
static Value option_cause(Inspector *inspector, const Option *option) {
    const Node *node = &inspector->model->nodes[option->node];
    const Value too_low = low_score_cause(inspector, option);
    const Value not_finite = text_value(inspector, "its score is not a finite number");
    const Value bad_score = either(inspector, option->finite, too_low, not_finite);
    Value cause = either(inspector, option->allowed, bad_score,
                         text_value(inspector, "it has nothing to run"));
    const Value cools = draft_apply(inspector->draft, OPERATION_OR, option->resting,
                                    inspector->draft->record.nodes[option->node].cooling, 0);
    cause = either(inspector, cools, text_value(inspector, "it is cooling down"), cause);
    const Value to_start = unmet_cause(inspector, option, node->requirements, cause);
    if (node->has_while) {
        cause = either(inspector, option->goes_on,
                       unmet_cause(inspector, option, node->while_requirements, cause), to_start);
    } else {
        cause = to_start;
    }
    cause = either(inspector, option->failed,
                   text_value(inspector, "it has failed or is out of time"), cause);
    return either(inspector, option->needless, text_value(inspector, "it is done already"), cause);
}

/* Of the row that the node's probe is on. */
static Value row_cause(Inspector *inspector, const NodeRecord *record) {
    const Value cause = option_cause(inspector, &record->probe);
    const Value if_sound =
        either(inspector, record->cooling, cause, constant(inspector, NOT_EXCLUDED));
    return either(inspector, record->probe.sound, if_sound, cause);
}

/* For the node as a whole. */
static Value targets_cause(Inspector *inspector, int node) {
    const Record *record = &inspector->draft->record;
    const int list = inspector->model->nodes[node].targets;
    const Value has_rows =
        draft_apply(inspector->draft, OPERATION_LESS, VALUE_ZERO, record->bindings.inputs[list], 0);
    const Value cooling = text_value(inspector, "it is cooling down");
    const Value cause = either(inspector, record->nodes[node].cooling, cooling,
                               text_value(inspector, "no target qualifies"));
    const char *empty =
        TEXT(inspector->outline->exporter, "%s is empty", inspector->model->inputs[list].name);
    return either(inspector, has_rows, cause, text_value(inspector, empty));
}

static void inspect_options(Inspector *inspector, int node) {
    const NodeRecord *record = &inspector->draft->record.nodes[node];
    const bool picks_target = model_picks_target(inspector->model, node);
    const Value absent = constant(inspector, NAN);
    Value cause =
        picks_target ? targets_cause(inspector, node) : option_cause(inspector, record->options);
    cause = either(inspector, record->excluded, cause, constant(inspector, NOT_EXCLUDED));
    inspector->parts[PART_CAUSE] =
        either(inspector, record->reached, cause, constant(inspector, NOT_REACHED));
    if (picks_target) {
        inspector->parts[PART_ROW_CAUSES] = row_cause(inspector, record);
    }
    for (int index = 0; index < record->option_count; index++) {
        const Option *option = &record->options[index];
        if (picks_target) {
            inspector->parts[PART_ROWS + index] =
                either(inspector, option->excluded, absent, option->target);
        }
        if (node_is_scored(inspector->model, node)) {
            inspector->parts[PART_SCORES + index] = option->score;
        }
    }
}

static void inspect_group(Inspector *inspector, int group) {
    const Node *node = &inspector->model->nodes[group];
    const NodeRecord *record = &inspector->draft->record.nodes[group];
    Value *parts = inspector->parts;
    parts[PART_REASON] = record->reason;
    Value rule = VALUE_NONE;
    for (int index = 0; index < node->rule_count; index++) {
        rule = either(inspector, record->rules[index].decides,
                      text_value(inspector, node->rules[index].name), rule);
        parts[PART_RULE] = rule;
    }
    if (node->choose == CHOOSE_BEST) {
        const Value is_directed = draft_apply(inspector->draft, OPERATION_EQUAL, record->reason,
                                              constant(inspector, NPCWHY_REASON_TRANSITION), 0);
        const Value is_held = draft_apply(inspector->draft, OPERATION_EQUAL, record->reason,
                                          constant(inspector, NPCWHY_REASON_HELD), 0);
        const Value is_overruled =
            either(inspector, is_held, VALUE_TRUE,
                   draft_apply(inspector->draft, OPERATION_OR, record->gated, is_directed, 0));
        const Value defends = either(inspector, is_overruled, VALUE_FALSE, record->contested);
        parts[PART_RUNNING_SCORE] = record->running_score;
        parts[PART_MARGIN] = either(inspector, defends, record->margin, constant(inspector, NAN));
    }
}

static void declare(Exporter *exporter, const Names *texts) {
    static const char *const names[] = {"CAUSE",  "REASON",  "RULE", "RUNNING_SCORE",
                                        "MARGIN", "RELEASE", "ROWS"};
    for (int part = 0; part < COUNT_OF(names); part++) {
        EMIT(exporter, "const INSPECTED_%s = %d\n", names[part], part);
    }
    EMIT(exporter, "const INSPECTED_SCORES = %d\nconst INSPECTED_PARTS = %d\n", PART_SCORES,
         INSPECTED_PARTS);
    EMIT(exporter, "const INSPECTED_ROW_CAUSES = %d\n", PART_ROW_CAUSES);
    EMIT(exporter, "const NOT_REACHED = %d\nscratch inspected: num[%d]\n", NOT_REACHED,
         INSPECTED_PARTS * exporter->model->node_count);
    EMIT(exporter, "list INSPECTED_TEXTS: text = [");
    for (int index = 0; index < texts->count; index++) {
        EMIT(exporter, "%s, ", script_text(exporter, texts->names[index]));
    }
    EMIT(exporter, "]\nlist RELEASE_NAMES: text = [\"none\", ");
    for (int release = NPCWHY_RELEASE_NONE + 1; release <= NPCWHY_RELEASE_INELIGIBLE; release++) {
        EMIT(exporter, "%s, ", script_text(exporter, npcwhy_release_name((npcwhy_release)release)));
    }
    EMIT(exporter, "]\n");
}

int inspected_list(const Model *model, int place) {
    return place % INSPECTED_PARTS == PART_ROW_CAUSES
               ? model->nodes[place / INSPECTED_PARTS].targets
               : -1;
}

Values inspection_need(Outline *outline) {
    const Model *model = outline->exporter->model;
    const int count = INSPECTED_PARTS * model->node_count;
    const Values values = {ARENA_NEW(outline->exporter->arena, Value, count), count};
    Inspector inspector = {outline, &outline->draft, model, .texts.exact = true};
    for (int index = 0; index < count; index++) {
        values.items[index] = -1;
    }
    for (int node = ROOT; node < model->node_count; node++) {
        const int machine = model->nodes[node].machine;
        inspector.parts = &values.items[(ptrdiff_t)INSPECTED_PARTS * node];
        if (node != ROOT) {
            inspect_options(&inspector, node);
        }
        if (!node_is_action(&model->nodes[node])) {
            inspect_group(&inspector, node);
        }
        if (outline->exporter->layout->machines[machine].root == node) {
            inspector.parts[PART_RELEASE] = outline->draft.record.machines[machine].release;
        }
    }
    for (int index = 0; index < count; index++) {
        if (values.items[index] >= 0) {
            outline_need(outline, (Item){values.items[index], false});
        }
    }
    declare(outline->exporter, &inspector.texts);
    return values;
}
