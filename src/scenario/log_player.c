/* Plays a log through a model. For each row it finds the NPC's state, passes the time since that
 * NPC's last row, reads the inputs and decides. If the model agrees with the log, the next state is
 * the model's own. If not, the state is overruled to follow the log, so that one disagreement does
 * not cause more. A row may also give the NPC's state outright, as after a saved game is loaded. */
#include "scenario/log_row.h"

#include "base/limits.h"
#include "program/elementary.h"

#include <float.h>

enum { MOST_IGNORED_KEPT = 20 };

typedef struct {
    npcwhy_state *state;
    Microseconds time, clock; /* of its last row; its timers run by the clock */
    bool has_rows;            /* until then it has no clock to run from */
} Npc;

struct LogPlayer {
    Arena arena;
    Arena shape_arena, row_arena;
    LogCells cells;
    int64_t shape; /* that the columns are for, or 0 */
    LogEntry entry;
    Case *settings; /* the params with no profile column, and then for each profile */
    npcwhy_state *before;
    Npc *npcs;
    Names npc_names, ignored;
};

static const double *find_overridden(const npcwhy_model *model, const Overrides *overrides,
                                     Arena *arena, Diagnostics *diagnostics) {
    Case probe = case_blank(model, arena);
    for (int input = 0; input < model->model.input_names.count; input++) {
        probe.inputs[input] = NAN;
    }
    for (int index = 0; index < overrides->assignment_count; index++) {
        case_assign(&probe, overrides->assignments[index], diagnostics);
    }
    return probe.inputs;
}

static bool read_settings(LogPlayer *player, const npcwhy_model *model, const Overrides *given,
                          Diagnostics *diagnostics) {
    const Names *profiles = &model->model.profile_names;
    player->settings = ARENA_NEW(&player->arena, Case, profiles->count + 1);
    for (int index = 0; index <= profiles->count; index++) {
        const Overrides overrides = {
            .profile = given->profile || index == 0 ? given->profile : profiles->names[index - 1],
            .assignments = given->assignments,
            .assignment_count = given->assignment_count};
        if (!case_from_overrides(&player->settings[index], model, &overrides, &player->arena,
                                 diagnostics)) {
            return false;
        }
    }
    player->cells.overridden = find_overridden(model, given, &player->arena, diagnostics);
    return true;
}

static void note_ignored(LogPlayer *player, int column) {
    const Span key = span_trim(player->cells.row->keys[column]);
    if (key.length > 0 && player->ignored.count < MOST_IGNORED_KEPT &&
        names_find(&player->ignored, key) < 0) {
        names_add(&player->ignored, &player->arena,
                  arena_copy_text(&player->arena, key.start, key.length));
    }
}

static bool read_columns(LogPlayer *player) {
    LogCells *cells = &player->cells;
    if (player->shape == cells->row->shape) {
        return true;
    }
    arena_reset(&player->shape_arena);
    const bool valid = log_read_columns(cells, &player->shape_arena);
    for (int index = 0; index < cells->columns.ignored_count; index++) {
        note_ignored(player, cells->columns.ignored[index]);
    }
    player->shape = valid ? cells->row->shape : 0;
    return valid;
}

static bool read_header(LogPlayer *player) {
    const bool has_columns = read_columns(player);
    return log_check_header(&player->cells) && has_columns;
}

static void start_entry(LogPlayer *player, const npcwhy_model *model) {
    const int machines = model->model.machine_count;
    player->entry = (LogEntry){.named = ARENA_NEW(&player->arena, Pattern, machines),
                               .logged = ARENA_NEW(&player->arena, Choice, machines),
                               .snapshot = case_copy(player->settings, &player->arena),
                               .world = npcwhy_world_create(model),
                               .decisions = ARENA_NEW(&player->arena, npcwhy_decision, machines)};
    player->entry.earlier = state_create_in(model, &player->arena);
    player->before = state_create_in(model, &player->arena);
    const int inputs = model->model.input_names.count;
    player->cells.had_targets = ARENA_NEW(&player->arena, bool, inputs);
    player->cells.logged = ARENA_NEW(&player->arena, bool *, inputs);
    for (int input = 0; input < inputs; input++) {
        player->cells.logged[input] =
            ARENA_NEW(&player->arena, bool, 1 + model->model.inputs[input].field_names.count);
    }
}

LogPlayer *log_player_create(LogReader *reader, const npcwhy_model *model,
                             const Overrides *overrides, double slack, Diagnostics *diagnostics) {
    LogPlayer *player = arena_create_owner(tool_allocator, sizeof *player);
    player->shape_arena = player->row_arena = tool_arena();
    player->npc_names.exact = true;
    player->cells = (LogCells){reader,
                               log_row(reader),
                               &model->model,
                               .slack = slack,
                               .arena = &player->row_arena,
                               .diagnostics = diagnostics};
    if (!read_settings(player, model, overrides, diagnostics) ||
        (log_has_header(reader) && !read_header(player))) {
        log_player_free(player);
        return NULL;
    }
    start_entry(player, model);
    return player;
}

void log_player_free(LogPlayer *player) {
    if (player) {
        npcwhy_world_free(player->entry.world);
        arena_release(&player->shape_arena);
        arena_release(&player->row_arena);
        arena_release(&player->arena);
    }
}

static bool find_npc(LogPlayer *player) {
    const Span name = span_trim(log_cell(&player->cells, LOG_NPC));
    LogEntry *entry = &player->entry;
    if (name.length == 0) {
        report(player->cells.diagnostics, log_place(player->cells.reader), "this row names no npc");
        return false;
    }
    entry->npc = names_find(&player->npc_names, name);
    if (entry->npc < 0) {
        int count = player->npc_names.count;
        *TOOL_PUSH(&player->arena, player->npcs, count) =
            (Npc){state_create_in(entry->snapshot.model, &player->arena), .time = entry->time};
        entry->npc = names_add(&player->npc_names, &player->arena,
                               arena_copy_text(&player->arena, name.start, name.length));
    }
    entry->snapshot.state = player->npcs[entry->npc].state;
    return true;
}

/* A row with no clock has its time for one. */
static bool read_clock(const LogPlayer *player, Microseconds *clock) {
    if (log_cell(&player->cells, LOG_CLOCK).length > 0) {
        return log_read_time(&player->cells, LOG_CLOCK, clock);
    }
    *clock = player->entry.time;
    return true;
}

/* After a step back the time runs on from there, so a game that restarts costs one bad row. Where
 * the clock is unreadable or has started again, the time says how long has passed. */
static bool pass_time(LogPlayer *player) {
    LogEntry *entry = &player->entry;
    Npc *npc = &player->npcs[entry->npc];
    const Npc last = *npc;
    const Microseconds passed = entry->time - last.time;
    npc->time = entry->time;
    npc->clock += passed;
    npc->has_rows = true;
    const bool has_clock = read_clock(player, &npc->clock);
    if (passed < 0) {
        report(player->cells.diagnostics, log_place(player->cells.reader),
               "time runs backwards for %s, from %s to %s", player->npc_names.names[entry->npc],
               seconds_text(last.time).text, seconds_text(entry->time).text);
        return false;
    }
    entry->gap =
        to_seconds(last.has_rows && npc->clock >= last.clock ? npc->clock - last.clock : passed);
    npcwhy_state_copy(entry->earlier, npc->state);
    npcwhy_state_advance(npc->state, entry->gap < LIMIT_SECONDS ? entry->gap : LIMIT_SECONDS);
    return has_clock;
}

/* A bad row of this kind leaves its NPC as it was. */
static bool restore_npc(LogPlayer *player) {
    Microseconds clock = 0;
    if (!read_clock(player, &clock) || !find_npc(player)) {
        return false;
    }
    Npc *npc = &player->npcs[player->entry.npc];
    if (!log_read_state(&player->cells, npc->state)) {
        return false;
    }
    *npc = (Npc){npc->state, player->entry.time, clock, true};
    return true;
}

static bool read_snapshot(LogPlayer *player) {
    const LogCells *cells = &player->cells;
    Case *snapshot = &player->entry.snapshot;
    const Span intent = log_cell(cells, LOG_INTENT);
    int profile = -1;
    bool valid = pass_time(player);
    valid &= log_read_statuses(cells, snapshot->state);
    valid &= log_read_name(cells, LOG_EVENT, &cells->model->event_names, &snapshot->event);
    valid &= log_read_name(cells, LOG_PROFILE, &cells->model->profile_names, &profile);
    valid &= log_read_inputs(cells, snapshot);
    valid &= log_read_params(cells, &player->settings[profile + 1], snapshot);
    snapshot->intent =
        intent.length > 0 ? arena_copy_text(cells->arena, intent.start, intent.length) : NULL;
    return valid;
}

/* 0.6 for 0.600000024, which is how a float of it prints to nine digits. */
static double decimal_behind(double logged) {
    const float single = fabs(logged) < FLT_MAX ? (float)logged : 0;
    return fabs(single - logged) <= 5e-9 * fabs(logged) ? elementary_decimal(single) : logged;
}

static void decide(LogEntry *entry) {
    case_apply(&entry->snapshot, entry->world);
    npcwhy_decide(entry->world, entry->snapshot.state, entry->decisions, NULL);
}

/* A float's last digits can tip a cell while the action still agrees, and the cell would then stay
 * wrong. So memory goes by the decimals that the floats stand for, unless the log says otherwise.
 */
static void remember_decimals(LogEntry *entry) {
    bool changed = false;
    for (int input = 0; input < entry->snapshot.model->model.input_names.count; input++) {
        const double logged = entry->snapshot.inputs[input];
        const double decimal = logged == rint(logged) ? logged : decimal_behind(logged);
        if (decimal != logged) {
            npcwhy_set_input(entry->world, input, decimal);
            changed = true;
        }
    }
    if (changed &&
        (npcwhy_decide(entry->world, entry->snapshot.state, entry->decisions, NULL) != NPCWHY_OK ||
         !log_entry_agrees(entry))) {
        decide(entry);
    }
}

/* The deepest group above both actions. */
static int shared_group(const Model *model, int was, int now) {
    int group = was < 0 || now < 0 ? ROOT : model->nodes[was].parent;
    while (group != ROOT && !model_contains(model, group, now)) {
        group = model->nodes[group].parent;
    }
    return group;
}

/* How likely it is that a game which departs from the model runs this action: most of all if it was
 * running it, then if it may run, and then the nearer it is to the last action. */
static int likelihood(const LogEntry *entry, int machine, int action) {
    const npcwhy_model *model = entry->snapshot.model;
    const npcwhy_state *state = entry->snapshot.state;
    const Node *nodes = model->model.nodes;
    const int was = npcwhy_state_action(state, machine);
    const bool goes_on =
        was == action && state->values[model->layout.machines[machine].status] == NPCWHY_RUNNING;
    bool may_run = true;
    for (int node = action; node != ROOT; node = nodes[node].parent) {
        may_run &= entry->world->frame[model->record.nodes[node].eligible] != 0;
    }
    const int near = was < 0 ? entry->decisions[machine].action : was;
    const int depth = nodes[shared_group(&model->model, near, action)].depth;
    return (2 * goes_on + may_run) * (LIMIT_NESTING + 1) + depth;
}

/* Of the actions that a repeated name stands for, the one that the model chose comes first. */
static Choice likeliest_choice(LogEntry *entry, int machine) {
    const Pattern *named = &entry->named[machine];
    Choice best = named->choice;
    if (named->count > 1 && pattern_has_node(named, entry->decisions[machine].action)) {
        best.node = entry->decisions[machine].action;
    } else if (named->count > 1) {
        world_run(entry->world, entry->snapshot.state, &entry->snapshot.model->explain);
        for (int index = 1; index < named->count; index++) {
            const int node = named->nodes[index];
            if (likelihood(entry, machine, node) > likelihood(entry, machine, best.node)) {
                best.node = node;
            }
        }
        decide(entry);
    }
    if (best.target && entry->snapshot.model->model.nodes[best.node].targets < 0) {
        best.target = NULL;
    }
    return best;
}

/* A bad row that says who did what, and when, is still followed, so that it spoils no other. */
LogEntry *log_player_enter(LogPlayer *player, Diagnostics *diagnostics) {
    LogEntry *entry = &player->entry;
    LogCells *cells = &player->cells;
    cells->diagnostics = diagnostics;
    arena_reset(&player->row_arena);
    const bool is_timed =
        !cells->row->broken && read_columns(player) && log_read_time(cells, LOG_TIME, &entry->time);
    const bool is_state = is_timed && log_is_state_row(cells);
    if (is_timed && !is_state && log_cell(cells, LOG_STATE).length > 0) {
        note_ignored(player, cells->columns.fixed[LOG_STATE]);
    }
    entry->restores = is_state && restore_npc(player);
    entry->placed =
        is_timed && !is_state && log_read_actions(cells, entry->named) && find_npc(player);
    entry->sound = entry->placed && read_snapshot(player);
    if (entry->placed) {
        entry->has_status = cells->columns.fixed[LOG_STATUS] >= 0;
        decide(entry);
        for (int machine = 0; machine < cells->model->machine_count; machine++) {
            entry->logged[machine] = likeliest_choice(entry, machine);
        }
    }
    if (entry->sound && cells->model->cell_names.count > 0 && !log_is_exact_row(cells) &&
        log_entry_agrees(entry)) {
        remember_decimals(entry);
    }
    return entry;
}

bool log_machine_agrees(const LogEntry *entry, int machine) {
    const Choice decided = world_choice(entry->world, machine);
    const Pattern *named = &entry->named[machine];
    if (!pattern_has_node(named, decided.node)) {
        return false;
    }
    const char *target = named->choice.target;
    return !target || entry->snapshot.model->model.nodes[decided.node].targets < 0 ||
           (decided.target && strcmp(target, decided.target) == 0);
}

bool log_entry_agrees(const LogEntry *entry) {
    for (int machine = 0; machine < entry->snapshot.model->model.machine_count; machine++) {
        if (!log_machine_agrees(entry, machine)) {
            return false;
        }
    }
    return true;
}

static void restore_memory(npcwhy_state *state, const npcwhy_state *before) {
    const StateLayout *layout = &state->model->layout;
    const int end = layout_cell(layout, state->model->model.cell_names.count);
    for (int index = layout_cell(layout, 0); index < end; index++) {
        state->values[index] = before->values[index];
    }
}

void log_player_leave(LogPlayer *player) {
    const LogEntry *entry = &player->entry;
    npcwhy_state *state = entry->snapshot.state;
    if (!entry->placed) {
        return;
    }
    if (entry->sound && log_entry_agrees(entry)) {
        world_write_next(entry->world, state);
        return;
    }
    npcwhy_state_copy(player->before, state);
    world_write_next(entry->world, state);
    for (int machine = 0; machine < state->model->model.machine_count; machine++) {
        if (!log_machine_agrees(entry, machine)) {
            state_overrule(state, player->before, entry->world, machine, entry->logged[machine]);
        }
    }
    if (!entry->sound) {
        restore_memory(state, player->before);
    }
}

Case log_entry_keep(const LogEntry *entry, Arena *arena) {
    return case_keep(&entry->snapshot, arena);
}

bool log_player_may_be_cut(const LogPlayer *player) {
    const LogRow *row = player->cells.row;
    if (!log_has_header(player->cells.reader) || !player->entry.sound || row->ended) {
        return false;
    }
    const int column = row->count - 1;
    const int *fixed = player->cells.columns.fixed;
    const Span cell = row->cells[column];
    const bool is_free_text = column == fixed[LOG_NPC] || column == fixed[LOG_TARGET] ||
                              column == fixed[LOG_INTENT] || memchr(cell.start, ':', cell.length);
    double number = 0;
    return is_free_text || cell.length == 0 || number_parse(cell, &number);
}

const Names *log_player_npcs(const LogPlayer *player) {
    return &player->npc_names;
}

const Names *log_player_ignored(const LogPlayer *player) {
    return &player->ignored;
}

Names log_player_never_logged(const LogPlayer *player, Arena *arena) {
    const LogCells *cells = &player->cells;
    Names names = {.exact = true};
    for (int input = 0; input < cells->model->input_names.count; input++) {
        const Input *type = &cells->model->inputs[input];
        const bool has_stand_in = type->has_default || type->type == TYPE_LIST;
        if (!cells->logged[input][0] && has_stand_in && isnan(cells->overridden[input])) {
            names_add(&names, arena, type->name);
        }
        for (int field = 0; cells->had_targets[input] && field < type->field_names.count; field++) {
            if (!cells->logged[input][1 + field] && type->fields[field].has_default) {
                names_add(&names, arena,
                          arena_format(arena, "%s.*.%s", type->name, type->fields[field].name));
            }
        }
    }
    return names;
}

const char *describe_never_logged(const Names *names, Arena *arena) {
    enum { MOST_NAMED = 8 };
    Buffer text = tool_buffer();
    const int named = names->count > MOST_NAMED ? MOST_NAMED : names->count;
    for (int index = 0; index < named; index++) {
        const char *lead = index == names->count - 1 ? " and " : ", ";
        BUFFER_JOIN(&text, index > 0 ? lead : "", names->names[index]);
    }
    if (named < names->count) {
        buffer_format(&text, " and %d more", names->count - named);
    }
    buffer_text(&text, names->count == 1 ? " was never logged, so its default stood in"
                                         : " were never logged, so their defaults stood in");
    return buffer_finish(&text, arena);
}
