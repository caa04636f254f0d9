#include "analyze/search/z3.h"

#include "analyze/search/smt.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* `rlimit` counts steps, so the answer does not depend on the machine. The limits on seconds and
 * megabytes are for the parts of Z3 that do not count theirs. */
static bool run_z3(Z3Manner manner, FILE *question, FILE *answer) {
    char words[][16] = {"z3", "-smt2", "-in", "-T:5", "-memory:1000"};
    char steps[][16] = {"rlimit=3000000", "rlimit=500000"};
    char *arguments[COUNT_OF(words) + 2] = {0};
    arguments[COUNT_OF(words)] = steps[manner == Z3_LINEAR_GLANCE];
    for (int index = 0; index < COUNT_OF(words); index++) {
        arguments[index] = words[index];
    }
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) {
        return false;
    }
    pid_t child = 0;
    const bool started =
        posix_spawn_file_actions_adddup2(&actions, fileno(question), STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, fileno(answer), STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return started;
}

/* 0.5, (- 0.5), or 0.333333333333? for one that goes on. */
static double read_number(const char *line) {
    const char *digits = line + strspn(line, "(- ");
    double value = 0;
    number_parse((Span){digits, strspn(digits, "0123456789.")}, &value);
    return line[0] == '(' ? -value : value;
}

/* A complaint about the question comes before the verdict, so only the first line counts. */
static Z3Answer read_answer(FILE *answer, const Tape *tape, double *point) {
    char *line = NULL;
    size_t capacity = 0;
    rewind(answer);
    const bool has_line = getline(&line, &capacity, answer) > 0;
    const Z3Answer verdict = has_line && strcmp(line, "unsat\n") == 0 ? Z3_UNSATISFIABLE
                             : has_line && strcmp(line, "sat\n") == 0 ? Z3_SATISFIABLE
                                                                      : Z3_UNKNOWN;
    for (int index = 0; verdict == Z3_SATISFIABLE && index < tape->slot_count &&
                        getline(&line, &capacity, answer) > 0;
         index++) {
        const int dimension = tape->steps[tape->slots[index]].dimension;
        if (dimension >= 0) {
            point[dimension] = read_number(line);
        }
    }
    free(line);
    return verdict;
}

Z3Answer z3_ask(const Tape *tape, Z3Manner manner, double *point) {
    Buffer text = tool_buffer();
    smt_write(tape, manner == Z3_NONLINEAR, &text);
    FILE *question = tmpfile();
    FILE *answer = tmpfile();
    Z3Answer verdict = Z3_UNKNOWN;
    if (question && answer && fwrite(text.bytes, 1, text.length, question) == text.length &&
        fflush(question) == 0 && lseek(fileno(question), 0, SEEK_SET) == 0) {
        verdict = run_z3(manner, question, answer) ? read_answer(answer, tape, point) : Z3_MISSING;
    }
    if (question) {
        fclose(question);
    }
    if (answer) {
        fclose(answer);
    }
    buffer_release(&text);
    return verdict;
}
