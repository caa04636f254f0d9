/* What the files that answer a `why` share. */
#ifndef ANALYZE_WHY_INQUIRY_H
#define ANALYZE_WHY_INQUIRY_H

#include "analyze/why/why.h"

/* Several seconds' worth of operations. Inputs that come after it is spent are not tried. */
#define INQUIRY_BUDGET 2000000000L

typedef struct {
    Why *why;
    Trial *trial;
    Arena *arena;
    npcwhy_decision *original; /* for each machine */
    bool assumes;              /* the case itself meets `assume`, so changes must too */
    Value truth;               /* inquiry_holds, in the trial's space */
    const Progress *progress;
} Inquiry;

/* goal.c. The trial must be the case as it stands, and have just decided. */
void inquiry_set_goal(Inquiry *inquiry);
/* Decides, and says whether that does what is wanted. */
bool inquiry_holds(void *inquiry);
/* The machine that did it in the trial's last decision, or -1. */
int inquiry_machine(const Inquiry *inquiry);

/* moves.c */
void inquiry_make_moves(Inquiry *inquiry, const Move *moves, int count);
const Axis *inquiry_axis(const Inquiry *inquiry, Variable variable);
Line inquiry_line(Inquiry *inquiry, const Axis *axis);
double move_distance(const Move *move);
/* Makes the moves, and puts the inputs back. NULL unless a real decision agrees. */
const Change *inquiry_confirm(Inquiry *inquiry, const Move *moves, int count);
/* The same, and it keeps the change. */
bool inquiry_offer(Inquiry *inquiry, const Move *moves, int count);

static inline void name_list_add(NameList *list, const char *name, Arena *arena) {
    *TOOL_PUSH(arena, list->names, list->count) = name;
}

void find_blockers(Inquiry *inquiry);
void find_single_changes(Inquiry *inquiry);
/* Of inputs that do not do it alone. True if it is proved that there is none. */
bool find_combinations(Inquiry *inquiry);
void find_other_ways(Inquiry *inquiry);
/* Makes the moves, decides, and looks for a wait after which the next decision does it. With no
 * moves, it sets `wait`, and otherwise `later`. */
void offer_later(Inquiry *inquiry, const Move *moves, int count);

#endif
