/* A sweep of one param over many cases: how many pass at each value, and what they pick. */
#include "render/results.h"
#include "render/share_series.h"

typedef struct {
    const Shares *rows;
    ShareSeries series;
} CaseSweep;

static int passed_at(const CaseSweep *sweep, int row) {
    return (int)sweep->rows[row].count - sweep->rows[row].failed;
}

static int most_passed(const CaseSweep *sweep) {
    int most = 0;
    for (int row = 0; row < sweep->series.axis->count; row++) {
        most = passed_at(sweep, row) > most ? passed_at(sweep, row) : most;
    }
    return most;
}

static const char *stretch_text(const Axis *axis, int first, int last, Arena *arena) {
    const char *from = axis_text(axis, axis_value(axis, first), arena);
    return first == last
               ? from
               : arena_format(arena, "%s %s %s", from, axis_has_words(axis) ? "and" : "to",
                              axis_text(axis, axis_value(axis, last), arena));
}

/* `all 6 pass at margin 0.18 to 0.2, 0.4`. */
static const char *outcome(const CaseSweep *sweep, Arena *arena) {
    enum { MOST_STRETCHES = 4 };
    const Axis *axis = sweep->series.axis;
    const int most = most_passed(sweep);
    Sentences stretches = {0};
    for (int first = 0, last = 0; first < axis->count; first = ++last) {
        if (passed_at(sweep, first) < most) {
            continue;
        }
        while (last + 1 < axis->count && passed_at(sweep, last + 1) == most) {
            last++;
        }
        sentences_add(&stretches, stretch_text(axis, first, last, arena), arena);
    }
    if (most == 0) {
        return "no case passes at any of these values";
    }
    const char *where = list_names(stretches.items, stretches.count, MOST_STRETCHES, "", arena);
    return most == sweep->rows->count ? arena_format(arena, "all %d cases pass at %s", most, where)
                                      : arena_format(arena, "at best %d of %lld cases pass, at %s",
                                                     most, (long long)sweep->rows->count, where);
}

static bool rows_are_alike(const CaseSweep *sweep, int one, int other) {
    const Shares *left = &sweep->rows[one], *right = &sweep->rows[other];
    bool are_alike = left->failed == right->failed && left->first_failed == right->first_failed;
    for (int node = ROOT; node < sweep->series.model->node_count; node++) {
        are_alike &= left->shares[node] == right->shares[node];
    }
    return are_alike;
}

/* For people, values that come out alike share a row, and a failing case is named. */
static Table make_table(const CaseSweep *sweep, bool bare, Arena *arena) {
    const Axis *axis = sweep->series.axis;
    Table table = table_make(arena, NULL, 3 + sweep->series.lane_count + !bare);
    table_add(&table, COLOUR_NONE, axis->name);
    table_add(&table, COLOUR_NONE, bare ? "passed" : "Passed");
    table_add(&table, COLOUR_NONE, bare ? "failed" : "Failed");
    share_series_add_headings(&sweep->series, bare, &table);
    if (!bare) {
        table_add(&table, COLOUR_NONE, "First to fail");
        table.right_aligned[table.column_count - 1] = false;
    }
    for (int row = 0, last = 0; row < axis->count; row = ++last) {
        while (!bare && last + 1 < axis->count && rows_are_alike(sweep, row, last + 1)) {
            last++;
        }
        const Shares *own = &sweep->rows[row];
        const Colour colour = own->failed == 0 ? COLOUR_GREEN : COLOUR_NONE;
        table_add(&table, colour, stretch_text(axis, row, last, arena));
        table_add(&table, colour, count_text(passed_at(sweep, row), arena));
        table_add(&table, colour, count_text(own->failed, arena));
        share_series_add_cells(&sweep->series, row, bare, colour, &table);
        if (!bare) {
            table_add(&table, colour, own->failed > 0 ? own->first_failed : "");
        }
    }
    return table;
}

static void build_document(const void *result, Document *document) {
    const CaseSweep *sweep = result;
    const Table table = make_table(sweep, false, document->arena);
    document_heading(document, sweep->series.axis->name, outcome(sweep, document->arena));
    document_table(document, &table);
    document_paragraph(
        document, COLOUR_DIM,
        "A case passes if it meets its expect. Only these values were run: fit gives "
        "the exact range.");
}

static void write_json(const void *result, const Output *output) {
    const CaseSweep *sweep = result;
    const Axis *axis = sweep->series.axis;
    JsonWriter writer = output_begin_json(output, 0);
    json_write_text(&writer, "param", axis->name);
    json_begin_array(&writer, "rows");
    for (int row = 0; row < axis->count; row++) {
        json_begin_object(&writer, NULL);
        axis_write_json(axis, axis_value(axis, row), &writer, "value");
        json_write_number(&writer, "passed", passed_at(sweep, row));
        json_write_number(&writer, "failed", sweep->rows[row].failed);
        share_series_write_json(&sweep->series, row, &writer, output->arena);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const Table table = make_table(result, true, output->arena);
    csv_write_table(&table, output->text);
}

static void write_svg(const void *result, const Output *output) {
    const CaseSweep *sweep = result;
    const Axis *axis = sweep->series.axis;
    Arena *arena = output->arena;
    const Scale y = {0, (double)sweep->rows->count, "cases that pass", .whole = true};
    const Plot plot =
        series_plot(&sweep->series, SVG_TITLE_HEIGHT + SVG_LINE_HEIGHT / 2.0, y, arena);
    const double below = plot.box.y + plot.box.height + PLOT_BOTTOM_ROOM + SVG_LINE_HEIGHT / 2.0;
    Svg svg = svg_begin(output->text, "cases", svg_width(output->is_narrow),
                        below + share_series_height(&sweep->series, arena),
                        arena_format(arena, "%s: %s", axis->name, outcome(sweep, arena)));
    double *heights = ARENA_NEW(arena, double, axis->count);
    for (int row = 0; row < axis->count; row++) {
        heights[row] = passed_at(sweep, row);
    }
    plot_draw(&svg, &plot);
    series_draw(&svg, &plot, axis, heights, 0, arena);
    share_series_draw(&svg, &sweep->series, below, "share of the cases (%)", arena);
    svg_end(&svg);
}

void render_case_sweep(const Model *model, const Axis *axis, const Shares *rows,
                       const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv, .svg = write_svg};
    const double **shares = ARENA_NEW(output->arena, const double *, axis->count);
    for (int row = 0; row < axis->count; row++) {
        shares[row] = rows[row].shares;
    }
    render(&renderer, &(CaseSweep){rows, share_series_make(model, axis, shares, output)}, output);
}
