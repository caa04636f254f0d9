#include "analyze/diff/recorded.h"
#include "cli/files.h"
#include "render/results.h"

enum { OPTION_ON, OPTION_NO_Z3 };

static const CommandOption options[] = {
    [OPTION_ON] = {"on", "PATH", "compare only on these cases, or on this log"},
    [OPTION_NO_Z3] = NO_Z3_OPTION,
};

static Diff diff_on(Invocation *invocation, const char *path, const npcwhy_model *const models[2],
                    const char *const model_paths[2]) {
    const Recording recording = {path,
                                 models,
                                 model_paths,
                                 &invocation->overrides,
                                 invocation->models,
                                 invocation->progress,
                                 invocation->diagnostics};
    const char *warning = NULL;
    const Diff diff = diff_recorded(&recording, &warning, invocation->arena);
    if (warning) {
        invocation_notice(invocation, "%s", warning);
    }
    if (diff.compared == 0 && !diff.obstacle) {
        invocation_refuse(invocation, "found nothing to compare in %s", file_display_name(path));
    }
    return diff;
}

static ExitStatus run_diff(Invocation *invocation) {
    DiffOptions request = {.use_z3 = !invocation->values[OPTION_NO_Z3],
                           .progress = invocation->progress};
    const char *paths[2];
    const npcwhy_model *models[2];
    for (int side = OLD; side <= NEW; side++) {
        paths[side] = models_file_of(invocation->operands[side], invocation->arena);
        models[side] = load_model(invocation, paths[side]);
    }
    if (models[OLD] && models[NEW]) {
        diff_introduce(models[OLD], models[NEW]);
        for (int side = OLD; side <= NEW; side++) {
            request.bases[side] = load_blank_case(invocation, paths[side]);
        }
    }
    if (!request.bases[OLD] || !request.bases[NEW]) {
        return EXIT_BAD_INPUT;
    }
    request.fixed = find_set_variables(invocation, request.bases[OLD]);
    request.fixed_count = invocation->overrides.assignment_count;
    Diff diff = invocation->values[OPTION_ON]
                    ? diff_on(invocation, invocation->values[OPTION_ON], models, paths)
                    : diff_models(&request, invocation->arena);
    if (invocation->diagnostics->count > 0 && diff.compared == 0) {
        return EXIT_BAD_INPUT;
    }
    diff_find_causes(&diff, models);
    render_diff(&diff, &invocation->output);
    invocation_shortfall(invocation, diff_shortfall(&diff, invocation->arena));
    if (diff.verdict == DIFF_SAME) {
        return EXIT_FINE;
    }
    return diff.verdict == DIFF_DIFFERS ? EXIT_FINDING : EXIT_UNDECIDED;
}

const Command diff_command = {
    .name = "diff",
    .summary = "Show where two models decide differently",
    .usage = "OLD NEW",
    .help = "Lists the edits, and which decisions each changes into which, with an example\n"
            "and a share; or proves that none changes. Inputs and actions are matched by\n"
            "name. Every profile is compared, unless one is named.\n"
            "Exit status: 0 if they are the same, 1 if they differ, 3 if undecided.\n",
    .example = "git show HEAD:cases/robot/model.json | npcwhy diff - cases/robot/model.json\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .option_count = COUNT_OF(options),
    .takes = TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_EFFORT,
    .formats = FORMATS_TABLES,
    .run = run_diff,
};
