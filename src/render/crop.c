#include "render/crop.h"

#include "render/escape.h"

Span text_within_width(Span text, size_t width) {
    Span kept = {text.start, 0};
    for (size_t used = 0; kept.length < text.length;) {
        const Span rest = {text.start + kept.length, text.length - kept.length};
        const size_t length = text_character_length(rest);
        used += length > 0 ? text_width((Span){rest.start, length}) : 1;
        if (used > width) {
            break;
        }
        kept.length += length > 0 ? length : 1;
    }
    return kept;
}
