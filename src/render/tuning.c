/* Switches and flips against delay, for each value of what is tuned. */
#include "render/history.h"
#include "render/share_series.h"
#include "render/sweep.h"

typedef enum { MEASURE_SWITCHES, MEASURE_FLIPS, MEASURE_DELAY } Measure;

static const DecisionMark rows_mark = {LOCATE_BY_HEADINGS, .rank = 1, .first_heading = 1,
                                       .heading_count = 3};

typedef struct {
    const Tuning *tuning;
    bool stands_alone;
    ShareSeries series;
} TuningReport;

static const char *value_text(const Tuning *tuning, const TuningRow *row, Arena *arena) {
    return axis_text(&tuning->axis, row->value, arena);
}

static const char *outcome(const Tuning *tuning, Arena *arena) {
    if (!tuning->first_without_flips) {
        return arena_format(arena, "flips at every %s", tuning->axis.name);
    }
    return arena_format(arena, "no flips at %s %s", tuning->axis.name,
                        value_text(tuning, tuning->first_without_flips, arena));
}

static const char *conclusion(const Tuning *tuning, Arena *arena) {
    const char *name = tuning->axis.name;
    if (!tuning->first_without_flips) {
        return arena_format(arena, "No %s from %s to %s is free of flips.", name,
                            value_text(tuning, tuning->rows, arena),
                            value_text(tuning, &tuning->rows[tuning->axis.count - 1], arena));
    }
    if (tuning->axis.variable.kind == VARIABLE_PARAM && axis_has_words(&tuning->axis)) {
        return arena_format(arena, "With %s %s there are no flips, and a delay of up to %s.", name,
                            value_text(tuning, tuning->first_without_flips, arena),
                            time_text(tuning->first_without_flips->delay.longest, arena));
    }
    const char *flips_return = tuning->flips_return
                                   ? arena_format(arena, " They come back at %s.",
                                                  value_text(tuning, tuning->flips_return, arena))
                                   : "";
    return arena_format(arena, "The smallest %s with no flips is %s, with a delay of up to %s.%s",
                        name, value_text(tuning, tuning->first_without_flips, arena),
                        time_text(tuning->first_without_flips->delay.longest, arena), flips_return);
}

static bool is_sound(const TuningRow *row) {
    return !row->has_fault && !row->fails;
}

/* What else the value with no flips does, against the first value: or NULL. */
static const char *side_effects(const TuningReport *report, Arena *arena) {
    static const double worth_saying = 0.1;
    const Tuning *tuning = report->tuning;
    const TuningRow *before = tuning->rows, *after = tuning->first_without_flips;
    Sentences effects = {0};
    for (int index = 0; after && index < report->series.lane_count; index++) {
        const int node = report->series.lanes[index];
        if (share_change(before->shares[node], after->shares[node]) >= worth_saying) {
            sentences_add(&effects,
                          arena_format(arena, "%s goes from %s of the time to %s",
                                       lane_name(report->series.model, node, arena),
                                       share_text(before->shares[node], arena),
                                       share_text(after->shares[node], arena)),
                          arena);
        }
    }
    if (after && report->series.lane_count > 0 && !is_sound(after)) {
        sentences_add(&effects,
                      after->fails ? "the case's expect is not met"
                                   : "the run has a fault, which explain --set will name",
                      arena);
    }
    return effects.count > 0
               ? arena_format(arena, "But there, %s.",
                              list_names(effects.items, effects.count, effects.count, "", arena))
               : NULL;
}

/* Where the conclusion's value will not do, those that will; or NULL. */
static const char *sound_values(const TuningReport *report, Arena *arena) {
    enum { MOST_VALUES = 8 };
    const Tuning *tuning = report->tuning;
    if (report->series.lane_count == 0 || !tuning->first_without_flips ||
        is_sound(tuning->first_without_flips)) {
        return NULL;
    }
    Sentences values = {0};
    for (const TuningRow *row = tuning->rows; row < tuning->rows + tuning->axis.count; row++) {
        if (is_sound(row) && row->flips == 0) {
            sentences_add(&values, value_text(tuning, row, arena), arena);
        }
    }
    return values.count == 0
               ? "Every other value has a flip, a fault or an unmet expect too."
               : arena_format(arena, "There is no flip, fault or unmet expect at %s %s.",
                              tuning->axis.name,
                              list_names(values.items, values.count, MOST_VALUES, "", arena));
}

/* `bare` is for a spreadsheet. Only a simulation has work to lose. */
static Table make_table(const TuningReport *report, bool bare, Arena *arena) {
    const Tuning *tuning = report->tuning;
    const char *const keys[] = {tuning->axis.name, "switches",   "switchesPerMinute", "flips",
                                "delay",           "totalDelay", "lostWork"};
    const char *const headings[] = {tuning->axis.name, "Switches",   "A minute",     "Flips",
                                    "Delay (s)",       "In all (s)", "Lost work (s)"};
    const int measure_count = COUNT_OF(keys) - !tuning->subject->simulate;
    Table table = table_make(arena, NULL, measure_count + report->series.lane_count);
    for (int column = 0; column < measure_count; column++) {
        table_add(&table, COLOUR_NONE, (bare ? keys : headings)[column]);
    }
    share_series_add_headings(&report->series, bare, &table);
    for (const TuningRow *row = tuning->rows; row < tuning->rows + tuning->axis.count; row++) {
        const double rate = per_minute(row->switches, tuning->length);
        const Colour colour = row == tuning->first_without_flips ? COLOUR_GREEN : COLOUR_NONE;
        const NumberText numbers[] = {number_text(rate, bare ? PLACES_EXACT : 2),
                                      seconds_text(row->delay.longest),
                                      seconds_text(row->delay.total), seconds_text(row->lost)};
        const char *const cells[] = {value_text(tuning, row, arena),
                                     count_text(row->switches, arena),
                                     numbers[0].text,
                                     count_text(row->flips, arena),
                                     numbers[1].text,
                                     numbers[2].text,
                                     numbers[3].text};
        for (int column = 0; column < measure_count; column++) {
            table_add(&table, colour, cells[column]);
        }
        share_series_add_cells(&report->series, (int)(row - tuning->rows), bare, colour, &table);
    }
    return table;
}

static void write_json(const void *result, const Output *output) {
    const TuningReport *report = result;
    const Tuning *tuning = report->tuning;
    JsonWriter writer = output_begin_json(output, 0);
    json_write_text(&writer, "name", tuning->subject->name);
    json_write_text(&writer, "param", tuning->axis.name);
    json_write_number(&writer, "seconds", to_seconds(tuning->length));
    json_begin_array(&writer, "rows");
    for (const TuningRow *row = tuning->rows; row < tuning->rows + tuning->axis.count; row++) {
        json_begin_object(&writer, NULL);
        axis_write_json(&tuning->axis, row->value, &writer, "value");
        json_write_number(&writer, "switches", (double)row->switches);
        json_write_number(&writer, "flips", (double)row->flips);
        delay_write_json(row->delay, &writer);
        json_write_number(&writer, "lostWork", to_seconds(row->lost));
        if (row->shares) {
            share_series_write_json(&report->series, (int)(row - tuning->rows), &writer,
                                    output->arena);
        }
        json_end_object(&writer);
    }
    json_end_array(&writer);
    if (tuning->first_without_flips) {
        axis_write_json(&tuning->axis, tuning->first_without_flips->value, &writer,
                        "smallestWithNoFlips");
    } else {
        json_write_text(&writer, "smallestWithNoFlips", NULL);
    }
    output_end_json(&writer);
}

static double measure_of(const TuningRow *row, Measure measure) {
    if (measure == MEASURE_DELAY) {
        return to_seconds(row->delay.longest);
    }
    return (double)(measure == MEASURE_FLIPS ? row->flips : row->switches);
}

static Plot make_plot(const TuningReport *report, Measure tallest, double top, const char *label,
                      Arena *arena) {
    const Tuning *tuning = report->tuning;
    Scale y = {.label = label, .whole = tallest != MEASURE_DELAY};
    for (int index = 0; index < tuning->axis.count; index++) {
        y.high = fmax(y.high, measure_of(&tuning->rows[index], tallest));
    }
    return series_plot(&report->series, top, y, arena);
}

static void mark_conclusion(Svg *svg, const Plot *plot, const Tuning *tuning) {
    if (tuning->first_without_flips) {
        svg_line(svg, plot_point(plot, tuning->first_without_flips->value, plot->y.low),
                 plot_point(plot, tuning->first_without_flips->value, plot->y.high), SVG_INK, true);
    }
}

static void draw_measures(Svg *svg, const Plot *plot, const Tuning *tuning, Measure first,
                          Measure last, Arena *arena) {
    plot_draw(svg, plot);
    mark_conclusion(svg, plot, tuning);
    double *heights = ARENA_NEW(arena, double, tuning->axis.count);
    for (Measure measure = first; measure <= last; measure++) {
        for (int index = 0; index < tuning->axis.count; index++) {
            heights[index] = measure_of(&tuning->rows[index], measure);
        }
        series_draw(svg, plot, &tuning->axis, heights, (int)measure, arena);
    }
}

static void write_svg(const void *result, const Output *output) {
    const TuningReport *report = result;
    const Tuning *tuning = report->tuning;
    Arena *arena = output->arena;
    static const LegendEntry legend[] = {{"switches", MEASURE_SWITCHES, true},
                                         {"flips", MEASURE_FLIPS, true},
                                         {"delay", MEASURE_DELAY, true}};
    const double top = SVG_TITLE_HEIGHT + SVG_LINE_HEIGHT / 2.0 +
                       legend_height(legend, COUNT_OF(legend), report->series.plot_width);
    const double pitch = SERIES_PLOT_HEIGHT + PLOT_BOTTOM_ROOM + SVG_LINE_HEIGHT / 2.0;
    const Plot counts = make_plot(report, MEASURE_SWITCHES, top, "count", arena);
    const Plot delays = make_plot(report, MEASURE_DELAY, top + pitch, "delay (s)", arena);
    Svg svg =
        svg_begin(output->text, "tuning", svg_width(output->is_narrow),
                  top + 2 * pitch + share_series_height(&report->series, arena),
                  arena_format(arena, "%s: %s", tuning->subject->name, outcome(tuning, arena)));
    legend_draw(&svg, legend, COUNT_OF(legend), (SvgPoint){PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT},
                counts.box.width);
    draw_measures(&svg, &counts, tuning, MEASURE_SWITCHES, MEASURE_FLIPS, arena);
    draw_measures(&svg, &delays, tuning, MEASURE_DELAY, MEASURE_DELAY, arena);
    if (report->series.lane_count > 0) {
        const Plot shares = share_series_draw(&svg, &report->series, top + 2 * pitch,
                                              "share of the time (%)", arena);
        mark_conclusion(&svg, &shares, tuning);
    }
    svg_end(&svg);
}

static void write_csv(const void *result, const Output *output) {
    const Table table = make_table(result, true, output->arena);
    csv_write_table(&table, output->text);
}

static void build_document(const void *result, Document *document) {
    const TuningReport *report = result;
    const Tuning *tuning = report->tuning;
    Arena *arena = document->arena;
    const Table table = make_table(report, false, arena);
    document_heading(document, tuning->subject->name, outcome(tuning, arena));
    document_mark(document, &rows_mark, &table);
    document_table(document, &table);
    document_paragraph(document, COLOUR_DIM, "A flip is A to B and back within a second.");
    document_text(document, BLOCK_LINE, COLOUR_DIM,
                  "Delay is the longest stay on an action that is no longer the best.");
    if (tuning->seed_count > 1) {
        document_text(
            document, BLOCK_LINE, COLOUR_DIM,
            arena_format(arena, "Each measure is the worst of %d seeds%s.", tuning->seed_count,
                         report->series.lane_count > 0 ? ", and each share their mean" : ""));
    }
    document_text(document, BLOCK_POSTSCRIPT, COLOUR_NONE, conclusion(tuning, arena));
    document_text(document, BLOCK_POSTSCRIPT, COLOUR_YELLOW, side_effects(report, arena));
    document_text(document, BLOCK_POSTSCRIPT, COLOUR_NONE, sound_values(report, arena));
    /* The conclusion is about the table's rows, and not about what lies between them. */
    if (report->stands_alone && (tuning->axis.places > 0 || tuning->axis.step > 1)) {
        document_paragraph(
            document, COLOUR_DIM,
            arena_format(arena,
                         "Only these values of %s were run: one between them may do otherwise.",
                         tuning->axis.name));
    }
}

void render_tuning(const Tuning *tuning, bool stands_alone, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv, .svg = write_svg};
    const double **shares = ARENA_NEW(output->arena, const double *, tuning->axis.count);
    for (int row = 0; row < tuning->axis.count; row++) {
        shares[row] = tuning->rows[row].shares;
    }
    const TuningReport report = {
        tuning, stands_alone,
        share_series_make(&tuning->subject->model->model, &tuning->axis, shares, output)};
    render(&renderer, &report, output);
}
