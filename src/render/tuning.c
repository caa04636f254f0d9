/* Switches and flips against delay, for each value of what is tuned. */
#include "base/limits.h"
#include "render/history.h"
#include "render/sweep.h"

enum { PLOT_HEIGHT = 170, MOST_DOTS = 40, MOST_SHARES = 6 };

typedef enum { MEASURE_SWITCHES, MEASURE_FLIPS, MEASURE_DELAY } Measure;

static const DecisionMark rows_mark = {LOCATE_BY_HEADINGS, .rank = 1, .first_heading = 1,
                                       .heading_count = 3};

typedef struct {
    const Tuning *tuning;
    bool stands_alone;
    int *lanes; /* whose shares are shown, in the model's order; none in a golden */
    int lane_count;
} TuningReport;

static const char *name_of_lane(const Tuning *tuning, int node, Arena *arena) {
    return lane_name(&tuning->subject->model->model, node, arena);
}

static Spread share_spread(const Tuning *tuning, int node) {
    Spread spread = {1, 0};
    for (const TuningRow *row = tuning->rows; row < tuning->rows + tuning->axis.count; row++) {
        spread =
            (Spread){fmin(spread.low, row->shares[node]), fmax(spread.high, row->shares[node])};
    }
    return spread;
}

/* How much a change of share matters: from 17% to 2% more than from 60% to 45%. */
static double share_change(double from, double to) {
    return from == to ? 0 : fabs(sqrt(from) - sqrt(to));
}

/* Of those that ever run, the `most` whose shares change the most. */
static void choose_lanes(TuningReport *report, int most, Arena *arena) {
    const Tuning *tuning = report->tuning;
    const int node_count = tuning->rows->shares ? tuning->subject->model->model.node_count : 0;
    double *changes = ARENA_NEW(arena, double, node_count);
    for (int node = ROOT; node < node_count; node++) {
        const Spread spread = share_spread(tuning, node);
        changes[node] = spread.high > 0 ? share_change(spread.low, spread.high) : -1;
    }
    for (int node = ROOT; node < node_count; node++) {
        int ahead = 0;
        for (int other = ROOT; other < node_count && ahead < most; other++) {
            ahead +=
                changes[other] > changes[node] || (changes[other] == changes[node] && other < node);
        }
        if (changes[node] >= 0 && ahead < most) {
            *TOOL_PUSH(arena, report->lanes, report->lane_count) = node;
        }
    }
}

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
    for (int index = 0; after && index < report->lane_count; index++) {
        const int node = report->lanes[index];
        if (share_change(before->shares[node], after->shares[node]) >= worth_saying) {
            sentences_add(&effects,
                          arena_format(arena, "%s goes from %s of the time to %s",
                                       name_of_lane(tuning, node, arena),
                                       share_text(before->shares[node], arena),
                                       share_text(after->shares[node], arena)),
                          arena);
        }
    }
    if (after && report->lane_count > 0 && !is_sound(after)) {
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
    if (report->lane_count == 0 || !tuning->first_without_flips ||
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
    Table table = table_make(arena, NULL, measure_count + report->lane_count);
    for (int column = 0; column < table.column_count; column++) {
        const char *lane = column < measure_count
                               ? NULL
                               : name_of_lane(tuning, report->lanes[column - measure_count], arena);
        table_add(&table, COLOUR_NONE,
                  !lane ? (bare ? keys : headings)[column]
                        : arena_format(arena, bare ? "shares.%s" : "%s", lane));
    }
    for (int column = 1; column < table.column_count; column++) {
        table.right_aligned[column] = true;
    }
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
        for (int index = 0; index < report->lane_count; index++) {
            const double share = row->shares[report->lanes[index]];
            table_add(&table, colour,
                      bare ? number_text(share, PLACES_EXACT).text : share_text(share, arena));
        }
    }
    return table;
}

static void write_json_shares(const TuningReport *report, const TuningRow *row, JsonWriter *writer,
                              Arena *arena) {
    json_begin_object(writer, "shares");
    for (int index = 0; index < report->lane_count; index++) {
        json_write_number(writer, name_of_lane(report->tuning, report->lanes[index], arena),
                          row->shares[report->lanes[index]]);
    }
    json_end_object(writer);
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
            write_json_shares(report, row, &writer, output->arena);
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

static Plot make_plot(const Tuning *tuning, Measure tallest, double top, const char *label,
                      Arena *arena) {
    const Axis *axis = &tuning->axis;
    const Scale x = axis_has_words(axis) ? axis_scale(axis, arena)
                                         : (Scale){axis->low, axis->high, .label = axis->name};
    Scale y = {.label = label, .whole = tallest != MEASURE_DELAY};
    for (int index = 0; index < tuning->axis.count; index++) {
        y.high = fmax(y.high, measure_of(&tuning->rows[index], tallest));
    }
    return (Plot){{PLOT_LEFT_ROOM, top, SVG_WIDTH - PLOT_LEFT_ROOM - PLOT_RIGHT_ROOM, PLOT_HEIGHT},
                  x,
                  scale_rounded(y)};
}

static void draw_frame(Svg *svg, const Plot *plot, const Tuning *tuning) {
    plot_draw(svg, plot);
    if (tuning->first_without_flips) {
        svg_line(svg, plot_point(plot, tuning->first_without_flips->value, plot->y.low),
                 plot_point(plot, tuning->first_without_flips->value, plot->y.high), SVG_INK, true);
    }
}

static void draw_series(Svg *svg, const SvgPoint *points, int count, int series) {
    svg_curve(svg, points, count, series);
    for (int index = 0; count <= MOST_DOTS && index < count; index++) {
        svg_dot(svg, points[index], series, true);
    }
}

static void draw_measure(Svg *svg, const Plot *plot, const Tuning *tuning, Measure measure,
                         Arena *arena) {
    const int count = tuning->axis.count;
    SvgPoint *points = ARENA_NEW(arena, SvgPoint, count);
    for (int index = 0; index < count; index++) {
        const TuningRow *row = &tuning->rows[index];
        points[index] = plot_point(plot, row->value, measure_of(row, measure));
    }
    draw_series(svg, points, count, (int)measure);
}

/* Under a legend of its own, with the top of which `plot` starts. */
static void draw_shares(Svg *svg, const TuningReport *report, const LegendEntry *legend, Plot plot,
                        Arena *arena) {
    const Tuning *tuning = report->tuning;
    legend_draw(svg, legend, report->lane_count, (SvgPoint){plot.box.x, plot.box.y},
                plot.box.width);
    plot.box.y += legend_height(legend, report->lane_count, plot.box.width) + SVG_LINE_HEIGHT / 2.0;
    plot.y = (Scale){.label = "share of the time (%)"};
    for (int lane = 0; lane < report->lane_count; lane++) {
        plot.y.high = fmax(plot.y.high, 100 * share_spread(tuning, report->lanes[lane]).high);
    }
    plot.y = scale_rounded(plot.y);
    draw_frame(svg, &plot, tuning);
    SvgPoint *points = ARENA_NEW(arena, SvgPoint, tuning->axis.count);
    for (int lane = 0; lane < report->lane_count; lane++) {
        for (int index = 0; index < tuning->axis.count; index++) {
            points[index] = plot_point(&plot, tuning->rows[index].value,
                                       100 * tuning->rows[index].shares[report->lanes[lane]]);
        }
        draw_series(svg, points, tuning->axis.count, legend[lane].series);
    }
}

static void write_svg(const void *result, const Output *output) {
    const TuningReport *report = result;
    const Tuning *tuning = report->tuning;
    Arena *arena = output->arena;
    static const LegendEntry legend[] = {{"switches", MEASURE_SWITCHES, true},
                                         {"flips", MEASURE_FLIPS, true},
                                         {"delay", MEASURE_DELAY, true}};
    const double top = SVG_TITLE_HEIGHT + 1.5 * SVG_LINE_HEIGHT;
    const double pitch = PLOT_HEIGHT + PLOT_BOTTOM_ROOM + SVG_LINE_HEIGHT / 2.0;
    const Plot counts = make_plot(tuning, MEASURE_SWITCHES, top, "count", arena);
    const Plot delays = make_plot(tuning, MEASURE_DELAY, top + pitch, "delay (s)", arena);
    LegendEntry lanes[MOST_SHARES];
    for (int index = 0; index < report->lane_count; index++) {
        lanes[index] =
            (LegendEntry){name_of_lane(tuning, report->lanes[index], arena), index, true};
    }
    const double share_height =
        report->lane_count > 0 ? legend_height(lanes, report->lane_count, counts.box.width) + pitch
                               : 0;
    Svg svg =
        svg_begin(output->text, "tuning", SVG_WIDTH, top + 2 * pitch + share_height,
                  arena_format(arena, "%s: %s", tuning->subject->name, outcome(tuning, arena)));
    legend_draw(&svg, legend, COUNT_OF(legend), (SvgPoint){PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT},
                counts.box.width);
    draw_frame(&svg, &counts, tuning);
    draw_measure(&svg, &counts, tuning, MEASURE_SWITCHES, arena);
    draw_measure(&svg, &counts, tuning, MEASURE_FLIPS, arena);
    draw_frame(&svg, &delays, tuning);
    draw_measure(&svg, &delays, tuning, MEASURE_DELAY, arena);
    if (report->lane_count > 0) {
        draw_shares(&svg, report, lanes,
                    make_plot(tuning, MEASURE_DELAY, top + 2 * pitch, NULL, arena), arena);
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
        document_text(document, BLOCK_LINE, COLOUR_DIM,
                      arena_format(arena, "Each measure is the worst of %d seeds%s.",
                                   tuning->seed_count,
                                   report->lane_count > 0 ? ", and each share their mean" : ""));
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
    const bool is_data = output->format->kind == FORMAT_JSON || output->format->kind == FORMAT_CSV;
    TuningReport report = {tuning, .stands_alone = stands_alone};
    choose_lanes(&report,
                 output_is_golden(output) ? 0
                 : is_data                ? LIMIT_NODES
                                          : MOST_SHARES,
                 output->arena);
    render(&renderer, &report, output);
}
