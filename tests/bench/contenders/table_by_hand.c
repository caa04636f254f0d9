/* Usage: table_by_hand WORLDS ANSWERS TABLE
 * A table-driven utility selector. TABLE is a file of doubles: a shape, an input, a slope and an
 * offset for each consideration. */
#include "bench/contenders/contest.h"

#include <math.h>
#include <stdlib.h>

enum { INPUTS = 24, ACTIONS = 32, CONSIDERATIONS = 4 };
#define MARGIN 0.05

typedef enum { LINEAR, LOGISTIC, POWER } Shape;

typedef struct {
    Shape shape;
    int input;
    double slope, offset;
    double low, high; /* with constants here, GCC would clamp by branching, which is slower */
} Consideration;

typedef struct {
    Consideration considerations[ACTIONS][CONSIDERATIONS];
} Table;

static inline double line(const Consideration *consideration, double x) {
    const double y = consideration->slope * x + consideration->offset;
    const double raised = y > consideration->low ? y : consideration->low;
    return raised < consideration->high ? raised : consideration->high;
}

static inline double curve(const Consideration *consideration, double x) {
    switch (consideration->shape) {
    case LOGISTIC:
        return 1 / (1 + exp(-consideration->slope * (x - consideration->offset)));
    case POWER:
        return pow(x, consideration->slope);
    default:
        return line(consideration, x);
    }
}

static inline int decide(const Table *table, const double *inputs, int current,
                         double (*respond)(const Consideration *, double)) {
    double scores[ACTIONS];
    double highest = -1;
    int best = 0;
    for (int action = 0; action < ACTIONS; action++) {
        double score = 1;
#pragma GCC unroll 4
        for (int index = 0; index < CONSIDERATIONS; index++) {
            const Consideration *consideration = &table->considerations[action][index];
            score *= respond(consideration, inputs[consideration->input]);
        }
        scores[action] = score;
        best = score > highest ? action : best;
        highest = score > highest ? score : highest;
    }
    return current >= 0 && highest - scores[current] < MARGIN ? current : best;
}

/* A table of lines alone gets a loop of its own, which never looks at a shape. */
static void decide_lines(const Contest *contest, void *table) {
    for (size_t world = 0; world < contest->count; world++) {
        const double *row = contest->rows + world * contest->width;
        contest->answers[world] = decide(table, row, (int)row[INPUTS], line);
    }
}

static void decide_curves(const Contest *contest, void *table) {
    for (size_t world = 0; world < contest->count; world++) {
        const double *row = contest->rows + world * contest->width;
        contest->answers[world] = decide(table, row, (int)row[INPUTS], curve);
    }
}

int main(int argument_count, char **arguments) {
    const Contest contest = contest_open(argument_count, arguments, 1, INPUTS);
    size_t bytes = 0;
    double(*rows)[4] = contest_read(arguments[3], &bytes);
    Table table;
    int curves = 0;
    for (int index = 0; index < ACTIONS * CONSIDERATIONS; index++) {
        const double *row = rows[index];
        table.considerations[index / CONSIDERATIONS][index % CONSIDERATIONS] =
            (Consideration){(Shape)row[0], (int)row[1], row[2], row[3], 0, 1};
        curves += row[0] != LINEAR;
    }
    contest_run(&contest, curves > 0 ? decide_curves : decide_lines, &table);
    free(rows);
    return 0;
}
