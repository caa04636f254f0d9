/* A grid is the decimals with a given number of places, which is negative for tens, hundreds and so
 * on. Where doubles lie further apart than the grid, every double is on it. */
#ifndef SEARCH_GRID_H
#define SEARCH_GRID_H

#include "program/interval.h"

/* The nearest at or above, or at or below. */
double grid_ceiling(double value, int places);
double grid_floor(double value, int places);

/* The neighbour of a value of the grid, above it for a direction of 1 and below it for -1. */
double grid_next(double value, int places, int direction);

/* The part of a range that is on the grid. */
Interval grid_inside(Interval range, int places);

/* A value of the grid about halfway along; or the low end, if none lies between the two. */
double grid_middle(double low, double high, int places);

/* The fewest places, from `least` to `most`, whose grid has the value. */
int grid_places(double value, int least, int most);

/* A value at which some condition holds, and one at which it fails, in either order. To bring the
 * two together until they are neighbours:
 *
 *     while (bisection_next(&bisection)) {
 *         bisection_take(&bisection, holds_at(bisection.middle));
 *     }
 */
typedef struct {
    double held, failed;
    int places;
    double middle;
} Bisection;

static inline bool bisection_next(Bisection *bisection) {
    const double low = fmin(bisection->held, bisection->failed);
    bisection->middle =
        grid_middle(low, fmax(bisection->held, bisection->failed), bisection->places);
    return bisection->middle != low;
}

static inline void bisection_take(Bisection *bisection, bool holds) {
    *(holds ? &bisection->held : &bisection->failed) = bisection->middle;
}

#endif
