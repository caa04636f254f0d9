/* Writes generated cases over a case file that people may have added to, and loses none of their
 * work.
 *
 * Each generated row gets a mark: the command's name, and a fingerprint of what the row says. A row
 * whose mark fits was left as it was written, and is replaced. Any other row is someone's own, be
 * it new, edited or copied, and stays word for word. A note, a comment or a wish for a
 * full table in the golden moves to the new row of the same name. Rows are compared as text, so the
 * old ones need not fit the model any more. */
#ifndef RENDER_MERGE_MERGE_H
#define RENDER_MERGE_MERGE_H

#include "render/case_table.h"
#include "search/sentences.h"

typedef enum {
    MERGE_BOUNDARIES, /* a whole table, which replaces the last one */
    MERGE_REPLAY,     /* one case, which replaces an earlier one only if that stands alone */
} MergeKind;

typedef struct {
    MergeKind kind;
    const Boundaries *boundaries; /* of MERGE_BOUNDARIES */
    const Model *model;
    const Source *old; /* terminated; or NULL */
    Buffer *output;
    Arena *arena;
    Diagnostics *diagnostics; /* takes the reasons why `old` is no case file */

    Sentences kept;    /* the names of the old rows that stay */
    int kept_marked;   /* those of them that this command once wrote */
    int remarks;       /* rows whose notes or comments have moved */
    int guessed;       /* rows with no mark that were replaced, though they may have been edited */
    bool has_own_note; /* at the top of a JSON file, in place of the generated one */
} Merge;

/* `fresh` is the generated file: terminated text in CSV, and in JSON one case or an object with
 * `cases`. Each gives false after reporting. */
bool merge_csv(Merge *merge, const Source *fresh);
bool merge_json(Merge *merge, const Json *fresh);

/* A row that `boundaries` wrote, and that nobody has changed since. */
typedef struct {
    const char *name;     /* in the model's living names */
    const Case *snapshot; /* NULL if it no longer fits the model */
} EarlierRow;

typedef struct {
    EarlierRow *rows;
    int count;
} EarlierTable;

/* earlier.c. Those of a file, which is to name `model_path`. It reports nothing. */
EarlierTable earlier_table_read(const Source *file, const Case *base, const char *model_path,
                                Models *models, Arena *arena);
/* The rows that have snapshots. */
Cases earlier_table_cases(EarlierTable table, Arena *arena);

#endif
