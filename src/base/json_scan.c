/* A recursive-descent check of JSON's syntax that builds nothing, and words each error for people.
 */
#include "base/json_scan.h"

#include "base/limits.h"
#include "base/number.h"

typedef struct {
    JsonScan *scan;
    char *next; /* the clean text ends in NUL and holds no other */
} Scanner;

static Place place_of(const Scanner *scanner, const char *where) {
    return (Place){scanner->scan->source, (size_t)(where - scanner->scan->clean)};
}

static bool fail_at(const Scanner *scanner, const char *where, const char *message) {
    report(scanner->scan->diagnostics, place_of(scanner, where), "%s", message);
    return false;
}

static bool fail(const Scanner *scanner, const char *message) {
    const bool curly = strncmp(scanner->next, "\xE2\x80\x9C", 3) == 0 ||
                       strncmp(scanner->next, "\xE2\x80\x9D", 3) == 0;
    if (curly || *scanner->next == '\'') {
        message = "JSON needs straight double quotes (\") here";
    } else if (*scanner->next == '\0') {
        message = "the file ends too soon; is it cut off, or a closing bracket missing?";
    } else if (strncmp(scanner->next, "/*", 2) == 0 && scanner->scan->dialect == JSON_LENIENT) {
        message = "this comment is never closed";
    }
    return fail_at(scanner, scanner->next, message);
}

size_t json_comment_length(const char *text) {
    if (text[0] == '/' && text[1] == '/') {
        return strcspn(text, "\r\n");
    }
    if (text[0] == '/' && text[1] == '*') {
        const char *end = text + 2;
        while (*end && !(end[0] == '*' && end[1] == '/')) {
            end++;
        }
        return *end ? (size_t)(end + 2 - text) : 0;
    }
    return 0;
}

/* The bytes of a comment, or of a no-break space pasted from a web page. */
static size_t lenient_space_length(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0' ? 2 : json_comment_length(text);
}

static void skip_some_space(Scanner *scanner) {
    for (;;) {
        char *next = scanner->next;
        while (*next == ' ' || *next == '\n' || *next == '\t' || *next == '\r') {
            next++;
        }
        scanner->next = next;
        const size_t length =
            scanner->scan->dialect == JSON_LENIENT ? lenient_space_length(next) : 0;
        if (length == 0) {
            return;
        }
        memset(next, ' ', length);
    }
}

static inline void skip_space(Scanner *scanner) {
    const char next = *scanner->next;
    if (next <= ' ' || next == '/' || next > '~') {
        skip_some_space(scanner);
    }
}

static bool note_offset(Scanner *scanner) {
    JsonScan *scan = scanner->scan;
    if (!scan->arena) {
        return true;
    }
    /* Only files that people write are limited: strict text is the tool's own, or short. */
    if (scan->dialect == JSON_LENIENT && scan->offset_count == LIMIT_JSON_TOKENS) {
        return fail_at(scanner, scanner->next,
                       "past the limit of 4 million keys and values in one case or state");
    }
    uint32_t *offset = ARENA_PUSH(scan->arena, scan->offsets, scan->offset_count);
    if (offset) {
        *offset = (uint32_t)(scanner->next - scan->clean);
    }
    return offset != NULL;
}

static int read_unit(const char *digits) {
    static const char hexadecimal[] = "0123456789abcdef0123456789ABCDEF";
    int unit = 0;
    for (int index = 0; index < 4; index++) {
        const char *digit = digits[index] ? strchr(hexadecimal, digits[index]) : NULL;
        if (!digit) {
            return -1;
        }
        unit = unit * 16 + (int)(digit - hexadecimal) % 16;
    }
    return unit;
}

/* 0 for an escape that is not JSON, or that cJSON would cut the string at. */
static size_t escape_length(const char *escape) {
    if (escape[1] != 'u') {
        return escape[1] && strchr("\"\\/bfnrt", escape[1]) ? 2 : 0;
    }
    const int unit = read_unit(escape + 2);
    if (unit < 0xD800 || unit > 0xDFFF) {
        return unit > 0 ? 6 : 0;
    }
    const int low = escape[6] == '\\' && escape[7] == 'u' ? read_unit(escape + 8) : -1;
    return unit < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF ? 12 : 0;
}

/* Of the run of characters that stand for themselves in a string. */
static size_t plain_length(const char *text) {
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ' && text[length] != '"' && text[length] != '\\') {
        length++;
    }
    return length;
}

static bool scan_string(Scanner *scanner) {
    char *next = scanner->next + 1;
    while (*(next += plain_length(next)) != '"') {
        if (*next == '\0' || *next == '\n' || *next == '\r') {
            return fail_at(scanner, scanner->next, "this string has no closing quote on its line");
        }
        if ((unsigned char)*next < ' ') {
            return fail_at(scanner, next,
                           "a control character in a string must be an escape, such as \\t");
        }
        const size_t length = escape_length(next);
        if (length == 0) {
            return fail_at(scanner, next,
                           "this escape names no character; write \\\\ for a backslash");
        }
        next += length;
    }
    scanner->next = next + 1;
    return true;
}

static Span word_at(const char *text) {
    size_t length = 0;
    while (is_digit(text[length]) || text[length] == '.' || text[length] == '-' ||
           text[length] == '+' || ((text[length] | ' ') >= 'a' && (text[length] | ' ') <= 'z')) {
        length++;
    }
    return (Span){text, length};
}

static const char *number_fault(Span word) {
    const char *digits = word.start + (word.start[0] == '-');
    const char *point = memchr(word.start, '.', word.length);
    double value = 0;
    if (!is_digit(digits[0]) || (point && !is_digit(point[1]))) {
        return "write a number as in 0.5 or -2, with digits on both sides of the point";
    }
    if (digits[0] == '0' && is_digit(digits[1])) {
        return "a number cannot start with an extra 0";
    }
    return number_parse(word, &value) ? NULL : "this is not a number, or is too large for one";
}

static bool is_literal(Span word, const char *literal) {
    return word.length == strlen(literal) && memcmp(word.start, literal, word.length) == 0;
}

static bool scan_word(Scanner *scanner) {
    const Span word = word_at(scanner->next);
    if (word.length == 0) {
        return fail(scanner, "expected a value");
    }
    if (is_digit(word.start[0]) || strchr("+-.", word.start[0])) {
        const char *fault = number_fault(word);
        if (fault) {
            return fail(scanner, fault);
        }
        /* cJSON reads only 63 characters of a number, so it gets a stand-in. */
        memset(scanner->next, ' ', word.length);
        *scanner->next = '0';
    } else if (!is_literal(word, "true") && !is_literal(word, "false") &&
               !is_literal(word, "null")) {
        if (scanner->scan->dialect != JSON_LENIENT ||
            (!name_equals(word, span_of("true")) && !name_equals(word, span_of("false")))) {
            return fail(scanner, "expected a value; text needs double quotes around it");
        }
        memcpy(scanner->next, word.length == 4 ? "true" : "false", word.length);
    }
    scanner->next += word.length;
    return true;
}

static bool scan_key(Scanner *scanner, Span *key) {
    const char *quote = scanner->next;
    if (*scanner->next != '"') {
        return fail(scanner,
                    is_digit(*scanner->next)
                        ? "expected a key in double quotes; decimals take a point, as in 0.5"
                        : "expected a key in double quotes");
    }
    if (!note_offset(scanner) || !scan_string(scanner)) {
        return false;
    }
    *key = (Span){quote + 1, (size_t)(scanner->next - quote) - 2};
    skip_space(scanner);
    if (*scanner->next != ':') {
        return fail(scanner, "expected ':' after the key");
    }
    scanner->next++;
    skip_space(scanner);
    return true;
}

static bool scan_value(Scanner *scanner, JsonTrail *trail, int depth);

static bool scan_separator(Scanner *scanner, char closer) {
    skip_space(scanner);
    if (*scanner->next != ',') {
        return *scanner->next == closer ||
               fail(scanner, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
    }
    char *comma = scanner->next++;
    skip_space(scanner);
    if (*scanner->next != closer) {
        return true;
    }
    *comma = ' ';
    return scanner->scan->dialect == JSON_LENIENT ||
           fail_at(scanner, comma, "a comma with nothing after it");
}

static bool admit_item(const Scanner *scanner, JsonTrail *trail) {
    trail->count++;
    trail->tokens = scanner->scan->offset_count;
    return !scanner->scan->guard || scanner->scan->guard(trail, place_of(scanner, scanner->next),
                                                         scanner->scan->diagnostics);
}

/* The text has been scanned before, so its brackets and quotes are known to pair up. */
static bool pass_over_list(Scanner *scanner) {
    char *const first = scanner->next + 1;
    char *next = first;
    for (int depth = 1; depth > 0; next++) {
        if (*next == '"') {
            while (*++next != '"') {
                next += *next == '\\';
            }
        }
        depth += (*next == '[') - (*next == ']');
    }
    scanner->scan->passed_over = (Span){first, (size_t)(next - 1 - first)};
    scanner->next = next;
    return true;
}

static bool is_long_list(const Scanner *scanner, const JsonTrail *trail, int depth) {
    const JsonScan *scan = scanner->scan;
    return depth == 1 && *scanner->next == '[' && scan->long_key && !scan->passed_over.start &&
           name_equals(trail->key, span_of(scan->long_key));
}

static bool scan_items(Scanner *scanner, JsonTrail *trail, int depth) {
    const char closer = *scanner->next == '{' ? '}' : ']';
    if (depth >= LIMIT_JSON_DEPTH) {
        return fail(scanner, "nested too deeply; the limit is 64 levels of nesting");
    }
    scanner->next++;
    skip_space(scanner);
    while (*scanner->next != closer) {
        JsonTrail item = {.parent = trail, .key = span_of("")};
        if (!admit_item(scanner, trail) || (closer == '}' && !scan_key(scanner, &item.key)) ||
            !scan_value(scanner, &item, depth + 1) || !scan_separator(scanner, closer)) {
            return false;
        }
    }
    scanner->next++;
    return true;
}

static bool scan_value(Scanner *scanner, JsonTrail *trail, int depth) {
    if (!note_offset(scanner)) {
        return false;
    }
    if (is_long_list(scanner, trail, depth)) {
        return pass_over_list(scanner);
    }
    if (*scanner->next == '{' || *scanner->next == '[') {
        return scan_items(scanner, trail, depth);
    }
    return *scanner->next == '"' ? scan_string(scanner) : scan_word(scanner);
}

bool json_scan_value(JsonScan *scan, size_t *offset) {
    Scanner scanner = {scan, scan->clean + *offset};
    const bool valid = scan_value(&scanner, &(JsonTrail){.key = span_of("")}, 0);
    *offset = (size_t)(scanner.next - scan->clean);
    return valid;
}

bool json_scan_file(JsonScan *scan) {
    const Span text = scan->source->text;
    if (scan->dialect == JSON_LENIENT) {
        memset(scan->clean, ' ', text.length - span_skip_byte_order_mark(text).length);
    }
    Scanner scanner = {scan, scan->clean};
    skip_space(&scanner);
    if (*scanner.next == '\0') {
        return fail_at(&scanner, scanner.next, "the file is empty; expected JSON");
    }
    if (!scan_value(&scanner, &(JsonTrail){.key = span_of("")}, 0)) {
        return false;
    }
    skip_space(&scanner);
    return *scanner.next == '\0' || fail(&scanner, "more text follows the end of the JSON");
}
