/* The part of a long explanation that answers the question: what won, over what, and why not the
 * rest. */
#ifndef RENDER_BRIEF_H
#define RENDER_BRIEF_H

#include "explain/explanation.h"
#include "render/document.h"
#include "scenario/reads.h"

/* The most of each thing to show. */
typedef struct {
    int rivals;  /* that are spelled out */
    int factors; /* of one action */
    int checks;  /* rules, and transitions, that do not decide */
    int causes;  /* under which the other actions are counted; at least 1 */
    int facts;   /* inputs, or fields of one target */
} Room;

typedef struct {
    Explanation shown; /* with fewer facts, checks and rows; it is in the whole one's arena */
    Table rest;        /* the actions that have no row in it, by cause */
} Brief;

Brief brief_make(const Explanation *whole, Room room);
/* The wanted nodes in full, and the choice. It has no `rest`. */
Brief brief_of_nodes(const Explanation *whole, Detail detail);

/* explanation.c. The summary, if it has one, and then the tables. */
void document_brief(Document *document, const Brief *brief);

/* rest.c. `folded` has a row for each action or group to be counted. It adds to `reads` what the
 * causes that it names depend on. */
Table rest_by_cause(const Explanation *whole, const ExplainedRow *const *folded, int count,
                    int most_causes, Reads *reads);

#endif
