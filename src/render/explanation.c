/* One decision, as `explain` prints it and a golden holds it. */
#include "render/brief.h"
#include "render/results.h"
#include "runtime/state_json.h"

/* Ranked after the marks of a timeline, which holds explanations. */
static const DecisionMark plan_mark = {LOCATE_BY_HEADINGS, .rank = 3, .column_count = 2};

typedef struct {
    const Explanation *explanation;
    const char *case_name;
} NamedExplanation;

typedef struct {
    Document *document;
    const Explanation *explanation;
    bool is_brief; /* its rows have no From */
    Buffer text;   /* for cells that are put together here */
} Page;

const char *explanation_outcome_text(const Explanation *explanation) {
    Buffer text = buffer_make(explanation->arena->allocator);
    for (int machine = 0; machine < explanation->model->model.machine_count; machine++) {
        const Outcome *outcome = &explanation->outcomes[machine];
        BUFFER_JOIN(&text, machine > 0 ? ", " : "", outcome->name, " (",
                    npcwhy_reason_name(outcome->decision.reason), ")");
    }
    return buffer_finish(&text, explanation->arena);
}

static void add_table(const Page *page, Table *table) {
    table->wraps = true;
    document_table(page->document, table);
}

static void add_facts(const Page *page) {
    Table table = TABLE_MAKE(page->explanation->arena, "Input", "Value");
    for (int index = 0; index < page->explanation->fact_count; index++) {
        const Fact *fact = &page->explanation->facts[index];
        TABLE_ROW(&table, COLOUR_NONE, fact->name, fact->value);
    }
    add_table(page, &table);
}

static void add_checks(const Page *page, const char *heading, const Check *checks, int count) {
    if (count == 0) {
        return;
    }
    Table table = TABLE_MAKE(page->explanation->arena, heading, "Condition", "Result");
    for (int index = 0; index < count; index++) {
        const Check *check = &checks[index];
        TABLE_ROW(&table, check->decides ? COLOUR_YELLOW : COLOUR_NONE, check->name,
                  check->condition, check->result);
    }
    add_table(page, &table);
}

/* The cells after a row's name. A model with no scores has no use for the first two. */
static void end_row(Table *table, Colour colour, const char *score, const char *from,
                    const char *verdict) {
    if (table->column_count > 2) {
        table_add(table, colour, score);
    }
    if (table->column_count > 3) {
        table_add(table, colour, from);
    }
    table_add(table, colour, verdict);
}

static bool has_scores(const Model *model) {
    int node = ROOT + 1;
    while (node < model->node_count && !node_is_scored(model, node)) {
        node++;
    }
    return node < model->node_count;
}

static Colour colour_of(const npcwhy_row *row) {
    if (row->chosen) {
        return COLOUR_GREEN;
    }
    return row->cause ? COLOUR_RED : COLOUR_NONE;
}

static void add_row(Page *page, Table *table, const ExplainedRow *explained) {
    const npcwhy_row *row = &explained->row;
    table_add_nested(table, colour_of(row), row->chosen ? "> " : "  ", row->depth, row->name);
    end_row(table, colour_of(row), explained->score_text, row->from, row->verdict);
    for (int index = 0; index < explained->factor_count; index++) {
        const Factor *factor = &explained->factors[index];
        page->text.length = 0;
        BUFFER_JOIN(&page->text, ". ", factor->name);
        table_add_nested(table, COLOUR_DIM, "  ", row->depth + factor->depth + 1,
                         buffer_string(&page->text));
        end_row(table, COLOUR_DIM, factor->value, factor->from, factor->remark);
    }
}

/* The minor targets of one node, which are in falling order of score. */
typedef struct {
    int count, excluded_count;
    const ExplainedRow *best;
} Fold;

static void add_fold(Page *page, Table *table, const Fold *fold, int depth) {
    table_add_nested(table, COLOUR_DIM, "  ", depth,
                     arena_format(table->arena, "%d more", fold->count));
    page->text.length = 0;
    if (fold->best) {
        buffer_format(&page->text, "%d score %s or less", fold->count - fold->excluded_count,
                      fold->best->score_text);
    }
    if (fold->excluded_count > 0) {
        buffer_format(&page->text, "%s%d excluded", fold->best ? ", " : "", fold->excluded_count);
    }
    end_row(table, COLOUR_DIM, NULL, NULL, buffer_string(&page->text));
}

static void fold_row(Fold *fold, const ExplainedRow *row) {
    fold->count++;
    fold->excluded_count += row->row.cause != NULL;
    if (!fold->best && !row->row.cause && strcmp(row->score_text, "-") != 0) {
        fold->best = row;
    }
}

/* Adds all the rows of one node, with those inside it, and gives the row after them. */
static const ExplainedRow *add_node(Page *page, Table *table, const ExplainedRow *first) {
    const ExplainedRow *end = page->explanation->rows + page->explanation->row_count;
    const ExplainedRow *row = first;
    Fold fold = {0};
    while (row < end && (row->row.node == first->row.node || row->row.depth > first->row.depth)) {
        if (row->row.node != first->row.node) {
            row = add_node(page, table, row);
        } else if (row->minor) {
            fold_row(&fold, row++);
        } else {
            add_row(page, table, row++);
        }
    }
    if (fold.count > 0) {
        add_fold(page, table, &fold, first->row.depth);
    }
    return row;
}

static void add_rows(Page *page) {
    const Explanation *explanation = page->explanation;
    const int score_columns = page->is_brief ? 1 : 2;
    Table table = table_make(explanation->arena, NULL,
                             2 + (has_scores(&explanation->model->model) ? score_columns : 0));
    table_add(&table, COLOUR_NONE, "  Action");
    end_row(&table, COLOUR_NONE, "Score", "From", "Verdict");
    for (const ExplainedRow *row = explanation->rows;
         row < explanation->rows + explanation->row_count;) {
        row = add_node(page, &table, row);
    }
    add_table(page, &table);
}

static void add_plan(const Page *page) {
    const Explanation *explanation = page->explanation;
    Table table = TABLE_MAKE(explanation->arena, "Step", "Plan", "Cost", "Total");
    double total = 0;
    for (int index = 0; index < explanation->plan_length; index++) {
        const PlanStep *step = &explanation->plan[index];
        total += step->cost;
        TABLE_ROW(&table, COLOUR_NONE, number_shortest(index + 1).text,
                  explanation->model->model.nodes[step->node].name,
                  number_text(step->cost, PLACES_TEXT).text, number_text(total, PLACES_TEXT).text);
    }
    document_mark(page->document, &plan_mark, &table);
    add_table(page, &table);
}

static void append_names(Page *page, const char *lead, const int32_t *nodes, int count) {
    if (count > 0) {
        BUFFER_JOIN(&page->text, page->text.length > 0 ? "; " : "", lead);
    }
    for (int index = 0; index < count; index++) {
        BUFFER_JOIN(&page->text, index > 0 ? ", " : "",
                    page->explanation->model->model.nodes[nodes[index]].name);
    }
}

/* Where only one action ends and one starts, the summary already says so. */
static void add_exits_and_enters(Page *page) {
    const Explanation *explanation = page->explanation;
    if (explanation->exit_count > 1 || explanation->enter_count > 1) {
        page->text.length = 0;
        append_names(page, "Exit ", explanation->exits, explanation->exit_count);
        append_names(page, explanation->exit_count > 0 ? "enter " : "Enter ", explanation->enters,
                     explanation->enter_count);
        buffer_character(&page->text, '.');
        document_paragraph(page->document, COLOUR_NONE, buffer_string(&page->text));
    }
}

static void add_tables(Document *document, const Explanation *explanation, bool is_brief) {
    Page page = {document, explanation, is_brief, tool_buffer()};
    add_facts(&page);
    add_checks(&page, "Rule", explanation->rules, explanation->rule_count);
    add_checks(&page, "Transition", explanation->transitions, explanation->transition_count);
    add_rows(&page);
    add_plan(&page);
    add_exits_and_enters(&page);
    buffer_release(&page.text);
}

void document_brief(Document *document, const Brief *brief) {
    document_paragraph(document, COLOUR_BOLD, brief->shown.summary);
    add_tables(document, &brief->shown, true);
    document_table(document, &brief->rest);
}

static int count_rows(const Explanation *explanation) {
    int count = explanation->fact_count + explanation->rule_count + explanation->transition_count +
                explanation->plan_length;
    for (int index = 0; index < explanation->row_count; index++) {
        const ExplainedRow *row = &explanation->rows[index];
        count += row->minor ? 0 : 1 + row->factor_count;
    }
    return count;
}

/* As text, where long cells fold. */
static int count_lines(const Brief *brief) {
    Buffer text = tool_buffer();
    document_brief(&(Document){text_write_block, &text, .arena = brief->shown.arena}, brief);
    int count = 0;
    for (size_t offset = 0; offset < text.length; offset++) {
        count += text.bytes[offset] == '\n';
    }
    buffer_release(&text);
    return count;
}

/* The fullest that fits on a screen of 60 lines, with a heading and the advice. */
static Brief fit_screen(const Explanation *explanation) {
    enum { MOST_LINES = 56 };
    static const Room rooms[] = {{3, 12, 6, 12, 24}, {2, 12, 6, 10, 24}, {2, 8, 3, 8, 16},
                                 {1, 8, 3, 8, 16},   {1, 6, 1, 5, 10},   {1, 3, 0, 3, 6},
                                 {1, 0, 0, 2, 4}};
    Brief brief = brief_make(explanation, rooms[0]);
    for (int index = 1; index < COUNT_OF(rooms) && count_lines(&brief) > MOST_LINES; index++) {
        brief = brief_make(explanation, rooms[index]);
    }
    return brief;
}

void document_explanation(Document *document, const Explanation *explanation,
                          const char *case_name) {
    const Detail detail = document->detail;
    if (case_name) {
        document_heading(document, case_name, explanation_outcome_text(explanation));
    }
    if (detail.wanted) {
        const Brief brief = brief_of_nodes(explanation, detail);
        document_brief(document, &brief);
    } else if (detail.is_brief && count_rows(explanation) > SCREENFUL) {
        const Brief brief = fit_screen(explanation);
        document_brief(document, &brief);
        document_paragraph(document, COLOUR_DIM, detail.advice);
    } else {
        add_tables(document, explanation, false);
        document_paragraph(document, COLOUR_BOLD, explanation->summary);
    }
}

static void build_document(const void *result, Document *document) {
    const NamedExplanation *named = result;
    document_explanation(document, named->explanation, named->case_name);
}

static const char *name_of(const Explanation *explanation, int node) {
    return npcwhy_node_name(explanation->model, node);
}

static void write_outcome(const Explanation *explanation, const Outcome *outcome,
                          JsonWriter *writer) {
    json_write_text(writer, "action", name_of(explanation, outcome->decision.action));
    json_write_text(writer, "does", npcwhy_node_does(explanation->model, outcome->decision.action));
    json_write_text(writer, "target", outcome->target_id);
    json_write_text(writer, "reason", npcwhy_reason_name(outcome->decision.reason));
    json_write_text(writer, "change", npcwhy_change_name(outcome->decision.change));
    json_write_text(
        writer, "released",
        outcome->release == NPCWHY_RELEASE_NONE ? NULL : npcwhy_release_name(outcome->release));
}

static void write_path(const Explanation *explanation, const Outcome *outcome, JsonWriter *writer) {
    json_begin_array(writer, "path");
    for (int index = 0; index < outcome->path_length; index++) {
        const Level *level = &outcome->path[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "group", name_of(explanation, level->group));
        json_write_text(writer, "choice", name_of(explanation, level->choice));
        json_write_text(writer, "reason", npcwhy_reason_name(level->reason));
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_machines(const Explanation *explanation, JsonWriter *writer) {
    const npcwhy_model *model = explanation->model;
    json_begin_array(writer, "actions");
    for (int index = 0; index < model->model.machine_count; index++) {
        json_write_text(writer, NULL,
                        name_of(explanation, explanation->outcomes[index].decision.action));
    }
    json_end_array(writer);
    json_begin_array(writer, "machines");
    for (int index = 0; index < model->model.machine_count; index++) {
        json_begin_object(writer, NULL);
        json_write_text(writer, "name", name_of(explanation, model->layout.machines[index].root));
        write_outcome(explanation, &explanation->outcomes[index], writer);
        write_path(explanation, &explanation->outcomes[index], writer);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_rows(const Explanation *explanation, JsonWriter *writer) {
    json_begin_object(writer, "scores");
    for (int index = 0; index < explanation->row_count; index++) {
        const npcwhy_row *row = &explanation->rows[index].row;
        if (row->scored) {
            json_write_number(writer, row->name, row->score);
        }
    }
    json_end_object(writer);
    json_begin_object(writer, "excluded");
    for (int index = 0; index < explanation->row_count; index++) {
        const npcwhy_row *row = &explanation->rows[index].row;
        if (row->cause) {
            json_write_text(writer, row->name, row->cause);
        }
    }
    json_end_object(writer);
}

static void write_nodes(const Explanation *explanation, const char *key, const int32_t *nodes,
                        int count, JsonWriter *writer) {
    json_begin_array(writer, key);
    for (int index = 0; index < count; index++) {
        json_write_text(writer, NULL, name_of(explanation, nodes[index]));
    }
    json_end_array(writer);
}

static void write_plan(const Explanation *explanation, JsonWriter *writer) {
    double cost = 0;
    json_begin_array(writer, "plan");
    for (int index = 0; index < explanation->plan_length; index++) {
        json_write_text(writer, NULL, name_of(explanation, explanation->plan[index].node));
        cost += explanation->plan[index].cost;
    }
    json_end_array(writer);
    json_write_number(writer, "cost", cost);
}

static void write_intent(const Explanation *explanation, JsonWriter *writer) {
    const bool accepted = explanation->intent == NPCWHY_INTENT_ACCEPTED;
    json_begin_object(writer, "intent");
    json_write_bool(writer, "accepted", accepted);
    json_write_text(writer, "name", explanation->intent_name);
    if (!accepted) {
        json_write_text(writer, "why", npcwhy_intent_verdict_name(explanation->intent));
        json_write_text(writer, "detail", explanation->intent_fault);
        json_write_text(writer, "raw", explanation->intent_raw);
    }
    json_end_object(writer);
}

void explanation_write_json(const Explanation *explanation, JsonWriter *writer) {
    write_outcome(explanation, explanation->outcomes, writer);
    write_rows(explanation, writer);
    write_path(explanation, explanation->outcomes, writer);
    if (explanation->model->model.nodes[ROOT].choose == CHOOSE_ALL) {
        write_machines(explanation, writer);
    }
    write_nodes(explanation, "exits", explanation->exits, explanation->exit_count, writer);
    write_nodes(explanation, "enters", explanation->enters, explanation->enter_count, writer);
    if (explanation->has_plan) {
        write_plan(explanation, writer);
    }
    if (explanation->event) {
        json_begin_object(writer, "event");
        json_write_text(writer, "name", explanation->event);
        json_write_bool(writer, "ignored", explanation->event_ignored);
        json_end_object(writer);
    }
    if (explanation->intent != NPCWHY_INTENT_NONE) {
        write_intent(explanation, writer);
    }
    json_write_text(writer, "summary", explanation->summary);
    json_begin_object(writer, "next");
    state_write_json(explanation->next, writer);
    json_end_object(writer);
}

static void write_json(const void *result, const Output *output) {
    const NamedExplanation *named = result;
    JsonWriter writer = output_begin_json(output, 0);
    json_write_text(&writer, "name", named->case_name);
    explanation_write_json(named->explanation, &writer);
    output_end_json(&writer);
}

/* The CSV is one rectangle, in which `section` says what each row is. */
typedef struct {
    const char *section, *name, *value, *from, *verdict;
} CsvLine;

static void write_csv_line(Buffer *output, const char *case_name, CsvLine line) {
    const char *const fields[] = {case_name,  line.section, line.name,
                                  line.value, line.from,    line.verdict};
    for (int index = 0; index < COUNT_OF(fields); index++) {
        csv_write_cell(output, fields[index] ? fields[index] : "");
        buffer_character(output, index + 1 < COUNT_OF(fields) ? ',' : '\n');
    }
}

void explanation_write_csv_headings(Buffer *output) {
    write_csv_line(output, "case", (CsvLine){"section", "name", "value", "from", "verdict"});
}

static void write_csv_checks(Buffer *output, const char *case_name, const char *section,
                             const Check *checks, int count) {
    for (int index = 0; index < count; index++) {
        const Check *check = &checks[index];
        write_csv_line(output, case_name,
                       (CsvLine){section, check->name, NULL, check->condition, check->result});
    }
}

static void write_csv_action(Buffer *output, const char *case_name, const ExplainedRow *explained) {
    const npcwhy_row *row = &explained->row;
    const char *score = strcmp(explained->score_text, "-") == 0 ? NULL : explained->score_text;
    write_csv_line(output, case_name,
                   (CsvLine){"action", row->name, score, row->from, row->verdict});
    for (int index = 0; index < explained->factor_count; index++) {
        const Factor *factor = &explained->factors[index];
        write_csv_line(
            output, case_name,
            (CsvLine){"factor", factor->name, factor->value, factor->from, factor->remark});
    }
}

static void write_csv(const void *result, const Output *output) {
    const NamedExplanation *named = result;
    const Explanation *explanation = named->explanation;
    const char *case_name = named->case_name;
    const Model *model = &explanation->model->model;
    for (int index = 0; index < explanation->fact_count; index++) {
        const Fact *fact = &explanation->facts[index];
        write_csv_line(output->text, case_name,
                       (CsvLine){"input", fact->name, .value = fact->value});
    }
    write_csv_checks(output->text, case_name, "rule", explanation->rules, explanation->rule_count);
    write_csv_checks(output->text, case_name, "transition", explanation->transitions,
                     explanation->transition_count);
    for (int index = 0; index < explanation->row_count; index++) {
        write_csv_action(output->text, case_name, &explanation->rows[index]);
    }
    for (int index = 0; index < explanation->plan_length; index++) {
        const PlanStep *step = &explanation->plan[index];
        write_csv_line(output->text, case_name,
                       (CsvLine){"plan", model->nodes[step->node].name,
                                 .value = number_text(step->cost, PLACES_EXACT).text});
    }
    for (int index = 0; index < model->machine_count; index++) {
        const Outcome *outcome = &explanation->outcomes[index];
        write_csv_line(
            output->text, case_name,
            (CsvLine){"decision", outcome->name, npcwhy_reason_name(outcome->decision.reason),
                      npcwhy_change_name(outcome->decision.change), explanation->summary});
    }
}

void render_explanation(const Explanation *explanation, const char *case_name,
                        const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, &(NamedExplanation){explanation, case_name}, output);
}
