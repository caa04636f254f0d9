/* The floating-point environment belongs to the host game, which may trap exceptions, round another
 * way or flush tiny numbers to zero. So every public function that computes does it between an
 * enter and a leave: in the default environment, and with the host's put back afterwards, flags
 * and all.
 *
 * Compilers take arithmetic to be free of the environment, and would move it past either call.
 * So all that stands between the two is one call to a function marked FLOATS_INSIDE. */
#ifndef BASE_FLOATS_H
#define BASE_FLOATS_H

#include <fenv.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "npcwhy needs IEEE arithmetic: compile it with -fno-fast-math after any other option"
#endif

#define FLOATS_INSIDE __attribute__((noinline))

/* The quick pair switches only what the library's own arithmetic depends on, at a twentieth of
 * the cost of fegetenv and fesetenv on x86. It is for calls that neither allocate nor read or write
 * numbers as text, which the C library does by the x87 unit's settings. */
#if defined(__x86_64__)

typedef uint32_t HostFloats;

static inline HostFloats floats_enter(void) {
    const uint32_t flags = 0x3F, default_controls = 0x1F80;
    HostFloats host = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(host) : : "memory");
    if ((host & ~flags) != default_controls) {
        __asm__ volatile("ldmxcsr %0" : : "m"(default_controls) : "memory");
    }
    return host;
}

static inline void floats_leave(HostFloats host) {
    __asm__ volatile("ldmxcsr %0" : : "m"(host) : "memory");
}

#elif defined(__aarch64__)

typedef struct {
    uint64_t controls, flags;
} HostFloats;

static inline HostFloats floats_enter(void) {
    HostFloats host;
    __asm__ volatile("mrs %0, fpcr" : "=r"(host.controls) : : "memory");
    __asm__ volatile("mrs %0, fpsr" : "=r"(host.flags) : : "memory");
    if (host.controls != 0) {
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
    }
    return host;
}

static inline void floats_leave(HostFloats host) {
    if (host.controls != 0) {
        __asm__ volatile("msr fpcr, %0" : : "r"(host.controls) : "memory");
    }
    __asm__ volatile("msr fpsr, %0" : : "r"(host.flags) : "memory");
}

#else

typedef fenv_t HostFloats;

static inline HostFloats floats_enter(void) {
    HostFloats host;
    fegetenv(&host);
    fesetenv(FE_DFL_ENV);
    return host;
}

static inline void floats_leave(HostFloats host) {
    fesetenv(&host);
}

#endif

/* Both, since the fegetenv and fesetenv of some C libraries for x86 know only the x87 unit. */
typedef struct {
    HostFloats quick;
    fenv_t rest;
} WholeFloats;

/* The whole pair, for all other calls. These may nest. */
void floats_enter_whole(WholeFloats *host);
void floats_leave_whole(const WholeFloats *host);

/* Around a call back into the host, which gets its own environment and may change it. */
WholeFloats *floats_suspend(void);
void floats_resume(WholeFloats *host);

/* Each is the whole body of a public function, and returns what `call` gives. */
#define RETURN_WITH_DEFAULT_FLOATS(call)                                                           \
    const HostFloats host = floats_enter();                                                        \
    const __typeof__(call) returned = (call);                                                      \
    floats_leave(host);                                                                            \
    return returned

#define RETURN_WITH_WHOLE_DEFAULT_FLOATS(call)                                                     \
    WholeFloats host;                                                                              \
    floats_enter_whole(&host);                                                                     \
    const __typeof__(call) returned = (call);                                                      \
    floats_leave_whole(&host);                                                                     \
    return returned

#endif
