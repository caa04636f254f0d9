#include "scenario/param_edits.h"

#include "base/json_scan.h"
#include "model/origin.h"
#include "platform/file.h"

#include <stdlib.h>

/* Text in place of some bytes of a file, which may be none. */
typedef struct {
    const Source *source;
    size_t start, length;
    const char *text;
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

/* A value to add to an object. */
typedef struct {
    const char *key, *text;
} Addition;

static void append_additions(Buffer *text, const Addition *additions, int count, Span space) {
    for (int index = 0; index < count; index++) {
        buffer_text(text, index == 0 ? "" : space.length > 0 ? "," : ", ");
        buffer_append(text, space.start, space.length);
        json_write_text(&(JsonWriter){.output = text}, NULL, additions[index].key);
        BUFFER_JOIN(text, ": ", additions[index].text);
    }
}

/* As the first members, spaced as the one that is first now. */
static Splice insert_members(const Json *object, const Addition *additions, int count,
                             Arena *arena) {
    const char *inside = object->source->text.start + object->offset + 1;
    const Span space = {inside, strspn(inside, " \t\r\n")};
    Buffer text = tool_buffer();
    append_additions(&text, additions, count, space);
    buffer_text(&text, *skip_blanks(inside) == '}' ? "" : space.length > 0 ? "," : ", ");
    return (Splice){object->source, object->offset + 1, .text = buffer_finish(&text, arena)};
}

/* A merged object has the place of the last file that has a part in it. */
static bool is_own(const Json *json) {
    return json && origin_of(json_place(json))->file == 0;
}

/* Into the object at a path of keys, in the model's own file, which may lack some of that path. */
static Splice insert_at(const Json *object, const char *const *path, int depth,
                        const Addition *additions, int count, Arena *arena) {
    if (depth == 0) {
        return insert_members(object, additions, count, arena);
    }
    if (is_own(json_member(object, *path))) {
        return insert_at(json_member(object, *path), path + 1, depth - 1, additions, count, arena);
    }
    Buffer text = tool_buffer();
    buffer_text(&text, "{");
    append_additions(&text, additions, count, span_of(""));
    buffer_text(&text, "}");
    const Addition whole = {path[depth - 1], buffer_finish(&text, arena)};
    return insert_at(object, path, depth - 1, &whole, 1, arena);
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

static int compare_splices(const void *left_item, const void *right_item) {
    const Splice *left = left_item, *right = right_item;
    const int by_file = strcmp(left->source->name, right->source->name);
    return by_file != 0 ? by_file : (left->start > right->start) - (left->start < right->start);
}

typedef struct {
    Splice *items;
    int count;
} Splices;

/* File by file, from the top down. A value in a base is replaced only if that file has the last
 * word on the param. Otherwise the new value might not fit the base's other heirs, which do not
 * share this model's params or ranges; so the model overrides it. */
static Splices list_splices(ParamEdits edits, Arena *arena) {
    const Model *model = edits.model;
    const bool in_profile = edits.profile >= 0;
    const char *const path[] = {in_profile ? "profiles" : "params",
                                in_profile ? model->profiles[edits.profile].name : NULL};
    const Json *section = json_member(model->json, *path);
    section = in_profile ? json_member(section, path[1]) : section;
    Splices splices = {ARENA_NEW(arena, Splice, edits.count), 0};
    Addition *additions = ARENA_NEW(arena, Addition, edits.count);
    int added = 0;
    for (const Setting *own = edits.settings; own < edits.settings + edits.count; own++) {
        const Param *param = &model->params[own->param];
        const char *text = arena_text(arena, param_text(param, own->value).text);
        const Json *declared = member_for(model, json_member(model->json, "params"), own->param);
        const Json *member = member_for(model, section, own->param);
        const Json *value =
            member && member->kind == JSON_OBJECT ? json_member(member, "value") : member;
        if (is_own(value) || (value && value->source == declared->source)) {
            splices.items[splices.count++] = replace_value(value, text);
        } else if (is_own(member)) {
            splices.items[splices.count++] =
                insert_members(member, &(Addition){"value", text}, 1, arena);
        } else {
            additions[added++] = (Addition){param->name, text};
        }
    }
    if (added > 0) {
        splices.items[splices.count++] =
            insert_at(model->json, path, 1 + in_profile, additions, added, arena);
    }
    qsort(splices.items, (size_t)splices.count, sizeof *splices.items, compare_splices);
    return splices;
}

static bool starts_file(const Splice *splices, int index) {
    return index == 0 || strcmp(splices[index].source->name, splices[index - 1].source->name) != 0;
}

Paths param_edits_files(ParamEdits edits, Arena *arena) {
    const Splices splices = list_splices(edits, arena);
    Paths files = {0};
    for (int index = 0; index < splices.count; index++) {
        if (starts_file(splices.items, index)) {
            *TOOL_PUSH(arena, files.items, files.count) = splices.items[index].source->name;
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
    const Splices splices = list_splices(edits, arena);
    FileWriter *writers = ARENA_NEW(arena, FileWriter, splices.count);
    int count = 0;
    bool is_sound = true;
    for (int index = 0; is_sound && index < splices.count; index++) {
        if (!starts_file(splices.items, index)) {
            continue;
        }
        is_sound = is_as_loaded(splices.items[index].source, arena, diagnostics);
        if (is_sound) {
            writers[count] = start_file(splices.items, index, splices.count);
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
