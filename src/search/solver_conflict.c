/* The implication graph, and conflict analysis.
 *
 * Each fact about a box has a node, which is a branch or follows from at most two earlier nodes.
 * When a box proves empty, implications_analyse goes back from the conflict through all that
 * followed from the latest branch that it rests on, until one literal accounts for it: the first
 * unique implication point. That literal and those that it met from earlier depths cannot all hold,
 * and become a learned clause. A clause follows from the goal alone, so it outlives backtracking
 * and restarts.
 *
 * Each literal that is visited gains activity, and older gains fade, as in VSIDS. */
#include "search/solver.h"

#include <assert.h>

enum { MOST_CLAUSES = 1000, LONGEST_CLAUSE = 30, FIRST_NODES = 1024 };

#define ACTIVITY_GROWTH 1.1
#define LARGEST_BUMP 1e100

static Antecedent append(ImplicationGraph *implications, Implication node) {
    assert(implications->count == 0 ||
           (node.parts[0].node < implications->count && node.parts[1].node < implications->count));
    if (implications->count == implications->capacity) {
        implications->capacity = 2 * implications->capacity + FIRST_NODES;
        Implication *nodes = ARENA_NEW(implications->arena, Implication, implications->capacity);
        for (int index = 0; index < implications->count; index++) {
            nodes[index] = implications->nodes[index];
        }
        implications->nodes = nodes;
        implications->marked = worklist_make(implications->capacity, implications->arena);
        implications->causes = ARENA_NEW(implications->arena, int, implications->capacity);
    }
    node.depth = implications->depth;
    implications->nodes[implications->count] = node;
    return (Antecedent){implications->count++};
}

ImplicationGraph implications_make(int value_count, Arena *arena) {
    ImplicationGraph implications = {arena, .activity = ARENA_NEW(arena, double, value_count),
                                     .active = ARENA_NEW(arena, Value, value_count), .bump = 1};
    append(&implications, (Implication){0});
    return implications;
}

Antecedent implications_join(ImplicationGraph *implications, Antecedent left, Antecedent right) {
    return append(implications, (Implication){.parts = {left, right}});
}

Antecedent implications_branch(ImplicationGraph *implications, Literal literal) {
    implications->depth++;
    return append(implications, (Implication){.is_literal = true, .literal = literal});
}

Antecedent implications_derive(ImplicationGraph *implications, Literal literal,
                               Antecedent antecedent) {
    return !antecedent.node
               ? antecedent
               : append(implications,
                        (Implication){{antecedent}, .is_literal = true, .literal = literal});
}

static void bump_activity(ImplicationGraph *implications, Value value) {
    if (implications->activity[value] == 0) {
        implications->active[implications->active_count++] = value;
    }
    implications->activity[value] += implications->bump;
}

static void age_activity(ImplicationGraph *implications) {
    implications->bump *= ACTIVITY_GROWTH;
    if (implications->bump > LARGEST_BUMP) {
        for (int index = 0; index < implications->active_count; index++) {
            double *activity = &implications->activity[implications->active[index]];
            *activity = fmax(*activity / LARGEST_BUMP, 1 / LARGEST_BUMP);
        }
        implications->bump /= LARGEST_BUMP;
    }
}

/* Nodes come after their causes, so going down visits each marked node after all that follows from
 * it. Gives the next marked node, or 0. */
static int take_marked(ImplicationGraph *implications, int from) {
    implications->spent += 2;
    const int node = worklist_take(implications->marked, from, -1);
    return node > 0 ? node : 0;
}

static void mark_causes(ImplicationGraph *implications, const Implication *node) {
    worklist_add(implications->marked, node->parts[0].node);
    worklist_add(implications->marked, node->parts[1].node);
}

/* Leaves marked the nodes of earlier depths that the conflict also rests on. */
static int find_implication_point(ImplicationGraph *implications, int index) {
    while (index > 0) {
        const Implication *node = &implications->nodes[index];
        const int next = take_marked(implications, index);
        worklist_add(implications->marked, next);
        if (node->is_literal) {
            bump_activity(implications, node->literal.value);
            if (implications->nodes[next].depth < node->depth) {
                break;
            }
        }
        mark_causes(implications, node);
        index = take_marked(implications, index);
    }
    return index;
}

/* Goes back from the marked nodes to literals, or all the way to branches. Writes the first `most`
 * to `found`, the latest first, and gives how many there are. */
static int find_literals(ImplicationGraph *implications, int from, bool only_branches, int *found,
                         int most) {
    int count = 0;
    for (int index = from; (index = take_marked(implications, index)) > 0;) {
        const Implication *node = &implications->nodes[index];
        if (!node->is_literal || (only_branches && node->parts[0].node)) {
            mark_causes(implications, node);
        } else if (count++ < most) {
            found[count - 1] = index;
        }
    }
    return count;
}

/* A clause that would be long names the branches behind its literals instead. Once there are
 * MOST_CLAUSES, each new one replaces the oldest. */
static void learn(ImplicationGraph *implications, int point, int count) {
    int branches[LONGEST_CLAUSE];
    const int *causes = implications->causes;
    if (count >= LONGEST_CLAUSE) {
        for (int index = 0; index < count; index++) {
            worklist_add(implications->marked, causes[index]);
        }
        count = find_literals(implications, point, true, branches, LONGEST_CLAUSE);
        causes = branches;
    }
    if (count == 0 || count >= LONGEST_CLAUSE) {
        return;
    }
    if (implications->clause_count < MOST_CLAUSES) {
        TOOL_PUSH(implications->arena, implications->clauses, implications->clause_count)
            ->literals = ARENA_NEW(implications->arena, Literal, LONGEST_CLAUSE);
    }
    LearnedClause *clause = &implications->clauses[implications->learned++ % MOST_CLAUSES];
    clause->count = count + 1;
    for (int index = 0; index <= count; index++) {
        clause->literals[index] = implications->nodes[index ? causes[index - 1] : point].literal;
    }
}

Backjump implications_analyse(ImplicationGraph *implications, Antecedent conflict) {
    const int point = find_implication_point(implications, conflict.node);
    if (point == 0) {
        return (Backjump){.depth = -1};
    }
    const int count = find_literals(implications, point, false, implications->causes, point);
    for (int index = 0; index < count; index++) {
        bump_activity(implications, implications->nodes[implications->causes[index]].literal.value);
    }
    learn(implications, point, count);
    age_activity(implications);
    return (Backjump){literal_opposite(implications->nodes[point].literal),
                      count > 0 ? implications->nodes[implications->causes[0]].depth : 0, count};
}

Antecedent implications_of_backjump(ImplicationGraph *implications, Backjump backjump) {
    const int *causes = implications->causes; /* which a join may replace with a longer array */
    Antecedent antecedent = NO_ANTECEDENT;
    for (int index = 0; index < backjump.cause_count; index++) {
        antecedent = implications_both(implications, antecedent, (Antecedent){causes[index]});
    }
    return antecedent;
}
