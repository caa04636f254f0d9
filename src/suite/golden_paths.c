/* Which golden belongs to which case file, wherever the command is run from. */
#include "platform/file.h"
#include "platform/path.h"
#include "scenario/project.h"
#include "suite/golden.h"

typedef struct {
    const char *golden_folder;
    const char *working_folder;
    GoldenPairs pairs;
    Arena *arena;
    Diagnostics *diagnostics;
} Finder;

/* The working folder's own `cases` if it holds `folder`, or else the nearest of that name. */
static bool find_cases_above(const Finder *finder, const char *folder, const char **cases) {
    const char *own = path_join(finder->arena, finder->working_folder, "cases");
    if (path_below(own, folder)) {
        *cases = own;
        return true;
    }
    while (!path_equals(path_last_part(folder), "cases")) {
        if (path_is_outermost(folder)) {
            return false;
        }
        folder = path_folder(finder->arena, folder);
    }
    *cases = folder;
    return true;
}

/* Whether an earlier run over `top` has left goldens for `folder`, which lies below it. */
static bool has_mirror(const Finder *finder, const char *top, const char *folder) {
    Arena *arena = finder->arena;
    const char *below = path_below(top, folder);
    const char *root =
        finder->golden_folder ? finder->golden_folder : path_join(arena, top, "golden");
    return path_is_folder(path_join(arena, root, below)) &&
           !path_exists(path_join(arena, top, "cases")) &&
           !path_exists(path_join(arena, folder, below));
}

/* The top of the suite that holds a folder outside any `cases`, so that a part of a suite finds
 * the goldens of the whole. */
static const char *suite_above(const Finder *finder, const char *folder) {
    Arena *arena = finder->arena;
    if (!finder->golden_folder && path_is_folder(path_join(arena, folder, "golden"))) {
        return folder;
    }
    for (const char *top = folder; !path_is_outermost(top);) {
        top = path_folder(arena, top);
        if (has_mirror(finder, top, folder)) {
            return top;
        }
    }
    return folder;
}

static GoldenPair pair_folder(const Finder *finder, const char *folder) {
    Arena *arena = finder->arena;
    const char *absolute = path_absolute(arena, folder);
    const char *top = NULL;
    const bool in_cases = find_cases_above(finder, absolute, &top);
    if (!in_cases) {
        top = suite_above(finder, absolute);
    }
    const char *root = finder->golden_folder;
    if (!root) {
        root = path_join(arena, in_cases ? path_folder(arena, top) : top, "golden");
        root = path_is_absolute(folder) ? root : path_between(arena, finder->working_folder, root);
    }
    const char *below = path_below(top, absolute);
    return (GoldenPair){folder, below && *below ? path_join(arena, root, below) : root, root};
}

/* Beside `a.json`, `a.csv` keeps its extension. */
static const char *golden_name(const char *path, const char *below, Arena *arena) {
    const bool has_twin =
        path_ends_with(path, ".csv") &&
        path_exists(arena_format(arena, "%s.json", path_without_extension(arena, path)));
    return arena_format(arena, "%s.txt", has_twin ? below : path_without_extension(arena, below));
}

static void add_files(Finder *finder, GoldenPair folder, Paths files) {
    Arena *arena = finder->arena;
    const char *absolute_folder = path_absolute(arena, folder.golden);
    for (int index = 0; index < files.count; index++) {
        const char *path = files.items[index];
        const char *below = path_below(folder.path, path);
        const char *name = golden_name(path, below ? below : path, arena);
        const GoldenPair pair = {path, path_join(arena, folder.golden, name), folder.golden_root};
        const char *absolute = path_key(arena, path_join(arena, absolute_folder, name));
        const int earlier = names_find(&finder->pairs.claimed, span_of(absolute));
        const char *other =
            earlier < 0 || !finder->pairs.files ? NULL : finder->pairs.files[earlier].path;
        if (!other) {
            names_add(&finder->pairs.claimed, arena, absolute);
            *TOOL_PUSH(arena, finder->pairs.files, finder->pairs.file_count) = pair;
        } else if (!path_equals(path_resolve(arena, other), path_resolve(arena, path))) {
            report(finder->diagnostics, (Place){0}, "%s and %s would share the golden %s", other,
                   path, pair.golden);
        }
    }
}

/* NULL is the default. */
static void add_operand(Finder *finder, const char *path) {
    Arena *arena = finder->arena;
    if (path && strcmp(path, "-") == 0) {
        report(finder->diagnostics, (Place){0}, "standard input has no golden: name a file");
        return;
    }
    if (path && is_model_path(path) && path_is_regular_file(path)) {
        return;
    }
    const Paths files = find_possible_case_files(&path, path != NULL, arena, finder->diagnostics);
    if (path && !path_is_folder(path)) {
        add_files(finder, pair_folder(finder, path_folder(arena, path)), files);
        return;
    }
    const GoldenPair folder = pair_folder(finder, path ? case_folder_of(path, arena) : "cases");
    *TOOL_PUSH(arena, finder->pairs.folders, finder->pairs.folder_count) = folder;
    add_files(finder, folder, files);
}

GoldenPairs golden_pairs_find(const char *const *paths, int count, const char *golden_folder,
                              Arena *arena, Diagnostics *diagnostics) {
    Finder finder = {.golden_folder = golden_folder,
                     .working_folder = path_resolve(arena, "."),
                     .pairs.claimed.exact = true,
                     .arena = arena,
                     .diagnostics = diagnostics};
    if (count == 0) {
        add_operand(&finder, NULL);
    }
    for (int index = 0; index < count; index++) {
        add_operand(&finder, paths[index]);
    }
    return finder.pairs;
}

static bool is_text_path(const char *path) {
    return path_ends_with(path, ".txt");
}

static bool carries_header(const char *path, Arena *arena) {
    char start[64];
    FILE *stream = file_open(path, &(Diagnostics){.arena = arena});
    const size_t length = stream ? fread(start, 1, sizeof start, stream) : 0;
    file_close(stream);
    return golden_has_header((Span){start, length});
}

GoldenPairs golden_pairs_find_orphans(const GoldenPairs *pairs, Arena *arena,
                                      Diagnostics *diagnostics) {
    GoldenPairs orphans = {.claimed.exact = true};
    for (int index = 0; index < pairs->folder_count; index++) {
        const GoldenPair folder = pairs->folders[index];
        const char *absolute_folder = path_absolute(arena, folder.golden);
        Paths found = {0};
        if (path_is_folder(folder.golden)) {
            walk_folder(&found, folder.golden, is_text_path, false, arena, diagnostics);
        }
        for (int file = 0; file < found.count; file++) {
            const char *path = found.items[file];
            const char *below = path_below(folder.golden, path);
            const char *absolute =
                path_key(arena, path_join(arena, absolute_folder, below ? below : path));
            const int owner = names_find(&pairs->claimed, span_of(absolute));
            if ((owner < 0 || !pairs->files[owner].path) &&
                names_find(&orphans.claimed, span_of(absolute)) < 0 &&
                carries_header(path, arena)) {
                names_add(&orphans.claimed, arena, absolute);
                *TOOL_PUSH(arena, orphans.files, orphans.file_count) =
                    (GoldenPair){NULL, path, folder.golden_root};
            }
        }
    }
    return orphans;
}

static bool stays_inside(const char *path, const char *root, Diagnostics *diagnostics) {
    Arena arena = tool_arena();
    const bool inside = path_below(path_resolve(&arena, root), path_resolve(&arena, path)) != NULL;
    arena_release(&arena);
    if (!inside) {
        report(diagnostics, (Place){0}, "%s: a link leads out of %s, so it is left alone", path,
               root);
    }
    return inside;
}

bool golden_prepare(const char *path, const char *root, Diagnostics *diagnostics) {
    return stays_inside(path, root, diagnostics) && file_make_parents(path, diagnostics);
}

bool golden_delete(const char *path, const char *root, Diagnostics *diagnostics) {
    return stays_inside(path, root, diagnostics) && file_delete(path, diagnostics);
}
