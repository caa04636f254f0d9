/* Translates a script's declarations, and puts those that are used in the language's frame.
 *
 * The frame is the text of the whole file, with the public interface in the language's own idiom.
 * In it, `@{expression}` is an expression of the script, and a line that starts with `?NAME` or
 * `?!NAME` is kept only if that constant is true, or false. The variables `${constants}`,
 * `${state}`, `${scratch}` and `${functions}` are the declarations. */
#include "export/script.h"

static const char *const keywords[DECLARED_KINDS] = {
    "const", "list", "table", "state", "scratch", "fn", "inline", "extern", "method"};

/* ---- Declarations ---- */

static const char *constant_name(const Script *script, const ScriptDeclaration *declaration) {
    return FILL(script->language, "constant.name", declaration->name->text);
}

/* Only a finite number is worth a name in the output. */
static void read_constant(ScriptReader *reader, ScriptDeclaration *constant) {
    const Script *script = reader->script;
    script_expect(reader, "=");
    Code *code = &constant->code;
    *code = script_expression(reader);
    if (code->is_constant && !is_type(code->type, "bool") && code->number - code->number == 0) {
        *code = script_constant(script, code->type, code->number);
        reader->use_count = 0;
        const char *name = constant_name(script, constant);
        constant->definition =
            FILL(script->language, "constant", name, script_type(script, code->type), code->text);
        code->text = FILL(script->language, "constant.use", name, code->text);
    }
}

static Code zero_of(const Script *script, const char *type) {
    if (is_type(type, "bool") || is_type(type, "int") || is_type(type, "num")) {
        return script_constant(script, type, 0);
    }
    return (Code){is_text(type) ? "\"\"" : language_find(script->language, "null"), type,
                  .binding = BINDS_ATOM};
}

static const char *fill_for_type(const Script *script, const char *key, const char *type,
                                 const char *const *arguments) {
    const char *special = arena_format(script->arena, "%s.%s", key, type);
    return language_fill(script->language, language_find(script->language, special) ? special : key,
                         arguments);
}

static void begin_list(ScriptReader *reader, ScriptDeclaration *list) {
    const Script *script = reader->script;
    list->code = (Code){FILL(script->language, "list.name", constant_name(script, list)),
                        script_read_type(reader), .binding = BINDS_ATOM};
}

static void end_list(ScriptReader *reader, ScriptDeclaration *list, const char *key) {
    const char *const parts[] = {list->code.text, script_type(reader->script, list->code.type),
                                 buffer_string(&reader->text)};
    list->definition = fill_for_type(reader->script, key, list->code.type, parts);
}

/* A list of one item is never printed, but stands for that item. An empty one stands for a zero. */
static void read_list(ScriptReader *reader, ScriptDeclaration *list) {
    enum { LINE = 88 };
    const Script *script = reader->script;
    begin_list(reader, list);
    script_expect(reader, "=");
    script_expect(reader, "[");
    for (size_t line_start = 0; script_goes_on(reader, "]");) {
        const Code item = script_coerce(reader, script_expression(reader), list->code.type);
        const bool wraps = reader->text.length + strlen(item.text) > line_start + LINE;
        line_start = wraps ? reader->text.length : line_start;
        BUFFER_JOIN(&reader->text, list->size == 0 ? "" : wraps ? ",\n" : ", ", item.text);
        *TOOL_PUSH(script->arena, list->items, list->size) = item;
    }
    if (list->size == 0) {
        *TOOL_PUSH(script->arena, list->items, list->size) = zero_of(script, list->code.type);
    }
    end_list(reader, list, "list");
}

static int read_size(ScriptReader *reader) {
    if (!script_accept(reader, "[")) {
        return 1;
    }
    const int size = (int)script_expression(reader).number;
    script_expect(reader, "]");
    reader->use_count = 0;
    return size;
}

/* Each row ends with a comment. */
static void read_table(ScriptReader *reader, ScriptDeclaration *table) {
    const Script *script = reader->script;
    begin_list(reader, table);
    table->size = read_size(reader);
    script_expect(reader, "=");
    script_expect(reader, "[");
    while (script_goes_on(reader, "]")) {
        Buffer row = tool_buffer();
        for (int column = 0; column < table->size; column++) {
            BUFFER_JOIN(&row, column > 0 ? ", " : "", script_expression(reader).text);
            script_expect(reader, ",");
        }
        BUFFER_JOIN(&reader->text, reader->text.length > 0 ? "\n" : "",
                    FILL(script->language, "table.row", buffer_finish(&row, script->arena)), " ",
                    FILL(script->language, "comment", script_take(reader)->text));
    }
    end_list(reader, table, language_find(script->language, "table") ? "table" : "list");
}

static void read_variable(ScriptReader *reader, ScriptDeclaration *variable) {
    const Script *script = reader->script;
    const bool is_shared =
        variable->kind == DECLARED_SCRATCH && language_find(script->language, "scratch.name");
    const char *storage = is_shared ? "scratch" : "state";
    const char *name = language_name(script->language, "local", variable->name->text);
    const char *type = script_read_type(reader);
    variable->needs_npc = !is_shared;
    variable->size = read_size(reader);
    variable->code =
        (Code){FILL(script->language, arena_format(script->arena, "%s.name", storage), name), type,
               .binding = BINDS_ATOM};
    const char *size = arena_format(script->arena, "%d", variable->size);
    const char *zero = zero_of(script, type).text, *spelled = script_type(script, type);
    if (variable->size > 1) {
        zero = fill_for_type(script, "zeros", type, (const char *const[]){size, zero, spelled});
    }
    variable->definition = fill_for_type(
        script, arena_format(script->arena, "%s%s", storage, variable->size > 1 ? ".array" : ""),
        type, (const char *const[]){name, spelled, zero, size});
}

static void translate(Script *script, ScriptDeclaration *declaration) {
    static void (*const readers[DECLARED_KINDS])(ScriptReader *, ScriptDeclaration *) = {
        read_constant,   read_list, read_table,      read_variable,  read_variable,
        script_function, NULL,      script_function, script_function};
    if (declaration->is_begun || !readers[declaration->kind]) {
        return;
    }
    ScriptReader reader = {script, declaration->name + 1, .text = tool_buffer()};
    declaration->is_begun = true;
    readers[declaration->kind](&reader, declaration);
    declaration->is_finished = true;
    declaration->uses = reader.uses;
    declaration->use_count = reader.use_count;
    *TOOL_PUSH(script->arena, script->finished, script->finished_count) = declaration;
    buffer_release(&reader.text);
}

ScriptDeclaration *script_find(Script *script, const char *name) {
    const int number = names_find(&script->names, span_of(name));
    if (number < 0) {
        return NULL;
    }
    translate(script, &script->declarations[number]);
    return &script->declarations[number];
}

static void find_declarations(Script *script, ScriptToken *first) {
    int depth = 0, count = 0;
    for (ScriptToken *token = first; token->kind != SCRIPT_END; token++) {
        if (token->kind == SCRIPT_SYMBOL) {
            depth += (strchr("([{", *token->text) != NULL) - (strchr(")]}", *token->text) != NULL);
        }
        const int kind = depth == 0 && token->kind == SCRIPT_NAME
                             ? name_index(keywords, DECLARED_KINDS, span_of(token->text))
                             : -1;
        if (kind < 0) {
            continue;
        }
        ScriptToken *notes = token++;
        while (notes > first && notes[-1].kind == SCRIPT_NOTE) {
            notes--;
        }
        if (names_find(&script->names, span_of(token->text)) >= 0) {
            script->fault = arena_format(script->arena, "%s is declared twice", token->text);
            return;
        }
        *TOOL_PUSH(script->arena, script->declarations, count) =
            (ScriptDeclaration){(DeclaredKind)kind, notes, .name = token};
        names_add(&script->names, script->arena, token->text);
    }
}

/* ---- The frame ---- */

static void mark_used(const ScriptUse *uses, int count) {
    for (const ScriptUse *use = uses; use < uses + count; use++) {
        if (use->declaration) {
            use->declaration->is_used = true;
        }
    }
}

static Code evaluate(Script *script, Span text, bool is_printed) {
    const char *spaced = arena_format(script->arena, "@ %.*s", SPAN_ARGUMENTS(text));
    ScriptReader reader = {script, .next = script_scan(spaced, script->arena) + 1};
    const Code code = script_expression(&reader);
    mark_used(reader.uses, is_printed ? reader.use_count : 0);
    return code;
}

/* Takes the conditions off the start of the line, and gives whether they all hold. */
static bool keeps_line(Script *script, Span *line) {
    bool holds = true;
    while (span_starts_with(*line, "?")) {
        const size_t start = line->start[1] == '!' ? 2 : 1;
        const Span name = {line->start + start, strcspn(line->start + start, " \n")};
        holds &= (evaluate(script, name, false).number != 0) == (start == 1);
        *line = span_skip(*line, start + name.length + (name.start[name.length] == ' '));
    }
    return holds;
}

static const char *translate_frame(Script *script) {
    Buffer text = tool_buffer();
    for (const char *at = script->language->frame; *at; at = strchr(at, '\n') + 1) {
        Span line = {at, strcspn(at, "\n") + 1};
        if (!keeps_line(script, &line)) {
            continue;
        }
        for (size_t start = 0; (start = span_find(line, "@{")) < line.length;) {
            const Span expression = {line.start + start + 2, strcspn(line.start + start + 2, "}")};
            buffer_append(&text, line.start, start);
            buffer_text(&text, evaluate(script, expression, true).text);
            line = span_skip(line, start + expression.length + 3);
        }
        buffer_append(&text, line.start, line.length);
    }
    return buffer_finish(&text, script->arena);
}

static void define_part(const Script *script, const char *name, DeclaredKind first,
                        DeclaredKind last) {
    Buffer part = tool_buffer();
    for (int index = 0; index < script->finished_count; index++) {
        const ScriptDeclaration *declaration = script->finished[index];
        if (!declaration->is_used || !declaration->definition || !*declaration->definition ||
            declaration->kind < first || declaration->kind > last) {
            continue;
        }
        buffer_text(&part, part.length > 0 ? "\n" : "");
        for (const ScriptToken *note = declaration->notes; note->kind == SCRIPT_NOTE; note++) {
            BUFFER_JOIN(&part, FILL(script->language, "comment", note->text), "\n");
        }
        buffer_text(&part, declaration->definition);
    }
    part.length -= first == DECLARED_FN && part.length > 0;
    language_define(script->language, name, buffer_finish(&part, script->arena));
}

/* From the last that was finished, so that each comes before all that it uses. */
static void spread_use(Script *script) {
    for (int index = script->finished_count - 1; index >= 0; index--) {
        const ScriptDeclaration *declaration = script->finished[index];
        if (!declaration->is_used) {
            continue;
        }
        mark_used(declaration->uses, declaration->use_count);
        if (declaration->template && !language_find(script->language, declaration->template)) {
            script->fault = arena_format(script->arena, "no template %s", declaration->template);
        }
    }
}

/* An empty part leaves a line of spaces, and often two blank lines in a row. */
static void append_tidily(const char *text, Buffer *output) {
    bool follows_blank = false;
    for (; *text; text += strcspn(text, "\n") + 1) {
        const size_t length = strcspn(text, "\n");
        const bool is_blank = strspn(text, " \t") == length;
        if (!is_blank || !follows_blank) {
            buffer_append(output, text, is_blank ? 0 : length);
            buffer_character(output, '\n');
        }
        follows_blank = is_blank;
    }
}

const char *script_translate(const char *text, Language *language, Buffer *output) {
    Script script = {language, language->arena, .names.exact = true};
    find_declarations(&script, script_scan(text, script.arena));
    for (int index = 0; index < script.names.count && !script.fault; index++) {
        translate(&script, &script.declarations[index]);
    }
    const char *frame = script.fault ? "" : translate_frame(&script);
    spread_use(&script);
    define_part(&script, "constants", DECLARED_CONST, DECLARED_TABLE);
    define_part(&script, "state", DECLARED_STATE, DECLARED_STATE);
    define_part(&script, "scratch", DECLARED_SCRATCH, DECLARED_SCRATCH);
    define_part(&script, "functions", DECLARED_FN, DECLARED_FN);
    Buffer file = tool_buffer();
    language_expand(language, frame, NULL, &file);
    append_tidily(buffer_string(&file), output);
    buffer_release(&file);
    return script.fault;
}
