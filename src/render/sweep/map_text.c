/* A map as text or Markdown. A letter stands for each region, so colour is only a help. */
#include "render/sweep/parts.h"

enum { PICTURE_HEIGHT = 21, LABEL_EVERY = 5, RULER_PARTS = 4, REGIONS_IN_HEADING = 8 };

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define SPARE_SYMBOLS LETTERS "123456789#%&@$"

typedef struct {
    const SweepPage *page;
    const Map *map;
    const Region **sorted;
    Raster raster;
    char *symbols; /* by the selection's number */
    int stretch;   /* the characters across one kept cell */
} Sketch;

static char take_symbol(const char *text, const char *allowed, bool *taken) {
    for (; *text; text++) {
        const char symbol = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
        if (strchr(allowed, symbol) && !taken[(int)symbol]) {
            taken[(int)symbol] = true;
            return symbol;
        }
    }
    return 0;
}

/* A letter of its name, or of its target's, while there is one left. */
static char choose_symbol(const Selection *selection, bool *taken) {
    if (selection->is_nothing) {
        return '.';
    }
    const char *target = selection->choices->target;
    char symbol = take_symbol(target ? target : selection->name, LETTERS, taken);
    if (!symbol) {
        symbol = take_symbol(SPARE_SYMBOLS, SPARE_SYMBOLS, taken);
    }
    return (char)(symbol ? symbol : '?');
}

static void choose_symbols(Sketch *sketch, bool held, bool *taken) {
    for (int index = 0; index < sketch->map->region_count; index++) {
        const Region *region = sketch->sorted[index];
        if ((region->held_cells > 0) == held) {
            sketch->symbols[region->selection->number] = choose_symbol(region->selection, taken);
        }
    }
}

static char symbol_of(const Sketch *sketch, int selection, bool held) {
    const char symbol = sketch->symbols[selection];
    return (char)(!held ? symbol : strchr(LETTERS, symbol) ? symbol - 'a' + 'A' : '*');
}

static Colour colour_of(int selection) {
    static const Colour colours[] = {COLOUR_BLUE,    COLOUR_YELLOW, COLOUR_GREEN,
                                     COLOUR_MAGENTA, COLOUR_CYAN,   COLOUR_RED};
    return colours[selection % COUNT_OF(colours)];
}

static const char *kept_text(const Sketch *sketch, const Axis *axis, int position, int kept) {
    return axis_text(axis, axis_value(axis, raster_cell(position, axis->count, kept)),
                     sketch->page->arena);
}

static const char *row_label(const Sketch *sketch, int row) {
    const int height = sketch->raster.height;
    const bool labelled = height < PICTURE_HEIGHT || row % LABEL_EVERY == 0;
    return labelled ? kept_text(sketch, &sketch->map->y, row, height) : "";
}

static void write_row(const Sketch *sketch, int row) {
    const SweepPage *page = sketch->page;
    const RasterRow *line = &sketch->raster.rows[row];
    for (const CellRun *run = line->runs; run < line->runs + line->count; run++) {
        const int selection = cell_selection(run->cell);
        colour_begin(page->output, page->style, colour_of(selection));
        buffer_repeat(page->output, symbol_of(sketch, selection, cell_is_held(run->cell)),
                      (size_t)(run->end - run->start) * (size_t)sketch->stretch);
        colour_end(page->output, page->style, colour_of(selection));
    }
    buffer_character(page->output, '\n');
}

static void write_scale(const Sketch *sketch, size_t indent) {
    const Axis *axis = &sketch->map->x;
    const int width = sketch->raster.width;
    const int count =
        axis_has_words(axis) || width <= 2 * LABEL_EVERY + 1 ? width : RULER_PARTS + 1;
    Mark marks[PICTURE_WIDTH];
    for (int index = 0; index < count; index++) {
        const int position = raster_cell(index, width, count);
        marks[index] = (Mark){position * sketch->stretch + sketch->stretch / 2,
                              kept_text(sketch, axis, position, width)};
    }
    write_ruler(sketch->page, indent, width * sketch->stretch, marks, count);
    buffer_repeat(sketch->page->output, ' ', indent);
    text_append_visible(sketch->page->output, span_of(axis_title(axis, sketch->page->arena)));
    buffer_character(sketch->page->output, '\n');
}

static void write_picture(const Sketch *sketch) {
    const SweepPage *page = sketch->page;
    size_t width = 2;
    for (int row = 0; row < sketch->raster.height; row++) {
        const size_t needed = label_width(row_label(sketch, row));
        width = needed > width ? needed : width;
    }
    page_begin_picture(page);
    buffer_text(page->output, "    ");
    text_append_visible(page->output, span_of(axis_title(&sketch->map->y, page->arena)));
    buffer_character(page->output, '\n');
    for (int row = sketch->raster.height - 1; row >= 0; row--) {
        buffer_text(page->output, "  ");
        page_label(page, row_label(sketch, row), width);
        buffer_text(page->output, " |");
        write_row(sketch, row);
    }
    write_scale(sketch, width + strlen("   |"));
    page_end_picture(page);
}

static void add_key(const Sketch *sketch, Table *table, const Selection *selection, bool held,
                    long cells) {
    const double share = 100.0 * (double)cells / sketch->map->x.count / sketch->map->y.count;
    const char symbol[] = {symbol_of(sketch, selection->number, held), '\0'};
    TABLE_ROW(table, colour_of(selection->number), symbol,
              held ? "  held only by the margin" : selection->name,
              number_shortest((double)cells).text,
              share < 0.05 ? "<0.1%" : arena_format(table->arena, "%.1f%%", share));
}

static void write_key(const Sketch *sketch) {
    Table table = TABLE_MAKE(sketch->page->arena, "Key", "Action", "Cells", "Share");
    table.right_aligned[2] = table.right_aligned[3] = true;
    for (int index = 0; index < sketch->map->region_count; index++) {
        const Region *region = sketch->sorted[index];
        add_key(sketch, &table, region->selection, false, region->cells);
        if (region->held_cells > 0) {
            add_key(sketch, &table, region->selection, true, region->held_cells);
        }
    }
    table_write_spaced(&table, sketch->page->style, sketch->page->output);
}

static void write_heading(const Sketch *sketch) {
    const int count = sketch->map->region_count;
    Buffer text = tool_buffer();
    for (int index = 0; index < count && index < REGIONS_IN_HEADING; index++) {
        buffer_format(&text, "%s%ld %s", index > 0 ? ", " : "", sketch->sorted[index]->cells,
                      sketch->sorted[index]->selection->name);
    }
    if (count > REGIONS_IN_HEADING) {
        buffer_format(&text, " and %d more", count - REGIONS_IN_HEADING);
    }
    render_heading(sketch->page->output, sketch->page->style, sketch->map->subject->name,
                   buffer_string(&text));
    buffer_release(&text);
}

void write_map_text(const SweepPage *page, Map *map) {
    Arena *arena = page->arena;
    const Raster raster = map_survey(map, map_whole(map), PICTURE_WIDTH, PICTURE_HEIGHT, arena);
    Sketch sketch = {page,
                     map,
                     map_sorted_regions(map, arena),
                     raster,
                     ARENA_NEW(arena, char, map->region_count),
                     PICTURE_WIDTH / raster.width};
    /* The regions that a margin holds choose first, since they need a capital too. */
    bool taken[128] = {false};
    choose_symbols(&sketch, true, taken);
    choose_symbols(&sketch, false, taken);
    write_heading(&sketch);
    render_spaced_line(page->output, page->style, COLOUR_NONE,
                       arena_format(arena, "Map %s against %s,", describe_axis(&map->x, arena),
                                    describe_axis(&map->y, arena)));
    render_line(page->output, page->style, COLOUR_NONE,
                arena_format(arena, "with %s current in every cell.",
                             describe_current(map->subject, arena)));
    write_picture(&sketch);
    write_key(&sketch);
}
