/* The formats of output, and the one place that chooses how a result is written in each. */
#ifndef RENDER_FORMAT_H
#define RENDER_FORMAT_H

#include "base/json.h"
#include "render/document.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MARKUP, /* any format of documents but text, such as Markdown */
    FORMAT_SVG,
    FORMAT_PAGE,   /* HTML with scripts of its own, which is no mere document */
    FORMAT_SOURCE, /* a programming language */
} FormatKind;

typedef struct {
    const char *name, *alias; /* either serves for --format and as an extension; no alias is NULL */
    FormatKind kind;
    BlockWriter *write; /* NULL unless it is a format of documents */
} Format;

/* In the order that --help lists them. The first is text. */
extern const Format formats[];
extern const int format_count;
#define TEXT_FORMAT (&formats[0])

/* NULL if there is none of that name. */
const Format *format_find(const char *name);

/* Where a result goes, and how it is to look. */
typedef struct {
    const Format *format;
    Buffer *text;
    Arena *arena; /* for whatever rendering needs */
    bool coloured;
    MarkedBlocks *marked; /* takes a document's marks; or NULL */
    Detail detail;
    /* Or NULL. It writes out `text` in the course of a long CSV, and gives false to stop. */
    bool (*flush)(void *context);
    void *context;
    bool is_narrow; /* a case's picture is to fit on a phone */
} Output;

/* A golden holds what was decided, and not what is made of that, such as the faults of a run. */
static inline bool output_is_golden(const Output *output) {
    return output->marked != NULL;
}

/* The ways to write one type of result. Those that its command does not offer are NULL. */
typedef struct {
    void (*document)(const void *result, Document *document);
    void (*json)(const void *result, const Output *output);
    void (*csv)(const void *result, const Output *output);
    void (*svg)(const void *result, const Output *output);
    /* Text, for a result that has no document, or whose text is not its document's. */
    void (*terminal)(const void *result, const Output *output);
} Renderer;

void render(const Renderer *renderer, const void *result, const Output *output);

/* Around the members of a JSON object that ends its line. `broken_levels` is as in JsonWriter. */
JsonWriter output_begin_json(const Output *output, int broken_levels);
void output_end_json(JsonWriter *writer);

/* Ends a row of CSV. False if there is no point in writing more. */
bool output_end_row(const Output *output);
/* For CSV that is written a row at a time. No number comes out in a form that reads as thousands.
 */
void csv_write_cell(Buffer *output, const char *text);
void csv_write_table(const Table *table, Buffer *output);

#endif
