#include "analyze/shares.h"

#include "analyze/population.h"
#include "platform/threads.h"

#include <stdatomic.h>

static Shares shares_make(SharesBasis basis, const npcwhy_model *model, Arena *arena) {
    return (Shares){basis, .shares = ARENA_NEW(arena, double, model->model.node_count)};
}

static void divide_by(Shares *shares, const npcwhy_model *model, double total) {
    for (int node = ROOT; shares->count > 0 && node < model->model.node_count; node++) {
        shares->shares[node] /= total;
    }
}

static void count_cases(Shares *shares, const npcwhy_model *model, Auditions cases, int param,
                        double value) {
    npcwhy_world *world = npcwhy_world_create(model);
    Arena scratch = tool_arena();
    for (int index = 0; index < cases.count; index++, arena_reset(&scratch)) {
        const Audition *audition = &cases.items[index];
        double *params =
            ARENA_COPY(&scratch, double, audition->subject.params, model->model.param_names.count);
        if (param >= 0) {
            params[param] = value;
        }
        Failures failures = {.arena = &scratch};
        audition_run(audition, params, world, &failures, shares->shares);
        if (failures.count > 0 && shares->failed++ == 0) {
            shares->first_failed = audition->subject.name;
        }
        shares->count++;
    }
    divide_by(shares, model, (double)shares->count);
    arena_release(&scratch);
    npcwhy_world_free(world);
}

Shares shares_of_cases(const npcwhy_model *model, Auditions cases, int param, double value,
                       Arena *arena) {
    Shares shares = shares_make(SHARES_OF_CASES, model, arena);
    count_cases(&shares, model, cases, param, value);
    return shares;
}

typedef struct {
    const npcwhy_model *model;
    Auditions cases;
    const Axis *axis;
    const Progress *progress;
    Shares *rows;
    atomic_int next;
} SharesSweep;

static void sweep_values(void *context, int thread) {
    SharesSweep *sweep = context;
    for (int index = 0; (index = sweep->next++) < sweep->axis->count;) {
        progress_show(thread == 0 ? sweep->progress : NULL, "sweeping", index, sweep->axis->count);
        count_cases(&sweep->rows[index], sweep->model, sweep->cases, sweep->axis->variable.index,
                    axis_value(sweep->axis, index));
    }
}

Shares *shares_along(const npcwhy_model *model, Auditions cases, const Axis *axis,
                     const Progress *progress, Arena *arena) {
    SharesSweep sweep = {model, cases, axis, progress,
                         .rows = ARENA_NEW(arena, Shares, axis->count)};
    for (int index = 0; index < axis->count; index++) {
        sweep.rows[index] = shares_make(SHARES_OF_CASES, model, arena);
    }
    threads_run(threads_count(), sweep_values, &sweep);
    return sweep.rows;
}

void shares_of_log(LogReader *reader, LogPlayer *const *players, Shares *shares, int count,
                   const npcwhy_model *model, const Progress *progress, Arena *arena,
                   Diagnostics *diagnostics) {
    enum { MOST_ERRORS = 20, ROWS_BETWEEN_PROGRESS = 4096 };
    for (int index = 0; index < count; index++) {
        shares[index] = shares_make(SHARES_OF_LOG, model, arena);
    }
    while (diagnostics->count < MOST_ERRORS && log_read(reader, diagnostics)) {
        bool is_bad = false;
        for (int index = 0; !is_bad && index < count; index++) {
            const LogEntry *entry = log_player_enter(players[index], diagnostics);
            is_bad = !entry->sound && !entry->restores;
            for (int machine = 0; entry->sound && machine < model->model.machine_count; machine++) {
                shares_add(shares[index].shares, model, machine, entry->decisions[machine].action,
                           1);
            }
            shares[index].count += entry->sound;
            log_player_leave(players[index]);
        }
        if (shares->count % ROWS_BETWEEN_PROGRESS == 0) {
            progress_show(progress, "reading rows", (double)shares->count, 0);
        }
    }
    for (int index = 0; index < count; index++) {
        divide_by(&shares[index], model, (double)shares[index].count);
    }
}

static void hold_fixed(Space *space, HeldFixed held) {
    const StateLayout *layout = space->record->layout;
    space_fix_inputs(space, held.variables, held.count);
    for (int machine = 0; held.has_current && machine < space->record->model->machine_count;
         machine++) {
        const int action = layout->machines[machine].action;
        space_fix(space, space_find(space, DIMENSION_STATE, action, 0, 0),
                  space->sides[0].base.state->values[action]);
    }
}

/* For each machine, the ways in which an action may be running: one, and one more for each target.
 * A world with long lists has more of them, so it is drawn more often and must count for less. */
static Value count_states(const Space *space) {
    const Record *record = space->record;
    Graph *graph = space->graph;
    Value product = VALUE_ONE;
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        const int position = record->layout->machines[machine].action;
        const Dimension *current =
            &space->dimensions[space_find(space, DIMENSION_STATE, position, 0, 0)];
        Value sum = graph_constant(graph, current->low < 0);
        for (int index = (int)fmax(current->low, ROOT); index <= (int)current->high; index++) {
            const Node *node = &record->model->nodes[index];
            if (node_is_action(node) && node->machine == machine) {
                const Value rows =
                    node->targets < 0 ? VALUE_ZERO : record->bindings.inputs[node->targets];
                sum = graph_add(graph, sum, graph_add(graph, VALUE_ONE, rows));
            }
        }
        product = graph_multiply(graph, product, sum);
    }
    return product;
}

Shares shares_of_worlds(const Case *base, HeldFixed held, Arena *arena) {
    enum { WORK = 200000000 };
    const npcwhy_model *model = base->model;
    const int machine_count = model->model.machine_count;
    const int valid = machine_count, states = machine_count + 1;
    Arena scratch = tool_arena();
    Space *space = space_create(base, SPACE_USUAL_ROWS, &scratch);
    hold_fixed(space, held);
    Value *results = ARENA_NEW(&scratch, Value, states + 1);
    for (int machine = 0; machine < machine_count; machine++) {
        results[machine] = space->record->machines[machine].action;
    }
    results[valid] = space->valid;
    results[states] = count_states(space);
    Population population = population_make(space, results, states + 1, WORK);
    Shares shares =
        shares_make(population.is_enumerated ? SHARES_ENUMERATED : SHARES_SAMPLED, model, arena);
    double total = 0;
    while (population_next(&population)) {
        for (LaneSet rest = batch_truth(population.batch, valid); rest; rest &= rest - 1) {
            const int lane = lowest_lane(rest);
            const double weight = 1 / population_number(&population, states, lane);
            for (int machine = 0; machine < machine_count; machine++) {
                shares_add(shares.shares, model, machine,
                           (int)population_number(&population, machine, lane), weight);
            }
            total += weight;
            shares.count++;
        }
    }
    divide_by(&shares, model, total);
    space_release(space);
    arena_release(&scratch);
    return shares;
}
