/* Usage: map_by_hand STEPS BATTERY
 * Counts who wins across leak and urgency, with repair current and every flag true. */
#include "bench/contenders/robot_rule.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argument_count, char **arguments) {
    if (argument_count != 3) {
        fputs("usage: map_by_hand STEPS BATTERY\n", stderr);
        return 2;
    }
    const long steps = strtol(arguments[1], NULL, 10);
    Robot robot = {strtod(arguments[2], NULL), 0, 0, true, true, true, true, true, REPAIR};
    long counts[WAIT + 1] = {0};
    for (long row = 0; row <= steps; row++) {
        robot.leak = (double)row / (double)steps;
        for (long column = 0; column <= steps; column++) {
            robot.urgency = (double)column / (double)steps;
            counts[robot_decide(&robot)]++;
        }
    }
    printf("{\"counts\": {\"charge\": %ld, \"repair\": %ld, \"help\": %ld}}\n", counts[CHARGE],
           counts[REPAIR], counts[HELP]);
    return 0;
}
