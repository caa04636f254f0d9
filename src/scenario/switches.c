#include "scenario/switches.h"

static bool is_same_choice(const StoredChoice *stored, Choice choice) {
    return stored->action == choice.node &&
           (choice.target ? strcmp(stored->target.text, choice.target) == 0
                          : stored->target.text[0] == '\0');
}

static void store(StoredChoice *stored, Choice choice) {
    const char *target = choice.target ? choice.target : "";
    stored->action = choice.node;
    memcpy(stored->target.text, target, strlen(target) + 1);
}

SwitchKind switch_watch_see(SwitchWatch *watch, Choice choice, Microseconds time) {
    if (!watch->started) {
        watch->started = choice.node >= 0;
        store(&watch->now, choice);
        return SWITCH_NONE;
    }
    if (is_same_choice(&watch->now, choice)) {
        return SWITCH_NONE;
    }
    const Microseconds away = time - watch->switched_at;
    const bool flips = watch->switched && away >= 0 && away <= FLIP_WINDOW &&
                       is_same_choice(&watch->before, choice);
    store(&watch->before, stored_choice(&watch->now));
    store(&watch->now, choice);
    watch->switched = true;
    watch->switched_at = time;
    return flips ? SWITCH_FLIP : SWITCH_PLAIN;
}

Choice state_choice(const npcwhy_state *state, int machine) {
    const char *target = state->targets[machine].text;
    return (Choice){npcwhy_state_action(state, machine), target[0] ? target : NULL};
}

Choice world_choice(const npcwhy_world *world, int machine) {
    const npcwhy_decision decision = world_decision(world, machine);
    return (Choice){decision.action, world_target_id(world, decision)};
}
