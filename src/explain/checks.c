/* How each rule, and each transition from the current state, came out. */
#include "explain/narrator.h"

void list_rules(Narrator *narrator, int group) {
    Explanation *explanation = narrator->explanation;
    const Node *node = &narrator->model->nodes[group];
    focus_on_group(narrator, group);
    for (int index = 0; index < node->rule_count; index++) {
        const Rule *rule = &node->rules[index];
        const RuleRecord *record = &narrator->record->nodes[group].rules[index];
        Check *check = ARENA_PUSH(narrator->arena, explanation->rules, explanation->rule_count);
        if (!check) {
            return;
        }
        check->name = rule->name;
        check->when = rule->when;
        check->decides = holds(narrator, record->decides);
        say_source(narrator, rule->when);
        check->condition = take(narrator);
        SAY(narrator, holds(narrator, record->holds) ? "yes: " : "no: ");
        say_result(narrator, rule->when);
        if (holds(narrator, record->decides)) {
            SAY(narrator, ", so ", node_name(narrator, rule->action));
        } else if (holds(narrator, record->holds)) {
            SAY(narrator, ", but an earlier rule decides");
        }
        check->result = take(narrator);
    }
}

/* The deepest entry of `from` that is current. */
static int matching_state(const Narrator *narrator, const Transition *row) {
    int state = row->group;
    for (int index = 0; index < row->from_count; index++) {
        if (holds(narrator, narrator->record->nodes[row->from[index]].current) &&
            row->from[index] > state) {
            state = row->from[index];
        }
    }
    return state;
}

void say_trigger(Narrator *narrator, const Transition *row) {
    const size_t start = narrator->text.length;
    if (row->event >= 0) {
        SAY(narrator, "on ", narrator->model->event_names.names[row->event]);
    }
    if (row->when) {
        say_between(narrator, start, ", ");
        SAY(narrator, "when ");
        say_source(narrator, row->when);
    }
    if (row->after) {
        say_between(narrator, start, ", ");
        SAY(narrator, "after ");
        say_seconds(narrator, number_of(narrator, row->after));
    }
    SAY(narrator, narrator->text.length > start ? "" : "at once");
}

static void say_untriggered(Narrator *narrator, const Transition *row,
                            const TransitionRecord *record) {
    const int state = matching_state(narrator, row);
    SAY(narrator, "no: ");
    if (!holds(narrator, record->event_happens)) {
        const char *event = narrator->explanation->event;
        SAY(narrator, event ? "the event is " : "there is no ",
            event ? event : narrator->model->event_names.names[row->event]);
    } else if (row->when && number_of(narrator, row->when) == 0) {
        say_result(narrator, row->when);
    } else {
        SAY(narrator, "only ");
        say_seconds(
            narrator,
            number_at(narrator,
                      narrator->record->nodes[state == row->group ? state + 1 : state].elapsed));
        SAY(narrator, " so far");
    }
}

static void say_blocked(Narrator *narrator, const Transition *row) {
    const Standing *standing = narrator->standings[row->group];
    SAY(narrator, "blocked: ");
    if (standing && standing->rule) {
        SAY(narrator, "the rule \"", standing->rule->name, "\" decides");
        return;
    }
    if (row->kind == TRANSITION_POP) {
        SAY(narrator, "no state is suspended");
        return;
    }
    for (int node = row->to; node != row->group; node = narrator->model->nodes[node].parent) {
        const Entry *entry = standing_entry_of(narrator, node);
        if (entry && entry->cause) {
            SAY(narrator, entry->cause);
            return;
        }
    }
    SAY(narrator, node_name(narrator, row->to),
        row->kind == TRANSITION_PUSH ? " is already current or suspended"
                                     : " cannot be entered now");
}

static void say_spent(Narrator *narrator, const Transition *row) {
    if (holds(narrator, narrator->record->nodes[row->to].current)) {
        SAY(narrator, "no: ", node_name(narrator, row->to), " is already current");
    } else {
        SAY(narrator, "no: another row on this timer has taken over");
    }
}

void say_route(Narrator *narrator, const Transition *row) {
    static const char *const arrows[] = {
        [TRANSITION_TO] = " -> ", [TRANSITION_PUSH] = " -> push ", [TRANSITION_POP] = " -> pop"};
    const int state = matching_state(narrator, row);
    SAY(narrator, state == row->group ? "*" : node_name(narrator, state), arrows[row->kind],
        row->kind == TRANSITION_POP ? "" : node_name(narrator, row->to));
}

static void describe(Narrator *narrator, const Transition *row, const TransitionRecord *record,
                     Check *check) {
    focus_on_group(narrator, row->group);
    narrator->scope = narrator->record->nodes[row->group].current_scope;
    say_route(narrator, row);
    check->name = take(narrator);
    check->when = row->when;
    check->decides = holds(narrator, record->fires);
    say_trigger(narrator, row);
    check->condition = take(narrator);
    if (!holds(narrator, record->triggered)) {
        say_untriggered(narrator, row, record);
    } else if (!holds(narrator, record->applies) && holds(narrator, record->spent)) {
        say_spent(narrator, row);
    } else if (!holds(narrator, record->applies)) {
        say_blocked(narrator, row);
    } else {
        SAY(narrator, holds(narrator, record->fires)
                          ? "fires"
                          : "applies, but a deeper or earlier row fires");
    }
    check->result = take(narrator);
    if (holds(narrator, record->triggered) && !holds(narrator, record->applies) &&
        row->event >= 0 && !narrator->blocked_transition) {
        SAY(narrator, check->name, " is ", check->result);
        narrator->blocked_transition = take(narrator);
    }
}

void list_transitions(Narrator *narrator) {
    Explanation *explanation = narrator->explanation;
    const int event = (int)number_at(narrator, narrator->record->bindings.event);
    explanation->event = event < 0 ? NULL : narrator->model->event_names.names[event];
    explanation->event_ignored = event >= 0;
    for (int index = 0; index < narrator->model->transition_count; index++) {
        const Transition *row = &narrator->model->transitions[index];
        const TransitionRecord *record = &narrator->record->transitions[index];
        Check *check = holds(narrator, record->in_state)
                           ? ARENA_PUSH(narrator->arena, explanation->transitions,
                                        explanation->transition_count)
                           : NULL;
        if (check) {
            describe(narrator, row, record, check);
        }
        explanation->event_ignored &= row->event != event || !holds(narrator, record->fires);
    }
}
