/* Parts of a boundary table. The rows of one boundary are always taken together. */
#include "analyze/boundaries/boundaries.h"

#include "platform/path.h"

typedef struct {
    const Model *model;
    const bool *nodes; /* for each node, whether it is wanted; or NULL, for `text` */
    bool takes_rivals;
    const char *text;
} Selector;

static bool takes_line(const Selector *selector, Topic topic, const char *name) {
    if (!selector->nodes) {
        return text_contains_any_case(name, selector->text);
    }
    return selector->nodes[topic.node] ||
           (selector->takes_rivals && topic.rival >= 0 && selector->nodes[topic.rival]);
}

static bool field_differs(const Input *list, const CaseList *left, const CaseList *right,
                          const char *name) {
    const char *dot = strrchr(name, '.');
    const int field = names_find(&list->field_names, span_of(dot ? dot + 1 : name));
    bool differs = false;
    for (int row = 0; field >= 0 && row < left->count && row < right->count; row++) {
        const int place = row * list->field_names.count + field;
        differs |= left->fields[place] != right->fields[place];
    }
    return differs;
}

/* Whether two rows differ in the input or field that the text names. */
static bool crosses(const Selector *selector, const Case *left, const Case *right) {
    const Model *model = selector->model;
    const int named = names_find(&model->input_names, span_of(selector->text));
    bool differs = named >= 0 && left->inputs[named] != right->inputs[named];
    for (int input = 0; input < model->input_names.count; input++) {
        differs |= field_differs(&model->inputs[input], &left->lists[input], &right->lists[input],
                                 selector->text);
    }
    return differs;
}

static Boundaries select_lines(const Boundaries *all, Selector selector, Arena *arena) {
    Boundaries some = {all->usual, .bounds = all->bounds, .shortfall = all->shortfall};
    for (int first = 0, end = 0; first < all->row_count; first = end) {
        bool is_taken = false;
        for (; end < all->row_count && all->rows[end].boundary == all->rows[first].boundary;
             end++) {
            const BoundaryRow *row = &all->rows[end];
            is_taken |=
                takes_line(&selector, row->topic, row->snapshot.name) ||
                (!selector.nodes && crosses(&selector, &row->snapshot, &all->rows[first].snapshot));
        }
        for (int index = first; is_taken && index < end; index++) {
            *TOOL_PUSH(arena, some.rows, some.row_count) = all->rows[index];
        }
    }
    for (int index = 0; index < all->unreached_count; index++) {
        if (takes_line(&selector, all->unreached[index].topic, all->unreached[index].name)) {
            *TOOL_PUSH(arena, some.unreached, some.unreached_count) = all->unreached[index];
        }
    }
    return some;
}

Boundaries boundaries_of_node(const Boundaries *all, int node, Arena *arena) {
    const Model *model = &all->usual.model->model;
    bool *nodes = ARENA_NEW(arena, bool, model->node_count);
    nodes[node] = true;
    return select_lines(all, (Selector){model, .nodes = nodes}, arena);
}

Boundaries boundaries_matching(const Boundaries *all, const char *text, Arena *arena) {
    const Model *model = &all->usual.model->model;
    Pattern pattern;
    bool *nodes = NULL;
    if (model_count_nodes(model, span_of(text)) > 0 &&
        pattern_read(model, span_of(text), (Place){0}, &pattern, arena,
                     &(Diagnostics){.arena = arena})) {
        nodes = ARENA_NEW(arena, bool, model->node_count);
        for (int node = ROOT + 1; node < model->node_count; node++) {
            nodes[node] = pattern_has_node(&pattern, node) || nodes[model->nodes[node].parent];
        }
    }
    return select_lines(all, (Selector){model, nodes, true, text}, arena);
}
