/* Looks over a finished run: against its `expect`, and for the faults that need none.
 *
 * Much that a healthy NPC does has the same shape as a fault. Its day is a cycle, and its health
 * may stand at the top of its range. So only these count:
 *   - a task that could finish, is cut short again and again, and never does, or never again;
 *   - actions that take turns within a second, and finish nothing;
 *   - an input that is stuck for a tenth of the run, although the model has an action for it,
 *     and for much longer than it has ever been there before. */
#include "scenario/simulation.h"

#include "scenario/reads.h"

/* ---- Expectations ---- */

static void check_lists(const SimulationResult *result, const Expect *expect, Failures *failures) {
    const Model *model = &result->history.model->model;
    Arena *arena = failures->arena;
    for (int index = 0; index < expect->never.count; index++) {
        if (result->never[index].first >= 0) {
            failures_add(failures, "expected never %s, but it runs at %s s",
                         pattern_name(model, &expect->never.items[index], arena),
                         seconds_text(result->never[index].first).text);
        }
    }
    for (int index = 0; index < expect->visits.count; index++) {
        if (result->visits[index].first < 0) {
            failures_add(failures, "expected a visit to %s, but it never runs",
                         pattern_name(model, &expect->visits.items[index], arena));
        }
    }
    for (int index = 0; index < expect->shares.count; index++) {
        const double share = (double)result->shares[index].ran / (double)result->simulation->length;
        const Spread allowed = expect->allowed_shares[index];
        if (number_less(share, allowed.low) || number_less(allowed.high, share)) {
            const int places = number_places_apart(
                100 * share, 100 * (share < allowed.low ? allowed.low : allowed.high));
            failures_add(failures, "expected %s for %s%% to %s%% of the time, got %s%%",
                         pattern_name(model, &expect->shares.items[index], arena),
                         number_text(100 * allowed.low, PLACES_EXACT).text,
                         number_text(100 * allowed.high, PLACES_EXACT).text,
                         number_text(100 * share, places).text);
        }
    }
}

static const char *why_unfinished(const SimulationResult *result, const Pattern *pattern,
                                  Arena *arena) {
    const Model *model = &result->history.model->model;
    long long starts = 0;
    bool can_finish = false;
    for (int index = 0; index < result->conduct.attempt_count; index++) {
        const Attempts *attempts = &result->conduct.attempts[index];
        starts += pattern_has_node(pattern, attempts->node) ? attempts->starts : 0;
    }
    for (int node = ROOT; node < model->node_count; node++) {
        can_finish |= pattern_matches(model, pattern, node, pattern->choice.target) &&
                      simulation_can_finish(result->simulation, node);
    }
    if (!can_finish) {
        return "it has no duration or doneWhen, and so cannot";
    }
    return starts > 0 && !pattern->choice.target
               ? arena_format(arena, "it starts %lld time%s and never does", starts,
                              starts == 1 ? "" : "s")
               : "it never does";
}

static void check_course(const SimulationResult *result, const Expect *expect, Failures *failures) {
    const Simulation *simulation = result->simulation;
    const Model *model = &result->history.model->model;
    if (expect->max_switches >= 0 && result->history.switches > expect->max_switches) {
        failures_add(failures, "expected at most %d switch%s, got %lld", expect->max_switches,
                     expect->max_switches == 1 ? "" : "es", (long long)result->history.switches);
    }
    check_lists(result, expect, failures);
    for (int index = 0; index < expect->finishes.count; index++) {
        const Pattern *pattern = &expect->finishes.items[index];
        if (result->finishes[index].first < 0) {
            failures_add(failures, "expected %s to finish, but %s",
                         pattern_name(model, pattern, failures->arena),
                         why_unfinished(result, pattern, failures->arena));
        }
    }
    for (int index = 0; index < simulation->confine_count; index++) {
        const Spread allowed = simulation->confines[index].allowed;
        const Breach breach = result->breaches[index];
        if (breach.time >= 0) {
            const int places = number_places_apart(
                breach.value, breach.value < allowed.low ? allowed.low : allowed.high);
            failures_add(failures, "expected %s within %s to %s, but it is %s at %s s%s",
                         simulation->movers[simulation->confines[index].mover].name,
                         number_shortest(allowed.low).text, number_shortest(allowed.high).text,
                         number_text(breach.value, places).text, seconds_text(breach.time).text,
                         breach.time == simulation->length ? ", after the last tick" : "");
        }
    }
}

const char *simulation_bad_formula_text(const SimulationResult *result, Arena *arena) {
    return arena_format(arena, "at %s s: %s, for %s, is not a finite number",
                        seconds_text(result->bad_formula_time).text, result->bad_formula->text,
                        result->bad_formula->key);
}

void simulation_check(const SimulationResult *result, npcwhy_world *world, Failures *failures) {
    const Simulation *simulation = result->simulation;
    const Expect *expect = simulation->subject->expect;
    if (expect) {
        Arena scratch = tool_arena();
        Explanation explanation;
        case_apply(&result->last, world);
        explanation_build(&explanation, world, result->last.state, &scratch);
        expect_check(
            expect, &explanation,
            arena_format(&scratch, "at %s s: ",
                         seconds_text((result->history.decisions - 1) * simulation->tick).text),
            failures);
        arena_release(&scratch);
        check_course(result, expect, failures);
    }
    if (result->bad_formula) {
        failures_add(failures, "%s", simulation_bad_formula_text(result, failures->arena));
    }
}

/* ---- Tasks ---- */

/* A fallback is there to be interrupted. */
static bool is_never_done(const SimulationResult *result, const Attempts *attempts) {
    const Model *model = &result->history.model->model;
    const Node *nodes = model->nodes;
    const Node *task = &nodes[attempts->node];
    const int last = task->end - 1;
    const bool can_finish =
        task->done_when || result->simulation->durations[last] != ENDLESS || nodes[last].done_when;
    return can_finish && attempts_never_finish(attempts) &&
           !model_is_fallback(model, attempts->node);
}

/* A group is named only where none of its actions is. */
static void find_never_done(const SimulationResult *result, Symptoms *symptoms, Arena *arena) {
    const Conduct *conduct = &result->conduct;
    for (int index = 0; index < conduct->attempt_count; index++) {
        const Attempts *attempts = &conduct->attempts[index];
        bool is_named = is_never_done(result, attempts);
        for (int inner = 0; is_named && inner < conduct->attempt_count; inner++) {
            is_named = inner == index ||
                       !model_contains(&result->history.model->model, attempts->node,
                                       conduct->attempts[inner].node) ||
                       !is_never_done(result, &conduct->attempts[inner]);
        }
        if (is_named) {
            *TOOL_PUSH(arena, symptoms->never_done, symptoms->never_done_count) = attempts;
        }
    }
}

/* ---- Needs ---- */

static bool influence_moves(const Influence *influence, const Simulation *simulation, int mover) {
    const Variable *variable = &simulation->movers[mover].variable;
    if (!influence->movers) {
        return influence->mover == mover;
    }
    return variable->kind == VARIABLE_FIELD && variable->index == influence->list &&
           influence->movers[variable->row] == mover;
}

static void add_remedy(Stuck *stuck, int node, Arena *arena) {
    bool is_new = node >= 0;
    for (int index = 0; index < stuck->remedy_count; index++) {
        is_new &= stuck->remedies[index] != node;
    }
    if (is_new) {
        *TOOL_PUSH(arena, stuck->remedies, stuck->remedy_count) = node;
    }
}

static bool runs_at_end(const SimulationResult *result, const Pattern *pattern) {
    const Model *model = &result->history.model->model;
    bool runs = false;
    for (int machine = 0; machine < model->machine_count; machine++) {
        const Choice choice = stored_choice(&result->history.watches[machine].now);
        runs |= pattern_matches(model, pattern, choice.node, choice.target);
    }
    return runs;
}

/* Which way a formula pushes is not known, but one that is in force does not push it back. */
static void find_remedies(const SimulationResult *result, Stuck *stuck, Arena *arena) {
    const Simulation *simulation = result->simulation;
    const Model *model = &result->history.model->model;
    const Variable *variable = &simulation->movers[stuck->mover].variable;
    const double end = result->fates[stuck->mover].value,
                 inward = end == variable->type->minimum ? 1 : -1;
    for (int index = 0; index < simulation->rates.count + simulation->results.count; index++) {
        const bool is_rate = index < simulation->rates.count;
        const Influence *influence =
            is_rate ? &simulation->rates.items[index]
                    : &simulation->results.items[index - simulation->rates.count];
        const bool helps = influence->amount.formula >= 0
                               ? !is_rate || !runs_at_end(result, &influence->action)
                               : (influence->amount.constant - (is_rate ? 0 : end)) * inward > 0;
        for (int choice = 0; helps && influence_moves(influence, simulation, stuck->mover) &&
                             choice < pattern_size(&influence->action);
             choice++) {
            add_remedy(stuck, pattern_choice(&influence->action, choice).node, arena);
        }
    }
    for (int node = ROOT; variable->kind == VARIABLE_INPUT && node < model->node_count; node++) {
        for (int index = 0; index < model->nodes[node].effect_count; index++) {
            const Effect *effect = &model->nodes[node].effects[index];
            const bool keeps =
                effect->value->kind == EXPRESSION_NUMBER && effect->value->number == end;
            add_remedy(stuck, effect->input == variable->index && !keeps ? node : -1, arena);
        }
    }
}

static bool has_variable(const Reads *reads, const Variable *variable) {
    return variable->kind == VARIABLE_FIELD ? reads->fields[variable->index][variable->field]
                                            : reads->inputs[variable->index];
}

/* All that has a say in whether it runs. A state or a step of a plan is reached by way of others,
 * so there it is all of the model. */
static void read_way_to(Reads *reads, int node) {
    const Model *model = reads->model;
    for (; node > ROOT; node = model->nodes[node].parent) {
        const Node *own = &model->nodes[node], *group = &model->nodes[own->parent];
        if (group->choose == CHOOSE_STATES || group->choose == CHOOSE_PLAN) {
            reads_add_model(reads);
            return;
        }
        Node bare = *own;
        bare.rule_count = 0;
        reads_add_node(reads, &bare);
        for (int index = 0; index < group->rule_count; index++) {
            const Rule *rule = &group->rules[index];
            reads_add(reads, rule->action == node || rule->otherwise == node ? rule->when : NULL,
                      group->targets);
        }
    }
}

/* Health that has grown back is read by `flee`, and not by the `fight` that would lower it. An
 * input that nothing reads may be a need that the model has forgotten. */
static bool is_need(const SimulationResult *result, const Stuck *stuck, Arena *arena) {
    const Simulation *simulation = result->simulation;
    const Model *model = &result->history.model->model;
    const Fate *fate = &result->fates[stuck->mover];
    for (int index = 0; index < simulation->confine_count; index++) {
        const Confine *confine = &simulation->confines[index];
        if (confine->mover == stuck->mover) {
            return fate->value < confine->allowed.low || fate->value > confine->allowed.high;
        }
    }
    Reads all = reads_make(model, true, arena), own = reads_make(model, true, arena);
    reads_add_model(&all);
    for (int index = 0; index < stuck->remedy_count; index++) {
        read_way_to(&own, stuck->remedies[index]);
    }
    const Variable *variable = &simulation->movers[stuck->mover].variable;
    const bool is_usual = simulation->length - fate->pinned_from <= 2 * fate->earlier_spell;
    return stuck->remedy_count > 0 && !fate->is_pushed_by_fallback && !is_usual &&
           (has_variable(&own, variable) || !has_variable(&all, variable));
}

static void find_stuck(const SimulationResult *result, Symptoms *symptoms, Arena *arena) {
    enum { MOST_STUCK = 20 };
    const Simulation *simulation = result->simulation;
    for (int mover = 0; mover < simulation->mover_names.count && symptoms->stuck_count < MOST_STUCK;
         mover++) {
        const Microseconds from = result->fates[mover].pinned_from;
        if (from >= 0 && 10 * (simulation->length - from) >= simulation->length) {
            Stuck *stuck = TOOL_PUSH(arena, symptoms->stuck, symptoms->stuck_count);
            stuck->mover = mover;
            find_remedies(result, stuck, arena);
            stuck->is_need = is_need(result, stuck, arena);
            symptoms->has_fault |= stuck->is_need;
        }
    }
}

/* ---- Cycles ---- */

int cycle_failing_action(const SimulationResult *result, const Cycle *cycle) {
    for (int index = 0; index < cycle->length; index++) {
        const int action = cycle->actions[index];
        if (action >= 0 && 2 * result->work[action].failed >= cycle->times) {
            return action;
        }
    }
    return -1;
}

/* Of two actions it is enough that one is mostly a blip. A longer round may well pass through a
 * state or two in no time. */
static bool dithers(const SimulationResult *result, const Cycle *cycle) {
    bool finishes = false;
    for (int index = 0; index < cycle->length; index++) {
        finishes |= cycle->actions[index] >= 0 &&
                    2 * result->work[cycle->actions[index]].finished >= cycle->times;
    }
    const double quick = (double)cycle->quick_laps / (double)cycle->laps;
    return !finishes && cycle_failing_action(result, cycle) < 0 &&
           quick >= (cycle->length == 2 ? 0.4 : 0.7);
}

/* One that is neither a fault nor a fifth of the run is chance. */
static void find_cycles(const SimulationResult *result, Symptoms *symptoms, Arena *arena) {
    enum { MOST_TOLD = 3 };
    const Model *model = &result->history.model->model;
    for (int index = 0; index < result->cycles.count && symptoms->cycles.count < MOST_TOLD;
         index++) {
        const Cycle *cycle = &result->cycles.items[index];
        const bool is_first_dither = !symptoms->dither && dithers(result, cycle);
        bool is_told = is_first_dither || 5 * cycle->covered >= result->simulation->length;
        for (int task = 0; index == 0 && task < symptoms->never_done_count; task++) {
            is_told |= cycle_has(cycle, model, symptoms->never_done[task]->node);
        }
        if (is_told) {
            *TOOL_PUSH(arena, symptoms->cycles.items, symptoms->cycles.count) = *cycle;
        }
        symptoms->dither = is_first_dither ? cycle : symptoms->dither;
    }
}

Symptoms simulation_symptoms(const SimulationResult *result, Arena *arena) {
    Symptoms symptoms = {0};
    find_never_done(result, &symptoms, arena);
    find_stuck(result, &symptoms, arena);
    find_cycles(result, &symptoms, arena);
    symptoms.has_fault |= symptoms.never_done_count > 0 || symptoms.dither || result->bad_formula;
    return symptoms;
}
