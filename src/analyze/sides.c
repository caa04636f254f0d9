/* Boundary value analysis of one edge.
 *   1. Search for a world exactly on the edge.
 *   2. Step one input or timer down and up from there, so that the three worlds differ in one
 *      number.
 *   3. Search for any side that no step reaches, as near as possible to a world already found.
 *
 * A search starts from the side's precedent, if it has one, so that tables change as little as the
 * model has. With no world on the edge, it starts from one above instead. A side is ruled out only
 * if it is proved so for every instance of the edge, under every profile. The tracker, at the end
 * of the file, asks the same questions of given snapshots, by evaluating them. */
#include "analyze/sides.h"

#include <assert.h>

typedef struct {
    const WitnessGenerator *generator;
    Worker *worker;
    Space *space;
    const Edge *edge;
    EdgeQuestion question;
    SideFinding *findings;
    const Case *const *precedents; /* for each side; or NULL */
    Arena *arena;
    bool fine;   /* steps are a tenth of their size */
    Slice slice; /* of the sides, made for the first step */
    bool needs_effort;
} SideSearch;

static double step_of(const Dimension *dimension, double value) {
    if (dimension->type) {
        return dimension->type->step;
    }
    return dimension->places == 0 ? 1 : step_beside_seconds(value);
}

/* An entry of a cooldown per target names a target for just as long as it has time left. Edges are
 * asked about the first. */
static void keep_entry_whole(const Space *space, const StateVariable *moved, double seconds,
                             double *point) {
    const int resting = space->record->layout->nodes[moved->owner].resting;
    if (resting >= 0) {
        double *row = &point[space_find(space, DIMENSION_STATE, resting + moved->depth, 0, 0)];
        *row = seconds > 0 ? fmax(*row, 0) : -1;
    }
}

/* A new element that is like the last counts if that one does. */
static void copy_last_element(const Space *space, int list, int row, double *point) {
    const int width = space->record->model->inputs[list].field_names.count;
    for (int field = 0; row > 0 && row < space->list_bound && field < width; field++) {
        point[space_find(space, DIMENSION_FIELD, list, row, field)] =
            point[space_find(space, DIMENSION_FIELD, list, row - 1, field)];
    }
}

static bool is_length_under_aggregates(const Space *space, const Dimension *dimension) {
    return dimension_is_length(dimension) && space->record->model->aggregate_count > 0;
}

/* The point one step along a dimension, or NULL if that is out of range. The timers of a machine
 * move together, as they do when time passes. */
static double *stepped(const SideSearch *search, const double *from, int index, int direction) {
    const Space *space = search->space;
    const Dimension *dimension = &space->dimensions[index];
    const StateVariable *variables = space->record->layout->variables;
    const StateVariable *moved = space_state_variable(space, dimension);
    const double whole_step = step_of(dimension, from[index]);
    const double step = search->fine && dimension->places > 0 ? whole_step / 10 : whole_step;
    double *point = ARENA_COPY(search->arena, double, from, space->dimension_count);
    point[index] =
        number_round(from[index] + direction * step, (int)fmin(dimension->places, PLACES_EXACT));
    for (int position = 0;
         moved && moved->kind == STATE_ELAPSED && position < space->record->layout->count;
         position++) {
        if (variables[position].kind == STATE_ELAPSED &&
            variables[position].owner == moved->owner) {
            const int timer = space_find(space, DIMENSION_STATE, position, 0, 0);
            point[timer] = fmax(0, number_round_seconds(from[timer] + direction * step));
        }
    }
    if (moved && moved->kind == STATE_COOLDOWN) {
        keep_entry_whole(space, moved, point[index], point);
    } else if (direction > 0 && is_length_under_aggregates(space, dimension)) {
        copy_last_element(space, dimension->index, (int)from[index], point);
    }
    const double wanted = from[index] + direction * step;
    const Interval range = dimension_widened(dimension, dimension->reachable);
    return number_less_equal(range.low, wanted) && number_less_equal(wanted, range.high) ? point
                                                                                         : NULL;
}

/* The side that a point is on, or SIDE_COUNT if the edge does not decide there. */
static Side side_at(SideSearch *search, const double *point) {
    if (!search->slice.frame) {
        search->slice =
            slice_make(search->space, search->question.sides, SIDE_COUNT, search->arena);
    }
    const double *frame = search->slice.frame;
    Side side = slice_evaluate(&search->slice, point) ? SIDE_BELOW : SIDE_COUNT;
    while (side < SIDE_COUNT && frame[search->question.sides[side]] == 0) {
        side++;
    }
    return side;
}

/* Steps both ways from the point of `origin`, and records the sides that this reaches. True if
 * it reaches all the others but SIDE_ON, so that no other dimension could do better. */
static bool step_along(SideSearch *search, Side origin, int dimension) {
    const double *reached[SIDE_COUNT + 1] = {0};
    for (int direction = -1; direction <= 1; direction += 2) {
        const double *point = stepped(search, search->findings[origin].point, dimension, direction);
        if (point) {
            reached[side_at(search, point)] = point;
        }
    }
    const bool complete = (origin == SIDE_BELOW || reached[SIDE_BELOW]) &&
                          (origin == SIDE_ABOVE || reached[SIDE_ABOVE]);
    for (Side side = SIDE_BELOW; side <= SIDE_ABOVE; side += 2) {
        if (side != origin && reached[side] &&
            ((complete && !search->fine) || !search->findings[side].close)) {
            search->findings[side] =
                (SideFinding){SIDE_FOUND, .point = reached[side], .close = true};
            search->findings[origin].close = true;
        }
    }
    return complete;
}

static bool compares_count(const Model *model, const Edge *edge) {
    bool found = false;
    for (int index = 0; edge->kind <= EDGE_GUARD && index < edge->expression->operand_count;
         index++) {
        const Expression *operand = edge->expression->operands[index];
        while (operand->kind == EXPRESSION_VALUE) {
            operand = model->values[operand->reference].expression;
        }
        found |= operand->kind == EXPRESSION_COUNT || operand->kind == EXPRESSION_COUNT_IF;
    }
    return found;
}

/* One element more or less is a small step for a count, but a leap for a sum or an extreme. */
static bool is_small_step(const SideSearch *search, const Dimension *dimension) {
    if (search->edge->scale == SCALE_TRUTH) {
        return true;
    }
    if (is_length_under_aggregates(search->space, dimension)) {
        return compares_count(search->space->record->model, search->edge);
    }
    return dimension->places > 0 || (dimension->type && dimension->type->type != TYPE_BOOL);
}

/* Tries a step along each dimension: first those that `varied` reads, then any other that the
 * comparison does. */
static void step_from(SideSearch *search, Side origin) {
    const Space *space = search->space;
    const Value roots[] = {search->question.varied, search->question.relations[SIDE_ABOVE],
                           search->question.relations[SIDE_BELOW]};
    bool *tried = ARENA_NEW(search->arena, bool, space->dimension_count);
    Slicer slicer;
    slicer_start(&slicer, space->graph, search->arena);
    for (int root = 0; root < COUNT_OF(roots); root++) {
        slicer_need(&slicer, roots[root]);
        for (int index = 0; index < space->dimension_count; index++) {
            const Dimension *dimension = &space->dimensions[index];
            if (!tried[index] && slicer.needed[dimension->slot] &&
                is_small_step(search, dimension)) {
                tried[index] = true;
                if (step_along(search, origin, index)) {
                    return;
                }
            }
        }
    }
}

static SideFinding not_found(SearchObstacle obstacle) {
    return (SideFinding){SIDE_NOT_FOUND, .why = witness_obstacle_text(obstacle)};
}

/* A search has proved that the comparison never decides on a side. This says why: it never comes
 * out so, or something else overrules it. Where a planner could hide a world, it claims neither. */
static SideFinding ruled_out(const SideSearch *search, bool never_arises) {
    static const SideFinding unseen = {
        SIDE_NOT_FOUND, .why = "not found: it may decide in a way that the search cannot follow"};
    const Expression *part = search->edge->expression;
    if (search->question.is_imagined) {
        return not_found(SEARCH_NEEDS_PLAN);
    }
    if (search->question.may_arise_unseen) {
        return unseen;
    }
    if (never_arises) {
        const bool is_param = search->edge->scale == SCALE_TRUTH && part->kind == EXPRESSION_PARAM;
        return (SideFinding){SIDE_IMPOSSIBLE,
                             .why = is_param ? "the param is never set so" : "no world gets there"};
    }
    if (search->question.may_decide_unseen) {
        return unseen;
    }
    return search->question.may_change_plan
               ? not_found(SEARCH_NEEDS_PLAN)
               : (SideFinding){SIDE_OVERRULED, .why = "something else always decides there"};
}

/* NULL if the side has none that this space can hold. */
static const double *precedent_point(const SideSearch *search, Side side) {
    const Case *precedent = search->precedents ? search->precedents[side] : NULL;
    return precedent ? witness_point_again(search->space, precedent, search->arena) : NULL;
}

static bool has_moved(const SideSearch *search, Side side) {
    const double *point = precedent_point(search, side);
    if (!point) {
        return false;
    }
    const Value relation = search->question.relations[side];
    const Slice slice = slice_make(search->space, &relation, 1, search->arena);
    return slice_evaluate(&slice, point) && slice.frame[relation] == 0;
}

/* Whether the comparison ever comes out on a side is the far smaller question, so it is asked
 * first.
 */
static void search_side(SideSearch *search, Side side, const double *near) {
    const double *precedent = precedent_point(search, side);
    if (precedent && side_at(search, precedent) == side) {
        search->findings[side] = (SideFinding){SIDE_FOUND, .point = precedent};
        return;
    }
    near = near ? near : precedent;
    Budget *budget = &search->worker->budget;
    const Value relation = search->question.relations[side];
    const WitnessGoal goal = {
        search->edge, search->question.sides[side], search->question.preferred,
        .rows = edge_rows(search->space->record->model, search->edge, search->generator->needs)};
    const SearchOptions glance = {SEARCH_QUICK, .hint = near, .any_witness = true};
    const bool never_arises =
        relation != goal.truth && budget_search(budget, search->space, relation,
                                                (Extent){.rows = goal.rows}, glance, search->arena)
                                          .verdict == SEARCH_NONE;
    SearchResult result = {.verdict = SEARCH_NONE};
    if (!never_arises) {
        result = near ? witness_find_near(budget, search->space, goal, near, search->arena)
                      : witness_find(budget, search->space, goal, search->arena);
    }
    /* An action that would never have gone on can still end, so settle for its ending. */
    if (result.verdict == SEARCH_NONE && search->edge->kind == EDGE_ENDED &&
        goal.truth != relation) {
        search->question.sides[side] = relation;
        search->slice = (Slice){0};
        search_side(search, side, near);
    } else if (result.verdict == SEARCH_NONE) {
        search->findings[side] = ruled_out(search, never_arises || relation == goal.truth);
    } else if (result.verdict == SEARCH_FOUND) {
        search->findings[side] = (SideFinding){SIDE_FOUND, .point = result.point};
    } else {
        search->needs_effort |= search_needs_effort(&result) && !result.is_hopeless;
        search->findings[side] = not_found(result.obstacle);
    }
}

/* Given a world on the edge, finds one either side. */
static void find_around(SideSearch *search) {
    step_from(search, SIDE_ON);
    if (!search->findings[SIDE_BELOW].point || !search->findings[SIDE_ABOVE].point) {
        search->fine = true;
        step_from(search, SIDE_ON);
    }
    for (Side side = SIDE_BELOW; side <= SIDE_ABOVE; side += 2) {
        if (!search->findings[side].point) {
            search_side(search, side, search->findings[SIDE_ON].point);
        }
    }
}

/* With no world on the edge: finds any above it, then the nearest below that, and steps back. */
static void find_across(SideSearch *search) {
    SideFinding *findings = search->findings;
    search_side(search, SIDE_ABOVE, NULL);
    if (findings[SIDE_ABOVE].point) {
        step_from(search, SIDE_ABOVE);
    }
    if (!findings[SIDE_BELOW].point) {
        search_side(search, SIDE_BELOW, findings[SIDE_ABOVE].point);
        if (findings[SIDE_BELOW].point) {
            step_from(search, SIDE_BELOW);
        }
    }
}

/* A world on the edge that was too hard to find from afar may be easy from one beside it. */
static void approach_edge(SideSearch *search) {
    const SideFinding *findings = search->findings;
    const double *beside = findings[findings[SIDE_ABOVE].point ? SIDE_ABOVE : SIDE_BELOW].point;
    if (findings[SIDE_ON].verdict == SIDE_NOT_FOUND && beside) {
        search_side(search, SIDE_ON, beside);
        if (findings[SIDE_ON].point) {
            step_from(search, SIDE_ON);
        }
    }
}

static void search_instance(SideSearch *search) {
    if (edge_has_side(search->edge, SIDE_ON)) {
        search_side(search, SIDE_ON, NULL);
    }
    if (search->edge->scale == SCALE_NONE) {
        return;
    }
    if (search->findings[SIDE_ON].point) {
        find_around(search);
    } else {
        find_across(search);
        approach_edge(search);
    }
}

static int count_of(const SideFinding *findings, SideVerdict verdict) {
    int count = 0;
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        count += findings[side].verdict == verdict;
    }
    return count;
}

/* Merges the findings of another instance or profile. A side stays ruled out only if both rule
 * it out. Neighbouring worlds show a boundary best, so the search that found more sides keeps
 * all of its own. */
static void merge_findings(SideFinding *findings, const SideFinding *others) {
    const bool others_lead = count_of(others, SIDE_FOUND) > count_of(findings, SIDE_FOUND);
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        assert((others[side].verdict == SIDE_FOUND) == (others[side].point != NULL));
        if (findings[side].verdict == SIDE_ABSENT ||
            others[side].verdict < findings[side].verdict ||
            (others_lead && others[side].verdict == SIDE_FOUND)) {
            findings[side] = others[side];
        }
    }
}

typedef struct {
    const WitnessGenerator *generator;
    Edges edges;
    const bool *wanted;
    const Precedents *precedents;
    Sides *findings;
} Survey;

/* Further instances and profiles are searched only while some side is still ruled out. */
static bool survey_edge(void *context, Worker *worker, int index) {
    const Survey *survey = context;
    const WitnessGenerator *generator = survey->generator;
    const Edge *edge = &survey->edges.items[index];
    const int instances = edge_distinct_instances(generator->spaces[0]->record->model, edge);
    Sides findings = {0};
    bool is_open = !survey->wanted || survey->wanted[index], needs_effort = false;
    for (int turn = 0; is_open && turn < generator->space_count * instances; turn++) {
        const Space *origin = generator->spaces[turn / instances];
        Space *space = worker_space(worker, origin);
        Sides own = {0};
        SideSearch search = {generator,
                             worker,
                             space,
                             edge,
                             edge_ask(space, edge, turn % instances),
                             own,
                             survey->precedents ? survey->precedents[index] : NULL,
                             .arena = &worker->scratch};
        search_instance(&search);
        for (SideFinding *found = own; found < own + SIDE_COUNT; found++) {
            found->space = origin;
            found->has_moved = found->point && has_moved(&search, (Side)(found - own));
            found->point = found->point ? ARENA_COPY(&worker->results, double, found->point,
                                                     origin->dimension_count)
                                        : NULL;
        }
        merge_findings(findings, own);
        is_open = count_of(findings, SIDE_OVERRULED) + count_of(findings, SIDE_IMPOSSIBLE) > 0;
        needs_effort |= search.needs_effort;
    }
    memcpy(survey->findings[index], findings, sizeof findings);
    return !needs_effort || count_of(findings, SIDE_NOT_FOUND) == 0;
}

Sides *sides_find(const WitnessGenerator *generator, Edges edges, const bool *wanted,
                  const Precedents *precedents, Arena *arena) {
    Survey survey = {generator, edges, wanted, precedents, ARENA_NEW(arena, Sides, edges.count)};
    const Jobs jobs = {edges.count,         survey_edge,  &survey,
                       generator->progress, "boundaries", .may_stop = true};
    for (int index = jobs_run(jobs, arena); index < edges.count; index++) {
        for (Side side = SIDE_BELOW; side < SIDE_COUNT && (!wanted || wanted[index]); side++) {
            if (edge_has_side(&edges.items[index], side)) {
                survey.findings[index][side] =
                    (SideFinding){SIDE_NOT_FOUND, .why = witness_not_tried};
            }
        }
    }
    return survey.findings;
}

bool sides_show_no_boundary(const Edge *edge, const SideFinding findings[SIDE_COUNT]) {
    const bool is_on_edge = edge_has_side(edge, SIDE_ON) && !side_is_ruled_out(&findings[SIDE_ON]);
    return edge->scale != SCALE_NONE && !is_on_edge &&
           (side_is_ruled_out(&findings[SIDE_BELOW]) || side_is_ruled_out(&findings[SIDE_ABOVE]));
}

Tracker tracker_make_for(const npcwhy_model *model, Edges edges, Arena *arena) {
    Tracker tracker = {case_blank(model, arena), edges, .space_arena = tool_arena(),
                       .scratch = tool_arena()};
    tracker.reached = arena_allocate(arena, (size_t)edges.count, sizeof *tracker.reached);
    tracker.longest_list = WITNESS_LONGEST_LIST;
    for (int index = 0; index < edges.count; index++) {
        tracker.longest_list =
            edge_longest_list(&model->model, &edges.items[index], tracker.longest_list);
    }
    return tracker;
}

Tracker tracker_make(const npcwhy_model *model, bool (*wanted)(const Edge *edge), Arena *arena) {
    Edges edges = edges_list(&model->model, arena);
    int kept = 0;
    for (int index = 0; index < edges.count; index++) {
        edges.items[kept] = edges.items[index];
        kept += wanted(&edges.items[kept]);
    }
    edges.count = kept;
    return tracker_make_for(model, edges, arena);
}

static void release_space(Tracker *tracker) {
    if (tracker->space) {
        space_release(tracker->space);
    }
    arena_reset(&tracker->space_arena);
}

void tracker_release(Tracker *tracker) {
    release_space(tracker);
    arena_release(&tracker->space_arena);
    arena_release(&tracker->scratch);
}

void tracker_settle(Tracker *tracker) {
    if (tracker->waiting == 0) {
        return;
    }
    batch_run(tracker->batch, tracker->waiting);
    tracker->waiting = 0;
    for (int index = 0; index < tracker->edges.count * SIDE_COUNT; index++) {
        tracker->reached[index / SIDE_COUNT][index % SIDE_COUNT] |=
            batch_truth(tracker->batch, index) != 0;
    }
}

/* Makes sure that the space has that many rows. They double, so that it is seldom made again. */
static void make_room(Tracker *tracker, int rows) {
    int bound = SPACE_USUAL_ROWS + 1;
    while (bound < rows) {
        bound *= 2;
    }
    if (tracker->space && tracker->space->list_bound >= bound) {
        return;
    }
    tracker_settle(tracker);
    release_space(tracker);
    Arena *arena = &tracker->space_arena;
    tracker->space = space_create(&tracker->base, bound, arena);
    Value *sides = ARENA_NEW(arena, Value, (size_t)tracker->edges.count * SIDE_COUNT);
    for (ptrdiff_t index = 0; index < tracker->edges.count; index++) {
        const EdgeQuestion question = edge_ask_any(tracker->space, &tracker->edges.items[index]);
        memcpy(sides + index * SIDE_COUNT, question.sides, sizeof question.sides);
    }
    tracker->batch =
        batch_create(tracker->space, sides, tracker->edges.count * SIDE_COUNT, true, arena);
}

void tracker_see(Tracker *tracker, const Case *snapshot) {
    const int rows = case_longest_list(snapshot);
    if (rows > tracker->longest_list) {
        tracker->skipped++;
        return;
    }
    make_room(tracker, rows);
    arena_reset(&tracker->scratch);
    batch_put(tracker->batch, tracker->waiting++,
              point_of_case(tracker->space, snapshot, &tracker->scratch));
    if (tracker->waiting == COLUMN_LANES) {
        tracker_settle(tracker);
    }
}
