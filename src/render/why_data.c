#include "render/why.h"

#include "render/table.h"
#include "scenario/json_tree.h"

static void write_names(JsonWriter *writer, const char *key, NameList list) {
    json_write_texts(writer, key, list.names, list.count);
}

static void write_choice(JsonWriter *writer, const Why *why, Choice choice) {
    const Model *model = &why->subject->model->model;
    json_write_text(writer, "action", choice.node < 0 ? NULL : model->nodes[choice.node].name);
    json_write_text(writer, "target", choice.target);
}

static void write_change(JsonWriter *writer, const Why *why, const Change *change) {
    const Move *end = change->moves + change->move_count;
    json_begin_object(writer, "world");
    for (const Move *move = change->moves; move < end; move++) {
        axis_write_json(move->axis, move_value(move), writer, move->axis->name);
    }
    json_end_object(writer);
    write_choice(writer, why, change->selection->choices[change->machine]);
    json_write_text(writer, "reason", npcwhy_reason_name(change->reason));
    json_write_number(writer, "distance", change->distance);
    json_begin_object(writer, "justPast");
    for (const Move *move = change->moves; move < end; move++) {
        if (!move->edge.inclusive) {
            axis_write_json(move->axis, move->edge.at, writer, move->axis->name);
        }
    }
    json_end_object(writer);
}

static void write_blockers(JsonWriter *writer, const Why *why) {
    json_begin_array(writer, "blockers");
    for (int index = 0; index < why->blocker_count; index++) {
        const Blocker *blocker = &why->blockers[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "name", blocker->row->row.name);
        json_write_text(writer, "cause", blocker->row->row.verdict);
        json_write_text(writer, "rule", blocker->rule ? blocker->rule->name : NULL);
        json_write_text(writer, "unmetRule",
                        blocker->unmet_rule ? blocker->unmet_rule->name : NULL);
        json_end_object(writer);
    }
    json_end_array(writer);
}

void why_write_json(Buffer *output, const Why *why) {
    static const char *const verdicts[] = {[WHY_ALREADY] = "already",
                                           [WHY_FOUND] = "found",
                                           [WHY_NEVER] = "never",
                                           [WHY_NOT_FOUND] = "not-found"};
    JsonWriter writer = {.output = output};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, "name", why->subject->name);
    json_write_text(&writer, "wanted", why->wanted_name);
    json_write_text(&writer, "chosen", why->selection->is_nothing ? NULL : why->selection->name);
    json_write_text(&writer, "verdict", verdicts[why->verdict]);
    json_write_text(&writer, "summary", why->explanation.summary);
    write_blockers(&writer, why);
    json_begin_array(&writer, "changes");
    for (int index = 0; index < why->change_count; index++) {
        json_begin_object(&writer, NULL);
        write_change(&writer, why, &why->changes[index]);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    write_names(&writer, "notAlone", why->powerless);
    write_names(&writer, "notFoundAlone", why->unsettled);
    write_names(&writer, "notTried", why->untried);
    json_write_number(&writer, "wait", why->wait > 0 ? why->wait : NAN);
    write_names(&writer, "events", why->events);
    write_names(&writer, "whenDone", why->finishes);
    if (why->later) {
        json_begin_object(&writer, "later");
        write_change(&writer, why, why->later);
        json_write_number(&writer, "wait", why->later_wait);
        json_end_object(&writer);
    } else {
        json_write_text(&writer, "later", NULL);
    }
    json_end_object(&writer);
    buffer_character(output, '\n');
}

void why_write_csv(Buffer *output, const Why *why, Arena *arena) {
    Table table = TABLE_MAKE(arena, "change", "input", "now", "value", "action", "reason");
    for (int index = 0; index < why->change_count; index++) {
        const Change *change = &why->changes[index];
        for (const Move *move = change->moves; move < change->moves + change->move_count; move++) {
            TABLE_ROW(&table, COLOUR_NONE, number_shortest(index + 1).text, move->axis->name,
                      axis_text(move->axis, move->axis->usual, arena),
                      axis_text(move->axis, move_value(move), arena),
                      change->selection->names[change->machine],
                      npcwhy_reason_name(change->reason));
        }
    }
    table_write(&table, (Style){.format = FORMAT_CSV}, output);
}
