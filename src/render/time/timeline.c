#include "render/time/timeline.h"

#include "render/explanation.h"
#include "render/time/history.h"
#include "runtime/state_json.h"
#include "scenario/case_write.h"

enum { MOST_MOVES_IN_HEADING = 24 };

static const Model *model_of(const TimelinePage *page) {
    return &page->timeline->subject->model->model;
}

static void add_heading(TimelinePage *page, const char *key, const char *heading) {
    table_add(&page->rows, COLOUR_NONE, page->style.format == FORMAT_CSV ? key : heading);
}

TimelinePage timeline_page_begin(Buffer *output, const Timeline *timeline, npcwhy_world *world,
                                 Style style, Arena *arena) {
    enum { FIXED_COLUMNS = 5 };
    TimelinePage page = {
        output, style, timeline, world, arena, .outcome = tool_buffer(), .details = tool_buffer()};
    const Names *cells = &model_of(&page)->cell_names;
    page.rows = table_make(arena, NULL, FIXED_COLUMNS + cells->count);
    page.rows.wraps = true;
    add_heading(&page, "at", "Time");
    add_heading(&page, "action", "Action");
    add_heading(&page, "change", "Change");
    add_heading(&page, "reason", "Reason");
    for (int cell = 0; cell < cells->count; cell++) {
        add_heading(&page, cells->names[cell], cells->names[cell]);
    }
    add_heading(&page, "given", "Given");
    return page;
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

static bool moves(const Explanation *explanation) {
    bool moved = false;
    for (int machine = 0; machine < explanation->model->model.machine_count; machine++) {
        const npcwhy_change change = explanation->outcomes[machine].decision.change;
        moved |= change != NPCWHY_CHANGE_CONTINUE && change != NPCWHY_CHANGE_IDLE;
    }
    return moved;
}

static const char *cell_text(const TimelinePage *page, const Explanation *explanation, int cell) {
    const npcwhy_model *model = explanation->model;
    const double value = page->world->frame[model->record.cells[cell]];
    if (model->model.cells[cell].kind == CELL_TRACE) {
        const int places = page->style.format == FORMAT_CSV ? PLACES_EXACT : PLACES_TEXT;
        return arena_text(explanation->arena, number_text(value, places).text);
    }
    const char *truth = value != 0 ? "true" : "false";
    const double dwelt = explanation->next->values[layout_cell(&model->layout, cell) + 1];
    return dwelt < 0 || page->style.format == FORMAT_CSV
               ? truth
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

static void append_changes(Buffer *text, const Json *changes, Arena *arena) {
    JSON_EACH(member, changes) {
        if (name_is(member->key, "note")) {
            continue;
        }
        begin_item(text);
        if (member->kind == JSON_ARRAY) {
            buffer_format(text, "%s=%d target%s", member->key, member->count,
                          plural(member->count));
        } else {
            BUFFER_JOIN(text, member->key, "=",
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

static void add_given(TimelinePage *page, const TimelineWalk *walk,
                      const Explanation *explanation) {
    Buffer given = tool_buffer();
    append_statuses(&given, walk);
    append_changes(&given, walk->step->changes, explanation->arena);
    append_messages(&given, explanation);
    const char *name = walk->step->name;
    const char *text = buffer_string(&given);
    table_add(&page->rows, COLOUR_NONE,
              name ? arena_format(explanation->arena, "%s%s%s", name, *text ? ": " : "", text)
                   : text);
    buffer_release(&given);
}

static void add_row(TimelinePage *page, const TimelineWalk *walk, const Explanation *explanation) {
    const Colour colour = moves(explanation) ? COLOUR_BOLD : COLOUR_NONE;
    table_add(&page->rows, colour, number_shortest(walk->step->at).text);
    table_add(&page->rows, colour, each_machine(explanation, action_of, ", "));
    table_add(&page->rows, colour, each_machine(explanation, change_of, ", "));
    table_add(&page->rows, colour, each_machine(explanation, reason_of, ", "));
    for (int cell = 0; cell < model_of(page)->cell_names.count; cell++) {
        table_add(&page->rows, COLOUR_NONE, cell_text(page, explanation, cell));
    }
    add_given(page, walk, explanation);
}

static void add_move(TimelinePage *page, const Step *step, const Explanation *explanation) {
    const char *actions = each_machine(explanation, action_of, " + ");
    if (step == page->timeline->steps) {
        buffer_text(&page->outcome, actions);
    } else if (moves(explanation) && page->move_count++ < MOST_MOVES_IN_HEADING) {
        BUFFER_JOIN(&page->outcome, ", ", actions, " at ", number_shortest(step->at).text, " s");
    }
}

static void add_details(TimelinePage *page, const Step *step, const Explanation *explanation) {
    BUFFER_JOIN(&page->details, "\n", page->style.format == FORMAT_MARKDOWN ? "### " : "-- ");
    render_text(&page->details, page->style, COLOUR_BOLD,
                arena_format(explanation->arena, "at %s s: %s", number_shortest(step->at).text,
                             explanation_outcome_text(explanation)));
    buffer_character(&page->details, '\n');
    render_explanation(&page->details, explanation, NULL, page->style);
}

static void write_json(const TimelinePage *page, const Step *step, const Explanation *explanation) {
    JsonWriter writer = {.output = page->output};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, "name", page->timeline->subject->name);
    json_write_exact(&writer, "at", step->at);
    if (step->name) {
        json_write_text(&writer, "step", step->name);
    }
    explanation_write_json(explanation, &writer);
    json_end_object(&writer);
    buffer_character(page->output, '\n');
}

void timeline_page_add(TimelinePage *page, const TimelineWalk *walk,
                       const Explanation *explanation) {
    const Format format = page->style.format;
    if (format == FORMAT_JSON) {
        write_json(page, walk->step, explanation);
    } else if (format != FORMAT_SVG) {
        add_row(page, walk, explanation);
    }
    if (format == FORMAT_TEXT || format == FORMAT_MARKDOWN) {
        add_move(page, walk->step, explanation);
        if (moves(explanation) || explanation->has_bad_number) {
            add_details(page, walk->step, explanation);
        }
    }
}

/* The last decision is drawn for as long as the average step. */
static void write_svg(const TimelinePage *page) {
    const Timeline *timeline = page->timeline;
    const Microseconds length =
        to_microseconds(timeline->steps[timeline->count - 1].at - timeline->steps[0].at);
    const Microseconds tail = length < timeline->count ? SECOND : length / (timeline->count - 1);
    const History history = timeline_history(timeline, tail, page->world, page->arena);
    render_history_svg(page->output, &history, "timeline", timeline->subject->name);
}

static void write_text(TimelinePage *page) {
    if (page->move_count > MOST_MOVES_IN_HEADING) {
        buffer_format(&page->outcome, ", and %d more", page->move_count - MOST_MOVES_IN_HEADING);
    }
    render_heading(page->output, page->style, page->timeline->subject->name,
                   buffer_string(&page->outcome));
    buffer_character(page->output, '\n');
    table_write(&page->rows, page->style, page->output);
    buffer_append(page->output, page->details.bytes, page->details.length);
}

void timeline_page_end(TimelinePage *page) {
    if (page->style.format == FORMAT_SVG) {
        write_svg(page);
    } else if (page->style.format == FORMAT_CSV) {
        table_write(&page->rows, page->style, page->output);
    } else if (page->style.format != FORMAT_JSON) {
        write_text(page);
    }
    buffer_release(&page->outcome);
    buffer_release(&page->details);
}
