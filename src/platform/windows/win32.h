/* Between the program's UTF-8, slashes and errno, and the forms that Windows has for them. */
#ifndef PLATFORM_WINDOWS_WIN32_H
#define PLATFORM_WINDOWS_WIN32_H

#include "platform/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

wchar_t *widened(Span text, Arena *arena);
char *narrowed(const wchar_t *text, Arena *arena);

/* From the root, and marked so that it may be longer than 260 characters. */
const wchar_t *wide_path(const char *path, Arena *arena);
/* NUL, CON, a named pipe and their like, as wide_path gives them. */
bool is_device(const wchar_t *path);

/* Lets other programs read, write and delete the file meanwhile. */
HANDLE open_shared(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags);

HANDLE handle_of(int descriptor);

/* Gives `succeeded`. If that is false, it sets errno from the last error of Windows. */
bool checked(bool succeeded);

/* Where the folders of PATH have NAME.exe, or NULL. */
const char *find_program(const char *name, Arena *arena);

#endif
