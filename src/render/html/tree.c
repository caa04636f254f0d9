/* A model's nodes as nested lists, each with its settings as they are written. */
#include "model/keys.h"
#include "render/html/html.h"
#include "render/html/views.h"

typedef struct {
    Buffer *output;
    const Model *model;
    Arena *arena;
} Tree;

static void write_setting(const Tree *tree, const char *key, const char *text) {
    html_element(tree->output, "small", NULL, key);
    html_element(tree->output, "code", NULL, text);
    buffer_character(tree->output, ' ');
}

static void append_source(Buffer *text, const Expression *expression) {
    buffer_append(text, expression->text.start, expression->text.length);
    if (expression->kind == EXPRESSION_COMBINE) {
        for (int index = 0; index < expression->operand_count; index++) {
            const Expression *operand = expression->operands[index];
            BUFFER_JOIN(text, index > 0 ? ", " : "(", operand->label, ": ");
            append_source(text, operand);
        }
        buffer_character(text, ')');
    }
}

static void write_expression(const Tree *tree, const char *key, const Expression *expression) {
    if (expression) {
        Buffer text = tool_buffer();
        append_source(&text, expression);
        write_setting(tree, key, buffer_string(&text));
        buffer_release(&text);
    }
}

static void write_conditions(const Tree *tree, const char *key, Conditions conditions) {
    for (int index = 0; index < conditions.count; index++) {
        write_expression(tree, index == 0 ? key : "and", conditions.items[index]);
    }
}

static void write_node_name(const Tree *tree, const char *key, int node) {
    if (node >= 0) {
        write_setting(tree, key, tree->model->nodes[node].name);
    }
}

static void write_settings(const Tree *tree, const Node *node) {
    const Model *model = tree->model;
    if (node->targets >= 0) {
        write_setting(tree, "targets", model->inputs[node->targets].name);
    }
    write_conditions(tree, "requires", node->requirements);
    write_conditions(tree, "while", node->while_requirements);
    write_conditions(tree, "goal", node->goal);
    write_expression(tree, "score", node->score);
    write_expression(tree, "weight", node->weight);
    write_expression(tree, "bonus", node->bonus);
    write_expression(tree, "switchCost", node->switch_cost);
    write_expression(tree, "hold", node->hold);
    write_expression(tree, "cooldown", node->cooldown);
    write_expression(tree, "timeout", node->timeout);
    write_expression(tree, "cost", node->cost);
    write_expression(tree, "margin", node->margin);
    write_expression(tree, "cutoff", node->cutoff);
    for (int index = 0; index < node->effect_count; index++) {
        const Effect *effect = &node->effects[index];
        write_expression(tree,
                         arena_format(tree->arena, "sets %s to", model->inputs[effect->input].name),
                         effect->value);
    }
    for (int index = 0; index < node->modifier_count; index++) {
        write_setting(tree, "modifier", model->modifiers[node->modifiers[index]].name);
    }
}

static void write_rule(const Tree *tree, const Rule *rule) {
    buffer_text(tree->output, "<p>");
    html_badge(tree->output, MOOD_WARNING, "rule");
    html_element(tree->output, "b", NULL, rule->name);
    write_expression(tree, "when", rule->when);
    write_node_name(tree, "do", rule->action);
    write_node_name(tree, "else", rule->otherwise);
    buffer_text(tree->output, "</p>");
}

static void write_transition(const Tree *tree, const Transition *row) {
    buffer_text(tree->output, "<p>");
    html_badge(tree->output, MOOD_PLAIN, row->kind == TRANSITION_POP ? "pop" : "transition");
    for (int index = 0; index < row->from_count; index++) {
        const int from = row->from[index];
        write_setting(tree, index == 0 ? "from" : "or",
                      from == row->group ? "*" : tree->model->nodes[from].name);
    }
    if (row->event >= 0) {
        write_setting(tree, "on", tree->model->event_names.names[row->event]);
    }
    write_expression(tree, "when", row->when);
    write_expression(tree, "after", row->after);
    write_node_name(tree, row->kind == TRANSITION_PUSH ? "push" : "to", row->to);
    buffer_text(tree->output, "</p>");
}

static void write_node(const Tree *tree, int index) {
    const Model *model = tree->model;
    const Node *node = &model->nodes[index];
    buffer_text(tree->output, "<li>");
    html_element(tree->output, "b", NULL, node->name);
    if (!node_is_action(node)) {
        html_badge(tree->output, MOOD_GOOD,
                   node->commit ? "first, commit" : choose_names[node->choose]);
    } else if (model_is_fallback(model, index)) {
        html_badge(tree->output, MOOD_PLAIN, "fallback");
    }
    write_settings(tree, node);
    for (int rule = 0; rule < node->rule_count; rule++) {
        write_rule(tree, &node->rules[rule]);
    }
    buffer_text(tree->output, node->child_count > 0 ? "<ul>\n" : "");
    for (int child = 0; child < node->child_count; child++) {
        write_node(tree, node->children[child]);
    }
    buffer_text(tree->output, node->child_count > 0 ? "</ul>" : "");
    for (int row = 0; node->choose == CHOOSE_STATES && row < model->transition_count; row++) {
        if (model->transitions[row].group == index) {
            write_transition(tree, &model->transitions[row]);
        }
    }
    buffer_text(tree->output, "</li>\n");
}

void html_model_tree(Buffer *output, const Model *model, Arena *arena) {
    const Tree tree = {output, model, arena};
    buffer_text(output, "<h3>Tree</h3><div class=\"tree\"><ul>");
    write_node(&tree, ROOT);
    buffer_text(output, "</ul><p>");
    for (int index = 0; index < model->param_names.count; index++) {
        write_setting(&tree, arena_format(arena, "%s =", model->params[index].name),
                      number_shortest(model->params[index].value).text);
    }
    for (int index = 0; index < model->value_names.count; index++) {
        write_expression(&tree, arena_format(arena, "%s =", model->values[index].name),
                         model->values[index].expression);
    }
    buffer_text(output, "</p></div>");
}
