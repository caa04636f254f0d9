#include "scenario/choice.h"

bool means_nothing(const Model *model, Span name) {
    static const char *const words[] = {"nothing", "none", "null", "-", ""};
    return model_find_node(model, name) < 0 && name_index(words, COUNT_OF(words), name) >= 0;
}

/* Both a name and an id may hold a colon, so it tries each in turn. */
static bool split_target(const Model *model, Span name, Choice *choice, Arena *arena) {
    for (size_t length = 0; length + 1 < name.length; length++) {
        const int node =
            name.start[length] == ':' ? model_find_node(model, (Span){name.start, length}) : -1;
        if (node >= 0) {
            *choice = (Choice){
                node, arena_copy_text(arena, name.start + length + 1, name.length - length - 1)};
            return true;
        }
    }
    return false;
}

bool choice_read(const Model *model, Span name, Place place, Choice *choice, Arena *arena,
                 Diagnostics *diagnostics) {
    *choice = (Choice){model_find_node(model, name), NULL};
    if (choice->node >= 0 || means_nothing(model, name)) {
        return true;
    }
    if (!split_target(model, name, choice, arena)) {
        const char *colon = memchr(name.start, ':', name.length);
        name.length = colon && colon + 1 < name.start + name.length ? (size_t)(colon - name.start)
                                                                    : name.length;
        names_require(&model->node_names, name, "action", place, diagnostics);
        return false;
    }
    if (model->nodes[choice->node].targets < 0) {
        report(diagnostics, place, "%s has no targets", model->nodes[choice->node].name);
        return false;
    }
    return true;
}

bool choice_matches(const Model *model, Choice choice, int action, const char *target) {
    if (choice.node < 0 || action < 0) {
        return choice.node == action;
    }
    return model_contains(model, choice.node, action) &&
           (!choice.target || (target && strcmp(choice.target, target) == 0));
}

const char *choice_name(const Model *model, Choice choice, Arena *arena) {
    const char *name = choice.node < 0 ? "nothing" : model->nodes[choice.node].name;
    return choice.target ? arena_format(arena, "%s:%s", name, choice.target) : name;
}
