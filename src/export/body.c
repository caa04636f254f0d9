#include "export/body_parts.h"

#include <float.h>

/* In bytes of script. A longer expression is cut, to keep the lines short. */
enum { LONGEST_EXPRESSION = 72 };

/* ---- Uses and locals ---- */

Body body_begin(Decider *decider, const char *parameters, const ItemNote *root) {
    decider->pass++;
    return (Body){decider, {.parameters = parameters, .body = tool_buffer()}, .root = root};
}

void body_count(Body *body, Item item) {
    ItemNote *note = outline_note(outline_of(body), item);
    note->uses = note->pass == body->decider->pass ? note->uses + 1 : 1;
    note->pass = body->decider->pass;
    for (int index = 0; note->uses == 1 && !is_called(body, note) &&
                        index < outline_operand_count(outline_of(body), item);
         index++) {
        body_count(body, outline_operand(outline_of(body), item, index));
    }
}

const HeldValue *body_find_held(const Body *body, Value value) {
    for (int index = body->held_count - 1; index >= 0; index--) {
        if (body->held[index].value == value) {
            return &body->held[index];
        }
    }
    return NULL;
}

Snippet body_hold(Body *body, Value value, Snippet snippet) {
    *TOOL_PUSH(outline_of(body)->exporter->arena, body->held, body->held_count) =
        (HeldValue){value, snippet.code, snippet.type};
    return snippet;
}

Snippet body_new_local(Body *body, Snippet first) {
    const char *name = FORMAT(body, "v%d", ++body->local_count);
    BODY_EMIT(body, "let %s: %s = %s\n", name, first.type, first.code);
    return (Snippet){name, first.type};
}

/* The key under which a stage is held once it has run. */
static Value stage_key(const Stage *stage) {
    return -stage->first_slot;
}

bool body_calls_something(const Body *body, Value value) {
    const Stage *stage = outline_stage(outline_of(body), value);
    if (body_find_held(body, value) || (stage && body_find_held(body, stage_key(stage)))) {
        return false;
    }
    bool calls = is_called(body, note_of(body, value));
    for (int index = 0; !calls && note_of(body, value)->calls > 0 &&
                        index < outline_operand_count(outline_of(body), (Item){value, false});
         index++) {
        calls = body_calls_something(body, operand_of(body, value, index));
    }
    return calls;
}

static const char *convert(const Body *body, Snippet snippet, const char *type) {
    if (is_type(snippet.type, type) || (is_type(snippet.type, "int") && is_type(type, "num"))) {
        return snippet.code;
    }
    if (is_type(type, "bool")) {
        return FORMAT(body, "(%s != 0)", snippet.code);
    }
    if (is_type(snippet.type, "bool")) {
        return FORMAT(body, is_type(type, "num") ? "(%s ? 1.0 : 0.0)" : "(%s ? 1 : 0)",
                      snippet.code);
    }
    return FORMAT(body, "whole(%s)", snippet.code);
}

/* ---- Stages ---- */

/* A row that is not in the list is one of another list, or none, and nothing depends on it. */
static const char *fetched_field(Body *body, const Stage *stage, Value value) {
    const Exporter *exporter = outline_of(body)->exporter;
    const HeldValue *held = body_find_held(body, stage->row);
    const char *row =
        held && is_type(held->type, "int")
            ? held->code
            : body_hold(body, stage->row,
                        body_new_local(body, (Snippet){body_need(body, stage->row, AS_INT), "int"}))
                  .code;
    const char *is_there =
        FORMAT(body, "%s >= 0 and %s < %s", row, row, variable_code(exporter, stage->list));
    const char *field = field_code(exporter, stage->list, value - stage->first_slot, row);
    const char *type = outline_of(body)->notes[value].type;
    if (is_type(type, "bool")) {
        return FORMAT(body, "(%s and %s)", is_there, field);
    }
    return FORMAT(
        body, "(%s ? %s : %s)", is_there, field,
        body_constant(body, outline_node(outline_of(body), value)->low, (Wanted){type, NULL}));
}

const char *body_call(Body *body, const ItemNote *region) {
    return procedure_call(&body->decider->procedures, &body->text, region->procedure);
}

static const char *stage_slot(Body *body, const Stage *stage, Value value) {
    if (!body_find_held(body, stage_key(stage))) {
        BODY_EMIT(body, "%s\n", body_call(body, note_of(body, value)));
        body_hold(body, stage_key(stage), (Snippet){0});
        const Value displaced = stage_displaced(body->decider, stage);
        if (displaced >= 0 && is_type(outline_of(body)->notes[displaced].type, "num")) {
            const char *ranking = body_int(body, stage_place(body->decider, stage)->first, NULL);
            body_hold(body, displaced, (Snippet){FORMAT(body, "displaced[%s]", ranking), "num"});
        }
    }
    return stage->kind == STAGE_RANK ? body_ranked_slot(body, stage_place(body->decider, stage),
                                                        (Ranked)(value - stage->first_slot))
                                     : body_option_slot(body, stage, value - stage->first_slot);
}

/* ---- Operations ---- */

static bool is_finite(const Body *body, Value value) {
    const GraphNode *node = outline_node(outline_of(body), value);
    return isfinite(node->low) && isfinite(node->high);
}

static const char *compare(Body *body, Operation operation, Value first, Value second) {
    const ValueNote *notes = outline_of(body)->notes;
    const bool is_exact = notes[first].is_whole && notes[second].is_whole;
    const bool are_ints = !is_type(notes[first].type, "num") && !is_type(notes[second].type, "num");
    const char *type = are_ints ? "int" : "num";
    const char *left = body_need(body, first, (Wanted){type, body_names_for(body, second)});
    const char *right = body_need(body, second, (Wanted){type, body_names_for(body, first)});
    if (is_exact) {
        static const char *const symbols[] = {"<", "<=", "=="};
        return FORMAT(body, "(%s %s %s)", left, symbols[operation - OPERATION_LESS], right);
    }
    if (operation == OPERATION_LESS) {
        return FORMAT(body, "(%s - %s >= TOLERANCE)", right, left);
    }
    /* The difference of two equal infinities is NaN. */
    if (!is_finite(body, first) && !is_finite(body, second)) {
        return FORMAT(body, "%s(%s, %s)", operation == OPERATION_EQUAL ? "is_equal" : "is_at_most",
                      left, right);
    }
    return FORMAT(body, "(%s(%s - %s) < TOLERANCE)", operation == OPERATION_EQUAL ? "abs" : "",
                  left, right);
}

/* Whether the lesser of these is a finite number held between two constants. */
static bool is_clamp(const Body *body, Value raised, Value high) {
    const Outline *outline = outline_of(body);
    return outline_node(outline, raised)->operation == OPERATION_MAXIMUM &&
           !note_of(body, raised)->is_region && !body_find_held(body, raised) &&
           is_constant(body, high) && is_constant(body, operand_of(body, raised, 1)) &&
           outline_node(outline, operand_of(body, raised, 1))->low <=
               outline_node(outline, high)->low;
}

/* For a number that is written twice. */
static const char *at_hand(Body *body, Value value) {
    note_of(body, value)->uses += note_of(body, value)->uses == 1;
    return body_need(body, value, AS_NUMBER);
}

static const char *extreme(Body *body, Value value, Value first, Value second) {
    const bool is_least = outline_node(outline_of(body), value)->operation == OPERATION_MINIMUM;
    if (is_least && is_finite(body, value) && is_clamp(body, first, second)) {
        const char *inner = body_need(body, operand_of(body, first, 0), AS_NUMBER);
        if (operand_of(body, first, 1) == VALUE_ZERO && second == VALUE_ONE &&
            outline_node(outline_of(body), value)->high < 1e300) {
            return FORMAT(body, "unit_clamp(%s)", inner);
        }
        const char *low = body_need(body, operand_of(body, first, 1), AS_NUMBER);
        return FORMAT(body, "clamp(%s, %s, %s)", inner, low, body_need(body, second, AS_NUMBER));
    }
    if (is_finite(body, value) && is_constant(body, second) &&
        outline_node(outline_of(body), second)->low == -DBL_MAX) {
        return body_need(body, is_least ? second : first, AS_NUMBER);
    }
    if (is_finite(body, value) && body->side_depth == 0 &&
        language_find(outline_of(body)->exporter->language, "calls_are_slow")) {
        const char *left = at_hand(body, first), *right = at_hand(body, second);
        return FORMAT(body, "(%s %s %s ? %s : %s)", left, is_least ? "<" : ">", right, left, right);
    }
    static const char *const names[2][2] = {{"higher_or_nan", "lower_or_nan"}, {"most", "least"}};
    const char *left = body_need(body, first, AS_NUMBER);
    return FORMAT(body, "%s(%s, %s)", names[is_finite(body, value)][is_least], left,
                  body_need(body, second, AS_NUMBER));
}

static const char *arithmetic(Body *body, Operation operation, Value first, Value second) {
    /* What comes before the first operand, between the two, and after the last. */
    static const char *const forms[][3] = {
        [OPERATION_ABSOLUTE] = {"abs(", "", ")"},
        [OPERATION_FLOOR] = {"round_down(", "", ")"},
        [OPERATION_SQUARE_ROOT] = {"sqrt(snap(", "", "))"},
        [OPERATION_EXPONENTIAL] = {"exponential(", "", ")"},
        [OPERATION_LOGARITHM] = {"wide_logarithm(snap(", "", "))"},
        [OPERATION_SINE] = {"turned_sine(", "", ", 0)"},
        [OPERATION_COSINE] = {"turned_sine(", "", ", 1)"},
        [OPERATION_FINITE] = {"is_finite(", "", ")"},
        [OPERATION_ADD] = {"(", " + ", ")"},
        [OPERATION_SUBTRACT] = {"(", " - ", ")"},
        [OPERATION_MULTIPLY] = {"(", " * ", ")"},
        [OPERATION_DIVIDE] = {"(", " / snap(", "))"},
        [OPERATION_POWER] = {"power_of(snap(", "), ", ")"}};
    const GraphNode *divisor = outline_node(outline_of(body), second);
    const char *const *form = forms[operation];
    if (operation == OPERATION_DIVIDE &&
        (divisor->low >= TOLERANCE || divisor->high <= -TOLERANCE)) {
        static const char *const plain[] = {"(", " / ", ")"};
        form = plain;
    }
    /* A sum of ints could overflow, so the first operand is made a num. */
    const char *left = body_need(body, first, AS_NUMBER);
    const bool is_int =
        is_type(outline_of(body)->notes[first].type, "int") && !is_constant(body, first);
    return FORMAT(body, "%s%s%s%s%s%s%s", form[0], is_int ? "as_float(" : "", left,
                  is_int ? ")" : "", form[1], *form[1] ? body_need(body, second, AS_NUMBER) : "",
                  form[2]);
}

/* ---- Any value ---- */

static const char *operate(Body *body, Value value) {
    const Operation operation = outline_node(outline_of(body), value)->operation;
    const Value first = operand_of(body, value, 0), second = operand_of(body, value, 1);
    if (operation == OPERATION_NOT) {
        return FORMAT(body, "(not %s)", body_need(body, first, AS_TRUTH));
    }
    if (operation >= OPERATION_LESS) {
        return compare(body, operation, first, second);
    }
    return operation >= OPERATION_MINIMUM ? extreme(body, value, first, second)
                                          : arithmetic(body, operation, first, second);
}

/* Sets *is_at_hand if it is as quick to write again as a local is. */
static Snippet work_out(Body *body, Value value, Wanted wanted, bool *is_at_hand) {
    const Outline *outline = outline_of(body);
    const Operation operation = outline_node(outline, value)->operation;
    const Stage *stage = draft_stage_of(&outline->draft, value);
    const char *type = outline->notes[value].type;
    if (stage && stage->kind == STAGE_FIELDS && !is_called(body, note_of(body, value))) {
        return (Snippet){fetched_field(body, stage, value), type};
    }
    if (stage && (stage->kind == STAGE_RANK || stage_probe(stage) == PROBE_TARGET)) {
        *is_at_hand = true;
        return (Snippet){stage_slot(body, stage, value), type};
    }
    if (is_called(body, note_of(body, value))) {
        return (Snippet){body_call(body, note_of(body, value)), type};
    }
    if (operation == OPERATION_SLOT) {
        *is_at_hand = outline->meanings[value].kind != MEANS_FIELD;
        return (Snippet){body_slot(body, value), type};
    }
    return operation < OPERATION_AND ? (Snippet){operate(body, value), type}
                                     : body_branch(body, value, wanted, is_at_hand);
}

static const char *need_within(Body *body, Value value, Wanted wanted, size_t longest) {
    if (is_constant(body, value)) {
        return body_constant(body, outline_node(outline_of(body), value)->low, wanted);
    }
    const HeldValue *held = body_find_held(body, value);
    if (held) {
        return convert(body, (Snippet){held->code, held->type}, wanted.type);
    }
    bool is_at_hand = false;
    Snippet snippet = work_out(body, value, wanted, &is_at_hand);
    /* A local would make a call that the side which it is on may never come to. */
    is_at_hand |= body->side_depth > 0 && body_calls_something(body, value);
    if (!is_at_hand && (note_of(body, value)->uses > 1 || strlen(snippet.code) > longest)) {
        snippet = body_hold(body, value, body_new_local(body, snippet));
    }
    return convert(body, snippet, wanted.type);
}

const char *body_need(Body *body, Value value, Wanted wanted) {
    return need_within(body, value, wanted, LONGEST_EXPRESSION);
}

const char *body_need_whole(Body *body, Value value, Wanted wanted) {
    return need_within(body, value, wanted, SIZE_MAX);
}

const char *body_value(Body *body, Value value, const char *type) {
    return body_need_whole(body, value, (Wanted){type, NULL});
}

const char *body_member(Body *body, Value value, const Enumeration *names) {
    return body_need_whole(body, value, (Wanted){"int", names});
}
