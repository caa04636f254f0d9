/* The result of `fit`. */
#include "render/results.h"
#include "render/share_series.h"

enum { MOST_LISTED = 8, MOST_UNCHANGED = 12, MOST_SHIFTS = 4 };

static const Axis *axis_of(const Fit *fit, int dial) {
    return &fit->job->dials[dial].axis;
}

static const Model *model_of(const Fit *fit) {
    return &fit->job->base->model->model;
}

static Sentences list_changes(const Fit *fit, Arena *arena) {
    Sentences changes = {0};
    for (int dial = 0; dial < fit->job->dial_count; dial++) {
        const Axis *axis = axis_of(fit, dial);
        if (fit_changes(fit, dial)) {
            sentences_add(&changes,
                          arena_format(arena, "%s %s -> %s", axis->name,
                                       axis_text(axis, axis->usual, arena),
                                       axis_text(axis, fit->values[dial], arena)),
                          arena);
        }
    }
    return changes;
}

static const char *outcome(const Fit *fit, Arena *arena) {
    const int count = fit->job->wishes.count;
    const char *all =
        count == 1 ? "the case holds" : arena_format(arena, "all %d cases hold", count);
    const Sentences changes = list_changes(fit, arena);
    switch (fit->verdict) {
    case FIT_ALREADY:
        return arena_format(arena, "%s already", all);
    case FIT_FOUND:
        return arena_format(arena, "%s with %s; today %d fail%s", all,
                            changes.count > 2
                                ? arena_format(arena, "%d params changed", changes.count)
                                : list_names(changes.items, changes.count, 2, "", arena),
                            fit->failed_before, fit->failed_before == 1 ? "s" : "");
    case FIT_IMPOSSIBLE:
        return fit->conflict.count == 1
                   ? "impossible: one case fails whatever the values"
                   : arena_format(arena, "impossible: no values meet these %d together",
                                  fit->conflict.count);
    default:
        return arena_format(
            arena, "not found: the best values that it met leave %d of %d failing; today %d fail%s",
            fit->failing.count, count, fit->failed_before, fit->failed_before == 1 ? "s" : "");
    }
}

/* ---- Ranges ---- */

/* An end with many digits is drawn in to five of them, so that what is said is still true. */
static RangeEnd shortened(RangeEnd end, RangeEnd other) {
    enum { DIGITS = 5, MOST_DIGITS = 7 };
    const int places =
        (int)fmin(DIGITS - 1 - floor(log10(fmax(fabs(end.at), TOLERANCE))), PLACES_EXACT);
    const double inner = (end.at < other.at ? grid_ceiling : grid_floor)(end.at, places);
    const bool is_long = grid_places(end.at, places, PLACES_EXACT) > places + MOST_DIGITS - DIGITS;
    return is_long && fabs(inner - end.at) < fabs(other.at - end.at) / 100
               ? (RangeEnd){inner, .inclusive = true}
               : end;
}

/* `above 0.17, at most 0.2`. */
static const char *range_text(const Axis *axis, const FitRange *range, Arena *arena) {
    static const char *const words[2][2] = {{"above", "at least"}, {"below", "at most"}};
    const RangeEnd *ends = range->ends;
    if (ends[0].at == ends[1].at) {
        return arena_format(arena, "only %s", axis_text(axis, ends[0].at, arena));
    }
    Buffer text = tool_buffer();
    for (int end = 0; end < 2; end++) {
        if (isfinite(ends[end].at) && !axis_has_words(axis)) {
            const RangeEnd shown = shortened(ends[end], ends[!end]);
            BUFFER_JOIN(&text, text.length > 0 ? ", " : "", words[end][shown.inclusive], " ",
                        number_shortest(shown.at).text);
        }
    }
    BUFFER_JOIN(&text, text.length > 0 ? "" : "any value", range->is_exact ? "" : " (sampled)");
    return buffer_finish(&text, arena);
}

static const char *setter_text(const RangeEnd *end) {
    return end->setter.name ? end->setter.name : isfinite(end->at) ? "(its limit)" : "";
}

static bool is_limited_by_cases(const Fit *fit, int dial) {
    return fit->ranges &&
           (fit->ranges[dial].ends[0].setter.name || fit->ranges[dial].ends[1].setter.name);
}

static void add_param(const Fit *fit, int dial, Table *table) {
    Arena *arena = table->arena;
    const Axis *axis = axis_of(fit, dial);
    const bool changes = fit_changes(fit, dial);
    const Colour colour = changes ? COLOUR_BOLD : COLOUR_NONE;
    table_add(table, colour, axis->name);
    table_add(table, colour, axis_text(axis, axis->usual, arena));
    if (fit->verdict != FIT_ALREADY) {
        table_add(table, colour, changes ? axis_text(axis, fit->values[dial], arena) : "");
    }
    if (fit->ranges) {
        table_add(table, colour, range_text(axis, &fit->ranges[dial], arena));
        table_add(table, colour, setter_text(&fit->ranges[dial].ends[0]));
        table_add(table, colour, setter_text(&fit->ranges[dial].ends[1]));
    }
}

static Table params_table(const Fit *fit, Arena *arena) {
    if (!fit->ranges) {
        return TABLE_MAKE(arena, "Param", "Today", "Best");
    }
    return fit->verdict == FIT_ALREADY
               ? TABLE_MAKE(arena, "Param", "Today", "All hold for", "Lower fails", "Higher fails")
               : TABLE_MAKE(arena, "Param", "Today", "Fitted", "All hold for", "Lower fails",
                            "Higher fails");
}

/* Those that change come first. Those that no case limits share a line. */
static void add_params(const Fit *fit, Document *document) {
    Arena *arena = document->arena;
    Table table = params_table(fit, arena);
    table.fits_page = true;
    Sentences unlimited = {0};
    int left_out = 0, room = fit->verdict == FIT_ALREADY ? SCREENFUL : MOST_UNCHANGED;
    for (int dial = 0; dial < fit->job->dial_count; dial++) {
        if (fit_changes(fit, dial)) {
            add_param(fit, dial, &table);
        }
    }
    for (int dial = 0; fit->ranges && dial < fit->job->dial_count; dial++) {
        if (fit_changes(fit, dial)) {
            continue;
        }
        if (!is_limited_by_cases(fit, dial)) {
            sentences_add(&unlimited, axis_of(fit, dial)->name, arena);
        } else if (room-- > 0 || !document->detail.is_brief) {
            add_param(fit, dial, &table);
        } else {
            left_out++;
        }
    }
    document_table(document, &table);
    if (left_out > 0) {
        document_text(
            document, BLOCK_POSTSCRIPT, COLOUR_DIM,
            arena_format(arena, "and %d more that stay as they are, which --all lists", left_out));
    }
    if (unlimited.count > 0) {
        const int most = document->detail.is_brief ? MOST_UNCHANGED : unlimited.count;
        document_text(document, BLOCK_LONG_PARAGRAPH, COLOUR_NONE,
                      arena_format(arena, "No case was seen to limit %s.",
                                   list_names(unlimited.items, unlimited.count, most, "", arena)));
    }
    if (fit->ranges && table_row_count(&table) > 1) {
        document_paragraph(document, COLOUR_DIM,
                           "Each range holds while the other params stay as they are here.");
    }
}

/* ---- Cases ---- */

static const char *citation_text(const FitCitation *citation, Arena *arena) {
    const char *name = citation->path ? arena_format(arena, "%s:%d: %s", citation->path,
                                                     citation->line, citation->name)
                                      : arena_format(arena, "the invariant \"%s\"", citation->name);
    return citation->failure ? arena_format(arena, "%s: %s", name, citation->failure) : name;
}

static void add_citations(Document *document, const char *title, FitCitations citations, int most) {
    if (citations.count == 0) {
        return;
    }
    const int shown =
        document->detail.is_brief && citations.count > most + 1 ? most : citations.count;
    document_text(document, BLOCK_TITLE, COLOUR_RED, title);
    for (int index = 0; index < shown; index++) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE,
                      citation_text(&citations.items[index], document->arena));
    }
    if (shown < citations.count) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE,
                      arena_format(document->arena, "and %d more, which --all lists",
                                   citations.count - shown));
    }
}

static Sentences list_bounds(const Fit *fit, Arena *arena) {
    Sentences varied = {0}, bounds = {0};
    for (int dial = 0; dial < fit->job->dial_count; dial++) {
        const Axis *axis = axis_of(fit, dial);
        sentences_add(&varied,
                      fit->job->dials[dial].is_limited && !axis_has_words(axis)
                          ? arena_format(arena, "%s from %s to %s", axis->name,
                                         number_shortest(axis->low).text,
                                         number_shortest(axis->high).text)
                          : axis->name,
                      arena);
    }
    sentences_add(&bounds, "Params have at most nine decimals.", arena);
    if (fit->is_bounded) {
        sentences_add(&bounds,
                      arena_format(arena, "A param with no range lies within 1e%.0f of 0.",
                                   log10(FURTHEST_CLAIMED)),
                      arena);
    }
    sentences_add(&bounds,
                  arena_format(arena, "It varied %s.",
                               list_names(varied.items, varied.count, MOST_UNCHANGED, "", arena)),
                  arena);
    return bounds;
}

static void add_conflict(const Fit *fit, Document *document) {
    static const char *const titles[] = {
        [FIT_FOUND] = "A param has changed its sign, for otherwise these cannot all hold:",
        [FIT_IMPOSSIBLE] =
            "Change or drop one of these, or give the model something to tell them apart by:",
        [FIT_NOT_FOUND] = "These cannot all hold unless a param changes its sign, or is past a "
                          "billion. Give each "
                          "a range to rule that out:"};
    const bool is_alone = fit->verdict == FIT_IMPOSSIBLE && fit->conflict.count == 1;
    add_citations(document,
                  is_alone ? "Ask why about this one, to see what else is in its way:"
                           : titles[fit->verdict],
                  fit->conflict, fit->conflict.count);
}

/* ---- What else changes ---- */

/* The largest, of those of half a point or more. */
static Sentences list_shifts(const Fit *fit, Arena *arena) {
    const Model *model = model_of(fit);
    bool *is_told = ARENA_NEW(arena, bool, model->node_count);
    Sentences shifts = {0};
    while (shifts.count < MOST_SHIFTS) {
        int next = -1;
        double largest = 0;
        for (int node = ROOT; node < model->node_count; node++) {
            const double before = fit->before.shares[node], after = fit->after.shares[node];
            if (!is_told[node] && fabs(after - before) >= 0.005 &&
                share_change(before, after) > largest) {
                largest = share_change(before, after);
                next = node;
            }
        }
        if (next < 0) {
            break;
        }
        is_told[next] = true;
        sentences_add(&shifts,
                      arena_format(arena, "%s goes from %s to %s", lane_name(model, next, arena),
                                   share_text(fit->before.shares[next], arena),
                                   share_text(fit->after.shares[next], arena)),
                      arena);
    }
    return shifts;
}

static const char *effect_text(const FitEffect *effect, Arena *arena) {
    const bool are_rows = effect->boundary_rows == effect->count;
    return arena_format(arena, "%s -> %s in %d %s%s%s, such as %s", effect->from, effect->to,
                        effect->count, are_rows ? "row" : "other case", plural(effect->count),
                        are_rows ? " of boundaries" : "", citation_text(&effect->first, arena));
}

static void add_effects(const Fit *fit, Document *document) {
    Arena *arena = document->arena;
    const int shown = document->detail.is_brief && fit->effect_count > MOST_LISTED
                          ? MOST_LISTED
                          : fit->effect_count;
    const Sentences shifts = list_shifts(fit, arena);
    document_text(document, BLOCK_TITLE, COLOUR_NONE, "What else it does:");
    for (int index = 0; index < shown; index++) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE,
                      effect_text(&fit->effects[index], arena));
    }
    if (shown < fit->effect_count) {
        document_text(document, BLOCK_DETAIL, COLOUR_NONE,
                      arena_format(arena, "and %d other changes, which --all lists",
                                   fit->effect_count - shown));
    }
    if (fit->before.count > 0 && fit->after.count > 0) {
        document_text(
            document, BLOCK_DETAIL, COLOUR_NONE,
            shifts.count == 0
                ? "Over all worlds, no action's share moves by half a point."
                : arena_format(arena, "Over all worlds, %s.",
                               list_names(shifts.items, shifts.count, shifts.count, "", arena)));
    }
}

static const char *last_word(const FitReport *report, Arena *arena) {
    const char *files =
        list_names(report->files.items, report->files.count, report->files.count, "", arena);
    if (report->fit->verdict == FIT_NOT_FOUND) {
        return "That is no proof. A larger --effort searches for longer, and --vary narrows the "
               "search.";
    }
    if (report->files.count == 0) {
        return NULL;
    }
    return report->is_written
               ? arena_format(arena, "Wrote %s. Now run test, to review the goldens.", files)
               : arena_format(arena, "To put this in %s, add --write.", files);
}

static void build_document(const void *result, Document *document) {
    const FitReport *report = result;
    const Fit *fit = report->fit;
    Arena *arena = document->arena;
    const Model *model = model_of(fit);
    const int profile = fit->job->base->profile;
    document_heading(document,
                     profile < 0 ? model->name
                                 : arena_format(arena, "%s, profile %s", model->name,
                                                model->profiles[profile].name),
                     outcome(fit, arena));
    document_shortfall(document, fit->shortfall);
    add_params(fit, document);
    add_conflict(fit, document);
    add_citations(document, fit->verdict == FIT_IMPOSSIBLE ? "Failing today:" : "Still failing:",
                  fit->failing, MOST_LISTED);
    if (fit->verdict == FIT_FOUND) {
        add_effects(fit, document);
    }
    document_list(document, "Note", fit->notes);
    document_list(document, "Bound",
                  fit->verdict == FIT_IMPOSSIBLE ? list_bounds(fit, arena) : (Sentences){0});
    document_paragraph(document, COLOUR_NONE, last_word(report, arena));
}

/* ---- JSON and CSV ---- */

static void write_ranges(const Fit *fit, JsonWriter *writer) {
    json_begin_object(writer, "ranges");
    for (int dial = 0; fit->ranges && dial < fit->job->dial_count; dial++) {
        json_begin_array(writer, axis_of(fit, dial)->name);
        for (int end = 0; end < 2; end++) {
            axis_write_json(axis_of(fit, dial), fit->ranges[dial].ends[end].at, writer, NULL);
        }
        json_end_array(writer);
    }
    json_end_object(writer);
    json_begin_object(writer, "ends");
    for (int dial = 0; fit->ranges && dial < fit->job->dial_count; dial++) {
        json_begin_array(writer, axis_of(fit, dial)->name);
        for (const RangeEnd *end = fit->ranges[dial].ends; end < fit->ranges[dial].ends + 2;
             end++) {
            json_begin_object(writer, NULL);
            json_write_text(writer, "case", end->setter.name);
            json_write_bool(writer, "inclusive", end->inclusive);
            json_write_bool(writer, "exact", fit->ranges[dial].is_exact);
            json_end_object(writer);
        }
        json_end_array(writer);
    }
    json_end_object(writer);
}

static void write_names(FitCitations citations, JsonWriter *writer, const char *key) {
    json_begin_array(writer, key);
    for (int index = 0; index < citations.count; index++) {
        json_write_text(writer, NULL, citations.items[index].name);
    }
    json_end_array(writer);
}

static void write_texts(const char *const *texts, int count, JsonWriter *writer, const char *key) {
    json_begin_array(writer, key);
    for (int index = 0; index < count; index++) {
        json_write_text(writer, NULL, texts[index]);
    }
    json_end_array(writer);
}

static void write_effects(const Fit *fit, JsonWriter *writer) {
    json_begin_array(writer, "effects");
    for (int index = 0; index < fit->effect_count; index++) {
        const FitEffect *effect = &fit->effects[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "from", effect->from);
        json_write_text(writer, "to", effect->to);
        json_write_number(writer, "cases", effect->count);
        json_write_text(writer, "first", effect->first.name);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_json(const void *result, const Output *output) {
    const FitReport *report = result;
    const Fit *fit = report->fit;
    const Sentences bounds = list_bounds(fit, output->arena);
    JsonWriter writer = output_begin_json(output, 1);
    json_write_text(&writer, "verdict", fit_verdict_names[fit->verdict]);
    json_begin_object(&writer, "params");
    for (int dial = 0; dial < fit->job->dial_count; dial++) {
        if (fit_changes(fit, dial)) {
            axis_write_json(axis_of(fit, dial), fit->values[dial], &writer,
                            axis_of(fit, dial)->name);
        }
    }
    json_end_object(&writer);
    write_ranges(fit, &writer);
    write_names(fit->verdict == FIT_IMPOSSIBLE ? fit->conflict : (FitCitations){0}, &writer,
                "conflict");
    write_names(fit->failing, &writer, "failing");
    write_effects(fit, &writer);
    write_texts(report->files.items, report->is_written ? report->files.count : 0, &writer,
                "written");
    json_write_text(&writer, "unfinished", fit->shortfall);
    write_texts(fit->notes.items, fit->notes.count, &writer, "notes");
    write_texts(bounds.items, bounds.count, &writer, "bounds");
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const Fit *fit = ((const FitReport *)result)->fit;
    Arena *arena = output->arena;
    Table table =
        TABLE_MAKE(arena, "param", "today", "value", "low", "lowCase", "high", "highCase");
    for (int dial = 0; dial < fit->job->dial_count; dial++) {
        const Axis *axis = axis_of(fit, dial);
        table_add(&table, COLOUR_NONE, axis->name);
        table_add(&table, COLOUR_NONE, axis_text(axis, axis->usual, arena));
        table_add(&table, COLOUR_NONE,
                  fit->ranges ? axis_text(axis, fit->values[dial], arena) : NULL);
        for (int side = 0; side < 2; side++) {
            const RangeEnd end =
                fit->ranges ? fit->ranges[dial].ends[side] : (RangeEnd){.at = INFINITY};
            table_add(&table, COLOUR_NONE,
                      isfinite(end.at) ? axis_text(axis, end.at, arena) : NULL);
            table_add(&table, COLOUR_NONE, end.setter.name);
        }
    }
    csv_write_table(&table, output->text);
}

void render_fit(const FitReport *report, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, report, output);
}
