/* Goldens: reading and writing one (golden.c), and which belongs to which case file
 * (golden_paths.c). A golden is a first line with the format's number, then a section for each
 * case. Format 1 has only tables, and format 2 may have sections of decisions too. */
#ifndef SUITE_GOLDEN_H
#define SUITE_GOLDEN_H

#include "platform/file.h"
#include "platform/memory.h"
#include "scenario/case.h"
#include "scenario/project.h"
#include "suite/section.h"

bool golden_has_header(Span text);

/* A golden is read a section at a time, so it may have any length. Sections usually come in the
 * order of their cases; only when one does not is the rest of the file indexed. */
typedef struct GoldenReader GoldenReader;

/* Borrows the stream, which must allow seeking. NULL reads as a golden with no sections. */
GoldenReader *golden_open(FILE *stream);
void golden_close(GoldenReader *golden);
/* Why the text is not a golden of this format, or NULL. */
const char *golden_format_fault(const GoldenReader *golden);
/* Why some of it could not be read, or NULL. */
const char *golden_read_fault(const GoldenReader *golden);

/* Takes the section of a case, whose name is as a heading shows it. `actual` is the section that
 * the case has now, if it was run. No start if there is none. A section runs from its `== ` to
 * before its last line ends, and is valid until the next call. */
Span golden_claim(GoldenReader *golden, const Case *subject, Span name, Span actual);
/* After the last claim: each section that no case took, in turn, and then no start. */
Span golden_next_unclaimed(GoldenReader *golden);
/* Every claim so far took the section after the one before. */
bool golden_is_in_order(const GoldenReader *golden);

/* A new golden. It goes to a temporary file once it is long, and takes the old one's place only
 * when it is committed. */
typedef struct {
    const char *path, *root;
    Diagnostics *diagnostics; /* takes the reason why it cannot be written */
    Buffer pending;           /* what is not yet with the writer */
    FileWriter writer;
    bool has_writer, has_failed;
    bool has_decisions;
    bool ends_in_one_line; /* the last section is one */
} GoldenDraft;

GoldenDraft golden_draft(const char *path, const char *root, Diagnostics *diagnostics);
/* False, with nothing written, for a section that is past a limit of the reader. */
bool golden_draft_add(GoldenDraft *draft, Span section);
/* Each ends the draft. */
bool golden_draft_commit(GoldenDraft *draft);
void golden_draft_abandon(GoldenDraft *draft);

/* A case file and its golden, or a folder of cases and the folder that mirrors it. */
typedef struct {
    const char *path, *golden;
    const char *golden_root; /* nothing is written or pruned outside it */
} GoldenPair;

typedef struct {
    GoldenPair *files, *folders;
    int file_count, folder_count;
    Names claimed; /* the absolute path of each file's golden */
} GoldenPairs;

/* The files are not read, so some may be bases: clear the `path` of each that is, before looking
 * for orphans. `golden_folder` may be NULL. Two case files that would share a golden are reported.
 */
GoldenPairs golden_pairs_find(const char *const *paths, int count, const char *golden_folder,
                              Arena *arena, Diagnostics *diagnostics);

/* The goldens in the pairs' folders that belong to none of their files. `path` is NULL in each. */
GoldenPairs golden_pairs_find_orphans(const GoldenPairs *pairs, Arena *arena,
                                      Diagnostics *diagnostics);

/* Each refuses a path that a link leads out of `root`, and gives false after reporting. To prepare
 * is to create the folders above it. */
bool golden_prepare(const char *path, const char *root, Diagnostics *diagnostics);
bool golden_delete(const char *path, const char *root, Diagnostics *diagnostics);

#endif
