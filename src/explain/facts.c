/* What the decision started from: inputs, changed params, memory and the state. */
#include "base/limits.h"
#include "explain/narrator.h"
#include "runtime/state_json.h"

#include <stdlib.h>

/* Of a longer list, only the targets that have a row in the table are spelled out. */
enum { LONGEST_LIST_SHOWN = 6 };

/* Takes the value from the narrator's text. */
static void add_fact(Narrator *narrator, Fact fact) {
    Explanation *explanation = narrator->explanation;
    fact.value = take(narrator);
    Fact *added = ARENA_PUSH(narrator->arena, explanation->facts, explanation->fact_count);
    if (added) {
        *added = fact;
    }
}

static void add(Narrator *narrator, const char *name) {
    add_fact(narrator, (Fact){.name = name});
}

static void add_input(Narrator *narrator, int input) {
    add_fact(narrator,
             (Fact){narrator->model->inputs[input].name, .kind = FACT_INPUT, .index = input});
}

void fact_append_value(const Input *input, double value, Buffer *text) {
    if (input->type == TYPE_LIST) {
        buffer_format(text, "%d target%s", (int)value, value == 1 ? "" : "s");
        return;
    }
    input_append_value(input, value, text);
    if (input->unit) {
        BUFFER_JOIN(text, strcmp(input->unit, "%") == 0 ? "" : " ", input->unit);
    }
}

typedef struct {
    const char *id;
    int row;
} Target;

static int compare_targets(const void *left, const void *right) {
    return strcmp(((const Target *)left)->id, ((const Target *)right)->id);
}

static void add_target(Narrator *narrator, int input, Target target) {
    const Input *list = &narrator->model->inputs[input];
    SAY(narrator, list->name, ".", target.id);
    Fact fact = {take(narrator), .kind = FACT_TARGET, .index = input, .row = target.row};
    if (list->field_names.count > 0) {
        fact.fields =
            narrator->world->lists[input].fields + (ptrdiff_t)target.row * list->field_names.count;
    }
    for (int index = 0; index < list->field_names.count; index++) {
        const Input *field = &list->fields[index];
        SAY(narrator, index > 0 ? ", " : "", field->name, " ");
        fact_append_value(field, input_admit(field, fact.fields[index]), &narrator->text);
    }
    add_fact(narrator, fact);
}

static void show(Narrator *narrator, Target **shown, int *count, Target target) {
    Target *added = ARENA_PUSH(narrator->arena, *shown, *count);
    if (added) {
        *added = target;
    }
}

static void add_list(Narrator *narrator, int input) {
    const Explanation *explanation = narrator->explanation;
    const TargetList *targets = &narrator->world->lists[input];
    const bool brief = targets->count <= LONGEST_LIST_SHOWN;
    fact_append_value(&narrator->model->inputs[input], targets->count, &narrator->text);
    add_input(narrator, input);

    Target *shown = NULL;
    int count = 0;
    for (int row = 0; brief && row < targets->count; row++) {
        show(narrator, &shown, &count, (Target){targets->ids[row], row});
    }
    for (int index = 0; !brief && index < explanation->row_count; index++) {
        const ExplainedRow *row = &explanation->rows[index];
        if (!row->minor && narrator->model->nodes[row->row.node].targets == input &&
            row->target_id) {
            show(narrator, &shown, &count, (Target){row->target_id, row->row.target});
        }
    }
    if (count > 1) {
        qsort(shown, (size_t)count, sizeof *shown, compare_targets);
    }
    for (int index = 0; index < count; index++) {
        if (index == 0 || shown[index].row != shown[index - 1].row) {
            add_target(narrator, input, shown[index]);
        }
    }
}

static void add_world(Narrator *narrator) {
    const Model *model = narrator->model;
    for (int index = 0; index < model->input_names.count; index++) {
        if (model->inputs[index].type == TYPE_LIST) {
            add_list(narrator, index);
        } else {
            fact_append_value(&model->inputs[index], world_input(narrator->world, index),
                              &narrator->text);
            add_input(narrator, index);
        }
    }
    for (int index = 0; index < model->param_names.count; index++) {
        const double value = world_param(narrator->world, index);
        const Param *param = &model->params[index];
        if (value != param->value) {
            SAY(narrator, param_text(param, value).text, " (param; the model has ",
                param_text(param, param->value).text, ")");
            add(narrator, param->name);
        }
    }
}

static void add_cell(Narrator *narrator, int index) {
    const Cell *cell = &narrator->model->cells[index];
    const int position = layout_cell(narrator->record->layout, index);
    const double value = number_at(narrator, narrator->record->cells[index]);
    const double timer = number_at(narrator, narrator->record->next[position + 1]);
    if (cell->kind == CELL_TRACE) {
        say_number(narrator, value, PLACES_TEXT);
        SAY(narrator, " (memory");
    } else {
        SAY(narrator, value != 0 ? "true" : "false", " (memory",
            value != narrator->state->values[position] ? ", just flipped" : "");
    }
    const Expression *deadline = cell->kind == CELL_LATCH ? cell->dwell : cell->keep;
    if (deadline && (cell->kind == CELL_LATCH ? timer >= 0 : value != 0)) {
        SAY(narrator, cell->kind == CELL_LATCH ? ", would flip in " : ", drops in ");
        say_seconds(narrator, number_of(narrator, deadline) - timer);
    }
    SAY(narrator, ")");
    add_fact(narrator, (Fact){cell->name, .kind = FACT_CELL, .index = index});
}

static void add_current(Narrator *narrator, int index) {
    const MachineLayout *machine = &narrator->record->layout->machines[index];
    const int action = npcwhy_state_action(narrator->state, index);
    const char *target = narrator->state->targets[index].text;
    SAY(narrator, "current ",
        machine->root == ROOT ? "action" : node_name(narrator, machine->root));
    const char *name = take(narrator);
    if (action < 0) {
        SAY(narrator, "none");
    } else {
        const double elapsed = number_at(narrator, narrator->record->nodes[action].elapsed);
        const int status = (int)narrator->state->values[machine->status];
        SAY(narrator, node_name(narrator, action), *target ? ":" : "", target, ", ",
            status_names[status]);
        if (elapsed > 0) {
            SAY(narrator, status == NPCWHY_RUNNING ? " for " : " after ");
            say_seconds(narrator, elapsed);
        }
    }
    add(narrator, name);
}

static void add_suspended(Narrator *narrator) {
    const StateLayout *layout = narrator->record->layout;
    for (int index = 0; index < layout->count; index++) {
        const int node = layout->variables[index].owner;
        if (layout->variables[index].kind == STATE_STACK_RANK &&
            narrator->state->values[index] > 0) {
            SAY(narrator, node_name(narrator, node), ", after ");
            say_seconds(narrator,
                        narrator->state->values[index + narrator->model->nodes[node].depth]);
            add(narrator, "suspended");
        }
    }
}

static void add_counts(Narrator *narrator) {
    const StateLayout *layout = narrator->record->layout;
    for (int index = 0; index < layout->count; index++) {
        const StateVariable *variable = &layout->variables[index];
        const double count = narrator->state->values[index];
        if ((variable->kind == STATE_RETRIES || variable->kind == STATE_REPEATS) && count > 0) {
            SAY(narrator, variable->kind == STATE_RETRIES ? "retries of " : "repeats of ",
                node_name(narrator, variable->owner));
            const char *name = take(narrator);
            SAY(narrator, number_shortest(count).text);
            add(narrator, name);
        }
    }
}

static bool has_time_left(const Narrator *narrator, int index) {
    const double *seconds =
        narrator->state->values + narrator->record->layout->nodes[index].cooldown;
    const int entries = narrator->model->nodes[index].cooldown_per_target ? LIMIT_RESTING : 1;
    bool found = false;
    for (int entry = 0; entry < entries; entry++) {
        found |= seconds[entry] > 0;
    }
    return found;
}

/* A plain cooldown starts whenever its node ends. Of any other, the table would leave a reader to
 * guess what this decision does to it. */
static void add_cooldown(Narrator *narrator, int index) {
    const Node *node = &narrator->model->nodes[index];
    if (!node_has_conditional_cooldown(node)) {
        return;
    }
    const NodeRecord *record = &narrator->record->nodes[index];
    const NodeRecord *group = &narrator->record->nodes[node->parent];
    const bool is_kept =
        holds(narrator, record->running) &&
        holds(narrator, node->cooldown_per_target ? record->stays : record->chosen);
    const bool ends =
        holds(narrator, record->current) && !is_kept && !holds(narrator, record->suspended);
    const bool is_reset = node->cooldown_resets && holds(narrator, group->current) &&
                          !holds(narrator, group->continues);
    if (!ends && !(is_reset && has_time_left(narrator, index))) {
        return;
    }
    const bool is_for_target = node->cooldown_per_target && !is_reset;
    SAY(narrator, "cooldown of ", node->name, is_for_target ? ":" : "",
        is_for_target ? narrator->state->targets[node->machine].text : "");
    const char *name = take(narrator);
    const double seconds =
        number_at(narrator, record_value(narrator->record, NULL, node->cooldown));
    if (is_reset) {
        SAY(narrator, "reset after this decision, as ", node_name(narrator, node->parent), " ends");
    } else if (holds(narrator, record->earns_cooldown) && seconds > 0) {
        SAY(narrator, "starts now, for ");
        say_seconds(narrator, seconds);
    } else {
        SAY(narrator, "not started by this ending");
    }
    add(narrator, name);
}

static void add_setting(Narrator *narrator, const char *key, const Expression *setting,
                        bool is_bad) {
    if (is_bad) {
        SAY(narrator, key, " of ", node_name(narrator, narrator->node));
        const char *name = take(narrator);
        say_number(narrator, number_of(narrator, setting), PLACES_TEXT);
        SAY(narrator, ", from ");
        say_source(narrator, setting);
        add(narrator, name);
    }
}

static void add_if_nan(Narrator *narrator, const char *key, const Expression *setting) {
    add_setting(narrator, key, setting,
                setting && !setting->reads_target && isnan(number_of(narrator, setting)));
}

/* A comparison with NaN is false, so these would otherwise just seem not to be there. */
static void add_bad_settings(Narrator *narrator, int index) {
    const Node *node = &narrator->model->nodes[index];
    if (narrator->standings[index]) {
        add_if_nan(narrator, "cutoff", node->cutoff);
    }
    if (holds(narrator, narrator->record->nodes[index].current)) {
        add_if_nan(narrator, "hold", node->hold);
        add_if_nan(narrator, "cooldown", node->cooldown);
        add_if_nan(narrator, "timeout", node->timeout);
    }
    if (node->cost && narrator->standings[node->parent] &&
        holds(narrator, narrator->record->nodes[index].available)) {
        narrator->scope =
            narrator->record->stages[narrator->record->nodes[node->parent].plan_stage].scope;
        const double cost = number_of(narrator, node->cost);
        add_setting(narrator, "unusable cost", node->cost, !isfinite(cost) || number_less(cost, 0));
    }
}

/* The table gives a score that is not finite, and add_bad_settings the settings named here. */
static bool is_shown_anyway(const Hazard *hazard) {
    static const char *const roles[] = {"score", "cutoff", "hold", "cooldown", "timeout", "cost"};
    for (int index = 0; index < COUNT_OF(roles); index++) {
        if (strcmp(hazard->role, roles[index]) == 0) {
            return hazard->kind == HAZARD_SCORE || !hazard->expression->reads_target;
        }
    }
    return false;
}

static void describe_hazard(Narrator *narrator, const Hazard *hazard) {
    SAY(narrator, hazard->role, " of ", node_name(narrator, narrator->node));
    narrator->hazard.name = take(narrator);
    SAY(narrator, hazard->kind == HAZARD_CONDITION ? "compares NaN, in " : "NaN, from ");
    say_source(narrator, hazard->expression);
    narrator->hazard.value = take(narrator);
}

bool note_hazard(Narrator *narrator, const Option *option) {
    const Hazards *hazards = &narrator->world->model->hazards[narrator->node];
    for (int index = 0; !narrator->explanation->has_bad_number && index < hazards->count; index++) {
        const Hazard *hazard = &hazards->items[index];
        if (hazard->option == option && holds(narrator, hazard->happens)) {
            narrator->explanation->has_bad_number = true;
            if (!is_shown_anyway(hazard)) {
                describe_hazard(narrator, hazard);
            }
            return true;
        }
    }
    return false;
}

static void add_proposal(Narrator *narrator) {
    const Explanation *explanation = narrator->explanation;
    if (explanation->intent == NPCWHY_INTENT_NONE) {
        return;
    }
    SAY(narrator, explanation->intent_raw);
    add(narrator, "reply");
    if (explanation->intent == NPCWHY_INTENT_ACCEPTED) {
        SAY(narrator, explanation->intent_name, ", accepted");
    } else {
        SAY(narrator, "rejected (", npcwhy_intent_verdict_name(explanation->intent),
            "): ", explanation->intent_fault);
    }
    add(narrator, "intent");
}

void list_facts(Narrator *narrator) {
    const Explanation *explanation = narrator->explanation;
    focus_on_group(narrator, ROOT);
    add_world(narrator);
    for (int index = 0; index < narrator->model->cell_names.count; index++) {
        add_cell(narrator, index);
    }
    for (int index = 0; index < narrator->model->machine_count; index++) {
        add_current(narrator, index);
    }
    add_suspended(narrator);
    add_counts(narrator);
    for (int index = ROOT + 1; index < narrator->model->node_count; index++) {
        add_cooldown(narrator, index);
    }
    if (explanation->event) {
        SAY(narrator, explanation->event, explanation->event_ignored ? ", ignored" : "");
        add(narrator, "event");
    }
    add_proposal(narrator);
    for (int index = 0; index < narrator->model->node_count; index++) {
        focus_on_group(narrator, index);
        note_hazard(narrator, NULL);
        add_bad_settings(narrator, index);
    }
    if (narrator->hazard.name) {
        SAY(narrator, narrator->hazard.value);
        add(narrator, narrator->hazard.name);
    }
}
