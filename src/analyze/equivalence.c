/* Equivalence checking of the mutants that no snapshot catches. Under each profile that an edit
 * reaches, the two decisions are put in one graph over the same inputs and state (a miter): by a
 * switch where the edit has one, and otherwise by lowering the mutant. Then:
 *   1. Search for a world where the two choose differently.
 *   2. With no such world, search for one where the two leave different states.
 *
 * The mutant is equivalent only if both searches end in a proof under every profile. Among many
 * graded scores, most edits need neither search: they show on the brink of their node's defeat. */
#include "analyze/switchboard.h"
#include "scenario/expect.h"
#include "search/batch.h"

enum { BRINK_VARIANTS = 3 };

typedef struct {
    const Edits *edits;
    const WitnessGenerator *generator;
    const Switchboard **boards; /* for each of its spaces */
    int *open;                  /* the edit of each job */
    EditResult *results;
    Edits copies[MOST_THREADS];
} Court;

/* One edit, under one set of params. */
typedef struct {
    const Court *court;
    Worker *worker;
    const Edit *edit;
    Space *space;
    EditResult *result;
    bool needs_effort;
} Hearing;

static SearchResult find(const Hearing *hearing, Value truth, Value preferred) {
    const Edit *edit = hearing->edit;
    const TargetNeeds needs = hearing->court->generator->needs;
    const int *pair =
        edit->form == EDIT_OF_RIVALS ? edit->address : (int[]){edit->node, edit->node};
    const WitnessGoal goal = {NULL,
                              truth,
                              preferred,
                              list_bound_for_difference(needs, needs),
                              {pair[0], .second = pair[1]}};
    return witness_find(&hearing->worker->budget, hearing->space, goal, &hearing->worker->scratch);
}

/* False if the search proves only that the two may differ. */
static bool find_other_choice(const Hearing *hearing, Difference difference, SearchResult *search) {
    *search = find(hearing, difference.possible, difference.sure);
    return !search->point || space_holds_at(hearing->space, difference.sure, search->point);
}

static void leave_undecided(const Hearing *hearing, const char *why) {
    *hearing->result = (EditResult){hearing->edit, EDIT_UNDECIDED, .why = why};
}

/* A golden says little of the state that is left while an action runs on, and more once it has
 * ended. True if the snapshot catches the mutant as it is, or as this leaves it. */
static bool make_telling(const Observation *seen, npcwhy_world *world, const Mutant *mutant) {
    bool catches = observation_catches(seen, world, mutant);
    for (npcwhy_status status = NPCWHY_DONE; !catches && status <= NPCWHY_FAILED; status++) {
        for (int machine = 0; machine < seen->snapshot.model->model.machine_count; machine++) {
            npcwhy_state_set_status(seen->snapshot.state, machine, status);
        }
        observation_decide(seen, world);
        catches = observation_catches(seen, world, mutant);
    }
    return catches;
}

static EditResult missed(const Edit *edit, Case witness, npcwhy_world *world, Arena *arena) {
    witness.name = edit->claim;
    witness.expect = expect_decision(&witness, world, arena);
    return (EditResult){edit, EDIT_MISSED, .witness = witness};
}

/* With a mutant, a witness counts only if real decisions differ on it, as `test` would see. */
static void take_witness(const Hearing *hearing, const double *point, const Mutant *mutant) {
    const Space *space = hearing->space;
    npcwhy_world *world = space->sides[0].world;
    Arena *arena = &hearing->worker->results;
    const Case found = space_case(space, space->record, point, &hearing->worker->scratch);
    const Observation seen = observe(world, &found, arena);
    if (!world->decided || (mutant && !mutant_differs(&seen, mutant))) {
        leave_undecided(hearing, "not found: a real decision did not bear the search out");
    } else if (mutant && !make_telling(&seen, world, mutant)) {
        leave_undecided(
            hearing,
            "not found: it changes the state that is left, which takes a timeline to show");
    } else {
        *hearing->result = missed(hearing->edit, seen.snapshot, world, arena);
    }
}

static void conclude(Hearing *hearing, const SearchResult *search, const Mutant *mutant) {
    if (search->verdict == SEARCH_FOUND) {
        take_witness(hearing, search->point, mutant);
    } else if (search->verdict == SEARCH_UNDECIDED) {
        hearing->needs_effort |= search_needs_effort(search) && !search->is_hopeless;
        leave_undecided(hearing, witness_obstacle_text(search->obstacle));
    }
}

/* Holds where only one of the two decisions restarts, or they leave a different timer, cell or
 * stack. */
static Value next_state_differs(Space *space, const Record *edited) {
    const Value *parts = space_next_state_differs(space, space->record, edited, space->arena);
    return graph_fold(space->graph, OPERATION_OR, parts, edited->layout->count + 1);
}

static void hear_mutant(Hearing *hearing, const Mutant *mutant) {
    Space *space = hearing->space;
    const Case same = mutant_restate(mutant, &space->sides[0].base);
    const Record *edited = space_add_model(space, &same);
    const View views[] = {{.record = space->record}, {.record = edited}};
    SearchResult search;
    const Difference difference = difference_of(space, views[0], views[1], NULL);
    if (!find_other_choice(hearing, difference, &search)) {
        search = find(hearing, difference.sure, VALUE_TRUE);
        if (search.verdict == SEARCH_NONE) {
            const Value unsure = graph_unless(space->graph, difference.possible, difference.sure);
            search =
                find(hearing,
                     graph_and(space->graph, unsure, space_differs(space, space->record, edited)),
                     VALUE_TRUE);
        }
    }
    if (search.verdict != SEARCH_FOUND) {
        const SearchResult after = find(hearing, next_state_differs(space, edited), VALUE_TRUE);
        search = after.verdict == SEARCH_NONE ? search : after;
    }
    conclude(hearing, &search, mutant);
    space_drop_model(space);
}

/* False if it takes the mutant to settle it. */
static bool hear_switch(Hearing *hearing, const Switchboard *board, int edit) {
    SearchResult search;
    if (!switchboard_has(board, edit) ||
        !find_other_choice(hearing, switchboard_difference(board, hearing->space, edit), &search)) {
        return false;
    }
    conclude(hearing, &search, NULL);
    return true;
}

static bool judge(void *context, Worker *worker, int job) {
    Court *court = context;
    const WitnessGenerator *generator = court->generator;
    const int number = court->open[job];
    const Edit *edit = &court->edits->items[number];
    Hearing hearing = {court, worker, edit, .result = &court->results[number]};
    Mutant mutant = {0};
    *hearing.result = (EditResult){edit, .verdict = EDIT_EQUIVALENT};
    for (int base = 0; base < generator->space_count && hearing.result->verdict != EDIT_MISSED;
         base++) {
        const Case *params = &generator->spaces[base]->sides[0].base;
        if (edit->param >= 0 && !edit_reaches_params(edit, params)) {
            continue;
        }
        hearing.space = worker_space(worker, generator->spaces[base]);
        if (!hear_switch(&hearing, court->boards[base], number)) {
            mutant = mutant.model ? mutant
                                  : mutant_for_worker(params->model, court->copies, worker, number);
            hear_mutant(&hearing, &mutant);
        }
    }
    if (mutant.model) {
        mutant_release(&mutant);
    }
    return hearing.result->verdict == EDIT_MISSED || !hearing.needs_effort;
}

/* Worlds on either side of where a node stops winning. */
typedef struct {
    const Space *space;
    int variant;
    bool *is_wanted; /* for each node, as is the next */
    Baseline *worlds;
} Brinks;

static bool find_brinks(void *context, Worker *worker, int node) {
    const Brinks *brinks = context;
    if (brinks->is_wanted[node]) {
        const Space *space = worker_space(worker, brinks->space);
        double *points[MOST_BRINKS];
        const int count = pool_brinks(space, node, brinks->variant, points, &worker->scratch);
        brinks->worlds[node] =
            (Baseline){.world = space->sides[0].world, .arena = &worker->results};
        for (int index = 0; index < count; index++) {
            const Case world = space_case(space, space->record, points[index], &worker->scratch);
            baseline_add(&brinks->worlds[node], &world);
        }
    }
    return true;
}

/* Gives each open edit that shows on a brink its witness, and marks it in `catchers`. */
static void try_brinks(const Court *court, int variant, int *catchers, Arena *arena,
                       Arena *scratch) {
    const Space *space = court->generator->spaces[0];
    const Edits *edits = court->edits;
    const int count = edits->model.node_count;
    Brinks brinks = {space, variant, ARENA_NEW(scratch, bool, count),
                     ARENA_NEW(scratch, Baseline, count)};
    for (int edit = 0; edit < edits->count; edit++) {
        brinks.is_wanted[edits->items[edit].node] |= catchers[edit] == NOT_CAUGHT &&
                                                     edits->items[edit].node != ROOT &&
                                                     edits->items[edit].form != EDIT_OF_RIVALS;
    }
    jobs_run((Jobs){count, find_brinks, &brinks, court->generator->progress, .task = "edits"},
             scratch);
    Baseline all = {space->sides[0].base.model, .world = space->sides[0].world};
    for (const Baseline *own = brinks.worlds; own < brinks.worlds + count; own++) {
        for (int index = 0; index < own->count; index++) {
            *TOOL_PUSH(scratch, all.observations, all.count) = own->observations[index];
        }
    }
    const int *earlier = ARENA_COPY(scratch, int, catchers, edits->count);
    baseline_sift(&all, edits, catchers, court->generator->progress);
    for (int edit = 0; edit < edits->count; edit++) {
        if (catchers[edit] != earlier[edit]) {
            court->results[edit] = missed(
                &edits->items[edit], case_keep(&all.observations[catchers[edit]].snapshot, arena),
                all.world, arena);
        }
    }
}

static void try_searches(Court *court, const int *catchers, Budget *budget, Arena *arena,
                         Arena *scratch) {
    const WitnessGenerator *generator = court->generator;
    int count = 0;
    for (int edit = 0; edit < court->edits->count; edit++) {
        if (catchers[edit] == NOT_CAUGHT) {
            *TOOL_PUSH(scratch, court->open, count) = edit;
        }
    }
    court->boards = ARENA_NEW(scratch, const Switchboard *, generator->space_count);
    for (int base = 0; count > 0 && base < generator->space_count; base++) {
        court->boards[base] = switchboard_create(generator->spaces[base], scratch);
    }
    const Jobs jobs = {count, judge, court, generator->progress, "edits", budget, .may_stop = true};
    for (int job = jobs_run(jobs, arena); job < count; job++) {
        court->results[court->open[job]].verdict = EDIT_UNDECIDED;
        court->results[court->open[job]].why = witness_not_tried;
    }
}

EditResult *edits_judge(const Edits *edits, const int *catchers, const WitnessGenerator *generator,
                        Budget *budget, Arena *arena) {
    Arena scratch = tool_arena();
    Court court = {edits, generator, .results = ARENA_NEW(arena, EditResult, edits->count)};
    for (int edit = 0; edit < edits->count; edit++) {
        court.results[edit] = (EditResult){&edits->items[edit], .verdict = EDIT_CAUGHT};
    }
    int *settled = ARENA_COPY(&scratch, int, catchers, edits->count);
    for (int variant = 0; generator->spaces[0]->pool->winners && variant < BRINK_VARIANTS;
         variant++) {
        try_brinks(&court, variant, settled, arena, &scratch);
    }
    try_searches(&court, settled, budget, arena, &scratch);
    arena_release(&scratch);
    return court.results;
}
