#include "analyze/why/inquiry.h"

#include "base/limits.h"

#include <stdlib.h>

static int compare_changes(const void *left, const void *right) {
    const Change *first = left;
    const Change *second = right;
    if ((first->move_count > 1) != (second->move_count > 1)) {
        return first->move_count - second->move_count;
    }
    if (first->distance != second->distance) {
        return first->distance < second->distance ? -1 : 1;
    }
    return first->position - second->position;
}

static WhyVerdict find_changes(Inquiry *inquiry) {
    Why *why = inquiry->why;
    if (why->wanted) {
        find_blockers(inquiry);
    }
    find_other_ways(inquiry);
    find_single_changes(inquiry);
    const bool proved_none = (why->wanted || why->change_count == 0) && find_combinations(inquiry);
    if (why->change_count == 0) {
        return proved_none ? WHY_NEVER : WHY_NOT_FOUND;
    }
    qsort(why->changes, (size_t)why->change_count, sizeof *why->changes, compare_changes);
    return WHY_FOUND;
}

/* The caller releases its trial. */
static Inquiry inquire(const Case *subject, const Choice *wanted, const Progress *progress,
                       Arena *arena) {
    Why *why = ARENA_NEW(arena, Why, 1);
    Inquiry inquiry = {why, trial_create(subject, arena), arena, .progress = progress};
    why->subject = subject;
    why->wanted = wanted;
    why->wanted_name = wanted ? choice_name(&subject->model->model, *wanted, arena) : NULL;
    explanation_build(&why->explanation, inquiry.trial->world, subject->state, arena);
    trial_decide(inquiry.trial);
    why->selection = trial_selection(inquiry.trial);
    inquiry_set_goal(&inquiry);
    why->verdict = inquiry_holds(&inquiry) ? WHY_ALREADY : find_changes(&inquiry);
    return inquiry;
}

/* Asks again with every timer run out, and keeps the nearest answer that a real wait confirms. */
static void find_later(Inquiry *inquiry) {
    const Why *why = inquiry->why;
    Case *aged = ARENA_NEW(inquiry->arena, Case, 1);
    *aged = case_copy(why->subject, inquiry->arena);
    npcwhy_state_advance(aged->state, LIMIT_SECONDS);
    settle_latches(aged->state);
    const Inquiry again = inquire(aged, why->wanted, inquiry->progress, inquiry->arena);
    trial_release(again.trial);
    if (again.why->verdict == WHY_ALREADY) {
        offer_later(inquiry, NULL, 0);
    }
    for (int index = 0; index < again.why->change_count && !why->later; index++) {
        const Change *change = &again.why->changes[index];
        offer_later(inquiry, change->moves, change->move_count);
    }
}

const Why *why_ask(const Case *subject, const Choice *wanted, const Progress *progress,
                   Arena *arena) {
    Inquiry inquiry = inquire(subject, wanted, progress, arena);
    const Why *why = inquiry.why;
    if (wanted && why->verdict == WHY_NEVER && why->wait == 0 &&
        inquiry.trial->spent < INQUIRY_BUDGET) {
        find_later(&inquiry);
    }
    trial_release(inquiry.trial);
    return why;
}
