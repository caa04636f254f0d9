/* Usage: library WORLDS ANSWERS MODEL single|doubles|floats|avx2|portable
 * npcwhy through its C API: one decision a call, or a crowd. A crowd's numbers are floats only in
 * `floats`, its flags are bytes, and the last two ways hold it to a slower build.
 * Its answers are nodes, which are one higher than positions. */
#include "bench/contenders/contest.h"
#include "runtime/crowd.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    npcwhy_world *world;
    npcwhy_state **states; /* by the current action's position plus one */
    npcwhy_crowd *crowd;
    npcwhy_crowd_output output;
} Game;

static void decide_singly(const Contest *contest, void *context) {
    const Game *game = context;
    for (size_t world = 0; world < contest->count; world++) {
        const double *row = contest->rows + world * contest->width;
        npcwhy_decision decision;
        npcwhy_set_inputs(game->world, row);
        npcwhy_decide(game->world, game->states[(int)row[contest->width - 1] + 1], &decision, NULL);
        contest->answers[world] = decision.action;
    }
}

static void decide_together(const Contest *contest, void *context) {
    const Game *game = context;
    npcwhy_crowd_preview(game->crowd, 0, (int32_t)contest->count, &game->output);
}

static void bind_column(const Contest *contest, Game *game, int input, npcwhy_type type) {
    void *column = contest_allocate(contest->count, sizeof(double));
    for (size_t world = 0; world < contest->count; world++) {
        const double value = contest->rows[world * contest->width + (size_t)input];
        if (type == NPCWHY_UINT8) {
            ((uint8_t *)column)[world] = (uint8_t)value;
        } else if (type == NPCWHY_FLOAT) {
            ((float *)column)[world] = (float)value;
        } else {
            ((double *)column)[world] = value;
        }
    }
    npcwhy_crowd_bind_input(game->crowd, input, column, type, 0);
}

static void gather_crowd(const Contest *contest, Game *game, const npcwhy_model *model,
                         const char *way) {
    const Vectors vectors = strcmp(way, "avx2") == 0       ? VECTORS_AVX2
                            : strcmp(way, "portable") == 0 ? VECTORS_PORTABLE
                                                           : VECTORS_BEST;
    const npcwhy_type numbers = strcmp(way, "floats") == 0 ? NPCWHY_FLOAT : NPCWHY_DOUBLE;
    game->crowd = crowd_create(model, (int32_t)contest->count, vectors);
    game->output =
        (npcwhy_crowd_output){contest_allocate(contest->count, 1), .actions = contest->answers};
    for (int input = 0; input < npcwhy_input_count(model); input++) {
        const bool flag = model->model.inputs[input].type == TYPE_BOOL;
        bind_column(contest, game, input, flag ? NPCWHY_UINT8 : numbers);
    }
    for (size_t world = 0; world < contest->count; world++) {
        const int current = (int)contest->rows[(world + 1) * contest->width - 1];
        npcwhy_crowd_set_state(game->crowd, (int32_t)world, game->states[current + 1]);
    }
}

int main(int argument_count, char **arguments) {
    size_t length = 0;
    char *json = argument_count > 3 ? contest_read(arguments[3], &length) : NULL;
    npcwhy_model *model = NULL;
    if (!json || npcwhy_model_load(json, length, NULL, &model, NULL) != NPCWHY_OK) {
        fputs("library: the third argument must be a sound model\n", stderr);
        exit(2);
    }
    const Contest contest =
        contest_open(argument_count, arguments, 2, (size_t)npcwhy_input_count(model));
    /* The models here are flat, so an action's node is its position plus one. */
    Game game = {npcwhy_world_create(model),
                 .states = contest_allocate((size_t)npcwhy_node_count(model), sizeof(void *))};
    for (int node = 0; node < npcwhy_node_count(model); node++) {
        game.states[node] = npcwhy_state_create(model);
        npcwhy_state_set_current(game.states[node], node == 0 ? NPCWHY_NONE : node, NULL, 0);
    }
    const bool single = strcmp(arguments[4], "single") == 0;
    if (!single) {
        gather_crowd(&contest, &game, model, arguments[4]);
    }
    contest_run(&contest, single ? decide_singly : decide_together, &game);
    exit(0);
}
