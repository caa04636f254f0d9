/* A command, and one run of it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "platform/file.h"
#include "platform/progress.h"
#include "platform/terminal.h"
#include "program/interval.h"
#include "render/phrases.h"
#include "scenario/case_file.h"

typedef enum {
    EXIT_FINE,
    EXIT_FINDING,
    EXIT_BAD_INPUT,
    EXIT_UNDECIDED,
    EXIT_INTERNAL_ERROR,
} ExitStatus;

typedef struct {
    const char *name;     /* without the dashes */
    const char *argument; /* such as "FILE"; "[=WORD]" if it may be left out; NULL for a flag */
    const char *help;
} CommandOption;

/* The common options that a command takes. Every command takes --help. */
enum {
    TAKES_MODEL = 1 << 0,
    TAKES_CASE = 1 << 1,
    TAKES_PROFILE = 1 << 2,
    TAKES_SET = 1 << 3,
    TAKES_CURRENT = 1 << 4,
    TAKES_OUTPUT = 1 << 5,
    TAKES_USUAL = (1 << 6) - 1,
    TAKES_EFFORT = 1 << 6, /* it searches */
    TAKES_ALL = 1 << 7,    /* it shortens what would not fit on a screen */
};

/* The kinds of format that a command offers. One with a document offers every FORMAT_MARKUP. */
#define FORMAT_BIT(kind) (1U << (kind))
enum {
    FORMATS_TEXT_JSON = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
    FORMATS_TABLES = FORMATS_TEXT_JSON | FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_MARKUP),
    FORMATS_ALL = FORMATS_TABLES | FORMAT_BIT(FORMAT_SVG),
};

enum { ANY_NUMBER = -1 };

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    const char *summary; /* one line, for the list of commands */
    const char *usage;   /* the operands: "CASE [ACTION]" */
    const char *help;    /* lines of at most 80 columns, each ended */
    const char *example; /* whole command lines, each ended */
    int least_operands, most_operands;
    bool names_follow; /* only the first operand is a path */
    const CommandOption *options;
    int option_count;
    const CommandOption *repeating; /* the one of them that may be given many times, or NULL */
    unsigned takes;
    bool merges_output; /* it sees to a file that -o names and that is there: cli/files.h */
    unsigned formats;   /* 0 if it has no --format */
    /* It appends to `output.text` and reports to `diagnostics`. Both are written when it returns,
     * and any error makes the status EXIT_BAD_INPUT. */
    ExitStatus (*run)(Invocation *invocation);
} Command;

/* Each NAME_command.c defines one of these, and main.c lists them. */
extern const Command explain_command;
extern const Command test_command;
extern const Command sweep_command;
extern const Command why_command;
extern const Command fit_command;
extern const Command shares_command;
extern const Command boundaries_command;
extern const Command mutate_command;
extern const Command check_command;
extern const Command diff_command;
extern const Command replay_command;
extern const Command report_command;
extern const Command bench_command;
extern const Command export_command;
extern const Command init_command;
extern const Command schema_command;

/* Where a run's output, errors and progress go. */
typedef struct {
    FileWriter writer;
    bool opened;
    bool has_errors;
    ProgressLine progress;
} Console;

struct Invocation {
    const char *program; /* as it was typed */
    const Command *command;
    const char **operands;
    int operand_count;
    const char **values; /* for each of the command's own options: NULL if absent, "" for a flag */
    Sentences repeated;  /* all the values of the one that repeats */
    Overrides overrides;
    const char *case_name;   /* --case, or NULL */
    const char *output_path; /* -o, or NULL */
    Output output;           /* with no --format, -o's extension chooses the format */
    Arena *arena;
    Diagnostics *diagnostics;
    Models *models;
    const Progress *progress;
    Console *console;
};

/* Writes out and empties `output.text` and `diagnostics`, for a command with much to say or long to
 * run. False once a write has failed, when there is no point in going on. */
bool invocation_flush(Invocation *invocation);
/* Any --profile and --set as they could be typed, each after a space. */
const char *invocation_overrides_text(const Invocation *invocation);
/* An HTML page is no use on a terminal. False after reporting. */
bool invocation_has_page_file(Invocation *invocation, const char *example);
/* Bad input drops a command's output. This writes it now, for a page that shows the errors. */
void invocation_keep_page(Invocation *invocation);

/* A remark on standard error, which is not an error. */
void invocation_notice(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);
/* What the command did not finish, or NULL. A report has it in its first lines; this repeats it on
 * standard error where nobody would see those, or where the format has no place for it. */
void invocation_shortfall(Invocation *invocation, const char *shortfall);
/* Where a mistake in the command line is reported: `npcwhy`, or `npcwhy test`. */
Place invocation_place(Invocation *invocation);
/* An error in the command line. It gives EXIT_BAD_INPUT. */
ExitStatus invocation_refuse(Invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* Refuses an -o that is one of these files, which the command reads. */
void invocation_protect(Invocation *invocation, const char *const *paths, int count);
/* The same for the models that it has loaded so far, and their bases. */
void invocation_protect_models(Invocation *invocation);

/* The number that is the text of an option of this name. False after reporting. */
bool invocation_read_number(Invocation *invocation, const char *name, const char *text,
                            Interval range, bool whole, double *value);
/* The value of one of the command's own options, which must lie in the range. If it is absent,
 * *value is left alone. False after reporting. */
bool invocation_number(Invocation *invocation, int option, double least, double most,
                       double *value);
bool invocation_integer(Invocation *invocation, int option, long long least, long long most,
                        long long *value);

/* Ends the output, and gives the status to exit with. After an error, -o's file is not written. */
ExitStatus console_finish(Invocation *invocation, ExitStatus status);

/* Whole lines whose control characters are already spelled out, on standard error. */
void console_complain(Console *console, const char *lines);

/* `arguments[0]` is the command's name. False if --help was asked for or an error was reported. */
bool options_read(Invocation *invocation, int count, char **arguments);
void options_write_help(const Command *command, Arena *arena, Buffer *output);

void help_write_overview(const Command *const *commands, int count, Arena *arena, Buffer *output);
void help_write_topics(Arena *arena, Buffer *output);
/* Its options, and its part of the manual. */
void help_write_command(const Command *command, Arena *arena, Buffer *output);
/* A page, or each section with the topic in its heading. False if there is none. */
bool help_write_topic(const char *topic, Arena *arena, Buffer *output);
void help_add_topics(Sentences *topics, Arena *arena);

/* An option that `check` and `diff` share. */
#define NO_Z3_OPTION                                                                               \
    { "no-z3", NULL, "never run Z3" }

#endif
