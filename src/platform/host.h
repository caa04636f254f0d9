/* The machine that the program runs on: its clocks, its name, and the ways of its shell. */
#ifndef PLATFORM_HOST_H
#define PLATFORM_HOST_H

#include "platform/folder.h"
#include "platform/memory.h"

/* On a clock that never goes back. */
double seconds_now(void);
/* The processor time that the calling thread has used. Windows counts that only 64 times a second,
 * so there it is the time that has passed. */
double processor_seconds(void);
/* A moment in UTC, as "2000-01-01T00:00:00". */
const char *host_timestamp(double seconds_ago, Arena *arena);
const char *host_name(Arena *arena);
/* From the environment, or NULL. */
const char *host_variable(const char *name, Arena *arena);

typedef struct {
    char **words; /* ended by NULL; the first is what to type to run this program again */
    int count;
} Arguments;

/* Comes first in `main`, and gives its arguments in UTF-8. */
Arguments host_begin(Arguments given, Arena *arena);

/* A path that a person gave, in the one form that the program uses. On Windows its backslashes
 * become slashes, and each part that exists takes the letter case that it has on the disk. */
const char *host_typed_path(const char *typed, Arena *arena);
/* Appends that path. Windows's shells leave `*` and `?` to the program, so there it appends the
 * paths that match, if any do. */
void host_add_typed_paths(Paths *paths, const char *typed, Arena *arena);

/* In characters, from the root. */
extern const size_t host_longest_working_folder;

/* Whose rules a command must follow, for a person to paste it. */
typedef enum { SHELL_POSIX, SHELL_WINDOWS } Shell;
extern const Shell host_shell;

#endif
