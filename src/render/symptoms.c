/* A cause is worded from the explanation of one real decision: for a task, one that cuts it short;
 * and for a need, the last of the run. */
#include "render/symptoms.h"

#include "analyze/edge.h"
#include "scenario/reads.h"

enum { MOST_IN_HEADING = 2, MOST_TOLD = 6, MOST_REMEDIES = 3, MOST_VALUES = 6, MOST_ROWS = 3 };

static const char *action_name(const Model *model, int action) {
    return action < 0 ? "nothing" : model->nodes[action].name;
}

/* ---- Cycles ---- */

static double rounded_period(const Cycle *cycle) {
    const double period = cycle_period(cycle);
    return number_round(period, period >= 1 ? 1 : period >= 0.01 ? 3 : 6);
}

const char *cycle_period_text(const Cycle *cycle, Arena *arena) {
    return time_text(to_microseconds(rounded_period(cycle)), arena);
}

const char *cycle_actions_text(const Cycle *cycle, const Model *model, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < cycle->length; index++) {
        BUFFER_JOIN(&text, index > 0 ? ", " : "", action_name(model, cycle->actions[index]));
    }
    return buffer_finish(&text, arena);
}

void cycle_write_json(const Cycle *cycle, const Model *model, JsonWriter *writer) {
    json_begin_array(writer, "actions");
    for (int index = 0; index < cycle->length; index++) {
        json_write_text(writer, NULL, action_name(model, cycle->actions[index]));
    }
    json_end_array(writer);
    json_write_number(writer, "seconds", rounded_period(cycle));
    json_write_number(writer, "times", (double)cycle->times);
}

/* ---- Tasks ---- */

const char *attempts_text(const Attempts *attempts, const Model *model, Arena *arena) {
    const char *name = model->nodes[attempts->node].name;
    const char *starts = count_text(attempts->starts, arena);
    return attempts->finished == 0
               ? arena_format(arena, "%s starts %s times and never finishes", name, starts)
               : arena_format(arena, "%s starts %s times and never finishes after %s", name, starts,
                              time_text(attempts->last_finish, arena));
}

static Explanation explain(const Case *snapshot, npcwhy_world *world, Arena *arena) {
    Explanation explanation;
    case_apply(snapshot, world);
    explanation_build(&explanation, world, snapshot->state, arena);
    return explanation;
}

/* ` (hunger is 0.4, tired is true)`, or nothing if it reads no input or cell. */
static void append_values(Buffer *text, const Explanation *explanation, const Case *moment,
                          const Reads *reads) {
    int count = 0;
    for (const Fact *fact = explanation->facts;
         fact < explanation->facts + explanation->fact_count && count < MOST_VALUES; fact++) {
        if ((fact->kind == FACT_INPUT && reads->inputs[fact->index]) ||
            (fact->kind == FACT_CELL && reads->cells[fact->index])) {
            BUFFER_JOIN(text, count++ == 0 ? " (" : ", ", fact->name, " is ");
            if (fact->kind == FACT_INPUT) {
                fact_append_value(&reads->model->inputs[fact->index],
                                  number_round(moment->inputs[fact->index], PLACES_TEXT), text);
            } else {
                buffer_text(text, fact->value);
            }
        }
    }
    buffer_text(text, count > 0 ? ")" : "");
}

/* The summary says that another action has won, but not what has let it in. */
static void append_opening(Buffer *text, const Explanation *explanation, const Attempts *attempts) {
    const Model *model = &explanation->model->model;
    int rival = attempts->successor;
    while (rival > ROOT && !model_contains(model, model->nodes[rival].parent, attempts->node)) {
        rival = model->nodes[rival].parent;
    }
    if (rival <= ROOT || model_contains(model, attempts->node, rival)) {
        return;
    }
    const Node *node = &model->nodes[rival];
    const bool is_scored = node_is_scored(model, rival);
    Reads reads = reads_make(model, false, explanation->arena);
    reads_add_conditions(&reads, node->requirements, node->targets);
    reads_add(&reads, is_scored ? node->score : NULL, node->targets);
    for (int index = 0; index < node->requirements.count; index++) {
        buffer_format(text, index == 0 ? " It requires %.*s" : " and %.*s",
                      SPAN_ARGUMENTS(node->requirements.items[index]->text));
    }
    const bool tells_score = is_scored && node->score->kind != EXPRESSION_NUMBER &&
                             node->score->kind != EXPRESSION_COMBINE;
    if (tells_score) {
        buffer_format(text, "%s score is %.*s", node->requirements.count > 0 ? ", and its" : " Its",
                      SPAN_ARGUMENTS(node->score->text));
    }
    if (tells_score || node->requirements.count > 0) {
        append_values(text, explanation, attempts->moment, &reads);
        buffer_character(text, '.');
    }
}

const char *attempts_cause_text(const Attempts *attempts, npcwhy_world *world, Arena *arena) {
    const Model *model = &world->model->model;
    Buffer text = tool_buffer();
    if (attempts->moment_line > 0) {
        buffer_format(&text, "On line %lld, at ", (long long)attempts->moment_line);
    }
    BUFFER_JOIN(&text, text.length > 0 ? "" : "At ", time_text(attempts->moment_time, arena),
                ", it has run for ", time_text(attempts->moment_progress, arena));
    if (!attempts->moment) {
        BUFFER_JOIN(&text, ", and ", action_name(model, attempts->successor), " follows.");
        return buffer_finish(&text, arena);
    }
    const Explanation explanation = explain(attempts->moment, world, arena);
    const Outcome *outcome = &explanation.outcomes[model->nodes[attempts->node].machine];
    if (outcome->decision.action != attempts->successor) {
        BUFFER_JOIN(&text, ". The game goes on to ", action_name(model, attempts->successor),
                    ", where the model chooses ", outcome->name, ".");
    } else {
        BUFFER_JOIN(&text, ". ", explanation.summary);
    }
    if (outcome->decision.action == attempts->successor &&
        outcome->release == NPCWHY_RELEASE_NONE && model->machine_count == 1) {
        append_opening(&text, &explanation, attempts);
    }
    return buffer_finish(&text, arena);
}

/* ---- Needs ---- */

static const Model *model_of(const SimulationResult *result) {
    return &result->history.model->model;
}

static const char *stuck_text(const SimulationResult *result, const Stuck *stuck, Arena *arena) {
    const Fate *fate = &result->fates[stuck->mover];
    return arena_format(arena, "%s %s at %s from %s", result->simulation->movers[stuck->mover].name,
                        stuck->is_need ? "is stuck" : "stays", number_shortest(fate->value).text,
                        time_text(fate->pinned_from, arena));
}

static bool leaves(const Model *model, const Transition *row, int action) {
    bool does = false;
    for (int entry = 0; entry < row->from_count; entry++) {
        does |= model_contains(model, row->from[entry], action);
    }
    return does;
}

/* The verdict on a state says only that it is not the current one. */
static void append_way_in(Buffer *text, const Explanation *explanation, int state) {
    const Model *model = &explanation->model->model;
    const int current = explanation->outcomes[model->nodes[state].machine].decision.action;
    Sentences open = {0}, others = {0};
    for (const Transition *row = model->transitions;
         row < model->transitions + model->transition_count; row++) {
        if (row->kind != TRANSITION_POP && model_contains(model, state, row->to)) {
            sentences_add(leaves(model, row, current) ? &open : &others,
                          arena_format(explanation->arena, "\"%s\"",
                                       transition_name(model, row, explanation->arena)),
                          explanation->arena);
        }
    }
    if (open.count > 0) {
        BUFFER_JOIN(text, list_names(open.items, open.count, MOST_ROWS, "", explanation->arena),
                    open.count == 1 ? " does" : " do", " not fire");
        return;
    }
    BUFFER_JOIN(text, "no row leads from ", action_name(model, current), " to ",
                model->nodes[state].name);
    if (others.count > 0) {
        BUFFER_JOIN(text, "; there ", others.count == 1 ? "is" : "are", " only ",
                    list_names(others.items, others.count, MOST_ROWS, "", explanation->arena));
    }
}

static const ExplainedRow *first_row_of(const Explanation *explanation, int node) {
    for (int index = 0; index < explanation->row_count; index++) {
        if (explanation->rows[index].row.node == node) {
            return &explanation->rows[index];
        }
    }
    return NULL;
}

/* The outermost node on the way that is not chosen, unless one inside it is excluded. NULL if all
 * are chosen. */
static const ExplainedRow *find_obstacle(const Explanation *explanation, int node) {
    const Node *nodes = explanation->model->model.nodes;
    const ExplainedRow *obstacle = NULL;
    for (; node > ROOT; node = nodes[node].parent) {
        const ExplainedRow *row = first_row_of(explanation, node);
        const bool is_own_fault =
            obstacle && obstacle->row.cause && obstacle->setback != SETBACK_OTHER;
        obstacle = row && !row->row.chosen && !is_own_fault ? row : obstacle;
    }
    return obstacle;
}

static void append_remedy(Buffer *text, const SimulationResult *result,
                          const Explanation *explanation, int remedy, const char *verb) {
    const Model *model = model_of(result);
    const ExplainedRow *obstacle = find_obstacle(explanation, remedy);
    BUFFER_JOIN(text, text->length > 0 ? " " : "", model->nodes[remedy].name);
    if (!obstacle) {
        BUFFER_JOIN(text, " is running, but does not ", verb, " it enough.");
        return;
    }
    const int node = obstacle->row.node;
    BUFFER_JOIN(text, " would ", verb, " it, but at the end ");
    if (!obstacle->row.cause && model->nodes[model->nodes[node].parent].choose == CHOOSE_STATES) {
        append_way_in(text, explanation, node);
    } else if (obstacle->row.cause) {
        BUFFER_JOIN(text, node == remedy ? "it" : obstacle->row.name, " is ",
                    obstacle->row.verdict);
    } else {
        BUFFER_JOIN(text, explanation->outcomes[model->nodes[node].machine].name, " runs, and ",
                    obstacle->row.name, " is not chosen (", obstacle->row.verdict, ")");
    }
    buffer_character(text, '.');
}

static const char *stuck_cause_text(const SimulationResult *result, const Stuck *stuck,
                                    npcwhy_world *world, Arena *arena) {
    const Input *type = result->simulation->movers[stuck->mover].variable.type;
    const char *verb = result->fates[stuck->mover].value == type->minimum ? "raise" : "lower";
    if (stuck->remedy_count == 0) {
        return arena_format(arena, "No action of this simulation would %s it.", verb);
    }
    const Explanation explanation = explain(&result->last, world, arena);
    Buffer text = tool_buffer();
    for (int index = 0; index < stuck->remedy_count && index < MOST_REMEDIES; index++) {
        append_remedy(&text, result, &explanation, stuck->remedies[index], verb);
    }
    BUFFER_JOIN(&text, " ", explanation.summary);
    return buffer_finish(&text, arena);
}

/* ---- A whole run ---- */

/* The first that has the task, or NULL. */
static const Cycle *cycle_of(const Symptoms *symptoms, const Model *model,
                             const Attempts *attempts) {
    for (int index = 0; index < symptoms->cycles.count; index++) {
        if (cycle_has(&symptoms->cycles.items[index], model, attempts->node)) {
            return &symptoms->cycles.items[index];
        }
    }
    return NULL;
}

static bool is_dither(const Symptoms *symptoms, const Cycle *cycle) {
    return symptoms->dither &&
           memcmp(symptoms->dither->actions, cycle->actions, sizeof cycle->actions) == 0 &&
           symptoms->dither->length == cycle->length;
}

static bool is_faulty(const Symptoms *symptoms, const Model *model, const Cycle *cycle) {
    bool is = is_dither(symptoms, cycle);
    for (int index = 0; index < symptoms->never_done_count; index++) {
        is |= cycle_has(cycle, model, symptoms->never_done[index]->node);
    }
    return is;
}

static const char *cycle_text(const Cycle *cycle, const char *kind, const Model *model,
                              Arena *arena) {
    return arena_format(arena, "a %s of %s (%s)", kind, cycle_period_text(cycle, arena),
                        cycle_actions_text(cycle, model, arena));
}

static Sentences list_faults(const SimulationResult *result, const Symptoms *symptoms,
                             Arena *arena) {
    const Model *model = model_of(result);
    Sentences faults = {0};
    const Cycle *told = NULL;
    for (int index = 0; index < symptoms->never_done_count; index++) {
        const Cycle *cycle = cycle_of(symptoms, model, symptoms->never_done[index]);
        const char *text = attempts_text(symptoms->never_done[index], model, arena);
        sentences_add(
            &faults,
            cycle && cycle != told
                ? arena_format(arena, "%s, in %s", text, cycle_text(cycle, "cycle", model, arena))
                : text,
            arena);
        told = cycle ? cycle : told;
    }
    for (int index = 0; index < symptoms->stuck_count; index++) {
        if (symptoms->stuck[index].is_need) {
            sentences_add(&faults, stuck_text(result, &symptoms->stuck[index], arena), arena);
        }
    }
    if (symptoms->dither && !(told && is_dither(symptoms, told))) {
        sentences_add(&faults,
                      arena_format(arena, "it dithers, in %s",
                                   cycle_text(symptoms->dither, "cycle", model, arena)),
                      arena);
    }
    if (result->bad_formula) {
        sentences_add(&faults, simulation_bad_formula_text(result, arena), arena);
    }
    return faults;
}

const char *symptoms_fault_text(const SimulationResult *result, const Symptoms *symptoms,
                                Arena *arena) {
    const Sentences faults = list_faults(result, symptoms, arena);
    Buffer text = tool_buffer();
    for (int index = 0; index < faults.count && index < MOST_IN_HEADING; index++) {
        BUFFER_JOIN(&text, index > 0 ? "; " : "", faults.items[index]);
    }
    if (faults.count > MOST_IN_HEADING) {
        buffer_format(&text, "; %d more fault%s", faults.count - MOST_IN_HEADING,
                      plural(faults.count - MOST_IN_HEADING));
    }
    const char *whole = buffer_finish(&text, arena);
    return faults.count > 0 ? whole : NULL;
}

static void add_symptom(Document *document, bool is_fault, const char *title, const char *cause) {
    document_text(document, BLOCK_TITLE, is_fault ? COLOUR_RED : COLOUR_NONE,
                  arena_format(document->arena, "%s.", title));
    document_text(document, BLOCK_DETAIL, COLOUR_NONE, cause);
}

static bool is_routine(const SimulationResult *result, const Symptoms *symptoms,
                       const Cycle *cycle) {
    return !is_faulty(symptoms, model_of(result), cycle) && result->history.flips == 0 &&
           cycle_failing_action(result, cycle) < 0;
}

/* Or NULL. */
static const char *cycle_cause_text(const SimulationResult *result, const Symptoms *symptoms,
                                    const Cycle *cycle, Arena *arena) {
    const int failing = cycle_failing_action(result, cycle);
    if (failing >= 0) {
        return arena_format(arena, "%s fails %s times, and is tried again.",
                            action_name(model_of(result), failing),
                            count_text(result->work[failing].failed, arena));
    }
    return is_dither(symptoms, cycle) ? "It keeps leaving an action within a second. A margin, a "
                                        "hold or a latch would steady it."
                                      : NULL;
}

static void add_cycle(Document *document, const SimulationResult *result, const Symptoms *symptoms,
                      const Cycle *cycle) {
    Arena *arena = document->arena;
    const Model *model = model_of(result);
    const bool is_fault = is_faulty(symptoms, model, cycle);
    const bool is_whole = cycle->covered == cycle->longest.to - cycle->longest.from;
    const char *title =
        arena_format(arena, "%s of %s, %s times%s from %s to %s: %s",
                     is_routine(result, symptoms, cycle) ? "A routine" : "A cycle",
                     cycle_period_text(cycle, arena), count_text(cycle->times, arena),
                     is_whole ? "" : ", longest", time_text(cycle->longest.from, arena),
                     time_text(cycle->longest.to, arena), cycle_actions_text(cycle, model, arena));
    add_symptom(document, is_fault, title, cycle_cause_text(result, symptoms, cycle, arena));
}

static void add_stuck(Document *document, const SimulationResult *result, const Symptoms *symptoms,
                      bool are_needs, npcwhy_world *world) {
    for (int index = 0, told = 0; index < symptoms->stuck_count && told < MOST_TOLD; index++) {
        const Stuck *stuck = &symptoms->stuck[index];
        if (stuck->is_need == are_needs) {
            add_symptom(document, are_needs, stuck_text(result, stuck, document->arena),
                        are_needs ? stuck_cause_text(result, stuck, world, document->arena) : NULL);
            told++;
        }
    }
}

void document_symptoms(Document *document, const SimulationResult *result, const Symptoms *symptoms,
                       npcwhy_world *world) {
    Arena *arena = document->arena;
    for (int index = 0; index < symptoms->never_done_count && index < MOST_TOLD; index++) {
        const Attempts *attempts = symptoms->never_done[index];
        const Microseconds duration = result->simulation->durations[attempts->node];
        const char *title = attempts_text(attempts, model_of(result), arena);
        add_symptom(document, true,
                    duration == ENDLESS
                        ? title
                        : arena_format(arena, "%s; it takes %s", title, time_text(duration, arena)),
                    attempts_cause_text(attempts, world, arena));
    }
    add_stuck(document, result, symptoms, true, world);
    if (result->bad_formula) {
        add_symptom(document, true, "A formula counts as 0 where it has no value",
                    simulation_bad_formula_text(result, arena));
    }
    for (int index = 0; index < symptoms->cycles.count; index++) {
        add_cycle(document, result, symptoms, &symptoms->cycles.items[index]);
    }
    add_stuck(document, result, symptoms, false, world);
}

static void write_json_faults(const SimulationResult *result, const Symptoms *symptoms,
                              npcwhy_world *world, JsonWriter *writer, Arena *arena) {
    const Sentences faults = list_faults(result, symptoms, arena);
    const Stuck *stuck = symptoms->stuck;
    json_begin_array(writer, "faults");
    for (int index = 0; index < faults.count; index++) {
        const char *cause = index < symptoms->never_done_count
                                ? attempts_cause_text(symptoms->never_done[index], world, arena)
                                : NULL;
        for (; !cause && stuck && stuck < symptoms->stuck + symptoms->stuck_count; stuck++) {
            cause = stuck->is_need ? stuck_cause_text(result, stuck, world, arena) : NULL;
        }
        json_begin_object(writer, NULL);
        json_write_text(writer, "fault", faults.items[index]);
        json_write_text(writer, "why", cause);
        json_end_object(writer);
    }
    json_end_array(writer);
}

void symptoms_write_json(const SimulationResult *result, const Symptoms *symptoms,
                         npcwhy_world *world, JsonWriter *writer, Arena *arena) {
    const Model *model = model_of(result);
    json_begin_array(writer, "cycles");
    for (int index = 0; index < symptoms->cycles.count; index++) {
        json_begin_object(writer, NULL);
        cycle_write_json(&symptoms->cycles.items[index], model, writer);
        json_write_bool(writer, "fault",
                        is_faulty(symptoms, model, &symptoms->cycles.items[index]));
        json_end_object(writer);
    }
    json_end_array(writer);
    json_begin_array(writer, "stuck");
    for (int index = 0; index < symptoms->stuck_count; index++) {
        const Stuck *stuck = &symptoms->stuck[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "input", result->simulation->movers[stuck->mover].name);
        json_write_exact(writer, "value", result->fates[stuck->mover].value);
        json_write_number(writer, "from", to_seconds(result->fates[stuck->mover].pinned_from));
        json_write_bool(writer, "fault", stuck->is_need);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_begin_array(writer, "neverDone");
    for (int index = 0; index < symptoms->never_done_count; index++) {
        json_write_text(writer, NULL, model->nodes[symptoms->never_done[index]->node].name);
    }
    json_end_array(writer);
    write_json_faults(result, symptoms, world, writer, arena);
}

RunMarks symptoms_marks(const SimulationResult *result, const Symptoms *symptoms, Arena *arena) {
    const Model *model = model_of(result);
    RunMarks marks = {0};
    for (int index = 0; index < symptoms->never_done_count && index < MOST_TOLD; index++) {
        const Attempts *attempts = symptoms->never_done[index];
        *TOOL_PUSH(arena, marks.items, marks.count) = (RunMark){
            attempts_text(attempts, model, arena), attempts->first_start, attempts->last_cut, true};
    }
    for (int index = 0, told = 0; index < symptoms->stuck_count && told < MOST_TOLD; index++) {
        const Stuck *stuck = &symptoms->stuck[index];
        if (stuck->is_need) {
            *TOOL_PUSH(arena, marks.items, marks.count) =
                (RunMark){stuck_text(result, stuck, arena), result->fates[stuck->mover].pinned_from,
                          result->simulation->length, true};
            told++;
        }
    }
    for (int index = 0; index < symptoms->cycles.count; index++) {
        const Cycle *cycle = &symptoms->cycles.items[index];
        const bool is_fault = is_faulty(symptoms, model, cycle);
        *TOOL_PUSH(arena, marks.items, marks.count) =
            (RunMark){cycle_text(cycle, is_routine(result, symptoms, cycle) ? "routine" : "cycle",
                                 model, arena),
                      cycle->longest.from, cycle->longest.to, is_fault};
    }
    return marks;
}
