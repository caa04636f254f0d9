#include "suite/givens.h"

#include "explain/explanation.h"

/* The list that a row such as `enemies.orc` is of, or NULL. Either part may hold dots. */
static const Input *list_of_target(const Model *model, Span name) {
    for (size_t length = 0; length < name.length; length++) {
        const int input = name.start[length] == '.'
                              ? names_find(&model->input_names, (Span){name.start, length})
                              : -1;
        if (input >= 0 && model->inputs[input].type == TYPE_LIST) {
            return &model->inputs[input];
        }
    }
    return NULL;
}

/* `distance 12 m`. The name of a field may hold spaces, and the model may have lost it. */
static Given read_field(const Input *list, Span target, Span text, Arena *arena) {
    size_t length = span_find(text, " ");
    const Input *type = NULL;
    for (size_t end = length; end < text.length; end++) {
        const int field =
            text.start[end] == ' ' ? names_find(&list->field_names, (Span){text.start, end}) : -1;
        if (field >= 0) {
            type = &list->fields[field];
            length = end;
        }
    }
    const char *name =
        arena_format(arena, "%.*s.%.*s", SPAN_ARGUMENTS(target), (int)length, text.start);
    return (Given){span_of(name), span_trim(span_skip(text, length)), type};
}

Givens givens_read(const Model *model, ShownRows facts, Arena *arena) {
    Givens givens = {0};
    for (const ShownRow *row = facts.items; row < facts.items + facts.count; row++) {
        const int input = names_find(&model->input_names, row->name);
        const Input *list = input < 0 ? list_of_target(model, row->name) : NULL;
        *TOOL_PUSH(arena, givens.items, givens.count) = (Given){
            row->name, list ? span_of("") : row->remark, input < 0 ? NULL : &model->inputs[input]};
        for (Span rest = row->remark; list && rest.length > 0;) {
            const size_t length = span_find(rest, ", ");
            *TOOL_PUSH(arena, givens.items, givens.count) =
                read_field(list, row->name, (Span){rest.start, length}, arena);
            rest = span_skip(rest, length < rest.length ? length + strlen(", ") : length);
        }
    }
    return givens;
}

bool given_is_default(const Given *given) {
    if (!given->type || !given->type->has_default) {
        return false;
    }
    Buffer text = tool_buffer();
    fact_append_value(given->type, given->type->default_value, &text);
    const bool is_default = span_equals(given->value, (Span){text.bytes, text.length});
    buffer_release(&text);
    return is_default;
}

static bool blocks_equal(Pieces old, Pieces new) {
    bool equal = old.count == new.count;
    for (int line = 0; equal && line < old.count; line++) {
        equal = span_equals(old.items[line], new.items[line]);
    }
    return equal;
}

static bool is_of_facts(ShownRows rows) {
    return rows.count > 0 && rows.items->kind == SHOWN_FACT;
}

static bool table_only_adds_defaults(const Model *model, Pieces old_block, Pieces new_block,
                                     Arena *arena) {
    const ShownRows old_rows = block_rows(old_block, arena);
    const ShownRows new_rows = block_rows(new_block, arena);
    if (!is_of_facts(old_rows) || !is_of_facts(new_rows)) {
        return false;
    }
    const Givens old = givens_read(model, old_rows, arena);
    const Givens new = givens_read(model, new_rows, arena);
    int matched = 0;
    for (const Given *given = new.items; given < new.items + new.count; given++) {
        if (matched < old.count && span_equals(given->name, old.items[matched].name) &&
            span_equals(given->value, old.items[matched].value)) {
            matched++;
        } else if (!given_is_default(given)) {
            return false;
        }
    }
    return matched == old.count && new.count > old.count;
}

bool only_adds_defaults(const Model *model, Span expected, Span actual, Arena *arena) {
    const Section old = section_read(expected, arena);
    const Section new = section_read(actual, arena);
    bool fits = old.count == new.count;
    for (int block = 0; fits && block < old.count; block++) {
        fits = blocks_equal(old.blocks[block], new.blocks[block]) ||
               table_only_adds_defaults(model, old.blocks[block], new.blocks[block], arena);
    }
    return fits;
}
