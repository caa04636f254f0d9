#include "platform/process.h"

#include "platform/system.h"

#include <errno.h>
#include <unistd.h>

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
