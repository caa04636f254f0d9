#include "analyze/diff/recorded.h"

#include "platform/file.h"
#include "scenario/log.h"
#include "scenario/project.h"
#include "scenario/run.h"

enum { ROWS_PER_PROGRESS = 4096, MOST_MISFITS_NAMED = 100 };

typedef struct {
    const Recording *recording;
    Diff diff;
    Arena *arena;
    npcwhy_world *worlds[2];
    const char *warning;
    int simulations, misfits;
    Arena scratch; /* for one case */
} Run;

/* One of the two may be NULL, and is then made from the other. */
static void compare_snapshots(Run *run, const Case *old_case, const Case *new_case,
                              const char *name) {
    Arena *arena = run->arena;
    Case snapshots[2];
    for (int side = OLD; side <= NEW; side++) {
        const Case *own = side == OLD ? old_case : new_case;
        const Case *other = side == OLD ? new_case : old_case;
        const char *lacking =
            own ? NULL
                : case_convert(other, run->recording->pair[side], &snapshots[side], &run->scratch);
        if (lacking) {
            if (run->misfits++ < MOST_MISFITS_NAMED) {
                diff_note(&run->diff, "%s is left out: its %s does not fit the %s model.", name,
                          lacking, side == OLD ? "old" : "new");
            }
            run->diff.obstacle = "Some cases could not be compared.";
            return;
        }
        snapshots[side] = own ? *own : snapshots[side];
        case_apply(&snapshots[side], run->worlds[side]);
        world_run(run->worlds[side], snapshots[side].state, &run->recording->pair[side]->decide);
    }
    DiffChange *change = diff_count(&run->diff, run->worlds);
    for (int side = OLD; change && change->names.count == 0 && side <= NEW; side++) {
        change->examples[side] = case_keep(&snapshots[side], arena);
    }
    if (change) {
        sentences_add(&change->names, arena_text(arena, name), arena);
    }
}

/* Each model carries its own state from step to step, if the case fits both. */
static void compare_timelines(Run *run, const Case *const cases[2], const char *name) {
    Arena *arena = &run->scratch;
    Timeline timelines[2];
    TimelineWalk walks[2];
    const int first = cases[OLD] ? OLD : NEW;
    const int last = cases[NEW] ? NEW : OLD;
    for (int side = first; side <= last; side++) {
        if (!timeline_read(&timelines[side], cases[side], arena, run->recording->diagnostics)) {
            return;
        }
        walks[side] = timeline_walk(&timelines[side], run->worlds[side], arena);
    }
    while (timeline_next(&walks[first]) && (first == last || timeline_next(&walks[last]))) {
        compare_snapshots(
            run, cases[OLD] ? &walks[OLD].now : NULL, cases[NEW] ? &walks[NEW].now : NULL,
            arena_format(arena, "%s at %s s", name, number_shortest(walks[first].step->at).text));
    }
}

static void compare_case(Run *run, const Case *const pair[2], const char *path) {
    const Case *subject = pair[NEW] ? pair[NEW] : pair[OLD];
    arena_reset(&run->scratch);
    const char *name = arena_format(&run->scratch, "%s: %s", path, subject->name);
    if (case_kind(subject) == CASE_TIMELINE) {
        compare_timelines(run, pair, name);
    } else if (case_kind(subject) == CASE_SIMULATION) {
        run->simulations++;
    } else {
        compare_snapshots(run, pair[OLD], pair[NEW], name);
    }
}

/* The file is read for each model that it fits. Its errors count only if it fits neither. */
static void compare_source(Run *run, const Source *source, Arena *arena) {
    const Recording *recording = run->recording;
    Overrides overrides = *recording->overrides;
    Diagnostics unreported = {.arena = arena};
    CheckedCases cases[2] = {{0}};
    for (int side = OLD; side <= NEW; side++) {
        overrides.model = recording->model_paths[side];
        checked_cases_open(&cases[side], source, &overrides, recording->models,
                           side == NEW && cases[OLD].count == 0 ? recording->diagnostics
                                                                : &unreported);
    }
    for (int index = 0; index < cases[OLD].count || index < cases[NEW].count; index++) {
        const Case *const pair[] = {checked_cases_next(&cases[OLD]),
                                    checked_cases_next(&cases[NEW])};
        compare_case(run, pair, source->name);
    }
    checked_cases_close(&cases[OLD]);
    checked_cases_close(&cases[NEW]);
}

static void compare_file(Run *run, const char *path) {
    Arena arena = tool_arena();
    const Source *source = file_read(path, &arena, run->recording->diagnostics);
    if (source) {
        compare_source(run, source, &arena);
    }
    arena_release(&arena);
}

static void compare_cases(Run *run) {
    const Recording *recording = run->recording;
    const Paths files = find_case_files(&recording->path, 1, run->arena, recording->diagnostics);
    for (int side = OLD; side <= NEW; side++) {
        run->worlds[side] = npcwhy_world_create(run->recording->pair[side]);
    }
    for (int index = 0; index < files.count; index++) {
        compare_file(run, files.items[index]);
    }
    npcwhy_world_free(run->worlds[OLD]);
    npcwhy_world_free(run->worlds[NEW]);
    arena_release(&run->scratch);
    if (run->misfits > MOST_MISFITS_NAMED) {
        diff_note(&run->diff, "%d more are left out, as they do not fit.",
                  run->misfits - MOST_MISFITS_NAMED);
    }
    if (run->simulations > 0) {
        diff_note(&run->diff, "Simulations are left out: %d.", run->simulations);
    }
}

static void compare_row(Run *run, LogPlayer *const players[2], int64_t line) {
    const Recording *recording = run->recording;
    const LogEntry *entries[2] = {log_player_enter(players[OLD], recording->diagnostics), NULL};
    /* A bad row is reported once. */
    Arena scratch = tool_arena();
    Diagnostics unreported = {.arena = &scratch};
    const bool is_bad = !entries[OLD]->sound && !entries[OLD]->restores;
    entries[NEW] = log_player_enter(players[NEW], is_bad ? &unreported : recording->diagnostics);
    DiffChange *change = entries[OLD]->sound && entries[NEW]->sound
                             ? diff_count(&run->diff, (npcwhy_world *const[]){entries[OLD]->world,
                                                                              entries[NEW]->world})
                             : NULL;
    for (int side = OLD; side <= NEW; side++) {
        if (change && change->names.count == 0) {
            change->examples[side] = log_entry_keep(entries[side], run->arena);
        }
        log_player_leave(players[side]);
    }
    if (change) {
        sentences_add(&change->names, arena_format(run->arena, "line %lld", (long long)line),
                      run->arena);
    }
    arena_release(&scratch);
}

static void note_never_logged(Run *run, LogPlayer *const players[2]) {
    Arena *arena = run->arena;
    Names absent = log_player_never_logged(players[OLD], arena);
    const Names in_new = log_player_never_logged(players[NEW], arena);
    for (int index = 0; index < in_new.count; index++) {
        if (names_find(&absent, span_of(in_new.names[index])) < 0) {
            names_add(&absent, arena, in_new.names[index]);
        }
    }
    if (absent.count > 0) {
        run->warning = describe_never_logged(&absent, arena);
        diff_note(&run->diff, "%s.", run->warning);
    }
}

static void compare_log(Run *run) {
    const Recording *recording = run->recording;
    LogReader *reader = log_open(recording->path, recording->diagnostics);
    LogPlayer *players[2] = {0};
    for (int side = OLD; reader && side <= NEW && (side == OLD || players[OLD]); side++) {
        players[side] = log_player_create(reader, run->recording->pair[side], recording->overrides,
                                          0, recording->diagnostics);
    }
    const LogRow *row = NULL;
    while (players[NEW] && (row = log_read(reader, recording->diagnostics))) {
        compare_row(run, players, row->line);
        if (row->line % ROWS_PER_PROGRESS == 0) {
            progress_show(recording->progress, "comparing", (double)row->line, 0);
        }
    }
    if (run->diff.compared > 0) {
        note_never_logged(run, players);
    }
    if (players[NEW] && log_player_may_be_cut(players[OLD])) {
        diff_note(&run->diff,
                  "Line %lld has no line ending: check that its last cell is not cut off.",
                  (long long)log_row(reader)->line);
    }
    for (int side = OLD; side <= NEW; side++) {
        if (players[side]) {
            log_player_free(players[side]);
        }
    }
    if (reader) {
        log_close(reader);
    }
}

Diff diff_recorded(const Recording *recording, const char **warning, Arena *arena) {
    const bool is_log = strcmp(recording->path, "-") == 0 || path_is_log(recording->path);
    Run run = {recording,
               diff_begin(&recording->pair[OLD]->model, &recording->pair[NEW]->model,
                          is_log ? DIFF_ON_LOG : DIFF_ON_CASES, arena),
               arena, .warning = *warning, .scratch = tool_arena()};
    if (is_log) {
        compare_log(&run);
    } else {
        compare_cases(&run);
    }
    if (recording->diagnostics->count > 0) {
        run.diff.obstacle = "What has errors could not be compared.";
    }
    diff_finish(&run.diff);
    *warning = run.warning;
    return run.diff;
}
