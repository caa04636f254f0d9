#include "render/format.h"

#include "base/names.h"
#include "render/escape.h"
#include "scenario/csv.h"

#include <assert.h>

enum { FLUSH_BYTES = 1 << 16 };

const Format formats[] = {
    {"text", NULL, FORMAT_TEXT, text_write_block},
    {"json", NULL, FORMAT_JSON, NULL},
    {"csv", NULL, FORMAT_CSV, NULL},
    {"md", "markdown", FORMAT_MARKUP, markdown_write_block},
    {"svg", NULL, FORMAT_SVG, NULL},
    {"html", NULL, FORMAT_PAGE, NULL},
    {"cs", "csharp", FORMAT_SOURCE, NULL},
    {"gd", "gdscript", FORMAT_SOURCE, NULL},
    {"mjs", "js", FORMAT_SOURCE, NULL},
    {"lua", NULL, FORMAT_SOURCE, NULL},
    {"h", "c", FORMAT_SOURCE, NULL},
};

const int format_count = COUNT_OF(formats);

const Format *format_find(const char *name) {
    for (const Format *format = formats; format < formats + format_count; format++) {
        if (name_is(name, format->name) || (format->alias && name_is(name, format->alias))) {
            return format;
        }
    }
    return NULL;
}

void render(const Renderer *renderer, const void *result, const Output *output) {
    const Format *format = output->format;
    const bool has_own_text = format->kind == FORMAT_TEXT && renderer->terminal;
    if (format->write && !has_own_text) {
        assert(renderer->document);
        Document document = {format->write,
                             output->text,
                             output->arena,
                             output->coloured,
                             .marked = output->marked,
                             .detail = output->detail};
        renderer->document(result, &document);
        return;
    }
    void (*const writers[])(const void *, const Output *) = {[FORMAT_TEXT] = renderer->terminal,
                                                             [FORMAT_JSON] = renderer->json,
                                                             [FORMAT_CSV] = renderer->csv,
                                                             [FORMAT_SVG] = renderer->svg};
    assert(writers[format->kind]); /* a command refuses the formats that it does not offer */
    writers[format->kind](result, output);
}

JsonWriter output_begin_json(const Output *output, int broken_levels) {
    JsonWriter writer = {.output = output->text, .broken_levels = broken_levels};
    json_begin_object(&writer, NULL);
    return writer;
}

void output_end_json(JsonWriter *writer) {
    json_end_object(writer);
    assert(writer->depth == 0);
    buffer_character(writer->output, '\n');
}

bool output_end_row(const Output *output) {
    buffer_character(output->text, '\n');
    return !output->flush || output->text->length < FLUSH_BYTES || output->flush(output->context);
}

void csv_write_cell(Buffer *output, const char *text) {
    if (!csv_append_unambiguous(output, text)) {
        escape_csv(output, text);
    }
}

void csv_write_table(const Table *table, Buffer *output) {
    for (int row = 0; row <= table_row_count(table); row++) {
        for (int column = 0; column < table->column_count; column++) {
            csv_write_cell(output, table_cell(table, row, column)->text.start);
            buffer_character(output, column + 1 < table->column_count ? ',' : '\n');
        }
    }
}
