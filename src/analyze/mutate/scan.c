#include "analyze/mutate/scan.h"

enum { SCAN_DECISIONS = 100000, SCAN_FINENESS = 10 };

/* Leaves the input where the edit shows, or else as it was. */
static bool scan_input(const Observation *probe, int index, const Baseline *baseline,
                       const Mutant *mutant, int *budget) {
    const Input *input = &baseline->model->model.inputs[index];
    const double step = input->whole ? input->step : input->step / SCAN_FINENESS;
    double *value = &probe->snapshot.inputs[index];
    const double before = *value;
    for (int count = 0; *budget > 0 && input->minimum + count * step <= input->maximum; count++) {
        *value = number_round(input->minimum + count * step, PLACES_EXACT);
        --*budget;
        observation_decide(probe, baseline->world);
        if (mutant_differs(probe, mutant)) {
            return true;
        }
    }
    *value = before;
    return false;
}

const Case *mutant_scan(const Baseline *baseline, const Mutant *mutant, Arena *arena) {
    const Model *model = &baseline->model->model;
    int budget = SCAN_DECISIONS;
    for (int index = baseline->count - 1; index >= 0 && budget > 0; index--) {
        const Observation probe =
            baseline_observe(baseline, &baseline->observations[index].snapshot, arena);
        for (int input = 0; input < model->input_names.count; input++) {
            if (model->inputs[input].type == TYPE_NUMBER &&
                scan_input(&probe, input, baseline, mutant, &budget)) {
                return ARENA_COPY(arena, Case, &probe.snapshot, 1);
            }
        }
    }
    return NULL;
}
