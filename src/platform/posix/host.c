/* The running program on Linux and macOS: its clocks, signals, terminal, threads and shell. */
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier): for the number of processors

#include "platform/host.h"

#include "platform/system.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double seconds_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double processor_seconds(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void system_sleep(int milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

const char *host_name(Arena *arena) {
    struct utsname host;
    return arena_text(arena, uname(&host) == 0 ? host.nodename : "localhost");
}

const char *host_variable(const char *name, Arena *arena) {
    (void)arena;
    return getenv(name);
}

/* ---- Signals and the terminal ---- */

static void (*volatile last_deed)(void);

static void end_by_signal(int number) {
    last_deed();
    signal(number, SIG_DFL);
    raise(number);
}

void system_before_ending(void (*clean_up)(void)) {
    last_deed = clean_up;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (int index = 0; index < COUNT_OF(endings); index++) {
        /* One that is ignored, as under nohup, stays so. */
        if (signal(endings[index], end_by_signal) == SIG_IGN) {
            signal(endings[index], SIG_IGN);
        }
    }
}

bool system_is_terminal(int descriptor) {
    return isatty(descriptor);
}

bool system_enable_escapes(int descriptor) {
    return isatty(descriptor);
}

/* ---- Threads ---- */

struct SystemThread {
    void (*run)(void *argument);
    void *argument;
    pthread_t handle;
};

static void *run_thread(void *argument) {
    const SystemThread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

SystemThread *system_thread_start(void (*run)(void *argument), void *argument, Arena *arena) {
    SystemThread *thread = ARENA_NEW(arena, SystemThread, 1);
    *thread = (SystemThread){run, .argument = argument};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    const int error = pthread_create(&thread->handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    return error ? NULL : thread;
}

void system_thread_join(SystemThread *thread) {
    pthread_join(thread->handle, NULL);
}

int system_processor_count(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

/* Each job takes some megabytes and gives them back. Left to itself, glibc would return them to the
 * system every time, which is a sixth of the work. */
void system_keep_freed_memory(void) {
#ifdef __GLIBC__
    enum { KEPT_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
#endif
}

/* ---- The shell, which has done its part before the program starts ---- */

Arguments host_begin(Arguments given, Arena *arena) {
    (void)arena;
    return given;
}

const char *host_typed_path(const char *typed, Arena *arena) {
    (void)arena;
    return typed;
}

void host_add_typed_paths(Paths *paths, const char *typed, Arena *arena) {
    *TOOL_PUSH(arena, paths->items, paths->count) = typed;
}

const size_t host_longest_working_folder = SIZE_MAX;
const Shell host_shell = SHELL_POSIX;
