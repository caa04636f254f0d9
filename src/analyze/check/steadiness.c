/* flip-flop and chatter: decisions that will not settle. Both are about a world in which nothing
 * happens, so there is no event, no proposal and no failure, after which a retry is by design. */
#include "analyze/check/checker.h"
#include "analyze/search/grid.h"

enum { EDGE_TRIES = 60 };

static Value is_quiet(Checker *checker) {
    Graph *graph = checker->graph;
    const Record *record = checker->record;
    const Value no_event = graph_is(graph, record->bindings.event, -1);
    Value quiet =
        graph_and(graph, no_event, graph_is(graph, record->bindings.proposal, PROPOSAL_NONE));
    for (int node = 0; node < checker->model->node_count; node++) {
        quiet = graph_unless(graph, quiet, record->nodes[node].timed_out);
    }
    return graph_unless(graph, quiet, checker->has_failed);
}

/* Whether a machine's decision is what was current before the first. */
static Value returns(Checker *checker, const Record *record, int machine) {
    const MachineLayout *layout = &record->layout->machines[machine];
    const Value *state = checker->record->bindings.state;
    const Value action =
        graph_equal(checker->graph, record->machines[machine].action, state[layout->action]);
    return graph_and(
        checker->graph, action,
        graph_equal(checker->graph, record->machines[machine].target, state[layout->target]));
}

static Value chooses_waived(Checker *checker, Lint kind, const Record *second) {
    Value any = VALUE_FALSE;
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        if (checker->model->nodes[node].allowed_lints >> kind & 1) {
            any = graph_or(checker->graph, any, checker->record->nodes[node].chosen);
            any = graph_or(checker->graph, any, second->nodes[node].chosen);
        }
    }
    return any;
}

/* A state table takes one transition a decision, so a chain of them is no fault unless it turns
 * back. Nor is it one when a machine follows another's change a decision later. */
static Value switches_again(Checker *checker, const Record *second, int machine) {
    Graph *graph = checker->graph;
    Value chained = VALUE_FALSE;
    for (int row = 0; row < checker->model->transition_count; row++) {
        if (checker->model->nodes[checker->model->transitions[row].group].machine == machine) {
            chained = graph_or(graph, chained, second->transitions[row].fires);
        }
    }
    Value again = space_machine_differs(checker->space, checker->record, machine, second);
    again =
        graph_unless(graph, again, graph_unless(graph, chained, returns(checker, second, machine)));
    if (checker->model->machine_count == 1) {
        return again;
    }
    again =
        graph_unless(graph, again, space_has_status(checker->space, checker->record, NPCWHY_DONE));
    return graph_and(graph, again, returns(checker, second, machine));
}

static const char *flip_flop_advice(const Checker *checker, const Record *second,
                                    const double *frame) {
    for (int node = ROOT + 1; node < checker->model->node_count; node++) {
        for (int index = 0; index < second->nodes[node].option_count; index++) {
            const Option *option = &second->nodes[node].options[index];
            if (frame[option->bonus] < 0 || frame[option->switch_cost] < 0) {
                return arena_format(
                    checker->arena,
                    "The %s of %s is negative, so starting an action counts against it: "
                    "use a cooldown, or a margin at least as large.",
                    frame[option->bonus] < 0 ? "bonus" : "switchCost",
                    checker->model->nodes[node].name);
            }
        }
    }
    return "Something that the first decision changes undoes it: look at running(), elapsed(), "
           "\"while\", memory cells and transitions with no event.";
}

void check_flip_flop(Checker *checker) {
    Graph *graph = checker->graph;
    if (!checker_wants(checker, LINT_FLIP_FLOP, ROOT)) {
        return;
    }
    const Record *second = space_lower_next(checker->space, checker->record);
    Value again = VALUE_FALSE;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        again = graph_or(graph, again, switches_again(checker, second, machine));
    }
    again = graph_unless(graph, again, chooses_waived(checker, LINT_FLIP_FLOP, second));
    const Node *root = &checker->model->nodes[ROOT];
    const Question question = {LINT_FLIP_FLOP, root->name, root->place,
                               graph_and(graph, is_quiet(checker), again)};
    const Answer answer = checker_ask(checker, question.truth, (SearchOptions){0});
    CheckResult *fault = checker_add(checker, question, &answer, SEARCH_FOUND);
    if (fault) {
        checker->flip_flops = again;
        fault->message = arena_format(checker->arena,
                                      "From %s it chooses %s, and then, with nothing changed, %s.",
                                      checker_current(checker, answer.frame),
                                      checker_decision(checker, checker->record, answer.frame),
                                      checker_decision(checker, second, answer.frame));
        fault->advice = flip_flop_advice(checker, second, answer.frame);
    }
}

/* An input, or one field in every row of a list. */
typedef struct {
    const char *name;
    const Input *type;
    int first, count; /* of the dimensions that can be jittered */
} Jittery;

typedef struct {
    Checker *checker;
    Jittery *inputs;
    int input_count;
    int *dimensions;
    int dimension_count;
    int which, rises; /* dimensions: the one of `dimensions` that moves, and its direction */
    const Record *second;
    Value *moved; /* for each of `dimensions`: its value in the second world */
    Value truth;
} Jitter;

/* A millionth of the range, about. Any less would be lost in the tolerance behind a gentle slope.
 */
static double jitter_of(const Input *input) {
    double jitter = 1e-9;
    for (int places = PLACES_EXACT - 1;
         places > -300 && jitter * 1e7 <= 1.001 * (input->maximum - input->minimum); places--) {
        jitter = grid_next(0, places, 1);
    }
    return jitter;
}

static void add_jittery(Jitter *jitter, const char *name, const Input *type, Value *slots,
                        int count, int stride) {
    Space *space = jitter->checker->space;
    const Dimension *first =
        count > 0 ? &space->dimensions[space_dimension_of(space, *slots)] : NULL;
    if (type->whole || !first || first->low == first->high) {
        return;
    }
    *TOOL_PUSH(space->arena, jitter->inputs, jitter->input_count) =
        (Jittery){name, type, jitter->dimension_count, count};
    for (Value *slot = slots; slot < slots + (ptrdiff_t)count * stride; slot += stride) {
        Graph *graph = space->graph;
        const Value up = graph_constant(graph, -jitter_of(type));
        const Value amount = graph_select(graph, space->dimensions[jitter->rises].slot, up,
                                          graph_constant(graph, jitter_of(type)));
        const Value is_it =
            graph_is(graph, space->dimensions[jitter->which].slot, jitter->dimension_count);
        jitter->dimensions[jitter->dimension_count] = space_dimension_of(space, *slot);
        *slot = graph_subtract(graph, *slot, graph_select(graph, is_it, amount, VALUE_ZERO));
        jitter->moved[jitter->dimension_count++] = *slot;
        const Value low = graph_constant(graph, type->minimum);
        const Value inside = graph_clamp(graph, *slot, low, graph_constant(graph, type->maximum));
        jitter->truth = graph_and(graph, jitter->truth, graph_equal(graph, *slot, inside));
    }
}

/* One second world serves for every input: `which` says what has moved in it. */
static Jitter jitter_make(Checker *checker) {
    Space *space = checker->space;
    Jitter jitter = {checker, .truth = is_quiet(checker)};
    Bindings bindings = space_next_bindings(space, checker->record);
    jitter.dimensions = ARENA_NEW(space->arena, int, space->dimension_count);
    jitter.moved = ARENA_NEW(space->arena, Value, space->dimension_count);
    jitter.which = space_add_dimension(space, 0, space->dimension_count + 1, 0);
    jitter.rises = space_add_dimension(space, 0, 1, 0);
    for (int index = 0; index < checker->model->input_names.count; index++) {
        const Input *input = &checker->model->inputs[index];
        add_jittery(&jitter, input->name, input, &bindings.inputs[index], 1, 1);
        for (int field = 0; field < input->field_names.count; field++) {
            add_jittery(
                &jitter,
                arena_format(checker->arena, "%s.%s", input->name, input->fields[field].name),
                &input->fields[field], bindings.lists[index].fields + field,
                bindings.lists[index].row_count, input->field_names.count);
        }
    }
    jitter.second = space_lower(space, checker->record, &bindings);
    return jitter;
}

static Value goes_back_and_forth(Checker *checker, const Record *second) {
    Graph *graph = checker->graph;
    Value any = VALUE_FALSE;
    for (int machine = 0; machine < checker->model->machine_count; machine++) {
        const Value back = returns(checker, second, machine);
        any = graph_or(graph, any,
                       graph_unless(graph, back, returns(checker, checker->record, machine)));
    }
    any = graph_unless(graph, any, space_has_status(checker->space, checker->record, NPCWHY_DONE));
    any = graph_unless(graph, any, chooses_waived(checker, LINT_CHATTER, second));
    any = graph_unless(graph, any, checker->flip_flops);
    /* Memory comes back too, or it could not happen again. */
    for (int cell = 0; cell < checker->model->cell_names.count; cell++) {
        const int position = layout_cell(second->layout, cell);
        any = graph_and(
            graph, any,
            graph_equal(graph, second->next[position], checker->record->bindings.state[position]));
    }
    return graph_and(graph, any, space_assumed(checker->space, second));
}

static double action_at(Jitter *jitter, double *point, int dimension, double value) {
    Checker *checker = jitter->checker;
    point[dimension] = value;
    arena_reset(&checker->frames);
    return space_evaluate(checker->space, point,
                          &checker->frames)[checker->record->machines->action];
}

/* A search cannot see where a planner changes its mind. This halves the way between two worlds that
 * it plans differently for, and gives a point on that edge to start from, or NULL. */
static const double *find_plan_edge(Jitter *jitter, int moving) {
    Space *space = jitter->checker->space;
    const int dimension = jitter->dimensions[moving];
    double *point = space_usual_point(space, space->arena);
    Random random = {0};
    for (int tries = 0; space->planned_count > 0 && tries < EDGE_TRIES; tries++) {
        for (int index = 0; index < space->dimension_count; index++) {
            const Dimension *other = &space->dimensions[index];
            point[index] =
                other->kind == DIMENSION_INPUT ? dimension_sample(other, &random) : other->usual;
        }
        double low = space->dimensions[dimension].low;
        double high = space->dimensions[dimension].high;
        const double at_low = action_at(jitter, point, dimension, low);
        if (action_at(jitter, point, dimension, high) == at_low) {
            continue;
        }
        while (grid_middle(low, high, PLACES_EXACT) != low) {
            const double middle = grid_middle(low, high, PLACES_EXACT);
            *(action_at(jitter, point, dimension, middle) == at_low ? &low : &high) = middle;
        }
        point[dimension] = high;
        point[space_find(space, DIMENSION_STATE, space->record->layout->machines->action, 0, 0)] =
            at_low;
        point[jitter->which] = moving;
        return point;
    }
    return NULL;
}

static void word_chatter(Jitter *jitter, const Answer *answer, CheckResult *fault) {
    Checker *checker = jitter->checker;
    const int moving = (int)answer->search.point[jitter->which];
    const double *frame = answer->frame;
    const double reason = frame[jitter->second->machines->reason];
    const bool by_score = reason == NPCWHY_REASON_OUTSCORED &&
                          frame[checker->record->machines->reason] == NPCWHY_REASON_OUTSCORED;
    fault->message = arena_format(
        checker->arena, "At %s %s it switches from %s to %s, and at %s straight back.", fault->name,
        number_shortest(answer->search.point[jitter->dimensions[moving]]).text,
        checker_current(checker, frame), checker_decision(checker, checker->record, frame),
        number_text(frame[jitter->moved[moving]], PLACES_EXACT).text);
    fault->advice = by_score ? "Give their group a margin larger than any jump in their scores, or "
                               "give them a hold."
                             : "Use two thresholds in place of one: a looser \"while\", or a latch "
                               "in \"memory\".";
}

static Answer ask_about(Jitter *jitter, int first, int count, SearchOptions options) {
    Dimension *which = &jitter->checker->space->dimensions[jitter->which];
    which->low = first;
    which->high = first + count - 1;
    return checker_ask(jitter->checker, jitter->truth, options);
}

static size_t digits_of(double number) {
    return strlen(number_text(number, PLACES_EXACT).text);
}

/* The same edge from its other side, where that is the rounder one: 0.1, not 0.099999. */
static Answer from_rounder_side(Jitter *jitter, Answer answer) {
    Space *space = jitter->checker->space;
    const int moving = (int)answer.search.point[jitter->which];
    const int dimension = jitter->dimensions[moving];
    const double other = number_round(answer.frame[jitter->moved[moving]], PLACES_EXACT);
    if (digits_of(other) >= digits_of(answer.search.point[dimension])) {
        return answer;
    }
    space_fix(space, dimension, other);
    const Answer turned =
        ask_about(jitter, moving, 1, (SearchOptions){SEARCH_QUICK, .hint = answer.search.point});
    space_free(space, dimension);
    if (turned.frame) {
        return turned;
    }
    answer.frame = space_evaluate(space, answer.search.point, &jitter->checker->frames);
    return answer;
}

void check_chatter(Checker *checker) {
    if (!checker_wants(checker, LINT_CHATTER, ROOT)) {
        return;
    }
    Jitter jitter = jitter_make(checker);
    if (jitter.input_count == 0) {
        return;
    }
    jitter.truth =
        graph_and(checker->graph, jitter.truth, goes_back_and_forth(checker, jitter.second));
    const Answer all =
        ask_about(&jitter, 0, jitter.dimension_count, (SearchOptions){.unpolished = true});
    for (const Jittery *input = jitter.inputs; input < jitter.inputs + jitter.input_count;
         input++) {
        Answer answer =
            all.search.verdict == SEARCH_NONE
                ? all
                : ask_about(&jitter, input->first, input->count,
                            (SearchOptions){.hint = find_plan_edge(&jitter, input->first)});
        answer = answer.frame ? from_rounder_side(&jitter, answer) : answer;
        CheckResult *fault = checker_add(
            checker, (Question){LINT_CHATTER, input->name, input->type->place, jitter.truth},
            &answer, SEARCH_FOUND);
        if (fault && answer.frame) {
            word_chatter(&jitter, &answer, fault);
        }
    }
}
