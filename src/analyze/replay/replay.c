/* Replays a log in one pass. Each row is decided by the model, and counted as agreeing, a near
 * miss, disagreeing or bad. Rows are not kept here: memory grows only with the number of NPCs, and
 * with the kinds of mismatch, of which each keeps its first row as an example. */
#include "analyze/replay/replay.h"

#include <assert.h>
#include <stdlib.h>

enum { ROWS_BETWEEN_PROGRESS = 1 << 12, KIND_BUCKETS = 4 * MOST_MISMATCH_KINDS };

typedef struct {
    const ReplayJob *job;
    Replay replay;
    NearMiss *near_miss;
    Onlooker onlooker;
    bool has_statuses;
    Flapper *npcs;
    int *kinds;    /* a hash table of mismatches: each one's number plus one, or 0 */
    JudgedRow row; /* the one in hand */
} Replayer;

/* A bad row may have named an NPC that has not been seen here. */
static Flapper *find_flapper(Replayer *replayer, int npc) {
    Replay *replay = &replayer->replay;
    Arena *arena = replayer->job->arena;
    while (!replayer->npcs || replay->npc_count <= npc) {
        const Flapper fresh = {
            .watches = ARENA_NEW(arena, SwitchWatch, replay->model->model.machine_count),
            .conduct = conduct_make(&replayer->onlooker, replay->npc_count)};
        *TOOL_PUSH(arena, replayer->npcs, replay->npc_count) = fresh;
    }
    return &replayer->npcs[npc];
}

/* The NPC did not choose its way to a restored state, so the watching starts again from there. */
static void follow_jump(Replayer *replayer, const LogEntry *entry) {
    Flapper *npc = find_flapper(replayer, entry->npc);
    conduct_break(&replayer->onlooker, &npc->conduct, npc->last_time);
    npc->last_time = entry->time;
    if (replayer->job->recorder) {
        recorder_break(replayer->job->recorder, entry->npc);
    }
    for (int machine = 0; machine < replayer->replay.model->model.machine_count; machine++) {
        npc->watches[machine] = (SwitchWatch){0};
        switch_watch_see(&npc->watches[machine], state_choice(entry->snapshot.state, machine),
                         entry->time);
    }
}

static void count_switches(Replayer *replayer, const LogEntry *entry) {
    const int machines = replayer->replay.model->model.machine_count;
    Flapper *npc = find_flapper(replayer, entry->npc);
    npc->rows++;
    for (int machine = 0; machine < machines; machine++) {
        SwitchWatch *watch = &npc->watches[machine];
        const SwitchKind kind = switch_watch_see(watch, entry->logged[machine], entry->time);
        npc->switches += kind != SWITCH_NONE;
        replayer->row.switches[machine] = kind != SWITCH_NONE;
        replayer->row.marks[ROW_FLIPS] += kind == SWITCH_FLIP;
        if (kind == SWITCH_FLIP && npc->flips++ == 0) {
            npc->first_flip_line = log_row(replayer->job->reader)->line;
            npc->flip_from = watch->before.action;
            npc->flip_to = watch->now.action;
        }
    }
    if (entry->sound) {
        habits_see(&replayer->onlooker, npc, entry, log_row(replayer->job->reader)->line);
        replayer->has_statuses |= entry->has_status;
    }
}

static Mismatch describe_mismatch(const LogEntry *entry) {
    int machine = 0;
    while (log_machine_agrees(entry, machine)) {
        machine++;
        assert(machine < entry->snapshot.model->model.machine_count);
    }
    return (Mismatch){.game = entry->logged[machine],
                      .model = world_choice(entry->world, machine),
                      .reason = entry->decisions[machine].reason};
}

static bool is_same_kind(const Mismatch *left, const Mismatch *right) {
    return left->close == right->close && left->game.node == right->game.node &&
           left->model.node == right->model.node && left->reason == right->reason;
}

/* The mismatch's bucket, or the empty one for it. The table is never more than a quarter full. */
static int *find_kind(const Replayer *replayer, const Mismatch *mismatch) {
    const unsigned actions = (unsigned)mismatch->game.node * 31 + (unsigned)mismatch->model.node;
    unsigned bucket = (actions * NPCWHY_REASON_COUNT + mismatch->reason) % KIND_BUCKETS;
    while (replayer->kinds[bucket] != 0 &&
           !is_same_kind(&replayer->replay.mismatches[replayer->kinds[bucket] - 1], mismatch)) {
        bucket = (bucket + 1) % KIND_BUCKETS;
    }
    return &replayer->kinds[bucket];
}

static const char *kept_text(const Replayer *replayer, const char *text) {
    return text ? arena_text(replayer->job->arena, text) : NULL;
}

static void count_mismatch(Replayer *replayer, const LogEntry *entry, Mismatch mismatch) {
    Replay *replay = &replayer->replay;
    int *kind = find_kind(replayer, &mismatch);
    if (*kind != 0) {
        replay->mismatches[*kind - 1].count++;
    } else if (replay->mismatch_count < MOST_MISMATCH_KINDS) {
        mismatch.count = 1;
        mismatch.game.target = kept_text(replayer, mismatch.game.target);
        mismatch.model.target = kept_text(replayer, mismatch.model.target);
        mismatch.line = log_row(replayer->job->reader)->line;
        mismatch.npc =
            kept_text(replayer, log_player_npcs(replayer->job->player)->names[entry->npc]);
        mismatch.time = entry->time;
        mismatch.snapshot = log_entry_keep(entry, replayer->job->arena);
        replay->mismatches[replay->mismatch_count++] = mismatch;
        *kind = replay->mismatch_count;
        replayer->row.is_first_of_kind = true;
    }
    replayer->row.marks[mismatch.close ? ROW_CLOSE : ROW_DISAGREES] = 1;
    replay->close += mismatch.close;
    replay->disagree += !mismatch.close;
}

static void judge(Replayer *replayer, LogEntry *entry) {
    if (!entry->sound) {
        replayer->replay.bad++;
        replayer->row.marks[ROW_BAD] = 1;
    } else if (log_entry_agrees(entry)) {
        replayer->replay.agree++;
    } else {
        Mismatch mismatch = describe_mismatch(entry);
        mismatch.close = near_miss_find(replayer->near_miss, entry);
        count_mismatch(replayer, entry, mismatch);
    }
}

/* `faults_before` is how many of the diagnostics' entries are about earlier rows. */
static void record_row(Replayer *replayer, const LogEntry *entry, int faults_before) {
    const ReplayJob *job = replayer->job;
    JudgedRow *row = &replayer->row;
    row->entry = entry;
    row->npc = log_player_npcs(job->player)->names[entry->npc];
    row->line = log_row(job->reader)->line;
    row->is_in_cycle =
        conduct_is_in_cycle(&replayer->onlooker, &find_flapper(replayer, entry->npc)->conduct);
    if (job->diagnostics->kept > faults_before) {
        row->fault = job->diagnostics->entries[faults_before].error.message;
    }
    recorder_see(job->recorder, row);
}

static int compare_mismatches(const void *left_item, const void *right_item) {
    const Mismatch *left = left_item;
    const Mismatch *right = right_item;
    if (left->close != right->close) {
        return left->close ? 1 : -1;
    }
    if (left->count != right->count) {
        return left->count < right->count ? 1 : -1;
    }
    return (left->line > right->line) - (left->line < right->line);
}

static bool flaps_more(const Flapper *left, const Flapper *right) {
    return left->flips != right->flips ? left->flips > right->flips
                                       : left->switches > right->switches;
}

/* One step of an insertion sort that keeps only the first MOST_FLAPPERS. */
static void rank_flapper(Replay *replay, const Flapper *npc) {
    int place = replay->flapper_count;
    replay->flapper_count += replay->flapper_count < MOST_FLAPPERS;
    for (; place > 0 && flaps_more(npc, &replay->flappers[place - 1]); place--) {
        if (place < MOST_FLAPPERS) {
            replay->flappers[place] = replay->flappers[place - 1];
        }
    }
    if (place < MOST_FLAPPERS) {
        replay->flappers[place] = *npc;
    }
}

static void sum_up(Replayer *replayer) {
    Replay *replay = &replayer->replay;
    assert(replay->rows == replay->agree + replay->close + replay->disagree + replay->bad);
    for (int index = 0; index < replay->npc_count; index++) {
        Flapper *npc = &replayer->npcs[index];
        npc->name = log_player_npcs(replayer->job->player)->names[index];
        replay->switches += npc->switches;
        replay->flips += npc->flips;
        if (npc->switches > 0) {
            rank_flapper(replay, npc);
        }
    }
    if (replayer->npcs) {
        habits_sum_up(replay, &replayer->onlooker, replayer->npcs, replayer->has_statuses);
    }
    for (int index = 0; index < replay->flapper_count; index++) {
        replay->flappers[index].name = kept_text(replayer, replay->flappers[index].name);
    }
    if (replay->bad < replay->rows) {
        replay->never_logged = log_player_never_logged(replayer->job->player, replayer->job->arena);
    }
    qsort(replay->mismatches, (size_t)replay->mismatch_count, sizeof(Mismatch), compare_mismatches);
}

static void show_progress(const ReplayJob *job, int64_t rows) {
    if (rows % ROWS_BETWEEN_PROGRESS == 0) {
        progress_show(job->progress, "replaying rows", (double)rows, 0);
    }
}

Replay replay_run(const ReplayJob *job) {
    Replayer replayer = {
        job,
        {.model = job->model,
         .tolerance = job->tolerance,
         .mismatches = ARENA_NEW(job->arena, Mismatch, MOST_MISMATCH_KINDS)},
        near_miss_create(job->model, job->tolerance, job->arena),
        onlooker_make(&job->model->model, job->arena),
        false,
        NULL,
        ARENA_NEW(job->arena, int, KIND_BUCKETS),
        {.switches = ARENA_NEW(job->arena, bool, job->model->model.machine_count)}};
    replayer.onlooker.listener = job->recorder ? recorder_see_cycle : NULL;
    replayer.onlooker.context = job->recorder;
    while (log_read(job->reader, job->diagnostics)) {
        const int faults_before = job->diagnostics->kept;
        replayer.row = (JudgedRow){.switches = replayer.row.switches};
        LogEntry *entry = log_player_enter(job->player, job->diagnostics);
        if (entry->restores) {
            follow_jump(&replayer, entry);
            continue;
        }
        if (entry->placed) {
            count_switches(&replayer, entry);
        }
        judge(&replayer, entry);
        if (entry->placed && job->recorder) {
            record_row(&replayer, entry, faults_before);
        }
        log_player_leave(job->player);
        show_progress(job, ++replayer.replay.rows);
    }
    sum_up(&replayer);
    return replayer.replay;
}

/* Plays the rows before `line`, and gives the first that is not before it, or NULL. A row's line is
 * known only once it is read, so `faults` holds back the faults of the last row read. Near misses
 * are looked for since they affect the state that later rows start from. */
static const LogRow *read_up_to(const ReplayJob *job, int64_t line, Diagnostics *faults) {
    NearMiss *near_miss = near_miss_create(job->model, job->tolerance, job->arena);
    for (int64_t rows = 1;; rows++) {
        arena_reset(faults->arena);
        *faults = (Diagnostics){.arena = faults->arena};
        const LogRow *row = log_read(job->reader, faults);
        if (!row || row->line >= line) {
            return row;
        }
        LogEntry *entry = log_player_enter(job->player, faults);
        if (entry->sound && !log_entry_agrees(entry)) {
            near_miss_find(near_miss, entry);
        }
        log_player_leave(job->player);
        show_progress(job, rows);
    }
}

const LogEntry *replay_to_line(const ReplayJob *job, int64_t line) {
    Arena scratch = tool_arena();
    Diagnostics faults = {.arena = &scratch};
    const LogRow *row = read_up_to(job, line, &faults);
    const LogEntry *entry = NULL;
    if (faults.count > 0 && (!row || row->line == line)) {
        report(job->diagnostics, log_place(job->reader), "%s", faults.entries[0].error.message);
    } else if (!row || row->line > line) {
        report(job->diagnostics, log_place(job->reader),
               "no row starts on line %lld; the %s row starts on line %lld", (long long)line,
               row ? "next" : "last", (long long)log_row(job->reader)->line);
    } else {
        entry = log_player_enter(job->player, job->diagnostics);
    }
    if (entry && entry->restores) {
        report(job->diagnostics, log_place(job->reader), "this row gives a state, not a decision");
    }
    arena_release(&scratch);
    return entry && entry->sound ? entry : NULL;
}
