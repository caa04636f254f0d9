/* Turns a wish into a truth over the dials alone, by partial evaluation.
 *
 * The model is lowered once for each length of list, as a stencil. For one case, intervals are run
 * through that, with the case's numbers for its world and state and with all that the dials may be.
 * What comes out as one number is a constant. The little that does not is copied to the fitter's
 * space, where the `expect` is put together from the copies. */
#include "analyze/fit/fitter.h"

#include "search/substitution.h"
#include "select/hazards.h"

/* Longer lists would make a large stencil, so such cases are run. */
enum { LONGEST_STENCIL = 32 };

struct Stencil {
    Space *space;
    Value hazard;
    Program program;
    Interval *ranges;
    double *frame;
    bool is_opaque; /* a planner reads a dial, so its answer is no constant */
};

static Value any_hazard(Space *space) {
    const Hazards *hazards = hazards_lower(space->record, space->graph);
    Value any = VALUE_FALSE;
    for (int node = ROOT; node < space->record->model->node_count; node++) {
        any = graph_or(space->graph, any, hazards_any(space->graph, hazards[node]));
    }
    return any;
}

static Stencil stencil_make(const Fitter *fitter, int rows) {
    Arena *arena = fitter->arena;
    Space *space = space_create(fitter->job->base, rows, arena);
    const Value hazard = any_hazard(space);
    Slicer slicer;
    slicer_start(&slicer, space->graph, arena);
    for (Value value = 0; value < space->graph->count; value++) {
        if (!space->graph->nodes[value].probed) {
            slicer_need(&slicer, value);
        }
    }
    Stencil stencil = {space,
                       hazard,
                       slicer_emit(&slicer, arena),
                       interval_frame_create(space->graph, arena),
                       frame_create(space->graph, arena),
                       false};
    const bool *planned = space_planner_inputs(space, arena);
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        const int param = fitter->job->dials[dial].axis.variable.index;
        stencil.is_opaque |= planned[space_find(space, DIMENSION_PARAM, param, 0, 0)];
    }
    return stencil;
}

/* NULL if the case cannot have one. */
static const Stencil *stencil_for(Fitter *fitter, const Case *subject) {
    const int longest = case_longest_list(subject);
    if (longest > LONGEST_STENCIL) {
        return NULL;
    }
    int rows = 1, index = 0;
    while (rows < longest) {
        rows += (rows + 1) / 2;
    }
    while (index < fitter->stencil_count && fitter->stencils[index].space->list_bound != rows) {
        index++;
    }
    if (index == fitter->stencil_count) {
        const Stencil fresh = stencil_make(fitter, rows);
        *TOOL_PUSH(fitter->arena, fitter->stencils, fitter->stencil_count) = fresh;
    }
    return fitter->stencils[index].is_opaque ? NULL : &fitter->stencils[index];
}

void stencils_release(Fitter *fitter) {
    for (int index = 0; index < fitter->stencil_count; index++) {
        space_release(fitter->stencils[index].space);
    }
}

/* ---- One decision ---- */

typedef struct {
    const Fitter *fitter;
    const Stencil *stencil;
    const Case *subject;
    const Model *model;
    const Record *record;
    Graph *graph; /* the fitter's */
    Substitution substitution;
    bool *reads;
    bool is_whole; /* nothing that is wished has been left out */
} Translator;

static Value slot_of_dial(const Translator *translator, int dial) {
    const int param = translator->fitter->job->dials[dial].axis.variable.index;
    return translator->record->bindings.params[param];
}

static Value known_copy(const void *context, Value value) {
    const Translator *translator = context;
    const Fitter *fitter = translator->fitter;
    const Interval range = translator->stencil->ranges[value];
    if (!interval_has_number(range) || interval_is_point(range)) {
        return graph_constant(translator->graph, range.nan ? NAN : range.low);
    }
    const bool is_slot =
        translator->stencil->space->graph->nodes[value].operation == OPERATION_SLOT;
    for (int dial = 0; is_slot && dial < fitter->dial_count; dial++) {
        if (slot_of_dial(translator, dial) == value) {
            translator->reads[dial] = true;
            return fitter->space->dimensions[fitter->dimensions[dial]].slot;
        }
    }
    return -1;
}

static void translator_start(Translator *translator, Arena *scratch) {
    const Fitter *fitter = translator->fitter;
    const Stencil *stencil = translator->stencil;
    const Graph *source = stencil->space->graph;
    space_start_frame(stencil->space, point_of_case(stencil->space, translator->subject, scratch),
                      stencil->frame);
    for (Value value = 0; value < source->count; value++) {
        if (source->nodes[value].operation == OPERATION_SLOT) {
            stencil->ranges[value] = interval_of(stencil->frame[value]);
        }
    }
    translator->model = stencil->space->record->model;
    translator->record = stencil->space->record;
    translator->graph = fitter->space->graph;
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        const Dimension *dimension = &fitter->space->dimensions[fitter->dimensions[dial]];
        if (case_follows_dial(fitter, translator->subject, dial)) {
            stencil->ranges[slot_of_dial(translator, dial)] =
                interval_between(dimension->minimum, dimension->maximum);
        }
    }
    interval_run(stencil->program, stencil->ranges);
    translator->substitution = substitution_make_sparse(translator->graph, 0, scratch);
    translator->substitution.source = source;
    translator->substitution.known = known_copy;
    translator->substitution.context = translator;
}

static Value copy_of(Translator *translator, Value value) {
    return substitution_copy(&translator->substitution, value);
}

static Value number_is(Translator *translator, Value value, int number) {
    return graph_is(translator->graph, copy_of(translator, value), number);
}

/* ---- An `expect`, part by part as scenario/expect_check.c has it ---- */

static Value picks_inside(Translator *translator, int node) {
    Value any = VALUE_FALSE;
    for (int inner = node; inner < translator->model->nodes[node].end; inner++) {
        if (node_is_action(&translator->model->nodes[inner])) {
            any = graph_or(translator->graph, any,
                           copy_of(translator, translator->record->nodes[inner].chosen));
        }
    }
    return any;
}

/* Whether the machine's target has this id, if its action takes its targets from that list. */
static Value target_is(Translator *translator, int machine, int input, const char *id) {
    const int rank = input < 0 ? -1 : case_list_rank(&translator->subject->lists[input], id);
    return rank < 0 ? VALUE_FALSE
                    : number_is(translator, translator->record->machines[machine].target, rank);
}

/* The machine picks an action in the node, with a target of this id unless that is NULL. */
static Value picks(Translator *translator, int machine, int node, const char *id) {
    const Node *nodes = translator->model->nodes;
    Value any = VALUE_FALSE;
    for (int inner = node; inner < nodes[node].end; inner++) {
        if (node_is_action(&nodes[inner]) && nodes[inner].machine == machine) {
            const Value aims =
                id ? target_is(translator, machine, nodes[inner].targets, id) : VALUE_TRUE;
            any = graph_or(translator->graph, any,
                           graph_and(translator->graph, picks_inside(translator, inner), aims));
        }
    }
    return any;
}

static Value matches(Translator *translator, int machine, const Pattern *pattern) {
    Value any = VALUE_FALSE;
    for (int index = 0; index < pattern_size(pattern); index++) {
        const Choice choice = pattern_choice(pattern, index);
        any = graph_or(translator->graph, any,
                       choice.node < 0
                           ? graph_not(translator->graph, picks(translator, machine, ROOT, NULL))
                           : picks(translator, machine, choice.node, choice.target));
    }
    return any;
}

static Value any_matches(Translator *translator, Choices choices) {
    Value any = VALUE_FALSE;
    for (int index = 0; index < choices.count; index++) {
        for (int machine = 0; machine < translator->model->machine_count; machine++) {
            any = graph_or(translator->graph, any,
                           matches(translator, machine, &choices.items[index]));
        }
    }
    return any;
}

static Value actions_hold(Translator *translator, const Expect *expect) {
    Graph *graph = translator->graph;
    Value all = expect->action.given ? any_matches(translator, expect->action) : VALUE_TRUE;
    for (int index = 0; index < expect->actions.count; index++) {
        const Pattern *pattern = &expect->actions.items[index];
        all = graph_and(
            graph, all,
            matches(translator, expect_machine_of(translator->model, pattern, index), pattern));
    }
    return graph_unless(graph, all, any_matches(translator, expect->not_chosen));
}

static Value reason_holds(Translator *translator, int reason) {
    Graph *graph = translator->graph;
    Value any = VALUE_FALSE;
    for (int machine = 0; machine < translator->model->machine_count; machine++) {
        any = graph_or(graph, any,
                       number_is(translator, translator->record->machines[machine].reason, reason));
    }
    for (int node = ROOT; node < translator->model->node_count; node++) {
        if (!node_is_action(&translator->model->nodes[node])) {
            const Value on_path = node == ROOT ? VALUE_TRUE : picks_inside(translator, node);
            const Value gives =
                number_is(translator, translator->record->nodes[node].reason, reason);
            any = graph_or(graph, any, graph_and(graph, on_path, gives));
        }
    }
    return any;
}

static Value outcomes_hold(Translator *translator, const Expect *expect) {
    Graph *graph = translator->graph;
    Value target = !expect->has_target, change = expect->change < 0, release = expect->release < 0;
    for (int machine = 0; machine < translator->model->machine_count; machine++) {
        const MachineRecord *record = &translator->record->machines[machine];
        if (expect->has_target) {
            target = graph_or(graph, target,
                              expect->target ? picks(translator, machine, ROOT, expect->target)
                                             : number_is(translator, record->target, -1));
        }
        if (expect->change >= 0) {
            change = graph_or(graph, change, number_is(translator, record->change, expect->change));
        }
        if (expect->release >= 0) {
            release =
                graph_or(graph, release, number_is(translator, record->release, expect->release));
        }
    }
    const Value reason = expect->reason < 0 ? VALUE_TRUE : reason_holds(translator, expect->reason);
    return graph_and(graph, graph_and(graph, target, reason), graph_and(graph, change, release));
}

/* That of a child of the root with no targets, whose row is always in the table. Any other gives
 * NULL, and is left to a run. */
static const Option *plain_option(Translator *translator, const Pattern *pattern) {
    const int node = pattern->choice.node;
    const bool is_plain = pattern_size(pattern) == 1 && node > ROOT &&
                          translator->model->nodes[node].parent == ROOT &&
                          translator->model->nodes[node].targets < 0 &&
                          translator->model->nodes[ROOT].choose == CHOOSE_BEST &&
                          translator->model->nodes[node].score;
    translator->is_whole &= is_plain;
    return is_plain ? translator->record->nodes[node].options : NULL;
}

static Value rows_hold(Translator *translator, const Expect *expect) {
    Graph *graph = translator->graph;
    Value all = VALUE_TRUE;
    for (int index = 0; index < expect->excluded.count; index++) {
        const Option *option = plain_option(translator, &expect->excluded.items[index]);
        all = option ? graph_and(graph, all, copy_of(translator, option->excluded)) : all;
    }
    for (int index = 0; index < expect->score_count; index++) {
        const Option *option = plain_option(translator, &expect->scores[index].pattern);
        if (option) {
            const Value wanted = graph_constant(graph, expect->scores[index].score);
            const Value error = graph_subtract(graph, copy_of(translator, option->score), wanted);
            const Value size = graph_unary(graph, OPERATION_ABSOLUTE, error);
            const Value is_near =
                graph_less_equal(graph, size, graph_constant(graph, expect->tolerance));
            all = graph_and(graph, all,
                            graph_unless(graph, is_near, copy_of(translator, option->excluded)));
        }
    }
    return all;
}

static Value expect_holds(Translator *translator, const Expect *expect) {
    const Value actions = actions_hold(translator, expect);
    const Value outcomes = outcomes_hold(translator, expect);
    const Value rows = rows_hold(translator, expect);
    translator->is_whole &= expect->intent < 0 && !expect->plan.given;
    return graph_and(translator->graph, graph_and(translator->graph, actions, outcomes), rows);
}

/* ---- Wishes ---- */

static Translator translator_make(Fitter *fitter, const Case *subject) {
    return (Translator){fitter, stencil_for(fitter, subject), subject,
                        .reads = ARENA_NEW(fitter->arena, bool, fitter->dial_count),
                        .is_whole = true};
}

/* Of a timeline, only the first step has a state that is known whatever the dials are. */
void wish_for_case(Fitter *fitter, const Audition *audition) {
    Arena scratch = tool_arena();
    const Case *subject = &audition->subject;
    Timeline timeline = audition->timeline;
    timeline.subject = subject;
    TimelineWalk walk = {.now = *subject};
    if (subject->steps) {
        walk = timeline_walk(&timeline, fitter->worlds[0], &scratch);
        timeline_next(&walk);
    }
    Translator translator = translator_make(fitter, &walk.now);
    Wish wish = {audition,          {subject->name, audition->path, .line = subject->line},
                 VALUE_TRUE,        VALUE_FALSE,
                 .needs_run = true, .reads = translator.reads};
    if (translator.stencil && walk.now.expect && !subject->simulate) {
        translator_start(&translator, &scratch);
        wish.truth = expect_holds(&translator, walk.now.expect);
        wish.hazard = copy_of(&translator, translator.stencil->hazard);
        wish.needs_run = !translator.is_whole || (subject->steps && timeline.count > 1);
    }
    for (int dial = 0; wish.needs_run && dial < fitter->dial_count; dial++) {
        wish.reads[dial] = case_follows_dial(fitter, subject, dial);
    }
    *TOOL_PUSH(fitter->arena, fitter->wishes, fitter->wish_count) = wish;
    arena_release(&scratch);
}

bool wish_for_invariant(Fitter *fitter, int invariant, const Case *world) {
    Translator translator = translator_make(fitter, world);
    if (!translator.stencil) {
        return false;
    }
    Arena scratch = tool_arena();
    translator_start(&translator, &scratch);
    const Definition *own = &translator.model->invariants[invariant];
    const Value assumed = copy_of(&translator, translator.stencil->space->assumed);
    const Value holds =
        copy_of(&translator, record_value(translator.record, NULL, own->expression));
    *TOOL_PUSH(fitter->arena, fitter->wishes, fitter->wish_count) =
        (Wish){.citation.name = own->name,
               .truth = graph_select(translator.graph, assumed, holds, VALUE_TRUE),
               .reads = translator.reads};
    arena_release(&scratch);
    return true;
}
