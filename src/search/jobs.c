#include "search/jobs.h"

#include <stdatomic.h>

/* The most that one search may spend in each round. */
static const long round_budgets[] = {SEARCH_QUICK, 5L * SEARCH_QUICK, SEARCH_USUAL};

/* A later round is run only if its open jobs could not spend more than this. */
#define ROUND_LIMIT (12L * SEARCH_USUAL)

/* A worker's copy of a space. Copying the graph for each job would take longer than most jobs do,
 * so a job only appends to it, and the next starts from the same end. */
struct Workspace {
    Arena home;
    const Space *origin;
    Space space;
    Graph graph;
    const Graph *untouched; /* its nodes are those of `graph`, but its buckets are not */
    Value *buckets;
    Pool pool;
    npcwhy_world *worlds[SPACE_MODEL_LIMIT];
};

static Workspace *workspace_create(const Space *origin) {
    Workspace *own = arena_create_owner(tool_allocator, sizeof *own);
    own->origin = origin;
    own->untouched = graph_copy(origin->graph, &own->home);
    own->buckets = ARENA_NEW(&own->home, Value, own->untouched->bucket_count);
    for (int side = 0; side < origin->side_count; side++) {
        own->worlds[side] = npcwhy_world_create(origin->sides[side].base.model);
        case_apply(&origin->sides[side].base, own->worlds[side]);
    }
    return own;
}

static void workspace_start(Workspace *own, Arena *scratch) {
    const Space *origin = own->origin;
    own->graph = *own->untouched;
    own->graph.arena = scratch;
    own->graph.buckets =
        memcpy(own->buckets, own->untouched->buckets, own->graph.bucket_count * sizeof(Value));
    own->space = space_copy(origin, &own->graph, scratch);
    Climber *climber = own->pool.climber;
    own->pool = *origin->pool;
    own->pool.climber = climber;
    own->pool.arena = &own->home;
    own->space.pool = &own->pool;
    for (int side = 0; side < origin->side_count; side++) {
        own->space.sides[side].world = own->worlds[side];
    }
}

static void workspace_release(Workspace *own) {
    for (int side = 0; side < own->origin->side_count; side++) {
        npcwhy_world_free(own->worlds[side]);
    }
    arena_release(&own->home);
}

Space *worker_space(Worker *worker, const Space *origin) {
    int index = 0;
    while (index < worker->workspace_count && worker->workspaces[index]->origin != origin) {
        index++;
    }
    if (index == worker->workspace_count) {
        *TOOL_PUSH(&worker->results, worker->workspaces, worker->workspace_count) =
            workspace_create(origin);
    }
    Workspace *own = worker->workspaces[index];
    workspace_start(own, &worker->scratch);
    return &own->space;
}

typedef struct {
    const Jobs *jobs;
    Worker workers[MOST_THREADS];
    int *open; /* the jobs of this round; each becomes -1 once it is settled */
    int open_count;
    atomic_int next;
    Budget budget;
} Round;

static void run_job(Round *round, Worker *worker, int position) {
    const Jobs *jobs = round->jobs;
    if (jobs->run(jobs->context, worker, round->open[position])) {
        round->open[position] = -1;
    }
    arena_reset(&worker->scratch);
    progress_show(worker->number == 0 ? jobs->progress : NULL, jobs->task, position,
                  round->open_count);
}

static void work(void *context, int thread) {
    Round *round = context;
    for (int position; (position = atomic_fetch_add(&round->next, 1)) < round->open_count;) {
        round->workers[thread].budget = round->budget;
        run_job(round, &round->workers[thread], position);
    }
}

static void run_round(Round *round, long most) {
    round->budget = (Budget){.most = most};
    round->next = 0;
    threads_run(round->open_count < threads_count() ? round->open_count : threads_count(), work,
                round);
    int count = 0;
    for (int position = 0; position < round->open_count; position++) {
        round->open[count] = round->open[position];
        count += round->open[position] >= 0;
    }
    round->open_count = count;
}

/* One job after another, since they share the questions that Z3 may be asked. */
static void run_with_z3(Round *round, Budget *budget) {
    Worker *worker = round->workers;
    for (int position = 0; position < round->open_count && budget->z3_questions > 0; position++) {
        worker->budget = (Budget){.most = round->budget.most, .z3_questions = budget->z3_questions};
        run_job(round, worker, position);
        budget->z3_questions = worker->budget.z3_questions;
        budget->wanted_z3 |= worker->budget.wanted_z3;
    }
}

void jobs_run(Jobs jobs, Arena *arena) {
    Round round = {&jobs, .open = ARENA_NEW(arena, int, jobs.count), .open_count = jobs.count};
    for (int index = 0; index < jobs.count; index++) {
        round.open[index] = index;
    }
    for (int number = 0; number < MOST_THREADS; number++) {
        round.workers[number] = (Worker){number, .results = tool_arena(), .scratch = tool_arena()};
    }
    for (int turn = 0; turn < COUNT_OF(round_budgets) && round.open_count > 0; turn++) {
        if (turn == 0 || round.open_count * round_budgets[turn] <= search_scaled(ROUND_LIMIT)) {
            run_round(&round, round_budgets[turn]);
        }
    }
    if (jobs.budget) {
        run_with_z3(&round, jobs.budget);
    }
    for (Worker *worker = round.workers; worker < round.workers + MOST_THREADS; worker++) {
        for (int index = 0; index < worker->workspace_count; index++) {
            workspace_release(worker->workspaces[index]);
        }
        arena_release(&worker->scratch);
        arena_adopt(arena, &worker->results);
    }
}
