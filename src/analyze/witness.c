/* Witness generation by successive relaxation. A witness is the first of these that is found:
 *   1. Ideal: the edge is isolated from distractions, the question's preferences hold, and
 *      nothing runs or happens unless the edge needs it.
 *   2. Isolated: the same, but with no preferences, and with any current action and event.
 *   3. Any world in which the truth holds.
 *
 * Only the last covers every world, so only its "none" is a proof. It is made before the second,
 * which it spares if there is no witness at all. */
#include "analyze/witness.h"

#include "analyze/inside.h"

/* The three searches, in the order that the top of this file gives them. */
typedef enum { ATTEMPT_IDEAL, ATTEMPT_ISOLATED, ATTEMPT_ANY } Attempt;

/* An input's default, or else a round value near the middle of its range. `turn` varies that
 * from one input to the next, so that scores do not all tie. */
static double middle_value(const Dimension *dimension, int turn) {
    static const double shares[] = {0.6, 0.5, 0.3, 0.7, 0.4, 0.8};
    const Input *input = dimension->type;
    if (input->has_default) {
        return input->default_value;
    }
    if (input->type != TYPE_NUMBER) {
        return input->type == TYPE_BOOL;
    }
    const double width = input->maximum - input->minimum;
    const double wanted = input->minimum + width * shares[turn % COUNT_OF(shares)];
    const double round = number_roundest(wanted - width / 25, wanted + width / 25, wanted);
    if (isnan(round)) {
        return input->minimum;
    }
    return input->whole ? rint(round) : round;
}

static bool is_about_rules(const Edge *edge) {
    return edge && (edge->kind == EDGE_RULE || edge->kind == EDGE_BLOCKED ||
                    edge->kind == EDGE_RULE_DECIDES);
}

static bool is_about_ties(const Model *model, const Edge *edge, int group) {
    if (edge->kind == EDGE_MARGIN || edge->kind == EDGE_TIE || edge->kind == EDGE_EVEN_TARGETS) {
        return model->nodes[edge->node].parent == group;
    }
    return edge->kind == EDGE_EVEN_RIVAL && edge->node == group;
}

/* Whether the edge is about a task, and tends to arise as some action is done or fails. */
static bool is_about_endings(const Edge *edge) {
    return edge && (edge->kind == EDGE_NEEDLESS ||
                    (edge->kind >= EDGE_MOVES_ON && edge->kind <= EDGE_COOLDOWN_RESET));
}

static Value is_on_a_tie(Graph *graph, const NodeRecord *group) {
    const Value even = graph_or(graph, graph_equal(graph, group->lead, VALUE_ZERO),
                                graph_equal(graph, group->lead, group->margin));
    return graph_and(graph, group->chosen,
                     graph_select(graph, group->contested, even,
                                  graph_is(graph, group->reason, NPCWHY_REASON_TIE)));
}

/* Holds where nothing distracts from the edge: there is no rule, tie or lost target that it is
 * not about, no condition is current, and all levels of the current action have run equally long.
 */
static Value is_isolated(const Space *space, const Edge *edge) {
    Graph *graph = space->graph;
    const Record *record = space->record;
    const Model *model = record->model;
    Value distracts = VALUE_FALSE;
    for (int index = ROOT; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        const NodeRecord *own = &record->nodes[index];
        if (!is_about_rules(edge)) {
            const Value counts = node->targets < 0 ? VALUE_TRUE : own->chosen;
            distracts = graph_or(graph, distracts, graph_and(graph, own->gated, counts));
        }
        if (node_is_condition(node)) {
            distracts = graph_or(graph, distracts, own->current);
        }
        if (node->choose == CHOOSE_BEST && edge && !is_about_ties(model, edge, index)) {
            distracts = graph_or(graph, distracts, is_on_a_tie(graph, own));
        }
        const bool may_end = node_is_action(node) && is_about_endings(edge);
        if (node->targets >= 0 && !may_end &&
            !(edge && (edge->kind == EDGE_LOST_TARGET || edge->kind == EDGE_ENDED))) {
            distracts = graph_or(graph, distracts, graph_unless(graph, own->current, own->active));
        }
        if (node->depth > 1) {
            const Value shared =
                graph_equal(graph, own->elapsed, record->nodes[node->parent].elapsed);
            distracts = graph_or(graph, distracts, graph_unless(graph, own->current, shared));
        }
    }
    if (edge && edge->kind == EDGE_STATE_EVENT && is_in_target_group(model, edge->node)) {
        const NodeRecord *group = &record->nodes[model->nodes[edge->node].target_owner];
        distracts = graph_or(graph, distracts, graph_not(graph, group->options->meets));
    }
    return graph_not(graph, distracts);
}

/* Whether the edge arises only while its node is the current one. */
static bool needs_current(const Edge *edge) {
    switch (edge->kind) {
    case EDGE_WHILE:
    case EDGE_HOLD:
    case EDGE_TIMEOUT:
    case EDGE_MARGIN:
    case EDGE_LOST_TARGET:
    case EDGE_ENDED:
    case EDGE_STATE_EVENT:
    case EDGE_DONE_WHEN:
    case EDGE_MOVES_ON:
    case EDGE_RETRY:
    case EDGE_REPEAT:
    case EDGE_COOLDOWN_AFTER:
        return true;
    default:
        return false;
    }
}

/* Of a cooldown per target, one entry is enough to show an edge. */
static bool needs_cooldown(const Edge *edge, const StateVariable *variable) {
    return edge && edge->node == variable->owner && variable->depth == 0 &&
           (edge->kind == EDGE_COOLDOWN || edge->kind == EDGE_COOLING ||
            edge->kind == EDGE_COOLDOWN_RESET);
}

/* The value that a state variable is fixed to for this search, or NaN to leave it free. Fixing
 * it also makes the search far smaller. */
static double pinned(const Model *model, const StateVariable *variable, const Edge *edge,
                     Attempt attempt) {
    const bool own_machine = edge && model->nodes[edge->node].machine == variable->owner;
    switch (variable->kind) {
    case STATE_ACTION:
        if (own_machine && needs_current(edge)) {
            return node_is_action(&model->nodes[edge->node]) ? (double)edge->node : NAN;
        }
        return attempt == ATTEMPT_IDEAL && !(own_machine && edge->kind == EDGE_COOLDOWN_RESET)
                   ? -1.0
                   : NAN;
    case STATE_STATUS:
        if (own_machine && edge->kind == EDGE_ENDED) {
            return edge->index;
        }
        return attempt == ATTEMPT_ANY || is_about_endings(edge) ? NAN : (double)NPCWHY_RUNNING;
    case STATE_TARGET:
        return attempt != ATTEMPT_ANY && own_machine && needs_current(edge) &&
                       edge->kind != EDGE_LOST_TARGET && model->nodes[edge->node].targets >= 0
                   ? 0.0
                   : NAN;
    case STATE_CELL_TIMER:
        return attempt != ATTEMPT_ANY && model->cells[variable->owner].half_life ? 0.0 : NAN;
    case STATE_COOLDOWN:
    case STATE_RESTING:
        return attempt == ATTEMPT_ANY || needs_cooldown(edge, variable) ? NAN : variable->initial;
    case STATE_RETRIES:
    case STATE_REPEATS:
        return attempt == ATTEMPT_IDEAL && !is_about_endings(edge) ? 0.0 : NAN;
    default:
        return NAN;
    }
}

static void pin(Space *space, int dimension, double value) {
    if (isnan(value)) {
        space_free(space, dimension);
    } else {
        space_fix(space, dimension, value);
    }
}

/* The clearest example has no more targets than it compares, and is the quickest to find. */
static void pin_lists(Space *space, const Edge *edge, Attempt attempt) {
    const Model *model = space->record->model;
    const bool compares_two = !edge || edge->kind == EDGE_MARGIN || edge->kind == EDGE_TIE ||
                              edge->kind == EDGE_EVEN_RIVAL || edge->kind == EDGE_EVEN_TARGETS;
    const bool is_short = attempt == ATTEMPT_IDEAL && model->aggregate_count == 0 &&
                          !model->has_count && model->machine_count == 1;
    for (Dimension *list = space->dimensions; list < space->dimensions + space->dimension_count;
         list++) {
        if (dimension_is_length(list)) {
            list->high = is_short ? 1 + compares_two : list->maximum;
        }
    }
}

static void pin_state(Space *space, const Edge *edge, Attempt attempt) {
    const Record *record = space->record;
    for (int position = 0; position < record->layout->count; position++) {
        pin(space, space_find(space, DIMENSION_STATE, position, 0, 0),
            pinned(record->model, &record->layout->variables[position], edge, attempt));
    }
    pin_lists(space, edge, attempt);
    const bool silent = attempt == ATTEMPT_IDEAL && !(edge && edge->kind == EDGE_STATE_EVENT);
    const bool proposes = !silent && record->model->intent_names.count > 0;
    pin(space, space_find(space, DIMENSION_EVENT, 0, 0, 0), silent ? -1.0 : NAN);
    pin(space, space_find(space, DIMENSION_PROPOSAL, 0, 0, 0),
        proposes ? NAN : (double)PROPOSAL_NONE);
}

/* Most edges show only where their node beats its rivals. */
static Contest contest_of(WitnessGoal goal) {
    const Edge *edge = goal.edge;
    if (!edge) {
        return goal.contest;
    }
    const bool is_pair = edge->kind == EDGE_MARGIN || edge->kind == EDGE_TIE;
    const bool loses = edge->kind == EDGE_UNMET || edge->kind == EDGE_COOLING ||
                       edge->kind == EDGE_CUT_OFF || edge->kind == EDGE_HOLD;
    return loses ? (Contest){0}
                 : (Contest){edge->node, is_pair ? edge->index : edge->node,
                             edge->kind == EDGE_MARGIN && edge->index != edge->node};
}

/* A witness whose lists are too long for a case counts as undecided. */
static SearchResult search_for_case(Budget *budget, const Space *space, Value truth, Extent extent,
                                    SearchOptions options, Arena *arena) {
    const SearchResult result = budget_search(budget, space, truth, extent, options, arena);
    for (int index = 0; result.point && index < space->dimension_count; index++) {
        if (dimension_is_length(&space->dimensions[index]) &&
            result.point[index] > WITNESS_LONGEST_LIST) {
            return (SearchResult){SEARCH_UNDECIDED, .obstacle = SEARCH_NEEDS_ROWS};
        }
    }
    return result;
}

/* For a witness alone, among the worlds that play leads to. */
static SearchResult search_clear(Budget *budget, Space *space, WitnessGoal goal, Value truth,
                                 Attempt attempt, Arena *arena) {
    const SearchOptions options = {SEARCH_QUICK, .contest = contest_of(goal),
                                   .needs_no_proof = true};
    pin_state(space, goal.edge, attempt);
    return search_for_case(budget, space, truth, (Extent){.in_play = true}, options, arena);
}

static SearchResult search_relaxed(Budget *budget, Space *space, WitnessGoal goal, Value isolated,
                                   Arena *arena) {
    const Extent extent = {.rows = goal.rows};
    const SearchOptions options = {.contest = contest_of(goal), .use_z3 = true};
    pin_state(space, goal.edge, ATTEMPT_ANY);
    const SearchResult any = search_for_case(budget, space, goal.truth, extent, options, arena);
    if (any.verdict == SEARCH_NONE || (!any.point && pool_climbs(space, options.contest))) {
        return any;
    }
    const SearchResult clear = search_clear(budget, space, goal, isolated, ATTEMPT_ISOLATED, arena);
    return clear.point ? clear : any;
}

SearchResult witness_find(Budget *budget, Space *space, WitnessGoal goal, Arena *arena) {
    if (goal.truth == VALUE_FALSE) {
        return (SearchResult){.verdict = SEARCH_NONE};
    }
    const Value isolated = graph_and(space->graph, goal.truth, is_isolated(space, goal.edge));
    const Value ideal = graph_and(space->graph, isolated, goal.preferred);
    SearchResult result = search_clear(budget, space, goal, ideal, ATTEMPT_IDEAL, arena);
    if (!result.point) {
        result = search_relaxed(budget, space, goal, isolated, arena);
    }
    pin_state(space, NULL, ATTEMPT_ANY);
    return result;
}

SearchResult witness_find_near(Budget *budget, const Space *space, WitnessGoal goal,
                               const double *near, Arena *arena) {
    return search_for_case(budget, space, goal.truth, (Extent){.rows = goal.rows},
                           (SearchOptions){.near = near}, arena);
}

const char *const witness_not_tried =
    "not tried: the budget was spent, and a larger --effort goes on";

const char *witness_obstacle_text(SearchObstacle obstacle) {
    static const char *const obstacles[] = {
        [SEARCH_OUT_OF_BUDGET] = "not found: the search ran out of budget",
        [SEARCH_NEEDS_PLAN] = "not found: it depends on what the planner does",
        [SEARCH_NEEDS_TRACE] =
            "not found: it depends on a trace that can be NaN, infinite or past 1e30",
        [SEARCH_NEEDS_ROWS] = "not found: it may need longer lists of targets",
        [SEARCH_NEEDS_LIST] = "not found: it depends on what a long list can come to"};
    return obstacles[obstacle];
}

/* The usual world: middling inputs, moved as little as it takes to meet `assume` and to set off
 * no rule. */
static const double *find_usual(Space *space, Arena *arena) {
    for (int index = 0, turn = 0; index < space->dimension_count; index++) {
        Dimension *dimension = &space->dimensions[index];
        if (dimension->kind <= DIMENSION_FIELD) {
            dimension->usual = middle_value(dimension, turn);
            turn += dimension->type->type == TYPE_NUMBER && dimension->row < SPACE_USUAL_ROWS;
        }
    }
    const SearchResult isolated = search_find(space, is_isolated(space, NULL),
                                              &(SearchOptions){.budget = SEARCH_QUICK}, arena);
    return isolated.point ? isolated.point : space_usual_point(space, arena);
}

WitnessGenerator witness_generator_make(const Case *base, const Progress *progress, Arena *arena) {
    const Model *model = &base->model->model;
    const int count = 1 + (base->profile < 0 ? model->profile_names.count : 0);
    const TargetNeeds needs = target_needs(model);
    /* The last two are for the element and the target that an edge may be about: see edge_rows. */
    const int for_most = list_bound_for_two_decisions(needs, needs) + (model->aggregate_count > 0) +
                         (needs.focus > 0);
    const int rows = (int)fmax(for_most, edge_rows(model, &(Edge){.kind = EDGE_TIE}, needs));
    Space **spaces = ARENA_NEW(arena, Space *, count);
    const double *usual = NULL;
    for (int number = 0; number < count; number++) {
        Case own = case_copy(base, arena);
        if (number > 0) {
            case_set_profile(&own, number - 1);
        }
        Space *space = spaces[number] = space_create_general(&own, 1, rows, arena);
        usual = usual ? usual : find_usual(space, arena);
        for (int index = 0; index < space->dimension_count; index++) {
            Dimension *dimension = &space->dimensions[index];
            if (dimension->kind <= DIMENSION_FIELD) {
                const int first = space_find(spaces[0], dimension->kind, dimension->index,
                                             dimension->row, dimension->field);
                dimension->usual = first < 0 ? dimension->usual : usual[first];
            }
        }
    }
    return (WitnessGenerator){spaces, count, needs, progress};
}

void witness_generator_release(const WitnessGenerator *generator) {
    for (int number = 0; number < generator->space_count; number++) {
        space_release(generator->spaces[number]);
    }
}

const double *witness_point_again(const Space *space, const Case *witness, Arena *arena) {
    const Case *base = &space->sides[0].base;
    if (witness->profile != base->profile) {
        return NULL;
    }
    Case restated = *witness;
    restated.params = base->params;
    const double *point = point_of_case(space, &restated, arena);
    const Slice slice = slice_make(space, NULL, 0, arena);
    return slice_evaluate(&slice, point) ? point : NULL;
}
