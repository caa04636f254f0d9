#include "render/time/history.h"

#include "render/table.h"

enum { STRIP_WIDTH = 72, COLUMNS_A_CHARACTER = HISTORY_COLUMNS / STRIP_WIDTH };

void delay_write_json(Delay delay, JsonWriter *writer) {
    json_write_number(writer, "delay", to_seconds(delay.longest));
    json_write_number(writer, "totalDelay", to_seconds(delay.total));
}

static const char *counted(int64_t count, const char *one, const char *many, Arena *arena) {
    return arena_format(arena, "%s %s", count == 0 ? "no" : count_text(count, arena),
                        count == 1 ? one : many);
}

const char *switches_text(int64_t count, Arena *arena) {
    return counted(count, "switch", "switches", arena);
}

const char *flips_text(int64_t count, Arena *arena) {
    return counted(count, "flip", "flips", arena);
}

const char *count_text(int64_t count, Arena *arena) {
    return arena_format(arena, "%lld", (long long)count);
}

const char *time_text(Microseconds time, Arena *arena) {
    return arena_format(arena, "%s s", seconds_text(time).text);
}

const char *signal_text(const Signal *signal, double value, Arena *arena) {
    if (signal->is_truth) {
        return value != 0 ? "true" : "false";
    }
    return arena_text(arena, number_text(value, PLACES_TEXT).text);
}

const char *share_text(double share, Arena *arena) {
    const double percent = number_round(share * 100, 1);
    if (percent == 0 && share > 0) {
        return "<0.1%";
    }
    return percent == 100 && share < 1 ? ">99.9%"
                                       : arena_format(arena, "%s%%", number_shortest(percent).text);
}

static char strip_character(double share) {
    return (char)(share == 0 ? '.' : share < 0.5 ? '-' : share < 1 ? '+' : '#');
}

static void add_lane(Table *table, const History *history, int node) {
    char strip[STRIP_WIDTH + 1] = "";
    for (int index = 0; index < STRIP_WIDTH; index++) {
        strip[index] = strip_character(
            history_share(history, node, index * COLUMNS_A_CHARACTER, COLUMNS_A_CHARACTER));
    }
    TABLE_ROW(table, COLOUR_NONE, history_lane_name(history, node), strip);
}

static const char *ruler(const History *history) {
    const char *start = time_text(history->start, history->arena);
    return arena_format(history->arena, "%s%*s", start, STRIP_WIDTH - (int)strlen(start),
                        time_text(history->start + history->length, history->arena));
}

/* Indenting makes a block of code that no name can close. */
static void append_indented(Buffer *output, const char *lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n") + 1;
        buffer_text(output, "    ");
        buffer_append(output, lines, length);
        lines += length;
    }
}

void render_strip(Buffer *output, const History *history, Style style) {
    Table table = TABLE_MAKE(history->arena, "", ruler(history));
    for (int node = ROOT; node < history->model->model.node_count; node++) {
        if (history->lanes[node].ran > 0) {
            add_lane(&table, history, node);
        }
    }
    TABLE_ROW(&table, COLOUR_DIM, "", "# all of the time   + half or more   - less   . not at all");
    if (style.format != FORMAT_MARKDOWN) {
        table_write(&table, style, output);
        return;
    }
    Buffer text = tool_buffer();
    table_write(&table, (Style){FORMAT_TEXT, false}, &text);
    append_indented(output, buffer_string(&text));
    buffer_release(&text);
}
