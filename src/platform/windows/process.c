/* The child runs in a job that ends with its last handle. So however this program ends, the child
 * and all that it started end too. */
#include "platform/process.h"

#include "platform/system.h"
#include "platform/windows/win32.h"

#include <errno.h>

enum { TURN_MILLISECONDS = 1, PIPE_BYTES = 1 << 16 };
/* Exit codes from here up are those of a crash, such as an access violation. */
static const DWORD FIRST_CRASH_CODE = 0xC0000000;

static HANDLE inheritable(HANDLE handle) {
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

static HANDLE create_job(void) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/* NULL on failure. It is held until it is in the job, so that nothing that it starts is outside. */
static HANDLE spawn(char *const *arguments, HANDLE input, HANDLE output, HANDLE job, Arena *arena) {
    const char *program = find_program(arguments[0], arena);
    if (!program) {
        errno = ENOENT;
        return NULL;
    }
    Buffer line = tool_buffer();
    for (char *const *argument = arguments; *argument; argument++) {
        BUFFER_JOIN(&line, *argument, " ");
    }
    HANDLE nowhere = open_shared(L"NUL", GENERIC_WRITE, OPEN_EXISTING, 0);
    STARTUPINFOW start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable(input), .hStdOutput = inheritable(output),
                          .hStdError = inheritable(nowhere)};
    PROCESS_INFORMATION child = {0};
    if (checked(CreateProcessW(wide_path(program, arena),
                               widened(span_of(buffer_finish(&line, arena)), arena), NULL, NULL,
                               TRUE, CREATE_SUSPENDED, NULL, NULL, &start, &child))) {
        AssignProcessToJobObject(job, child.hProcess);
        ResumeThread(child.hThread);
        CloseHandle(child.hThread);
    }
    CloseHandle(nowhere);
    return child.hProcess;
}

/* Programs here end their lines with a carriage return too. False if there was nothing to read. */
static bool read_some(HANDLE pipe, Buffer *output) {
    char bytes[PIPE_BYTES];
    DWORD count = 0;
    if (!PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL) || count == 0 ||
        !ReadFile(pipe, bytes, sizeof bytes, &count, NULL)) {
        return false;
    }
    for (DWORD index = 0; index < count; index++) {
        if (bytes[index] == '\n' && output->length > 0 &&
            output->bytes[output->length - 1] == '\r') {
            output->length--;
        }
        buffer_character(output, bytes[index]);
    }
    return true;
}

static ProcessResult ending_of(HANDLE child) {
    DWORD code = 0;
    GetExitCodeProcess(child, &code);
    return (ProcessResult){code < FIRST_CRASH_CODE ? PROCESS_EXITED : PROCESS_CRASHED, (int)code};
}

typedef struct {
    HANDLE process, pipe;
    bool has_ended;
} Child;

/* The pipe is read once more after the end, for the child's last words. */
static bool take_turn(void *context, Buffer *output, ProcessResult *result) {
    Child *child = context;
    if (read_some(child->pipe, output)) {
        return false;
    }
    if (child->has_ended) {
        *result = ending_of(child->process);
        return true;
    }
    child->has_ended = WaitForSingleObject(child->process, TURN_MILLISECONDS) == WAIT_OBJECT_0;
    return false;
}

ProcessResult system_run(const Process *process, int input, Buffer *output) {
    HANDLE read_end = NULL, write_end = NULL;
    if (!checked(CreatePipe(&read_end, &write_end, NULL, PIPE_BYTES))) {
        return (ProcessResult){PROCESS_NOT_STARTED, errno};
    }
    Arena arena = tool_arena();
    HANDLE job = create_job();
    HANDLE child = spawn(process->arguments, handle_of(input), write_end, job, &arena);
    ProcessResult result = {PROCESS_NOT_STARTED, errno};
    CloseHandle(write_end);
    if (child) {
        result = process_watch(process, take_turn, &(Child){child, read_end, false}, output);
        CloseHandle(child);
    }
    CloseHandle(job);
    CloseHandle(read_end);
    arena_release(&arena);
    return result;
}
