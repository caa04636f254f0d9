/* Translates statements and functions. A function is read again and again, until it is settled
 * which of its locals are read and which are assigned to. */
#include "export/script.h"

/* Where a reader's output stands, so that what follows can be cut off. */
typedef struct {
    size_t length;
    int use_count;
} Cut;

static Cut cut_here(const ScriptReader *reader) {
    return (Cut){reader->text.length, reader->use_count};
}

static void cut_off(ScriptReader *reader, Cut cut) {
    reader->text.length = cut.length;
    reader->use_count = cut.use_count;
}

#define WRITE(reader, key, ...)                                                                    \
    write_line(reader, FILL((reader)->script->language, key, __VA_ARGS__))

static void write_line(ScriptReader *reader, const char *line) {
    for (int level = 0; *line && level < reader->depth; level++) {
        buffer_text(&reader->text, language_find(reader->script->language, "indent"));
    }
    BUFFER_JOIN(&reader->text, line, *line ? "\n" : "");
}

/* ---- Types and locals ---- */

const char *script_type(const Script *script, const char *type) {
    const char *key = arena_format(script->arena, "type.%s", type);
    return language_find(script->language, key) ? FILL(script->language, key, "") : type;
}

const char *script_read_type(ScriptReader *reader) {
    return script_accept(reader, ":") ? script_take(reader)->text : "void";
}

static ScriptLocal declare(ScriptReader *reader, ScriptToken *name, const char *type) {
    Arena *arena = reader->script->arena;
    const ScriptLocal local = {name,
                               {language_name(reader->script->language, "local", name->text), type,
                                .binding = BINDS_ATOM}};
    *TOOL_PUSH(arena, reader->locals, reader->local_count) = local;
    *TOOL_PUSH(arena, reader->declared, reader->declared_count) = name;
    return local;
}

/* ---- Statements ---- */

/* Each gives whether it always leaves its block. */
static bool statement(ScriptReader *reader);

static bool statements(ScriptReader *reader) {
    const int local_count = reader->local_count;
    bool leaves = false;
    script_expect(reader, "{");
    while (script_goes_on(reader, "}")) {
        const Cut cut = cut_here(reader);
        const bool is_dead = leaves;
        leaves |= statement(reader);
        if (is_dead) {
            cut_off(reader, cut);
        }
    }
    reader->local_count = local_count;
    return leaves;
}

static bool block(ScriptReader *reader) {
    const size_t length = reader->text.length;
    reader->depth++;
    const bool leaves = statements(reader);
    if (reader->text.length == length) {
        WRITE(reader, "nothing", "");
    }
    reader->depth--;
    return leaves;
}

static void dead_block(ScriptReader *reader) {
    const Cut cut = cut_here(reader);
    statements(reader);
    cut_off(reader, cut);
}

static void let(ScriptReader *reader) {
    const Cut cut = cut_here(reader);
    ScriptToken *name = script_take(reader);
    const char *type = script_read_type(reader);
    script_expect(reader, "=");
    Code value = script_expression(reader);
    type = is_type(type, "void") ? value.type : type;
    type = is_type(type, "id") ? "text" : type;
    value = script_coerce(reader, value, type);
    WRITE(reader, name->is_assigned ? "variable" : "let", declare(reader, name, type).code.text,
          script_type(reader->script, type), value.text);
    if (name->is_unread) {
        cut_off(reader, cut);
    }
}

/* A chain of `if` and `else`. */
typedef struct {
    bool is_open;    /* an `if` has been written */
    bool is_settled; /* a branch that is sure to be taken has been written */
    bool leaves;     /* every branch so far does */
} Branches;

static void branch(ScriptReader *reader, Branches *chain, Code condition, Cut before) {
    if (chain->is_settled || (condition.is_constant && condition.number == 0)) {
        cut_off(reader, before);
        dead_block(reader);
        return;
    }
    chain->is_settled = condition.is_constant;
    if (condition.is_constant && !chain->is_open) {
        chain->leaves = statements(reader);
        return;
    }
    const char *further = condition.is_constant ? "else" : "else_if";
    WRITE(reader, chain->is_open ? further : "if", condition.text);
    chain->is_open = true;
    chain->leaves &= block(reader);
}

static bool conditional(ScriptReader *reader) {
    Branches chain = {.leaves = true};
    bool has_condition = true;
    do {
        const Cut before = cut_here(reader);
        const Code condition = has_condition ? script_expression(reader)
                                             : script_constant(reader->script, "bool", true);
        branch(reader, &chain, script_coerce(reader, condition, "bool"), before);
        if (!has_condition || !script_accept(reader, "else")) {
            break;
        }
        has_condition = script_accept(reader, "if");
    } while (true);
    if (chain.is_open) {
        WRITE(reader, "end", "");
    }
    return chain.is_settled && chain.leaves;
}

/* A loop that is known to run once is only its body, which therefore must not `break`. */
static bool count_up(ScriptReader *reader) {
    const Cut cut = cut_here(reader);
    ScriptToken *name = script_take(reader);
    script_expect(reader, "in");
    const Code first = script_coerce(reader, script_expression(reader), "int");
    script_expect(reader, "..");
    const Code end = script_coerce(reader, script_expression(reader), "int");
    const ScriptLocal counter = declare(reader, name, "int");
    const double count = first.is_constant && end.is_constant ? end.number - first.number : 2;
    bool leaves = false;
    if (count > 1) {
        WRITE(reader, "for", counter.code.text, first.text, end.text);
        block(reader);
        WRITE(reader, "end", "");
    } else if (count == 1) {
        cut_off(reader, cut);
        reader->locals[reader->local_count - 1].code =
            script_constant(reader->script, "int", first.number);
        leaves = statements(reader);
    } else {
        cut_off(reader, cut);
        dead_block(reader);
    }
    reader->local_count--;
    return leaves;
}

static void repeat(ScriptReader *reader) {
    WRITE(reader, "while", script_coerce(reader, script_expression(reader), "bool").text);
    block(reader);
    WRITE(reader, "end", "");
}

static void leave_function(ScriptReader *reader) {
    if (is_type(reader->result, "void")) {
        WRITE(reader, "statement", "return");
    } else {
        WRITE(reader, "return",
              script_coerce(reader, script_expression(reader), reader->result).text);
    }
}

static bool put_inline(ScriptReader *reader, const ScriptDeclaration *declaration) {
    script_take(reader);
    script_expect(reader, "(");
    script_expect(reader, ")");
    ScriptToken *after = reader->next;
    reader->next = declaration->name + 1;
    const bool leaves = statements(reader);
    reader->next = after;
    return leaves;
}

static void assign_or_call(ScriptReader *reader) {
    const Cut cut = cut_here(reader);
    const bool is_call = strcmp(reader->next[1].text, "(") == 0;
    ScriptToken *local = NULL;
    const Code place = script_place(reader, &local);
    if (is_call) {
        WRITE(reader, "statement", place.text);
        return;
    }
    const char *symbol = script_take(reader)->text;
    Code value = script_expression(reader);
    if (*symbol != '=') {
        script_use(reader, (ScriptUse){.local = local});
        value = script_binary(reader, *symbol == '+' ? "+" : "-", place, value);
    }
    const bool copies =
        is_type(place.type, "id") && language_find(reader->script->language, "copy");
    WRITE(reader, copies ? "copy" : "assign", place.text,
          script_coerce(reader, value, place.type).text);
    if (local && local->is_unread) {
        cut_off(reader, cut);
    }
}

static bool statement(ScriptReader *reader) {
    const int number = names_find(&reader->script->names, span_of(reader->next->text));
    if (reader->next->kind == SCRIPT_NOTE) {
        WRITE(reader, "comment", script_take(reader)->text);
    } else if (number >= 0 && reader->script->declarations[number].kind == DECLARED_INLINE) {
        return put_inline(reader, &reader->script->declarations[number]);
    } else if (script_accept(reader, "if")) {
        return conditional(reader);
    } else if (script_accept(reader, "for")) {
        return count_up(reader);
    } else if (script_accept(reader, "return")) {
        leave_function(reader);
        return true;
    } else if (script_accept(reader, "break")) {
        WRITE(reader, "statement", "break");
        return true;
    } else if (script_accept(reader, "let")) {
        let(reader);
    } else if (script_accept(reader, "while")) {
        repeat(reader);
    } else {
        assign_or_call(reader);
    }
    return false;
}

/* ---- Functions ---- */

/* Gives whether that is what the pass had assumed. */
static bool note_locals(const ScriptReader *reader) {
    ScriptToken *before = ARENA_NEW(reader->script->arena, ScriptToken, reader->declared_count);
    for (int index = 0; index < reader->declared_count; index++) {
        before[index] = *reader->declared[index];
        reader->declared[index]->is_unread = true;
        reader->declared[index]->is_assigned = false;
    }
    for (const ScriptUse *use = reader->uses; use < reader->uses + reader->use_count; use++) {
        if (use->local) {
            use->local->is_unread &= use->assigns;
            use->local->is_assigned |= use->assigns;
        }
    }
    bool is_settled = true;
    for (int index = 0; index < reader->declared_count; index++) {
        is_settled &= before[index].is_unread == reader->declared[index]->is_unread &&
                      before[index].is_assigned == reader->declared[index]->is_assigned;
    }
    return is_settled;
}

static const char *list_parameters(const Script *script, const ScriptDeclaration *function) {
    Buffer list = tool_buffer();
    buffer_text(&list, function->needs_npc ? FILL(script->language, "self_parameter", "") : "");
    for (int index = 0; index < function->parameter_count; index++) {
        const ScriptLocal *parameter = &function->parameters[index];
        if (!parameter->name->is_unread) {
            BUFFER_JOIN(&list, list.length > 0 ? ", " : "",
                        FILL(script->language, "parameter", parameter->code.text,
                             script_type(script, parameter->code.type)));
        }
    }
    buffer_text(&list, list.length > 0 ? "" : FILL(script->language, "no_parameters", ""));
    return buffer_finish(&list, script->arena);
}

static void read_body(ScriptReader *reader, ScriptDeclaration *function) {
    ScriptToken *start = reader->next;
    do {
        reader->next = start;
        reader->declared_count = function->parameter_count;
        cut_off(reader, (Cut){0});
        block(reader);
    } while (!reader->script->fault && !note_locals(reader));
    for (const ScriptUse *use = reader->uses; use < reader->uses + reader->use_count; use++) {
        function->needs_npc |= use->declaration && use->declaration->needs_npc;
    }
}

void script_function(ScriptReader *reader, ScriptDeclaration *function) {
    const Script *script = reader->script;
    script_expect(reader, "(");
    while (script_goes_on(reader, ")")) {
        ScriptToken *name = script_take(reader);
        *TOOL_PUSH(script->arena, function->parameters, function->parameter_count) =
            declare(reader, name, script_read_type(reader));
    }
    reader->result = script_read_type(reader);
    function->code = (Code){FILL(script->language, "function.name",
                                 language_name(script->language, "function", function->name->text)),
                            reader->result, .binding = BINDS_ATOM};
    function->needs_npc = function->kind == DECLARED_METHOD;
    const char *key = arena_format(script->arena, "fn.%s", function->name->text);
    if (function->kind != DECLARED_FN || language_find(script->language, key)) {
        function->template = key;
        return;
    }
    read_body(reader, function);
    const char *head =
        FILL(script->language, function->needs_npc ? "method" : "function", function->code.text,
             list_parameters(script, function), script_type(script, reader->result));
    const char *end = language_find(script->language, "end");
    function->definition = arena_format(script->arena, "%s\n%s%s%s", head,
                                        buffer_string(&reader->text), end, *end ? "\n" : "");
}
