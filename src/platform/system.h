/* What the rest of `platform` asks of the operating system. The folders `posix` and `windows` each
 * supply all of it, along with most of host.h.
 *
 * Text is UTF-8, and the parts of a path are separated by "/". A call that fails sets errno. */
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include "platform/memory.h"
#include "platform/process.h"

#include <stdint.h>
#include <stdio.h>

/* ---- Paths ---- */

/* The bytes of "/", "C:/" or "//server/share/" at the start; 0 for a relative path. */
size_t system_root_length(const char *path);
/* From the root, with every link followed. NULL if there is nothing at `path`. */
const char *system_real_path(const char *path, Arena *arena);
/* Whether names that differ only in letter case are one file. */
extern const bool system_ignores_case;

/* ---- Files ---- */

typedef enum { ENTRY_NONE, ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINK, ENTRY_OTHER } EntryKind;

typedef struct {
    EntryKind kind;
    uint64_t size;
    uint64_t device, number; /* together, which file it is */
    uint64_t changed;        /* when, on the system's own scale */
} FileFacts;

/* Of what a link leads to, so never ENTRY_LINK. */
FileFacts system_facts(const char *path);
/* Of the entry itself. */
EntryKind system_entry_kind(const char *path);
/* 0 for anything but a regular file. */
uint64_t system_open_size(int descriptor);

typedef void EntryVisitor(void *context, const char *name, EntryKind kind);
/* In any order, and "." and ".." may be among them. */
bool system_list(const char *folder, EntryVisitor *visit, void *context);

/* Each gives a descriptor that passes bytes unchanged, or -1. */
int system_open_to_read(const char *path);
int system_open_device(const char *path);
/* For reading and writing, with the permissions of `like` if that exists. */
int system_create(const char *path, const char *like);
/* How many of the bytes were written, or -1. */
int64_t system_write(int descriptor, Span bytes);

/* An empty file that is gone once it is closed. */
FILE *system_scratch_stream(void);
/* Takes a stream that is at its start, and gives one that neither keeps its file from being
 * replaced nor changes if it is. NULL on failure. */
FILE *system_detach(FILE *stream);

/* In one step, so that `path` is always whole. */
bool system_replace(const char *path, const char *replacement);
bool system_delete(const char *path);
bool system_make_folder(const char *path);
bool system_enter_folder(const char *path);
const char *system_error_text(int error);

/* ---- The running program ---- */

/* Calls `clean_up` before Ctrl-C or its like ends the program. From now on, a closed pipe or a size
 * limit is a failed write like any other. */
void system_before_ending(void (*clean_up)(void));
void system_sleep(int milliseconds);
bool system_is_terminal(int descriptor);
/* Has the terminal obey escape sequences, and says whether it does. */
bool system_enable_escapes(int descriptor);

/* As much as the first thread has, since some systems give the others far less. */
enum { THREAD_STACK_BYTES = 8 << 20 };

typedef struct SystemThread SystemThread;
/* NULL if the system refuses. */
SystemThread *system_thread_start(void (*run)(void *argument), void *argument, Arena *arena);
void system_thread_join(SystemThread *thread);
int system_processor_count(void);
/* A hint that memory which is freed will soon be wanted again. */
void system_keep_freed_memory(void);

/* Waits a moment for the child, and appends what it has written. True once there is no more to wait
 * for, and then it may have set *result. */
typedef bool ProcessTurn(void *child, Buffer *output, ProcessResult *result);
/* For system_run: takes turns until then, or until the child is past one of its limits. */
ProcessResult process_watch(const Process *process, ProcessTurn *take_turn, void *child,
                            Buffer *output);

/* process_run, with a descriptor for the input. */
ProcessResult system_run(const Process *process, int input, Buffer *output);

#endif
