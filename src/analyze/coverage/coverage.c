#include "analyze/coverage/coverage.h"

#include "search/claim.h"

#include <assert.h>

/* COVERAGE_PART_COUNT for an edge that coverage does not count. */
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
    case EDGE_MOVES_ON:
        return COVERAGE_EXCLUSIONS;
    case EDGE_RETRY:
    case EDGE_REPEAT:
    case EDGE_COOLDOWN_AFTER:
    case EDGE_COOLDOWN_RESET:
        return COVERAGE_SIDES;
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

/* An action, a rule or a transition is missed even if it can never act, since no case tests it. */
static bool has_no_excuse(const Edge *edge) {
    return edge->kind == EDGE_CHOSEN || edge->kind == EDGE_RULE_DECIDES || edge->kind == EDGE_FIRES;
}

/* A side that no case reaches is missed unless a search rules it out. */
static void count_edge(CoverageList *list, const Edge *edge, const bool *reached,
                       const SideFinding *findings, Arena *arena) {
    const bool counts = !sides_show_no_boundary(edge, findings);
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        const bool is_ruled_out = side_is_ruled_out(&findings[side]);
        if (reached[side] && is_ruled_out) {
            claim_refuted("no world reaches \"%s\"",
                          edge_sides_name(edge, 1U << side, false, arena));
        }
        if (reached[side]) {
            list->reached++;
        } else if (edge_has_side(edge, side) && counts && !is_ruled_out) {
            *TOOL_PUSH(arena, list->missed, list->missed_count) =
                edge_sides_name(edge, 1U << side, false, arena);
        }
    }
}

Coverage coverage_sum_up(Tracker *tracker, const Progress *progress, Arena *arena) {
    Coverage coverage = {tracker->base.model, .skipped = tracker->skipped,
                         .longest_list = tracker->longest_list};
    const Edges edges = tracker->edges;
    Arena scratch = tool_arena();
    bool *wanted = ARENA_NEW(&scratch, bool, edges.count);
    tracker_settle(tracker);
    for (int index = 0; index < edges.count; index++) {
        const Edge *edge = &edges.items[index];
        assert(coverage_counts(edge));
        wanted[index] = !has_no_excuse(edge) && lacks_a_side(edge, tracker->reached[index]);
    }
    const WitnessGenerator generator = witness_generator_make(&tracker->base, progress, &scratch);
    Sides *findings = sides_find(&generator, edges, wanted, NULL, &scratch);
    for (int index = 0; index < edges.count; index++) {
        count_edge(&coverage.parts[part_of(&edges.items[index])], &edges.items[index],
                   tracker->reached[index], findings[index], arena);
    }
    witness_generator_release(&generator);
    arena_release(&scratch);
    return coverage;
}
