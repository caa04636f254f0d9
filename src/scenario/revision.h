/* What was edited between two versions of a model, in a designer's words. */
#ifndef SCENARIO_REVISION_H
#define SCENARIO_REVISION_H

#include "model/matching.h"
#include "platform/memory.h"

enum { OLD, NEW };

typedef enum {
    REVISION_CHANGED,
    REVISION_ADDED,
    REVISION_REMOVED,
    REVISION_MOVED,
    REVISION_RENAMED,
} RevisionKind;

/* One edit. */
typedef struct {
    RevisionKind kind;
    const char *text;     /* `go to salve: weight 6 -> 4.5` */
    const char *noun;     /* of the part that it is made to: "input", "rule", "action or group" */
    const char *names[2]; /* of that part; NULL in the model that lacks it */
    int copies;           /* that it is made to: more than 1 for an edit of a template */
    bool is_inert;        /* no decision can depend on it, as on a note or a declared rename */
} Revision;

/* Where an edit is, in one of the two models. */
typedef struct {
    const void *part;  /* its Node, Rule, Transition, Modifier, Input, Param, Definition... */
    const char *key;   /* of that part; NULL for an edit of the whole of it */
    const char *label; /* the innermost consideration, or NULL */
    int revision;
} RevisionSite;

typedef struct {
    Revision *items; /* the declarations first, and then the nodes from the top down */
    int count;
    RevisionSite *sites; /* those of one part are together */
    int site_count;
    int *matches[2]; /* model_match_node, for each node of each model */
} Revisions;

/* The models must know each other's names: see model_learn_names. */
Revisions revisions_find(const Model *const models[2], Arena *arena);

/* Those of one part, which may be NULL. */
const RevisionSite *revision_sites(const Revisions *revisions, const void *part, int *count);

#endif
