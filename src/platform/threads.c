/* For the number of processors. */
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier): macOS asks for this name

#include "platform/threads.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* As much as the first thread has, since some systems give the others far less. */
enum { STACK_BYTES = 8 << 20, KEPT_BYTES = 32 << 20 };

int threads_count(void) {
    const char *given = getenv("NPCWHY_THREADS");
    const long wanted = given ? strtol(given, NULL, 10) : 0;
    const long count = wanted > 0 ? wanted : sysconf(_SC_NPROCESSORS_ONLN);
    if (count > MOST_THREADS) {
        return MOST_THREADS;
    }
    return count < 1 ? 1 : (int)count;
}

typedef struct {
    void (*work)(void *context, int thread);
    void *context;
    int number;
    bool has_started;
    pthread_t handle;
} Thread;

static void *run_thread(void *argument) {
    const Thread *thread = argument;
    thread->work(thread->context, thread->number);
    return NULL;
}

/* Each job takes some megabytes and gives them back. Left to itself, glibc would return them to the
 * system every time, which is a sixth of the work. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
#endif
}

void threads_run(int count, void (*work)(void *context, int thread), void *context) {
    Thread threads[MOST_THREADS] = {0};
    keep_freed_memory();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int number = 1; number < count && number < MOST_THREADS; number++) {
        Thread *thread = &threads[number];
        *thread = (Thread){work, context, .number = number};
        thread->has_started = pthread_create(&thread->handle, &attributes, run_thread, thread) == 0;
    }
    pthread_attr_destroy(&attributes);
    work(context, 0);
    for (int number = 1; number < MOST_THREADS; number++) {
        if (threads[number].has_started) {
            pthread_join(threads[number].handle, NULL);
        }
    }
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void threads_lock(void) {
    pthread_mutex_lock(&lock);
}

void threads_unlock(void) {
    pthread_mutex_unlock(&lock);
}
