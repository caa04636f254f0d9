/* Translates an expression as it reads it, by precedence climbing. It works out what is constant,
 * checks the types, and puts in only the parentheses that some language needs or warns of. */
#include "export/script.h"

#include "base/number.h"

static const struct {
    const char *symbol;
    Binding binding;
} operators[] = {{"or", BINDS_OR},         {"and", BINDS_AND},       {"==", BINDS_COMPARISON},
                 {"!=", BINDS_COMPARISON}, {"<", BINDS_COMPARISON},  {"<=", BINDS_COMPARISON},
                 {">", BINDS_COMPARISON},  {">=", BINDS_COMPARISON}, {"+", BINDS_SUM},
                 {"-", BINDS_SUM},         {"*", BINDS_PRODUCT},     {"/", BINDS_PRODUCT},
                 {"%", BINDS_PRODUCT}};

/* BINDS_CHOICE for anything else. */
static Binding binding_of(const char *symbol) {
    for (int index = 0; index < COUNT_OF(operators); index++) {
        if (strcmp(symbol, operators[index].symbol) == 0) {
            return operators[index].binding;
        }
    }
    return BINDS_CHOICE;
}

void script_use(ScriptReader *reader, ScriptUse use) {
    *TOOL_PUSH(reader->script->arena, reader->uses, reader->use_count) = use;
}

/* Forgets the uses from `first` up to `end`. */
static void forget_uses(ScriptReader *reader, int first, int end) {
    for (int index = first; index < end; index++) {
        reader->uses[index] = (ScriptUse){0};
    }
}

static Code filled(const char *text, const char *type) {
    return (Code){text, type, .binding = code_is_atom(text) ? BINDS_ATOM : BINDS_CHOICE};
}

Code script_constant(const Script *script, const char *type, double number) {
    const char *text = number != 0 ? "true" : "false";
    if (is_type(type, "num")) {
        text = language_number(script->language, number);
    } else if (is_type(type, "int")) {
        text = arena_format(script->arena, "%.0f", number);
    }
    return (Code){text, type, BINDS_ATOM, true, .number = number};
}

Code script_coerce(ScriptReader *reader, Code code, const char *type) {
    if (is_type(code.type, "int") && is_type(type, "num")) {
        return code.is_constant ? script_constant(reader->script, type, code.number)
                                : filled(FILL(reader->script->language, "num", code.text), type);
    }
    if (!is_type(code.type, type) && !is_type(code.type, "any") && !is_type(type, "any") &&
        !(is_text(code.type) && is_text(type))) {
        script_fail(reader, type);
    }
    return code;
}

/* ---- Operators ---- */

static const char *operand(const ScriptReader *reader, Code code, Binding least) {
    return code.binding >= least ? code.text
                                 : arena_format(reader->script->arena, "(%s)", code.text);
}

static double fold(const char *symbol, double left, double right) {
    const bool or_equal = symbol[1] == '=' && left == right;
    switch (symbol[0]) {
    case '=':
        return left == right;
    case '!':
        return left != right;
    case '<':
        return left < right || or_equal;
    case '>':
        return left > right || or_equal;
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    default:
        return fmod(left, right);
    }
}

static Code join(const ScriptReader *reader, const char *symbol, Code left, Code right,
                 const char *type) {
    const Binding binding = binding_of(symbol);
    const char *spelled = language_find(reader->script->language, symbol);
    Binding first = binding, second = binding + 1;
    if (binding == BINDS_COMPARISON) {
        first = second;
    } else if (binding <= BINDS_AND) {
        first = left.binding == binding ? binding : BINDS_NOT;
        second = right.binding == binding ? binding : BINDS_NOT;
    }
    return (Code){arena_format(reader->script->arena, "%s %s %s", operand(reader, left, first),
                               spelled ? spelled : symbol, operand(reader, right, second)),
                  type, .binding = binding};
}

static Code compare_texts(const ScriptReader *reader, const char *symbol, Code left, Code right) {
    const char *key = arena_format(reader->script->arena, "text%s", symbol);
    return language_find(reader->script->language, key)
               ? (Code){FILL(reader->script->language, key, left.text, right.text), "bool",
                        .binding = BINDS_COMPARISON}
               : join(reader, symbol, left, right, "bool");
}

static bool is_int_zero(Code code) {
    return code.is_constant && is_type(code.type, "int") && code.number == 0;
}

Code script_binary(ScriptReader *reader, const char *symbol, Code left, Code right) {
    if (is_text(left.type)) {
        return compare_texts(reader, symbol, left, script_coerce(reader, right, "text"));
    }
    const bool is_num = is_type(left.type, "num") || is_type(right.type, "num") || *symbol == '/';
    const char *operands = is_num ? "num" : left.type;
    const char *type = binding_of(symbol) == BINDS_COMPARISON ? "bool" : operands;
    left = script_coerce(reader, left, operands);
    right = script_coerce(reader, right, operands);
    if (left.is_constant && right.is_constant) {
        return script_constant(reader->script, type, fold(symbol, left.number, right.number));
    }
    if (*symbol == '+' && (is_int_zero(left) || is_int_zero(right))) {
        return is_int_zero(left) ? right : left;
    }
    Code joined = join(reader, symbol, left, right, type);
    if (*symbol == '=' || *symbol == '!') {
        joined.opposite = join(reader, *symbol == '=' ? "!=" : "==", left, right, type).text;
    }
    return joined;
}

static Code logic(ScriptReader *reader, const char *symbol, Code left, Code right) {
    const double settles = *symbol == 'o';
    left = script_coerce(reader, left, "bool");
    right = script_coerce(reader, right, "bool");
    if (left.is_constant) {
        return left.number == settles ? left : right;
    }
    if (right.is_constant) {
        return right.number == settles ? right : left;
    }
    return join(reader, symbol, left, right, "bool");
}

/* ---- Names ---- */

static Code call(ScriptReader *reader, ScriptDeclaration *function) {
    enum { MOST_ARGUMENTS = 9 };
    const Language *language = reader->script->language;
    const char *arguments[MOST_ARGUMENTS] = {0};
    Buffer joined = tool_buffer();
    /* A function that calls itself is taken to need the NPC, since that is not known yet. */
    function->needs_npc |= !function->is_finished;
    buffer_text(&joined, function->needs_npc ? language_find(language, "self") : "");
    script_expect(reader, "(");
    for (int index = 0; index < function->parameter_count; index++) {
        const ScriptLocal *parameter = &function->parameters[index];
        const int first_use = reader->use_count;
        arguments[index] =
            script_coerce(reader, script_expression(reader), parameter->code.type).text;
        if (parameter->name->is_unread) {
            forget_uses(reader, first_use, reader->use_count);
        } else {
            BUFFER_JOIN(&joined, joined.length > 0 ? ", " : "", arguments[index]);
        }
        script_accept(reader, ",");
    }
    script_expect(reader, ")");
    const char *list = buffer_finish(&joined, language->arena);
    const char *text = function->template
                           ? language_fill(language, function->template, arguments)
                           : arena_format(language->arena, "%s(%s)", function->code.text, list);
    return strcmp(text, "true") == 0 ? script_constant(reader->script, "bool", true)
                                     : filled(text, function->code.type);
}

static Code item(ScriptReader *reader, ScriptDeclaration *array) {
    const int first_use = reader->use_count;
    const Code index = script_coerce(reader, script_expression(reader), "int");
    script_expect(reader, "]");
    const bool is_single = array->size <= 1;
    if (is_single) {
        forget_uses(reader, first_use, reader->use_count);
    }
    if (array->kind == DECLARED_LIST &&
        (is_single || (index.is_constant && index.number >= 0 && index.number < array->size))) {
        forget_uses(reader, first_use - 1, reader->use_count);
        return array->items[is_single ? 0 : (int)index.number];
    }
    return is_single
               ? array->code
               : (Code){arena_format(reader->script->arena, "%s[%s]", array->code.text, index.text),
                        array->code.type, .binding = BINDS_ATOM};
}

static Code named(ScriptReader *reader, ScriptToken **assigned) {
    const char *name = script_take(reader)->text;
    for (int index = reader->local_count - 1; index >= 0; index--) {
        const ScriptLocal *local = &reader->locals[index];
        if (strcmp(local->name->text, name) == 0) {
            script_use(reader, (ScriptUse){.local = local->name, .assigns = assigned != NULL});
            if (assigned) {
                *assigned = local->name;
            }
            return local->code;
        }
    }
    ScriptDeclaration *declaration = script_find(reader->script, name);
    if (!declaration) {
        script_fail(reader, "a known name");
        return filled("", "any");
    }
    script_use(reader, (ScriptUse){.declaration = declaration});
    if (declaration->kind >= DECLARED_FN) {
        return call(reader, declaration);
    }
    return script_accept(reader, "[") ? item(reader, declaration) : declaration->code;
}

Code script_place(ScriptReader *reader, ScriptToken **local) {
    *local = NULL;
    return named(reader, local);
}

/* ---- Grammar ---- */

static Code literal(ScriptReader *reader) {
    const ScriptToken *token = script_take(reader);
    double number = 0;
    if (token->kind == SCRIPT_TEXT) {
        return (Code){language_string(reader->script->language, token->text), "text",
                      .binding = BINDS_ATOM};
    }
    if (token->kind == SCRIPT_NATIVE) {
        return (Code){token->text, "any", .binding = BINDS_ATOM};
    }
    if (token->kind != SCRIPT_NUMBER || !number_parse(span_of(token->text), &number)) {
        script_fail(reader, "a value");
    }
    return script_constant(reader->script, strpbrk(token->text, ".e") ? "num" : "int", number);
}

static Code primary(ScriptReader *reader) {
    if (script_accept(reader, "(")) {
        const Code inner = script_expression(reader);
        script_expect(reader, ")");
        return inner;
    }
    if (script_accept(reader, "-")) {
        const Code inner = primary(reader);
        return inner.is_constant ? script_constant(reader->script, inner.type, 0 - inner.number)
                                 : (Code){arena_format(reader->script->arena, "-%s",
                                                       operand(reader, inner, BINDS_ATOM)),
                                          inner.type, .binding = BINDS_PRODUCT};
    }
    if (script_is_at(reader, "true") || script_is_at(reader, "false")) {
        return script_constant(reader->script, "bool", *script_take(reader)->text == 't');
    }
    if (reader->next->kind == SCRIPT_NAME && reader->next[1].kind == SCRIPT_NATIVE) {
        const char *type = script_take(reader)->text;
        return (Code){script_take(reader)->text, type, .binding = BINDS_ATOM};
    }
    return reader->next->kind == SCRIPT_NAME ? named(reader, NULL) : literal(reader);
}

static Code climb(ScriptReader *reader, Binding least);

static Code negation(ScriptReader *reader) {
    const Code inner = script_coerce(reader, climb(reader, BINDS_NOT), "bool");
    if (inner.opposite) {
        return (Code){inner.opposite, "bool", inner.binding, .opposite = inner.text};
    }
    return inner.is_constant
               ? script_constant(reader->script, "bool", inner.number == 0)
               : (Code){FILL(reader->script->language, "not", operand(reader, inner, BINDS_ATOM)),
                        "bool", .binding = BINDS_NOT};
}

static Code climb(ScriptReader *reader, Binding least) {
    const int first_use = reader->use_count;
    Code left = script_accept(reader, "not") ? negation(reader) : primary(reader);
    while (script_is_at(reader, reader->next->text) && binding_of(reader->next->text) >= least) {
        const char *symbol = script_take(reader)->text;
        const Binding binding = binding_of(symbol);
        const Code right = climb(reader, binding + 1);
        left = binding <= BINDS_AND ? logic(reader, symbol, left, right)
                                    : script_binary(reader, symbol, left, right);
        if (left.is_constant) {
            forget_uses(reader, first_use, reader->use_count);
        }
    }
    return left;
}

/* Lua has no choice between truths, so there is none here. */
Code script_expression(ScriptReader *reader) {
    const Code condition = climb(reader, BINDS_OR);
    if (!script_accept(reader, "?")) {
        return condition;
    }
    const int first_use = reader->use_count;
    Code first = script_expression(reader);
    const int second_use = reader->use_count;
    script_expect(reader, ":");
    Code second = script_expression(reader);
    const char *type = is_type(second.type, "num") ? second.type : first.type;
    first = script_coerce(reader, first, type);
    second = script_coerce(reader, second, type);
    if (is_type(type, "bool") || !is_type(condition.type, "bool")) {
        script_fail(reader, "a choice by a truth, between other values");
    }
    if (condition.is_constant) {
        const bool holds = condition.number != 0;
        forget_uses(reader, holds ? second_use : first_use, holds ? reader->use_count : second_use);
        return holds ? first : second;
    }
    return (Code){FILL(reader->script->language, "choice", operand(reader, condition, BINDS_AND),
                       operand(reader, first, BINDS_NOT), operand(reader, second, BINDS_NOT)),
                  type, .binding = BINDS_CHOICE};
}
