#include "scenario/csv.h"
#include "fuzz/fuzz.h"
#include "render/escape.h"

static bool knows(const void *context, Span name) {
    (void)context;
    return name_equals(name, span_of("name"));
}

void fuzz_one(Fuzz *fuzz) {
    LineReader lines = lines_from_text(fuzz->text);
    CsvReader *reader = csv_open(&lines);
    for (const CsvRow *row = csv_read_header(reader, knows, NULL); row;
         row = csv_read_row(reader)) {
        for (int column = 0; !row->fault && column < row->count; column++) {
            csv_settle_decimal(reader, column);
            const Span cell = row->cells[column];
            fuzz_require(strlen(cell.start) == cell.length, "a cell is terminated");
            escape_csv(fuzz->output, cell.start);
        }
    }
    csv_close(reader);
    lines_release(&lines);
}
