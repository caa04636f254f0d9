/* A model's entry in the report: its tree, its numbers, and what the searches found in it. */
#include "model/keys.h"
#include "render/boundary_table.h"
#include "render/html/page.h"
#include "render/results.h"

/* The nodes as nested lists, each with its settings as they are written. */
typedef struct {
    Buffer *output;
    const Model *model;
    Arena *arena;
} Tree;

static void write_setting(const Tree *tree, const char *key, const char *text) {
    html_element(tree->output, "small", NULL, key);
    html_element(tree->output, "code", NULL, text);
    buffer_character(tree->output, ' ');
}

static void append_source(Buffer *text, const Expression *expression) {
    buffer_append(text, expression->text.start, expression->text.length);
    if (expression->kind == EXPRESSION_COMBINE) {
        for (int index = 0; index < expression->operand_count; index++) {
            const Expression *operand = expression->operands[index];
            BUFFER_JOIN(text, index > 0 ? ", " : "(", operand->label, ": ");
            append_source(text, operand);
        }
        buffer_character(text, ')');
    }
}

static void write_expression(const Tree *tree, const char *key, const Expression *expression) {
    if (expression) {
        Buffer text = tool_buffer();
        append_source(&text, expression);
        write_setting(tree, key, buffer_string(&text));
        buffer_release(&text);
    }
}

static void write_conditions(const Tree *tree, const char *key, Conditions conditions) {
    for (int index = 0; index < conditions.count; index++) {
        write_expression(tree, index == 0 ? key : "and", conditions.items[index]);
    }
}

static void write_node_name(const Tree *tree, const char *key, int node) {
    if (node >= 0) {
        write_setting(tree, key, tree->model->nodes[node].name);
    }
}

static void write_cooldown(const Tree *tree, const Node *node) {
    write_expression(tree, "cooldown", node->cooldown);
    const char *key = "after";
    for (int ending = 0;
         node->cooldown && node->cooldown_after != EVERY_ENDING && ending < ENDING_COUNT;
         ending++) {
        if (node->cooldown_after >> ending & 1) {
            write_setting(tree, key, ending_names[ending]);
            key = "or";
        }
    }
    if (node->cooldown_per_target) {
        write_setting(tree, "per", "target");
    }
    if (node->cooldown_resets) {
        write_setting(tree, "reset", "true");
    }
}

static void write_settings(const Tree *tree, int number) {
    const Model *model = tree->model;
    const Node *node = &model->nodes[number];
    if (model_picks_target(model, number)) {
        write_setting(tree, "targets", model->inputs[node->targets].name);
    }
    write_conditions(tree, "requires", node->requirements);
    write_conditions(tree, "while", node->while_requirements);
    write_conditions(tree, "goal", node->goal);
    write_expression(tree, "doneWhen", node->done_when);
    write_expression(tree, "score", node->score);
    write_expression(tree, "weight", node->weight);
    write_expression(tree, "bonus", node->bonus);
    write_expression(tree, "switchCost", node->switch_cost);
    write_expression(tree, "hold", node->hold);
    write_cooldown(tree, node);
    write_expression(tree, "timeout", node->timeout);
    write_expression(tree, "retry", node->retry);
    write_expression(tree, "repeat", node->repeat);
    write_expression(tree, "cost", node->cost);
    write_expression(tree, "margin", node->margin);
    write_expression(tree, "cutoff", node->cutoff);
    for (int index = 0; index < node->effect_count; index++) {
        const Effect *effect = &node->effects[index];
        write_expression(tree,
                         arena_format(tree->arena, "sets %s to", model->inputs[effect->input].name),
                         effect->value);
    }
    for (int index = 0; index < node->modifier_count; index++) {
        write_setting(tree, "modifier", model->modifiers[node->modifiers[index]].name);
    }
}

static void write_rule(const Tree *tree, const Rule *rule) {
    buffer_text(tree->output, "<p>");
    html_badge(tree->output, MOOD_WARNING, "rule");
    html_element(tree->output, "b", NULL, rule->name);
    write_expression(tree, "when", rule->when);
    write_node_name(tree, "do", rule->action);
    write_node_name(tree, "else", rule->otherwise);
    buffer_text(tree->output, "</p>");
}

static void write_transition(const Tree *tree, const Transition *row) {
    buffer_text(tree->output, "<p>");
    html_badge(tree->output, MOOD_PLAIN, row->kind == TRANSITION_POP ? "pop" : "transition");
    for (int index = 0; index < row->from_count; index++) {
        const int from = row->from[index];
        write_setting(tree, index == 0 ? "from" : "or",
                      from == row->group ? "*" : tree->model->nodes[from].name);
    }
    if (row->event >= 0) {
        write_setting(tree, "on", tree->model->event_names.names[row->event]);
    }
    write_expression(tree, "when", row->when);
    write_expression(tree, "after", row->after);
    write_node_name(tree, row->kind == TRANSITION_PUSH ? "push" : "to", row->to);
    buffer_text(tree->output, "</p>");
}

static void write_node(const Tree *tree, int index) {
    const Model *model = tree->model;
    const Node *node = &model->nodes[index];
    buffer_text(tree->output, "<li>");
    html_element(tree->output, "b", NULL, node->name);
    if (!node_is_action(node)) {
        html_badge(tree->output, MOOD_GOOD,
                   node->commit ? "first, commit" : choose_names[node->choose]);
    } else if (model_is_fallback(model, index)) {
        html_badge(tree->output, MOOD_PLAIN, "fallback");
    }
    if (node->optional) {
        html_badge(tree->output, MOOD_PLAIN, "optional");
    }
    write_settings(tree, index);
    for (int rule = 0; rule < node->rule_count; rule++) {
        write_rule(tree, &node->rules[rule]);
    }
    buffer_text(tree->output, node->child_count > 0 ? "<ul>\n" : "");
    for (int child = 0; child < node->child_count; child++) {
        write_node(tree, node->children[child]);
    }
    buffer_text(tree->output, node->child_count > 0 ? "</ul>" : "");
    for (int row = 0; node->choose == CHOOSE_STATES && row < model->transition_count; row++) {
        if (model->transitions[row].group == index) {
            write_transition(tree, &model->transitions[row]);
        }
    }
    buffer_text(tree->output, "</li>\n");
}

static void write_tree(Buffer *output, const Model *model, Arena *arena) {
    buffer_text(output, "<h3>Tree</h3><div class=\"tree\"><ul>");
    write_node(&(Tree){output, model, arena}, ROOT);
    buffer_text(output, "</ul></div>");
}

static void add_titled_table(Document *document, const char *title, const Table *table) {
    if (table_row_count(table) > 0) {
        document_text(document, BLOCK_SUBHEADING, COLOUR_NONE, title);
        document_table(document, table);
    }
}

static const char *range_text(const Param *param, Arena *arena) {
    if (!param->type || param_is_bool(param)) {
        return "";
    }
    return arena_format(arena, "%s to %s", number_shortest(param->type->minimum).text,
                        number_shortest(param->type->maximum).text);
}

static const char *profiles_text(const Model *model, int param, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < model->profile_names.count; index++) {
        const Setting *setting = profile_setting(&model->profiles[index], param);
        if (setting) {
            BUFFER_JOIN(&text, text.length > 0 ? ", " : "", model->profiles[index].name, ": ",
                        param_text(&model->params[param], setting->value).text);
        }
    }
    return buffer_finish(&text, arena);
}

/* The option that gives the param its value, or NULL if none does. */
static const char *param_source(const Case *base, int param, Arena *arena) {
    const Profile *profile = base->profile < 0 ? NULL : &base->model->model.profiles[base->profile];
    if (base->own_params[param]) {
        return "--set";
    }
    return profile && profile_setting(profile, param)
               ? arena_format(arena, "--profile %s", profile->name)
               : NULL;
}

static void add_params(Document *document, const Case *base, Arena *arena) {
    static const char *const headings[] = {"Param", "In force", "From", "Range", "Profiles"};
    const Model *model = &base->model->model;
    Table table =
        table_make(arena, headings, COUNT_OF(headings) - (model->profile_names.count == 0));
    for (int index = 0; index < model->param_names.count; index++) {
        const Param *param = &model->params[index];
        const char *source = param_source(base, index, arena);
        const char *from = source ? arena_format(arena, "%s; the model has %s", source,
                                                 param_text(param, param->value).text)
                                  : "the model";
        const NumberText value = param_text(param, base->params[index]);
        const char *const cells[] = {param->name, value.text, from, range_text(param, arena),
                                     profiles_text(model, index, arena)};
        table_add_row(&table, source ? COLOUR_BOLD : COLOUR_NONE, cells, table.column_count);
    }
    add_titled_table(document, "Params", &table);
}

static void add_set_inputs(Document *document, const ReportModel *subject, Arena *arena) {
    Table table = TABLE_MAKE(arena, "Input", "In force");
    for (const Variable *set = subject->set; set < subject->set + subject->set_count; set++) {
        if (set->kind == VARIABLE_INPUT && set->type) {
            Buffer value = tool_buffer();
            fact_append_value(set->type, *variable_value(subject->base, *set), &value);
            TABLE_ROW(&table, COLOUR_BOLD, set->type->name, buffer_finish(&value, arena));
        }
    }
    add_titled_table(document, "Inputs that --set holds", &table);
}

static void add_definitions(Document *document, const char *title, const Definition *definitions,
                            int count, Arena *arena) {
    Table table = TABLE_MAKE(arena, "Name", "Expression");
    for (int index = 0; index < count; index++) {
        Buffer text = tool_buffer();
        append_source(&text, definitions[index].expression);
        TABLE_ROW(&table, COLOUR_NONE, definitions[index].name, buffer_finish(&text, arena));
    }
    add_titled_table(document, title, &table);
}

static void add_cells(Document *document, const Model *model, Arena *arena) {
    Table table = TABLE_MAKE(arena, "Cell", "Kind", "Settings");
    for (int index = 0; index < model->cell_names.count; index++) {
        const Cell *cell = &model->cells[index];
        const Expression *const settings[] = {cell->on,  cell->off,       cell->dwell, cell->when,
                                              cell->set, cell->half_life, cell->keep};
        Buffer text = tool_buffer();
        for (int key = 0; key < COUNT_OF(settings); key++) {
            if (settings[key]) {
                BUFFER_JOIN(&text, text.length > 0 ? "; " : "", cell_keys[key], ": ");
                append_source(&text, settings[key]);
            }
        }
        TABLE_ROW(&table, COLOUR_NONE, cell->name, cell->kind == CELL_LATCH ? "latch" : "trace",
                  buffer_finish(&text, arena));
    }
    add_titled_table(document, "Memory", &table);
}

static void add_check(Document *document, const CheckReport *report, Arena *arena) {
    document_text(document, BLOCK_SUBHEADING, COLOUR_NONE, "Check");
    render_check(report, &(Output){&html_format, document->output, .arena = arena});
}

static void add_boundaries(Document *document, const Boundaries *boundaries, Arena *arena) {
    const BoundaryTables tables = boundary_tables(boundaries, arena);
    document_text(document, BLOCK_SUBHEADING, COLOUR_NONE, "Boundaries");
    document_shortfall(document, boundaries->shortfall);
    document_paragraph(document, COLOUR_DIM, tables.usual);
    document_table(document, &tables.rows);
    document_paragraph(document, COLOUR_DIM, tables.legend);
    document_table(document, &tables.states);
    document_table(document, &tables.unreached);
    document_list(document, "Bound", boundaries->bounds);
}

static void describe_check(HtmlEntry *entry, CheckTally tally, Arena *arena) {
    entry->outcome = check_tally_text(tally, arena);
    if (tally.errors > 0) {
        entry->badge = "errors";
        entry->mood = MOOD_BAD;
    } else if (tally.warnings + tally.undecided > 0) {
        entry->badge = tally.warnings > 0 ? "warnings" : "undecided";
        entry->mood = MOOD_WARNING;
    } else {
        entry->badge = "proved";
        entry->mood = MOOD_GOOD;
    }
}

/* At the top of the page. An invariant that is undecided must not pass for one that holds. */
static void flag_findings(ReportPage *page, const CheckReport *report, const char *id) {
    enum { MOST_FLAGS = 6 };
    Buffer *output = &page->check_flags;
    int count = 0;
    for (const CheckResult *result = report->results; result < report->results + report->count;
         result++) {
        const bool is_broken = result->verdict == CHECK_FAILS && lint_is_error(result->kind);
        const bool is_open = result->verdict == CHECK_UNDECIDED && result->kind == LINT_INVARIANT;
        if ((is_broken || is_open) && count++ < MOST_FLAGS) {
            BUFFER_JOIN(output, "<p class=\"flag ", is_broken ? "bad" : "warning", "\">");
            html_link(output, id, report->model->name);
            BUFFER_JOIN(output, ": ", is_open ? "undecided " : "",
                        is_broken && result->kind == LINT_INVARIANT ? "broken " : "",
                        lint_names[result->kind], " ");
            html_element(output, "b", NULL, result->name);
            buffer_text(output, ": ");
            html_element(output, "span", NULL, result->message);
            buffer_text(output, "</p>\n");
        }
    }
    if (count > MOST_FLAGS) {
        buffer_text(output, "<p class=\"flag warning\">");
        html_link(output, id, report->model->name);
        buffer_format(output, ": %d more such findings</p>\n", count - MOST_FLAGS);
    }
}

static const char *filter_words(const Model *model, Arena *arena) {
    const Names *const lists[] = {&model->input_names, &model->param_names, &model->bare_names};
    Buffer words = tool_buffer();
    for (int list = 0; list < COUNT_OF(lists); list++) {
        for (int index = 0; index < lists[list]->count; index++) {
            BUFFER_JOIN(&words, lists[list]->names[index], " ");
        }
    }
    return buffer_finish(&words, arena);
}

void report_add_model(ReportPage *page, const ReportModel *subject, Arena *arena) {
    const Model *model = &subject->base->model->model;
    HtmlList *list = &page->models;
    HtmlEntry entry = {model->name,
                       NULL,
                       model->source.name,
                       "not checked",
                       .id = html_id("model", model->source.name, NULL, arena),
                       .words = filter_words(model, arena)};
    page->is_unchecked |= !subject->check;
    if (subject->check) {
        const CheckTally tally = check_tally(subject->check);
        page->check_errors += tally.errors;
        describe_check(&entry, tally, arena);
        flag_findings(page, subject->check, entry.id);
    }
    buffer_text(&page->live_models, list->count > 0 ? ",\n" : "");
    live_write_model(subject->base, &page->live_models, arena);

    html_entry_begin(list, entry);
    Document document = html_document(&list->html);
    write_tree(&list->html, model, arena);
    add_params(&document, subject->base, arena);
    add_set_inputs(&document, subject, arena);
    add_definitions(&document, "Values", model->values, model->value_names.count, arena);
    add_cells(&document, model, arena);
    add_definitions(&document, "Invariants", model->invariants, model->invariant_names.count,
                    arena);
    report_draw_curves(&list->html, subject->base, arena);
    if (subject->check) {
        add_check(&document, subject->check, arena);
        add_boundaries(&document, subject->boundaries, arena);
    }
    html_entry_end(list);
}
