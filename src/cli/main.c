#include "cli/files.h"
#include "platform/host.h"
#include "search/claim.h"

static const Command *const commands[] = {
    &explain_command, &test_command,   &sweep_command,      &why_command,
    &fit_command,     &shares_command, &boundaries_command, &mutate_command,
    &check_command,   &diff_command,   &replay_command,     &report_command,
    &bench_command,   &export_command, &init_command,       &schema_command,
};

static Sentences command_names(Arena *arena) {
    Sentences names = {0};
    for (int index = 0; index < COUNT_OF(commands); index++) {
        sentences_add(&names, commands[index]->name, arena);
    }
    return names;
}

static const Command *find_command(const char *name, Arena *arena) {
    const int found = name_index(command_names(arena).items, COUNT_OF(commands), span_of(name));
    return found >= 0 ? commands[found] : NULL;
}

/* `lister` is the word after npcwhy that lists the known ones. */
static void refuse_unknown(Invocation *invocation, const char *kind, const char *name,
                           Sentences known, const char *lister) {
    const char *nearest = name_nearest(known.items, known.count, span_of(name));
    if (nearest) {
        invocation_refuse(invocation, "unknown %s \"%s\"; did you mean \"%s\"?", kind, name,
                          nearest);
    } else {
        invocation_refuse(invocation, "unknown %s \"%s\"; npcwhy %s lists them", kind, name,
                          lister);
    }
}

/* A topic may be several words, as "exit status" is. */
static void show_topic(Invocation *invocation, char **words) {
    Arena *arena = invocation->arena;
    const Command *command = find_command(words[0], arena);
    if (command) {
        help_write_command(command, arena, invocation->output.text);
        return;
    }
    const char *topic = *words;
    while (*++words) {
        topic = arena_format(arena, "%s %s", topic, *words);
    }
    if (!help_write_topic(topic, arena, invocation->output.text)) {
        Sentences topics = command_names(arena);
        help_add_topics(&topics, arena);
        refuse_unknown(invocation, "topic", topic, topics, "help");
    }
}

static void write_overview(Invocation *invocation) {
    help_write_overview(commands, COUNT_OF(commands), invocation->arena, invocation->output.text);
}

static void show_help(Invocation *invocation, char **arguments) {
    if (arguments[1]) {
        show_topic(invocation, arguments + 1);
        return;
    }
    write_overview(invocation);
    if (arguments[0][0] != '-') {
        help_write_topics(invocation->arena, invocation->output.text);
    }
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
        write_overview(invocation);
        console_complain(invocation->console,
                         buffer_take(invocation->output.text, invocation->arena));
        return EXIT_BAD_INPUT;
    }
    if (name_index(help_words, COUNT_OF(help_words), span_of(arguments[0])) >= 0) {
        show_help(invocation, arguments);
        return EXIT_FINE;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        buffer_text(invocation->output.text, "npcwhy " NPCWHY_VERSION "\n");
        return EXIT_FINE;
    }
    invocation->command = find_command(arguments[0], invocation->arena);
    if (!invocation->command) {
        refuse_unknown(invocation, "command", arguments[0], command_names(invocation->arena),
                       "--help");
    }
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
