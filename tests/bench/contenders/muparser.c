/* The robot with its rule, requirements and scores as muparser expressions, and selection in C. */
#include "bench/contenders/contest.h"
#include "bench/contenders/robot_rule.h"

#include <muParserDLL.h>
#include <string.h>

typedef struct {
    muParserHandle_t parser;
    double inputs[ROBOT_INPUTS];
} Evaluator;

static int select_action(const double *scores, bool low, int current) {
    if (low) {
        return scores[CHARGE] >= 0 ? CHARGE : WAIT;
    }
    int best = CHARGE;
    for (int action = REPAIR; action < WAIT; action++) {
        best = scores[action] > scores[best] ? action : best;
    }
    const bool runs = current >= 0 && current < WAIT && scores[current] >= 0;
    return scores[best] < 0 ? WAIT : runs && scores[best] - scores[current] < 0.15 ? current : best;
}

static void decide_all(const Contest *contest, void *context) {
    Evaluator *evaluator = context;
    for (size_t world = 0; world < contest->count; world++) {
        const double *row = contest->rows + world * contest->width;
        memcpy(evaluator->inputs, row, sizeof evaluator->inputs);
        int count = 0;
        const double *values = mupEvalMulti(evaluator->parser, &count);
        contest->answers[world] = select_action(values + 1, values[0] != 0, (int)row[ROBOT_INPUTS]);
    }
}

int main(int argument_count, char **arguments) {
    static const char *const names[] = {"battery", "leak", "urgency", "charger",
                                        "parts",   "pump", "request", "door"};
    const Contest contest = contest_open(argument_count, arguments, 0, ROBOT_INPUTS);
    Evaluator evaluator = {.parser = mupCreate(muBASETYPE_FLOAT)};
    for (int input = 0; input < ROBOT_INPUTS; input++) {
        mupDefineVar(evaluator.parser, names[input], &evaluator.inputs[input]);
    }
    mupSetExpr(evaluator.parser, "battery < 0.1, charger ? 1 - battery : -1, "
                                 "parts && pump ? leak : -1, request && door ? urgency : -1");
    contest_run(&contest, decide_all, &evaluator);
    mupRelease(evaluator.parser);
    return 0;
}
