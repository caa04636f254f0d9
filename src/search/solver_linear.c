/* Linear relaxation, for what ranges cannot see: that a >= b + 0.15 and b >= a do not both hold.
 *
 *   1. Relax the comparisons that a box has settled, and the arithmetic under them, to linear
 *      rows. Each row allows for rounding, so every point of the box meets them all.
 *   2. Run the simplex method, for a weighted sum of rows that cannot hold.
 *   3. Check that sum. The simplex works in plain doubles, so only the check may empty the box. */
#include "search/solver.h"

#include <assert.h>
#include <float.h>

/* ---- The simplex ---- */

/* The simplex method for bounded variables, of Dutertre and de Moura. Each row gets a variable
 * of its own, and the variables that head the tableau's columns stay within their bounds. While
 * the variable of some line is out of bounds, it pivots with a column that has room to move. If
 * no column has, that line is a contradiction. */

enum { ROW_WIDTH = 3 };

/* low <= the sum of each factor times its term <= high. Unused factors are 0. */
typedef struct {
    int terms[ROW_WIDTH];
    double factors[ROW_WIDTH];
    double low, high;
} LinearRow;

typedef struct {
    double low, high;
    double start; /* a value to begin from */
} LinearTerm;

typedef struct {
    const LinearRow *rows;
    int row_count;
    const LinearTerm *terms;
    int term_count;
} LinearSystem;

#define SMALLEST_PIVOT 1e-9
#define FEASIBILITY_SLACK 2e-14

/* Variables are the terms and then the rows. Each line of the table gives one variable in terms of
 * those that head the columns. */
typedef struct {
    int line_count, column_count;
    double *table;
    int *line_variables, *column_variables;
    LinearTerm *variables; /* `start` is the present value */
    int64_t spent;
} Tableau;

static double *line_of(const Tableau *tableau, int line) {
    return &tableau->table[(size_t)line * (size_t)tableau->column_count];
}

static Tableau tableau_make(const LinearSystem *system, Arena *arena) {
    Tableau tableau = {system->row_count, system->term_count,
                       .spent = system->row_count * system->term_count / 16};
    tableau.table = ARENA_NEW(arena, double, system->row_count * system->term_count);
    tableau.line_variables = ARENA_NEW(arena, int, system->row_count);
    tableau.column_variables = ARENA_NEW(arena, int, system->term_count);
    tableau.variables = ARENA_NEW(arena, LinearTerm, system->row_count + system->term_count);
    for (int term = 0; term < system->term_count; term++) {
        LinearTerm *variable = &tableau.variables[term];
        *variable = system->terms[term];
        variable->start = fmin(fmax(variable->start, variable->low), variable->high);
        tableau.column_variables[term] = term;
    }
    for (int line = 0; line < system->row_count; line++) {
        const LinearRow *row = &system->rows[line];
        LinearTerm *variable = &tableau.variables[system->term_count + line];
        *variable = (LinearTerm){row->low, row->high, 0};
        tableau.line_variables[line] = system->term_count + line;
        for (int index = 0; index < ROW_WIDTH; index++) {
            line_of(&tableau, line)[row->terms[index]] += row->factors[index];
            variable->start += row->factors[index] * tableau.variables[row->terms[index]].start;
        }
    }
    return tableau;
}

/* How far it has to rise, or with a minus sign fall, to be within its bounds. */
static double shortfall(const LinearTerm *variable) {
    if (variable->start < variable->low) {
        return variable->low - variable->start;
    }
    return variable->start > variable->high ? variable->high - variable->start : 0;
}

/* Taking the lowest variable each time is Bland's rule, which cannot cycle. */
static int violated_line(const Tableau *tableau) {
    int found = -1;
    for (int line = 0; line < tableau->line_count; line++) {
        const int variable = tableau->line_variables[line];
        if (fabs(shortfall(&tableau->variables[variable])) > FEASIBILITY_SLACK &&
            (found < 0 || variable < tableau->line_variables[found])) {
            found = line;
        }
    }
    return found;
}

static int movable_column(const Tableau *tableau, int line, double change) {
    int found = -1;
    for (int column = 0; column < tableau->column_count; column++) {
        const double factor = line_of(tableau, line)[column];
        const int number = tableau->column_variables[column];
        const LinearTerm *variable = &tableau->variables[number];
        const bool has_room = factor * change > 0 ? variable->start < variable->high
                                                  : variable->start > variable->low;
        if (fabs(factor) > SMALLEST_PIVOT && has_room &&
            (found < 0 || number < tableau->column_variables[found])) {
            found = column;
        }
    }
    return found;
}

/* Moves a line's variable by `change`, on to its bound, and swaps it with a column's. */
static void pivot(Tableau *tableau, int line, int column, double change) {
    double *solved = line_of(tableau, line);
    const double factor = solved[column];
    assert(fabs(factor) > SMALLEST_PIVOT);
    const int leaving = tableau->line_variables[line];
    const int entering = tableau->column_variables[column];
    LinearTerm *bounded = &tableau->variables[leaving];
    bounded->start = change > 0 ? bounded->low : bounded->high;
    tableau->variables[entering].start += change / factor;
    tableau->line_variables[line] = entering;
    tableau->column_variables[column] = leaving;
    solved[column] = -1;
    for (int index = 0; index < tableau->column_count; index++) {
        solved[index] /= -factor;
    }
    for (int other = 0; other < tableau->line_count; other++) {
        double *cells = line_of(tableau, other);
        const double weight = cells[column];
        if (other == line || weight == 0) {
            continue;
        }
        tableau->variables[tableau->line_variables[other]].start += weight * change / factor;
        cells[column] = 0;
        for (int index = 0; index < tableau->column_count; index++) {
            cells[index] += weight * solved[index];
        }
        tableau->spent += tableau->column_count / 8;
    }
    tableau->spent += (tableau->line_count + tableau->column_count) / 2;
}

/* A line whose variable nothing can move is a contradiction. Gives the weight of each row in it. */
static const double *weights_of(const Tableau *tableau, int line, double change, Arena *arena) {
    double *weights = ARENA_NEW(arena, double, tableau->column_count + tableau->line_count);
    const double sign = change > 0 ? -1 : 1;
    weights[tableau->line_variables[line]] = sign;
    for (int column = 0; column < tableau->column_count; column++) {
        const double factor = line_of(tableau, line)[column];
        weights[tableau->column_variables[column]] =
            fabs(factor) > SMALLEST_PIVOT ? -sign * factor : 0;
    }
    return weights + tableau->column_count;
}

/* A weight for each row, or NULL. In the weighted sum, the most that the rows' bounds allow
 * seems to be less than the least that the terms' bounds allow. It adds its work to `spent`. */
static const double *simplex_find_contradiction(const LinearSystem *system, int64_t *spent,
                                                Arena *arena) {
    Tableau tableau = tableau_make(system, arena);
    const double *weights = NULL;
    for (int left = 4 * (system->row_count + system->term_count); left > 0 && !weights; left--) {
        const int line = violated_line(&tableau);
        if (line < 0) {
            break;
        }
        const double change = shortfall(&tableau.variables[tableau.line_variables[line]]);
        const int column = movable_column(&tableau, line, change);
        if (column < 0) {
            weights = weights_of(&tableau, line, change, arena);
        } else {
            pivot(&tableau, line, column, change);
        }
    }
    *spent += tableau.spent;
    return weights;
}

/* ---- The relaxation ---- */

enum { MOST_ROWS = 400, MOST_ROWS_FOR_PRODUCTS = 120, MOST_LEAVES = 2000 };

/* Stands in for "less than" while the simplex runs. The check of its answer does not use it. */
#define STRICTNESS 2e-13
/* Widens each bound that is not exact, so that STRICTNESS alone cannot make it contradict
 * another. */
#define LOOSENESS (20 * STRICTNESS)

/* Rounding is monotonic, so a comparison that rounds a difference is an exact test of that
 * difference against some real number: `number` plus or minus the tolerance, very nearly. Rows with
 * the same threshold can be set against each other with no allowance for rounding. */
typedef struct {
    double number;
    int side; /* 1 or -1; 0 for a bound of exactly 0 */
} Threshold;

/* What the check of a contradiction needs to know of a row. */
typedef struct {
    Antecedent antecedent;
    bool is_order; /* one value less another is at least `threshold`, or strictly below it */
    bool is_strict;
    Threshold threshold;
} RowNote;

static double threshold_value(Threshold threshold) {
    return threshold.number + threshold.side * TOLERANCE;
}

typedef struct {
    Box *box;
    const double *frame;
    LinearRow rows[MOST_ROWS];
    RowNote notes[MOST_ROWS];
    int row_count;
    LinearTerm terms[ROW_WIDTH * MOST_ROWS];
    Value values[ROW_WIDTH * MOST_ROWS];
    int term_count;
    int *term_of; /* for each value, plus one */
    int leaves_left;
} Relaxation;

/* low <= the sum of each factor times its value <= high. */
typedef struct {
    Value values[ROW_WIDTH];
    double factors[ROW_WIDTH];
    double low, high;
} Constraint;

static int term_for(Relaxation *relaxation, Value representative) {
    if (!relaxation->term_of[representative]) {
        const Interval range = relaxation->box->ranges[representative];
        relaxation->values[relaxation->term_count] = representative;
        relaxation->terms[relaxation->term_count] = (LinearTerm){
            range.low - LOOSENESS, range.high + LOOSENESS, relaxation->frame[representative]};
        relaxation->term_of[representative] = ++relaxation->term_count;
    }
    return relaxation->term_of[representative] - 1;
}

/* Leaves out a constraint on anything that may be huge, or not finite. */
static void constrain(Relaxation *relaxation, Constraint constraint, RowNote note) {
    Box *box = relaxation->box;
    bool usable = relaxation->row_count < MOST_ROWS && constraint.low <= constraint.high;
    for (int index = 0; index < ROW_WIDTH; index++) {
        usable &= is_moderate(box->ranges[box->representatives[constraint.values[index]]]) &&
                  isfinite(constraint.factors[index]);
    }
    if (!usable) {
        return;
    }
    const double slack = note.is_order ? 0 : LOOSENESS;
    LinearRow row = {.low = constraint.low - slack, .high = constraint.high + slack};
    for (int index = 0; index < ROW_WIDTH; index++) {
        const Value representative = box->representatives[constraint.values[index]];
        row.terms[index] = term_for(relaxation, representative);
        row.factors[index] = constraint.factors[index];
        add_antecedent(relaxation->box, &note.antecedent,
                       box->class_antecedents[constraint.values[index]]);
        /* Its range may be what shows it to be moderate. */
        add_antecedent(relaxation->box, &note.antecedent,
                       is_moderate(box->tape->ranges[representative])
                           ? NO_ANTECEDENT
                           : box->antecedents[representative]);
    }
    relaxation->notes[relaxation->row_count] = note;
    relaxation->rows[relaxation->row_count++] = row;
}

/* Adds that operands[0] - operands[1] reaches a threshold, or stays below it. A difference on
 * the nine-place grid clears any threshold by the tolerance less `grid_error`, which is infinite
 * for one that is off the grid. */
static void add_order(Relaxation *relaxation, const Value operands[2], Threshold threshold,
                      double grid_error, bool reaches, Antecedent antecedent) {
    const bool on_grid = grid_error < TOLERANCE / 2;
    const double strictness = reaches ? 0 : STRICTNESS;
    const double clearance = on_grid ? TOLERANCE - grid_error : strictness;
    const double bound = threshold_value(threshold);
    constrain(relaxation,
              (Constraint){{operands[0], operands[1]},
                           {1, -1},
                           reaches ? bound + clearance : -INFINITY,
                           reaches ? INFINITY : bound - clearance},
              (RowNote){antecedent, !on_grid, !on_grid && !reaches, threshold});
}

/* left >= right, exactly. */
static void add_at_least(Relaxation *relaxation, Value left, Value right, Antecedent antecedent) {
    constrain(relaxation, (Constraint){{left, right}, {1, -1}, 0, INFINITY},
              (RowNote){.antecedent = antecedent, .is_order = true});
}

/* For a difference that is compared with a constant, as a lead is with the margin. */
static void add_compared_difference(Relaxation *relaxation, Value value, int index) {
    Box *box = relaxation->box;
    const Value *operands = box->tape->steps[value].operands;
    const TapeStep *difference = &box->tape->steps[operands[index]];
    const Interval other = box->tape->ranges[operands[1 - index]];
    if (difference->operation == OPERATION_SUBTRACT && interval_is_point(other) &&
        is_moderate(other)) {
        const double error = tape_comparison_error(box->tape, difference) +
                             box->tape->steps[operands[1 - index]].grid_error +
                             4 * rounding_error(other);
        add_order(relaxation, difference->operands, (Threshold){other.low, index == 1 ? 1 : -1},
                  error, interval_is_true(box->ranges[value]) == (index == 1),
                  box->antecedents[value]);
    }
}

static void add_comparison(Relaxation *relaxation, Value value) {
    const Box *box = relaxation->box;
    const TapeStep *step = &box->tape->steps[value];
    const Value reversed[] = {step->operands[1], step->operands[0]};
    if (step->operation == OPERATION_EQUAL) {
        add_at_least(relaxation, reversed[0], reversed[1], box->antecedents[value]);
        add_at_least(relaxation, reversed[1], reversed[0], box->antecedents[value]);
        return;
    }
    add_compared_difference(relaxation, value, 0);
    add_compared_difference(relaxation, value, 1);
    add_order(relaxation, reversed, (Threshold){0, 1}, tape_comparison_error(box->tape, step),
              interval_is_true(box->ranges[value]), box->antecedents[value]);
}

/* A maximum is at least each operand, and each of theirs if they are maxima too. */
static void bound_by(Relaxation *relaxation, Value extreme, Value operand, Antecedent antecedent) {
    Box *box = relaxation->box;
    const Operation operation = box->tape->steps[extreme].operation;
    const TapeStep *below = &box->tape->steps[box->representatives[operand]];
    if (relaxation->leaves_left-- <= 0 ||
        box->representatives[operand] == box->representatives[extreme]) {
        return;
    }
    if (below->operation == operation) {
        bound_by(relaxation, extreme, below->operands[1],
                 box_both(box, antecedent, box->class_antecedents[operand]));
        bound_by(relaxation, extreme, below->operands[0],
                 box_both(box, antecedent, box->class_antecedents[operand]));
    }
    if (below->operation != operation || relaxation->term_of[box->representatives[operand]]) {
        const bool is_maximum = operation == OPERATION_MAXIMUM;
        add_at_least(relaxation, is_maximum ? extreme : operand, is_maximum ? operand : extreme,
                     antecedent);
    }
}

/* value = left * its factor + right * its factor, but for rounding. */
static void define(Relaxation *relaxation, Value value, double left, double right,
                   Antecedent antecedent) {
    Box *box = relaxation->box;
    const Value *operands = box->tape->steps[value].operands;
    const bool always_moderate = is_moderate(box->tape->ranges[value]);
    const double error =
        2 * rounding_error((always_moderate ? box->tape->ranges : box->ranges)[value]);
    constrain(relaxation,
              (Constraint){{value, operands[0], operands[1]}, {-1, left, right}, -error, error},
              (RowNote){.antecedent =
                            box_both(box, antecedent,
                                     always_moderate ? NO_ANTECEDENT : box->antecedents[value])});
}

/* McCormick's planes: (left - a) * (right - b) keeps its sign when a and b are ends of ranges. */
static void enclose_product(Relaxation *relaxation, Value product, Value left, Value right) {
    Box *box = relaxation->box;
    const Interval first = box->ranges[left];
    const Interval second = box->ranges[right];
    const double error =
        8 * rounding_error(interval_apply(OPERATION_MULTIPLY, first, second, first));
    const Antecedent antecedent = range_antecedent(box, left, right);
    for (int corner = 0; corner < 4 && isfinite(error); corner++) {
        const double a = corner & 1 ? first.high : first.low;
        const double b = corner & 2 ? second.high : second.low;
        const bool below = corner == 0 || corner == 3;
        constrain(relaxation,
                  (Constraint){{product, left, right},
                               {1, -b, -a},
                               below ? -a * b - error : -INFINITY,
                               below ? INFINITY : -a * b + error},
                  (RowNote){.antecedent = antecedent});
    }
}

static void add_linear_rows(Relaxation *relaxation, Value value) {
    Box *box = relaxation->box;
    const TapeStep *step = &box->tape->steps[value];
    const Value *operands = step->operands;
    const Interval left = box->ranges[operands[0]];
    const Interval right = box->ranges[operands[1]];
    if (step->operation == OPERATION_ADD || step->operation == OPERATION_SUBTRACT) {
        define(relaxation, value, 1, step->operation == OPERATION_ADD ? 1 : -1, NO_ANTECEDENT);
    } else if (step->operation == OPERATION_MULTIPLY && interval_is_point(left)) {
        define(relaxation, value, 0, left.low, box->antecedents[operands[0]]);
    } else if (step->operation == OPERATION_MULTIPLY && interval_is_point(right)) {
        define(relaxation, value, right.low, 0, box->antecedents[operands[1]]);
    } else if (step->operation == OPERATION_DIVIDE && interval_is_point(right)) {
        define(relaxation, value, 1 / snap_to_zero(right.low), 0, box->antecedents[operands[1]]);
    } else if (step->operation == OPERATION_MINIMUM || step->operation == OPERATION_MAXIMUM) {
        bound_by(relaxation, value, operands[0], NO_ANTECEDENT);
        bound_by(relaxation, value, operands[1], NO_ANTECEDENT);
    }
}

static void add_product_rows(Relaxation *relaxation, Value value) {
    const Interval *ranges = relaxation->box->ranges;
    const TapeStep *step = &relaxation->box->tape->steps[value];
    if (step->operation == OPERATION_MULTIPLY && !interval_is_point(ranges[step->operands[0]]) &&
        !interval_is_point(ranges[step->operands[1]])) {
        enclose_product(relaxation, value, step->operands[0], step->operands[1]);
    }
}

/* Whether the box holds a comparison to an answer that the operands' ranges do not give. */
static bool is_imposed(Box *box, Value value) {
    const TapeStep *step = &box->tape->steps[value];
    const bool linear = step->operation == OPERATION_LESS || (step->operation == OPERATION_EQUAL &&
                                                              interval_is_true(box->ranges[value]));
    return linear && interval_is_point(box->ranges[value]) &&
           !interval_is_point(tape_apply(step, box->ranges));
}

/* Starts from the imposed comparisons, and adds rows for each term that those bring in, and so
 * on down. */
static void relax(Relaxation *relaxation) {
    Box *box = relaxation->box;
    for (Value value = box->tape->count - 1; value >= 0; value--) {
        if (is_imposed(box, value)) {
            add_comparison(relaxation, value);
        } else if (box->choices[value]) {
            bound_by(relaxation, value, box->tape->steps[value].operands[2 - box->choices[value]],
                     NO_ANTECEDENT);
        }
    }
    int linear = 0;
    while (linear < relaxation->term_count) {
        add_linear_rows(relaxation, relaxation->values[linear++]);
    }
    for (int product = 0;
         product < relaxation->term_count && relaxation->row_count < MOST_ROWS_FOR_PRODUCTS;
         product++) {
        add_product_rows(relaxation, relaxation->values[product]);
        while (linear < relaxation->term_count) {
            add_linear_rows(relaxation, relaxation->values[linear++]);
        }
    }
}

/* ---- Checking a contradiction ---- */

/* The weighted sum of the rows, less the same sum written out in their terms. It is 0 at any
 * real point, so bounds that keep it below 0 contradict each other. */
typedef struct {
    double *factors; /* of each term, in the weighted rows */
    double most;     /* that the bounds let it be */
    double size;     /* of all that went into `most` */
    int parts;
    bool is_order, is_strict;
    /* If every row is an order, `most` is exactly this many of one threshold. */
    Threshold threshold;
    double thresholds;
    Antecedent antecedent;
} Certificate;

static void weigh_row(Certificate *certificate, const Relaxation *relaxation, int number,
                      double weight) {
    const LinearRow *row = &relaxation->rows[number];
    const RowNote *note = &relaxation->notes[number];
    const double high = note->is_strict ? threshold_value(note->threshold) : row->high;
    const double bound = weight > 0 ? high : row->low;
    certificate->most += weight * bound;
    certificate->size += fabs(weight) * (fabs(bound) + TOLERANCE);
    if (note->threshold.side != 0) {
        certificate->threshold =
            certificate->threshold.side ? certificate->threshold : note->threshold;
        certificate->thresholds += weight;
        certificate->is_order &= certificate->threshold.side == note->threshold.side &&
                                 certificate->threshold.number == note->threshold.number;
    }
    certificate->is_order &=
        note->is_order && isfinite(bound) && weight == rint(weight) && fabs(weight) < MOST_ROWS;
    certificate->is_strict |= note->is_strict;
    add_antecedent(relaxation->box, &certificate->antecedent, note->antecedent);
    certificate->parts += ROW_WIDTH;
    for (int index = 0; index < ROW_WIDTH; index++) {
        const Interval whole = relaxation->box->tape->ranges[relaxation->values[row->terms[index]]];
        const LinearTerm *term = &relaxation->terms[row->terms[index]];
        const double reach =
            is_moderate(whole) ? fmax(-whole.low, whole.high) : fmax(-term->low, term->high);
        certificate->factors[row->terms[index]] += weight * row->factors[index];
        certificate->size += fabs(weight * row->factors[index]) * reach;
    }
}

static void weigh_term(Certificate *certificate, const Relaxation *relaxation, int number) {
    const double factor = certificate->factors[number];
    const Value value = relaxation->values[number];
    const Interval whole = relaxation->box->tape->ranges[value];
    /* What is left of a term that cancelled needs no narrow range, and so no antecedent. */
    const bool cancelled = fabs(factor) < 64 * DBL_EPSILON && is_moderate(whole);
    const Interval range = cancelled ? whole : relaxation->box->ranges[value];
    const double bound = factor > 0 ? range.low : range.high;
    certificate->most -= factor * bound;
    certificate->is_order = false;
    add_antecedent(relaxation->box, &certificate->antecedent,
                   bound == (factor > 0 ? whole.low : whole.high)
                       ? NO_ANTECEDENT
                       : relaxation->box->antecedents[value]);
}

/* Checks the simplex's weights as a Farkas certificate, allowing for the rounding of the check
 * itself. A sum of orders may also contradict exactly: its thresholds cancel, and one is strict. */
static void check_contradiction(const Relaxation *relaxation, const double *weights,
                                Arena *scratch) {
    Certificate certificate = {ARENA_NEW(scratch, double, relaxation->term_count),
                               .is_order = true};
    for (int row = 0; row < relaxation->row_count; row++) {
        if (weights[row] != 0) {
            weigh_row(&certificate, relaxation, row, weights[row]);
        }
    }
    for (int term = 0; term < relaxation->term_count; term++) {
        if (certificate.factors[term] != 0) {
            weigh_term(&certificate, relaxation, term);
        }
    }
    if (certificate.most + certificate.size * (certificate.parts + 2) * DBL_EPSILON < 0 ||
        (certificate.is_order && certificate.is_strict && certificate.thresholds == 0)) {
        relaxation->box->empty = true;
        relaxation->box->conflict = certificate.antecedent;
    }
}

void linear_refute(Box *box, const double *frame, Arena *scratch) {
    assert(!box->empty);
    arena_reset(scratch);
    Relaxation *relaxation = ARENA_NEW(scratch, Relaxation, 1);
    relaxation->box = box;
    relaxation->frame = frame;
    relaxation->term_of = ARENA_NEW(scratch, int, box->tape->count);
    relaxation->leaves_left = MOST_LEAVES;
    relax(relaxation);
    box->spent += box->tape->count / 2 + INT64_C(4) * relaxation->row_count + 200;
    const LinearSystem system = {relaxation->rows, relaxation->row_count, relaxation->terms,
                                 relaxation->term_count};
    const double *weights = simplex_find_contradiction(&system, &box->spent, scratch);
    if (weights) {
        check_contradiction(relaxation, weights, scratch);
    }
}
