/* An SVG picture, and the parts of a chart: plots with their axes, and legends.
 *
 * A picture has its own background and no style sheet, so it reads the same on a light or a dark
 * page, and can be put in HTML as it is. Lengths are pixels, down from the top left. */
#ifndef RENDER_SVG_H
#define RENDER_SVG_H

#include "base/buffer.h"

#define SVG_PAPER "#ffffff"
#define SVG_INK "#222222"
#define SVG_FAINT_INK "#666666"
#define SVG_FAULT_INK "#b3261e"
#define SVG_GRID "#e2e2e2"

enum { SVG_WIDTH = 760, SVG_LINE_HEIGHT = 20, SVG_TITLE_HEIGHT = 44 };

/* On a phone: the width of a picture, and the most of it that names may take at the left. */
enum { SVG_NARROW_WIDTH = 350, SVG_NARROW_LEFT_ROOM = 110 };

static inline int svg_width(bool is_narrow) {
    return is_narrow ? SVG_NARROW_WIDTH : SVG_WIDTH;
}

/* A series is a number from 0 that stands for a colour and, when those run out, a pattern too. */
enum {
    SERIES_NOTHING = -1, /* pale grey */
    SERIES_HATCH = -2,   /* dark stripes, to lay over another fill */
};

enum { SERIES_COLOURS = 8 };

const char *series_colour(int series);

typedef struct {
    Buffer *output;
    const char *id;
    unsigned long long patterns; /* those that it has defined */
    bool has_hatch;
} Svg;

typedef struct {
    double x, y;
} SvgPoint;

typedef struct {
    double x, y, width, height;
} SvgBox;

typedef enum { SVG_START, SVG_MIDDLE, SVG_END } SvgAnchor;

/* All zeros is plain text that starts at the point. */
typedef struct {
    SvgAnchor anchor;
    bool bold, faint, alarming;
    bool upright; /* it reads upwards */
    bool halo;    /* edged with the background, to stand on colour */
    double room;  /* longer text is cut short with an ellipsis; 0 is no limit */
} SvgText;

/* Draws the title at the top, in SVG_TITLE_HEIGHT. `id`, of letters, digits and dashes, starts
 * every id inside: give each picture of a page its own. */
Svg svg_begin(Buffer *output, const char *id, double width, double height, const char *title);
void svg_end(Svg *svg);

/* `y` is the middle of the letters. Text is the user's own, and is escaped here. */
void svg_text(Svg *svg, double x, double y, SvgText style, const char *text);
/* An estimate, on the wide side. */
double svg_text_width(const char *text);

void svg_line(Svg *svg, SvgPoint from, SvgPoint to, const char *colour, bool dashed);
void svg_frame(Svg *svg, SvgBox box);
/* `tip`, which may be NULL, shows under the pointer. */
void svg_fill_box(Svg *svg, SvgBox box, int series, const char *tip);
/* Fills path data, such as "M0 0h4v1h-4z", with crisp edges. */
void svg_fill_path(Svg *svg, const char *path, int series, const char *tip);
/* A point that is not finite leaves a gap. Points on the line between their neighbours are left
 * out. */
void svg_curve(Svg *svg, const SvgPoint *points, int count, int series);
/* Filled, or else hollow. */
void svg_dot(Svg *svg, SvgPoint centre, int series, bool filled);

/* Appends " x y" to path data. */
void svg_append_point(Buffer *path, double x, double y);

/* The room that a plot's ticks and labels take beside its box. */
enum { PLOT_LEFT_ROOM = 72, PLOT_BOTTOM_ROOM = 48, PLOT_RIGHT_ROOM = 28 };

typedef struct {
    double low, high;         /* at the left and right, or the bottom and top; they may be equal */
    const char *label;        /* or NULL */
    bool whole;               /* ticks only at whole numbers */
    const char *const *words; /* or NULL: what to write at each whole number, from 0 */
    bool bare;                /* no ticks */
} Scale;

typedef struct {
    SvgBox box;
    Scale x, y;
} Plot;

/* The scale, widened to the round ticks at or beyond its ends. */
Scale scale_rounded(Scale scale);

double plot_x(const Plot *plot, double value);
double plot_y(const Plot *plot, double value);
static inline SvgPoint plot_point(const Plot *plot, double x, double y) {
    return (SvgPoint){plot_x(plot, x), plot_y(plot, y)};
}

/* Grid lines, the frame, round ticks and labels. Draw it before what goes in it. */
void plot_draw(Svg *svg, const Plot *plot);

typedef struct {
    const char *name;
    int series;
    bool line; /* its sample is a line, not a patch */
} LegendEntry;

/* The entries flow in rows, from the top left of a space of that width. */
double legend_height(const LegendEntry *entries, int count, double width);
void legend_draw(Svg *svg, const LegendEntry *entries, int count, SvgPoint corner, double width);

#endif
