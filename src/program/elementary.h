/* The functions of lanes_math.h, on one number. Using these in place of the C library's gives one
 * decision and a crowd the same bits, on every machine. */
#ifndef PROGRAM_ELEMENTARY_H
#define PROGRAM_ELEMENTARY_H

double elementary_exponential(double x);
double elementary_logarithm(double x);
double elementary_sine(double x);
double elementary_cosine(double x);
double elementary_power(double base, double exponent);

/* The decimal that a float was typed as: 0.95 for 0.95f. */
double elementary_decimal(float number);

#endif
