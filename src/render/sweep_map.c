/* Who wins where, over two inputs. */
#include "render/escape.h"
#include "render/sweep.h"

enum { PICTURE_HEIGHT = 21, LABEL_EVERY = 5, RULER_PARTS = 4, REGIONS_IN_HEADING = 8 };

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define SPARE_SYMBOLS LETTERS "123456789#%&@$"

/* The picture has a title above its rows, and two lines of ruler and a title below them. */
static const DecisionMark picture_mark = {LOCATE_BY_POSITION, .rank = 1, .lines_before = 1,
                                          .lines_after = 3, .summary = "cells of the map moved"};
static const DecisionMark key_mark = {LOCATE_BY_HEADINGS, .rank = 2,
                                      .summary = "cells of the map moved"};

/* Surveying a map counts its regions, so rendering changes it. */
typedef struct {
    Map *map;
} MapReport;

/* The map as a picture made of characters. A letter stands for each region, so colour is only a
 * help. */
typedef struct {
    Document *document;
    const Map *map;
    const Region **sorted;
    Raster raster;
    char *symbols; /* by the selection's number */
    int stretch;   /* the characters across one kept cell */
    Buffer lines;
    ColourRun *runs;
    int run_count;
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
    if (!held) {
        return symbol;
    }
    return (char)(strchr(LETTERS, symbol) ? symbol - 'a' + 'A' : '*');
}

static Colour colour_of(int selection) {
    static const Colour colours[] = {COLOUR_BLUE,    COLOUR_YELLOW, COLOUR_GREEN,
                                     COLOUR_MAGENTA, COLOUR_CYAN,   COLOUR_RED};
    return colours[selection % COUNT_OF(colours)];
}

static const char *kept_text(const Sketch *sketch, const Axis *axis, int position, int kept) {
    return axis_text(axis, axis_value(axis, raster_cell(position, axis->count, kept)),
                     sketch->document->arena);
}

static const char *row_label(const Sketch *sketch, int row) {
    const int height = sketch->raster.height;
    const bool labelled = height < PICTURE_HEIGHT || row % LABEL_EVERY == 0;
    return labelled ? kept_text(sketch, &sketch->map->y, row, height) : "";
}

static void write_row(Sketch *sketch, int row) {

    const RasterRow *line = &sketch->raster.rows[row];
    for (const CellRun *run = line->runs; run < line->runs + line->count; run++) {
        const int selection = cell_selection(run->cell);
        const size_t start = sketch->lines.length;
        buffer_repeat(&sketch->lines, symbol_of(sketch, selection, cell_is_held(run->cell)),
                      (size_t)(run->end - run->start) * (size_t)sketch->stretch);
        *TOOL_PUSH(sketch->document->arena, sketch->runs, sketch->run_count) =
            (ColourRun){start, sketch->lines.length, colour_of(selection)};
    }
    buffer_character(&sketch->lines, '\n');
}

static void write_scale(Sketch *sketch, size_t indent) {
    const Axis *axis = &sketch->map->x;
    const int width = sketch->raster.width;
    const int count =
        axis_has_words(axis) || width <= 2 * LABEL_EVERY + 1 ? width : RULER_PARTS + 1;
    RulerMark marks[PICTURE_WIDTH];
    for (int index = 0; index < count; index++) {
        const int position = raster_cell(index, width, count);
        marks[index] = (RulerMark){position * sketch->stretch + sketch->stretch / 2,
                                   kept_text(sketch, axis, position, width)};
    }
    write_ruler(&sketch->lines, indent, width * sketch->stretch, marks, count);
    buffer_repeat(&sketch->lines, ' ', indent);
    text_append_visible(&sketch->lines, span_of(axis_title(axis, sketch->document->arena)));
    buffer_character(&sketch->lines, '\n');
}

static void add_picture(Sketch *sketch) {

    size_t width = 2;
    for (int row = 0; row < sketch->raster.height; row++) {
        const size_t needed = label_width(row_label(sketch, row));
        width = needed > width ? needed : width;
    }

    buffer_text(&sketch->lines, "    ");
    text_append_visible(&sketch->lines,
                        span_of(axis_title(&sketch->map->y, sketch->document->arena)));
    buffer_character(&sketch->lines, '\n');
    for (int row = sketch->raster.height - 1; row >= 0; row--) {
        buffer_text(&sketch->lines, "  ");
        write_label(&sketch->lines, row_label(sketch, row), width);
        buffer_text(&sketch->lines, " |");
        write_row(sketch, row);
    }
    write_scale(sketch, width + strlen("   |"));
    document_mark(sketch->document, &picture_mark, NULL);
    document_add(sketch->document,
                 (DocumentBlock){BLOCK_VERBATIM,
                                 .lines = {sketch->lines.bytes, sketch->lines.length},
                                 .runs = sketch->runs, .run_count = sketch->run_count});
}

static void add_key(const Sketch *sketch, Table *table, const Selection *selection, bool held,
                    int64_t cells) {
    const double share = 100.0 * (double)cells / sketch->map->x.count / sketch->map->y.count;
    const char symbol[] = {symbol_of(sketch, selection->number, held), '\0'};
    TABLE_ROW(table, colour_of(selection->number), symbol,
              held ? "  held only by the margin" : selection->name,
              number_shortest((double)cells).text,
              share < 0.05 ? "<0.1%" : arena_format(table->arena, "%.1f%%", share));
}

static void add_keys(const Sketch *sketch) {
    Table table = TABLE_MAKE(sketch->document->arena, "Key", "Action", "Cells", "Share");
    table.right_aligned[2] = table.right_aligned[3] = true;
    for (int index = 0; index < sketch->map->region_count; index++) {
        const Region *region = sketch->sorted[index];
        add_key(sketch, &table, region->selection, false, region->cells);
        if (region->held_cells > 0) {
            add_key(sketch, &table, region->selection, true, region->held_cells);
        }
    }
    document_mark(sketch->document, &key_mark, &table);
    document_table(sketch->document, &table);
}

static void add_heading(const Sketch *sketch) {
    const int count = sketch->map->region_count;
    Buffer text = tool_buffer();
    for (int index = 0; index < count && index < REGIONS_IN_HEADING; index++) {
        buffer_format(&text, "%s%lld %s", index > 0 ? ", " : "",
                      (long long)sketch->sorted[index]->cells,
                      sketch->sorted[index]->selection->name);
    }
    if (count > REGIONS_IN_HEADING) {
        buffer_format(&text, " and %d more", count - REGIONS_IN_HEADING);
    }
    document_heading(sketch->document, sketch->map->subject->name, buffer_string(&text));
    buffer_release(&text);
}

static void build_document(const void *result, Document *document) {
    Map *map = ((const MapReport *)result)->map;
    Arena *arena = document->arena;
    const Raster raster = map_survey(map, map_whole(map), PICTURE_WIDTH, PICTURE_HEIGHT, arena);
    Sketch sketch = {document,
                     map,
                     map_sorted_regions(map, arena),
                     raster,
                     ARENA_NEW(arena, char, map->region_count),
                     PICTURE_WIDTH / raster.width,
                     .lines = tool_buffer()};
    /* The regions that a margin holds choose first, since they need a capital too. */
    bool taken[128] = {false};
    choose_symbols(&sketch, true, taken);
    choose_symbols(&sketch, false, taken);
    add_heading(&sketch);
    document_paragraph(document, COLOUR_NONE,
                       arena_format(arena, "Map %s against %s,", describe_axis(&map->x, arena),
                                    describe_axis(&map->y, arena)));
    document_text(document, BLOCK_LINE, COLOUR_NONE,
                  arena_format(arena, "with %s current in every cell.",
                               describe_current(map->subject, arena)));
    add_picture(&sketch);
    add_keys(&sketch);
    buffer_release(&sketch.lines);
}

enum { BAND_CELLS = 1 << 18 };

/* Under an `all` root a region has an action for each machine, and counts for each of them. */
static void write_counts(JsonWriter *writer, const char *key, const Map *map, bool only_held,
                         Arena *arena) {
    const int machine_count = map->subject->model->model.machine_count;
    const Region **regions = map_sorted_regions(map, arena);
    Names names = {.exact = true};
    int64_t *counts = ARENA_NEW(arena, int64_t, (int64_t)map->region_count * machine_count);
    for (int machine = 0; machine < machine_count; machine++) {
        for (int index = 0; index < map->region_count; index++) {
            const char *name = regions[index]->selection->names[machine];
            const int known = names_find(&names, span_of(name));
            counts[known < 0 ? names_add(&names, arena, name) : known] +=
                only_held ? regions[index]->held_cells : regions[index]->cells;
        }
    }
    json_begin_object(writer, key);
    for (int index = 0; index < names.count; index++) {
        if (counts[index] > 0) {
            json_write_exact(writer, names.names[index], (double)counts[index]);
        }
    }
    json_end_object(writer);
}

static void write_json(const void *result, const Output *output) {
    Map *map = ((const MapReport *)result)->map;
    map_survey(map, map_whole(map), 0, 0, output->arena);
    JsonWriter writer = output_begin_json(output, 0);
    json_write_text(&writer, "name", map->subject->name);
    axis_write_range(&map->x, &writer, "x");
    axis_write_range(&map->y, &writer, "y");
    write_counts(&writer, "counts", map, false, output->arena);
    write_counts(&writer, "heldByMargin", map, true, output->arena);
    output_end_json(&writer);
}

/* Along a run, only the first field changes. */
static bool write_csv_line(const Output *output, const Map *map, const Raster *raster, int row) {
    const RasterRow *line = &raster->rows[row];
    Buffer rest = tool_buffer();
    bool wanted = true;
    for (const CellRun *run = line->runs; wanted && run < line->runs + line->count; run++) {
        rest.length = 0;
        buffer_character(&rest, ',');
        axis_write_csv(&map->y, axis_value(&map->y, raster->block.row + row), &rest);
        buffer_character(&rest, ',');
        escape_csv(&rest, map->regions[cell_selection(run->cell)].selection->name);
        buffer_text(&rest, cell_is_held(run->cell) ? ",true" : ",false");
        for (int column = run->start; wanted && column < run->end; column++) {
            axis_write_csv(&map->x, axis_value(&map->x, raster->block.column + column),
                           output->text);
            buffer_append(output->text, rest.bytes, rest.length);
            wanted = output_end_row(output);
        }
    }
    buffer_release(&rest);
    return wanted;
}

static int at_most(int count, int most) {
    return count < most ? count : most;
}

/* A band at a time, so that memory does not grow with the map. */
static void write_csv(const void *result, const Output *output) {
    Map *map = ((const MapReport *)result)->map;
    escape_csv(output->text, map->x.name);
    buffer_character(output->text, ',');
    escape_csv(output->text, map->y.name);
    buffer_text(output->text, ",action,heldByMargin");
    bool wanted = output_end_row(output);
    const int width = at_most(map->x.count, BAND_CELLS);
    const int height = BAND_CELLS / width;
    Arena scratch = tool_arena();
    for (int row = 0; wanted && row < map->y.count; row += height) {
        for (int column = 0; wanted && column < map->x.count; column += width) {
            const Block band = {column, row, at_most(map->x.count - column, width),
                                at_most(map->y.count - row, height)};
            const Raster raster = map_survey(map, band, width, height, &scratch);
            for (int line = 0; wanted && line < raster.height; line++) {
                wanted = write_csv_line(output, map, &raster, line);
            }
            arena_reset(&scratch);
        }
    }
    arena_release(&scratch);
}

static void write_svg(const void *result, const Output *output) {
    map_write_svg(((const MapReport *)result)->map, output);
}

void render_map(Map *map, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv, .svg = write_svg};
    render(&renderer, &(MapReport){map}, output);
}
