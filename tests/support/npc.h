/* One NPC, driven through the public API by a line of text for each decision. */
#ifndef SUPPORT_NPC_H
#define SUPPORT_NPC_H

#include "support/testing.h"

#include "base/buffer.h"

typedef struct {
    npcwhy_model *model;
    npcwhy_world *world;
    npcwhy_state *state;
    Buffer text;
    bool proposing;
} Npc;

/* So that a model is readable in C, ' stands for " in it, and ` for '. */
Npc npc_start(const char *model);
void npc_stop(Npc *npc);

/* A reply for the next decision only, quoted as a model is. */
void npc_propose(Npc *npc, const char *reply);

/* Applies the words of `changes` in order, decides, and keeps the next state. The words are
 * `INPUT=NUMBER`, `wait=SECONDS`, `on=EVENT`, `current=ACTION`, `done` and `failed`.
 * Gives each machine's action, reason and change, then the exits and the enters:
 * "run transition switch -idle +run". */
const char *npc_decide(Npc *npc, const char *changes);

/* Whether the text begins with these whole words. A last word `.` stands for its end. */
bool npc_begins_with(const char *text, const char *words);

#define assert_decides(npc, changes, expected)                                                     \
    require(npc_begins_with(npc_decide(npc, changes), expected), "\"%s\" is not \"%s\"",           \
            buffer_string(&(npc)->text), expected)

#endif
