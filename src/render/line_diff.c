/* A longest common subsequence of lines, by dynamic programming. The lines that both texts start
 * and end with are set aside first, which usually leaves a small middle. One wider cell moves every
 * row of its table, so lines are compared with single spaces, unless nothing else differs. */
#include "render/line_diff.h"

#include "render/phrases.h"
#include "suite/section.h"

/* Past this many pairs of lines, the part that differs is shown as removed and then added. */
enum { MOST_COMPARISONS = 1 << 22 };

/* Lines as they are shown, and as they are compared. */
typedef struct {
    const Span *texts, *items;
    int count;
} Lines;

static void emit(LineDiff *diff, LineChange change, const Lines *lines, int first, int end) {
    for (int index = first; index < end; index++) {
        diff->lines[diff->count++] = (DiffLine){change, lines->texts[index]};
    }
}

/* At [row][column], the most lines that the two have in common from there on. */
static int *common_lengths(Lines old, Lines new, Arena *arena) {
    const int width = new.count + 1;
    int *lengths = ARENA_NEW(arena, int, (old.count + 1) * width);
    for (int row = old.count - 1; row >= 0; row--) {
        for (int column = new.count - 1; column >= 0; column--) {
            int *here = &lengths[row * width + column];
            const int without = here[width] > here[1] ? here[width] : here[1];
            *here = span_equals(old.items[row], new.items[column]) ? here[width + 1] + 1 : without;
        }
    }
    return lengths;
}

static void emit_middle(LineDiff *diff, Lines old, Lines new) {
    int row = 0;
    int column = 0;
    if ((old.count + 1LL) * (new.count + 1LL) <= MOST_COMPARISONS) {
        Arena arena = tool_arena();
        const int *lengths = common_lengths(old, new, &arena);
        while (row < old.count && column < new.count) {
            const int *here = &lengths[row * (new.count + 1) + column];
            const bool same = span_equals(old.items[row], new.items[column]);
            const bool removed = !same && here[new.count + 1] >= here[1];
            if (removed) {
                emit(diff, LINE_REMOVED, &old, row, row + 1);
            } else {
                emit(diff, same ? LINE_SAME : LINE_ADDED, &new, column, column + 1);
            }
            row += same || removed;
            column += !removed;
        }
        arena_release(&arena);
    }
    emit(diff, LINE_REMOVED, &old, row, old.count);
    emit(diff, LINE_ADDED, &new, column, new.count);
}

static Lines between(Lines lines, int head, int tail) {
    if (head > 0) {
        lines.texts += head;
        lines.items += head;
    }
    lines.count -= head + tail;
    return lines;
}

static Lines read_lines(Span text, bool is_exact, Arena *arena) {
    const Pieces texts = split_lines(text, arena);
    Span *items = ARENA_NEW(arena, Span, texts.count);
    for (int index = 0; index < texts.count; index++) {
        items[index] =
            is_exact ? texts.items[index] : line_with_single_spaces(texts.items[index], arena);
    }
    return (Lines){texts.items, items, texts.count};
}

static LineDiff compare_lines(Lines old, Lines new, Arena *arena) {
    const int shorter = old.count < new.count ? old.count : new.count;
    int head = 0;
    while (head < shorter && span_equals(old.items[head], new.items[head])) {
        head++;
    }
    int tail = 0;
    while (head + tail < shorter &&
           span_equals(old.items[old.count - 1 - tail], new.items[new.count - 1 - tail])) {
        tail++;
    }
    LineDiff diff = {ARENA_NEW(arena, DiffLine, old.count + new.count), 0};
    emit(&diff, LINE_SAME, &old, 0, head);
    emit_middle(&diff, between(old, head, tail), between(new, head, tail));
    emit(&diff, LINE_SAME, &old, old.count - tail, old.count);
    return diff;
}

LineDiff line_diff(Span before, Span after, Arena *arena) {
    const Lines old = read_lines(before, false, arena), new = read_lines(after, false, arena);
    const LineDiff diff = compare_lines(old, new, arena);
    if (diff.count > old.count || diff.count > new.count) {
        return diff;
    }
    return compare_lines(read_lines(before, true, arena), read_lines(after, true, arena), arena);
}

void line_diff_write(const LineDiff *diff, int most, bool coloured, Buffer *output) {
    int count = 0;
    for (int index = 0; index < diff->count; index++) {
        const DiffLine line = diff->lines[index];
        if (line.change != LINE_SAME && ++count <= most) {
            const Colour colour = line.change == LINE_ADDED ? COLOUR_GREEN : COLOUR_RED;
            colour_begin(output, coloured, colour);
            buffer_text(output, line.change == LINE_ADDED ? "+" : "-");
            buffer_text(output, line.text.length > 0 ? " " : "");
            text_append_visible(output, line.text);
            colour_end(output, coloured, colour);
            buffer_character(output, '\n');
        }
    }
    if (count > most) {
        buffer_format(output, "and %d more line%s\n", count - most, plural(count - most));
    }
}
