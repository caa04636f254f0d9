/* What the files that write a model's script share. See script.h for that language, and the files
 * of export/runtime for the names that they use. */
#ifndef EXPORT_EXPORTER_H
#define EXPORT_EXPORTER_H

#include "export/export.h"
#include "export/script.h"

/* A type whose values have names, from -1. */
typedef struct {
    const char *type;
    const char **codes; /* for each value plus one, in the script; NULL where it has no name */
    const char **uses;  /* the same, as the game writes it */
    int count;
} Enumeration;

/* Anything whose value the exported code checks. */
typedef struct {
    const char *name; /* for messages */
    const Input *type;
    const char *words;  /* unique, for the script's own names */
    const char *member; /* what follows its record in the game's code, with the dot */
    Enumeration choices;
    const char *row_type, *count_member; /* of a list */
    int first_field;
    int slot; /* of one that a table points to: its place among the numbers or the flags, plus one
               */
} ExportVariable;

typedef struct {
    const npcwhy_model *compiled;
    const Model *model;
    const StateLayout *layout;
    Language *language;
    Arena *arena;
    bool inspects;
    Buffer script;
    Names own_names;  /* of the script */
    Names type_names; /* of the game's types, and their members */

    /* The inputs, and then each of these in turn. The fields of lists come last. */
    ExportVariable *variables;
    int variable_count;
    int first_param, event, profile, status, intent, first_shared, first_intent_field;
    int slot_counts[2]; /* numbers, and flags */

    Enumeration actions, reasons, changes;
    const char **node_words;
    int *positions; /* for each of the layout's variables: its place in `memory`, or -1 */
    const char **position_names;
} Exporter;

#define EMIT(exporter, ...) buffer_format(&(exporter)->script, __VA_ARGS__)
#define TEXT(exporter, ...) arena_format((exporter)->arena, __VA_ARGS__)

static inline const char *script_text(const Exporter *exporter, const char *text) {
    return script_quote(text, '"', exporter->arena);
}

static inline const char *script_native(const Exporter *exporter, const char *code) {
    return script_quote(code, '`', exporter->arena);
}

static inline const char *script_truth(bool truth) {
    return truth ? "true" : "false";
}

/* export.c */
const char *script_number(const Exporter *exporter, double number);
/* A name for the script that nothing else has: the stem, and the words of the text. */
const char *own_name(Exporter *exporter, const char *stem, const char *text);

/* interface.c. Lists the variables, and defines the frame's `${types}` and `${params}`. */
void interface_describe(Exporter *exporter);
/* Whether the game gives it as an int. */
bool is_given_as_int(const Exporter *exporter, const Input *type);
/* For each node, its bare name's number among the actions' bare names. */
int *number_bare_names(const Exporter *exporter, Names *names);

/* facts.c */
void facts_lay_out_memory(Exporter *exporter);
void facts_write(Exporter *exporter);

/* world.c */
/* Where the script keeps an input or a param. */
const char *variable_code(const Exporter *exporter, int number);
/* Puts it in an array, where a table can point to it, and gives its place there. */
int variable_slot(Exporter *exporter, int number);
/* A field of a list, admitted, in the row that this code gives. */
const char *field_code(const Exporter *exporter, int list, int field, const char *row);
const char *variable_script_type(const Input *type);
void world_write(Exporter *exporter);

/* decision.c. Writes `choose`, `show_scores` and all that they call. */
void decision_write(Exporter *exporter, bool has_variants);

#endif
