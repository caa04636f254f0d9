/* Usage: stopwatch OUTPUT COMMAND...
 * Runs the command once, with its output in a file, and prints its wall time, the processor time of
 * all its threads and children, its peak memory and its status.
 * Node's own way of starting a process costs more than the quickest commands measured here. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

int main(int argument_count, char **arguments) {
    const int output =
        argument_count > 2 ? open(arguments[1], O_WRONLY | O_CREAT | O_TRUNC, 0644) : -1;
    if (output < 0) {
        fputs("usage: stopwatch OUTPUT COMMAND...\n", stderr);
        return 2;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    const double start = now();
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[2], &actions, NULL, arguments + 2, environ);
    if (error) {
        fprintf(stderr, "%s: %s\n", arguments[2], strerror(error));
        return 2;
    }
    int status = 0;
    waitpid(child, &status, 0);
    const double seconds = now() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("{\"seconds\": %.6f, \"processorSeconds\": %.6f, \"megabytes\": %.1f, \"status\": %d}\n",
           seconds, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
           (double)usage.ru_maxrss / 1024, WIFEXITED(status) ? WEXITSTATUS(status) : -1);
    return 0;
}
