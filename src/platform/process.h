/* Runs another program, which is not trusted to read its input, to stop writing or to end. */
#ifndef PLATFORM_PROCESS_H
#define PLATFORM_PROCESS_H

#include "base/text.h"

typedef enum {
    PROCESS_EXITED,  /* the code is its exit status */
    PROCESS_CRASHED, /* the code is the signal, or on Windows the exception, which is negative */
    PROCESS_NOT_STARTED, /* the code is an errno */
    PROCESS_TOO_SLOW,
    PROCESS_TOO_WORDY,
} ProcessEnding;

typedef struct {
    ProcessEnding ending;
    int code;
} ProcessResult;

typedef struct {
    char *const *arguments; /* plain words, ended by NULL; the first is looked for on the path */
    Span input;
    double most_seconds;
    size_t most_output; /* bytes */
} Process;

/* Appends its standard output, and drops its standard error. When this returns, or a signal ends
 * this program, the process and any that it started have been stopped. */
ProcessResult process_run(const Process *process, Buffer *output);

#endif
