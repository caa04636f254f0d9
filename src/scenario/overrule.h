/* The state that follows when a game does something other than what the model decided. */
#ifndef SCENARIO_OVERRULE_H
#define SCENARIO_OVERRULE_H

#include "scenario/switches.h"

/* `next` follows from `before` by the world's last decision. This rewrites one machine's part of
 * it as if `choice` had been made: levels that go on keep their timers, those that end start their
 * cooldowns, and a suspended action resumes. Memory does not depend on the choice. */
void state_overrule(npcwhy_state *next, const npcwhy_state *before, npcwhy_world *world,
                    int machine, Choice choice);

#endif
