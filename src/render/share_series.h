/* Each action's share at each value of an axis, as sweeps over time and over many cases show it. */
#ifndef RENDER_SHARE_SERIES_H
#define RENDER_SHARE_SERIES_H

#include "analyze/axis.h"
#include "render/phrases.h"
#include "render/svg.h"

enum { SERIES_PLOT_HEIGHT = 170, MOST_SHARE_SERIES = 6 };

typedef struct {
    const Model *model;
    const Axis *axis;
    const double *const *shares; /* for each value, for each lane */
    int *lanes;                  /* that are shown, in the model's order */
    int lane_count;
    int plot_width;
} ShareSeries;

/* How much a change of share matters: from 17% to 2% more than from 60% to 45%. */
static inline double share_change(double from, double to) {
    return from == to ? 0 : fabs(sqrt(from) - sqrt(to));
}

/* Of the lanes that ever run, it shows those whose shares change the most: all of them in JSON and
 * CSV, and none in a golden. */
ShareSeries share_series_make(const Model *model, const Axis *axis, const double *const *shares,
                              const Output *output);

/* Each adds a cell for each lane. `bare` is for a spreadsheet. */
void share_series_add_headings(const ShareSeries *series, bool bare, Table *table);
void share_series_add_cells(const ShareSeries *series, int row, bool bare, Colour colour,
                            Table *table);
void share_series_write_json(const ShareSeries *series, int row, JsonWriter *writer, Arena *arena);

/* A plot as wide as the picture, with the axis along it. */
Plot series_plot(const ShareSeries *series, double top, Scale y, Arena *arena);
/* `heights` has a number for each value of the axis. */
void series_draw(Svg *svg, const Plot *plot, const Axis *axis, const double *heights, int series,
                 Arena *arena);
/* The height that the shares take, with their legend; and their picture, which gives its plot. */
double share_series_height(const ShareSeries *series, Arena *arena);
Plot share_series_draw(Svg *svg, const ShareSeries *series, double top, const char *label,
                       Arena *arena);

#endif
