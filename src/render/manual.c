/* Lines of text and of inline macros gather in a paragraph. A block macro, such as the next item of
 * a list, folds that paragraph at the current indent, and then changes the indent. */
#include "render/manual.h"

#include "render/document.h"
#include "scenario/lines.h"

#include <assert.h>

enum { PAGE_COLUMNS = 79, BODY_INDENT = 2, ITEM_INDENT = 4, DEEPEST_LIST = 8 };

/* ---- Words and inline macros ---- */

static const struct {
    const char *written, *shown;
} escapes[] = {{"\\&", ""}, {"\\e", "\\"}, {"\\-", "-"}, {"\\(ga", "`"}, {"\\(:O", "\xC3\x96"}};

static void append_unescaped(Buffer *output, Span text) {
    while (text.length > 0) {
        Span shown = {text.start, 1};
        size_t taken = 1;
        for (int index = 0; *text.start == '\\' && index < COUNT_OF(escapes); index++) {
            if (span_starts_with(text, escapes[index].written)) {
                shown = span_of(escapes[index].shown);
                taken = strlen(escapes[index].written);
            }
        }
        buffer_append(output, shown.start, shown.length);
        text = (Span){text.start + taken, text.length - taken};
    }
}

typedef struct {
    Span text;
    bool is_quoted; /* so it is neither a macro nor punctuation */
} Word;

typedef struct {
    Word *items;
    int count;
} Words;

static Words split_words(Span line, Arena *arena) {
    Words words = {0};
    const char *next = arena_copy_text(arena, line.start, line.length);
    while (*(next += strspn(next, " "))) {
        const bool is_quoted = *next == '"';
        next += is_quoted;
        const Span text = {next, strcspn(next, is_quoted ? "\"" : " ")};
        next += text.length + (is_quoted && next[text.length] == '"');
        *TOOL_PUSH(arena, words.items, words.count) = (Word){text, is_quoted};
    }
    return words;
}

static bool word_is(Word word, const char *macro) {
    return !word.is_quoted && span_equals(word.text, span_of(macro));
}

static bool is_among(Word word, const char *marks) {
    return !word.is_quoted && word.text.length == 1 && strchr(marks, word.text.start[0]);
}

static bool is_closing(Word word) {
    return is_among(word, ".,:;)]?!");
}

typedef enum {
    STYLE_WORDS,     /* its words, up to the next macro or punctuation */
    STYLE_CALL,      /* the same, with the others in brackets after the first */
    STYLE_ENCLOSURE, /* the rest of the line, macros and all */
} MacroStyle;

typedef struct {
    const char *names;
    MacroStyle style;
    const char *opening, *between, *closing;
} Macro;

static const Macro macros[] = {
    {"No Ar Cm Dv Em Ev Fa Ic Li Nm Pa Sx Sy Va Vt", STYLE_WORDS, "", " ", ""},
    {"Fl", STYLE_WORDS, "-", " -", ""},
    {"In", STYLE_WORDS, "#include <", "", ">"},
    {"Fn Xr", STYLE_CALL, "", ", ", ")"},
    {"Dq", STYLE_ENCLOSURE, "\"", "", "\""},
    {"Ql", STYLE_ENCLOSURE, "'", "", "'"},
    {"Op", STYLE_ENCLOSURE, "[", "", "]"},
    {"Pq", STYLE_ENCLOSURE, "(", "", ")"},
    {"Nd", STYLE_ENCLOSURE, "- ", "", ""},
};

static const Macro *const PLAIN_WORDS = &macros[0];

static const Macro *find_macro(Word word) {
    for (int index = 0; word.text.length == 2 && !word.is_quoted && index < COUNT_OF(macros);
         index++) {
        if (strstr(macros[index].names, (char[]){word.text.start[0], word.text.start[1], '\0'}) &&
            word.text.start[0] <= 'Z') {
            return &macros[index];
        }
    }
    return NULL;
}

typedef struct {
    Buffer text;
    bool joins; /* no space goes before the next word */
} Prose;

static void begin_word(Prose *prose) {
    if (prose->text.length > 0 && !prose->joins) {
        buffer_character(&prose->text, ' ');
    }
    prose->joins = false;
}

static bool is_argument(Word word) {
    return !find_macro(word) && !is_closing(word) && !is_among(word, "([|") && !word_is(word, "Ns");
}

static void add_arguments(Prose *prose, const Macro *macro, Words words) {
    const bool is_call = macro->style == STYLE_CALL;
    begin_word(prose);
    buffer_text(&prose->text, macro->opening);
    for (int index = 0; index < words.count; index++) {
        buffer_text(&prose->text, index > (is_call ? 1 : 0) ? macro->between : "");
        append_unescaped(&prose->text, words.items[index].text);
        buffer_text(&prose->text, is_call && index == 0 ? "(" : "");
    }
    buffer_text(&prose->text, macro->closing);
}

static void add_words(Prose *prose, Words words);

/* It gives how many of the words it took. Punctuation at the end of the line stays outside. */
static int add_enclosed(Prose *prose, const Macro *macro, Words words) {
    while (words.count > 0 && is_closing(words.items[words.count - 1])) {
        words.count--;
    }
    begin_word(prose);
    buffer_text(&prose->text, macro->opening);
    prose->joins = true;
    add_words(prose, words);
    buffer_text(&prose->text, macro->closing);
    return words.count;
}

static void add_words(Prose *prose, Words words) {
    const Macro *current = PLAIN_WORDS;
    for (int at = 0; at < words.count; at++) {
        const Word word = words.items[at];
        const Macro *macro = find_macro(word);
        const Words rest = {words.items + at + 1, words.count - at - 1};
        if (macro && macro->style == STYLE_ENCLOSURE) {
            at += add_enclosed(prose, macro, rest);
        } else if (word_is(word, "Nm") && (rest.count == 0 || !is_argument(rest.items[0]))) {
            add_arguments(prose, PLAIN_WORDS, (Words){&(Word){span_of("npcwhy"), true}, 1});
        } else if (macro || word_is(word, "Ns")) {
            current = macro ? macro : PLAIN_WORDS;
            prose->joins |= !macro;
        } else if (!is_argument(word)) {
            prose->joins |= is_closing(word);
            add_arguments(prose, PLAIN_WORDS, (Words){words.items + at, 1});
            prose->joins = is_among(word, "([");
        } else {
            Words run = {words.items + at, 1};
            for (; at + 1 < words.count && is_argument(words.items[at + 1]); at++) {
                run.count++;
            }
            add_arguments(prose, current, run);
        }
    }
}

static const char *words_text(Words words, Arena *arena) {
    Prose prose = {tool_buffer(), false};
    add_words(&prose, words);
    return buffer_finish(&prose.text, arena);
}

/* ---- Blocks ---- */

typedef enum { LIST_TAG, LIST_NUMBERED, LIST_COLUMNS, LIST_BULLET } ListKind;

typedef struct {
    ListKind kind;
    bool is_compact;
    int count; /* of items so far */
    Table table;
} ItemList;

typedef struct {
    Prose paragraph;
    const char *bullet; /* for the paragraph's first line, or NULL */
    ItemList lists[DEEPEST_LIST];
    int depth;
    bool is_literal, is_synopsis;
    bool wants_gap; /* an empty line before the next one */
    bool coloured;
    Buffer *output;
    Arena arena;
} Page;

static int body_indent(const Page *page) {
    return BODY_INDENT + ITEM_INDENT * page->depth;
}

static void write_line(Page *page, int indent, Colour colour, Span text) {
    buffer_text(page->output, page->wants_gap && page->output->length > 0 ? "\n" : "");
    buffer_format(page->output, "%*s", text.length > 0 ? indent : 0,
                  page->bullet ? page->bullet : "");
    colour_begin(page->output, page->coloured, colour);
    buffer_append(page->output, text.start, text.length);
    colour_end(page->output, page->coloured, colour);
    buffer_character(page->output, '\n');
    page->wants_gap = false;
    page->bullet = NULL;
}

static void write_folded(Page *page, int indent, Colour colour, Span text) {
    while (text.length > 0) {
        const size_t length = first_line_length(text, (size_t)(PAGE_COLUMNS - indent));
        write_line(page, indent, colour, (Span){text.start, length});
        text = span_trim((Span){text.start + length, text.length - length});
    }
}

static void end_paragraph(Page *page) {
    Buffer *text = &page->paragraph.text;
    write_folded(page, body_indent(page), COLOUR_NONE, (Span){text->bytes, text->length});
    text->length = 0;
}

static bool has_word(Words words, const char *wanted) {
    bool found = false;
    for (int index = 0; index < words.count; index++) {
        found |= word_is(words.items[index], wanted);
    }
    return found;
}

static void begin_list(Page *page, Words options) {
    static const char *const kinds[LIST_BULLET] = {"-tag", "-enum", "-column"};
    assert(page->depth < DEEPEST_LIST);
    ItemList list = {LIST_TAG, .is_compact = has_word(options, "-compact")};
    while (list.kind < LIST_BULLET && !has_word(options, kinds[list.kind])) {
        list.kind++;
    }
    page->lists[page->depth++] = list;
    page->wants_gap |= !list.is_compact;
}

/* Its cells are separated by Ta. The first row says how many there are. */
static void add_row(ItemList *list, Words words, Arena *arena) {
    Sentences cells = {0};
    for (int start = 0, end = 0; end <= words.count; end++) {
        if (end == words.count || word_is(words.items[end], "Ta")) {
            sentences_add(&cells, words_text((Words){words.items + start, end - start}, arena),
                          arena);
            start = end + 1;
        }
    }
    if (list->count == 1) {
        list->table = table_make(arena, NULL, cells.count);
    }
    table_add_row(&list->table, COLOUR_NONE, cells.items, cells.count);
}

static void begin_item(Page *page, Words words) {
    ItemList *list = &page->lists[page->depth - 1];
    list->count++;
    if (list->kind == LIST_COLUMNS) {
        add_row(list, words, &page->arena);
        return;
    }
    page->wants_gap |= !list->is_compact;
    if (list->kind == LIST_TAG) {
        write_folded(page, body_indent(page) - ITEM_INDENT, COLOUR_BOLD,
                     span_of(words_text(words, &page->arena)));
    } else {
        page->bullet =
            list->kind == LIST_BULLET ? "- " : arena_format(&page->arena, "%d. ", list->count);
    }
}

static void leave_gap(Page *page, Words words) {
    (void)words;
    page->wants_gap = true;
}

static void end_list(Page *page, Words words) {
    const ItemList *list = &page->lists[--page->depth];
    if (list->kind == LIST_COLUMNS) {
        Buffer table = tool_buffer();
        text_write_table(&list->table, false, &table);
        LineReader lines = lines_from_text((Span){table.bytes, table.length});
        while (lines_next(&lines)) {
            write_line(page, body_indent(page) + BODY_INDENT, COLOUR_NONE, lines.line.text);
        }
        lines_release(&lines);
        buffer_release(&table);
    }
    leave_gap(page, words);
}

static void write_heading(Page *page, Words words) {
    const char *heading = words_text(words, &page->arena);
    page->is_synopsis = strcmp(heading, "SYNOPSIS") == 0;
    page->wants_gap = true;
    write_folded(page, 0, COLOUR_BOLD, span_of(heading));
}

static void switch_literal(Page *page, Words words) {
    page->is_literal = !page->is_literal;
    leave_gap(page, words);
}

static const struct {
    const char *name;
    void (*act)(Page *page, Words words);
} block_macros[] = {
    {"Sh", write_heading}, {"Ss", write_heading}, {"Pp", leave_gap},      {"Bl", begin_list},
    {"It", begin_item},    {"El", end_list},      {"Bd", switch_literal}, {"Ed", switch_literal},
    {"Dd", leave_gap},     {"Dt", leave_gap},     {"Os", leave_gap},
};

static void take_macro_line(Page *page, Words words) {
    for (int index = 0; index < COUNT_OF(block_macros); index++) {
        if (word_is(words.items[0], block_macros[index].name)) {
            end_paragraph(page);
            block_macros[index].act(page, (Words){words.items + 1, words.count - 1});
            return;
        }
    }
    if (page->is_synopsis && word_is(words.items[0], "Nm")) {
        end_paragraph(page);
    }
    add_words(&page->paragraph, words);
}

static void take_line(Page *page, Span line) {
    Buffer *text = &page->paragraph.text;
    if (span_starts_with(line, ".\\\"")) {
        return;
    }
    if (span_starts_with(line, ".")) {
        take_macro_line(page, split_words((Span){line.start + 1, line.length - 1}, &page->arena));
        return;
    }
    begin_word(&page->paragraph);
    append_unescaped(text, line);
    if (page->is_literal) {
        write_line(page, body_indent(page) + BODY_INDENT, COLOUR_NONE,
                   span_of(buffer_string(text)));
        text->length = 0;
    }
}

/* A backslash at its end joins a line to the next. */
static Span read_continued(LineReader *lines, Arena *arena) {
    Span line = lines->line.text;
    while (line.length > 0 && line.start[line.length - 1] == '\\' && lines_next(lines)) {
        Span parts[] = {{line.start, line.length - 1}, lines->line.text};
        line = pieces_join((Pieces){parts, COUNT_OF(parts)}, arena);
    }
    return line;
}

void manual_write(Span source, bool coloured, Buffer *output) {
    Page page = {
        {tool_buffer(), false}, .coloured = coloured, .output = output, .arena = tool_arena()};
    LineReader lines = lines_from_text(source);
    while (lines_next(&lines)) {
        take_line(&page, read_continued(&lines, &page.arena));
    }
    end_paragraph(&page);
    lines_release(&lines);
    buffer_release(&page.paragraph.text);
    arena_release(&page.arena);
}

ManualSections manual_sections(const char *page, Arena *arena) {
    ManualSections sections = {0};
    for (const char *start = page; (start = strstr(start, "\n.S"));) {
        start++;
        if (start[2] != 'h' && start[2] != 's') {
            continue;
        }
        const char *end = strstr(start, "\n.Sh ");
        const char *next = start[2] == 's' ? strstr(start, "\n.Ss ") : NULL;
        end = end ? end : start + strlen(start);
        end = next && next < end ? next : end;
        const char *title = start + strlen(".Sh ");
        const char *heading =
            words_text(split_words((Span){title, strcspn(title, "\r\n")}, arena), arena);
        *TOOL_PUSH(arena, sections.items, sections.count) =
            (ManualSection){heading, {start, (size_t)(end - start)}};
    }
    return sections;
}
