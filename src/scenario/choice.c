#include "scenario/choice.h"

bool means_nothing(const Model *model, Span name) {
    static const char *const words[] = {"nothing", "none", "null", "-", ""};
    return model_find_node(model, name) < 0 && name_index(words, COUNT_OF(words), name) >= 0;
}

bool choice_read(const Model *model, Span name, Place place, Choice *choice, Arena *arena,
                 Diagnostics *diagnostics) {
    Span id;
    *choice = (Choice){model_find_option(model, name, &id), NULL};
    if (choice->node >= 0 ? !id.start : means_nothing(model, name)) {
        return true;
    }
    if (choice->node < 0) {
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
    choice->target = arena_copy_text(arena, id.start, id.length);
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
