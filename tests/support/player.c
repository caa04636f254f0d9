#include "support/player.h"

#include "scenario/case.h"
#include "scenario/json_tree.h"
#include "support/testing.h"

#include <stdio.h>

enum { USUAL_MOST_TARGETS = 8, LONGEST_LIST = 2000, FINE_STEPS = 2000, ROUND_STEPS = 20 };

bool player_one_in(Player *player, int count) {
    return random_below(&player->random, count) == 0;
}

static void add_number(Player *player, double number) {
    if (fabs(number) < 1e15) {
        *TOOL_PUSH(player->arena, player->numbers, player->number_count) = number;
    }
}

Player player_make(const npcwhy_model *model, uint64_t seed, Arena *arena) {
    Player player = {&model->model,
                     case_blank(model, arena),
                     npcwhy_world_create(model),
                     ARENA_NEW(arena, npcwhy_decision, model->model.machine_count),
                     {seed},
                     USUAL_MOST_TARGETS,
                     .arena = arena};
    for (Value value = 0; value < model->graph.count; value++) {
        if (graph_is_constant(&model->graph, value)) {
            add_number(&player, model->graph.nodes[value].low);
        }
    }
    for (int param = 0; param < model->model.param_names.count; param++) {
        add_number(&player, model->model.params[param].value);
    }
    return player;
}

void player_release(Player *player) {
    npcwhy_world_free(player->world);
}

void player_decide(Player *player, npcwhy_state *next) {
    npcwhy_world *world = player->world;
    case_apply(&player->now, world);
    assert_int_equal(world_run(world, player->now.state, &world->model->explain), NPCWHY_OK);
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        player->decisions[machine] = world_decision(world, machine);
    }
    if (next) {
        world_write_next(world, next);
    }
}

/* One of the model's numbers, or one just beside it. */
static double near_a_number(Player *player, double step) {
    const double offsets[] = {0, 0, 1e-9, -1e-9, step, -step};
    const double number = player->numbers[random_below(&player->random, player->number_count)];
    return number + offsets[random_below(&player->random, COUNT_OF(offsets))];
}

double player_draw(Player *player, const Input *type) {
    const double width = type->maximum - type->minimum;
    for (int tries = type->type == TYPE_NUMBER && player_one_in(player, 2) ? 4 : 0; tries > 0;
         tries--) {
        const double near =
            number_round(near_a_number(player, type->step), type->whole ? 0 : PLACES_EXACT);
        if (near >= type->minimum && near <= type->maximum) {
            return near;
        }
    }
    if (type->whole) {
        return type->minimum + floor(random_fraction(&player->random) * (width + 1));
    }
    const int steps = player_one_in(player, 2) ? ROUND_STEPS : FINE_STEPS;
    const double share = (double)random_below(&player->random, steps + 1) / steps;
    return number_round(type->minimum + share * width, PLACES_EXACT);
}

void player_vary_inputs(Player *player, int chance) {
    Case *now = &player->now;
    for (int input = 0; input < player->model->input_names.count; input++) {
        const Input *type = &player->model->inputs[input];
        const int width = type->field_names.count;
        for (int cell = 0; cell < now->lists[input].count * width; cell++) {
            if (player_one_in(player, chance)) {
                now->lists[input].fields[cell] = player_draw(player, &type->fields[cell % width]);
            }
        }
        if (type->type != TYPE_LIST && player_one_in(player, chance)) {
            now->inputs[input] = player_draw(player, type);
        }
    }
}

/* A question that reads the target takes the square of the length. */
static int draw_length(Player *player) {
    const int longest = player->model->aggregate_count > 0 ? LONGEST_LIST / 10 : LONGEST_LIST;
    for (int tries = player->long_lists && player_one_in(player, 40) ? 50 : 0; tries > 0; tries--) {
        const double length = rint(near_a_number(player, 1));
        if (length > 100 && length <= longest) {
            return (int)length;
        }
    }
    return random_below(&player->random, player->most_targets + 1);
}

/* Their byte order is not the order of the rows. */
static const char *id_of(Player *player, int row) {
    static const char *const ids[] = {"orc", "bat", "elf", "ant", "Wolf", "imp", "rat", "cat"};
    return row < COUNT_OF(ids) ? ids[row] : arena_format(player->arena, "n%d", row);
}

void player_vary_lists(Player *player) {
    for (int input = 0; input < player->model->input_names.count; input++) {
        if (player->model->inputs[input].type == TYPE_LIST) {
            const CaseList *list =
                case_resize_list(&player->now, input, draw_length(player), player->arena);
            for (int row = 0; row < list->count; row++) {
                list->ids[row] = id_of(player, row);
            }
        }
    }
    player_vary_inputs(player, 1);
}

static const char *draw_reply(Player *player) {
    const Model *model = player->model;
    const Intent *intent =
        &model->intents[random_below(&player->random, model->intent_names.count)];
    Buffer text = tool_buffer();
    JsonWriter writer = {.output = &text};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, model->intent_key, intent->name);
    for (const Input *field = intent->fields; field < intent->fields + intent->field_names.count;
         field++) {
        input_write_json(field, player_draw(player, field), &writer, field->name);
    }
    json_end_object(&writer);
    return buffer_finish(&text, player->arena);
}

static double draw_seconds(Player *player) {
    static const double waits[] = {0, 0, 0.1, 0.5, 1, 2, 5, 100};
    return waits[random_below(&player->random, COUNT_OF(waits))];
}

static bool has_long_list(const Player *player) {
    bool found = false;
    for (int input = 0; input < player->model->input_names.count; input++) {
        found |= player->now.lists[input].count > player->most_targets;
    }
    return found;
}

void player_let_things_happen(Player *player, bool with_failures) {
    Random *random = &player->random;
    Case *now = &player->now;
    /* A long list makes each decision slow, so it does not stay. */
    if (player_one_in(player, 8) || (player->long_lists && has_long_list(player))) {
        player_vary_lists(player);
    }
    player_vary_inputs(player, 1 + random_below(random, 8));
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        const int roll = random_below(random, 8);
        if (roll < 3) {
            npcwhy_state_set_status(now->state, machine,
                                    roll == 0 && with_failures ? NPCWHY_FAILED : NPCWHY_DONE);
        }
    }
    npcwhy_state_advance(now->state, draw_seconds(player));
    now->event = random_below(random, player->model->event_names.count + 1) - 1;
    const bool proposes = player->model->intent_names.count > 0 && player_one_in(player, 3);
    now->intent = proposes ? draw_reply(player) : NULL;
}

static void draw_current(Player *player) {
    const Node *nodes = player->model->nodes;
    npcwhy_state_set_current(player->now.state, NPCWHY_NONE, NULL, 0);
    for (int turn = 0; turn < 2 * player->model->machine_count; turn++) {
        const int node = random_below(&player->random, player->model->node_count);
        const char *target = id_of(player, random_below(&player->random, player->most_targets));
        if (node_is_action(&nodes[node])) {
            npcwhy_state_set_current(player->now.state, node,
                                     nodes[node].targets < 0 ? NULL : target, draw_seconds(player));
        }
    }
}

static void draw_rest(Player *player, int node) {
    const char *id = id_of(player, random_below(&player->random, player->most_targets + 1));
    npcwhy_state_set_target_cooldown(player->now.state, node, id, draw_seconds(player));
}

static void draw_count(Player *player, const StateVariable *variable, double *count) {
    const int machine = player->model->nodes[variable->owner].machine;
    if (model_contains(player->model, variable->owner,
                       npcwhy_state_action(player->now.state, machine))) {
        *count = random_below(&player->random, 1 + (int)fmin(variable->high, 3));
    }
}

void player_jump(Player *player, bool any_memory) {
    npcwhy_state *state = player->now.state;
    const StateLayout *layout = &state->model->layout;
    draw_current(player);
    for (int position = 0, rank = 0; position < layout->count; position++) {
        const StateVariable *variable = &layout->variables[position];
        double *value = &state->values[position];
        if (variable->kind == STATE_RESTING) {
            draw_rest(player, variable->owner);
        } else if (variable->kind == STATE_RETRIES || variable->kind == STATE_REPEATS) {
            draw_count(player, variable, value);
        } else if (variable->kind == STATE_COOLDOWN &&
                   player->model->nodes[variable->owner].cooldown_per_target) {
            *value = 0;
        } else if (variable->kind == STATE_COOLDOWN) {
            *value = player_one_in(player, 4) ? draw_seconds(player) : 0;
        } else if (variable->kind == STATE_CELL && variable->whole) {
            *value = player_one_in(player, 2);
        } else if (variable->kind == STATE_CELL && any_memory) {
            *value = near_a_number(player, 1);
        } else if (variable->kind == STATE_STACK_RANK) {
            *value = any_memory && player_one_in(player, 6) ? ++rank : 0;
        }
    }
}

void player_fall_silent(Player *player) {
    player->now.event = -1;
    player->now.intent = NULL;
}

bool player_has_status(const Player *player, npcwhy_status status) {
    const npcwhy_state *state = player->now.state;
    bool found = false;
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        found |= state->values[state->model->layout.machines[machine].status] == status;
    }
    return found;
}

void player_print(const Player *player) {
    Buffer text = tool_buffer();
    case_write_json(&player->now, NULL, &(JsonWriter){.output = &text}, NULL);
    fprintf(stderr, "%s\n", buffer_string(&text));
    buffer_release(&text);
}
