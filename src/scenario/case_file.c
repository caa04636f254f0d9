#include "scenario/case_file.h"

#include "base/json_read.h"
#include "base/limits.h"
#include "scenario/case_reader.h"
#include "scenario/file.h"
#include "scenario/lines.h"
#include "scenario/path.h"

/* Standard input and pipes have no extension to go by. */
static bool is_csv(const Source *source) {
    if (path_ends_with(source->name, ".csv") || path_ends_with(source->name, ".json")) {
        return path_ends_with(source->name, ".csv");
    }
    const Span text = span_trim(span_skip_byte_order_mark(source->text));
    return text.length > 0 && !strchr("{[/", text.start[0]);
}

static void number_lines(Case *cases, int count, const Source *source) {
    LineReader lines = lines_from_text(source->text);
    for (int index = 0; index < count; index++) {
        while (lines.offset <= cases[index].place.offset && lines_next(&lines)) {
        }
        cases[index].line = (int)lines.line.number;
    }
    lines_release(&lines);
}

/* A list a little too long is left to the reader, which goes on to find the other errors. */
static bool guard_targets(const JsonTrail *trail, Place place, Diagnostics *diagnostics) {
    if (trail->count <= 2 * LIMIT_TARGETS || !trail->parent ||
        !name_equals(trail->parent->key, span_of("world"))) {
        return true;
    }
    report(diagnostics, place, "this list is far past the limit of %d targets", LIMIT_TARGETS);
    return false;
}

static void read_json(CaseReader *reader) {
    const Source *source = reader->source;
    const Json *json =
        json_parse_guarded(source, JSON_LENIENT, guard_targets, reader->arena, reader->diagnostics);
    if (!json) {
        return;
    }
    if (json->kind == JSON_ARRAY) {
        report(reader->diagnostics, json_place(json),
               "a case file is one object: put a list of cases under \"cases\"");
    } else if (json_member(json, "actions")) {
        report(reader->diagnostics, json_key_place(json_member(json, "actions")),
               "this is a model, not a case file; among cases, a model is named model.json or "
               "NAME.model.json");
    } else {
        const char *name = path_without_extension(reader->arena, path_last_part(source->name));
        case_reader_read(reader, json, NULL, name);
    }
}

static void report_no_cases(const CaseReader *reader) {
    const Place place = {reader->source, NO_OFFSET};
    if (reader->names.count == 0) {
        report(reader->diagnostics, place, "this file has no cases");
    } else {
        names_require(&reader->names, span_of(reader->overrides.only), "case", place,
                      reader->diagnostics);
    }
}

bool case_file_parse(Cases *cases, const Source *source, const Overrides *overrides, Models *models,
                     Arena *arena, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    Cases found = {0};
    CaseReader reader = {.source = source,
                         .overrides = overrides ? *overrides : (Overrides){0},
                         .models = models,
                         .arena = arena,
                         .diagnostics = diagnostics,
                         .cases = &found};
    (is_csv(source) ? case_reader_read_csv : read_json)(&reader);
    if (found.count == 0 && diagnostics->count == errors) {
        report_no_cases(&reader);
    }
    if (diagnostics->count > errors) {
        return false;
    }
    number_lines(found.items, found.count, source);
    if (cases->count == 0) {
        *cases = found;
        return true;
    }
    for (int index = 0; index < found.count; index++) {
        *TOOL_PUSH(arena, cases->items, cases->count) = found.items[index];
    }
    return true;
}

bool case_file_load(Cases *cases, const char *path, const Overrides *overrides, Models *models,
                    Arena *arena, Diagnostics *diagnostics) {
    const Source *source = file_read(path, arena, diagnostics);
    return source && case_file_parse(cases, source, overrides, models, arena, diagnostics);
}
