/* Asks Z3 what the solver has left open.
 *
 * Z3 reasons about exact reals, and the tape runs on doubles. So the SMT-LIB text allows each
 * operation its rounding error, and says nothing of a result that it cannot describe. Every run
 * of the tape is then a solution, which makes "unsat" a proof. A solution is only a suggestion.
 *
 * Such a proof rests on one word from another program, so that program is checked: it must first
 * answer a question whose answer is known, and then show that it has read each question to the
 * end. */
#include "search/z3.h"

#include "platform/process.h"
#include "scenario/lines.h"

#include <errno.h>
#include <float.h>
#include <stdio.h>

/* ---- A tape as SMT-LIB text ---- */

/* Up to this size, one bound on its rounding error serves for all of a range. */
#define LARGEST_BOUNDED 1e4

/* Value 7 is t7 if it is a truth, and is always the real v7, with n7 saying that it is NaN instead.
 * An infinity is a real beyond every double. Rounding a difference is monotonic, so "it rounds to
 * at least the tolerance" is the same as "it is at least tol", for one tol very near to that. */
static const char preamble[] = "(set-option :pp.decimal true)\n"
                               "(set-option :pp.decimal_precision 12)\n"
                               "(declare-const tol Real)\n"
                               "(assert (< 0.000000000499999999999 tol 0.000000000500000000001))\n"
                               "(define-fun size ((x Real)) Real (ite (< x 0.0) (- x) x))\n"
                               "(define-fun snap ((x Real)) Real (ite (< (size x) least) 0.0 x))\n"
                               "(define-fun near ((x Real) (y Real) (e Real)) Bool"
                               " (and (<= (- x y) e) (<= (- y x) e)))\n";

/* Writes a double exactly, as a fraction. */
static void write_number(Buffer *output, double number) {
    if (isinf(number)) {
        buffer_text(output, number > 0 ? "inf" : "(- inf)");
        return;
    }
    int halvings = 0;
    double whole = fabs(number);
    for (; whole != floor(whole); halvings++) {
        whole *= 2;
    }
    buffer_format(output, "(%s (/ %.0f.0 %.0f.0 %.0f.0))", number < 0 ? "-" : "+", whole,
                  ldexp(1, halvings / 2), ldexp(1, halvings - halvings / 2));
}

/* Writes `pattern` with #0, #1 and #2 as the operands' numbers, #r as the value's own, and each $
 * as the next of `numbers`. */
static void write_pattern(Buffer *output, const Tape *tape, Value value, const char *pattern,
                          const double *numbers) {
    for (const char *next = pattern; *next; next++) {
        if (*next == '#') {
            next++;
            buffer_format(output, "%d",
                          *next == 'r' ? value : tape->steps[value].operands[*next - '0']);
        } else if (*next == '$' && numbers) {
            write_number(output, *numbers++);
        } else {
            buffer_character(output, *next);
        }
    }
}

static const char *truth_pattern(const TapeStep *step) {
    switch (step->operation) {
    case OPERATION_FINITE:
        return "f#0";
    case OPERATION_NOT:
        return "(not t#0)";
    case OPERATION_AND:
        return "(and t#0 t#1)";
    case OPERATION_OR:
        return "(or t#0 t#1)";
    case OPERATION_LESS:
        return "(and (not n#0) (not n#1) (>= (- v#1 v#0) tol))";
    case OPERATION_EQUAL:
        return "(and (not n#0) (not n#1) (= v#0 v#1))";
    default:
        return "(ite t#0 t#1 t#2)";
    }
}

static void write_truth(Buffer *output, const Tape *tape, Value value) {
    const TapeStep *step = &tape->steps[value];
    if (step->operation == OPERATION_SLOT) {
        buffer_format(output, "(declare-const t%d Bool)\n", value);
    } else {
        const char *constant = interval_is_true(tape->ranges[value]) ? "true" : "false";
        buffer_format(output, "(declare-const t%d Bool)(assert (= t%d ", value, value);
        write_pattern(output, tape, value,
                      step->operation == OPERATION_CONSTANT ? constant : truth_pattern(step), NULL);
        buffer_text(output, "))\n");
    }
    write_pattern(output, tape, value,
                  "(define-fun v#r () Real (ite t#r 1.0 0.0))"
                  "(define-fun n#r () Bool false)(define-fun f#r () Bool true)\n",
                  NULL);
    const double error =
        step->operation == OPERATION_LESS ? tape_comparison_error(tape, step) : INFINITY;
    if (isfinite(error)) {
        write_pattern(output, tape, value,
                      "(assert (or n#0 n#1 (<= (- v#1 v#0) $) (>= (- v#1 v#0) $)))\n",
                      (double[]){error, 2 * TOLERANCE * (1 - 4 * DBL_EPSILON) - error});
    }
}

static const char *nan_pattern(Interval range) {
    if (!range.nan) {
        return "(define-fun n#r () Bool false)";
    }
    return interval_has_number(range) ? "(declare-const n#r Bool)"
                                      : "(define-fun n#r () Bool true)";
}

static void declare_number(Buffer *output, const Tape *tape, Value value) {
    const TapeStep *step = &tape->steps[value];
    const Interval range = tape->ranges[value];
    if (step->operation == OPERATION_CONSTANT) {
        write_pattern(output, tape, value, "(define-fun v#r () Real $)",
                      (double[]){range.nan ? 0 : range.low});
    } else if ((step->operation == OPERATION_SLOT && step->whole) ||
               step->operation == OPERATION_FLOOR) {
        write_pattern(output, tape, value, "(declare-const i#r Int)(declare-const v#r Real)", NULL);
    } else {
        write_pattern(output, tape, value, "(declare-const v#r Real)", NULL);
    }
    write_pattern(output, tape, value, nan_pattern(range), NULL);
    write_pattern(output, tape, value,
                  interval_is_finite(range)
                      ? "(define-fun f#r () Bool true)\n"
                      : "(define-fun f#r () Bool (and (not n#r) (< (- inf) v#r inf)))\n",
                  NULL);
    if (step->operation != OPERATION_CONSTANT && interval_has_number(range)) {
        write_pattern(output, tape, value, "(assert (or n#r (<= $ v#r $)))\n",
                      (double[]){range.low, range.high});
    }
}

/* What holds exactly, NaN and infinities included. */
static const char *exact_pattern(const TapeStep *step) {
    switch (step->operation) {
    case OPERATION_SLOT:
        return step->whole ? "(assert (= v#r (to_real i#r)))\n" : NULL;
    case OPERATION_SELECT:
        return "(assert (= n#r (ite t#0 n#1 n#2)))(assert (or n#r (= v#r (ite t#0 v#1 v#2))))\n";
    case OPERATION_MINIMUM:
        return "(assert (= n#r (or n#0 n#1)))(assert (or n#r (and (<= v#r v#0) (<= v#r v#1)"
               " (or (= v#r v#0) (= v#r v#1)))))\n";
    case OPERATION_MAXIMUM:
        return "(assert (= n#r (or n#0 n#1)))(assert (or n#r (and (>= v#r v#0) (>= v#r v#1)"
               " (or (= v#r v#0) (= v#r v#1)))))\n";
    case OPERATION_FLOOR:
        return "(assert (=> f#0 (and f#r (= v#r (to_real i#r)) (< (- v#r v#0) tol)"
               " (>= (- (+ v#r 1.0) v#0) tol))))\n";
    default:
        return NULL;
    }
}

/* The exact result, for finite operands. */
static const char *arithmetic_pattern(const Tape *tape, const TapeStep *step, bool nonlinear) {
    const TapeStep *first = &tape->steps[step->operands[0]];
    const TapeStep *second = &tape->steps[step->operands[1]];
    const bool by_constant = second->operation == OPERATION_CONSTANT;
    const double constant = by_constant ? tape->ranges[step->operands[1]].low : NAN;
    switch (step->operation) {
    case OPERATION_ADD:
        return "(+ v#0 v#1)";
    case OPERATION_SUBTRACT:
        return "(- v#0 v#1)";
    case OPERATION_MULTIPLY:
        if (by_constant || first->operation == OPERATION_CONSTANT) {
            return "(* v#0 v#1)";
        }
        if (first->truth) {
            return "(ite t#0 v#1 0.0)";
        }
        if (second->truth) {
            return "(ite t#1 v#0 0.0)";
        }
        return nonlinear ? "(* v#0 v#1)" : NULL;
    case OPERATION_DIVIDE:
        return fabs(constant) >= TOLERANCE || (nonlinear && !by_constant) ? "(/ v#0 v#1)" : NULL;
    case OPERATION_POWER:
        if (nonlinear && constant == 2) {
            return "(* (snap v#0) (snap v#0))";
        }
        return nonlinear && constant == 3 ? "(* (snap v#0) (snap v#0) (snap v#0))" : NULL;
    default:
        return NULL;
    }
}

static void write_arithmetic(Buffer *output, const Tape *tape, Value value, const char *pattern) {
    const TapeStep *step = &tape->steps[value];
    const Interval range = tape->ranges[value];
    const bool bounded = fmax(-range.low, range.high) < LARGEST_BOUNDED;
    const double roundings = step->operation == OPERATION_POWER ? 8 : 1;
    write_pattern(output, tape, value, "(assert (let ((x ", NULL);
    write_pattern(output, tape, value, pattern, NULL);
    write_pattern(output, tape, value, ")) (=> (and f#0 f#1", NULL);
    write_pattern(output, tape, value,
                  step->operation == OPERATION_DIVIDE ? " (>= (size v#1) least)" : "", NULL);
    if (bounded) {
        write_pattern(output, tape, value, ") (and f#r (near v#r x $)))))\n",
                      (double[]){step->whole ? 0 : roundings * rounding_error(range) + 0x1p-100});
    } else {
        write_pattern(output, tape, value,
                      " (< (size x) $)) (and f#r (near v#r x (+ $ (* $ (size x))))))))\n",
                      (double[]){0x1p1000, 0x1p-100, roundings * DBL_EPSILON});
    }
}

/* Asks whether the goal can hold, and then for each slot's value, in order. Unless `nonlinear`,
 * a product of two unknowns is just a number within its range. */
static void smt_write(const Tape *tape, bool nonlinear, Buffer *output) {
    write_pattern(output, tape, 0,
                  "(define-fun inf () Real (* 4.0 $))(define-fun least () Real $)\n",
                  (double[]){0x1p1023, TOLERANCE});
    buffer_text(output, preamble);
    for (Value value = 0; value < tape->count; value++) {
        const TapeStep *step = &tape->steps[value];
        if (step->truth) {
            write_truth(output, tape, value);
            continue;
        }
        declare_number(output, tape, value);
        const char *arithmetic = arithmetic_pattern(tape, step, nonlinear);
        if (exact_pattern(step)) {
            write_pattern(output, tape, value, exact_pattern(step), NULL);
        } else if (arithmetic) {
            write_arithmetic(output, tape, value, arithmetic);
        }
    }
    buffer_format(output, "(assert t%d)\n(check-sat)\n", tape->goal);
    for (int index = 0; index < tape->slot_count; index++) {
        buffer_format(output, "(eval v%d :completion true)\n", tape->slots[index]);
    }
}

/* ---- Running the program ---- */

#define LAST_WORDS "end of the answer"

enum {
    PATIENCE_SECONDS = 8, /* Z3 is told to stop after 5 */
    MOST_ANSWER_BYTES = 1 << 24,
    EXIT_OUT_OF_MEMORY = 101,
    LONGEST_QUOTE = 60,
};

/* What is known of the program, for the rest of the run. */
static enum { UNTRIED, WORKING, MISSING, BROKEN } health;
static char fault[160];

PRINTF_LIKE(1, 2) static void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    health = BROKEN;
}

const char *z3_take_fault(Arena *arena) {
    const char *taken = *fault ? arena_text(arena, fault) : NULL;
    *fault = '\0';
    return taken;
}

static void judge_ending(ProcessResult result) {
    switch (result.ending) {
    case PROCESS_EXITED:
        /* It exits 1 after any complaint, such as that there are no values to give after unsat. */
        if (result.code > 1) {
            give_up("it exited with status %d", result.code);
        }
        break;
    case PROCESS_CRASHED:
        if (result.code < 0) {
            give_up("it crashed with the exception %#x", (unsigned)result.code);
        } else {
            give_up("it was ended by signal %d", result.code);
        }
        break;
    case PROCESS_NOT_STARTED:
        /* Any folder of the path that cannot be searched gives EACCES. */
        if (result.code == ENOENT || result.code == EACCES || result.code == ENOTDIR) {
            health = MISSING;
        } else {
            give_up("it could not be started: %s", strerror(result.code));
        }
        break;
    case PROCESS_TOO_SLOW:
        give_up("it had not ended after %d seconds, and was stopped", PATIENCE_SECONDS);
        break;
    case PROCESS_TOO_WORDY:
        give_up("it printed without end, and was stopped");
        break;
    }
}

/* A working Z3 that meets one of its limits may stop at any point of the question. */
static bool met_a_limit(ProcessResult result, const char *answer) {
    static const char *const signs[] = {"timeout", "canceled", "resource limit", "memory"};
    bool found = result.code == EXIT_OUT_OF_MEMORY;
    for (int index = 0; index < COUNT_OF(signs); index++) {
        found |= strstr(answer, signs[index]) != NULL;
    }
    return result.ending == PROCESS_EXITED && found;
}

/* `rlimit` counts steps, so the answer does not depend on the machine. The limits on seconds and
 * megabytes are for the parts of Z3 that do not count theirs. */
static ProcessResult run_z3(Z3Manner manner, Span question, Buffer *answer) {
    char words[][16] = {"z3", "-smt2", "-in", "-T:5", "-memory:1000"};
    char steps[][16] = {"rlimit=3000000", "rlimit=500000"};
    char *arguments[COUNT_OF(words) + 2] = {0};
    arguments[COUNT_OF(words)] = steps[manner == Z3_LINEAR_GLANCE];
    for (int index = 0; index < COUNT_OF(words); index++) {
        arguments[index] = words[index];
    }
    return process_run(&(Process){arguments, question, PATIENCE_SECONDS, MOST_ANSWER_BYTES},
                       answer);
}

static void refuse_answer(const char *answer) {
    const size_t length = strcspn(answer, "\n");
    if (*answer) {
        give_up("it gave a wrong or unfinished answer, which starts \"%.*s\"",
                length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE, answer);
    } else {
        give_up("it gave no answer");
    }
}

static void try_known_question(void) {
    static const char question[] = "(declare-const x Real)\n"
                                   "(assert (> x 1.0))\n(check-sat)\n"
                                   "(assert (< x 0.0))\n(check-sat)\n";
    Buffer answer = tool_buffer();
    health = WORKING;
    judge_ending(run_z3(Z3_LINEAR, span_of(question), &answer));
    if (health == WORKING && strcmp(buffer_string(&answer), "sat\nunsat\n") != 0) {
        refuse_answer(buffer_string(&answer));
    }
    buffer_release(&answer);
}

/* 0.5, (- 0.5), or 0.333333333333? for one that goes on. */
static double read_number(const char *line) {
    const char *digits = line + strspn(line, "(- ");
    double value = 0;
    number_parse((Span){digits, strspn(digits, "0123456789.")}, &value);
    return line[0] == '(' ? -value : value;
}

static void read_point(const char *values, const Tape *tape, double *point) {
    LineReader lines = lines_from_text(span_of(values));
    for (int index = 0; index < tape->slot_count && lines_next(&lines); index++) {
        const int dimension = tape->steps[tape->slots[index]].dimension;
        if (dimension >= 0) {
            point[dimension] = read_number(lines.line.text.start);
        }
    }
    lines_release(&lines);
}

/* Z3 skips what it complains of and goes on, so a verdict counts only on the first line. */
static Z3Answer read_answer(const char *answer, const Tape *tape, double *point) {
    const Span verdict = {answer, strcspn(answer, "\n")};
    const bool is_whole = strstr(answer, LAST_WORDS) != NULL;
    if (is_whole && span_equals(verdict, span_of("unsat"))) {
        return Z3_UNSATISFIABLE;
    }
    if (is_whole && span_equals(verdict, span_of("sat"))) {
        read_point(answer + verdict.length + 1, tape, point);
        return Z3_SATISFIABLE;
    }
    if (!is_whole || !span_equals(verdict, span_of("unknown"))) {
        refuse_answer(answer);
    }
    return Z3_UNKNOWN;
}

Z3Answer z3_ask(const Tape *tape, Z3Manner manner, double *point) {
    if (health == UNTRIED) {
        try_known_question();
    }
    if (health != WORKING) {
        return health == MISSING ? Z3_MISSING : Z3_UNKNOWN;
    }
    Buffer question = tool_buffer();
    smt_write(tape, manner == Z3_NONLINEAR, &question);
    buffer_text(&question, "(echo \"" LAST_WORDS "\")\n");
    Buffer answer = tool_buffer();
    const ProcessResult result = run_z3(manner, (Span){question.bytes, question.length}, &answer);
    Z3Answer verdict = Z3_UNKNOWN;
    if (!met_a_limit(result, buffer_string(&answer))) {
        judge_ending(result);
        if (health == WORKING) {
            verdict = read_answer(buffer_string(&answer), tape, point);
        }
    }
    buffer_release(&answer);
    buffer_release(&question);
    return verdict;
}
