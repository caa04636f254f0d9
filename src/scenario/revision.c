/* Compares two models' trees, as they are after bases and templates.
 *
 * A model is made of parts: declarations, nodes, and rows (rules, transitions and modifiers). First
 * each part is paired with its counterpart: a declaration by its name, a node by model/matching.h,
 * and a row by what it says. Then the members of each pair are compared, whatever their keys, so a
 * key that models gain later needs nothing here. */
#include "scenario/revision.h"

#include "model/keys.h"
#include "model/origin.h"
#include "platform/width.h"
#include "scenario/json_tree.h"
#include "scenario/spelling.h"

#include <assert.h>
#include <stdlib.h>

enum {
    WIDEST_OBJECT = 80, /* that is quoted whole */
    ROWS_TRIED = 32,    /* as the counterpart of a row that has been edited */
};

typedef struct {
    const Model *const *models;
    Revisions result;
    Speller speller;         /* its arena is for all that is not in the result */
    const Json **nodes[2];   /* the object of each node */
    Names template_edits;    /* by their places in the two files */
    int *template_revisions; /* for each of those */
    Arena *arena;
} Reviser;

/* Two versions of one part. Each array has NULL for the model that lacks it. */
typedef struct {
    const char *noun;
    const char *title; /* what the line of an edit starts with; "" for the model itself */
    const char *names[2];
    const void *parts[2];
    const Json *json[2];
    bool has_own_keys; /* its keys are names that the designer chose */
} Pair;

/* A place in a pair. */
typedef struct {
    const char *key, *label; /* as in a RevisionSite */
    const char *lead;        /* the words before a value there */
    const Json *json[2];
    bool holds_labels, is_inert;
} Spot;

static const char node_noun[] = "action or group";

/* ---- Recording an edit ---- */

/* A string as it stands in its file, before any arguments go into it. */
static Span as_typed(const Json *string) {
    const char *start = string->source->text.start + string->offset;
    return (Span){start, strcspn(start + 1, "\"")};
}

/* What all the copies of one edit of a template share; or NULL for any other edit. Where the
 * template reads as it did, it is the arguments that were edited. */
static const char *template_key(const Reviser *reviser, RevisionKind kind, const Spot *spot) {
    const Json *const *json = spot->json;
    if (kind == REVISION_CHANGED && json[OLD]->kind == JSON_STRING &&
        json[NEW]->kind == JSON_STRING && origin_of(json_place(json[OLD]))->copy &&
        origin_of(json_place(json[NEW]))->copy &&
        span_equals(as_typed(json[OLD]), as_typed(json[NEW]))) {
        return NULL;
    }
    const char *key = arena_format(reviser->speller.arena, "%d", (int)kind);
    for (int side = OLD; side <= NEW; side++) {
        const Place place = json_place(json[side]);
        if (json[side] && !origin_of(place)->copy) {
            return NULL;
        }
        key = arena_format(reviser->speller.arena, "%s %d:%zu", key, origin_of(place)->file,
                           place.offset);
    }
    return key;
}

static void add_sites(Reviser *reviser, const Pair *pair, const Spot *spot, int revision) {
    Revisions *result = &reviser->result;
    for (int side = OLD; side <= NEW; side++) {
        if (pair->parts[side]) {
            *TOOL_PUSH(reviser->arena, result->sites, result->site_count) =
                (RevisionSite){pair->parts[side], spot->key, spot->label, revision};
        }
    }
}

static int add(Reviser *reviser, const Pair *pair, const Spot *spot, RevisionKind kind,
               const char *text) {
    Revisions *result = &reviser->result;
    Arena *scratch = reviser->speller.arena;
    const char *key = template_key(reviser, kind, spot);
    const int known = key ? names_find(&reviser->template_edits, span_of(key)) : -1;
    assert(known < 0 || reviser->template_revisions);
    const int number = known < 0 ? result->count : reviser->template_revisions[known];
    if (known < 0) {
        *TOOL_PUSH(reviser->arena, result->items, result->count) =
            (Revision){kind,
                       text,
                       pair->noun,
                       {pair->names[OLD], pair->names[NEW]},
                       .is_inert = spot->is_inert};
    }
    if (known < 0 && key) {
        int count = names_add(&reviser->template_edits, scratch, key);
        *TOOL_PUSH(scratch, reviser->template_revisions, count) = number;
    }
    result->items[number].copies++;
    add_sites(reviser, pair, spot, number);
    return number;
}

/* An edit of the whole of a part. */
static int add_whole(Reviser *reviser, const Pair *pair, RevisionKind kind, const char *text) {
    Spot spot = {.json = {pair->json[OLD], pair->json[NEW]}, .is_inert = kind == REVISION_RENAMED};
    return add(reviser, pair, &spot, kind, text);
}

/* ---- Values ---- */

static const char *shown(const Json *json, Arena *arena) {
    if (json->kind == JSON_STRING) {
        return json->text;
    }
    const char *text = json_tree_text(json, arena);
    const Span start = text_within_width(span_of(text), WIDEST_OBJECT);
    return text[start.length] ? arena_format(arena, "%.*s...", SPAN_ARGUMENTS(start)) : text;
}

/* NULL for none. */
static const char *shown_items(const Json *list, int first, int end, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = first; index < end; index++) {
        BUFFER_JOIN(&text, index > first ? ", " : "", shown(&list->items[index], arena));
    }
    const char *joined = buffer_finish(&text, arena);
    return first < end ? joined : NULL;
}

static bool is_same(const Reviser *reviser, const Json *before, const Json *after,
                    const char *key) {
    if (before->kind == after->kind && before->kind < JSON_ARRAY &&
        (before->kind == JSON_STRING ? strcmp(before->text, after->text) == 0
                                     : before->number == after->number)) {
        return true;
    }
    return strcmp(plain_json(&reviser->speller, before, key),
                  plain_json(&reviser->speller, after, key)) == 0;
}

/* Any value is taken for a list, and only what lies between the ends that agree is quoted. */
static void compare_lists(Reviser *reviser, const Pair *pair, const Spot *spot) {
    const Json before = json_as_list(spot->json[OLD]), after = json_as_list(spot->json[NEW]);
    const int shorter = before.count < after.count ? before.count : after.count;
    const char *key = pair->has_own_keys ? NULL : spot->key;
    int head = 0, tail = 0;
    while (head < shorter && is_same(reviser, &before.items[head], &after.items[head], key)) {
        head++;
    }
    while (head + tail < shorter && is_same(reviser, &before.items[before.count - 1 - tail],
                                            &after.items[after.count - 1 - tail], key)) {
        tail++;
    }
    Arena *arena = reviser->arena;
    const char *gone = shown_items(&before, head, before.count - tail, arena);
    const char *come = shown_items(&after, head, after.count - tail, arena);
    if (gone && come && spot->is_inert && name_is(spot->key, "note")) {
        add(reviser, pair, spot, REVISION_CHANGED, arena_format(arena, "%sreworded", spot->lead));
    } else if (gone && come) {
        add(reviser, pair, spot, REVISION_CHANGED,
            arena_format(arena, "%s%s -> %s", spot->lead, gone, come));
    } else if (gone || come) {
        add(reviser, pair, spot, gone ? REVISION_REMOVED : REVISION_ADDED,
            arena_format(arena, "%s%s %s", spot->lead, gone ? gone : come,
                         gone ? "removed" : "added"));
    } else if (!spot->json[OLD] != !spot->json[NEW]) {
        add(reviser, pair, spot, spot->json[OLD] ? REVISION_REMOVED : REVISION_ADDED,
            arena_format(arena, "%s[] %s", spot->lead, spot->json[OLD] ? "removed" : "added"));
    }
}

static bool is_object(const Json *json) {
    return json && json->kind == JSON_OBJECT;
}

/* A short form, such as `"bool"`, as the object that it stands for. */
static const Json *long_form(const Json *json, const char *key, Arena *arena) {
    if (!json || is_object(json)) {
        return json;
    }
    Json *object = ARENA_NEW(arena, Json, 1);
    object->kind = JSON_OBJECT;
    json_append(object, key, *json, arena);
    return object;
}

static bool is_inert_key(const char *key) {
    static const char *const keys[] = {"note", "name", "was", "allow", "step", "$schema"};
    return name_index(keys, COUNT_OF(keys), span_of(key)) >= 0;
}

static Spot spot_within(const Reviser *reviser, const Pair *pair, const Spot *outer,
                        const Json *before, const Json *after) {
    assert(before || after);
    const char *key = (after ? after : before)->key;
    Spot spot = {outer->key ? outer->key : key,
                 outer->holds_labels ? key : outer->label,
                 outer->lead,
                 {before, after},
                 .is_inert = outer->is_inert};
    if (!outer->holds_labels && !pair->has_own_keys) {
        spot.holds_labels =
            name_is(key, model_keys[KEY_CONSIDERATIONS]) && is_object(before) && is_object(after);
        spot.is_inert |= !outer->key && is_inert_key(key);
    }
    const bool is_value =
        !outer->key && !pair->has_own_keys && name_is(key, param_keys[PARAM_KEY_VALUE]);
    if (!spot.holds_labels && !is_value) {
        spot.lead = arena_format(reviser->speller.arena, "%s%s%s", outer->lead, key,
                                 outer->holds_labels ? ": " : " ");
    }
    if (!outer->key && !pair->has_own_keys && name_is(key, model_keys[KEY_COOLDOWN]) &&
        (is_object(before) || is_object(after))) {
        for (int side = OLD; side <= NEW; side++) {
            spot.json[side] = long_form(spot.json[side], cooldown_keys[COOLDOWN_KEY_SECONDS],
                                        reviser->speller.arena);
        }
    }
    return spot;
}

static bool holds_parts(const Pair *pair, const char *key);

static void compare_spot(Reviser *reviser, const Pair *pair, const Spot *spot);

static void compare_member(Reviser *reviser, const Pair *pair, const Spot *outer,
                           const Json *before, const Json *after) {
    if (outer->key || !holds_parts(pair, (after ? after : before)->key)) {
        const Spot spot = spot_within(reviser, pair, outer, before, after);
        compare_spot(reviser, pair, &spot);
    }
}

/* For each of the keys, the first that has it. */
static Names number_keys(const Reviser *reviser, const Json *object, const Json ***members) {
    Arena *scratch = reviser->speller.arena;
    Names keys = {0};
    *members = ARENA_NEW(scratch, const Json *, object->count);
    JSON_EACH(member, object) {
        if (names_find(&keys, span_of(member->key)) < 0) {
            (*members)[names_add(&keys, scratch, member->key)] = member;
        }
    }
    return keys;
}

static void compare_spot(Reviser *reviser, const Pair *pair, const Spot *spot) {
    if (!is_object(spot->json[OLD]) || !is_object(spot->json[NEW])) {
        compare_lists(reviser, pair, spot);
        return;
    }
    const Json **unpaired = NULL;
    const Names keys = number_keys(reviser, spot->json[NEW], &unpaired);
    JSON_EACH(member, spot->json[OLD]) {
        int match = names_find(&keys, span_of(member->key));
        if (match < 0) {
            match = names_find(&keys, span_of(plain_symbol(&reviser->speller, member->key)));
        }
        compare_member(reviser, pair, spot, member, match < 0 ? NULL : unpaired[match]);
        if (match >= 0) {
            unpaired[match] = NULL;
        }
    }
    for (int index = 0; index < keys.count; index++) {
        if (unpaired[index]) {
            compare_member(reviser, pair, spot, NULL, unpaired[index]);
        }
    }
}

/* ---- Parts ---- */

static bool is_renamed(const Pair *pair) {
    return pair->names[OLD] && pair->names[NEW] && !name_is(pair->names[OLD], pair->names[NEW]);
}

/* Gives the edit if the part was added or removed, and otherwise -1. */
static int compare_pair(Reviser *reviser, const Pair *pair, const char *whole_title) {
    if (!pair->json[OLD] || !pair->json[NEW]) {
        return add_whole(reviser, pair, pair->json[OLD] ? REVISION_REMOVED : REVISION_ADDED,
                         arena_format(reviser->arena, "%s %s", whole_title,
                                      pair->json[OLD] ? "removed" : "added"));
    }
    const Spot top = {
        .lead = arena_format(reviser->speller.arena, "%s%s", pair->title, *pair->title ? ": " : ""),
        .json = {pair->json[OLD], pair->json[NEW]}};
    compare_spot(reviser, pair, &top);
    return -1;
}

static void add_rename(Reviser *reviser, const Pair *pair, const char *noun) {
    add_whole(reviser, pair, REVISION_RENAMED,
              arena_format(reviser->arena, "%s %s renamed to %s", noun, pair->names[OLD],
                           pair->names[NEW]));
}

/* Which items of a list have moved: all but the longest run whose former positions still rise. An
 * item with a position of -1 is new to the list, and has not. This is patience sorting. */
static bool *find_moved(const int *positions, int count, Arena *arena) {
    int *run_ends = ARENA_NEW(arena, int, count), *previous = ARENA_NEW(arena, int, count);
    bool *moved = ARENA_NEW(arena, bool, count);
    int longest = 0;
    for (int item = 0; item < count; item++) {
        moved[item] = positions[item] >= 0;
        int low = 0;
        for (int high = longest; moved[item] && low < high;) {
            const int middle = (low + high) / 2;
            if (positions[run_ends[middle]] < positions[item]) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (moved[item]) {
            previous[item] = low > 0 ? run_ends[low - 1] : -1;
            run_ends[low] = item;
            longest += low == longest;
        }
    }
    for (int item = longest > 0 ? run_ends[longest - 1] : -1; item >= 0; item = previous[item]) {
        moved[item] = false;
    }
    return moved;
}

/* ---- Declarations ---- */

/* The parts of one kind in one model. */
typedef struct {
    const char *noun;
    const Json *json; /* or NULL */
    const Names *names;
    const void *parts;
    size_t size; /* of each */
} Section;

#define SECTION(noun, json, names, parts) ((Section){noun, json, &(names), parts, sizeof *(parts)})

/* It has no noun if the key is not that of declarations. */
static Section section_of(const Model *model, Key key) {
    const Json *json = json_member(model->json, model_keys[key]);
    switch (key) {
    case KEY_INPUTS:
        return SECTION("input", json, model->input_names, model->inputs);
    case KEY_PARAMS:
        return SECTION("param", json, model->param_names, model->params);
    case KEY_PROFILES:
        return SECTION("profile", json, model->profile_names, model->profiles);
    case KEY_VALUES:
        return SECTION("value", json, model->value_names, model->values);
    case KEY_CURVES:
        return SECTION("curve", json, model->curve_names, model->curves);
    case KEY_MEMORY:
        return SECTION("cell", json, model->cell_names, model->cells);
    case KEY_INVARIANTS:
        return SECTION("invariant", json, model->invariant_names, model->invariants);
    case KEY_ASSUME:
        return SECTION("assumption", json, model->assumption_names, model->assumptions);
    case KEY_INTENTS:
        return SECTION("intent", json, model->intent_names, model->intents);
    default:
        return (Section){0};
    }
}

/* Whether the member is compared elsewhere: as parts of their own, or as a rename. */
static bool holds_parts(const Pair *pair, const char *key) {
    const int known = name_index(model_keys, KEY_COUNT, span_of(key));
    if (known == KEY_WAS && is_renamed(pair)) {
        return true;
    }
    if (pair->noun != node_noun) {
        return !pair->has_own_keys && name_is(key, input_keys[INPUT_KEY_EACH]) &&
               json_member(pair->json[OLD], key) && json_member(pair->json[NEW], key);
    }
    return known == KEY_ACTIONS || known == KEY_RULES || known == KEY_TRANSITIONS ||
           (known >= KEY_INPUTS && known <= KEY_INTENTS) || (known == KEY_NAME && *pair->title);
}

static void take_declaration(const Reviser *reviser, Pair *pair, int side, const Section *section,
                             int number, const char *list) {
    const Json *json = &section->json->items[number];
    Arena *scratch = reviser->speller.arena;
    pair->names[side] = list ? arena_format(reviser->arena, "%s.%s", list, json->key) : json->key;
    pair->parts[side] = (const char *)section->parts + (size_t)number * section->size;
    pair->title = arena_format(scratch, "%s %s", section->noun, pair->names[side]);
    if (list || name_is(section->noun, "input")) {
        json = long_form(json,
                         input_keys[json->kind == JSON_ARRAY ? INPUT_KEY_ONE_OF : INPUT_KEY_TYPE],
                         scratch);
    } else if (name_is(section->noun, "param")) {
        json = long_form(json, param_keys[PARAM_KEY_VALUE], scratch);
    }
    pair->json[side] = json;
}

static void compare_fields(Reviser *reviser, const Pair *lists);

/* `numbers` has -1 for the model that lacks it. `list` is the name of a field's list, or NULL. */
static void compare_declaration(Reviser *reviser, const Section sections[2], const int numbers[2],
                                const char *list) {
    Pair pair = {sections->noun, .has_own_keys = name_is(sections->noun, "profile")};
    for (int side = OLD; side <= NEW; side++) {
        if (numbers[side] >= 0) {
            take_declaration(reviser, &pair, side, &sections[side], numbers[side], list);
        }
    }
    if (is_renamed(&pair)) {
        add_rename(reviser, &pair, pair.noun);
    }
    compare_pair(reviser, &pair, pair.title);
    if (name_is(pair.noun, "input") && holds_parts(&pair, input_keys[INPUT_KEY_EACH])) {
        compare_fields(reviser, &pair);
    }
}

static void compare_section(Reviser *reviser, const Section sections[2], const char *list) {
    for (int side = OLD; side <= NEW; side++) {
        for (int number = 0; number < sections[side].names->count; number++) {
            const int match = names_match(sections[side].names, number, sections[!side].names);
            if (side == OLD) {
                compare_declaration(reviser, sections, (const int[]){number, match}, list);
            } else if (match < 0) {
                compare_declaration(reviser, sections, (const int[]){-1, number}, list);
            }
        }
    }
}

static void compare_fields(Reviser *reviser, const Pair *lists) {
    Section sections[2];
    for (int side = OLD; side <= NEW; side++) {
        const Input *list = lists->parts[side];
        assert(list);
        sections[side] =
            SECTION("field", json_member(lists->json[side], input_keys[INPUT_KEY_EACH]),
                    list->field_names, list->fields);
    }
    compare_section(reviser, sections, lists->names[NEW]);
}

static void compare_declarations(Reviser *reviser) {
    for (Key key = KEY_INPUTS; key < KEY_COUNT; key++) {
        const Section sections[] = {section_of(reviser->models[OLD], key),
                                    section_of(reviser->models[NEW], key)};
        const int first = reviser->result.count;
        if (sections->noun) {
            compare_section(reviser, sections, NULL);
        }
        for (int index = first; index < reviser->result.count; index++) {
            reviser->result.items[index].is_inert |= key == KEY_INVARIANTS || key == KEY_ASSUME;
        }
    }
}

/* ---- Rows ---- */

typedef struct {
    const Json *json; /* a list, or NULL */
    const void **parts;
    int count;
    int *matches; /* for each row: its number in the other list, or -1 */
} RowList;

static RowList rows_of(const Reviser *reviser, int side, int group, Key key) {
    const Model *model = reviser->models[side];
    Arena *scratch = reviser->speller.arena;
    RowList rows = {.json = json_member(reviser->nodes[side][group], model_keys[key])};
    rows.count = rows.json ? rows.json->count : 0;
    rows.parts = ARENA_NEW(scratch, const void *, rows.count);
    rows.matches = ARENA_NEW(scratch, int, rows.count);
    const Transition *transition = model->transitions;
    for (int row = 0; row < rows.count; row++) {
        rows.matches[row] = -1;
        if (key == KEY_RULES) {
            rows.parts[row] = &model->nodes[group].rules[row];
        } else if (key == KEY_MODIFIERS) {
            rows.parts[row] = &model->modifiers[row];
        } else {
            while (transition->group != group) {
                transition++;
            }
            rows.parts[row] = transition++;
        }
    }
    return rows;
}

/* Pairs the rows that are left, and that agree in one member or, with NULL for `key`, in all. */
static void pair_equal_rows(const Reviser *reviser, RowList rows[2], const char *key) {
    Arena *scratch = reviser->speller.arena;
    Names texts = {.exact = true};
    int *numbers = ARENA_NEW(scratch, int, rows[OLD].count);
    for (int side = OLD; side <= NEW; side++) {
        for (int row = 0; row < rows[side].count; row++) {
            const Json *whole = &rows[side].json->items[row];
            const Json *json = key ? json_member(whole, key) : whole;
            if (!json || rows[side].matches[row] >= 0) {
                continue;
            }
            const char *text = plain_json(&reviser->speller, json, key);
            const int known = names_find(&texts, span_of(text));
            if (side == OLD && known < 0) {
                numbers[names_add(&texts, scratch, text)] = row;
            } else if (side == NEW && known >= 0 && rows[OLD].matches[numbers[known]] < 0) {
                rows[OLD].matches[numbers[known]] = row;
                rows[NEW].matches[row] = numbers[known];
            }
        }
    }
}

/* The share of their members in which two rows agree. */
static double likeness(const Reviser *reviser, const Json *before, const Json *after) {
    int agreeing = 0;
    JSON_EACH(member, before) {
        const Json *other = json_member(after, member->key);
        agreeing += other && is_same(reviser, member, other, member->key);
    }
    return agreeing / fmax(before->count, after->count);
}

/* Each row that is left takes the likest of those nearby, if they agree in half of their members.
 */
static void pair_like_rows(const Reviser *reviser, RowList rows[2]) {
    for (int row = 0, start = 0; row < rows[OLD].count; row++) {
        int best = rows[OLD].matches[row];
        double highest = 0;
        for (int other = start;
             rows[OLD].matches[row] < 0 && other < rows[NEW].count && other < start + ROWS_TRIED;
             other++) {
            const double share =
                rows[NEW].matches[other] >= 0
                    ? 0
                    : likeness(reviser, &rows[OLD].json->items[row], &rows[NEW].json->items[other]);
            if (share >= 0.5 && share > highest) {
                highest = share;
                best = other;
            }
        }
        if (best >= 0) {
            rows[OLD].matches[row] = best;
            rows[NEW].matches[best] = row;
            start = best > ROWS_TRIED / 2 ? best - ROWS_TRIED / 2 : 0;
        }
    }
}

/* `numbers` has -1 for the list that lacks the row. */
static void compare_row(Reviser *reviser, const Pair *group, const char *noun,
                        const RowList rows[2], const int numbers[2], bool has_moved) {
    Arena *arena = reviser->arena;
    Pair pair = {.noun = noun};
    const Json *latest = NULL;
    const char *name = NULL;
    for (int side = OLD; side <= NEW; side++) {
        if (numbers[side] >= 0) {
            latest = pair.json[side] = &rows[side].json->items[numbers[side]];
            pair.parts[side] = rows[side].parts[numbers[side]];
            const Json *own = json_member(latest, model_keys[KEY_NAME]);
            name = own ? shown(own, arena) : arena_format(arena, "%d", numbers[side] + 1);
        }
    }
    pair.names[OLD] = pair.json[OLD] ? name : NULL;
    pair.names[NEW] = pair.json[NEW] ? name : NULL;
    pair.title = arena_format(reviser->speller.arena, "%s%s%s %s", group->title,
                              *group->title ? ": " : "", noun, name);
    if (has_moved) {
        add_whole(reviser, &pair, REVISION_MOVED,
                  arena_format(arena, "%s moved from place %d to %d", pair.title, numbers[OLD] + 1,
                               numbers[NEW] + 1));
    }
    const int whole = compare_pair(reviser, &pair, pair.title);
    if (whole >= 0 && latest && reviser->result.items[whole].copies == 1) {
        Revision *revision = &reviser->result.items[whole];
        revision->text = arena_format(arena, "%s: %s", revision->text, shown(latest, arena));
    }
}

static void compare_rows(Reviser *reviser, const Pair *group, const int nodes[2], Key key,
                         const char *noun) {
    RowList rows[] = {rows_of(reviser, OLD, nodes[OLD], key),
                      rows_of(reviser, NEW, nodes[NEW], key)};
    pair_equal_rows(reviser, rows, NULL);
    pair_equal_rows(reviser, rows, model_keys[KEY_NAME]);
    pair_like_rows(reviser, rows);
    const bool *moved = find_moved(rows[NEW].matches, rows[NEW].count, reviser->speller.arena);
    for (int row = 0; row < rows[OLD].count; row++) {
        if (rows[OLD].matches[row] < 0) {
            compare_row(reviser, group, noun, rows, (const int[]){row, -1}, false);
        }
    }
    for (int row = 0; row < rows[NEW].count; row++) {
        compare_row(reviser, group, noun, rows, (const int[]){rows[NEW].matches[row], row},
                    moved[row]);
    }
}

/* ---- Nodes ---- */

static Pair pair_of_node(const Reviser *reviser, int side, int node) {
    const int match = reviser->result.matches[side][node];
    const int numbers[] = {side == OLD ? node : match, side == OLD ? match : node};
    Pair pair = {node_noun, .title = ""};
    for (int each = OLD; each <= NEW; each++) {
        if (numbers[each] >= 0) {
            const Node *own = &reviser->models[each]->nodes[numbers[each]];
            pair.parts[each] = own;
            pair.json[each] = reviser->nodes[each][numbers[each]];
            pair.names[each] = own->name;
            pair.title = node == ROOT ? "" : own->name;
        }
    }
    return pair;
}

static const char *kind_of(const Node *node) {
    return node_is_action(node) ? "action" : "group";
}

/* A node that only this model has. What comes and goes inside it is part of the same edit. */
static void add_lone_node(Reviser *reviser, int side, int node, int group_revision) {
    const Node *own = &reviser->models[side]->nodes[node];
    const Pair pair = pair_of_node(reviser, side, node);
    int revision = group_revision;
    if (revision < 0) {
        revision = compare_pair(
            reviser, &pair, arena_format(reviser->speller.arena, "%s %s", kind_of(own), own->name));
    } else {
        add_sites(reviser, &pair, &(Spot){0}, revision);
    }
    for (int child = 0; child < own->child_count; child++) {
        if (reviser->result.matches[side][own->children[child]] < 0) {
            add_lone_node(reviser, side, own->children[child], revision);
        }
    }
}

/* Among nested tables, the rows that stand first in the file come first. */
static void compare_table_places(Reviser *reviser, const Pair *pair, int node) {
    bool is_first[2], is_nested = false;
    for (int side = OLD; side <= NEW; side++) {
        const Json *table = json_member(pair->json[side], model_keys[KEY_TRANSITIONS]);
        if (!table) {
            return;
        }
        is_first[side] = table < json_member(pair->json[side], model_keys[KEY_ACTIONS]);
    }
    const Model *model = reviser->models[NEW];
    for (int row = 0; is_first[OLD] != is_first[NEW] && row < model->transition_count; row++) {
        const int group = model->transitions[row].group;
        is_nested |= group != node && model_contains(model, node, group);
    }
    if (is_nested) {
        add_whole(reviser, pair, REVISION_MOVED,
                  arena_format(reviser->arena, "%s%stransitions moved %s those of its groups",
                               pair->title, *pair->title ? ": " : "",
                               is_first[NEW] ? "before" : "after"));
    }
}

/* Those of a group of the new model that were elsewhere in it, or in another group. */
static void compare_children(Reviser *reviser, int group) {
    const Node *before = reviser->models[OLD]->nodes, *after = reviser->models[NEW]->nodes;
    const int *matches = reviser->result.matches[NEW], *children = after[group].children;
    int *positions = ARENA_NEW(reviser->speller.arena, int, after[group].child_count);
    for (int child = 0; child < after[group].child_count; child++) {
        const int match = matches[children[child]];
        positions[child] = match >= 0 && before[match].parent == matches[group] ? match : -1;
    }
    const bool *moved = find_moved(positions, after[group].child_count, reviser->speller.arena);
    for (int child = 0; child < after[group].child_count; child++) {
        const Node *own = &after[children[child]];
        const int match = matches[children[child]];
        const char *where = NULL;
        if (match >= 0 && positions[child] < 0) {
            where = arena_format(reviser->speller.arena, "from %s to %s",
                                 before[before[match].parent].name, after[group].name);
        } else if (moved[child]) {
            where = arena_format(reviser->speller.arena, "%s %s", child > 0 ? "after" : "before",
                                 after[children[child > 0 ? child - 1 : 1]].name);
        }
        if (where) {
            const Pair pair = pair_of_node(reviser, NEW, children[child]);
            add_whole(
                reviser, &pair, REVISION_MOVED,
                arena_format(reviser->arena, "%s %s moved %s", kind_of(own), own->name, where));
        }
    }
}

static void compare_node(Reviser *reviser, int node) {
    const Pair pair = pair_of_node(reviser, NEW, node);
    const int nodes[] = {reviser->result.matches[NEW][node], node};
    const Node *before = pair.parts[OLD], *after = pair.parts[NEW];
    if (node != ROOT && !name_is(before->does, after->does)) {
        add_rename(reviser, &pair, kind_of(after));
    }
    compare_pair(reviser, &pair, pair.title);
    compare_rows(reviser, &pair, nodes, KEY_RULES, "rule");
    compare_rows(reviser, &pair, nodes, KEY_TRANSITIONS, "transition");
    compare_rows(reviser, &pair, nodes, KEY_MODIFIERS, "modifier");
    compare_table_places(reviser, &pair, node);
}

static void compare_nodes(Reviser *reviser) {
    for (int side = OLD; side <= NEW; side++) {
        const Model *model = reviser->models[side];
        const int *matches = reviser->result.matches[side];
        for (int node = ROOT; node < model->node_count; node++) {
            if (matches[node] < 0 && matches[model->nodes[node].parent] >= 0) {
                add_lone_node(reviser, side, node, -1);
            } else if (side == NEW && matches[node] >= 0) {
                compare_node(reviser, node);
            }
            if (side == NEW) {
                compare_children(reviser, node);
            }
        }
    }
}

/* ---- The whole ---- */

static void add_symbol_aliases(Speller *speller, const Names *before, const Names *after) {
    for (int number = 0; number < before->count; number++) {
        const int match = names_match(before, number, after);
        if (match >= 0 && !name_is(before->names[number], after->names[match])) {
            aliases_add(&speller->symbols, before->names[number], after->names[match],
                        speller->arena);
        }
    }
}

static void find_aliases(Reviser *reviser) {
    const Model *before = reviser->models[OLD], *after = reviser->models[NEW];
    Speller *speller = &reviser->speller;
    add_symbol_aliases(speller, &before->input_names, &after->input_names);
    add_symbol_aliases(speller, &before->param_names, &after->param_names);
    add_symbol_aliases(speller, &before->cell_names, &after->cell_names);
    for (int input = 0; input < before->input_names.count; input++) {
        const int match = names_match(&before->input_names, input, &after->input_names);
        if (match >= 0) {
            add_symbol_aliases(speller, &before->inputs[input].field_names,
                               &after->inputs[match].field_names);
        }
    }
    for (int node = ROOT + 1; node < before->node_count; node++) {
        const int match = reviser->result.matches[OLD][node];
        if (match >= 0 && !name_is(before->nodes[node].does, after->nodes[match].does)) {
            aliases_add(&speller->nodes, before->nodes[node].does, after->nodes[match].does,
                        speller->arena);
        }
    }
}

static void pair_nodes(Reviser *reviser, int side) {
    const Model *model = reviser->models[side];
    const Json **json = ARENA_NEW(reviser->speller.arena, const Json *, model->node_count);
    int *matches = ARENA_NEW(reviser->arena, int, model->node_count);
    json[ROOT] = model->json;
    for (int node = ROOT; node < model->node_count; node++) {
        const Json *actions = json_member(json[node], model_keys[KEY_ACTIONS]);
        for (int child = 0; child < model->nodes[node].child_count; child++) {
            json[model->nodes[node].children[child]] = &actions->items[child];
        }
        matches[node] = model_match_node(model, node, reviser->models[!side]);
    }
    reviser->nodes[side] = json;
    reviser->result.matches[side] = matches;
}

static int compare_sites(const void *left, const void *right) {
    const uintptr_t first = (uintptr_t)((const RevisionSite *)left)->part;
    const uintptr_t second = (uintptr_t)((const RevisionSite *)right)->part;
    return (first > second) - (first < second);
}

Revisions revisions_find(const Model *const models[2], Arena *arena) {
    Arena scratch = tool_arena();
    Reviser reviser = {models, .speller.arena = &scratch, .arena = arena};
    Revisions *result = &reviser.result;
    pair_nodes(&reviser, OLD);
    pair_nodes(&reviser, NEW);
    find_aliases(&reviser);
    compare_declarations(&reviser);
    compare_nodes(&reviser);
    for (int index = 0; index < result->count; index++) {
        Revision *revision = &result->items[index];
        if (revision->copies > 1) {
            revision->text = arena_format(arena, "%s, in %d copies of a template", revision->text,
                                          revision->copies);
        }
    }
    sort_stably(result->sites, (size_t)result->site_count, sizeof *result->sites, compare_sites);
    arena_release(&scratch);
    return *result;
}

const RevisionSite *revision_sites(const Revisions *revisions, const void *part, int *count) {
    const RevisionSite *sites = revisions->sites;
    const RevisionSite *first =
        sites ? bsearch(&(RevisionSite){.part = part}, sites, (size_t)revisions->site_count,
                        sizeof *sites, compare_sites)
              : NULL;
    while (first && first > sites && first[-1].part == part) {
        first--;
    }
    *count = 0;
    while (first && first + *count < sites + revisions->site_count && first[*count].part == part) {
        ++*count;
    }
    return first;
}
