/* Opens a case file in either format, and goes through its cases. */
#include "scenario/case_reader.h"

#include "base/limits.h"
#include "platform/file.h"
#include "platform/path.h"
#include "scenario/codec.h"
#include "scenario/csv.h"

/* Standard input and pipes have no extension to go by. */
bool case_file_is_csv(const Source *source) {
    if (path_ends_with(source->name, ".csv") || path_ends_with(source->name, ".json")) {
        return path_ends_with(source->name, ".csv");
    }
    const Span text = span_trim(span_skip_byte_order_mark(source->text));
    return text.length > 0 && !strchr("{[/", text.start[0]);
}

CaseReader *case_reader_open(const Source *source, const Overrides *overrides, Models *models,
                             Arena *keep, Diagnostics *diagnostics) {
    CaseReader *reader = arena_create_owner(tool_allocator, sizeof *reader);
    *reader = (CaseReader){.own = reader->own,
                           .source = source,
                           .overrides = overrides ? *overrides : (Overrides){0},
                           .models = models,
                           .keep = keep,
                           .diagnostics = diagnostics,
                           .names = case_names_make(),
                           .model_key = tool_buffer(),
                           .lines = lines_from_text(source->text)};
    const int errors = diagnostics->count;
    (case_file_is_csv(source) ? case_sheet_open : case_json_open)(reader);
    reader->failed = diagnostics->count > errors;
    return reader;
}

void case_reader_stop_keeping(CaseReader *reader) {
    reader->keep = NULL;
}

void case_reader_close(CaseReader *reader) {
    case_sheet_close(reader);
    case_json_close(reader);
    case_names_release(&reader->names);
    buffer_release(&reader->model_key);
    lines_release(&reader->lines);
    arena_release(&reader->own);
}

static void report_no_cases(const CaseReader *reader) {
    const Place place = {reader->source, NO_OFFSET};
    if (reader->names.count == 0) {
        report(reader->diagnostics, place, "this file has no cases");
    } else {
        case_names_report_unknown(&reader->names, reader->overrides.only, place,
                                  reader->diagnostics);
    }
}

static int line_at(LineReader *lines, size_t offset) {
    while (lines->offset <= offset && lines_next(lines)) {
    }
    return (int)lines->line.number;
}

/* Reads one row or object, which may or may not be a wanted case. False at the end. */
static bool advance(CaseReader *reader) {
    const int errors = reader->diagnostics->count;
    reader->subject.model = NULL;
    reader->passed_over = false;
    bool more = (reader->sheet ? case_sheet_advance : case_json_advance)(reader);
    if (reader->names.count > LIMIT_CASES) {
        report(reader->diagnostics, (Place){reader->source, NO_OFFSET}, TOO_MANY_CASES);
        more = false;
    }
    reader->failed |= reader->diagnostics->count > errors;
    /* Errors may lie in the same arena. */
    if (reader->passed_over && !reader->failed) {
        arena_rewind(reader->arena, &reader->before);
    }
    return more;
}

const Case *case_reader_next(CaseReader *reader) {
    while (!reader->ended && advance(reader)) {
        if (reader->subject.model && !reader->failed) {
            reader->subject.line = line_at(&reader->lines, reader->subject.place.offset);
            reader->has_given = true;
            return &reader->subject;
        }
    }
    if (!reader->ended && !reader->has_given && !reader->failed) {
        report_no_cases(reader);
        reader->failed = true;
    }
    reader->ended = true;
    return NULL;
}

Cases case_file_salvage(const Source *source, const Overrides *overrides, Models *models,
                        Arena *arena) {
    Diagnostics ignored = {.arena = arena};
    Cases cases = {0};
    CaseReader *reader = case_reader_open(source, overrides, models, arena, &ignored);
    for (; !reader->failed && advance(reader); reader->failed = false) {
        if (reader->subject.model && !reader->failed) {
            *TOOL_PUSH(arena, cases.items, cases.count) = reader->subject;
        }
    }
    case_reader_close(reader);
    return cases;
}

void checked_cases_open(CheckedCases *cases, const Source *source, const Overrides *overrides,
                        Models *models, Diagnostics *diagnostics) {
    enum { MOST_KEPT = 12000 };
    *cases = (CheckedCases){.arena = tool_arena()};
    CaseReader *reader = case_reader_open(source, overrides, models, &cases->arena, diagnostics);
    for (const Case *subject; (subject = case_reader_next(reader));) {
        cases->snapshots += case_kind(subject) == CASE_SNAPSHOT;
        if (++cases->count <= MOST_KEPT) {
            *TOOL_PUSH(&cases->arena, cases->kept.items, cases->kept.count) = *subject;
        } else {
            case_reader_stop_keeping(reader);
        }
    }
    if (reader->failed) {
        cases->count = cases->snapshots = 0;
    }
    case_reader_close(reader);
    if (cases->count != cases->kept.count) {
        arena_release(&cases->arena);
        cases->kept = (Cases){0};
    }
    if (cases->count > MOST_KEPT) {
        cases->reader = case_reader_open(source, overrides, models, NULL, diagnostics);
    }
}

const Case *checked_cases_next(CheckedCases *cases) {
    if (cases->reader) {
        return case_reader_next(cases->reader);
    }
    return cases->next < cases->kept.count ? &cases->kept.items[cases->next++] : NULL;
}

void checked_cases_close(CheckedCases *cases) {
    if (cases->reader) {
        case_reader_close(cases->reader);
    }
    arena_release(&cases->arena);
}

static bool is_plausible_sheet(const Source *source) {
    LineReader lines = lines_from_text(source->text);
    CsvReader *csv = csv_open(&lines);
    const CsvRow *header = csv_read_header(csv, case_column_is_known, NULL);
    const bool is_plausible =
        header && !header->fault && case_header_is_plausible(NULL, header->cells, header->count);
    csv_close(csv);
    lines_release(&lines);
    return is_plausible;
}

static bool is_plausible_json(const Source *source, Arena *arena, Diagnostics *ignored) {
    JsonFile file;
    if (!json_file_open(&file, source, NULL, arena, ignored)) {
        return false;
    }
    size_t offset = json_file_seek(&file, 0);
    const Json *json = json_file_read(&file, &offset, "cases", arena, ignored);
    return json && json->count > 0 && case_object_is_plausible(json);
}

bool case_file_is_plausible(const Source *source, const char *model_path) {
    Arena arena = tool_arena();
    Diagnostics ignored = {.arena = &arena};
    bool is_plausible = false;
    if (!case_file_is_csv(source)) {
        is_plausible = is_plausible_json(source, &arena, &ignored);
    } else if (!(is_plausible = is_plausible_sheet(source))) {
        /* A table of inputs alone shows what it is only to its model. */
        Models models = models_make();
        CaseReader *reader =
            case_reader_open(source, &(Overrides){.model = model_path}, &models, NULL, &ignored);
        is_plausible = !reader->failed && advance(reader) && !reader->failed;
        case_reader_close(reader);
        models_release(&models);
    }
    arena_release(&arena);
    return is_plausible;
}

bool case_file_parse(Cases *cases, const Source *source, const Overrides *overrides, Models *models,
                     Arena *arena, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    const int before = cases->count;
    CaseReader *reader = case_reader_open(source, overrides, models, arena, diagnostics);
    for (const Case *subject; (subject = case_reader_next(reader));) {
        *TOOL_PUSH(arena, cases->items, cases->count) = *subject;
    }
    case_reader_close(reader);
    cases->count = diagnostics->count == errors ? cases->count : before;
    return diagnostics->count == errors;
}

bool case_file_load(Cases *cases, const char *path, const Overrides *overrides, Models *models,
                    Arena *arena, Diagnostics *diagnostics) {
    const Source *source = file_read(path, arena, diagnostics);
    return source && case_file_parse(cases, source, overrides, models, arena, diagnostics);
}
