/* What an option lacks, as parts of the model and not as words, so that options which lack the same
 * thing can be counted together. */
#include "explain/narrator.h"

static void add_need(Narrator *narrator, ExplainedRow *row, const Expression *part, bool wanted) {
    Need *need = ARENA_PUSH(narrator->arena, row->needs, row->need_count);
    if (need) {
        *need = (Need){part, wanted};
    }
}

/* It goes down only as far as each part is needed by itself: not into an `or` that is false. */
static void add_unmet(Narrator *narrator, ExplainedRow *row, const Expression *part, bool wanted) {
    if ((number_of(narrator, part) != 0) == wanted) {
        return;
    }
    if (part->kind == EXPRESSION_NOT) {
        add_unmet(narrator, row, part->operands[0], !wanted);
    } else if (part->kind == (wanted ? EXPRESSION_AND : EXPRESSION_OR)) {
        for (int index = 0; index < part->operand_count; index++) {
            add_unmet(narrator, row, part->operands[index], wanted);
        }
    } else {
        add_need(narrator, row, part, wanted);
    }
}

static void add_zeros(Narrator *narrator, ExplainedRow *row, const Expression *score) {
    if (!number_equal(number_of(narrator, score), 0)) {
        return;
    }
    if (expression_passes_on_zero(score)) {
        for (int index = 0; index < score->operand_count; index++) {
            add_zeros(narrator, row, score->operands[index]);
        }
    } else if (score->type == TYPE_BOOL) {
        add_unmet(narrator, row, score, true);
    } else {
        add_need(narrator, row, score, true);
    }
}

static Setback find_setback(const Narrator *narrator, const Entry *entry, const Option *option) {
    const NodeRecord *record = &narrator->record->nodes[entry->node];
    const bool lacks_target = narrator->model->nodes[entry->node].targets >= 0 && entry->row < 0;
    if (entry->excluded && !lacks_target && !holds(narrator, option->meets)) {
        return SETBACK_REQUIREMENT;
    }
    if (entry->excluded && (holds(narrator, record->cooling) || holds(narrator, option->resting))) {
        return SETBACK_COOLDOWN;
    }
    if (entry->excluded && !(holds(narrator, option->allowed) && holds(narrator, option->finite))) {
        return SETBACK_OTHER;
    }
    if (!entry->picked && node_is_scored(narrator->model, entry->node) && option->scope &&
        number_equal(number_at(narrator, option->modified), 0)) {
        return SETBACK_ZERO;
    }
    return entry->excluded ? SETBACK_CUTOFF : SETBACK_NONE;
}

void list_needs(Narrator *narrator, const Entry *entry, const Option *option, ExplainedRow *row) {
    row->setback = find_setback(narrator, entry, option);
    if (row->setback == SETBACK_ZERO) {
        add_zeros(narrator, row, narrator->model->nodes[entry->node].score);
    } else if (row->setback == SETBACK_REQUIREMENT) {
        const Conditions conditions = conditions_in_force(narrator, option);
        for (int index = 0; index < conditions.count; index++) {
            add_unmet(narrator, row, conditions.items[index], true);
        }
    }
}
