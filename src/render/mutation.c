/* The edits that the cases of each model miss. */
#include "model/origin.h"
#include "render/results.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

int mutation_report_total(const MutationReport *report, EditVerdict verdict) {
    int total = 0;
    for (int index = 0; index < report->count; index++) {
        total += report->mutations[index].totals[verdict];
    }
    return total;
}

const char *mutation_shortfall(const MutationReport *report, Arena *arena) {
    const int undecided = mutation_report_total(report, EDIT_UNDECIDED);
    if (undecided == 0) {
        return NULL;
    }
    return arena_format(arena, "Unfinished: %d edit%s undecided.", undecided,
                        undecided == 1 ? " is" : "s are");
}

/* The limits of the proofs that edits are equivalent, from each model that has such an edit. */
static Sentences bounds_of(const MutationReport *report, Arena *arena) {
    Sentences bounds = {0};
    for (int model = 0; model < report->count; model++) {
        const Mutation *mutation = &report->mutations[model];
        if (mutation->totals[EDIT_EQUIVALENT] > 0) {
            sentences_merge(&bounds, mutation->bounds, arena);
        }
    }
    return bounds;
}

/* In a base or a template, where the name of the model is no guide to finding it. */
static bool lies_elsewhere(const Edit *edit) {
    return origin_of(edit->place)->file > 0 || origin_of(edit->place)->copy;
}

static void write_json_edit(const EditResult *result, const Mutation *mutation, const char *path,
                            JsonWriter *writer) {
    json_begin_object(writer, NULL);
    json_write_text(writer, "edit", result->edit->text);
    json_write_text(writer, "model", mutation->model->model.source.name);
    if (lies_elsewhere(result->edit)) {
        json_write_text(writer, "file", result->edit->place.source->name);
        json_write_number(writer, "line", place_position(result->edit->place).line);
    }
    if (result->verdict == EDIT_MISSED) {
        example_write_json(&result->witness, path, NULL, writer, "case");
    } else if (result->verdict == EDIT_UNDECIDED) {
        json_write_text(writer, "why", result->why);
    }
    json_end_object(writer);
}

static void write_json_edits(const MutationReport *report, EditVerdict verdict, const char *key,
                             JsonWriter *writer) {
    json_begin_array(writer, key);
    for (int model = 0; model < report->count; model++) {
        const Mutation *mutation = &report->mutations[model];
        for (int index = 0; index < mutation->count; index++) {
            if (mutation->results[index].verdict == verdict) {
                write_json_edit(&mutation->results[index], mutation, report->model_paths[model],
                                writer);
            }
        }
    }
    json_end_array(writer);
}

static void write_json(const void *result, const Output *output) {
    const MutationReport *report = result;
    Arena *arena = output->arena;
    JsonWriter writer = output_begin_json(output, 2);
    json_write_text(&writer, "unfinished", mutation_shortfall(report, arena));
    json_write_number(&writer, "caught", mutation_report_total(report, EDIT_CAUGHT));
    json_write_number(&writer, "equivalent", mutation_report_total(report, EDIT_EQUIVALENT));
    write_json_edits(report, EDIT_MISSED, "missed", &writer);
    write_json_edits(report, EDIT_UNDECIDED, "undecided", &writer);
    if (report->lists_equivalents) {
        write_json_edits(report, EDIT_EQUIVALENT, "equivalents", &writer);
    }
    const Sentences bounds = bounds_of(report, arena);
    json_write_texts(&writer, "bounds", bounds.items, bounds.count);
    output_end_json(&writer);
}

static void write_labelled(const char *label, Colour colour, const char *text,
                           const Output *output) {
    terminal_text(output->text, output->coloured, colour, label);
    buffer_text(output->text, "  ");
    terminal_line(output->text, output->coloured, COLOUR_NONE, text);
}

static void write_edit(const EditResult *result, const Output *output) {
    const Edit *edit = result->edit;
    const char *text = edit->text;
    if (lies_elsewhere(edit)) {
        text = arena_format(output->arena, "%s (%s:%d)", text, edit->place.source->name,
                            place_position(edit->place).line);
    }
    Buffer detail = tool_buffer();
    if (result->verdict == EDIT_MISSED) {
        write_labelled("missed", COLOUR_RED, text, output);
        example_write_json(&result->witness, NULL, NULL, &(JsonWriter){.output = &detail}, NULL);
        write_labelled("", COLOUR_NONE, buffer_string(&detail), output);
    } else if (result->verdict == EDIT_UNDECIDED) {
        write_labelled("undecided", COLOUR_YELLOW, text, output);
        write_labelled("", COLOUR_NONE, result->why, output);
    } else {
        write_labelled("equivalent", COLOUR_DIM, text, output);
    }
    buffer_release(&detail);
}

/* Those that were not tried may be thousands, so they share a line. */
static void write_edits(const Mutation *mutation, bool lists_equivalents, const Output *output) {
    int untried = 0;
    for (const EditResult *result = mutation->results; result < mutation->results + mutation->count;
         result++) {
        if (result->why == witness_not_tried) {
            untried++;
        } else if (result->verdict != EDIT_CAUGHT &&
                   (result->verdict != EDIT_EQUIVALENT || lists_equivalents)) {
            write_edit(result, output);
        }
    }
    if (untried > 0) {
        write_labelled("undecided", COLOUR_YELLOW,
                       arena_format(output->arena, "%d more edit%s", untried, plural(untried)),
                       output);
        write_labelled("", COLOUR_NONE, witness_not_tried, output);
    }
}

static const char *summary(const int *totals, Arena *arena) {
    const char *counts =
        arena_format(arena, "%d caught, %d missed, %d equivalent", totals[EDIT_CAUGHT],
                     totals[EDIT_MISSED], totals[EDIT_EQUIVALENT]);
    return totals[EDIT_UNDECIDED] > 0
               ? arena_format(arena, "%s, %d undecided", counts, totals[EDIT_UNDECIDED])
               : counts;
}

static void write_text(const void *result, const Output *output) {
    const MutationReport *report = result;
    Arena *arena = output->arena;
    int totals[EDIT_VERDICT_COUNT] = {0};
    const char *shortfall = mutation_shortfall(report, arena);
    /* A lone model's heading says it already. */
    if (shortfall && report->count > 1) {
        terminal_line(output->text, output->coloured, COLOUR_YELLOW, shortfall);
    }
    for (int model = 0; model < report->count; model++) {
        const Mutation *mutation = &report->mutations[model];
        const DocumentBlock heading = {BLOCK_HEADING, .text = mutation->model->model.source.name,
                                       .outcome = summary(mutation->totals, arena),
                                       .is_first = true};
        text_write_block(&heading, output->coloured, output->text);
        for (int index = 0; index < mutation->count; index++) {
            totals[mutation->results[index].verdict]++;
        }
        write_edits(mutation, report->lists_equivalents, output);
    }
    const DocumentBlock bounds = {BLOCK_LIST, .text = "Bound", .items = bounds_of(report, arena)};
    if (bounds.items.count > 0) {
        text_write_block(&bounds, output->coloured, output->text);
    }
    if (totals[EDIT_MISSED] > 0) {
        buffer_text(output->text, "\nUnder each missed edit is a case that catches it: add it to a "
                                  "file's \"cases\".\n");
    }
    if (report->count > 1) {
        terminal_line(output->text, output->coloured,
                      totals[EDIT_MISSED] > 0 ? COLOUR_RED : COLOUR_GREEN, summary(totals, arena));
    }
}

void render_mutation(const MutationReport *report, const Output *output) {
    static const Renderer renderer = {.terminal = write_text, .json = write_json};
    render(&renderer, report, output);
}
