/* Comes before every source. MinGW's macros that classify a number go through the x87 unit, which
 * is several times as slow as what the compiler has built in. */
#ifndef PLATFORM_WINDOWS_CLASSIFY_H
#define PLATFORM_WINDOWS_CLASSIFY_H

#include <math.h>

#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite(number) __builtin_isfinite(number)
#define isinf(number) __builtin_isinf(number)
#define isnan(number) __builtin_isnan(number)
#define signbit(number) __builtin_signbit(number)

#endif
