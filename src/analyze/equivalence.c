/* Equivalence checking of the mutants that no snapshot catches. Under each profile that an edit
 * reaches, the two decisions are put in one graph over the same inputs and state (a miter): by a
 * switch where the edit has one, and otherwise by lowering the mutant. Then:
 *   1. Search for a world where the two choose differently.
 *   2. With no such world, search for one where the two leave different states.
 *
 * The mutant is equivalent only if both searches end in a proof under every profile. Among many
 * graded scores, most edits need neither search, since they show on a brink (brinks.c). Where a
 * planner hides the way from the searches, brinks are the last resort. */
#include "analyze/switchboard.h"
#include "scenario/expect.h"
#include "search/batch.h"

enum { CROWDED_VARIANTS = 3, PLANNED_VARIANTS = 12 }; /* of the brinks that are tried */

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

static bool is_open(const EditResult *result) {
    return result->verdict == EDIT_UNDECIDED;
}

/* Gives a witness to each open edit that shows on the brink of its node's defeat. A plan's steps
 * may all read an edit that is in none of them. */
static void try_brinks(const Court *court, int variant, Arena *arena) {
    const Space *space = court->generator->spaces[0];
    const Edits *edits = court->edits;
    Arena scratch = tool_arena();
    bool *wanted = ARENA_NEW(&scratch, bool, edits->model.node_count);
    int *catchers = ARENA_NEW(&scratch, int, edits->count);
    for (int index = 0; index < edits->count; index++) {
        const Edit *edit = &edits->items[index];
        catchers[index] = is_open(&court->results[index]) ? NOT_CAUGHT : 0;
        wanted[edit->node] |= catchers[index] == NOT_CAUGHT && edit->form != EDIT_OF_RIVALS;
    }
    for (int node = ROOT + 1; space->planned_count > 0 && node < edits->model.node_count; node++) {
        wanted[node] |= wanted[edits->model.nodes[node].parent];
    }
    const Baseline brinks = brinks_find(space, wanted, variant, &scratch);
    baseline_sift(&brinks, edits, catchers, court->generator->progress);
    for (int index = 0; index < edits->count; index++) {
        if (is_open(&court->results[index]) && catchers[index] != NOT_CAUGHT) {
            const Case witness = case_keep(&brinks.observations[catchers[index]].snapshot, arena);
            court->results[index] = missed(&edits->items[index], witness, brinks.world, arena);
        }
    }
    arena_release(&scratch);
}

static void try_searches(Court *court, Budget *budget, Arena *arena) {
    const WitnessGenerator *generator = court->generator;
    Arena scratch = tool_arena();
    int count = 0;
    for (int edit = 0; edit < court->edits->count; edit++) {
        if (is_open(&court->results[edit])) {
            *TOOL_PUSH(&scratch, court->open, count) = edit;
        }
    }
    court->boards = ARENA_NEW(&scratch, const Switchboard *, generator->space_count);
    for (int base = 0; count > 0 && base < generator->space_count; base++) {
        court->boards[base] = switchboard_create(generator->spaces[base], &scratch);
    }
    const Jobs jobs = {count, judge, court, generator->progress, "edits", budget, .may_stop = true};
    for (int job = jobs_run(jobs, arena); job < count; job++) {
        EditResult *result = &court->results[court->open[job]];
        *result = (EditResult){&court->edits->items[court->open[job]], EDIT_UNDECIDED,
                               .why = witness_not_tried};
    }
    arena_release(&scratch);
}

EditResult *edits_judge(const Edits *edits, const int *catchers, const WitnessGenerator *generator,
                        Budget *budget, Arena *arena) {
    const Space *space = generator->spaces[0];
    Court court = {edits, generator, .results = ARENA_NEW(arena, EditResult, edits->count)};
    for (int edit = 0; edit < edits->count; edit++) {
        const bool is_caught = catchers[edit] != NOT_CAUGHT;
        court.results[edit] =
            (EditResult){&edits->items[edit], .verdict = is_caught ? EDIT_CAUGHT : EDIT_UNDECIDED};
    }
    for (int variant = 0; space->pool->winners && variant < CROWDED_VARIANTS; variant++) {
        try_brinks(&court, variant, arena);
    }
    try_searches(&court, budget, arena);
    for (int variant = 0; space->planned_count > 0 && variant < search_scaled(PLANNED_VARIANTS);
         variant++) {
        try_brinks(&court, variant, arena);
    }
    return court.results;
}
