#include "cli/files.h"
#include "render/boundary_table.h"
#include "render/case_table.h"

static void mention_unreached(Invocation *invocation, const Boundaries *boundaries) {
    for (int index = 0; index < boundaries->unreached_count; index++) {
        const Unreached *unreached = &boundaries->unreached[index];
        invocation_notice(invocation, "not reached: %s (%s)", unreached->name, unreached->why);
    }
    for (int index = 0; index < boundaries->bounds.count; index++) {
        invocation_notice(invocation, "bound: %s", boundaries->bounds.items[index]);
    }
}

static ExitStatus run(Invocation *invocation) {
    const Case *base = load_blank_case(invocation, invocation->operands[0]);
    if (!base) {
        return EXIT_BAD_INPUT;
    }
    const Boundaries boundaries = boundaries_find(base, invocation->progress, invocation->arena);
    const char *model_path = saved_model_path(invocation, base->model);
    Json json = {0};
    if (invocation->output.format->kind == FORMAT_JSON) {
        json = boundary_cases_json(&boundaries, model_path, WORLD_BRIEF, invocation->arena);
    } else {
        render_boundaries(&boundaries, model_path, &invocation->output);
    }
    const bool has_note = case_output_merge(invocation, &boundaries, &base->model->model, &json) &&
                          invocation->output.format->kind != FORMAT_CSV;
    invocation_shortfall(invocation, boundaries.shortfall);
    if (!has_note) {
        mention_unreached(invocation, &boundaries);
    }
    return EXIT_FINE;
}

const Command boundaries_command = {
    .name = "boundaries",
    .summary = "Write the table of boundary cases",
    .usage = "MODEL",
    .help = "Finds, for each threshold, requirement, timer, tie and margin, a world in which\n"
            "it alone decides, and gives cases just below, on and just above it. It adds\n"
            "blocked rules, ended actions and every state with every event, and lists what it\n"
            "cannot reach. Text and Markdown are for reading; JSON and CSV are case files.\n"
            "With -o, the cases that you added to that file, or changed in it, are kept.\n",
    .example = "npcwhy boundaries cases/robot/model.json\n"
               "npcwhy boundaries cases/robot/model.json -o cases/robot/edges.csv\n",
    .least_operands = 1,
    .most_operands = 1,
    .takes = TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_EFFORT,
    .merges_output = true,
    .formats = FORMATS_TABLES,
    .run = run,
};
