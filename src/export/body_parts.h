/* What the files that write a body share. */
#ifndef EXPORT_BODY_PARTS_H
#define EXPORT_BODY_PARTS_H

#include "export/body.h"

/* What a value is wanted as. */
typedef struct {
    const char *type;
    const Enumeration *names; /* of an int's constants, or NULL */
} Wanted;

typedef struct {
    const char *code, *type;
} Snippet;

#define AS_TRUTH ((Wanted){"bool", NULL})
#define AS_NUMBER ((Wanted){"num", NULL})
#define AS_INT ((Wanted){"int", NULL})

#define FORMAT(body, ...) TEXT((body)->decider->outline.exporter, __VA_ARGS__)

static inline const Outline *outline_of(const Body *body) {
    return &body->decider->outline;
}

static inline Value operand_of(const Body *body, Value value, int index) {
    return outline_operand(outline_of(body), (Item){value, false}, index).value;
}

static inline ItemNote *note_of(const Body *body, Value value) {
    return outline_note(outline_of(body), (Item){value, false});
}

static inline bool is_called(const Body *body, const ItemNote *note) {
    return note->is_region && note != body->root;
}

static inline bool is_constant(const Body *body, Value value) {
    return graph_is_constant(&outline_of(body)->draft.graph, value);
}

/* body.c. Both give an expression, after whatever statements it needs. The second is for all that a
 * statement has, which a local would make no shorter. */
const char *body_need(Body *body, Value value, Wanted wanted);
const char *body_need_whole(Body *body, Value value, Wanted wanted);
/* NULL unless it is at hand. */
const HeldValue *body_find_held(const Body *body, Value value);
Snippet body_hold(Body *body, Value value, Snippet snippet);
Snippet body_new_local(Body *body, Snippet first);
/* Whether having it would take a call. */
bool body_calls_something(const Body *body, Value value);
const char *body_call(Body *body, const ItemNote *region);

/* body_slots.c */
const char *body_constant(Body *body, double number, Wanted wanted);
/* Of one that no stage fills. */
const char *body_slot(Body *body, Value value);
/* Of a ranking and of a stage of targets, once they have run. */
const char *body_ranked_slot(Body *body, const StagePlace *place, Ranked part);
const char *body_option_slot(Body *body, const Stage *stage, int offset);
/* What the constants that it is compared with are called, or NULL. */
const Enumeration *body_names_for(const Body *body, Value value);

/* body_branches.c. Sets *is_at_hand if it has made the value a local. */
Snippet body_branch(Body *body, Value value, Wanted wanted, bool *is_at_hand);

#endif
