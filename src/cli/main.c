#include "cli/files.h"
#include "platform/host.h"
#include "search/claim.h"

static const Command *const commands[] = {
    &explain_command, &test_command,   &sweep_command,      &why_command,
    &fit_command,     &shares_command, &boundaries_command, &mutate_command,
    &check_command,   &diff_command,   &replay_command,     &report_command,
    &bench_command,   &export_command, &init_command,       &schema_command,
};

static void write_overview(Arena *arena, Buffer *output) {
    buffer_text(output, "Usage: npcwhy COMMAND [OPTIONS] [OPERANDS]\n\n"
                        "Tests and explains how a game NPC picks its action.\n\nCommands:\n");
    Table table = TABLE_MAKE(arena, "", "", "");
    table.headless = table.wraps = true;
    for (int index = 0; index < COUNT_OF(commands); index++) {
        TABLE_ROW(&table, COLOUR_NONE, "", commands[index]->name, commands[index]->summary);
    }
    text_write_table(&table, false, output);
    buffer_text(output, "\nStart with: npcwhy init my-npc\n"
                        "See also:   npcwhy COMMAND --help, npcwhy --version, man npcwhy\n"
                        "Exit status: 0 fine, 1 a finding, 2 bad usage or input, 3 undecided,\n"
                        "             4 an internal error.\n");
}

static const Command *require_command(Invocation *invocation, const char *name) {
    const char *names[COUNT_OF(commands)];
    for (int index = 0; index < COUNT_OF(commands); index++) {
        names[index] = commands[index]->name;
    }
    const int found = name_index(names, COUNT_OF(names), span_of(name));
    if (found >= 0) {
        return commands[found];
    }
    const char *nearest = name_nearest(names, COUNT_OF(names), span_of(name));
    if (nearest) {
        invocation_refuse(invocation, "unknown command \"%s\"; did you mean \"%s\"?", name,
                          nearest);
    } else {
        invocation_refuse(invocation, "unknown command \"%s\"; npcwhy --help lists them", name);
    }
    return NULL;
}

static ExitStatus show_help(Invocation *invocation, const char *name) {
    const Command *command = name ? require_command(invocation, name) : NULL;
    if (command) {
        options_write_help(command, invocation->arena, invocation->output.text);
    } else if (!name) {
        write_overview(invocation->arena, invocation->output.text);
    }
    return EXIT_FINE;
}

static ExitStatus run_command(Invocation *invocation) {
    if (!invocation->command->merges_output) {
        case_output_protect(invocation);
    }
    if (invocation->diagnostics->count > 0) {
        return EXIT_BAD_INPUT;
    }
    /* Excel on Windows reads a CSV file that has no byte order mark as ANSI. */
    if (invocation->output_path && invocation->output.format->kind == FORMAT_CSV) {
        Console *console = invocation->console;
        console->writer = file_writer_open(invocation->output_path);
        console->writer.marks_utf8 = console->opened = true;
    }
    return invocation->command->run(invocation);
}

static ExitStatus dispatch(Invocation *invocation, int count, char **arguments) {
    static const char *const help_words[] = {"--help", "-h", "help"};
    if (count < 1) {
        write_overview(invocation->arena, invocation->output.text);
        console_complain(invocation->console,
                         buffer_take(invocation->output.text, invocation->arena));
        return EXIT_BAD_INPUT;
    }
    if (name_index(help_words, COUNT_OF(help_words), span_of(arguments[0])) >= 0) {
        return show_help(invocation, arguments[1]);
    }
    if (strcmp(arguments[0], "--version") == 0) {
        buffer_text(invocation->output.text, "npcwhy " NPCWHY_VERSION "\n");
        return EXIT_FINE;
    }
    invocation->command = require_command(invocation, arguments[0]);
    const bool ready = invocation->command && options_read(invocation, count, arguments);
    return ready ? run_command(invocation) : EXIT_FINE;
}

static ExitStatus report_refuted_claims(Invocation *invocation, ExitStatus status) {
    const Sentences refuted = claims_take_refuted(invocation->arena);
    for (int index = 0; index < refuted.count; index++) {
        invocation_notice(invocation,
                          "internal error: a real decision refutes the proof that %s. The proof "
                          "was withdrawn; please report this, with the model.",
                          refuted.items[index]);
    }
    return refuted.count > 0 ? EXIT_INTERNAL_ERROR : status;
}

int main(int count, char **words) {
    file_handle_signals();
    Arena arena = tool_arena();
    const Arguments arguments = host_begin((Arguments){words, count}, &arena);
    Buffer output = tool_buffer();
    Models models = models_make();
    Console console = {0};
    const Progress progress = progress_line_begin(&console.progress);
    Invocation invocation = {.program = arguments.words[0],
                             .arena = &arena,
                             .output = {TEXT_FORMAT, &output, .arena = &arena},
                             .diagnostics = &(Diagnostics){.arena = &arena},
                             .models = &models,
                             .progress = &progress,
                             .console = &console};
    ExitStatus status = dispatch(&invocation, arguments.count - 1, arguments.words + 1);
    status = console_finish(&invocation, report_refuted_claims(&invocation, status));
    models_release(&models);
    buffer_release(&output);
    arena_release(&arena);
    return (int)status;
}
