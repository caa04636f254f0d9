/* The robot's rule as a game programmer would write it, in plain doubles. */
#ifndef BENCH_ROBOT_RULE_H
#define BENCH_ROBOT_RULE_H

#include <stdbool.h>
#include <stdint.h>

enum { CHARGE, REPAIR, HELP, WAIT, ROBOT_INPUTS = 8 };

typedef struct {
    double battery, leak, urgency;
    bool charger, parts, pump, request, door;
    int8_t current;
} Robot;

static inline int robot_decide(const Robot *robot) {
    if (robot->battery < 0.1) {
        return robot->charger ? CHARGE : WAIT;
    }
    const double scores[] = {robot->charger ? 1 - robot->battery : -1,
                             robot->parts && robot->pump ? robot->leak : -1,
                             robot->request && robot->door ? robot->urgency : -1, -1};
    int best = WAIT;
    double highest = -1;
    for (int action = CHARGE; action < WAIT; action++) {
        if (scores[action] > highest) {
            highest = scores[action];
            best = action;
        }
    }
    const bool kept = robot->current >= 0 && scores[robot->current] >= 0 &&
                      highest - scores[robot->current] < 0.15;
    return kept ? robot->current : best;
}

#endif
