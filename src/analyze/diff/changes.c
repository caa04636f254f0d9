/* The list of changes: differing decisions, grouped by their two outcomes and counted. */
#include "analyze/diff/diff.h"

#include "scenario/case.h"

#include <assert.h>

enum { NAMES_KEPT = 100 };

void diff_note(Diff *diff, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_format_list(diff->arena, format, arguments);
    va_end(arguments);
    sentences_add(&diff->notes, note, diff->arena);
}

Diff diff_begin(const Model *old_model, const Model *new_model, DiffBasis basis, Arena *arena) {
    return (Diff){{old_model, new_model}, .basis = basis, .arena = arena, .keys.exact = true};
}

DiffChange *diff_change(Diff *diff, const char *from, const char *to, const char *state) {
    Buffer key = tool_buffer();
    BUFFER_JOIN(&key, from, "\n", to, "\n", state ? state : "");
    int number = names_find(&diff->keys, (Span){key.bytes, key.length});
    if (number < 0) {
        number = names_add(&diff->keys, diff->arena, buffer_take(&key, diff->arena));
        *TOOL_PUSH(diff->arena, diff->changes, diff->change_count) = (DiffChange){
            arena_text(diff->arena, from), arena_text(diff->arena, to), .state = state};
    }
    buffer_release(&key);
    assert(diff->keys.count == diff->change_count);
    return &diff->changes[number];
}

const char *diff_outcome_name(const Model *model, const int *actions, Arena *arena) {
    const char *text = NULL;
    for (int machine = 0; machine < model->machine_count; machine++) {
        const char *name = choice_name(model, (Choice){actions[machine], NULL}, arena);
        text = text ? arena_format(arena, "%s + %s", text, name) : name;
    }
    return text;
}

bool diff_same_choice(npcwhy_world *const worlds[2], int side, int machine) {
    const int match =
        space_match_machine(&worlds[side]->model->record, machine, &worlds[!side]->model->record);
    const npcwhy_decision own = world_decision(worlds[side], machine);
    const npcwhy_decision other = match < 0 ? (npcwhy_decision){.action = -1, .target = -1}
                                            : world_decision(worlds[!side], match);
    if (own.action < 0 || other.action < 0) {
        return own.action == other.action;
    }
    const char *const ids[] = {world_target_id(worlds[side], own),
                               world_target_id(worlds[!side], other)};
    return model_match_node(&worlds[side]->model->model, own.action,
                            &worlds[!side]->model->model) == other.action &&
           (ids[0] && ids[1] ? strcmp(ids[0], ids[1]) == 0 : ids[0] == ids[1]);
}

const char *diff_decided_name(npcwhy_world *world, Arena *arena) {
    const Model *model = &world->model->model;
    int *actions = ARENA_NEW(arena, int, model->machine_count);
    for (int machine = 0; machine < model->machine_count; machine++) {
        actions[machine] = world_decision(world, machine).action;
    }
    return diff_outcome_name(model, actions, arena);
}

DiffChange *diff_count(Diff *diff, npcwhy_world *const worlds[2]) {
    bool same = true;
    for (int side = OLD; side <= NEW; side++) {
        for (int machine = 0; machine < diff->models[side]->machine_count; machine++) {
            same = same && diff_same_choice(worlds, side, machine);
        }
    }
    diff->compared++;
    if (same) {
        return NULL;
    }
    Arena scratch = tool_arena();
    const char *from = diff_decided_name(worlds[OLD], &scratch);
    DiffChange *change = diff_change(diff, from, diff_decided_name(worlds[NEW], &scratch), NULL);
    arena_release(&scratch);
    diff->changed++;
    return change->count++ < NAMES_KEPT ? change : NULL;
}

static int compare_changes(const void *left, const void *right) {
    const DiffChange *first = left;
    const DiffChange *second = right;
    const int by_from = strcmp(first->from, second->from);
    const int by_to = strcmp(first->to, second->to);
    if (first->count != second->count) {
        return first->count > second->count ? -1 : 1;
    }
    if (first->state || second->state) {
        return strcmp(first->state ? first->state : "", second->state ? second->state : "");
    }
    return by_from ? by_from : by_to;
}

void diff_give_verdict(Diff *diff) {
    if (diff->change_count > 0) {
        diff->verdict = DIFF_DIFFERS;
    } else {
        diff->verdict = diff->obstacle ? DIFF_UNDECIDED : DIFF_SAME;
    }
}

void diff_finish(Diff *diff) {
    sort_stably(diff->changes, (size_t)diff->change_count, sizeof *diff->changes, compare_changes);
    for (int index = 0; index < diff->change_count; index++) {
        diff->changes[index].out_of = diff->compared;
    }
    diff_give_verdict(diff);
}

void diff_absorb(Diff *whole, const Diff *part, const char *profile) {
    for (int index = 0; index < part->change_count; index++) {
        DiffChange *change = TOOL_PUSH(whole->arena, whole->changes, whole->change_count);
        *change = part->changes[index];
        change->profile = profile;
    }
    sentences_merge(&whole->notes, part->notes, whole->arena);
    sentences_merge(&whole->bounds, part->bounds, whole->arena);
    if (part->compared > 0 && (whole->compared == 0 || part->basis == DIFF_SAMPLED)) {
        whole->basis = part->basis;
    }
    whole->leaves_near_ties |= part->leaves_near_ties;
    whole->compared += part->compared;
    whole->changed += part->changed;
    if (part->obstacle && !whole->obstacle) {
        whole->obstacle =
            profile ? arena_format(whole->arena, "With the profile %s: %s", profile, part->obstacle)
                    : part->obstacle;
    }
    diff_give_verdict(whole);
}
