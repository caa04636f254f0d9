#include "scenario/param_edits.h"

#include "base/json_scan.h"
#include "platform/file.h"

#include <stdlib.h>

/* Text in place of some bytes of a file, which may be none. */
typedef struct {
    const Source *source;
    size_t start, length;
    const char *text;
    int order;
} Splice;

static Splice replace_value(const Json *value, const char *text) {
    const char *start = value->source->text.start + value->offset;
    const size_t length =
        *start == '"' ? strcspn(start + 1, "\"") + 2 : strcspn(start, ",}/ \t\r\n");
    return (Splice){value->source, value->offset, length, .text = text};
}

static const char *skip_blanks(const char *text) {
    for (size_t length = 1; length > 0; text += length) {
        length = strspn(text, " \t\r\n");
        length = length > 0 ? length : json_comment_length(text);
    }
    return text;
}

/* As the first member, spaced as the one that is first now. */
static Splice insert_member(const Json *object, const char *key, const char *value, bool is_last,
                            Arena *arena) {
    const char *inside = object->source->text.start + object->offset + 1;
    const Span space = {inside, strspn(inside, " \t\r\n")};
    Buffer text = tool_buffer();
    buffer_append(&text, space.start, space.length);
    json_write_text(&(JsonWriter){.output = &text}, NULL, key);
    BUFFER_JOIN(&text, ": ", value,
                is_last && *skip_blanks(inside) == '}' ? ""
                : space.length > 0                     ? ","
                                                       : ", ");
    return (Splice){object->source, object->offset + 1, .text = buffer_finish(&text, arena)};
}

/* A profile may know the param by a former name. */
static const Json *member_for(const Model *model, const Json *object, int param) {
    JSON_EACH(member, object) {
        if (names_find(&model->param_names, span_of(member->key)) == param) {
            return member;
        }
    }
    return NULL;
}

static const Json *section_for(ParamEdits edits) {
    return edits.profile < 0 ? json_member(edits.model->json, "params")
                             : json_member(json_member(edits.model->json, "profiles"),
                                           edits.model->profiles[edits.profile].name);
}

static int compare_splices(const void *left_item, const void *right_item) {
    const Splice *left = left_item, *right = right_item;
    const int by_file = strcmp(left->source->name, right->source->name);
    if (by_file != 0 || left->start == right->start) {
        return by_file != 0 ? by_file : left->order - right->order;
    }
    return left->start < right->start ? -1 : 1;
}

/* File by file, from the top down. */
static Splice *list_splices(ParamEdits edits, Arena *arena) {
    const Json *section = section_for(edits);
    Splice *splices = ARENA_NEW(arena, Splice, edits.count);
    bool is_last = true;
    for (int index = edits.count - 1; index >= 0; index--) {
        const Param *param = &edits.model->params[edits.settings[index].param];
        const char *text = arena_text(arena, param_text(param, edits.settings[index].value).text);
        const Json *member = member_for(edits.model, section, edits.settings[index].param);
        splices[index] =
            member ? replace_value(
                         member->kind == JSON_OBJECT ? json_member(member, "value") : member, text)
                   : insert_member(section, param->name, text, is_last, arena);
        splices[index].order = index;
        is_last &= member != NULL;
    }
    qsort(splices, (size_t)edits.count, sizeof *splices, compare_splices);
    return splices;
}

static bool starts_file(const Splice *splices, int index) {
    return index == 0 || strcmp(splices[index].source->name, splices[index - 1].source->name) != 0;
}

Paths param_edits_files(ParamEdits edits, Arena *arena) {
    const Splice *splices = list_splices(edits, arena);
    Paths files = {0};
    for (int index = 0; index < edits.count; index++) {
        if (starts_file(splices, index)) {
            *TOOL_PUSH(arena, files.items, files.count) = splices[index].source->name;
        }
    }
    return files;
}

static bool is_as_loaded(const Source *source, Arena *arena, Diagnostics *diagnostics) {
    Span text;
    const char *fault = file_read_regular(source->name, arena, &text);
    if (fault || !span_equals(text, source->text)) {
        report(diagnostics, (Place){source, NO_OFFSET}, "nothing was written: %s",
               fault ? fault : "this file has changed since it was read");
        return false;
    }
    return true;
}

/* From one splice, for as long as they are in its file. */
static FileWriter start_file(const Splice *splices, int first, int count) {
    const Span text = splices[first].source->text;
    FileWriter writer = file_writer_open(splices[first].source->name);
    size_t done = 0;
    for (int index = first; index < count && (index == first || !starts_file(splices, index));
         index++) {
        file_writer_append(&writer, (Span){text.start + done, splices[index].start - done});
        file_writer_append(&writer, span_of(splices[index].text));
        done = splices[index].start + splices[index].length;
    }
    file_writer_append(&writer, span_skip(text, done));
    return writer;
}

bool param_edits_write(ParamEdits edits, Arena *arena, Diagnostics *diagnostics) {
    const Splice *splices = list_splices(edits, arena);
    FileWriter *writers = ARENA_NEW(arena, FileWriter, edits.count);
    int count = 0;
    bool is_sound = true;
    for (int index = 0; is_sound && index < edits.count; index++) {
        if (!starts_file(splices, index)) {
            continue;
        }
        is_sound = is_as_loaded(splices[index].source, arena, diagnostics);
        if (is_sound) {
            writers[count] = start_file(splices, index, edits.count);
            is_sound =
                writers[count].error == 0 || file_writer_commit(&writers[count], diagnostics);
            count += is_sound;
        }
    }
    for (int index = 0; index < count; index++) {
        if (is_sound) {
            is_sound = file_writer_commit(&writers[index], diagnostics);
        } else {
            file_writer_abandon(&writers[index]);
        }
    }
    return is_sound;
}
