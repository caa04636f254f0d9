/* The structural comparison of two sections: the golden's, and the one just written.
 *
 * 1. For each mark, the rows that it takes are gathered from both sections.
 * 2. The first pair of rows that differ, under the mark of lowest rank, is the changed decision. If
 *    none does, the fingerprints decide, where both sections have one.
 *
 * A golden of decisions holds only such rows, so there any that differs is a changed decision. */
#include "suite/decisions.h"

#include "platform/width.h"
#include "suite/section.h"

#include <assert.h>
#include <inttypes.h>
#include <limits.h>

#define FINGERPRINT_START "Fingerprint of all decisions: "

const MarkedBlock *marked_block_find(const MarkedBlocks *marked, const DecisionMark *mark) {
    for (int index = 0; index < marked->count; index++) {
        if (marked->items[index].mark == mark) {
            return &marked->items[index];
        }
    }
    return NULL;
}

Span section_with_fingerprint(const WrittenSection *written, Span expected, Arena *arena) {
    if (written->fingerprint == 0 || span_equals(written->text, expected)) {
        return written->text;
    }
    return span_of(arena_format(arena, "%.*s\n\n" FINGERPRINT_START "%016" PRIx64,
                                SPAN_ARGUMENTS(written->text), written->fingerprint));
}

GoldenForm section_form(Span section) {
    const Span body = span_skip(section, span_find(section, "\n"));
    return span_starts_with(body, "\n\n") && !span_starts_with(body, "\n\n" FINGERPRINT_START)
               ? FORM_TABLE
               : FORM_DECISIONS;
}

/* Side by side, starting at any column. */
static bool has_cells(Span line, CellTexts cells) {
    while (cells.count > 0 && line.length > 0) {
        int matched = span_equals(line_take_cell(&line), span_of(cells.items[0]));
        Span rest = line;
        while (matched > 0 && matched < cells.count &&
               span_equals(line_take_cell(&rest), span_of(cells.items[matched]))) {
            matched++;
        }
        if (matched == cells.count) {
            return true;
        }
    }
    return false;
}

static bool has_label(Span line, CellTexts labels) {
    const Span first = line_take_cell(&line);
    bool found = false;
    for (int index = 0; index < labels.count; index++) {
        found |= span_equals(first, span_of(labels.items[index]));
    }
    return found;
}

/* Where the column after the first `count` starts. A cell may hold two spaces or be empty, so only
 * the headings can say. */
static size_t width_of_columns(Span headings, int count) {
    Span rest = headings;
    for (int column = 0; column < count; column++) {
        line_take_cell(&rest);
    }
    return text_width((Span){headings.start, (size_t)(rest.start - headings.start)});
}

static bool is_marked(const MarkedBlock *marked, Pieces block, int position) {
    switch (marked->mark->locator) {
    case LOCATE_BY_HEADINGS:
        return has_cells(block.items[0], marked->headings);
    case LOCATE_SUBHEADINGS:
        return span_starts_with(block.items[0], SUBHEADING_START);
    case LOCATE_BY_POSITION:
        break;
    }
    return position == marked->position;
}

static void gather_block(Pieces *rows, const DecisionMark *mark, Pieces block, Arena *arena) {
    const int first = mark->lines_before + (mark->locator == LOCATE_BY_HEADINGS);
    const size_t width = width_of_columns(block.items[0], mark->column_count);
    for (int index = first; index < block.count - mark->lines_after; index++) {
        Span line = block.items[index];
        if ((mark->labels.count > 0 && !has_label(line, mark->labels)) ||
            has_cells(line, mark->idle_cells)) {
            continue;
        }
        if (mark->column_count > 0) {
            line = text_within_width(line, width);
        }
        if (mark->locator == LOCATE_SUBHEADINGS && index == 0) {
            line = span_skip(line, strlen(SUBHEADING_START));
        }
        /* Nothing is left of a line that only goes on with a folded last column. */
        const Span row = line_with_single_spaces(line, arena);
        if (row.length > 0) {
            pieces_add(rows, row, arena);
        }
    }
}

static Pieces gather_rows(const MarkedBlock *marked, Section section, Arena *arena) {
    Pieces rows = {0};
    for (int position = 0; position < section.count; position++) {
        if (is_marked(marked, section.blocks[position], position)) {
            gather_block(&rows, marked->mark, section.blocks[position], arena);
        }
    }
    return rows;
}

/* A timeline's subheadings repeat its steps. And where there is a fingerprint, the rows serve only
 * to say what changed. */
static bool is_worth_keeping(const DecisionMark *mark, Fingerprint fingerprint) {
    if (fingerprint != 0) {
        return mark->rank == 1 && !mark->summary;
    }
    return mark->rank > 0 && mark->locator != LOCATE_SUBHEADINGS;
}

Span section_keep_decisions(const WrittenSection *written, Arena *arena) {
    const Section section = section_read(written->text, arena);
    Buffer text = tool_buffer();
    buffer_append(&text, written->text.start, span_find(written->text, "\n"));
    for (int index = 0; index < written->marked.count; index++) {
        const MarkedBlock *marked = &written->marked.items[index];
        const Pieces rows = is_worth_keeping(marked->mark, written->fingerprint)
                                ? gather_rows(marked, section, arena)
                                : (Pieces){0};
        for (int row = 0; row < rows.count; row++) {
            buffer_format(&text, "\n  %.*s", SPAN_ARGUMENTS(rows.items[row]));
        }
    }
    return span_of(buffer_finish(&text, arena));
}

/* No `now` means that nothing differs. */
typedef struct {
    Span was, now;
} RowChange;

static Span row_at(Pieces rows, int index) {
    return index < rows.count ? rows.items[index] : span_of("no more");
}

static RowChange compare_rows(Pieces old, Pieces new) {
    int same = 0;
    while (same < old.count && same < new.count &&span_equals(old.items[same], new.items[same])) {
        same++;
    }
    if (same == old.count && same == new.count) {
        return (RowChange){0};
    }
    return (RowChange){span_trim(row_at(old, same)), span_trim(row_at(new, same))};
}

static RowChange compare_block(const MarkedBlock *marked, Section old, Section new, Arena *arena) {
    assert(marked); /* a document that uses a mark uses its premise too */
    const RowChange change =
        compare_rows(gather_rows(marked, old, arena), gather_rows(marked, new, arena));
    if (change.now.start && marked->mark->summary) {
        return (RowChange){span_of(""), span_of(marked->mark->summary)};
    }
    return change;
}

static RowChange compare_marked(const MarkedBlocks *marked, Section old, Section new,
                                Arena *arena) {
    RowChange best = {0};
    int best_rank = INT_MAX;
    for (int index = 0; index < marked->count; index++) {
        const DecisionMark *mark = marked->items[index].mark;
        if (mark->rank == 0 || mark->rank >= best_rank ||
            (mark->premise &&
             compare_block(marked_block_find(marked, mark->premise), old, new, arena).now.start)) {
            continue;
        }
        const RowChange change = compare_block(&marked->items[index], old, new, arena);
        if (change.now.start) {
            best = change;
            best_rank = mark->rank;
        }
    }
    return best;
}

/* No start if the section has none. */
static Span fingerprint_line(Section section) {
    const Span last = section.count > 0 ? section.blocks[section.count - 1].items[0] : span_of("");
    return span_starts_with(last, FINGERPRINT_START) ? span_trim(last) : (Span){0};
}

static RowChange compare_fingerprints(Section old, Section new) {
    const Span was = fingerprint_line(old);
    const Span now = fingerprint_line(new);
    if (!was.start || !now.start || span_equals(was, now)) {
        return (RowChange){0};
    }
    return (RowChange){span_of(""),
                       span_of("a decision changed that the golden has only in its fingerprint")};
}

bool fingerprints_differ(Span expected, Span actual, Arena *arena) {
    return compare_fingerprints(section_read(expected, arena), section_read(actual, arena))
               .now.start != NULL;
}

static Pieces below_heading(Section section) {
    return (Pieces){section.blocks->items + 1, section.blocks->count - 1};
}

static RowChange compare_bodies(const WrittenSection *written, Span expected, Span actual,
                                Arena *arena) {
    const Section old = section_read(expected, arena);
    const Section new = section_read(actual, arena);
    const RowChange change = written->subject->golden == FORM_DECISIONS
                                 ? compare_rows(below_heading(old), below_heading(new))
                                 : compare_marked(&written->marked, old, new, arena);
    return change.now.start ? change : compare_fingerprints(old, new);
}

static Span without_aftermath(Span outcome) {
    return (Span){outcome.start, span_find(outcome, AFTERMATH_START)};
}

/* A name may hold AFTERMATH_START too, so only the writer can say where the decision ends. */
static bool states_decision(const WrittenSection *written, Span expected) {
    const size_t length = written->decision_length;
    return expected.length >= length && memcmp(expected.start, written->text.start, length) == 0 &&
           (expected.length == length ||
            span_starts_with(span_skip(expected, length), AFTERMATH_START));
}

bool find_changed_decision(const WrittenSection *written, Span expected, Span actual, Span *was,
                           Span *now, Arena *arena) {
    if (written->decision_length > 0) {
        *was = without_aftermath(*was);
        *now = without_aftermath(*now);
        return !states_decision(written, expected);
    }
    if (!span_equals(*was, *now)) {
        return true;
    }
    Arena scratch = tool_arena();
    const RowChange change = compare_bodies(written, expected, actual, &scratch);
    if (change.now.start) {
        *was = span_of(arena_copy_text(arena, change.was.start, change.was.length));
        *now = span_of(arena_copy_text(arena, change.now.start, change.now.length));
    }
    arena_release(&scratch);
    return change.now.start != NULL;
}
