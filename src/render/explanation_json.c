/* An explanation as JSON. */
#include "render/explanation.h"

#include "runtime/state_json.h"

static const char *name_of(const Explanation *explanation, int node) {
    return npcwhy_node_name(explanation->model, node);
}

static void write_outcome(const Explanation *explanation, const Outcome *outcome,
                          JsonWriter *writer) {
    json_write_text(writer, "action", name_of(explanation, outcome->decision.action));
    json_write_text(writer, "target", outcome->target_id);
    json_write_text(writer, "reason", npcwhy_reason_name(outcome->decision.reason));
    json_write_text(writer, "change", npcwhy_change_name(outcome->decision.change));
    json_write_text(
        writer, "released",
        outcome->release == NPCWHY_RELEASE_NONE ? NULL : npcwhy_release_name(outcome->release));
}

static void write_path(const Explanation *explanation, const Outcome *outcome, JsonWriter *writer) {
    json_begin_array(writer, "path");
    for (int index = 0; index < outcome->path_length; index++) {
        const Level *level = &outcome->path[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "group", name_of(explanation, level->group));
        json_write_text(writer, "choice", name_of(explanation, level->choice));
        json_write_text(writer, "reason", npcwhy_reason_name(level->reason));
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_machines(const Explanation *explanation, JsonWriter *writer) {
    const npcwhy_model *model = explanation->model;
    json_begin_array(writer, "actions");
    for (int index = 0; index < model->model.machine_count; index++) {
        json_write_text(writer, NULL,
                        name_of(explanation, explanation->outcomes[index].decision.action));
    }
    json_end_array(writer);
    json_begin_array(writer, "machines");
    for (int index = 0; index < model->model.machine_count; index++) {
        json_begin_object(writer, NULL);
        json_write_text(writer, "name", name_of(explanation, model->layout.machines[index].root));
        write_outcome(explanation, &explanation->outcomes[index], writer);
        write_path(explanation, &explanation->outcomes[index], writer);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_rows(const Explanation *explanation, JsonWriter *writer) {
    json_begin_object(writer, "scores");
    for (int index = 0; index < explanation->row_count; index++) {
        const npcwhy_row *row = &explanation->rows[index].row;
        if (row->scored) {
            json_write_number(writer, row->name, row->score);
        }
    }
    json_end_object(writer);
    json_begin_object(writer, "excluded");
    for (int index = 0; index < explanation->row_count; index++) {
        const npcwhy_row *row = &explanation->rows[index].row;
        if (row->cause) {
            json_write_text(writer, row->name, row->cause);
        }
    }
    json_end_object(writer);
}

static void write_nodes(const Explanation *explanation, const char *key, const int32_t *nodes,
                        int count, JsonWriter *writer) {
    json_begin_array(writer, key);
    for (int index = 0; index < count; index++) {
        json_write_text(writer, NULL, name_of(explanation, nodes[index]));
    }
    json_end_array(writer);
}

static void write_plan(const Explanation *explanation, JsonWriter *writer) {
    double cost = 0;
    json_begin_array(writer, "plan");
    for (int index = 0; index < explanation->plan_length; index++) {
        json_write_text(writer, NULL, name_of(explanation, explanation->plan[index].node));
        cost += explanation->plan[index].cost;
    }
    json_end_array(writer);
    json_write_number(writer, "cost", cost);
}

static void write_intent(const Explanation *explanation, JsonWriter *writer) {
    const bool accepted = explanation->intent == NPCWHY_INTENT_ACCEPTED;
    json_begin_object(writer, "intent");
    json_write_bool(writer, "accepted", accepted);
    json_write_text(writer, "name", explanation->intent_name);
    if (!accepted) {
        json_write_text(writer, "why", npcwhy_intent_verdict_name(explanation->intent));
        json_write_text(writer, "detail", explanation->intent_fault);
        json_write_text(writer, "raw", explanation->intent_raw);
    }
    json_end_object(writer);
}

void explanation_write_json(const Explanation *explanation, JsonWriter *writer) {
    write_outcome(explanation, explanation->outcomes, writer);
    write_rows(explanation, writer);
    write_path(explanation, explanation->outcomes, writer);
    if (explanation->model->model.nodes[ROOT].choose == CHOOSE_ALL) {
        write_machines(explanation, writer);
    }
    write_nodes(explanation, "exits", explanation->exits, explanation->exit_count, writer);
    write_nodes(explanation, "enters", explanation->enters, explanation->enter_count, writer);
    if (explanation->has_plan) {
        write_plan(explanation, writer);
    }
    if (explanation->event) {
        json_begin_object(writer, "event");
        json_write_text(writer, "name", explanation->event);
        json_write_bool(writer, "ignored", explanation->event_ignored);
        json_end_object(writer);
    }
    if (explanation->intent != NPCWHY_INTENT_NONE) {
        write_intent(explanation, writer);
    }
    json_write_text(writer, "summary", explanation->summary);
    json_begin_object(writer, "next");
    state_write_json(explanation->next, writer);
    json_end_object(writer);
}
