#include "platform/path.h"

#include "platform/system.h"

#include <strings.h>
#include <utf8proc.h>

bool path_exists(const char *path) {
    return system_facts(path).kind != ENTRY_NONE;
}

bool path_is_taken(const char *path) {
    return system_entry_kind(path) != ENTRY_NONE;
}

bool path_is_regular_file(const char *path) {
    return system_facts(path).kind == ENTRY_FILE;
}

bool path_has_content(const char *path) {
    return strcmp(path, "/dev/stdout") != 0 && path_size(path) > 0;
}

size_t path_size(const char *path) {
    const FileFacts facts = system_facts(path);
    return facts.kind == ENTRY_FILE ? (size_t)facts.size : 0;
}

bool path_is_folder(const char *path) {
    return system_facts(path).kind == ENTRY_FOLDER;
}

/* Some network drives give all their files one number, so the other facts must agree too. */
bool path_is_same_file(const char *left, const char *right) {
    const FileFacts first = system_facts(left);
    if (first.kind != ENTRY_FILE) {
        return false;
    }
    const FileFacts second = system_facts(right);
    return second.kind == ENTRY_FILE && first.device == second.device &&
           first.number == second.number &&
           (first.number != 0 || (first.size == second.size && first.changed == second.changed));
}

bool path_is_absolute(const char *path) {
    return system_root_length(path) > 0;
}

bool path_is_outermost(const char *path) {
    return path[system_root_length(path)] == '\0' || strcmp(path, ".") == 0;
}

const char *path_with_slashes(Arena *arena, const char *path) {
    char *copy = arena_text(arena, path);
    for (char *backslash = copy; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    return copy;
}

const char *path_last_part(const char *path) {
    path += system_root_length(path);
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path) {
    const size_t root = system_root_length(path);
    size_t length = (size_t)(path_last_part(path) - path);
    while (length > root && path[length - 1] == '/') {
        length--;
    }
    return length > 0 ? arena_copy_text(arena, path, length) : ".";
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    if (path_is_absolute(path) || folder[0] == '\0' || strcmp(folder, ".") == 0) {
        return path;
    }
    Span parts[] = {span_of(folder), span_of("/"), span_of(path)};
    parts[1].length = folder[parts[0].length - 1] != '/';
    return pieces_join((Pieces){parts, COUNT_OF(parts)}, arena).start;
}

/* ---- Comparing names as the file system does ---- */

/* Takes one character off the text. Bytes that are not UTF-8 stand for themselves. */
static utf8proc_int32_t take_capital(const char **text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    code = length > 0 ? utf8proc_toupper(code) : (unsigned char)**text;
    *text += length > 0 ? length : 1;
    return code;
}

/* What follows `start` in `path`, or NULL if it does not begin so. */
static const char *after_start(const char *start, const char *path) {
    if (!system_ignores_case) {
        const size_t length = strlen(start);
        return strncmp(start, path, length) == 0 ? path + length : NULL;
    }
    while (*start) {
        if (take_capital(&start) != take_capital(&path)) {
            return NULL;
        }
    }
    return path;
}

bool path_equals(const char *left, const char *right) {
    const char *rest = after_start(left, right);
    return rest && *rest == '\0';
}

const char *path_key(Arena *arena, const char *path) {
    if (!system_ignores_case) {
        return path;
    }
    Buffer key = tool_buffer();
    while (*path) {
        utf8proc_uint8_t bytes[4];
        const utf8proc_ssize_t length = utf8proc_encode_char(take_capital(&path), bytes);
        buffer_append(&key, (const char *)bytes, (size_t)length);
    }
    return buffer_finish(&key, arena);
}

bool path_contains(const char *path, const char *part) {
    Arena arena = tool_arena();
    const bool found =
        text_contains_any_case(path, strchr(part, '\\') ? path_with_slashes(&arena, part) : part);
    arena_release(&arena);
    return found;
}

bool path_ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

const char *path_without_extension(Arena *arena, const char *path) {
    const char *name = path_last_part(path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? arena_copy_text(arena, path, (size_t)(dot - path)) : path;
}

static const char *follow_last_part(Arena *arena, const char *folder, const char *path) {
    const char *name = path_last_part(path);
    if (name[0] == '\0' || strcmp(name, ".") == 0) {
        return folder;
    }
    return strcmp(name, "..") == 0 ? path_folder(arena, folder) : path_join(arena, folder, name);
}

const char *path_resolve(Arena *arena, const char *path) {
    const char *real = system_real_path(*path ? path : ".", arena);
    if (real || path_is_outermost(path)) {
        return real ? real : path;
    }
    return follow_last_part(arena, path_resolve(arena, path_folder(arena, path)), path);
}

const char *path_below(const char *folder, const char *path) {
    const char *rest = *folder ? after_start(folder, path) : NULL;
    if (!rest || rest[-1] == '/') {
        return rest;
    }
    return *rest == '/' ? rest + 1 : NULL;
}

const char *path_absolute(Arena *arena, const char *path) {
    if (path_is_outermost(path)) {
        return path_resolve(arena, path);
    }
    return follow_last_part(arena, path_absolute(arena, path_folder(arena, path)), path);
}

const char *path_between(Arena *arena, const char *folder, const char *path) {
    if (!path_is_absolute(folder) || !path_is_absolute(path)) {
        return path;
    }
    const char *way_up = ".";
    while (!path_equals(folder, path) && !path_below(folder, path)) {
        /* No way leads from one drive to another. */
        if (path_is_outermost(folder)) {
            return path;
        }
        way_up = path_join(arena, way_up, "..");
        folder = path_folder(arena, folder);
    }
    return path_equals(folder, path) ? way_up : path_join(arena, way_up, path_below(folder, path));
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
    return path_between(arena, path_resolve(arena, folder), path_resolve(arena, path));
}

bool text_matches(const char *pattern, const char *text) {
    /* After a mismatch, the last star takes one more byte. No earlier one need be tried again. */
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?') {
            pattern++;
            take_capital(&text);
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool text_contains_any_case(const char *text, const char *part) {
    for (const size_t length = strlen(part); *text; text++) {
        if (strncasecmp(text, part, length) == 0) {
            return true;
        }
    }
    return false;
}
