#include "program/elementary.h"

#include "program/lanes_math.h"

double elementary_exponential(double x) {
    return lanes_exponential(lanes_of(x))[0];
}

double elementary_logarithm(double x) {
    return lanes_logarithm(lanes_of(x))[0];
}

double elementary_sine(double x) {
    return lanes_sine(lanes_of(x), 0)[0];
}

double elementary_cosine(double x) {
    return lanes_sine(lanes_of(x), 1)[0];
}

double elementary_power(double base, double exponent) {
    return lanes_power(lanes_of(base), lanes_of(exponent))[0];
}

double elementary_decimal(float number) {
    return lanes_decimal(lanes_of(number))[0];
}
