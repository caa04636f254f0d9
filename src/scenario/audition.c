#include "scenario/audition.h"

bool auditions_add(Auditions *auditions, const Case *subject, const char *path, Arena *arena,
                   Diagnostics *diagnostics) {
    Audition own = {*subject, .path = path};
    own.subject.sweep = NULL;
    const bool is_sound = subject->steps ? timeline_read(&own.timeline, subject, arena, diagnostics)
                          : subject->simulate
                              ? simulation_read(&own.simulation, subject, arena, diagnostics)
                              : true;
    if (is_sound) {
        *TOOL_PUSH(arena, auditions->items, auditions->count) = own;
    }
    return is_sound;
}

bool audition_expects(const Audition *audition) {
    bool expects = audition->subject.expect != NULL;
    for (int index = 0; index < audition->timeline.count; index++) {
        expects |= audition->timeline.steps[index].expect != NULL;
    }
    return expects;
}

int64_t audition_decisions(const Audition *audition) {
    if (audition->subject.simulate) {
        return simulation_tick_count(&audition->simulation) * audition->simulation.seed_count;
    }
    return audition->subject.steps ? audition->timeline.count : 1;
}

typedef struct {
    npcwhy_world *world;
    Failures *failures;
    double *shares;
    bool has_bad_number;
} Hearing;

static void hear_decision(Hearing *hearing, const Case *snapshot, const char *context,
                          double weight) {
    const Narration narration = {.is_outline = !expect_needs_rows(snapshot->expect)};
    Explanation explanation;
    const npcwhy_result result = explanation_build_to(narration, &explanation, hearing->world,
                                                      snapshot->state, hearing->failures->arena);
    if (result != NPCWHY_OK) {
        failures_add(hearing->failures, "%s%s", context, npcwhy_result_text(result));
        return;
    }
    expect_check(snapshot->expect, &explanation, context, hearing->failures);
    hearing->has_bad_number |= explanation.has_bad_number;
    for (int machine = 0; hearing->shares && machine < snapshot->model->model.machine_count;
         machine++) {
        shares_add(hearing->shares, snapshot->model, machine,
                   explanation.outcomes[machine].decision.action, weight);
    }
}

static void hear_timeline(Hearing *hearing, const Timeline *timeline) {
    Arena *arena = hearing->failures->arena;
    for (TimelineWalk walk = timeline_walk(timeline, hearing->world, arena);
         timeline_next(&walk);) {
        if (walk.now.expect || hearing->shares) {
            hear_decision(hearing, &walk.now,
                          arena_format(arena, "at %s s: ", number_shortest(walk.step->at).text),
                          1.0 / timeline->count);
        }
    }
}

/* Past the first seed that fails, only the shares are worth going on for. */
static void hear_simulation(Hearing *hearing, const Simulation *simulation) {
    const int earlier = hearing->failures->count;
    Arena scratch = tool_arena();
    for (int seed = 0; seed < simulation->seed_count; seed++, arena_reset(&scratch)) {
        const bool has_failed = hearing->failures->count > earlier;
        if (has_failed && !hearing->shares) {
            break;
        }
        const SimulationResult result = simulation_run(simulation, simulation->seed + seed,
                                                       hearing->world, NULL, NULL, &scratch);
        if (!has_failed) {
            simulation_check(&result, hearing->world, hearing->failures);
        }
        hearing->has_bad_number |= result.history.hazard != NULL;
        for (int node = ROOT; hearing->shares && node < result.history.model->model.node_count;
             node++) {
            hearing->shares[node] += (double)result.history.lanes[node].ran /
                                     (double)simulation->length / simulation->seed_count;
        }
    }
    arena_release(&scratch);
}

void audition_run(const Audition *audition, const double *params, npcwhy_world *world,
                  Failures *failures, double *shares) {
    Hearing hearing = {world, .failures = failures};
    hearing.shares = shares;
    Audition own = *audition;
    own.subject.params =
        ARENA_COPY(failures->arena, double, params, own.subject.model->model.param_names.count);
    own.timeline.subject = own.simulation.subject = &own.subject;
    case_apply(&own.subject, world);
    if (own.subject.simulate) {
        hear_simulation(&hearing, &own.simulation);
    } else if (own.subject.steps) {
        hear_timeline(&hearing, &own.timeline);
    } else {
        hear_decision(&hearing, &own.subject, "", 1);
    }
    if (hearing.has_bad_number) {
        failures_add(failures, "a NaN, or a score that is not finite, has a say");
    }
}
