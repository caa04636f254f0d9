/* What does it with the inputs as they are: waiting, an event, or the current action ending. */
#include "analyze/why/inquiry.h"

#include "base/limits.h"

#define MICROSECOND 1e-6

static void restore_state(const Inquiry *inquiry) {
    npcwhy_state_copy(inquiry->trial->subject.state, inquiry->why->subject->state);
}

static bool holds_after(Inquiry *inquiry, long long microseconds) {
    npcwhy_state_advance(inquiry->trial->subject.state, (double)microseconds * MICROSECOND);
    const bool holds = inquiry_holds(inquiry);
    restore_state(inquiry);
    return holds;
}

static double find_wait(Inquiry *inquiry) {
    long long missed = 0, held = 1;
    while (!holds_after(inquiry, held)) {
        missed = held;
        held *= 2;
        if ((double)held * MICROSECOND > LIMIT_SECONDS) {
            return 0;
        }
    }
    while (held - missed > 1) {
        const long long middle = missed + (held - missed) / 2;
        *(holds_after(inquiry, middle) ? &held : &missed) = middle;
    }
    return number_round_seconds((double)held * MICROSECOND);
}

static void find_events(Inquiry *inquiry) {
    const Names *events = &trial_model(inquiry->trial)->event_names;
    for (int event = 0; event < events->count; event++) {
        const char *name = events->names[event];
        npcwhy_set_event(inquiry->trial->world, event);
        if (!name_is(name, "done") && !name_is(name, "failed") && inquiry_holds(inquiry)) {
            name_list_add(&inquiry->why->events, name, inquiry->arena);
        }
    }
    npcwhy_set_event(inquiry->trial->world, inquiry->why->subject->event);
}

static void find_finishes(Inquiry *inquiry) {
    const Model *model = trial_model(inquiry->trial);
    npcwhy_state *state = inquiry->trial->subject.state;
    for (int machine = 0; machine < model->machine_count; machine++) {
        if (npcwhy_state_set_status(state, machine, NPCWHY_DONE) == NPCWHY_OK &&
            inquiry_holds(inquiry)) {
            const char *name = model->nodes[npcwhy_state_action(state, machine)].name;
            name_list_add(&inquiry->why->finishes, name, inquiry->arena);
        }
        restore_state(inquiry);
    }
}

void find_other_ways(Inquiry *inquiry) {
    inquiry->why->wait = find_wait(inquiry);
    find_events(inquiry);
    find_finishes(inquiry);
}
