#include "render/html/html.h"

#include "render/escape.h"
#include "render/line_diff.h"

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

/* The classes of shell.css. */
static const char *colour_class(Colour colour) {
    static const char *const classes[COLOUR_CYAN + 1] = {[COLOUR_BOLD] = "verdict",
                                                         [COLOUR_DIM] = "note",
                                                         [COLOUR_RED] = "fault",
                                                         [COLOUR_GREEN] = "success"};
    return classes[colour];
}

/* A browser drops the spaces that indent a row of a tree, so its depth is a style. */
static void write_cell(Buffer *output, const TableCell *cell) {
    const char *kind = colour_class(cell->colour);
    BUFFER_JOIN(output, "<td", kind ? " class=\"" : "", kind ? kind : "", kind ? "\"" : "");
    if (cell->depth > 0) {
        buffer_format(output, " style=\"padding-left:%dem\"", cell->depth);
    }
    buffer_character(output, '>');
    escape_xml(output, cell->text.start);
    buffer_text(output, "</td>");
}

static void write_table(Buffer *output, const Table *table) {
    buffer_text(output, "<div class=\"scrolls\"><table><thead><tr>");
    for (int column = 0; column < table->column_count; column++) {
        html_element(output, "th", NULL, table_cell(table, 0, column)->text.start);
    }
    buffer_text(output, "</tr></thead>\n");
    for (int row = 1; row <= table_row_count(table); row++) {
        buffer_text(output, "<tr>");
        for (int column = 0; column < table->column_count; column++) {
            write_cell(output, table_cell(table, row, column));
        }
        buffer_text(output, "</tr>\n");
    }
    buffer_text(output, "</table></div>");
}

static void write_chart(Buffer *output, const Table *table) {
    Buffer text = tool_buffer();
    text_write_table(table, false, &text);
    write_verbatim(output, span_of(buffer_string(&text)));
    buffer_release(&text);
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
        html_element(output, "p", colour_class(block->colour), block->text);
        break;
    case BLOCK_CODE:
        html_element(output, "p", "code", block->text);
        break;
    case BLOCK_LIST:
        for (int index = 0; index < block->items.count; index++) {
            BUFFER_JOIN(output, "<p class=\"note\">", block->text, ": ");
            escape_xml(output, block->items.items[index]);
            buffer_text(output, "</p>");
        }
        break;
    case BLOCK_TABLE:
        write_table(output, block->table);
        break;
    case BLOCK_CHART:
        write_chart(output, block->table);
        break;
    case BLOCK_VERBATIM:
        write_verbatim(output, block->lines);
        break;
    case BLOCK_PICTURE:
        write_picture(output, block->text, block->number);
        break;
    }
}

const Format html_format = {"html", NULL, FORMAT_MARKUP, write_block};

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

/* Of the equal lines from `first` on, it writes those near a change. Gives the line after them. */
static int write_equal_lines(Buffer *output, const LineDiff *diff, int first) {
    enum { CONTEXT = 3, FEWEST_FOLDED = 6 };
    int end = first;
    while (end < diff->count && diff->lines[end].change == LINE_SAME) {
        end++;
    }
    const int folded = end - first - 2 * CONTEXT;
    for (int line = first; line < end; line++) {
        if (folded >= FEWEST_FOLDED && line == first + CONTEXT) {
            buffer_format(output, "<i>%d lines that are the same</i>\n", folded);
            line += folded;
        }
        write_diff_line(output, &diff->lines[line]);
    }
    return end;
}

static void write_side(Buffer *output, const LineDiff *diff, LineChange side) {
    for (int left = 0, right = 0;;) {
        const DiffLine *removed = take_change(diff, &left, LINE_REMOVED);
        const DiffLine *added = take_change(diff, &right, LINE_ADDED);
        if (removed || added) {
            write_diff_line(output, side == LINE_REMOVED ? removed : added);
        } else if (left < diff->count) {
            right = left = write_equal_lines(output, diff, left);
        } else {
            return;
        }
    }
}

/* A browser drops the first line feed of a <pre>, which must not be one of the text's. */
void html_side_by_side(Buffer *output, Span expected, Span actual, Arena *arena) {
    const LineDiff diff = line_diff(expected, actual, arena);
    buffer_text(output, "<div class=\"diff\"><div><h3>Expected</h3><pre class=\"expected\">\n");
    write_side(output, &diff, LINE_REMOVED);
    buffer_text(output, "</pre></div><div><h3>Actual</h3><pre class=\"actual\">\n");
    write_side(output, &diff, LINE_ADDED);
    buffer_text(output, "</pre></div></div>");
}

void html_badge(Buffer *output, Mood mood, const char *text) {
    html_element(output, "mark", mood_names[mood], text);
}

static void append_id_part(Buffer *id, const char *text) {
    for (; *text; text++) {
        const bool is_letter = (*text | ' ') >= 'a' && (*text | ' ') <= 'z';
        if (is_letter || is_digit(*text) || strchr("-._/", *text)) {
            buffer_character(id, *text);
        } else if (*text == ' ') {
            buffer_character(id, '+');
        } else {
            buffer_format(id, "%%%02X", (unsigned char)*text);
        }
    }
}

const char *html_id(const char *kind, const char *path, const char *name, Arena *arena) {
    Buffer id = tool_buffer();
    BUFFER_JOIN(&id, kind, "=");
    append_id_part(&id, path);
    if (name) {
        buffer_character(&id, ':');
        append_id_part(&id, name);
    }
    return buffer_finish(&id, arena);
}

void html_link(Buffer *output, const char *id, const char *text) {
    BUFFER_JOIN(output, "<a href=\"#", id, "\">");
    escape_xml(output, text);
    buffer_text(output, "</a>");
}

/* In JSON a "<" can only be inside a string. Without any, nothing can end the element. */
void html_data(Buffer *output, const char *id, Span json) {
    BUFFER_JOIN(output, "<script type=\"application/json\" id=\"", id, "\">");
    for (const char *end = json.start + json.length, *start = json.start; start < end;) {
        const char *bracket = memchr(start, '<', (size_t)(end - start));
        buffer_append(output, start, (size_t)((bracket ? bracket : end) - start));
        buffer_text(output, bracket ? "\\u003c" : "");
        start = bracket ? bracket + 1 : end;
    }
    buffer_text(output, "</script>\n");
}

static void write_entry_attributes(Buffer *output, const HtmlEntry *entry) {
    const char *const words[] = {entry->name, entry->outcome, entry->place, entry->words};
    BUFFER_JOIN(output, " class=\"entry\" id=\"", entry->id, "\" data-badge=\"", entry->badge,
                "\" data-words=\"");
    for (int index = 0; index < COUNT_OF(words); index++) {
        escape_xml(output, words[index] ? words[index] : "");
        buffer_character(output, ' ');
    }
    buffer_character(output, '"');
    if (entry->case_id) {
        BUFFER_JOIN(output, " data-case=\"", entry->case_id, "\"");
    }
    buffer_text(output, entry->open ? " open" : "");
}

void html_entry_begin(HtmlList *list, HtmlEntry entry) {
    Buffer *output = &list->html;
    list->defers |= list->count >= FIRST_SHOWN;
    buffer_text(output, list->defers ? "<script type=\"text/plain\"" : "<details");
    write_entry_attributes(output, &entry);
    buffer_text(output, "><summary>");
    html_element(output, "b", NULL, entry.name);
    html_element(output, "span", NULL, entry.outcome ? entry.outcome : "");
    buffer_text(output, "<small>");
    html_link(output, entry.id, entry.place ? entry.place : "link");
    buffer_text(output, "</small>");
    html_badge(output, entry.mood, entry.badge);
    buffer_text(output, "</summary><div class=\"body\">");
}

void html_entry_end(HtmlList *list) {
    buffer_text(&list->html, list->defers ? "</div></script>\n" : "</div></details>\n");
    list->count++;
}

void html_list_write(const HtmlList *list, Buffer *output) {
    buffer_text(output, "<div class=\"entries\">");
    buffer_append(output, list->html.bytes, list->html.length);
    buffer_text(output, "</div>");
}
