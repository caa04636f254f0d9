/* The rows of the table: every node that the decision reached, depth first. */
#include "explain/narrator.h"

#include "base/limits.h"

/* Folding fewer than two targets into a line would save nothing. */
enum { TARGETS_SHOWN = 3, FEWEST_FOLDED = 2 };

/* A score that was never in play, such as one behind an unmet requirement, may be NaN on purpose.
 */
static bool shows_score(const Narrator *narrator, const Entry *entry, const Option *option) {
    const NodeRecord *record = &narrator->record->nodes[entry->node];
    return node_is_scored(narrator->model, entry->node) && holds(narrator, option->allowed) &&
           (!holds(narrator, record->cooling) || holds(narrator, record->forced));
}

/* What the next state has for the node, or for its current target, if that is new; otherwise 0. */
static double new_cooldown(const Narrator *narrator, int node) {
    const StateLayout *layout = narrator->record->layout;
    const NodeLayout *positions = &layout->nodes[node];
    const double *next = narrator->explanation->next->values;
    for (int entry = 0; positions->resting >= 0 && entry < LIMIT_RESTING; entry++) {
        if (holds(narrator,
                  narrator->record
                      ->remembers[layout->variables[positions->resting + entry].target])) {
            return next[positions->cooldown + entry];
        }
    }
    const bool is_plain = positions->cooldown >= 0 && positions->resting < 0;
    return is_plain && next[positions->cooldown] > narrator->state->values[positions->cooldown]
               ? next[positions->cooldown]
               : 0;
}

static void say_new_cooldown(Narrator *narrator, int node) {
    const double seconds = new_cooldown(narrator, node);
    if (seconds > 0) {
        SAY(narrator, "; a cooldown of ");
        say_seconds(narrator, seconds);
        SAY(narrator, " starts");
    }
}

/* A step that cannot run, and yet counts as done. */
static bool is_passed_over(const Narrator *narrator, const Standing *standing, const Entry *entry) {
    return node_has_steps(&narrator->model->nodes[standing->group]) &&
           holds(narrator, narrator->record->nodes[entry->node].passes);
}

static void write_verdict(Narrator *narrator, const Standing *standing, const Contender *contender,
                          Entry *entry, const Option *option, ExplainedRow *row) {
    const char *zeroing = option->scope && shows_score(narrator, entry, option)
                              ? zeroing_factor(narrator, option)
                              : NULL;
    if (entry->excluded) {
        say_cause(narrator, entry, option);
    } else {
        say_verdict(narrator, standing, contender, entry);
    }
    if (zeroing) {
        SAY(narrator, "; zeroed by ", zeroing);
    }
    if (entry->excluded) {
        row->row.cause = entry->cause = take(narrator);
        const bool passes = is_passed_over(narrator, standing, entry);
        SAY(narrator, passes ? "passed over: " : "excluded: ", entry->cause,
            passes && !holds(narrator, option->passes) &&
                    narrator->model->nodes[entry->node].optional
                ? ", and it is optional"
                : "");
        say_plan_position(narrator, "; it is ", entry->node);
    }
    if (row->row.chosen) {
        say_attempt(narrator, "; ", entry->node);
    }
    const bool is_told = holds(narrator, option->resting) ||
                         holds(narrator, narrator->record->nodes[entry->node].cooling);
    if (entry->current && (entry->running ? !is_told : !entry->excluded)) {
        say_new_cooldown(narrator, entry->node);
    }
    row->row.verdict = take(narrator);
}

static void write_score(Narrator *narrator, const Standing *standing, const Entry *entry,
                        const Option *option, ExplainedRow *row) {
    if (!shows_score(narrator, entry, option)) {
        return;
    }
    if (!entry->excluded) {
        row->row.scored =
            narrator->model->nodes[standing->group].choose == CHOOSE_BEST && isfinite(entry->score);
        row->row.score = entry->score;
        say_number(narrator, entry->score, standing->places);
        row->score_text = take(narrator);
    }
    if (!row->minor) {
        list_factors(narrator, option, row, standing->places);
    }
}

static bool may_fold(const Narrator *narrator, const Contender *contender) {
    const bool *unfolded = narrator->narration.unfolded;
    return contender->count >= TARGETS_SHOWN + FEWEST_FOLDED &&
           !(unfolded && unfolded[contender->entries->node]);
}

static void list_contender(Narrator *narrator, const Standing *standing,
                           const Contender *contender) {
    Explanation *explanation = narrator->explanation;
    const bool group_chosen = holds(narrator, narrator->record->nodes[standing->group].chosen);
    for (int index = 0; index < contender->count; index++) {
        Entry *entry = &contender->entries[index];
        ExplainedRow *row = ARENA_PUSH(narrator->arena, explanation->rows, explanation->row_count);
        if (!row) {
            return;
        }
        row->row = (npcwhy_row){entry->name,
                                .from = "",
                                .node = entry->node,
                                .target = entry->row,
                                .depth = narrator->model->nodes[standing->group].depth,
                                .chosen = group_chosen && entry->picked,
                                .current = entry->current};
        row->score_text = "-";
        row->target_id = entry->id;
        const Option *option = focus_on(narrator, entry->node, entry->row);
        row->shows_hazard = note_hazard(narrator, option);
        write_verdict(narrator, standing, contender, entry, option, row);
        list_needs(narrator, entry, option, row);
        /* What is inside a group follows the row of the target that it is about. */
        const bool opens = !node_is_action(&narrator->model->nodes[entry->node]) &&
                           entry->row == focused_row(narrator, entry->node);
        row->minor = index >= TARGETS_SHOWN && may_fold(narrator, contender) && !entry->picked &&
                     !entry->current && !row->shows_hazard && !opens;
        write_score(narrator, standing, entry, option, row);
        if (opens) {
            list_rows(narrator, entry->node);
        }
    }
}

void list_rows(Narrator *narrator, int group) {
    const Node *node = &narrator->model->nodes[group];
    const bool reached = holds(narrator, narrator->record->nodes[node->children[0]].reached);
    const Standing *standing = reached ? standing_build(narrator, group) : NULL;
    if (!standing) {
        return;
    }
    list_rules(narrator, group);
    if (node->choose == CHOOSE_PLAN) {
        list_plan(narrator, group);
    }
    for (int index = 0; index < node->child_count; index++) {
        list_contender(narrator, standing, &standing->contenders[index]);
    }
}
