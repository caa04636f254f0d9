#include "platform/process.h"

#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { READ_END, WRITE_END };

/* How long one turn of waiting lasts: for output, and then for the exit that soon follows it. */
enum { OUTPUT_TURN_MS = 50, EXIT_TURN_MS = 1 };

/* The child has a process group of its own, so that all that it starts can be killed. Ctrl-C does
 * not reach such a group, so these wait until it has been. */
static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static void hold_ending_signals(sigset_t *previous) {
    sigset_t held;
    sigemptyset(&held);
    for (int index = 0; index < COUNT_OF(ending_signals); index++) {
        struct sigaction action;
        sigaction(ending_signals[index], NULL, &action);
        if (action.sa_handler != SIG_IGN) {
            sigaddset(&held, ending_signals[index]);
        }
    }
    sigprocmask(SIG_BLOCK, &held, previous);
}

static bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    bool found = false;
    for (int index = 0; index < COUNT_OF(ending_signals); index++) {
        found |= sigismember(&pending, ending_signals[index]) == 1;
    }
    return found;
}

/* Gives 0, or an errno. */
static int spawn(pid_t *child, char *const *arguments, int input, int output,
                 const sigset_t *mask) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Waits for one turn at most. False once the pipe has been closed. */
static bool read_some(int pipe, Buffer *output) {
    if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, OUTPUT_TURN_MS) <= 0) {
        return true;
    }
    char bytes[BUFSIZ];
    const ssize_t count = read(pipe, bytes, sizeof bytes);
    buffer_append(output, bytes, count > 0 ? (size_t)count : 0);
    return count > 0;
}

/* It leaves the child to be reaped, so that no other process can take its group's number. */
static bool has_ended(pid_t child, ProcessResult *result) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid != child) {
        poll(NULL, 0, EXIT_TURN_MS);
        return false;
    }
    *result = (ProcessResult){info.si_code == CLD_EXITED ? PROCESS_EXITED : PROCESS_CRASHED,
                              info.si_status};
    return true;
}

typedef struct {
    pid_t id;
    int pipe;
    bool is_open;
} Child;

static bool take_turn(void *context, Buffer *output, ProcessResult *result) {
    Child *child = context;
    if (is_interrupted()) {
        return true;
    }
    if (!child->is_open) {
        return has_ended(child->id, result);
    }
    child->is_open = read_some(child->pipe, output);
    return false;
}

ProcessResult system_run(const Process *process, int input, Buffer *output) {
    int ends[2];
    if (pipe(ends) != 0) {
        return (ProcessResult){PROCESS_NOT_STARTED, errno};
    }
    fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC);
    fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC);
    /* If whatever started this program ignored it, the child's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t usual;
    hold_ending_signals(&usual);
    pid_t child = 0;
    const int error = spawn(&child, process->arguments, input, ends[WRITE_END], &usual);
    close(ends[WRITE_END]);
    ProcessResult result = {PROCESS_NOT_STARTED, error};
    if (error == 0) {
        result = process_watch(process, take_turn, &(Child){child, ends[READ_END], true}, output);
        kill(-child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(ends[READ_END]);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return result;
}
