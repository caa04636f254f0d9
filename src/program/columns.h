/* The evaluator for many worlds at once: a block of lanes, in vector instructions.
 * Each lane gets exactly the numbers that program_run would give it.
 *
 *     Columns *columns = columns_create(graph, &(ColumnsRequest){slots, 2, &action, 1}, arena);
 *     columns_share(columns, frame);
 *     for (each block) {
 *         fill columns_input(columns, 0) and columns_input(columns, 1);
 *         columns_run(columns);
 *         read columns_result(columns, 0);
 *     }
 *
 * No stage runs here, so lower a record with its lists unrolled, or check that it has no stages. */
#ifndef PROGRAM_COLUMNS_H
#define PROGRAM_COLUMNS_H

#include "program/graph.h"
#include "program/vectors.h"

enum { COLUMN_LANES = 64 };

/* One bit for each lane, the first lane lowest. */
typedef uint64_t LaneSet;

typedef struct {
    const Value *inputs; /* the slots that differ from lane to lane, each at most once */
    int input_count;
    const Value *results; /* any values of the graph */
    int result_count;
    Vectors vectors; /* for tests; left out, it is the best */
    /* So many inputs, from the first, are set only by columns_fill. A bool among them is held as a
     * truth, which is cheaper. */
    int filled_count;
    bool keeps_truths; /* a result that is a truth is read by columns_truth, and not as numbers */
} ColumnsRequest;

/* A compiled program and its working memory, for one thread. */
typedef struct Columns Columns;

/* Takes time in proportion to the graph, as it stands. NULL when the arena fails. */
Columns *columns_create(const Graph *graph, const ColumnsRequest *request, Arena *arena);

/* Gives every lane the frame's value of each slot that is not an input, and works out in the
 * frame what depends on those alone. Call it before the first run, and when such a slot changes. */
void columns_share(Columns *columns, double *frame);

/* COLUMN_LANES numbers for the caller to fill, by position in the request. They start as 0, keep
 * their address and outlast a run. A spare lane may hold anything. */
double *columns_input(Columns *columns, int input);

/* Whether any result depends on the input. If not, there is no need to fill it. */
bool columns_reads(const Columns *columns, int input);
/* Fills an input from COLUMN_LANES items, a float as the decimal that it was typed as. Gives the
 * lanes that are not exactly within the slot's range, or not whole where they must be. Those are in
 * the input's column, for the caller to clamp and round. */
LaneSet columns_fill(Columns *columns, int input, const void *items, npcwhy_type type);
/* Fills an input from COLUMN_LANES numbers that need no check. */
void columns_copy(Columns *columns, int input, const double *numbers);

void columns_run(Columns *columns);

/* COLUMN_LANES numbers, by position in the request. They keep their address too. A result that is
 * itself an input is that input's column. */
const double *columns_result(const Columns *columns, int result);
LaneSet columns_truth(const Columns *columns, int result);
/* How many steps a run takes, each on all the lanes. */
int columns_step_count(const Columns *columns);
/* Writes a result as COLUMN_LANES items of any type but float. Every lane must fit it. */
void columns_take(const Columns *columns, int result, void *items, npcwhy_type type);

#endif
