/* For the type in a folder's entry, which saves a system call for each file. */
#define _DEFAULT_SOURCE  // NOLINT(bugprone-reserved-identifier): the C library asks for this name
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier): and macOS for this one

#include "platform/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

enum { ANYONE_MAY_WRITE = 0666, ANYONE_MAY_ENTER = 0777 };

const bool system_ignores_case = false;

size_t system_root_length(const char *path) {
    return path[0] == '/';
}

const char *system_real_path(const char *path, Arena *arena) {
    char *real = realpath(path, NULL);
    const char *copy = real ? arena_text(arena, real) : NULL;
    free(real);
    return copy;
}

static EntryKind kind_of(mode_t mode) {
    if (S_ISREG(mode)) {
        return ENTRY_FILE;
    }
    if (S_ISDIR(mode)) {
        return ENTRY_FOLDER;
    }
    return S_ISLNK(mode) ? ENTRY_LINK : ENTRY_OTHER;
}

FileFacts system_facts(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (FileFacts){ENTRY_NONE, .size = 0};
    }
    const uint64_t nanoseconds =
        (uint64_t)status.st_ctim.tv_sec * 1000000000 + (uint64_t)status.st_ctim.tv_nsec;
    return (FileFacts){kind_of(status.st_mode), (uint64_t)status.st_size, (uint64_t)status.st_dev,
                       (uint64_t)status.st_ino, nanoseconds};
}

EntryKind system_entry_kind(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? kind_of(status.st_mode) : ENTRY_NONE;
}

uint64_t system_open_size(int descriptor) {
    struct stat status;
    const bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return is_regular ? (uint64_t)status.st_size : 0;
}

/* Some file systems leave the type unknown. */
static EntryKind listed_kind(DIR *listing, const struct dirent *entry) {
    struct stat status;
    const bool asked = entry->d_type == DT_UNKNOWN &&
                       fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    return kind_of(asked ? status.st_mode : (mode_t)DTTOIF(entry->d_type));
}

bool system_list(const char *folder, EntryVisitor *visit, void *context) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return false;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        visit(context, entry->d_name, listed_kind(listing, entry));
    }
    closedir(listing);
    return true;
}

int system_open_to_read(const char *path) {
    return open(path, O_RDONLY);
}

int system_open_device(const char *path) {
    return open(path, O_WRONLY | O_APPEND);
}

int system_create(const char *path, const char *like) {
    const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL, ANYONE_MAY_WRITE);
    struct stat status;
    if (descriptor >= 0 && stat(like, &status) == 0) {
        fchmod(descriptor, status.st_mode & ANYONE_MAY_ENTER);
    }
    return descriptor;
}

int64_t system_write(int descriptor, Span bytes) {
    return write(descriptor, bytes.start, bytes.length);
}

FILE *system_scratch_stream(void) {
    return tmpfile();
}

FILE *system_detach(FILE *stream) {
    return stream;
}

bool system_replace(const char *path, const char *replacement) {
    return rename(replacement, path) == 0;
}

bool system_delete(const char *path) {
    return unlink(path) == 0;
}

bool system_make_folder(const char *path) {
    return mkdir(path, ANYONE_MAY_ENTER) == 0;
}

bool system_enter_folder(const char *path) {
    return chdir(path) == 0;
}

const char *system_error_text(int error) {
    return strerror(error);
}
