#include "platform/threads.h"

#include "base/system.h"
#include "platform/system.h"

#include <stdlib.h>

int threads_count(void) {
    const char *given = getenv("NPCWHY_THREADS");
    const long long wanted = given ? strtoll(given, NULL, 10) : 0;
    const long long count = wanted > 0 ? wanted : system_processor_count();
    if (count > MOST_THREADS) {
        return MOST_THREADS;
    }
    return count < 1 ? 1 : (int)count;
}

typedef struct {
    void (*work)(void *context, int thread);
    void *context;
    int number;
    SystemThread *started; /* or NULL */
} Thread;

static void run_thread(void *argument) {
    const Thread *thread = argument;
    thread->work(thread->context, thread->number);
}

void threads_run(int count, void (*work)(void *context, int thread), void *context) {
    Thread threads[MOST_THREADS] = {0};
    Arena arena = tool_arena();
    system_keep_freed_memory();
    for (int number = 1; number < count && number < MOST_THREADS; number++) {
        Thread *thread = &threads[number];
        *thread = (Thread){work, context, .number = number};
        thread->started = system_thread_start(run_thread, thread, &arena);
    }
    work(context, 0);
    for (int number = 1; number < MOST_THREADS; number++) {
        if (threads[number].started) {
            system_thread_join(threads[number].started);
        }
    }
    arena_release(&arena);
}

void threads_lock(void) {
    lock_take(LOCK_TOOL);
}

void threads_unlock(void) {
    lock_release(LOCK_TOOL);
}
