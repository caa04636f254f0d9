/* Turns one row of a CSV case file into the JSON object that says the same. */
#ifndef SCENARIO_CASE_ROW_H
#define SCENARIO_CASE_ROW_H

#include "scenario/case_columns.h"
#include "scenario/csv.h"

/* The tree's places lie in `ruler`, a line of spaces: offset 0 stands for the row, and offset
 * n + 1 for column n. So an error in the tree can be traced to its cell. */
typedef struct {
    const Model *model;
    const CaseColumn *columns;
    int column_count;
    const Source *ruler;
    CsvReader *csv;
    Arena *arena;   /* for text, which the case keeps */
    Arena *scratch; /* for the tree */
    Diagnostics *diagnostics;
} CaseRowReader;

static inline Place ruler_place(const Source *ruler, int column) {
    return (Place){ruler, (size_t)column + 1};
}

Json case_row_read(const CaseRowReader *reader, const CsvRow *row);

#endif
