/* Loading a model: the loader checks the text, `select` lowers one decision to a graph, and the
 * scheduler cuts that into routines. The result never changes again, so threads can share it. */
#include "runtime/runtime.h"

#include "structure/structure.h"

bool compiled_model_finish(npcwhy_model *compiled) {
    Bindings bindings;
    if (!layout_build(&compiled->layout, &compiled->model, &compiled->arena) ||
        !graph_start(&compiled->graph, &compiled->arena) ||
        !bindings_create(&bindings, &compiled->graph, &compiled->model, &compiled->layout, NULL) ||
        !record_lower(&compiled->record, &compiled->graph, &compiled->model, &compiled->layout,
                      &bindings)) {
        return false;
    }
    compiled->hazards = hazards_lower(&compiled->record, &compiled->graph);
    compiled->ranges = exact_ranges_create(&compiled->model, &compiled->arena);
    compiled->results = ARENA_NEW(&compiled->arena, Value *, compiled->model.machine_count);
    for (int index = 0; compiled->results && index < compiled->model.machine_count; index++) {
        compiled->results[index] = record_results(&compiled->record, index, &compiled->arena);
    }
    return !compiled->arena.failed && schedules_build(compiled);
}

bool compiled_model_structure(npcwhy_model *compiled, int effort) {
    Structure *structure = ARENA_NEW(&compiled->arena, Structure, 1);
    if (structure && structure_build(structure, &compiled->graph, &compiled->record, effort)) {
        compiled->structure_loops =
            loops_build(compiled, structure->stages, structure->stage_count);
        compiled->structure = structure;
    }
    return !compiled->arena.failed;
}

npcwhy_model *compiled_model_create_with(const Source *source, const BaseReader *reader,
                                         npcwhy_allocator allocator, Diagnostics *diagnostics) {
    npcwhy_model *compiled = arena_create_owner(allocator, sizeof *compiled);
    if (compiled &&
        model_load_with(&compiled->model, source, reader, &compiled->arena, diagnostics) &&
        compiled_model_finish(compiled)) {
        return compiled;
    }
    /* Errors that follow from a lack of memory are not the file's. */
    diagnostics->arena->failed |= !compiled || compiled->arena.failed;
    npcwhy_model_free(compiled);
    return NULL;
}

typedef struct {
    npcwhy_file_reader read;
    void *context;
} HostReader;

static const char *read_from_host(void *context, const char *path, Span *text) {
    const HostReader *reader = context;
    size_t length = 0;
    WholeFloats *host = floats_suspend();
    const char *start = reader->read(reader->context, path, &length);
    floats_resume(host);
    *text = (Span){start, start ? length : 0};
    return start ? NULL : "the game has no such file";
}

static FLOATS_INSIDE npcwhy_result load(const char *json, size_t length, HostReader host_reader,
                                        const npcwhy_load_options *options, npcwhy_model **model,
                                        npcwhy_errors **errors) {
    const npcwhy_load_options given = options ? *options : (npcwhy_load_options){0};
    const Source source = {given.file_name ? given.file_name : "model",
                           {json ? json : "", json ? length : 0}};
    *model = NULL;
    if (errors) {
        *errors = NULL;
    }
    npcwhy_errors *found = errors_create(given.allocator);
    if (!found) {
        return NPCWHY_NO_MEMORY;
    }
    const BaseReader reader = {read_from_host, .context = &host_reader};
    *model = compiled_model_create_with(&source, host_reader.read ? &reader : NULL, given.allocator,
                                        &found->diagnostics);
    if (!*model) {
        return errors_hand_over(found, NPCWHY_BAD_MODEL, errors);
    }
    npcwhy_errors_free(found);
    if (!compiled_model_structure(*model, STRUCTURE_USUAL_EFFORT)) {
        npcwhy_model_free(*model);
        *model = NULL;
        return NPCWHY_NO_MEMORY;
    }
    return NPCWHY_OK;
}

npcwhy_result npcwhy_model_load(const char *json, size_t length, const npcwhy_load_options *options,
                                npcwhy_model **model, npcwhy_errors **errors) {
    return npcwhy_model_load_with(json, length, options, NULL, NULL, model, errors);
}

npcwhy_result npcwhy_model_load_with(const char *json, size_t length,
                                     const npcwhy_load_options *options, npcwhy_file_reader read,
                                     void *context, npcwhy_model **model, npcwhy_errors **errors) {
    const HostReader reader = {read, context};
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(load(json, length, reader, options, model, errors));
}

void npcwhy_model_free(npcwhy_model *model) {
    if (model) {
        arena_release(&model->arena);
    }
}
