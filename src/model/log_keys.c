#include "model/log_keys.h"

const char *const log_column_names[LOG_COLUMN_COUNT] = {
    "time",  "npc",    "action",  "target",    "status",
    "event", "intent", "profile", "npc.clock", "npc.state"};

static const char *join(const char *prefix, const char *name, Arena *arena) {
    Buffer text = buffer_make(arena->allocator);
    BUFFER_JOIN(&text, prefix, name);
    const char *joined = buffer_take(&text, arena);
    buffer_release(&text);
    return joined;
}

static const char *avoid_inputs(const Model *model, const char *key, Arena *arena) {
    while (!arena->failed && names_find(&model->input_names, span_of(key)) >= 0) {
        key = join(LOG_OWN_PREFIX, key, arena);
    }
    return key;
}

const char *log_key(const Model *model, LogColumn column, Arena *arena) {
    return avoid_inputs(model, log_column_names[column], arena);
}

const char *log_param_key(const Model *model, int param, Arena *arena) {
    return avoid_inputs(model, join(LOG_PARAM_PREFIX, model->params[param].name, arena), arena);
}

bool log_has_target(const Model *model) {
    for (int node = ROOT; node < model->node_count; node++) {
        if (model->nodes[node].targets >= 0) {
            return true;
        }
    }
    return false;
}
