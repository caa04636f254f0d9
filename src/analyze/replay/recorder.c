/* Each NPC's actions, marks and cycles over time.
 *
 * Every stay on an action, and every marked row, is a stretch of its own until there are too many.
 * Then the grain doubles, and neighbours that together last no longer than the grain are blended.
 * So a long stay or a lone mark keeps its exact times, and no mark is ever lost from the counts. */
#include "analyze/replay/recorder.h"

#include <stdlib.h>

enum {
    MOST_STRETCHES = 80000, /* besides the first of each strip, which has nothing to blend with */
    FINEST_GRAIN = SECOND / 1000,
    MOST_REWINDS = 10000,
    MOST_TRACK_CYCLES = 10000,
};

enum { NO_TRACK = -1, TRACKS_SPENT = -2 };

/* The action that a machine is on. It becomes a stretch when it ends. */
typedef struct {
    bool is_open;
    int action;
    Microseconds since;
} Stay;

struct Recorder {
    Arena arena;
    LogPart part;
    ReplayRecord record;
    int stretch_count, strip_count, strips_in_use;
    Stay *stays; /* for each machine of each track */
    int stay_count;
    int *latest_tracks; /* for each NPC */
    int npc_count;
    int stretch_room, cycle_room; /* the most that each list has held */
    MomentSample *sample;
};

Recorder *recorder_create(const Model *model, LogPart part) {
    Recorder *recorder = arena_create_owner(tool_allocator, sizeof *recorder);
    recorder->part = part;
    recorder->record.machine_count = model->machine_count;
    recorder->sample = moment_sample_create();
    return recorder;
}

void recorder_free(Recorder *recorder) {
    if (recorder) {
        moment_sample_free(recorder->sample);
        arena_release(&recorder->arena);
    }
}

/* ---- Stretches ---- */

/* With no room for another action, it takes the place of the briefest if it ran longer. */
static void blend_action(TrackStretch *blend, int action, float seconds) {
    int briefest = 0;
    for (int index = 0; index < blend->action_count; index++) {
        if (blend->actions[index] == action) {
            blend->seconds[index] += seconds;
            return;
        }
        briefest = blend->seconds[index] < blend->seconds[briefest] ? index : briefest;
    }
    const bool has_room = blend->action_count < MOST_BLENDED;
    if (has_room || seconds > blend->seconds[briefest]) {
        const int place = has_room ? blend->action_count++ : briefest;
        blend->actions[place] = action;
        blend->seconds[place] = seconds;
    }
}

static void append_stretch(Recorder *recorder, TrackStretch stretch) {
    ReplayRecord *record = &recorder->record;
    Strip *strip = &record->strips[stretch.strip];
    if (strip->last < 0) {
        strip->first = recorder->stretch_count;
        recorder->strips_in_use++;
    } else {
        TrackStretch *last = &record->stretches[strip->last];
        if (record->grain > 0 && stretch.to - last->from <= record->grain) {
            last->to = stretch.to;
            last->count += stretch.count;
            for (int index = 0; index < stretch.action_count; index++) {
                blend_action(last, stretch.actions[index], stretch.seconds[index]);
            }
            return;
        }
        last->next = recorder->stretch_count;
    }
    stretch.next = -1;
    strip->last = recorder->stretch_count++;
    record->stretches[strip->last] = stretch;
}

/* The stretches are appended again, in place: none is written further on than it is read. */
static void coarsen(Recorder *recorder) {
    ReplayRecord *record = &recorder->record;
    const int count = recorder->stretch_count;
    record->grain = record->grain > 0 ? 2 * record->grain : FINEST_GRAIN;
    recorder->stretch_count = recorder->strips_in_use = 0;
    for (int index = 0; index < count; index++) {
        record->strips[record->stretches[index].strip] = (Strip){-1, -1};
    }
    for (int index = 0; index < count; index++) {
        append_stretch(recorder, record->stretches[index]);
    }
}

static void add_stretch(Recorder *recorder, TrackStretch stretch) {
    if (recorder->stretch_count == recorder->stretch_room) {
        *TOOL_PUSH(&recorder->arena, recorder->record.stretches, recorder->stretch_room) = stretch;
    }
    append_stretch(recorder, stretch);
    while (recorder->stretch_count - recorder->strips_in_use > MOST_STRETCHES) {
        coarsen(recorder);
    }
}

/* ---- Tracks ---- */

static Stay *stay_of(const Recorder *recorder, int track, int machine) {
    return &recorder->stays[track * recorder->record.machine_count + machine];
}

static void end_stay(Recorder *recorder, int track, int machine, Microseconds time) {
    Stay *stay = stay_of(recorder, track, machine);
    if (stay->is_open) {
        const int strip = record_strip(&recorder->record, track, ROW_MARK_COUNT + machine);
        add_stretch(recorder,
                    (TrackStretch){stay->since, time, .count = 1, .actions = {stay->action},
                                   .seconds = {(float)to_seconds(time - stay->since)},
                                   .action_count = 1, .strip = strip});
    }
    stay->is_open = false;
}

/* The log does not say how long the actions of its last row went on. */
static void break_track(Recorder *recorder, int track) {
    for (int machine = 0; machine < recorder->record.machine_count; machine++) {
        end_stay(recorder, track, machine, recorder->record.tracks[track].to);
    }
    moment_sample_break(recorder->sample, track);
}

static int add_track(Recorder *recorder, const JudgedRow *row, int earlier) {
    ReplayRecord *record = &recorder->record;
    Arena *arena = &recorder->arena;
    const Track track = {earlier < 0 ? arena_text(arena, row->npc) : record->tracks[earlier].npc,
                         earlier < 0 ? 1 : record->tracks[earlier].run + 1, earlier,
                         .first_line = row->line, .from = row->entry->time};
    *TOOL_PUSH(arena, record->tracks, record->track_count) = track;
    for (int strip = 0; strip < ROW_MARK_COUNT + record->machine_count; strip++) {
        *TOOL_PUSH(arena, record->strips, recorder->strip_count) = (Strip){-1, -1};
    }
    for (int machine = 0; machine < record->machine_count; machine++) {
        *TOOL_PUSH(arena, recorder->stays, recorder->stay_count) = (Stay){0};
    }
    return record->track_count - 1;
}

static int latest_track(const Recorder *recorder, int npc) {
    return npc < recorder->npc_count ? recorder->latest_tracks[npc] : NO_TRACK;
}

/* Where time runs backwards, the NPC goes on in a new track: one time must not have two actions. */
static int find_track(Recorder *recorder, const JudgedRow *row) {
    while (recorder->npc_count <= row->entry->npc) {
        *TOOL_PUSH(&recorder->arena, recorder->latest_tracks, recorder->npc_count) = NO_TRACK;
    }
    int *latest = &recorder->latest_tracks[row->entry->npc];
    if (*latest == NO_TRACK) {
        *latest = add_track(recorder, row, NO_TRACK);
    } else if (*latest >= 0 && row->entry->time < recorder->record.tracks[*latest].to) {
        break_track(recorder, *latest);
        *latest = recorder->record.rewinds++ < MOST_REWINDS ? add_track(recorder, row, *latest)
                                                            : TRACKS_SPENT;
    }
    return *latest;
}

static void follow_actions(Recorder *recorder, int track, const JudgedRow *row) {
    for (int machine = 0; machine < recorder->record.machine_count; machine++) {
        Stay *stay = stay_of(recorder, track, machine);
        const int action = row->entry->logged[machine].node;
        if (!stay->is_open || stay->action != action || row->switches[machine]) {
            end_stay(recorder, track, machine, row->entry->time);
            *stay = (Stay){true, action, row->entry->time};
        }
    }
}

void recorder_see(Recorder *recorder, const JudgedRow *row) {
    const LogPart *part = &recorder->part;
    const Microseconds time = row->entry->time;
    if (time < part->from || time > part->to || (part->npc && strcmp(part->npc, row->npc) != 0)) {
        recorder_break(recorder, row->entry->npc);
        return;
    }
    const int number = find_track(recorder, row);
    if (number == TRACKS_SPENT) {
        recorder->record.unrecorded_rows++;
        return;
    }
    Track *track = &recorder->record.tracks[number];
    moment_sample_see(recorder->sample, row, track, number);
    follow_actions(recorder, number, row);
    for (int mark = 0; mark < ROW_MARK_COUNT; mark++) {
        if (row->marks[mark] > 0) {
            track->marks[mark] += row->marks[mark];
            add_stretch(recorder,
                        (TrackStretch){time, time, row->marks[mark],
                                       .strip = record_strip(&recorder->record, number, mark)});
        }
    }
    track->rows++;
    track->to = time;
    track->last_line = row->line;
}

void recorder_break(Recorder *recorder, int npc) {
    const int track = latest_track(recorder, npc);
    if (track >= 0) {
        break_track(recorder, track);
    }
}

/* ---- Cycles ---- */

static Microseconds cycle_length(const TrackCycle *cycle) {
    return cycle->spell.to - cycle->spell.from;
}

static int compare_numbers(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

static int compare_cycle_places(const void *left_item, const void *right_item) {
    const TrackCycle *left = left_item, *right = right_item;
    if (left->track != right->track) {
        return compare_numbers(left->track, right->track);
    }
    return left->spell.line != right->spell.line
               ? compare_numbers(left->spell.line, right->spell.line)
               : compare_numbers(left->number, right->number);
}

static int compare_cycle_lengths(const void *left, const void *right) {
    const int order = compare_numbers(cycle_length(right), cycle_length(left));
    return order != 0 ? order : compare_cycle_places(left, right);
}

static void keep_longest_cycles(Recorder *recorder) {
    ReplayRecord *record = &recorder->record;
    if (record->cycle_count > MOST_TRACK_CYCLES) {
        qsort(record->cycles, (size_t)record->cycle_count, sizeof *record->cycles,
              compare_cycle_lengths);
        record->cycle_count = MOST_TRACK_CYCLES;
    }
}

static void add_cycle(Recorder *recorder, const Cycle *cycle, int track, CycleSpell spell) {
    ReplayRecord *record = &recorder->record;
    if (record->cycle_count == recorder->cycle_room) {
        *TOOL_PUSH(&recorder->arena, record->cycles, recorder->cycle_room) = (TrackCycle){0};
    }
    TrackCycle *added = &record->cycles[record->cycle_count++];
    *added = (TrackCycle){spell, track, record->cycles_seen++, .length = cycle->length,
                          .times = cycle->times};
    memcpy(added->actions, cycle->actions, sizeof added->actions);
    if (record->cycle_count == 2 * MOST_TRACK_CYCLES) {
        keep_longest_cycles(recorder);
    }
}

/* A cycle is reported when it is over, which may be before the row that ends it is seen here. It
 * can reach across a bad row whose time runs backwards, and is then marked in each of its tracks.
 */
void recorder_see_cycle(void *context, const Cycle *cycle) {
    Recorder *recorder = context;
    const Track *tracks = recorder->record.tracks;
    const int latest = latest_track(recorder, cycle->longest.npc);
    for (int track = latest; track >= 0 && tracks[track].last_line >= cycle->longest.line;
         track = tracks[track].earlier) {
        CycleSpell spell = cycle->longest;
        spell.from = tracks[track].first_line > spell.line ? tracks[track].from : spell.from;
        spell.to = track == latest ? spell.to : tracks[track].to;
        if (spell.from <= spell.to) {
            add_cycle(recorder, cycle, track, spell);
        }
    }
}

const ReplayRecord *recorder_finish(Recorder *recorder) {
    ReplayRecord *record = &recorder->record;
    for (int track = 0; track < record->track_count; track++) {
        break_track(recorder, track);
    }
    keep_longest_cycles(recorder);
    if (record->cycle_count > 0) {
        qsort(record->cycles, (size_t)record->cycle_count, sizeof *record->cycles,
              compare_cycle_places);
    }
    for (int index = 0; index < record->cycle_count; index++) {
        TrackCycle *cycle = &record->cycles[index];
        Track *track = &record->tracks[cycle->track];
        cycle->spell.to = cycle->spell.to < track->to ? cycle->spell.to : track->to;
        track->first_cycle = track->cycle_count++ == 0 ? index : track->first_cycle;
    }
    record->moments = moment_sample_finish(recorder->sample);
    return record;
}
