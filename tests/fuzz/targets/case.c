/* A case file, in JSON or CSV. What may run for long is read, and run only if it is short. */
#include "render/case.h"
#include "analyze/axis.h"
#include "fuzz/fuzz.h"
#include "scenario/run.h"

enum { MOST_TICKS = 200 };

static bool is_quick(Fuzz *fuzz, const Case *subject) {
    Simulation simulation;
    if (subject->sweep) {
        axes_of_case(subject, fuzz->arena, fuzz->diagnostics);
        return false;
    }
    return !subject->simulate ||
           (simulation_read(&simulation, subject, fuzz->arena, fuzz->diagnostics) &&
            simulation_tick_count(&simulation) * simulation.seed_count <= MOST_TICKS);
}

void fuzz_one(Fuzz *fuzz) {
    const npcwhy_model *model = fuzz_take_model(fuzz);
    if (!model) {
        return;
    }
    const Source source = {
        "file",
        {arena_copy_text(fuzz->arena, fuzz->text.start, fuzz->text.length), fuzz->text.length}};
    const Overrides overrides = {.model = model->model.source.name};
    Cases cases = {0};
    case_file_parse(&cases, &source, &overrides, fuzz->models, fuzz->arena, fuzz->diagnostics);
    fuzz_require((cases.count > 0) != (fuzz->diagnostics->count > 0), "it has cases or errors");
    for (int index = 0; index < cases.count; index++) {
        if (is_quick(fuzz, &cases.items[index])) {
            render_case(&(CaseRun){.subject = &cases.items[index],
                                   .world = models_world(fuzz->models, model),
                                   .arena = fuzz->arena,
                                   .failures = &(Failures){.arena = fuzz->arena},
                                   .diagnostics = fuzz->diagnostics},
                        &(Output){TEXT_FORMAT, fuzz->output, .arena = fuzz->arena});
        }
    }
}
