/* The columns that text takes on a terminal. The text has no control characters. */
#ifndef PLATFORM_WIDTH_H
#define PLATFORM_WIDTH_H

#include "platform/memory.h"

size_t text_width(Span text);
/* The longest start of the text, in whole characters, that takes at most `width` columns. */
Span text_within_width(Span text, size_t width);
/* The text itself, or a start of it that ends in "..." and fits. */
const char *text_cropped(const char *text, size_t width, Arena *arena);

#endif
