/* A table that version 1.0 wrote has no marks. A row of it that `boundaries` would not write today
 * is a person's if its name is not of the kind that `boundaries` gives. Otherwise it is doubtful: a
 * person has edited it, or the model has changed under it.
 *
 * A person edits a row here and there, whereas a change to the model moves the rows of a boundary
 * together. So doubtful rows stay unless they come in runs; and then the caller keeps a copy of the
 * old file. */
#include "analyze/mutant.h"
#include "platform/path.h"
#include "render/merge/rows.h"

/* The wording of version 1.0, which must not follow later changes to that of `boundaries`. */
static const char *const titles[] = {
    "rule *",           "* can run",   "* goes on",    "* takes over from *",
    "* changes target", "* against *", "timeout of *", "hold of *",
    "cooldown of *",    "score of *",  "modifier *",   "* turns on",
    "* turns off",      "* is set",    "dwell of *",   "* runs out",
    "transition from *"};
static const char *const sides[] = {"*: *below *",  "*: *above *",      "*: *before *",
                                    "*: *after *",  "*: *exactly at *", "*: * is true",
                                    "*: * is false"};
static const char *const distinctive_names[] = {"*: *, not *",
                                                "* is excluded: *",
                                                "* is stopped: not *",
                                                "rule *: * cannot run",
                                                "* + *: *",
                                                "transition from * fires",
                                                "*: two targets tie",
                                                "* loses its target",
                                                "*: * matters",
                                                "*a rival ties with what runs"};
/* A person could well think of these too. */
static const char *const everyday_names[] = {
    "* is chosen",      "* is done",         "* has failed",     "rule * decides", "*no candidate",
    "*the goal is met", "*there is no plan", "* comes before *", "* matters"};

typedef struct {
    MergeRows old, fresh;
    Names names;       /* of the old rows */
    int *uses;         /* for each of those */
    Names claims;      /* that name the rows for the model's edits */
    int last_namesake; /* the last old row that has one, or -1; people add rows after it */
    Sentences lost;    /* actions that the table has rows for, and the model no longer has */
} OldTable;

static bool matches_any(const char *const *patterns, int count, const char *name) {
    for (int index = 0; index < count; index++) {
        if (text_matches(patterns[index], name)) {
            return true;
        }
    }
    return false;
}

#define MATCHES_ANY(patterns, name) matches_any(patterns, COUNT_OF(patterns), name)

/* What the rows of one boundary share. It is empty for any other row. */
static Span title_of(const char *name, Arena *arena) {
    for (const char *colon = name; MATCHES_ANY(sides, name) && (colon = strstr(colon, ": "));
         colon++) {
        const char *title = arena_copy_text(arena, name, (size_t)(colon - name));
        if (MATCHES_ANY(titles, title)) {
            return span_of(title);
        }
    }
    return span_of("");
}

/* The name is that of another row, or that with words added. */
static bool is_copy(const OldTable *table, const MergeRow *row) {
    if (table->uses[names_find(&table->names, span_of(row->name))] > 1) {
        return true;
    }
    for (size_t length = strlen(row->name); row->namesake < 0 && length-- > 0;) {
        if (strchr(" ,;", row->name[length]) &&
            names_find(&table->names, (Span){row->name, length}) >= 0) {
            const char *rest = row->name + length;
            return !text_matches(" (?)", rest) || !strchr("23456789", rest[2]);
        }
    }
    return false;
}

static bool mentions_lost_action(const OldTable *table, const char *name) {
    for (int index = 0; index < table->lost.count; index++) {
        if (strstr(name, table->lost.items[index])) {
            return true;
        }
    }
    return false;
}

static bool has_generated_name(const OldTable *table, int index, Arena *arena) {
    const MergeRow *row = &table->old.items[index];
    return row->namesake >= 0 || names_find(&table->claims, span_of(row->name)) >= 0 ||
           title_of(row->name, arena).length > 0 || MATCHES_ANY(distinctive_names, row->name) ||
           ((index < table->last_namesake || mentions_lost_action(table, row->name)) &&
            MATCHES_ANY(everyday_names, row->name));
}

/* Each action has the rows `NAME is done` and `NAME has failed`. */
static void find_lost_actions(OldTable *table, const Merge *merge) {
    for (int index = 0; index < table->names.count; index++) {
        const char *name = table->names.names[index];
        if (text_matches("* is done", name)) {
            const char *action =
                arena_copy_text(merge->arena, name, strlen(name) - strlen(" is done"));
            const char *other = arena_format(merge->arena, "%s has failed", action);
            if (model_find_node(merge->model, span_of(action)) < 0 &&
                names_find(&table->names, span_of(other)) >= 0) {
                sentences_add(&table->lost, action, merge->arena);
            }
        }
    }
}

static OldTable read_table(const Merge *merge, MergeRows old, MergeRows fresh) {
    OldTable table = {old, fresh, .uses = ARENA_NEW(merge->arena, int, old.count),
                      .last_namesake = -1};
    for (int index = 0; index < old.count; index++) {
        const char *name = old.items[index].name;
        const int known = names_find(&table.names, span_of(name));
        const int number = known < 0 ? names_add(&table.names, merge->arena, name) : known;
        table.uses[number]++;
        if (known < 0 && old.items[index].namesake >= 0) {
            table.last_namesake = index;
        }
    }
    find_lost_actions(&table, merge);
    const Edits edits = edits_list(merge->model, merge->arena);
    for (int index = 0; index < edits.count; index++) {
        if (names_find(&table.claims, span_of(edits.items[index].claim)) < 0) {
            names_add(&table.claims, merge->arena, edits.items[index].claim);
        }
    }
    return table;
}

/* Its world has changed, while the other rows of its boundary are as they would be written today.
 */
static bool is_edited_alone(const OldTable *table, int index, Arena *arena) {
    const MergeRow *row = &table->old.items[index];
    const MergeRow *namesake = row->namesake < 0 ? NULL : &table->fresh.items[row->namesake];
    const Span title = title_of(row->name, arena);
    if (!namesake || title.length == 0 ||
        row_is_unchanged(row, row->expect_hash, namesake, namesake->expect_hash)) {
        return false;
    }
    int unchanged = 0;
    for (int other = index > 2 ? index - 2 : 0; other <= index + 2 && other < table->old.count;
         other++) {
        const MergeRow *sibling = &table->old.items[other];
        if (other != index && span_equals(title_of(sibling->name, arena), title)) {
            if (!sibling->is_generated) {
                return false;
            }
            unchanged++;
        }
    }
    return unchanged > 0;
}

static bool model_has_changed(const OldTable *table, const bool *doubtful) {
    enum { MOST_SCATTERED = 3 };
    int count = 0;
    for (int index = 0; index <= table->last_namesake; index++) {
        count += doubtful[index];
        if (doubtful[index] && index > 0 && doubtful[index - 1]) {
            return true;
        }
    }
    const bool lacks_rows = table->last_namesake + 1 < table->fresh.count;
    const bool ends_in_run = table->last_namesake + 2 < table->old.count &&
                             doubtful[table->last_namesake + 1] &&
                             doubtful[table->last_namesake + 2];
    return count > MOST_SCATTERED || (lacks_rows && ends_in_run);
}

void rows_guess_generated(Merge *merge, MergeRows old, MergeRows fresh) {
    const OldTable table = read_table(merge, old, fresh);
    bool *doubtful = ARENA_NEW(merge->arena, bool, old.count);
    for (int index = 0; index < old.count; index++) {
        const MergeRow *row = &old.items[index];
        doubtful[index] = !row->is_generated && has_generated_name(&table, index, merge->arena) &&
                          !is_copy(&table, row) && !is_edited_alone(&table, index, merge->arena);
        if (index > table.last_namesake && !doubtful[index]) {
            break;
        }
    }
    const bool replaces = model_has_changed(&table, doubtful);
    for (int index = 0; replaces && index < old.count; index++) {
        old.items[index].is_generated |= doubtful[index];
        merge->guessed += doubtful[index];
    }
}
