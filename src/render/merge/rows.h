/* Which rows of a case file were generated, whatever its format. */
#ifndef RENDER_MERGE_ROWS_H
#define RENDER_MERGE_ROWS_H

#include "render/merge/merge.h"

/* That of a row is the sum of those of its cells, so the order of columns does not matter. */
typedef uint64_t RowHash;

/* 0 for an empty cell. It is the same however a spreadsheet spells a number or a bool. `place` is
 * 0, or the hash of the JSON member that the cell is inside. */
RowHash hash_cell(RowHash place, Span heading, Span cell);

enum { MOST_ADDED_COLUMNS = 64 };

typedef struct {
    const char *name; /* or "" */
    const char *mark; /* or "" */
    size_t offset;    /* in its file */
    RowHash hash;
    RowHash whole_hash;  /* of a fresh boundary, with its defaults spelled out as earlier versions
                            did; or 0 */
    RowHash expect_hash; /* the part of `hash` that is what the row expects */
    /* The parts that are in columns which someone may have added to the whole table. */
    const RowHash *added;
    int added_count;

    bool is_generated;
    uint64_t left_out; /* a bit for each of `added` that it was generated without */
    int namesake;      /* the fresh row of the same name, or -1 */
} MergeRow;

typedef struct {
    MergeRow *items;
    int count;
} MergeRows;

/* Whether an old row says what a fresh one does, apart from the parts of each that are set aside.
 */
static inline bool row_is_unchanged(const MergeRow *old, RowHash old_aside, const MergeRow *fresh,
                                    RowHash fresh_aside) {
    const RowHash hash = old->hash - old_aside + fresh_aside;
    return hash == fresh->hash || (fresh->whole_hash != 0 && hash == fresh->whole_hash);
}

const char *row_mark(const Merge *merge, const MergeRow *row);

/* Whether it has this command's mark, and says what it said when it was marked. */
bool row_fits_mark(const Merge *merge, MergeRow *row);
/* The rows of `merge->old`; none after reporting. */
MergeRows csv_old_rows(const Merge *merge, const char *model_path);
MergeRows json_old_rows(const Merge *merge);

/* Fills in the last three members of each old row. */
void rows_find_generated(Merge *merge, MergeRows old, MergeRows fresh);
/* The same for a table of boundaries that has no marks, after the rows that are unchanged. */
void rows_guess_generated(Merge *merge, MergeRows old, MergeRows fresh);

/* Whether `boundaries` wrote this note, or else a person. */
bool note_is_generated(const Model *model, const MergeRow *row, const char *note);
/* The same for the kind of golden that a row asks for. */
bool golden_form_is_generated(const char *word);
/* For a generated row with a person's note. `note_sources` has, for each fresh row, the old row
 * whose note it takes, or -1. A row whose note has nowhere to go becomes one that stays. */
void row_pass_on_note(Merge *merge, MergeRows old, int row, int *note_sources);
int *rows_no_sources(MergeRows fresh, Arena *arena);

/* Fills in `kept`. */
void merge_list_kept(Merge *merge, MergeRows old);

#endif
