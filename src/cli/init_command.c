#include "cli/commands.h"
#include "cli/golden_paths.h"
#include "cli/suite.h"
#include "render/embed.h"
#include "render/escape.h"
#include "scenario/path.h"

#include <sys/stat.h>

EMBED(starter_model, "src/cli/starter/model.json");
EMBED(starter_choices, "src/cli/starter/choices.json");
EMBED(starter_ambush, "src/cli/starter/ambush.json");
EMBED(starter_noise, "src/cli/starter/noise.json");

/* The model comes first. */
static const struct {
    const char *path, *golden, *text;
} starter[] = {
    {"cases/guard/model.json", NULL, starter_model},
    {"cases/guard/choices.json", "golden/guard/choices.txt", starter_choices},
    {"cases/guard/ambush.json", "golden/guard/ambush.txt", starter_ambush},
    {"cases/guard/noise.json", "golden/guard/noise.txt", starter_noise},
};

static const char next_steps[] =
    "  npcwhy test                               # every case passes\n"
    "  npcwhy explain cases/guard/choices.json   # what the guard picks, and why\n"
    "  npcwhy test --set margin=0.3              # what a wider margin would change\n"
    "  npcwhy sweep cases/guard/noise.json       # where the choice switches\n"
    "  npcwhy check cases/guard/model.json       # what holds in every world\n"
    "  npcwhy report -o report.html              # all of it, as a page\n"
    "\nThen edit cases/guard/model.json. The tutorial is: man 7 npcwhy\n";

/* A link counts, even if it leads nowhere. */
static void refuse_if_present(Invocation *invocation, const char *path) {
    struct stat status;
    if (invocation->diagnostics->count == 0 && lstat(path, &status) == 0) {
        invocation_refuse(invocation, "%s already exists, so nothing was written", path);
    }
}

static void say_written(Invocation *invocation, const char *path) {
    buffer_text(invocation->output, "wrote ");
    render_line(invocation->output, invocation->style, COLOUR_NONE, path);
}

static void save_golden(void *context, const FileResult *file) {
    Invocation *invocation = context;
    if (file->golden.length == 0) {
        invocation_refuse(invocation, "%s does not pass; npcwhy test says why", file->path);
    } else if (golden_save(file->golden_path, file->golden_root, file->golden,
                           invocation->diagnostics)) {
        say_written(invocation, file->golden_path);
    }
}

static void suggest(Invocation *invocation, const char *folder) {
    buffer_text(invocation->output, "\nTry next:\n");
    if (strcmp(folder, ".") != 0) {
        buffer_text(invocation->output, folder[0] == '-' ? "  cd ./" : "  cd ");
        escape_shell(invocation->output, folder);
        buffer_character(invocation->output, '\n');
    }
    buffer_text(invocation->output, next_steps);
}

static ExitStatus run(Invocation *invocation) {
    const char *folder = invocation->operand_count > 0 ? invocation->operands[0] : ".";
    Diagnostics *diagnostics = invocation->diagnostics;
    const char *paths[COUNT_OF(starter)];
    if (!*folder) {
        return invocation_refuse(invocation, "the folder's name is empty");
    }
    for (int index = 0; index < COUNT_OF(starter); index++) {
        paths[index] = path_join(invocation->arena, folder, starter[index].path);
        refuse_if_present(invocation, paths[index]);
        if (starter[index].golden) {
            refuse_if_present(invocation,
                              path_join(invocation->arena, folder, starter[index].golden));
        }
    }
    for (int index = 0; index < COUNT_OF(starter) && diagnostics->count == 0; index++) {
        if (file_make_parents(paths[index], diagnostics) &&
            file_write(paths[index], span_of(starter[index].text), diagnostics)) {
            say_written(invocation, paths[index]);
        }
    }
    if (diagnostics->count == 0) {
        suite_run(&(Suite){.paths = paths + 1,
                           .path_count = COUNT_OF(paths) - 1,
                           .see = save_golden,
                           .context = invocation},
                  invocation);
    }
    if (diagnostics->count == 0) {
        suggest(invocation, folder);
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
