/* Cuts a script into tokens, and steps through them. */
#include "export/script.h"

#include <ctype.h>
#include <stdlib.h>

const char *script_quote(const char *text, char quote, Arena *arena) {
    Buffer quoted = tool_buffer();
    buffer_character(&quoted, quote);
    for (; *text; text++) {
        if (*text == quote || *text == '\\' || (unsigned char)*text < ' ') {
            buffer_format(&quoted, "\\%02x", (unsigned char)*text);
        } else {
            buffer_character(&quoted, *text);
        }
    }
    buffer_character(&quoted, quote);
    return buffer_finish(&quoted, arena);
}

static const char *unquote(Span quoted, Arena *arena) {
    char *text = arena_copy_text(arena, quoted.start + 1, quoted.length - 2), *next = text;
    for (const char *at = text; *at; at++) {
        if (*at == '\\') {
            const char digits[] = {at[1], at[2], '\0'};
            *next++ = (char)strtol(digits, NULL, 16);
            at += 2;
        } else {
            *next++ = *at;
        }
    }
    *next = '\0';
    return text;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

/* A point needs a digit after it, which tells it from the `..` of a range. */
static size_t number_length(const char *text) {
    size_t length = word_length(text);
    while (text[length] && strchr(text[length - 1] == 'e' ? "+-" : ".", text[length]) &&
           is_digit(text[length + 1])) {
        length += 1 + word_length(text + length + 1);
    }
    return length;
}

static ScriptTokenKind measure(const char *text, size_t *length) {
    if (*text == '"' || *text == '`') {
        *length = (size_t)(strchr(text + 1, *text) + 1 - text);
        return *text == '"' ? SCRIPT_TEXT : SCRIPT_NATIVE;
    }
    if (text[0] == '/' && text[1] == '/') {
        *length = strcspn(text, "\n");
        return SCRIPT_NOTE;
    }
    if (word_length(text) > 0) {
        *length = is_digit(*text) ? number_length(text) : word_length(text);
        return is_digit(*text) ? SCRIPT_NUMBER : SCRIPT_NAME;
    }
    *length = (text[1] == '=' && strchr("=!<>+-", text[0])) || text[0] == '.' ? 2 : 1;
    return SCRIPT_SYMBOL;
}

ScriptToken *script_scan(const char *text, Arena *arena) {
    ScriptToken *tokens = NULL;
    int count = 0;
    while (*(text += strspn(text, " \n"))) {
        Span span = {text, strcspn(text, "\n")};
        if (*text != '#') {
            const ScriptTokenKind kind = measure(text, &span.length);
            const Span kept = kind == SCRIPT_NOTE ? span_trim(span_skip(span, 2)) : span;
            *TOOL_PUSH(arena, tokens, count) =
                (ScriptToken){kind, .text = kind == SCRIPT_TEXT || kind == SCRIPT_NATIVE
                                                ? unquote(span, arena)
                                                : arena_copy_text(arena, kept.start, kept.length)};
        }
        text += span.length;
    }
    *TOOL_PUSH(arena, tokens, count) = (ScriptToken){SCRIPT_END, .text = "the end"};
    return tokens;
}

void script_fail(ScriptReader *reader, const char *expected) {
    Script *script = reader->script;
    if (!script->fault) {
        script->fault = arena_format(script->arena, "expected %s between \"%s\" and \"%s\"",
                                     expected, reader->next[-1].text, reader->next->text);
    }
    while (reader->next->kind != SCRIPT_END) {
        reader->next++;
    }
}

bool script_is_at(const ScriptReader *reader, const char *word) {
    const ScriptToken *token = reader->next;
    return (token->kind == SCRIPT_NAME || token->kind == SCRIPT_SYMBOL) &&
           strcmp(token->text, word) == 0;
}

ScriptToken *script_take(ScriptReader *reader) {
    return reader->next->kind == SCRIPT_END ? reader->next : reader->next++;
}

bool script_accept(ScriptReader *reader, const char *word) {
    return script_is_at(reader, word) && script_take(reader);
}

void script_expect(ScriptReader *reader, const char *word) {
    if (!script_accept(reader, word)) {
        script_fail(reader, word);
    }
}

bool script_goes_on(ScriptReader *reader, const char *closer) {
    script_accept(reader, ",");
    if (reader->next->kind == SCRIPT_END) {
        script_fail(reader, closer);
        return false;
    }
    return !script_accept(reader, closer);
}
