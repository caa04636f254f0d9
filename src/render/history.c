#include "render/history.h"

#include "render/svg.h"

enum {
    LANE_HEIGHT = 24,
    LANE_GAP = 3,
    SIGNAL_HEIGHT = 72,
    TRUTH_HEIGHT = 32,
    LABEL_GAP = 8,
    WIDEST_LABEL = 200,
    SHARE_ROOM = 64,
    SHARE_LEVELS = 6,
    MARK_HEIGHT = 30,
    MARK_END = 4,
};

typedef struct {
    Svg svg;
    const History *history;
    Plot plot; /* the lanes or the signal being drawn; all share their left and right edges */
    Buffer path;
} Picture;

void delay_write_json(Delay delay, JsonWriter *writer) {
    json_write_number(writer, "delay", to_seconds(delay.longest));
    json_write_number(writer, "totalDelay", to_seconds(delay.total));
}

const char *signal_text(const Signal *signal, double value, Arena *arena) {
    if (signal->is_truth) {
        return value != 0 ? "true" : "false";
    }
    return arena_text(arena, number_text(value, PLACES_TEXT).text);
}

static double column_x(const Picture *picture, int column) {
    return picture->plot.box.x + picture->plot.box.width * column / HISTORY_COLUMNS;
}

static void append_rectangle(Picture *picture, int first, int end, double top, double bottom) {
    buffer_character(&picture->path, 'M');
    svg_append_point(&picture->path, column_x(picture, first), top);
    svg_append_point(&picture->path, column_x(picture, end), top);
    svg_append_point(&picture->path, column_x(picture, end), bottom);
    svg_append_point(&picture->path, column_x(picture, first), bottom);
    buffer_character(&picture->path, 'z');
}

/* Where an action ran for part of a column its band is thinner, so that flapping looks ragged. */
static int share_level(const History *history, int node, int column) {
    return (int)ceil(history_share(history, node, column, 1) * SHARE_LEVELS);
}

static void draw_band(Picture *picture, int node, int series, double middle) {
    const History *history = picture->history;
    picture->path.length = 0;
    for (int first = 0, end = 0; first < HISTORY_COLUMNS; first = end) {
        const int level = share_level(history, node, first);
        while (end < HISTORY_COLUMNS && share_level(history, node, end) == level) {
            end++;
        }
        const double half = (LANE_HEIGHT / 2.0 - LANE_GAP) * level / SHARE_LEVELS;
        if (level > 0) {
            append_rectangle(picture, first, end, middle - half, middle + half);
        }
    }
    if (picture->path.length > 0) {
        svg_fill_path(&picture->svg, buffer_string(&picture->path), series,
                      history_lane_name(history, node));
    }
}

static void draw_lanes(Picture *picture) {
    const History *history = picture->history;
    const Model *model = &history->model->model;
    const SvgBox box = picture->plot.box;
    double middle = box.y + LANE_HEIGHT / 2.0;
    plot_draw(&picture->svg, &picture->plot);
    for (int node = ROOT, series = 0; node < model->node_count; node++) {
        const bool is_action = node_is_action(&model->nodes[node]);
        if (history_has_lane(history, node)) {
            svg_text(&picture->svg, box.x - LABEL_GAP, middle,
                     (SvgText){.anchor = SVG_END, .room = box.x - 3 * LABEL_GAP},
                     history_lane_name(history, node));
            draw_band(picture, node, is_action ? series : SERIES_NOTHING, middle);
            if (!history->padded) {
                svg_text(
                    &picture->svg, box.x + box.width + LABEL_GAP, middle, (SvgText){.faint = true},
                    share_text(history_share(history, node, 0, HISTORY_COLUMNS), history->arena));
            }
            middle += LANE_HEIGHT;
        }
        series += is_action;
    }
}

static Spread drawn_extent(const Signal *signal) {
    const bool finite = isfinite(signal->whole.low) && isfinite(signal->whole.high);
    return finite && !signal->is_truth ? signal->whole : (Spread){0, 1};
}

/* The margins keep the line off the frame. */
static Scale signal_scale(const Signal *signal) {
    const Spread extent = drawn_extent(signal);
    const double margin = (extent.high - extent.low) * (signal->is_truth ? 0.25 : 0.12);
    return (Scale){extent.low - margin, extent.high + margin, .bare = true};
}

static void mark_level(Picture *picture, const Signal *signal, double value) {
    const Plot *plot = &picture->plot;
    const SvgPoint start = plot_point(plot, plot->x.low, value);
    svg_line(&picture->svg, start, plot_point(plot, plot->x.high, value), SVG_GRID, false);
    svg_text(&picture->svg, start.x - LABEL_GAP, start.y,
             (SvgText){.anchor = SVG_END, .faint = true, .room = start.x - LABEL_GAP},
             signal_text(signal, value, picture->history->arena));
}

/* One line through both ends of each column, which fills in where the value jitters. */
static void draw_signal(Picture *picture, const Signal *signal) {
    SvgPoint *points = ARENA_NEW(picture->history->arena, SvgPoint, 2 * HISTORY_COLUMNS);
    SvgPoint *next = points;
    double last = signal->first;
    for (int column = 0; column < HISTORY_COLUMNS; column++) {
        const Spread extent = signal->columns[column];
        const bool rises = fabs(extent.low - last) < fabs(extent.high - last);
        last = rises ? extent.high : extent.low;
        *next++ = (SvgPoint){column_x(picture, column),
                             plot_y(&picture->plot, rises ? extent.low : extent.high)};
        *next++ = (SvgPoint){column_x(picture, column + 1), plot_y(&picture->plot, last)};
    }
    plot_draw(&picture->svg, &picture->plot);
    mark_level(picture, signal, drawn_extent(signal).low);
    mark_level(picture, signal, drawn_extent(signal).high);
    const char *unit = signal->type ? signal->type->unit : NULL;
    svg_text(&picture->svg, picture->plot.box.x, picture->plot.box.y - SVG_LINE_HEIGHT / 2.0,
             (SvgText){.room = picture->plot.box.width},
             unit ? arena_format(picture->history->arena, "%s (%s)", signal->name, unit)
                  : signal->name);
    svg_curve(&picture->svg, points, 2 * HISTORY_COLUMNS, SERIES_NOTHING);
}

static bool changes(const Signal *signal) {
    return signal->whole.low < signal->whole.high;
}

static double signal_height(const Signal *signal) {
    return signal->is_truth ? TRUTH_HEIGHT : SIGNAL_HEIGHT;
}

/* A bracket over its stretch of time, under a label that keeps within the plot. */
static void draw_mark(Picture *picture, const RunMark *mark, double top) {
    const SvgBox box = picture->plot.box;
    const double left = plot_x(&picture->plot, to_seconds(mark->from)),
                 right = plot_x(&picture->plot, to_seconds(mark->to));
    const double y = top + SVG_LINE_HEIGHT - MARK_END / 2.0;
    const char *colour = mark->is_fault ? SVG_FAULT_INK : SVG_FAINT_INK;
    svg_line(&picture->svg, (SvgPoint){left, y}, (SvgPoint){right, y}, colour, false);
    svg_line(&picture->svg, (SvgPoint){left, y - MARK_END}, (SvgPoint){left, y + MARK_END}, colour,
             false);
    svg_line(&picture->svg, (SvgPoint){right, y - MARK_END}, (SvgPoint){right, y + MARK_END},
             colour, false);
    svg_text(&picture->svg,
             fmax(box.x, fmin(left, box.x + box.width - svg_text_width(mark->label))) + MARK_END,
             top + MARK_END + 2,
             (SvgText){.faint = !mark->is_fault, .alarming = mark->is_fault, .room = box.width},
             mark->label);
}

static SvgBox lanes_box(const History *history, RunMarks marks, bool is_narrow) {
    const double widest = is_narrow ? SVG_NARROW_LEFT_ROOM - 3 * LABEL_GAP : WIDEST_LABEL;
    SvgBox box = {PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT + marks.count * MARK_HEIGHT, 0, 0};
    for (int node = ROOT; node < history->model->model.node_count; node++) {
        if (history_has_lane(history, node)) {
            const double label = svg_text_width(history_lane_name(history, node));
            box.x = fmax(box.x, ceil(fmin(label, widest)) + 3 * LABEL_GAP);
            box.height += LANE_HEIGHT;
        }
    }
    box.width = is_narrow ? SVG_NARROW_WIDTH - box.x - SHARE_ROOM : HISTORY_COLUMNS;
    return box;
}

void history_write_svg(const Output *output, const History *history, RunMarks marks, const char *id,
                       const char *title) {
    const SvgBox box = lanes_box(history, marks, output->is_narrow);
    const Scale time = {.low = to_seconds(history->start),
                        .high = to_seconds(history->start + history->length)};
    double height = box.y + box.height + PLOT_BOTTOM_ROOM;
    const Signal *shown[MOST_SIGNALS];
    int count = 0;
    for (int index = 0; index < history->signal_count; index++) {
        if (changes(&history->signals[index])) {
            shown[count++] = &history->signals[index];
            height += signal_height(&history->signals[index]) + PLOT_BOTTOM_ROOM;
        }
    }
    Picture picture = {svg_begin(output->text, id, box.x + box.width + SHARE_ROOM, height, title),
                       history,
                       {box, time, {.bare = true}},
                       tool_buffer()};
    picture.plot.x.label = count == 0 ? "seconds" : NULL;
    for (int index = 0; index < marks.count; index++) {
        draw_mark(&picture, &marks.items[index], SVG_TITLE_HEIGHT + index * MARK_HEIGHT);
    }
    draw_lanes(&picture);
    for (int index = 0; index < count; index++) {
        const Signal *signal = shown[index];
        picture.plot.box.y += picture.plot.box.height + PLOT_BOTTOM_ROOM;
        picture.plot.box.height = signal_height(signal);
        picture.plot.x.label = index == count - 1 ? "seconds" : NULL;
        picture.plot.y = signal_scale(signal);
        draw_signal(&picture, signal);
    }
    svg_end(&picture.svg);
    buffer_release(&picture.path);
}
