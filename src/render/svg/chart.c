#include "render/svg/chart.h"

#include "base/number.h"

enum {
    TICK_LENGTH = 4,
    TICK_GAP = 8,
    USUAL_TICKS = 6,
    SAMPLE_WIDTH = 24,
    SAMPLE_HEIGHT = 12,
    ENTRY_GAP = 18,
    LONGEST_ENTRY = 340,
};

/* The least of 1, 2 or 5 times a power of ten that makes no more than `most` steps. */
static double tick_step(const Scale *scale, double most) {
    static const double factors[] = {1, 2, 5};
    const double least = (scale->high / most - scale->low / most) * (1 - 1e-9);
    double power = scale->whole || scale->words ? 1 : 1e-9;
    for (int index = 0;; index++) {
        const double step = factors[index % COUNT_OF(factors)] * power;
        if (!(step < least)) {
            return step;
        }
        power *= index % COUNT_OF(factors) == COUNT_OF(factors) - 1 ? 10 : 1;
    }
}

Scale scale_rounded(Scale scale) {
    if (number_equal(scale.low, scale.high)) {
        scale.high += 1;
    }
    const double step = tick_step(&scale, USUAL_TICKS);
    scale.low = floor(scale.low / step + 1e-6) * step;
    scale.high = ceil(scale.high / step - 1e-6) * step;
    return scale;
}

static double share_along(const Scale *scale, double value) {
    return scale->high > scale->low ? (value - scale->low) / (scale->high - scale->low) : 0.5;
}

double plot_x(const Plot *plot, double value) {
    return plot->box.x + share_along(&plot->x, value) * plot->box.width;
}

double plot_y(const Plot *plot, double value) {
    return plot->box.y + (1 - share_along(&plot->y, value)) * plot->box.height;
}

typedef struct {
    double first, step;
    int count;
} Ticks;

static Ticks find_ticks(const Scale *scale, double most) {
    const double step = tick_step(scale, fmax(most, 1));
    const double first = ceil(scale->low / step - 1e-6);
    const double count = floor(scale->high / step + 1e-6) - first + 1;
    return (Ticks){first * step, step, scale->bare || !(count < most + 3) ? 0 : (int)count};
}

static void write_tick(Svg *svg, SvgPoint at, SvgText style, const Scale *scale, double value) {
    const NumberText number = number_text(value, PLACES_EXACT);
    svg_text(svg, at.x, at.y, style, scale->words ? scale->words[lround(value)] : number.text);
}

static void draw_x_axis(Svg *svg, const Plot *plot) {
    const Scale *scale = &plot->x;
    const double bottom = plot->box.y + plot->box.height;
    Ticks ticks = find_ticks(scale, plot->box.width / 56);
    const double widest =
        svg_text_width(number_text(ticks.first + ticks.step, PLACES_EXACT).text) + 3 * TICK_GAP;
    ticks = find_ticks(scale, plot->box.width / fmax(widest, 56));
    const SvgText style = {.anchor = SVG_MIDDLE,
                           .faint = true,
                           .room = scale->words ? plot->box.width / fmax(ticks.count, 1) : 0};
    for (int index = 0; index < ticks.count; index++) {
        const double value = ticks.first + index * ticks.step;
        const double x = plot_x(plot, value);
        svg_line(svg, (SvgPoint){x, plot->box.y}, (SvgPoint){x, bottom}, SVG_GRID, false);
        svg_line(svg, (SvgPoint){x, bottom}, (SvgPoint){x, bottom + TICK_LENGTH}, SVG_FAINT_INK,
                 false);
        write_tick(svg, (SvgPoint){x, bottom + 14}, style, scale, value);
    }
    if (scale->label) {
        svg_text(svg, plot->box.x + plot->box.width / 2, bottom + 33,
                 (SvgText){.anchor = SVG_MIDDLE, .room = plot->box.width}, scale->label);
    }
}

static void draw_y_axis(Svg *svg, const Plot *plot) {
    const Scale *scale = &plot->y;
    const double left = plot->box.x;
    const double label_x = 18;
    const Ticks ticks = find_ticks(scale, plot->box.height / (scale->words ? 14 : 32));
    const double room = left - TICK_GAP - (scale->label ? label_x + TICK_GAP : TICK_GAP);
    const SvgText style = {.anchor = SVG_END, .faint = true, .room = scale->words ? room : 0};
    for (int index = 0; index < ticks.count; index++) {
        const double value = ticks.first + index * ticks.step;
        const double y = plot_y(plot, value);
        svg_line(svg, (SvgPoint){left, y}, (SvgPoint){left + plot->box.width, y}, SVG_GRID, false);
        svg_line(svg, (SvgPoint){left - TICK_LENGTH, y}, (SvgPoint){left, y}, SVG_FAINT_INK, false);
        write_tick(svg, (SvgPoint){left - TICK_GAP, y}, style, scale, value);
    }
    if (scale->label) {
        svg_text(svg, label_x, plot->box.y + plot->box.height / 2,
                 (SvgText){.anchor = SVG_MIDDLE, .upright = true, .room = plot->box.height},
                 scale->label);
    }
}

void plot_draw(Svg *svg, const Plot *plot) {
    draw_x_axis(svg, plot);
    draw_y_axis(svg, plot);
    svg_frame(svg, plot->box);
}

/* Where the entry goes, from the corner, given where the one before it ended. */
static SvgPoint place_entry(const LegendEntry *entry, SvgPoint *end, double width) {
    const double size = SAMPLE_WIDTH + TICK_GAP + fmin(svg_text_width(entry->name), LONGEST_ENTRY);
    const SvgPoint start =
        end->x > 0 && end->x + size > width ? (SvgPoint){0, end->y + SVG_LINE_HEIGHT} : *end;
    *end = (SvgPoint){start.x + size + ENTRY_GAP, start.y};
    return start;
}

double legend_height(const LegendEntry *entries, int count, double width) {
    SvgPoint end = {0, 0};
    for (int index = 0; index < count; index++) {
        place_entry(&entries[index], &end, width);
    }
    return count > 0 ? end.y + SVG_LINE_HEIGHT : 0;
}

void legend_draw(Svg *svg, const LegendEntry *entries, int count, SvgPoint corner, double width) {
    SvgPoint end = {0, 0};
    for (const LegendEntry *entry = entries; entry < entries + count; entry++) {
        const SvgPoint start = place_entry(entry, &end, width);
        const double x = corner.x + start.x;
        const double y = corner.y + start.y + SVG_LINE_HEIGHT / 2.0;
        if (entry->line) {
            svg_curve(svg, (const SvgPoint[]){{x, y}, {x + SAMPLE_WIDTH, y}}, 2, entry->series);
        } else {
            const SvgBox sample = {x, y - SAMPLE_HEIGHT / 2.0, SAMPLE_WIDTH, SAMPLE_HEIGHT};
            svg_fill_box(svg, sample, entry->series, NULL);
        }
        svg_text(svg, x + SAMPLE_WIDTH + TICK_GAP, y, (SvgText){.room = LONGEST_ENTRY},
                 entry->name);
    }
}
