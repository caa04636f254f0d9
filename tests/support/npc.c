#include "support/npc.h"

#include "support/fixture.h"

#include <stdio.h>

enum { MACHINE_LIMIT = 4, LIST_LIMIT = 32 };

static const char *requote(Buffer *buffer, const char *text) {
    buffer->length = 0;
    for (; *text; text++) {
        buffer_append(buffer, *text == '\'' ? "\"" : *text == '`' ? "'" : text, 1);
    }
    return buffer_string(buffer);
}

Npc npc_start(const char *model) {
    Npc npc = {.text = buffer_make((npcwhy_allocator){0})};
    npc.model = fixture_load(requote(&npc.text, model));
    npc.world = npcwhy_world_create(npc.model);
    npc.state = npcwhy_state_create(npc.model);
    assert_true(npc.world && npc.state && npcwhy_machine_count(npc.model) <= MACHINE_LIMIT);
    return npc;
}

void npc_stop(Npc *npc) {
    npcwhy_state_free(npc->state);
    npcwhy_world_free(npc->world);
    npcwhy_model_free(npc->model);
    buffer_release(&npc->text);
}

void npc_propose(Npc *npc, const char *reply) {
    const char *text = requote(&npc->text, reply);
    assert_int_equal(npcwhy_set_intent(npc->world, text, strlen(text)), NPCWHY_OK);
    npc->proposing = true;
}

static int32_t known(int32_t handle, const char *name) {
    require(handle != NPCWHY_NONE, "the model has no %s", name);
    return handle;
}

static npcwhy_result apply(Npc *npc, const char *key, const char *value) {
    if (!value) {
        return npcwhy_state_set_status(npc->state, 0,
                                       strcmp(key, "done") == 0 ? NPCWHY_DONE : NPCWHY_FAILED);
    }
    if (strcmp(key, "wait") == 0) {
        return npcwhy_state_advance(npc->state, strtod(value, NULL));
    }
    if (strcmp(key, "on") == 0) {
        return npcwhy_set_event(npc->world, known(npcwhy_find_event(npc->model, value), value));
    }
    if (strcmp(key, "current") == 0) {
        const int32_t action = known(npcwhy_find_node(npc->model, value), value);
        return npcwhy_state_set_current(npc->state, action, NULL, 0);
    }
    return npcwhy_set_input(npc->world, npcwhy_find_input(npc->model, key), strtod(value, NULL));
}

static void apply_all(Npc *npc, const char *changes) {
    char word[64];
    for (int length = 0; sscanf(changes, "%63s%n", word, &length) == 1; changes += length) {
        char *value = strchr(word, '=');
        if (value) {
            *value++ = '\0';
        }
        const npcwhy_result result = apply(npc, word, value);
        require(result == NPCWHY_OK, "%s: %s", word, npcwhy_result_text(result));
    }
}

static void list_nodes(Npc *npc, const char *sign,
                       int32_t (*list)(npcwhy_world *, int32_t *, int32_t)) {
    int32_t nodes[LIST_LIMIT];
    const int32_t count = list(npc->world, nodes, LIST_LIMIT);
    for (int32_t i = 0; i < count && i < LIST_LIMIT; i++) {
        BUFFER_JOIN(&npc->text, sign, npcwhy_node_name(npc->model, nodes[i]), " ");
    }
}

const char *npc_decide(Npc *npc, const char *changes) {
    assert_int_equal(npcwhy_set_event(npc->world, NPCWHY_NONE), NPCWHY_OK);
    if (!npc->proposing) {
        assert_int_equal(npcwhy_set_intent(npc->world, NULL, 0), NPCWHY_OK);
    }
    npc->proposing = false;
    apply_all(npc, changes);
    npcwhy_decision decisions[MACHINE_LIMIT];
    assert_int_equal(npcwhy_decide(npc->world, npc->state, decisions, npc->state), NPCWHY_OK);
    npc->text.length = 0;
    for (int32_t i = 0; i < npcwhy_machine_count(npc->model); i++) {
        const int32_t action = decisions[i].action;
        BUFFER_JOIN(&npc->text,
                    action == NPCWHY_NONE ? "nothing" : npcwhy_node_name(npc->model, action), " ",
                    npcwhy_reason_name(decisions[i].reason), " ",
                    npcwhy_change_name(decisions[i].change), " ");
    }
    list_nodes(npc, "-", npcwhy_last_exits);
    list_nodes(npc, "+", npcwhy_last_enters);
    buffer_text(&npc->text, ".");
    return buffer_string(&npc->text);
}

bool npc_begins_with(const char *text, const char *words) {
    const size_t length = strlen(words);
    return strncmp(text, words, length) == 0 && (text[length] == ' ' || text[length] == '\0');
}
