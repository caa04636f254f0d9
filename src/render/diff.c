/* Where two models decide differently. The text gives the edits, then the changes under the edits
 * that cause them, and then examples. */
#include "render/results.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

#include <stdlib.h>

enum {
    EDITS_SHOWN = 20,
    ROWS_SHOWN = 100,
    EXAMPLES_SHOWN = 20, /* or one of each group, if that is more */
    GROUPS_SHOWN = 30,
    CAUSES_SHOWN = 4,
    NAMES_SHOWN = 5
};

static const char *const verdict_names[] = {
    [DIFF_SAME] = "same", [DIFF_DIFFERS] = "differs", [DIFF_UNDECIDED] = "undecided"};
static const char *const units[] = {[DIFF_SAMPLED] = "sampled world",
                                    [DIFF_ENUMERATED] = "world",
                                    [DIFF_ON_CASES] = "decision",
                                    [DIFF_ON_LOG] = "row"};
static const char *const edit_kinds[] = {[REVISION_CHANGED] = "changed",
                                         [REVISION_ADDED] = "added",
                                         [REVISION_REMOVED] = "removed",
                                         [REVISION_MOVED] = "moved",
                                         [REVISION_RENAMED] = "renamed"};

/* ---- Phrases ---- */

static double share_of(const DiffChange *change) {
    return change->out_of > 0 ? (double)change->count / (double)change->out_of : 0;
}

static const Model *other_model(const DiffChange *change, int side) {
    return &change->examples[!side].model->model;
}

static const char *case_text(const DiffChange *change, int side, Arena *arena) {
    return example_text(&change->examples[side], other_model(change, side), arena);
}

static bool examples_differ(const DiffChange *change, Arena *arena) {
    return strcmp(case_text(change, OLD, arena), case_text(change, NEW, arena)) != 0;
}

const char *diff_shortfall(const Diff *diff, Arena *arena) {
    if (!diff->obstacle) {
        return NULL;
    }
    return arena_format(arena, "There may be %schanges. %s", diff->change_count > 0 ? "other " : "",
                        diff->obstacle);
}

static const char *near_ties_text(const Diff *diff) {
    return diff->leaves_near_ties ? "Left out: any change that needs two scores that are unequal, "
                                    "but within a billionth."
                                  : NULL;
}

/* Two significant digits, which is all that a sample supports. */
static const char *percent(const Diff *diff, const DiffChange *change, Arena *arena) {
    const double share = 100 * share_of(change);
    static const double least_share[] = {10, 1, 0.1, 0.01}; /* for each number of places */
    int places = share > 99 ? 1 : 0; /* so that nearly all does not read as 100% */
    while (places < COUNT_OF(least_share) && share < least_share[places]) {
        places++;
    }
    return arena_format(arena, "%s%s%%", diff->basis == DIFF_SAMPLED ? "about " : "",
                        number_text(share, places).text);
}

static const char *describe_share(const Diff *diff, const DiffChange *change, Arena *arena) {
    if (change->state) {
        return "later decisions";
    }
    if (change->value) {
        return "-";
    }
    if (diff->basis >= DIFF_ON_CASES) {
        return arena_format(arena, "%lld (%s)", (long long)change->count,
                            percent(diff, change, arena));
    }
    return change->count > 0 ? percent(diff, change, arena) : "not in the sample";
}

static bool is_refused_by(const DiffChange *change, int side) {
    return change->value && change->taken_by != side;
}

static const char *old_text(const DiffChange *change, Arena *arena) {
    return is_refused_by(change, OLD) ? arena_format(arena, "refuses %s", change->value)
                                      : change->from;
}

static const char *new_text(const DiffChange *change, Arena *arena) {
    if (is_refused_by(change, NEW)) {
        return arena_format(arena, "refuses %s", change->value);
    }
    if (change->state) {
        return arena_format(arena, "%s, but %s", change->to, change->state);
    }
    return !change->value && strcmp(change->from, change->to) == 0
               ? arena_format(arena, "%s, with another target", change->to)
               : change->to;
}

/* The decimals at which all the scores print as they compare. */
static int places_of(const ForkAccount *account) {
    int places = PLACES_TEXT;
    for (int first = 0; first < 2 * account->rival_count; first++) {
        for (int second = 0; second < first; second++) {
            const double left = account->rivals[first / 2].scores[first % 2];
            const double right = account->rivals[second / 2].scores[second % 2];
            if (isfinite(left) && isfinite(right)) {
                places = (int)fmax(places, number_places_apart(left, right));
            }
        }
    }
    return places;
}

static const char *standing_text(const ForkRival *rival, int side, int places, Arena *arena) {
    const char *exclusion = rival->exclusions[side];
    if (!isfinite(rival->scores[side])) {
        return arena_format(arena, "(%s)", exclusion ? exclusion : "can run");
    }
    const NumberText score = number_text(rival->scores[side], places);
    return exclusion ? arena_format(arena, "%s (%s)", score.text, exclusion)
                     : arena_text(arena, score.text);
}

static const char *before_and_after(const char *before, const char *after, Arena *arena) {
    return strcmp(before, after) == 0 ? before : arena_format(arena, "%s -> %s", before, after);
}

/* `go to salve:a 6 -> 4.5; shoot:b 5`, with the reasons where the scores do not say it all. It is
 * empty for a change that is not of the decision. */
static const char *scores_text(const ForkAccount *account, Arena *arena) {
    Buffer text = tool_buffer();
    const int places = places_of(account);
    bool explains = false;
    for (int index = 0; index < account->rival_count; index++) {
        const ForkRival *rival = &account->rivals[index];
        const char *before = standing_text(rival, OLD, places, arena);
        const char *after = standing_text(rival, NEW, places, arena);
        explains |= strcmp(before, after) != 0;
        if (strcmp(before, after) != 0 || rival->exclusions[OLD] || isfinite(rival->scores[OLD])) {
            BUFFER_JOIN(&text, text.length > 0 ? "; " : "", rival->name,
                        rival->is_running ? ", running, " : " ",
                        before_and_after(before, after, arena));
        }
    }
    if (account->reasons[OLD] && (!explains || !account->is_plain)) {
        BUFFER_JOIN(&text, text.length > 0 ? "; " : "", "reason ",
                    before_and_after(account->reasons[OLD], account->reasons[NEW], arena));
    }
    return buffer_finish(&text, arena);
}

/* ---- JSON and CSV ---- */

static void write_scores(const ForkAccount *account, JsonWriter *writer) {
    json_begin_array(writer, "scores");
    for (int index = 0; index < account->rival_count; index++) {
        const ForkRival *rival = &account->rivals[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "name", rival->name);
        json_write_number(writer, "old", rival->scores[OLD]);
        json_write_number(writer, "new", rival->scores[NEW]);
        for (int side = OLD; side <= NEW; side++) {
            if (rival->exclusions[side]) {
                json_write_text(writer, side == OLD ? "oldExcluded" : "newExcluded",
                                rival->exclusions[side]);
            }
        }
        json_end_object(writer);
    }
    json_end_array(writer);
    if (account->reasons[OLD]) {
        json_write_text(writer, "oldReason", account->reasons[OLD]);
        json_write_text(writer, "newReason", account->reasons[NEW]);
    }
}

static void write_change(const DiffChange *change, JsonWriter *writer, Arena *arena) {
    json_begin_object(writer, NULL);
    json_write_text(writer, "from", change->from);
    json_write_text(writer, "to", change->to);
    json_write_number(writer, "share", share_of(change));
    json_write_number(writer, "count", (double)change->count);
    if (change->profile) {
        json_write_text(writer, "profile", change->profile);
    }
    if (change->state) {
        json_write_text(writer, "state", change->state);
    }
    if (change->value) {
        json_write_text(writer, "value", change->value);
    }
    if (change->names.count > 0) {
        json_write_texts(writer, "where", change->names.items, change->names.count);
    }
    json_begin_array(writer, "edits");
    for (int index = 0; index < change->cause_count; index++) {
        json_write_number(writer, NULL, change->causes[index]);
    }
    json_end_array(writer);
    write_scores(&change->account, writer);
    const Case examples[] = {example_of(&change->examples[OLD]),
                             example_of(&change->examples[NEW])};
    example_write_json(&examples[NEW], NULL, other_model(change, NEW), writer, "case");
    if (examples_differ(change, arena)) {
        example_write_json(&examples[OLD], NULL, other_model(change, OLD), writer, "oldCase");
    }
    json_end_object(writer);
}

/* For each edit: the changes that are traced to it alone, and to it with others. */
typedef struct {
    int alone, shared;
} Tally;

static Tally *tally_edits(const Diff *diff, Arena *arena) {
    Tally *tallies = ARENA_NEW(arena, Tally, diff->edits.count);
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        for (int cause = 0; cause < change->cause_count; cause++) {
            tallies[change->causes[cause]].alone += change->cause_count == 1;
            tallies[change->causes[cause]].shared += change->cause_count > 1;
        }
    }
    return tallies;
}

static void write_edits(const Diff *diff, JsonWriter *writer, Arena *arena) {
    const Tally *tallies = tally_edits(diff, arena);
    json_begin_array(writer, "edits");
    for (int index = 0; index < diff->edits.count; index++) {
        const Revision *edit = &diff->edits.items[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "edit", edit->text);
        json_write_text(writer, "kind", edit_kinds[edit->kind]);
        json_write_number(writer, "changes", tallies[index].alone + tallies[index].shared);
        json_end_object(writer);
    }
    json_end_array(writer);
}

/* Scripts may look among the notes for a rename, which the text gives only as an edit. */
static Sentences notes_with_renames(const Diff *diff, Arena *arena) {
    Sentences notes = {0};
    for (int index = 0; index < diff->edits.count; index++) {
        const Revision *edit = &diff->edits.items[index];
        if (edit->kind == REVISION_RENAMED) {
            sentences_add(&notes,
                          arena_format(arena, "The %s %s is renamed to %s.", edit->noun,
                                       edit->names[OLD], edit->names[NEW]),
                          arena);
        }
    }
    sentences_merge(&notes, diff->notes, arena);
    return notes;
}

static void write_json(const void *result, const Output *output) {
    const Diff *diff = result;
    Arena *arena = output->arena;
    JsonWriter writer = output_begin_json(output, 2);
    json_write_text(&writer, "verdict", verdict_names[diff->verdict]);
    json_write_bool(&writer, "complete", !diff->obstacle);
    json_write_bool(&writer, "leavesNearTies", diff->leaves_near_ties);
    json_write_text(&writer, "obstacle", diff->obstacle);
    write_edits(diff, &writer, arena);
    json_begin_array(&writer, "changes");
    for (int index = 0; index < diff->change_count; index++) {
        write_change(&diff->changes[index], &writer, arena);
    }
    json_end_array(&writer);
    json_write_number(&writer, "compared", (double)diff->compared);
    json_write_number(&writer, "changed", (double)diff->changed);
    json_write_bool(&writer, "estimated", diff->basis == DIFF_SAMPLED && diff->compared > 0);
    json_write_texts(&writer, "bounds", diff->bounds.items, diff->bounds.count);
    const Sentences notes = notes_with_renames(diff, arena);
    json_write_texts(&writer, "notes", notes.items, notes.count);
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const Diff *diff = result;
    Arena *arena = output->arena;
    Table table = TABLE_MAKE(arena, "from", "to", "share", "state", "profile", "case", "value",
                             "edits", "scores");
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        Buffer edits = tool_buffer();
        for (int cause = 0; cause < change->cause_count; cause++) {
            BUFFER_JOIN(&edits, cause > 0 ? "; " : "",
                        diff->edits.items[change->causes[cause]].text);
        }
        TABLE_ROW(&table, COLOUR_NONE, change->from, change->to,
                  number_text(share_of(change), PLACES_EXACT).text, change->state, change->profile,
                  case_text(change, NEW, arena), change->value, buffer_finish(&edits, arena),
                  scores_text(&change->account, arena));
    }
    csv_write_table(&table, output->text);
}

/* ---- Groups ---- */

/* The changes that are traced to the same edits, in the order of the diff. */
typedef struct {
    const DiffChange **changes;
    int count;
    double share;       /* of all of them */
    int rows, examples; /* how many of the first are shown in its table, and with an example */
} ChangeGroup;

typedef struct {
    ChangeGroup *items;
    int count;
    int folded; /* changes that no table shows */
} ChangeGroups;

/* Those with one cause come first, in the order of the edits, and those with none last. */
static int compare_causes(const DiffChange *first, const DiffChange *second) {
    if (first->cause_count != second->cause_count) {
        const bool is_later = first->cause_count == 0 ||
                              (second->cause_count > 0 && first->cause_count > second->cause_count);
        return is_later ? 1 : -1;
    }
    for (int index = 0; index < first->cause_count; index++) {
        if (first->causes[index] != second->causes[index]) {
            return first->causes[index] - second->causes[index];
        }
    }
    return 0;
}

static int compare_changes(const void *left, const void *right) {
    const DiffChange *first = *(const DiffChange *const *)left;
    const DiffChange *second = *(const DiffChange *const *)right;
    const int order = compare_causes(first, second);
    return order != 0 ? order : (first > second) - (first < second);
}

/* Among those with as many causes, the widest effect comes first. */
static int compare_groups(const void *left, const void *right) {
    const ChangeGroup *first = left, *second = right;
    if (first->changes[0]->cause_count == second->changes[0]->cause_count &&
        first->share != second->share) {
        return first->share > second->share ? -1 : 1;
    }
    return compare_causes(first->changes[0], second->changes[0]);
}

/* Each group takes one more in turn, so that a small one is shown whole beside a large one. */
static void share_room(ChangeGroups *groups) {
    const int shown = groups->count < GROUPS_SHOWN ? groups->count : GROUPS_SHOWN;
    for (int turn = 0, rows = 0; turn < ROWS_SHOWN; turn++) {
        for (int index = 0; index < shown && rows < ROWS_SHOWN; index++) {
            ChangeGroup *group = &groups->items[index];
            if (turn < group->count) {
                group->examples += turn == 0 || rows < EXAMPLES_SHOWN;
                group->rows++;
                groups->folded--;
                rows++;
            }
        }
    }
}

static ChangeGroups group_changes(const Diff *diff, Arena *arena) {
    const DiffChange **changes = ARENA_NEW(arena, const DiffChange *, diff->change_count);
    for (int index = 0; index < diff->change_count; index++) {
        changes[index] = &diff->changes[index];
    }
    if (diff->change_count > 0) {
        qsort((void *)changes, (size_t)diff->change_count, sizeof(const DiffChange *),
              compare_changes);
    }
    ChangeGroups groups = {.folded = diff->change_count};
    for (int index = 0; index < diff->change_count; index++) {
        if (index == 0 || compare_causes(changes[index - 1], changes[index]) != 0) {
            *TOOL_PUSH(arena, groups.items, groups.count) =
                (ChangeGroup){.changes = &changes[index]};
        }
        groups.items[groups.count - 1].count++;
        groups.items[groups.count - 1].share += share_of(changes[index]);
    }
    if (groups.count > 0) {
        qsort(groups.items, (size_t)groups.count, sizeof *groups.items, compare_groups);
    }
    share_room(&groups);
    return groups;
}

/* ---- The document ---- */

/* One example of each change is all the evidence, so it cannot clear an edit. */
static const char *effect_text(const Diff *diff, const Revision *edit, Tally tally, Arena *arena) {
    const int count = tally.alone + tally.shared;
    if (count > 0 && tally.shared == 0) {
        return arena_format(arena, "%d change%s", count, plural(count));
    }
    if (count > 0) {
        return arena_format(arena, "%d change%s, %d shared with other edits", count, plural(count),
                            tally.shared);
    }
    if (edit->is_inert || (diff->verdict == DIFF_SAME && diff->basis < DIFF_ON_CASES)) {
        return "no decision changes";
    }
    if (diff->verdict == DIFF_SAME) {
        return "none of these decisions changes";
    }
    return diff->change_count == 0 ? "no change found" : "no listed change is traced to it";
}

/* For each edit, whether it has a line. The causes of the first groups have the room first. */
static const bool *choose_edits(const Diff *diff, ChangeGroups groups, Arena *arena) {
    bool *is_shown = ARENA_NEW(arena, bool, diff->edits.count);
    int room = EDITS_SHOWN;
    for (int group = 0; group < groups.count; group++) {
        const DiffChange *change = groups.items[group].changes[0];
        for (int cause = 0; cause < change->cause_count && room > 0; cause++) {
            room -= !is_shown[change->causes[cause]];
            is_shown[change->causes[cause]] = true;
        }
    }
    for (int edit = 0; edit < diff->edits.count && room > 0; edit++) {
        room -= !is_shown[edit];
        is_shown[edit] = true;
    }
    return is_shown;
}

static void add_edits(Document *document, const Diff *diff, ChangeGroups groups) {
    Arena *arena = document->arena;
    const Tally *tallies = tally_edits(diff, arena);
    const bool *is_shown = choose_edits(diff, groups, arena);
    Sentences lines = {0};
    for (int index = 0; index < diff->edits.count; index++) {
        const Revision *edit = &diff->edits.items[index];
        if (is_shown[index]) {
            sentences_add(&lines,
                          arena_format(arena, "%s  (%s)", edit->text,
                                       effect_text(diff, edit, tallies[index], arena)),
                          arena);
        }
    }
    if (lines.count < diff->edits.count) {
        sentences_add(&lines,
                      arena_format(arena, "and %d more, which --format json lists",
                                   diff->edits.count - lines.count),
                      arena);
    }
    document_list(document, "Edit", lines);
}

static void add_causes(Document *document, const Diff *diff, const DiffChange *change) {
    const int count = change->cause_count;
    if (count <= 1) {
        document_text(document, BLOCK_SUBHEADING, COLOUR_NONE,
                      count == 1 ? diff->edits.items[change->causes[0]].text
                                 : "Not traced to an edit");
        return;
    }
    Buffer text = tool_buffer();
    buffer_text(&text, "One or more of: ");
    for (int index = 0; index < count && index < CAUSES_SHOWN; index++) {
        BUFFER_JOIN(&text, index > 0 ? "; " : "", diff->edits.items[change->causes[index]].text);
    }
    if (count > CAUSES_SHOWN) {
        buffer_format(&text, "; and %d more", count - CAUSES_SHOWN);
    }
    document_text(document, BLOCK_SUBHEADING, COLOUR_NONE, buffer_finish(&text, document->arena));
}

static void add_changes(Document *document, const Diff *diff, const ChangeGroup *group) {
    Arena *arena = document->arena;
    bool has_profiles = false, has_scores = false;
    for (int index = 0; index < group->rows; index++) {
        has_profiles |= group->changes[index]->profile != NULL;
        has_scores |= group->changes[index]->account.reasons[OLD] != NULL;
    }
    static const char *const headings[] = {"Profile", "Old", "New", "Share", "In its example"};
    const int first = !has_profiles, count = COUNT_OF(headings) - first - !has_scores;
    Table table = table_make(arena, headings + first, count);
    for (int index = 0; index < group->rows; index++) {
        const DiffChange *change = group->changes[index];
        const char *const cells[] = {change->profile ? change->profile : "-",
                                     old_text(change, arena), new_text(change, arena),
                                     describe_share(diff, change, arena),
                                     scores_text(&change->account, arena)};
        table_add_row(&table, COLOUR_NONE, cells + first, count);
    }
    document_table(document, &table);
    if (group->rows < group->count) {
        document_text(document, BLOCK_POSTSCRIPT, COLOUR_NONE,
                      arena_format(arena, "and %d more", group->count - group->rows));
    }
}

static void add_example(Document *document, const DiffChange *change) {
    Arena *arena = document->arena;
    document_text(document, BLOCK_TITLE, COLOUR_BOLD,
                  arena_format(arena, "%s -> %s%s%s", old_text(change, arena),
                               new_text(change, arena),
                               change->profile ? ", with the profile " : "",
                               change->profile ? change->profile : ""));
    for (int index = 0; index < change->names.count && index < NAMES_SHOWN; index++) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE, change->names.items[index]);
    }
    if (change->names.count > NAMES_SHOWN) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE,
                      arena_format(arena, "and %lld more", (long long)change->count - NAMES_SHOWN));
    }
    const char *scores = scores_text(&change->account, arena);
    document_text(document, BLOCK_DETAIL, COLOUR_NONE, *scores ? scores : NULL);
    document_example(document, case_text(change, NEW, arena));
    if (examples_differ(change, arena)) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE, "For the old model:");
        document_example(document, case_text(change, OLD, arena));
    }
}

static void add_groups(Document *document, const Diff *diff, ChangeGroups groups) {
    int examples = 0;
    for (int index = 0; index < groups.count && groups.items[index].rows > 0; index++) {
        if (diff->edits.count > 1) {
            add_causes(document, diff, groups.items[index].changes[0]);
        }
        add_changes(document, diff, &groups.items[index]);
    }
    if (groups.count > 0 && diff->edits.count > 1) {
        document_text(document, BLOCK_SUBHEADING, COLOUR_NONE, "Examples");
    }
    for (int index = 0; index < groups.count; index++) {
        for (int change = 0; change < groups.items[index].examples; change++, examples++) {
            add_example(document, groups.items[index].changes[change]);
        }
    }
    if (examples < diff->change_count) {
        const char *note = "--format json has an example of every change.";
        document_list(document, "Note", (Sentences){&note, 1});
    }
}

/* For models that differ only in the state that they leave, or in the values that they take. */
static const char *summary_without_decisions(const Diff *diff, bool in_state, Arena *arena) {
    return arena_format(
        arena, "%s, but %s.",
        diff->obstacle ? "No decision was found to change" : "No single decision changes",
        in_state ? "the state that it leaves does" : "the two do not take the same values");
}

static const char *summary_of(const Diff *diff, Arena *arena) {
    const char *unit = units[diff->basis];
    const bool searched = diff->basis < DIFF_ON_CASES;
    if (diff->verdict == DIFF_UNDECIDED) {
        return "No change was found, but that is not proved.";
    }
    if (diff->verdict == DIFF_SAME && !searched) {
        return arena_format(arena, "Nothing changes in %lld %s%s.", (long long)diff->compared, unit,
                            plural(diff->compared));
    }
    if (diff->verdict == DIFF_SAME) {
        return "Proved: no decision changes, for any inputs and any state that both models take.";
    }
    bool in_state = false, in_decision = false;
    for (int index = 0; index < diff->change_count; index++) {
        in_state |= diff->changes[index].state != NULL;
        in_decision |= !diff->changes[index].state && !diff->changes[index].value;
    }
    if (!in_decision) {
        return summary_without_decisions(diff, in_state, arena);
    }
    const char *closing = diff->leaves_near_ties ? " Near ties aside, no other decision changes."
                                                 : " No other decision changes.";
    const char *rest = searched && !diff->obstacle ? closing : "";
    if (searched && diff->changed == 0) {
        return arena_format(arena,
                            "The decision changes, though in none of the %lld %s%s counted.%s",
                            (long long)diff->compared, unit, plural(diff->compared), rest);
    }
    return arena_format(arena, "The decision changes in %lld of %lld %s%s%s.%s",
                        (long long)diff->changed, (long long)diff->compared, unit,
                        plural(diff->compared),
                        diff->basis == DIFF_SAMPLED ? ", so shares are estimates" : "", rest);
}

static void build_document(const void *result, Document *document) {
    const Diff *diff = result;
    const ChangeGroups groups = group_changes(diff, document->arena);
    document_heading(document, diff->models[NEW]->name, verdict_names[diff->verdict]);
    document_shortfall(document, diff_shortfall(diff, document->arena));
    document_shortfall(document, near_ties_text(diff));
    if (groups.folded > 0) {
        document_shortfall(document,
                           arena_format(document->arena,
                                        "Only %d of the %d changes are listed here; --format csv "
                                        "or json has them all.",
                                        diff->change_count - groups.folded, diff->change_count));
    }
    add_edits(document, diff, groups);
    add_groups(document, diff, groups);
    document_list(document, "Note", diff->notes);
    document_list(document, "Bound", diff->bounds);
    document_paragraph(document, COLOUR_BOLD, summary_of(diff, document->arena));
}

void render_diff(const Diff *diff, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, diff, output);
}
