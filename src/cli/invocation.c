/* What a command asks of its invocation: refusals, the numbers in its options, and the console. */
#include "base/number.h"
#include "cli/command.h"
#include "platform/path.h"
#include "render/escape.h"
#include "search/z3.h"

#include <errno.h>

Place invocation_place(Invocation *invocation) {
    Source *source = ARENA_NEW(invocation->arena, Source, 1);
    source->name = invocation->command
                       ? arena_format(invocation->arena, "npcwhy %s", invocation->command->name)
                       : "npcwhy";
    return (Place){source, NO_OFFSET};
}

ExitStatus invocation_refuse(Invocation *invocation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(invocation->arena, format, arguments);
    va_end(arguments);
    report(invocation->diagnostics, invocation_place(invocation), "%s", message);
    return EXIT_BAD_INPUT;
}

void invocation_shortfall(Invocation *invocation, const char *shortfall) {
    if (shortfall && (invocation->output_path || invocation->output.format->kind == FORMAT_CSV)) {
        invocation_notice(invocation, "%s", shortfall);
    }
}

const char *invocation_overrides_text(const Invocation *invocation) {
    Buffer text = tool_buffer();
    append_shell_option(&text, "--profile", invocation->overrides.profile);
    for (int index = 0; index < invocation->overrides.assignment_count; index++) {
        append_shell_option(&text, "--set", invocation->overrides.assignments[index]);
    }
    return buffer_finish(&text, invocation->arena);
}

bool invocation_has_page_file(Invocation *invocation, const char *example) {
    const bool has_file = invocation->output_path || !output_is_terminal();
    if (!has_file) {
        invocation_refuse(invocation, "name the page's file, as in -o %s", example);
    }
    return has_file;
}

void invocation_keep_page(Invocation *invocation) {
    Buffer *page = invocation->output.text;
    if (invocation->output_path) {
        file_write(invocation->output_path, (Span){page->bytes, page->length},
                   invocation->diagnostics);
        page->length = 0;
    }
}

void invocation_protect(Invocation *invocation, const char *const *paths, int count) {
    for (int index = 0; invocation->output_path && index < count; index++) {
        if (paths[index] && path_is_same_file(invocation->output_path, paths[index])) {
            invocation_refuse(invocation, "-o would replace %s, which this command reads",
                              paths[index]);
            return;
        }
    }
}

void invocation_protect_models(Invocation *invocation) {
    const Models *models = invocation->models;
    invocation_protect(invocation, models->paths.names, models->paths.count);
    invocation_protect(invocation, models->bases.names, models->bases.count);
}

bool invocation_read_number(Invocation *invocation, const char *name, const char *text,
                            Interval range, bool whole, double *value) {
    const double least = range.low, most = range.high;
    double number = 0;
    if (!number_parse(span_trim(span_of(text)), &number) || number < least || number > most ||
        (whole && number != rint(number))) {
        invocation_refuse(invocation, "--%s must be a %snumber from %s to %s, not \"%s\"", name,
                          whole ? "whole " : "", number_shortest(least).text,
                          number_shortest(most).text, text);
        return false;
    }
    *value = number;
    return true;
}

static bool read_in_range(Invocation *invocation, int option, double least, double most, bool whole,
                          double *value) {
    return invocation_read_number(invocation, invocation->command->options[option].name,
                                  invocation->values[option], interval_between(least, most), whole,
                                  value);
}

bool invocation_number(Invocation *invocation, int option, double least, double most,
                       double *value) {
    return !invocation->values[option] ||
           read_in_range(invocation, option, least, most, false, value);
}

bool invocation_integer(Invocation *invocation, int option, long long least, long long most,
                        long long *value) {
    const double largest_exact = 0x1p53;
    double number = 0;
    if (!invocation->values[option]) {
        return true;
    }
    if (!read_in_range(invocation, option, fmax((double)least, -largest_exact),
                       fmin((double)most, largest_exact), true, &number)) {
        return false;
    }
    *value = (long long)number;
    return true;
}

void console_complain(Console *console, const char *lines) {
    progress_line_erase(&console->progress);
    Buffer defused = tool_buffer();
    workflow_defuse(&defused, span_of(lines));
    standard_error_write(buffer_string(&defused));
    buffer_release(&defused);
}

static void flush_diagnostics(Invocation *invocation) {
    Diagnostics *diagnostics = invocation->diagnostics;
    if (diagnostics->count > 0) {
        Buffer text = tool_buffer();
        diagnostics_write(diagnostics, &text);
        console_complain(invocation->console, buffer_string(&text));
        buffer_release(&text);
        invocation->console->has_errors = true;
        *diagnostics = (Diagnostics){.arena = diagnostics->arena};
    }
}

/* Any stream may end up in the log of a CI job. A file keeps its text exactly. */
static void write_lines(FileWriter *writer, Span lines) {
    if (writer->temporary) {
        file_writer_append(writer, lines);
        return;
    }
    Buffer defused = tool_buffer();
    workflow_defuse(&defused, lines);
    file_writer_append(writer, (Span){defused.bytes, defused.length});
    buffer_release(&defused);
}

static void flush_output(Invocation *invocation) {
    Console *console = invocation->console;
    if (!console->opened) {
        console->writer = invocation->output_path ? file_writer_open(invocation->output_path)
                                                  : file_writer_standard_output();
        console->opened = true;
    }
    if (!invocation->output_path && console->progress.is_shown && output_is_terminal()) {
        progress_line_erase(&console->progress);
    }
    write_lines(&console->writer,
                (Span){invocation->output.text->bytes, invocation->output.text->length});
    invocation->output.text->length = 0;
}

bool invocation_flush(Invocation *invocation) {
    flush_output(invocation);
    flush_diagnostics(invocation);
    return !invocation->console->writer.error;
}

ExitStatus console_finish(Invocation *invocation, ExitStatus status) {
    Console *console = invocation->console;
    if (invocation->diagnostics->count == 0) {
        invocation_protect_models(invocation);
    }
    progress_line_erase(&console->progress);
    invocation_flush(invocation);
    const char *z3_fault = z3_take_fault(invocation->arena);
    if (z3_fault) {
        invocation_notice(invocation, "z3 is broken, and was not asked again: %s", z3_fault);
    }
    const bool failed = console->has_errors || status == EXIT_BAD_INPUT;
    /* A reader that has gone away, such as head, wants no message. */
    const bool unread = console->writer.error == EPIPE;
    if (unread || (failed && !console->writer.error)) {
        file_writer_abandon(&console->writer);
    } else {
        file_writer_commit(&console->writer, invocation->diagnostics);
    }
    flush_diagnostics(invocation);
    return failed || unread || console->has_errors ? EXIT_BAD_INPUT : status;
}

void invocation_notice(Invocation *invocation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(invocation->arena, format, arguments);
    va_end(arguments);
    Buffer line = tool_buffer();
    buffer_text(&line, "npcwhy: ");
    terminal_line(&line, false, COLOUR_NONE, message);
    console_complain(invocation->console, buffer_string(&line));
    buffer_release(&line);
}
