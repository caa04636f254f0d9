/* `test --coverage`: which edges of a model the cases reach, and which they could but do not. */
#ifndef ANALYZE_COVERAGE_COVERAGE_H
#define ANALYZE_COVERAGE_COVERAGE_H

#include "analyze/sides.h"
#include "platform/progress.h"

typedef enum {
    COVERAGE_ACTIONS,
    COVERAGE_RULES,
    COVERAGE_EXCLUSIONS,
    COVERAGE_SIDES,
    COVERAGE_TRANSITIONS,
    COVERAGE_PART_COUNT,
} CoveragePart;

/* A side that is proved to be out of reach is in neither count. */
typedef struct {
    int reached;
    const char **missed;
    int missed_count;
} CoverageList;

typedef struct {
    const npcwhy_model *model;
    CoverageList parts[COVERAGE_PART_COUNT];
    int skipped; /* decisions with a list that is longer than the next */
    int longest_list;
} Coverage;

/* The `wanted` of a tracker that coverage_sum_up is to read. */
bool coverage_counts(const Edge *edge);
Coverage coverage_sum_up(Tracker *tracker, const Progress *progress, Arena *arena);

#endif
