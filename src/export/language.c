#include "export/language.h"

#include "base/number.h"
#include "platform/embed.h"

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <utf8proc.h>

EMBED(table_of_c, "src/export/languages/c.txt");
EMBED(table_of_csharp, "src/export/languages/csharp.txt");
EMBED(table_of_gdscript, "src/export/languages/gdscript.txt");
EMBED(table_of_javascript, "src/export/languages/javascript.txt");
EMBED(table_of_lua, "src/export/languages/lua.txt");
EMBED(common_table, "src/export/languages/common.txt");

static const struct {
    const char *name, *table;
} tables[] = {{"h", table_of_c},
              {"cs", table_of_csharp},
              {"gd", table_of_gdscript},
              {"mjs", table_of_javascript},
              {"lua", table_of_lua}};

/* ---- Tables ---- */

const char *language_find(const Language *language, const char *key) {
    const int number = names_find(&language->keys, span_of(key));
    return number < 0 || !language->templates ? NULL : language->templates[number];
}

void language_define(Language *language, const char *key, const char *text) {
    int count = language->keys.count;
    const int number = count > 0 ? names_find(&language->keys, span_of(key)) : -1;
    if (number >= 0) {
        language->templates[number] = text;
        return;
    }
    *TOOL_PUSH(language->arena, language->templates, count) = text;
    names_add(&language->keys, language->arena, key);
}

static const char *copy_of(const Language *language, Span text) {
    return arena_copy_text(language->arena, text.start, text.length);
}

/* Gives what follows the line of dashes. */
static const char *read_table(Language *language, const char *text) {
    const char *key = "";
    for (; *text && *text != '-'; text = strchr(text, '\n') + 1) {
        const Span line = {text, strcspn(text, "\n")};
        const size_t equals = span_find(line, " =");
        if (*text == '|') {
            const char *before = language_find(language, key);
            assert(before); /* a table starts with a key */
            language_define(language, key,
                            arena_format(language->arena, "%s%s%.*s", before, *before ? "\n" : "",
                                         SPAN_ARGUMENTS(span_skip(line, 1))));
        } else if (*text != '#' && equals < line.length) {
            key = copy_of(language, (Span){text, equals});
            language_define(language, key,
                            copy_of(language, span_trim(span_skip(line, equals + 2))));
        }
    }
    return *text ? strchr(text, '\n') + 1 : text;
}

Language language_load(const char *name, Arena *arena) {
    Language language = {arena, .keys.exact = true};
    read_table(&language, common_table);
    for (int index = 0; index < COUNT_OF(tables); index++) {
        if (strcmp(name, tables[index].name) == 0) {
            language.frame = read_table(&language, tables[index].table);
        }
    }
    assert(language.frame);
    language.is_typed = language_find(&language, "type.num") != NULL;
    return language;
}

bool language_lists(const Language *language, const char *key, const char *word) {
    const char *list = language_find(language, key);
    const size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at++) {
        if ((at == list || at[-1] <= ' ') && at[length] <= ' ') {
            return true;
        }
    }
    return false;
}

/* ---- Templates ---- */

bool code_is_atom(const char *code) {
    int depth = 0;
    bool in_string = false;
    for (const char *at = code; *at; at++) {
        in_string ^= *at == '"';
        at += in_string && *at == '\\';
        depth += in_string ? 0 : (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (*at == ' ' && depth == 0 && !in_string) {
            return false;
        }
    }
    return *code != '-' && *code != '!';
}

static void append_indented(Buffer *output, const char *text) {
    const char *so_far = buffer_string(output);
    size_t start = output->length;
    while (strchr(text, '\n') && start > 0 && so_far[start - 1] != '\n') {
        start--;
    }
    const size_t width = strspn(so_far + start, " \t");
    const char blank = so_far[start];
    for (; *text; text++) {
        buffer_character(output, *text);
        if (*text == '\n' && text[1] != '\n') {
            buffer_repeat(output, blank, width);
        }
    }
}

void language_expand(const Language *language, const char *template, const char *const *arguments,
                     Buffer *output) {
    for (const char *at = template; *at; at++) {
        if (*at == '$' && is_digit(at[1])) {
            append_indented(output, arguments[*++at - '1']);
        } else if (*at == '$' && at[1] == '(') {
            const char *argument = arguments[at[2] - '1'];
            const bool is_bare = code_is_atom(argument);
            BUFFER_JOIN(output, is_bare ? "" : "(", argument, is_bare ? "" : ")");
            at += 3;
        } else if (*at == '$' && at[1] == '{') {
            const Span name = {at + 2, strcspn(at + 2, "}")};
            const int number = names_find(&language->keys, name);
            append_indented(output, number < 0 ? "" : language->templates[number]);
            at += name.length + 2;
        } else {
            buffer_character(output, *at);
        }
    }
}

const char *language_fill(const Language *language, const char *key, const char *const *arguments) {
    const char *template = language_find(language, key);
    Buffer text = tool_buffer();
    language_expand(language, template ? template : "", arguments, &text);
    return buffer_finish(&text, language->arena);
}

/* ---- Literals ---- */

/* Such a decimal is a whole number over a power of ten, both of them exact, so that even a careless
 * parser reads it right. */
static bool is_short_decimal(const char *text) {
    text += strspn(text, "-0.");
    return !strchr(text, 'e') && strlen(text) - (strchr(text, '.') != NULL) <= DBL_DIG;
}

static const char *as_power_of_two(const Language *language, double number) {
    int exponent = 0;
    double digits = ldexp(frexp(number, &exponent), DBL_MANT_DIG);
    for (exponent -= DBL_MANT_DIG; fmod(digits, 2) == 0; exponent++) {
        digits /= 2;
    }
    return FILL(language, "long_number", arena_format(language->arena, "%lld", (long long)digits),
                arena_format(language->arena, "%d", exponent));
}

const char *language_number(const Language *language, double number) {
    if (!isfinite(number)) {
        return arena_format(language->arena, "%s%s", number < 0 ? "-" : "",
                            language_find(language, isnan(number) ? "nan" : "infinity"));
    }
    const NumberText shortest = number_shortest(number);
    if (!is_short_decimal(shortest.text) && language_find(language, "long_number")) {
        return as_power_of_two(language, number);
    }
    return arena_format(language->arena, "%s%s", shortest.text,
                        strpbrk(shortest.text, ".e") ? "" : ".0");
}

/* Left out are quotes and backslashes, and what may start a trigraph, an interpolation or a tag, or
 * end a comment. */
static bool is_harmless(int character) {
    return character >= ' ' && character < 0x7F && !strchr("\"\\`?$<*", character);
}

static void append_escape(const Language *language, int code, Buffer *output) {
    const char *style = language_find(language, "escapes");
    if (strcmp(style, "octal") == 0) {
        buffer_format(output, "\\%03o", (unsigned)code);
    } else if (strcmp(style, "decimal") == 0) {
        buffer_format(output, "\\%03d", code);
    } else if (code <= 0xFFFF) {
        buffer_format(output, "\\u%04x", (unsigned)code);
    } else {
        const unsigned above = (unsigned)code - 0x10000;
        buffer_format(output, "\\u%04x\\u%04x", 0xD800 + (above >> 10), 0xDC00 + (above & 0x3FF));
    }
}

const char *language_string(const Language *language, const char *text) {
    const bool has_bytes = strcmp(language_find(language, "escapes"), "utf16") != 0;
    Buffer literal = tool_buffer();
    buffer_character(&literal, '"');
    while (*text) {
        utf8proc_int32_t code = (unsigned char)*text;
        const utf8proc_ssize_t length =
            has_bytes ? 1 : utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        assert(length > 0); /* a model is valid UTF-8 */
        if (is_harmless(code)) {
            buffer_character(&literal, *text);
        } else if (code == '"' || code == '\\') {
            buffer_text(&literal, code == '"' ? "\\\"" : "\\\\");
        } else {
            append_escape(language, code, &literal);
        }
        text += length;
    }
    buffer_character(&literal, '"');
    return buffer_finish(&literal, language->arena);
}

const char *comment_text(const char *text, Arena *arena) {
    Buffer comment = tool_buffer();
    while (*text) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        const utf8proc_category_t category = utf8proc_category(code);
        const bool is_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
        if (length > 0 && (is_harmless(code) || is_letter)) {
            buffer_append(&comment, text, (size_t)length);
        } else {
            buffer_character(&comment, '_');
        }
        text += length > 0 ? length : 1;
    }
    return buffer_finish(&comment, arena);
}

/* ---- Names ---- */

/* 0 unless it is a letter or a digit, or a Latin letter with an accent. */
static char as_ascii(utf8proc_int32_t code) {
    utf8proc_int32_t parts[8] = {0};
    int boundary = 0;
    utf8proc_decompose_char(code, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, &boundary);
    return (char)(*parts < 0x80 && isalnum(*parts) ? *parts : 0);
}

const char *words_of(const char *text, ForeignLetters foreign, Arena *arena) {
    enum { LONGEST = 80 };
    Buffer words = tool_buffer();
    bool starts_word = false;
    char before = 0;
    while (*text && words.length < LONGEST) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        const utf8proc_category_t category = utf8proc_category(code);
        const char letter = as_ascii(code);
        const bool is_foreign =
            !letter && foreign != FOREIGN_DROPPED && category >= UTF8PROC_CATEGORY_LU &&
            (category <= UTF8PROC_CATEGORY_MC || category == UTF8PROC_CATEGORY_SO);
        const bool is_kept =
            is_foreign && foreign == FOREIGN_KEPT && code <= 0xFFFF &&
            category <= (words.length > 0 ? UTF8PROC_CATEGORY_MC : UTF8PROC_CATEGORY_LO);
        starts_word |= (isupper(letter) && !isupper(before)) || (is_foreign && !is_kept);
        buffer_text(&words, words.length > 0 && starts_word && (letter || is_foreign) ? "_" : "");
        if (letter) {
            buffer_character(&words, (char)tolower(letter));
        } else if (is_kept) {
            buffer_append(&words, text, (size_t)length);
        } else if (is_foreign) {
            buffer_format(&words, "u%04x", (unsigned)code);
        }
        starts_word = !letter && !is_kept;
        before = letter;
        text += length > 0 ? length : 1;
    }
    return buffer_finish(&words, arena);
}

/* An underscore before a digit stays in every style, so that different words stay different. */
const char *words_in_style(const char *words, const char *style, Arena *arena) {
    const bool is_upper = strcmp(style, "upper") == 0, is_pascal = strcmp(style, "pascal") == 0;
    const bool has_humps = is_pascal || strcmp(style, "camel") == 0;
    char *name = arena_text(arena, words), *next = name;
    for (const char *at = words; *at; at++) {
        const bool starts_hump = has_humps && *at == '_' && isalpha((unsigned char)at[1]);
        const bool is_capital = is_upper || starts_hump || (is_pascal && at == words);
        at += starts_hump;
        *next++ = (char)(is_capital ? toupper((unsigned char)*at) : *at);
    }
    *next = '\0';
    return name;
}

const char *language_name(const Language *language, const char *kind, const char *words) {
    const char *style = language_find(language, arena_format(language->arena, "case.%s", kind));
    return words_in_style(words, style, language->arena);
}
