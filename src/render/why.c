/* The answer to a `why`: what blocks an action, and what would make it win. */
#include "render/results.h"
#include "scenario/json_tree.h"

#include <limits.h>

enum { MOST_CHANGES = 60, MOST_NAMES = 12, MOST_IN_SUMMARY = 3 };
enum { BRIEF_FACTORS = 12, BRIEF_CHANGE_ROWS = 16 };

typedef struct {
    Document *document;
    const Why *why;
    Arena *arena;
    bool is_brief; /* its tables would not fit on a screen */
} Page;

static void add_table(const Page *page, Table *table) {
    table->wraps = true;
    document_table(page->document, table);
}

static void add_factor(const Page *page, Table *table, const Factor *factor) {
    const char *remark = factor->remark ? factor->remark : "";
    const char *from = factor->from ? factor->from : "";
    TABLE_ROW(table, COLOUR_DIM, arena_format(page->arena, "  . %s", factor->name), factor->value,
              arena_format(page->arena, "%s%s%s", from, *from && *remark ? ": " : "", remark));
}

static void add_rule(const Page *page, Table *table, const Check *rule) {
    if (rule) {
        TABLE_ROW(table, COLOUR_YELLOW, arena_format(page->arena, "  . rule %s", rule->name), "",
                  arena_format(page->arena, "%s? %s", rule->condition, rule->result));
    }
}

/* "a, b and c", or "" for none. */
static const char *join_with_and(Sentences parts, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < parts.count; index++) {
        const char *separator = index + 1 < parts.count ? ", " : " and ";
        BUFFER_JOIN(&text, index > 0 ? separator : "", parts.items[index]);
    }
    return buffer_finish(&text, arena);
}

/* A verdict names only the first consideration that is 0, and not what it reads. */
static const char *blocker_cause(const Blocker *blocker, Arena *arena) {
    const Sentences zeros = blocker->zeros;
    if (zeros.count == 0) {
        return blocker->row->row.verdict;
    }
    return arena_format(arena, "%s; it needs %s above 0", blocker->row->row.verdict,
                        join_with_and(zeros, arena));
}

static void add_blockers(const Page *page) {
    const Why *why = page->why;
    Table table = TABLE_MAKE(page->arena, "Blocked", "Score", "Cause");
    int room = page->is_brief ? BRIEF_FACTORS : INT_MAX;
    for (int index = 0; index < why->blocker_count; index++) {
        const ExplainedRow *row = why->blockers[index].row;
        const bool is_inside = why->blockers[index].is_inside;
        TABLE_ROW(&table, COLOUR_RED,
                  arena_format(page->arena, "%s%s", is_inside ? "  " : "", row->row.name),
                  row->score_text, blocker_cause(&why->blockers[index], page->arena));
        add_rule(page, &table, why->blockers[index].rule);
        add_rule(page, &table, why->blockers[index].unmet_rule);
        int factor = 0;
        for (; factor < row->factor_count && room > 0; factor++, room--) {
            add_factor(page, &table, &row->factors[factor]);
        }
        if (factor > 0 && factor < row->factor_count) {
            TABLE_ROW(&table, COLOUR_DIM,
                      arena_format(page->arena, "  . %d more", row->factor_count - factor));
        }
    }
    add_table(page, &table);
}

/* "0.95", "just above 0.6" or "true". */
static const char *move_destination(const Move *move, Arena *arena) {
    const char *value = axis_text(move->axis, move->point.at, arena);
    const char *side = move->point.first > move->point.before ? "above" : "below";
    return move->point.inclusive ? value : arena_format(arena, "just %s %s", side, value);
}

static const char *describe_difference(const Move *move, Arena *arena) {
    const double difference = move->point.at - move->axis->usual;
    if (axis_has_words(move->axis)) {
        return "";
    }
    return arena_format(arena, "%s%s", move->point.first < move->axis->usual ? "-" : "+",
                        number_text(fabs(difference), number_places_apart(difference, 0)).text);
}

static void add_change(const Page *page, Table *table, const Change *change) {
    Arena *arena = page->arena;
    const char *result = arena_format(arena, "%s (%s)", change->selection->names[change->machine],
                                      npcwhy_reason_name(change->reason));
    for (int index = 0; index < change->move_count; index++) {
        const Move *move = &change->moves[index];
        TABLE_ROW(table, COLOUR_NONE,
                  arena_format(arena, "%s%s", index > 0 ? "  and " : "", move->axis->name),
                  axis_text(move->axis, move->axis->usual, arena), move_destination(move, arena),
                  describe_difference(move, arena), index + 1 == change->move_count ? result : "");
    }
}

static void add_changes(const Page *page) {
    const Why *why = page->why;
    Table table = TABLE_MAKE(page->arena, "Change", "From", "To", "By", "Gives");
    const int most_rows = page->is_brief ? BRIEF_CHANGE_ROWS : INT_MAX;
    int shown = 0;
    for (; shown < why->change_count && shown < MOST_CHANGES && table_row_count(&table) < most_rows;
         shown++) {
        add_change(page, &table, &why->changes[shown]);
    }
    if (shown < why->change_count) {
        TABLE_ROW(&table, COLOUR_DIM,
                  arena_format(page->arena, "%d more", why->change_count - shown));
    }
    add_table(page, &table);
}

static bool is_moved(const RouteStep *step, Variable field) {
    bool found = false;
    for (int index = 0; index < step->move_count; index++) {
        const Variable moved = step->moves[index].axis->variable;
        found |= moved.kind == VARIABLE_FIELD && moved.index == field.index &&
                 moved.row == field.row && moved.field == field.field;
    }
    return found;
}

/* `"new" (distance 0)`, without the fields that the first step goes on to set. */
static const char *describe_new_target(const Route *route, int row, Arena *arena) {
    const Input *list = &route->subject->model->model.inputs[route->list];
    Buffer text = tool_buffer();
    BUFFER_JOIN(&text, "\"", route->subject->lists[route->list].ids[row], "\"");
    int told = 0;
    for (int field = 0; field < list->field_names.count; field++) {
        const Variable variable = {VARIABLE_FIELD, route->list, row, field, &list->fields[field]};
        if (!is_moved(route->steps, variable)) {
            BUFFER_JOIN(&text, told++ == 0 ? " (" : ", ", variable.type->name, " ");
            input_append_value(variable.type, *variable_value(route->subject, variable), &text);
        }
    }
    buffer_text(&text, told > 0 ? ")" : "");
    return buffer_finish(&text, arena);
}

static const char *describe_list(const Route *route, Arena *arena) {
    const char *name = route->subject->model->model.inputs[route->list].name;
    const CaseList *list = &route->subject->lists[route->list];
    if (list->count == 0) {
        return arena_format(arena, "%s is empty", name);
    }
    if (list->count < route->kept) {
        return arena_format(arena, "%s holds only %s", name,
                            list_names(list->ids, list->count, MOST_NAMES, "", arena));
    }
    Sentences added = {0};
    for (int row = route->kept; row < list->count; row++) {
        sentences_add(&added, describe_new_target(route, row, arena), arena);
    }
    return arena_format(arena, "%s gains %s %s", name, added.count > 1 ? "the targets" : "a target",
                        join_with_and(added, arena));
}

static void add_signals(const Route *route, const RouteStep *step, Sentences *parts, Arena *arena) {
    const Case *subject = route->subject;
    const bool is_first = step == route->steps;
    if (step->event != (is_first ? subject->event : NPCWHY_NONE)) {
        const char *const *names = subject->model->model.event_names.names;
        sentences_add(parts,
                      step->event < 0
                          ? "no event comes"
                          : arena_format(arena, "the event %s comes", names[step->event]),
                      arena);
    }
    if (step->intent != (is_first ? subject->intent : NULL)) {
        sentences_add(parts,
                      step->intent ? arena_format(arena, "the proposer replies %s", step->intent)
                                   : "nothing is proposed",
                      arena);
    }
}

/* Below a group with targets, a route may come to one step for several, so it names the target. */
static const char *ending_name(const Route *route, const RouteStep *step, int action,
                               Arena *arena) {
    const Model *model = &route->subject->model->model;
    const Node *node = &model->nodes[action];
    if (node->targets < 0 || model_picks_target(model, action)) {
        return node->name;
    }
    if (step > route->steps) {
        return step[-1].selection->names[node->machine];
    }
    const Choice current = {action, route->subject->state->targets[node->machine].text};
    return choice_name(model, current, arena);
}

/* How many steps, from this one on, are the same ending over again. They are told as one. */
static int count_run(const Route *route, const RouteStep *step) {
    int count = 1;
    while (step + count < route->steps + route->step_count && step[count].is_again) {
        count++;
    }
    return count;
}

/* Empty if nothing happens but the one decision. */
static const char *describe_step(const Route *route, const RouteStep *step, Arena *arena) {
    Sentences parts = {0};
    if (step == route->steps && route->list >= 0) {
        sentences_add(&parts, describe_list(route, arena), arena);
    }
    for (int index = 0; index < step->ending_count; index++) {
        const Ending ending = step->endings[index];
        const char *name = ending_name(route, step, ending.action, arena);
        const char *verb = ending.status == NPCWHY_DONE ? "is done" : "fails";
        const int run = count_run(route, step);
        const char *often = run > 1 ? arena_format(arena, " %d times", run) : "";
        sentences_add(&parts, arena_format(arena, "%s %s%s", name, verb, often), arena);
    }
    for (int index = 0; index < step->move_count; index++) {
        const Move *move = &step->moves[index];
        sentences_add(
            &parts,
            arena_format(arena, "%s is %s", move->axis->name, move_destination(move, arena)),
            arena);
    }
    if (step->wait > 0) {
        sentences_add(&parts,
                      arena_format(arena, "%s s have passed", number_shortest(step->wait).text),
                      arena);
    }
    add_signals(route, step, &parts, arena);
    if (step->times > 1) {
        sentences_add(&parts, arena_format(arena, "it has decided %d more times", step->times),
                      arena);
    }
    return join_with_and(parts, arena);
}

/* A row for each step of the route, or run of them: what happens before it, and what it gives. */
static void add_route(Document *document, const Route *route) {
    Arena *arena = document->arena;
    Table table = TABLE_MAKE(arena, "Step", "Gives", "When");
    table.wraps = true;
    for (int index = 0, run = 0; index < route->step_count; index += run) {
        const RouteStep *step = &route->steps[index];
        run = count_run(route, step);
        const char *number = run > 1 ? arena_format(arena, "%d to %d", index + 1, index + run)
                                     : arena_format(arena, "%d", index + 1);
        const char *when = describe_step(route, step, arena);
        const char *idle = index == 0 ? "as things stand" : "it decides again";
        TABLE_ROW(&table, COLOUR_NONE, number, step[run - 1].selection->name, *when ? when : idle);
    }
    document_table(document, &table);
}

/* "once walk is done", or for a long route "in 7 decisions, as above". */
static const char *route_summary(const Route *route, Arena *arena) {
    Buffer text = tool_buffer();
    int told = 0, decisions = 0;
    for (const RouteStep *step = route->steps; step < route->steps + route->step_count; step++) {
        const char *when = step->is_again ? "" : describe_step(route, step, arena);
        if (*when) {
            BUFFER_JOIN(&text, told++ == 0 ? "once " : ", and then ", when);
        }
        decisions += step->times;
    }
    const char *summary = buffer_finish(&text, arena);
    if (told == 0 || told > MOST_IN_SUMMARY) {
        return arena_format(arena, "in %d decisions, %s", decisions,
                            told == 0 ? "with nothing changed" : "as above");
    }
    return summary;
}

static void add_names(Table *table, const char *label, const char *lead, NameList list) {
    if (list.count > 0) {
        TABLE_ROW(table, COLOUR_NONE, label,
                  list_names(list.names, list.count, MOST_NAMES, lead, table->arena));
    }
}

static void add_notes(const Page *page) {
    const Why *why = page->why;
    Table table = TABLE_MAKE(page->arena, "Besides", "");
    table.headless = true;
    if (why->wait > 0) {
        TABLE_ROW(&table, COLOUR_NONE, "Also enough:",
                  arena_format(page->arena, "a wait of %s s", number_shortest(why->wait).text));
    }
    add_names(&table, "Also enough:", "the event ", why->events);
    add_names(&table, "Also enough:", "the end of ", why->finishes);
    add_names(&table, "Also enough:", "a failure of ", why->failures);
    add_names(&table, "Enough alone, but later:", "", why->slow);
    add_names(&table, "Not enough alone now:", "", why->powerless);
    add_names(&table, "None found alone:", "", why->unsettled);
    add_names(&table, "Not tried alone:", "", why->untried);
    if (why->skipped_targets > 0) {
        TABLE_ROW(&table, COLOUR_NONE, "Not tried alone:",
                  arena_format(page->arena, "the fields of %d more targets", why->skipped_targets));
    }
    add_table(page, &table);
}

static const char *describe_win(const Page *page, const Change *change) {
    Arena *arena = page->arena;
    Sentences parts = {0};
    for (const Move *move = change->moves; move < change->moves + change->move_count; move++) {
        const char *link = move->point.inclusive && !axis_has_words(move->axis) ? " at " : " ";
        sentences_add(
            &parts,
            arena_format(arena, "%s%s%s", move->axis->name, link, move_destination(move, arena)),
            arena);
    }
    return arena_format(arena, "%s wins with %s", change->selection->names[change->machine],
                        join_with_and(parts, arena));
}

static const char *describe_nearest(const Page *page) {
    const Why *why = page->why;
    bool is_sure = why->changes->move_count == 1 && !why_shortfall(why, page->arena);
    for (int index = 1; index < why->change_count; index++) {
        is_sure &= why->changes[index].distance >= why->changes->distance;
    }
    return arena_format(page->arena, "Nearest%s: %s.", is_sure ? "" : " found",
                        describe_win(page, why->changes));
}

static void add_later(const Page *page) {
    const Why *why = page->why;
    const Route *route = why->route;
    if (route && !(why->later && why->later->moves == route->steps->moves)) {
        const Selection *last = route->steps[route->step_count - 1].selection;
        document_text(page->document, BLOCK_LINE, COLOUR_BOLD,
                      arena_format(page->arena, "It comes to %s %s.", last->names[route->machine],
                                   route_summary(route, page->arena)));
    }
    if (why->later) {
        document_text(page->document, BLOCK_LINE, COLOUR_BOLD,
                      arena_format(page->arena, "It takes time too: after %s s, %s.",
                                   number_shortest(why->later_wait).text,
                                   describe_win(page, why->later)));
    }
}

static const char *conclude(const Page *page) {
    const Why *why = page->why;
    Arena *arena = page->arena;
    const char *goal =
        why->wanted ? arena_format(arena, "make %s win", why->wanted_name) : "change the decision";
    const char *lead = why->keeps_targets ? "with these targets, " : "";
    const char *now = why->not_now
                          ? arena_format(arena, "%sno values of the inputs %s now", lead, goal)
                          : arena_format(arena, "the search met no inputs that %s now", goal);
    switch (why->verdict) {
    case WHY_ALREADY:
        return arena_format(arena, "Nothing blocks %s: it is chosen already.", why->wanted_name);
    case WHY_FOUND:
        return describe_nearest(page);
    case WHY_LATER:
        return arena_format(arena, "Not yet: %s.", now);
    case WHY_NEVER:
        return arena_format(arena, "Never: %sno inputs, events or waits %s, now or later.",
                            why->unless_failure ? "unless an action fails, " : "", goal);
    case WHY_NOT_FOUND:
        break;
    }
    return arena_format(arena, "Not found: %s, and no later way is found or ruled out.", now);
}

const char *why_shortfall(const Why *why, Arena *arena) {
    const bool is_settled = why->verdict == WHY_NEVER || why->not_now;
    Sentences parts = {0};
    if (why->verdict == WHY_NOT_FOUND) {
        sentences_add(&parts, "the search neither found a way nor ruled one out", arena);
    } else if (why->verdict == WHY_LATER && !why->not_now) {
        sentences_add(&parts, "inputs that do it at once are not ruled out", arena);
    }
    if (!is_settled && why->sampled) {
        sentences_add(&parts, "some inputs were only sampled", arena);
    }
    if (!is_settled && why->untried.count + why->skipped_targets > 0) {
        sentences_add(&parts, "some inputs or targets were not tried alone", arena);
    }
    if (parts.count == 0) {
        return NULL;
    }
    return arena_format(arena, "Not finished: %s.", join_with_and(parts, arena));
}

static int count_rows(const Why *why) {
    int count = why->blocker_count;
    for (int index = 0; index < why->blocker_count; index++) {
        count += why->blockers[index].row->factor_count;
    }
    for (int index = 0; index < why->change_count; index++) {
        count += why->changes[index].move_count;
    }
    return count;
}

static void add_conclusion(const Page *page) {
    document_paragraph(page->document, COLOUR_BOLD, conclude(page));
    add_later(page);
}

static void build_document(const void *result, Document *document) {
    const Why *why = result;
    const Page page = {document, why, document->arena,
                       document->detail.is_brief && count_rows(why) > SCREENFUL};
    document_heading(document, why->subject->name, explanation_outcome_text(&why->explanation));
    document_shortfall(document, why_shortfall(why, document->arena));
    document_paragraph(document, COLOUR_NONE, why->explanation.summary);
    if (page.is_brief) {
        add_conclusion(&page);
    }
    add_blockers(&page);
    add_changes(&page);
    if (why->route) {
        add_route(document, why->route);
    }
    add_notes(&page);
    document_list(document, "Bound", why->bounds);
    if (page.is_brief) {
        document_paragraph(document, COLOUR_DIM, "This is in brief. To see more, add --all.");
    } else {
        add_conclusion(&page);
    }
}

static void write_names(JsonWriter *writer, const char *key, NameList list) {
    json_write_texts(writer, key, list.names, list.count);
}

static void write_choice(JsonWriter *writer, const Why *why, Choice choice) {
    const Model *model = &why->subject->model->model;
    json_write_text(writer, "action", choice.node < 0 ? NULL : model->nodes[choice.node].name);
    json_write_text(writer, "does", npcwhy_node_does(why->subject->model, choice.node));
    json_write_text(writer, "target", choice.target);
}

static void write_world(JsonWriter *writer, const Move *moves, int count) {
    json_begin_object(writer, "world");
    for (int index = 0; index < count; index++) {
        const Move *move = &moves[index];
        axis_write_json(move->axis, move_value(move), writer, move->axis->name);
    }
    json_end_object(writer);
}

static void write_change(JsonWriter *writer, const Why *why, const Change *change) {
    const Move *end = change->moves + change->move_count;
    write_world(writer, change->moves, change->move_count);
    write_choice(writer, why, change->selection->choices[change->machine]);
    json_write_text(writer, "reason", npcwhy_reason_name(change->reason));
    json_write_number(writer, "distance", change->distance);
    json_begin_object(writer, "justPast");
    for (const Move *move = change->moves; move < end; move++) {
        if (!move->point.inclusive) {
            axis_write_json(move->axis, move->point.at, writer, move->axis->name);
        }
    }
    json_end_object(writer);
}

static void write_endings(JsonWriter *writer, const char *key, const Model *model,
                          const RouteStep *step, npcwhy_status status) {
    json_begin_array(writer, key);
    for (int index = 0; index < step->ending_count; index++) {
        if (step->endings[index].status == status) {
            json_write_text(writer, NULL, model->nodes[step->endings[index].action].name);
        }
    }
    json_end_array(writer);
}

static void write_route(JsonWriter *writer, const Route *route) {
    json_begin_array(writer, "route");
    for (int index = 0; route && index < route->step_count; index++) {
        const Model *model = &route->subject->model->model;
        const RouteStep *step = &route->steps[index];
        json_begin_object(writer, NULL);
        if (index == 0 && route->list >= 0) {
            const CaseList *list = &route->subject->lists[route->list];
            json_begin_object(writer, "targets");
            json_write_texts(writer, model->inputs[route->list].name, list->ids, list->count);
            json_end_object(writer);
        }
        write_endings(writer, "done", model, step, NPCWHY_DONE);
        write_endings(writer, "failed", model, step, NPCWHY_FAILED);
        write_world(writer, step->moves, step->move_count);
        json_write_number(writer, "wait", step->wait);
        json_write_text(writer, "event",
                        step->event < 0 ? NULL : model->event_names.names[step->event]);
        json_write_text(writer, "intent", step->intent);
        json_write_number(writer, "times", step->times);
        json_write_text(writer, "chosen",
                        step->selection->is_nothing ? NULL : step->selection->name);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_blockers(JsonWriter *writer, const Why *why, Arena *arena) {
    json_begin_array(writer, "blockers");
    for (int index = 0; index < why->blocker_count; index++) {
        const Blocker *blocker = &why->blockers[index];
        json_begin_object(writer, NULL);
        json_write_text(writer, "name", blocker->row->row.name);
        json_write_text(writer, "cause", blocker_cause(blocker, arena));
        json_write_text(writer, "rule", blocker->rule ? blocker->rule->name : NULL);
        json_write_text(writer, "unmetRule",
                        blocker->unmet_rule ? blocker->unmet_rule->name : NULL);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_json(const void *result, const Output *output) {
    const Why *why = result;
    Arena *arena = output->arena;
    static const char *const verdicts[] = {[WHY_ALREADY] = "already",
                                           [WHY_FOUND] = "found",
                                           [WHY_LATER] = "later",
                                           [WHY_NEVER] = "never",
                                           [WHY_NOT_FOUND] = "not-found"};
    JsonWriter writer = output_begin_json(output, 0);
    json_write_text(&writer, "name", why->subject->name);
    json_write_text(&writer, "wanted", why->wanted_name);
    json_write_text(&writer, "chosen", why->selection->is_nothing ? NULL : why->selection->name);
    json_write_text(&writer, "does",
                    npcwhy_node_does(why->subject->model, why->selection->choices[0].node));
    json_write_text(&writer, "verdict", verdicts[why->verdict]);
    json_write_bool(&writer, "notNow", why->not_now);
    json_write_bool(&writer, "unlessFailure", why->unless_failure);
    json_write_text(&writer, "unfinished", why_shortfall(why, arena));
    json_write_text(&writer, "summary", why->explanation.summary);
    write_blockers(&writer, why, arena);
    json_begin_array(&writer, "changes");
    for (int index = 0; index < why->change_count; index++) {
        json_begin_object(&writer, NULL);
        write_change(&writer, why, &why->changes[index]);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    write_names(&writer, "notAlone", why->powerless);
    write_names(&writer, "aloneLater", why->slow);
    write_names(&writer, "notFoundAlone", why->unsettled);
    write_names(&writer, "notTried", why->untried);
    json_write_number(&writer, "targetsNotTried", why->skipped_targets);
    json_write_number(&writer, "wait", why->wait > 0 ? why->wait : NAN);
    write_names(&writer, "events", why->events);
    write_names(&writer, "whenDone", why->finishes);
    if (why->failures.count > 0) {
        write_names(&writer, "whenFailed", why->failures);
    }
    if (why->later) {
        json_begin_object(&writer, "later");
        write_change(&writer, why, why->later);
        json_write_number(&writer, "wait", why->later_wait);
        json_end_object(&writer);
    } else {
        json_write_text(&writer, "later", NULL);
    }
    write_route(&writer, why->route);
    json_write_texts(&writer, "bounds", why->bounds.items, why->bounds.count);
    output_end_json(&writer);
}

/* A row for each input of each change. */
static void write_csv(const void *result, const Output *output) {
    const Why *why = result;
    Arena *arena = output->arena;
    Table table = TABLE_MAKE(arena, "change", "input", "now", "value", "action", "reason");
    for (int index = 0; index < why->change_count; index++) {
        const Change *change = &why->changes[index];
        for (const Move *move = change->moves; move < change->moves + change->move_count; move++) {
            TABLE_ROW(&table, COLOUR_NONE, number_shortest(index + 1).text, move->axis->name,
                      axis_text(move->axis, move->axis->usual, arena),
                      axis_text(move->axis, move_value(move), arena),
                      change->selection->names[change->machine],
                      npcwhy_reason_name(change->reason));
        }
    }
    csv_write_table(&table, output->text);
}

void render_why(const Why *why, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv};
    render(&renderer, why, output);
}
