/* Tells a changed decision from changed numbers or wording, below a section's heading.
 *
 * A heading only sums up a sweep, a map, a run or a plan. So the renderer of each marks the blocks
 * and columns that say what was chosen, where or when, and for what reason. */
#ifndef SUITE_DECISIONS_H
#define SUITE_DECISIONS_H

#include "platform/memory.h"
#include "scenario/expect.h"
#include "scenario/history.h"

/* How the marked block is found in a section. */
typedef enum {
    LOCATE_BY_HEADINGS, /* every table with the same headings; the rows below them count */
    LOCATE_BY_POSITION, /* the block in the same place; no block before it may be optional */
    LOCATE_SUBHEADINGS, /* every subheading */
} BlockLocator;

typedef struct {
    const char *const *items;
    int count;
} CellTexts;

/* Which part of a block states decisions. A mark is a constant, known by its address. With all else
 * zero, the whole block does. */
typedef struct DecisionMark {
    BlockLocator locator;
    int rank; /* from 1: the lowest that differs is reported. 0 is for a premise alone. */
    int first_heading, heading_count;   /* those that identify a table; not any that users name */
    int column_count;                   /* only so many columns of it, from the left */
    int lines_before, lines_after;      /* leave out so many lines, at its top and bottom */
    CellTexts labels;                   /* take only the rows that start with one of these */
    CellTexts idle_cells;               /* leave out the rows that have these, side by side */
    const char *summary;                /* said in place of the two rows that differ */
    const struct DecisionMark *premise; /* if that differs, these rows cannot be compared */
} DecisionMark;

/* A mark, and where one document put it. */
typedef struct {
    const DecisionMark *mark;
    int position; /* the heading is block 0 */
    CellTexts headings;
} MarkedBlock;

typedef struct {
    Arena *arena;
    MarkedBlock *items;
    int count;
} MarkedBlocks;

/* NULL if the mark has not been used. */
const MarkedBlock *marked_block_find(const MarkedBlocks *marked, const DecisionMark *mark);

/* In a snapshot's one line, this parts the decision from what it does to the NPC's state. */
#define AFTERMATH_START " | "

/* A case that has been run, and its section. */
typedef struct {
    const Case *subject;
    Span text; /* with no fingerprint; no start if the case was not run */
    MarkedBlocks marked;
    Fingerprint fingerprint; /* where the text may not show every decision; or 0 */
    size_t decision_length;  /* of a snapshot's one line, without its aftermath; or 0 */
    Failures failures;
    const char *fault; /* as in CaseRun; or NULL */
} WrittenSection;

/* The text, ended with a line for the fingerprint unless that is 0, or the text is `expected` as it
 * stands: a golden that was written without the line stays valid. */
Span section_with_fingerprint(const WrittenSection *written, Span expected, Arena *arena);

GoldenForm section_form(Span section);
/* For a golden of decisions: the heading, and then only the rows that are marked. */
Span section_keep_decisions(const WrittenSection *written, Arena *arena);

/* False unless both sections have one. */
bool fingerprints_differ(Span expected, Span actual, Arena *arena);

/* `actual` is the written section with its fingerprint, and `was` and `now` start as the outcomes
 * of the two headings. If a decision differs, they become the first such; or `was` becomes empty,
 * and `now` says what has happened. */
bool find_changed_decision(const WrittenSection *written, Span expected, Span actual, Span *was,
                           Span *now, Arena *arena);

#endif
