#include "render/sweep/parts.h"

enum { OVERHANG = 16, RULER_WIDTH = OVERHANG + PICTURE_WIDTH + OVERHANG };

/* Centres the text under its mark, or puts it to one side, with a space at each end. */
static bool place_text(char *line, int least, Mark mark) {
    const int length = (int)strlen(mark.text);
    const int shifts[] = {length / 2, 0, length - 1};
    for (int index = 0; index < COUNT_OF(shifts); index++) {
        const int start = OVERHANG + mark.column - shifts[index];
        if (start >= least && start + length < RULER_WIDTH &&
            strspn(line + start - 1, " ") >= (size_t)length + 2) {
            memcpy(line + start, mark.text, (size_t)length);
            return true;
        }
    }
    return false;
}

void write_ruler(const SweepPage *page, size_t indent, int width, const Mark *marks, int count) {
    char ticks[PICTURE_WIDTH];
    char numbers[RULER_WIDTH + 1] = {0};
    memset(ticks, '-', sizeof ticks);
    memset(numbers, ' ', RULER_WIDTH);
    const int overhang = indent < OVERHANG ? (int)indent : OVERHANG - 1;
    for (int index = 0; index < count; index++) {
        if (ticks[marks[index].column] == '-' &&
            place_text(numbers, OVERHANG - overhang, marks[index])) {
            ticks[marks[index].column] = '+';
        }
    }
    buffer_repeat(page->output, ' ', indent);
    buffer_append(page->output, ticks, (size_t)width);
    buffer_character(page->output, '\n');

    Span text = span_of(numbers + OVERHANG - overhang);
    while (text.length > 0 && text.start[text.length - 1] == ' ') {
        text.length--;
    }
    buffer_repeat(page->output, ' ', indent - (size_t)overhang);
    text_append_visible(page->output, text);
    buffer_character(page->output, '\n');
}
