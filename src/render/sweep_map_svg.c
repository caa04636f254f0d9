/* A map as a picture. It keeps at most a cell to a pixel, and one path draws each region, so its
 * size depends on the length of the borders and not on the number of cells. */
#include "render/sweep.h"

enum { MAP_HEIGHT = 420, MAP_GAP = 8, WORDS_LEFT_ROOM = 130, MOST_LEGEND_ENTRIES = 48 };

typedef struct {
    Buffer path;
    double area;
    SvgPoint moment; /* the centre, times the area */
    int series;
} Patch;

typedef struct {
    const Map *map;
    Raster raster;
    Plot plot;
    double *xs, *ys; /* the pixels between kept columns and rows, from the outer edges */
    Patch *patches;  /* by the selection's number */
    Buffer hatch;
    Svg svg;
} Drawing;

static double kept_value(const Axis *axis, int position, int kept) {
    return axis_value(axis, raster_cell(position, axis->count, kept));
}

/* Cells meet halfway between their values. */
static double *find_borders(const Plot *plot, double (*to_pixels)(const Plot *, double),
                            const Scale *scale, const Axis *axis, int kept, Arena *arena) {
    double *borders = ARENA_NEW(arena, double, kept + 1);
    borders[0] = to_pixels(plot, scale->low);
    for (int index = 1; index < kept; index++) {
        const double middle =
            kept_value(axis, index - 1, kept) / 2 + kept_value(axis, index, kept) / 2;
        borders[index] = rint(to_pixels(plot, middle));
    }
    borders[kept] = to_pixels(plot, scale->high);
    return borders;
}

/* With room for half a cell at each end, which a scale of words has already. */
static Scale cell_scale(const Axis *axis, Arena *arena) {
    Scale scale = axis_scale(axis, arena);
    if (!scale.words) {
        scale.low = axis->low - axis->step / 2;
        scale.high = axis->high + axis->step / 2;
    }
    return scale;
}

/* Borders lie on whole pixels. */
static void append_box(Buffer *path, SvgBox box) {
    const NumberText width = number_shortest(box.width);
    BUFFER_JOIN(path, "M", number_shortest(box.x).text, " ", number_shortest(box.y).text, "h",
                width.text, "v", number_shortest(box.height).text, "h-", width.text, "z");
}

static void trace_box(Drawing *drawing, const CellRun *run, int bottom, int top) {
    const SvgBox box = {drawing->xs[run->start], drawing->ys[top],
                        drawing->xs[run->end] - drawing->xs[run->start],
                        drawing->ys[bottom] - drawing->ys[top]};
    const double area = box.width * box.height;
    Patch *patch = &drawing->patches[cell_selection(run->cell)];
    const size_t start = patch->path.length;
    append_box(&patch->path, box);
    patch->area += area;
    patch->moment.x += area * (box.x + box.width / 2);
    patch->moment.y += area * (box.y + box.height / 2);
    if (cell_is_held(run->cell)) {
        buffer_append(&drawing->hatch, patch->path.bytes + start, patch->path.length - start);
    }
}

static const CellRun *run_at(const Raster *raster, int column, int row) {
    const CellRun *runs = raster->rows[row].runs;
    int least = 0;
    for (int most = raster->rows[row].count - 1; least < most;) {
        const int middle = (least + most) / 2;
        if (runs[middle].end <= column) {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    return &runs[least];
}

static bool row_has_run(const Raster *raster, int row, const CellRun *run) {
    return row >= 0 && row < raster->height &&
           memcmp(run_at(raster, run->start, row), run, sizeof *run) == 0;
}

/* The same run in rows one above another is one box. */
static void trace_regions(Drawing *drawing) {
    const Raster *raster = &drawing->raster;
    for (int row = 0; row < raster->height; row++) {
        const RasterRow *line = &raster->rows[row];
        for (const CellRun *run = line->runs; run < line->runs + line->count; run++) {
            if (row_has_run(raster, row - 1, run)) {
                continue;
            }
            int top = row + 1;
            while (row_has_run(raster, top, run)) {
                top++;
            }
            trace_box(drawing, run, row, top);
        }
    }
}

/* -1 outside the map. */
static int selection_at(const Drawing *drawing, double x, double y) {
    int column = -1, row = -1;
    while (column < drawing->raster.width && drawing->xs[column + 1] <= x) {
        column++;
    }
    while (row < drawing->raster.height && drawing->ys[row + 1] >= y) {
        row++;
    }
    const bool inside =
        column >= 0 && column < drawing->raster.width && row >= 0 && row < drawing->raster.height;
    return inside ? cell_selection(run_at(&drawing->raster, column, row)->cell) : -1;
}

/* At the region's centre, if the name fits there. */
static void label_region(Drawing *drawing, const Selection *selection) {
    const Patch *patch = &drawing->patches[selection->number];
    const SvgPoint centre = {patch->moment.x / patch->area, patch->moment.y / patch->area};
    const double reach = svg_text_width(selection->name) / 2;
    bool fits = true;
    for (int across = -1; across <= 1; across++) {
        for (int down = -1; down <= 1; down += 2) {
            fits &= selection_at(drawing, centre.x + across * reach, centre.y + down * MAP_GAP) ==
                    selection->number;
        }
    }
    if (fits) {
        svg_text(&drawing->svg, centre.x, centre.y,
                 (SvgText){.anchor = SVG_MIDDLE, .bold = true, .halo = true}, selection->name);
    }
}

static void draw_regions(Drawing *drawing) {
    const Map *map = drawing->map;
    for (int index = 0; index < map->region_count; index++) {
        Patch *patch = &drawing->patches[index];
        if (patch->area > 0) {
            svg_fill_path(&drawing->svg, buffer_string(&patch->path), patch->series,
                          map->regions[index].selection->name);
        }
        buffer_release(&patch->path);
    }
    if (drawing->hatch.length > 0) {
        svg_fill_path(&drawing->svg, buffer_string(&drawing->hatch), SERIES_HATCH,
                      "held only by the margin");
    }
    buffer_release(&drawing->hatch);
    for (int index = 0; index < map->region_count; index++) {
        if (drawing->patches[index].area > 0) {
            label_region(drawing, map->regions[index].selection);
        }
    }
    svg_frame(&drawing->svg, drawing->plot.box);
}

/* Gives each region its series too. */
static int make_legend(Drawing *drawing, LegendEntry *legend, Arena *arena) {
    const Map *map = drawing->map;
    const Region **sorted = map_sorted_regions(map, arena);
    int count = 0;
    int64_t held = 0;
    for (int index = 0; index < map->region_count; index++) {
        const Selection *selection = sorted[index]->selection;
        const int series = selection->is_nothing ? SERIES_NOTHING : index;
        drawing->patches[selection->number] = (Patch){tool_buffer(), .series = series};
        held += sorted[index]->held_cells;
        if (index < MOST_LEGEND_ENTRIES) {
            const char *name =
                arena_format(arena, "%s (%lld)", selection->name, (long long)sorted[index]->cells);
            legend[count++] = (LegendEntry){name, series, false};
        }
    }
    if (map->region_count > MOST_LEGEND_ENTRIES) {
        const char *name = arena_format(arena, "%d more", map->region_count - MOST_LEGEND_ENTRIES);
        legend[count++] = (LegendEntry){name, SERIES_NOTHING, true};
    }
    if (held > 0) {
        const char *name = arena_format(arena, "held only by the margin (%lld)", (long long)held);
        legend[count++] = (LegendEntry){name, SERIES_HATCH, false};
    }
    return count;
}

void map_write_svg(Map *map, const Output *output) {
    Arena *arena = output->arena;
    const int left = axis_has_words(&map->y) ? WORDS_LEFT_ROOM : PLOT_LEFT_ROOM;
    const int width = svg_width(output->is_narrow) - left - PLOT_RIGHT_ROOM;
    Drawing drawing = {map, map_survey(map, map_whole(map), width, MAP_HEIGHT, arena),
                       .hatch = tool_buffer()};
    drawing.patches = ARENA_NEW(arena, Patch, map->region_count);
    LegendEntry legend[MOST_LEGEND_ENTRIES + 2];
    const int count = make_legend(&drawing, legend, arena);
    const double top = SVG_TITLE_HEIGHT + legend_height(legend, count, width) + MAP_GAP;

    Plot *plot = &drawing.plot;
    *plot = (Plot){
        {left, top, width, MAP_HEIGHT}, cell_scale(&map->x, arena), cell_scale(&map->y, arena)};
    drawing.xs = find_borders(plot, plot_x, &plot->x, &map->x, drawing.raster.width, arena);
    drawing.ys = find_borders(plot, plot_y, &plot->y, &map->y, drawing.raster.height, arena);
    trace_regions(&drawing);

    drawing.svg = svg_begin(
        output->text, "sweep", svg_width(output->is_narrow), top + MAP_HEIGHT + PLOT_BOTTOM_ROOM,
        arena_format(arena, "%s: who wins where, with %s current", map->subject->name,
                     describe_current(map->subject, arena)));
    legend_draw(&drawing.svg, legend, count, (SvgPoint){left, SVG_TITLE_HEIGHT}, width);
    plot_draw(&drawing.svg, plot);
    draw_regions(&drawing);
    svg_end(&drawing.svg);
}
