/* The functions of a decision, and the tables that stand in for most of them.
 *
 * A large model says the same thing many times with other numbers: 300 scores of one form, or 50
 * states with three rows each. Printed one by one, they are long to read, slow to compile, and too
 * much for a tracing JIT. So a procedure is written with a hole for each constant, input and call.
 * Procedures with the same text are a family, and a large family is printed once, with a table that
 * has a row for each member and a column for each hole in which they differ. */
#ifndef EXPORT_PROCEDURES_H
#define EXPORT_PROCEDURES_H

#include "export/exporter.h"

typedef enum { HOLE_NUM, HOLE_INT, HOLE_VARIABLE, HOLE_CALL } HoleKind;

typedef struct {
    HoleKind kind;
    double number;    /* the constant, the variable, or the procedure */
    const char *name; /* of an int, or NULL */
    int count;        /* of a call: it runs so many members of the family, from that one on */
} Hole;

/* A procedure that is being written. */
typedef struct {
    const char *result;     /* its type, or NULL */
    const char *parameters; /* names of ints with commas between, which its callers have too */
    bool is_step;    /* it has no parameters and no `return`, and others like it may follow */
    bool is_variant; /* only a dispatch calls it, so it may be written there */
    Buffer body;
    Hole *holes;
    int hole_count;
} ProcedureText;

typedef struct Procedure Procedure;
typedef struct ProcedureFamily ProcedureFamily;

typedef struct {
    Exporter *exporter;
    Procedure *items;
    Names identities; /* of the items: the same text with the same holes is one procedure */
    ProcedureFamily *families;
    Names texts; /* of the families */
} Procedures;

/* Each gives what to put in the text. */
const char *procedure_hole(const Procedures *procedures, ProcedureText *text, Hole hole);
const char *procedure_call(const Procedures *procedures, ProcedureText *text, int callee);
/* Statements that call each of these steps. */
void procedure_run(const Procedures *procedures, ProcedureText *text, const int *steps, int count);

/* Gives its number, and releases the text. It is named by a verb and what it is about. */
int procedures_add(Procedures *procedures, ProcedureText *text, const char *verb,
                   const char *subject);

/* After the last is added. Writes them all to the script. */
void procedures_write(Procedures *procedures);

/* After that: statements that call the one of these procedures whose position is the script's
 * `key`. */
const char *procedures_dispatch(Procedures *procedures, const int *callees, int count);

#endif
