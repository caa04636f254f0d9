/* The score curves, over the hysteresis loop that the two passes make. */
#include "analyze/sweep/sweep.h"
#include "render/sweep.h"

enum {
    CURVE_POINTS = 200,
    MOST_CURVES = 16,
    MOST_LABELLED_SWITCHES = 24,
    SCORES_HEIGHT = 220,
    LEVEL_HEIGHT = 40,
    TALLEST_LOOP = 800,
    WIDEST_LEFT_ROOM = 200,
    PANEL_GAP = 12,
    PASS_OFFSET = 3,    /* of each pass from its level, so that both show */
    FALLING_SERIES = 15 /* dark and dashed */
};

typedef struct {
    Arena *arena;
    const Passes *passes;
    ScoreTracks tracks;
    double *values;
    int value_count;
    double *scores[PASS_COUNT]; /* track after track */
    int panel_count;            /* of scores: one serves where the passes score alike */
    LegendEntry *legend;        /* an entry's series is its position */
    int *drawn;                 /* the track of each entry */
    int curve_count;
    Levels levels;
    Plot plot; /* of the panel in hand */
    Svg svg;
} Figure;

static int compare_numbers(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static void add_value(Figure *figure, double value) {
    *TOOL_PUSH(figure->arena, figure->values, figure->value_count) = value;
}

/* Evenly spread, and on both sides of each edge, so that a jump is upright. */
static void choose_values(Figure *figure) {
    const Passes *passes = figure->passes;
    const Axis *axis = &passes->axis;
    for (int index = 0; index < CURVE_POINTS; index++) {
        const double value = axis->low + (axis->high - axis->low) * index / CURVE_POINTS;
        add_value(figure, fmax(axis->low, number_round(value, axis->places)));
    }
    add_value(figure, axis->high);
    for (const Pass *pass = passes->passes; pass < passes->passes + PASS_COUNT; pass++) {
        for (int index = 0; index < pass->stretch_count && index < CURVE_POINTS; index++) {
            add_value(figure, pass->stretches[index].point.before);
            add_value(figure, pass->stretches[index].point.first);
        }
    }
    sort_stably(figure->values, (size_t)figure->value_count, sizeof(double), compare_numbers);
}

static double *track_scores(const Figure *figure, int pass, int track) {
    return &figure->scores[pass][(ptrdiff_t)track * figure->value_count];
}

static void take_scores(Figure *figure) {
    const size_t count = (size_t)figure->tracks.count * (size_t)figure->value_count;
    for (int pass = RISING; pass < PASS_COUNT; pass++) {
        figure->scores[pass] = ARENA_NEW(figure->arena, double, count);
        for (int index = 0; count > 0 && index < figure->value_count; index++) {
            passes_decide(figure->passes, pass, figure->values[index]);
            for (int track = 0; track < figure->tracks.count; track++) {
                track_scores(figure, pass, track)[index] =
                    score_track_read(&figure->tracks.items[track], figure->passes->trial);
            }
        }
    }
    const bool alike =
        memcmp(figure->scores[RISING], figure->scores[FALLING], count * sizeof(double)) == 0;
    figure->panel_count = alike ? 1 : PASS_COUNT;
}

/* NaN if it is never a candidate. */
static double best_score(const Figure *figure, int track) {
    double best = NAN;
    for (int pass = RISING; pass < PASS_COUNT; pass++) {
        for (int index = 0; index < figure->value_count; index++) {
            best = fmax(best, track_scores(figure, pass, track)[index]);
        }
    }
    return best;
}

/* Of many, those that score highest, in the model's order. */
static void choose_curves(Figure *figure) {
    Arena *arena = figure->arena;
    const int count = figure->tracks.count;
    double *bests = ARENA_NEW(arena, double, count);
    for (int track = 0; track < count; track++) {
        bests[track] = best_score(figure, track);
    }
    figure->legend = ARENA_NEW(arena, LegendEntry, MOST_CURVES);
    figure->drawn = ARENA_NEW(arena, int, MOST_CURVES);
    for (int track = 0; track < count; track++) {
        int rank = 0;
        for (int other = 0; other < count && rank < MOST_CURVES; other++) {
            rank += bests[other] > bests[track] || (bests[other] == bests[track] && other < track);
        }
        if (!isnan(bests[track]) && rank < MOST_CURVES) {
            figure->legend[figure->curve_count] =
                (LegendEntry){figure->tracks.items[track].name, figure->curve_count, true};
            figure->drawn[figure->curve_count++] = track;
        }
    }
    figure->panel_count = figure->curve_count > 0 ? figure->panel_count : 0;
}

static Scale score_scale(const Figure *figure) {
    Scale scale = {0};
    for (int pass = RISING; pass < PASS_COUNT; pass++) {
        for (int curve = 0; curve < figure->curve_count; curve++) {
            const double *scores = track_scores(figure, pass, figure->drawn[curve]);
            for (int index = 0; index < figure->value_count; index++) {
                scale.low = fmin(scale.low, scores[index]);
                scale.high = fmax(scale.high, scores[index]);
            }
        }
    }
    return scale_rounded(scale);
}

static void draw_switch_lines(Figure *figure, const Pass *pass) {
    const SvgBox box = figure->plot.box;
    for (int index = 0; index < pass->switch_count && index < MOST_LABELLED_SWITCHES; index++) {
        const double x = plot_x(&figure->plot,
                                edge_position(&figure->passes->axis, pass->switches[index].point));
        svg_line(&figure->svg, (SvgPoint){x, box.y}, (SvgPoint){x, box.y + box.height},
                 SVG_FAINT_INK, true);
    }
}

static void draw_scores(Figure *figure, int panel) {
    Plot *plot = &figure->plot;
    plot->box.height = SCORES_HEIGHT;
    plot->y = score_scale(figure);
    const char *pass_label = panel == RISING ? "score, rising" : "score, falling";
    plot->y.label = figure->panel_count == 1 ? "score" : pass_label;
    plot_draw(&figure->svg, plot);
    for (int pass = panel; pass < PASS_COUNT; pass += figure->panel_count) {
        draw_switch_lines(figure, &figure->passes->passes[pass]);
    }
    SvgPoint *points = ARENA_NEW(figure->arena, SvgPoint, figure->value_count);
    for (int curve = 0; curve < figure->curve_count; curve++) {
        const double *scores = track_scores(figure, panel, figure->drawn[curve]);
        for (int index = 0; index < figure->value_count; index++) {
            points[index] = plot_point(plot, figure->values[index], scores[index]);
        }
        svg_curve(&figure->svg, points, figure->value_count, curve);
    }
    plot->box.y += SCORES_HEIGHT + PLOT_BOTTOM_ROOM - PANEL_GAP;
}

static SvgPoint loop_point(const Figure *figure, int pass, double value, int level) {
    SvgPoint point = plot_point(&figure->plot, value, level);
    point.y += pass == RISING ? PASS_OFFSET : -PASS_OFFSET;
    return point;
}

/* The dot is filled on the side that holds the switch point itself. */
static void mark_switch(Figure *figure, int pass, SwitchPoint edge, SvgPoint from, SvgPoint to) {
    const SvgBox box = figure->plot.box;
    const char *text = axis_text(&figure->passes->axis, edge.at, figure->arena);
    const double room = svg_text_width(text) + PANEL_GAP;
    const bool on_right = pass == RISING ? to.x + room < box.x + box.width : to.x - room < box.x;
    svg_dot(&figure->svg, from, SERIES_NOTHING, !edge.inclusive);
    svg_dot(&figure->svg, to, SERIES_NOTHING, edge.inclusive);
    svg_text(&figure->svg, to.x + (on_right ? 6 : -6),
             to.y + (from.y > to.y ? 1 : -1) * LEVEL_HEIGHT / 2.0,
             (SvgText){.anchor = on_right ? SVG_START : SVG_END, .halo = true}, text);
}

static void draw_pass(Figure *figure, int which, int machine) {
    const Pass *pass = &figure->passes->passes[which];
    const Axis *axis = &figure->passes->axis;
    SvgPoint *points = ARENA_NEW(figure->arena, SvgPoint, 2 * pass->stretch_count);
    int level = level_of(&figure->levels, pass->stretches, machine);
    int count = 0;
    points[count++] = loop_point(figure, which, pass->stretches->point.at, level);
    for (int index = 1; index < pass->stretch_count; index++) {
        const Stretch *stretch = &pass->stretches[index];
        const int next = level_of(&figure->levels, stretch, machine);
        if (next == level) {
            continue;
        }
        points[count++] = loop_point(figure, which, edge_position(axis, stretch->point), level);
        points[count++] = loop_point(figure, which, edge_position(axis, stretch->point), next);
        level = next;
    }
    points[count++] = loop_point(figure, which, which == RISING ? axis->high : axis->low, level);
    svg_curve(&figure->svg, points, count, which == RISING ? SERIES_NOTHING : FALLING_SERIES);
    for (int index = 0, corner = 1; index < pass->switch_count; index++) {
        const Switch *change = &pass->switches[index];
        if (change->machine == machine && pass->switch_count <= MOST_LABELLED_SWITCHES) {
            mark_switch(figure, which, change->point, points[corner], points[corner + 1]);
            corner += 2;
        }
    }
}

static double loop_height(const Figure *figure) {
    return fmin(figure->levels.count * LEVEL_HEIGHT, TALLEST_LOOP);
}

static void draw_loop(Figure *figure) {
    static const LegendEntry legend[] = {{"rising →", SERIES_NOTHING, true},
                                         {"← falling", FALLING_SERIES, true}};
    Plot *plot = &figure->plot;
    legend_draw(&figure->svg, legend, COUNT_OF(legend), (SvgPoint){plot->box.x, plot->box.y},
                plot->box.width);
    plot->box.y += SVG_LINE_HEIGHT + PANEL_GAP / 2.0;
    plot->box.height = loop_height(figure);
    plot->x = axis_scale(&figure->passes->axis, figure->arena);
    plot->y = (Scale){-0.5, figure->levels.count - 0.5, .words = figure->levels.names};
    plot_draw(&figure->svg, plot);
    for (int machine = 0; machine < figure->passes->subject->model->model.machine_count;
         machine++) {
        draw_pass(figure, RISING, machine);
        draw_pass(figure, FALLING, machine);
    }
}

static double left_room(const Levels *levels, bool is_narrow) {
    double room = PLOT_LEFT_ROOM;
    for (int level = 0; level < levels->count; level++) {
        room = fmax(room, svg_text_width(levels->names[level]) + 2 * PANEL_GAP);
    }
    return fmin(room, is_narrow ? SVG_NARROW_LEFT_ROOM : WIDEST_LEFT_ROOM);
}

void passes_write_svg(const Passes *passes, const Output *output) {
    Arena *arena = output->arena;
    Figure figure = {arena, passes, score_tracks(passes, arena),
                     .levels = find_levels(passes, arena)};
    choose_values(&figure);
    take_scores(&figure);
    choose_curves(&figure);

    const double left = left_room(&figure.levels, output->is_narrow);
    const double width = svg_width(output->is_narrow) - left - PLOT_RIGHT_ROOM;
    const double top = SVG_TITLE_HEIGHT + legend_height(figure.legend, figure.curve_count, width) +
                       (figure.curve_count > 0 ? PANEL_GAP / 2.0 : 0);
    const double height = top +
                          figure.panel_count * (SCORES_HEIGHT + PLOT_BOTTOM_ROOM - PANEL_GAP) +
                          SVG_LINE_HEIGHT + PANEL_GAP + loop_height(&figure) + PLOT_BOTTOM_ROOM;
    figure.svg =
        svg_begin(output->text, "sweep", svg_width(output->is_narrow), height,
                  arena_format(arena, "%s: sweep of %s, starting from %s%s", passes->subject->name,
                               passes->axis.name, describe_current(passes->subject, arena),
                               passes->exactness == EXACTNESS_PROVED ? "" : " (sampled)"));
    legend_draw(&figure.svg, figure.legend, figure.curve_count, (SvgPoint){left, SVG_TITLE_HEIGHT},
                width);
    figure.plot = (Plot){{left, top, width, 0}, .x = axis_scale(&passes->axis, arena)};
    figure.plot.x.label = NULL;
    for (int panel = 0; panel < figure.panel_count; panel++) {
        draw_scores(&figure, panel);
    }
    draw_loop(&figure);
    svg_end(&figure.svg);
}
