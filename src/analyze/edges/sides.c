#include "analyze/edges/sides.h"

typedef struct {
    Scout *scout;
    Space *space;
    const Edge *edge;
    Question question;
    SideFinding *findings;
    bool fine; /* steps are a tenth of their size */
    Arena *arena;
    Arena scratch;
} Finder;

/* The timers of a machine move together, as they do when time passes. NULL if out of range. */
static double *stepped(const Finder *finder, const double *from, int index, int direction) {
    const Space *space = finder->space;
    const Dimension *dimension = &space->dimensions[index];
    const StateVariable *variables = space->record->layout->variables;
    const StateVariable *moved =
        dimension->kind == DIMENSION_STATE ? &variables[dimension->index] : NULL;
    const double whole_step = dimension->type          ? dimension->type->step
                              : dimension->places == 0 ? 1
                                                       : step_beside_seconds(from[index]);
    const double step = finder->fine && dimension->places > 0 ? whole_step / 10 : whole_step;
    double *point = ARENA_COPY(finder->arena, double, from, space->dimension_count);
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
static Side side_at(Finder *finder, const double *point) {
    arena_reset(&finder->scratch);
    const double *frame = space_evaluate(finder->space, point, &finder->scratch);
    Side side = frame[finder->space->valid] != 0 ? SIDE_BELOW : SIDE_COUNT;
    while (side < SIDE_COUNT && frame[finder->question.sides[side]] == 0) {
        side++;
    }
    return side;
}

/* Gives true when no other dimension could do better. */
static bool step_along(Finder *finder, Side origin, int dimension) {
    const double *reached[SIDE_COUNT + 1] = {0};
    for (int direction = -1; direction <= 1; direction += 2) {
        const double *point = stepped(finder, finder->findings[origin].point, dimension, direction);
        if (point) {
            reached[side_at(finder, point)] = point;
        }
    }
    const bool complete = (origin == SIDE_BELOW || reached[SIDE_BELOW]) &&
                          (origin == SIDE_ABOVE || reached[SIDE_ABOVE]);
    for (Side side = SIDE_BELOW; side <= SIDE_ABOVE; side += 2) {
        if (side != origin && reached[side] &&
            ((complete && !finder->fine) || !finder->findings[side].close)) {
            finder->findings[side] = (SideFinding){reached[side], .close = true};
            finder->findings[origin].close = true;
        }
    }
    return complete;
}

/* The mover's own inputs first, then any other that the comparison reads. */
static void step_from(Finder *finder, Side origin) {
    const Space *space = finder->space;
    const Value roots[] = {finder->question.mover, finder->question.relations[SIDE_ABOVE],
                           finder->question.relations[SIDE_BELOW]};
    bool *tried = ARENA_NEW(finder->arena, bool, space->dimension_count);
    Slicer slicer;
    slicer_start(&slicer, space->graph, finder->arena);
    for (int root = 0; root < COUNT_OF(roots); root++) {
        slicer_need(&slicer, roots[root]);
        for (int index = 0; index < space->dimension_count; index++) {
            const Dimension *dimension = &space->dimensions[index];
            const bool fits = finder->edge->scale == SCALE_TRUTH || dimension->places > 0 ||
                              (dimension->type && dimension->type->type != TYPE_BOOL);
            if (!tried[index] && fits && slicer.needed[dimension->slot]) {
                tried[index] = true;
                if (step_along(finder, origin, index)) {
                    return;
                }
            }
        }
    }
}

static const char *why_not(const Finder *finder, Side side, SearchResult result) {
    if (result.verdict == SEARCH_NONE && !scout_covers_counts(finder->scout, finder->scout->base)) {
        return short_lists_excuse;
    }
    if (result.verdict != SEARCH_NONE || finder->edge->scale == SCALE_NONE) {
        return scout_excuse(result, "no world gets there");
    }
    const SearchOptions options = {.budget = SEARCH_QUICK, .unpolished = true};
    if (search_find(finder->space, finder->question.relations[side], &options, finder->arena)
            .verdict != SEARCH_NONE) {
        return "something else always decides there";
    }
    return side != SIDE_ON && finder->findings[SIDE_ON].point ? NULL : "no world gets there";
}

static void search_side(Finder *finder, Side side, const double *near) {
    const Value truth = finder->question.sides[side];
    const SearchResult result =
        near ? search_find(finder->space, truth,
                           &(SearchOptions){.budget = finder->scout->budget, .near = near},
                           finder->arena)
             : scout_find(finder->scout, finder->space, finder->edge, truth,
                          finder->question.preferred, finder->arena);
    if (result.verdict == SEARCH_UNDECIDED) {
        scout_tire(finder->scout);
    }
    finder->findings[side] = result.verdict == SEARCH_FOUND
                                 ? (SideFinding){.point = result.point}
                                 : (SideFinding){.why = why_not(finder, side, result)};
}

static void find_around(Finder *finder) {
    step_from(finder, SIDE_ON);
    if (!finder->findings[SIDE_BELOW].point || !finder->findings[SIDE_ABOVE].point) {
        finder->fine = true;
        step_from(finder, SIDE_ON);
    }
    for (Side side = SIDE_BELOW; side <= SIDE_ABOVE; side += 2) {
        if (!finder->findings[side].point) {
            search_side(finder, side, finder->findings[SIDE_ON].point);
        }
    }
}

/* With no world on the edge: any above it, the nearest below that, and a step back. */
static void find_across(Finder *finder) {
    SideFinding *findings = finder->findings;
    search_side(finder, SIDE_ABOVE, NULL);
    if (findings[SIDE_ABOVE].point) {
        step_from(finder, SIDE_ABOVE);
    }
    if (!findings[SIDE_BELOW].point) {
        search_side(finder, SIDE_BELOW, findings[SIDE_ABOVE].point);
        if (findings[SIDE_BELOW].point) {
            step_from(finder, SIDE_BELOW);
        }
    }
    /* One side alone shows no boundary. */
    if (!findings[SIDE_BELOW].point != !findings[SIDE_ABOVE].point) {
        const char *why = findings[findings[SIDE_BELOW].point ? SIDE_ABOVE : SIDE_BELOW].why;
        for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
            findings[side] = (SideFinding){.why = edge_has_side(finder->edge, side) ? why : NULL};
        }
    }
}

void sides_find(Scout *scout, Space *space, const Edge *edge, SideFinding findings[SIDE_COUNT],
                Arena *arena) {
    Finder finder = {scout,    space, edge,  edge_ask(space, edge, 0),
                     findings, false, arena, tool_arena()};
    memset(findings, 0, SIDE_COUNT * sizeof *findings);
    if (edge_has_side(edge, SIDE_ON)) {
        search_side(&finder, SIDE_ON, NULL);
    }
    if (edge->scale != SCALE_NONE) {
        (findings[SIDE_ON].point ? find_around : find_across)(&finder);
    }
    arena_release(&finder.scratch);
}
