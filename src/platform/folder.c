/* For the type in a folder's entry, which saves a system call for each file. */
#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library asks for this name
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier): and macOS for this one

#include "platform/folder.h"

#include "base/random.h"
#include "platform/file.h"
#include "platform/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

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
    int type;
} Entry;

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const Entry *)left)->path, ((const Entry *)right)->path);
}

/* Some file systems leave the type unknown. */
static int entry_type(const struct dirent *entry, const char *path) {
    struct stat status;
    const bool asked = entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0;
    return asked ? (int)IFTODT(status.st_mode) : entry->d_type;
}

static int list_folder(const Walk *walk, const char *folder, Entry **entries) {
    int count = 0;
    DIR *listing = opendir(folder);
    if (!listing) {
        report_file_error(walk->diagnostics, folder, "read", errno);
        return 0;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            const char *path =
                path_join(walk->arena, folder, arena_text(walk->arena, entry->d_name));
            *TOOL_PUSH(walk->arena, *entries, count) = (Entry){path, entry_type(entry, path)};
        }
    }
    closedir(listing);
    if (count > 0) {
        qsort(*entries, (size_t)count, sizeof **entries, compare_entries);
    }
    return count;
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
    Entry *entries = NULL;
    const int count = list_folder(walk, folder, &entries);
    for (int index = 0; index < count; index++) {
        const char *path = entries[index].path;
        const int type = entries[index].type;
        if (type == DT_DIR) {
            descend(walk, path);
        } else if (type == DT_LNK && path_is_folder(path)) {
            if (walk->follows_links && claim_tree(walk, path)) {
                descend(walk, path);
            }
        } else if ((type == DT_REG || type == DT_LNK) && walk->wanted(path)) {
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
    const bool entered = chdir(folder) == 0;
    if (!entered) {
        report_file_error(diagnostics, folder, "enter", errno);
    }
    return entered;
}

enum { POLL_NANOSECONDS = 200 * 1000 * 1000, SETTLE_NANOSECONDS = 50 * 1000 * 1000 };

Watch watch_make(bool (*wanted)(const char *path)) {
    return (Watch){.arena = tool_arena(), .paths.exact = true, .wanted = wanted};
}

void watch_release(Watch *watch) {
    arena_release(&watch->arena);
}

static uint64_t file_fingerprint(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const uint64_t facts[] = {(uint64_t)status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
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

static bool changes_within(Watch *watch, long nanoseconds) {
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
    const uint64_t before = watch->fingerprint;
    watch->fingerprint = 0;
    for (int index = 0; index < watch->paths.count; index++) {
        watch->fingerprint += fingerprint(watch, watch->paths.names[index]);
    }
    return watch->fingerprint != before;
}

void watch_wait(Watch *watch) {
    while (!changes_within(watch, POLL_NANOSECONDS)) {
    }
    while (changes_within(watch, SETTLE_NANOSECONDS)) {
    }
}
