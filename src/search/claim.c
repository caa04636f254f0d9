#include "search/claim.h"

#include "platform/threads.h"

/* ---- The params that a claim covers ---- */

typedef struct {
    const Case *const *bases;
    int model_count;
    const Variable *set;
    int set_count;
} Request;

static void restore_set_params(const Request *request, int side, Case *subject) {
    const Param *params = request->bases[0]->model->model.params;
    for (int index = 0; index < request->set_count; index++) {
        if (request->set[index].kind == VARIABLE_PARAM) {
            const int param = names_find(&subject->model->model.param_names,
                                         span_of(params[request->set[index].index].name));
            subject->params[param] = request->bases[side]->params[param];
        }
    }
}

/* False if a model lacks the profile. */
static bool apply_profile(const Request *request, ParamSet *param_set, Arena *arena) {
    for (int side = 0; side < request->model_count; side++) {
        const Case *base = request->bases[side];
        const int profile =
            names_find(&base->model->model.profile_names, span_of(param_set->profile));
        if (profile < 0) {
            return false;
        }
        param_set->bases[side] = case_copy(base, arena);
        case_set_profile(&param_set->bases[side], profile);
        restore_set_params(request, side, &param_set->bases[side]);
    }
    return true;
}

static bool same_params(const ParamSet *left, const ParamSet *right, int model_count) {
    bool same = true;
    for (int side = 0; side < model_count; side++) {
        const int count = left->bases[side].model->model.param_names.count;
        for (int param = 0; same && param < count; param++) {
            same = left->bases[side].params[param] == right->bases[side].params[param];
        }
    }
    return same;
}

static void add_if_new(ParamSets *sets, const ParamSet *param_set, int model_count, Arena *arena) {
    for (int index = 0; index < sets->count; index++) {
        if (same_params(&sets->items[index], param_set, model_count)) {
            return;
        }
    }
    *TOOL_PUSH(arena, sets->items, sets->count) = *param_set;
}

static void add_profiles(ParamSets *sets, const Request *request, Arena *arena) {
    const Names *profiles = &request->bases[0]->model->model.profile_names;
    Buffer names = tool_buffer();
    for (int index = 0; index < profiles->count; index++) {
        ParamSet param_set = {.profile = profiles->names[index]};
        if (apply_profile(request, &param_set, arena)) {
            add_if_new(sets, &param_set, request->model_count, arena);
            BUFFER_JOIN(&names, names.length > 0 ? ", " : "", param_set.profile);
        }
    }
    if (names.length > 0) {
        sets->description = arena_format(
            arena, "Params are as declared, and as in each profile%s: %s.",
            request->model_count > 1 ? " that both models have" : "", buffer_take(&names, arena));
    }
    buffer_release(&names);
}

ParamSets param_sets_find(const Case *const *bases, int model_count, const Variable *set,
                          int set_count, Arena *arena) {
    ParamSets sets = {0};
    ParamSet given = {0};
    for (int side = 0; side < model_count; side++) {
        given.bases[side] = *bases[side];
    }
    if (bases[0]->profile >= 0) {
        given.profile = bases[0]->model->model.profiles[bases[0]->profile].name;
        sets.description = arena_format(arena, "The profile is %s.", given.profile);
    }
    add_if_new(&sets, &given, model_count, arena);
    if (!given.profile) {
        add_profiles(&sets, &(Request){bases, model_count, set, set_count}, arena);
    }
    return sets;
}

/* ---- Claims that turn out false ---- */

/* Kept for the whole process, since a claim may be refuted deep inside any command. */
static Sentences refuted;
static Arena texts;

void claim_refuted(const char *format, ...) {
    threads_lock();
    if (refuted.count == 0) {
        texts = tool_arena();
    }
    va_list arguments;
    va_start(arguments, format);
    sentences_add_once(&refuted, arena_format_list(&texts, format, arguments), &texts);
    va_end(arguments);
    threads_unlock();
}

Sentences claims_take_refuted(Arena *arena) {
    Sentences taken = {0};
    for (int index = 0; index < refuted.count; index++) {
        sentences_add(&taken, arena_text(arena, refuted.items[index]), arena);
    }
    if (refuted.count > 0) {
        arena_release(&texts);
    }
    refuted = (Sentences){0};
    return taken;
}
