#include "render/share_series.h"

#include "base/limits.h"
#include "render/sweep.h"

enum { MOST_DOTS = 40 };

static Spread share_spread(const ShareSeries *series, int node) {
    Spread spread = {1, 0};
    for (int row = 0; row < series->axis->count; row++) {
        const double share = series->shares[row][node];
        spread = (Spread){fmin(spread.low, share), fmax(spread.high, share)};
    }
    return spread;
}

ShareSeries share_series_make(const Model *model, const Axis *axis, const double *const *shares,
                              const Output *output) {
    const bool is_data = output->format->kind == FORMAT_JSON || output->format->kind == FORMAT_CSV;
    const int most = is_data ? LIMIT_NODES : MOST_SHARE_SERIES;
    const int node_count = shares[0] && !output_is_golden(output) ? model->node_count : 0;
    ShareSeries series = {model, axis, .shares = shares,
                          .plot_width =
                              svg_width(output->is_narrow) - PLOT_LEFT_ROOM - PLOT_RIGHT_ROOM};
    double *changes = ARENA_NEW(output->arena, double, node_count);
    for (int node = ROOT; node < node_count; node++) {
        const Spread spread = share_spread(&series, node);
        changes[node] = spread.high > 0 ? share_change(spread.low, spread.high) : -1;
    }
    for (int node = ROOT; node < node_count; node++) {
        int ahead = 0;
        for (int other = ROOT; other < node_count && ahead < most; other++) {
            ahead +=
                changes[other] > changes[node] || (changes[other] == changes[node] && other < node);
        }
        if (changes[node] >= 0 && ahead < most) {
            *TOOL_PUSH(output->arena, series.lanes, series.lane_count) = node;
        }
    }
    return series;
}

void share_series_add_headings(const ShareSeries *series, bool bare, Table *table) {
    for (int index = 0; index < series->lane_count; index++) {
        const char *name = lane_name(series->model, series->lanes[index], table->arena);
        table_add(table, COLOUR_NONE, bare ? arena_format(table->arena, "shares.%s", name) : name);
    }
    for (int column = 1; column < table->column_count; column++) {
        table->right_aligned[column] = true;
    }
}

void share_series_add_cells(const ShareSeries *series, int row, bool bare, Colour colour,
                            Table *table) {
    for (int index = 0; index < series->lane_count; index++) {
        const double share = series->shares[row][series->lanes[index]];
        table_add(table, colour,
                  bare ? number_text(share, PLACES_EXACT).text : share_text(share, table->arena));
    }
}

void share_series_write_json(const ShareSeries *series, int row, JsonWriter *writer, Arena *arena) {
    json_begin_object(writer, "shares");
    for (int index = 0; index < series->lane_count; index++) {
        json_write_number(writer, lane_name(series->model, series->lanes[index], arena),
                          series->shares[row][series->lanes[index]]);
    }
    json_end_object(writer);
}

Plot series_plot(const ShareSeries *series, double top, Scale y, Arena *arena) {
    const Axis *axis = series->axis;
    const Scale x = axis_has_words(axis) ? axis_scale(axis, arena)
                                         : (Scale){axis->low, axis->high, .label = axis->name};
    return (Plot){
        {PLOT_LEFT_ROOM, top, series->plot_width, SERIES_PLOT_HEIGHT}, x, scale_rounded(y)};
}

void series_draw(Svg *svg, const Plot *plot, const Axis *axis, const double *heights, int series,
                 Arena *arena) {
    SvgPoint *points = ARENA_NEW(arena, SvgPoint, axis->count);
    for (int index = 0; index < axis->count; index++) {
        points[index] = plot_point(plot, axis_value(axis, index), heights[index]);
    }
    svg_curve(svg, points, axis->count, series);
    for (int index = 0; axis->count <= MOST_DOTS && index < axis->count; index++) {
        svg_dot(svg, points[index], series, true);
    }
}

static const LegendEntry *legend_of(const ShareSeries *series, Arena *arena) {
    LegendEntry *legend = ARENA_NEW(arena, LegendEntry, series->lane_count);
    for (int index = 0; index < series->lane_count; index++) {
        legend[index] =
            (LegendEntry){lane_name(series->model, series->lanes[index], arena), index, true};
    }
    return legend;
}

static double legend_room(const ShareSeries *series, Arena *arena) {
    return legend_height(legend_of(series, arena), series->lane_count, series->plot_width) +
           SVG_LINE_HEIGHT / 2.0;
}

double share_series_height(const ShareSeries *series, Arena *arena) {
    return series->lane_count > 0
               ? legend_room(series, arena) + SERIES_PLOT_HEIGHT + PLOT_BOTTOM_ROOM
               : 0;
}

Plot share_series_draw(Svg *svg, const ShareSeries *series, double top, const char *label,
                       Arena *arena) {
    legend_draw(svg, legend_of(series, arena), series->lane_count, (SvgPoint){PLOT_LEFT_ROOM, top},
                series->plot_width);
    Scale y = {.label = label};
    for (int lane = 0; lane < series->lane_count; lane++) {
        y.high = fmax(y.high, 100 * share_spread(series, series->lanes[lane]).high);
    }
    const Plot plot = series_plot(series, top + legend_room(series, arena), y, arena);
    plot_draw(svg, &plot);
    double *heights = ARENA_NEW(arena, double, series->axis->count);
    for (int lane = 0; lane < series->lane_count; lane++) {
        for (int row = 0; row < series->axis->count; row++) {
            heights[row] = 100 * series->shares[row][series->lanes[lane]];
        }
        series_draw(svg, &plot, series->axis, heights, lane, arena);
    }
    return plot;
}
