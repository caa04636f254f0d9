#include "cli/files.h"
#include "platform/path.h"
#include "render/boundary_table.h"
#include "render/case_table.h"
#include "render/merge/moves.h"

enum { OPTION_FILTER };

static const CommandOption options[] = {
    {"filter", "NAME", "show only the boundaries of one action, group, input or field"},
};

enum { MOST_MENTIONED = 10 };

/* Of many, those that are proved are only counted, since nothing is to be done about them. */
static void mention_unreached(Invocation *invocation, const Boundaries *boundaries) {
    const bool is_cut =
        invocation->output.detail.is_brief && boundaries->unreached_count > MOST_MENTIONED;
    int mentioned = 0, proved = 0;
    for (int index = 0; index < boundaries->unreached_count; index++) {
        const Unreached *unreached = &boundaries->unreached[index];
        proved += unreached->is_proved;
        if (!is_cut || (!unreached->is_proved && mentioned < MOST_MENTIONED)) {
            invocation_notice(invocation, "not reached: %s (%s)", unreached->name, unreached->why);
            mentioned++;
        }
    }
    if (is_cut) {
        const int open = boundaries->unreached_count - proved - mentioned;
        invocation_notice(
            invocation, "not reached: %s%d proved out of reach; --all lists them",
            open > 0 ? arena_format(invocation->arena, "%d more not found, and ", open) : "",
            proved);
    }
    for (int index = 0; index < boundaries->bounds.count; index++) {
        invocation_notice(invocation, "bound: %s", boundaries->bounds.items[index]);
    }
}

static bool writes_over_cases(const Invocation *invocation) {
    const FormatKind format = invocation->output.format->kind;
    return (format == FORMAT_JSON || format == FORMAT_CSV) && invocation->output_path &&
           path_has_content(invocation->output_path);
}

/* Whatever is wrong with the file is for the merge to report. */
static EarlierTable read_earlier(Invocation *invocation, const Case *base, const char *model_path) {
    Arena *arena = invocation->arena;
    const Source *file = writes_over_cases(invocation) ? file_read(invocation->output_path, arena,
                                                                   &(Diagnostics){.arena = arena})
                                                       : NULL;
    return file ? earlier_table_read(file, base, model_path, invocation->models, arena)
                : (EarlierTable){0};
}

static void mention_moves(Invocation *invocation, EarlierTable earlier,
                          const Boundaries *boundaries) {
    const Moves moves = moves_find(earlier, boundaries, invocation->arena);
    const Sentences lines =
        moves_describe(&moves, invocation->output.detail.is_brief, invocation->arena);
    invocation_notice(invocation, "%s: %s", invocation->output_path, lines.items[0]);
    for (int index = 1; index < lines.count; index++) {
        invocation_notice(invocation, "%s", lines.items[index]);
    }
}

/* False if the output has no place to say what was not reached. */
static bool write_table(Invocation *invocation, const Boundaries *boundaries,
                        const char *model_path) {
    Json json = {0};
    if (invocation->output.format->kind == FORMAT_JSON) {
        json = boundary_cases_json(boundaries, model_path, WORLD_BRIEF, invocation->arena);
    } else {
        render_boundaries(boundaries, model_path, &invocation->output);
    }
    return case_output_merge(invocation, boundaries, &boundaries->usual.model->model, &json) &&
           invocation->output.format->kind != FORMAT_CSV;
}

static ExitStatus run(Invocation *invocation) {
    Arena *arena = invocation->arena;
    const char *filter = invocation->values[OPTION_FILTER];
    if (filter && writes_over_cases(invocation)) {
        return invocation_refuse(
            invocation, "with --filter, -o would drop the other rows of %s; choose another name",
            invocation->output_path);
    }
    const Case *base = load_blank_case(invocation, invocation->operands[0]);
    if (!base) {
        return EXIT_BAD_INPUT;
    }
    const char *model_path = saved_model_path(invocation, base->model);
    const EarlierTable earlier = read_earlier(invocation, base, model_path);
    Boundaries boundaries =
        boundaries_find(base, earlier_table_cases(earlier, arena), invocation->progress, arena);
    boundaries = filter ? boundaries_matching(&boundaries, filter, arena) : boundaries;
    if (filter && boundaries.row_count + boundaries.unreached_count == 0) {
        return invocation_refuse(
            invocation,
            "no boundary is about an action or an input \"%s\", or has that in its name", filter);
    }
    const bool has_note = write_table(invocation, &boundaries, model_path);
    if (earlier.count > 0 && invocation->diagnostics->count == 0) {
        mention_moves(invocation, earlier, &boundaries);
    }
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
            "Over its own earlier file, it says which boundaries moved, appeared and went.\n"
            "The cases that you added to that file, or changed in it, are kept.\n",
    .example = "npcwhy boundaries cases/robot/model.json\n"
               "npcwhy boundaries cases/robot/model.json -o cases/robot/edges.csv\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .option_count = COUNT_OF(options),
    .takes = TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_EFFORT | TAKES_ALL,
    .merges_output = true,
    .formats = FORMATS_TABLES,
    .run = run,
};
