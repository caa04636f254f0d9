/* One NPC of any model, played at random with real decisions. It owes nothing to the searches, so
 * tests use it to refute what they claim. Values are drawn mostly on or beside the numbers that the
 * model holds, since that is where claims go wrong. */
#ifndef SUPPORT_PLAYER_H
#define SUPPORT_PLAYER_H

#include "base/random.h"
#include "scenario/case.h"

typedef struct {
    const Model *model;
    Case now;
    npcwhy_world *world;
    npcwhy_decision *decisions; /* for each machine, after player_decide */
    Random random;
    int most_targets; /* of a list, unless it is long */
    bool long_lists;  /* now and then a list is as long as one of the model's numbers, or longer */
    double *numbers;  /* that the model holds */
    int number_count;
    Arena *arena;
} Player;

/* It starts with no action, in the blank world, with lists of up to eight targets to come. */
Player player_make(const npcwhy_model *model, uint64_t seed, Arena *arena);
void player_release(Player *player);

/* Leaves every value of the decision in the world's frame. `next` may be the state itself, or
 * NULL. */
void player_decide(Player *player, npcwhy_state *next);

double player_draw(Player *player, const Input *type);
/* Draws each input and field afresh, one time in `chance`. */
void player_vary_inputs(Player *player, int chance);
/* Gives each list a new length, and draws all values afresh. */
void player_vary_lists(Player *player);
/* All that may happen between two decisions of a game. */
void player_let_things_happen(Player *player, bool with_failures);
/* Any current action, timers, counts and cooldowns. With `any_memory`, also any traces and any
 * stack, as a case may give them. */
void player_jump(Player *player, bool any_memory);
/* With no event and no proposal. */
void player_fall_silent(Player *player);

/* True by chance, once in `count` draws. */
bool player_one_in(Player *player, int count);

bool player_has_status(const Player *player, npcwhy_status status);

/* Prints the situation as a case to standard error, to reproduce a failure with. */
void player_print(const Player *player);

#endif
