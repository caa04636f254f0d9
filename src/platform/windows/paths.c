/* Paths on Windows: as its calls take them, and as people type them. */
#include "platform/host.h"
#include "platform/path.h"
#include "platform/system.h"
#include "platform/windows/win32.h"

#include <ctype.h>
#include <stdlib.h>
#include <wchar.h>

/* The longest path at which Windows makes a folder, unless the path starts with \\?\. */
enum { LONGEST_UNMARKED = 247 };

const bool system_ignores_case = true;

wchar_t *widened(Span text, Arena *arena) {
    wchar_t *wide = ARENA_NEW(arena, wchar_t, text.length + 1);
    MultiByteToWideChar(CP_UTF8, 0, text.start, (int)text.length, wide, (int)text.length);
    return wide;
}

char *narrowed(const wchar_t *text, Arena *arena) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = ARENA_NEW(arena, char, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

static const wchar_t *full_path(const char *path, Arena *arena) {
    const wchar_t *wide = widened(span_of(path), arena);
    const DWORD size = GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *full = ARENA_NEW(arena, wchar_t, size + 1);
    GetFullPathNameW(wide, size, full, NULL);
    return full;
}

bool is_device(const wchar_t *path) {
    return wcsncmp(path, L"\\\\.\\", 4) == 0;
}

/* To Windows, ".." takes back a word of the path. The program means the folder above, as on Linux,
 * which is another one after a junction or on a drive that stands for a folder. */
static const char *without_parents(const char *path, Arena *arena) {
    const char *parent = path;
    while ((parent = strstr(parent, "..")) &&
           ((parent > path && parent[-1] != '/') || (parent[2] != '/' && parent[2] != '\0'))) {
        parent++;
    }
    const char *real =
        parent ? system_real_path(arena_format(arena, "%.*s.", (int)(parent - path), path), arena)
               : NULL;
    if (!real) {
        return path;
    }
    const char *rest = parent + 2 + strspn(parent + 2, "/");
    return without_parents(path_join(arena, path_folder(arena, real), rest), arena);
}

const wchar_t *wide_path(const char *path, Arena *arena) {
    const wchar_t *full = full_path(without_parents(path, arena), arena);
    if (wcslen(full) <= LONGEST_UNMARKED || is_device(full)) {
        return full;
    }
    const char *text = narrowed(full, arena);
    const bool is_share = text[0] == '\\';
    return widened(
        span_of(arena_format(arena, "\\\\?\\%s%s", is_share ? "UNC" : "", text + is_share)), arena);
}

/* With slashes, a capital drive letter, and no mark of a long path. */
static char *plain_form(const char *path, Arena *arena) {
    char *plain = arena_text(arena, path_with_slashes(arena, path));
    if (strncmp(plain, "//?/UNC/", strlen("//?/UNC/")) == 0) {
        plain += strlen("//?/UN");
        plain[0] = '/';
    } else if (strncmp(plain, "//?/", strlen("//?/")) == 0 && plain[4] && plain[5] == ':') {
        plain += strlen("//?/");
    }
    if (plain[0] && plain[1] == ':') {
        plain[0] = (char)toupper((unsigned char)plain[0]);
    }
    return plain;
}

size_t system_root_length(const char *path) {
    if (isalpha((unsigned char)path[0]) && path[1] == ':') {
        return path[2] == '/' ? 3 : 2;
    }
    if (path[0] != '/' || path[1] != '/') {
        return path[0] == '/';
    }
    size_t length = 2;
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, "/");
        length += path[length] == '/';
    }
    return length;
}

static bool has_wildcard(const char *path) {
    return strpbrk(path, "*?") != NULL;
}

/* As the disk has it. That also gives the long name for a short one, such as PROGRA~1. */
static const char *stored_name(const char *path, Arena *arena) {
    const char *name = path_last_part(path);
    const wchar_t *wide = wide_path(path, arena);
    if (name[strspn(name, ".")] == '\0' || has_wildcard(name) || is_device(wide)) {
        return name;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return name;
    }
    FindClose(search);
    return narrowed(entry.cFileName, arena);
}

static const char *stored_form(const char *path, Arena *arena) {
    const size_t folder = (size_t)(path_last_part(path) - path);
    if (strlen(path) <= system_root_length(path)) {
        return path;
    }
    if (folder <= system_root_length(path)) {
        return arena_format(arena, "%.*s%s", (int)folder, path, stored_name(path, arena));
    }
    return arena_format(arena, "%s/%s",
                        stored_form(arena_copy_text(arena, path, folder - 1), arena),
                        stored_name(path, arena));
}

const char *system_real_path(const char *path, Arena *arena) {
    const wchar_t *real = wide_path(path, arena);
    HANDLE file = open_shared(real, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    /* Some drives, such as RAM disks, cannot say. */
    const DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *final = ARENA_NEW(arena, wchar_t, size + 1);
    if (size > 0 && GetFinalPathNameByHandleW(file, final, size + 1, 0) > 0) {
        real = final;
    }
    CloseHandle(file);
    char *plain = plain_form(narrowed(real, arena), arena);
    const size_t length = strlen(plain);
    if (length > system_root_length(plain) && plain[length - 1] == '/') {
        plain[length - 1] = '\0';
    }
    return plain;
}

const char *host_typed_path(const char *typed, Arena *arena) {
    const char *path = plain_form(typed, arena);
    /* What a person types has the meaning that Windows gives it. That differs for some uses of
     * "..", and "D:cases" starts from that drive's own working folder. */
    const char *meant = plain_form(narrowed(full_path(path, arena), arena), arena);
    const bool differs =
        strstr(path, "..") && !path_equals(path_resolve(arena, path), path_resolve(arena, meant));
    if (differs || (path[0] && path[1] == ':' && path[2] != '/')) {
        path = meant;
    }
    /* PowerShell's completion starts every path so. */
    if (strncmp(path, "./", 2) == 0 && path[2] && !strchr("-/", path[2])) {
        path += 2;
    }
    return stored_form(path, arena);
}

/* ---- Wildcards ---- */

typedef struct {
    Paths *found;
    const char *folder; /* empty, or with its slash */
    const char *part;   /* the pattern for a name in that folder */
    const char *rest;   /* what follows it: empty, or from a slash */
    Arena *arena;
} Expansion;

static void expand(Paths *found, const char *pattern, Arena *arena);

static void expand_entry(void *context, const char *name, EntryKind kind) {
    (void)kind;
    const Expansion *expansion = context;
    Arena *arena = expansion->arena;
    const bool takes_all = strcmp(expansion->part, "*.*") == 0; /* with a dot or without */
    if (name[0] != '.' && (takes_all || text_matches(expansion->part, path_key(arena, name)))) {
        expand(expansion->found,
               arena_format(arena, "%s%s%s", expansion->folder, name, expansion->rest), arena);
    }
}

static void expand(Paths *found, const char *pattern, Arena *arena) {
    if (!has_wildcard(pattern)) {
        if (path_exists(pattern)) {
            *TOOL_PUSH(arena, found->items, found->count) = stored_form(pattern, arena);
        }
        return;
    }
    const char *start = strpbrk(pattern, "*?");
    while (start > pattern && start[-1] != '/') {
        start--;
    }
    const size_t length = strcspn(start, "/");
    Expansion expansion = {found, arena_copy_text(arena, pattern, (size_t)(start - pattern)),
                           path_key(arena, arena_copy_text(arena, start, length)), start + length,
                           arena};
    system_list(*expansion.folder ? expansion.folder : ".", expand_entry, &expansion);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void host_add_typed_paths(Paths *paths, const char *typed, Arena *arena) {
    const char *path = host_typed_path(typed, arena);
    const int first = paths->count;
    if (has_wildcard(path)) {
        expand(paths, path, arena);
    }
    if (paths->count == first) {
        *TOOL_PUSH(arena, paths->items, paths->count) = path;
    }
    qsort((void *)(paths->items + first), (size_t)(paths->count - first), sizeof *paths->items,
          compare_paths);
}

/* Windows would look in the working folder first, which holds files that anyone may have sent. */
const char *find_program(const char *name, Arena *arena) {
    const char *rest = host_variable("PATH", arena);
    for (; rest && *(rest += strspn(rest, ";\"")); rest += strcspn(rest, ";\"")) {
        const char *folder = plain_form(arena_copy_text(arena, rest, strcspn(rest, ";\"")), arena);
        const char *program = path_join(arena, folder, arena_format(arena, "%s.exe", name));
        if (path_is_regular_file(program)) {
            return program;
        }
    }
    return NULL;
}
