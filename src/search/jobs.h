/* Many questions at once, on every core, under one budget.
 *
 * Every job first gets a quick budget. Those that it leaves open are run again, with as much more
 * as their number allows; and last with Z3. A job starts from an untouched copy
 * of each space, and sees nothing of any other job. So its result is the same on any number of
 * cores. */
#ifndef SEARCH_JOBS_H
#define SEARCH_JOBS_H

#include "platform/progress.h"
#include "platform/threads.h"
#include "search/search.h"

typedef struct SpaceCopy SpaceCopy;

/* One thread, and what it gives the job in hand. */
typedef struct {
    int number;    /* below MOST_THREADS, for a caller that keeps something for each thread */
    Budget budget; /* for this job */
    Arena results; /* lasts as long as the arena that jobs_run was given */
    Arena scratch; /* lasts as long as the job */
    SpaceCopy **copies;
    int copy_count;
} Worker;

/* An untouched copy of a space, to add truths to and set ranges in. It replaces any earlier one. */
Space *worker_space(Worker *worker, const Space *origin);

typedef struct {
    int count;
    /* False if a larger budget might settle more. It may write only what belongs to its index. */
    bool (*run)(void *context, Worker *worker, int index);
    void *context;
    const Progress *progress;
    const char *task;
    Budget *budget; /* for its questions to Z3, or NULL for none */
    bool may_stop;  /* once the jobs have spent some seconds' worth, the rest need not be run at all
                     */
} Jobs;

/* Gives how many count, from the first. The caller ignores whatever any later one has written. */
int jobs_run(Jobs jobs, Arena *arena);
/* Whether so many open jobs would get more than the quick budget. */
bool jobs_are_few(int count);

#endif
