/* Snapshots go in batches. While the other threads write the sections of one batch, the caller's
 * reads the next, and then joins them. A snapshot's section depends on nothing but its case, so the
 * result is the same on any number of cores.
 *
 * A sweep, a timeline or a simulation borrows from the reader, shows its own progress and may have
 * errors to report. So it ends a batch, and waits to be run on the caller's thread. */
#include "suite/section_queue.h"

#include "platform/path.h"
#include "platform/threads.h"
#include "suite/section.h"

#include <stdatomic.h>

enum {
    MOST_IN_BATCH = 256,
    /* A case's weight is about the number of rows in its table. */
    HEAVIEST_BATCH = 1 << 15,
    WEIGHT_FOR_A_THREAD = 128, /* less is done before a thread has started */
};

typedef struct {
    Arena arena;
    Case cases[MOST_IN_BATCH];
    int count;
    int64_t weight;
} CaseBatch;

/* What one thread keeps. */
typedef struct {
    Arena results, scratch;
    Buffer text;
    npcwhy_world *world; /* of the last case's model, or NULL */
    char padding[64];    /* so that two threads do not write to one cache line */
} Desk;

struct SectionQueue {
    Arena arena;
    const Suite *suite;
    int thread_count;
    Desk desks[MOST_THREADS];
    CaseReader *reader;
    const char *path;
    Diagnostics *diagnostics;
    CaseBatch batches[2];
    CaseBatch *written, *read;
    WrittenSection sections[MOST_IN_BATCH]; /* of the written batch */
    atomic_int next_to_write;
    int next_to_give;
    const Case *waiting; /* the reader's own, which follows both batches; or NULL */
    WrittenSection alone;
    Arena alone_arena;
};

static WrittenSection write_with(const Suite *suite, CaseRun run, Buffer *text, Arena *arena) {
    WrittenSection section = {run.subject, .marked.arena = arena, .failures.arena = arena};
    run.failures = &section.failures;
    text->length = 0;
    suite->write_section(&run, text, &section.marked);
    if (run.has_bad_number) {
        failures_add(&section.failures, "a NaN, or a score that is not finite, is in the table");
    }
    section.text = section_trim((Span){buffer_string(text), text->length});
    section.text.start = arena_copy_text(arena, section.text.start, section.text.length);
    section.fingerprint = run.fingerprint;
    section.decision_length = run.decision_length;
    section.fault = run.fault ? arena_text(arena, run.fault) : NULL;
    if (run.subject->golden == FORM_DECISIONS && run.decision_length == 0) {
        section.text = section_keep_decisions(&section, arena);
    }
    return section;
}

WrittenSection section_write(const Suite *suite, const Case *subject, Arena *arena,
                             Diagnostics *diagnostics) {
    const CaseRun run = {subject, models_world(suite->models, subject->model), arena,
                         .diagnostics = diagnostics, .progress = suite->progress};
    Buffer text = tool_buffer();
    const WrittenSection section = write_with(suite, run, &text, arena);
    buffer_release(&text);
    return section;
}

SectionQueue *section_queue_create(const Suite *suite, int thread_count) {
    SectionQueue *queue = arena_create_owner(tool_allocator, sizeof *queue);
    queue->suite = suite;
    queue->thread_count = thread_count;
    for (int thread = 0; thread < MOST_THREADS; thread++) {
        queue->desks[thread] = (Desk){tool_arena(), tool_arena(), .text = tool_buffer()};
    }
    queue->written = &queue->batches[0];
    queue->read = &queue->batches[1];
    queue->written->arena = queue->read->arena = queue->alone_arena = tool_arena();
    return queue;
}

void section_queue_release(SectionQueue *queue) {
    for (Desk *desk = queue->desks; desk < queue->desks + MOST_THREADS; desk++) {
        arena_release(&desk->results);
        arena_release(&desk->scratch);
        buffer_release(&desk->text);
        npcwhy_world_free(desk->world);
    }
    arena_release(&queue->written->arena);
    arena_release(&queue->read->arena);
    arena_release(&queue->alone_arena);
    arena_release(&queue->arena);
}

void section_queue_start(SectionQueue *queue, CaseReader *reader, const char *path,
                         Diagnostics *diagnostics) {
    queue->reader = reader;
    queue->path = path;
    queue->diagnostics = diagnostics;
    /* The last file may have been left before its end. */
    queue->waiting = NULL;
    queue->next_to_give = queue->written->count;
    queue->read->count = 0;
    queue->read->weight = 0;
}

static bool is_wanted(const SectionQueue *queue, const Case *subject) {
    const Suite *suite = queue->suite;
    return (!suite->is_scout || case_kind(subject) == CASE_SNAPSHOT) &&
           (!suite->only || name_is(subject->name, suite->only)) &&
           (!suite->filter || text_contains_any_case(subject->name, suite->filter) ||
            path_contains(queue->path, suite->filter));
}

static int64_t weight_of(const Case *subject) {
    const Model *model = &subject->model->model;
    int64_t targets = 0;
    for (int input = 0; input < model->input_names.count; input++) {
        targets += subject->lists[input].count;
    }
    return model->node_count * (1 + targets);
}

static void read_batch(SectionQueue *queue) {
    CaseBatch *batch = queue->read;
    arena_reset(&batch->arena);
    while (!queue->waiting && batch->count < MOST_IN_BATCH && batch->weight < HEAVIEST_BATCH) {
        const Case *subject = case_reader_next(queue->reader);
        if (!subject || case_kind(subject) != CASE_SNAPSHOT) {
            queue->waiting = subject;
            return;
        }
        Case *kept = &batch->cases[batch->count++];
        *kept = case_keep(subject, &batch->arena);
        kept->place = subject->place;
        kept->expect = expect_keep(subject->expect, &batch->arena);
        batch->weight += weight_of(subject);
    }
}

/* No text if the case has an error, which is for the caller's thread to report. */
static WrittenSection write_at_desk(const Suite *suite, Desk *desk, const Case *subject) {
    if (!desk->world || desk->world->model != subject->model) {
        npcwhy_world_free(desk->world);
        desk->world = npcwhy_world_create(subject->model);
    }
    arena_reset(&desk->scratch);
    Diagnostics errors = {.arena = &desk->scratch};
    const CaseRun run = {subject, desk->world, &desk->scratch, .diagnostics = &errors};
    const WrittenSection section = write_with(suite, run, &desk->text, &desk->results);
    return errors.count == 0 ? section : (WrittenSection){.subject = subject};
}

static void work(void *context, int thread) {
    SectionQueue *queue = context;
    Desk *desk = &queue->desks[thread];
    arena_reset(&desk->results);
    if (thread == 0) {
        read_batch(queue);
    }
    for (int index = 0; (index = queue->next_to_write++) < queue->written->count;) {
        const Case *subject = &queue->written->cases[index];
        queue->sections[index] = is_wanted(queue, subject)
                                     ? write_at_desk(queue->suite, desk, subject)
                                     : (WrittenSection){.subject = subject};
    }
}

static void write_batch(SectionQueue *queue) {
    CaseBatch *spent = queue->written;
    spent->count = 0;
    spent->weight = 0;
    queue->written = queue->read;
    queue->read = spent;
    queue->next_to_write = queue->next_to_give = 0;
    const int64_t useful = 1 + queue->written->weight / WEIGHT_FOR_A_THREAD;
    threads_run(useful < queue->thread_count ? (int)useful : queue->thread_count, work, queue);
}

static const WrittenSection *write_alone(SectionQueue *queue, const Case *subject) {
    arena_reset(&queue->alone_arena);
    queue->alone =
        is_wanted(queue, subject)
            ? section_write(queue->suite, subject, &queue->alone_arena, queue->diagnostics)
            : (WrittenSection){.subject = subject};
    return &queue->alone;
}

const WrittenSection *section_queue_next(SectionQueue *queue) {
    if (queue->next_to_give == queue->written->count) {
        if (queue->read->count == 0) {
            read_batch(queue);
        }
        if (queue->read->count == 0) {
            const Case *subject = queue->waiting;
            queue->waiting = NULL;
            return subject ? write_alone(queue, subject) : NULL;
        }
        write_batch(queue);
    }
    const WrittenSection *section = &queue->sections[queue->next_to_give++];
    return section->text.start ? section : write_alone(queue, section->subject);
}
