/* A golden does not hold the model that it was written with, but its tables quote much of it.
 *
 * 1. Read both sections into entries: a given value, a rule, or an action with its factors.
 * 2. Set aside the entries that are the same in both.
 * 3. Take readings from the rest: a weight, an expression, a param that a remark quotes, a score.
 * 4. Pair the readings of the two sections. Of those that differ in an entry, keep the ones nearest
 *    to the edit: a weight before the score that it moves.
 *
 * This only words a failure. Whether a case fails, or its decision has changed, never rests on it.
 */
#include "suite/differences.h"

#include "model/node_names.h"
#include "suite/givens.h"

/* How far from an edit a reading is. */
typedef enum {
    FROM_CASE,    /* an input, which may explain everything else */
    FROM_MODEL,   /* something that a person typed */
    FROM_WORKING, /* a named value, or a consideration */
    FROM_RESULT,  /* a score, or the cause of an exclusion */
    FROM_AFAR,    /* named only where nothing else is */
} Remove;

typedef struct {
    const char *key; /* the same in both sections */
    Span step;       /* of a timeline, or empty */
    const ShownRow *rows;
    int count;
    const Given *given; /* in place of rows, or NULL */
} ShownEntry;

typedef struct {
    const char *subject;
    Span value;
    Remove remove;
    int entry;
} Reading;

typedef struct {
    ShownEntry *entries;
    Names entry_keys;
    Reading *readings;
    Names reading_keys;
} Sheet;

typedef struct {
    Discrepancy discrepancy;
    Remove remove;
    int entry; /* of the new section, or -1 */
} Candidate;

typedef struct {
    const Model *model;
    Arena *arena;
    Sheet old, new;
    Candidate *candidates;
    int count;
} Comparer;

static const char *text_of(const Comparer *comparer, Span span) {
    return arena_copy_text(comparer->arena, span.start, span.length);
}

/* ---- Entries ---- */

static void add_entry(const Comparer *comparer, Sheet *sheet, ShownEntry entry, Span name) {
    entry.key =
        arena_format(comparer->arena, "%.*s\n%d%.*s", SPAN_ARGUMENTS(entry.step),
                     entry.given ? SHOWN_FACT : (int)entry.rows->kind, SPAN_ARGUMENTS(name));
    if (names_find(&sheet->entry_keys, span_of(entry.key)) < 0) {
        int count = names_add(&sheet->entry_keys, comparer->arena, entry.key);
        *TOOL_PUSH(comparer->arena, sheet->entries, count) = entry;
    }
}

static void add_entries(const Comparer *comparer, Sheet *sheet, Span step, ShownRows rows) {
    if (rows.count > 0 && rows.items->kind == SHOWN_FACT) {
        const Givens givens = givens_read(comparer->model, rows, comparer->arena);
        for (const Given *given = givens.items; given < givens.items + givens.count; given++) {
            add_entry(comparer, sheet, (ShownEntry){.step = step, .given = given}, given->name);
        }
        return;
    }
    for (int first = 0, end = 1; first < rows.count; first = end++) {
        while (end < rows.count && rows.items[end].kind == SHOWN_FACTOR) {
            end++;
        }
        add_entry(comparer, sheet, (ShownEntry){.step = step, &rows.items[first], end - first},
                  rows.items[first].name);
    }
}

static Sheet read_sheet(const Comparer *comparer, Span text) {
    Sheet sheet = {.entry_keys.exact = true, .reading_keys.exact = true};
    const Section section = section_read(text, comparer->arena);
    Span step = span_of("");
    for (const Pieces *block = section.blocks; block < section.blocks + section.count; block++) {
        if (span_starts_with(block->items[0], SUBHEADING_START)) {
            step = (Span){block->items[0].start, span_find(block->items[0], ":")};
        }
        add_entries(comparer, &sheet, step, block_rows(*block, comparer->arena));
    }
    return sheet;
}

/* Its namesake in the other section, or NULL. */
static const ShownEntry *find_entry(const Sheet *sheet, const ShownEntry *entry) {
    const int index = names_find(&sheet->entry_keys, span_of(entry->key));
    return index < 0 ? NULL : &sheet->entries[index];
}

static bool entries_equal(const ShownEntry *left, const ShownEntry *right) {
    bool equal = right && left->count == right->count &&
                 (!left->given || span_equals(left->given->value, right->given->value));
    for (int index = 0; equal && index < left->count; index++) {
        const ShownRow *one = &left->rows[index], *other = &right->rows[index];
        equal = span_equals(one->name, other->name) && span_equals(one->value, other->value) &&
                span_equals(one->source, other->source) && span_equals(one->remark, other->remark);
    }
    return equal;
}

/* An action's name without its target. The model may have lost the action. */
static Span action_name(const Comparer *comparer, const ShownEntry *entry) {
    const Span name = entry->rows->name;
    Span id;
    const Span bare = model_split_option(comparer->model, name, &id);
    return model_count_nodes(comparer->model, bare) > 0 ? bare
                                                        : (Span){name.start, span_find(name, ":")};
}

/* -1 for an action that the model has lost, a row that counts targets, or another kind of entry. */
static int node_of(const Comparer *comparer, const ShownEntry *entry) {
    Span id;
    const bool is_action = !entry->given && entry->rows->kind == SHOWN_ACTION;
    return is_action ? model_find_option(comparer->model, entry->rows->name, &id) : -1;
}

/* ---- Readings ---- */

typedef struct {
    const Comparer *comparer;
    Sheet *sheet;
    int entry;
} Taker;

/* A reading of something that is the same throughout a step pairs with one from any entry. */
static void take_reading(const Taker *taker, const char *subject, Span value, Remove remove,
                         bool is_general) {
    Arena *arena = taker->comparer->arena;
    Sheet *sheet = taker->sheet;
    const ShownEntry *entry = &sheet->entries[taker->entry];
    const Span scope = is_general ? entry->step : span_of(entry->key);
    const char *key =
        arena_format(arena, "%.*s\n%d%s", SPAN_ARGUMENTS(scope), (int)remove, subject);
    if (value.length > 0 && names_find(&sheet->reading_keys, span_of(key)) < 0) {
        int count = names_add(&sheet->reading_keys, arena, key);
        *TOOL_PUSH(arena, sheet->readings, count) = (Reading){subject, value, remove, taker->entry};
    }
}

static Span first_word(Span text) {
    size_t length = 0;
    while (length < text.length && !strchr(" ,;)", text.start[length])) {
        length++;
    }
    return (Span){text.start, length};
}

static Span last_word(Span text) {
    size_t start = text.length;
    while (start > 0 && text.start[start - 1] != ' ') {
        start--;
    }
    return span_skip(text, start);
}

/* Empty if the text does not have the phrase. */
static Span word_after(Span text, const char *phrase) {
    const size_t offset = span_find(text, phrase);
    return offset < text.length ? first_word(span_skip(text, offset + strlen(phrase)))
                                : span_of("");
}

static void take_name(const Taker *taker, Span name, Span value) {
    const Model *model = taker->comparer->model;
    if (names_find(&model->param_names, name) >= 0) {
        take_reading(taker, text_of(taker->comparer, name), value, FROM_MODEL, true);
    } else if (names_find(&model->value_names, name) >= 0) {
        take_reading(taker, text_of(taker->comparer, name), value, FROM_WORKING, false);
    }
}

/* A remark quotes a value as `reach is 2` or as `reach (2)`. */
static void take_quoted_names(const Taker *taker, Span remark) {
    static const char *const links[] = {" is ", " ("};
    for (int link = 0; link < COUNT_OF(links); link++) {
        Span rest = remark;
        for (size_t offset = 0; (offset = span_find(rest, links[link])) < rest.length;) {
            const Span name = last_word((Span){rest.start, offset});
            rest = span_skip(rest, offset + strlen(links[link]));
            take_name(taker, name, first_word(rest));
        }
    }
}

/* The wording is that of explain/verdicts.c, which stored goldens pin. */
static void take_settings(const Taker *taker, int node, Span verdict) {
    static const struct {
        const char *phrase, *setting;
        bool is_of_group;
    } settings[] = {{", needs ", "margin", true},
                    {"the cutoff of ", "cutoff", true},
                    {"a hold of ", "hold", false},
                    {"its timeout is ", "timeout", false},
                    {"a cooldown of ", "cooldown", false}};
    const Node *nodes = taker->comparer->model->nodes;
    for (int index = 0; index < COUNT_OF(settings); index++) {
        const Span value = word_after(verdict, settings[index].phrase);
        const int owner = settings[index].is_of_group ? nodes[node].parent : node;
        if (value.length > 0) {
            take_reading(taker,
                         arena_format(taker->comparer->arena, "the %s%s%s", settings[index].setting,
                                      owner == ROOT ? "" : " of ",
                                      owner == ROOT ? "" : nodes[owner].name),
                         value, FROM_MODEL, true);
        }
    }
}

static const char *factor_subject(const Comparer *comparer, const ShownEntry *entry, Span name) {
    static const char *const fixed[] = {"weight", "bonus", "switch cost", "raw score"};
    const bool is_fixed = name_index(fixed, COUNT_OF(fixed), name) >= 0;
    return arena_format(comparer->arena, is_fixed ? "the %.*s of %.*s" : "\"%.*s\" of %.*s",
                        SPAN_ARGUMENTS(name), SPAN_ARGUMENTS(action_name(comparer, entry)));
}

/* A long expression stands at the start of the remark. A factor with neither is a plain number. */
static void take_factor(const Taker *taker, const ShownEntry *entry, int index) {
    const ShownRow *row = &entry->rows[index];
    const char *subject = factor_subject(taker->comparer, entry, row->name);
    const Span source = row->source.length > 0
                            ? row->source
                            : (Span){row->remark.start, span_find(row->remark, "; ")};
    const Span value = span_skip(row->value, span_starts_with(row->value, "x"));
    const bool has_parts = index + 1 < entry->count && row[1].indent > row->indent;
    take_name(taker, row->source, value);
    take_quoted_names(taker, row->remark);
    take_reading(taker, subject, source.length > 0 ? source : value, FROM_MODEL, false);
    take_reading(taker, subject, value, has_parts ? FROM_RESULT : FROM_WORKING, false);
}

static void take_action(const Taker *taker, const ShownEntry *entry, int node) {
    Arena *arena = taker->comparer->arena;
    const ShownRow *row = entry->rows;
    const Span name = action_name(taker->comparer, entry);
    const char *score = arena_format(arena, "the score of %.*s", SPAN_ARGUMENTS(name));
    const bool is_excluded = span_starts_with(row->remark, "excluded: ");
    take_name(taker, row->source, row->value);
    take_quoted_names(taker, row->remark);
    take_settings(taker, node, row->remark);
    take_reading(taker, score, row->source, FROM_MODEL, false);
    for (int index = 1; index < entry->count; index++) {
        take_factor(taker, entry, index);
    }
    if (!is_excluded) {
        take_reading(taker, score, row->value, FROM_RESULT, false);
    } else if (node_is_action(&taker->comparer->model->nodes[node])) {
        const Span cause = span_skip(row->remark, strlen("excluded: "));
        take_reading(taker, arena_format(arena, "what excludes %.*s", SPAN_ARGUMENTS(name)),
                     span_of(arena_format(arena, "\"%.*s\"", SPAN_ARGUMENTS(cause))), FROM_RESULT,
                     false);
    }
    take_reading(taker, text_of(taker->comparer, name),
                 span_of(is_excluded ? "excluded" : "eligible"), FROM_AFAR, false);
}

static const char *check_subject(const Comparer *comparer, const ShownRow *row) {
    return arena_format(comparer->arena, "the %s \"%.*s\"",
                        row->kind == SHOWN_RULE ? "rule" : "transition", SPAN_ARGUMENTS(row->name));
}

/* Beside `battery < lowBattery`, a result has no names: `no: 0.6 is not below 0.1`. */
static void take_check(const Taker *taker, const ShownRow *row) {
    const char *subject = check_subject(taker->comparer, row);
    if (span_find(row->remark, "(") == row->remark.length) {
        take_name(taker, last_word(row->source),
                  last_word((Span){row->remark.start, span_find(row->remark, ",")}));
    }
    take_quoted_names(taker, row->remark);
    take_reading(taker, subject, row->source, FROM_MODEL, false);
    take_reading(taker, subject, row->remark, FROM_AFAR, false);
}

static const char param_start[] = " (param; the model has ";

static void take_given(const Taker *taker, const Given *given) {
    const char *name = text_of(taker->comparer, given->name);
    const Span declared = word_after(given->value, param_start);
    if (declared.length > 0) {
        take_reading(taker, name, first_word(given->value), FROM_CASE, false);
        take_reading(taker, name, declared, FROM_MODEL, false);
    } else {
        const bool is_of_case = given->type || span_starts_with(given->name, "current ");
        take_reading(taker, name, given->value, is_of_case ? FROM_CASE : FROM_RESULT, false);
    }
}

static void take_readings(const Comparer *comparer, Sheet *sheet, const Sheet *other) {
    for (int index = 0; index < sheet->entry_keys.count; index++) {
        const ShownEntry *entry = &sheet->entries[index];
        const Taker taker = {comparer, sheet, index};
        if (entries_equal(entry, find_entry(other, entry))) {
            continue;
        }
        const int node = node_of(comparer, entry);
        if (entry->given) {
            take_given(&taker, entry->given);
        } else if (node >= 0) {
            take_action(&taker, entry, node);
        } else if (entry->rows->kind < SHOWN_ACTION) {
            take_check(&taker, entry->rows);
        }
    }
}

/* ---- What differs ---- */

static void propose(Comparer *comparer, Discrepancy discrepancy, Remove remove, int entry) {
    *TOOL_PUSH(comparer->arena, comparer->candidates, comparer->count) =
        (Candidate){discrepancy, remove, entry};
}

/* A group's scores get more decimals where two of them are close. */
static bool differ_only_in_places(Span left, Span right) {
    double one = 0, other = 0;
    return left.length != right.length && number_parse(left, &one) && number_parse(right, &other) &&
           number_round(one, PLACES_TEXT) == number_round(other, PLACES_TEXT);
}

static void pair_readings(Comparer *comparer) {
    const Names *keys = &comparer->new.reading_keys;
    for (int index = 0; comparer->old.readings && comparer->new.readings &&index < keys->count;
         index++) {
        const int match = names_find(&comparer->old.reading_keys, span_of(keys->names[index]));
        const Reading *now = &comparer->new.readings[index];
        const Span was = match < 0 ? now->value : comparer->old.readings[match].value;
        if (!span_equals(was, now->value) && !differ_only_in_places(was, now->value)) {
            propose(
                comparer,
                (Discrepancy){now->subject, text_of(comparer, was), text_of(comparer, now->value)},
                now->remove, now->entry);
        }
    }
}

static Discrepancy one_sided(const char *subject, bool is_new) {
    return (Discrepancy){subject, is_new ? NULL : "", is_new ? "" : NULL};
}

static void propose_lone_given(Comparer *comparer, const Given *given, bool is_new) {
    const char *name = text_of(comparer, given->name);
    const char *declared = text_of(comparer, word_after(given->value, param_start));
    const char *own = text_of(comparer, first_word(given->value));
    if (*declared) {
        propose(comparer, (Discrepancy){name, is_new ? declared : own, is_new ? own : declared},
                FROM_CASE, -1);
    } else if (!is_new || !given_is_default(given)) {
        /* Which targets of a long list are spelled out depends on their scores. */
        const bool may_be_of_target = span_find(given->name, ".") < given->name.length;
        propose(comparer, one_sided(name, is_new), may_be_of_target ? FROM_AFAR : FROM_RESULT, -1);
    }
}

/* The other section may just not have reached its group, or have folded its target away. */
static bool is_added_action(const Comparer *comparer, int node) {
    const Node *nodes = comparer->model->nodes;
    bool has_sibling = false;
    for (int index = 0; index < comparer->old.entry_keys.count; index++) {
        const int other = node_of(comparer, &comparer->old.entries[index]);
        if (other == node) {
            return false;
        }
        has_sibling |= other >= 0 && nodes[other].parent == nodes[node].parent;
    }
    return has_sibling;
}

static void propose_lone_entry(Comparer *comparer, const ShownEntry *entry, bool is_new) {
    if (entry->given) {
        propose_lone_given(comparer, entry->given, is_new);
        return;
    }
    if (entry->rows->kind < SHOWN_ACTION) {
        propose(comparer, one_sided(check_subject(comparer, entry->rows), is_new), FROM_RESULT, -1);
        return;
    }
    const int node = node_of(comparer, entry);
    const bool counts_targets = span_equals(last_word(entry->rows->name), span_of("more"));
    if (node < 0 ? !is_new && !counts_targets : is_new && is_added_action(comparer, node)) {
        propose(comparer, one_sided(text_of(comparer, action_name(comparer, entry)), is_new),
                FROM_MODEL, -1);
    }
}

static bool has_factor(const ShownEntry *entry, Span name) {
    bool has = false;
    for (int index = 1; index < entry->count; index++) {
        has |= span_equals(entry->rows[index].name, name);
    }
    return has;
}

/* An action that cannot run lists no factors, and `raw score` comes and goes with the others. */
static void propose_lone_factors(Comparer *comparer, const ShownEntry *entry,
                                 const ShownEntry *other, bool is_new) {
    const bool other_has_score = other->count > 1 || !span_equals(other->rows->value, span_of("-"));
    const int place = (int)((is_new ? entry : other) - comparer->new.entries);
    for (int index = 1; other_has_score && index < entry->count; index++) {
        const Span name = entry->rows[index].name;
        if (!has_factor(other, name) && !span_equals(name, span_of("raw score"))) {
            propose(comparer, one_sided(factor_subject(comparer, entry, name), is_new), FROM_MODEL,
                    place);
        }
    }
}

static bool has_step(const Sheet *sheet, Span step) {
    bool has = false;
    for (int index = 0; !has && index < sheet->entry_keys.count; index++) {
        has = span_equals(sheet->entries[index].step, step);
    }
    return has;
}

/* What one section has and the other lacks. A timeline explains only the steps that move. */
static void propose_lone(Comparer *comparer, const Sheet *sheet, const Sheet *other) {
    const bool is_new = sheet == &comparer->new;
    bool is_shared = false;
    for (int index = 0; index < sheet->entry_keys.count; index++) {
        const ShownEntry *entry = &sheet->entries[index];
        const ShownEntry *namesake = find_entry(other, entry);
        if (index == 0 || entry->step.start != entry[-1].step.start) {
            is_shared = has_step(other, entry->step);
        }
        if (!namesake && is_shared) {
            propose_lone_entry(comparer, entry, is_new);
        } else if (namesake && !entry->given) {
            propose_lone_factors(comparer, entry, namesake, is_new);
        }
    }
}

static bool is_same_text(const char *left, const char *right) {
    return left && right && *left && strcmp(left, right) == 0;
}

static bool is_listed(Discrepancies list, Discrepancy wanted) {
    bool found = false;
    for (const Discrepancy *item = list.items; !found && item && item < list.items + list.count;
         item++) {
        found = strcmp(item->subject, wanted.subject) == 0;
    }
    return found;
}

/* A param and the weight that it is go by two names, but have the same values. */
static bool restates_param(const Comparer *comparer, const Candidate *candidate) {
    const Discrepancy *own = &candidate->discrepancy;
    const Names *params = &comparer->model->param_names;
    bool restates = false;
    for (int index = 0; index < comparer->count && names_find(params, span_of(own->subject)) < 0;
         index++) {
        const Discrepancy *other = &comparer->candidates[index].discrepancy;
        restates |= is_same_text(own->was, other->was) && is_same_text(own->now, other->now) &&
                    names_find(params, span_of(other->subject)) >= 0;
    }
    return restates;
}

static const char *copy_or_null(const char *text, Arena *arena) {
    return text ? arena_text(arena, text) : NULL;
}

static Discrepancies keep_nearest(const Comparer *comparer, Arena *arena) {
    enum { MOST_KEPT = 12 };
    /* For each entry, after one for those that have none; and for the whole case. */
    Remove *nearest = ARENA_NEW(comparer->arena, Remove, comparer->new.entry_keys.count + 1);
    Remove overall = FROM_AFAR;
    for (int entry = 0; entry <= comparer->new.entry_keys.count; entry++) {
        nearest[entry] = FROM_AFAR;
    }
    const Candidate *end = comparer->candidates + comparer->count;
    for (const Candidate *candidate = comparer->candidates; candidate < end; candidate++) {
        Remove *own = &nearest[candidate->entry + 1];
        *own = candidate->remove < *own && candidate->entry >= 0 ? candidate->remove : *own;
        overall = candidate->remove < overall ? candidate->remove : overall;
    }
    const Remove furthest = overall == FROM_CASE || overall == FROM_AFAR ? overall : FROM_RESULT;
    Discrepancies kept = {0};
    for (const Candidate *candidate = comparer->candidates;
         candidate < end && kept.count < MOST_KEPT; candidate++) {
        const Discrepancy *own = &candidate->discrepancy;
        if (candidate->remove <= furthest && candidate->remove <= nearest[candidate->entry + 1] &&
            !is_listed(kept, *own) && !restates_param(comparer, candidate)) {
            *TOOL_PUSH(arena, kept.items, kept.count) =
                (Discrepancy){arena_text(arena, own->subject), copy_or_null(own->was, arena),
                              copy_or_null(own->now, arena)};
        }
    }
    return kept;
}

Discrepancies discrepancies_find(const Case *subject, Span expected, Span actual, Arena *arena) {
    Arena scratch = tool_arena();
    Comparer comparer = {&subject->model->model, .arena = &scratch};
    comparer.old = read_sheet(&comparer, expected);
    comparer.new = read_sheet(&comparer, actual);
    take_readings(&comparer, &comparer.old, &comparer.new);
    take_readings(&comparer, &comparer.new, &comparer.old);
    pair_readings(&comparer);
    propose_lone(&comparer, &comparer.new, &comparer.old);
    propose_lone(&comparer, &comparer.old, &comparer.new);
    const Discrepancies found =
        comparer.count > 0 ? keep_nearest(&comparer, arena) : (Discrepancies){0};
    arena_release(&scratch);
    return found;
}

Discrepancies discrepancies_of_text(const char *text, Arena *arena) {
    const Discrepancy only = {.subject = arena_text(arena, text)};
    return (Discrepancies){ARENA_COPY(arena, Discrepancy, &only, 1), 1};
}
