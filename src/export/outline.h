/* What a decision needs of the structured program (structure/draft.h), and where that is cut into
 * functions. It does for printed code what structure/terms.h does for the interpreter.
 *
 * Nothing here depends on a value's number in the graph, which varies with the C compiler: operands
 * that commute are put in an order of their own. */
#ifndef EXPORT_OUTLINE_H
#define EXPORT_OUTLINE_H

#include "export/exporter.h"
#include "structure/draft.h"

/* What a slot stands for, where no stage fills it. */
typedef enum {
    MEANS_NOTHING,
    MEANS_VARIABLE, /* an input or a param */
    MEANS_STATE,
    MEANS_EVENT,
    MEANS_PROPOSAL,
    MEANS_INTENT_FIELD,
    MEANS_RESULT, /* of the machine `index`; the part is a Result */
    MEANS_ROW,    /* that a loop is at */
    MEANS_FIELD,  /* of that row, in the list `index` */
} MeaningKind;

typedef struct {
    MeaningKind kind;
    int index, part;
    const char *type;
} Meaning;

/* A value is used either as itself, or as a packed selection, which is never worked out: each of
 * its branches assigns an action, a reason and a target. */
typedef struct {
    Value value;
    bool is_selection;
} Item;

typedef struct {
    int readers;
    int weight; /* the operations under it that are not in regions */
    int calls;  /* the paths from it to a region */
    bool is_region;
    int procedure;       /* of a region, once it is written */
    int uses, pass;      /* within the procedure in hand */
    int walk, walk_uses; /* the last walk that met it, and how often that did */
} ItemNote;

/* The values that a stage of targets takes from a row. */
typedef enum {
    ROW_START,  /* the running row; or for the rivals, whether to look at all */
    ROW_COUNTS, /* it is a rival */
    ROW_GRADE,
    ROW_SCORE,
    ROW_MEETS,
    ROW_PASSES,
    ROW_RUNS,
    ROW_IS_HELD,
    ROW_PARTS
} RowPart;

typedef struct {
    const char *type; /* in the script */
    bool is_whole;
    uint32_t form, hash; /* of its expression; the form leaves out which constants and inputs */
    int height;
    ItemNote as[2]; /* by Item.is_selection */
    /* Of a stage, what its procedure works out: by RowPart; or its row, and then a term, or a score
     * and a target for each entry. */
    Values parts;
    /* Of a selection: the operands of its select, or else its action, target and reason. */
    Value choice[3];
} ValueNote;

typedef struct {
    Exporter *exporter;
    Draft draft;
    Meaning *meanings; /* for each value that the record has */
    ValueNote *notes;
    int note_count;
    Item *order; /* all that is needed, each after its operands */
    int order_count;
    int walk;
} Outline;

/* The outline must not move. Release the draft's arena afterwards. */
void outline_start(Outline *outline, Exporter *exporter);
/* Adds a root, and gives it as it will be written. */
Item outline_need(Outline *outline, Item item);
/* After the last root. */
void outline_find_regions(Outline *outline);

static inline const GraphNode *outline_node(const Outline *outline, Value value) {
    return &outline->draft.graph.nodes[value];
}

/* The slots of a stage are all one item, its first; but each of the fields of a row is its own. */
ItemNote *outline_note(const Outline *outline, Item item);
/* The stage, unless it is one of fields; or NULL. */
const Stage *outline_stage(const Outline *outline, Value value);

int outline_operand_count(const Outline *outline, Item item);
Item outline_operand(const Outline *outline, Item item, int index);

#endif
