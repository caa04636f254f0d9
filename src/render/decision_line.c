/* A snapshot as a golden of decisions holds it, on one line:
 *
 *     == low on charge: flee (rule) | restarts, cooldowns.attack 5
 *
 * What follows the bar is its aftermath: all that the decision does to the state, besides setting
 * the action. So two models that leave different states give different lines, which `mutate` relies
 * on. */
#include "render/results.h"
#include "runtime/state_json.h"
#include "suite/section.h"

typedef struct {
    Buffer text;
    Arena *arena;
} Aftermath;

static const char *plainly(const Json *json, Arena *arena) {
    Buffer text = tool_buffer();
    if (json) {
        append_plainly(&text, json);
    }
    return buffer_finish(&text, arena);
}

static void begin_item(Aftermath *aftermath) {
    buffer_text(&aftermath->text, aftermath->text.length > 0 ? ", " : AFTERMATH_START);
}

/* Either may be NULL. */
static void add_change(Aftermath *aftermath, const char *name, const Json *before,
                       const Json *after) {
    const char *value = plainly(after, aftermath->arena);
    if (strcmp(value, plainly(before, aftermath->arena)) != 0) {
        begin_item(aftermath);
        BUFFER_JOIN(&aftermath->text, name, " ", after ? value : "ends");
    }
}

/* Of an object such as `memory`. */
static void add_entries(Aftermath *aftermath, const Json *before, const Json *after) {
    JSON_EACH(entry, after) {
        add_change(aftermath, arena_format(aftermath->arena, "%s.%s", after->key, entry->key),
                   json_member(before, entry->key), entry);
    }
    JSON_EACH(entry, before) {
        if (!json_member(after, entry->key)) {
            add_change(aftermath, arena_format(aftermath->arena, "%s.%s", after->key, entry->key),
                       entry, NULL);
        }
    }
}

/* An action that goes on keeps its time, and one that starts has none, unless it is resumed or a
 * group above it goes on. */
static void add_timers(Aftermath *aftermath, const Json *current, npcwhy_change change) {
    const Json *elapsed = json_member(current, activity_keys[ACTIVITY_KEY_ELAPSED]);
    const Json *groups = json_member(current, activity_keys[ACTIVITY_KEY_GROUPS]);
    if (change != NPCWHY_CHANGE_CONTINUE && elapsed && elapsed->number != 0) {
        add_change(aftermath, elapsed->key, NULL, elapsed);
    }
    if (groups) {
        add_change(aftermath, groups->key, NULL, groups);
    }
}

/* Most decisions leave nothing but an action and its own time, and need no JSON. */
static bool leaves_more(const Explanation *explanation, const npcwhy_state *before) {
    const StateLayout *layout = &explanation->model->layout;
    bool leaves = false;
    for (int position = 0; position < layout->count; position++) {
        const StateVariable *variable = &layout->variables[position];
        const double after = explanation->next->values[position];
        leaves |= variable->kind > STATE_ELAPSED &&
                  number_bits(after) != number_bits(before->values[position]);
        leaves |= variable->kind == STATE_ELAPSED && after != 0;
        leaves |= variable->kind == STATE_RESTING;
    }
    return leaves;
}

static void add_state(Aftermath *aftermath, const Explanation *explanation,
                      const npcwhy_state *state) {
    const Json before = state_to_json(state, aftermath->arena);
    const Json after = state_to_json(explanation->next, aftermath->arena);
    const Json *current = after.items;
    for (int machine = 0; machine < explanation->model->model.machine_count; machine++) {
        add_timers(aftermath, current->kind == JSON_ARRAY ? &current->items[machine] : current,
                   explanation->outcomes[machine].decision.change);
    }
    for (int index = 1; index < after.count; index++) {
        if (after.items[index].kind == JSON_OBJECT) {
            add_entries(aftermath, &before.items[index], &after.items[index]);
        } else {
            add_change(aftermath, after.items[index].key, &before.items[index],
                       &after.items[index]);
        }
    }
}

static void append_aftermath(const Explanation *explanation, const npcwhy_state *state,
                             Buffer *text) {
    const Model *model = &explanation->model->model;
    Aftermath aftermath = {tool_buffer(), explanation->arena};
    for (int machine = 0; machine < model->machine_count; machine++) {
        const Outcome *outcome = &explanation->outcomes[machine];
        if (outcome->decision.change == NPCWHY_CHANGE_RESTART) {
            begin_item(&aftermath);
            BUFFER_JOIN(&aftermath.text, outcome->name, " restarts");
        }
    }
    if (leaves_more(explanation, state)) {
        add_state(&aftermath, explanation, state);
    }
    if (aftermath.text.length > 0) {
        text_append_visible(text, (Span){aftermath.text.bytes, aftermath.text.length});
    }
    buffer_release(&aftermath.text);
}

size_t explanation_write_line(const Explanation *explanation, const Case *subject, Buffer *text) {
    const size_t start = text->length;
    buffer_text(text, SECTION_START);
    text_append_visible(text, span_of(subject->name));
    buffer_text(text, ": ");
    text_append_visible(text, span_of(explanation_outcome_text(explanation)));
    for (int step = 1; step < explanation->plan_length; step++) {
        buffer_text(text, step == 1 ? ", then " : ", ");
        text_append_visible(
            text, span_of(explanation->model->model.nodes[explanation->plan[step].node].name));
    }
    const size_t length = text->length - start;
    append_aftermath(explanation, subject->state, text);
    return length;
}
