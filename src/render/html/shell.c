/* What surrounds the body of every page. */
#include "platform/embed.h"
#include "render/html/html.h"
#include "render/svg.h"

EMBED(shell_style, "src/render/html/shell.css");
EMBED(shell_script, "src/render/html/shell.js");

/* Pictures take the page's colours in place of their own. */
#define RECOLOUR(colour, variable)                                                                 \
    "[fill=\"" colour "\"] { fill: var(" variable "); } [stroke=\"" colour                         \
    "\"] { stroke: var(" variable "); }\n"

static const char picture_style[] =
    RECOLOUR(SVG_PAPER, "--card") RECOLOUR(SVG_INK, "--ink") RECOLOUR(SVG_FAINT_INK, "--faint")
        RECOLOUR(SVG_GRID, "--line") RECOLOUR(SVG_FAULT_INK, "--bad");

/* The policy has the browser refuse every request, so a page cannot reach a file or a network. */
void html_page_begin(Buffer *output, const char *title, const char *style) {
    buffer_text(output,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    html_element(output, "title", NULL, title);
    BUFFER_JOIN(output, "\n<style>\n", shell_style, picture_style, style,
                "</style>\n</head>\n<body>\n");
}

void html_page_end(Buffer *output, const char *script) {
    BUFFER_JOIN(output, "<script>\n", shell_script, script, "</script>\n</body>\n</html>\n");
}

void html_write_colours(JsonWriter *json) {
    json_begin_array(json, "colours");
    for (int series = 0; series < SERIES_COLOURS; series++) {
        json_write_text(json, NULL, series_colour(series));
    }
    json_end_array(json);
}
