/* The verdict on one option: why it was picked, passed over or excluded. */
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
    buffer_format(&narrator->text, "%s %d of %d", group->choose == CHOOSE_TRY ? "choice" : "step",
                  position, count);
}

static void say_count(Narrator *narrator, const char *lead, const char *what, int position,
                      const Expression *most) {
    const double number = narrator->explanation->next->values[position] + 1;
    SAY(narrator, lead, what, number_shortest(number).text, " of ",
        number_shortest(tolerant_floor(number_of(narrator, most))).text);
}

void say_attempt(Narrator *narrator, const char *lead, int node) {
    const Node *task = &narrator->model->nodes[node];
    const NodeLayout *positions = &narrator->record->layout->nodes[node];
    const Scope *scope = narrator->scope;
    narrator->scope = narrator->record->nodes[node].ending_scope;
    if (task->repeat) {
        say_count(narrator, lead, "round ", positions->repeats, task->repeat);
    }
    if (task->retry) {
        say_count(narrator, task->repeat ? ", " : lead, "attempt ", positions->retries,
                  task->retry);
    }
    narrator->scope = scope;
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
    case NPCWHY_REASON_TRY:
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
        const char *order = picked->node == entry->node ? " comes first by id" : " comes first";
        SAY(narrator, "level, but ", picked->name, picked->running ? " is running" : order);
    } else {
        say_lead(narrator, standing, entry, picked);
        if (standing->reason != NPCWHY_REASON_WITHIN_MARGIN) {
            SAY(narrator, "; ", picked->name,
                standing->reason == NPCWHY_REASON_HELD ? " is held" : " is under way");
        }
    }
}

static const char *why_unplanned(npcwhy_reason reason) {
    switch (reason) {
    case NPCWHY_REASON_PLAN:
        return "not in the plan";
    case NPCWHY_REASON_GOAL_MET:
        return "not needed";
    default:
        return "no plan found";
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
    } else if (choose == CHOOSE_TRY) {
        say_step(narrator, entry->node);
        SAY(narrator,
            picked && picked->node < entry->node ? ", not needed yet" : ", already passed");
    } else if (choose == CHOOSE_PLAN) {
        if (!say_plan_position(narrator, "", entry->node)) {
            SAY(narrator, why_unplanned(standing->reason));
        }
    } else if (choose == CHOOSE_STATES || standing->reason == NPCWHY_REASON_TRANSITION || !picked) {
        const bool suspended = holds(narrator, narrator->record->nodes[entry->node].suspended);
        const char *otherwise = entry->current ? "left" : "no transition leads here";
        SAY(narrator, suspended ? "suspended" : otherwise);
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

/* ---- Why an option is excluded: every cause, not only the first ---- */

static void say_failure(Narrator *narrator, int index) {
    const NodeRecord *record = &narrator->record->nodes[index];
    if (!holds(narrator, record->timed_out)) {
        SAY(narrator, "it has just failed");
        return;
    }
    SAY(narrator, "it has run for ");
    say_seconds(narrator, number_at(narrator, record->elapsed));
    SAY(narrator, ", and its timeout is ");
    say_seconds(narrator, number_of(narrator, narrator->model->nodes[index].timeout));
}

static void say_empty_group(Narrator *narrator, int index) {
    const npcwhy_reason reason =
        (npcwhy_reason)number_at(narrator, narrator->record->nodes[index].reason);
    const Choose choose = narrator->model->nodes[index].choose;
    if (reason == NPCWHY_REASON_NONE && node_has_steps(&narrator->model->nodes[index])) {
        SAY(narrator, choose == CHOOSE_TRY ? "none of the choices that are left can run"
                                           : "the step that is due cannot run");
    } else if (reason == NPCWHY_REASON_NONE) {
        SAY(narrator, "nothing in it can run");
    } else if (reason == NPCWHY_REASON_RULE_BLOCKED) {
        SAY(narrator, "its rule calls for something that cannot run");
    } else {
        say_plan(narrator, index, reason);
    }
}

/* Only the step and its conditions are known for each target of a group: the records inside it are
 * about one. */
static void say_stuck(Narrator *narrator, const Entry *entry, int step) {
    const Node *node = &narrator->model->nodes[step];
    const NodeRecord *record = &narrator->record->nodes[step];
    if (step == entry->node) {
        SAY(narrator, "nothing in it can run");
        return;
    }
    const bool is_current = entry->current && holds(narrator, record->current);
    const bool has_failed =
        is_current && node_is_action(node) &&
        narrator->state->values[narrator->record->layout->machines[node->machine].status] ==
            NPCWHY_FAILED;
    SAY(narrator, node->name);
    if (has_failed || (is_current && holds(narrator, record->timed_out))) {
        SAY(narrator, has_failed ? " has just failed" : " is out of time");
        return;
    }
    const Conditions conditions = is_current && node->has_while && holds(narrator, record->running)
                                      ? node->while_requirements
                                      : node->requirements;
    bool is_unmet = false;
    for (int index = 0; index < conditions.count; index++) {
        is_unmet |= number_of(narrator, conditions.items[index]) == 0;
    }
    SAY(narrator, is_unmet ? " cannot run, as " : " cannot run");
    say_unmet(narrator, conditions);
}

static void say_bad_score(Narrator *narrator, const Option *option) {
    if (!holds(narrator, option->finite)) {
        SAY(narrator, "its score is ", number_shortest(number_at(narrator, option->score)).text,
            ", not a finite number");
        return;
    }
    const Model *model = narrator->model;
    const double score = number_at(narrator, option->modified);
    const double cutoff =
        number_of(narrator, model->nodes[model->nodes[option->node].parent].cutoff);
    const int places = number_places_apart(score, cutoff);
    SAY(narrator, "its score of ", number_text(score, places).text, " is not above the cutoff of ",
        number_text(cutoff, places).text);
}

static void say_no_selection(Narrator *narrator, const Entry *entry, const Option *option) {
    if (holds(narrator, option->passes)) {
        SAY(narrator, "nothing in it is left to do");
    } else if (model_picks_target(narrator->model, entry->node) &&
               (entry->row != focused_row(narrator, entry->node) ||
                number_at(narrator, option->stuck_on) != entry->node)) {
        say_stuck(narrator, entry, (int)number_at(narrator, option->stuck_on));
    } else {
        say_empty_group(narrator, entry->node);
    }
}

Conditions conditions_in_force(const Narrator *narrator, const Option *option) {
    const Node *node = &narrator->model->nodes[option->node];
    return holds(narrator, option->goes_on) && node->has_while ? node->while_requirements
                                                               : node->requirements;
}

void say_cause(Narrator *narrator, const Entry *entry, const Option *option) {
    const Node *node = &narrator->model->nodes[entry->node];
    const NodeRecord *record = &narrator->record->nodes[entry->node];
    const size_t start = narrator->text.length;
    if (node->targets >= 0 && entry->row < 0) {
        SAY(narrator, narrator->model->inputs[node->targets].name, " is empty");
        return;
    }
    if (holds(narrator, option->needless)) {
        SAY(narrator, "it is done already, as ");
        say_condition(narrator, node->done_when);
        return;
    }
    if (holds(narrator, option->failed)) {
        say_failure(narrator, entry->node);
    }
    if (!holds(narrator, option->meets)) {
        say_between(narrator, start, "; ");
        say_unmet(narrator, conditions_in_force(narrator, option));
    }
    const bool is_stuck = !node_is_action(node) && entry->running &&
                          narrator->text.length == start && !holds(narrator, option->allowed);
    if (is_stuck) {
        say_no_selection(narrator, entry, option);
    }
    if ((holds(narrator, record->cooling) && !holds(narrator, record->forced)) ||
        holds(narrator, option->resting)) {
        say_between(narrator, start, "; ");
        SAY(narrator, "its cooldown has ");
        say_seconds(narrator,
                    number_at(narrator, node->cooldown_per_target ? option->rest_left
                                                                  : record->cooldown_left));
        SAY(narrator, " left");
    }
    if (narrator->text.length > start) {
        return;
    }
    if (holds(narrator, option->allowed)) {
        say_bad_score(narrator, option);
    } else {
        say_no_selection(narrator, entry, option);
    }
}
