#include "render/diff_report.h"

#include "render/finding.h"
#include "render/table.h"
#include "scenario/case_write.h"
#include "scenario/json_tree.h"

enum { EXAMPLES_SHOWN = 12, NAMES_SHOWN = 5 };

static const char *const verdict_names[] = {
    [DIFF_SAME] = "same", [DIFF_DIFFERS] = "differs", [DIFF_UNDECIDED] = "undecided"};
static const char *const units[] = {[DIFF_SAMPLED] = "sampled world",
                                    [DIFF_ENUMERATED] = "world",
                                    [DIFF_ON_CASES] = "decision",
                                    [DIFF_ON_LOG] = "row"};

static double share_of(const DiffChange *change) {
    return change->out_of > 0 ? (double)change->count / (double)change->out_of : 0;
}

static bool examples_differ(const DiffChange *change, Arena *arena) {
    return strcmp(example_text(&change->examples[OLD], arena),
                  example_text(&change->examples[NEW], arena)) != 0;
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
    if (change->names.count > 0) {
        json_write_texts(writer, "where", change->names.items, change->names.count);
    }
    const Case examples[] = {example_of(&change->examples[OLD]),
                             example_of(&change->examples[NEW])};
    case_write_json(&examples[NEW], NULL, writer, "case");
    if (examples_differ(change, arena)) {
        case_write_json(&examples[OLD], NULL, writer, "oldCase");
    }
    json_end_object(writer);
}

static void write_json(const Diff *diff, Arena *arena, Buffer *output) {
    JsonWriter writer = {output, .broken_levels = 2};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, "verdict", verdict_names[diff->verdict]);
    json_begin_array(&writer, "changes");
    for (int index = 0; index < diff->change_count; index++) {
        write_change(&diff->changes[index], &writer, arena);
    }
    json_end_array(&writer);
    json_write_number(&writer, "compared", (double)diff->compared);
    json_write_number(&writer, "changed", (double)diff->changed);
    json_write_bool(&writer, "estimated", diff->basis == DIFF_SAMPLED && diff->compared > 0);
    json_write_bool(&writer, "complete", !diff->obstacle);
    json_write_text(&writer, "obstacle", diff->obstacle);
    json_write_texts(&writer, "notes", diff->notes.items, diff->notes.count);
    json_end_object(&writer);
    buffer_character(output, '\n');
}

/* Two significant digits, which is all that a sample supports. */
static const char *percent(const Diff *diff, const DiffChange *change, Arena *arena) {
    const double share = 100 * share_of(change);
    const int places = share >= 10 && share <= 99 ? 0
                       : share >= 1               ? 1
                       : share >= 0.1             ? 2
                       : share >= 0.01            ? 3
                                                  : 4;
    return arena_format(arena, "%s%s%%", diff->basis == DIFF_SAMPLED ? "about " : "",
                        number_text(share, places).text);
}

static const char *share_text(const Diff *diff, const DiffChange *change, Arena *arena) {
    if (change->state) {
        return "later decisions";
    }
    if (diff->basis >= DIFF_ON_CASES) {
        return arena_format(arena, "%ld (%s)", change->count, percent(diff, change, arena));
    }
    return change->count > 0 ? percent(diff, change, arena) : "none of those counted";
}

static const char *new_text(const DiffChange *change, Arena *arena) {
    return change->state ? arena_format(arena, "%s, but %s", change->to, change->state)
           : strcmp(change->from, change->to) == 0
               ? arena_format(arena, "%s, with another target", change->to)
               : change->to;
}

static void write_csv(const Diff *diff, Style style, Arena *arena, Buffer *output) {
    Table table = TABLE_MAKE(arena, "from", "to", "share", "state", "profile", "case");
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        TABLE_ROW(&table, COLOUR_NONE, change->from, change->to,
                  number_text(share_of(change), PLACES_EXACT).text, change->state, change->profile,
                  example_text(&change->examples[NEW], arena));
    }
    table_write(&table, style, output);
}

/* Changes with no profile come first, so the last shows whether any has one. */
static void write_table(const Diff *diff, Style style, Arena *arena, Buffer *output) {
    const bool has_profiles = diff->changes[diff->change_count - 1].profile != NULL;
    Table table = has_profiles ? TABLE_MAKE(arena, "Profile", "Old", "New", "Share")
                               : TABLE_MAKE(arena, "Old", "New", "Share");
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        if (has_profiles) {
            table_add(&table, COLOUR_NONE, change->profile ? change->profile : "-");
        }
        table_add(&table, COLOUR_NONE, change->from);
        table_add(&table, COLOUR_NONE, new_text(change, arena));
        table_add(&table, COLOUR_NONE, share_text(diff, change, arena));
    }
    table_write(&table, style, output);
}

static void write_example(const DiffChange *change, Style style, Arena *arena, Buffer *output) {
    buffer_text(output, style.format == FORMAT_MARKDOWN ? "\n### " : "\n");
    render_line(output, style, COLOUR_BOLD,
                arena_format(arena, "%s -> %s%s%s", change->from, new_text(change, arena),
                             change->profile ? ", with the profile " : "",
                             change->profile ? change->profile : ""));
    for (int index = 0; index < change->names.count && index < NAMES_SHOWN; index++) {
        render_paragraph(output, style, change->names.items[index]);
    }
    if (change->names.count > NAMES_SHOWN) {
        render_paragraph(output, style,
                         arena_format(arena, "and %ld more", change->count - NAMES_SHOWN));
    }
    render_example(output, style, &change->examples[NEW], arena);
    if (examples_differ(change, arena)) {
        render_paragraph(output, style, "For the old model:");
        render_example(output, style, &change->examples[OLD], arena);
    }
}

static int count_state_changes(const Diff *diff) {
    int count = 0;
    for (int index = 0; index < diff->change_count; index++) {
        count += diff->changes[index].state != NULL;
    }
    return count;
}

static const char *summary_of(const Diff *diff, Arena *arena) {
    const char *unit = units[diff->basis];
    if (diff->verdict == DIFF_UNDECIDED) {
        return arena_format(arena, "No change was found, but that is not proved. %s",
                            diff->obstacle);
    }
    if (diff->verdict == DIFF_SAME) {
        return diff->basis < DIFF_ON_CASES
                   ? arena_format(arena,
                                  "Proved: no decision changes, for any inputs and any state%s.",
                                  diff->notes.count > 0 ? ", within what is noted" : "")
                   : arena_format(arena, "Nothing changes in %ld %s%s.", diff->compared, unit,
                                  plural(diff->compared));
    }
    const int in_state = count_state_changes(diff);
    const char *list =
        diff->obstacle ? arena_format(arena, " There may be other changes. %s", diff->obstacle)
        : diff->basis < DIFF_ON_CASES && in_state == 0 ? " No other change is possible."
                                                       : "";
    if (in_state == diff->change_count) {
        return arena_format(
            arena, "No single decision changes, but the state that it leaves does.%s", list);
    }
    return arena_format(arena, "The decision changes in %ld of %ld %s%s%s.%s", diff->changed,
                        diff->compared, unit, plural(diff->compared),
                        diff->basis == DIFF_SAMPLED ? ", so shares are estimates" : "", list);
}

void render_diff(const Diff *diff, Style style, Arena *arena, Buffer *output) {
    if (style.format == FORMAT_JSON) {
        write_json(diff, arena, output);
        return;
    }
    if (style.format == FORMAT_CSV) {
        write_csv(diff, style, arena, output);
        return;
    }
    render_heading(output, style, diff->models[NEW]->name, verdict_names[diff->verdict]);
    if (diff->change_count > 0) {
        buffer_character(output, '\n');
        write_table(diff, style, arena, output);
    }
    for (int index = 0; index < diff->change_count && index < EXAMPLES_SHOWN; index++) {
        write_example(&diff->changes[index], style, arena, output);
    }
    render_remarks(output, style, "Note",
                   (Sentences){(const char *[]){"--format json has an example of every change."},
                               diff->change_count > EXAMPLES_SHOWN});
    render_remarks(output, style, "Note", diff->notes);
    render_spaced_line(output, style, COLOUR_BOLD, summary_of(diff, arena));
}
