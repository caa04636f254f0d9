#include "platform/process.h"

#include "platform/host.h"
#include "platform/system.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static const double LONGEST_TURN_SECONDS = 0.25;

ProcessResult process_watch(const Process *process, ProcessTurn *take_turn, void *child,
                            Buffer *output) {
    ProcessResult result = {.ending = PROCESS_TOO_SLOW};
    for (double waited = 0; waited < process->most_seconds;) {
        const double start = seconds_now();
        if (take_turn(child, output, &result)) {
            break;
        }
        if (output->length > process->most_output) {
            return (ProcessResult){.ending = PROCESS_TOO_WORDY};
        }
        /* Time for which this program was suspended is not the child's fault. */
        waited += fmin(seconds_now() - start, LONGEST_TURN_SECONDS);
    }
    return result;
}

/* The input is a file, since writing to a pipe would wait for a child that never reads. */
ProcessResult process_run(const Process *process, Buffer *output) {
    const Span text = process->input;
    FILE *input = system_scratch_stream();
    const bool ready = input && fwrite(text.start, 1, text.length, input) == text.length &&
                       fflush(input) == 0 && lseek(fileno(input), 0, SEEK_SET) == 0;
    const ProcessResult result = ready ? system_run(process, fileno(input), output)
                                       : (ProcessResult){PROCESS_NOT_STARTED, errno};
    if (input) {
        fclose(input);
    }
    return result;
}
