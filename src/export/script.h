/* The script: a small typed language, in which all that is exported is written once. The files of
 * export/runtime are the part that every model shares, and the rest is generated. One translator
 * prints it in any language, by that language's table. It has:
 *
 *     const NAME = expression               worked out here; a dead branch is not printed
 *     list NAME: type = [item, ...]         constants, from 0
 *     table NAME: type[width] = [item, ...] rows of constants
 *     state name: type[size]                what an NPC keeps; it starts as zeros
 *     scratch name: type[size]              what one call works in; NPCs may share it
 *     fn name(name: type, ...): type {...}  unless the table has a template `fn.name`
 *     inline name {...}                     statements, which `name()` stands for
 *     extern name(...): type                only a template; `method` is one that uses the NPC
 *
 * The statements are let, assignment, if, while, `for name in first..end`, break, return and calls.
 * The types are bool, int, num (a double), text, id (text that is kept), and any other name or
 * `native type`, which only templates can look into. An int becomes a num where one is wanted. In
 * "text" and in `native code`, a backslash starts two hexadecimal digits; int`code` gives that a
 * type. A comment after // is printed, and one after # is not.
 *
 * Only what the frame of the file comes to use is printed. A local or a parameter that nothing
 * reads is left out, with the expression for it, and an array of one item is a plain variable. So
 * expressions in those places must have no effects. */
#ifndef EXPORT_SCRIPT_H
#define EXPORT_SCRIPT_H

#include "export/language.h"

/* Appends the whole file. Gives NULL, or what is wrong with the script, which is a bug. */
const char *script_translate(const char *text, Language *language, Buffer *output);

/* Text or native code as the script spells it, between these quotes. */
const char *script_quote(const char *text, char quote, Arena *arena);

/* ---- What the files of the translator share ---- */

typedef enum {
    SCRIPT_END,
    SCRIPT_NAME,
    SCRIPT_NUMBER,
    SCRIPT_TEXT,
    SCRIPT_NATIVE,
    SCRIPT_NOTE,
    SCRIPT_SYMBOL
} ScriptTokenKind;

typedef struct {
    ScriptTokenKind kind;
    const char *text;
    /* Of the name that declares a local, as the last pass over its function found. */
    bool is_unread, is_assigned;
} ScriptToken;

/* From the loosest. */
typedef enum {
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_ATOM
} Binding;

/* A translated expression. */
typedef struct {
    const char *text, *type;
    Binding binding;
    bool is_constant; /* a bool, an int or a num, whose value is `number` */
    double number;
    const char *opposite; /* of a test for equality, or NULL */
} Code;

typedef enum {
    DECLARED_CONST,
    DECLARED_LIST,
    DECLARED_TABLE,
    DECLARED_STATE,
    DECLARED_SCRATCH,
    DECLARED_FN,
    DECLARED_INLINE,
    DECLARED_EXTERN,
    DECLARED_METHOD,
    DECLARED_KINDS
} DeclaredKind;

typedef struct {
    ScriptToken *name;
    Code code;
} ScriptLocal;

typedef struct ScriptDeclaration ScriptDeclaration;

/* One mention, of a declaration or of a local. */
typedef struct {
    ScriptDeclaration *declaration;
    ScriptToken *local;
    bool assigns;
} ScriptUse;

struct ScriptDeclaration {
    DeclaredKind kind;
    ScriptToken *notes, *name; /* the comments above it run up to its keyword */
    bool is_begun, is_finished, is_used;
    bool needs_npc;       /* it is a part of one, or a function that reads one */
    Code code;            /* what stands for it; the type is that of an item, or of the result */
    const char *template; /* the key of one that stands for a call, or NULL */
    int size;             /* of an array or a list; the width of a table */
    Code *items;
    ScriptLocal *parameters;
    int parameter_count;
    ScriptUse *uses;
    int use_count;
    const char *definition;
};

typedef struct {
    Language *language;
    Arena *arena;
    Names names;
    ScriptDeclaration *declarations;
    ScriptDeclaration **finished; /* each after all that it uses */
    int finished_count;
    const char *fault;
} Script;

/* One pass over one declaration. Dead code is read like any other, and then its text and its uses
 * are cut off again. */
typedef struct {
    Script *script;
    ScriptToken *next;
    ScriptLocal *locals; /* in scope */
    int local_count;
    ScriptToken **declared; /* every local so far */
    int declared_count;
    ScriptUse *uses;
    int use_count;
    Buffer text;
    int depth;
    const char *result; /* the function's type */
} ScriptReader;

/* script_scan.c. After a fault, every reader is at the end. */
ScriptToken *script_scan(const char *text, Arena *arena);
void script_fail(ScriptReader *reader, const char *expected);
bool script_is_at(const ScriptReader *reader, const char *word);
bool script_accept(ScriptReader *reader, const char *word);
void script_expect(ScriptReader *reader, const char *word);
/* Whether another item comes before this closer, which it passes. */
bool script_goes_on(ScriptReader *reader, const char *closer);
ScriptToken *script_take(ScriptReader *reader);

/* script_expression.c */
Code script_expression(ScriptReader *reader);
/* A variable or an item of one, to be assigned to. *local is its name if it is a local. */
Code script_place(ScriptReader *reader, ScriptToken **local);
Code script_coerce(ScriptReader *reader, Code code, const char *type);
Code script_constant(const Script *script, const char *type, double number);
Code script_binary(ScriptReader *reader, const char *symbol, Code left, Code right);
void script_use(ScriptReader *reader, ScriptUse use);

/* script_statement.c */
void script_function(ScriptReader *reader, ScriptDeclaration *function);
/* As the language spells it. */
const char *script_type(const Script *script, const char *type);
const char *script_read_type(ScriptReader *reader);

/* script_file.c. Translates it first, if that has not begun. NULL if there is none. */
ScriptDeclaration *script_find(Script *script, const char *name);

static inline bool is_type(const char *type, const char *name) {
    return strcmp(type, name) == 0;
}

static inline bool is_text(const char *type) {
    return is_type(type, "text") || is_type(type, "id");
}

#endif
