#include "platform/file.h"

#include "base/limits.h"
#include "base/system.h"
#include "platform/path.h"
#include "platform/system.h"

#include <errno.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

const char *file_display_name(const char *path) {
    return is_standard_input(path) ? "<stdin>" : path;
}

static const char *describe_error(const char *verb, int error) {
    const bool too_large = error == EFBIG && strcmp(verb, "read") == 0;
    return too_large ? "it is larger than the limit of 256 MB" : system_error_text(error);
}

void report_file_error(Diagnostics *diagnostics, const char *path, const char *verb, int error) {
    const Source source = {.name = file_display_name(path)};
    report(diagnostics, (Place){&source, NO_OFFSET}, "cannot %s: %s", verb,
           describe_error(verb, error));
}

static FILE *opened(FILE *stream, const char *path, Diagnostics *diagnostics) {
    if (!stream) {
        report_file_error(diagnostics, path, "read", errno);
    }
    return stream;
}

FILE *file_open(const char *path, Diagnostics *diagnostics) {
    if (is_standard_input(path)) {
        return stdin;
    }
    const int descriptor = system_open_to_read(path);
    return opened(descriptor < 0 ? NULL : fdopen(descriptor, "rb"), path, diagnostics);
}

FILE *file_open_replaceable(const char *path, Diagnostics *diagnostics) {
    FILE *stream = file_open(path, diagnostics);
    return stream ? opened(system_detach(stream), path, diagnostics) : NULL;
}

FILE *file_open_scratch(void) {
    return system_scratch_stream();
}

bool file_seek(FILE *stream, size_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0;
}

void file_close(FILE *stream) {
    if (stream && stream != stdin) {
        fclose(stream);
    }
}

/* The descriptor's next bytes, until the room is full or they end. It gives an errno or 0, as do
 * read_stream and read_descriptor. */
static int fill(int descriptor, char *room, size_t size, Span *text) {
    *text = (Span){room, 0};
    ssize_t count = 1;
    while (count > 0 && text->length < size) {
        count = read(descriptor, room + text->length, (unsigned)(size - text->length));
        text->length += count > 0 ? (size_t)count : 0;
    }
    return count < 0 ? errno : 0;
}

/* The chunks are joined only at the end, so a stream that has none is never copied. */
static int read_stream(int descriptor, Arena *arena, Span *text) {
    Arena scratch = tool_arena();
    Pieces chunks = {0};
    Span chunk = {.length = CHUNK_BYTES};
    size_t length = 0;
    int error = 0;
    while (!error && chunk.length == CHUNK_BYTES) {
        error = fill(descriptor, ARENA_NEW(&scratch, char, CHUNK_BYTES), CHUNK_BYTES, &chunk);
        pieces_add(&chunks, chunk, &scratch);
        length += chunk.length;
        error = length > LIMIT_JSON_BYTES ? EFBIG : error;
    }
    if (!error) {
        *text = pieces_join(chunks, arena);
    }
    arena_release(&scratch);
    return error;
}

static int read_descriptor(int descriptor, Arena *arena, Span *text) {
    const uint64_t size = system_open_size(descriptor);
    if (size == 0) {
        return read_stream(descriptor, arena, text);
    }
    if (size > LIMIT_JSON_BYTES) {
        return EFBIG;
    }
    return fill(descriptor, ARENA_NEW(arena, char, size + 1), size, text);
}

const Source *file_read(const char *path, Arena *arena, Diagnostics *diagnostics) {
    Source *source = ARENA_NEW(arena, Source, 1);
    source->name = arena_text(arena, file_display_name(path));
    const int descriptor = is_standard_input(path) ? dup(STDIN_FILENO) : system_open_to_read(path);
    const int error = descriptor < 0 ? errno : read_descriptor(descriptor, arena, &source->text);
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (error) {
        report_file_error(diagnostics, path, "read", error);
    }
    return error ? NULL : source;
}

const char *file_read_regular(const char *path, Arena *arena, Span *text) {
    if (path_exists(path) && !path_is_regular_file(path)) {
        return path_is_folder(path) ? "it is a folder" : "it is not a regular file";
    }
    const int descriptor = system_open_to_read(path);
    const int error = descriptor < 0 ? errno : read_descriptor(descriptor, arena, text);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return error ? describe_error("read", error) : NULL;
}

bool file_delete(const char *path, Diagnostics *diagnostics) {
    const bool deleted = system_delete(path) || errno == ENOENT;
    if (!deleted) {
        report_file_error(diagnostics, path, "delete", errno);
    }
    return deleted;
}

enum { GATHERED_BYTES = 1 << 16 };

/* The temporary files that exist now: a golden, and the file of -o. */
static const char *volatile temporaries[2];

static void remove_temporaries(void) {
    for (int index = 0; index < COUNT_OF(temporaries); index++) {
        if (temporaries[index]) {
            system_delete(temporaries[index]);
        }
    }
}

void file_handle_signals(void) {
    system_before_ending(remove_temporaries);
}

static void track_temporary(FileWriter *writer, const char *name) {
    lock_take(LOCK_TEMPORARIES);
    for (int index = 0; index < COUNT_OF(temporaries); index++) {
        if (temporaries[index] == writer->temporary) {
            temporaries[index] = name;
            break;
        }
    }
    lock_release(LOCK_TEMPORARIES);
    writer->temporary = name;
}

static void note_error(FileWriter *writer, bool failed) {
    writer->error = failed && !writer->error ? errno : writer->error;
}

/* The name is hidden, so that no walk takes what a killed run leaves for a case or a golden. */
static void open_temporary(FileWriter *writer) {
    Arena *arena = &writer->arena;
    writer->destination = path_resolve(arena, writer->path);
    const char *folder = path_folder(arena, writer->destination);
    const char *name = NULL;
    int attempt = 0;
    do {
        name = path_join(arena, folder,
                         arena_format(arena, ".npcwhy-%d-%d.tmp", (int)getpid(), attempt++));
        writer->descriptor = system_create(name, writer->destination);
    } while (writer->descriptor < 0 && errno == EEXIST);
    track_temporary(writer, writer->descriptor < 0 ? NULL : name);
}

FileWriter file_writer_open(const char *path) {
    FileWriter writer = {.path = path, .arena = tool_arena()};
    const EntryKind kind = system_facts(path).kind;
    if (kind != ENTRY_NONE && (kind != ENTRY_FILE || strcmp(path, "/dev/stdout") == 0)) {
        writer.descriptor = system_open_device(path);
    } else {
        open_temporary(&writer);
    }
    note_error(&writer, writer.descriptor < 0);
    return writer;
}

FileWriter file_writer_standard_output(void) {
    FileWriter writer = {.path = "<stdout>", .arena = tool_arena()};
    writer.descriptor = dup(STDOUT_FILENO);
    note_error(&writer, writer.descriptor < 0);
    return writer;
}

static void write_all(FileWriter *writer, Span bytes) {
    while (!writer->error && bytes.length > 0) {
        const int64_t count = system_write(writer->descriptor, bytes);
        note_error(writer, count < 0 && errno != EINTR);
        if (count > 0) {
            bytes = (Span){bytes.start + count, bytes.length - (size_t)count};
        }
    }
}

void standard_error_write(const char *text) {
    write_all(&(FileWriter){.descriptor = STDERR_FILENO}, span_of(text));
}

static bool is_ascii(Span bytes) {
    unsigned char all = 0;
    for (size_t index = 0; index < bytes.length; index++) {
        all |= (unsigned char)bytes.start[index];
    }
    return all < 0x80;
}

static void seek_to(FileWriter *writer, off_t offset, int origin) {
    note_error(writer, lseek(writer->descriptor, offset, origin) < 0);
}

/* Moves what has been written along, from its end backwards. */
static void insert_at_start(FileWriter *writer, Span bytes) {
    char *chunk = ARENA_NEW(&writer->arena, char, GATHERED_BYTES);
    for (off_t end = lseek(writer->descriptor, 0, SEEK_END); end > 0 && !writer->error;) {
        const size_t length = end < GATHERED_BYTES ? (size_t)end : GATHERED_BYTES;
        end -= (off_t)length;
        seek_to(writer, end, SEEK_SET);
        errno = EIO; /* for a short read */
        note_error(writer, read(writer->descriptor, chunk, (unsigned)length) != (ssize_t)length);
        seek_to(writer, end + (off_t)bytes.length, SEEK_SET);
        write_all(writer, (Span){chunk, length});
    }
    seek_to(writer, 0, SEEK_SET);
    write_all(writer, bytes);
    seek_to(writer, 0, SEEK_END);
}

void file_writer_append(FileWriter *writer, Span bytes) {
    if (writer->marks_utf8 && writer->temporary && !is_ascii(bytes)) {
        writer->marks_utf8 = false;
        insert_at_start(writer, span_of("\xEF\xBB\xBF"));
    }
    write_all(writer, bytes);
}

void file_writer_amend(FileWriter *writer, size_t offset, char byte) {
    seek_to(writer, (off_t)offset, SEEK_SET);
    write_all(writer, (Span){&byte, 1});
    seek_to(writer, 0, SEEK_END);
}

static void close_descriptor(FileWriter *writer) {
    note_error(writer, writer->descriptor >= 0 && close(writer->descriptor) != 0);
    writer->descriptor = -1;
}

void file_writer_abandon(FileWriter *writer) {
    close_descriptor(writer);
    if (writer->temporary) {
        system_delete(writer->temporary);
        track_temporary(writer, NULL);
    }
    arena_release(&writer->arena);
}

bool file_writer_commit(FileWriter *writer, Diagnostics *diagnostics) {
    close_descriptor(writer);
    if (!writer->error && writer->temporary) {
        note_error(writer, !system_replace(writer->destination, writer->temporary));
    }
    if (writer->error) {
        report_file_error(diagnostics, writer->path, "write", writer->error);
    } else {
        track_temporary(writer, NULL);
    }
    file_writer_abandon(writer);
    return !writer->error;
}

/* Short pieces are gathered, to save a system call for each. */
static void append_pieces(FileWriter *writer, Pieces pieces) {
    Buffer gathered = tool_buffer();
    for (int index = 0; index < pieces.count; index++) {
        const Span piece = pieces.items[index];
        if (gathered.length + piece.length <= GATHERED_BYTES) {
            buffer_append(&gathered, piece.start, piece.length);
        } else {
            file_writer_append(writer, (Span){gathered.bytes, gathered.length});
            file_writer_append(writer, piece);
            gathered.length = 0;
        }
    }
    file_writer_append(writer, (Span){gathered.bytes, gathered.length});
    buffer_release(&gathered);
}

bool file_write(const char *path, Span bytes, Diagnostics *diagnostics) {
    return file_write_pieces(path, (Pieces){&bytes, 1}, diagnostics);
}

bool file_write_pieces(const char *path, Pieces pieces, Diagnostics *diagnostics) {
    FileWriter writer = file_writer_open(path);
    append_pieces(&writer, pieces);
    return file_writer_commit(&writer, diagnostics);
}

bool file_make_parents(const char *path, Diagnostics *diagnostics) {
    Arena arena = tool_arena();
    const char *folder = path_folder(&arena, path);
    bool made = strcmp(folder, path) == 0 || path_is_folder(folder);
    if (!made && file_make_parents(folder, diagnostics)) {
        const int error = system_make_folder(folder) ? 0 : errno;
        /* Another run may have made it in the meantime. */
        made = path_is_folder(folder);
        if (!made) {
            report_file_error(diagnostics, folder, "create the folder", error);
        }
    }
    arena_release(&arena);
    return made;
}
