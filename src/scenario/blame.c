/* A backward slice of two real decisions on one world, pruned wherever they agree.
 *
 *   1. Follow the two decisions down from the root, to the group where they part.
 *   2. Ask what differs there between the models: the rule that decides, or whether the two rivals
 *      can run, or their scores.
 *   3. Go down through what differs, expression by expression, and on into the values, params,
 *      curves and cells that those read. Whatever has one value in both models ends the trail.
 *
 * Every edit on the trail is blamed. Where a value is not known, as in a plan's imagined worlds,
 * the trail goes on: an edit may get company that it does not need, but is never left out for
 * another. */
#include "scenario/blame.h"

#include "model/keys.h"

#include <stdlib.h>

struct Tracer {
    const Model *models[2];
    const Revisions *edits;
    npcwhy_world *worlds[2];
    const Case *cases;
    int *blamed, blamed_count;
    int *places;  /* for each edit: 1 + its place in `blamed`, or 0 */
    int earliest; /* the lowest of those that has been blamed again */
    /* The node in focus, which both models have. */
    const void *nodes[2];
    const NodeRecord *records[2];
    const Option *options[2];
    const Scope *scopes[2];
    bool lacks_target; /* the frames are not about the target in question */
    bool is_imagined;  /* a plan reads its expressions, in worlds that are gone */
    int *visits[2];    /* for each value and then each cell: the last focus that reached it */
    int focus;
};

/* A node in each model, or -1, with the id of its target or NULL. */
typedef struct {
    int nodes[2];
    const char *target;
} Counterparts;

static double number_at(const Tracer *tracer, int side, Value value) {
    return tracer->worlds[side]->frame[value];
}

static bool same_number(double left, double right) {
    return left == right || (isnan(left) && isnan(right));
}

/* Whether a field of the two options or node records in focus may differ. */
#define DIFFERS(tracer, pair, field)                                                               \
    ((tracer)->lacks_target || (tracer)->is_imagined ||                                            \
     !same_number(number_at(tracer, OLD, (tracer)->pair[OLD]->field),                              \
                  number_at(tracer, NEW, (tracer)->pair[NEW]->field)))

/* ---- Blame ---- */

static void blame(Tracer *tracer, int edit) {
    if (tracer->places[edit] > 0) {
        tracer->earliest = (int)fmin(tracer->earliest, tracer->places[edit]);
    } else if (!tracer->edits->items[edit].is_inert) {
        tracer->blamed[tracer->blamed_count++] = edit;
        tracer->places[edit] = tracer->blamed_count;
    }
}

/* Takes back all but the first edits that were blamed. */
static void keep_first(Tracer *tracer, int count) {
    while (tracer->blamed_count > count) {
        tracer->places[tracer->blamed[--tracer->blamed_count]] = 0;
    }
}

static void blame_part(Tracer *tracer, const void *part) {
    int count = 0;
    const RevisionSite *sites = revision_sites(tracer->edits, part, &count);
    for (int index = 0; index < count; index++) {
        blame(tracer, sites[index].revision);
    }
}

static bool same_word(const char *left, const char *right) {
    return left && right ? name_is(left, right) : left == right;
}

static void blame_key(Tracer *tracer, const void *const parts[2], const char *key,
                      const char *label) {
    for (int side = OLD; side <= NEW; side++) {
        int count = 0;
        const RevisionSite *sites = revision_sites(tracer->edits, parts[side], &count);
        for (int index = 0; index < count; index++) {
            if (same_word(sites[index].key, key) && same_word(sites[index].label, label)) {
                blame(tracer, sites[index].revision);
            }
        }
    }
}

/* Those of the node in focus whose effect this file cannot see, such as `choose`. */
static void blame_other_keys(Tracer *tracer) {
    static const uint64_t traced =
        1ULL << KEY_SCORE | 1ULL << KEY_CONSIDERATIONS | 1ULL << KEY_COMBINE | 1ULL << KEY_WEIGHT |
        1ULL << KEY_BONUS | 1ULL << KEY_SWITCH_COST | 1ULL << KEY_HOLD | 1ULL << KEY_COOLDOWN |
        1ULL << KEY_TIMEOUT | 1ULL << KEY_RETRY | 1ULL << KEY_REPEAT | 1ULL << KEY_DONE_WHEN |
        1ULL << KEY_REQUIRES | 1ULL << KEY_WHILE | 1ULL << KEY_TAGS | 1ULL << KEY_FALLBACK |
        1ULL << KEY_MARGIN | 1ULL << KEY_CUTOFF;
    int count = 0;
    const RevisionSite *sites = revision_sites(tracer->edits, tracer->nodes[NEW], &count);
    for (const RevisionSite *site = sites; count > 0; site++, count--) {
        const int key = site->key ? name_index(model_keys, KEY_COUNT, span_of(site->key)) : -1;
        if (key >= 0 && !(traced >> key & 1)) {
            blame(tracer, site->revision);
        }
    }
}

/* ---- Expressions ---- */

static bool agree(const Tracer *tracer, const Expression *const pair[2]) {
    double values[2];
    for (int side = OLD; side <= NEW; side++) {
        const Expression *own = pair[side];
        if (!own || (own->reads_target && tracer->lacks_target)) {
            return false;
        }
        /* A part that was not lowered in this scope has VALUE_FALSE. */
        const Value value =
            record_value(&tracer->worlds[side]->model->record, tracer->scopes[side], own);
        if (own->kind != EXPRESSION_NUMBER && (value == VALUE_FALSE || tracer->is_imagined)) {
            return false;
        }
        values[side] =
            own->kind == EXPRESSION_NUMBER ? own->number : number_at(tracer, side, value);
    }
    return same_number(values[OLD], values[NEW]);
}

static void trace_name(Tracer *tracer, int side, const Expression *name);

/* The operand of `other` that stands for one of `own`, or NULL. */
static const Expression *operand_like(const Expression *own, int index, const Expression *other) {
    const char *label = own->operands[index]->label;
    for (int each = 0; label && other && each < other->operand_count; each++) {
        if (same_word(other->operands[each]->label, label)) {
            return other->operands[each];
        }
    }
    const bool is_alike =
        other && other->kind == own->kind && other->operand_count == own->operand_count;
    return is_alike && !label && !other->operands[index]->label ? other->operands[index] : NULL;
}

/* Either may be NULL. False if the two agree. */
static bool trace(Tracer *tracer, const Expression *before, const Expression *after) {
    const Expression *const pair[] = {before, after};
    if ((!before && !after) || agree(tracer, pair)) {
        return false;
    }
    for (int side = OLD; side <= NEW; side++) {
        const Expression *own = pair[side];
        for (int index = 0; own && index < own->operand_count; index++) {
            const Expression *other = operand_like(own, index, pair[!side]);
            if (side == OLD) {
                trace(tracer, own->operands[index], other);
            } else if (!other) {
                trace(tracer, NULL, own->operands[index]);
            }
        }
        if (own && own->label) {
            blame_key(tracer, tracer->nodes, model_keys[KEY_CONSIDERATIONS], own->label);
        }
        if (own) {
            trace_name(tracer, side, own);
        }
    }
    return true;
}

static void trace_alone(Tracer *tracer, int side, const Expression *expression) {
    trace(tracer, side == OLD ? expression : NULL, side == NEW ? expression : NULL);
}

/* For a member of the node in focus. */
#define TRACE_KEY(tracer, key, member)                                                             \
    trace_key(tracer, key, ((const Node *)(tracer)->nodes[OLD])->member,                           \
              ((const Node *)(tracer)->nodes[NEW])->member)

static void trace_key(Tracer *tracer, Key key, const Expression *before, const Expression *after) {
    if (trace(tracer, before, after)) {
        blame_key(tracer, tracer->nodes, model_keys[key], NULL);
    }
}

static bool is_first_visit(Tracer *tracer, int side, int place) {
    const bool is_first = tracer->visits[side][place] != tracer->focus;
    tracer->visits[side][place] = tracer->focus;
    return is_first;
}

static void trace_value(Tracer *tracer, int side, int value) {
    const Model *own = tracer->models[side], *other = tracer->models[!side];
    const int match = names_match(&own->value_names, value, &other->value_names);
    const Expression *pair[2];
    pair[side] = own->values[value].expression;
    pair[!side] = match < 0 ? NULL : other->values[match].expression;
    if (is_first_visit(tracer, side, value) && trace(tracer, pair[OLD], pair[NEW])) {
        blame_part(tracer, &own->values[value]);
    }
}

static void trace_cell(Tracer *tracer, int side, int number) {
    const Cell *cell = &tracer->models[side]->cells[number];
    const Expression *const parts[] = {cell->on,  cell->off,       cell->dwell, cell->when,
                                       cell->set, cell->half_life, cell->keep};
    if (is_first_visit(tracer, side, tracer->models[side]->value_names.count + number)) {
        blame_part(tracer, cell);
        for (int index = 0; index < COUNT_OF(parts); index++) {
            trace_alone(tracer, side, parts[index]);
        }
    }
}

/* A profile that sets the param in both models hides what it is declared as. */
static void trace_param(Tracer *tracer, int side, int param) {
    const Model *model = tracer->models[side];
    const int match = names_match(&model->param_names, param, &tracer->models[!side]->param_names);
    if (match >= 0 &&
        world_param(tracer->worlds[side], param) == world_param(tracer->worlds[!side], match)) {
        return;
    }
    int settings = 0;
    for (int each = OLD; each <= NEW; each++) {
        const int number = tracer->cases[each].profile;
        const Profile *profile = number < 0 ? NULL : &tracer->models[each]->profiles[number];
        for (int index = 0; profile && index < profile->setting_count; index++) {
            settings += profile->settings[index].param == (each == side ? param : match);
        }
        blame_key(tracer, (const void *const[]){profile, NULL}, model->params[param].name, NULL);
    }
    if (settings < 2) {
        blame_part(tracer, &model->params[param]);
    }
}

static void trace_name(Tracer *tracer, int side, const Expression *name) {
    const Model *own = tracer->models[side], *other = tracer->models[!side];
    const int number = name->reference;
    if (name->kind == EXPRESSION_VALUE) {
        trace_value(tracer, side, number);
    } else if (name->kind == EXPRESSION_PARAM) {
        trace_param(tracer, side, number);
    } else if (name->kind == EXPRESSION_CELL) {
        const int match = names_match(&own->cell_names, number, &other->cell_names);
        const Value *cells[] = {tracer->worlds[side]->model->record.cells,
                                tracer->worlds[!side]->model->record.cells};
        if (match < 0 || number_at(tracer, side, cells[0][number]) !=
                             number_at(tracer, !side, cells[1][match])) {
            trace_cell(tracer, side, number);
        }
    } else if (name->kind == EXPRESSION_CURVE) {
        blame_part(tracer, &own->curves[number]);
        for (int index = 0; index < own->curves[number].formula_count; index++) {
            trace_alone(tracer, side, own->curves[number].formulas[index]);
        }
    } else if (name->kind == EXPRESSION_INPUT) {
        const int match = names_match(&own->input_names, number, &other->input_names);
        if (match < 0 || world_input(tracer->worlds[side], number) !=
                             world_input(tracer->worlds[!side], match)) {
            blame_part(tracer, &own->inputs[number]);
        }
    } else if (name->kind == EXPRESSION_INTENT_FIELD || name->kind == EXPRESSION_PROPOSED) {
        for (int intent = 0; intent < own->intent_names.count; intent++) {
            blame_part(tracer, &own->intents[intent]);
        }
    } else {
        blame_part(tracer, name->field);
    }
}

static void trace_conditions(Tracer *tracer, Key key, Conditions before, Conditions after) {
    for (int index = 0; index < before.count || index < after.count; index++) {
        trace_key(tracer, key, index < before.count ? before.items[index] : NULL,
                  index < after.count ? after.items[index] : NULL);
    }
}

/* ---- Nodes ---- */

static Counterparts counterparts(const Tracer *tracer, int side, int node, const char *target) {
    Counterparts pair = {.target = target};
    pair.nodes[side] = node;
    pair.nodes[!side] = node < 0 ? -1 : tracer->edits->matches[side][node];
    return pair;
}

/* False unless both models have the node, in the same group. It is then blamed for that. */
static bool focus_on(Tracer *tracer, Counterparts pair) {
    const int *nodes = pair.nodes;
    if (nodes[OLD] < 0 || nodes[NEW] < 0 ||
        counterparts(tracer, OLD, tracer->models[OLD]->nodes[nodes[OLD]].parent, NULL).nodes[NEW] !=
            tracer->models[NEW]->nodes[nodes[NEW]].parent) {
        for (int side = OLD; side <= NEW; side++) {
            const void *node = nodes[side] < 0 ? NULL : &tracer->models[side]->nodes[nodes[side]];
            blame_key(tracer, (const void *const[]){node, NULL}, NULL, NULL);
        }
        return false;
    }
    tracer->focus++;
    tracer->lacks_target = false;
    for (int side = OLD; side <= NEW; side++) {
        const ProbedNode probed = world_probe_node(tracer->worlds[side], nodes[side], pair.target);
        tracer->nodes[side] = &tracer->models[side]->nodes[nodes[side]];
        tracer->records[side] = &tracer->worlds[side]->model->record.nodes[nodes[side]];
        tracer->options[side] = probed.option;
        tracer->scopes[side] = probed.scope;
        tracer->lacks_target |= probed.lacks_target;
    }
    return true;
}

/* False if the modifier acts on the node in focus in the other model too, and to the same effect.
 */
static bool trace_modifier(Tracer *tracer, int side, const Modifier *own) {
    const Node *node = tracer->nodes[!side];
    const Modifier *pair[2], none = {0};
    pair[side] = own;
    pair[!side] = &none;
    for (int index = 0; index < node->modifier_count; index++) {
        const Modifier *other = &tracer->models[!side]->modifiers[node->modifiers[index]];
        pair[!side] = name_is(other->name, own->name) ? other : pair[!side];
    }
    if (pair[!side] == &none) {
        blame_key(tracer, tracer->nodes, model_keys[KEY_TAGS], NULL);
    }
    bool differs = trace(tracer, pair[OLD]->when, pair[NEW]->when);
    differs |= trace(tracer, pair[OLD]->multiply, pair[NEW]->multiply);
    differs |= trace(tracer, pair[OLD]->floor, pair[NEW]->floor);
    return trace(tracer, pair[OLD]->ceiling, pair[NEW]->ceiling) || differs;
}

/* Of the node in focus, up to its modifiers. */
static void trace_score(Tracer *tracer) {
    const Node *before = tracer->nodes[OLD], *after = tracer->nodes[NEW];
    if (!DIFFERS(tracer, options, modified)) {
        return;
    }
    if (trace(tracer, before->score, after->score)) {
        for (Key key = KEY_SCORE; key <= KEY_COMBINE; key++) {
            blame_key(tracer, tracer->nodes, model_keys[key], NULL);
        }
    }
    TRACE_KEY(tracer, KEY_WEIGHT, weight);
    for (int side = OLD; side <= NEW; side++) {
        const Node *node = tracer->nodes[side];
        for (int index = 0; index < node->modifier_count; index++) {
            const Modifier *modifier = &tracer->models[side]->modifiers[node->modifiers[index]];
            const Record *record = &tracer->worlds[side]->model->record;
            const bool may_act =
                !modifier->when || tracer->lacks_target ||
                number_at(tracer, side,
                          record_value(record, tracer->scopes[side], modifier->when)) != 0;
            if (may_act && trace_modifier(tracer, side, modifier)) {
                blame_part(tracer, modifier);
            }
        }
    }
}

static Counterparts group_of(const Tracer *tracer, Counterparts pair) {
    return counterparts(tracer, OLD, tracer->models[OLD]->nodes[pair.nodes[OLD]].parent,
                        pair.target);
}

static void trace_cooldown(Tracer *tracer) {
    TRACE_KEY(tracer, KEY_COOLDOWN, cooldown);
    blame_key(tracer, tracer->nodes, model_keys[KEY_COOLDOWN], NULL);
}

static void trace_inside(Tracer *tracer, Counterparts group);

/* Why one model lets a node run, and the other does not. */
static void trace_gate(Tracer *tracer, Counterparts pair) {
    if (!focus_on(tracer, pair) ||
        !(DIFFERS(tracer, options, allowed) || DIFFERS(tracer, options, candidate) ||
          DIFFERS(tracer, options, passes) || DIFFERS(tracer, records, passes))) {
        return;
    }
    const Node *before = tracer->nodes[OLD], *after = tracer->nodes[NEW];
    const bool may_be_inside =
        tracer->lacks_target || tracer->is_imagined ||
        !(DIFFERS(tracer, options, meets) || DIFFERS(tracer, records, cooling));
    blame_other_keys(tracer);
    if (DIFFERS(tracer, options, meets)) {
        trace_conditions(tracer, KEY_REQUIRES, before->requirements, after->requirements);
        trace_conditions(tracer, KEY_WHILE, before->while_requirements, after->while_requirements);
    }
    if (DIFFERS(tracer, options, needless)) {
        TRACE_KEY(tracer, KEY_DONE_WHEN, done_when);
    }
    if (DIFFERS(tracer, records, cooling) || DIFFERS(tracer, options, resting)) {
        trace_cooldown(tracer);
    }
    const bool is_inside =
        may_be_inside && (DIFFERS(tracer, options, allowed) || DIFFERS(tracer, options, passes));
    if (DIFFERS(tracer, options, above_cutoff) || DIFFERS(tracer, options, finite) ||
        !before->score != !after->score) {
        trace_score(tracer);
        if (focus_on(tracer, group_of(tracer, pair))) {
            TRACE_KEY(tracer, KEY_CUTOFF, cutoff);
        }
    }
    if (is_inside && !(node_is_action(before) && node_is_action(after))) {
        trace_inside(tracer, pair);
    }
}

/* True if the rules of the group in focus do not say the same in both models. */
static bool trace_rules(Tracer *tracer) {
    const Rule *rules[] = {world_deciding_rule(tracer->worlds[OLD], tracer->nodes[OLD]),
                           world_deciding_rule(tracer->worlds[NEW], tracer->nodes[NEW])};
    if (rules[OLD] && rules[NEW] &&
        counterparts(tracer, OLD, rules[OLD]->action, NULL).nodes[NEW] == rules[NEW]->action &&
        counterparts(tracer, OLD, rules[OLD]->otherwise, NULL).nodes[NEW] ==
            rules[NEW]->otherwise) {
        return false;
    }
    for (int side = OLD; side <= NEW; side++) {
        blame_part(tracer, rules[side]);
        trace_alone(tracer, side, rules[side] ? rules[side]->when : NULL);
    }
    return rules[OLD] || rules[NEW];
}

/* Whether the order of its children may have had a say in the group in focus. */
static bool goes_by_order(const Tracer *tracer, int side) {
    const Choose choose = ((const Node *)tracer->nodes[side])->choose;
    const double reason = number_at(tracer, side, tracer->records[side]->reason);
    if (choose == CHOOSE_STATES && !tracer->lacks_target) {
        return reason != NPCWHY_REASON_STAY && reason != NPCWHY_REASON_TRANSITION;
    }
    return choose != CHOOSE_BEST;
}

/* Whatever in a group bears on whether it selects anything, on its next step or on its plan. */
static void trace_inside(Tracer *tracer, Counterparts group) {
    if (!focus_on(tracer, group)) {
        return;
    }
    const Node *const nodes[] = {tracer->nodes[OLD], tracer->nodes[NEW]};
    const bool was_imagined = tracer->is_imagined;
    const bool heeds_order = goes_by_order(tracer, OLD) || goes_by_order(tracer, NEW);
    trace_rules(tracer);
    blame_other_keys(tracer);
    blame_key(tracer, tracer->nodes, model_keys[KEY_FALLBACK], NULL);
    tracer->is_imagined |= nodes[NEW]->choose == CHOOSE_PLAN;
    trace_conditions(tracer, KEY_GOAL, nodes[OLD]->goal, nodes[NEW]->goal);
    for (int side = OLD; side <= NEW; side++) {
        for (int index = 0; index < nodes[side]->child_count; index++) {
            const Node *child = &tracer->models[side]->nodes[nodes[side]->children[index]];
            if (heeds_order) {
                blame_key(tracer, (const void *const[]){child, NULL}, NULL, NULL);
            }
            trace_alone(tracer, side, child->cost);
            for (int effect = 0; effect < child->effect_count; effect++) {
                trace_alone(tracer, side, child->effects[effect].value);
            }
            const Counterparts pair =
                counterparts(tracer, side, nodes[side]->children[index], group.target);
            if (side == OLD || pair.nodes[OLD] < 0 ||
                group_of(tracer, pair).nodes[NEW] != group.nodes[NEW]) {
                trace_gate(tracer, pair);
            }
        }
    }
    tracer->is_imagined = was_imagined;
}

/* What a rival brings to its group's choice in one model: its score, with the margin if it runs. */
static double strength(Tracer *tracer, int side, Counterparts rival) {
    if (rival.nodes[side] < 0) {
        return -INFINITY;
    }
    const Option *option =
        world_probe_node(tracer->worlds[side], rival.nodes[side], rival.target).option;
    const int group = tracer->models[side]->nodes[rival.nodes[side]].parent;
    const Value margin = tracer->worlds[side]->model->record.nodes[group].margin;
    if (number_at(tracer, side, option->candidate) == 0) {
        return -INFINITY;
    }
    if (number_at(tracer, side, option->running) == 0) {
        return number_at(tracer, side, option->score);
    }
    return number_at(tracer, side, option->held) != 0
               ? INFINITY
               : number_at(tracer, side, option->score) + number_at(tracer, side, margin);
}

static void trace_rival(Tracer *tracer, Counterparts rival, bool is_by_score) {
    if (!focus_on(tracer, rival)) {
        return;
    }
    if (DIFFERS(tracer, options, allowed) || DIFFERS(tracer, options, candidate)) {
        trace_gate(tracer, rival);
        return;
    }
    if (DIFFERS(tracer, options, held)) {
        TRACE_KEY(tracer, KEY_HOLD, hold);
    }
    if (!is_by_score) {
        return;
    }
    trace_score(tracer);
    if (DIFFERS(tracer, options, bonus)) {
        TRACE_KEY(tracer, KEY_BONUS, bonus);
    }
    if (DIFFERS(tracer, options, switch_cost)) {
        TRACE_KEY(tracer, KEY_SWITCH_COST, switch_cost);
    }
    if (number_at(tracer, NEW, tracer->options[NEW]->running) != 0 &&
        focus_on(tracer, group_of(tracer, rival))) {
        TRACE_KEY(tracer, KEY_MARGIN, margin);
    }
}

static void blame_moves(Tracer *tracer, const Counterparts rivals[2]) {
    for (int rival = OLD; rival <= NEW; rival++) {
        if (focus_on(tracer, rivals[rival])) {
            blame_key(tracer, tracer->nodes, NULL, NULL);
        }
    }
}

/* If what has happened to one rival would turn the choice alone, and what has happened to the other
 * would not, only the first counts. That reasoning fails if one edit has touched both. */
static void trace_contest(Tracer *tracer, const Counterparts rivals[2]) {
    const double loser[] = {strength(tracer, OLD, rivals[OLD]), strength(tracer, NEW, rivals[OLD])};
    const double winner[] = {strength(tracer, OLD, rivals[NEW]),
                             strength(tracer, NEW, rivals[NEW])};
    const bool suffices[] = {number_less(loser[NEW], winner[OLD]),
                             number_less(loser[OLD], winner[NEW])};
    const int first = suffices[NEW] ? NEW : OLD;
    trace_rival(tracer, rivals[first], true);
    const int count = tracer->blamed_count;
    tracer->earliest = count + 1;
    trace_rival(tracer, rivals[!first], true);
    if (suffices[first] && !suffices[!first] && count > 0 && tracer->earliest > count) {
        keep_first(tracer, count);
    }
    if (number_equal(loser[OLD], winner[OLD]) && number_equal(loser[NEW], winner[NEW])) {
        blame_moves(tracer, rivals);
    }
}

static void trace_choice(Tracer *tracer, const Fork *fork) {
    const Counterparts group = counterparts(tracer, OLD, fork->groups[OLD], fork->targets[OLD]);
    const Counterparts rivals[] = {counterparts(tracer, OLD, fork->picks[OLD], fork->targets[OLD]),
                                   counterparts(tracer, NEW, fork->picks[NEW], fork->targets[NEW])};
    if (!focus_on(tracer, group) || trace_rules(tracer)) {
        return;
    }
    const Node *before = tracer->nodes[OLD], *after = tracer->nodes[NEW];
    const bool is_gated = world_deciding_rule(tracer->worlds[OLD], before) != NULL;
    blame_other_keys(tracer);
    if (fork->picks[OLD] < 0 || fork->picks[NEW] < 0 || fork->picks[OLD] == before->fallback ||
        fork->picks[NEW] == after->fallback) {
        blame_key(tracer, tracer->nodes, model_keys[KEY_FALLBACK], NULL);
    }
    if (group.nodes[OLD] == ROOT) {
        trace_conditions(tracer, KEY_REQUIRES, before->requirements, after->requirements);
        trace_conditions(tracer, KEY_WHILE, before->while_requirements, after->while_requirements);
    }
    if (!is_gated && before->choose == CHOOSE_BEST && after->choose == CHOOSE_BEST) {
        trace_contest(tracer, rivals);
        return;
    }
    for (int rival = OLD; rival <= NEW; rival++) {
        trace_rival(tracer, rivals[rival], rivals[OLD].nodes[NEW] == rivals[NEW].nodes[NEW]);
    }
    if (!is_gated && after->choose == CHOOSE_FIRST) {
        blame_moves(tracer, rivals);
    } else if (!is_gated && after->choose != CHOOSE_ALL) {
        trace_inside(tracer, group);
    }
}

/* ---- What has ended, and what fires ---- */

/* These are read for the current target, so the values that are known for another are ignored. */
static void trace_endings(Tracer *tracer, int machine) {
    const Choice current = state_choice(tracer->cases[OLD].state, machine);
    for (int node = current.node; node > ROOT; node = tracer->models[OLD]->nodes[node].parent) {
        if (!focus_on(tracer, counterparts(tracer, OLD, node, NULL))) {
            continue;
        }
        tracer->lacks_target = false;
        const bool differ[] = {
            DIFFERS(tracer, records, satisfied), DIFFERS(tracer, records, overdue),
            DIFFERS(tracer, records, retries), DIFFERS(tracer, records, repeats),
            DIFFERS(tracer, records, finished) || DIFFERS(tracer, records, ran_out)};
        tracer->lacks_target = true;
        if (differ[0]) {
            TRACE_KEY(tracer, KEY_DONE_WHEN, done_when);
        }
        if (differ[1]) {
            TRACE_KEY(tracer, KEY_TIMEOUT, timeout);
        }
        if (differ[2]) {
            TRACE_KEY(tracer, KEY_RETRY, retry);
        }
        if (differ[3]) {
            TRACE_KEY(tracer, KEY_REPEAT, repeat);
        }
        if (differ[4]) {
            blame_other_keys(tracer);
        }
    }
}

static void trace_transitions(Tracer *tracer, const Fork *fork) {
    const Transition *const *rows = fork->transitions;
    if (rows[OLD] && rows[NEW] && rows[OLD]->kind == rows[NEW]->kind &&
        counterparts(tracer, OLD, rows[OLD]->to, NULL).nodes[NEW] == rows[NEW]->to) {
        return;
    }
    for (int side = OLD; side <= NEW; side++) {
        blame_part(tracer, rows[side]);
        if (rows[side] && focus_on(tracer, counterparts(tracer, side, rows[side]->group, NULL))) {
            trace_alone(tracer, side, rows[side]->when);
            trace_alone(tracer, side, rows[side]->after);
            for (int node = rows[side]->to; node > rows[side]->group;
                 node = tracer->models[side]->nodes[node].parent) {
                trace_gate(tracer, counterparts(tracer, side, node, fork->targets[side]));
            }
        }
    }
}

/* ---- The whole ---- */

Tracer *tracer_create(npcwhy_world *const worlds[2], const Revisions *edits, Arena *arena) {
    Tracer *tracer = ARENA_NEW(arena, Tracer, 1);
    *tracer = (Tracer){.edits = edits,
                       .places = ARENA_NEW(arena, int, edits->count),
                       .blamed = ARENA_NEW(arena, int, edits->count)};
    for (int side = OLD; side <= NEW; side++) {
        const Model *model = tracer->models[side] = &worlds[side]->model->model;
        tracer->worlds[side] = worlds[side];
        tracer->visits[side] =
            ARENA_NEW(arena, int, model->value_names.count + model->cell_names.count);
    }
    return tracer;
}

bool tracer_start(Tracer *tracer, const Case cases[2]) {
    keep_first(tracer, 0);
    tracer->cases = cases;
    for (int side = OLD; side <= NEW; side++) {
        case_apply(&cases[side], tracer->worlds[side]);
        if (world_run(tracer->worlds[side], cases[side].state, &cases[side].model->explain) !=
            NPCWHY_OK) {
            return false;
        }
    }
    for (int machine = 0; machine < tracer->models[OLD]->machine_count; machine++) {
        trace_endings(tracer, machine);
    }
    return true;
}

void tracer_follow_fork(Tracer *tracer, const Fork *fork) {
    trace_choice(tracer, fork);
    trace_transitions(tracer, fork);
}

void tracer_follow_state(Tracer *tracer, const StateVariable *variable) {
    if (variable->kind == STATE_CELL || variable->kind == STATE_CELL_TIMER) {
        focus_on(tracer, counterparts(tracer, NEW, ROOT, NULL));
        trace_cell(tracer, NEW, variable->owner);
    } else if (variable->kind == STATE_COOLDOWN &&
               focus_on(tracer, counterparts(tracer, NEW, variable->owner, NULL))) {
        trace_cooldown(tracer);
    }
}

static int compare_numbers(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

int *tracer_blamed(const Tracer *tracer, int *count, Arena *arena) {
    *count = tracer->blamed_count;
    if (*count == 0) {
        return NULL;
    }
    int *edits = ARENA_COPY(arena, int, tracer->blamed, *count);
    qsort(edits, (size_t)*count, sizeof *edits, compare_numbers);
    return edits;
}
