#include "analyze/edges/coverage.h"

#include "analyze/edges/case_point.h"
#include "analyze/edges/sides.h"

Tally tally_make(const npcwhy_model *model, bool (*wanted)(const Edge *edge), Arena *arena) {
    Tally tally = {case_blank(model, arena), edges_list(&model->model, arena),
                   .space_arena = tool_arena(), .scratch = tool_arena()};
    int kept = 0;
    for (int index = 0; index < tally.edges.count; index++) {
        tally.edges.items[kept] = tally.edges.items[index];
        kept += wanted(&tally.edges.items[kept]);
    }
    tally.edges.count = kept;
    tally.reached = arena_allocate(arena, (size_t)kept, sizeof *tally.reached);
    return tally;
}

static void release_space(Tally *tally) {
    if (tally->space) {
        space_release(tally->space);
    }
    arena_reset(&tally->space_arena);
}

void tally_release(Tally *tally) {
    release_space(tally);
    arena_release(&tally->space_arena);
    arena_release(&tally->scratch);
}

static void make_room(Tally *tally, int rows) {
    int bound = SPACE_LIST_BOUND + 1;
    while (bound < rows) {
        bound *= 2;
    }
    if (!tally->space || tally->space->list_bound < bound) {
        release_space(tally);
        tally->space = space_create(&tally->base, bound, &tally->space_arena);
        tally->questions = ARENA_NEW(&tally->space_arena, Question, tally->edges.count);
        for (int index = 0; index < tally->edges.count; index++) {
            tally->questions[index] = edge_ask_any(tally->space, &tally->edges.items[index]);
        }
    }
}

void tally_see(Tally *tally, const Case *snapshot) {
    const int rows = case_longest_list(snapshot);
    if (rows > COVERAGE_LIST_LIMIT) {
        tally->skipped++;
        return;
    }
    make_room(tally, rows);
    arena_reset(&tally->scratch);
    const double *frame = space_evaluate(
        tally->space, point_of_case(tally->space, snapshot, &tally->scratch), &tally->scratch);
    for (int index = 0; index < tally->edges.count; index++) {
        for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
            tally->reached[index][side] |= frame[tally->questions[index].sides[side]] != 0;
        }
    }
}

static CoveragePart part_of(const Edge *edge) {
    switch (edge->kind) {
    case EDGE_CHOSEN:
        return COVERAGE_ACTIONS;
    case EDGE_BLOCKED:
    case EDGE_RULE_DECIDES:
        return COVERAGE_RULES;
    case EDGE_UNMET:
    case EDGE_COOLING:
    case EDGE_CUT_OFF:
        return COVERAGE_EXCLUSIONS;
    case EDGE_FIRES:
        return COVERAGE_TRANSITIONS;
    default:
        return edge->scale == SCALE_NONE ? COVERAGE_PART_COUNT : COVERAGE_SIDES;
    }
}

bool coverage_counts(const Edge *edge) {
    return part_of(edge) != COVERAGE_PART_COUNT;
}

static bool lacks_a_side(const Edge *edge, const bool *reached) {
    bool lacks = false;
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        lacks |= edge_has_side(edge, side) && !reached[side];
    }
    return lacks;
}

/* An action, a rule or a transition that can never act is still one that no case tests. */
static void count_edge(CoverageList *list, Scout *scout, const Edge *edge, const bool *reached,
                       Arena *arena) {
    const bool always =
        edge->kind == EDGE_CHOSEN || edge->kind == EDGE_RULE_DECIDES || edge->kind == EDGE_FIRES;
    Arena scratch = tool_arena();
    SideFinding findings[SIDE_COUNT] = {0};
    if (!always && lacks_a_side(edge, reached)) {
        sides_find(scout, scout_space(scout), edge, findings, &scratch);
    }
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        if (reached[side]) {
            list->reached++;
        } else if (findings[side].point || (always && side == SIDE_ON)) {
            *TOOL_PUSH(arena, list->missed, list->missed_count) =
                edge_side_name(edge, side, false, arena);
        }
    }
    arena_release(&scratch);
}

Coverage coverage_sum_up(const Tally *tally, const Progress *progress, Arena *arena) {
    Coverage coverage = {tally->base.model, .skipped = tally->skipped};
    Scout scout = scout_make(&tally->base, arena);
    for (int index = 0; index < tally->edges.count; index++) {
        const Edge *edge = &tally->edges.items[index];
        progress_show(progress, "coverage", index, tally->edges.count);
        count_edge(&coverage.parts[part_of(edge)], &scout, edge, tally->reached[index], arena);
    }
    scout_release(&scout);
    return coverage;
}
