/* The parts of a chart: a plot with its axes, and a legend. */
#ifndef RENDER_SVG_CHART_H
#define RENDER_SVG_CHART_H

#include "render/svg/svg.h"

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
