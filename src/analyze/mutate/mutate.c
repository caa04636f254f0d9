#include "analyze/mutate/mutate.h"

#include "platform/file.h"
#include "scenario/run.h"

enum { BATCH_BYTES = 32 << 20 };

Mutation mutate(const Catches *catches, const Progress *progress, Arena *arena) {
    Arena scratch = tool_arena();
    const Case base = case_blank(catches->model, arena);
    const WitnessGenerator generator = witness_generator_make(&base, progress, &scratch);
    Budget budget = budget_make(true);
    Mutation mutation = {
        catches->model, edits_judge(&catches->edits, catches->catchers, &generator, &budget, arena),
        .count = catches->edits.count};
    for (int index = 0; index < mutation.count; index++) {
        mutation.totals[mutation.results[index].verdict]++;
    }
    space_describe_bounds(generator.spaces[0], &mutation.bounds, arena);
    witness_generator_release(&generator);
    arena_release(&scratch);
    return mutation;
}

/* Snapshots that wait to be sifted. There may be any number, so that is done a batch at a time. */
typedef struct {
    Catches catches;
    const Progress *progress;
    Baseline batch;
    Arena memory;
    size_t bytes; /* roughly, of the batch */
} Hopper;

/* A rough figure, which only sets the size of a batch. */
static size_t observation_bytes(const Case *snapshot) {
    const Model *model = &snapshot->model->model;
    size_t values = (size_t)model->param_names.count + 2 * (size_t)snapshot->model->layout.count;
    for (int input = 0; input < model->input_names.count; input++) {
        const size_t width = (size_t)model->inputs[input].field_names.count + 3;
        values += 4 + (size_t)snapshot->lists[input].count * width;
    }
    const size_t states = 2 * (size_t)model->machine_count * NPCWHY_TARGET_ID_LIMIT;
    return 3 * sizeof(Observation) + states + values * sizeof(double);
}

static void empty_hopper(Hopper *hopper) {
    baseline_sift(&hopper->batch, &hopper->catches.edits, hopper->catches.catchers,
                  hopper->progress);
    arena_reset(&hopper->memory);
    hopper->batch.observations = NULL;
    hopper->batch.count = 0;
    hopper->bytes = 0;
}

/* A mutant carries its own state through a run, so only a very large run is split. */
static void fill_hopper(void *context, const Case *snapshot, Succession succession) {
    Hopper *hopper = context;
    if (hopper->bytes > (succession.follows ? 2 * BATCH_BYTES : BATCH_BYTES)) {
        empty_hopper(hopper);
    }
    baseline_add(&hopper->batch, snapshot);
    hopper->batch.observations[hopper->batch.count - 1].succession = succession;
    hopper->bytes += observation_bytes(snapshot);
}

typedef struct {
    const Overrides *overrides;
    Models *models;
    const Progress *progress;
    Arena *arena;
    Diagnostics *diagnostics;
    Hopper **hoppers; /* for each model; one points into itself, so it may not move */
    int count, sweeps;
} Gatherer;

static Hopper *hopper_for(Gatherer *gatherer, const npcwhy_model *model) {
    for (int index = gatherer->count - 1; index >= 0; index--) {
        if (gatherer->hoppers[index]->catches.model == model) {
            return gatherer->hoppers[index];
        }
    }
    Arena *arena = gatherer->arena;
    Hopper *hopper = ARENA_NEW(arena, Hopper, 1);
    const Edits edits = edits_list(&model->model, arena);
    *hopper = (Hopper){{model, edits, edits_none_caught(&edits, arena)},
                       gatherer->progress,
                       baseline_make(model, &hopper->memory),
                       .memory = tool_arena()};
    return *TOOL_PUSH(arena, gatherer->hoppers, gatherer->count) = hopper;
}

static void gather_file(Gatherer *gatherer, const Source *source) {
    CaseReader *reader = case_reader_open(source, gatherer->overrides, gatherer->models, NULL,
                                          gatherer->diagnostics);
    for (const Case *next; (next = case_reader_next(reader));) {
        gatherer->sweeps +=
            !case_each_snapshot(next, models_world(gatherer->models, next->model), fill_hopper,
                                hopper_for(gatherer, next->model), gatherer->diagnostics);
    }
    case_reader_close(reader);
}

Gathering gather_catches(Paths files, const Overrides *overrides, Models *models,
                         const Progress *progress, Arena *arena, Diagnostics *diagnostics) {
    Gatherer gatherer = {overrides, models, progress, arena, .diagnostics = diagnostics};
    for (int index = 0; index < files.count; index++) {
        Arena text = tool_arena();
        const Source *source = file_read(files.items[index], &text, diagnostics);
        if (source) {
            gather_file(&gatherer, source);
        }
        arena_release(&text);
    }
    const Gathering gathering = {ARENA_NEW(arena, Catches, gatherer.count), gatherer.count,
                                 gatherer.sweeps};
    for (int index = 0; index < gatherer.count; index++) {
        Hopper *hopper = gatherer.hoppers[index];
        empty_hopper(hopper);
        gathering.models[index] = hopper->catches;
        baseline_release(&hopper->batch);
        arena_release(&hopper->memory);
    }
    return gathering;
}
