#include "scenario/param_edits.h"

#include "base/json_scan.h"
#include "model/origin.h"
#include "platform/file.h"
#include "scenario/project.h"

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

/* The member for a param as the file has it. A null there takes a base's value away, so the merged
 * model lacks it. */
static const Json *written_member(const Model *model, const Json *section, int param,
                                  Arena *arena) {
    const Json *json = is_own(section) ? json_parse(section->source, JSON_LENIENT, arena,
                                                    &(Diagnostics){.arena = arena})
                                       : NULL;
    JSON_EACH(profile, json ? json_member(json, "profiles") : NULL) {
        if (profile->offset == section->offset) {
            return member_for(model, profile, param);
        }
    }
    return NULL;
}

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
        member = member ? member : written_member(model, section, own->param, arena);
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
    sort_stably(splices.items, (size_t)splices.count, sizeof *splices.items, compare_splices);
    return splices;
}

/* The new text of each file that changes. */
typedef struct {
    Source *items;
    const Source **originals;
    int count;
} Drafts;

static Drafts make_drafts(ParamEdits edits, Arena *arena) {
    const Splices splices = list_splices(edits, arena);
    Drafts drafts = {ARENA_NEW(arena, Source, splices.count),
                     ARENA_NEW(arena, const Source *, splices.count), 0};
    for (const Splice *own = splices.items, *end = own + splices.count; own < end;) {
        const Source *source = own->source;
        Buffer text = tool_buffer();
        size_t done = 0;
        for (; own < end && strcmp(own->source->name, source->name) == 0; own++) {
            buffer_append(&text, source->text.start + done, own->start - done);
            buffer_text(&text, own->text);
            done = own->start + own->length;
        }
        buffer_append(&text, source->text.start + done, source->text.length - done);
        drafts.originals[drafts.count] = source;
        drafts.items[drafts.count++] = (Source){source->name, span_of(buffer_finish(&text, arena))};
    }
    return drafts;
}

Paths param_edits_files(ParamEdits edits, Arena *arena) {
    const Drafts drafts = make_drafts(edits, arena);
    Paths files = {0};
    for (int index = 0; index < drafts.count; index++) {
        *TOOL_PUSH(arena, files.items, files.count) = drafts.items[index].name;
    }
    return files;
}

/* ---- Writing ---- */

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

/* The first thing that is wrong with a model, or NULL. */
static const char *fault_of(const char *path, Drafts drafts, Arena *arena) {
    Models models = models_make();
    models.drafts = drafts.items;
    models.draft_count = drafts.count;
    Diagnostics faults = {.arena = arena};
    models_load(&models, path, &faults);
    models_release(&models);
    return faults.count > 0 ? faults.entries->error.message : NULL;
}

static bool still_loads(const char *path, Drafts drafts, Arena *arena, Diagnostics *diagnostics) {
    const char *fault = fault_of(path, drafts, arena);
    if (fault && !fault_of(path, (Drafts){0}, arena)) {
        report(diagnostics, (Place){&(Source){.name = path}, NO_OFFSET},
               "nothing was written, since this model would no longer load: %s", fault);
        return false;
    }
    return true;
}

static bool are_safe(Drafts drafts, const Model *model, Arena *arena, Diagnostics *diagnostics) {
    bool are = still_loads(model->source.name, drafts, arena, diagnostics);
    for (int index = 0; are && index < drafts.count; index++) {
        const Paths heirs = find_heirs(drafts.items[index].name, arena);
        for (int heir = 0; heir < heirs.count; heir++) {
            are &= still_loads(heirs.items[heir], drafts, arena, diagnostics);
        }
        are = are && is_as_loaded(drafts.originals[index], arena, diagnostics);
    }
    return are;
}

bool param_edits_write(ParamEdits edits, Arena *arena, Diagnostics *diagnostics) {
    const Drafts drafts = make_drafts(edits, arena);
    FileWriter *writers = ARENA_NEW(arena, FileWriter, drafts.count);
    bool is_sound = drafts.count == 0 || are_safe(drafts, edits.model, arena, diagnostics);
    int count = 0;
    while (is_sound && count < drafts.count) {
        writers[count] = file_writer_open(drafts.items[count].name);
        file_writer_append(&writers[count], drafts.items[count].text);
        is_sound = writers[count].error == 0 || file_writer_commit(&writers[count], diagnostics);
        count += is_sound;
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
