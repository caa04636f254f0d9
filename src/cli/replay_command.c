#include "cli/files.h"
#include "model/log_keys.h"
#include "platform/path.h"
#include "render/escape.h"
#include "render/html/replay.h"
#include "scenario/expect.h"

enum { OPTION_LINE, OPTION_TOLERANCE, OPTION_NPC, OPTION_DURING, OPTION_COUNT };

static const CommandOption options[OPTION_COUNT] = {
    {"line", "N", "print the row on line N as a case"},
    {"tolerance", "X", "how far inputs may move for a row to be close (default 1e-6)"},
    {"npc", "NAME", "in HTML, draw only this NPC"},
    {"during", "FROM:TO", "in HTML, draw only these seconds; either may be left out"},
};

#define LARGEST_TOLERANCE 1e9

static void notice_ignored(Invocation *invocation, const Model *model, const Names *ignored) {
    bool has_param = false;
    Buffer list = tool_buffer();
    for (int index = 0; index < ignored->count; index++) {
        BUFFER_JOIN(&list, index > 0 ? ", " : "", ignored->names[index]);
        has_param |= names_find(&model->param_names, span_of(ignored->names[index])) >= 0;
    }
    if (ignored->count > 0) {
        invocation_notice(
            invocation, "ignoring the column%s %s%s", plural(ignored->count), buffer_string(&list),
            has_param ? "; a param comes from --set, a profile column or a params.NAME column"
                      : "");
    }
    buffer_release(&list);
}

static void notice_open_end(Invocation *invocation, const ReplayJob *job) {
    if (log_player_may_be_cut(job->player)) {
        invocation_notice(invocation,
                          "line %lld has no line ending: check that its last cell is not cut off",
                          (long long)log_row(job->reader)->line);
    }
}

static const char *own_command(const Invocation *invocation) {
    const char *const *operands = invocation->operands;
    if (strcmp(operands[0], "-") == 0 || strcmp(operands[1], "-") == 0) {
        return NULL;
    }
    Buffer command = tool_buffer();
    buffer_text(&command, "npcwhy replay");
    for (int index = 0; index < 2; index++) {
        buffer_character(&command, ' ');
        escape_shell(&command, operands[index]);
    }
    buffer_text(&command, invocation_overrides_text(invocation));
    append_shell_option(&command, "--tolerance", invocation->values[OPTION_TOLERANCE]);
    return buffer_finish(&command, invocation->arena);
}

static bool wants_page(const Invocation *invocation) {
    return invocation->output.format->kind == FORMAT_PAGE;
}

/* The options that choose a part of the log, each after a space; or NULL. */
static const char *describe_part(const Invocation *invocation) {
    Buffer text = tool_buffer();
    append_shell_option(&text, "--npc", invocation->values[OPTION_NPC]);
    append_shell_option(&text, "--during", invocation->values[OPTION_DURING]);
    const char *part = buffer_finish(&text, invocation->arena);
    return *part ? part : NULL;
}

static void print_page(Invocation *invocation, const ReplayJob *job, const Replay *replay,
                       ReplayNames names) {
    /* A page of the start of a log would pass for one of the whole. */
    if (log_is_cut_short(job->reader)) {
        return;
    }
    const ReplayPage page = {replay, recorder_finish(job->recorder), names,
                             describe_part(invocation),
                             models_world(invocation->models, job->model)};
    if (page.part && page.record->track_count == 0) {
        invocation_refuse(invocation, "no row of the log fits%s", page.part);
        return;
    }
    Buffer *output = invocation->output.text;
    const char *omission = replay_page_write(&page, output, job->arena);
    if (omission) {
        invocation_notice(invocation, "%s --npc and --during choose a part.", omission);
    }
    if (job->diagnostics->count > 0) {
        invocation_keep_page(invocation);
    }
}

static ExitStatus print_report(Invocation *invocation, const ReplayJob *job) {
    case_output_protect(invocation);
    if (wants_page(invocation)) {
        invocation_protect(invocation, &invocation->operands[1], 1);
        invocation_protect_models(invocation);
    }
    invocation->output.detail.advice = "This is in brief; --all prints all of it.";
    if (job->diagnostics->count > 0) {
        return EXIT_BAD_INPUT;
    }
    const Replay replay = replay_run(job);
    const ReplayNames names = {file_display_name(invocation->operands[1]),
                               model_path_for_output(invocation, job->model),
                               own_command(invocation)};
    notice_ignored(invocation, &job->model->model, log_player_ignored(job->player));
    notice_open_end(invocation, job);
    if (replay.rows == 0) {
        report(job->diagnostics, log_place(job->reader), "%s",
               log_player_npcs(job->player)->count > 0 ? "this log has states, and no decisions"
                                                       : "this log has a header, and no rows");
        return EXIT_BAD_INPUT;
    }
    if (replay.never_logged.count > 0) {
        invocation_shortfall(invocation, describe_never_logged(&replay.never_logged, job->arena));
    }
    if (wants_page(invocation)) {
        print_page(invocation, job, &replay, names);
    } else {
        render_replay(&replay, names, models_world(invocation->models, job->model),
                      &invocation->output);
    }
    return replay.disagree > 0 ? EXIT_FINDING : EXIT_FINE;
}

static const char *name_row(const ReplayJob *job, const LogEntry *entry, const char *log_path) {
    const char *name = arena_format(job->arena, "line %lld of %s, where %s chose",
                                    (long long)log_row(job->reader)->line,
                                    path_last_part(file_display_name(log_path)),
                                    log_player_npcs(job->player)->names[entry->npc]);
    for (int machine = 0; machine < job->model->model.machine_count; machine++) {
        name = arena_format(job->arena, "%s%s %s", name, machine > 0 ? "," : "",
                            choice_name(&job->model->model, entry->logged[machine], job->arena));
    }
    return name;
}

static ExitStatus print_row(Invocation *invocation, const ReplayJob *job, int64_t line) {
    const LogEntry *entry = replay_to_line(job, line);
    if (!entry) {
        return EXIT_BAD_INPUT;
    }
    const char *model_path = model_path_for_output(invocation, job->model);
    Case row = log_entry_keep(entry, job->arena);
    row.name = name_row(job, entry, invocation->operands[1]);
    row.expect = expect_decision(&row, entry->world, job->arena);
    if (!invocation->output_path || invocation->output.format->kind != FORMAT_JSON) {
        render_logged_case(&row, model_path, &invocation->output);
    }
    if (invocation->output_path) {
        const Json json = case_to_json(&row, model_path, job->arena);
        case_output_merge(invocation, NULL, &job->model->model, &json);
    }
    return EXIT_FINE;
}

/* Leaves *time alone if the text is empty. */
static bool read_end(Span text, Microseconds *time) {
    double seconds = 0;
    text = span_trim(text);
    if (text.length > 0 && (!number_parse(text, &seconds) || fabs(seconds) > LOG_LATEST_TIME)) {
        return false;
    }
    *time = text.length > 0 ? to_microseconds(seconds) : *time;
    return true;
}

/* False after reporting. */
static bool read_part(Invocation *invocation, LogPart *part) {
    const char *during = invocation->values[OPTION_DURING];
    const char *colon = during ? strchr(during, ':') : NULL;
    *part = (LogPart){invocation->values[OPTION_NPC], INT64_MIN, INT64_MAX};
    if (during && (!colon || !read_end((Span){during, (size_t)(colon - during)}, &part->from) ||
                   !read_end(span_of(colon + 1), &part->to) || part->from > part->to)) {
        invocation_refuse(invocation,
                          "--during must be FROM:TO in seconds, such as 60:90, not \"%s\"", during);
        return false;
    }
    return true;
}

/* False after reporting. */
static bool check_page_options(Invocation *invocation) {
    if (!wants_page(invocation) && describe_part(invocation)) {
        invocation_refuse(invocation, "--npc and --during are for a page, as in -o game.html");
    } else if (wants_page(invocation) && invocation->values[OPTION_LINE]) {
        invocation_refuse(invocation, "--line prints a case, which has no form in HTML");
    } else if (wants_page(invocation)) {
        invocation_has_page_file(invocation, "game.html");
    }
    return invocation->diagnostics->count == 0;
}

static ExitStatus run(Invocation *invocation) {
    long long line = 0;
    LogPart part;
    ReplayJob job = {.tolerance = {LOG_USUAL_TOLERANCE, !invocation->values[OPTION_TOLERANCE]},
                     .progress = invocation->progress,
                     .arena = invocation->arena,
                     .diagnostics = invocation->diagnostics};
    if (!invocation_integer(invocation, OPTION_LINE, 1, INT64_C(1) << 50, &line) ||
        !invocation_number(invocation, OPTION_TOLERANCE, 0, LARGEST_TOLERANCE,
                           &job.tolerance.amount) ||
        !check_page_options(invocation) || !read_part(invocation, &part)) {
        return EXIT_BAD_INPUT;
    }
    job.model = load_model(invocation, invocation->operands[0]);
    job.reader = job.model ? log_open(invocation->operands[1], job.diagnostics) : NULL;
    if (!job.reader) {
        return EXIT_BAD_INPUT;
    }
    job.player = log_player_create(job.reader, job.model, &invocation->overrides,
                                   job.tolerance.amount, job.diagnostics);
    job.recorder = wants_page(invocation) ? recorder_create(&job.model->model, part) : NULL;
    ExitStatus status = EXIT_BAD_INPUT;
    if (job.player) {
        status = line > 0 ? print_row(invocation, &job, line) : print_report(invocation, &job);
    }
    recorder_free(job.recorder);
    log_player_free(job.player);
    log_close(job.reader);
    return status;
}

const Command replay_command = {
    .name = "replay",
    .summary = "Check a game's log against the model",
    .usage = "MODEL LOG",
    .help = "Decides each row of LOG again, and reports where the game chose otherwise.\n"
            "LOG is CSV or flat JSON Lines, with time, npc, action, the inputs, and\n"
            "optionally target, status and event. Each NPC's current action is the one\n"
            "that the log gave before, so one mismatch does not lead to more.\n"
            "With -o FILE.html it draws the game, on a page that shows any moment's scores.\n",
    .example = "npcwhy replay cases/robot/model.json cases/robot/session.jsonl\n"
               "npcwhy replay cases/robot/model.json cases/robot/session.jsonl --line 4\n"
               "npcwhy replay cases/robot/model.json cases/robot/session.jsonl -o game.html\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes = TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_ALL,
    .merges_output = true,
    .formats = FORMATS_TABLES | FORMAT_BIT(FORMAT_PAGE),
    .run = run,
};
