#include "cli/files.h"
#include "platform/embed.h"
#include "platform/folder.h"
#include "platform/host.h"
#include "platform/path.h"
#include "platform/width.h"
#include "render/escape.h"

EMBED(starter_model, "src/cli/starter/model.json");
EMBED(starter_choices, "src/cli/starter/choices.json");
EMBED(starter_ambush, "src/cli/starter/ambush.json");
EMBED(starter_noise, "src/cli/starter/noise.json");

static const struct {
    const char *path, *golden, *text;
} starter[] = {
    {"cases/guard/model.json", NULL, starter_model},
    {"cases/guard/choices.json", "golden/guard/choices.txt", starter_choices},
    {"cases/guard/ambush.json", "golden/guard/ambush.txt", starter_ambush},
    {"cases/guard/noise.json", "golden/guard/noise.txt", starter_noise},
};

static const struct {
    const char *command, *comment;
} next_steps[] = {
    {"npcwhy test", "every case passes"},
    {"npcwhy explain cases/guard/choices.json", "what the guard picks, and why"},
    {"npcwhy test --set margin=0.3", "what a wider margin would change"},
    {"npcwhy sweep cases/guard/noise.json", "where the choice switches"},
    {"npcwhy check cases/guard/model.json", "what holds in every world"},
    {"npcwhy report -o report.html", "all of it, as a page"},
};

static const char *folder_of(const Invocation *invocation) {
    return invocation->operand_count > 0 ? invocation->operands[0] : ".";
}

static const char *in_folder(const Invocation *invocation, const char *path) {
    return path_join(invocation->arena, folder_of(invocation), path);
}

static void refuse_if_present(Invocation *invocation, const char *path) {
    if (invocation->diagnostics->count == 0 && path_is_taken(path)) {
        invocation_refuse(invocation, "%s already exists, so nothing was written", path);
    }
}

static void say_written(Invocation *invocation, const char *path) {
    buffer_text(invocation->output.text, "wrote ");
    terminal_line(invocation->output.text, false, COLOUR_NONE, path);
}

static void see_golden(void *context, const FileResult *file) {
    Invocation *invocation = context;
    if (file->settled) {
        say_written(invocation, in_folder(invocation, file->golden_path));
    } else if (invocation->diagnostics->count == 0) {
        invocation_refuse(invocation, "%s does not pass; npcwhy test says why", file->path);
    }
}

static void write_sources(Invocation *invocation) {
    Diagnostics *diagnostics = invocation->diagnostics;
    for (int index = 0; index < COUNT_OF(starter) && diagnostics->count == 0; index++) {
        const char *path = in_folder(invocation, starter[index].path);
        if (file_make_parents(path, diagnostics) &&
            file_write(path, span_of(starter[index].text), diagnostics)) {
            say_written(invocation, path);
        }
    }
}

/* From inside the folder, so that they go where `npcwhy test` will look for them from there. */
static void write_goldens(Invocation *invocation) {
    if (!folder_enter(folder_of(invocation), invocation->diagnostics)) {
        return;
    }
    for (int index = 0; index < COUNT_OF(starter); index++) {
        if (starter[index].golden) {
            run_suite((Suite){&starter[index].path, 1, .see = see_golden, .context = invocation,
                              .update = UPDATE_ALL},
                      invocation);
        }
    }
}

/* Without one at the end, which would escape a closing quote. */
static const char *with_backslashes(const char *folder, Arena *arena) {
    char *copy =
        arena_text(arena, folder[strlen(folder) - 1] == '/' ? path_folder(arena, folder) : folder);
    for (char *slash = copy; (slash = strchr(slash, '/'));) {
        *slash = '\\';
    }
    return copy;
}

/* cmd.exe has no comments with "#", takes a slash for an option, and its cd stays on one drive. */
static void suggest(Invocation *invocation) {
    const char *folder = folder_of(invocation);
    Buffer *output = invocation->output.text;
    const bool is_posix = host_shell == SHELL_POSIX;
    buffer_text(output, "\nTry next:\n");
    if (strcmp(folder, ".") != 0) {
        BUFFER_JOIN(output, !is_posix && path_is_absolute(folder) ? "  pushd " : "  cd ",
                    folder[0] == '-' ? "./" : "");
        escape_shell(output, is_posix ? folder : with_backslashes(folder, invocation->arena));
        buffer_character(output, '\n');
    }
    for (int index = 0; index < COUNT_OF(next_steps); index++) {
        if (is_posix) {
            buffer_format(output, "  %-42s# %s\n", next_steps[index].command,
                          next_steps[index].comment);
        } else {
            buffer_format(output, "  %s\n", next_steps[index].command);
        }
    }
    buffer_text(output,
                "\nThen edit cases/guard/model.json. The tutorial is: npcwhy help tutorial\n");
}

static void check_room(Invocation *invocation) {
    if (!*folder_of(invocation)) {
        invocation_refuse(invocation, "the folder's name is empty");
    } else if (text_width(span_of(path_absolute(invocation->arena, folder_of(invocation)))) >
               host_longest_working_folder) {
        invocation_refuse(invocation,
                          "no program can work in a folder whose path is past %zu characters",
                          host_longest_working_folder);
    }
    for (int index = 0; index < COUNT_OF(starter); index++) {
        refuse_if_present(invocation, in_folder(invocation, starter[index].path));
        if (starter[index].golden) {
            refuse_if_present(invocation, in_folder(invocation, starter[index].golden));
        }
    }
}

static ExitStatus run(Invocation *invocation) {
    static void (*const steps[])(Invocation *) = {check_room, write_sources, write_goldens,
                                                  suggest};
    for (int step = 0; step < COUNT_OF(steps) && invocation->diagnostics->count == 0; step++) {
        steps[step](invocation);
    }
    return EXIT_FINE;
}

const Command init_command = {
    .name = "init",
    .summary = "Write a starter model, with cases and goldens that pass",
    .usage = "[DIR]",
    .help = "Writes a commented model of a guard and its cases to DIR/cases/guard, and their\n"
            "goldens to DIR/golden/guard. DIR is the working folder unless it is given.\n"
            "If any of these files exists, it writes nothing.\n",
    .example = "npcwhy init my-npc\n",
    .most_operands = 1,
    .run = run,
};
