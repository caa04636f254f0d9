#include "cli/files.h"
#include "render/results.h"

enum { OPTION_ON };

static const CommandOption options[] = {
    {"on", "CASES|LOG", "count over these cases, or a game's log, and not over all worlds"},
};

/* With --set there are two sides: without it, and then with it. */
typedef struct {
    Invocation *invocation;
    const npcwhy_model *model;
    Overrides overrides[2];
    Shares shares[2];
    SharesReport report;
} Census;

static void count_worlds(Census *census, int side) {
    Invocation *invocation = census->invocation;
    const Overrides *overrides = &census->overrides[side];
    Case base;
    if (!case_from_overrides(&base, census->model, overrides, invocation->arena,
                             invocation->diagnostics)) {
        return;
    }
    const HeldFixed held = {overrides->assignment_count > 0 ? find_set_variables(invocation, &base)
                                                            : NULL,
                            overrides->assignment_count, overrides->current != NULL};
    census->shares[side] = shares_of_worlds(&base, held, invocation->arena);
    if (census->shares[side].count == 0) {
        invocation_refuse(
            invocation,
            "no random world meets the model's \"assume\": count over cases or a log, with --on");
    }
}

static void count_cases(Census *census, int side, const char *path) {
    Invocation *invocation = census->invocation;
    census->overrides[side].model = census->model->model.source.name;
    const Auditions cases = load_auditions(invocation, &path, 1, &census->overrides[side]);
    census->shares[side] = shares_of_cases(census->model, cases, -1, 0, invocation->arena);
}

static void count_log(Census *census, const char *path) {
    Invocation *invocation = census->invocation;
    LogReader *reader = log_open(path, invocation->diagnostics);
    LogPlayer *players[COUNT_OF(census->overrides)] = {0};
    for (int side = 0; invocation->diagnostics->count == 0 && side < census->report.count; side++) {
        players[side] = log_player_create(reader, census->model, &census->overrides[side],
                                          LOG_USUAL_TOLERANCE, invocation->diagnostics);
    }
    if (invocation->diagnostics->count == 0) {
        shares_of_log(reader, players, census->shares, census->report.count, census->model,
                      invocation->progress, invocation->arena, invocation->diagnostics);
        const Names unlogged = log_player_never_logged(players[0], invocation->arena);
        census->report.shortfall =
            unlogged.count > 0 ? arena_format(invocation->arena, "Note that %s.",
                                              describe_never_logged(&unlogged, invocation->arena))
                               : NULL;
    }
    if (invocation->diagnostics->count == 0 && census->shares->count == 0) {
        invocation_refuse(invocation, "%s has no rows", file_display_name(path));
    }
    for (int side = 0; side < COUNT_OF(players); side++) {
        log_player_free(players[side]);
    }
    if (reader) {
        log_close(reader);
    }
}

static ExitStatus run(Invocation *invocation) {
    const char *path = invocation->values[OPTION_ON];
    Census census = {invocation, load_model(invocation, invocation->operands[0]),
                     .overrides = {invocation->overrides, invocation->overrides}};
    if (!census.model) {
        return EXIT_BAD_INPUT;
    }
    census.report = (SharesReport){&census.model->model, census.shares,
                                   .count = 1 + (invocation->overrides.assignment_count > 0)};
    census.overrides[0].assignment_count = 0;
    invocation_protect(invocation, &path, path != NULL);
    const bool is_log = path && (strcmp(path, "-") == 0 || path_is_log(path));
    if (is_log && invocation->overrides.current) {
        return invocation_refuse(invocation,
                                 "--current cannot go with a log, which says what is running");
    }
    if (is_log) {
        count_log(&census, path);
    }
    for (int side = 0; !is_log && invocation->diagnostics->count == 0 && side < census.report.count;
         side++) {
        if (path) {
            count_cases(&census, side, path);
        } else {
            count_worlds(&census, side);
        }
    }
    if (invocation->diagnostics->count > 0) {
        return EXIT_BAD_INPUT;
    }
    render_shares(&census.report, &invocation->output);
    invocation_shortfall(invocation, census.report.shortfall);
    return EXIT_FINE;
}

const Command shares_command = {
    .name = "shares",
    .summary = "Count how often each action is picked",
    .usage = "MODEL",
    .help = "Gives each action's share of the decisions: over the cases or the game's log\n"
            "that --on names, or else over all worlds. With --set, it shows the shares\n"
            "before and after.\n",
    .example = "npcwhy shares cases/robot\n"
               "npcwhy shares cases/robot --on cases/robot --set margin=0.3\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .option_count = COUNT_OF(options),
    .takes = TAKES_PROFILE | TAKES_SET | TAKES_CURRENT | TAKES_OUTPUT | TAKES_ALL,
    .formats = FORMATS_ALL,
    .run = run,
};
