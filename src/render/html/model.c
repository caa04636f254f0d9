/* A model's entry in the report: its tree, its curves, and what the searches found in it. */
#include "model/keys.h"
#include "program/program.h"
#include "render/boundary_table.h"
#include "render/html/page.h"
#include "render/results.h"
#include "render/svg.h"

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

static void write_param(const Tree *tree, const Param *param) {
    const char *text = arena_text(tree->arena, param_text(param, param->value).text);
    if (param->type && !param_is_bool(param)) {
        text = arena_format(tree->arena, "%s (%s to %s)", text,
                            number_shortest(param->type->minimum).text,
                            number_shortest(param->type->maximum).text);
    }
    write_setting(tree, arena_format(tree->arena, "%s =", param->name), text);
}

static void write_tree(Buffer *output, const Model *model, Arena *arena) {
    const Tree tree = {output, model, arena};
    buffer_text(output, "<h3>Tree</h3><div class=\"tree\"><ul>");
    write_node(&tree, ROOT);
    buffer_text(output, "</ul><p>");
    for (int index = 0; index < model->param_names.count; index++) {
        write_param(&tree, &model->params[index]);
    }
    for (int index = 0; index < model->value_names.count; index++) {
        write_expression(&tree, arena_format(arena, "%s =", model->values[index].name),
                         model->values[index].expression);
    }
    buffer_text(output, "</p></div>");
}

enum { CURVE_WIDTH = 320, CURVE_HEIGHT = 220, SAMPLES = 481, MOST_DOTS = 40 };

/* A little past the outer points, to show that the curve is flat there. */
static Scale x_scale(const Curve *curve) {
    if (curve->point_count == 0) {
        return (Scale){.low = 0, .high = 1};
    }
    const double first = curve->points[0].x.value;
    const double last = curve->points[curve->point_count - 1].x.value;
    const double beyond = last > first ? last / 20 - first / 20 : 1;
    return (Scale){.low = first - beyond, .high = last + beyond};
}

/* Runs the curve as a decision does, and widens the plot to fit it. */
static SvgPoint *sample_curve(const Curve *curve, Plot *plot, Arena *arena) {
    Graph graph;
    graph_start(&graph, arena);
    const Value x = graph_slot(&graph, plot->x.low, plot->x.high, false);
    const Value y = lower_curve(&graph, NULL, curve, x);
    const Program program = program_extract(&graph, &y, 1, arena);
    double *frame = frame_create(&graph, arena);
    SvgPoint *points = ARENA_NEW(arena, SvgPoint, SAMPLES);
    for (int index = 0; index < SAMPLES; index++) {
        const double share = (double)index / (SAMPLES - 1);
        frame[x] = plot->x.low * (1 - share) + plot->x.high * share;
        program_run(program, frame);
        points[index] = (SvgPoint){frame[x], frame[y]};
        if (isfinite(frame[y])) {
            plot->y.low = fmin(plot->y.low, frame[y]);
            plot->y.high = fmax(plot->y.high, frame[y]);
        }
    }
    return points;
}

static void draw_curve(Buffer *output, const Curve *curve, Arena *arena) {
    Plot plot = {.box = {PLOT_LEFT_ROOM, SVG_TITLE_HEIGHT,
                         CURVE_WIDTH - PLOT_LEFT_ROOM - PLOT_RIGHT_ROOM,
                         CURVE_HEIGHT - SVG_TITLE_HEIGHT - PLOT_BOTTOM_ROOM},
                 .x = x_scale(curve),
                 .y = {.low = 0, .high = 1}};
    SvgPoint *points = sample_curve(curve, &plot, arena);
    plot.y = scale_rounded(plot.y);
    for (int index = 0; index < SAMPLES; index++) {
        points[index] = plot_point(&plot, points[index].x, points[index].y);
    }
    Svg svg = svg_begin(output, "curve", CURVE_WIDTH, CURVE_HEIGHT, curve->name);
    plot_draw(&svg, &plot);
    svg_curve(&svg, points, SAMPLES, 0);
    for (int index = 0; curve->point_count <= MOST_DOTS && index < curve->point_count; index++) {
        svg_dot(&svg, plot_point(&plot, curve->points[index].x.value, curve->points[index].y.value),
                0, true);
    }
    svg_end(&svg);
}

/* Every value of the graph that the params alone settle, as they are declared. */
static const double *frame_of_params(const npcwhy_model *model, const Curve *curve, Arena *arena) {
    Value *roots = ARENA_NEW(arena, Value, curve->formula_count);
    double *frame = frame_create(&model->graph, arena);
    for (int index = 0; index < curve->formula_count; index++) {
        roots[index] = record_value(&model->record, NULL, curve->formulas[index]);
    }
    for (int param = 0; param < model->model.param_names.count; param++) {
        frame[model->record.bindings.params[param]] = model->model.params[param].value;
    }
    program_run(program_extract(&model->graph, roots, curve->formula_count, arena), frame);
    return frame;
}

/* One that is not finite cannot be drawn, and counts as 0. */
static void settle_number(const Record *record, const double *frame, CurveNumber *number) {
    if (number->formula) {
        const double value = frame[record_value(record, NULL, number->formula)];
        *number = (CurveNumber){isfinite(value) ? value : 0, NULL};
    }
}

/* The same curve, with constants for its formulas. */
static Curve settle_curve(const npcwhy_model *model, Curve curve, Arena *arena) {
    const double *frame = curve.formula_count > 0 ? frame_of_params(model, &curve, arena) : NULL;
    CurveNumber *const settings[] = {&curve.slope, &curve.exponent, &curve.x_shift, &curve.y_shift};
    for (int index = 0; frame && index < COUNT_OF(settings); index++) {
        settle_number(&model->record, frame, settings[index]);
    }
    curve.points = ARENA_COPY(arena, CurvePoint, curve.points, curve.point_count);
    for (int index = 0; frame && index < curve.point_count; index++) {
        CurvePoint *point = &curve.points[index];
        CurveNumber *const parts[] = {&point->x, &point->y, &point->in_slope, &point->out_slope};
        for (int part = 0; part < COUNT_OF(parts); part++) {
            settle_number(&model->record, frame, parts[part]);
        }
        point->x.value = fmax(point->x.value, index > 0 ? point[-1].x.value : -INFINITY);
    }
    return curve;
}

static void write_curves(Buffer *output, const npcwhy_model *compiled, Arena *arena) {
    const Model *model = &compiled->model;
    if (model->curve_names.count == 0) {
        return;
    }
    buffer_text(output, "<h3>Response curves</h3><div class=\"curves\">");
    for (int index = 0; index < model->curve_names.count; index++) {
        const Curve curve = settle_curve(compiled, model->curves[index], arena);
        draw_curve(output, &curve, arena);
    }
    buffer_text(output, "</div>");
}

static void add_finding(Document *document, const CheckResult *result) {
    Buffer *output = document->output;
    const bool undecided = result->verdict == CHECK_UNDECIDED;
    buffer_text(output, "<div class=\"finding\">");
    html_badge(output, !undecided && lint_is_error(result->kind) ? MOOD_BAD : MOOD_WARNING,
               lint_names[result->kind]);
    buffer_text(output, undecided ? " undecided: " : " ");
    html_element(output, "b", NULL, result->name);
    document_paragraph(document, COLOUR_NONE, result->message);
    document_paragraph(document, COLOUR_DIM, result->advice);
    buffer_text(output, "</div>");
}

static void add_check(Document *document, const CheckReport *report, Arena *arena) {
    document_text(document, BLOCK_SUBHEADING, COLOUR_NONE, "Check");
    document_shortfall(document, check_shortfall(report, arena));
    for (int index = 0; index < report->count; index++) {
        if (report->results[index].verdict != CHECK_PROVED) {
            add_finding(document, &report->results[index]);
        }
    }
    const CheckTally tally = check_tally(report);
    Buffer text = tool_buffer();
    render_check(report, &(Output){TEXT_FORMAT, &text, .arena = arena});
    buffer_format(document->output,
                  "<details%s><summary>%d of %d claims proved: every verdict%s</summary>",
                  tally.proved == report->count ? " open" : "", tally.proved, report->count,
                  tally.proved == report->count ? "" : ", with a case for each fault");
    document_verbatim(document, (Span){text.bytes, text.length});
    buffer_text(document->output, "</details>");
    buffer_release(&text);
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

void report_add_model(ReportPage *page, const ReportModel *subject, Arena *arena) {
    const Model *model = &subject->model->model;
    HtmlList *list = &page->parts[PART_MODELS];
    HtmlEntry entry = {model->name, NULL, model->source.name, "not checked", .open = subject->open};
    if (subject->check) {
        describe_check(&entry, check_tally(subject->check), arena);
    }
    html_entry_begin(list, entry);
    write_tree(&list->html, model, arena);
    write_curves(&list->html, subject->model, arena);
    if (subject->check) {
        Document document = html_document(&list->html);
        add_check(&document, subject->check, arena);
        add_boundaries(&document, subject->boundaries, arena);
    }
    html_entry_end(list);
}
