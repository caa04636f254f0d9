#include "export/procedures.h"

#include <stdlib.h>

/* A table must spare this many bytes of script, since code with the model's names reads better. */
enum { LEAST_MEMBERS = 3, LEAST_SAVING = 1000 };

/* In bytes of script, for all the variants together. */
enum { MOST_INLINED = 16000 };

/* In a text, a hole is its number between these. */
enum { HOLE_START = '\1', HOLE_END = '\2' };

struct Procedure {
    int family, member;
    const Hole *holes;
    const char *subject, *name;
};

struct ProcedureFamily {
    ProcedureText form; /* its first member's; but the text is `body` */
    const char *body, *verb, *name;
    int *members;
    int count;
    bool has_table, is_inline;
};

/* ---- Collecting ---- */

const char *procedure_hole(const Procedures *procedures, ProcedureText *text, Hole hole) {
    *TOOL_PUSH(procedures->exporter->arena, text->holes, text->hole_count) = hole;
    return TEXT(procedures->exporter, "%c%d%c", HOLE_START, text->hole_count - 1, HOLE_END);
}

const char *procedure_call(const Procedures *procedures, ProcedureText *text, int callee) {
    return procedure_hole(procedures, text, (Hole){HOLE_CALL, callee, .count = 1});
}

static int compare_steps(const void *left_item, const void *right_item) {
    const Procedure *left = left_item, *right = right_item;
    return left->family != right->family ? left->family - right->family
                                         : left->member - right->member;
}

/* Steps do not depend on each other, so those of one family can run together. */
void procedure_run(const Procedures *procedures, ProcedureText *text, const int *steps, int count) {
    Procedure *sorted = ARENA_NEW(procedures->exporter->arena, Procedure, count);
    for (int index = 0; index < count; index++) {
        sorted[index] = procedures->items[steps[index]];
    }
    sort_stably(sorted, (size_t)count, sizeof *sorted, compare_steps);
    for (int first = 0, end = 1; first < count; first = end++) {
        while (end < count && sorted[end].family == sorted[first].family &&
               sorted[end].member == sorted[end - 1].member + 1) {
            end++;
        }
        const int callee = procedures->families[sorted[first].family].members[sorted[first].member];
        BUFFER_JOIN(
            &text->body,
            procedure_hole(procedures, text, (Hole){HOLE_CALL, callee, .count = end - first}),
            "\n");
    }
}

/* What all the members of a family must share of a hole. */
static void describe_hole(const Procedures *procedures, const Hole *hole, Buffer *key) {
    int sort = 0;
    if (hole->kind == HOLE_CALL) {
        sort = procedures->items[(int)hole->number].family;
    } else if (hole->kind == HOLE_VARIABLE) {
        sort = (int)procedures->exporter->variables[(int)hole->number].type->type;
    }
    buffer_format(key, " %d.%d.%d", hole->kind, sort, hole->count);
}

static int find_family(Procedures *procedures, ProcedureText *text, const char *verb) {
    Arena *arena = procedures->exporter->arena;
    Buffer key = tool_buffer();
    BUFFER_JOIN(&key, verb, "(", text->parameters, ")", text->result ? text->result : "",
                buffer_string(&text->body));
    for (int index = 0; index < text->hole_count; index++) {
        describe_hole(procedures, &text->holes[index], &key);
    }
    int family = names_find(&procedures->texts, span_of(buffer_string(&key)));
    if (family < 0) {
        int count = procedures->texts.count;
        *TOOL_PUSH(arena, procedures->families, count) =
            (ProcedureFamily){*text, arena_text(arena, buffer_string(&text->body)), .verb = verb};
        family = names_add(&procedures->texts, arena, arena_text(arena, buffer_string(&key)));
    }
    buffer_release(&key);
    return family;
}

int procedures_add(Procedures *procedures, ProcedureText *text, const char *verb,
                   const char *subject) {
    Arena *arena = procedures->exporter->arena;
    procedures->texts.exact = procedures->identities.exact = true;
    const int number = find_family(procedures, text, verb);
    Buffer identity = tool_buffer();
    buffer_format(&identity, "%d", number);
    for (int index = 0; index < text->hole_count; index++) {
        BUFFER_JOIN(&identity, " ", number_shortest(text->holes[index].number).text);
    }
    int found = names_find(&procedures->identities, span_of(buffer_string(&identity)));
    if (found < 0) {
        ProcedureFamily *family = &procedures->families[number];
        int count = procedures->identities.count;
        *TOOL_PUSH(arena, procedures->items, count) =
            (Procedure){number, family->count, text->holes, .subject = subject};
        found =
            names_add(&procedures->identities, arena, arena_text(arena, buffer_string(&identity)));
        *TOOL_PUSH(arena, family->members, family->count) = found;
    }
    buffer_release(&identity);
    buffer_release(&text->body);
    return found;
}

/* ---- Tables ---- */

static const Hole *hole_of(const Procedures *procedures, const ProcedureFamily *family, int member,
                           int hole) {
    return &procedures->items[family->members[member]].holes[hole];
}

static bool varies(const Procedures *procedures, const ProcedureFamily *family, int hole) {
    const uint64_t first = number_bits(hole_of(procedures, family, 0, hole)->number);
    for (int member = 1; family->has_table && member < family->count; member++) {
        if (number_bits(hole_of(procedures, family, member, hole)->number) != first) {
            return true;
        }
    }
    return false;
}

/* Callers come after their callees. One with a table can only call what has a table too. */
static void choose_tables(Procedures *procedures) {
    for (int number = procedures->texts.count - 1; number >= 0; number--) {
        ProcedureFamily *family = &procedures->families[number];
        family->has_table |= family->count >= LEAST_MEMBERS &&
                             (size_t)(family->count - 1) * strlen(family->body) >= LEAST_SAVING;
        for (int index = 0; index < family->form.hole_count; index++) {
            const Hole *hole = &family->form.holes[index];
            const bool is_column = varies(procedures, family, index);
            if (is_column && hole->kind == HOLE_CALL) {
                procedures->families[procedures->items[(int)hole->number].family].has_table = true;
            }
            for (int member = 0; is_column && hole->kind == HOLE_VARIABLE && member < family->count;
                 member++) {
                variable_slot(procedures->exporter,
                              (int)hole_of(procedures, family, member, index)->number);
            }
        }
    }
}

static const char *cell_text(const Procedures *procedures, const Hole *hole) {
    Exporter *exporter = procedures->exporter;
    int whole = hole->kind == HOLE_NUM ? 0 : (int)hole->number;
    if (hole->kind == HOLE_VARIABLE) {
        whole = variable_slot(exporter, whole);
    } else if (hole->kind == HOLE_CALL) {
        whole = procedures->items[whole].member;
    }
    return hole->kind == HOLE_NUM ? script_number(exporter, hole->number)
                                  : TEXT(exporter, "%d", whole);
}

/* A family has one of these for its ints and one for its nums, since a conversion would cost about
 * as much as the rest of a consideration. */
typedef struct {
    const char *name, *type, *row;
    Names columns; /* each as the text of all its cells, so that equal ones are one */
    int *holes;    /* of the columns */
} FamilyTable;

/* A family or a procedure that is being printed. */
typedef struct {
    Procedures *procedures;
    const ProcedureFamily *family;
    const Hole *holes;
    FamilyTable tables[2];
} Printing;

static const char *read_cell(Printing *printing, int hole) {
    const Procedures *procedures = printing->procedures;
    const Exporter *exporter = procedures->exporter;
    FamilyTable *table = &printing->tables[printing->holes[hole].kind == HOLE_NUM];
    Buffer cells = tool_buffer();
    for (int member = 0; member < printing->family->count; member++) {
        BUFFER_JOIN(&cells,
                    cell_text(procedures, hole_of(procedures, printing->family, member, hole)),
                    " ");
    }
    const char *key = buffer_finish(&cells, exporter->arena);
    int column = names_find(&table->columns, span_of(key));
    if (column < 0) {
        int count = table->columns.count;
        *TOOL_PUSH(exporter->arena, table->holes, count) = hole;
        column = names_add(&table->columns, exporter->arena, key);
    }
    return TEXT(exporter, "%s_cell(%s, %s, %d, %d)", table->type, table->name, table->row, column,
                column + 1);
}

/* ---- Printing ---- */

static const char *call_member(const Exporter *exporter, const ProcedureFamily *family,
                               const char *member, int count) {
    if (family->is_inline) {
        return TEXT(exporter, "let index = %s\n%s()", member, family->name);
    }
    if (family->form.is_step) {
        return TEXT(exporter, "%s(%s, %d)", family->name, member, count);
    }
    return TEXT(exporter, "%s(%s, %s)", family->name, member, family->form.parameters);
}

static const char *call_text(const Procedures *procedures, const Hole *hole, const char *cell) {
    const Exporter *exporter = procedures->exporter;
    const Procedure *callee = &procedures->items[(int)hole->number];
    const ProcedureFamily *family = &procedures->families[callee->family];
    if (family->has_table) {
        return call_member(exporter, family, cell ? cell : TEXT(exporter, "%d", callee->member),
                           hole->count);
    }
    Buffer calls = tool_buffer();
    for (int index = 0; index < hole->count; index++) {
        BUFFER_JOIN(&calls, procedures->items[family->members[callee->member + index]].name, "(",
                    family->is_inline ? "" : family->form.parameters, ") ");
    }
    return buffer_finish(&calls, exporter->arena);
}

static const char *fill_hole(Printing *printing, int number) {
    const Procedures *procedures = printing->procedures;
    const Exporter *exporter = procedures->exporter;
    const Hole *hole = &printing->holes[number];
    const char *cell =
        varies(procedures, printing->family, number) ? read_cell(printing, number) : NULL;
    if (hole->kind == HOLE_CALL) {
        return call_text(procedures, hole, cell);
    }
    if (hole->kind == HOLE_VARIABLE) {
        const bool is_flag = exporter->variables[(int)hole->number].type->type == TYPE_BOOL;
        return cell ? TEXT(exporter, "%s[%s]", is_flag ? "flags" : "numbers", cell)
                    : variable_code(exporter, (int)hole->number);
    }
    if (cell) {
        return cell;
    }
    return hole->name ? hole->name : cell_text(procedures, hole);
}

static const char *fill_body(Printing *printing) {
    Buffer body = tool_buffer();
    for (const char *at = printing->family->body; *at; at++) {
        if (*at == HOLE_START) {
            buffer_text(&body, fill_hole(printing, (int)strtol(at + 1, NULL, 10)));
            at = strchr(at, HOLE_END);
        } else {
            buffer_character(&body, *at);
        }
    }
    return buffer_finish(&body, printing->procedures->exporter->arena);
}

static void write_heading(Exporter *exporter, const char *name, const char *first,
                          const ProcedureFamily *family) {
    const ProcedureText *form = &family->form;
    if (family->is_inline) {
        EMIT(exporter, "inline %s {\n", name);
        return;
    }
    EMIT(exporter, "fn %s(%s", name, first);
    for (const char *rest = form->parameters; *rest; rest += strspn(rest, ", ")) {
        const int length = (int)strcspn(rest, ",");
        EMIT(exporter, "%.*s: int, ", length, rest);
        rest += length;
    }
    EMIT(exporter, ")%s%s {\n", form->result ? ": " : "", form->result ? form->result : "");
}

/* Gives the statement that finds a member's row. */
static const char *write_table(const Printing *printing, const FamilyTable *table) {
    const Procedures *procedures = printing->procedures;
    Exporter *exporter = procedures->exporter;
    const ProcedureFamily *family = printing->family;
    if (table->columns.count == 0) {
        return "";
    }
    EMIT(exporter, "table %s: %s[%d] = [\n", table->name, table->type, table->columns.count);
    for (int member = 0; member < family->count; member++) {
        for (int column = 0; column < table->columns.count; column++) {
            EMIT(exporter, "%s, ",
                 cell_text(procedures, hole_of(procedures, family, member, table->holes[column])));
        }
        const char *subject = procedures->items[family->members[member]].subject;
        EMIT(exporter, "// %s\n",
             *subject ? comment_text(subject, exporter->arena) : TEXT(exporter, "%d", member));
    }
    EMIT(exporter, "]\n");
    return TEXT(exporter, "let %s = row_of(%s, index, %d)\n", table->row, table->name,
                table->columns.count);
}

static void write_family(Procedures *procedures, ProcedureFamily *family) {
    Exporter *exporter = procedures->exporter;
    family->name = own_name(exporter, family->verb, "by table");
    const char *name = words_in_style(family->name, "upper", exporter->arena);
    Printing printing = {
        procedures,
        family,
        family->form.holes,
        {{TEXT(exporter, "%s_PLACES", name), "int", "places", .columns.exact = true},
         {TEXT(exporter, "%s_VALUES", name), "num", "values", .columns.exact = true}}};
    const char *body = fill_body(&printing);
    const char *places = write_table(&printing, &printing.tables[0]);
    const char *values = write_table(&printing, &printing.tables[1]);
    const bool is_step = family->form.is_step;
    write_heading(exporter, family->name, is_step ? "first: int, count: int" : "index: int, ",
                  family);
    EMIT(exporter, "%s%s%s%s%s}\n", is_step ? "for index in first..first + count {\n" : "", places,
         values, body, is_step ? "}\n" : "");
}

/* A call costs an interpreter as much as a small variant does. */
static void choose_inlining(Procedures *procedures) {
    size_t length = 0;
    for (int number = 0; number < procedures->texts.count; number++) {
        const ProcedureFamily *family = &procedures->families[number];
        const size_t copies = family->has_table ? 1 : (size_t)family->count;
        length += family->form.is_variant ? copies * strlen(family->body) : 0;
    }
    const bool inlines = length <= MOST_INLINED && procedures->exporter->model->machine_count == 1;
    for (int number = 0; number < procedures->texts.count; number++) {
        ProcedureFamily *family = &procedures->families[number];
        family->is_inline = inlines && family->form.is_variant;
    }
}

void procedures_write(Procedures *procedures) {
    Exporter *exporter = procedures->exporter;
    choose_tables(procedures);
    choose_inlining(procedures);
    for (int number = 0; number < procedures->texts.count; number++) {
        ProcedureFamily *family = &procedures->families[number];
        if (family->has_table) {
            write_family(procedures, family);
        }
        for (int member = 0; !family->has_table && member < family->count; member++) {
            Procedure *procedure = &procedures->items[family->members[member]];
            const char *body =
                fill_body(&(Printing){procedures, family, .holes = procedure->holes});
            procedure->name = own_name(exporter, family->verb, procedure->subject);
            write_heading(exporter, procedure->name, "", family);
            if (family->is_inline) {
                EMIT(exporter, "// Deciding %s.\n",
                     comment_text(procedure->subject, exporter->arena));
            }
            EMIT(exporter, "%s}\n", body);
        }
    }
}

/* ---- Dispatch ---- */

static void branch_among(const char *const *calls, int first, int count, Buffer *output) {
    if (count == 1) {
        BUFFER_JOIN(output, calls[first], "\n");
        return;
    }
    buffer_format(output, "if way < %d {\n", first + count / 2);
    branch_among(calls, first, count / 2, output);
    buffer_text(output, count > 2 ? "} else " : "} else {\n");
    branch_among(calls, first + count / 2, count - count / 2, output);
    buffer_text(output, count > 2 ? "" : "}\n");
}

const char *procedures_dispatch(Procedures *procedures, const int *callees, int count) {
    Exporter *exporter = procedures->exporter;
    int differing = 1;
    while (differing < count && callees[differing] == *callees) {
        differing++;
    }
    if (differing == count) {
        return call_text(procedures, &(Hole){HOLE_CALL, *callees, .count = 1}, NULL);
    }
    const char *ways =
        words_in_style(own_name(exporter, "variant_ways", ""), "upper", exporter->arena);
    const char *rows =
        words_in_style(own_name(exporter, "variant_rows", ""), "upper", exporter->arena);
    Names calls = {.exact = true};
    Buffer members = tool_buffer();
    EMIT(exporter, "list %s: int = [", ways);
    for (int key = 0; key < count; key++) {
        const char *call = call_text(procedures, &(Hole){HOLE_CALL, callees[key], .count = 1},
                                     TEXT(exporter, "%s[key]", rows));
        const int way = names_find(&calls, span_of(call));
        EMIT(exporter, "%d, ", way < 0 ? names_add(&calls, exporter->arena, call) : way);
        buffer_format(&members, "%d, ", procedures->items[callees[key]].member);
    }
    EMIT(exporter, "]\nlist %s: int = [%s]\n", rows, buffer_finish(&members, exporter->arena));
    Buffer text = tool_buffer();
    buffer_format(&text, "way = %s[key]\n", ways);
    branch_among(calls.names, 0, calls.count, &text);
    return buffer_finish(&text, exporter->arena);
}
