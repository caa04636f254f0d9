#ifndef ANALYZE_EDGES_STEP_H
#define ANALYZE_EDGES_STEP_H

/* One step for a number that has none of its own: about a tenth of its first digit. */
double step_beside(double number);
double step_beside_seconds(double seconds);

/* A number with that many decimals, about halfway between the two. NaN if there is none. */
double halfway(double first, double second, int places);

#endif
