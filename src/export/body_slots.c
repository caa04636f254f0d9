/* The leaves of an expression: constants, and the script's variable for each slot. */
#include "export/body_parts.h"

static const char *hole(Body *body, Hole contents) {
    return procedure_hole(&body->decider->procedures, &body->text, contents);
}

const char *body_int(Body *body, int number, const char *name) {
    return hole(body, (Hole){HOLE_INT, number, .name = name});
}

const char *body_constant(Body *body, double number, Wanted wanted) {
    if (is_type(wanted.type, "bool")) {
        return script_truth(number != 0);
    }
    if (is_type(wanted.type, "num")) {
        return hole(body, (Hole){HOLE_NUM, .number = number});
    }
    const bool is_named = wanted.names && number >= -1 && number < wanted.names->count;
    return body_int(body, (int)number, is_named ? wanted.names->codes[(int)number + 1] : NULL);
}

static const char *row_name(const Body *body, Value value) {
    return outline_node(outline_of(body), value)->probed & PROBE_ELEMENT ? "element" : "target";
}

static const char *state_slot(Body *body, int index) {
    const Exporter *exporter = outline_of(body)->exporter;
    const StateVariable *variable = &exporter->layout->variables[index];
    if (state_variable_is_target(variable)) {
        return FORMAT(body, "target_rows[%s]", body_int(body, variable->target, NULL));
    }
    if (variable->kind <= STATE_STATUS) {
        return FORMAT(body, "%s[%d]", variable->kind == STATE_ACTION ? "action" : "status",
                      variable->owner);
    }
    return FORMAT(body, "memory[%s]",
                  body_int(body, exporter->positions[index], exporter->position_names[index]));
}

const char *body_slot(Body *body, Value value) {
    static const char *const results[] = {"chosen", "chosen_row", "reason"};
    const Exporter *exporter = outline_of(body)->exporter;
    const Meaning *meaning = &outline_of(body)->meanings[value];
    switch (meaning->kind) {
    case MEANS_VARIABLE:
        return is_type(meaning->type, "int")
                   ? variable_code(exporter, meaning->index)
                   : hole(body, (Hole){HOLE_VARIABLE, .number = meaning->index});
    case MEANS_STATE:
        return state_slot(body, meaning->index);
    case MEANS_EVENT:
        return "event_in_hand";
    case MEANS_PROPOSAL:
        return exporter->model->intent_names.count > 0 ? "proposal" : "NO_PROPOSAL";
    case MEANS_INTENT_FIELD:
        return FORMAT(body, "intent_fields[%d]", meaning->index);
    case MEANS_RESULT:
        return FORMAT(body, "%s[%d]", results[meaning->part], meaning->index);
    case MEANS_ROW:
        return row_name(body, value);
    default:
        return field_code(exporter, meaning->index, meaning->part, row_name(body, value));
    }
}

const Enumeration *body_names_for(const Body *body, Value value) {
    const Exporter *exporter = outline_of(body)->exporter;
    if (outline_node(outline_of(body), value)->operation != OPERATION_SLOT ||
        draft_stage_of(&outline_of(body)->draft, value)) {
        return NULL;
    }
    const Meaning *meaning = &outline_of(body)->meanings[value];
    switch (meaning->kind) {
    case MEANS_VARIABLE:
        return &exporter->variables[meaning->index].choices;
    case MEANS_FIELD:
        return &exporter->variables[exporter->variables[meaning->index].first_field + meaning->part]
                    .choices;
    case MEANS_EVENT:
        return &exporter->variables[exporter->event].choices;
    case MEANS_RESULT:
        return meaning->part == RESULT_ACTION ? &exporter->actions : NULL;
    case MEANS_STATE: {
        const StateKind kind = exporter->layout->variables[meaning->index].kind;
        if (kind == STATE_STATUS) {
            return &exporter->variables[exporter->status].choices;
        }
        return kind == STATE_ACTION ? &exporter->actions : NULL;
    }
    default:
        return NULL;
    }
}

/* ---- The slots of stages ---- */

const char *body_ranked_slot(Body *body, const StagePlace *place, Ranked part) {
    const char *ranking = body_int(body, place->first, NULL);
    switch (part) {
    case RANKED_ANY:
        return FORMAT(body, "(highest[%s] > -INF)", ranking);
    case RANKED_HIGHEST:
        return FORMAT(body, "highest[%s]", ranking);
    case RANKED_TIED:
        return FORMAT(body, "is_tied[%s]", ranking);
    case RANKED_POSITION:
        return FORMAT(body, "winner[%s]", ranking);
    case RANKED_TARGET:
        return FORMAT(body, "winner_row[%s]", ranking);
    default:
        return FORMAT(body, "ENTRY_NODES[%s + winner[%s]]",
                      body_int(body, place->first_entry, NULL), ranking);
    }
}

const char *body_option_slot(Body *body, const Stage *stage, int offset) {
    static const char *const parts[COPIED_COUNT][2] = {[COPIED_TARGET] = {"row", ""},
                                                       [COPIED_RUNNING] = {"runs", ""},
                                                       [COPIED_MEETS] = {"meets", ""},
                                                       [COPIED_PASSES] = {"passes", ""},
                                                       [COPIED_ALLOWED] = {"grade", " >= ALLOWED"},
                                                       [COPIED_SOUND] = {"grade", " == SOUND"},
                                                       [COPIED_HELD] = {"is_held", ""},
                                                       [COPIED_SCORE] = {"score", ""}};
    const Copied part = (Copied)(offset % COPIED_COUNT);
    if (part != COPIED_SCORE && stage_origin(body->decider, stage)->reads[part] == VALUE_FALSE) {
        return "false";
    }
    const int option = stage_place(body->decider, stage)->first + offset / COPIED_COUNT;
    return FORMAT(body, "(option_%s[%s]%s)", parts[part][0], body_int(body, option, NULL),
                  parts[part][1]);
}
