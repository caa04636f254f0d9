/* The lints that the text of a model settles, with no search: what nothing reads. */
#include "analyze/check/checker.h"

#include "model/origin.h"
#include "scenario/reads.h"

static bool is_named_by_group(const Model *model, int node) {
    const Node *group = &model->nodes[model->nodes[node].parent];
    bool named = group->fallback == node || model_is_named_by_rule(model, node);
    for (int index = 0; index < model->transition_count; index++) {
        named |= model->transitions[index].kind != TRANSITION_POP &&
                 model_contains(model, node, model->transitions[index].to);
    }
    return named;
}

/* A step serves the goal if it changes what the goal, or a step that serves it, reads. */
static void mark_useless_steps(const Model *model, const Node *plan, bool *useless, Arena *arena) {
    Reads needed = reads_make(model, true, arena);
    reads_add_conditions(&needed, plan->goal, -1);
    for (int index = 0; index < plan->child_count; index++) {
        useless[plan->children[index]] = true;
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (int index = 0; index < plan->child_count; index++) {
            const int child = plan->children[index];
            const Node *step = &model->nodes[child];
            for (int effect = 0; useless[child] && effect < step->effect_count; effect++) {
                if (needed.inputs[step->effects[effect].input]) {
                    useless[child] = false;
                    reads_add_step(&needed, step);
                    grew = true;
                }
            }
        }
    }
    for (int index = 0; index < plan->child_count; index++) {
        useless[plan->children[index]] &= !is_named_by_group(model, plan->children[index]);
    }
}

const bool *find_useless_steps(const Model *model, Arena *arena) {
    bool *useless = ARENA_NEW(arena, bool, model->node_count);
    for (int node = 0; node < model->node_count; node++) {
        if (model->nodes[node].choose == CHOOSE_PLAN) {
            mark_useless_steps(model, &model->nodes[node], useless, arena);
        }
    }
    return useless;
}

/* A file that misspells a name which it means to override declares a new one beside it. */
static const char *nearest_used(const Names *names, const bool *used, int unused, Arena *arena) {
    const char **living = ARENA_NEW(arena, const char *, names->count);
    int count = 0;
    for (int index = 0; index < names->count; index++) {
        if (used[index]) {
            living[count++] = names->names[index];
        }
    }
    return name_nearest(living, count, span_of(names->names[unused]));
}

static void note_each_unused(const char *kind, const Names *names, const bool *used,
                             int *hints_left, Sentences *notes, Arena *arena) {
    for (int index = 0; index < names->count; index++) {
        if (used[index]) {
            continue;
        }
        const char *meant = (*hints_left)-- > 0 ? nearest_used(names, used, index, arena) : NULL;
        const char *ending = meant ? arena_format(arena, "; did you mean %s?", meant) : ".";
        sentences_add(
            notes, arena_format(arena, "The %s %s is unused%s", kind, names->names[index], ending),
            arena);
    }
}

/* Only a model with a base can have meant to override a name. */
static int count_hints(const Model *model) {
    enum { MOST_HINTS = 20 };
    JSON_EACH(section, model->json) {
        bool is_inherited = origin_of(json_place(section))->file > 0;
        JSON_EACH(member, section->kind == JSON_OBJECT ? section : NULL) {
            is_inherited |= origin_of(json_place(member))->file > 0;
        }
        if (is_inherited) {
            return MOST_HINTS;
        }
    }
    return 0;
}

void note_unused(const Model *model, Sentences *notes, Arena *arena) {
    if (model->nodes[ROOT].allowed_lints >> LINT_UNUSED & 1) {
        return;
    }
    Reads uses = reads_make(model, true, arena);
    reads_add_model(&uses);
    reads_add_promises(&uses);
    int hints_left = count_hints(model);
    note_each_unused("input", &model->input_names, uses.inputs, &hints_left, notes, arena);
    note_each_unused("param", &model->param_names, uses.params, &hints_left, notes, arena);
    note_each_unused("value", &model->value_names, uses.values, &hints_left, notes, arena);
    note_each_unused("memory cell", &model->cell_names, uses.cells, &hints_left, notes, arena);
    note_each_unused("curve", &model->curve_names, uses.curves, &hints_left, notes, arena);
}
