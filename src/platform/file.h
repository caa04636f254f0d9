/* Whole files. Each failure is reported with the path and the cause. */
#ifndef PLATFORM_FILE_H
#define PLATFORM_FILE_H

#include "base/diagnostics.h"
#include "platform/memory.h"

#include <stdio.h>

/* The path "-" is standard input, which messages call "<stdin>". */
const char *file_display_name(const char *path);
/* NULL on failure. */
FILE *file_open(const char *path, Diagnostics *diagnostics);
/* The same for a file that may be replaced while it is read. The stream stays as the file was. */
FILE *file_open_replaceable(const char *path, Diagnostics *diagnostics);
/* An empty file to write and read back, which is gone once it is closed. NULL sets errno. */
FILE *file_open_scratch(void);
/* False sets errno. */
bool file_seek(FILE *stream, size_t offset);
void file_close(FILE *stream);
/* Terminated, and owned by `arena`. NULL on failure, or past the limit of 256 MB. */
const Source *file_read(const char *path, Arena *arena, Diagnostics *diagnostics);
/* The same for a regular file only, so that it never waits. NULL; or else why it failed. */
const char *file_read_regular(const char *path, Arena *arena, Span *text);
/* A file that is not there counts as deleted, since another run may have been quicker. */
bool file_delete(const char *path, Diagnostics *diagnostics);

void report_file_error(Diagnostics *diagnostics, const char *path, const char *verb, int error);

/* Builds a file beside `path`, and moves it there only when it is whole. A device or a pipe is
 * written in place. */
typedef struct {
    const char *path;
    Arena arena;
    const char *destination, *temporary;
    int descriptor;
    int error; /* the first errno */
    /* Put a byte order mark at the start of the file once it has text that is not ASCII. */
    bool marks_utf8;
} FileWriter;

/* From now on, Ctrl-C and its like leave no temporary file behind, and a closed pipe or a size
 * limit is a failed write like any other. */
void file_handle_signals(void);

FileWriter file_writer_open(const char *path);
FileWriter file_writer_standard_output(void);
void file_writer_append(FileWriter *writer, Span bytes);
/* Changes a byte that has been appended to a regular file. */
void file_writer_amend(FileWriter *writer, size_t offset, char byte);
bool file_writer_commit(FileWriter *writer, Diagnostics *diagnostics);
void file_writer_abandon(FileWriter *writer);

void standard_error_write(const char *text);

/* All three steps at once. */
bool file_write(const char *path, Span bytes, Diagnostics *diagnostics);
bool file_write_pieces(const char *path, Pieces pieces, Diagnostics *diagnostics);
/* Creates the folders above `path`. */
bool file_make_parents(const char *path, Diagnostics *diagnostics);

#endif
