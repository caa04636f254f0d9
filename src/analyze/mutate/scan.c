#include "analyze/mutate/scan.h"

#include "analyze/edges/step.h"
#include "scenario/choice.h"

enum { SCAN_DECISIONS = 100000, SCAN_FINENESS = 10, SWITCH_DECISIONS = 20000, SWITCH_PLACES = 4 };

typedef struct {
    const Baseline *baseline;
    const Mutant *mutant;
    const Observation *probe;
    int input; /* that is being moved */
    int budget;
} Scan;

/* True with the input left where the edit shows. */
typedef bool ScanInput(Scan *scan, const Input *input, double start);

static void decide_at(Scan *scan, double value) {
    scan->probe->snapshot.inputs[scan->input] = value;
    scan->budget--;
    observation_decide(scan->probe, scan->baseline->world);
}

static bool shows_at(Scan *scan, double value) {
    decide_at(scan, value);
    return mutant_differs(scan->probe, scan->mutant);
}

static bool scan_range(Scan *scan, const Input *input, double start) {
    (void)start;
    const double step = input->whole ? input->step : input->step / SCAN_FINENESS;
    for (int count = 0; scan->budget > 0 && input->minimum + count * step <= input->maximum;
         count++) {
        if (shows_at(scan, number_round(input->minimum + count * step, PLACES_EXACT))) {
            return true;
        }
    }
    return false;
}

static int action_at(Scan *scan, double value) {
    decide_at(scan, value);
    const Node *edited = &scan->baseline->model->model.nodes[scan->mutant->edit->node];
    return scan->probe->decisions[scan->mutant->edit->node == ROOT ? 0 : edited->machine].action;
}

static bool scan_switch(Scan *scan, double near, double far, int places) {
    const int action = action_at(scan, near);
    if (action_at(scan, far) == action) {
        return false;
    }
    for (double middle = halfway(near, far, places); !isnan(middle);
         middle = halfway(near, far, places)) {
        *(action_at(scan, middle) == action ? &near : &far) = middle;
    }
    return shows_at(scan, near) || shows_at(scan, far);
}

static bool scan_switches(Scan *scan, const Input *input, double start) {
    const int places = input->whole ? 0 : SWITCH_PLACES;
    return scan_switch(scan, start, input->minimum, places) ||
           scan_switch(scan, start, input->maximum, places);
}

static bool chooses_inside(const Observation *seen, int node) {
    const Model *model = &seen->snapshot.model->model;
    return node == ROOT || choice_matches(model, (Choice){node, NULL},
                                          seen->decisions[model->nodes[node].machine].action, NULL);
}

/* Through the snapshots that choose something inside `node`. */
static const Case *scan_snapshots(Scan scan, int node, ScanInput *scan_input, Arena *arena) {
    const Baseline *baseline = scan.baseline;
    const Model *model = &baseline->model->model;
    for (int index = baseline->count - 1; index >= 0 && scan.budget > 0; index--) {
        if (!chooses_inside(&baseline->observations[index], node)) {
            continue;
        }
        const Observation probe =
            baseline_observe(baseline, &baseline->observations[index].snapshot, arena);
        scan.probe = &probe;
        for (scan.input = 0; scan.input < model->input_names.count; scan.input++) {
            const Input *input = &model->inputs[scan.input];
            const double start = probe.snapshot.inputs[scan.input];
            if (input->type == TYPE_NUMBER && scan_input(&scan, input, start)) {
                return ARENA_COPY(arena, Case, &probe.snapshot, 1);
            }
            probe.snapshot.inputs[scan.input] = start;
        }
    }
    return NULL;
}

const Case *mutant_scan(const Baseline *baseline, const Mutant *mutant, Arena *arena) {
    return scan_snapshots((Scan){baseline, mutant, .budget = SCAN_DECISIONS}, ROOT, scan_range,
                          arena);
}

const Case *mutant_scan_switches(const Baseline *baseline, const Mutant *mutant, Arena *arena) {
    return scan_snapshots((Scan){baseline, mutant, .budget = SWITCH_DECISIONS}, mutant->edit->node,
                          scan_switches, arena);
}
