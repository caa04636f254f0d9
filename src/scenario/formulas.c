/* The formulas are compiled as a small model of their own, so that they mean just what they would
 * in the real one. It has that model's inputs, params, curves and values. A formula about a target
 * is the score of an action, and any other is one more value.
 *
 * The world does not know the NPC's mind. So a cell, and a value that reads one or asks what is
 * running, is there only as a stand-in, to be refused by name. */
#include "scenario/formulas.h"

#include "model/origin.h"
#include "scenario/reads.h"
#include "scenario/renames.h"

int formulas_add(Formulas *formulas, const Json *text, int list, bool is_condition, Arena *arena) {
    *TOOL_PUSH(arena, formulas->items, formulas->count) =
        (Formula){text, list, .is_condition = is_condition};
    return formulas->count - 1;
}

typedef enum { VALUE_UNSEEN, VALUE_OF_WORLD, VALUE_OF_MIND } ValueSubject;

typedef struct {
    const Model *model;
    Arena *arena;
    Renames renames;
    ValueSubject *subjects; /* for each of the model's values */
} Drafter;

static bool reads_mind(const Drafter *drafter, const Expression *part) {
    if (part->kind == EXPRESSION_VALUE) {
        ValueSubject *subject = &drafter->subjects[part->reference];
        if (*subject == VALUE_UNSEEN) {
            *subject = reads_mind(drafter, drafter->model->values[part->reference].expression)
                           ? VALUE_OF_MIND
                           : VALUE_OF_WORLD;
        }
        return *subject == VALUE_OF_MIND;
    }
    bool reads = part->kind == EXPRESSION_TARGET_CURRENT ||
                 (part->kind >= EXPRESSION_CELL && part->kind <= EXPRESSION_REJECTED &&
                  part->kind != EXPRESSION_COUNT);
    for (int index = 0; !reads && index < part->operand_count; index++) {
        reads = reads_mind(drafter, part->operands[index]);
    }
    return reads;
}

/* What is made up here has no text of its own, so it takes the place of the whole model. */
static Json made_up(const Drafter *drafter, JsonKind kind, const char *text) {
    return (Json){.kind = kind, .text = text, .source = drafter->model->json->source};
}

/* The loader takes every source for an Origin. */
static Json living_text(const Drafter *drafter, const Formula *formula) {
    Json text = *formula->text;
    Origin *origin = ARENA_NEW(drafter->arena, Origin, 1);
    origin->source = *text.source;
    text.source = &origin->source;
    text.text = renames_update_text(&drafter->renames, text.text, drafter->arena);
    return text;
}

static const char *name_of(const Drafter *drafter, int formula) {
    return arena_format(drafter->arena, "simulate#%d", formula);
}

/* The model's values come first, then its cells, and then the formulas. */
static Json draft_values(const Drafter *drafter, const Formulas *formulas) {
    const Model *model = drafter->model;
    const Json *written = json_member(model->json, "values");
    Json values = made_up(drafter, JSON_OBJECT, NULL);
    for (int index = 0; index < model->value_names.count; index++) {
        const Definition *value = &model->values[index];
        const bool stands_in =
            reads_mind(drafter, &(Expression){EXPRESSION_VALUE, .reference = index});
        json_append(&values, value->name,
                    stands_in
                        ? made_up(drafter,
                                  value->expression->type == TYPE_BOOL ? JSON_BOOL : JSON_NUMBER,
                                  NULL)
                        : written->items[index],
                    drafter->arena);
    }
    for (int index = 0; index < model->cell_names.count; index++) {
        json_append(&values, model->cell_names.names[index],
                    made_up(drafter,
                            model->cells[index].kind == CELL_LATCH ? JSON_BOOL : JSON_NUMBER, NULL),
                    drafter->arena);
    }
    for (int index = 0; index < formulas->count; index++) {
        if (formulas->items[index].list < 0) {
            json_append(&values, name_of(drafter, index),
                        living_text(drafter, &formulas->items[index]), drafter->arena);
        }
    }
    return values;
}

/* A model needs an action, so there is always one more, which is the last. */
static Json draft_actions(const Drafter *drafter, const Formulas *formulas) {
    Arena *arena = drafter->arena;
    Json actions = made_up(drafter, JSON_ARRAY, NULL);
    for (int index = 0; index <= formulas->count; index++) {
        const Formula *formula = index < formulas->count ? &formulas->items[index] : NULL;
        if (formula && formula->list < 0) {
            continue;
        }
        Json *action = json_append(&actions, NULL, made_up(drafter, JSON_OBJECT, NULL), arena);
        json_append(action, "name", made_up(drafter, JSON_STRING, name_of(drafter, index)), arena);
        json_append(action, "score",
                    formula ? living_text(drafter, formula) : made_up(drafter, JSON_NUMBER, NULL),
                    arena);
        if (formula) {
            json_append(
                action, "targets",
                made_up(drafter, JSON_STRING, drafter->model->input_names.names[formula->list]),
                arena);
        }
    }
    return actions;
}

static const Json *draft_model(const Drafter *drafter, const Formulas *formulas) {
    static const char *const shared[] = {"inputs", "params", "curves"};
    Json *root = ARENA_NEW(drafter->arena, Json, 1);
    *root = made_up(drafter, JSON_OBJECT, NULL);
    for (int index = 0; index < COUNT_OF(shared); index++) {
        const Json *section = json_member(drafter->model->json, shared[index]);
        if (section) {
            json_append(root, shared[index], *section, drafter->arena);
        }
    }
    json_append(root, "values", draft_values(drafter, formulas), drafter->arena);
    json_append(root, "actions", draft_actions(drafter, formulas), drafter->arena);
    return root;
}

static const Expression *expression_of(const Drafter *drafter, const Model *own,
                                       const Formulas *formulas, int index) {
    const Span name = span_of(name_of(drafter, index));
    return formulas->items[index].list < 0
               ? own->values[names_find(&own->value_names, name)].expression
               : own->nodes[model_find_node(own, name)].score;
}

static void check_formula(const Drafter *drafter, const Model *own, const Formula *formula,
                          const Expression *expression, Diagnostics *diagnostics) {
    const Place place = json_place(formula->text);
    const int value_count = drafter->model->value_names.count;
    Reads reads = reads_make(own, false, drafter->arena);
    reads_add(&reads, expression, formula->list);
    for (int index = 0; index < value_count + drafter->model->cell_names.count; index++) {
        if (reads.values[index] &&
            (index >= value_count || drafter->subjects[index] == VALUE_OF_MIND)) {
            report(diagnostics, place,
                   "%s depends on the NPC's own state, and a simulation's world reads only inputs "
                   "and params",
                   own->values[index].name);
        }
    }
    if (expression->reads_each || (expression->reads_target && formula->list < 0)) {
        report(diagnostics, place, "this reads %s, and there is none here",
               expression->reads_each ? "an element" : "a target");
    } else if (formula->is_condition ? expression->type != TYPE_BOOL
                                     : expression->type == TYPE_WORD) {
        report(diagnostics, place, "%s needs %s", formula->text->key,
               formula->is_condition ? "true, false or a condition" : "a number");
    }
}

void formulas_compile(Formulas *formulas, const Model *model, Arena *arena,
                      Diagnostics *diagnostics) {
    if (formulas->count == 0) {
        return;
    }
    const Drafter drafter = {model, arena, renames_list(model, arena),
                             ARENA_NEW(arena, ValueSubject, model->value_names.count)};
    const int errors = diagnostics->count;
    npcwhy_model *compiled = ARENA_NEW(arena, npcwhy_model, 1);
    compiled->arena = tool_arena();
    model_load_tree(&compiled->model, draft_model(&drafter, formulas), &compiled->arena,
                    diagnostics);
    const bool is_sound = diagnostics->count == errors && compiled_model_finish(compiled);
    for (int index = 0; is_sound && index < formulas->count; index++) {
        Formula *formula = &formulas->items[index];
        const Expression *expression = expression_of(&drafter, &compiled->model, formulas, index);
        check_formula(&drafter, &compiled->model, formula, expression, diagnostics);
        if (formula->list >= 0) {
            formula->node = model_find_node(&compiled->model, span_of(name_of(&drafter, index)));
        } else if (diagnostics->count == errors) {
            formula->value = record_value(&compiled->record, NULL, expression);
        }
    }
    arena_adopt(arena, &compiled->arena);
    formulas->compiled = compiled;
}

Reckoner reckoner_make(const Formulas *formulas, const Case *subject, Arena *arena) {
    Reckoner reckoner = {formulas, .given = case_copy(subject, arena)};
    if (formulas->compiled) {
        reckoner.world = npcwhy_world_create(formulas->compiled);
        reckoner.given.model = formulas->compiled;
        reckoner.given.state = state_create_in(formulas->compiled, arena);
        reckoner.given.event = -1;
        reckoner.given.intent = NULL;
    }
    return reckoner;
}

void reckoner_release(Reckoner *reckoner) {
    npcwhy_world_free(reckoner->world);
}

void reckoner_run(Reckoner *reckoner) {
    case_apply(&reckoner->given, reckoner->world);
    world_run(reckoner->world, reckoner->given.state, &reckoner->formulas->compiled->explain);
}

double reckoner_value(Reckoner *reckoner, int formula, int row) {
    const Formula *own = &reckoner->formulas->items[formula];
    if (own->list < 0) {
        return reckoner->world->frame[own->value];
    }
    shortlist_probe(reckoner->world, own->node, row);
    return reckoner->world->frame[reckoner->formulas->compiled->record.nodes[own->node].probe.raw];
}
