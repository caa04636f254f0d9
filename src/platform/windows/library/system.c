#include "base/system.h"

#include <windows.h>

static SRWLOCK locks[LOCK_COUNT] = {SRWLOCK_INIT, SRWLOCK_INIT, SRWLOCK_INIT};

void lock_take(Lock lock) {
    AcquireSRWLockExclusive(&locks[lock]);
}

void lock_release(Lock lock) {
    ReleaseSRWLockExclusive(&locks[lock]);
}

/* A DLL's names are bound when it is built, so no game can stand in for one. */
AnyFunction *own_cjson_function(const char *name, AnyFunction *linked) {
    (void)name;
    return linked;
}
