/* Where two models decide differently. */
#include "render/results.h"
#include "scenario/case.h"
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
    return strcmp(example_text(&change->examples[OLD], &change->examples[NEW].model->model, arena),
                  example_text(&change->examples[NEW], &change->examples[OLD].model->model,
                               arena)) != 0;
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
    const Case examples[] = {example_of(&change->examples[OLD]),
                             example_of(&change->examples[NEW])};
    example_write_json(&examples[NEW], NULL, &examples[OLD].model->model, writer, "case");
    if (examples_differ(change, arena)) {
        example_write_json(&examples[OLD], NULL, &examples[NEW].model->model, writer, "oldCase");
    }
    json_end_object(writer);
}

const char *diff_shortfall(const Diff *diff, Arena *arena) {
    if (!diff->obstacle) {
        return NULL;
    }
    return arena_format(arena, "There may be %schanges. %s", diff->change_count > 0 ? "other " : "",
                        diff->obstacle);
}

static void write_json(const void *result, const Output *output) {
    const Diff *diff = result;
    Arena *arena = output->arena;
    JsonWriter writer = output_begin_json(output, 2);
    json_write_text(&writer, "verdict", verdict_names[diff->verdict]);
    json_write_bool(&writer, "complete", !diff->obstacle);
    json_write_text(&writer, "obstacle", diff->obstacle);
    json_begin_array(&writer, "changes");
    for (int index = 0; index < diff->change_count; index++) {
        write_change(&diff->changes[index], &writer, arena);
    }
    json_end_array(&writer);
    json_write_number(&writer, "compared", (double)diff->compared);
    json_write_number(&writer, "changed", (double)diff->changed);
    json_write_bool(&writer, "estimated", diff->basis == DIFF_SAMPLED && diff->compared > 0);
    json_write_texts(&writer, "bounds", diff->bounds.items, diff->bounds.count);
    json_write_texts(&writer, "notes", diff->notes.items, diff->notes.count);
    output_end_json(&writer);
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
        return arena_format(arena, "%ld (%s)", change->count, percent(diff, change, arena));
    }
    return change->count > 0 ? percent(diff, change, arena) : "none of those counted";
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

static void write_csv(const void *result, const Output *output) {
    const Diff *diff = result;
    Arena *arena = output->arena;
    Table table = TABLE_MAKE(arena, "from", "to", "share", "state", "profile", "case", "value");
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        TABLE_ROW(&table, COLOUR_NONE, change->from, change->to,
                  number_text(share_of(change), PLACES_EXACT).text, change->state, change->profile,
                  example_text(&change->examples[NEW], &change->examples[OLD].model->model, arena),
                  change->value);
    }
    csv_write_table(&table, output->text);
}

static void add_changes(Document *document, const Diff *diff) {
    Arena *arena = document->arena;
    bool has_profiles = false;
    for (int index = 0; index < diff->change_count; index++) {
        has_profiles |= diff->changes[index].profile != NULL;
    }
    Table table = has_profiles ? TABLE_MAKE(arena, "Profile", "Old", "New", "Share")
                               : TABLE_MAKE(arena, "Old", "New", "Share");
    for (int index = 0; index < diff->change_count; index++) {
        const DiffChange *change = &diff->changes[index];
        if (has_profiles) {
            table_add(&table, COLOUR_NONE, change->profile ? change->profile : "-");
        }
        table_add(&table, COLOUR_NONE, old_text(change, arena));
        table_add(&table, COLOUR_NONE, new_text(change, arena));
        table_add(&table, COLOUR_NONE, describe_share(diff, change, arena));
    }
    document_table(document, &table);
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
                      arena_format(arena, "and %ld more", change->count - NAMES_SHOWN));
    }
    document_example(
        document, example_text(&change->examples[NEW], &change->examples[OLD].model->model, arena));
    if (examples_differ(change, arena)) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE, "For the old model:");
        document_example(document, example_text(&change->examples[OLD],
                                                &change->examples[NEW].model->model, arena));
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
        return arena_format(arena, "Nothing changes in %ld %s%s.", diff->compared, unit,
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
    const char *rest = searched && !diff->obstacle ? " No other decision changes." : "";
    if (searched && diff->changed == 0) {
        return arena_format(arena,
                            "The decision changes, though in none of the %ld %s%s counted.%s",
                            diff->compared, unit, plural(diff->compared), rest);
    }
    return arena_format(arena, "The decision changes in %ld of %ld %s%s%s.%s", diff->changed,
                        diff->compared, unit, plural(diff->compared),
                        diff->basis == DIFF_SAMPLED ? ", so shares are estimates" : "", rest);
}

static void build_document(const void *result, Document *document) {
    const Diff *diff = result;
    document_heading(document, diff->models[NEW]->name, verdict_names[diff->verdict]);
    document_shortfall(document, diff_shortfall(diff, document->arena));
    add_changes(document, diff);
    for (int index = 0; index < diff->change_count && index < EXAMPLES_SHOWN; index++) {
        add_example(document, &diff->changes[index]);
    }
    if (diff->change_count > EXAMPLES_SHOWN) {
        const char *note = "--format json has an example of every change.";
        document_list(document, "Note", (Sentences){&note, 1});
    }
    document_list(document, "Note", diff->notes);
    document_list(document, "Bound", diff->bounds);
    document_paragraph(document, COLOUR_BOLD, summary_of(diff, document->arena));
}

void render_diff(const Diff *diff, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, diff, output);
}
