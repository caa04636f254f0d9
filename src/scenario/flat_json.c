#include "scenario/flat_json.h"

#include "base/json.h"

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

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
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

static bool scan_member(Scanner *scanner, Span *key, Span *value) {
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
    if (first == '"') {
        return scan_string(scanner, value);
    }
    return first == '[' || first == '{' ? scan_nested(scanner, value) : scan_bare(scanner, value);
}

static Span *doubled(const Span *spans, int count, int capacity, Arena *arena) {
    Span *larger = ARENA_NEW(arena, Span, capacity);
    return count > 0 ? memcpy(larger, spans, (size_t)count * sizeof *spans) : larger;
}

static bool scan_members(Scanner *scanner, FlatObject *object) {
    for (int capacity = 0; !take(scanner, '}'); object->count++) {
        if (object->count == capacity) {
            capacity = capacity > 0 ? 2 * capacity : FIRST_CAPACITY;
            object->keys = doubled(object->keys, object->count, capacity, scanner->arena);
            object->values = doubled(object->values, object->count, capacity, scanner->arena);
        }
        if (!scan_member(scanner, &object->keys[object->count], &object->values[object->count])) {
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
