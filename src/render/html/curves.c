#include "program/program.h"
#include "render/html/views.h"
#include "render/svg/chart.h"

enum { WIDTH = 320, HEIGHT = 220, SAMPLES = 481, MOST_DOTS = 40 };

/* A little past the outer points, to show that the curve is flat there. */
static Scale x_scale(const Curve *curve) {
    if (curve->point_count == 0) {
        return (Scale){.low = 0, .high = 1};
    }
    const double first = curve->points[0].x;
    const double last = curve->points[curve->point_count - 1].x;
    const double beyond = last > first ? last / 20 - first / 20 : 1;
    return (Scale){.low = first - beyond, .high = last + beyond};
}

/* Runs the curve as a decision does, and widens the plot to fit it. */
static SvgPoint *sample(const Curve *curve, Plot *plot, Arena *arena) {
    Graph graph;
    graph_start(&graph, arena);
    const Value x = graph_slot(&graph, plot->x.low, plot->x.high, false);
    const Value y = lower_curve(&graph, curve, x);
    const Program program = program_extract(&graph, &y, 1, arena);
    double *frame = frame_create(&graph, arena);
    SvgPoint *points = ARENA_NEW(arena, SvgPoint, SAMPLES);
    for (int index = 0; index < SAMPLES; index++) {
        const double share = (double)index / (SAMPLES - 1);
        frame[x] = plot->x.low * (1 - share) + plot->x.high * share;
        program_run(program, frame);
        points[index] = (SvgPoint){frame[x], frame[y]};
        if (isfinite(frame[y])) {
            plot->y.low = fmin(plot->y.low, frame[y]);
            plot->y.high = fmax(plot->y.high, frame[y]);
        }
    }
    return points;
}

static void draw(Buffer *output, const Curve *curve, Arena *arena) {
    Plot plot = {.box = {PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT, WIDTH - PLOT_LEFT_ROOM - PLOT_RIGHT_ROOM,
                         HEIGHT - SVG_TITLE_HEIGHT - PLOT_BOTTOM_ROOM},
                 .x = x_scale(curve),
                 .y = {.low = 0, .high = 1}};
    SvgPoint *points = sample(curve, &plot, arena);
    plot.y = scale_rounded(plot.y);
    for (int index = 0; index < SAMPLES; index++) {
        points[index] = plot_point(&plot, points[index].x, points[index].y);
    }
    Svg svg = svg_begin(output, "curve", WIDTH, HEIGHT, curve->name);
    plot_draw(&svg, &plot);
    svg_curve(&svg, points, SAMPLES, 0);
    for (int index = 0; curve->point_count <= MOST_DOTS && index < curve->point_count; index++) {
        svg_dot(&svg, plot_point(&plot, curve->points[index].x, curve->points[index].y), 0, true);
    }
    svg_end(&svg);
}

void html_curves(Buffer *output, const Model *model, Arena *arena) {
    if (model->curve_names.count == 0) {
        return;
    }
    buffer_text(output, "<h3>Response curves</h3><div class=\"curves\">");
    for (int index = 0; index < model->curve_names.count; index++) {
        draw(output, &model->curves[index], arena);
    }
    buffer_text(output, "</div>");
}
