#include "cli/test_report.h"
#include "render/escape.h"

static void write_attribute(Buffer *output, const char *name, const char *value) {
    BUFFER_JOIN(output, " ", name, "=\"");
    escape_xml(output, value);
    buffer_character(output, '"');
}

/* The findings that fail one <testcase>: the first is the file's, which fails each of its cases. */
typedef struct {
    const TestFinding *whole, *own;
    int own_count;
} Faults;

static void write_faults(Faults faults, const CaseResult *result, Buffer *output) {
    const TestFinding *first = faults.own_count > 0 ? faults.own : faults.whole;
    const char *element = first->kind == FINDING_ERROR ? "error" : "failure";
    Buffer text = tool_buffer();
    buffer_append(&text, first->message, strcspn(first->message, "\n"));
    BUFFER_JOIN(output, ">\n      <", element);
    write_attribute(output, "type", finding_kind_names[first->kind]);
    write_attribute(output, "message", buffer_string(&text));
    text.length = 0;
    if (faults.whole) {
        BUFFER_JOIN(&text, faults.whole->message, "\n");
    }
    for (int index = 0; index < faults.own_count; index++) {
        BUFFER_JOIN(&text, faults.own[index].message, "\n");
    }
    if (result && result->expected.length > 0 && result->actual.length > 0) {
        result_write_difference(result, (Style){0}, &text);
    }
    buffer_character(output, '>');
    escape_xml_lines(output, span_trim((Span){buffer_string(&text), text.length}));
    BUFFER_JOIN(output, "</", element, ">\n    </testcase>\n");
    buffer_release(&text);
}

/* True if it failed. `result` is NULL for a file that ran no cases. */
static bool write_case(const char *path, const CaseResult *result, Faults faults, Buffer *output) {
    buffer_text(output, "    <testcase");
    write_attribute(output, "name", result ? result->name : path);
    write_attribute(output, "classname", path);
    write_attribute(output, "file", path);
    if (result && result->line > 0) {
        buffer_format(output, " line=\"%d\"", result->line);
    }
    if (!faults.whole && faults.own_count == 0) {
        buffer_text(output, "/>\n");
        return false;
    }
    write_faults(faults, result, output);
    return true;
}

static void move_to_pieces(Buffer *text, Pieces *pieces, Arena *arena) {
    const size_t length = text->length;
    pieces_add(pieces, (Span){buffer_take(text, arena), length}, arena);
}

void junit_write_file(const FileResult *file, const TestFindings *findings, int first,
                      Pieces *suites) {
    const char *path = file->path ? file->path : file->golden_path;
    const bool settled = first < findings->count && findings->items[first].accepted;
    int next = settled ? findings->count : first;
    Faults faults = {0};
    if (next < findings->count && findings->items[next].result < 0) {
        faults.whole = &findings->items[next++];
    }
    /* The opening tag has the counts, so it is filled in last. */
    const int opening = suites->count;
    pieces_add(suites, span_of(""), findings->arena);
    Buffer text = tool_buffer();
    int failed = file->count == 0 && !settled && write_case(path, NULL, faults, &text);
    int count = failed;
    for (int index = 0; index < file->count; index++) {
        for (faults.own_count = 0; next < findings->count && findings->items[next].result == index;
             next++) {
            faults.own = faults.own_count++ == 0 ? &findings->items[next] : faults.own;
        }
        if (!settled || file->results[index].match != GOLDEN_STALE) {
            failed += write_case(path, &file->results[index], faults, &text);
            move_to_pieces(&text, suites, findings->arena);
            count++;
        }
    }
    if (count > 0) {
        buffer_text(&text, "  </testsuite>\n");
        move_to_pieces(&text, suites, findings->arena);
        buffer_text(&text, "  <testsuite");
        write_attribute(&text, "name", path);
        buffer_format(&text, " tests=\"%d\" failures=\"%d\" errors=\"%d\">\n", count,
                      file->errors ? 0 : failed, file->errors != NULL);
        suites->items[opening] = span_of(buffer_take(&text, findings->arena));
    }
    buffer_release(&text);
}

bool junit_save(const char *path, const TestFindings *findings, Pieces suites,
                Diagnostics *diagnostics) {
    int errors = 0;
    for (int index = 0; index < findings->count; index++) {
        errors += findings->items[index].kind == FINDING_ERROR;
    }
    const Pieces xml = {ARENA_NEW(findings->arena, Span, suites.count + 2), suites.count + 2};
    xml.items[0] = span_of(
        arena_format(findings->arena,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<testsuites name=\"npcwhy\" tests=\"%d\" failures=\"%d\" errors=\"%d\">\n",
                     findings->passed + findings->failed, findings->failed - errors, errors));
    for (int index = 0; index < suites.count; index++) {
        xml.items[index + 1] = suites.items[index];
    }
    xml.items[xml.count - 1] = span_of("</testsuites>\n");
    return file_make_parents(path, diagnostics) && file_write_pieces(path, xml, diagnostics);
}
