#include "cli/walk.h"

#include "scenario/file.h"
#include "scenario/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    Paths *found;
    bool (*wanted)(const char *path);
    bool follows_links;
    Paths trees; /* resolved: where the walk began, and each link that it has followed */
    Arena *arena;
    Diagnostics *diagnostics;
} Walk;

bool is_model_path(const char *path) {
    return name_is(path_last_part(path), "model.json") || path_ends_with(path, ".model.json");
}

bool is_case_path(const char *path) {
    return path_ends_with(path, ".csv") || (path_ends_with(path, ".json") && !is_model_path(path));
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static Paths list_folder(const Walk *walk, const char *folder) {
    Paths names = {0};
    DIR *listing = opendir(folder);
    if (!listing) {
        report_file_error(walk->diagnostics, folder, "read", errno);
        return names;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            *TOOL_PUSH(walk->arena, names.items, names.count) =
                arena_text(walk->arena, entry->d_name);
        }
    }
    closedir(listing);
    if (names.count > 0) {
        qsort(names.items, (size_t)names.count, sizeof *names.items, compare_names);
    }
    return names;
}

/* A folder inside or above one that is being walked would be a repeat or a loop. */
static bool claim_tree(Walk *walk, const char *folder) {
    const char *resolved = path_resolve(walk->arena, folder);
    for (int index = 0; index < walk->trees.count; index++) {
        const char *tree = walk->trees.items[index];
        if (!strcmp(tree, resolved) || path_below(tree, resolved) || path_below(resolved, tree)) {
            return false;
        }
    }
    *TOOL_PUSH(walk->arena, walk->trees.items, walk->trees.count) = resolved;
    return true;
}

static void descend(Walk *walk, const char *folder) {
    const Paths names = list_folder(walk, folder);
    for (int index = 0; index < names.count; index++) {
        const char *path = path_join(walk->arena, folder, names.items[index]);
        struct stat status;
        if (lstat(path, &status) != 0) {
            report_file_error(walk->diagnostics, path, "read", errno);
        } else if (S_ISDIR(status.st_mode)) {
            descend(walk, path);
        } else if (S_ISLNK(status.st_mode) && path_is_folder(path)) {
            if (walk->follows_links && claim_tree(walk, path)) {
                descend(walk, path);
            }
        } else if ((S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) && walk->wanted(path)) {
            *TOOL_PUSH(walk->arena, walk->found->items, walk->found->count) = path;
        }
    }
}

void walk_folder(Paths *found, const char *folder, bool (*wanted)(const char *path),
                 bool follows_links, Arena *arena, Diagnostics *diagnostics) {
    Walk walk = {found, wanted, follows_links, {0}, arena, diagnostics};
    claim_tree(&walk, folder);
    descend(&walk, folder);
}

const char *case_folder_of(const char *path, Arena *arena) {
    const char *inner = path_join(arena, path, "cases");
    const bool inside = strstr(arena_format(arena, "/%s/", path), "/cases/");
    return !inside && path_is_folder(inner) ? inner : path;
}

static Paths without_repeats(Paths paths, Arena *arena) {
    Paths kept = {0};
    Names seen = {.exact = true};
    for (int index = 0; index < paths.count; index++) {
        const char *absolute = path_absolute(arena, paths.items[index]);
        if (names_find(&seen, span_of(absolute)) < 0) {
            names_add(&seen, arena, absolute);
            *TOOL_PUSH(arena, kept.items, kept.count) = paths.items[index];
        }
    }
    return kept;
}

Paths find_case_files(const char *const *paths, int count, Arena *arena, Diagnostics *diagnostics) {
    Paths found = {0};
    if (count == 0 && !path_is_folder("cases")) {
        report(diagnostics, (Place){0},
               "npcwhy: there is no folder named cases here; name the cases to use, or start a "
               "project with npcwhy init");
    } else if (count == 0) {
        walk_folder(&found, "cases", is_case_path, true, arena, diagnostics);
    }
    for (int index = 0; index < count; index++) {
        const char *path = paths[index];
        if (path_is_folder(path)) {
            walk_folder(&found, case_folder_of(path, arena), is_case_path, true, arena,
                        diagnostics);
        } else if (strcmp(path, "-") != 0 && !path_exists(path)) {
            report_file_error(diagnostics, path, "read", errno);
        } else if (!is_model_path(path)) {
            *TOOL_PUSH(arena, found.items, found.count) = path;
        }
    }
    return count > 1 ? without_repeats(found, arena) : found;
}
