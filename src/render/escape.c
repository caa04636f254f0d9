#include "render/escape.h"

#include "platform/host.h"
#include "platform/memory.h"
#include "scenario/csv.h"

#include <utf8proc.h>

#define WORKFLOW_OLD_PREFIX "##["

/* Stands before a command of our own, until it is printed. No user's text can hold this byte. */
static const char OWN_COMMAND = '\0';

/* The runner trims all of Unicode's spaces, and its reader drops a byte order mark. */
static bool is_skipped(utf8proc_int32_t code) {
    return code == '\t' || code == 0xFEFF || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

static bool starts_with(const char *start, const char *end, const char *prefix) {
    return (size_t)(end - start) >= strlen(prefix) && memcmp(start, prefix, strlen(prefix)) == 0;
}

/* Where the `::` stands that starts this line, or NULL. */
static const char *workflow_find_prefix(Span line) {
    const char *next = line.start;
    const char *end = line.start + line.length;
    while (next < end) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)next, end - next, &code);
        if (length <= 0 || !is_skipped(code)) {
            break;
        }
        next += length;
    }
    return starts_with(next, end, "::") ? next : NULL;
}

/* Appends the text before `character`, and then its escape. Gives the text after it. */
static const char *spell_out(Buffer *output, const char *start, const char *character) {
    buffer_append(output, start, (size_t)(character - start));
    buffer_format(output, "\\u%04x", (unsigned)*character);
    return character + 1;
}

static void defuse_line(Buffer *output, Span line) {
    const char *end = line.start + line.length;
    const char *prefix = workflow_find_prefix(line);
    const char *rest = line.start;
    if (*rest == OWN_COMMAND) {
        rest++;
    } else if (prefix) {
        rest = spell_out(output, rest, prefix);
    }
    for (const char *mark = rest; (mark = memchr(mark, '#', (size_t)(end - mark))); mark++) {
        if (starts_with(mark, end, WORKFLOW_OLD_PREFIX)) {
            rest = spell_out(output, rest, mark);
        }
    }
    buffer_append(output, rest, (size_t)(end - rest));
}

void workflow_defuse(Buffer *output, Span lines) {
    while (lines.length > 0) {
        const char *feed = memchr(lines.start, '\n', lines.length);
        const size_t length = feed ? (size_t)(feed + 1 - lines.start) : lines.length;
        defuse_line(output, (Span){lines.start, length});
        lines = (Span){lines.start + length, lines.length - length};
    }
}

static void append_encoded(Buffer *output, const char *text, const char *special) {
    while (*text) {
        const size_t plain = strcspn(text, special);
        text_append_visible(output, (Span){text, plain});
        text += plain;
        if (*text) {
            buffer_format(output, "%%%02X", (unsigned char)*text++);
        }
    }
}

void workflow_write_error(Buffer *output, const char *path, int line, const char *title,
                          const char *message) {
    static const char in_message[] = "%\r\n";
    static const char in_property[] = "%\r\n:,";
    buffer_character(output, OWN_COMMAND);
    buffer_text(output, "::error ");
    if (path) {
        buffer_text(output, "file=");
        append_encoded(output, path, in_property);
        buffer_format(output, ",line=%d,", line);
    }
    buffer_text(output, "title=");
    append_encoded(output, title, in_property);
    buffer_text(output, "::");
    append_encoded(output, message, in_message);
    buffer_character(output, '\n');
}

/* Gives what to write for the byte at `text`, or NULL to keep it. */
typedef const char *Replace(const char *text);

static void append_replaced(Buffer *output, Span text, Replace *replace) {
    Buffer visible = tool_buffer();
    text_append_visible(&visible, text);
    for (const char *next = buffer_string(&visible); *next; next++) {
        const char *replacement = replace(next);
        if (replacement) {
            buffer_text(output, replacement);
        } else {
            buffer_character(output, *next);
        }
    }
    buffer_release(&visible);
}

static void append_lines(Buffer *output, Span text, Replace *replace) {
    for (const char *end = NULL;
         text.length > 0 && (end = memchr(text.start, '\n', text.length));) {
        const size_t length = (size_t)(end - text.start);
        append_replaced(output, (Span){text.start, length}, replace);
        buffer_character(output, '\n');
        text = (Span){end + 1, text.length - length - 1};
    }
    if (text.length > 0) {
        append_replaced(output, text, replace);
    }
}

/* A workflow command is spelled out when it is printed, which changes the text. So XML, CSV and
 * shell words break it up first, in ways that their readers undo. */
static bool starts_old_command(const char *text) {
    return strncmp(text, WORKFLOW_OLD_PREFIX, strlen(WORKFLOW_OLD_PREFIX)) == 0;
}

static const char *replace_in_xml(const char *text) {
    if (text[0] == ':' && text[1] == ':') {
        return "&#58;";
    }
    if (starts_old_command(text)) {
        return "&#35;";
    }
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    const char *found = strchr(special, *text);
    return found ? entities[found - special] : NULL;
}

void escape_xml(Buffer *output, const char *text) {
    append_replaced(output, span_of(text), replace_in_xml);
}

void escape_xml_lines(Buffer *output, Span text) {
    append_lines(output, text, replace_in_xml);
}

/* A "<" before a space or "=" starts no tag, and conditions are full of them. */
static const char *replace_in_markdown(const char *text) {
    static const char special[] = "\\`*_[]|~#$";
    static const char *const escaped[] = {"\\\\", "\\`", "\\*", "\\_", "\\[",
                                          "\\]",  "\\|", "\\~", "\\#", "\\$"};
    if (*text == '<' || *text == '&') {
        const bool harmless = text[1] == ' ' || (*text == '<' && text[1] == '=');
        return harmless ? NULL : replace_in_xml(text);
    }
    const char *found = strchr(special, *text);
    return found ? escaped[found - special] : NULL;
}

void escape_markdown(Buffer *output, const char *text) {
    append_replaced(output, span_of(text), replace_in_markdown);
}

static const char *replace_in_csv(const char *text) {
    return *text == '"' ? "\"\"" : NULL;
}

void escape_csv(Buffer *output, const char *text) {
    const Span span = span_of(text);
    if (text[strspn(text, "0123456789.")] == '\0') {
        buffer_append(output, span.start, span.length);
        return;
    }
    /* Some spreadsheets split at semicolons whatever the file uses. */
    const bool quoted = strpbrk(text, "\",;\n") || span_trim(span).length < span.length ||
                        workflow_find_prefix(span);
    buffer_text(output, quoted ? "\"" : "");
    buffer_text(output, csv_needs_guard(span) ? "'" : "");
    append_lines(output, span, replace_in_csv);
    buffer_text(output, quoted ? "\"" : "");
}

static const char *replace_in_single_quotes(const char *text) {
    if (starts_old_command(text)) {
        return "#''";
    }
    return *text == '\'' ? "'\\''" : NULL;
}

static bool is_visible(Span text) {
    Buffer visible = tool_buffer();
    text_append_visible(&visible, text);
    const bool same = visible.length == text.length;
    buffer_release(&visible);
    return same;
}

static void escape_posix_shell(Buffer *output, const char *text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*text && *text != '=' && text[strspn(text, plain)] == '\0') {
        buffer_text(output, text);
    } else if (is_visible(span_of(text))) {
        buffer_character(output, '\'');
        append_replaced(output, span_of(text), replace_in_single_quotes);
        buffer_character(output, '\'');
    } else {
        buffer_text(output, "$'");
        for (; *text; text++) {
            buffer_format(output, strchr(plain, *text) ? "%c" : "\\%03o", (unsigned char)*text);
        }
        buffer_character(output, '\'');
    }
}

/* Whether cmd.exe or PowerShell would act on the first character, inside double quotes. */
static bool is_active_on_windows(const char *text, Span character) {
    /* No variable's name starts with a space or a slash, and none is empty. */
    const bool starts_name = text[1] != '\0' && text[1] != ' ' && text[1] != '/';
    /* PowerShell also takes U+201C to U+201E for quotes. */
    const bool is_curly_quote = character.length == 3 && memcmp(text, "\xE2\x80", 2) == 0 &&
                                strchr("\x9C\x9D\x9E", text[2]);
    return strchr("\"`", *text) || is_curly_quote || (strchr("%$", *text) && starts_name) ||
           (*text == '\\' && text[1] == '\0') || !is_visible(character) || starts_old_command(text);
}

/* The two shells share only double quotes, and no way to escape inside them. So a character that
 * needs one becomes a gap for the person to fill, which no file's name can match. */
void escape_windows_shell(Buffer *output, const char *text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.:/\\";
    if (*text && text[strspn(text, plain)] == '\0') {
        buffer_text(output, text);
        return;
    }
    buffer_character(output, '"');
    for (const char *end = text + strlen(text); text < end;) {
        const size_t bytes = text_character_length((Span){text, (size_t)(end - text)});
        const Span character = {text, bytes > 0 ? bytes : 1};
        const Span shown = is_active_on_windows(text, character) ? span_of("<?>") : character;
        buffer_append(output, shown.start, shown.length);
        text += character.length;
    }
    buffer_character(output, '"');
}

void escape_shell(Buffer *output, const char *text) {
    if (host_shell == SHELL_WINDOWS) {
        escape_windows_shell(output, text);
    } else {
        escape_posix_shell(output, text);
    }
}

void append_shell_option(Buffer *output, const char *option, const char *value) {
    if (value) {
        BUFFER_JOIN(output, " ", option, " ");
        escape_shell(output, value);
    }
}
