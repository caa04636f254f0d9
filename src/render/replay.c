/* The report of a replayed log, and one of its rows as a case. */
#include "render/case_table.h"
#include "render/results.h"
#include "render/symptoms.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

enum { MOST_KINDS_SHOWN = 20, MOST_TASKS_SHOWN = 6, MOST_CYCLES_SHOWN = 5 };

typedef struct {
    const Replay *replay;
    const Model *model;
    ReplayNames names;
    npcwhy_world *world;
    Arena *arena;
} Report;

static const char *action_name(const Report *report, int action) {
    return choice_name(report->model, (Choice){action, NULL}, report->arena);
}

static const char *model_action_name(const Report *report, const Mismatch *mismatch) {
    const char *name = action_name(report, mismatch->model.node);
    return mismatch->game.node == mismatch->model.node
               ? arena_format(report->arena, "%s, another target", name)
               : name;
}

static const char *outcome(const Replay *replay, Arena *arena) {
    if (replay->disagree > 0) {
        return arena_format(arena, "the game and the model disagree on %lld of %lld row%s",
                            (long long)replay->disagree, (long long)replay->rows,
                            plural(replay->rows));
    }
    if (replay->bad > 0) {
        return arena_format(arena, "%lld of %lld row%s could not be checked",
                            (long long)replay->bad, (long long)replay->rows, plural(replay->rows));
    }
    return replay->never_logged.count > 0 ? "no row disagrees"
                                          : "the game does what the model says";
}

const char *replay_headline(const Replay *replay, Arena *arena) {
    Buffer text = tool_buffer();
    if (replay->never_logged.count > 0) {
        BUFFER_JOIN(&text, describe_never_logged(&replay->never_logged, arena), "; ");
    }
    buffer_text(&text, outcome(replay, arena));
    if (replay->unfinished_count > 0) {
        BUFFER_JOIN(&text, replay->disagree + replay->bad > 0 ? "; " : ", but ",
                    attempts_text(&replay->unfinished->attempts, &replay->model->model, arena));
    }
    return buffer_finish(&text, arena);
}

static void add_habits(Document *document, const Report *report) {
    const Replay *replay = report->replay;
    Arena *arena = report->arena;
    for (int index = 0; index < replay->unfinished_count && index < MOST_TASKS_SHOWN; index++) {
        const Unfinished *task = &replay->unfinished[index];
        const int others = task->npc_count - 1;
        document_text(document, BLOCK_TITLE, COLOUR_RED,
                      arena_format(arena, "For %s, %s%s.", task->npc,
                                   attempts_text(&task->attempts, report->model, arena),
                                   others > 0
                                       ? arena_format(arena, "; nor does it for %d more NPC%s",
                                                      others, plural(others))
                                       : ""));
        document_text(document, BLOCK_DETAIL, COLOUR_NONE,
                      attempts_cause_text(&task->attempts, report->world, arena));
    }
    Table table = TABLE_MAKE(arena, "Cycle", "Period", "Times", "Longest for", "From line");
    table.fits_page = true;
    for (int index = 0; index < replay->cycle_count && index < MOST_CYCLES_SHOWN; index++) {
        const Cycle *cycle = &replay->cycles[index].cycle;
        TABLE_ROW(&table, COLOUR_NONE, cycle_actions_text(cycle, report->model, arena),
                  cycle_period_text(cycle, arena), count_text(cycle->times, arena),
                  replay->cycles[index].npc, count_text(cycle->longest.line, arena));
    }
    document_table(document, &table);
}

static void add_count(Table *table, Colour colour, const char *label, int64_t count,
                      const char *remark) {
    TABLE_ROW(table, count > 0 ? colour : COLOUR_NONE, label, count_text(count, table->arena),
              count > 0 ? remark : "");
}

static void add_counts(Document *document, const Report *report) {
    const Replay *replay = report->replay;
    Arena *arena = report->arena;
    Table table = TABLE_MAKE(arena, "Measure", "Count", "Remark");
    table.headless = table.right_aligned[1] = true;
    add_count(&table, COLOUR_NONE, "Rows", replay->rows,
              arena_format(arena, "of %d NPC%s", replay->npc_count, plural(replay->npc_count)));
    add_count(&table, COLOUR_NONE, "Agree", replay->agree,
              share_text((double)replay->agree / (double)replay->rows, arena));
    add_count(&table, COLOUR_NONE, "Close", replay->close,
              arena_format(arena, "would agree with inputs moved by %s%s, or timers by 1 ms",
                           number_shortest(replay->tolerance.amount).text,
                           replay->tolerance.follows_floats ? " or a float's rounding" : ""));
    add_count(&table, COLOUR_RED, "Disagree", replay->disagree, "");
    add_count(&table, COLOUR_RED, "Bad", replay->bad, "reported on standard error");
    add_count(&table, COLOUR_NONE, "Switches", replay->switches, "");
    add_count(&table, COLOUR_YELLOW, "Flips", replay->flips, "A to B and back within a second");
    document_table(document, &table);
}

/* Fills in a table that has only its headings. */
static Table mismatch_table(const Report *report, Table table, int most) {
    Arena *arena = report->arena;
    table.right_aligned[1] = table.right_aligned[5] = true;
    for (int index = 0; index < report->replay->mismatch_count && index < most; index++) {
        const Mismatch *mismatch = &report->replay->mismatches[index];
        TABLE_ROW(&table, mismatch->close ? COLOUR_DIM : COLOUR_NONE,
                  mismatch->close ? "close" : "disagree", count_text(mismatch->count, arena),
                  action_name(report, mismatch->game.node), model_action_name(report, mismatch),
                  npcwhy_reason_name(mismatch->reason), count_text(mismatch->line, arena),
                  mismatch->npc, seconds_text(mismatch->time).text);
    }
    return table;
}

static void add_mismatches(Document *document, const Report *report) {
    const Replay *replay = report->replay;
    const Table table = mismatch_table(report,
                                       TABLE_MAKE(report->arena, "Kind", "Rows", "Game", "Model",
                                                  "Reason", "First line", "NPC", "Time"),
                                       MOST_KINDS_SHOWN);
    long long left = replay->close + replay->disagree;
    for (int index = 0; index < table_row_count(&table); index++) {
        left -= replay->mismatches[index].count;
    }
    document_table(document, &table);
    if (left > 0) {
        document_paragraph(
            document, COLOUR_DIM,
            arena_format(report->arena,
                         "%lld more row%s of other kinds: --format csv lists up to %d "
                         "kinds.",
                         left, plural(left), MOST_MISMATCH_KINDS));
    }
}

static const char *describe_flip(const Report *report, const Flapper *npc) {
    if (npc->flips == 0) {
        return "";
    }
    const char *to =
        npc->flip_from == npc->flip_to ? "its last target" : action_name(report, npc->flip_to);
    return arena_format(report->arena, "line %lld: %s back to %s", (long long)npc->first_flip_line,
                        action_name(report, npc->flip_from), to);
}

static void add_flappers(Document *document, const Report *report) {
    Arena *arena = report->arena;
    const char *title = report->replay->flips > 0 ? "Flaps the most" : "Switches the most";
    Table table = TABLE_MAKE(arena, title, "Flips", "Switches", "Rows", "First flip");
    table.right_aligned[1] = table.right_aligned[2] = table.right_aligned[3] = true;
    for (int index = 0; index < report->replay->flapper_count; index++) {
        const Flapper *npc = &report->replay->flappers[index];
        TABLE_ROW(&table, COLOUR_NONE, npc->name, count_text(npc->flips, arena),
                  count_text(npc->switches, arena), count_text(npc->rows, arena),
                  describe_flip(report, npc));
    }
    document_table(document, &table);
}

static void explain_mismatch(Document *document, const Report *report, const Mismatch *mismatch) {
    Explanation explanation;
    case_apply(&mismatch->snapshot, report->world);
    explanation_build(&explanation, report->world, mismatch->snapshot.state, report->arena);
    document_explanation(document, &explanation,
                         arena_format(report->arena, "line %lld, where %s chose %s; the model",
                                      (long long)mismatch->line, mismatch->npc,
                                      choice_name(report->model, mismatch->game, report->arena)));
}

void document_replay_summary(Document *document, const Replay *replay, npcwhy_world *world) {
    const Report report = {replay, &replay->model->model, .world = world, .arena = document->arena};
    add_counts(document, &report);
    add_mismatches(document, &report);
    add_habits(document, &report);
    add_flappers(document, &report);
}

static void build_document(const void *result, Document *document) {
    const Report *report = result;
    const Replay *replay = report->replay;
    document_heading(document, report->names.log_name, replay_headline(replay, report->arena));
    document_replay_summary(document, replay, report->world);
    for (int index = 0; index < replay->mismatch_count && index < MOST_KINDS_SHOWN; index++) {
        if (!replay->mismatches[index].close) {
            explain_mismatch(document, report, &replay->mismatches[index]);
        }
    }
    if (replay->disagree > 0 && report->names.command) {
        document_paragraph(document, COLOUR_DIM,
                           arena_format(report->arena, "To turn a row into a case: %s --line %lld",
                                        report->names.command,
                                        (long long)replay->mismatches->line));
    }
}

static void write_action(const Report *report, JsonWriter *writer, const char *key, int action) {
    json_write_text(writer, key, action < 0 ? NULL : action_name(report, action));
}

static void write_json_mismatches(const Report *report, JsonWriter *writer, const char *key,
                                  bool close) {
    json_begin_array(writer, key);
    for (int index = 0; index < report->replay->mismatch_count; index++) {
        const Mismatch *mismatch = &report->replay->mismatches[index];
        if (mismatch->close == close) {
            json_begin_object(writer, NULL);
            write_action(report, writer, "game", mismatch->game.node);
            write_action(report, writer, "model", mismatch->model.node);
            json_write_text(writer, "reason", npcwhy_reason_name(mismatch->reason));
            json_write_number(writer, "rows", (double)mismatch->count);
            json_write_number(writer, "line", (double)mismatch->line);
            json_write_text(writer, "npc", mismatch->npc);
            json_write_exact(writer, "time", to_seconds(mismatch->time));
            case_write_json(&mismatch->snapshot, report->names.model_path, writer, "case");
            json_end_object(writer);
        }
    }
    json_end_array(writer);
}

static void write_json_flappers(const Replay *replay, JsonWriter *writer) {
    json_begin_array(writer, "flappers");
    for (int index = 0; index < replay->flapper_count; index++) {
        const Flapper *npc = &replay->flappers[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "npc", npc->name);
        json_write_number(writer, "flips", (double)npc->flips);
        json_write_number(writer, "switches", (double)npc->switches);
        json_write_number(writer, "rows", (double)npc->rows);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_json_habits(const Report *report, JsonWriter *writer) {
    const Replay *replay = report->replay;
    json_begin_array(writer, "cycles");
    for (int index = 0; index < replay->cycle_count; index++) {
        json_begin_object(writer, NULL);
        cycle_write_json(&replay->cycles[index].cycle, report->model, writer);
        json_write_text(writer, "npc", replay->cycles[index].npc);
        json_write_number(writer, "line", (double)replay->cycles[index].cycle.longest.line);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_begin_array(writer, "neverDone");
    for (int index = 0; index < replay->unfinished_count; index++) {
        write_action(report, writer, NULL, replay->unfinished[index].attempts.node);
    }
    json_end_array(writer);
    json_begin_array(writer, "faults");
    for (int index = 0; index < replay->unfinished_count; index++) {
        const Unfinished *task = &replay->unfinished[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "fault",
                        attempts_text(&task->attempts, report->model, report->arena));
        json_write_text(writer, "why",
                        attempts_cause_text(&task->attempts, report->world, report->arena));
        json_write_text(writer, "npc", task->npc);
        json_write_number(writer, "line", (double)task->attempts.moment_line);
        json_write_number(writer, "npcs", task->npc_count);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_json(const void *result, const Output *output) {
    const Report *report = result;
    const Replay *replay = report->replay;
    JsonWriter writer = output_begin_json(output, 0);
    json_write_number(&writer, "rows", (double)replay->rows);
    json_write_number(&writer, "agree", (double)replay->agree);
    json_write_number(&writer, "close", (double)replay->close);
    json_write_number(&writer, "disagree", (double)replay->disagree);
    json_write_number(&writer, "bad", (double)replay->bad);
    json_write_number(&writer, "switches", (double)replay->switches);
    json_write_number(&writer, "flips", (double)replay->flips);
    json_write_number(&writer, "npcs", replay->npc_count);
    json_write_texts(&writer, "neverLogged", replay->never_logged.names,
                     replay->never_logged.count);
    write_json_mismatches(report, &writer, "disagreements", false);
    write_json_mismatches(report, &writer, "nearMisses", true);
    write_json_flappers(replay, &writer);
    write_json_habits(report, &writer);
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const Table table = mismatch_table(
        result,
        TABLE_MAKE(output->arena, "kind", "rows", "game", "model", "reason", "line", "npc", "time"),
        MOST_MISMATCH_KINDS);
    csv_write_table(&table, output->text);
}

void render_replay(const Replay *replay, ReplayNames names, npcwhy_world *world,
                   const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, &(Report){replay, &replay->model->model, names, world, output->arena},
           output);
}

typedef struct {
    const Case *row;
    const char *model_path;
} LoggedCase;

static void build_case_document(const void *result, Document *document) {
    const LoggedCase *logged = result;
    const Table table = case_table(logged->row, 1, NULL, logged->model_path, document->arena);
    document_table(document, &table);
}

static void write_case_json(const void *result, const Output *output) {
    const LoggedCase *logged = result;
    case_write_json(logged->row, logged->model_path,
                    &(JsonWriter){output->text, .broken_levels = 1}, NULL);
    buffer_character(output->text, '\n');
}

static void write_case_csv(const void *result, const Output *output) {
    const LoggedCase *logged = result;
    const Table table = case_table(logged->row, 1, NULL, logged->model_path, output->arena);
    csv_write_table(&table, output->text);
}

void render_logged_case(const Case *row, const char *model_path, const Output *output) {
    static const Renderer renderer = {.document = build_case_document,
                                      .json = write_case_json,
                                      .csv = write_case_csv,
                                      .terminal = write_case_json};
    render(&renderer, &(LoggedCase){row, model_path}, output);
}
