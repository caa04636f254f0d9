/* Cuts text to fit. */
#ifndef RENDER_CROP_H
#define RENDER_CROP_H

#include "base/text.h"

/* The longest start of the text, in whole characters, that takes at most `width` columns. */
Span text_within_width(Span text, size_t width);

#endif
