/* What blocks an action, and the smallest changes that make it win, or that flip the decision.
 * A real decision has confirmed every change, and none breaks the model's `assume`. */
#ifndef ANALYZE_WHY_WHY_H
#define ANALYZE_WHY_WHY_H

#include "analyze/sweep/line.h"
#include "scenario/progress.h"

typedef enum {
    WHY_ALREADY,  /* it wins as things stand */
    WHY_FOUND,    /* there are changes */
    WHY_NEVER,    /* proved: no inputs do it, with this state, these params and these targets */
    WHY_NOT_FOUND /* neither */
} WhyVerdict;

typedef struct {
    const Axis *axis;
    Edge edge;
} Move;

/* The nearest value that does it. */
static inline double move_value(const Move *move) {
    return move->edge.inclusive ? move->edge.at : move->edge.first;
}

typedef struct {
    Move *moves;
    int move_count;
    double distance; /* the moves as shares of their ranges, added up; a new word is 1 */
    int position;    /* in the order found, which settles ties */
    const Selection *selection;
    int machine; /* the one that does what is wanted */
    npcwhy_reason reason;
} Change;

/* A row of the explanation, with the rule that overrules it, and the first that could pick it but
 * does not. Either may be NULL. */
typedef struct {
    const ExplainedRow *row;
    const Check *rule, *unmet_rule;
} Blocker;

typedef struct {
    const char **names;
    int count;
} NameList;

typedef struct {
    const Case *subject;
    const Choice *wanted; /* NULL wants any other decision */
    const char *wanted_name;
    Explanation explanation;
    const Selection *selection; /* as things stand */
    WhyVerdict verdict;
    Blocker *blockers; /* outermost first */
    int blocker_count;
    Change *changes; /* single inputs and then combinations, each nearest first */
    int change_count;
    NameList powerless;  /* inputs that are proved not to do it alone */
    NameList unsettled;  /* inputs that no sample showed to */
    NameList untried;    /* inputs that the budget did not reach */
    int skipped_targets; /* of long lists, whose fields were not tried one by one */

    /* What does it with the same inputs. */
    double wait; /* seconds, or 0 if waiting does not */
    NameList events;
    NameList finishes; /* current actions that need only be done */

    /* Where neither inputs nor a wait do it alone: a change that does, once it has stood so long.
     */
    const Change *later;
    double later_wait;
} Why;

/* The case and the choice must outlive the result. */
const Why *why_ask(const Case *subject, const Choice *wanted, const Progress *progress,
                   Arena *arena);

#endif
