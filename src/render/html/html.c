#include "render/html/html.h"

#include "render/escape.h"
#include "render/line_diff.h"

enum { FIRST_SHOWN = 24 };

static const char *const mood_names[] = {"plain", "good", "warning", "bad"};

void html_element(Buffer *output, const char *tag, const char *kind, const char *text) {
    BUFFER_JOIN(output, "<", tag, kind ? " class=\"" : "", kind ? kind : "", kind ? "\">" : ">");
    escape_xml(output, text);
    BUFFER_JOIN(output, "</", tag, ">");
}

static void write_verbatim(Buffer *output, Span text) {
    buffer_text(output, "<pre>");
    escape_xml_lines(output, text);
    buffer_text(output, "</pre>");
}

static void write_table(Buffer *output, const Table *table) {

    buffer_text(output, "<div class=\"scrolls\"><table>");
    for (int cell = 0; cell < table->cell_count; cell++) {
        const int column = cell % table->column_count;
        buffer_text(output, column == 0 ? "<tr>" : "");
        html_element(output, cell < table->column_count ? "th" : "td", NULL,
                     table->cells[cell].text.start);
        buffer_text(output, column + 1 == table->column_count ? "</tr>\n" : "");
    }
    buffer_text(output, "</table></div>");
}

static bool ends_with(const Buffer *output, const char *ending) {
    const size_t length = strlen(ending);
    return memcmp(output->bytes + output->length - length, ending, length) == 0;
}

/* Makes the picture's ids its own. Users' text has no bare quote, so the two endings can only be an
 * id and a use of one. */
static void write_picture(Buffer *output, const char *svg, int number) {
    buffer_text(output, "<figure>");
    for (; *svg; svg++) {
        buffer_character(output, *svg);
        if (ends_with(output, " id=\"") || ends_with(output, "\"url(#")) {
            buffer_format(output, "picture%d-", number);
        }
    }
    buffer_text(output, "</figure>");
}

/* The classes of page.css. */
static const char *paragraph_class(Colour colour) {
    switch (colour) {
    case COLOUR_BOLD:
        return "verdict";
    case COLOUR_DIM:
        return "note";
    case COLOUR_RED:
        return "fault";
    default:
        return NULL;
    }
}

/* Blocks stand inside an entry, whose own line gives the outcome, so every heading is an <h3>. */
static void write_block(const DocumentBlock *block, bool coloured, Buffer *output) {
    (void)coloured;
    switch (block->kind) {
    case BLOCK_HEADING:
    case BLOCK_SUBHEADING:
    case BLOCK_TITLE:
        html_element(output, "h3", NULL, block->text);
        break;
    case BLOCK_PARAGRAPH:
    case BLOCK_LONG_PARAGRAPH:
    case BLOCK_LINE:
    case BLOCK_POSTSCRIPT:
    case BLOCK_DETAIL:
    case BLOCK_CODE:
        html_element(output, "p", paragraph_class(block->colour), block->text);
        break;
    case BLOCK_LIST:
        for (int index = 0; index < block->items.count; index++) {
            html_element(output, "p", "note", block->items.items[index]);
        }
        break;
    case BLOCK_TABLE:
    case BLOCK_CHART:
        write_table(output, block->table);
        break;
    case BLOCK_VERBATIM:
        write_verbatim(output, block->lines);
        break;
    case BLOCK_PICTURE:
        write_picture(output, block->text, block->number);
        break;
    }
}

Document html_document(Buffer *output) {
    return (Document){write_block, .output = output};
}

/* NULL is an empty line, opposite one that only the other side has. */
static void write_diff_line(Buffer *output, const DiffLine *line) {
    const bool differs = line && line->change != LINE_SAME;
    buffer_text(output, differs ? "<em>" : "");
    if (line) {
        escape_xml_lines(output, line->text);
    }
    buffer_text(output, differs ? "\n</em>" : "\n");
}

/* The next line of one side, unless the run of changes has no more of them. */
static const DiffLine *take_change(const LineDiff *diff, int *next, LineChange side) {
    while (*next < diff->count && diff->lines[*next].change != LINE_SAME) {
        const DiffLine *line = &diff->lines[(*next)++];
        if (line->change == side) {
            return line;
        }
    }
    return NULL;
}

static void write_side(Buffer *output, const LineDiff *diff, LineChange side) {
    for (int left = 0, right = 0;;) {
        const DiffLine *removed = take_change(diff, &left, LINE_REMOVED);
        const DiffLine *added = take_change(diff, &right, LINE_ADDED);
        if (removed || added) {
            write_diff_line(output, side == LINE_REMOVED ? removed : added);
        } else if (left < diff->count) {
            write_diff_line(output, &diff->lines[left]);
            right = ++left;
        } else {
            return;
        }
    }
}

/* A browser drops the first line feed of a <pre>, which must not be one of the text's. */
void html_side_by_side(Buffer *output, Span expected, Span actual, Arena *arena) {
    const LineDiff diff = line_diff(expected, actual, arena);
    buffer_text(output,
                "<div class=\"diff\"><h3>Expected</h3><h3>Actual</h3><pre class=\"expected\">\n");
    write_side(output, &diff, LINE_REMOVED);
    buffer_text(output, "</pre><pre class=\"actual\">\n");
    write_side(output, &diff, LINE_ADDED);
    buffer_text(output, "</pre></div>");
}

void html_badge(Buffer *output, Mood mood, const char *text) {
    html_element(output, "mark", mood_names[mood], text);
}

void html_entry_begin(HtmlList *list, HtmlEntry entry) {
    Buffer *output = &list->html;
    BUFFER_JOIN(output, list->count == FIRST_SHOWN ? "<script type=\"text/plain\">" : "",
                "<details class=\"entry\"", entry.open ? " open" : "", "><summary>");
    html_element(output, "b", NULL, entry.name);
    html_element(output, "span", NULL, entry.outcome ? entry.outcome : "");
    html_element(output, "small", NULL, entry.place ? entry.place : "");
    html_badge(output, entry.mood, entry.badge);
    buffer_text(output, "</summary><div class=\"body\">");
}

void html_entry_end(HtmlList *list) {
    buffer_text(&list->html, "</div></details>\n");
    list->count++;
}

void html_list_write(const HtmlList *list, Buffer *output) {
    buffer_text(output, "<div class=\"entries\">\n");
    buffer_append(output, list->html.bytes, list->html.length);
    BUFFER_JOIN(output, list->count > FIRST_SHOWN ? "</script>" : "", "</div>");
}
