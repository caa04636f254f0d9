#include "render/merge/rows.h"

#include "base/json.h"
#include "base/number.h"
#include "model/node_names.h"
#include "scenario/csv.h"
#include "scenario/renames.h"

#include <stdio.h>
#include <stdlib.h>

/* A mark has ten hexadecimal digits. */
static const RowHash MARK_MASK = (UINT64_C(1) << 40) - 1;

/* So many columns may have been added at once. */
enum { MOST_LEFT_OUT = 3 };

static const char *const command_names[] = {
    [MERGE_BOUNDARIES] = "boundaries", [MERGE_REPLAY] = "replay"};

/* Marks are stored in users' files, so nothing that goes into one may ever change. This is FNV-1a,
 * and then the finalizer of MurmurHash3, so that sums of hashes do not collide. */
static RowHash hash_text(RowHash hash, Span text, bool ignores_case) {
    hash ^= UINT64_C(0xcbf29ce484222325);
    for (size_t index = 0; index < text.length; index++) {
        const unsigned char byte = (unsigned char)text.start[index];
        const bool folds = ignores_case && byte >= 'A' && byte <= 'Z';
        hash = (hash ^ (folds ? byte + 32U : byte)) * UINT64_C(0x100000001b3);
    }
    hash = (hash ^ (hash >> 33)) * UINT64_C(0xff51afd7ed558ccd);
    hash = (hash ^ (hash >> 33)) * UINT64_C(0xc4ceb9fe1a85ec53);
    return hash ^ (hash >> 33);
}

/* A bool as 0 or 1, and a number to the 15 digits that a spreadsheet keeps. */
static Span plain_spelling(Span cell, NumberText *room) {
    bool truth = false;
    if (text_read_bool(csv_translate_bool(cell), &truth)) {
        return span_of(truth ? "1" : "0");
    }
    if (cell.length >= sizeof room->text) {
        return cell;
    }
    memcpy(room->text, cell.start, cell.length);
    char *comma = memchr(room->text, ',', cell.length);
    if (comma) {
        *comma = '.';
    }
    double number = 0;
    if (!number_parse((Span){room->text, cell.length}, &number)) {
        return cell;
    }
    snprintf(room->text, sizeof room->text, "%.15g", number + 0.0);
    return span_of(room->text);
}

RowHash hash_cell(RowHash place, Span heading, Span cell) {
    cell = span_trim(cell);
    if (cell.length == 0) {
        return 0;
    }
    NumberText room;
    return hash_text(hash_text(place, span_trim(heading), true), plain_spelling(cell, &room),
                     false);
}

const char *row_mark(const Merge *merge, const MergeRow *row) {
    return arena_format(merge->arena, "%s %010llx", command_names[merge->kind],
                        (unsigned long long)(row->hash & MARK_MASK));
}

/* False if the row has no mark of this command's. */
static bool read_mark(const Merge *merge, const MergeRow *row, RowHash *hash) {
    const char *command = command_names[merge->kind];
    if (strncmp(row->mark, command, strlen(command)) != 0) {
        return false;
    }
    *hash = strtoull(row->mark + strlen(command), NULL, 16);
    return true;
}

/* Whether `excess` is nothing, or the sum of up to `most` of the added cells from `first` on. */
static bool is_sum_of_added(MergeRow *row, RowHash excess, int first, int most) {
    if ((excess & MARK_MASK) == 0) {
        return true;
    }
    for (int index = first; most > 0 && index < row->added_count; index++) {
        if (row->added[index] != 0 &&
            is_sum_of_added(row, excess - row->added[index], index + 1, most - 1)) {
            row->left_out |= UINT64_C(1) << index;
            return true;
        }
    }
    return false;
}

bool row_fits_mark(const Merge *merge, MergeRow *row) {
    RowHash marked = 0;
    return read_mark(merge, row, &marked) &&
           is_sum_of_added(row, row->hash - marked, 0, MOST_LEFT_OUT);
}

void rows_find_generated(Merge *merge, MergeRows old, MergeRows fresh) {
    Names names = {0};
    int *numbers = ARENA_NEW(merge->arena, int, fresh.count);
    for (int index = 0; index < fresh.count; index++) {
        if (names_find(&names, span_of(fresh.items[index].name)) < 0) {
            numbers[names_add(&names, merge->arena, fresh.items[index].name)] = index;
        }
    }
    const bool replaces = merge->kind == MERGE_BOUNDARIES || old.count == 1;
    const Renames renames = renames_list(merge->model, merge->arena);
    bool has_marks = false;
    for (MergeRow *row = old.items; row && row < old.items + old.count; row++) {
        int name = names_find(&names, span_of(row->name));
        if (name < 0 && renames.count > 0) {
            name =
                names_find(&names, span_of(renames_update_text(&renames, row->name, merge->arena)));
        }
        RowHash marked = 0;
        has_marks |= read_mark(merge, row, &marked);
        row->namesake = name < 0 ? -1 : numbers[name];
        row->is_generated =
            (row->namesake >= 0 && row_is_unchanged(row, 0, &fresh.items[row->namesake], 0)) ||
            (replaces && row_fits_mark(merge, row));
    }
    if (merge->kind == MERGE_BOUNDARIES && !has_marks) {
        rows_guess_generated(merge, old, fresh);
    }
}

/* Nothing follows the name. The model may have lost that action since. */
static bool is_action_alone(const Model *model, const MergeRow *row, Span name) {
    Span id;
    if (model_count_nodes(model, model_split_option(model, name, &id)) > 0 ||
        !memchr(name.start, ' ', name.length)) {
        return true;
    }
    const char *colon = memchr(name.start, ':', name.length);
    const size_t length = colon && colon[1] != ' ' ? (size_t)(colon - name.start) : name.length;
    for (const char *next = row->name; *next; next++) {
        if (strncmp(next, name.start, length) == 0) {
            return true;
        }
    }
    return false;
}

bool note_is_generated(const Model *model, const MergeRow *row, const char *note) {
    static const char *const leads[] = {"plain float code chooses ", "plain double code chooses "};
    for (int index = 0; index < COUNT_OF(leads); index++) {
        if (strncmp(note, leads[index], strlen(leads[index])) == 0) {
            note += strlen(leads[index]);
            const char *next = strstr(note, "; plain double");
            const Span name = next ? (Span){note, (size_t)(next - note)} : span_of(note);
            if (!is_action_alone(model, row, name)) {
                return false;
            }
            note = next ? next + strlen("; ") : "";
        }
    }
    return *note == '\0';
}

bool golden_form_is_generated(const char *word) {
    return name_equals(span_trim(span_of(word)), span_of(golden_form_names[FORM_DECISIONS]));
}

int *rows_no_sources(MergeRows fresh, Arena *arena) {
    int *note_sources = ARENA_NEW(arena, int, fresh.count);
    for (int index = 0; index < fresh.count; index++) {
        note_sources[index] = -1;
    }
    return note_sources;
}

void row_pass_on_note(Merge *merge, MergeRows old, int row, int *note_sources) {
    const int namesake = old.items[row].namesake;
    if (namesake >= 0 && note_sources[namesake] < 0) {
        note_sources[namesake] = row;
        merge->remarks++;
    } else {
        old.items[row].is_generated = false;
    }
}

void merge_list_kept(Merge *merge, MergeRows old) {
    for (int index = 0; index < old.count; index++) {
        const MergeRow *row = &old.items[index];
        if (!row->is_generated) {
            sentences_add(&merge->kept, *row->name ? row->name : "(no name)", merge->arena);
            merge->kept_marked += read_mark(merge, row, &(RowHash){0});
        }
    }
}
