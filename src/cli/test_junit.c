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

void junit_write_file(const FileResult *file, const TestFindings *findings, int first,
                      Buffer *suites) {
    const char *path = file->path ? file->path : file->golden_path;
    const bool settled = first < findings->count && findings->items[first].accepted;
    int next = settled ? findings->count : first;
    Faults faults = {0};
    if (next < findings->count && findings->items[next].result < 0) {
        faults.whole = &findings->items[next++];
    }
    Buffer cases = tool_buffer();
    int failed = file->count == 0 && !settled && write_case(path, NULL, faults, &cases);
    int count = failed;
    for (int index = 0; index < file->count; index++) {
        for (faults.own_count = 0; next < findings->count && findings->items[next].result == index;
             next++) {
            faults.own = faults.own_count++ == 0 ? &findings->items[next] : faults.own;
        }
        if (!settled || file->results[index].match != GOLDEN_STALE) {
            failed += write_case(path, &file->results[index], faults, &cases);
            count++;
        }
    }
    if (count > 0) {
        buffer_text(suites, "  <testsuite");
        write_attribute(suites, "name", path);
        buffer_format(suites, " tests=\"%d\" failures=\"%d\" errors=\"%d\">\n", count,
                      file->errors ? 0 : failed, file->errors != NULL);
        BUFFER_JOIN(suites, buffer_string(&cases), "  </testsuite>\n");
    }
    buffer_release(&cases);
}

void junit_write(const TestFindings *findings, Span suites, Buffer *output) {
    int errors = 0;
    for (int index = 0; index < findings->count; index++) {
        errors += findings->items[index].kind == FINDING_ERROR;
    }
    buffer_format(output,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<testsuites name=\"npcwhy\" tests=\"%d\" failures=\"%d\" errors=\"%d\">\n",
                  findings->passed + findings->failed, findings->failed - errors, errors);
    buffer_append(output, suites.start, suites.length);
    buffer_text(output, "</testsuites>\n");
}
