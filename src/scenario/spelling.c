#include "scenario/spelling.h"

#include "model/compose.h"
#include "model/loader.h"
#include "platform/memory.h"

#include <stdlib.h>

/* The new name is its own alias, so that both are known for names whatever they are made of. */
void aliases_add(Aliases *aliases, const char *from, const char *to, Arena *arena) {
    const char *const names[] = {from, to};
    for (int index = 0; index < COUNT_OF(names); index++) {
        if (names_find(&aliases->from, span_of(names[index])) < 0) {
            int count = names_add(&aliases->from, arena, names[index]);
            *TOOL_PUSH(arena, aliases->to, count) = to;
        }
    }
}

static void append_name(Buffer *text, const Aliases *aliases, Span name) {
    const int alias = aliases ? names_find(&aliases->from, name) : -1;
    name = alias < 0 ? span_trim(name) : span_of(aliases->to[alias]);
    for (const char *next = name.start; next < name.start + name.length; next++) {
        buffer_character(text, (char)(*next >= 'A' && *next <= 'Z' ? *next | ' ' : *next));
    }
}

static void append_path(Buffer *text, const Speller *speller, Span path) {
    const char *slash = memchr(path.start, '/', path.length);
    if (!slash || names_find(&speller->nodes.from, path) >= 0) {
        append_name(text, &speller->nodes, path);
        return;
    }
    const size_t length = (size_t)(slash - path.start);
    append_name(text, &speller->nodes, (Span){path.start, length});
    buffer_character(text, '/');
    append_path(text, speller, (Span){slash + 1, path.length - length - 1});
}

static void append_token(Buffer *text, const Speller *speller, const Token *token) {
    const Span each = span_of("each.");
    TokenKind kind = token->kind;
    Span name = token->name;
    if (kind == TOKEN_NAME && name.length > each.length &&
        names_find(&speller->symbols.from, name) < 0 &&
        name_equals((Span){name.start, each.length}, each)) {
        kind = TOKEN_EACH_FIELD;
        name = (Span){name.start + each.length, name.length - each.length};
    }
    buffer_format(text, "\t%d ", (int)kind);
    if (kind == TOKEN_NUMBER || kind == TOKEN_BOOL) {
        buffer_text(text, number_shortest(token->number).text);
    } else if (kind == TOKEN_OPERATOR) {
        buffer_format(text, "%d", (int)token->operation);
    } else if (kind < TOKEN_OPERATOR) {
        append_name(text, kind == TOKEN_WORD ? NULL : &speller->symbols, name);
    }
}

/* False for a text that no expression could be. */
static bool append_tokens(Buffer *text, const Speller *speller, Json string) {
    Arena scratch = tool_arena();
    Lexer lexer;
    Diagnostics ignored = {.arena = &scratch};
    const Source source = {"", span_of(string.text)};
    string.source = &source;
    string.offset = 0;
    lexer_start(&lexer, &string, &ignored);
    for (Span last = span_of(""); lexer.token.kind > TOKEN_ERROR; lexer_advance(&lexer)) {
        append_token(text, speller, &lexer.token);
        if (lexer.token.kind == TOKEN_OPEN && ends_with_call_on_node(last)) {
            lexer_advance_to_name(&lexer, ')');
            append_path(text, speller, lexer.token.kind == TOKEN_NAME ? lexer.token.name : last);
        }
        last = lexer.token.text;
    }
    arena_release(&scratch);
    return lexer.token.kind == TOKEN_END;
}

static bool is_among(const char *key, const char *const *keys, int count) {
    return key && name_index(keys, count, span_of(key)) >= 0;
}

static void append_scalar(Buffer *text, const Speller *speller, const Json *json, const char *key) {
    static const char *const node_keys[] = {"do", "else", "fallback", "from", "to", "push"};
    static const char *const text_keys[] = {"note", "name", "was", "unit", "tags"};
    const bool is_text = json->kind == JSON_STRING;
    const char *written = json->kind == JSON_BOOL && json->number != 0 ? "true" : "false";
    if (json->kind != JSON_BOOL) {
        written =
            is_text ? json->text : arena_text(speller->arena, number_shortest(json->number).text);
    }
    const bool is_path = strchr(written, '/') && !strpbrk(written, "<>=");
    /* An `on` is a latch's condition, an event, or the nodes of a modifier. */
    const bool is_on = key && name_is(key, "on") &&
                       (names_find(&speller->nodes.from, span_of(written)) >= 0 || is_path);
    const size_t start = text->length;
    if (is_on || is_among(key, node_keys, COUNT_OF(node_keys))) {
        append_path(text, speller, span_of(written));
    } else if (is_among(key, text_keys, COUNT_OF(text_keys))) {
        buffer_text(text, written);
    } else if (names_find(&speller->symbols.from, span_of(written)) >= 0) {
        append_token(text, speller, &(Token){TOKEN_NAME, .name = span_of(written)});
    } else if (!append_tokens(text, speller, json_of_text(written))) {
        text->length = start;
        append_name(text, NULL, span_of(written));
    }
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *plain_symbol(const Speller *speller, const char *name) {
    Buffer text = tool_buffer();
    append_name(&text, &speller->symbols, span_of(name));
    return buffer_finish(&text, speller->arena);
}

const char *plain_json(const Speller *speller, const Json *json, const char *key) {
    if (json->kind == JSON_ARRAY && json->count == 1) {
        return plain_json(speller, json->items, key);
    }
    const char **parts = ARENA_NEW(speller->arena, const char *, json->count);
    for (int index = 0; index < json->count; index++) {
        const Json *item = &json->items[index];
        parts[index] = arena_format(speller->arena, "%s\n%s",
                                    item->key ? plain_symbol(speller, item->key) : "",
                                    plain_json(speller, item, item->key ? item->key : key));
    }
    if (json->kind == JSON_OBJECT && json->count > 1) {
        qsort((void *)parts, (size_t)json->count, sizeof *parts, compare_texts);
    }
    Buffer text = tool_buffer();
    for (int index = 0; index < json->count; index++) {
        BUFFER_JOIN(&text, "{", parts[index], "}");
    }
    if (json->kind > JSON_NULL && json->kind < JSON_ARRAY) {
        append_scalar(&text, speller, json, key);
    }
    return buffer_finish(&text, speller->arena);
}
