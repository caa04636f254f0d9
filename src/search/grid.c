#include "search/grid.h"

static double power_of_ten(int exponent) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    if (exponent >= COUNT_OF(powers)) {
        return 10 * power_of_ten(exponent - 1);
    }
    return powers[exponent > 0 ? exponent : 0];
}

double grid_ceiling(double value, int places) {
    if (places == 0) {
        return ceil(value) + 0.0;
    }
    const double fine = power_of_ten(places);
    const double coarse = power_of_ten(-places);
    const double units = rint(value * fine / coarse);
    if (!(fabs(units) < 0x1p52)) {
        return value;
    }
    /* In the millions, the product above may be out by a unit. */
    const double below = (units - 1) * coarse / fine;
    const double nearest = units * coarse / fine;
    if (below >= value) {
        return below + 0.0;
    }
    return (nearest >= value ? nearest : (units + 1) * coarse / fine) + 0.0;
}

double grid_floor(double value, int places) {
    return 0.0 - grid_ceiling(-value, places);
}

double grid_next(double value, int places, int direction) {
    return direction * grid_ceiling(nextafter(direction * value, INFINITY), places) + 0.0;
}

Interval grid_inside(Interval range, int places) {
    const Interval inside = {grid_ceiling(range.low, places), grid_floor(range.high, places),
                             range.nan};
    return interval_meet(inside, range);
}

double grid_middle(double low, double high, int places) {
    const double middle = grid_floor(low / 2 + high / 2, places);
    const double inside = fmax(middle, grid_next(low, places, 1));
    return inside < high ? inside : low;
}

int grid_places(double value, int least, int most) {
    while (least < most && grid_floor(value, least) != value) {
        least++;
    }
    return least;
}
