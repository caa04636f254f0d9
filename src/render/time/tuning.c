#include "render/time/tuning.h"

#include "render/svg/chart.h"
#include "render/table.h"
#include "render/time/history.h"

enum { PLOT_HEIGHT = 170, MOST_DOTS = 40 };

typedef enum { MEASURE_SWITCHES, MEASURE_FLIPS, MEASURE_DELAY } Measure;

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
    const char *flips_return = tuning->flips_return
                                   ? arena_format(arena, " They come back at %s.",
                                                  value_text(tuning, tuning->flips_return, arena))
                                   : "";
    return arena_format(arena, "The smallest %s with no flips is %s, with a delay of up to %s.%s",
                        name, value_text(tuning, tuning->first_without_flips, arena),
                        time_text(tuning->first_without_flips->delay.longest, arena), flips_return);
}

/* Only a simulation has work to lose. */
static Table make_table(const Tuning *tuning, Style style, Arena *arena) {
    const char *const keys[] = {tuning->axis.name, "switches",   "switchesPerMinute", "flips",
                                "delay",           "totalDelay", "lostWork"};
    const char *const headings[] = {tuning->axis.name, "Switches",   "A minute",     "Flips",
                                    "Delay (s)",       "In all (s)", "Lost work (s)"};
    const bool bare = style.format == FORMAT_CSV;
    Table table =
        table_make(arena, bare ? keys : headings, COUNT_OF(keys) - !tuning->subject->simulate);
    for (int column = 1; column < table.column_count; column++) {
        table.right_aligned[column] = true;
    }
    for (const TuningRow *row = tuning->rows; row < tuning->rows + tuning->axis.count; row++) {
        const double rate = per_minute(row->switches, tuning->length);
        TABLE_ROW(&table, row == tuning->first_without_flips ? COLOUR_GREEN : COLOUR_NONE,
                  value_text(tuning, row, arena), count_text(row->switches, arena),
                  number_text(rate, bare ? PLACES_EXACT : 2).text, count_text(row->flips, arena),
                  seconds_text(row->delay.longest).text, seconds_text(row->delay.total).text,
                  seconds_text(row->lost).text);
    }
    return table;
}

static void write_json(Buffer *output, const Tuning *tuning) {
    JsonWriter writer = {.output = output};
    json_begin_object(&writer, NULL);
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
        json_end_object(&writer);
    }
    json_end_array(&writer);
    if (tuning->first_without_flips) {
        axis_write_json(&tuning->axis, tuning->first_without_flips->value, &writer,
                        "smallestWithNoFlips");
    } else {
        json_write_text(&writer, "smallestWithNoFlips", NULL);
    }
    json_end_object(&writer);
    buffer_character(output, '\n');
}

static double measure_of(const TuningRow *row, Measure measure) {
    return measure == MEASURE_DELAY
               ? to_seconds(row->delay.longest)
               : (double)(measure == MEASURE_FLIPS ? row->flips : row->switches);
}

static Plot make_plot(const Tuning *tuning, Measure tallest, double top, const char *label) {
    Scale y = {.label = label, .whole = tallest != MEASURE_DELAY};
    for (int index = 0; index < tuning->axis.count; index++) {
        y.high = fmax(y.high, measure_of(&tuning->rows[index], tallest));
    }
    return (Plot){{PLOT_LEFT_ROOM, top, SVG_WIDTH - PLOT_LEFT_ROOM - PLOT_RIGHT_ROOM, PLOT_HEIGHT},
                  {tuning->axis.low, tuning->axis.high, .label = tuning->axis.name},
                  scale_rounded(y)};
}

static void draw_frame(Svg *svg, const Plot *plot, const Tuning *tuning) {
    plot_draw(svg, plot);
    if (tuning->first_without_flips) {
        svg_line(svg, plot_point(plot, tuning->first_without_flips->value, plot->y.low),
                 plot_point(plot, tuning->first_without_flips->value, plot->y.high), SVG_INK, true);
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
    svg_curve(svg, points, count, (int)measure);
    for (int index = 0; count <= MOST_DOTS && index < count; index++) {
        svg_dot(svg, points[index], (int)measure, true);
    }
}

static void write_svg(Buffer *output, const Tuning *tuning, Arena *arena) {
    static const LegendEntry legend[] = {{"switches", MEASURE_SWITCHES, true},
                                         {"flips", MEASURE_FLIPS, true},
                                         {"delay", MEASURE_DELAY, true}};
    const double top = SVG_TITLE_HEIGHT + 1.5 * SVG_LINE_HEIGHT;
    const double pitch = PLOT_HEIGHT + PLOT_BOTTOM_ROOM + SVG_LINE_HEIGHT / 2.0;
    const Plot counts = make_plot(tuning, MEASURE_SWITCHES, top, "count");
    const Plot delays = make_plot(tuning, MEASURE_DELAY, top + pitch, "delay (s)");
    Svg svg =
        svg_begin(output, "tuning", SVG_WIDTH, top + 2 * pitch,
                  arena_format(arena, "%s: %s", tuning->subject->name, outcome(tuning, arena)));
    legend_draw(&svg, legend, COUNT_OF(legend), (SvgPoint){PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT},
                counts.box.width);
    draw_frame(&svg, &counts, tuning);
    draw_measure(&svg, &counts, tuning, MEASURE_SWITCHES, arena);
    draw_measure(&svg, &counts, tuning, MEASURE_FLIPS, arena);
    draw_frame(&svg, &delays, tuning);
    draw_measure(&svg, &delays, tuning, MEASURE_DELAY, arena);
    svg_end(&svg);
}

static void write_tables(Buffer *output, const Tuning *tuning, Style style, Arena *arena) {
    const Table table = make_table(tuning, style, arena);
    if (style.format == FORMAT_CSV) {
        table_write(&table, style, output);
        return;
    }
    render_heading(output, style, tuning->subject->name, outcome(tuning, arena));
    table_write_spaced(&table, style, output);
    render_spaced_line(output, style, COLOUR_DIM, "A flip is A to B and back within a second.");
    render_line(output, style, COLOUR_DIM,
                "Delay is the longest stay on an action that is no longer the best.");
    buffer_text(output, style.format == FORMAT_MARKDOWN ? "\n" : "");
    render_line(output, style, COLOUR_NONE, conclusion(tuning, arena));
}

void render_tuning(Buffer *output, const Tuning *tuning, Style style, Arena *arena) {
    if (style.format == FORMAT_JSON) {
        write_json(output, tuning);
    } else if (style.format == FORMAT_SVG) {
        write_svg(output, tuning, arena);
    } else {
        write_tables(output, tuning, style, arena);
    }
}
