#include "render/svg.h"

#include "base/number.h"
#include "platform/width.h"
#include "render/escape.h"

enum { FONT_SIZE = 12, PLACES_PIXELS = 2, TITLE_MARGIN = 16 };

#define COLUMN_WIDTH 7.0
#define STRAIGHT_WITHIN 0.05

/* Okabe and Ito's colours, which people with any common colour blindness can tell apart. */
static const char *const colours[SERIES_COLOURS] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                    "#56b4e9", "#d55e00", "#f0e442", "#555555"};

/* What marks each round of the colours: a tile of 8 by 8 for fills, and dashes for lines. */
static const struct {
    const char *tile, *dashes;
} rounds[] = {
    {NULL, NULL},          {"M0 4h8", "8 4"},        {"M4 0v8", "2 3"},
    {"M3 4h2", "8 3 2 3"}, {"M0 4h8M4 0v8", "14 4"}, {"M0 8l8-8", "4 6"},
};

enum { SERIES_COUNT = COUNT_OF(colours) * COUNT_OF(rounds) };

const char *series_colour(int series) {
    return series < 0 ? "#dddddd" : colours[series % COUNT_OF(colours)];
}

static int series_round(int series) {
    return series < 0 ? 0 : series % SERIES_COUNT / COUNT_OF(colours);
}

static void attribute(Svg *svg, const char *name, double number) {
    BUFFER_JOIN(svg->output, " ", name, "=\"", number_text(number, PLACES_PIXELS).text, "\"");
}

static void box_attributes(Svg *svg, SvgBox box) {
    attribute(svg, "x", box.x);
    attribute(svg, "y", box.y);
    attribute(svg, "width", box.width);
    attribute(svg, "height", box.height);
}

void svg_append_point(Buffer *path, double x, double y) {
    BUFFER_JOIN(path, " ", number_text(x, PLACES_PIXELS).text, " ",
                number_text(y, PLACES_PIXELS).text);
}

static void write_tip(Svg *svg, const char *tip) {
    buffer_text(svg->output, "<title>");
    escape_xml(svg->output, tip);
    buffer_text(svg->output, "</title>");
}

Svg svg_begin(Buffer *output, const char *id, double width, double height, const char *title) {
    Svg svg = {.output = output, .id = id};
    buffer_text(output, "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"0 0");
    svg_append_point(output, width, height);
    buffer_character(output, '"');
    attribute(&svg, "width", width);
    attribute(&svg, "height", height);
    attribute(&svg, "font-size", FONT_SIZE);
    buffer_text(output, " font-family=\"Helvetica, Arial, sans-serif\" fill=\"" SVG_INK "\">\n");
    write_tip(&svg, title);
    buffer_text(output,
                "\n<rect width=\"100%\" height=\"100%\" rx=\"6\" fill=\"" SVG_PAPER "\"/>\n");
    svg_text(&svg, TITLE_MARGIN, SVG_TITLE_HEIGHT / 2.0,
             (SvgText){.bold = true, .room = width - 2 * TITLE_MARGIN}, title);
    return svg;
}

void svg_end(Svg *svg) {
    buffer_text(svg->output, "</svg>\n");
}

double svg_text_width(const char *text) {
    return COLUMN_WIDTH * (double)text_width(span_of(text));
}

static void write_cut_text(Svg *svg, const char *text, double room) {
    Buffer kept = buffer_make(svg->output->allocator);
    const Span start = text_within_width(span_of(text), (size_t)fmax(room / COLUMN_WIDTH - 1, 0));
    buffer_append(&kept, start.start, start.length);
    escape_xml(svg->output, buffer_string(&kept));
    buffer_text(svg->output, "…");
    write_tip(svg, text);
    buffer_release(&kept);
}

void svg_text(Svg *svg, double x, double y, SvgText style, const char *text) {
    static const char halo[] =
        " stroke=\"" SVG_PAPER
        "\" stroke-width=\"3\" stroke-linejoin=\"round\" paint-order=\"stroke\"";
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    buffer_text(svg->output, "<text");
    attribute(svg, "x", x);
    attribute(svg, "y", y + FONT_SIZE / 3.0);
    if (style.upright) {
        buffer_text(svg->output, " transform=\"rotate(-90");
        svg_append_point(svg->output, x, y);
        buffer_text(svg->output, ")\"");
    }
    const char *fill = style.faint ? " fill=\"" SVG_FAINT_INK "\"" : "";
    fill = style.alarming ? " fill=\"" SVG_FAULT_INK "\"" : fill;
    BUFFER_JOIN(svg->output, anchors[style.anchor], style.bold ? " font-weight=\"bold\"" : "", fill,
                style.halo ? halo : "", ">");
    if (style.room > 0 && svg_text_width(text) > style.room) {
        write_cut_text(svg, text, style.room);
    } else {
        escape_xml(svg->output, text);
    }
    buffer_text(svg->output, "</text>\n");
}

void svg_line(Svg *svg, SvgPoint from, SvgPoint to, const char *colour, bool dashed) {
    buffer_text(svg->output, "<path d=\"M");
    svg_append_point(svg->output, from.x, from.y);
    svg_append_point(svg->output, to.x, to.y);
    BUFFER_JOIN(svg->output, "\" stroke=\"", colour, "\"",
                dashed ? " stroke-dasharray=\"3 3\"" : "", "/>\n");
}

void svg_frame(Svg *svg, SvgBox box) {
    buffer_text(svg->output, "<rect");
    box_attributes(svg, box);
    buffer_text(svg->output, " fill=\"none\" stroke=\"" SVG_FAINT_INK "\"/>\n");
}

static void begin_pattern(Svg *svg, int series) {
    buffer_format(svg->output,
                  "<defs><pattern id=\"%s-fill%d\" width=\"8\" height=\"8\" "
                  "patternUnits=\"userSpaceOnUse\">",
                  svg->id, series % SERIES_COUNT);
}

/* Defines the series' pattern when it is first needed. False if it is a plain colour. */
static bool prepare_pattern(Svg *svg, int series) {
    if (series == SERIES_HATCH) {
        if (!svg->has_hatch) {
            begin_pattern(svg, series);
            buffer_text(svg->output, "<path d=\"M7-1l2 2M0 0l8 8M-1 7l2 2\" stroke=\"#000000\" "
                                     "stroke-width=\"1.2\"/></pattern></defs>\n");
        }
        svg->has_hatch = true;
        return true;
    }
    if (series_round(series) == 0) {
        return false;
    }
    const unsigned long long bit = 1ULL << (series % SERIES_COUNT);
    if (!(svg->patterns & bit)) {
        begin_pattern(svg, series);
        BUFFER_JOIN(svg->output, "<rect width=\"8\" height=\"8\" fill=\"", series_colour(series),
                    "\"/><path d=\"", rounds[series_round(series)].tile, "\" stroke=\"", SVG_PAPER,
                    "\" stroke-width=\"2\"/></pattern></defs>\n");
    }
    svg->patterns |= bit;
    return true;
}

static void begin_shape(Svg *svg, const char *element, int series) {
    if (prepare_pattern(svg, series)) {
        buffer_format(svg->output, "<%s fill=\"url(#%s-fill%d)\"", element, svg->id,
                      series % SERIES_COUNT);
    } else {
        BUFFER_JOIN(svg->output, "<", element, " fill=\"", series_colour(series), "\"");
    }
}

static void end_shape(Svg *svg, const char *element, const char *tip) {
    if (tip) {
        buffer_character(svg->output, '>');
        write_tip(svg, tip);
        BUFFER_JOIN(svg->output, "</", element, ">\n");
    } else {
        buffer_text(svg->output, "/>\n");
    }
}

void svg_fill_box(Svg *svg, SvgBox box, int series, const char *tip) {
    begin_shape(svg, "rect", series);
    box_attributes(svg, box);
    end_shape(svg, "rect", tip);
}

void svg_fill_path(Svg *svg, const char *path, int series, const char *tip) {
    begin_shape(svg, "path", series);
    BUFFER_JOIN(svg->output, " shape-rendering=\"crispEdges\" d=\"", path, "\"");
    end_shape(svg, "path", tip);
}

static bool is_drawn(SvgPoint point) {
    return isfinite(point.x) && isfinite(point.y);
}

/* Whether the way from `from` through `middle` to `to` goes straight on. */
static bool is_straight(SvgPoint from, SvgPoint middle, SvgPoint to) {
    const SvgPoint first = {middle.x - from.x, middle.y - from.y};
    const SvgPoint second = {to.x - middle.x, to.y - middle.y};
    return fabs(first.x * second.y - first.y * second.x) <= STRAIGHT_WITHIN &&
           first.x * second.x + first.y * second.y >= 0;
}

void svg_curve(Svg *svg, const SvgPoint *points, int count, int series) {
    buffer_text(svg->output, "<path d=\"");
    int last = -1;
    for (int index = 0; index < count; index++) {
        if (!is_drawn(points[index])) {
            last = -1;
        } else if (last < 0 || index + 1 == count ||
                   !is_straight(points[last], points[index], points[index + 1])) {
            buffer_text(svg->output, last < 0 ? "M" : "");
            svg_append_point(svg->output, points[index].x, points[index].y);
            last = index;
        }
    }
    BUFFER_JOIN(svg->output, "\" fill=\"none\" stroke-width=\"2\" stroke-linejoin=\"round\"",
                " stroke=\"", series < 0 ? SVG_FAINT_INK : series_colour(series), "\"");
    if (series_round(series) > 0) {
        BUFFER_JOIN(svg->output, " stroke-dasharray=\"", rounds[series_round(series)].dashes, "\"");
    } else {
        /* So that a curve of no length still shows. */
        buffer_text(svg->output, " stroke-linecap=\"round\"");
    }
    buffer_text(svg->output, "/>\n");
}

void svg_dot(Svg *svg, SvgPoint centre, int series, bool filled) {
    const char *colour = series < 0 ? SVG_INK : series_colour(series);
    buffer_text(svg->output, "<circle r=\"3.5\" stroke-width=\"1.5\"");
    attribute(svg, "cx", centre.x);
    attribute(svg, "cy", centre.y);
    BUFFER_JOIN(svg->output, " stroke=\"", colour, "\" fill=\"", filled ? colour : SVG_PAPER,
                "\"/>\n");
}

enum {
    TICK_LENGTH = 4,
    TICK_GAP = 8,
    USUAL_TICKS = 6,
    SAMPLE_WIDTH = 24,
    SAMPLE_HEIGHT = 12,
    ENTRY_GAP = 18,
    LONGEST_ENTRY = 340,
};

/* The least of 1, 2 or 5 times a power of ten that makes no more than `most` steps. */
static double tick_step(const Scale *scale, double most) {
    static const double factors[] = {1, 2, 5};
    const double least = (scale->high / most - scale->low / most) * (1 - 1e-9);
    double power = scale->whole || scale->words ? 1 : 1e-9;
    for (int index = 0;; index++) {
        const double step = factors[index % COUNT_OF(factors)] * power;
        if (!(step < least)) {
            return step;
        }
        power *= index % COUNT_OF(factors) == COUNT_OF(factors) - 1 ? 10 : 1;
    }
}

Scale scale_rounded(Scale scale) {
    if (number_equal(scale.low, scale.high)) {
        scale.high += 1;
    }
    const double step = tick_step(&scale, USUAL_TICKS);
    scale.low = floor(scale.low / step + 1e-6) * step;
    scale.high = ceil(scale.high / step - 1e-6) * step;
    return scale;
}

static double share_along(const Scale *scale, double value) {
    return scale->high > scale->low ? (value - scale->low) / (scale->high - scale->low) : 0.5;
}

double plot_x(const Plot *plot, double value) {
    return plot->box.x + share_along(&plot->x, value) * plot->box.width;
}

double plot_y(const Plot *plot, double value) {
    return plot->box.y + (1 - share_along(&plot->y, value)) * plot->box.height;
}

typedef struct {
    double first, step;
    int count;
} Ticks;

static Ticks find_ticks(const Scale *scale, double most) {
    const double step = tick_step(scale, fmax(most, 1));
    const double first = ceil(scale->low / step - 1e-6);
    const double count = floor(scale->high / step + 1e-6) - first + 1;
    return (Ticks){first * step, step, scale->bare || !(count < most + 3) ? 0 : (int)count};
}

static void write_tick(Svg *svg, SvgPoint at, SvgText style, const Scale *scale, double value) {
    const NumberText number = number_text(value, PLACES_EXACT);
    svg_text(svg, at.x, at.y, style, scale->words ? scale->words[lround(value)] : number.text);
}

static void draw_x_axis(Svg *svg, const Plot *plot) {
    const Scale *scale = &plot->x;
    const double bottom = plot->box.y + plot->box.height;
    Ticks ticks = find_ticks(scale, plot->box.width / 56);
    const double widest =
        svg_text_width(number_text(ticks.first + ticks.step, PLACES_EXACT).text) + 3 * TICK_GAP;
    ticks = find_ticks(scale, plot->box.width / fmax(widest, 56));
    const SvgText style = {.anchor = SVG_MIDDLE,
                           .faint = true,
                           .room = scale->words ? plot->box.width / fmax(ticks.count, 1) : 0};
    for (int index = 0; index < ticks.count; index++) {
        const double value = ticks.first + index * ticks.step;
        const double x = plot_x(plot, value);
        svg_line(svg, (SvgPoint){x, plot->box.y}, (SvgPoint){x, bottom}, SVG_GRID, false);
        svg_line(svg, (SvgPoint){x, bottom}, (SvgPoint){x, bottom + TICK_LENGTH}, SVG_FAINT_INK,
                 false);
        write_tick(svg, (SvgPoint){x, bottom + 14}, style, scale, value);
    }
    if (scale->label) {
        svg_text(svg, plot->box.x + plot->box.width / 2, bottom + 33,
                 (SvgText){.anchor = SVG_MIDDLE, .room = plot->box.width}, scale->label);
    }
}

static void draw_y_axis(Svg *svg, const Plot *plot) {
    const Scale *scale = &plot->y;
    const double left = plot->box.x;
    const double label_x = 18;
    const Ticks ticks = find_ticks(scale, plot->box.height / (scale->words ? 14 : 32));
    const double room = left - TICK_GAP - (scale->label ? label_x + TICK_GAP : TICK_GAP);
    const SvgText style = {.anchor = SVG_END, .faint = true, .room = scale->words ? room : 0};
    for (int index = 0; index < ticks.count; index++) {
        const double value = ticks.first + index * ticks.step;
        const double y = plot_y(plot, value);
        svg_line(svg, (SvgPoint){left, y}, (SvgPoint){left + plot->box.width, y}, SVG_GRID, false);
        svg_line(svg, (SvgPoint){left - TICK_LENGTH, y}, (SvgPoint){left, y}, SVG_FAINT_INK, false);
        write_tick(svg, (SvgPoint){left - TICK_GAP, y}, style, scale, value);
    }
    if (scale->label) {
        svg_text(svg, label_x, plot->box.y + plot->box.height / 2,
                 (SvgText){.anchor = SVG_MIDDLE, .upright = true, .room = plot->box.height},
                 scale->label);
    }
}

void plot_draw(Svg *svg, const Plot *plot) {
    draw_x_axis(svg, plot);
    draw_y_axis(svg, plot);
    svg_frame(svg, plot->box);
}

/* Where the entry goes, from the corner, given where the one before it ended. */
static SvgPoint place_entry(const LegendEntry *entry, SvgPoint *end, double width) {
    const double size = SAMPLE_WIDTH + TICK_GAP + fmin(svg_text_width(entry->name), LONGEST_ENTRY);
    const SvgPoint start =
        end->x > 0 && end->x + size > width ? (SvgPoint){0, end->y + SVG_LINE_HEIGHT} : *end;
    *end = (SvgPoint){start.x + size + ENTRY_GAP, start.y};
    return start;
}

double legend_height(const LegendEntry *entries, int count, double width) {
    SvgPoint end = {0, 0};
    for (int index = 0; index < count; index++) {
        place_entry(&entries[index], &end, width);
    }
    return count > 0 ? end.y + SVG_LINE_HEIGHT : 0;
}

void legend_draw(Svg *svg, const LegendEntry *entries, int count, SvgPoint corner, double width) {
    SvgPoint end = {0, 0};
    for (const LegendEntry *entry = entries; entry < entries + count; entry++) {
        const SvgPoint start = place_entry(entry, &end, width);
        const double x = corner.x + start.x;
        const double y = corner.y + start.y + SVG_LINE_HEIGHT / 2.0;
        if (entry->line) {
            svg_curve(svg, (const SvgPoint[]){{x, y}, {x + SAMPLE_WIDTH, y}}, 2, entry->series);
        } else {
            const SvgBox sample = {x, y - SAMPLE_HEIGHT / 2.0, SAMPLE_WIDTH, SAMPLE_HEIGHT};
            svg_fill_box(svg, sample, entry->series, NULL);
        }
        svg_text(svg, x + SAMPLE_WIDTH + TICK_GAP, y, (SvgText){.room = LONGEST_ENTRY},
                 entry->name);
    }
}
