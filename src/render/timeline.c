/* A timeline as a row for each step, and the full explanation of each switch. */
#include "render/history.h"
#include "render/results.h"
#include "runtime/state_json.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

enum { MOST_MOVES_IN_HEADING = 24 };

static const DecisionMark moves_mark = {LOCATE_SUBHEADINGS, .rank = 1};
static const DecisionMark steps_mark = {LOCATE_BY_HEADINGS, .rank = 2, .heading_count = 4,
                                        .column_count = 4};

typedef struct {
    CaseRun *run;
    const Timeline *timeline;
} TimelineReport;

/* A row for each step. `bare` is for a spreadsheet. */
typedef struct {
    Table table;
    const npcwhy_world *world;
    bool bare;
} StepRows;

static StepRows begin_rows(const CaseRun *run, bool bare) {
    static const char *const keys[] = {"at", "action", "change", "reason"};
    static const char *const headings[] = {"Time", "Action", "Change", "Reason"};
    const Names *cells = &run->subject->model->model.cell_names;
    StepRows rows = {table_make(run->arena, NULL, COUNT_OF(keys) + cells->count + 1), run->world,
                     bare};
    rows.table.wraps = true;
    for (int index = 0; index < COUNT_OF(keys); index++) {
        table_add(&rows.table, COLOUR_NONE, bare ? keys[index] : headings[index]);
    }
    for (int cell = 0; cell < cells->count; cell++) {
        table_add(&rows.table, COLOUR_NONE, run->subject->model->model.cells[cell].name);
    }
    table_add(&rows.table, COLOUR_NONE, bare ? "given" : "Given");
    return rows;
}

typedef const char *Describe(const Outcome *outcome);

static const char *action_of(const Outcome *outcome) {
    return outcome->name;
}

static const char *change_of(const Outcome *outcome) {
    return npcwhy_change_name(outcome->decision.change);
}

static const char *reason_of(const Outcome *outcome) {
    return npcwhy_reason_name(outcome->decision.reason);
}

static const char *each_machine(const Explanation *explanation, Describe *describe,
                                const char *separator) {
    const char *text = describe(explanation->outcomes);
    for (int machine = 1; machine < explanation->model->model.machine_count; machine++) {
        text = arena_format(explanation->arena, "%s%s%s", text, separator,
                            describe(&explanation->outcomes[machine]));
    }
    return text;
}

/* The step started, switched, restarted or stopped something. */
static bool moves(const Explanation *explanation) {
    bool moved = false;
    for (int machine = 0; machine < explanation->model->model.machine_count; machine++) {
        const npcwhy_change change = explanation->outcomes[machine].decision.change;
        moved |= change != NPCWHY_CHANGE_CONTINUE && change != NPCWHY_CHANGE_IDLE;
    }
    return moved;
}

static const char *cell_text(const StepRows *rows, const Explanation *explanation, int cell) {
    const npcwhy_model *model = explanation->model;
    const double value = rows->world->frame[model->record.cells[cell]];
    if (model->model.cells[cell].kind == CELL_TRACE) {
        const int places = rows->bare ? PLACES_EXACT : PLACES_TEXT;
        return arena_text(explanation->arena, number_text(value, places).text);
    }
    const char *truth = value != 0 ? "true" : "false";
    const double dwelt = explanation->next->values[layout_cell(&model->layout, cell) + 1];
    return dwelt < 0 || rows->bare ? truth
                                   : arena_format(explanation->arena, "%s, turning for %s s", truth,
                                                  number_shortest(dwelt).text);
}

static void begin_item(Buffer *text) {
    buffer_text(text, text->length > 0 ? ", " : "");
}

static void append_statuses(Buffer *text, const TimelineWalk *walk) {
    const Model *model = &walk->now.model->model;
    for (int machine = 0; walk->step->statuses && machine < model->machine_count; machine++) {
        const int action = npcwhy_state_action(walk->now.state, machine);
        const npcwhy_status status = walk->step->statuses[machine];
        if (status != NPCWHY_RUNNING) {
            begin_item(text);
            BUFFER_JOIN(text, action < 0 ? "nothing was running to be" : model->nodes[action].name,
                        " ", status_names[status]);
        }
    }
}

static void append_changes(Buffer *text, const Model *model, const Json *changes, Arena *arena) {
    JSON_EACH(member, changes) {
        if (name_is(member->key, "note")) {
            continue;
        }
        begin_item(text);
        const char *name = world_key_name(model, member->key, arena);
        if (member->kind == JSON_ARRAY) {
            buffer_format(text, "%s=%d target%s", name, member->count, plural(member->count));
        } else {
            BUFFER_JOIN(text, name, "=",
                        member->kind == JSON_STRING ? member->text : json_tree_text(member, arena));
        }
    }
}

static void append_messages(Buffer *text, const Explanation *explanation) {
    if (explanation->event) {
        begin_item(text);
        BUFFER_JOIN(text, "event ", explanation->event,
                    explanation->event_ignored ? " (ignored)" : "");
    }
    if (explanation->intent != NPCWHY_INTENT_NONE) {
        begin_item(text);
        BUFFER_JOIN(text, "intent ", explanation->intent_name ? explanation->intent_name : "",
                    explanation->intent_name ? " (" : "(",
                    npcwhy_intent_verdict_name(explanation->intent), ")");
    }
}

static void add_given(StepRows *rows, const TimelineWalk *walk, const Explanation *explanation) {
    Buffer given = tool_buffer();
    append_statuses(&given, walk);
    append_changes(&given, &explanation->model->model, walk->step->changes, explanation->arena);
    append_messages(&given, explanation);
    const char *name = walk->step->name;
    const char *text = buffer_string(&given);
    if (name) {
        text = arena_format(explanation->arena, "%s%s%s", name, *text ? ": " : "", text);
    }
    table_add(&rows->table, COLOUR_NONE, text);
    buffer_release(&given);
}

static void add_row(void *context, const TimelineWalk *walk, const Explanation *explanation) {
    StepRows *rows = context;
    const Colour colour = moves(explanation) ? COLOUR_BOLD : COLOUR_NONE;
    table_add(&rows->table, colour, number_shortest(walk->step->at).text);
    table_add(&rows->table, colour, each_machine(explanation, action_of, ", "));
    table_add(&rows->table, colour, each_machine(explanation, change_of, ", "));
    table_add(&rows->table, colour, each_machine(explanation, reason_of, ", "));
    for (int cell = 0; cell < explanation->model->model.cell_names.count; cell++) {
        table_add(&rows->table, COLOUR_NONE, cell_text(rows, explanation, cell));
    }
    add_given(rows, walk, explanation);
}

static void write_csv(const void *result, const Output *output) {
    const TimelineReport *report = result;
    StepRows rows = begin_rows(report->run, true);
    case_run_steps(report->run, report->timeline, add_row, &rows);
    csv_write_table(&rows.table, output->text);
}

/* The heading and the table come first but need every step, so the explanations wait in a part. */
typedef struct {
    const Timeline *timeline;
    StepRows rows;
    Buffer outcome;
    int move_count;
    Document explanations;
} Page;

static void add_step(void *context, const TimelineWalk *walk, const Explanation *explanation) {
    Page *page = context;
    const Step *step = walk->step;
    add_row(&page->rows, walk, explanation);
    const char *actions = each_machine(explanation, action_of, " + ");
    if (step == page->timeline->steps) {
        buffer_text(&page->outcome, actions);
    } else if (moves(explanation) && page->move_count++ < MOST_MOVES_IN_HEADING) {
        BUFFER_JOIN(&page->outcome, ", ", actions, " at ", number_shortest(step->at).text, " s");
    }
    if (moves(explanation) || explanation->has_bad_number) {
        document_text(&page->explanations, BLOCK_SUBHEADING, COLOUR_NONE,
                      arena_format(explanation->arena, "at %s s: %s",
                                   number_shortest(step->at).text,
                                   explanation_outcome_text(explanation)));
        document_explanation(&page->explanations, explanation, NULL);
    }
}

static void build_document(const void *result, Document *document) {
    const TimelineReport *report = result;
    Buffer store = tool_buffer();
    Page page = {report->timeline, begin_rows(report->run, false), tool_buffer(),
                 .explanations = document_part(document, &store)};
    case_run_steps(report->run, report->timeline, add_step, &page);
    if (page.move_count > MOST_MOVES_IN_HEADING) {
        buffer_format(&page.outcome, ", and %d more", page.move_count - MOST_MOVES_IN_HEADING);
    }
    document_heading(document, report->timeline->subject->name, buffer_string(&page.outcome));
    document_mark(document, &steps_mark, &page.rows.table);
    document_table(document, &page.rows.table);
    document_mark(document, &moves_mark, NULL);
    document_append(document, &page.explanations);
    buffer_release(&page.outcome);
}

typedef struct {
    const char *name;
    const Output *output;
} JsonLines;

static void write_json_step(void *context, const TimelineWalk *walk,
                            const Explanation *explanation) {
    const JsonLines *lines = context;
    JsonWriter writer = output_begin_json(lines->output, 0);
    json_write_text(&writer, "name", lines->name);
    json_write_exact(&writer, "at", walk->step->at);
    if (walk->step->name) {
        json_write_text(&writer, "step", walk->step->name);
    }
    explanation_write_json(explanation, &writer);
    output_end_json(&writer);
}

static void write_json(const void *result, const Output *output) {
    const TimelineReport *report = result;
    case_run_steps(report->run, report->timeline, write_json_step,
                   &(JsonLines){report->timeline->subject->name, output});
}

/* The last decision is drawn for as long as the average step. */
static void write_svg(const void *result, const Output *output) {
    const TimelineReport *report = result;
    const Timeline *timeline = report->timeline;
    case_run_steps(report->run, timeline, NULL, NULL);
    const Microseconds length =
        to_microseconds(timeline->steps[timeline->count - 1].at - timeline->steps[0].at);
    const Microseconds tail = length < timeline->count ? SECOND : length / (timeline->count - 1);
    const History history = timeline_history(timeline, tail, report->run->world, output->arena);
    history_write_svg(output, &history, (RunMarks){0}, "timeline", timeline->subject->name);
}

void render_timeline(CaseRun *run, const Timeline *timeline, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv, .svg = write_svg};
    render(&renderer, &(TimelineReport){run, timeline}, output);
}
