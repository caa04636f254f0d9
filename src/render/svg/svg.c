#include "render/svg/svg.h"

#include "base/number.h"
#include "render/escape.h"
#include "render/width.h"

enum { FONT_SIZE = 12, PLACES_PIXELS = 2, TITLE_MARGIN = 16 };

#define COLUMN_WIDTH 7.0
#define STRAIGHT_WITHIN 0.05

/* Okabe and Ito's colours, which people with any common colour blindness can tell apart. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                      "#56b4e9", "#d55e00", "#f0e442", "#555555"};

/* What marks each round of the colours: a tile of 8 by 8 for fills, and dashes for lines. */
static const struct {
    const char *tile, *dashes;
} rounds[] = {
    {NULL, NULL},          {"M0 4h8", "8 4"},        {"M4 0v8", "2 3"},
    {"M3 4h2", "8 3 2 3"}, {"M0 4h8M4 0v8", "14 4"}, {"M0 8l8-8", "4 6"},
};

enum { SERIES_COUNT = COUNT_OF(colours) * COUNT_OF(rounds) };

static const char *series_colour(int series) {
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
