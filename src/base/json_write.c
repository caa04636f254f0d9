#include "base/json.h"

#include "base/number.h"

#include <assert.h>

/* Escapes C1 controls too, as JSON is often printed to a terminal. */
static void append_string(Buffer *output, const char *text) {
    buffer_character(output, '"');
    for (Span rest = span_of(text); rest.length > 0;) {
        const unsigned char first = (unsigned char)rest.start[0];
        const size_t length = first < 0x80 ? 1 : text_character_length(rest);
        const bool high_control =
            length == 2 && first == 0xC2 && (unsigned char)rest.start[1] < 0xA0;
        if (length == 0) {
            buffer_text(output, "\\ufffd");
        } else if (first == '\n') {
            buffer_text(output, "\\n");
        } else if (first == '"' || first == '\\') {
            buffer_text(output, first == '"' ? "\\\"" : "\\\\");
        } else if (first < ' ' || first == 0x7F || high_control) {
            buffer_format(output, "\\u%04x", (unsigned char)rest.start[length - 1]);
        } else {
            buffer_append(output, rest.start, length);
        }
        const size_t skipped = length ? length : 1;
        rest = (Span){rest.start + skipped, rest.length - skipped};
    }
    buffer_character(output, '"');
}

static bool is_broken(const JsonWriter *writer) {
    return writer->depth > 0 && writer->depth <= writer->broken_levels;
}

static void break_line(const JsonWriter *writer, int depth) {
    buffer_character(writer->output, '\n');
    buffer_repeat(writer->output, ' ', (size_t)depth * 2);
}

static void begin_item(JsonWriter *writer, const char *key) {
    if (writer->follows_item && writer->depth > 0) {
        buffer_text(writer->output, is_broken(writer) ? "," : ", ");
    }
    if (is_broken(writer)) {
        break_line(writer, writer->depth);
    }
    if (key) {
        append_string(writer->output, key);
        buffer_text(writer->output, ": ");
    }
    writer->follows_item = true;
}

static void write_token(JsonWriter *writer, const char *key, const char *token) {
    begin_item(writer, key);
    buffer_text(writer->output, token);
}

static void open_level(JsonWriter *writer, const char *key, const char *opener) {
    write_token(writer, key, opener);
    writer->depth++;
    writer->follows_item = false;
}

static void close_level(JsonWriter *writer, char closer) {
    if (is_broken(writer) && writer->follows_item) {
        break_line(writer, writer->depth - 1);
    }
    buffer_character(writer->output, closer);
    writer->depth--;
    writer->follows_item = true;
}

void json_begin_object(JsonWriter *writer, const char *key) {
    open_level(writer, key, "{");
}

void json_end_object(JsonWriter *writer) {
    close_level(writer, '}');
}

void json_begin_array(JsonWriter *writer, const char *key) {
    open_level(writer, key, "[");
}

void json_end_array(JsonWriter *writer) {
    close_level(writer, ']');
}

void json_write_text(JsonWriter *writer, const char *key, const char *text) {
    write_token(writer, key, text ? "" : "null");
    if (text) {
        append_string(writer->output, text);
    }
}

void json_write_bool(JsonWriter *writer, const char *key, bool value) {
    write_token(writer, key, value ? "true" : "false");
}

void json_write_number(JsonWriter *writer, const char *key, double value) {
    json_write_exact(writer, key, number_round(value, PLACES_EXACT));
}

void json_write_exact(JsonWriter *writer, const char *key, double value) {
    const NumberText number = isfinite(value) ? number_shortest(value) : (NumberText){"null"};
    write_token(writer, key, number.text);
}

Json json_of_text(const char *text) {
    return (Json){.kind = text ? JSON_STRING : JSON_NULL, .text = text};
}

Json json_of_number(double number) {
    return isfinite(number) ? (Json){.kind = JSON_NUMBER, .number = number} : json_of_text(NULL);
}

Json json_of_bool(bool truth) {
    return (Json){.kind = JSON_BOOL, .number = truth};
}

Json *json_append(Json *parent, const char *key, Json item, Arena *arena) {
    assert(parent->kind == JSON_ARRAY || parent->kind == JSON_OBJECT);
    Json *items = (Json *)parent->items;
    Json *added = ARENA_PUSH(arena, items, parent->count);
    if (added) {
        *added = item;
        added->key = key;
        parent->items = items;
    }
    return added;
}

void json_write_tree(const Json *json, JsonWriter *writer, const char *key) {
    switch (json->kind) {
    case JSON_BOOL:
        json_write_bool(writer, key, json->number != 0);
        return;
    case JSON_NUMBER:
        json_write_exact(writer, key, json->number);
        return;
    case JSON_NULL:
    case JSON_STRING:
        json_write_text(writer, key, json->kind == JSON_NULL ? NULL : json->text);
        return;
    case JSON_ARRAY:
    case JSON_OBJECT:
        (json->kind == JSON_ARRAY ? json_begin_array : json_begin_object)(writer, key);
        JSON_EACH(item, json) {
            json_write_tree(item, writer, item->key);
        }
        (json->kind == JSON_ARRAY ? json_end_array : json_end_object)(writer);
    }
}

/* What is left of `room` once the value is on the line, escapes aside. It gives up below 0. */
static int64_t room_after(const Json *json, const char *key, int64_t room) {
    room -= key ? (int64_t)strlen(key) + 4 : 0;
    if (json->kind == JSON_STRING) {
        return room - (int64_t)strlen(json->text) - 2;
    }
    if (json->kind == JSON_NUMBER) {
        return room - (int64_t)strlen(number_shortest(json->number).text);
    }
    for (int index = 0; index < json->count && room >= 0; index++) {
        room = room_after(&json->items[index], json->items[index].key, room - 2);
    }
    return json->count > 0 ? room : room - (int64_t)strlen("false");
}

void json_write_fitted(const Json *json, JsonWriter *writer, const char *key) {
    enum { COLUMNS = 100 };
    writer->broken_levels = writer->depth;
    if (json->count == 0 || room_after(json, key, COLUMNS - 1 - INT64_C(2) * writer->depth) >= 0) {
        json_write_tree(json, writer, key);
        return;
    }
    open_level(writer, key, json->kind == JSON_ARRAY ? "[" : "{");
    JSON_EACH(item, json) {
        json_write_fitted(item, writer, item->key);
    }
    close_level(writer, json->kind == JSON_ARRAY ? ']' : '}');
}
