/* A plan's goal and caps, and its children's effects. */
#include "model/loader.h"

static Expression *read_word(Loader *loader, const Input *input, const Json *json) {
    Span text = span_trim(span_of(json->kind == JSON_STRING ? json->text : ""));
    double word = 0;
    if (text.length >= 2 && text.start[0] == '\'' && text.start[text.length - 1] == '\'') {
        text = (Span){text.start + 1, text.length - 2};
    }
    const bool known =
        text.length > 0 ? input_read_text(input, text, json_place(json), &word, loader->diagnostics)
                        : input_read_json(input, json, &word, loader->diagnostics);
    if (!known) {
        return NULL;
    }
    const char *name = input->words.names[(int)word];
    Expression *result =
        expression_create(loader, EXPRESSION_WORD, span_of(name), json_place(json));
    if (result) {
        result->type = TYPE_WORD;
        result->name = name;
    }
    return result;
}

/* Whether it is written as a world would give the input, and so is no expression. */
static bool is_plain_value(const Loader *loader, const Input *input, const Json *json) {
    double value = 0;
    if (json->kind != JSON_STRING) {
        return json->kind != JSON_BOOL;
    }
    const Span text = span_trim(span_of(json->text));
    return !loader_find_symbol(loader, json->text) &&
           (input_parse_text(input, text, &value) || number_parse(text, &value));
}

static Expression *read_effect(Loader *loader, const Input *input, const Json *json) {
    const bool is_bool = input->type == TYPE_BOOL;
    if (input->type == TYPE_LIST) {
        report(loader->diagnostics, json_key_place(json), "an effect cannot set the list \"%s\"",
               input->name);
        return NULL;
    }
    if (input->type == TYPE_WORD) {
        return read_word(loader, input, json);
    }
    if (!is_plain_value(loader, input, json)) {
        return expression_load(loader, json, is_bool ? WANT_CONDITION : WANT_NUMBER,
                               (TargetScope){0});
    }
    Json constant = *json;
    constant.kind = is_bool ? JSON_BOOL : JSON_NUMBER;
    return input_read_json(input, json, &constant.number, loader->diagnostics)
               ? expression_parse(loader, &constant, GRAMMAR_PLAIN)
               : NULL;
}

void load_effects(Loader *loader, int number) {
    Node *node = &loader->model->nodes[number];
    const Json *const *members = loader->sources[number].members;
    node->cost = expression_load(loader, members[KEY_COST], WANT_AMOUNT, (TargetScope){0});
    const Json *effects = loader_section(loader, members[KEY_EFFECTS], JSON_OBJECT);
    node->effects = loader_allocate_for(loader, &effects, sizeof *node->effects);
    JSON_EACH(member, effects) {
        const int input = loader_find_input(loader, member->key, json_key_place(member));
        if (input >= 0) {
            node->effects[node->effect_count++] =
                (Effect){input, read_effect(loader, &loader->model->inputs[input], member)};
        }
    }
}

void load_plan(Loader *loader, int number) {
    Node *node = &loader->model->nodes[number];
    const NodeSource *source = &loader->sources[number];
    const Json *const *members = source->members;
    node->goal = conditions_load(loader, members[KEY_GOAL], (TargetScope){0});
    if (node->choose != CHOOSE_PLAN) {
        return;
    }
    if (node->goal.count == 0 && !source->has_unknown_key) {
        report(loader->diagnostics, node->place, "the plan \"%s\" needs a \"goal\"", node->name);
    }
    node->max_depth = DEFAULT_PLAN_DEPTH;
    node->max_nodes = DEFAULT_PLAN_NODES;
    loader_read_whole(loader, members[KEY_MAX_DEPTH], 1, MOST_PLAN_NODES, &node->max_depth);
    loader_read_whole(loader, members[KEY_MAX_NODES], 1, MOST_PLAN_NODES, &node->max_nodes);
    for (int index = 0; index < node->child_count; index++) {
        const Json *targets = loader->sources[node->children[index]].members[KEY_TARGETS];
        if (targets) {
            report(loader->diagnostics, json_key_place(targets),
                   "a step of a plan cannot have \"targets\"; make the step a group, and put this "
                   "action in it");
        }
    }
}
