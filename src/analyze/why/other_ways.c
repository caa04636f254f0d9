/* What does it with the inputs as they are: waiting, an event, or the current action ending. */
#include "analyze/why/inquiry.h"

#include "base/limits.h"
#include "scenario/switches.h"

static void restore_state(const Inquiry *inquiry) {
    npcwhy_state_copy(inquiry->trial->subject.state, inquiry->why->subject->state);
}

static bool holds_after(Inquiry *inquiry, const npcwhy_state *start, Microseconds wait) {
    npcwhy_state_copy(inquiry->trial->subject.state, start);
    npcwhy_state_advance(inquiry->trial->subject.state, to_seconds(wait));
    const bool holds = inquiry_holds(inquiry);
    restore_state(inquiry);
    return holds;
}

/* The shortest wait from `start` that does it, or 0 if none does. */
static double find_wait(Inquiry *inquiry, const npcwhy_state *start) {
    Microseconds missed = 0, held = 1;
    while (!holds_after(inquiry, start, held)) {
        missed = held;
        held *= 2;
        if (to_seconds(held) > LIMIT_SECONDS) {
            return 0;
        }
    }
    while (held - missed > 1) {
        const Microseconds middle = missed + (held - missed) / 2;
        *(holds_after(inquiry, start, middle) ? &held : &missed) = middle;
    }
    return to_seconds(held);
}

void offer_later(Inquiry *inquiry, const Move *moves, int count) {
    Trial *trial = inquiry->trial;
    npcwhy_state *next = state_create_in(trial->subject.model, inquiry->arena);
    inquiry_make_moves(inquiry, moves, count);
    trial_decide(trial);
    world_write_next(trial->world, next);
    const double wait = find_wait(inquiry, next);
    npcwhy_state_copy(trial->subject.state, next);
    npcwhy_state_advance(trial->subject.state, wait);
    const Change *change = inquiry_confirm(inquiry, moves, count);
    restore_state(inquiry);
    if (count == 0) {
        inquiry->why->wait = wait;
    } else if (wait > 0) {
        inquiry->why->later = change;
        inquiry->why->later_wait = wait;
    }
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
    inquiry->why->wait = find_wait(inquiry, inquiry->why->subject->state);
    find_events(inquiry);
    find_finishes(inquiry);
}
