#include "bench/contenders/contest.h"
#include "bench/contenders/robot_rule.h"

#include <stdlib.h>

static void decide_all(const Contest *contest, void *context) {
    const Robot *robots = context;
    for (size_t world = 0; world < contest->count; world++) {
        contest->answers[world] = robot_decide(&robots[world]);
    }
}

int main(int argument_count, char **arguments) {
    const Contest contest = contest_open(argument_count, arguments, 0, ROBOT_INPUTS);
    Robot *robots = contest_allocate(contest.count, sizeof *robots);
    for (size_t world = 0; world < contest.count; world++) {
        const double *row = contest.rows + world * contest.width;
        robots[world] = (Robot){row[0],      row[1],      row[2],      row[3] != 0,   row[4] != 0,
                                row[5] != 0, row[6] != 0, row[7] != 0, (int8_t)row[8]};
    }
    contest_run(&contest, decide_all, robots);
    free(robots);
    return 0;
}
