/* A command's options: reading them, and listing them in its help. */
#include "cli/command.h"
#include "platform/host.h"
#include "platform/path.h"
#include "search/search.h"

#include <getopt.h>

/* The first eight are in the order of the TAKES bits. A command's own options follow these. */
typedef enum {
    COMMON_MODEL,
    COMMON_CASE,
    COMMON_PROFILE,
    COMMON_SET,
    COMMON_CURRENT,
    COMMON_OUTPUT,
    COMMON_EFFORT,
    COMMON_ALL,
    COMMON_FORMAT,
    COMMON_HELP,
    COMMON_COUNT,
} Common;

/* getopt_long gives these for an operand, and for the first long option. */
enum { OPERAND = 1, FIRST_CODE = 256 };

static const CommandOption common_options[COMMON_COUNT] = {
    {"model", "FILE", "use this model, not the one that the case names"},
    {"case", "NAME", "take only this case of the file"},
    {"profile", "NAME", "use this profile"},
    {"set", "NAME=VALUE", "set an input or a param; may be repeated"},
    {"current", "ACTION", "start from this action, ACTION:TARGET or nothing"},
    {"output", "FILE", "write to this file, whole or not at all"},
    {"effort", "N", "search N times as long before giving up (default 1)"},
    {"all", NULL, "print everything, however long"},
    {"format", "FORMAT", NULL},
    {"help", NULL, "show this help"},
};

static const CommandOption *option_at(const Command *command, int index) {
    return index < COMMON_COUNT ? &common_options[index] : &command->options[index - COMMON_COUNT];
}

static bool takes(const Command *command, int index) {
    if (index < COMMON_FORMAT) {
        return command->takes & (1U << index);
    }
    return index != COMMON_FORMAT || command->formats;
}

static int argument_rule(const CommandOption *option) {
    if (!option->argument) {
        return no_argument;
    }
    return option->argument[0] == '[' ? optional_argument : required_argument;
}

static bool takes_path(const CommandOption *option) {
    static const char *const words[] = {"FILE", "DIR", "PATH", "CASES|LOG"};
    return option->argument && name_index(words, COUNT_OF(words), span_of(option->argument)) >= 0;
}

static bool offers(const Command *command, const Format *format) {
    return command->formats & FORMAT_BIT(format->kind);
}

/* "text, json or csv". */
static const char *list_formats(const Command *command, Arena *arena) {
    Buffer list = tool_buffer();
    const char *held = NULL; /* each name waits, since the last has another word before it */
    for (const Format *format = formats; format < formats + format_count; format++) {
        if (!offers(command, format)) {
            continue;
        }
        if (held) {
            BUFFER_JOIN(&list, list.length > 0 ? ", " : "", held);
        }
        held = format->name;
    }
    BUFFER_JOIN(&list, list.length > 0 ? " or " : "", held);
    return buffer_finish(&list, arena);
}

static const char *short_form(int index) {
    if (index == COMMON_OUTPUT) {
        return "-o, ";
    }
    return index == COMMON_HELP ? "-h, " : "";
}

void options_write_help(const Command *command, Arena *arena, Buffer *output) {
    buffer_format(output, "Usage: npcwhy %s [OPTIONS]%s%s\n\n%s\nOptions:\n", command->name,
                  *command->usage ? " " : "", command->usage, command->help);
    Table table = TABLE_MAKE(arena, "", "", "");
    table.headless = table.wraps = true;
    const int count = command->option_count + COMMON_COUNT;
    for (int position = 0; position < count; position++) {
        const int index = (position + COMMON_COUNT) % count;
        const CommandOption *option = option_at(command, index);
        if (takes(command, index)) {
            TABLE_ROW(&table, COLOUR_NONE, "",
                      arena_format(arena, "%s--%s%s%s", short_form(index), option->name,
                                   argument_rule(option) == required_argument ? " " : "",
                                   option->argument ? option->argument : ""),
                      index == COMMON_FORMAT ? list_formats(command, arena) : option->help);
        }
    }
    text_write_table(&table, false, output);
    buffer_text(output, "\nExample:\n");
    for (const char *line = command->example; *line;) {
        line += strspn(line, " ");
        const int length = (int)strcspn(line, "\n");
        buffer_format(output, "  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

static struct option *long_options(const Command *command, Arena *arena) {
    const int count = COMMON_COUNT + command->option_count;
    struct option *options = ARENA_NEW(arena, struct option, count + 1);
    for (int index = 0, next = 0; index < count; index++) {
        const CommandOption *option = option_at(command, index);
        if (takes(command, index)) {
            options[next++] =
                (struct option){option->name, argument_rule(option), NULL, FIRST_CODE + index};
        }
    }
    return options;
}

static void refuse_option(Invocation *invocation, const char *word) {
    const Command *command = invocation->command;
    if (optopt >= FIRST_CODE) {
        invocation_refuse(invocation, "--%s takes no value",
                          option_at(command, optopt - FIRST_CODE)->name);
        return;
    }
    const char **names = NULL;
    int count = 0;
    for (int index = 0; index < COMMON_COUNT + command->option_count; index++) {
        if (takes(command, index)) {
            *TOOL_PUSH(invocation->arena, names, count) =
                arena_format(invocation->arena, "--%s", option_at(command, index)->name);
        }
    }
    const char letter[] = {'-', (char)optopt, '\0'};
    report_unknown(invocation->diagnostics, invocation_place(invocation), "option",
                   optopt ? span_of(letter) : (Span){word, strcspn(word, "=")}, names, count);
}

static void take_option(Invocation *invocation, const char **values, int index) {
    const CommandOption *option = option_at(invocation->command, index);
    Overrides *overrides = &invocation->overrides;
    const char *value = option->argument && optarg ? optarg : "";
    if (takes_path(option)) {
        value = host_typed_path(value, invocation->arena);
    }
    if (index == COMMON_SET) {
        *TOOL_PUSH(invocation->arena, overrides->assignments, overrides->assignment_count) = value;
    } else if (argument_rule(option) == required_argument && !*value && index != COMMON_CURRENT) {
        invocation_refuse(invocation, "--%s needs a value: --%s %s", option->name, option->name,
                          option->argument);
    } else if (option == invocation->command->repeating) {
        sentences_add(&invocation->repeated, value, invocation->arena);
    } else if (values[index] && strcmp(values[index], value) != 0) {
        invocation_refuse(invocation, "--%s is given twice", option->name);
    } else {
        values[index] = value;
    }
}

/* musl's getopt_long stops at a lone "-", where glibc's gives it as an operand. */
static int next_argument(int count, char **arguments, const char *letters,
                         const struct option *options) {
    if (optind < count && strcmp(arguments[optind], "-") == 0) {
        optarg = arguments[optind++];
        return OPERAND;
    }
    return optind < count ? getopt_long(count, arguments, letters, options, NULL) : -1;
}

static void add_operand(const Invocation *invocation, Paths *operands, const char *word) {
    if (operands->count == 0 || !invocation->command->names_follow) {
        host_add_typed_paths(operands, word, invocation->arena);
    } else {
        *TOOL_PUSH(invocation->arena, operands->items, operands->count) = word;
    }
}

static void read_arguments(Invocation *invocation, const char **values, int count,
                           char **arguments) {
    const Command *command = invocation->command;
    const struct option *options = long_options(command, invocation->arena);
    const char *letters = takes(command, COMMON_OUTPUT) ? "-:ho:" : "-:h";
    Paths operands = {0};
    for (int code = 0; (code = next_argument(count, arguments, letters, options)) != -1;) {
        if (code == OPERAND) {
            add_operand(invocation, &operands, optarg);
        } else if (code == '?') {
            refuse_option(invocation, arguments[optind - 1]);
        } else if (code == ':') {
            invocation_refuse(invocation, "%s needs a value", arguments[count - 1]);
        } else {
            const int index = code == 'h' ? COMMON_HELP : code - FIRST_CODE;
            take_option(invocation, values, code == 'o' ? COMMON_OUTPUT : index);
        }
    }
    while (optind < count) {
        add_operand(invocation, &operands, arguments[optind++]);
    }
    invocation->operand_count = operands.count;
    *TOOL_PUSH(invocation->arena, operands.items, operands.count) = NULL;
    invocation->operands = operands.items;
}

/* Text under one of these extensions would be a file that its program cannot open. */
static bool is_foreign(const char *extension) {
    static const char *const extensions[] = {"png", "jpg",  "jpeg", "gif",  "pdf",
                                             "xls", "xlsx", "ods",  "html", "xml"};
    return name_index(extensions, COUNT_OF(extensions), span_of(extension)) >= 0;
}

/* Text, or for a command that has none, the first format that it offers. */
static const Format *default_format(const Command *command) {
    const Format *format = TEXT_FORMAT;
    while (command->formats && !offers(command, format)) {
        format++;
    }
    return format;
}

static void choose_format(Invocation *invocation, const char *asked) {
    const Command *command = invocation->command;
    const char *dot =
        invocation->output_path ? strrchr(path_last_part(invocation->output_path), '.') : NULL;
    const char *implied = dot ? dot + 1 : default_format(command)->name;
    const char *name = asked ? asked : implied;
    const Format *format = format_find(name);
    if (format && offers(command, format)) {
        invocation->output.format = format;
    } else if (asked) {
        invocation_refuse(invocation, "--format must be %s, not \"%s\"",
                          list_formats(command, invocation->arena), asked);
    } else if (command->formats && ((format && format->kind != FORMAT_SOURCE) || is_foreign(name) ||
                                    !offers(command, TEXT_FORMAT))) {
        invocation_refuse(invocation, "cannot write a .%s file; the formats are %s", name,
                          list_formats(command, invocation->arena));
    }
    invocation->output.coloured = invocation->output.format == TEXT_FORMAT &&
                                  !invocation->output_path && output_wants_colour();
}

static void check_operands(Invocation *invocation) {
    const Command *command = invocation->command;
    const bool many =
        command->most_operands != ANY_NUMBER && invocation->operand_count > command->most_operands;
    if (many || invocation->operand_count < command->least_operands) {
        const char *fault = many ? arena_format(invocation->arena, "unexpected operand \"%s\"",
                                                invocation->operands[command->most_operands])
                                 : "missing operand";
        invocation_refuse(invocation, "%s; usage: npcwhy %s%s%s", fault, command->name,
                          *command->usage ? " " : "", command->usage);
    }
}

bool options_read(Invocation *invocation, int count, char **arguments) {
    const Command *command = invocation->command;
    const char **values =
        ARENA_NEW(invocation->arena, const char *, COMMON_COUNT + command->option_count);
    read_arguments(invocation, values, count, arguments);
    if (values[COMMON_HELP]) {
        options_write_help(command, invocation->arena, invocation->output.text);
        return false;
    }
    const char *output = values[COMMON_OUTPUT];
    invocation->output_path = output && strcmp(output, "-") != 0 ? output : NULL;
    invocation->values = values + COMMON_COUNT;
    invocation->case_name = values[COMMON_CASE];
    invocation->overrides.model =
        values[COMMON_MODEL] ? models_file_of(values[COMMON_MODEL], invocation->arena) : NULL;
    invocation->overrides.profile = values[COMMON_PROFILE];
    invocation->overrides.current = values[COMMON_CURRENT];
    choose_format(invocation, values[COMMON_FORMAT]);
    invocation->output.detail.is_brief = takes(command, COMMON_ALL) && !values[COMMON_ALL];
    double effort = 1;
    if (values[COMMON_EFFORT]) {
        invocation_read_number(invocation, "effort", values[COMMON_EFFORT],
                               interval_between(0.001, 10000), false, &effort);
    }
    search_set_effort(effort);
    if (invocation->diagnostics->count == 0) {
        check_operands(invocation);
        invocation_protect(invocation, invocation->operands, invocation->operand_count);
        invocation_protect(invocation, invocation->values, command->option_count);
    }
    return invocation->diagnostics->count == 0;
}
