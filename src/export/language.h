/* What differs between the languages: a table of templates, read from export/languages.
 *
 * A table has lines of `key = template`, where a line that starts with `|` continues the one
 * before. In a template, `$1` is the first argument, `$(1)` is the same in parentheses unless it
 * needs none, and `${name}` is one of the language's variables. After a line of dashes comes the
 * frame of the whole file: see script_file.c. */
#ifndef EXPORT_LANGUAGE_H
#define EXPORT_LANGUAGE_H

#include "base/names.h"
#include "platform/memory.h"

typedef struct {
    Arena *arena;
    Names keys; /* of the templates and the variables */
    const char **templates;
    const char *frame;
    bool is_typed; /* the compiler checks a world's types, and a word is a member of an enum */
} Language;

/* `name` is a format's: "cs", "gd", "mjs", "lua" or "h". */
Language language_load(const char *name, Arena *arena);

/* NULL if the table has no such key. */
const char *language_find(const Language *language, const char *key);
void language_define(Language *language, const char *key, const char *text);

/* A key that the table lacks gives "". */
#define FILL(language, key, ...) language_fill(language, key, (const char *const[]){__VA_ARGS__})
const char *language_fill(const Language *language, const char *key, const char *const *arguments);
/* A value of several lines is indented as the line is in which it stands. */
void language_expand(const Language *language, const char *template, const char *const *arguments,
                     Buffer *output);

/* Whether the code binds as tightly as a name does. */
bool code_is_atom(const char *code);

/* ---- Literals and names ---- */

/* It reads back as the same double. */
const char *language_number(const Language *language, double number);
/* In ASCII, and with nothing that could end a string, a comment or an HTML script. */
const char *language_string(const Language *language, const char *text);
/* The same for a comment that runs to the end of its line, with no quotes, and letters as they are.
 */
const char *comment_text(const char *text, Arena *arena);

/* What becomes of letters that are not Latin. Numbered, as `u751f`, they still tell names apart. */
typedef enum { FOREIGN_DROPPED, FOREIGN_NUMBERED, FOREIGN_KEPT } ForeignLetters;

/* The words of any text, as `go_to_salve`; or "" if it has none. */
const char *words_of(const char *text, ForeignLetters foreign, Arena *arena);
/* Such words in a style: snake, camel, pascal or upper. */
const char *words_in_style(const char *words, const char *style, Arena *arena);
/* The same, in the style that the table gives under `case.KIND`. */
const char *language_name(const Language *language, const char *kind, const char *words);
/* Whether it is among the words of the template under this key. */
bool language_lists(const Language *language, const char *key, const char *word);

#endif
