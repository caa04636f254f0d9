/* Paths, whose parts are separated by "/" on every system. Results belong to the arena, or are part
 * of an argument. */
#ifndef PLATFORM_PATH_H
#define PLATFORM_PATH_H

#include "platform/memory.h"

bool path_exists(const char *path);
/* The same, but a link counts even if it leads nowhere. */
bool path_is_taken(const char *path);
/* Not a folder, a pipe or a device. */
bool path_is_regular_file(const char *path);
/* A regular file that is not empty, and is not just a name for standard output. */
bool path_has_content(const char *path);
/* In bytes; 0 for anything but a regular file. */
size_t path_size(const char *path);
bool path_is_folder(const char *path);
/* Both exist, and are one regular file. */
bool path_is_same_file(const char *left, const char *right);

bool path_is_absolute(const char *path);
/* A root or ".", which is its own folder. */
bool path_is_outermost(const char *path);
/* For a path in a file, which may have been written on Windows. */
const char *path_with_slashes(Arena *arena, const char *path);

/* By their text alone, and in any letter case where the system takes any. */
bool path_equals(const char *left, const char *right);
/* The same bytes for any two paths that are equal. */
const char *path_key(Arena *arena, const char *path);
/* Whatever the ASCII case, and with either kind of slash in `part`. */
bool path_contains(const char *path, const char *part);

const char *path_last_part(const char *path);
/* "." for a path with no folder. */
const char *path_folder(Arena *arena, const char *path);
/* `path` itself where it is absolute or `folder` is ".". */
const char *path_join(Arena *arena, const char *folder, const char *path);
/* Whatever the ASCII case. */
bool path_ends_with(const char *path, const char *ending);
const char *path_without_extension(Arena *arena, const char *path);

/* From the root, with no "." or "..". Links in the part that exists are resolved. */
const char *path_resolve(Arena *arena, const char *path);
/* The same, but the links that `path` names stay as they are. */
const char *path_absolute(Arena *arena, const char *path);
/* The way from `folder` to `path`, such as "../robot/model.json". */
const char *path_relative(Arena *arena, const char *folder, const char *path);
/* The same for two absolute paths, by their text alone. `path` if it is on another drive. */
const char *path_between(Arena *arena, const char *folder, const char *path);
/* What follows `folder` and its slash in `path`, or NULL. It compares the text alone. */
const char *path_below(const char *folder, const char *path);

/* With the wildcards `*` and `?`. They match slashes too. */
bool text_matches(const char *pattern, const char *text);
/* Whatever the ASCII case. */
bool text_contains_any_case(const char *text, const char *part);

#endif
