/* The report of a simulation. */
#include "render/history.h"
#include "scenario/case.h"
#include "scenario/json_tree.h"

enum { MOST_SHARES_IN_HEADING = 8 };
enum { STRIP_WIDTH = 72, COLUMNS_A_CHARACTER = HISTORY_COLUMNS / STRIP_WIDTH };

static const DecisionMark switches_mark = {LOCATE_BY_HEADINGS, .rank = 1};
/* Adding an action that never runs changes no decision. */
static const DecisionMark actions_mark = {LOCATE_BY_HEADINGS, .rank = 2,
                                          .idle_cells = {TABLE_TEXTS("0%", "0", "0")}};
/* The strip has a ruler above its lanes, and a legend below them. */
static const DecisionMark strip_mark = {LOCATE_BY_POSITION, .rank = 3, .lines_before = 1,
                                        .lines_after = 1, .summary = "actions ran at other times"};
static const DecisionMark measures_mark = {LOCATE_BY_POSITION, .rank = 4,
                                           .labels = {TABLE_TEXTS("Flips", "Delay")}};

typedef struct {
    const SimulationResult *result;
    const History *history;
    const Model *model;
    const Ensemble *ensemble;
    const Symptoms *symptoms; /* NULL in a golden */
    npcwhy_world *world;
    Arena *arena;
} Report;

static double share_of(const Report *report, int node) {
    return history_share(report->history, node, 0, HISTORY_COLUMNS);
}

static const char *counted(int64_t count, const char *one, const char *many, Arena *arena) {
    return arena_format(arena, "%s %s", count == 0 ? "no" : count_text(count, arena),
                        count == 1 ? one : many);
}

static const char *count_summary(const Report *report) {
    return arena_format(report->arena, "%s, %s",
                        counted(report->history->switches, "switch", "switches", report->arena),
                        counted(report->history->flips, "flip", "flips", report->arena));
}

/* NULL if there are none. With many seeds, it says which this is. */
static const char *describe_faults(const Report *report) {
    const char *faults = report->symptoms
                             ? symptoms_fault_text(report->result, report->symptoms, report->arena)
                             : NULL;
    const Ensemble *ensemble = report->ensemble;
    if (!report->symptoms || ensemble->failing.count + ensemble->faulty.count == 0) {
        return faults;
    }
    return arena_format(
        report->arena, "with seed %lld, %s (%d of %d seeds %s)", (long long)report->result->seed,
        faults ? faults : "an expectation is not met",
        ensemble->failing.count > 0 ? ensemble->failing.count : ensemble->faulty.count,
        ensemble->count, ensemble->failing.count > 0 ? "fail" : "have a fault");
}

static const char *outcome(const Report *report) {
    const char *faults = describe_faults(report);
    if (faults) {
        return arena_format(report->arena, "%s; %s", faults, count_summary(report));
    }
    Buffer text = tool_buffer();
    buffer_text(&text, count_summary(report));
    for (int node = ROOT, shown = 0; node < report->model->node_count; node++) {
        if (report->history->lanes[node].ran > 0 && shown++ < MOST_SHARES_IN_HEADING) {
            BUFFER_JOIN(&text, shown == 1 ? "; " : ", ", history_lane_name(report->history, node),
                        " ", share_text(share_of(report, node), report->arena));
        }
    }
    return buffer_finish(&text, report->arena);
}

static const char *describe_flips(const Report *report) {
    const SwitchNote *first = &report->history->first_flip;
    if (report->history->flips == 0) {
        return "none";
    }
    return arena_format(report->arena, "%s, first from %s back to %s at %s",
                        count_text(report->history->flips, report->arena),
                        choice_name(report->model, first->from, report->arena),
                        choice_name(report->model, first->to, report->arena),
                        time_text(first->time, report->arena));
}

static const char *describe_delay(const Report *report) {
    const Delay delay = report->history->delay;
    if (delay.total == 0) {
        return "none";
    }
    return arena_format(
        report->arena, "up to %s on an action that is no longer the best, %s in all",
        time_text(delay.longest, report->arena), time_text(delay.total, report->arena));
}

static const char *describe_lost_work(const Report *report) {
    long long count = 0;
    for (int node = ROOT; node < report->model->node_count; node++) {
        count += report->result->work[node].interrupted;
    }
    return count == 0
               ? "none"
               : arena_format(report->arena, "%s in %lld interruption%s",
                              time_text(report->result->lost, report->arena), count, plural(count));
}

/* A later step is eligible while it waits its turn, so that time says nothing. Stored goldens hold
 * it for the steps of a plain sequence, which therefore keep it. */
static bool waits_its_turn(const Model *model, int node) {
    const Node *group = &model->nodes[model->nodes[node].parent];
    if (!node_has_steps(group) || group->children[0] == node) {
        return false;
    }
    bool is_task = group->choose == CHOOSE_TRY || group->targets >= 0;
    for (int index = 0; index < group->child_count; index++) {
        const Node *step = &model->nodes[group->children[index]];
        is_task |= step->optional || step->retry || step->repeat || step->done_when;
    }
    return is_task;
}

static const char *list_starved(const Report *report) {
    const Node *nodes = report->model->nodes;
    Buffer text = tool_buffer();
    for (int node = ROOT; node < report->model->node_count; node++) {
        if (!history_is_starved(report->history, node)) {
            continue;
        }
        BUFFER_JOIN(&text, text.length > 0 ? ", " : "", nodes[node].name);
        if (waits_its_turn(report->model, node)) {
            BUFFER_JOIN(&text, " (a later step of ", nodes[nodes[node].parent].name, ")");
        } else {
            BUFFER_JOIN(&text, " (eligible for ",
                        time_text(report->history->lanes[node].eligible, report->arena), ")");
        }
    }
    buffer_text(&text, text.length > 0 ? "" : "none");
    return buffer_finish(&text, report->arena);
}

static void add_measures(Document *document, const Report *report) {
    const History *history = report->history;
    const Simulation *simulation = report->result->simulation;
    Arena *arena = report->arena;
    Table table = TABLE_MAKE(arena, "Measure", "Value");
    table.headless = table.wraps = true;
    TABLE_ROW(&table, COLOUR_NONE, "Run",
              arena_format(arena, "%s in %lld tick%s of %s, seed %lld",
                           time_text(history->length, arena), (long long)history->decisions,
                           plural(history->decisions), time_text(simulation->tick, arena),
                           (long long)report->result->seed));
    TABLE_ROW(&table, COLOUR_NONE, "Switches",
              arena_format(arena, "%s (%s a minute)", count_text(history->switches, arena),
                           number_text(per_minute(history->switches, history->length), 2).text));
    TABLE_ROW(&table, history->flips > 0 ? COLOUR_YELLOW : COLOUR_NONE, "Flips",
              describe_flips(report));
    TABLE_ROW(&table, COLOUR_NONE, "Delay", describe_delay(report));
    TABLE_ROW(&table, COLOUR_NONE, "Lost work", describe_lost_work(report));
    TABLE_ROW(&table, COLOUR_NONE, "Never ran", list_starved(report));
    if (history->hazard) {
        const bool is_score = history->hazard->kind == HAZARD_SCORE;
        TABLE_ROW(&table, COLOUR_RED, is_score ? "Bad score" : "NaN",
                  arena_format(arena, "the %s of %s %s at %s", history->hazard->role,
                               report->model->nodes[history->hazard_node].name,
                               is_score ? "is not finite" : "depends on a NaN",
                               time_text(history->hazard_time, arena)));
    }
    document_mark(document, &measures_mark, NULL);
    document_table(document, &table);
}

/* `bare` is for a spreadsheet, which wants numbers alone. */
static void add_action(const Report *report, Table *table, int node, bool bare) {
    const Lane *lane = &report->history->lanes[node];
    const Work *work = &report->result->work[node];
    const Node *action = &report->model->nodes[node];
    Arena *arena = report->arena;
    table_add(table, COLOUR_NONE, history_lane_name(report->history, node));
    table_add(table, COLOUR_NONE,
              bare ? number_text(share_of(report, node), PLACES_EXACT).text
                   : share_text(share_of(report, node), arena));
    table_add(table, COLOUR_NONE, seconds_text(lane->ran).text);
    table_add(table, COLOUR_NONE, count_text(lane->starts, arena));
    const char *const cells[] = {count_text(work->finished, arena),
                                 count_text(work->interrupted, arena),
                                 arena_text(arena, seconds_text(work->lost).text)};
    const bool ends = report->result->simulation->durations[node] != ENDLESS;
    const bool can_finish = work->finished > 0 || (node_is_action(action) && action->done_when);
    const char *absent = bare ? "" : "-";
    for (int index = 0; index < COUNT_OF(cells); index++) {
        const bool applies = ends || (index == 0 && can_finish);
        table_add(table, COLOUR_NONE, applies ? cells[index] : absent);
    }
}

static Table action_table(const Report *report, bool bare) {
    Table table = bare ? TABLE_MAKE(report->arena, "action", "share", "seconds", "starts", "done",
                                    "interrupted", "lostWork")
                       : TABLE_MAKE(report->arena, "Action", "Share", "Seconds", "Starts", "Done",
                                    "Interrupted", "Seconds lost");
    for (int column = 1; column < table.column_count; column++) {
        table.right_aligned[column] = true;
    }
    for (int node = ROOT; node < report->model->node_count; node++) {
        if (history_has_lane(report->history, node)) {
            add_action(report, &table, node, bare);
        }
    }
    return table;
}

static char strip_character(double share) {
    if (share == 0) {
        return '.';
    }
    if (share < 0.5) {
        return '-';
    }
    return share < 1 ? '+' : '#';
}

static void add_lane(Table *table, const History *history, int node) {
    char strip[STRIP_WIDTH + 1] = "";
    for (int index = 0; index < STRIP_WIDTH; index++) {
        strip[index] = strip_character(
            history_share(history, node, index * COLUMNS_A_CHARACTER, COLUMNS_A_CHARACTER));
    }
    TABLE_ROW(table, COLOUR_NONE, history_lane_name(history, node), strip);
}

static const char *ruler(const History *history) {
    const char *start = time_text(history->start, history->arena);
    return arena_format(history->arena, "%s%*s", start, STRIP_WIDTH - (int)strlen(start),
                        time_text(history->start + history->length, history->arena));
}

/* A line of characters for each action that ran. */
static void add_strip(Document *document, const History *history) {
    Table table = TABLE_MAKE(history->arena, "", ruler(history));
    for (int node = ROOT; node < history->model->model.node_count; node++) {
        if (history->lanes[node].ran > 0) {
            add_lane(&table, history, node);
        }
    }
    TABLE_ROW(&table, COLOUR_DIM, "", "# all of the time   + half or more   - less   . not at all");
    document_mark(document, &strip_mark, NULL);
    document_add(document, (DocumentBlock){BLOCK_CHART, .table = &table});
}

static void add_signals(Document *document, const Report *report) {
    Table table = TABLE_MAKE(report->arena, "Reading", "First", "Lowest", "Highest", "Last");
    for (int index = 0; index < report->history->signal_count; index++) {
        const Signal *signal = &report->history->signals[index];
        const double values[] = {signal->first, signal->whole.low, signal->whole.high,
                                 signal->last};
        table_add(&table, COLOUR_NONE, signal->name);
        for (int column = 0; column < COUNT_OF(values); column++) {
            table_add(&table, COLOUR_NONE, signal_text(signal, values[column], report->arena));
        }
    }
    document_table(document, &table);
}

static int kept_switch_count(const History *history) {
    return history->switches < MOST_SWITCHES_KEPT ? (int)history->switches : MOST_SWITCHES_KEPT;
}

static void add_switches(Document *document, const Report *report) {
    const History *history = report->history;
    Table table = TABLE_MAKE(report->arena, "Switch at", "From", "To", "Reason");
    for (int index = 0; index < kept_switch_count(history); index++) {
        const SwitchNote *note = &history->first_switches[index];
        TABLE_ROW(&table, COLOUR_NONE, time_text(note->time, report->arena),
                  choice_name(report->model, note->from, report->arena),
                  choice_name(report->model, note->to, report->arena),
                  npcwhy_reason_name(note->reason));
    }
    document_mark(document, &switches_mark, &table);
    document_table(document, &table);
    if (history->switches > MOST_SWITCHES_KEPT) {
        document_text(document, BLOCK_POSTSCRIPT, COLOUR_DIM,
                      arena_format(report->arena, "and %lld more",
                                   (long long)history->switches - MOST_SWITCHES_KEPT));
    }
}

static const char *const tally_keys[TALLY_COUNT] = {"switches", "flips", "delay", "totalDelay",
                                                    "lostWork"};

/* In seconds, where it is a time. */
static Spread tally_spread(const Report *report, TallyKind kind, double *mean) {
    const SeedTally tally = report->ensemble->tallies[kind];
    const double unit = kind >= TALLY_DELAY ? SECOND : 1;
    *mean = tally.sum / report->ensemble->count / unit;
    return (Spread){(double)tally.low / unit, (double)tally.high / unit};
}

static Spread share_spread(const Report *report, int node, double *mean) {
    const double length = (double)report->history->length;
    *mean = ensemble_share(report->ensemble, node, report->history->length);
    return (Spread){(double)report->ensemble->ran[node].low / length,
                    (double)report->ensemble->ran[node].high / length};
}

static void add_spread(Document *document, const Report *report) {
    static const char *const labels[TALLY_COUNT] = {"Switches", "Flips", "Delay (s)", "In all (s)",
                                                    "Lost work (s)"};
    Arena *arena = report->arena;
    const Simulation *simulation = report->result->simulation;
    Table table = TABLE_MAKE(arena,
                             arena_format(arena, "Seeds %lld to %lld", (long long)simulation->seed,
                                          (long long)simulation->seed + simulation->seed_count - 1),
                             "Lowest", "Mean", "Highest");
    table.right_aligned[1] = table.right_aligned[2] = table.right_aligned[3] = true;
    double mean = 0;
    for (TallyKind kind = 0; kind < TALLY_COUNT; kind++) {
        const Spread spread = tally_spread(report, kind, &mean);
        TABLE_ROW(&table, COLOUR_NONE, labels[kind], number_shortest(spread.low).text,
                  number_text(mean, 2).text, number_shortest(spread.high).text);
    }
    for (int node = ROOT; node < report->model->node_count; node++) {
        const Spread spread = share_spread(report, node, &mean);
        if (spread.high > 0) {
            TABLE_ROW(&table, COLOUR_NONE, history_lane_name(report->history, node),
                      share_text(spread.low, arena), share_text(mean, arena),
                      share_text(spread.high, arena));
        }
    }
    document_table(document, &table);
}

/* What comes before the measures would move the marked blocks, so a golden has its spread last. */
static void build_document(const void *result, Document *document) {
    const Report *report = result;
    const Table actions = action_table(report, false);
    document_heading(document, report->result->simulation->subject->name, outcome(report));
    if (report->symptoms) {
        document_symptoms(document, report->result, report->symptoms, report->world);
    }
    if (report->symptoms && report->ensemble->count > 0) {
        add_spread(document, report);
    }
    add_measures(document, report);
    document_mark(document, &actions_mark, &actions);
    document_table(document, &actions);
    add_strip(document, report->history);
    add_signals(document, report);
    add_switches(document, report);
    if (!report->symptoms && report->ensemble->count > 0) {
        add_spread(document, report);
    }
}

static void write_json_action(const Report *report, JsonWriter *writer, int node) {
    const Lane *lane = &report->history->lanes[node];
    const Work *work = &report->result->work[node];
    json_begin_object(writer, history_lane_name(report->history, node));
    json_write_number(writer, "seconds", to_seconds(lane->ran));
    json_write_number(writer, "starts", (double)lane->starts);
    json_write_number(writer, "done", (double)work->finished);
    json_write_number(writer, "interrupted", (double)work->interrupted);
    json_write_number(writer, "lostWork", to_seconds(work->lost));
    json_end_object(writer);
}

static void write_json_actions(const Report *report, JsonWriter *writer) {
    json_begin_object(writer, "shares");
    for (int node = ROOT; node < report->model->node_count; node++) {
        if (history_has_lane(report->history, node)) {
            json_write_number(writer, history_lane_name(report->history, node),
                              share_of(report, node));
        }
    }
    json_end_object(writer);
    json_begin_array(writer, "neverRan");
    for (int node = ROOT; node < report->model->node_count; node++) {
        if (history_is_starved(report->history, node)) {
            json_write_text(writer, NULL, report->model->nodes[node].name);
        }
    }
    json_end_array(writer);
    json_begin_object(writer, "actions");
    for (int node = ROOT; node < report->model->node_count; node++) {
        if (history_has_lane(report->history, node)) {
            write_json_action(report, writer, node);
        }
    }
    json_end_object(writer);
}

static const char *name_or_null(const Report *report, Choice choice) {
    return choice.node < 0 ? NULL : choice_name(report->model, choice, report->arena);
}

static void write_json_switches(const Report *report, JsonWriter *writer) {
    json_begin_array(writer, "firstSwitches");
    for (int index = 0; index < kept_switch_count(report->history); index++) {
        const SwitchNote *note = &report->history->first_switches[index];
        json_begin_object(writer, NULL);
        json_write_number(writer, "at", to_seconds(note->time));
        json_write_text(writer, "from", name_or_null(report, note->from));
        json_write_text(writer, "to", name_or_null(report, note->to));
        json_write_text(writer, "reason", npcwhy_reason_name(note->reason));
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_json_spread(JsonWriter *writer, const char *key, Spread spread, double mean) {
    json_begin_object(writer, key);
    json_write_number(writer, "lowest", spread.low);
    json_write_number(writer, "mean", mean);
    json_write_number(writer, "highest", spread.high);
    json_end_object(writer);
}

static void write_json_seed_set(JsonWriter *writer, const char *key, SeedSet set) {
    json_begin_object(writer, key);
    json_write_number(writer, "count", set.count);
    json_write_exact(writer, "first", set.count > 0 ? (double)set.first : NAN);
    json_end_object(writer);
}

static void write_json_seeds(const Report *report, JsonWriter *writer) {
    double mean = 0;
    json_begin_object(writer, "seeds");
    json_write_number(writer, "count", report->ensemble->count);
    write_json_seed_set(writer, "failing", report->ensemble->failing);
    write_json_seed_set(writer, "faulty", report->ensemble->faulty);
    for (TallyKind kind = 0; kind < TALLY_COUNT; kind++) {
        const Spread spread = tally_spread(report, kind, &mean);
        write_json_spread(writer, tally_keys[kind], spread, mean);
    }
    json_begin_object(writer, "shares");
    for (int node = ROOT; node < report->model->node_count; node++) {
        const Spread spread = share_spread(report, node, &mean);
        if (spread.high > 0) {
            write_json_spread(writer, history_lane_name(report->history, node), spread, mean);
        }
    }
    json_end_object(writer);
    json_end_object(writer);
}

static void write_json(const void *result, const Output *output) {
    const Report *report = result;
    const Simulation *simulation = report->result->simulation;
    const History *history = report->history;
    JsonWriter writer = output_begin_json(output, 0);
    json_write_text(&writer, "name", simulation->subject->name);
    json_write_number(&writer, "seconds", to_seconds(simulation->length));
    json_write_number(&writer, "tick", to_seconds(simulation->tick));
    json_write_number(&writer, "ticks", (double)history->decisions);
    json_write_exact(&writer, "seed", (double)report->result->seed);
    json_write_number(&writer, "switches", (double)history->switches);
    json_write_number(&writer, "switchesPerMinute", per_minute(history->switches, history->length));
    json_write_number(&writer, "flips", (double)history->flips);
    delay_write_json(history->delay, &writer);
    json_write_number(&writer, "lostWork", to_seconds(report->result->lost));
    symptoms_write_json(report->result, report->symptoms, report->world, &writer, report->arena);
    if (report->ensemble->count > 0) {
        write_json_seeds(report, &writer);
    }
    write_json_actions(report, &writer);
    write_json_switches(report, &writer);
    const Case last = example_of(&report->result->last);
    case_write_json(&last, NULL, &writer, "last");
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const Table table = action_table(result, true);
    csv_write_table(&table, output->text);
}

static void write_svg(const void *result, const Output *output) {
    const Report *report = result;
    history_write_svg(output, report->history,
                      symptoms_marks(report->result, report->symptoms, report->arena), "run",
                      arena_format(report->arena, "%s: %s",
                                   report->result->simulation->subject->name,
                                   count_summary(report)));
}

void render_simulation(const Simulated *simulated, npcwhy_world *world, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv, .svg = write_svg};
    const History *history = &simulated->result.history;
    const Report report = {&simulated->result,
                           history,
                           &history->model->model,
                           &simulated->ensemble,
                           output_is_golden(output) ? NULL : &simulated->symptoms,
                           world,
                           history->arena};
    render(&renderer, &report, output);
}
