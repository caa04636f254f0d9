#include "base/floats.h"

#include <stddef.h>

/* Where this thread's outermost whole pair keeps the host's environment, or NULL outside one. */
static _Thread_local WholeFloats *kept;

void floats_enter_whole(WholeFloats *host) {
    if (!kept) {
        floats_resume(host);
    }
}

void floats_leave_whole(const WholeFloats *host) {
    if (kept == host) {
        floats_suspend();
    }
}

WholeFloats *floats_suspend(void) {
    WholeFloats *host = kept;
    if (host) {
        fesetenv(&host->rest);
        floats_leave(host->quick);
        kept = NULL;
    }
    return host;
}

void floats_resume(WholeFloats *host) {
    if (host) {
        host->quick = floats_enter();
        fegetenv(&host->rest);
        fesetenv(FE_DFL_ENV);
        kept = host;
    }
}
