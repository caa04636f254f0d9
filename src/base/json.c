/* Builds a Json tree in three steps. json_scan.c checks the syntax, notes where each key and value
 * starts, and blanks what cJSON cannot read. cJSON parses that copy. Its tree is then converted,
 * taking the noted offsets in order. This is the only file that knows cJSON. */
#include "base/json.h"

#include "base/json_scan.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/system.h"

#include <cjson/cJSON.h>

/* Comparing every pair of keys is quicker than a table up to here. */
enum { FEW_KEYS = 16 };

typedef struct {
    const Source *source;
    const uint32_t *offsets;
    Arena *arena, *scratch;
    Diagnostics *diagnostics;
} Converter;

/* A game's own copy of cJSON may be of any version, with any limits and allocator, and the linker
 * may put it in place of ours. So only two functions are used, each found by own_cjson_function,
 * and each in a way that calls no other by name. Both are set under the lock, before the first
 * parse. */
typedef cJSON *Parse(const char *text, size_t size, const char **end, cJSON_bool must_end);
typedef void Delete(cJSON *node);
static Parse *cjson_parse;
static Delete *cjson_delete;

/* Every parse writes cJSON's global error position. */
static cJSON *parse_alone(const char *text) {
    const size_t size = strlen(text) + 1;
    lock_take(LOCK_CJSON);
    if (!cjson_parse) {
        cjson_parse = (Parse *)own_cjson_function("cJSON_ParseWithLengthOpts",
                                                  (AnyFunction *)cJSON_ParseWithLengthOpts);
        cjson_delete = (Delete *)own_cjson_function("cJSON_Delete", (AnyFunction *)cJSON_Delete);
    }
    cJSON *tree = cjson_parse(text, size, NULL, false);
    lock_release(LOCK_CJSON);
    return tree;
}

static void delete_tree(cJSON *node);

static void delete_first_child(cJSON *node) {
    cJSON *child = node->child;
    node->child = child->next;
    child->next = NULL;
    delete_tree(child);
}

/* Leaves first, since cJSON would call itself by name for a node that has children. */
static void delete_tree(cJSON *node) {
    while (node && node->child) {
        delete_first_child(node);
    }
    cjson_delete(node);
}

/* A source need not be terminated, so its last number cannot be scanned in place. */
static double read_number(const Source *source, size_t offset) {
    Span word = {source->text.start + offset, 0};
    while (offset + word.length < source->text.length &&
           (is_digit(word.start[word.length]) || strchr(".-+eE", word.start[word.length]))) {
        word.length++;
    }
    double value = 0;
    number_parse(word, &value);
    return value;
}

static const Json *find_earlier_key(Converter *converter, const Json *items, int count,
                                    Names *many) {
    const Span key = span_of(items[count].key);
    if (many) {
        const int earlier = names_find(many, key);
        if (earlier < 0) {
            names_add(many, converter->scratch, key.start);
        }
        return earlier < 0 ? NULL : &items[earlier];
    }
    for (int index = 0; index < count; index++) {
        if ((items[index].key[0] | ' ') == (key.start[0] | ' ') &&
            name_is(items[index].key, key.start)) {
            return &items[index];
        }
    }
    return NULL;
}

static bool is_duplicate(Converter *converter, const Json *items, int count, Names *many) {
    const Json *earlier = find_earlier_key(converter, items, count, many);
    const Json *member = &items[count];
    if (earlier && strcmp(earlier->key, member->key) == 0) {
        report(converter->diagnostics, json_key_place(member), "duplicate key \"%s\"", member->key);
    } else if (earlier) {
        report(converter->diagnostics, json_key_place(member),
               "duplicate key \"%s\": it differs from \"%s\" only in case", member->key,
               earlier->key);
    }
    return earlier != NULL;
}

static bool convert(Converter *converter, cJSON *node, Json *json);

static bool convert_items(Converter *converter, cJSON *node, Json *json) {
    int count = 0;
    for (const cJSON *child = node->child; child; child = child->next) {
        count++;
    }
    Json *items = ARENA_NEW(converter->arena, Json, count);
    Names keys = {0};
    json->items = items;
    for (cJSON *child = node->child; child && items; child = node->child) {
        if (!convert(converter, child, &items[json->count])) {
            return false;
        }
        Names *many = count > FEW_KEYS ? &keys : NULL;
        json->count += !child->string || !is_duplicate(converter, items, json->count, many);
        /* Freed as it goes, so that the two trees are never whole at once. */
        delete_first_child(node);
    }
    return items != NULL;
}

static bool convert(Converter *converter, cJSON *node, Json *json) {
    *json = (Json){.source = converter->source};
    if (node->string) {
        const Span key = span_trim(span_of(node->string));
        json->key_offset = *converter->offsets++;
        json->key = arena_copy_text(converter->arena, key.start, key.length);
        if (!json->key) {
            return false;
        }
    }
    json->offset = *converter->offsets++;
    switch (node->type) {
    case cJSON_Array:
    case cJSON_Object:
        json->kind = node->type == cJSON_Array ? JSON_ARRAY : JSON_OBJECT;
        return convert_items(converter, node, json);
    case cJSON_String:
        json->kind = JSON_STRING;
        json->text =
            arena_copy_text(converter->arena, node->valuestring, strlen(node->valuestring));
        return json->text != NULL;
    case cJSON_Number:
        json->kind = JSON_NUMBER;
        json->number = read_number(converter->source, json->offset);
        return true;
    default:
        json->kind = node->type == cJSON_NULL ? JSON_NULL : JSON_BOOL;
        json->number = node->type == cJSON_True;
        return true;
    }
}

/* The scan has accepted the text, so all that can go wrong from here is memory. */
static const Json *build_tree(const JsonScan *scan, const char *text, Arena *arena) {
    Converter converter = {scan->source, scan->offsets, arena, scan->arena, scan->diagnostics};
    cJSON *tree = parse_alone(text);
    Json *root = ARENA_NEW(arena, Json, 1);
    const bool built = tree && root && convert(&converter, tree, root);
    delete_tree(tree);
    arena->failed |= !built;
    return built ? root : NULL;
}

/* Copies the text into `arena`, and scans all of it. */
static bool scan_source(JsonScan *scan, Arena *arena) {
    const Source *source = scan->source;
    if (source->text.length > LIMIT_JSON_BYTES) {
        report(scan->diagnostics, (Place){source, NO_OFFSET},
               "larger than the limit of 256 MB for a JSON file");
        return false;
    }
    if (!source_check_encoding(source, scan->diagnostics)) {
        return false;
    }
    scan->clean = arena_copy_text(arena, source->text.start, source->text.length);
    return scan->clean && json_scan_file(scan);
}

const Json *json_parse(const Source *source, JsonDialect dialect, Arena *arena,
                       Diagnostics *diagnostics) {
    return json_parse_guarded(source, dialect, NULL, arena, diagnostics);
}

const Json *json_parse_guarded(const Source *source, JsonDialect dialect, JsonGuard *guard,
                               Arena *arena, Diagnostics *diagnostics) {
    Arena scratch = arena_make(arena->allocator);
    JsonScan scan = {source, dialect, guard, .arena = &scratch, .diagnostics = diagnostics};
    const Json *root = scan_source(&scan, &scratch) ? build_tree(&scan, scan.clean, arena) : NULL;
    arena->failed |= scratch.failed;
    arena_release(&scratch);
    return arena->failed ? NULL : root;
}

bool json_file_open(JsonFile *file, const Source *source, JsonGuard *guard, Arena *arena,
                    Diagnostics *diagnostics) {
    JsonScan scan = {source, JSON_LENIENT, guard, .diagnostics = diagnostics};
    const bool valid = scan_source(&scan, arena);
    *file = (JsonFile){source, guard, scan.clean};
    return valid;
}

size_t json_file_seek(const JsonFile *file, size_t offset) {
    offset += strspn(file->clean + offset, " \t\r\n,");
    return file->clean[offset] == ']' ? NO_OFFSET : offset;
}

/* The scanned value, without what the scan passed over. */
static const char *text_to_parse(const JsonScan *scan, const char *start, const char *end) {
    const Span gap = scan->passed_over.start ? scan->passed_over : (Span){end, 0};
    const size_t before = (size_t)(gap.start - start);
    const size_t after = (size_t)(end - gap.start) - gap.length;
    char *text = ARENA_NEW(scan->arena, char, before + after + 1);
    if (text) {
        memcpy(text, start, before);
        memcpy(text + before, gap.start + gap.length, after);
    }
    return text;
}

const Json *json_file_read(const JsonFile *file, size_t *offset, const char *long_key, Arena *arena,
                           Diagnostics *diagnostics) {
    Arena scratch = arena_make(arena->allocator);
    JsonScan scan = {file->source, JSON_LENIENT, file->guard,         long_key,
                     &scratch,     diagnostics,  .clean = file->clean};
    const char *start = file->clean + *offset;
    const char *text =
        json_scan_value(&scan, offset) ? text_to_parse(&scan, start, file->clean + *offset) : NULL;
    const Json *root = text ? build_tree(&scan, text, arena) : NULL;
    arena->failed |= scratch.failed;
    arena_release(&scratch);
    return arena->failed ? NULL : root;
}

Span json_file_comment(const JsonFile *file, size_t from, size_t to) {
    const char *text = file->source->text.start;
    for (; from < to; from++) {
        if (text[from] == '/' && file->clean[from] == ' ') {
            return (Span){text + from, json_comment_length(text + from)};
        }
    }
    return (Span){0};
}

static bool is_high_surrogate(const char *digits) {
    return (digits[0] | ' ') == 'd' && strchr("89ab", digits[1] | ' ');
}

Place json_text_advance(Place place, Span decoded) {
    for (size_t index = 0; index < decoded.length;) {
        const char *written = place.source->text.start + place.offset;
        if (written[0] == '"' || (written[0] == '$' && decoded.start[index] != '$')) {
            break;
        }
        if (written[0] == '\\' && written[1] == 'u') {
            const size_t bytes =
                text_character_length((Span){decoded.start + index, decoded.length - index});
            place.offset += is_high_surrogate(written + 2) ? 12 : 6;
            index += bytes > 0 ? bytes : 1;
        } else {
            place.offset += written[0] == '\\' ? 2 : 1;
            index++;
        }
    }
    return place;
}
