/* The running program on Windows: its clocks, threads and command line. */
#include "platform/host.h"

#include "base/system.h"
#include "platform/path.h"
#include "platform/system.h"
#include "platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>

double seconds_now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

double processor_seconds(void) {
    return seconds_now();
}

void system_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

const char *host_variable(const char *name, Arena *arena) {
    const wchar_t *wide_name = widened(span_of(name), arena);
    const DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = ARENA_NEW(arena, wchar_t, size + 1);
    GetEnvironmentVariableW(wide_name, value, size);
    return size > 0 ? narrowed(value, arena) : NULL;
}

const char *host_name(Arena *arena) {
    const char *name = host_variable("COMPUTERNAME", arena);
    return name ? name : "localhost";
}

static void (*volatile last_deed)(void);

/* It has a thread of its own, so it keeps the others from their files until Windows ends the
 * program, as FALSE asks it to. */
static BOOL WINAPI end_by_event(DWORD event) {
    (void)event;
    lock_take(LOCK_TEMPORARIES);
    last_deed();
    return FALSE;
}

void system_before_ending(void (*clean_up)(void)) {
    last_deed = clean_up;
    SetConsoleCtrlHandler(end_by_event, TRUE);
}

/* ---- Threads ---- */

struct SystemThread {
    void (*run)(void *argument);
    void *argument;
    HANDLE handle;
};

static DWORD WINAPI run_thread(void *argument) {
    const SystemThread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

SystemThread *system_thread_start(void (*run)(void *argument), void *argument, Arena *arena) {
    SystemThread *thread = ARENA_NEW(arena, SystemThread, 1);
    *thread = (SystemThread){run, .argument = argument};
    thread->handle = CreateThread(NULL, THREAD_STACK_BYTES, run_thread, thread,
                                  STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle ? thread : NULL;
}

void system_thread_join(SystemThread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

int system_processor_count(void) {
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    return (int)machine.dwNumberOfProcessors;
}

/* The heap of Windows has no such setting. */
void system_keep_freed_memory(void) {
}

/* ---- The command line ---- */

static bool ends_word(char character) {
    return character == '\0' || character == ' ' || character == '\t';
}

/* Completion types a folder as "my npc\", where the usual rules would see a quote that is text. */
static bool closes_folder(Buffer *word, const char *quote) {
    return ends_word(quote[1]) && path_is_folder(buffer_string(word));
}

/* By the rules of Windows's C library. Quotes hold spaces, and inside them "" is one quote.
 * Backslashes are text, except before a quote: there each pair is one, and an odd one makes the
 * quote text. It gives the rest of the line. */
static const char *read_word(const char *line, Buffer *word) {
    for (bool is_quoted = false; *line && (is_quoted || !ends_word(*line));) {
        const size_t backslashes = strspn(line, "\\");
        if (line[backslashes] != '"') {
            const size_t length = backslashes > 0 ? backslashes : 1;
            buffer_append(word, line, length);
            line += length;
            continue;
        }
        buffer_append(word, line, backslashes / 2);
        line += backslashes;
        const bool is_doubled = backslashes % 2 == 0 && is_quoted && line[1] == '"';
        if (is_doubled || (backslashes % 2 == 1 && !(is_quoted && closes_folder(word, line)))) {
            buffer_character(word, '"');
        } else {
            is_quoted = !is_quoted;
        }
        line += 1 + is_doubled;
    }
    return line;
}

/* PowerShell gives the whole path of a program that was typed as one word. */
static char *name_to_type(char *given, Arena *arena) {
    const char *found = find_program("npcwhy", arena);
    return found && path_is_same_file(found, path_with_slashes(arena, given))
               ? arena_text(arena, "npcwhy")
               : given;
}

/* The arguments that `main` gets have lost whatever the local code page lacks. */
Arguments host_begin(Arguments given, Arena *arena) {
    /* Left in text mode, a file would end at its first Ctrl-Z. A console needs that key. */
    if (!system_is_terminal(_fileno(stdin))) {
        _setmode(_fileno(stdin), _O_BINARY);
    }
    Arguments read = {0};
    const char *line = narrowed(GetCommandLineW(), arena);
    while (*(line += strspn(line, " \t"))) {
        Buffer word = tool_buffer();
        line = read_word(line, &word);
        const char *text = buffer_string(&word);
        *TOOL_PUSH(arena, read.words, read.count) =
            arena_text(arena, strcmp(text, "/?") == 0 ? "--help" : text);
        buffer_release(&word);
    }
    if (read.count == 0) {
        return given;
    }
    read.words[0] = name_to_type(read.words[0], arena);
    *TOOL_PUSH(arena, read.words, read.count) = NULL;
    read.count--;
    return read;
}

const size_t host_longest_working_folder = MAX_PATH - 2;
const Shell host_shell = SHELL_WINDOWS;
