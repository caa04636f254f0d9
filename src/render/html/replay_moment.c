/* What the page of a replay says about one row, and the short form in which it is stored. */
#include "render/brief.h"
#include "render/html/replay.h"

#include <limits.h>

enum {
    MOST_ROWS_WHOLE = 16, /* actions and targets; a longer table is given in brief */
    MOST_RIVALS = 24,
    MOST_RIVALS_WITH_FACTORS = 6,
    MOST_TARGETS_UNFOLDED = 100,
};

typedef struct {
    Buffer *output;
    const Model *model;
    const Choice *logged; /* for each machine */
    Explanation whole;
    Arena *arena;
} MomentView;

static void write_fact(Buffer *output, const char *name, const char *value, bool is_wide) {
    buffer_text(output, is_wide ? "<div class=\"wide\">" : "<div>");
    html_element(output, "dt", NULL, name);
    html_element(output, "dd", NULL, value);
    buffer_text(output, "</div>\n");
}

static void write_choices(const MomentView *view, bool has_decision) {
    Buffer names = tool_buffer();
    for (int machine = 0; machine < view->model->machine_count; machine++) {
        BUFFER_JOIN(&names, machine > 0 ? ", " : "",
                    choice_name(view->model, view->logged[machine], view->arena));
    }
    buffer_text(view->output, "<dl class=\"choices\">");
    write_fact(view->output, "Game", buffer_finish(&names, view->arena), true);
    if (has_decision) {
        write_fact(view->output, "Model", explanation_outcome_text(&view->whole), true);
    }
    buffer_text(view->output, "</dl>\n");
}

/* An explanation spells out only those targets of a long list that are in the running. */
static void write_inputs(const MomentView *view, const Case *snapshot) {
    int unlisted = 0;
    for (int input = 0; input < view->model->input_names.count; input++) {
        unlisted += snapshot->lists[input].count;
    }
    buffer_text(view->output, "<h3>Inputs</h3><dl class=\"inputs\">\n");
    for (int index = 0; index < view->whole.fact_count; index++) {
        const Fact *fact = &view->whole.facts[index];
        write_fact(view->output, fact->name, fact->value, fact->kind != FACT_INPUT);
        unlisted -= fact->kind == FACT_TARGET;
    }
    buffer_text(view->output, "</dl>\n");
    if (unlisted > 0) {
        html_element(view->output, "p", "note",
                     arena_format(view->arena, "The fields of %d more target%s are left out.",
                                  unlisted, plural(unlisted)));
    }
}

/* Without what stands above the tables on this page. */
static Explanation tables_of(const Explanation *explanation) {
    Explanation tables = *explanation;
    tables.summary = NULL;
    tables.fact_count = 0;
    return tables;
}

static Brief make_brief(const MomentView *view) {
    const Explanation tables = tables_of(&view->whole);
    Brief brief = brief_make(&tables, (Room){MOST_RIVALS, 12, 6, 12, .facts = INT_MAX});
    for (int index = 0;
         brief.shown.row_count > MOST_RIVALS_WITH_FACTORS && index < brief.shown.row_count;
         index++) {
        ExplainedRow *row = &brief.shown.rows[index];
        row->factor_count = row->row.chosen || row->row.current ? row->factor_count : 0;
    }
    return brief;
}

/* A brief has the model's choice and its rivals, and the game's need not be among them. */
static void write_games_choice(const MomentView *view, int machine, Document *document) {
    const Choice game = view->logged[machine];
    const Outcome *outcome = &view->whole.outcomes[machine];
    if (game.node < 0 ||
        choice_matches(view->model, game, outcome->decision.action, outcome->target_id)) {
        return;
    }
    bool *wanted = ARENA_NEW(view->arena, bool, view->model->node_count);
    wanted[game.node] = true;
    Explanation rows = tables_of(&view->whole);
    rows.rule_count = rows.transition_count = rows.plan_length = 0;
    rows.exit_count = rows.enter_count = 0;
    const Brief brief = brief_of_nodes(&rows, (Detail){.wanted = wanted, .target = game.target});
    html_element(
        view->output, "h3", NULL,
        arena_format(view->arena, "Why not %s", choice_name(view->model, game, view->arena)));
    document_brief(document, &brief);
}

static void write_decision(const MomentView *view, const Case *snapshot,
                           const npcwhy_world *world) {
    Document document = html_document(view->output);
    document.arena = view->arena;
    const bool is_whole = view->whole.row_count <= MOST_ROWS_WHOLE;
    const Brief brief = is_whole ? (Brief){.shown = tables_of(&view->whole)} : make_brief(view);
    html_element(view->output, "p", "verdict", view->whole.summary);
    html_score_bars(view->output, &brief.shown, world);
    write_inputs(view, snapshot);
    for (int machine = 0; !is_whole && machine < view->model->machine_count; machine++) {
        write_games_choice(view, machine, &document);
    }
    html_element(view->output, "h3", NULL, is_whole ? "The decision" : "The decision, in brief");
    if (is_whole) {
        document_explanation(&document, &brief.shown, NULL);
    } else {
        document_brief(&document, &brief);
    }
}

/* The game's target may be one that the model ranks low, and would fold away. */
static Narration narration_for(const MomentView *view, const Case *snapshot) {
    bool *unfolded = ARENA_NEW(view->arena, bool, view->model->node_count);
    for (int machine = 0; machine < view->model->machine_count; machine++) {
        const Choice game = view->logged[machine];
        const int list = game.target ? view->model->nodes[game.node].targets : -1;
        if (list >= 0 && snapshot->lists[list].count <= MOST_TARGETS_UNFOLDED) {
            unfolded[game.node] = true;
        }
    }
    return (Narration){.unfolded = unfolded};
}

int moment_write_html(const Moment *moment, const MomentContents *contents, npcwhy_world *world,
                      Buffer *output, Arena *arena) {
    const Case *snapshot = &contents->snapshot;
    MomentView view = {output, &world->model->model, contents->logged, .arena = arena};
    if (moment->marks[ROW_BAD]) {
        write_choices(&view, false);
        html_element(output, "p", "fault",
                     arena_format(arena, "This row is bad, and was not checked%s%s.",
                                  contents->fault ? ": " : "",
                                  contents->fault ? contents->fault : ""));
        return 1;
    }
    const bool differs = moment->marks[ROW_DISAGREES] || moment->marks[ROW_CLOSE];
    case_apply(snapshot, world);
    explanation_build_to(differs ? narration_for(&view, snapshot) : (Narration){0}, &view.whole,
                         world, snapshot->state, arena);
    write_choices(&view, true);
    write_decision(&view, snapshot, world);
    int lines = view.whole.fact_count + view.whole.rule_count + view.whole.transition_count;
    for (int index = 0; index < view.whole.row_count; index++) {
        lines += 1 + view.whole.rows[index].factor_count;
    }
    return lines;
}

/* ---- Phrases ---- */

/* In letters, the lowest digit first: base 26, with a capital for the last. */
static void append_phrase_number(Buffer *code, int number) {
    for (; number >= 26; number /= 26) {
        buffer_character(code, (char)('a' + number % 26));
    }
    buffer_character(code, (char)('A' + number));
}

/* A phrase ends at a number, and with a line: a longer one would seldom come again. */
static size_t phrase_length(Span text) {
    size_t length = 0;
    while (length < text.length && !is_digit(text.start[length])) {
        if (text.start[length++] == '\n') {
            break;
        }
    }
    return length;
}

static size_t number_length(Span text) {
    size_t length = 0;
    while (length < text.length &&
           (is_digit(text.start[length]) || (length > 0 && text.start[length] == '.'))) {
        length++;
    }
    return length;
}

void phrasebook_encode(Phrasebook *book, Span text, Buffer *code) {
    while (text.length > 0) {
        const Span phrase = {text.start, phrase_length(text)};
        int number = names_find(&book->phrases, phrase);
        if (number < 0) {
            number = names_add(&book->phrases, book->arena,
                               arena_copy_text(book->arena, phrase.start, phrase.length));
        }
        append_phrase_number(code, number);
        text = span_skip(text, phrase.length);
        const size_t digits = number_length(text);
        buffer_append(code, text.start, digits);
        text = span_skip(text, digits);
    }
}
