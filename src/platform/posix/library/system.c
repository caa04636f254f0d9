#include "base/system.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { TRIES_BEFORE_SLEEP = 2000 };

static pthread_mutex_t mutexes[LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                              PTHREAD_MUTEX_INITIALIZER};

/* The work under a lock often ends sooner than a thread falls asleep and wakes. */
void lock_take(Lock lock) {
    for (int tries = 0; tries < TRIES_BEFORE_SLEEP; tries++) {
        if (pthread_mutex_trylock(&mutexes[lock]) == 0) {
            return;
        }
    }
    pthread_mutex_lock(&mutexes[lock]);
}

void lock_release(Lock lock) {
    pthread_mutex_unlock(&mutexes[lock]);
}

/* On Linux all the names of a process are in one space, where the game's come first. Only asking
 * the shared cJSON itself gets past them. Where there is none, the one that was linked is all there
 * is. */
AnyFunction *own_cjson_function(const char *name, AnyFunction *linked) {
    void *library = dlopen("libcjson.so.1", RTLD_NOW | RTLD_LOCAL);
    const void *own = library ? dlsym(library, name) : NULL;
    if (own) {
        memcpy((void *)&linked, (const void *)&own, sizeof linked);
    }
    return linked;
}
