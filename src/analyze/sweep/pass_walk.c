/* Once the NPC has settled at a value, the next stretch starts at the first value where one more
 * decision would come out differently. */
#include "analyze/sweep/pass_walk.h"

enum { SPARE_ROUNDS = 100 };

/* The first and the last, by number, of the selections that it goes round; NULL if it settles. */
typedef struct {
    const Selection *first, *last;
} Cycle;

typedef struct {
    Passes *passes;
    Pass *pass;
    Trial *trial;
    Line line;
    Value *watched; /* of the model's record */
    double *seen;   /* what they hold in this stretch */
    int watched_count;
    Cycle cycle;
    npcwhy_state *next;     /* room for the state that follows */
    npcwhy_state *landmark; /* an earlier state, to see a cycle by */
    npcwhy_state *start;    /* the state to put back after a trial run */
    bool has_event;         /* no transition has taken the case's event or intent yet */
} Walk;

void pass_enter(const Passes *passes, const npcwhy_state *state, bool has_event) {
    Trial *trial = passes->trial;
    const int event = has_event ? passes->subject->event : NPCWHY_NONE;
    const char *intent = has_event ? passes->subject->intent : NULL;
    npcwhy_state_copy(trial->subject.state, state);
    if (trial->subject.event != event || trial->subject.intent != intent) {
        trial->subject.event = event;
        trial->subject.intent = intent;
        case_apply(&trial->subject, trial->world);
    }
}

/* All that decides the next state, but for what a trace stores, which may change at every value. */
static Value *list_watched(const Record *record, int *count, Arena *arena) {
    const Model *model = record->model;
    Value *values = NULL;
    *count = 0;
    for (int index = 0; index < model->machine_count; index++) {
        const MachineRecord *machine = &record->machines[index];
        const Value parts[] = {machine->action, machine->target, machine->reason, machine->change};
        for (int part = 0; part < COUNT_OF(parts); part++) {
            *TOOL_PUSH(arena, values, *count) = parts[part];
        }
    }
    for (int cell = 0; cell < model->cell_names.count; cell++) {
        *TOOL_PUSH(arena, values, *count) =
            model->cells[cell].kind == CELL_LATCH
                ? record->cells[cell]
                : record_value(record, NULL, model->cells[cell].when);
    }
    return values;
}

static bool decision_changes(void *context) {
    Walk *walk = context;
    trial_decide(walk->trial);
    for (int index = 0; index < walk->watched_count; index++) {
        if (walk->trial->world->frame[walk->watched[index]] != walk->seen[index]) {
            return true;
        }
    }
    return false;
}

/* Asks the line for a decision that differs from the one that the trial has just made. */
static void ask_for_change(Walk *walk) {
    Trial *trial = walk->trial;
    for (int index = 0; index < walk->watched_count; index++) {
        walk->seen[index] = trial->world->frame[walk->watched[index]];
    }
    walk->line.holds = decision_changes;
    walk->line.samples_only = false;
    if (!trial->space) {
        return;
    }
    Graph *graph = trial->space->graph;
    arena_reset(&trial->scratch);
    const double *frame = trial_evaluate(trial, &trial->scratch);
    int count = 0;
    const Value *watched = list_watched(trial->space->record, &count, &trial->scratch);
    Value same = VALUE_TRUE;
    for (int index = 0; index < count; index++) {
        same = graph_and(graph, same, graph_is(graph, watched[index], (int)frame[watched[index]]));
    }
    walk->line.truth = graph_not(graph, same);
}

static bool is_same_state(const npcwhy_state *left, const npcwhy_state *right) {
    const npcwhy_model *model = left->model;
    for (int index = 0; index < model->layout.count; index++) {
        const StateVariable *variable = &model->layout.variables[index];
        const bool is_trace =
            variable->kind == STATE_CELL && model->model.cells[variable->owner].kind == CELL_TRACE;
        if (!is_trace && left->values[index] != right->values[index]) {
            return false;
        }
    }
    for (int machine = 0; machine < model->model.machine_count; machine++) {
        if (strcmp(left->targets[machine].text, right->targets[machine].text) != 0) {
            return false;
        }
    }
    return true;
}

static bool event_was_taken(const Trial *trial) {
    const Record *record = &trial->subject.model->record;
    for (int index = 0; index < record->model->transition_count; index++) {
        if (record->model->transitions[index].event >= 0 &&
            trial->world->frame[record->transitions[index].fires] != 0) {
            return true;
        }
    }
    return false;
}

/* Moves on to the state that follows the last decision. False if it is the same one. */
static bool follow(Walk *walk) {
    const bool takes_event = walk->has_event && event_was_taken(walk->trial);
    world_write_next(walk->trial->world, walk->next);
    settle_latches(walk->next);
    if (!takes_event && is_same_state(walk->next, walk->trial->subject.state)) {
        return false;
    }
    walk->has_event &= !takes_event;
    pass_enter(walk->passes, walk->next, walk->has_event);
    return true;
}

static void add_stretch(Walk *walk, Edge edge) {
    Trial *trial = walk->trial;
    const Stretch stretch = {.edge = edge,
                             .selection = trial_selection(trial),
                             .decisions =
                                 ARENA_COPY(trial->arena, npcwhy_decision, trial->decisions,
                                            trial_model(trial)->machine_count),
                             .state = state_create_in(trial->subject.model, trial->arena),
                             .has_event = walk->has_event};
    npcwhy_state_copy(stretch.state, trial->subject.state);
    *TOOL_PUSH(trial->arena, walk->pass->stretches, walk->pass->stretch_count) = stretch;
}

/* Decides until the state settles or comes round again, which Brent's method sees. With an edge,
 * each decision is recorded as a stretch. */
static Cycle settle(Walk *walk, const Edge *edge) {
    const int most = 4 * trial_model(walk->trial)->node_count + SPARE_ROUNDS;
    Cycle cycle = {0};
    for (int round = 1; round <= most; round++) {
        if ((round & (round - 1)) == 0) {
            npcwhy_state_copy(walk->landmark, walk->trial->subject.state);
            cycle = (Cycle){0};
        }
        trial_decide(walk->trial);
        const Selection *selection = trial_selection(walk->trial);
        cycle.first =
            cycle.first && cycle.first->number < selection->number ? cycle.first : selection;
        cycle.last = cycle.last && cycle.last->number > selection->number ? cycle.last : selection;
        if (edge) {
            add_stretch(walk, *edge);
        }
        const bool had_event = walk->has_event;
        if (!follow(walk)) {
            return (Cycle){0};
        }
        if (had_event == walk->has_event &&
            is_same_state(walk->landmark, walk->trial->subject.state)) {
            break;
        }
    }
    return cycle;
}

static bool cycle_changes(void *context) {
    Walk *walk = context;
    const bool had_event = walk->has_event;
    npcwhy_state_copy(walk->start, walk->trial->subject.state);
    const Cycle cycle = settle(walk, NULL);
    walk->has_event = had_event;
    pass_enter(walk->passes, walk->start, had_event);
    return cycle.first != walk->cycle.first || cycle.last != walk->cycle.last;
}

/* Keeps the new stretches up to the first that is in the cycle, and goes on from that one. */
static void enter_cycle(Walk *walk, int first_new) {
    const Cycle cycle = walk->cycle;
    Stretch *stretch = &walk->pass->stretches[first_new];
    const Selection *earlier = first_new > 0 ? stretch[-1].selection : NULL;
    const bool returns = earlier == cycle.first || earlier == cycle.last;
    while ((stretch->selection != cycle.first && stretch->selection != cycle.last) ||
           (returns && stretch->selection == earlier && cycle.first != cycle.last)) {
        stretch++;
    }
    if (cycle.first != cycle.last) {
        stretch->rival = stretch->selection == cycle.first ? cycle.last : cycle.first;
    }
    walk->pass->stretch_count = (int)(stretch - walk->pass->stretches) + 1;
    walk->has_event = stretch->has_event;
    pass_enter(walk->passes, stretch->state, stretch->has_event);
    walk->line.holds = cycle_changes;
    walk->line.samples_only = true;
}

static void note_timer(Walk *walk, const char *kind, int node) {
    Trial *trial = walk->trial;
    Names *timers = &walk->passes->timers;
    const char *name =
        arena_format(&trial->scratch, "the %s of %s", kind, trial_model(trial)->nodes[node].name);
    if (names_find(timers, span_of(name)) < 0) {
        names_add(timers, trial->arena, arena_text(trial->arena, name));
    }
}

static void note_timers(Walk *walk) {
    const double *frame = walk->trial->world->frame;
    arena_reset(&walk->trial->scratch);
    for (int index = ROOT + 1; index < trial_model(walk->trial)->node_count; index++) {
        const NodeRecord *node = &walk->trial->subject.model->record.nodes[index];
        for (int option = 0; option < node->option_count; option++) {
            if (frame[node->options[option].held] != 0) {
                note_timer(walk, "hold", index);
            }
        }
        if (frame[node->cooling] != 0) {
            note_timer(walk, "cooldown", index);
        }
    }
}

static void arrive(Walk *walk, Edge edge) {
    const int first_new = walk->pass->stretch_count;
    trial_set(walk->trial, walk->line.axis->variable, edge.first);
    walk->cycle = settle(walk, &edge);
    note_timers(walk);
    if (walk->cycle.first) {
        enter_cycle(walk, first_new);
    } else {
        ask_for_change(walk);
    }
}

/* A trace keeps what it stored at the last value of the stretch. */
static void leave(Walk *walk, Edge edge) {
    trial_set(walk->trial, walk->line.axis->variable, edge.before);
    trial_decide(walk->trial);
    world_write_next(walk->trial->world, walk->trial->subject.state);
    settle_latches(walk->trial->subject.state);
}

static void start_walk(Walk *walk, Passes *passes, int pass) {
    Trial *trial = passes->trial;
    const npcwhy_model *model = trial->subject.model;
    *walk = (Walk){passes,
                   &passes->passes[pass],
                   trial,
                   {trial, &passes->axis, .context = walk, .rigour = passes->rigour,
                    .progress = passes->progress},
                   .next = state_create_in(model, trial->arena),
                   .landmark = state_create_in(model, trial->arena),
                   .start = state_create_in(model, trial->arena),
                   .has_event = passes->subject->event >= 0 || passes->subject->intent};
    walk->watched = list_watched(&model->record, &walk->watched_count, trial->arena);
    walk->seen = ARENA_NEW(trial->arena, double, walk->watched_count);
    pass_enter(passes, passes->subject->state, true);
    settle_latches(trial->subject.state);
}

bool pass_walk(Passes *passes, int pass) {
    const Axis *axis = &passes->axis;
    const double start = pass == RISING ? axis->low : axis->high;
    const double end = pass == RISING ? axis->high : axis->low;
    const double width = axis->high - axis->low;
    Walk walk;
    start_walk(&walk, passes, pass);
    Edge edge = edge_at(start);
    arrive(&walk, edge);
    while (line_find(&walk.line, edge.first, end, &edge)) {
        if (walk.pass->stretch_count > STRETCH_LIMIT) {
            return false;
        }
        progress_show(passes->progress, "sweeping", pass * width + fabs(edge.first - start),
                      PASS_COUNT * width);
        if (!walk.cycle.first) {
            leave(&walk, edge);
        }
        arrive(&walk, edge);
    }
    passes->rigour = walk.line.rigour;
    return true;
}
