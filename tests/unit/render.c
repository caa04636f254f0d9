/* Tables, escaping and the line diff. */
#include "base/random.h"
#include "render/escape.h"
#include "render/format.h"
#include "render/line_diff.h"
#include "support/reading.h"
#include "support/testing.h"

#define assert_written(expected)                                                                   \
    assert_string_equal(buffer_take(&reading->text, &reading->arena), expected)

#define assert_escaped(escape, original, expected)                                                 \
    do {                                                                                           \
        escape(&reading->text, original);                                                          \
        assert_written(expected);                                                                  \
    } while (0)

READING_TEST(text_is_aligned_by_display_width) {
    Table table = TABLE_MAKE(&reading->arena, "Action", "Score", "Note");
    table.right_aligned[1] = true;
    TABLE_ROW(&table, COLOUR_NONE, "修理", "0.8", "wide");
    TABLE_ROW(&table, COLOUR_NONE, "cafe\u0301", "10");
    TABLE_ROW(&table, COLOUR_NONE, "\033[2J", NULL, "escape ");
    text_write_table(&table, false, &reading->text);
    assert_written("Action   Score  Note\n"
                   "修理       0.8  wide\n"
                   "cafe\u0301        10\n"
                   "\\x1b[2J         escape\n");
}

READING_TEST(colour_does_not_move_columns) {
    Table table = TABLE_MAKE(&reading->arena, "", "");
    table.headless = true;
    TABLE_ROW(&table, COLOUR_GREEN, "a", "b");
    TABLE_ROW(&table, COLOUR_NONE, "long", "c");
    text_write_table(&table, true, &reading->text);
    assert_written("\033[32ma\033[0m     \033[32mb\033[0m\nlong  c\n");
}

READING_TEST(the_last_column_wraps_at_100) {
    buffer_repeat(&reading->text, 'x', 58);
    const char *wide = buffer_take(&reading->text, &reading->arena);
    Table table = TABLE_MAKE(&reading->arena, wide, "aaaaaaaaa bbbbbbbbb ccccccccc dddddddddd e f");
    table.wraps = true;
    text_write_table(&table, false, &reading->text);
    const char *second = strchr(buffer_string(&reading->text), '\n');
    assert_int_equal(second - reading->text.bytes, 100);
    assert_int_equal(strspn(second + 1, " "), 60);
    assert_string_equal(second + 61, "e f\n");
}

READING_TEST(tables_are_written_as_csv_and_markdown) {
    Table table = TABLE_MAKE(&reading->arena, "name", "value");
    table.right_aligned[1] = true;
    TABLE_ROW(&table, COLOUR_RED, "a|b, c", "-0.5");
    csv_write_table(&table, &reading->text);
    assert_written("name,value\n\"a|b, c\",-0.5\n");
    document_table(&(Document){markdown_write_block, .output = &reading->text}, &table);
    assert_written("| name | value |\n|---|--:|\n| a\\|b, c | -0.5 |\n");
}

READING_TEST(csv_never_holds_a_formula) {
    assert_escaped(escape_csv, "=1+1", "'=1+1");
    assert_escaped(escape_csv, "@SUM(A1)", "'@SUM(A1)");
    assert_escaped(escape_csv, "+1", "'+1");
    assert_escaped(escape_csv, "-1+1", "'-1+1");
    assert_escaped(escape_csv, "'=1", "''=1");
    assert_escaped(escape_csv, "a;=1", "\"a;=1\"");
    assert_escaped(escape_csv, "-1e-9", "-1e-9");
    assert_escaped(escape_csv, "-", "-");
    assert_escaped(escape_csv, "'tis \"so\"", "\"'tis \"\"so\"\"\"");
    assert_escaped(escape_csv, "\033[2J", "\\x1b[2J");
}

READING_TEST(markup_stays_text) {
    assert_escaped(escape_xml, "<a b=\"'\">&]]>\1",
                   "&lt;a b=&quot;&#39;&quot;&gt;&amp;]]&gt;\\x01");
    assert_escaped(escape_markdown, "<b>*x*[y](z) &amp;", "&lt;b>\\*x\\*\\[y\\](z) &amp;amp;");
    assert_escaped(escape_markdown, "a < b and c <= d", "a < b and c <= d");
    Document markdown = {markdown_write_block, .output = &reading->text};
    document_text(&markdown, BLOCK_LINE, COLOUR_NONE, "1. first");
    document_text(&markdown, BLOCK_LINE, COLOUR_NONE, "> quoted");
    document_text(&markdown, BLOCK_LINE, COLOUR_NONE, "0.5 leads");
    document_heading(&(Document){text_write_block, .output = &reading->text}, "a\nb", "wait");
    assert_written("1\\. first\n\\> quoted\n0.5 leads\n== a\\x0ab: wait\n");
}

READING_TEST(shell_words_are_quoted_only_where_needed) {
    assert_escaped(escape_shell, "cases/a-b.json", "cases/a-b.json");
    assert_escaped(escape_shell, "", "''");
    assert_escaped(escape_shell, "it's $HOME", "'it'\\''s $HOME'");
    assert_escaped(escape_shell, "a\n'", "$'a\\012\\047'");
}

READING_TEST(nothing_in_a_word_for_windows_is_obeyed_by_either_shell) {
    assert_escaped(escape_windows_shell, "C:/npc/a-b.json", "C:/npc/a-b.json");
    assert_escaped(escape_windows_shell, "", "\"\"");
    assert_escaped(escape_windows_shell, "it's a & b, \xC3\xA9", "\"it's a & b, \xC3\xA9\"");
    assert_escaped(escape_windows_shell, "50% off!/c$", "\"50% off!/c$\"");
    assert_escaped(escape_windows_shell, "\"%A $(b)", "\"<?><?>A <?>(b)\"");
    assert_escaped(escape_windows_shell, "`\n\xE2\x80\x9D\\", "\"<?><?><?><?>\"");
}

READING_TEST(a_diff_shows_only_what_differs) {
    const LineDiff diff =
        line_diff(span_of("a\nb\nc\nd\ne\n"), span_of("a\nB\nc\ne\nf\n"), &reading->arena);
    line_diff_write(&diff, 10, false, &reading->text);
    assert_written("- b\n+ B\n- d\n+ f\n");
    line_diff_write(&diff, 1, false, &reading->text);
    assert_written("- b\nand 3 more lines\n");
}

static const char *random_lines(Reading *reading, Random *random) {
    for (int count = random_below(random, 8); count > 0; count--) {
        buffer_format(&reading->text, "%d\n", random_below(random, 3));
    }
    return buffer_take(&reading->text, &reading->arena);
}

static void join_without(const LineDiff *diff, LineChange left_out, Buffer *output) {
    for (int index = 0; index < diff->count; index++) {
        if (diff->lines[index].change != left_out) {
            buffer_format(output, "%.*s\n", SPAN_ARGUMENTS(diff->lines[index].text));
        }
    }
}

READING_TEST(a_diff_holds_both_texts) {
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        const char *before = random_lines(reading, &random);
        const char *after = random_lines(reading, &random);
        const LineDiff diff = line_diff(span_of(before), span_of(after), &reading->arena);
        join_without(&diff, LINE_ADDED, &reading->text);
        assert_written(before);
        join_without(&diff, LINE_REMOVED, &reading->text);
        assert_written(after);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(text_is_aligned_by_display_width),
        reading_test(colour_does_not_move_columns),
        reading_test(the_last_column_wraps_at_100),
        reading_test(tables_are_written_as_csv_and_markdown),
        reading_test(csv_never_holds_a_formula),
        reading_test(markup_stays_text),
        reading_test(shell_words_are_quoted_only_where_needed),
        reading_test(nothing_in_a_word_for_windows_is_obeyed_by_either_shell),
        reading_test(a_diff_shows_only_what_differs),
        reading_test(a_diff_holds_both_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
