/* Puts each change down to the edits that cause it, on the evidence of its example. */
#include "analyze/diff/diff.h"

#include "scenario/blame.h"

/* A value or a profile that one model refuses is named in the change, and is the work of the edits
 * to its declaration. */
static void blame_refusal(const Diff *diff, DiffChange *change, Arena *scratch) {
    static const char *const nouns[] = {"profile", "input", "field", "param"};
    for (int number = 0; number < diff->edits.count; number++) {
        const Revision *edit = &diff->edits.items[number];
        const int noun = name_index(nouns, COUNT_OF(nouns), span_of(edit->noun));
        if (noun < 0 || edit->is_inert) {
            continue;
        }
        const char *name = edit->names[edit->names[OLD] ? OLD : NEW];
        const char *start = arena_format(scratch, noun == 0 ? "the profile %s" : "%s = ", name);
        if (strncmp(change->value, start, strlen(start) + (noun == 0)) == 0) {
            *TOOL_PUSH(diff->arena, change->causes, change->cause_count) = number;
        }
    }
}

/* In a timeline each model has its own state, and each judges an intent for itself. */
static bool start_alike(const Diff *diff, const Case examples[2], npcwhy_world *const worlds[2]) {
    const Record *before = &worlds[OLD]->model->record, *after = &worlds[NEW]->model->record;
    bool alike =
        worlds[OLD]->frame[before->intent_accepted] == worlds[NEW]->frame[after->intent_accepted];
    for (int machine = 0; machine < before->model->machine_count; machine++) {
        const int match = space_match_machine(before, machine, after);
        const int current = state_choice(examples[OLD].state, machine).node;
        alike &= match < 0 || state_choice(examples[NEW].state, match).node ==
                                  (current < 0 ? -1 : diff->edits.matches[OLD][current]);
    }
    return alike;
}

/* A machine that both models have is followed once, from the old one. */
static void follow_machines(const Diff *diff, DiffChange *change, Tracer *tracer,
                            npcwhy_world *const worlds[2], int side) {
    for (int machine = 0; machine < diff->models[side]->machine_count; machine++) {
        int machines[2];
        machines[side] = machine;
        machines[!side] = space_match_machine(&worlds[side]->model->record, machine,
                                              &worlds[!side]->model->record);
        if ((side == OLD || machines[OLD] < 0) && !diff_same_choice(worlds, side, machine)) {
            const Fork fork = fork_find(worlds, &diff->edits, machines);
            if (!change->account.reasons[OLD]) {
                change->account = fork_describe(worlds, &diff->edits, &fork, diff->arena);
            }
            tracer_follow_fork(tracer, &fork);
        }
    }
}

static void follow_next_state(Tracer *tracer, npcwhy_world *const worlds[2]) {
    const Record *before = &worlds[OLD]->model->record, *after = &worlds[NEW]->model->record;
    for (int position = 0; position < after->layout->count; position++) {
        const int match = space_match_state(after, position, before);
        if (match >= 0 &&
            worlds[OLD]->frame[before->next[match]] != worlds[NEW]->frame[after->next[position]]) {
            tracer_follow_state(tracer, &after->layout->variables[position]);
        }
    }
}

static void blame_change(const Diff *diff, DiffChange *change, Tracer *tracer,
                         npcwhy_world *const worlds[2]) {
    if (!tracer_start(tracer, change->examples)) {
        return;
    }
    follow_machines(diff, change, tracer, worlds, OLD);
    follow_machines(diff, change, tracer, worlds, NEW);
    if (change->state) {
        follow_next_state(tracer, worlds);
    }
    if (start_alike(diff, change->examples, worlds)) {
        change->causes = tracer_blamed(tracer, &change->cause_count, diff->arena);
    }
}

/* The one edit that can matter, or -1. */
static int sole_suspect(const Revisions *edits) {
    int suspect = -1, count = 0;
    for (int edit = 0; edit < edits->count; edit++) {
        suspect = edits->items[edit].is_inert ? suspect : edit;
        count += !edits->items[edit].is_inert;
    }
    return count == 1 ? suspect : -1;
}

void diff_find_causes(Diff *diff, const npcwhy_model *const pair[2]) {
    diff->edits = revisions_find(diff->models, diff->arena);
    Arena scratch = tool_arena();
    npcwhy_world *const worlds[] = {npcwhy_world_create(pair[OLD]), npcwhy_world_create(pair[NEW])};
    Tracer *tracer = tracer_create(worlds, &diff->edits, &scratch);
    const int suspect = sole_suspect(&diff->edits);
    for (int index = 0; index < diff->change_count; index++) {
        DiffChange *change = &diff->changes[index];
        if (change->value) {
            blame_refusal(diff, change, &scratch);
        } else {
            blame_change(diff, change, tracer, worlds);
        }
        if (suspect >= 0 && change->cause_count == 0) {
            *TOOL_PUSH(diff->arena, change->causes, change->cause_count) = suspect;
        }
    }
    npcwhy_world_free(worlds[OLD]);
    npcwhy_world_free(worlds[NEW]);
    arena_release(&scratch);
}
