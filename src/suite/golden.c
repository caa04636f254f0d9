#include "suite/golden.h"

#include "base/limits.h"
#include "platform/memory.h"
#include "scenario/lines.h"
#include "suite/decisions.h"

#include <errno.h>
#include <stdlib.h>

#define HEADER_START "npcwhy golden format "
#define FORMAT_OF_TABLES "1"
#define FORMAT_WITH_DECISIONS "2"

enum { PENDING_BYTES = 1 << 20 };

/* A name may hold ": " too, so a section is indexed under each name that it could have. */
typedef struct {
    uint32_t hash;
    uint32_t section;
} IndexEntry;

struct GoldenReader {
    Arena arena;
    FILE *stream;
    LineReader lines;
    Buffer text;   /* the section last read */
    size_t offset; /* where it starts */
    size_t next;   /* where the one after it starts, or NO_OFFSET */
    const char *format_fault, *read_fault;
    /* The index, which leaves out the sections that were claimed in order. */
    bool is_indexed;
    Buffer offsets; /* a size_t for each section; NO_OFFSET once it is claimed */
    Buffer entries; /* IndexEntry, by hash and then by section */
    size_t last_claimed, next_unclaimed;
    bool is_shuffled;
};

bool golden_has_header(Span text) {
    return span_starts_with(span_skip_byte_order_mark(text), HEADER_START);
}

static Span current_section(GoldenReader *golden) {
    return section_trim((Span){buffer_string(&golden->text), golden->text.length});
}

/* From the next line, up to the one that starts another section. */
static Span read_lines(GoldenReader *golden) {
    LineReader *lines = &golden->lines;
    golden->text.length = 0;
    golden->offset = golden->next;
    golden->next = NO_OFFSET;
    while (!golden->read_fault && lines_next(lines)) {
        const Span line = lines->line.text;
        if (golden->text.length > 0 && span_starts_with(line, SECTION_START)) {
            golden->next = lines->line.offset;
            lines_repeat(lines);
            break;
        }
        if (line.length > 0 && golden->text.length + line.length > LIMIT_SECTION_BYTES) {
            golden->read_fault = "a section is longer than the limit of 256 MB";
        }
        buffer_append(&golden->text, line.start, line.length);
        buffer_character(&golden->text, '\n');
    }
    golden->read_fault = lines->fault ? lines->fault : golden->read_fault;
    return current_section(golden);
}

static Span read_section(GoldenReader *golden, size_t offset) {
    if (offset == NO_OFFSET) {
        return (Span){0};
    }
    if (offset == golden->offset) {
        return current_section(golden);
    }
    if (offset != golden->next) {
        if (!file_seek(golden->stream, offset)) {
            golden->read_fault = strerror(errno);
        }
        lines_restart(&golden->lines, golden->stream, offset);
        golden->next = offset;
    }
    return read_lines(golden);
}

GoldenReader *golden_open(FILE *stream) {
    GoldenReader *golden = arena_create_owner(tool_allocator, sizeof *golden);
    golden->stream = stream;
    golden->lines = lines_from_stream(stream);
    golden->text = golden->offsets = golden->entries = tool_buffer();
    const Span header = read_lines(golden);
    if (!span_equals(header, span_of(HEADER_START FORMAT_OF_TABLES)) &&
        !span_equals(header, span_of(HEADER_START FORMAT_WITH_DECISIONS))) {
        golden->format_fault = "does not start with the one line \"" HEADER_START FORMAT_OF_TABLES
                               "\", or " FORMAT_WITH_DECISIONS;
    }
    return golden;
}

void golden_close(GoldenReader *golden) {
    lines_release(&golden->lines);
    buffer_release(&golden->text);
    buffer_release(&golden->offsets);
    buffer_release(&golden->entries);
    arena_release(&golden->arena);
}

const char *golden_format_fault(const GoldenReader *golden) {
    return golden->format_fault;
}

const char *golden_read_fault(const GoldenReader *golden) {
    return golden->read_fault;
}

bool golden_is_in_order(const GoldenReader *golden) {
    return !golden->is_shuffled;
}

static size_t *section_offsets(const GoldenReader *golden) {
    return (size_t *)(void *)golden->offsets.bytes;
}

static size_t section_count(const GoldenReader *golden) {
    return golden->offsets.length / sizeof(size_t);
}

static int compare_entries(const void *left_item, const void *right_item) {
    const IndexEntry *left = left_item;
    const IndexEntry *right = right_item;
    if (left->hash != right->hash) {
        return left->hash < right->hash ? -1 : 1;
    }
    return (left->section > right->section) - (left->section < right->section);
}

static void index_sections(GoldenReader *golden, size_t first) {
    golden->is_indexed = true;
    for (size_t offset = first; offset != NO_OFFSET; offset = golden->next) {
        const Span heading = section_heading(read_section(golden, offset));
        for (size_t length = heading.length; (length = heading_name_length(heading, length));) {
            const IndexEntry entry = {name_hash((Span){heading.start, length}),
                                      (uint32_t)section_count(golden)};
            buffer_append(&golden->entries, (const char *)&entry, sizeof entry);
        }
        buffer_append(&golden->offsets, (const char *)&offset, sizeof offset);
    }
    if (golden->entries.length > 0) {
        qsort(golden->entries.bytes, golden->entries.length / sizeof(IndexEntry),
              sizeof(IndexEntry), compare_entries);
    }
}

static bool has_separator(Span text) {
    return span_find(text, ": ") < text.length;
}

static bool outcome_may_have_separator(const Case *subject) {
    const Model *model = &subject->model->model;
    bool found = false;
    for (int node = ROOT + 1; node < model->node_count; node++) {
        const int list = model->nodes[node].targets;
        found |= has_separator(span_of(model->nodes[node].name));
        for (int row = 0; list >= 0 && row < subject->lists[list].count; row++) {
            const char *id = subject->lists[list].ids[row];
            found |= id[0] == ' ' || has_separator(span_of(id));
        }
    }
    return found;
}

/* `a: b: flee (rule)` is the section of the case `a: b`, unless `a` could choose `b: flee`. */
typedef enum { FIT_NONE, FIT_POSSIBLE, FIT_CERTAIN } Fit;

static Fit section_fit(Span section, const Case *subject, Span name, Span actual) {
    const Span outcome = section_outcome(section, name);
    if (!outcome.start) {
        return FIT_NONE;
    }
    if (!has_separator(outcome) || span_equals(section_heading(section), section_heading(actual))) {
        return FIT_CERTAIN;
    }
    return outcome_may_have_separator(subject) ? FIT_POSSIBLE : FIT_NONE;
}

static size_t first_entry_from(const IndexEntry *entries, size_t count, uint32_t hash) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (entries[middle].hash < hash) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static Span claim_by_name(GoldenReader *golden, const Case *subject, Span name, Span actual) {
    const IndexEntry *entries = (const IndexEntry *)(const void *)golden->entries.bytes;
    const size_t count = golden->entries.length / sizeof *entries;
    const uint32_t hash = name_hash(name);
    size_t *offsets = section_offsets(golden);
    Fit best = FIT_NONE;
    size_t chosen = 0;
    for (size_t index = first_entry_from(entries, count, hash);
         index < count && entries[index].hash == hash && best != FIT_CERTAIN; index++) {
        const size_t number = entries[index].section;
        const Fit fit = section_fit(read_section(golden, offsets[number]), subject, name, actual);
        if (fit > best) {
            best = fit;
            chosen = number;
        }
    }
    if (best == FIT_NONE) {
        return (Span){0};
    }
    const Span section = read_section(golden, offsets[chosen]);
    offsets[chosen] = NO_OFFSET;
    golden->is_shuffled |= chosen < golden->last_claimed;
    golden->last_claimed = chosen;
    return section;
}

Span golden_claim(GoldenReader *golden, const Case *subject, Span name, Span actual) {
    if (!golden->is_indexed) {
        const size_t offset = golden->next;
        const Span section = read_section(golden, offset);
        if (section_fit(section, subject, name, actual) != FIT_NONE) {
            return section;
        }
        index_sections(golden, offset);
    }
    return claim_by_name(golden, subject, name, actual);
}

Span golden_next_unclaimed(GoldenReader *golden) {
    if (!golden->is_indexed) {
        return read_section(golden, golden->next);
    }
    while (golden->next_unclaimed < section_count(golden)) {
        const size_t offset = section_offsets(golden)[golden->next_unclaimed++];
        if (offset != NO_OFFSET) {
            return read_section(golden, offset);
        }
    }
    return (Span){0};
}

static bool can_be_read_back(Span section) {
    if (section.length <= LIMIT_LINE_BYTES) {
        return true;
    }
    LineReader lines = lines_from_text(section);
    bool fits = section.length <= LIMIT_SECTION_BYTES;
    while (fits && lines_next(&lines)) {
        fits = lines.line.text.length <= LIMIT_LINE_BYTES;
    }
    lines_release(&lines);
    return fits;
}

GoldenDraft golden_draft(const char *path, const char *root, Diagnostics *diagnostics) {
    GoldenDraft draft = {path, root, diagnostics, .pending = tool_buffer()};
    buffer_text(&draft.pending, HEADER_START FORMAT_OF_TABLES "\n");
    return draft;
}

static void write_pending(GoldenDraft *draft) {
    if (!draft->has_writer && !draft->has_failed) {
        draft->has_writer = golden_prepare(draft->path, draft->root, draft->diagnostics);
        draft->has_failed = !draft->has_writer;
        draft->writer = draft->has_writer ? file_writer_open(draft->path) : (FileWriter){0};
    }
    if (draft->has_writer) {
        file_writer_append(&draft->writer, (Span){draft->pending.bytes, draft->pending.length});
    }
    draft->pending.length = 0;
}

bool golden_draft_add(GoldenDraft *draft, Span section) {
    if (!can_be_read_back(section)) {
        return false;
    }
    const bool is_one_line = !memchr(section.start, '\n', section.length);
    buffer_text(&draft->pending, is_one_line && draft->ends_in_one_line ? "" : "\n");
    buffer_append(&draft->pending, section.start, section.length);
    buffer_character(&draft->pending, '\n');
    draft->ends_in_one_line = is_one_line;
    draft->has_decisions |= section_form(section) == FORM_DECISIONS;
    if (draft->pending.length > PENDING_BYTES) {
        write_pending(draft);
    }
    return true;
}

/* A golden has the lowest format that can hold it, which is known only now. */
bool golden_draft_commit(GoldenDraft *draft) {
    write_pending(draft);
    buffer_release(&draft->pending);
    if (draft->has_writer && draft->has_decisions) {
        file_writer_amend(&draft->writer, strlen(HEADER_START), FORMAT_WITH_DECISIONS[0]);
    }
    return draft->has_writer && file_writer_commit(&draft->writer, draft->diagnostics);
}

void golden_draft_abandon(GoldenDraft *draft) {
    buffer_release(&draft->pending);
    if (draft->has_writer) {
        file_writer_abandon(&draft->writer);
    }
}
