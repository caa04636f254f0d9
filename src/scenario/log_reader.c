/* Streams a log's rows. JSON Lines has a scanner of its own, because building a tree for each line
 * would take longer than all else that is done with the row. */
#include "scenario/log_row.h"

#include "platform/file.h"
#include "platform/path.h"
#include "scenario/csv.h"

enum { FIRST_CAPACITY = 16 };

static const char cut_off[] = "this row is cut off";

typedef struct {
    const char *next, *end;
    Arena *arena;
    const char *fault;
} Scanner;

static bool fail(Scanner *scanner, const char *fault) {
    scanner->fault = scanner->next == scanner->end ? cut_off : fault;
    return false;
}

/* The next character that is not a space, or 0 at the end. */
static char peek(Scanner *scanner) {
    for (; scanner->next < scanner->end; scanner->next++) {
        if (*scanner->next != ' ' && *scanner->next != '\t') {
            return *scanner->next;
        }
    }
    return '\0';
}

static bool take(Scanner *scanner, char wanted) {
    const bool found = peek(scanner) == wanted;
    scanner->next += found;
    return found;
}

static bool skip_string(Scanner *scanner, bool *has_escapes) {
    const char *next = scanner->next + 1;
    for (; next < scanner->end && *next != '"'; next++) {
        if (*next == '\\' && next + 1 < scanner->end) {
            *has_escapes = true;
            next++;
        }
    }
    scanner->next = next + (next < scanner->end);
    return next < scanner->end || fail(scanner, cut_off);
}

static bool decode_string(Scanner *scanner, Span quoted, Span *text) {
    Diagnostics faults = {.arena = scanner->arena};
    const Source source = {
        "", {arena_copy_text(scanner->arena, quoted.start, quoted.length), quoted.length}};
    const Json *json = json_parse(&source, JSON_STRICT, scanner->arena, &faults);
    if (!json) {
        scanner->fault = faults.entries[0].error.message;
        return false;
    }
    *text = span_of(json->text);
    return true;
}

static bool scan_string(Scanner *scanner, Span *text) {
    const char *start = scanner->next;
    bool has_escapes = false;
    if (!skip_string(scanner, &has_escapes)) {
        return false;
    }
    const Span quoted = {start, (size_t)(scanner->next - start)};
    *text = (Span){quoted.start + 1, quoted.length - 2};
    return !has_escapes || decode_string(scanner, quoted, text);
}

/* Whoever wants the value parses it, so here it is enough to find its end. */
static bool scan_nested(Scanner *scanner, Span *text) {
    const char *start = scanner->next;
    int depth = 0;
    do {
        const char character = peek(scanner);
        bool has_escapes = false;
        if (character == '\0' || (character == '"' && !skip_string(scanner, &has_escapes))) {
            return fail(scanner, cut_off);
        }
        depth += (character == '[' || character == '{') - (character == ']' || character == '}');
        scanner->next += character != '"';
    } while (depth > 0);
    *text = (Span){start, (size_t)(scanner->next - start)};
    return true;
}

static bool is_word(Span text, const char *word, size_t length) {
    return text.length == length && memcmp(text.start, word, length) == 0;
}

static bool ends_bare_value(char character) {
    return character <= ',' ? character != '+' : character == '}';
}

static bool scan_bare(Scanner *scanner, Span *text) {
    const char *start = scanner->next;
    const char *next = start;
    while (next < scanner->end && !ends_bare_value(*next)) {
        next++;
    }
    scanner->next = next;
    *text = (Span){start, (size_t)(next - start)};
    if (is_word(*text, "null", 4)) {
        text->length = 0;
        return true;
    }
    return (next > start && (is_digit(*start) || *start == '-')) || is_word(*text, "true", 4) ||
           is_word(*text, "false", 5) || name_equals(*text, span_of("true")) ||
           name_equals(*text, span_of("false")) ||
           fail(scanner, "expected a number, true, false, null or text in quotes");
}

static bool scan_member(Scanner *scanner, Span *key, Span *value, bool *is_list) {
    if (peek(scanner) != '"') {
        return fail(scanner, "expected a key in quotes; is there a decimal comma before it?");
    }
    if (!scan_string(scanner, key)) {
        return false;
    }
    if (!take(scanner, ':')) {
        return fail(scanner, "expected \":\" after a key");
    }
    const char first = peek(scanner);
    *is_list = first == '[';
    if (first == '"') {
        return scan_string(scanner, value);
    }
    return first == '[' || first == '{' ? scan_nested(scanner, value) : scan_bare(scanner, value);
}

static void *enlarged(const void *items, size_t size, int count, int capacity, Arena *arena) {
    void *larger = arena_allocate(arena, (size_t)capacity, size);
    return count > 0 ? memcpy(larger, items, (size_t)count * size) : larger;
}

static void make_room(FlatObject *object, int capacity, Arena *arena) {
    object->keys = enlarged(object->keys, sizeof(Span), object->count, capacity, arena);
    object->values = enlarged(object->values, sizeof(Span), object->count, capacity, arena);
    object->is_list = enlarged(object->is_list, sizeof(bool), object->count, capacity, arena);
}

static bool scan_members(Scanner *scanner, FlatObject *object) {
    for (int capacity = 0; !take(scanner, '}'); object->count++) {
        if (object->count == capacity) {
            capacity = capacity > 0 ? 2 * capacity : FIRST_CAPACITY;
            make_room(object, capacity, scanner->arena);
        }
        if (!scan_member(scanner, &object->keys[object->count], &object->values[object->count],
                         &object->is_list[object->count])) {
            return false;
        }
        if (!take(scanner, ',') && peek(scanner) != '}') {
            return fail(scanner, "expected \",\" or \"}\" after a value");
        }
    }
    return true;
}

const char *flat_json_scan(FlatObject *object, Span line, Arena *arena) {
    Scanner scanner = {line.start, line.start + line.length, arena, NULL};
    *object = (FlatObject){0};
    if (text_find_invalid(line) < line.length) {
        return "this is not UTF-8 text; save the file as UTF-8";
    }
    if (!take(&scanner, '{')) {
        return "a row of JSON Lines must be one object, on a line of its own";
    }
    if (!scan_members(&scanner, object)) {
        return scanner.fault;
    }
    return peek(&scanner) == '\0' ? NULL : "there is more on this line after the row's \"}\"";
}

struct LogReader {
    Arena arena;
    const char *name;
    FILE *stream;
    LineReader lines;
    CsvReader *csv; /* NULL for JSON Lines */
    LogRow row;
    Arena row_arena, key_arena;
    Buffer place_name;
    Source place_source;
};

Place log_place(LogReader *reader) {
    reader->place_name.length = 0;
    BUFFER_JOIN(&reader->place_name, reader->name, ":",
                number_shortest((double)reader->row.line).text);
    reader->place_source.name = buffer_string(&reader->place_name);
    return (Place){&reader->place_source, NO_OFFSET};
}

static Place file_place(LogReader *reader) {
    reader->place_source.name = reader->name;
    return (Place){&reader->place_source, NO_OFFSET};
}

static void keep_keys(LogReader *reader, const Span *keys, int count) {
    arena_reset(&reader->key_arena);
    Span *kept = ARENA_COPY(&reader->key_arena, Span, keys, count);
    for (int index = 0; index < count; index++) {
        kept[index].start =
            arena_copy_text(&reader->key_arena, keys[index].start, keys[index].length);
    }
    reader->row.keys = kept;
    reader->row.count = count;
    reader->row.shape++;
}

static bool has_same_keys(const LogRow *row, const FlatObject *object) {
    bool same = row->shape > 0 && row->count == object->count;
    for (int index = 0; same && index < object->count; index++) {
        same = span_equals(row->keys[index], object->keys[index]);
    }
    return same;
}

/* Leaves out empty lines and comments. */
static bool next_json_line(LineReader *lines) {
    while (lines_next(lines)) {
        const Span text = span_trim(lines->line.text);
        if (text.length > 0 && (text.length < 2 || memcmp(text.start, "//", 2) != 0)) {
            return true;
        }
    }
    return false;
}

static bool knows_column(const void *context, Span name) {
    (void)context;
    const int kind = log_column_find(name);
    return kind >= 0 && kind < LOG_REQUIRED_COUNT;
}

static bool read_header(LogReader *reader, Diagnostics *diagnostics) {
    reader->csv = csv_open(&reader->lines);
    const CsvRow *header = csv_read_header(reader->csv, knows_column, NULL);
    if (!header) {
        report(diagnostics, file_place(reader), "%s",
               reader->lines.fault ? reader->lines.fault
                                   : "this is not a log: it has neither a CSV header with time, "
                                     "npc and action, nor a JSON object on each line");
        return false;
    }
    reader->row.line = header->line;
    if (header->fault) {
        report(diagnostics, log_place(reader), "%s", header->fault);
        return false;
    }
    keep_keys(reader, header->cells, header->count);
    return true;
}

static bool start_reading(LogReader *reader, Diagnostics *diagnostics) {
    if (!next_json_line(&reader->lines)) {
        report(diagnostics, file_place(reader), "%s",
               reader->lines.fault ? reader->lines.fault : "this log is empty");
        return false;
    }
    lines_repeat(&reader->lines);
    const char first = span_trim(reader->lines.line.text).start[0];
    if (first == '[' && !path_ends_with(reader->name, ".csv")) {
        report(diagnostics, file_place(reader),
               "a log is not one JSON list: write each row as an object on a line of its own");
        return false;
    }
    return first == '{' || path_ends_with(reader->name, ".jsonl") ||
           read_header(reader, diagnostics);
}

LogReader *log_open(const char *path, Diagnostics *diagnostics) {
    FILE *stream = file_open(path, diagnostics);
    if (!stream) {
        return NULL;
    }
    LogReader *reader = arena_create_owner(tool_allocator, sizeof *reader);
    reader->name = arena_text(&reader->arena, file_display_name(path));
    reader->stream = stream;
    reader->lines = lines_from_stream(stream);
    reader->row_arena = reader->key_arena = tool_arena();
    reader->place_name = tool_buffer();
    if (!start_reading(reader, diagnostics)) {
        log_close(reader);
        return NULL;
    }
    return reader;
}

void log_close(LogReader *reader) {
    if (reader->csv) {
        csv_close(reader->csv);
    }
    lines_release(&reader->lines);
    file_close(reader->stream);
    buffer_release(&reader->place_name);
    arena_release(&reader->row_arena);
    arena_release(&reader->key_arena);
    arena_release(&reader->arena);
}

static const char *check_width(LogReader *reader, const CsvRow *row) {
    const int width = reader->row.count;
    if (row->count < width) {
        return arena_format(&reader->row_arena, "this row is cut off: it has %d of %d cells",
                            row->count, width);
    }
    for (int column = width; column < row->count; column++) {
        if (row->cells[column].length > 0) {
            return arena_format(&reader->row_arena,
                                "this row has %d cells, and the header %d; does a number have a "
                                "decimal comma?",
                                row->count, width);
        }
    }
    return NULL;
}

/* `2.` is a number, but at the very end of a file it is the start of a longer one. */
static const char *check_end(const CsvRow *row) {
    const Span last = row->cells[row->count - 1];
    const size_t digits = last.length - 1;
    double number = 0;
    const bool cut = !row->ended && last.length > 1 && strchr(".,", last.start[digits]) &&
                     number_parse((Span){last.start, digits}, &number);
    return cut ? "this row is cut off: the log ends in the middle of a number" : NULL;
}

static bool read_csv(LogReader *reader, const char **fault) {
    const CsvRow *row = csv_read_row(reader->csv);
    if (row) {
        reader->row.cells = row->cells;
        reader->row.line = row->line;
        reader->row.ended = row->ended;
        *fault = row->fault ? row->fault : check_width(reader, row);
        *fault = *fault ? *fault : check_end(row);
    }
    return row != NULL;
}

static bool is_spaced(Span line) {
    const char *colon = memchr(line.start, ':', line.length);
    return colon && span_starts_with(span_skip(line, (size_t)(colon - line.start)), ": ");
}

static bool read_json(LogReader *reader, const char **fault) {
    if (!next_json_line(&reader->lines)) {
        return false;
    }
    FlatObject object;
    *fault = flat_json_scan(&object, reader->lines.line.text, &reader->row_arena);
    if (!*fault && !has_same_keys(&reader->row, &object)) {
        keep_keys(reader, object.keys, object.count);
    }
    reader->row.cells = object.values;
    reader->row.is_list = object.is_list;
    reader->row.spaced = is_spaced(reader->lines.line.text);
    reader->row.line = reader->lines.line.number;
    reader->row.ended = reader->lines.line.ended;
    return true;
}

bool log_is_cut_short(const LogReader *reader) {
    return reader->lines.fault != NULL;
}

const LogRow *log_read(LogReader *reader, Diagnostics *diagnostics) {
    const char *fault = NULL;
    arena_reset(&reader->row_arena);
    if (!(reader->csv ? read_csv : read_json)(reader, &fault)) {
        if (reader->lines.fault) {
            report(diagnostics, file_place(reader), "cannot read past line %lld: %s",
                   (long long)reader->lines.line.number, reader->lines.fault);
        }
        return NULL;
    }
    reader->row.broken = fault != NULL;
    if (fault) {
        report(diagnostics, log_place(reader), "%s", fault);
    }
    return &reader->row;
}

const LogRow *log_row(const LogReader *reader) {
    return &reader->row;
}

bool log_has_header(const LogReader *reader) {
    return reader->csv != NULL;
}

const char *log_settle_decimal(LogReader *reader, int column) {
    return reader->csv ? csv_settle_decimal(reader->csv, column) : NULL;
}

/* In JSON Lines a row with a state needs no action. */
static bool has_required_keys(const LogReader *reader) {
    const LogRow *row = &reader->row;
    unsigned seen = 0;
    for (int column = 0; column < row->count; column++) {
        const int kind = log_column_find(row->keys[column]);
        if (kind == LOG_STATE && !reader->csv) {
            seen |= 1U << LOG_ACTION;
        } else if (kind >= 0 && kind < LOG_REQUIRED_COUNT) {
            seen |= 1U << kind;
        }
    }
    return seen == (1U << LOG_REQUIRED_COUNT) - 1;
}

bool path_is_log(const char *path) {
    if (path_ends_with(path, ".jsonl") || path_ends_with(path, ".ndjson")) {
        return true;
    }
    if (strcmp(path, "-") == 0 || !path_is_regular_file(path)) {
        return false;
    }
    Arena arena = tool_arena();
    Diagnostics ignored = {.arena = &arena};
    LogReader *reader = log_open(path, &ignored);
    bool is_log = false;
    if (reader) {
        is_log = (reader->csv || log_read(reader, &ignored)) && has_required_keys(reader);
        log_close(reader);
    }
    arena_release(&arena);
    return is_log;
}
