#include "support/situation.h"

#include "support/testing.h"

#include <stdio.h>

/* Byte order differs from alphabetical and from numerical order here. */
static const char *const target_ids[SITUATION_TARGET_LIMIT] = {"orc",  "Wolf", "orc10",
                                                               "orc9", "bat",  "\xC3\xA9lan"};

static double random_number(const RandomModel *model, Random *random) {
    const int grid = model->shape.grid;
    const double value = (double)random_below(random, grid + 1) / grid;
    if (value > 0 && value < 1 && random_one_in(random, 12)) {
        return number_round(value + (random_one_in(random, 2) ? 1e-9 : -1e-9), PLACES_EXACT);
    }
    return value;
}

static void draw_targets(Situation *situation, const RandomModel *model, Random *random) {
    const int absent_one_in = 1 + random_below(random, 6);
    double *fields = situation->fields;
    situation->target_count = 0;
    for (int i = 0; i < SITUATION_TARGET_LIMIT; i++) {
        if (!random_one_in(random, absent_one_in)) {
            situation->ids[situation->target_count++] = target_ids[i];
            *fields++ = random_number(model, random);
            *fields++ = !random_one_in(random, 4);
        }
    }
}

static NaiveState random_state(const RandomModel *model, Random *random) {
    NaiveState state = {.action = NPCWHY_NONE};
    for (int i = 0; i < model->node_count; i++) {
        if (model->nodes[i].cooldown != ABSENT && random_one_in(random, 3)) {
            state.cooldowns[i] = 0.5;
        }
    }
    if (random_one_in(random, 6)) {
        return state;
    }
    do {
        state.action = random_below(random, model->node_count);
    } while (model->nodes[state.action].kind != RANDOM_ACTION);
    if (model->nodes[state.action].targeted) {
        state.target = target_ids[random_below(random, SITUATION_TARGET_LIMIT)];
    }
    if (random_one_in(random, 4)) {
        state.status = random_one_in(random, 2) ? NPCWHY_DONE : NPCWHY_FAILED;
    }
    const double elapsed = 0.5 * random_below(random, 5);
    for (int depth = 1; depth <= model->nodes[state.action].depth; depth++) {
        state.elapsed[depth] = elapsed;
    }
    return state;
}

Situation situation_empty(void) {
    return (Situation){.state.action = NPCWHY_NONE};
}

Situation situation_random(const RandomModel *model, Random *random) {
    Situation situation = {.state = random_state(model, random)};
    situation_vary(&situation, model, random, 1);
    return situation;
}

void situation_vary(Situation *situation, const RandomModel *model, Random *random, int one_in) {
    for (int i = 0; i < random_scalar_count(model); i++) {
        if (random_one_in(random, one_in)) {
            situation->inputs[i] =
                i < model->shape.numbers ? random_number(model, random) : !random_one_in(random, 3);
        }
    }
    if (model->shape.features & FEATURE_TARGETS && random_one_in(random, one_in)) {
        draw_targets(situation, model, random);
    }
}

void situation_shuffle_targets(Situation *situation, Random *random) {
    for (int row = 1; row < situation->target_count; row++) {
        const Situation before = *situation;
        const int other = random_below(random, row + 1);
        situation->ids[row] = before.ids[other];
        situation->ids[other] = before.ids[row];
        for (int i = 0; i < FIELD_COUNT; i++) {
            situation->fields[row * FIELD_COUNT + i] = before.fields[other * FIELD_COUNT + i];
            situation->fields[other * FIELD_COUNT + i] = before.fields[row * FIELD_COUNT + i];
        }
    }
}

int situation_row_of_rank(const Situation *situation, int rank) {
    for (int row = 0;; row++) {
        int before = 0;
        for (int other = 0; other < situation->target_count; other++) {
            before += strcmp(situation->ids[other], situation->ids[row]) < 0;
        }
        if (before == rank) {
            return row;
        }
    }
}

void situation_set_world(const Situation *situation, const RandomModel *model,
                         npcwhy_world *world) {
    assert_int_equal(npcwhy_set_inputs(world, situation->inputs), NPCWHY_OK);
    if (model->shape.features & FEATURE_TARGETS) {
        assert_int_equal(npcwhy_set_targets(world, random_scalar_count(model),
                                            situation->target_count, situation->ids,
                                            situation->fields),
                         NPCWHY_OK);
    }
}

void situation_set_state(const Situation *situation, const RandomModel *model,
                         npcwhy_state *state) {
    const NaiveState *from = &situation->state;
    npcwhy_state_reset(state);
    if (from->action != NPCWHY_NONE) {
        assert_int_equal(
            npcwhy_state_set_current(state, from->action, from->target, from->elapsed[1]),
            NPCWHY_OK);
        assert_int_equal(npcwhy_state_set_status(state, 0, from->status), NPCWHY_OK);
    }
    for (int i = 0; i < model->node_count; i++) {
        if (from->cooldowns[i] > 0) {
            assert_int_equal(npcwhy_state_set_cooldown(state, i, from->cooldowns[i]), NPCWHY_OK);
        }
    }
}

static void print_world(const Situation *situation, const RandomModel *model) {
    const int numbers = model->shape.numbers;
    fputs("{\"world\": {", stderr);
    for (int i = 0; i < random_scalar_count(model); i++) {
        fprintf(stderr, "\"%c%d\": %s, ", i < numbers ? 'n' : 'b', i < numbers ? i : i - numbers,
                number_shortest(situation->inputs[i]).text);
    }
    if (model->shape.features & FEATURE_TARGETS) {
        fputs("\"foes\": [", stderr);
        for (int row = 0; row < situation->target_count; row++) {
            fprintf(stderr, "{\"id\": \"%s\", \"near\": %s, \"seen\": %g}, ", situation->ids[row],
                    number_shortest(situation->fields[row * FIELD_COUNT + FIELD_NEAR]).text,
                    situation->fields[row * FIELD_COUNT + FIELD_SEEN]);
        }
        fputs("]", stderr);
    }
    fputs("},\n", stderr);
}

static void print_state(const NaiveState *state, const RandomModel *model) {
    static const char *const statuses[] = {"running", "done", "failed"};
    if (state->action != NPCWHY_NONE) {
        fprintf(stderr, "\"current\": {\"action\": \"a%d\", ", state->action);
        if (state->target) {
            fprintf(stderr, "\"target\": \"%s\", ", state->target);
        }
        fprintf(stderr, "\"status\": \"%s\", \"elapsed\": %g},\n", statuses[state->status],
                state->elapsed[model->nodes[state->action].depth]);
    }
    fputs("\"cooldowns\": {", stderr);
    for (int i = 0; i < model->node_count; i++) {
        if (state->cooldowns[i] > 0) {
            fprintf(stderr, "\"a%d\": %g, ", i, state->cooldowns[i]);
        }
    }
    fputs("}}\n", stderr);
}

void situation_print(const Situation *situation, const RandomModel *model) {
    Buffer json = buffer_make((npcwhy_allocator){0});
    random_model_write(model, NULL, &json);
    fputs(buffer_string(&json), stderr);
    buffer_release(&json);
    print_world(situation, model);
    print_state(&situation->state, model);
}
