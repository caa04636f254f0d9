#include "render/coverage_report.h"

static const struct {
    const char *key, *words;
} parts[COVERAGE_PART_COUNT] = {{"actions", "actions"},
                                {"rules", "rule outcomes"},
                                {"exclusions", "exclusions"},
                                {"sides", "boundary sides"},
                                {"transitions", "transitions"}};

static void write_json(const Coverage *coverage, JsonWriter *writer) {
    json_begin_object(writer, NULL);
    json_write_text(writer, "model", coverage->model->model.source.name);
    for (CoveragePart part = 0; part < COVERAGE_PART_COUNT; part++) {
        const CoverageList *list = &coverage->parts[part];
        json_begin_object(writer, parts[part].key);
        json_write_number(writer, "reached", list->reached);
        json_begin_array(writer, "missed");
        for (int index = 0; index < list->missed_count; index++) {
            json_write_text(writer, NULL, list->missed[index]);
        }
        json_end_array(writer);
        json_end_object(writer);
    }
    json_write_number(writer, "skipped", coverage->skipped);
    json_end_object(writer);
}

static void write_list(const CoverageList *list, const char *words, Style style, Buffer *output,
                       Arena *arena) {
    const bool whole = list->missed_count == 0;
    render_line(output, style, whole ? COLOUR_NONE : COLOUR_YELLOW,
                arena_format(arena, "  %d of %d %s%s", list->reached,
                             list->reached + list->missed_count, words,
                             whole ? "" : "; no case reaches:"));
    for (int index = 0; index < list->missed_count; index++) {
        buffer_text(output, "    ");
        render_line(output, style, COLOUR_NONE, list->missed[index]);
    }
}

static void write_text(const Coverage *coverage, Style style, Buffer *output, Arena *arena) {
    render_line(output, style, COLOUR_BOLD,
                arena_format(arena, "Coverage of %s", coverage->model->model.source.name));
    for (CoveragePart part = 0; part < COVERAGE_PART_COUNT; part++) {
        const CoverageList *list = &coverage->parts[part];
        if (list->reached + list->missed_count > 0) {
            write_list(list, parts[part].words, style, output, arena);
        }
    }
    if (coverage->skipped > 0) {
        buffer_format(output, "  Not counted: %d sweep%s or decision%s among over %d targets.\n",
                      coverage->skipped, plural(coverage->skipped), plural(coverage->skipped),
                      COVERAGE_LIST_LIMIT);
    }
    buffer_character(output, '\n');
}

void coverage_write(const Coverage *coverages, int count, Style style, Buffer *output,
                    Arena *arena) {
    for (int index = 0; index < count; index++) {
        write_text(&coverages[index], style, output, arena);
    }
}

void coverage_write_json(const Coverage *coverages, int count, JsonWriter *writer) {
    json_begin_array(writer, "coverage");
    for (int index = 0; index < count; index++) {
        write_json(&coverages[index], writer);
    }
    json_end_array(writer);
}
