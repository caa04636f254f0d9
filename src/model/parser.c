/* Parses an expression by precedence climbing. parse_from reads one operand, and then, for as long
 * as the next operator binds at least as tightly as it was asked for, reads that operator's right
 * side by calling itself one level tighter (or at the same level, for ^ and `implies`, which group
 * to the right). Depth is limited here, since every later walk over the tree recurses.
 *
 * Functions, curves, nodes and intents are looked up as they are read. Other names may be declared
 * later, so they are left to checker.c, as EXPRESSION_INPUT with a `name` and no `reference`.
 * A syntax error is reported once, and gives NULL. */
#include "model/builtins.h"
#include "model/loader.h"

typedef struct {
    Loader *loader;
    Lexer lexer;
    Grammar grammar;
    int nesting, depth;
    bool faulty; /* after an error that does not stop the parse */
} Parser;

typedef enum {
    BINDS_NOTHING,
    BINDS_IMPLIES,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
} Precedence;

bool expression_has_unary_function(const char *name) {
    const Builtin *function = builtin_find(span_of(name));
    return function && (function->arity == 1 || function->arity == BUILTIN_TAKES_NAME);
}

Expression *expression_create(Loader *loader, ExpressionKind kind, Span text, Place place) {
    Expression *expression = ARENA_NEW(loader->arena, Expression, 1);
    if (expression) {
        *expression = (Expression){.kind = kind,
                                   .id = loader->model->expression_count++,
                                   .reference = -1,
                                   .text = text,
                                   .place = place};
    }
    return expression;
}

static Span text_since(const Parser *parser, const char *start) {
    return (Span){start, (size_t)(parser->lexer.previous_end - start)};
}

static Expression *unexpected(const Parser *parser, const char *expected) {
    const Token *token = &parser->lexer.token;
    Diagnostics *diagnostics = parser->loader->diagnostics;
    if (token->kind == TOKEN_END) {
        report(diagnostics, token->place, "expected %s, but the expression ends", expected);
    } else if (token->kind != TOKEN_ERROR) {
        report(diagnostics, token->place, "expected %s, not \"%.*s\"", expected,
               SPAN_ARGUMENTS(token->text));
    }
    return NULL;
}

static bool accept(Parser *parser, TokenKind kind) {
    const bool found = parser->lexer.token.kind == kind;
    if (found) {
        lexer_advance(&parser->lexer);
    }
    return found;
}

static bool add_operand(Parser *parser, Expression *expression, Expression *operand) {
    Expression **entry =
        operand ? ARENA_PUSH(parser->loader->arena, expression->operands, expression->operand_count)
                : NULL;
    if (entry) {
        *entry = operand;
    }
    return entry != NULL;
}

static Expression *parse_from(Parser *parser, Precedence weakest);

static Expression *parse_nested(Parser *parser) {
    if (parser->nesting == LIMIT_NESTING) {
        report(parser->loader->diagnostics, parser->lexer.token.place,
               "parentheses nest deeper than the limit of %d", LIMIT_NESTING);
        return NULL;
    }
    parser->nesting++;
    Expression *expression = parse_from(parser, BINDS_IMPLIES);
    parser->nesting--;
    return expression;
}

static int find_reference(Parser *parser, ExpressionKind kind, const Token *token) {
    Loader *loader = parser->loader;
    const Model *model = loader->model;
    if (kind != EXPRESSION_COUNT && kind != EXPRESSION_PROPOSED) {
        return loader_find_node(loader, token->name, token->place);
    }
    const bool counts = kind == EXPRESSION_COUNT;
    const Names *names = counts ? &model->input_names : &model->intent_names;
    return loader_find_living(loader, names, token->name, counts ? "input" : "intent", token->place,
                              counts ? loader->lost_symbols : loader->lost_intents);
}

typedef struct {
    int *nodes;
    int count;
    Arena *arena;
} NodeList;

static void list_node(void *context, int node) {
    NodeList *list = context;
    int *entry = ARENA_PUSH(list->arena, list->nodes, list->count);
    if (entry) {
        *entry = node;
    }
}

static void note_written(Loader *loader, Expression *expression) {
    Model *model = loader->model;
    Expression **entry =
        expression ? ARENA_PUSH(loader->arena, model->written, model->written_count) : NULL;
    if (entry) {
        *entry = expression;
    }
}

/* `running(a/walk) or running(b/walk)`, as a balanced tree, so that it stays shallow. */
static Expression *spell_out(Parser *parser, const Expression *call, const int *nodes, int count) {
    Loader *loader = parser->loader;
    const Node *node = &loader->model->nodes[nodes[0]];
    Buffer text = buffer_make(loader->arena->allocator);
    BUFFER_JOIN(&text, call->name, "(", count > 1 ? node->does : node->name, ")");
    Expression *part = expression_create(loader, count > 1 ? EXPRESSION_OR : call->kind,
                                         span_of(buffer_take(&text, loader->arena)), call->place);
    buffer_release(&text);
    if (part && count == 1) {
        part->reference = nodes[0];
        note_written(loader, part);
        return part;
    }
    const int half = count / 2;
    const bool whole =
        part && add_operand(parser, part, spell_out(parser, call, nodes, half)) &&
        add_operand(parser, part, spell_out(parser, call, nodes + half, count - half));
    return whole ? part : NULL;
}

/* In a value or an invariant, which stands nowhere in the tree, running() and chosen() of a
 * repeated name ask about any node that has it. False if the call is not of that kind. */
static bool ask_of_any(Parser *parser, Expression *call, const Token *token) {
    Loader *loader = parser->loader;
    const NodeQuery query = {.name = token->name, .living = true};
    if (loader->standing || (call->kind != EXPRESSION_RUNNING && call->kind != EXPRESSION_CHOSEN) ||
        model_visit_nodes(loader->model, query, NULL, NULL) < 2) {
        return false;
    }
    if (loader->spelled_out <= LIMIT_NAMESAKES) {
        NodeList list = {.arena = loader->scratch};
        loader->spelled_out += model_visit_nodes(loader->model, query, list_node, &list);
        const Expression *any =
            list.count > 1 ? spell_out(parser, call, list.nodes, list.count) : NULL;
        if (any) {
            call->kind = EXPRESSION_OR;
            call->operands = any->operands;
            call->operand_count = any->operand_count;
        }
        if (loader->spelled_out > LIMIT_NAMESAKES) {
            report(loader->diagnostics, token->place,
                   "repeated names in expressions stand for more than the limit of %d nodes in "
                   "all; ask once, in a value",
                   LIMIT_NAMESAKES);
        }
    }
    parser->faulty |= call->kind != EXPRESSION_OR;
    return true;
}

static bool parse_name_argument(Parser *parser, const Builtin *function, Expression *call) {
    const bool reads_decision = call->kind >= EXPRESSION_CHOSEN && call->kind <= EXPRESSION_SCORE;
    if (reads_decision && parser->grammar != GRAMMAR_INVARIANT) {
        report(parser->loader->diagnostics, call->place,
               "%s() reads the outcome of the decision, so only an invariant can use it",
               function->name);
        parser->faulty = true;
    }
    lexer_advance_to_name(&parser->lexer, ')');
    if (parser->lexer.token.kind != TOKEN_NAME) {
        return unexpected(parser, "a name");
    }
    if (!ask_of_any(parser, call, &parser->lexer.token)) {
        call->reference = find_reference(parser, call->kind, &parser->lexer.token);
        parser->faulty |= call->reference < 0;
    }
    lexer_advance(&parser->lexer);
    return accept(parser, TOKEN_CLOSE) || unexpected(parser, "\")\"");
}

static bool parse_arguments(Parser *parser, Expression *call) {
    lexer_advance(&parser->lexer);
    if (accept(parser, TOKEN_CLOSE)) {
        return true;
    }
    do {
        if (!add_operand(parser, call, parse_nested(parser))) {
            return false;
        }
    } while (accept(parser, TOKEN_COMMA));
    return accept(parser, TOKEN_CLOSE) || unexpected(parser, "\",\" or \")\"");
}

static void report_unknown_function(Loader *loader, const Expression *call) {
    const Names *curves = &loader->model->curve_names;
    const Span name = span_of(call->name);
    if (loader_wants_hints(loader) && name_nearest(curves->names, curves->count, name)) {
        report_unknown(loader->diagnostics, call->place, "curve", name, curves->names,
                       curves->count);
    } else {
        builtin_report_unknown(name, call->place, loader->diagnostics);
    }
}

static void check_arity(Parser *parser, const Builtin *function, const Expression *call) {
    const int count = call->operand_count + expression_is_aggregate(call);
    if (function->arity == BUILTIN_TWO_OR_MORE ? count < 2 : count != function->arity) {
        report(parser->loader->diagnostics, call->place, "%s is given %d argument%s; write %s(%s)",
               function->name, count, count == 1 ? "" : "s", function->name, function->usage);
        parser->faulty = true;
    }
}

/* With one argument, `count` is a list's length, and the other names may be those of curves. */
static bool is_aggregate_call(const Parser *parser, const Builtin *function) {
    const Model *model = parser->loader->model;
    const Span first = lexer_peek_argument(&parser->lexer, ',');
    const Span all = lexer_peek_argument(&parser->lexer, ')');
    if (function->kind == EXPRESSION_COUNT_IF) {
        return first.length < all.length && names_find(&model->input_names, all) < 0;
    }
    return first.length < all.length ||
           names_find(&model->curve_names, span_of(function->name)) < 0;
}

static bool parse_aggregate(Parser *parser, const Builtin *function, Expression *call) {
    Model *model = parser->loader->model;
    call->kind = function->kind;
    call->id = model->expression_count;
    model->expression_count += AGGREGATE_IDS;
    model->aggregate_count++;
    lexer_advance_to_name(&parser->lexer, ',');
    if (parser->lexer.token.kind != TOKEN_NAME) {
        return unexpected(parser, "the name of a list");
    }
    const Token list = parser->lexer.token;
    lexer_advance(&parser->lexer);
    while (accept(parser, TOKEN_COMMA)) {
        if (!add_operand(parser, call, parse_nested(parser))) {
            return false;
        }
    }
    check_arity(parser, function, call);
    if (call->operand_count > 0) {
        call->reference = find_reference(parser, EXPRESSION_COUNT, &list);
    }
    parser->faulty |= call->reference < 0;
    return accept(parser, TOKEN_CLOSE) || unexpected(parser, "\",\" or \")\"");
}

static bool parse_call(Parser *parser, Expression *call) {
    Loader *loader = parser->loader;
    const Builtin *aggregate = builtin_find_aggregate(span_of(call->name));
    if (aggregate && is_aggregate_call(parser, aggregate)) {
        return parse_aggregate(parser, aggregate, call);
    }
    const Builtin *function = builtin_find(span_of(call->name));
    if (function && function->arity == BUILTIN_TAKES_NAME) {
        call->kind = function->kind;
        loader->model->has_count |= call->kind == EXPRESSION_COUNT;
        return parse_name_argument(parser, function, call);
    }
    if (!parse_arguments(parser, call)) {
        return false;
    }
    const Builtin curve = {call->name, EXPRESSION_CURVE, 1, "x", NULL};
    const int curve_number = names_find(&loader->model->curve_names, span_of(call->name));
    if (curve_number >= 0 && (!function || call->operand_count == 1)) {
        function = &curve;
        call->reference = curve_number;
    } else if (function && function->kind == EXPRESSION_CALL) {
        call->reference = (int)(function - builtins);
    }
    if (function) {
        call->kind = function->kind;
        check_arity(parser, function, call);
    } else if (!loader->lost_curves) {
        report_unknown_function(loader, call);
    }
    parser->faulty |= !function;
    return true;
}

static ExpressionKind leaf_kind(const Token *token) {
    switch (token->kind) {
    case TOKEN_NAME:
        return EXPRESSION_INPUT;
    case TOKEN_WORD:
        return EXPRESSION_WORD;
    case TOKEN_EACH_FIELD:
        return EXPRESSION_EACH_FIELD;
    case TOKEN_INTENT_FIELD:
        return EXPRESSION_INTENT_FIELD;
    case TOKEN_TARGET_FIELD:
        return name_equals(token->name, span_of("current")) ? EXPRESSION_TARGET_CURRENT
                                                            : EXPRESSION_TARGET_FIELD;
    default:
        return EXPRESSION_NUMBER;
    }
}

static Expression *parse_leaf(Parser *parser) {
    const Token *token = &parser->lexer.token;
    Expression *leaf =
        expression_create(parser->loader, leaf_kind(token), token->text, token->place);
    if (!leaf) {
        return NULL;
    }
    if (leaf->kind == EXPRESSION_NUMBER) {
        leaf->number = token->number;
        leaf->type = token->kind == TOKEN_BOOL ? TYPE_BOOL : TYPE_NUMBER;
    } else {
        leaf->name = arena_copy_text(parser->loader->arena, token->name.start, token->name.length);
        if (!leaf->name) {
            return NULL;
        }
    }
    lexer_advance(&parser->lexer);
    if (leaf->kind == EXPRESSION_INPUT && token->kind == TOKEN_OPEN && !parse_call(parser, leaf)) {
        return NULL;
    }
    leaf->text = text_since(parser, leaf->text.start);
    return leaf;
}

static Expression *parse_prefixed(Parser *parser) {
    const Token *token = &parser->lexer.token;
    const ExpressionKind sign = token->operation;
    const char *start = token->text.start;
    const Place place = token->place;
    lexer_advance(&parser->lexer);
    Expression *operand =
        parse_from(parser, sign == EXPRESSION_NOT ? BINDS_COMPARISON : BINDS_POWER);
    if (!operand || sign == EXPRESSION_ADD) {
        return operand;
    }
    if (sign != EXPRESSION_NOT && operand->kind == EXPRESSION_NUMBER &&
        operand->type == TYPE_NUMBER) {
        operand->number = 0 - operand->number;
        operand->text = text_since(parser, start);
        operand->place = place;
        return operand;
    }
    Expression *result =
        expression_create(parser->loader, sign == EXPRESSION_NOT ? sign : EXPRESSION_NEGATE,
                          text_since(parser, start), place);
    return result && add_operand(parser, result, operand) ? result : NULL;
}

static Expression *parse_operand(Parser *parser) {
    const Token *token = &parser->lexer.token;
    if (token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_INTENT_FIELD) {
        return parse_leaf(parser);
    }
    if (token->kind == TOKEN_OPERATOR &&
        (token->operation == EXPRESSION_NOT || token->operation == EXPRESSION_SUBTRACT ||
         token->operation == EXPRESSION_ADD)) {
        return parse_prefixed(parser);
    }
    if (!accept(parser, TOKEN_OPEN)) {
        return unexpected(parser, "a number or a name");
    }
    Expression *inner = parse_nested(parser);
    return !inner || accept(parser, TOKEN_CLOSE) ? inner : unexpected(parser, "\")\"");
}

static Precedence precedence_of(const Token *token) {
    switch (token->kind == TOKEN_OPERATOR ? token->operation : EXPRESSION_NOT) {
    case EXPRESSION_NOT:
        return BINDS_NOTHING;
    case EXPRESSION_IMPLIES:
        return BINDS_IMPLIES;
    case EXPRESSION_OR:
        return BINDS_OR;
    case EXPRESSION_AND:
        return BINDS_AND;
    case EXPRESSION_ADD:
    case EXPRESSION_SUBTRACT:
        return BINDS_SUM;
    case EXPRESSION_MULTIPLY:
    case EXPRESSION_DIVIDE:
        return BINDS_PRODUCT;
    case EXPRESSION_POWER:
        return BINDS_POWER;
    default:
        return BINDS_COMPARISON;
    }
}

static bool refuse_chain(Parser *parser, const Expression *first) {
    const Place place = parser->lexer.token.place;
    const char *rest = parser->lexer.token.text.start;
    lexer_advance(&parser->lexer);
    if (parse_from(parser, BINDS_SUM)) {
        const Span second = text_since(parser, rest);
        const char *space = rest[-1] == ' ' ? " " : "";
        report(parser->loader->diagnostics, place,
               "comparisons do not chain; write \"%.*s and %.*s%s%.*s\"",
               SPAN_ARGUMENTS(first->text), SPAN_ARGUMENTS(first->operands[1]->text), space,
               SPAN_ARGUMENTS(second));
    }
    return false;
}

/* Reads an operator and what follows it into `result`, which has its left operand. */
static bool parse_right(Parser *parser, Expression *result) {
    const Precedence precedence = precedence_of(&parser->lexer.token);
    if (precedence == BINDS_IMPLIES && parser->grammar == GRAMMAR_PLAIN) {
        report(parser->loader->diagnostics, parser->lexer.token.place,
               "\"implies\" is only for invariants and assumptions; write \"not a or b\"");
        parser->faulty = true;
    }
    lexer_advance(&parser->lexer);
    const bool right_associative = precedence == BINDS_POWER || precedence == BINDS_IMPLIES;
    if (!add_operand(parser, result,
                     parse_from(parser, right_associative ? precedence : precedence + 1))) {
        return false;
    }
    result->text = text_since(parser, result->text.start);
    return precedence != BINDS_COMPARISON ||
           precedence_of(&parser->lexer.token) != BINDS_COMPARISON || refuse_chain(parser, result);
}

static Expression *parse_from(Parser *parser, Precedence weakest) {
    const Token *token = &parser->lexer.token;
    const Span start = token->text;
    const Place place = token->place;
    if (parser->depth == LIMIT_EXPRESSION_DEPTH) {
        loader_report_depth(parser->loader, place);
        return NULL;
    }
    parser->depth++;
    Expression *left = parse_operand(parser);
    for (int length = 1; left && precedence_of(token) >= weakest; length++) {
        if (length == LIMIT_EXPRESSION_DEPTH) {
            loader_report_depth(parser->loader, place);
            return NULL;
        }
        Expression *result = expression_create(parser->loader, token->operation, start, place);
        const bool parsed =
            result && add_operand(parser, result, left) && parse_right(parser, result);
        left = parsed ? result : NULL;
    }
    parser->depth--;
    return left;
}

static Expression *make_constant(Loader *loader, const Json *json) {
    const NumberText number = number_shortest(json->number);
    const char *text = json->number != 0 ? "true" : "false";
    if (json->kind == JSON_NUMBER) {
        text = arena_copy_text(loader->arena, number.text, strlen(number.text));
    }
    Expression *constant =
        text ? expression_create(loader, EXPRESSION_NUMBER, span_of(text), json_place(json)) : NULL;
    if (constant) {
        constant->number = json->number;
        constant->type = json->kind == JSON_NUMBER ? TYPE_NUMBER : TYPE_BOOL;
    }
    return constant;
}

Expression *expression_parse(Loader *loader, const Json *json, Grammar grammar) {
    if (!json) {
        return NULL;
    }
    if (json->kind == JSON_NUMBER || json->kind == JSON_BOOL) {
        return make_constant(loader, json);
    }
    if (json->kind != JSON_STRING) {
        report(loader->diagnostics, json_place(json), "%s%s an expression in quotes, not %s",
               json->key ? json->key : "expected", json->key ? " must be" : "",
               json_kind_name(json->kind));
        return NULL;
    }
    Parser parser = {.loader = loader, .grammar = grammar};
    lexer_start(&parser.lexer, json, loader->diagnostics);
    Expression *expression = parse_from(&parser, BINDS_IMPLIES);
    if (expression && parser.lexer.token.kind != TOKEN_END) {
        return unexpected(&parser, "an operator");
    }
    note_written(loader, expression);
    return parser.faulty ? NULL : expression;
}
