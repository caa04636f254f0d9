#include "cli/files.h"
#include "render/results.h"

enum { OPTION_STRICT, OPTION_NO_Z3 };

static const CommandOption options[] = {
    [OPTION_STRICT] = {"strict", NULL, "fail on warnings too"},
    [OPTION_NO_Z3] = NO_Z3_OPTION,
};

static ExitStatus run_check(Invocation *invocation) {
    CheckOptions request = {.base = load_blank_case(invocation, invocation->operands[0]),
                            .use_z3 = !invocation->values[OPTION_NO_Z3],
                            .progress = invocation->progress};
    if (!request.base) {
        return EXIT_BAD_INPUT;
    }
    request.fixed = find_set_variables(invocation, request.base);
    request.fixed_count = invocation->overrides.assignment_count;
    const CheckReport report = check_model(&request, invocation->arena);
    render_check(&report, &invocation->output);
    invocation_shortfall(invocation, check_shortfall(&report, invocation->arena));
    const CheckTally tally = check_tally(&report);
    if (tally.errors > 0 || (tally.warnings > 0 && invocation->values[OPTION_STRICT])) {
        return EXIT_FINDING;
    }
    return tally.undecided > 0 ? EXIT_UNDECIDED : EXIT_FINE;
}

const Command check_command = {
    .name = "check",
    .summary = "Prove a model's invariants and lints for every world",
    .usage = "MODEL",
    .help = "Each invariant and lint is proved for all inputs in range and every current\n"
            "action, fails with a case that shows it, or is undecided. --set holds an input\n"
            "at one value, or changes a param. Every profile is checked, unless one is named.\n"
            "Exit status: 1 for an error, or a warning under --strict; 3 if undecided.\n",
    .example = "npcwhy check cases/robot/model.json\n"
               "npcwhy check cases/robot/model.json --strict --set chargerReachable=true\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .option_count = COUNT_OF(options),
    .takes = TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_EFFORT,
    .formats = FORMATS_TABLES,
    .run = run_check,
};
