#include "analyze/edges/sides.h"

#include "analyze/edges/step.h"

typedef struct {
    Finder *finder;
    Space *space;
    const Edge *edge;
    Question question;
    SideFinding *findings;
    bool fine; /* steps are a tenth of their size */
    Arena *arena;
    Arena scratch;
} SideSearch;

/* The timers of a machine move together, as they do when time passes. NULL if out of range. */
static double *stepped(const SideSearch *search, const double *from, int index, int direction) {
    const Space *space = search->space;
    const Dimension *dimension = &space->dimensions[index];
    const StateVariable *variables = space->record->layout->variables;
    const StateVariable *moved =
        dimension->kind == DIMENSION_STATE ? &variables[dimension->index] : NULL;
    const double whole_step = dimension->type          ? dimension->type->step
                              : dimension->places == 0 ? 1
                                                       : step_beside_seconds(from[index]);
    const double step = search->fine && dimension->places > 0 ? whole_step / 10 : whole_step;
    double *point = ARENA_COPY(search->arena, double, from, space->dimension_count);
    point[index] = number_round(from[index] + direction * step, dimension->places);
    for (int position = 0;
         moved && moved->kind == STATE_ELAPSED && position < space->record->layout->count;
         position++) {
        if (variables[position].kind == STATE_ELAPSED &&
            variables[position].owner == moved->owner) {
            const int timer = space_find(space, DIMENSION_STATE, position, 0, 0);
            point[timer] = fmax(0, number_round_seconds(from[timer] + direction * step));
        }
    }
    const double wanted = from[index] + direction * step;
    return number_less_equal(dimension->low, wanted) && number_less_equal(wanted, dimension->high)
               ? point
               : NULL;
}

/* SIDE_COUNT where the edge does not decide. */
static Side side_at(SideSearch *search, const double *point) {
    arena_reset(&search->scratch);
    const double *frame = space_evaluate(search->space, point, &search->scratch);
    Side side = frame[search->space->valid] != 0 ? SIDE_BELOW : SIDE_COUNT;
    while (side < SIDE_COUNT && frame[search->question.sides[side]] == 0) {
        side++;
    }
    return side;
}

/* Gives true when no other dimension could do better. */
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
            search->findings[side] = (SideFinding){reached[side], .close = true};
            search->findings[origin].close = true;
        }
    }
    return complete;
}

/* The mover's own inputs first, then any other that the comparison reads. */
static void step_from(SideSearch *search, Side origin) {
    const Space *space = search->space;
    const Value roots[] = {search->question.mover, search->question.relations[SIDE_ABOVE],
                           search->question.relations[SIDE_BELOW]};
    bool *tried = ARENA_NEW(search->arena, bool, space->dimension_count);
    Slicer slicer;
    slicer_start(&slicer, space->graph, search->arena);
    for (int root = 0; root < COUNT_OF(roots); root++) {
        slicer_need(&slicer, roots[root]);
        for (int index = 0; index < space->dimension_count; index++) {
            const Dimension *dimension = &space->dimensions[index];
            const bool fits = search->edge->scale == SCALE_TRUTH || dimension->places > 0 ||
                              (dimension->type && dimension->type->type != TYPE_BOOL);
            if (!tried[index] && fits && slicer.needed[dimension->slot]) {
                tried[index] = true;
                if (step_along(search, origin, index)) {
                    return;
                }
            }
        }
    }
}

static const char *why_not(const SideSearch *search, Side side, SearchResult result) {
    if (result.verdict == SEARCH_NONE &&
        !finder_covers_counts(search->finder, search->finder->base)) {
        return why_lists_are_short;
    }
    if (result.verdict != SEARCH_NONE || search->edge->scale == SCALE_NONE) {
        return why_not_found(result, "no world gets there");
    }
    const SearchOptions options = {.budget = SEARCH_QUICK, .unpolished = true};
    if (search_find(search->space, search->question.relations[side], &options, search->arena)
            .verdict != SEARCH_NONE) {
        return "something else always decides there";
    }
    return side != SIDE_ON && search->findings[SIDE_ON].point ? NULL : "no world gets there";
}

static void search_side(SideSearch *search, Side side, const double *near) {
    const Value truth = search->question.sides[side];
    const SearchResult result =
        near ? search_find(search->space, truth,
                           &(SearchOptions){.budget = search->finder->budget, .near = near},
                           search->arena)
             : finder_find(search->finder, search->space, search->edge, truth,
                           search->question.preferred, search->arena);
    /* An action that never runs for two decisions on end can still end. */
    if (result.verdict == SEARCH_NONE && search->edge->kind == EDGE_ENDED &&
        truth != search->question.relations[side]) {
        search->question.sides[side] = search->question.relations[side];
        search_side(search, side, near);
        return;
    }
    if (result.verdict == SEARCH_UNDECIDED) {
        finder_cut_budget(search->finder);
    }
    search->findings[side] = result.verdict == SEARCH_FOUND
                                 ? (SideFinding){.point = result.point}
                                 : (SideFinding){.why = why_not(search, side, result)};
}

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

/* With no world on the edge: any above it, the nearest below that, and a step back. */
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
    /* One side alone shows no boundary. */
    if (!findings[SIDE_BELOW].point != !findings[SIDE_ABOVE].point) {
        const char *why = findings[findings[SIDE_BELOW].point ? SIDE_ABOVE : SIDE_BELOW].why;
        for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
            findings[side] = (SideFinding){.why = edge_has_side(search->edge, side) ? why : NULL};
        }
    }
}

void sides_find(Finder *finder, Space *space, const Edge *edge, SideFinding findings[SIDE_COUNT],
                Arena *arena) {
    SideSearch search = {finder,   space, edge,  edge_ask(space, edge, 0),
                         findings, false, arena, tool_arena()};
    memset(findings, 0, SIDE_COUNT * sizeof *findings);
    if (edge_has_side(edge, SIDE_ON)) {
        search_side(&search, SIDE_ON, NULL);
    }
    if (edge->scale != SCALE_NONE) {
        (findings[SIDE_ON].point ? find_around : find_across)(&search);
    }
    arena_release(&search.scratch);
}
