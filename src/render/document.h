/* The document model: what a result says to a reader, in no particular format.
 *
 * A renderer adds blocks to a Document in reading order, and says only what each one means. The
 * document's writer prints each block as it is added, so nothing is held but the table in hand.
 * Every text here may be a user's own: it is the writer that escapes it. */
#ifndef RENDER_DOCUMENT_H
#define RENDER_DOCUMENT_H

#include "search/sentences.h"
#include "suite/decisions.h"

/* Emphasis. A writer shows it as it can, or not at all, so no meaning may rest on it alone. */
typedef enum {
    COLOUR_NONE,
    COLOUR_BOLD,
    COLOUR_DIM,
    COLOUR_RED,
    COLOUR_GREEN,
    COLOUR_YELLOW,
    COLOUR_BLUE,
    COLOUR_MAGENTA,
    COLOUR_CYAN,
} Colour;

enum { SPACES_A_LEVEL = 2, WIDE_PAGE = 120 };

typedef struct {
    Span text; /* terminated */
    Colour colour;
    bool plain; /* printable ASCII, whose width is its length */
    /* A row of a tree: after `gutter` bytes, the text has SPACES_A_LEVEL spaces for each level of
     * `depth`. A format that drops spaces must indent it some other way. */
    unsigned char gutter;
    unsigned short depth;
} TableCell;

typedef struct {
    Arena *arena;
    int column_count;
    TableCell *cells; /* row after row, from the headings */
    int cell_count, capacity;
    bool *right_aligned; /* for each column */
    bool wraps;          /* the last column is prose, which may be folded */
    bool fits_page;      /* any column may be folded, so that no line is past WIDE_PAGE */
    bool headless;       /* the rows explain themselves, so the headings may be left out */
} Table;

/* With NULL for `headings`, the first cells added are the headings. */
Table table_make(Arena *arena, const char *const *headings, int column_count);
/* Copies the text into the next cell. NULL is empty. */
void table_add(Table *table, Colour colour, const char *text);
/* The same for a row of a tree. `gutter` is a short mark that stays at the left edge. */
void table_add_nested(Table *table, Colour colour, const char *gutter, int depth, const char *text);
/* Fills what `texts` leaves of the row with empty cells. */
void table_add_row(Table *table, Colour colour, const char *const *texts, int count);

#define TABLE_TEXTS(...)                                                                           \
    (const char *const[]){__VA_ARGS__},                                                            \
        (int)(sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))
#define TABLE_MAKE(arena, ...) table_make(arena, TABLE_TEXTS(__VA_ARGS__))
#define TABLE_ROW(table, colour, ...) table_add_row(table, colour, TABLE_TEXTS(__VA_ARGS__))

/* Not counting the headings. */
static inline int table_row_count(const Table *table) {
    return table->cell_count / table->column_count - 1;
}

/* Row 0 is the headings. */
static inline const TableCell *table_cell(const Table *table, int row, int column) {
    return &table->cells[(ptrdiff_t)row * table->column_count + column];
}

/* Each comment names the members of DocumentBlock that the kind uses, besides `colour`. */
typedef enum {
    BLOCK_HEADING,        /* `text` names a result; `outcome`, or NULL, sums it up */
    BLOCK_SUBHEADING,     /* `text` starts a part, which may hold any blocks */
    BLOCK_TITLE,          /* `text` starts one finding, which holds only details and code */
    BLOCK_PARAGRAPH,      /* `text` */
    BLOCK_LONG_PARAGRAPH, /* `text`, which is folded where lines do not fold by themselves */
    BLOCK_LIST,           /* `items`, each after `text`: a plain word, which needs no escaping */
    BLOCK_TABLE,          /* `table` */
    BLOCK_CHART,          /* `table`, whose cells make a picture only in a fixed-width font */
    BLOCK_VERBATIM,       /* `lines` for a fixed-width font, with no control characters; `runs` */
    /* The rest belong to the block before them. */
    BLOCK_LINE,       /* `text` goes on with the paragraph, on a new line */
    BLOCK_POSTSCRIPT, /* `text` is a last word, but no part of the paragraph or table */
    BLOCK_DETAIL,     /* `text` is a paragraph under a title */
    BLOCK_CODE,       /* `text` is one line to be copied, under a title */
    BLOCK_PICTURE,    /* `text` is SVG, and `number` is unique in the page; it may be left out */
} BlockKind;

static inline bool block_is_attached(BlockKind kind) {
    return kind >= BLOCK_LINE;
}

typedef struct {
    size_t start, end; /* bytes of `lines` */
    Colour colour;
} ColourRun;

typedef struct {
    BlockKind kind;
    Colour colour;
    const char *text, *outcome;
    Sentences items;
    const Table *table;
    Span lines;
    const ColourRun *runs; /* in order, and not overlapping */
    int run_count;
    int number;
    bool is_first; /* of its document; document_add sets it */
} DocumentBlock;

/* A format of documents is one such function. `coloured` allows a terminal's escapes. */
typedef void BlockWriter(const DocumentBlock *block, bool coloured, Buffer *output);

BlockWriter text_write_block;
BlockWriter markdown_write_block;

/* How much of a long result to show. All zero is all of it, as a golden holds it. */
typedef struct {
    bool is_brief;      /* cut what would not fit on a screen */
    const bool *wanted; /* NULL; or for each node, that a decision is to be shown only as it bears
                           on that */
    const char *target; /* of those nodes: one id, or NULL for all */
    const char *advice; /* on how to see more of a decision, or NULL */
} Detail;

/* Rows that are shown whole even in brief. */
enum { SCREENFUL = 40 };

typedef struct {
    BlockWriter *write;
    Buffer *output;
    Arena *arena; /* for whatever the renderer needs until the document ends */
    bool coloured;
    MarkedBlocks *marked; /* takes the marks of document_mark; or NULL */
    Detail detail;
    int block_count; /* so far, not counting attached blocks */
} Document;

void document_add(Document *document, DocumentBlock block);

/* Short ways to call document_add. Each adds nothing for a NULL text, no items or no rows. */
void document_heading(Document *document, const char *name, const char *outcome);
void document_text(Document *document, BlockKind kind, Colour colour, const char *text);
void document_paragraph(Document *document, Colour colour, const char *text);
void document_list(Document *document, const char *label, Sentences items);
void document_table(Document *document, const Table *table);
void document_verbatim(Document *document, Span lines);

/* Says that the next block states decisions, so that `test` tells a change in it from a change of
 * wording. `table` is that block, if the mark finds it by its headings, and otherwise NULL. Mark a
 * table even if it has no rows, since the golden's may have some. */
void document_mark(Document *document, const DecisionMark *mark, const Table *table);

/* For blocks that are ready before those that precede them: they go to a part, which keeps them in
 * `store`, until document_append adds them and releases it. */
Document document_part(const Document *document, Buffer *store);
void document_append(Document *document, Document *part);

/* For what only a terminal shows, such as the report of `test`. Users' text is made visible. */
void terminal_text(Buffer *output, bool coloured, Colour colour, const char *text);
void terminal_line(Buffer *output, bool coloured, Colour colour, const char *text);
/* Around text that is written some other way. */
void colour_begin(Buffer *output, bool coloured, Colour colour);
void colour_end(Buffer *output, bool coloured, Colour colour);
/* The bytes of the most whole words that fit in `room` columns, and of at least one. */
size_t first_line_length(Span text, size_t room);
/* Columns aligned with spaces. */
void text_write_table(const Table *table, bool coloured, Buffer *output);

#endif
