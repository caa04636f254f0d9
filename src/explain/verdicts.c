/* What became of an option that is not excluded. */
#include "explain/narrator.h"

static const Node *group_of(const Narrator *narrator, const Standing *standing) {
    return &narrator->model->nodes[standing->group];
}

static void say_gap(Narrator *narrator, const Standing *standing, const char *verb, double gap) {
    const int needed = number_places_apart(gap, 0);
    SAY(narrator, verb, " by ");
    say_number(narrator, gap, needed > standing->places ? needed : standing->places);
}

static void say_lead(Narrator *narrator, const Standing *standing, const Entry *entry,
                     const Entry *running) {
    say_gap(narrator, standing, "leads", entry->score - running->score);
    if (group_of(narrator, standing)->margin) {
        SAY(narrator, ", needs ");
        say_number(narrator, number_at(narrator, narrator->record->nodes[standing->group].margin),
                   standing->places);
    }
}

void say_hold(Narrator *narrator, const Entry *entry) {
    say_seconds(narrator, number_at(narrator, narrator->record->nodes[entry->node].elapsed));
    SAY(narrator, " into a hold of ");
    say_seconds(narrator, number_of(narrator, narrator->model->nodes[entry->node].hold));
}

void say_step(Narrator *narrator, int step) {
    const Node *group = &narrator->model->nodes[narrator->model->nodes[step].parent];
    int position = 0, count = 0;
    for (int index = 0; index < group->child_count; index++) {
        count += group->children[index] != group->fallback;
        position = group->children[index] == step ? count : position;
    }
    buffer_format(&narrator->text, "step %d of %d", position, count);
}

static void say_best(Narrator *narrator, const Standing *standing, const Entry *entry) {
    SAY(narrator, standing->reason == NPCWHY_REASON_STILL_BEST ? "kept: " : "chosen: ");
    if (!standing->rival) {
        SAY(narrator, "the only candidate");
    } else if (number_equal(entry->score, standing->rival->score)) {
        SAY(narrator, "level with ", standing->rival->name,
            entry->running ? "" : ", and comes first");
    } else {
        say_gap(narrator, standing, "leads", entry->score - standing->rival->score);
    }
}

static void say_picked(Narrator *narrator, const Standing *standing, const Entry *entry) {
    static const char *const plain[NPCWHY_REASON_COUNT] = {
        [NPCWHY_REASON_WITHIN_MARGIN] = "kept: within the margin",
        [NPCWHY_REASON_FIRST] = "chosen: the first that can run",
        [NPCWHY_REASON_COMMITTED] = "kept: committed",
        [NPCWHY_REASON_INITIAL] = "chosen: the first state",
        [NPCWHY_REASON_TRANSITION] = "entered by a transition",
        [NPCWHY_REASON_STAY] = "kept: no transition leaves it",
        [NPCWHY_REASON_PLAN] = "chosen: step 1 of the plan",
        [NPCWHY_REASON_ALL] = "runs beside the others"};
    switch (standing->reason) {
    case NPCWHY_REASON_RULE:
        SAY(narrator, "chosen by the rule \"", standing->rule->name, "\"");
        break;
    case NPCWHY_REASON_RULE_BLOCKED:
        SAY(narrator, "chosen: ", node_name(narrator, standing->rule->action),
            " cannot run for the rule \"", standing->rule->name, "\"");
        break;
    case NPCWHY_REASON_BEST:
    case NPCWHY_REASON_TIE:
    case NPCWHY_REASON_STILL_BEST:
        say_best(narrator, standing, entry);
        break;
    case NPCWHY_REASON_HELD:
        SAY(narrator, "kept: ");
        say_hold(narrator, entry);
        break;
    case NPCWHY_REASON_OUTSCORED:
        SAY(narrator, "chosen: ");
        say_lead(narrator, standing, entry, standing->incumbent);
        break;
    case NPCWHY_REASON_STEP:
        SAY(narrator, "chosen: ");
        say_step(narrator, entry->node);
        break;
    default:
        SAY(narrator, plain[standing->reason] ? plain[standing->reason] : "chosen: the fallback");
    }
}

static void say_outranked(Narrator *narrator, const Standing *standing, const Entry *picked,
                          const Entry *entry) {
    if (number_less(entry->score, picked->score)) {
        say_gap(narrator, standing, entry->running ? "gives way: trails" : "trails",
                picked->score - entry->score);
    } else if (number_equal(entry->score, picked->score) || !picked->running) {
        SAY(narrator, "level, but ", picked->name,
            picked->running               ? " is running"
            : picked->node == entry->node ? " comes first by id"
                                          : " comes first");
    } else {
        say_lead(narrator, standing, entry, picked);
        if (standing->reason != NPCWHY_REASON_WITHIN_MARGIN) {
            SAY(narrator, "; ", picked->name,
                standing->reason == NPCWHY_REASON_HELD ? " is held" : " is under way");
        }
    }
}

static void say_passed_over(Narrator *narrator, const Standing *standing, const Entry *entry) {
    const Entry *picked = standing->picked;
    const Choose choose = group_of(narrator, standing)->choose;
    if (choose == CHOOSE_SEQUENCE) {
        say_step(narrator, entry->node);
        SAY(narrator, picked && picked->node > entry->node && standing->reason == NPCWHY_REASON_STEP
                          ? ", done"
                          : ", not due");
    } else if (choose == CHOOSE_PLAN) {
        if (!say_plan_position(narrator, "", entry->node)) {
            SAY(narrator, standing->reason == NPCWHY_REASON_PLAN       ? "not in the plan"
                          : standing->reason == NPCWHY_REASON_GOAL_MET ? "not needed"
                                                                       : "no plan found");
        }
    } else if (choose == CHOOSE_STATES || standing->reason == NPCWHY_REASON_TRANSITION || !picked) {
        const bool suspended = holds(narrator, narrator->record->nodes[entry->node].suspended);
        SAY(narrator, suspended        ? "suspended"
                      : entry->current ? "left"
                                       : "no transition leads here");
    } else if (picked->running && picked->node > entry->node) {
        SAY(narrator, "comes first, but ", picked->name,
            standing->reason == NPCWHY_REASON_HELD ? " is held" : " is committed");
    } else {
        SAY(narrator, entry->running ? "gives way to " : "comes after ", picked->name);
    }
}

void say_verdict(Narrator *narrator, const Standing *standing, const Contender *contender,
                 const Entry *entry) {
    const bool by_score = group_of(narrator, standing)->choose == CHOOSE_BEST &&
                          standing->reason != NPCWHY_REASON_TRANSITION;
    const bool counts = holds(narrator, narrator->record->nodes[standing->group].chosen);
    const bool left_with_group = !counts && standing->reason == NPCWHY_REASON_STAY;
    if (entry->picked && !left_with_group) {
        SAY(narrator, counts ? "" : "would be ");
        say_picked(narrator, standing, entry);
    } else if (!entry->candidate) {
        SAY(narrator, model_is_fallback(narrator->model, entry->node) ? "the fallback, not needed"
                                                                      : "runs only by a rule");
    } else if ((contender->picked && !entry->picked) || (by_score && !standing->rule)) {
        say_outranked(narrator, standing, contender->picked ? contender->picked : standing->picked,
                      entry);
    } else if (standing->rule) {
        SAY(narrator, "overruled by \"", standing->rule->name, "\"");
    } else {
        say_passed_over(narrator, standing, entry);
    }
}
