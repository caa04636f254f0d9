/* A model's response curves, as pictures. */
#include "program/program.h"
#include "render/html/page.h"
#include "render/svg.h"

enum { CURVE_WIDTH = 320, CURVE_HEIGHT = 220, SAMPLES = 481, MOST_DOTS = 40 };

/* A little past the outer points, to show that the curve is flat there. */
static Scale x_scale(const Curve *curve) {
    if (curve->point_count == 0) {
        return (Scale){.low = 0, .high = 1};
    }
    const double first = curve->points[0].x.value;
    const double last = curve->points[curve->point_count - 1].x.value;
    const double beyond = last > first ? last / 20 - first / 20 : 1;
    return (Scale){.low = first - beyond, .high = last + beyond};
}

/* Runs the curve as a decision does, and widens the plot to fit it. */
static SvgPoint *sample_curve(const Curve *curve, Plot *plot, Arena *arena) {
    Graph graph;
    graph_start(&graph, arena);
    const Value x = graph_slot(&graph, plot->x.low, plot->x.high, false);
    const Value y = lower_curve(&graph, NULL, curve, x);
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

static void find_arguments(const Expression *expression, int curve, Names *found, Arena *arena) {
    if (expression->kind == EXPRESSION_CURVE && expression->reference == curve) {
        const Span text = expression->operands[0]->text;
        if (names_find(found, text) < 0) {
            names_add(found, arena, arena_copy_text(arena, text.start, text.length));
        }
    }
    for (int index = 0; index < expression->operand_count; index++) {
        find_arguments(expression->operands[index], curve, found, arena);
    }
}

/* All that the model applies the curve to. */
static const char *x_label(const Model *model, int curve, Arena *arena) {
    Names found = {.exact = true};
    for (int index = 0; index < model->written_count; index++) {
        find_arguments(model->written[index], curve, &found, arena);
    }
    Buffer label = tool_buffer();
    buffer_text(&label, "x");
    for (int index = 0; index < found.count; index++) {
        BUFFER_JOIN(&label, index > 0 ? ", " : ": ", found.names[index]);
    }
    return buffer_finish(&label, arena);
}

static void draw_curve(Buffer *output, const Curve *curve, const char *label, Arena *arena) {
    Plot plot = {.box = {PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT,
                         CURVE_WIDTH - PLOT_LEFT_ROOM - PLOT_RIGHT_ROOM,
                         CURVE_HEIGHT - SVG_TITLE_HEIGHT - PLOT_BOTTOM_ROOM},
                 .x = x_scale(curve),
                 .y = {.low = 0, .high = 1}};
    SvgPoint *points = sample_curve(curve, &plot, arena);
    plot.y = scale_rounded(plot.y);
    plot.x.label = label;
    plot.y.label = arena_format(arena, "%s(x)", curve->name);
    for (int index = 0; index < SAMPLES; index++) {
        points[index] = plot_point(&plot, points[index].x, points[index].y);
    }
    Svg svg = svg_begin(output, "curve", CURVE_WIDTH, CURVE_HEIGHT, curve->name);
    plot_draw(&svg, &plot);
    svg_curve(&svg, points, SAMPLES, 0);
    for (int index = 0; curve->point_count <= MOST_DOTS && index < curve->point_count; index++) {
        svg_dot(&svg, plot_point(&plot, curve->points[index].x.value, curve->points[index].y.value),
                0, true);
    }
    svg_end(&svg);
}

/* Every value of the graph that the params alone settle. */
static const double *frame_of_params(const Case *base, const Curve *curve, Arena *arena) {
    const npcwhy_model *model = base->model;
    Value *roots = ARENA_NEW(arena, Value, curve->formula_count);
    double *frame = frame_create(&model->graph, arena);
    for (int index = 0; index < curve->formula_count; index++) {
        roots[index] = record_value(&model->record, NULL, curve->formulas[index]);
    }
    for (int param = 0; param < model->model.param_names.count; param++) {
        frame[model->record.bindings.params[param]] = base->params[param];
    }
    program_run(program_extract(&model->graph, roots, curve->formula_count, arena), frame);
    return frame;
}

/* One that is not finite cannot be drawn, and counts as 0. */
static void settle_number(const Record *record, const double *frame, CurveNumber *number) {
    if (number->formula) {
        const double value = frame[record_value(record, NULL, number->formula)];
        *number = (CurveNumber){isfinite(value) ? value : 0, NULL};
    }
}

/* The same curve, with constants for its formulas. */
static Curve settle_curve(const Case *base, Curve curve, Arena *arena) {
    const npcwhy_model *model = base->model;
    const double *frame = curve.formula_count > 0 ? frame_of_params(base, &curve, arena) : NULL;
    CurveNumber *const settings[] = {&curve.slope, &curve.exponent, &curve.x_shift, &curve.y_shift};
    for (int index = 0; frame && index < COUNT_OF(settings); index++) {
        settle_number(&model->record, frame, settings[index]);
    }
    curve.points = ARENA_COPY(arena, CurvePoint, curve.points, curve.point_count);
    for (int index = 0; frame && index < curve.point_count; index++) {
        CurvePoint *point = &curve.points[index];
        CurveNumber *const parts[] = {&point->x, &point->y, &point->in_slope, &point->out_slope};
        for (int part = 0; part < COUNT_OF(parts); part++) {
            settle_number(&model->record, frame, parts[part]);
        }
        point->x.value = fmax(point->x.value, index > 0 ? point[-1].x.value : -INFINITY);
    }
    return curve;
}

void report_draw_curves(Buffer *output, const Case *base, Arena *arena) {
    const Model *model = &base->model->model;
    if (model->curve_names.count == 0) {
        return;
    }
    buffer_text(output, "<h3>Response curves</h3><div class=\"curves\">");
    for (int index = 0; index < model->curve_names.count; index++) {
        const Curve curve = settle_curve(base, model->curves[index], arena);
        draw_curve(output, &curve, x_label(model, index, arena), arena);
    }
    buffer_text(output, "</div>");
}
