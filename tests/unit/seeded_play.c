/* What holds of every decision, tried on seeded models that mix tasks, list questions and targets
 * on groups with all that the naive selector lacks: state tables, plans, memory and `all` roots. */
#include "explain/explanation.h"
#include "search/space.h"
#include "support/parade.h"
#include "support/player.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <stdio.h>

enum { DECISIONS = 60, MOST_TARGETS = 5, SAVE_LIMIT = 16384, NODE_LIMIT = 64 };

typedef struct {
    SeededModel trial;
    Player player;
    npcwhy_state *next;
    Space *space; /* made when it is first needed */
    Arena arena, scratch;
} Play;

static void insist_that(const Play *play, bool holds, const char *claim) {
    if (!holds) {
        fputs(play->trial.json, stderr);
        player_print(&play->player);
    }
    require(holds, "seed %d: not so that %s", (int)play->trial.seed, claim);
}

#define INSIST(play, condition) insist_that(play, condition, #condition)

/* Each check starts from a decision that has just been made, with its state in `next`. */
static void for_each_decision(int count, void (*check)(Play *)) {
    for (uint64_t seed = 0; seed < seed_count(count); seed++) {
        Play play = {.arena = tool_arena(), .scratch = tool_arena()};
        Player *player = &play.player;
        play.trial = seeded_model(seed, CAST_MODEL, &play.arena);
        play.next = state_create_in(play.trial.loaded, &play.arena);
        *player = player_make(play.trial.loaded, seed, &play.arena);
        player->most_targets = MOST_TARGETS;
        for (int turn = 0; turn < DECISIONS; turn++) {
            arena_reset(&play.scratch);
            if (turn % 8 == 7) {
                player_jump(player, false);
            }
            player_let_things_happen(player, true);
            player_decide(player, play.next);
            check(&play);
            npcwhy_state_copy(player->now.state, play.next);
        }
        if (play.space) {
            space_release(play.space);
        }
        player_release(player);
        npcwhy_model_free(play.trial.loaded);
        arena_release(&play.scratch);
        arena_release(&play.arena);
    }
}

static const char *save(Play *play, const npcwhy_state *state) {
    char *text = ARENA_NEW(&play->scratch, char, SAVE_LIMIT);
    assert_int_equal(npcwhy_state_save(state, text, SAVE_LIMIT, NULL), NPCWHY_OK);
    return text;
}

/* A plain decision, which runs less of the program than the player's did. Targets are compared by
 * their ids, which the next state holds. */
static void decide_alike(Play *play, const Case *subject) {
    Player *player = &play->player;
    npcwhy_world *world = npcwhy_world_create(subject->model);
    npcwhy_decision *decisions =
        ARENA_NEW(&play->scratch, npcwhy_decision, player->model->machine_count);
    case_apply(subject, world);
    assert_int_equal(npcwhy_decide(world, subject->state, decisions, subject->state), NPCWHY_OK);
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        INSIST(play, decisions[machine].reason == player->decisions[machine].reason);
        INSIST(play, decisions[machine].change == player->decisions[machine].change);
    }
    INSIST(play, strcmp(save(play, subject->state), save(play, play->next)) == 0);
    npcwhy_world_free(world);
}

static void check_resuming(Play *play) {
    const Case copy = case_copy(&play->player.now, &play->scratch);
    const char *saved = save(play, copy.state);
    npcwhy_errors *left_out = NULL;
    npcwhy_state_reset(copy.state);
    INSIST(play, npcwhy_state_restore(copy.state, saved, strlen(saved), NULL) == NPCWHY_OK);
    npcwhy_state_left_out(copy.model, saved, strlen(saved), &left_out);
    INSIST(play, !left_out);
    decide_alike(play, &copy);
}

TEST(a_saved_state_resumes_exactly) {
    for_each_decision(120, check_resuming);
}

static void shuffle(CaseList *list, int width, Random *random) {
    for (int row = 1; row < list->count; row++) {
        const int other = random_below(random, row + 1);
        const char *id = list->ids[row];
        list->ids[row] = list->ids[other];
        list->ids[other] = id;
        for (int field = 0; field < width; field++) {
            const double value = list->fields[row * width + field];
            list->fields[row * width + field] = list->fields[other * width + field];
            list->fields[other * width + field] = value;
        }
    }
}

static void check_order(Play *play) {
    Player *player = &play->player;
    const Record *record = &play->trial.loaded->record;
    const double *before =
        ARENA_COPY(&play->scratch, double, player->world->frame, play->trial.loaded->graph.count);
    for (int input = 0; input < player->model->input_names.count; input++) {
        shuffle(&player->now.lists[input], player->model->inputs[input].field_names.count,
                &player->random);
    }
    const Case copy = case_copy(&player->now, &play->scratch);
    decide_alike(play, &copy);
    player_decide(player, NULL);
    const double *after = player->world->frame;
    for (int index = 0; index < player->model->value_names.count; index++) {
        const Expression *expression = player->model->values[index].expression;
        const Value value = record_value(record, NULL, expression);
        INSIST(play,
               expression->reads_target || number_bits(before[value]) == number_bits(after[value]));
    }
    for (int node = ROOT + 1; node < player->model->node_count; node++) {
        const Value eligible = record->nodes[node].eligible, score = record->nodes[node].score;
        INSIST(play, before[eligible] == after[eligible]);
        INSIST(play,
               after[eligible] == 0 || number_bits(before[score]) == number_bits(after[score]));
    }
}

TEST(the_order_of_a_list_changes_no_bit) {
    for_each_decision(80, check_order);
}

static void check_explanation(Play *play) {
    Player *player = &play->player;
    Explanation explanation;
    INSIST(play,
           !explanation_build(&explanation, player->world, player->now.state, &play->scratch));
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        const npcwhy_decision *decision = &player->decisions[machine];
        int chosen_rows = 0;
        for (int index = 0; index < explanation.row_count; index++) {
            const npcwhy_row *row = &explanation.rows[index].row;
            chosen_rows += row->chosen && row->node == decision->action;
            INSIST(play, !row->chosen || !row->cause);
        }
        INSIST(play, !memcmp(&explanation.outcomes[machine].decision, decision, sizeof *decision));
        INSIST(play, chosen_rows == (decision->action != NPCWHY_NONE));
    }
    INSIST(play, strcmp(save(play, explanation.next), save(play, play->next)) == 0);
}

TEST(an_explanation_is_of_the_decision) {
    for_each_decision(120, check_explanation);
}

static bool is_current(const npcwhy_state *state, int node) {
    const Model *model = &state->model->model;
    return model_contains(model, node, npcwhy_state_action(state, model->nodes[node].machine));
}

static bool holds_suspended(const npcwhy_state *state, int node) {
    bool found = false;
    for (int inner = node; inner < state->model->model.nodes[node].end; inner++) {
        const int rank = state->model->layout.nodes[inner].stack_rank;
        found |= rank >= 0 && state->values[rank] > 0;
    }
    return found;
}

static void count_nodes(Play *play, int32_t (*list)(npcwhy_world *, int32_t *, int32_t),
                        int *counts) {
    int32_t nodes[NODE_LIMIT];
    for (int32_t left = list(play->player.world, nodes, NODE_LIMIT); left > 0; left--) {
        counts[nodes[left - 1]]++;
    }
}

/* A node that has a new target is exited and entered, as is one whose count of attempts rises. */
static void check_levels(Play *play) {
    const Model *model = play->player.model;
    const npcwhy_state *before = play->player.now.state, *after = play->next;
    int exits[NODE_LIMIT] = {0}, enters[NODE_LIMIT] = {0};
    count_nodes(play, npcwhy_last_exits, exits);
    count_nodes(play, npcwhy_last_enters, enters);
    for (int node = ROOT + 1; node < model->node_count; node++) {
        const int machine = model->nodes[node].machine;
        const int open = is_current(before, node) - exits[node];
        const NodeLayout *positions = &before->model->layout.nodes[node];
        const int counts[] = {positions->retries, positions->repeats};
        INSIST(play, open >= 0 && open + enters[node] == is_current(after, node));
        INSIST(play, !open || !exits[model->nodes[node].parent]);
        INSIST(play, !open || model->nodes[node].targets < 0 ||
                         strcmp(before->targets[machine].text, after->targets[machine].text) == 0);
        for (int index = 0; index < COUNT_OF(counts); index++) {
            const int count = counts[index];
            if (count >= 0 && after->values[count] > 0) {
                INSIST(play, is_current(after, node) || holds_suspended(after, node));
                INSIST(play, after->values[count] <=
                                 before->values[count] + (exits[node] && enters[node]));
            }
        }
    }
}

TEST(each_enter_has_one_exit) {
    for_each_decision(200, check_levels);
}

/* The unrolled program must leave the state that the stages do, but for the rows of targets. */
static void check_unrolled(Play *play) {
    const Case *now = &play->player.now;
    const StateLayout *layout = &now->model->layout;
    if (!play->space) {
        play->space = space_create(now, MOST_TARGETS, &play->arena);
    }
    const Record *record = play->space->record, *staged = &now->model->record;
    const double *point = point_of_case(play->space, now, &play->scratch);
    const double *frame = space_evaluate(play->space, point, &play->scratch);
    const double *real = play->player.world->frame;
    INSIST(play, frame[play->space->accepted] != 0);
    INSIST(play, space_confirm(play->space, record, point));
    for (int position = 0; position < layout->count; position++) {
        INSIST(play, state_variable_is_target(&layout->variables[position]) ||
                         same_number(frame[record->next[position]], real[staged->next[position]]));
    }
    for (int machine = 0; machine < record->model->machine_count; machine++) {
        INSIST(play,
               frame[record->machines[machine].release] == real[staged->machines[machine].release]);
    }
    for (int node = ROOT + 1; node < record->model->node_count; node++) {
        INSIST(play, frame[record->nodes[node].eligible] == real[staged->nodes[node].eligible]);
    }
    for (int index = 0; index < play->space->lemma_count; index++) {
        INSIST(play, frame[play->space->lemmas[index].truth] != 0);
    }
}

TEST(unrolled_lists_decide_as_stages_do) {
    for_each_decision(80, check_unrolled);
}

TEST(a_crowd_decides_as_its_members_do) {
    for (uint64_t seed = 0; seed < seed_count(16); seed++) {
        Arena arena = tool_arena();
        npcwhy_model *model = seeded_model(seed, CAST_MODEL, &arena).loaded;
        parade_run(model, VECTORS_BEST, seed);
        npcwhy_model_free(model);
        arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_state_resumes_exactly),
        cmocka_unit_test(the_order_of_a_list_changes_no_bit),
        cmocka_unit_test(an_explanation_is_of_the_decision),
        cmocka_unit_test(each_enter_has_one_exit),
        cmocka_unit_test(unrolled_lists_decide_as_stages_do),
        cmocka_unit_test(a_crowd_decides_as_its_members_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
