#include "analyze/mutate/mutate.h"
#include "cli/files.h"
#include "render/results.h"
#include "scenario/project.h"

enum { OPTION_EQUIVALENT };

static const CommandOption options[] = {
    {"equivalent", NULL, "also list the edits that are proved to change nothing"},
};

static Gathering gather(Invocation *invocation) {
    const Paths paths =
        follow_bases(invocation->operands, invocation->operand_count, invocation->arena);
    const Paths files =
        find_case_files(paths.items, paths.count, invocation->arena, invocation->diagnostics);
    if (files.count == 0 && invocation->diagnostics->count == 0) {
        invocation_refuse(invocation, "found no case files%s",
                          advise_on_no_cases(invocation->operands, invocation->operand_count));
    }
    return gather_catches(files, &invocation->overrides, invocation->models, invocation->progress,
                          invocation->arena, invocation->diagnostics);
}

static ExitStatus run(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const Gathering gathering = gather(invocation);
    const int count = gathering.count;
    const MutationReport report = {ARENA_NEW(arena, Mutation, count),
                                   ARENA_NEW(arena, const char *, count), count,
                                   invocation->values[OPTION_EQUIVALENT] != NULL};
    if (invocation->diagnostics->count > 0) {
        return EXIT_BAD_INPUT;
    }
    for (int index = 0; index < count; index++) {
        report.mutations[index] = mutate(&gathering.models[index], invocation->progress, arena);
        report.model_paths[index] = saved_model_path(invocation, gathering.models[index].model);
    }
    if (gathering.sweeps > 0) {
        invocation_notice(invocation, "left out %d sweep%s", gathering.sweeps,
                          plural(gathering.sweeps));
    }
    render_mutation(&report, &invocation->output);
    invocation_shortfall(invocation, mutation_shortfall(&report, arena));
    if (mutation_report_total(&report, EDIT_MISSED) > 0) {
        return EXIT_FINDING;
    }
    return mutation_report_total(&report, EDIT_UNDECIDED) > 0 ? EXIT_UNDECIDED : EXIT_FINE;
}

const Command mutate_command = {
    .name = "mutate",
    .summary = "Find edits to the model that the cases would miss",
    .usage = "[PATH...]",
    .help = "Makes small edits to each model, one at a time: < to <=, a number by a step, a\n"
            "dropped requirement, two neighbours swapped. It reports each edit that changes\n"
            "no decision in the cases under PATH (default: cases), with a case that would\n"
            "catch it. Edits that are proved to change nothing are counted apart.\n",
    .example = "npcwhy mutate cases/robot\n",
    .most_operands = ANY_NUMBER,
    .options = options,
    .option_count = COUNT_OF(options),
    .takes = TAKES_MODEL | TAKES_OUTPUT | TAKES_EFFORT,
    .formats = FORMATS_TEXT_JSON,
    .run = run,
};
