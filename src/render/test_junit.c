/* The results of `test` as JUnit XML: a <testsuite> for each file, and a <testcase> for each case.
 */
#include "base/number.h"
#include "platform/host.h"
#include "render/escape.h"
#include "render/test_report.h"

#include <errno.h>

/* The schemas of Maven Surefire and of Jenkins take a suite's time to three decimals only. */
enum { SUITE_PLACES = 3, CASE_PLACES = 6 };
enum { MOST_DIFFERING_LINES = 24 };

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
        result_write_difference(result, MOST_DIFFERING_LINES, false, &text);
    }
    buffer_character(output, '>');
    escape_xml_lines(output, span_trim((Span){buffer_string(&text), text.length}));
    BUFFER_JOIN(output, "</", element, ">\n    </testcase>\n");
    buffer_release(&text);
}

/* True if it failed. `result` is NULL for a file that ran no cases. */
static bool write_case(const char *path, const CaseResult *result, const char *seconds,
                       Faults faults, Buffer *output) {
    buffer_text(output, "    <testcase");
    write_attribute(output, "name", result ? result->name : path);
    write_attribute(output, "classname", path);
    write_attribute(output, "file", path);
    if (result && result->line > 0) {
        buffer_format(output, " line=\"%d\"", result->line);
    }
    BUFFER_JOIN(output, " time=\"", seconds, "\"");
    if (!faults.whole && faults.own_count == 0) {
        buffer_text(output, "/>\n");
        return false;
    }
    write_faults(faults, result, output);
    return true;
}

static void write_suite(const FileResult *file, const char *path, int count, int failed,
                        Buffer *cases, FILE *suites) {
    Buffer tag = tool_buffer();
    buffer_text(&tag, "  <testsuite");
    write_attribute(&tag, "name", path);
    buffer_format(&tag, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"0\"", count,
                  file->errors ? 0 : failed, file->errors != NULL);
    write_attribute(&tag, "time", number_text(file->seconds, SUITE_PLACES).text);
    /* Ant's schema requires both, and a timestamp with no zone. */
    Arena scratch = tool_arena();
    write_attribute(&tag, "timestamp", host_timestamp(file->seconds, &scratch));
    write_attribute(&tag, "hostname", host_name(&scratch));
    arena_release(&scratch);
    fprintf(suites, "%s>\n%s  </testsuite>\n", buffer_string(&tag), buffer_string(cases));
    buffer_release(&tag);
}

void junit_write_file(const FileResult *file, const TestFindings *findings, int first,
                      FILE *suites) {
    const char *path = file->path ? file->path : file->golden_path;
    const bool settled = first < findings->count && findings->items[first].accepted;
    int next = first;
    Faults faults = {0};
    if (next < findings->count && findings->items[next].result < 0) {
        faults.whole = findings->items[next].accepted ? NULL : &findings->items[next];
        next++;
    }
    /* Most of a case's time goes on reading the file and its golden, so each gets an even share. */
    const NumberText share = number_text(file->seconds / fmax(file->count, 1), CASE_PLACES);
    Buffer text = tool_buffer();
    int failed = file->count == 0 && !settled && write_case(path, NULL, share.text, faults, &text);
    int count = failed;
    for (int index = 0; index < file->count; index++) {
        for (faults.own_count = 0; next < findings->count && findings->items[next].result == index;
             next++) {
            faults.own = faults.own_count++ == 0 ? &findings->items[next] : faults.own;
        }
        const bool accepted = case_result_is_accepted(&file->results[index], file->settled);
        faults.own_count = accepted ? 0 : faults.own_count;
        if (!accepted || file->results[index].match != GOLDEN_STALE) {
            failed += write_case(path, &file->results[index], share.text, faults, &text);
            count++;
        }
    }
    if (count > 0) {
        write_suite(file, path, count, failed, &text, suites);
    }
    buffer_release(&text);
}

bool junit_save(const char *path, const TestFindings *findings, FILE *suites,
                Diagnostics *diagnostics) {
    int errors = 0;
    for (int index = 0; index < findings->count; index++) {
        errors += findings->items[index].kind == FINDING_ERROR;
    }
    if (fflush(suites) != 0 || ferror(suites)) {
        report_file_error(diagnostics, path, "write", errno);
        return false;
    }
    if (!file_make_parents(path, diagnostics)) {
        return false;
    }
    const char *opening =
        arena_format(findings->arena,
                     "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<testsuites name=\"npcwhy\" tests=\"%d\" failures=\"%d\" errors=\"%d\""
                     " time=\"%s\">\n",
                     findings->passed + findings->failed, findings->failed - errors, errors,
                     number_text(findings->seconds, SUITE_PLACES).text);
    FileWriter writer = file_writer_open(path);
    file_writer_append(&writer, span_of(opening));
    rewind(suites);
    char block[BUFSIZ];
    for (size_t length; (length = fread(block, 1, sizeof block, suites)) > 0;) {
        file_writer_append(&writer, (Span){block, length});
    }
    writer.error = ferror(suites) ? EIO : writer.error;
    file_writer_append(&writer, span_of("</testsuites>\n"));
    return file_writer_commit(&writer, diagnostics);
}
