/* What `check` proved, and what it found. */
#include "model/origin.h"
#include "render/results.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

enum { UNDECIDED_EXPLAINED = 10 };

/* What it means for a lint to be proved. */
static const char *const claims[LINT_COUNT] = {
    [LINT_NOT_FINITE] = "every score is finite, and no NaN has a say",
    [LINT_FLIP_FLOP] = "with no event or failure, a second decision never turns back",
    [LINT_NEVER_CHOSEN] = "each action can be chosen",
    [LINT_DEAD_RULE] = "each rule can decide",
    [LINT_NO_DECISION] = "something is always chosen, unless an action has just failed",
    [LINT_SCALE] = "raw scores stay within 0 to 1",
    [LINT_CHATTER] = "jitter in an input cannot switch back and forth",
    [LINT_UNREACHABLE_STATE] = "each state can be reached",
    [LINT_DEAD_END] = "each state, and each node that holds on, can be left",
    [LINT_HIDDEN_ROW] = "each transition can fire",
    [LINT_HIDES_PARENT] = "no transition hides its parent's",
    [LINT_USELESS_EFFECT] = "each step serves the goal",
    [LINT_RESTART_LOOP] = "an unchanged world does not restart an action at every decision",
    [LINT_NO_PLAN] = "an unmet goal has a plan, unless a step has failed or is cooling down",
    [LINT_LOST_EVENT] = "no row drops an event that both its states would take"};

static const char *severity_of(const CheckResult *result) {
    return lint_is_error(result->kind) ? "error" : "warning";
}

static Colour colour_of(const CheckResult *result) {
    if (result->verdict == CHECK_PROVED) {
        return COLOUR_GREEN;
    }
    if (result->verdict == CHECK_UNDECIDED) {
        return COLOUR_MAGENTA;
    }
    return lint_is_error(result->kind) ? COLOUR_RED : COLOUR_YELLOW;
}

static void write_result(JsonWriter *writer, const CheckResult *result) {
    json_begin_object(writer, NULL);
    json_write_text(writer, "kind", lint_names[result->kind]);
    json_write_text(writer, "name", result->name);
    json_write_text(writer, "verdict", check_verdict_names[result->verdict]);
    json_write_text(writer, "severity", severity_of(result));
    if (result->verdict != CHECK_PROVED && origin_of(result->place)->file > 0) {
        json_write_text(writer, "file", result->place.source->name);
    }
    if (result->verdict != CHECK_PROVED) {
        json_write_number(writer, "line", place_position(result->place).line);
        json_write_text(writer, "message", result->message);
    }
    if (result->verdict != CHECK_PROVED && result->profile) {
        json_write_text(writer, "profile", result->profile);
    }
    if (result->verdict == CHECK_FAILS) {
        json_write_text(writer, "advice", result->advice);
    } else if (result->verdict == CHECK_UNDECIDED) {
        json_write_number(writer, "covered", result->covered);
    }
    if (result->used_z3) {
        json_write_bool(writer, "z3", true);
    }
    if (result->example) {
        example_write_json(result->example, NULL, NULL, writer, "case");
    } else {
        json_write_text(writer, "case", NULL);
    }
    json_end_object(writer);
}

const char *check_shortfall(const CheckReport *report, Arena *arena) {
    const int undecided = check_tally(report).undecided;
    if (undecided == 0) {
        return NULL;
    }
    return arena_format(arena, "Unfinished: %d of %d results %s undecided.", undecided,
                        report->count, undecided == 1 ? "is" : "are");
}

static void write_json(const void *result, const Output *output) {
    const CheckReport *report = result;
    Arena *arena = output->arena;
    JsonWriter writer = output_begin_json(output, 2);
    json_write_text(&writer, "model", report->model->name);
    json_write_text(&writer, "unfinished", check_shortfall(report, arena));
    json_begin_array(&writer, "results");
    for (int index = 0; index < report->count; index++) {
        write_result(&writer, &report->results[index]);
    }
    json_end_array(&writer);
    json_write_texts(&writer, "bounds", report->bounds.items, report->bounds.count);
    json_write_texts(&writer, "notes", report->notes.items, report->notes.count);
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const CheckReport *report = result;
    Arena *arena = output->arena;
    Table table =
        TABLE_MAKE(arena, "kind", "name", "verdict", "severity", "message", "advice", "case");
    for (int index = 0; index < report->count; index++) {
        const CheckResult *row = &report->results[index];
        TABLE_ROW(&table, COLOUR_NONE, lint_names[row->kind], row->name,
                  check_verdict_names[row->verdict], severity_of(row), row->message, row->advice,
                  row->example ? example_text(row->example, NULL, arena) : NULL);
    }
    csv_write_table(&table, output->text);
}

static const char *proved_text(const CheckReport *report, Lint kind, int proved, int count,
                               Arena *arena) {
    if (proved < count) {
        return proved == 1 ? "the other" : arena_format(arena, "the other %d", proved);
    }
    return arena_format(arena, "%s%s%s", claims[kind],
                        kind == LINT_NEVER_CHOSEN && report->has_useless_steps
                            ? ", but for steps that serve no goal"
                            : "",
                        report->waived >> kind & 1 ? ", where that is not waived" : "");
}

/* Each invariant has a row. A lint has one for all that is proved of it, and one for each other. */
static void add_verdicts(Document *document, const CheckReport *report) {
    Arena *arena = document->arena;
    Table table = TABLE_MAKE(arena, "Verdict", "Check", "Of");
    table.wraps = true;
    for (int first = 0, end = 0; first < report->count; first = end) {
        const Lint kind = report->results[first].kind;
        int proved = 0;
        for (; end < report->count && report->results[end].kind == kind; end++) {
            const CheckResult *result = &report->results[end];
            if (result->verdict == CHECK_PROVED && kind != LINT_INVARIANT) {
                proved++;
                continue;
            }
            table_add(&table, colour_of(result), check_verdict_names[result->verdict]);
            table_add(&table, COLOUR_NONE, lint_names[kind]);
            table_add(&table, COLOUR_NONE, result->name);
        }
        if (proved > 0) {
            table_add(&table, COLOUR_GREEN, check_verdict_names[CHECK_PROVED]);
            table_add(&table, COLOUR_NONE, lint_names[kind]);
            table_add(&table, COLOUR_NONE, proved_text(report, kind, proved, end - first, arena));
        }
    }
    document_add(document, (DocumentBlock){BLOCK_TABLE, .table = &table});
}

static const char *subject_of(const CheckResult *result, Arena *arena) {
    Buffer text = tool_buffer();
    buffer_text(&text, result->name);
    if (origin_of(result->place)->copy) {
        buffer_text(&text, " (");
        origin_describe_copy(result->place, &text);
        buffer_text(&text, ")");
    }
    return buffer_finish(&text, arena);
}

static void add_finding(Document *document, const CheckResult *result) {
    document_text(document, BLOCK_TITLE, colour_of(result),
                  arena_format(document->arena, "%s:%d: %s: %s: %s", result->place.source->name,
                               place_position(result->place).line,
                               result->verdict == CHECK_FAILS ? severity_of(result) : "undecided",
                               lint_names[result->kind], subject_of(result, document->arena)));
    document_text(document, BLOCK_DETAIL, COLOUR_NONE, result->message);
    document_text(document, BLOCK_DETAIL, COLOUR_NONE, result->advice);
    if (result->example) {
        document_example(document, example_text(result->example, NULL, document->arena));
    }
}

const char *check_tally_text(CheckTally tally, Arena *arena) {
    return arena_format(arena, "%d proved, %d error%s, %d warning%s, %d undecided", tally.proved,
                        tally.errors, plural(tally.errors), tally.warnings, plural(tally.warnings),
                        tally.undecided);
}

static void build_document(const void *result, Document *document) {
    const CheckReport *report = result;
    Arena *arena = document->arena;
    document_heading(document, report->model->name, NULL);
    document_shortfall(document, check_shortfall(report, arena));
    add_verdicts(document, report);
    for (int index = 0, undecided = 0; index < report->count; index++) {
        const CheckVerdict verdict = report->results[index].verdict;
        if (verdict == CHECK_FAILS ||
            (verdict == CHECK_UNDECIDED && undecided++ < UNDECIDED_EXPLAINED)) {
            add_finding(document, &report->results[index]);
        }
    }
    document_list(document, "Note", report->notes);
    document_list(document, "Bound", report->bounds);
    document_paragraph(document, COLOUR_BOLD,
                       arena_format(arena, "%s.", check_tally_text(check_tally(report), arena)));
}

void render_check(const CheckReport *report, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, report, output);
}
