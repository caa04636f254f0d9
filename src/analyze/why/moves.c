/* Moving inputs, and confirming what that does. */
#include "analyze/why/inquiry.h"

enum { USUAL_STEPS = 100, FEW_STEPS = 20 };

void inquiry_make_moves(Inquiry *inquiry, const Move *moves, int count) {
    for (int index = 0; index < count; index++) {
        trial_set(inquiry->trial, moves[index].axis->variable, move_value(&moves[index]));
    }
}

/* A list too long to search makes each decision dear as well. */
const Axis *inquiry_axis(const Inquiry *inquiry, Variable variable) {
    Axis *axis = ARENA_NEW(inquiry->arena, Axis, 1);
    *axis = axis_over_input(inquiry->why->subject, variable,
                            inquiry->trial->space ? USUAL_STEPS : FEW_STEPS, inquiry->arena);
    return axis;
}

Line inquiry_line(Inquiry *inquiry, const Axis *axis) {
    return (Line){inquiry->trial, axis, inquiry_holds, inquiry, .truth = inquiry->truth};
}

double move_distance(const Move *move) {
    const Axis *axis = move->axis;
    return axis_has_words(axis)
               ? 1
               : fabs(move->edge.at / 2 - axis->usual / 2) / (axis->high / 2 - axis->low / 2);
}

const Change *inquiry_confirm(Inquiry *inquiry, const Move *moves, int count) {
    Trial *trial = inquiry->trial;
    const Why *why = inquiry->why;
    double distance = 0;
    inquiry_make_moves(inquiry, moves, count);
    for (int index = 0; index < count; index++) {
        distance += move_distance(&moves[index]);
    }
    const Change *confirmed = NULL;
    if (inquiry_holds(inquiry)) {
        const int machine = inquiry_machine(inquiry);
        const Change change = {ARENA_COPY(inquiry->arena, Move, moves, count),
                               count,
                               number_round(distance, PLACES_EXACT),
                               why->change_count,
                               trial_selection(trial),
                               machine,
                               trial->decisions[machine].reason};
        confirmed = ARENA_COPY(inquiry->arena, Change, &change, 1);
    }
    for (int index = 0; index < count; index++) {
        trial_set(trial, moves[index].axis->variable, moves[index].axis->usual);
    }
    return confirmed;
}

bool inquiry_offer(Inquiry *inquiry, const Move *moves, int count) {
    Why *why = inquiry->why;
    const Change *change = inquiry_confirm(inquiry, moves, count);
    if (change) {
        *TOOL_PUSH(inquiry->arena, why->changes, why->change_count) = *change;
    }
    return change != NULL;
}
