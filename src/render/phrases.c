#include "render/phrases.h"

#include "platform/width.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

/* A line past this is shown only in part, since a list of hundreds would fill the screen. */
enum { WIDEST_EXAMPLE = 4000, CROPPED_EXAMPLE = 300 };

const char *list_names(const char *const *names, int count, int most, const char *lead,
                       Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < count && index < most; index++) {
        BUFFER_JOIN(&text, index > 0 ? ", " : "", lead, names[index]);
    }
    if (count > most) {
        buffer_format(&text, " and %d more", count - most);
    }
    return buffer_finish(&text, arena);
}

const char *count_text(int64_t count, Arena *arena) {
    return arena_format(arena, "%lld", (long long)count);
}

const char *time_text(Microseconds time, Arena *arena) {
    return arena_format(arena, "%s s", seconds_text(time).text);
}

const char *share_text(double share, Arena *arena) {
    const double percent = number_round(share * 100, 1);
    if (percent == 0 && share > 0) {
        return "<0.1%";
    }
    return percent == 100 && share < 1 ? ">99.9%"
                                       : arena_format(arena, "%s%%", number_shortest(percent).text);
}

static bool speaks_for_itself(const char *key) {
    return !key || name_is(key, "id") || name_is(key, "action") || name_is(key, "status");
}

void append_members_plainly(Buffer *text, const Json *json) {
    JSON_EACH(item, json) {
        buffer_text(text, item == json->items ? "" : ", ");
        if (!speaks_for_itself(item->key)) {
            BUFFER_JOIN(text, item->key, " ");
        }
        append_plainly(text, item);
    }
}

void append_plainly(Buffer *text, const Json *json) {
    if (json->kind == JSON_ARRAY || json->kind == JSON_OBJECT) {
        buffer_text(text, json->kind == JSON_ARRAY ? "[" : "(");
        append_members_plainly(text, json);
        buffer_text(text, json->kind == JSON_ARRAY ? "]" : ")");
    } else if (json->kind == JSON_STRING) {
        buffer_text(text, json->text);
    } else if (json->kind == JSON_NULL) {
        buffer_text(text, "-");
    } else {
        json_write_tree(json, &(JsonWriter){.output = text}, NULL);
    }
}

Case example_of(const Case *subject) {
    Case example = *subject;
    example.name = NULL;
    example.expect = NULL;
    return example;
}

void example_write_json(const Case *example, const char *model_path, const Model *other,
                        JsonWriter *writer, const char *key) {
    Arena arena = tool_arena();
    const Json json = case_to_brief_json(example, model_path, other, &arena);
    json_write_tree(&json, writer, key);
    arena_release(&arena);
}

const char *example_text(const Case *example, const Model *other, Arena *arena) {
    Buffer text = tool_buffer();
    const Case unnamed = example_of(example);
    example_write_json(&unnamed, NULL, other, &(JsonWriter){.output = &text}, NULL);
    return buffer_finish(&text, arena);
}

void document_example(Document *document, const char *line) {
    if (text_within_width(span_of(line), WIDEST_EXAMPLE).length < strlen(line)) {
        const Span start = text_within_width(span_of(line), CROPPED_EXAMPLE);
        line = arena_format(document->arena, "%.*s ... (--format json has all of it)",
                            SPAN_ARGUMENTS(start));
    }
    document_text(document, BLOCK_CODE, COLOUR_DIM, line);
}

void document_shortfall(Document *document, const char *shortfall) {
    document_paragraph(document, COLOUR_YELLOW, shortfall);
}
