/* A map as JSON and CSV, and the choice of format. */
#include "render/escape.h"
#include "render/sweep/parts.h"

enum { BAND_CELLS = 1 << 18 };

/* Under an `all` root a region has an action for each machine, and counts for each of them. */
static void write_counts(JsonWriter *writer, const char *key, const Map *map, bool only_held,
                         Arena *arena) {
    const int machine_count = map->subject->model->model.machine_count;
    const Region **regions = map_sorted_regions(map, arena);
    Names names = {.exact = true};
    long *counts = ARENA_NEW(arena, long, (long)map->region_count *machine_count);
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

static void write_json(const SweepPage *page, Map *map) {
    map_survey(map, map_whole(map), 0, 0, page->arena);
    JsonWriter writer = page_begin_json(page, map->subject);
    axis_write_range(&map->x, &writer, "x");
    axis_write_range(&map->y, &writer, "y");
    write_counts(&writer, "counts", map, false, page->arena);
    write_counts(&writer, "heldByMargin", map, true, page->arena);
    page_end_json(&writer);
}

/* Along a run, only the first field changes. */
static bool write_csv_line(const SweepPage *page, const Map *map, const Raster *raster, int row) {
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
                           page->output);
            buffer_append(page->output, rest.bytes, rest.length);
            wanted = page_end_row(page);
        }
    }
    buffer_release(&rest);
    return wanted;
}

static int at_most(int count, int most) {
    return count < most ? count : most;
}

/* A band at a time, so that memory does not grow with the map. */
static void write_csv(const SweepPage *page, Map *map) {
    escape_csv(page->output, map->x.name);
    buffer_character(page->output, ',');
    escape_csv(page->output, map->y.name);
    buffer_text(page->output, ",action,heldByMargin");
    bool wanted = page_end_row(page);
    const int width = at_most(map->x.count, BAND_CELLS);
    const int height = BAND_CELLS / width;
    Arena scratch = tool_arena();
    for (int row = 0; wanted && row < map->y.count; row += height) {
        for (int column = 0; wanted && column < map->x.count; column += width) {
            const Block band = {column, row, at_most(map->x.count - column, width),
                                at_most(map->y.count - row, height)};
            const Raster raster = map_survey(map, band, width, height, &scratch);
            for (int line = 0; wanted && line < raster.height; line++) {
                wanted = write_csv_line(page, map, &raster, line);
            }
            arena_reset(&scratch);
        }
    }
    arena_release(&scratch);
}

void render_map(const SweepPage *page, Map *map) {
    static void (*const writers[FORMAT_COUNT])(const SweepPage *, Map *) = {
        [FORMAT_TEXT] = write_map_text,     [FORMAT_JSON] = write_json,   [FORMAT_CSV] = write_csv,
        [FORMAT_MARKDOWN] = write_map_text, [FORMAT_SVG] = write_map_svg,
    };
    writers[page->style.format](page, map);
}
