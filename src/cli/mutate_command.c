#include "cli/commands.h"
#include "cli/load.h"
#include "cli/saved_model_path.h"
#include "render/mutation_report.h"
#include "scenario/snapshots.h"

enum { OPTION_EQUIVALENT };

static const CommandOption options[] = {
    {"equivalent", NULL, "also list the edits that are proved to change nothing"},
};

static void see_snapshot(void *baseline, const Case *snapshot) {
    baseline_add(baseline, snapshot);
}

/* Gives the number of the model's cases that hold no snapshot. */
static int gather(Baseline *baseline, Cases cases, Diagnostics *diagnostics) {
    int unused = 0;
    for (int index = 0; index < cases.count; index++) {
        const Case *subject = &cases.items[index];
        unused +=
            subject->model == baseline->model &&
            !case_each_snapshot(subject, baseline->world, see_snapshot, baseline, diagnostics);
    }
    return unused;
}

/* In the order of first use. */
static int list_models(Cases cases, const npcwhy_model **models) {
    int count = 0;
    for (int index = 0; index < cases.count; index++) {
        int known = 0;
        while (known < count && models[known] != cases.items[index].model) {
            known++;
        }
        models[known] = cases.items[index].model;
        count += known == count;
    }
    return count;
}

static ExitStatus run(Invocation *invocation) {
    const Cases cases = load_all_cases(invocation, invocation->operands, invocation->operand_count);
    if (cases.count == 0) {
        return invocation->diagnostics->count > 0 ? EXIT_BAD_INPUT
                                                  : invocation_refuse(invocation, "found no cases");
    }
    Arena *arena = invocation->arena;
    const npcwhy_model **models = ARENA_NEW(arena, const npcwhy_model *, cases.count);
    const int count = list_models(cases, models);
    const MutationReport report = {ARENA_NEW(arena, Mutation, count),
                                   ARENA_NEW(arena, const char *, count), count,
                                   invocation->values[OPTION_EQUIVALENT] != NULL};
    int unused = 0;
    for (int index = 0; index < count; index++) {
        Baseline baseline = baseline_make(models[index], arena);
        unused += gather(&baseline, cases, invocation->diagnostics);
        if (invocation->diagnostics->count == 0) {
            report.mutations[index] = mutate(&baseline, invocation->progress, arena);
            report.model_paths[index] = saved_model_path(invocation, baseline.model);
        }
        baseline_release(&baseline);
    }
    if (invocation->diagnostics->count > 0) {
        return EXIT_BAD_INPUT;
    }
    if (unused > 0) {
        invocation_notice(invocation, "left out %d sweep%s", unused, plural(unused));
    }
    mutation_report_write(&report, invocation->style, invocation->output, arena);
    return mutation_report_total(&report, EDIT_MISSED) > 0      ? EXIT_FINDING
           : mutation_report_total(&report, EDIT_UNDECIDED) > 0 ? EXIT_UNDECIDED
                                                                : EXIT_FINE;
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
    .takes = TAKES_MODEL | TAKES_OUTPUT,
    .formats = FORMATS_TEXT_JSON,
    .run = run,
};
