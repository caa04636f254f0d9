/* The steps from raw inputs to a final score. */
#include "explain/narrator.h"

/* A longer expression would push the verdicts past 100 columns, so it moves in among them. */
enum { WIDEST_SOURCE = 32 };

typedef struct {
    Narrator *narrator;
    ExplainedRow *row;
    const char *zeroing; /* the name of the factor that made the score 0, or NULL */
    int places;
} Listing;

static bool is_zero(const Narrator *narrator, const Expression *expression) {
    return expression && number_equal(number_of(narrator, expression), 0);
}

static const char *zeroing_consideration(const Narrator *narrator, const Expression *score) {
    if (!expression_passes_on_zero(score)) {
        return score->label;
    }
    for (int index = 0; index < score->operand_count; index++) {
        if (is_zero(narrator, score->operands[index])) {
            return zeroing_consideration(narrator, score->operands[index]);
        }
    }
    return score->label;
}

static const Modifier *active_modifier(const Narrator *narrator, const Node *node, int index) {
    const Modifier *modifier = &narrator->model->modifiers[node->modifiers[index]];
    return !modifier->when || number_of(narrator, modifier->when) != 0 ? modifier : NULL;
}

static const char weight_name[] = "weight";

const char *zeroing_factor(const Narrator *narrator, const Option *option) {
    const Node *node = &narrator->model->nodes[option->node];
    if (!node_is_scored(narrator->model, option->node) ||
        !number_equal(number_at(narrator, option->modified), 0)) {
        return NULL;
    }
    if (is_zero(narrator, node->score)) {
        return zeroing_consideration(narrator, node->score);
    }
    for (int index = 0; index < node->modifier_count; index++) {
        const Modifier *modifier = active_modifier(narrator, node, index);
        if (modifier &&
            (is_zero(narrator, modifier->multiply) || is_zero(narrator, modifier->ceiling))) {
            return modifier->name;
        }
    }
    return is_zero(narrator, node->weight) ? weight_name : NULL;
}

static bool is_narrow(const Expression *expression) {
    return text_character_count(expression->text) <= WIDEST_SOURCE;
}

static const char *source_cell(Narrator *narrator, const Expression *expression) {
    if (expression->kind != EXPRESSION_NUMBER && is_narrow(expression)) {
        say_source(narrator, expression);
    }
    return take(narrator);
}

/* False if some of its operands may have been left out. */
static bool say_workings(Narrator *narrator, const Expression *expression) {
    if (expression->kind == EXPRESSION_COMBINE) {
        return true;
    }
    const size_t start = narrator->text.length;
    if (!is_narrow(expression)) {
        say_source(narrator, expression);
    }
    return say_operands(narrator, expression, narrator->text.length > start ? "; " : "");
}

static const char *take_remark(const Listing *listing, const char *name) {
    if (name == listing->zeroing) {
        say_between(listing->narrator, 0, "; ");
        SAY(listing->narrator, "this makes the score 0");
    }
    return take(listing->narrator);
}

static void add(Listing *listing, const char *name, const char *sign, const Expression *amount,
                const Expression *condition, int depth) {
    Narrator *narrator = listing->narrator;
    Factor *factor = ARENA_PUSH(narrator->arena, listing->row->factors, listing->row->factor_count);
    if (!factor) {
        return;
    }
    *factor = (Factor){.name = name,
                       .from = source_cell(narrator, amount),
                       .amount = amount,
                       .condition = condition,
                       .depth = depth};
    SAY(narrator, sign);
    say_number(narrator, number_of(narrator, amount), listing->places);
    factor->value = take(narrator);
    const bool is_whole = say_workings(narrator, amount);
    if (condition) {
        say_between(narrator, 0, "; ");
        say_condition(narrator, condition);
    }
    factor->remark = take_remark(listing, name);
    if (!is_whole && !condition && amount->type == TYPE_BOOL) {
        say_source(narrator, amount);
        SAY(narrator, "; ");
        say_condition(narrator, amount);
        factor->gist = take_remark(listing, name);
    }
}

static void add_considerations(Listing *listing, const Expression *combine, int depth) {
    for (int index = 0; combine->kind == EXPRESSION_COMBINE && index < combine->operand_count;
         index++) {
        add(listing, combine->operands[index]->label, "", combine->operands[index], NULL, depth);
        add_considerations(listing, combine->operands[index], depth + 1);
    }
}

static void add_adjustments(Listing *listing, const Option *option) {
    static const char *const signs[] = {"x", ">=", "<="};
    const Narrator *narrator = listing->narrator;
    const Node *node = &narrator->model->nodes[option->node];
    if (node->weight) {
        add(listing, weight_name, "x", node->weight, NULL, 0);
    }
    for (int step = 0; step < COUNT_OF(signs); step++) {
        for (int index = 0; index < node->modifier_count; index++) {
            const Modifier *modifier = active_modifier(narrator, node, index);
            if (!modifier) {
                continue;
            }
            const Expression *amounts[] = {modifier->multiply, modifier->floor, modifier->ceiling};
            const Expression *amount = amounts[step];
            if (amount) {
                const bool repeated =
                    (step > 0 && modifier->multiply) || (step > 1 && modifier->floor);
                add(listing, modifier->name, signs[step], amount, repeated ? NULL : modifier->when,
                    0);
            }
        }
    }
    if (holds(narrator, option->above_cutoff) && holds(narrator, option->bonus)) {
        add(listing, "bonus", number_at(narrator, option->bonus) < 0 ? "" : "+", node->bonus, NULL,
            0);
    }
    if (holds(narrator, option->above_cutoff) && holds(narrator, option->switch_cost)) {
        add(listing, "switch cost", number_at(narrator, option->switch_cost) < 0 ? "- " : "-",
            node->switch_cost, NULL, 0);
    }
}

static bool names_a_value(const Expression *expression) {
    bool found = expression->kind == EXPRESSION_VALUE || expression_is_aggregate(expression);
    for (int index = 0; !found && index < expression->operand_count; index++) {
        found = names_a_value(expression->operands[index]);
    }
    return found;
}

/* A score that is one short expression of the inputs needs no line of its own. */
void list_factors(Narrator *narrator, const Option *option, ExplainedRow *row, int places) {
    const Expression *score = narrator->model->nodes[option->node].score;
    Listing listing = {narrator, row, zeroing_factor(narrator, option), places};
    const bool neutral = option->raw == VALUE_ONE && narrator->model->nodes[option->node].weight;
    const bool adjusted = !neutral && !number_equal(number_at(narrator, option->raw),
                                                    number_at(narrator, option->score));
    const bool combined = score->kind == EXPRESSION_COMBINE;
    const bool apart = adjusted || (!combined && (!is_narrow(score) || names_a_value(score)));
    row->row.from = apart ? "" : source_cell(narrator, score);
    if (apart) {
        add(&listing, "raw score", "", score, NULL, 0);
    }
    add_considerations(&listing, score, apart);
    add_adjustments(&listing, option);
}
