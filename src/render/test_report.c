#include "render/test_report.h"

#include "platform/host.h"
#include "platform/path.h"
#include "render/escape.h"
#include "render/line_diff.h"

#include <limits.h>

/* In brief, so that the report of one edit fits on a screen. */
enum { MOST_LISTED = 6, MOST_COMPARED = 2, MOST_DIFFERING_LINES = 8, MOST_TRIED = 1000 };

/* GitHub shows this many errors of a step, and silently drops the rest. */
enum { MOST_ANNOTATIONS = 10 };

void result_write_difference(const CaseResult *result, int most, bool coloured, Buffer *output) {
    Arena arena = tool_arena();
    const LineDiff diff = line_diff(result->expected, result->actual, &arena);
    line_diff_write(&diff, most, coloured, output);
    arena_release(&arena);
}

static void write_place(const char *path, int line, const char *name, bool coloured,
                        Buffer *output) {
    terminal_text(output, coloured, COLOUR_NONE, path);
    if (line > 0) {
        buffer_format(output, ":%d", line);
    }
    if (name) {
        buffer_text(output, ": ");
        terminal_text(output, coloured, COLOUR_BOLD, name);
    }
}

static const char *describe_difference(const Differences *differences, const FileResult *file,
                                       const CaseResult *result, bool coloured) {
    Buffer text = tool_buffer();
    buffer_text(&text, "@ ");
    write_place(file->path, result->line, result->name, coloured, &text);
    buffer_character(&text, '\n');
    result_write_difference(result, differences->is_brief ? MOST_DIFFERING_LINES : INT_MAX,
                            coloured, &text);
    return buffer_finish(&text, differences->arena);
}

/* Two lines that differ in nothing but their decisions would only repeat the finding. */
static bool has_more_to_show(const CaseResult *result) {
    const Span section = result->expected;
    return result->match == GOLDEN_DETAILS_CHANGED || (result->match == GOLDEN_DECISION_CHANGED &&
                                                       memchr(section.start, '\n', section.length));
}

/* The first few lines of a long table's diff say less than its cause has. */
static bool is_told_by_cause(const CaseResult *result) {
    if (result->discrepancies.count == 0) {
        return false;
    }
    Arena arena = tool_arena();
    const LineDiff diff = line_diff(result->expected, result->actual, &arena);
    int differing = 0;
    for (int index = 0; index < diff.count; index++) {
        differing += diff.lines[index].change != LINE_SAME;
    }
    arena_release(&arena);
    return differing > 2 * MOST_DIFFERING_LINES;
}

void differences_add(Differences *differences, const FileResult *file, bool coloured) {
    for (int index = 0; index < file->count; index++) {
        const CaseResult *result = &file->results[index];
        if (case_result_is_accepted(result, file->settled) || !has_more_to_show(result)) {
            continue;
        }
        Sentences *kept = result->match == GOLDEN_DECISION_CHANGED ? &differences->decisions
                                                                   : &differences->details;
        differences->count++;
        if (!differences->is_brief ||
            (kept->count < MOST_COMPARED && differences->count <= MOST_TRIED &&
             !is_told_by_cause(result))) {
            sentences_add(kept, describe_difference(differences, file, result, coloured),
                          differences->arena);
        }
    }
}

/* Of what has been accepted, only a change of decision is still worth a line. */
static bool is_listed(const TestFinding *finding, FindingKind kind) {
    return finding->kind == kind && (!finding->accepted || kind == FINDING_DECISION);
}

static void write_title(FindingKind kind, int count, bool coloured, Buffer *output) {
    static const char *const titles[FINDING_KIND_COUNT][2] = {
        [FINDING_DECISION] = {"decision changed:", "decisions changed:"},
        [FINDING_DETAILS] = {"case where only numbers or wording changed.",
                             "cases where only numbers or wording changed."},
        [FINDING_EXPECTATION] = {"expectation not met:", "expectations not met:"},
        [FINDING_GOLDEN] = {"gap between cases and goldens:", "gaps between cases and goldens:"},
        [FINDING_ORPHAN] = {"golden left over:", "goldens left over:"},
        [FINDING_ERROR] = {"file could not be run:", "files could not be run:"},
    };
    const Colour colour = kind == FINDING_DETAILS ? COLOUR_YELLOW : COLOUR_RED;
    colour_begin(output, coloured, colour);
    buffer_format(output, "%d %s", count, titles[kind][count != 1]);
    colour_end(output, coloured, colour);
    buffer_character(output, '\n');
}

static void write_finding(const TestFinding *finding, bool coloured, Buffer *output) {
    buffer_text(output, "  ");
    write_place(finding->path, finding->line, finding->name, coloured, output);
    if (finding->kind != FINDING_ERROR) {
        buffer_text(output, ": ");
        terminal_text(output, coloured, COLOUR_NONE, finding->message);
    }
    buffer_character(output, '\n');
}

/* In brief, people's own cases go before generated rows, and findings that say different things
 * before those that repeat them. */
static bool *choose_listed(const TestFindings *findings, FindingKind kind, int room) {
    bool *chosen = ARENA_NEW(findings->arena, bool, findings->count);
    Names said = {.exact = true};
    for (int pass = 0; pass < 3; pass++) {
        for (int index = 0; index < findings->count && room > 0; index++) {
            const TestFinding *finding = &findings->items[index];
            const bool is_new = names_find(&said, span_of(finding->message)) < 0;
            if (!chosen[index] && is_listed(finding, kind) && (is_new || pass == 2) &&
                (!finding->is_of_outdated_row || pass > 0)) {
                chosen[index] = true;
                room--;
            }
            if (chosen[index] && is_new) {
                names_add(&said, findings->arena, finding->message);
            }
        }
    }
    return chosen;
}

/* Gives how many it only counted. */
static int write_kind(const TestFindings *findings, FindingKind kind, const Output *output) {
    const int *left_out = findings->left_out[kind];
    int count = left_out[false] + (kind == FINDING_DECISION ? left_out[true] : 0);
    for (int index = 0; index < findings->count; index++) {
        count += is_listed(&findings->items[index], kind);
    }
    if (count == 0) {
        return 0;
    }
    write_title(kind, count, output->coloured, output->text);
    const int outdated = kind == FINDING_EXPECTATION ? findings->outdated_rows : 0;
    count -= outdated;
    const int most = output->detail.is_brief && count > MOST_LISTED + 1 ? MOST_LISTED : count;
    const bool *chosen = choose_listed(findings, kind, kind == FINDING_DETAILS ? 0 : most);
    for (int index = 0; index < findings->count; index++) {
        if (chosen[index]) {
            write_finding(&findings->items[index], output->coloured, output->text);
        }
    }
    if (kind != FINDING_DETAILS && count > most) {
        buffer_format(output->text, "  and %d more\n", count - most);
    }
    if (outdated > 0) {
        buffer_format(output->text,
                      "  %s%d in rows of boundaries, which only record how the model decided\n",
                      count > 0 ? "and " : "", outdated);
    }
    buffer_character(output->text, '\n');
    return kind == FINDING_DETAILS ? 0 : count - most;
}

/* In brief, a changed decision and a case whose decision stands, where there are both. */
static int write_differences(const Differences *differences, Buffer *output) {
    int decisions = differences->decisions.count, details = differences->details.count;
    if (differences->is_brief && decisions + details > MOST_COMPARED) {
        decisions = details > 0 ? MOST_COMPARED - 1 : MOST_COMPARED;
        details = MOST_COMPARED - decisions;
    }
    for (int index = 0; index < decisions + details; index++) {
        BUFFER_JOIN(output, index == 0 ? "Lines that differ (- golden, + now):\n\n" : "",
                    index < decisions ? differences->decisions.items[index]
                                      : differences->details.items[index - decisions],
                    "\n");
    }
    return differences->count - decisions - details;
}

/* The causes first, then the cases, and the differing lines last. */
static void write_findings(const TestReport *report, const Output *output) {
    causes_write(&report->findings->causes, output);
    int hidden = 0;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        hidden += write_kind(report->findings, kind, output);
    }
    if (hidden + write_differences(report->differences, output->text) > 0) {
        buffer_text(output->text,
                    "This is in brief; --case NAME shows one case, and --all every one.\n");
    }
}

static void write_json_findings(const TestFindings *findings, JsonWriter *writer) {
    json_write_number(writer, "passed", findings->passed);
    json_write_number(writer, "failed", findings->failed);
    json_begin_array(writer, "findings");
    for (int index = 0; index < findings->count; index++) {
        const TestFinding *finding = &findings->items[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "kind", finding_kind_names[finding->kind]);
        json_write_text(writer, "file", finding->path);
        json_write_number(writer, "line", finding->line > 0 ? (double)finding->line : NAN);
        json_write_text(writer, "name", finding->name);
        json_write_text(writer, "message", finding->message);
        json_write_bool(writer, "accepted", finding->accepted);
        json_write_number(writer, "cause", finding->cause >= 0 ? (double)finding->cause : NAN);
        json_end_object(writer);
    }
    json_end_array(writer);
    causes_write_json(&findings->causes, writer, findings->arena);
}

static void annotate(const TestFinding *finding, Arena *arena, Buffer *output) {
    /* GitHub takes a path from the top of the repository, wherever the step runs. */
    const char *top = host_variable("GITHUB_WORKSPACE", arena);
    const char *below =
        top && *top ? path_below(path_resolve(arena, top), path_resolve(arena, finding->path))
                    : NULL;
    workflow_write_error(output, below ? below : finding->path,
                         finding->line > 0 ? finding->line : 1,
                         finding->name ? finding->name : "npcwhy test", finding->message);
}

/* The most telling first. One edit can change numbers in every case, so those come last. */
static const struct {
    FindingKind kind;
    const char *noun;
} annotation_order[FINDING_KIND_COUNT] = {
    {FINDING_DECISION, "changed decision"}, {FINDING_EXPECTATION, "unmet expectation"},
    {FINDING_ERROR, "broken file"},         {FINDING_GOLDEN, "golden gap"},
    {FINDING_ORPHAN, "leftover golden"},    {FINDING_DETAILS, "other changed case"},
};

/* Annotates findings of this kind while there is room, and gives how many did not fit. */
static int annotate_kind(const TestFindings *findings, FindingKind kind, int *room,
                         Buffer *output) {
    int left_out = findings->left_out[kind][false];
    for (int index = 0; index < findings->count; index++) {
        const TestFinding *finding = &findings->items[index];
        if (finding->kind != kind || finding->accepted) {
            continue;
        }
        if (*room > 0) {
            annotate(finding, findings->arena, output);
            --*room;
        } else {
            left_out++;
        }
    }
    return left_out;
}

/* As many workflow commands as GitHub shows, with changed decisions first and a count of the rest
 * last. */
static void write_annotations(const TestFindings *findings, Buffer *output) {
    int count = 0;
    for (int index = 0; index < findings->count; index++) {
        count += !findings->items[index].accepted;
    }
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        count += findings->left_out[kind][false];
    }
    const int shown = count > MOST_ANNOTATIONS ? MOST_ANNOTATIONS - 1 : count;
    int room = shown;
    Buffer rest = tool_buffer();
    for (int index = 0; index < COUNT_OF(annotation_order); index++) {
        const int left_out = annotate_kind(findings, annotation_order[index].kind, &room, output);
        if (left_out > 0) {
            buffer_format(&rest, "%s%d %s%s", rest.length > 0 ? ", " : "", left_out,
                          annotation_order[index].noun, plural(left_out));
        }
    }
    if (count > shown) {
        workflow_write_error(output, NULL, 0, "npcwhy test",
                             arena_format(findings->arena, "and %d more: %s. See the step's log.",
                                          count - shown, buffer_string(&rest)));
    }
    buffer_release(&rest);
}

static const struct {
    const char *key, *words;
} coverage_parts[COVERAGE_PART_COUNT] = {{"actions", "actions"},
                                         {"rules", "rule outcomes"},
                                         {"exclusions", "exclusions"},
                                         {"sides", "boundary sides"},
                                         {"transitions", "transitions"}};

static void write_json_coverage(const Coverage *coverage, JsonWriter *writer) {
    json_begin_object(writer, NULL);
    json_write_text(writer, "model", coverage->model->model.source.name);
    for (CoveragePart part = 0; part < COVERAGE_PART_COUNT; part++) {
        const CoverageList *list = &coverage->parts[part];
        json_begin_object(writer, coverage_parts[part].key);
        json_write_number(writer, "reached", list->reached);
        json_begin_array(writer, "missed");
        for (int index = 0; index < list->missed_count; index++) {
            json_write_text(writer, NULL, list->missed[index]);
        }
        json_end_array(writer);
        json_end_object(writer);
    }
    json_write_number(writer, "skipped", coverage->skipped);
    json_end_object(writer);
}

static void write_coverage_list(const CoverageList *list, const char *words, bool coloured,
                                Buffer *output, Arena *arena) {
    const bool whole = list->missed_count == 0;
    terminal_line(output, coloured, whole ? COLOUR_NONE : COLOUR_YELLOW,
                  arena_format(arena, "  %d of %d %s%s", list->reached,
                               list->reached + list->missed_count, words,
                               whole ? "" : "; no case reaches:"));
    for (int index = 0; index < list->missed_count; index++) {
        buffer_text(output, "    ");
        terminal_line(output, coloured, COLOUR_NONE, list->missed[index]);
    }
}

static void write_coverage(const Coverage *coverage, bool coloured, Buffer *output, Arena *arena) {
    terminal_line(output, coloured, COLOUR_BOLD,
                  arena_format(arena, "Coverage of %s", coverage->model->model.source.name));
    for (CoveragePart part = 0; part < COVERAGE_PART_COUNT; part++) {
        const CoverageList *list = &coverage->parts[part];
        if (list->reached + list->missed_count > 0) {
            write_coverage_list(list, coverage_parts[part].words, coloured, output, arena);
        }
    }
    if (coverage->skipped > 0) {
        buffer_format(output, "  Not counted: %d sweep%s or decision%s among over %d targets.\n",
                      coverage->skipped, plural(coverage->skipped), plural(coverage->skipped),
                      coverage->longest_list);
    }
    buffer_character(output, '\n');
}

static void write_text(const void *result, const Output *output) {
    const TestReport *report = result;
    const TestFindings *findings = report->findings;
    write_findings(report, output);
    buffer_text(output->text, report->advice);
    if (report->annotates) {
        write_annotations(findings, output->text);
    }
    for (int index = 0; index < report->coverage_count; index++) {
        write_coverage(&report->coverages[index], output->coloured, output->text, findings->arena);
    }
    const Colour colour = findings->failed > 0 || !report->has_files ? COLOUR_RED : COLOUR_GREEN;
    terminal_line(
        output->text, output->coloured, colour,
        arena_format(findings->arena, "%d passed, %d failed", findings->passed, findings->failed));
}

static void write_json(const void *result, const Output *output) {
    const TestReport *report = result;
    JsonWriter writer = output_begin_json(output, 0);
    write_json_findings(report->findings, &writer);
    if (report->coverages) {
        json_begin_array(&writer, "coverage");
        for (int index = 0; index < report->coverage_count; index++) {
            write_json_coverage(&report->coverages[index], &writer);
        }
        json_end_array(&writer);
    }
    output_end_json(&writer);
}

void render_tests(const TestReport *report, const Output *output) {
    static const Renderer renderer = {.terminal = write_text, .json = write_json};
    render(&renderer, report, output);
}
