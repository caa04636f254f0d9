#include "search/jobs.h"

#include <stdatomic.h>

enum {
    FIRST_ROUND_LIMIT = 12 * SEARCH_USUAL, /* for all the jobs together, if they may stop */
    LATER_ROUND_LIMIT = 3 * SEARCH_USUAL,  /* which the open jobs share */
    GROWTH = 3,                            /* of a job's budget, to be worth another round */
};

/* A worker's copy of a space. Copying the graph for each job would take longer than most jobs do,
 * so a job only appends to it, and the next starts from the same end. */
struct SpaceCopy {
    Arena home;
    const Space *origin;
    Space space;
    Graph graph;
    const Graph *untouched; /* its nodes are those of `graph`, but its buckets are not */
    Value *buckets;
    Pool pool;
    npcwhy_world *worlds[SPACE_MODEL_LIMIT];
};

static SpaceCopy *copy_create(const Space *origin) {
    SpaceCopy *own = arena_create_owner(tool_allocator, sizeof *own);
    own->origin = origin;
    own->untouched = graph_copy(origin->graph, &own->home);
    own->buckets = ARENA_NEW(&own->home, Value, own->untouched->bucket_count);
    for (int side = 0; side < origin->side_count; side++) {
        own->worlds[side] = npcwhy_world_create(origin->sides[side].base.model);
        case_apply(&origin->sides[side].base, own->worlds[side]);
    }
    return own;
}

static void copy_start(SpaceCopy *own, Arena *scratch) {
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

static void copy_release(SpaceCopy *own) {
    for (int side = 0; side < own->origin->side_count; side++) {
        npcwhy_world_free(own->worlds[side]);
    }
    arena_release(&own->home);
}

Space *worker_space(Worker *worker, const Space *origin) {
    int index = 0;
    while (index < worker->copy_count && worker->copies[index]->origin != origin) {
        index++;
    }
    if (index == worker->copy_count) {
        *TOOL_PUSH(&worker->results, worker->copies, worker->copy_count) = copy_create(origin);
    }
    SpaceCopy *own = worker->copies[index];
    copy_start(own, &worker->scratch);
    return &own->space;
}

typedef struct {
    const Jobs *jobs;
    Worker workers[MOST_THREADS];
    int *open; /* the jobs of this round; each becomes -1 once it is settled */
    int open_count;
    int64_t most; /* for one search */
    atomic_int next;
    int64_t *costs; /* of each job of the round */
    int64_t limit;  /* for them all */
    atomic_long spent;
} Round;

static void run_job(Round *round, Worker *worker, int position, int z3_questions) {
    const Jobs *jobs = round->jobs;
    worker->budget = (Budget){round->most, round->most, .z3_questions = z3_questions};
    if (jobs->run(jobs->context, worker, round->open[position])) {
        round->open[position] = -1;
    }
    round->spent += round->costs[position] = worker->budget.spent;
    arena_reset(&worker->scratch);
    progress_show(worker->number == 0 ? jobs->progress : NULL, jobs->task, position,
                  round->open_count);
}

static void work(void *context, int thread) {
    Round *round = context;
    for (int position; round->spent < round->limit &&
                       (position = atomic_fetch_add(&round->next, 1)) < round->open_count;) {
        run_job(round, &round->workers[thread], position, 0);
    }
}

/* Gives how many jobs count, and keeps open those of them that are not settled. Other threads may
 * have run a few past the one that reached the limit, which do not count. */
static int run_round(Round *round, int64_t most, int64_t limit) {
    const int count = round->open_count;
    round->most = most;
    round->limit = limit;
    round->spent = 0;
    round->next = 0;
    threads_run(count < threads_count() ? count : threads_count(), work, round);
    int position = round->open_count = 0;
    for (int64_t spent = 0; position < count && spent < limit; spent += round->costs[position++]) {
        round->open[round->open_count] = round->open[position];
        round->open_count += round->open[position] >= 0;
    }
    return position;
}

bool jobs_are_few(int count) {
    return LATER_ROUND_LIMIT / count >= GROWTH * SEARCH_QUICK;
}

/* The second round's budget is fixed, so that it gives a job the same among few others or many. */
static void run_later_rounds(Round *round) {
    if (round->open_count > 0 && jobs_are_few(round->open_count)) {
        run_round(round, (int64_t)GROWTH * SEARCH_QUICK, INT64_MAX);
    }
    while (round->open_count > 0 && round->most > SEARCH_QUICK) {
        const int64_t most =
            (int64_t)fmin((double)LATER_ROUND_LIMIT / round->open_count, SEARCH_USUAL);
        if (most < GROWTH * round->most) {
            return;
        }
        run_round(round, most, INT64_MAX);
    }
}

/* One job after another, since they share the questions that Z3 may be asked. */
static void run_with_z3(Round *round, Budget *budget) {
    Worker *worker = round->workers;
    for (int position = 0; position < round->open_count && budget->z3_questions > 0; position++) {
        run_job(round, worker, position, budget->z3_questions);
        budget->z3_questions = worker->budget.z3_questions;
        budget->wanted_z3 |= worker->budget.wanted_z3;
    }
}

int jobs_run(Jobs jobs, Arena *arena) {
    Round round = {&jobs, .open = ARENA_NEW(arena, int, jobs.count), .open_count = jobs.count,
                   .costs = ARENA_NEW(arena, int64_t, jobs.count)};
    for (int index = 0; index < jobs.count; index++) {
        round.open[index] = index;
    }
    for (int number = 0; number < MOST_THREADS; number++) {
        round.workers[number] = (Worker){number, .results = tool_arena(), .scratch = tool_arena()};
    }
    const int count = run_round(&round, SEARCH_QUICK,
                                jobs.may_stop ? search_scaled(FIRST_ROUND_LIMIT) : INT64_MAX);
    run_later_rounds(&round);
    if (jobs.budget) {
        run_with_z3(&round, jobs.budget);
    }
    for (Worker *worker = round.workers; worker < round.workers + MOST_THREADS; worker++) {
        for (int index = 0; index < worker->copy_count; index++) {
            copy_release(worker->copies[index]);
        }
        arena_release(&worker->scratch);
        arena_adopt(arena, &worker->results);
    }
    return count;
}
