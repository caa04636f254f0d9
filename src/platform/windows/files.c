/* Files and folders on Windows. */
#include "platform/path.h"
#include "platform/system.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

/* Virus scanners and search indexers open each new file for a moment, and nothing can replace or
 * delete it meanwhile. */
enum { TRIES_WHILE_BUSY = 20, BUSY_MILLISECONDS = 50 };
/* An old console refuses much more at once. */
enum { CONSOLE_BYTES = 1 << 13, MOST_WRITTEN_BYTES = 1 << 30 };

static const struct {
    DWORD code;
    int error;
} errors[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_BAD_NETPATH, ENOENT},
    {ERROR_BAD_NET_NAME, ENOENT},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_WRITE_PROTECT, EROFS},
    {ERROR_SHARING_VIOLATION, EBUSY},
    {ERROR_LOCK_VIOLATION, EBUSY},
    {ERROR_USER_MAPPED_FILE, EBUSY},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_BROKEN_PIPE, EPIPE},
    {ERROR_NO_DATA, EPIPE},
    {ERROR_PIPE_NOT_CONNECTED, EPIPE},
    {ERROR_INVALID_NAME, EILSEQ},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    {ERROR_BAD_EXE_FORMAT, ENOEXEC},
};

bool checked(bool succeeded) {
    if (!succeeded) {
        const DWORD code = GetLastError();
        errno = EIO;
        for (int index = 0; index < COUNT_OF(errors); index++) {
            errno = errors[index].code == code ? errors[index].error : errno;
        }
    }
    return succeeded;
}

const char *system_error_text(int error) {
    switch (error) {
    case EBUSY:
        return "another program has it open";
    case EROFS:
        return "it is read-only";
    case EILSEQ:
        return "Windows does not allow that name";
    default:
        return strerror(error);
    }
}

HANDLE open_shared(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags) {
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(path, access, sharing, NULL, disposition, flags, NULL);
    /* No file has a name that Windows refuses, such as a wildcard that matched nothing. */
    if (!checked(file != INVALID_HANDLE_VALUE) && errno == EILSEQ && disposition == OPEN_EXISTING) {
        errno = ENOENT;
    }
    return file;
}

static bool has_attribute(const wchar_t *path, DWORD attribute) {
    const DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static FileFacts facts_of(const wchar_t *path) {
    /* Only opening one would tell more, and that would use up a pipe. */
    if (is_device(path)) {
        return (FileFacts){.kind = ENTRY_OTHER};
    }
    HANDLE file =
        open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        return (FileFacts){.kind = ENTRY_NONE};
    }
    FileFacts facts = {.kind = ENTRY_OTHER};
    BY_HANDLE_FILE_INFORMATION known;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &known)) {
        const bool is_folder = known.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        facts = (FileFacts){
            is_folder ? ENTRY_FOLDER : ENTRY_FILE, joined(known.nFileSizeHigh, known.nFileSizeLow),
            known.dwVolumeSerialNumber, joined(known.nFileIndexHigh, known.nFileIndexLow),
            joined(known.ftLastWriteTime.dwHighDateTime, known.ftLastWriteTime.dwLowDateTime)};
    }
    CloseHandle(file);
    return facts;
}

FileFacts system_facts(const char *path) {
    Arena arena = tool_arena();
    const FileFacts facts = facts_of(wide_path(path, &arena));
    arena_release(&arena);
    return facts;
}

/* The files of OneDrive and its like are reparse points too, but only a link stands for a name.
 * Wine gives its links no tag. */
static EntryKind listed_kind(const WIN32_FIND_DATAW *entry) {
    if ((entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
        (entry->dwReserved0 == 0 || IsReparseTagNameSurrogate(entry->dwReserved0))) {
        return ENTRY_LINK;
    }
    return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER : ENTRY_FILE;
}

EntryKind system_entry_kind(const char *path) {
    Arena arena = tool_arena();
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_path(path, &arena), &entry);
    arena_release(&arena);
    if (search == INVALID_HANDLE_VALUE) {
        return system_facts(path).kind;
    }
    FindClose(search);
    return listed_kind(&entry);
}

/* It leaves out what Windows keeps for itself, such as a drive's recycle bin. */
bool system_list(const char *folder, EntryVisitor *visit, void *context) {
    const DWORD protected = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
    Arena arena = tool_arena();
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_path(path_join(&arena, folder, "*"), &arena), &entry);
    const bool is_open = search != INVALID_HANDLE_VALUE;
    for (bool has_entry = is_open; has_entry; has_entry = FindNextFileW(search, &entry)) {
        if ((entry.dwFileAttributes & protected) != protected) {
            visit(context, narrowed(entry.cFileName, &arena), listed_kind(&entry));
        }
    }
    /* The top of an empty drive has not even a ".". */
    const bool is_whole =
        checked(GetLastError() == (is_open ? ERROR_NO_MORE_FILES : ERROR_FILE_NOT_FOUND));
    if (is_open) {
        FindClose(search);
    }
    arena_release(&arena);
    return is_whole;
}

/* ---- Descriptors and streams ---- */

HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor); // NOLINT(performance-no-int-to-ptr)
}

static int open_descriptor(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    Arena arena = tool_arena();
    const wchar_t *wide = wide_path(path, &arena);
    HANDLE file = open_shared(wide, access, disposition, flags);
    if (file == INVALID_HANDLE_VALUE && has_attribute(wide, FILE_ATTRIBUTE_DIRECTORY)) {
        errno = EISDIR;
    }
    arena_release(&arena);
    return file == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)file, _O_BINARY);
}

int system_open_to_read(const char *path) {
    return open_descriptor(path, GENERIC_READ, OPEN_EXISTING, 0);
}

/* Only a handle that can also read tells that it is a console's. */
int system_open_device(const char *path) {
    if (path_equals(path, "CON")) {
        return open_descriptor("CONOUT$", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    }
    return open_descriptor(path, GENERIC_WRITE, OPEN_EXISTING, 0);
}

/* A file takes its permissions from its folder. */
int system_create(const char *path, const char *like) {
    (void)like;
    return open_descriptor(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, 0);
}

uint64_t system_open_size(int descriptor) {
    LARGE_INTEGER size;
    HANDLE file = handle_of(descriptor);
    const bool is_regular = GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size);
    return is_regular ? (uint64_t)size.QuadPart : 0;
}

bool system_is_terminal(int descriptor) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode);
}

bool system_enable_escapes(int descriptor) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode) &&
           SetConsoleMode(handle_of(descriptor),
                          mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* A console would read bytes by its own code page, so it gets whole characters in UTF-16. */
static int64_t write_to_console(HANDLE console, Span bytes) {
    size_t length = bytes.length < CONSOLE_BYTES ? bytes.length : CONSOLE_BYTES;
    while (length > CONSOLE_BYTES - 3 && length < bytes.length &&
           (bytes.start[length] & 0xC0) == 0x80) {
        length--;
    }
    wchar_t wide[CONSOLE_BYTES];
    const int count =
        MultiByteToWideChar(CP_UTF8, 0, bytes.start, (int)length, wide, CONSOLE_BYTES);
    DWORD written = 0;
    return checked(WriteConsoleW(console, wide, (DWORD)count, &written, NULL)) ? (int64_t)length
                                                                               : -1;
}

int64_t system_write(int descriptor, Span bytes) {
    if (system_is_terminal(descriptor)) {
        return write_to_console(handle_of(descriptor), bytes);
    }
    const DWORD length =
        bytes.length < MOST_WRITTEN_BYTES ? (DWORD)bytes.length : MOST_WRITTEN_BYTES;
    DWORD written = 0;
    return checked(WriteFile(handle_of(descriptor), bytes.start, length, &written, NULL))
               ? (int64_t)written
               : -1;
}

/* The C library's tmpfile writes at the top of the drive, where few users may. */
FILE *system_scratch_stream(void) {
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH + 1];
    if (!checked(GetTempPathW(COUNT_OF(folder), folder) &&
                 GetTempFileNameW(folder, L"npc", 0, name))) {
        return NULL;
    }
    Arena arena = tool_arena();
    const int descriptor =
        open_descriptor(narrowed(name, &arena), GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    arena_release(&arena);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
}

/* A file that is open cannot be replaced, so the stream is of a copy. */
FILE *system_detach(FILE *stream) {
    FILE *copy = system_scratch_stream();
    char chunk[1 << 16];
    size_t length = 0;
    while (copy && (length = fread(chunk, 1, sizeof chunk, stream)) > 0) {
        fwrite(chunk, 1, length, copy);
    }
    if (copy && (ferror(stream) || ferror(copy) || fseek(copy, 0, SEEK_SET) != 0)) {
        fclose(copy);
        copy = NULL;
    }
    fclose(stream);
    return copy;
}

/* ---- Changing a folder ---- */

/* Windows denies access for several causes, and does not say which. */
static int why_denied(const wchar_t *path) {
    if (has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) {
        return EISDIR;
    }
    HANDLE alone = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (alone == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_SHARING_VIOLATION ? EBUSY : EACCES;
    }
    /* Whoever had it open has just closed it. */
    CloseHandle(alone);
    return EBUSY;
}

/* With no replacement, it deletes. */
static bool take_place_of(const char *path, const char *replacement) {
    Arena arena = tool_arena();
    const wchar_t *wide = wide_path(path, &arena);
    const wchar_t *source = replacement ? wide_path(replacement, &arena) : NULL;
    /* That is how Perforce marks a file that has not been checked out. */
    int error = has_attribute(wide, FILE_ATTRIBUTE_READONLY) ? EROFS : EBUSY;
    for (int tries = 0; error == EBUSY && tries < TRIES_WHILE_BUSY; tries++) {
        if (tries > 0) {
            Sleep(BUSY_MILLISECONDS);
        }
        const bool is_done = checked(source ? MoveFileExW(source, wide, MOVEFILE_REPLACE_EXISTING)
                                            : DeleteFileW(wide));
        error = is_done ? 0 : errno;
        error = error == EACCES ? why_denied(wide) : error;
    }
    arena_release(&arena);
    errno = error;
    return error == 0;
}

bool system_replace(const char *path, const char *replacement) {
    return take_place_of(path, replacement);
}

bool system_delete(const char *path) {
    return take_place_of(path, NULL);
}

bool system_make_folder(const char *path) {
    Arena arena = tool_arena();
    const bool made = checked(CreateDirectoryW(wide_path(path, &arena), NULL));
    arena_release(&arena);
    return made;
}

bool system_enter_folder(const char *path) {
    Arena arena = tool_arena();
    const bool entered = checked(SetCurrentDirectoryW(wide_path(path, &arena)));
    arena_release(&arena);
    return entered;
}
