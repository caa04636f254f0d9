#include "platform/folder.h"

#include "base/random.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/system.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Paths *found;
    bool (*wanted)(const char *path);
    bool follows_links;
    Paths trees; /* resolved: where the walk began, and each link that it has followed */
    Arena *arena;
    Diagnostics *diagnostics;
} Walk;

typedef struct {
    const char *path;
    EntryKind kind;
} Entry;

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const Entry *)left)->path, ((const Entry *)right)->path);
}

typedef struct {
    const char *folder;
    Entry *entries;
    int count;
    Arena *arena;
} Listing;

static void add_entry(void *context, const char *name, EntryKind kind) {
    Listing *listing = context;
    Arena *arena = listing->arena;
    if (name[0] != '.') {
        const char *path = path_join(arena, listing->folder, arena_text(arena, name));
        *TOOL_PUSH(arena, listing->entries, listing->count) = (Entry){path, kind};
    }
}

static Listing list_folder(const Walk *walk, const char *folder) {
    Listing listing = {folder, .arena = walk->arena};
    if (!system_list(folder, add_entry, &listing)) {
        report_file_error(walk->diagnostics, folder, "read", errno);
    }
    if (listing.count > 0) {
        qsort(listing.entries, (size_t)listing.count, sizeof(Entry), compare_entries);
    }
    return listing;
}

/* A folder inside or above one that is being walked would be a repeat or a loop. */
static bool claim_tree(Walk *walk, const char *folder) {
    const char *resolved = path_resolve(walk->arena, folder);
    for (int index = 0; index < walk->trees.count; index++) {
        const char *tree = walk->trees.items[index];
        if (path_equals(tree, resolved) || path_below(tree, resolved) ||
            path_below(resolved, tree)) {
            return false;
        }
    }
    *TOOL_PUSH(walk->arena, walk->trees.items, walk->trees.count) = resolved;
    return true;
}

static void descend(Walk *walk, const char *folder) {
    const Listing listing = list_folder(walk, folder);
    for (int index = 0; index < listing.count; index++) {
        const char *path = listing.entries[index].path;
        const EntryKind kind = listing.entries[index].kind;
        if (kind == ENTRY_FOLDER) {
            descend(walk, path);
        } else if (kind == ENTRY_LINK && path_is_folder(path)) {
            if (walk->follows_links && claim_tree(walk, path)) {
                descend(walk, path);
            }
        } else if ((kind == ENTRY_FILE || kind == ENTRY_LINK) && walk->wanted(path)) {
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

bool folder_enter(const char *folder, Diagnostics *diagnostics) {
    const bool entered = system_enter_folder(folder);
    if (!entered) {
        report_file_error(diagnostics, folder, "enter", errno);
    }
    return entered;
}

enum { POLL_MILLISECONDS = 200, SETTLE_MILLISECONDS = 50 };

Watch watch_make(bool (*wanted)(const char *path)) {
    return (Watch){.arena = tool_arena(), .paths.exact = true, .wanted = wanted};
}

void watch_release(Watch *watch) {
    arena_release(&watch->arena);
}

static uint64_t file_fingerprint(const char *path) {
    const FileFacts file = system_facts(path);
    if (file.kind == ENTRY_NONE) {
        return 0;
    }
    const uint64_t facts[] = {file.number, file.size, file.changed};
    uint64_t mixed = name_hash(span_of(path));
    for (int index = 0; index < COUNT_OF(facts); index++) {
        mixed = random_next(&(Random){mixed ^ facts[index]});
    }
    return mixed;
}

/* A sum, so that a path can join the watch without hiding a change in the others. */
static uint64_t fingerprint(const Watch *watch, const char *path) {
    if (!path_is_folder(path)) {
        return file_fingerprint(path);
    }
    Arena arena = tool_arena();
    Paths files = {0};
    walk_folder(&files, path, watch->wanted, true, &arena, &(Diagnostics){.arena = &arena});
    uint64_t sum = 0;
    for (int index = 0; index < files.count; index++) {
        sum += file_fingerprint(files.items[index]);
    }
    arena_release(&arena);
    return sum;
}

void watch_add(Watch *watch, const char *path) {
    if (names_find(&watch->paths, span_of(path)) < 0) {
        names_add(&watch->paths, &watch->arena, arena_text(&watch->arena, path));
        watch->fingerprint += fingerprint(watch, path);
    }
}

static bool changes_within(Watch *watch, int milliseconds) {
    system_sleep(milliseconds);
    const uint64_t before = watch->fingerprint;
    watch->fingerprint = 0;
    for (int index = 0; index < watch->paths.count; index++) {
        watch->fingerprint += fingerprint(watch, watch->paths.names[index]);
    }
    return watch->fingerprint != before;
}

void watch_wait(Watch *watch) {
    while (!changes_within(watch, POLL_MILLISECONDS)) {
    }
    while (changes_within(watch, SETTLE_MILLISECONDS)) {
    }
}
