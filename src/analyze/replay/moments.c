/* Chooses the rows of a log that are kept whole, in one pass: a stratified random sample.
 *
 * The strata are the kinds of Interest. Each row draws a number below 1 in its own stratum, and
 * lends a larger one to the few rows of its NPC on either side, so that an event comes with what
 * led to it and what followed, and loses those before it is dropped itself. A row's rank is the
 * least of
 *
 *     its draw in a stratum * the rows of that stratum / the stratum's weight
 *
 * and the lowest ranks are kept. So a rare kind of row is kept entirely, however common the others
 * are, and the common kinds share the room by their weights, each spread over the whole log.
 *
 * The draws come from line numbers, so one log always gives the same sample. */
#include "analyze/replay/recorder.h"

#include <stdlib.h>

enum {
    NEIGHBOURS = 3,
    MOST_KEPT_BYTES = 24 << 20,
    MOST_WAITING_BYTES = 24 << 20,
};

static const double weights[INTEREST_COUNT] = {[INTEREST_FIRST_OF_KIND] = 1000,
                                               [INTEREST_FIRST_DISAGREEMENT] = 32,
                                               [INTEREST_DISAGREEMENT] = 32,
                                               [INTEREST_LASTING_DISAGREEMENT] = 12,
                                               [INTEREST_BAD] = 1,
                                               [INTEREST_FIRST_FLIP] = 4,
                                               [INTEREST_FLIP] = 4,
                                               [INTEREST_CLOSE] = 1,
                                               [INTEREST_CYCLE] = 2,
                                               [INTEREST_SWITCH] = 2,
                                               [INTEREST_NONE] = 2};

/* A track's last rows, the newest first. They wait to see whether they lead up to an event. */
typedef struct {
    Moment *rows[NEIGHBOURS];
    int count;
} Waiting;

struct MomentSample {
    Arena arena;
    Buffer packed;    /* the row in hand */
    Waiting *waiting; /* for each track */
    int track_count;
    Moments kept;
    size_t waiting_bytes, kept_bytes;
    int64_t sizes[INTEREST_COUNT];  /* of the strata, so far */
    double cutoffs[INTEREST_COUNT]; /* draws from here up have been dropped */
};

/* The sample grows by half before it is cut back, so that it is seldom sorted. */
static size_t with_slack(size_t limit) {
    return limit + limit / 2;
}

MomentSample *moment_sample_create(void) {
    MomentSample *sample = arena_create_owner(tool_allocator, sizeof *sample);
    sample->packed = tool_buffer();
    sample->kept.items = ARENA_NEW(&sample->arena, Moment *, with_slack(MOST_KEPT_ROWS));
    for (int interest = 0; interest < INTEREST_COUNT; interest++) {
        sample->cutoffs[interest] = INFINITY;
    }
    return sample;
}

static void keep_first(MomentSample *sample, int count) {
    while (sample->kept.count > count) {
        Moment *moment = sample->kept.items[--sample->kept.count];
        sample->kept_bytes -= moment->size;
        memory_release(&tool_allocator, moment);
    }
}

void moment_sample_free(MomentSample *sample) {
    for (int track = 0; track < sample->track_count; track++) {
        moment_sample_break(sample, track);
    }
    keep_first(sample, 0);
    buffer_release(&sample->packed);
    arena_release(&sample->arena);
}

/* ---- Packing ----
 *
 * A row is one allocation, so that it can be dropped alone. Each unpack_ mirrors a pack_. */

static void pack(Buffer *packed, const void *items, int count, size_t size) {
    buffer_append(packed, items, (size_t)count * size);
}

static void unpack(const char **packed, void *items, int count, size_t size) {
    if (count > 0) {
        memcpy(items, *packed, (size_t)count * size);
        *packed += (size_t)count * size;
    }
}

static void pack_text(Buffer *packed, const char *text) {
    buffer_character(packed, text ? '+' : '-');
    buffer_append(packed, text, text ? strlen(text) + 1 : 0);
}

static const char *unpack_text(const char **packed) {
    const char *text = *(*packed)++ == '+' ? *packed : NULL;
    *packed += text ? strlen(text) + 1 : 0;
    return text;
}

static void pack_snapshot(Buffer *packed, const Case *snapshot) {
    const Model *model = &snapshot->model->model;
    const StateLayout *layout = &snapshot->model->layout;
    pack(packed, snapshot->inputs, model->input_names.count, sizeof(double));
    pack(packed, snapshot->params, model->param_names.count, sizeof(double));
    pack(packed, &snapshot->event, 1, sizeof(int));
    pack_text(packed, snapshot->intent);
    pack(packed, snapshot->state->values, layout->count, sizeof(double));
    for (int target = 0; target < layout->target_count; target++) {
        pack_text(packed, snapshot->state->targets[target].text);
    }
    for (int input = 0; input < model->input_names.count; input++) {
        const CaseList *list = &snapshot->lists[input];
        if (model->inputs[input].type == TYPE_LIST) {
            pack(packed, &list->count, 1, sizeof(int));
            pack(packed, list->fields, list->count * model->inputs[input].field_names.count,
                 sizeof(double));
            for (int row = 0; row < list->count; row++) {
                pack_text(packed, list->ids[row]);
            }
        }
    }
}

static void unpack_snapshot(const char **packed, Case *snapshot, Arena *arena) {
    const Model *model = &snapshot->model->model;
    const StateLayout *layout = &snapshot->model->layout;
    unpack(packed, snapshot->inputs, model->input_names.count, sizeof(double));
    unpack(packed, snapshot->params, model->param_names.count, sizeof(double));
    unpack(packed, &snapshot->event, 1, sizeof(int));
    snapshot->intent = unpack_text(packed);
    unpack(packed, snapshot->state->values, layout->count, sizeof(double));
    for (int target = 0; target < layout->target_count; target++) {
        state_set_target(snapshot->state, target, unpack_text(packed));
    }
    for (int input = 0; input < model->input_names.count; input++) {
        if (model->inputs[input].type == TYPE_LIST) {
            int count = 0;
            unpack(packed, &count, 1, sizeof(int));
            const CaseList *list = case_resize_list(snapshot, input, count, arena);
            unpack(packed, list->fields, count * model->inputs[input].field_names.count,
                   sizeof(double));
            for (int row = 0; row < count; row++) {
                list->ids[row] = unpack_text(packed);
            }
        }
    }
}

static void pack_row(Buffer *packed, const JudgedRow *row) {
    const LogEntry *entry = row->entry;
    for (int machine = 0; machine < entry->snapshot.model->model.machine_count; machine++) {
        pack(packed, &entry->logged[machine].node, 1, sizeof(int));
        pack_text(packed, entry->logged[machine].target);
    }
    pack_text(packed, row->fault);
    if (!row->marks[ROW_BAD]) {
        pack_snapshot(packed, &entry->snapshot);
    }
}

MomentContents moment_unpack(const Moment *moment, const npcwhy_model *model, Arena *arena) {
    const char *packed = moment->packed;
    MomentContents contents = {ARENA_NEW(arena, Choice, model->model.machine_count),
                               .snapshot = case_blank(model, arena)};
    for (int machine = 0; machine < model->model.machine_count; machine++) {
        unpack(&packed, &contents.logged[machine].node, 1, sizeof(int));
        contents.logged[machine].target = unpack_text(&packed);
    }
    contents.fault = unpack_text(&packed);
    if (!moment->marks[ROW_BAD]) {
        unpack_snapshot(&packed, &contents.snapshot, arena);
    }
    return contents;
}

/* ---- Ranking ---- */

static double rank_of(const MomentSample *sample, const Moment *moment) {
    double least = INFINITY;
    for (int interest = 0; interest < INTEREST_COUNT; interest++) {
        if (moment->draws[interest] < INFINITY) {
            const double size = (double)sample->sizes[interest];
            least = fmin(least, moment->draws[interest] * size / weights[interest]);
        }
    }
    return least;
}

static int compare_ranks(const void *left_item, const void *right_item) {
    const Moment *left = *(Moment *const *)left_item, *right = *(Moment *const *)right_item;
    if (left->rank != right->rank) {
        return left->rank < right->rank ? -1 : 1;
    }
    return (left->line > right->line) - (left->line < right->line);
}

/* Later rows must pass the same cutoffs as those that stay, or the end of a log would have more
 * than its share. */
static void cut_back(MomentSample *sample) {
    Moments *kept = &sample->kept;
    for (int index = 0; index < kept->count; index++) {
        kept->items[index]->rank = rank_of(sample, kept->items[index]);
    }
    qsort(kept->items, (size_t)kept->count, sizeof(Moment *), compare_ranks);
    int count = 0;
    for (size_t bytes = 0; count < kept->count && count < MOST_KEPT_ROWS && bytes < MOST_KEPT_BYTES;
         count++) {
        bytes += kept->items[count]->size;
    }
    for (int interest = 0; count < kept->count && interest < INTEREST_COUNT; interest++) {
        if (sample->sizes[interest] > 0) {
            const double cutoff =
                kept->items[count]->rank * weights[interest] / (double)sample->sizes[interest];
            sample->cutoffs[interest] = fmin(sample->cutoffs[interest], cutoff);
        }
    }
    keep_first(sample, count);
}

/* Keeps or drops the row that has waited longest. */
static void settle_oldest(MomentSample *sample, Waiting *waiting) {
    Moment *moment = waiting->rows[--waiting->count];
    sample->waiting_bytes -= moment->size;
    bool is_wanted = false;
    for (int interest = 0; interest < INTEREST_COUNT; interest++) {
        is_wanted |= moment->draws[interest] < sample->cutoffs[interest];
    }
    if (!is_wanted) {
        memory_release(&tool_allocator, moment);
        return;
    }
    sample->kept.items[sample->kept.count++] = moment;
    sample->kept_bytes += moment->size;
    if ((size_t)sample->kept.count == with_slack(MOST_KEPT_ROWS) ||
        sample->kept_bytes > with_slack(MOST_KEPT_BYTES)) {
        cut_back(sample);
    }
}

/* ---- Rows ---- */

static Interest interest_of(const JudgedRow *row, const Track *track, const Waiting *waiting) {
    if (row->is_first_of_kind) {
        return INTEREST_FIRST_OF_KIND;
    }
    if (row->marks[ROW_DISAGREES] && waiting->count > 0 && waiting->rows[0]->marks[ROW_DISAGREES]) {
        return INTEREST_LASTING_DISAGREEMENT;
    }
    if (row->marks[ROW_DISAGREES]) {
        return track->marks[ROW_DISAGREES] ? INTEREST_DISAGREEMENT : INTEREST_FIRST_DISAGREEMENT;
    }
    if (row->marks[ROW_BAD]) {
        return INTEREST_BAD;
    }
    if (row->marks[ROW_FLIPS]) {
        return track->marks[ROW_FLIPS] ? INTEREST_FLIP : INTEREST_FIRST_FLIP;
    }
    if (row->marks[ROW_CLOSE]) {
        return INTEREST_CLOSE;
    }
    for (int machine = 0; machine < row->entry->snapshot.model->model.machine_count; machine++) {
        if (row->switches[machine]) {
            return row->is_in_cycle ? INTEREST_CYCLE : INTEREST_SWITCH;
        }
    }
    return INTEREST_NONE;
}

static float own_draw(const Moment *moment) {
    return (float)random_fraction(&(Random){(uint64_t)moment->line});
}

static void lend_draw(const Moment *event, Moment *neighbour, int distance) {
    if (event->interest != INTEREST_NONE) {
        const float lent = own_draw(event) * (float)(1 + distance);
        float *draw = &neighbour->draws[event->interest];
        *draw = lent < *draw ? lent : *draw;
    }
}

static Moment *make_moment(MomentSample *sample, const JudgedRow *row, const Track *track,
                           int number) {
    sample->packed.length = 0;
    pack_row(&sample->packed, row);
    const size_t size = sizeof(Moment) + sample->packed.length;
    Moment *moment = memory_allocate(&tool_allocator, size);
    *moment =
        (Moment){number,           track->rows,
                 row->line,        row->entry->time,
                 row->entry->time, .interest = interest_of(row, track, &sample->waiting[number]),
                 .size = size};
    memcpy(moment->marks, row->marks, sizeof moment->marks);
    memcpy(moment->packed, sample->packed.bytes, sample->packed.length);
    for (int interest = 0; interest < INTEREST_COUNT; interest++) {
        moment->draws[interest] = INFINITY;
    }
    moment->draws[moment->interest] = own_draw(moment);
    return moment;
}

void moment_sample_see(MomentSample *sample, const JudgedRow *row, const Track *track, int number) {
    if (number == sample->track_count) {
        *TOOL_PUSH(&sample->arena, sample->waiting, sample->track_count) = (Waiting){0};
    }
    Waiting *waiting = &sample->waiting[number];
    Moment *moment = make_moment(sample, row, track, number);
    sample->sizes[moment->interest]++;
    for (int index = 0; index < waiting->count; index++) {
        lend_draw(moment, waiting->rows[index], index + 1);
        lend_draw(waiting->rows[index], moment, index + 1);
    }
    if (waiting->count > 0) {
        waiting->rows[0]->until = moment->time;
    }
    if (waiting->count == NEIGHBOURS) {
        settle_oldest(sample, waiting);
    }
    memmove(waiting->rows + 1, waiting->rows, (size_t)waiting->count++ * sizeof(Moment *));
    waiting->rows[0] = moment;
    sample->waiting_bytes += moment->size;
    /* With very many NPCs, or very long lists, events have to do with fewer neighbours. */
    while (waiting->count > 0 && sample->waiting_bytes > MOST_WAITING_BYTES) {
        settle_oldest(sample, waiting);
    }
}

void moment_sample_break(MomentSample *sample, int track) {
    while (sample->waiting[track].count > 0) {
        settle_oldest(sample, &sample->waiting[track]);
    }
}

Moments moment_sample_finish(MomentSample *sample) {
    cut_back(sample);
    return sample->kept;
}
