/* A person's case is copied as it was written. Every comment stays: with its case, with the new
 * case of the same name, or else at the top of the file or the end of the list. */
#include "base/json.h"
#include "base/number.h"
#include "platform/path.h"
#include "render/merge/rows.h"
#include "scenario/case_file.h"
#include "scenario/json_tree.h"
#include "search/claim.h"

#include <assert.h>

typedef struct {
    const Json *json;
    size_t start, end; /* of its text */
    size_t from, to;   /* the same, with the comments above it and after it on its last line */
} Item;

typedef struct {
    JsonFile file;
    const Json *outer; /* the object that holds the cases, or NULL if the file is one case */
    Item *items;
    MergeRows rows;
    size_t list_start, items_end, list_end;
} CaseListing;

typedef struct {
    Merge *merge;
    CaseListing old, fresh;
    int *note_sources;
    int *comment_sources; /* for each fresh row: the old row whose comments it takes, or -1 */
} Merger;

static const char *member_text(const Json *object, const char *key) {
    const Json *member = json_member(object, key);
    return member && member->kind == JSON_STRING ? member->text : "";
}

static RowHash hash_json(const Json *json, RowHash place, Span key) {
    switch (json->kind) {
    case JSON_STRING:
        return hash_cell(place, key, span_of(json->text));
    case JSON_NUMBER:
    case JSON_BOOL:
        return hash_cell(place, key, span_of(number_shortest(json->number).text));
    default:
        break;
    }
    const RowHash own = hash_cell(place, key, span_of(json->kind == JSON_NULL ? "-" : "+"));
    RowHash sum = own;
    for (int index = 0; index < json->count; index++) {
        const Json *item = &json->items[index];
        sum += hash_json(item, own, span_of(item->key ? item->key : number_shortest(index).text));
    }
    return sum;
}

/* A person may change it, and the row is still a generated one. */
static bool is_remark(const Merge *merge, const Json *member) {
    return name_is(member->key, "note") ||
           (merge->kind == MERGE_BOUNDARIES && name_is(member->key, "golden"));
}

static MergeRow describe_row(const Merge *merge, const Json *json) {
    MergeRow row = {member_text(json, "name"), member_text(json, "generated"),
                    .offset = json->offset};
    JSON_EACH(member, json) {
        if (!is_remark(merge, member) && !name_is(member->key, "generated")) {
            const RowHash hash = hash_json(member, 0, span_of(member->key));
            row.hash += hash;
            row.expect_hash += name_is(member->key, "expect") ? hash : 0;
        }
    }
    return row;
}

static void add_item(CaseListing *listing, Item item, const Merge *merge) {
    int count = listing->rows.count;
    *TOOL_PUSH(merge->arena, listing->items, count) = item;
    *TOOL_PUSH(merge->arena, listing->rows.items, listing->rows.count) =
        describe_row(merge, item.json);
}

/* Past the comma and the comments that follow on the same line. */
static size_t end_of_line(const JsonFile *file, size_t offset) {
    const char *text = file->source->text.start;
    for (;;) {
        offset += strspn(text + offset, " \t,");
        const Span comment = json_file_comment(file, offset, offset + 1);
        if (!comment.start) {
            return offset;
        }
        offset += comment.length;
    }
}

static bool read_items(CaseListing *listing, const Json *list, const Merge *merge) {
    const JsonFile *file = &listing->file;
    size_t from = listing->list_start = list->offset + 1;
    for (size_t start = 0; (start = json_file_seek(file, from)) != NO_OFFSET;) {
        size_t end = start;
        const Json *json = json_file_read(file, &end, NULL, merge->arena, merge->diagnostics);
        if (!json_expect(json, JSON_OBJECT, merge->diagnostics)) {
            return false;
        }
        const Item item = {json, start, end, from, end_of_line(file, end)};
        add_item(listing, item, merge);
        from = item.to;
    }
    listing->items_end = from;
    listing->list_end = from + strcspn(file->clean + from, "]");
    return true;
}

static bool read_listing(CaseListing *listing, const Source *source, const Merge *merge) {
    Diagnostics *diagnostics = merge->diagnostics;
    const int errors = diagnostics->count;
    if (!json_file_open(&listing->file, source, NULL, merge->arena, diagnostics)) {
        return false;
    }
    const size_t start = json_file_seek(&listing->file, 0);
    size_t end = start;
    const Json *json = json_file_read(&listing->file, &end, "cases", merge->arena, diagnostics);
    const Json *list = json_member(json, "cases");
    if (json && !case_object_is_plausible(json)) {
        report(diagnostics, (Place){source, NO_OFFSET},
               "this does not have the keys of a case file");
    } else if (json_expect(list, JSON_ARRAY, diagnostics)) {
        listing->outer = json;
        read_items(listing, list, merge);
    } else if (json) {
        add_item(listing, (Item){json, start, end, 0, source->text.length}, merge);
    }
    return diagnostics->count == errors;
}

MergeRows json_old_rows(const Merge *merge) {
    CaseListing listing = {0};
    return read_listing(&listing, merge->old, merge) ? listing.rows : (MergeRows){0};
}

/* A path may not be UTF-8, and a mark must be the hash of what a later run will read. */
static Json as_read(Json json, Arena *arena) {
    if (json.kind == JSON_STRING) {
        json.text = json_text_as_read(json.text, arena);
    }
    Json copy = json;
    copy.count = 0;
    JSON_EACH(item, &json) {
        json_append(&copy, item->key, as_read(*item, arena), arena);
    }
    return copy;
}

static void take_fresh(CaseListing *listing, const Json *file, const Merge *merge) {
    const Json *list = json_member(file, "cases");
    const Json cases = json_as_list(list ? list : file);
    listing->outer = list ? file : NULL;
    JSON_EACH(json, &cases) {
        add_item(listing, (Item){.json = json}, merge);
    }
}

/* Those of an old row that a person wrote, as an object. */
static Json own_remarks(const Merger *merger, int row) {
    const Merge *merge = merger->merge;
    Json remarks = {.kind = JSON_OBJECT};
    JSON_EACH(member, merger->old.items[row].json) {
        const bool is_generated =
            is_remark(merge, member) && member->kind == JSON_STRING &&
            (name_is(member->key, "note")
                 ? note_is_generated(merge->model, &merger->old.rows.items[row], member->text)
                 : golden_form_is_generated(member->text));
        if (is_remark(merge, member) && !is_generated) {
            json_append(&remarks, member->key, *member, merge->arena);
        }
    }
    return remarks;
}

static void pass_on_remarks(Merger *merger) {
    Merge *merge = merger->merge;
    const CaseListing *old = &merger->old;
    merger->note_sources = rows_no_sources(merger->fresh.rows, merge->arena);
    merger->comment_sources = rows_no_sources(merger->fresh.rows, merge->arena);
    for (int index = 0; index < old->rows.count; index++) {
        const Item *item = &old->items[index];
        const MergeRow *row = &old->rows.items[index];
        const bool has_note = own_remarks(merger, index).count > 0;
        if (row->is_generated && has_note) {
            row_pass_on_note(merge, old->rows, index, merger->note_sources);
        }
        if (row->is_generated && json_file_comment(&old->file, item->from, item->to).start) {
            merge->remarks += !has_note;
            if (row->namesake >= 0) {
                merger->comment_sources[row->namesake] = index;
            }
        }
    }
}

/* Each on a line of its own. */
static void write_comments(const Merger *merger, size_t from, size_t to, const char *indent) {
    const JsonFile *file = &merger->old.file;
    for (Span comment; from < to && (comment = json_file_comment(file, from, to)).start;) {
        buffer_format(merger->merge->output, "%s%.*s\n", indent, SPAN_ARGUMENTS(comment));
        from = (size_t)(comment.start - file->source->text.start) + comment.length;
    }
}

static void write_fresh_case(const Merger *merger, int row, bool is_alone) {
    const int source = merger->note_sources[row];
    assert(merger->fresh.items);
    assert(merger->old.items || (source < 0 && merger->comment_sources[row] < 0));
    const Json remarks = source < 0 ? (Json){.kind = JSON_OBJECT} : own_remarks(merger, source);
    if (merger->comment_sources[row] >= 0) {
        const Item *item = &merger->old.items[merger->comment_sources[row]];
        write_comments(merger, item->from, item->to, is_alone ? "" : "    ");
    }
    buffer_text(merger->merge->output, is_alone ? "" : "    ");
    JsonWriter writer = {merger->merge->output, .broken_levels = is_alone};
    json_begin_object(&writer, NULL);
    JSON_EACH(member, merger->fresh.items[row].json) {
        if (!json_member(&remarks, member->key)) {
            json_write_tree(member, &writer, member->key);
        }
    }
    JSON_EACH(member, &remarks) {
        json_write_tree(member, &writer, member->key);
    }
    json_write_text(&writer, "generated", row_mark(merger->merge, &merger->fresh.rows.items[row]));
    json_end_object(&writer);
}

static void write_kept_cases(const Merger *merger, const char *indent) {
    const CaseListing *old = &merger->old;
    Buffer *output = merger->merge->output;
    int left = merger->merge->kept.count;
    for (int index = 0; index < old->rows.count; index++) {
        const Item *item = &old->items[index];
        if (!old->rows.items[index].is_generated) {
            write_comments(merger, item->from, item->start, indent);
            write_comments(merger, item->end, item->to, indent);
            buffer_text(output, indent);
            buffer_append(output, old->file.source->text.start + item->start,
                          item->end - item->start);
            buffer_text(output, --left > 0 ? ",\n" : "\n");
        }
    }
}

static void write_orphaned_comments(const Merger *merger, const char *indent) {
    const CaseListing *old = &merger->old;
    for (int index = 0; index < old->rows.count; index++) {
        const MergeRow *row = &old->rows.items[index];
        if (row->is_generated &&
            (row->namesake < 0 || merger->comment_sources[row->namesake] != index)) {
            write_comments(merger, old->items[index].from, old->items[index].to, indent);
        }
    }
    write_comments(merger, old->items_end, old->list_end, indent);
}

/* A key beside the old list, which its cases inherited and the new ones must not. */
static bool is_shared(const Merger *merger, const Json *member) {
    if (name_is(member->key, "model")) {
        const char *fresh = member_text(merger->fresh.outer, "model");
        return *fresh && merger->merge->kept.count > 0 &&
               strcmp(fresh, member_text(merger->old.outer, "model")) != 0;
    }
    static const char *const own[] = {"cases", "note", "$schema"};
    return name_index(own, COUNT_OF(own), span_of(member->key)) < 0;
}

static bool has_shared_keys(const Merger *merger) {
    JSON_EACH(member, merger->old.outer) {
        if (is_shared(merger, member)) {
            return true;
        }
    }
    return false;
}

static void write_member(const Merger *merger, const char *indent, const Json *member,
                         const char *end) {
    if (member) {
        buffer_text(merger->merge->output, indent);
        json_write_tree(member, &(JsonWriter){.output = merger->merge->output}, member->key);
        buffer_text(merger->merge->output, end);
    }
}

static void write_kept_group(const Merger *merger) {
    Buffer *output = merger->merge->output;
    buffer_text(output, "    {");
    JSON_EACH(member, merger->old.outer) {
        write_member(merger, "", is_shared(merger, member) ? member : NULL, ", ");
    }
    buffer_text(output, "\"cases\": [\n");
    write_kept_cases(merger, "      ");
    buffer_text(output, "    ]}\n");
}

/* It lists what was not reached, perhaps after what was unfinished or what bounds the proofs. */
static bool is_generated_note(const char *note) {
    static const char *const patterns[] = {"Not reached: *)", "Unfinished: *Not reached: *)",
                                           CLAIM_BOUND " *Not reached: *)"};
    bool matches = false;
    for (int index = 0; index < COUNT_OF(patterns); index++) {
        matches |= text_matches(patterns[index], note);
    }
    return matches;
}

static void write_outer_keys(const Merger *merger) {
    const Json *old = merger->old.outer;
    const Json *fresh = merger->fresh.outer;
    const Json *model = json_member(fresh, "model");
    const char *note = member_text(old, "note");
    const bool replaces_note = fresh && (!json_member(old, "note") || is_generated_note(note));
    write_member(merger, "  ", json_member(old, "$schema"), ",\n");
    write_member(merger, "  ", model ? model : json_member(old, "model"), ",\n");
    write_member(merger, "  ", json_member(replaces_note ? fresh : old, "note"), ",\n");
    merger->merge->has_own_note = !replaces_note;
}

static void write_list(const Merger *merger) {
    const CaseListing *old = &merger->old;
    Buffer *output = merger->merge->output;
    const bool is_grouped = has_shared_keys(merger);
    if (old->outer) {
        write_comments(merger, 0, old->list_start, "");
        write_comments(merger, old->list_end, old->file.source->text.length, "");
    }
    buffer_text(output, "{\n");
    write_outer_keys(merger);
    buffer_text(output, "  \"cases\": [\n");
    for (int row = 0; row < merger->fresh.rows.count; row++) {
        write_fresh_case(merger, row, false);
        const bool is_last =
            row == merger->fresh.rows.count - 1 && merger->merge->kept.count == 0 && !is_grouped;
        buffer_text(output, is_last ? "\n" : ",\n");
    }
    if (is_grouped) {
        write_kept_group(merger);
    } else {
        write_kept_cases(merger, "    ");
    }
    write_orphaned_comments(merger, "    ");
    buffer_text(output, "  ]\n}\n");
}

static void add_whole_hashes(MergeRows fresh, const Merge *merge) {
    const Json file = as_read(
        boundary_cases_json(merge->boundaries, NULL, WORLD_WHOLE, merge->arena), merge->arena);
    for (int row = 0; row < fresh.count; row++) {
        fresh.items[row].whole_hash =
            describe_row(merge, &json_member(&file, "cases")->items[row]).hash;
    }
}

bool merge_json(Merge *merge, const Json *fresh) {
    Merger merger = {.merge = merge};
    const Json file = as_read(*fresh, merge->arena);
    take_fresh(&merger.fresh, &file, merge);
    if (merge->old && !read_listing(&merger.old, merge->old, merge)) {
        return false;
    }
    if (merge->old && merge->boundaries) {
        add_whole_hashes(merger.fresh.rows, merge);
    }
    rows_find_generated(merge, merger.old.rows, merger.fresh.rows);
    pass_on_remarks(&merger);
    merge_list_kept(merge, merger.old.rows);
    if (merger.fresh.outer || merger.old.outer || merge->kept.count > 0) {
        write_list(&merger);
    } else {
        write_orphaned_comments(&merger, "");
        write_fresh_case(&merger, 0, true);
        buffer_character(merge->output, '\n');
    }
    return true;
}
