/* Selects, `and` and `or`: as expressions, or as branches that do only what their side needs. */
#include "export/body_parts.h"

/* Every select, `and` and `or`. */
typedef struct {
    Value condition;
    Item sides[2];
} Branching;

static Branching branching_of(const Body *body, Item item) {
    const Operation operation = outline_node(outline_of(body), item.value)->operation;
    const Item first = outline_operand(outline_of(body), item, 0),
               second = outline_operand(outline_of(body), item, 1);
    if (operation == OPERATION_SELECT) {
        return (Branching){first.value, {second, outline_operand(outline_of(body), item, 2)}};
    }
    /* Either operand may be the condition, and it is best one that calls nothing. */
    const bool swaps =
        body_calls_something(body, first.value) && !body_calls_something(body, second.value);
    const Item other = swaps ? first : second;
    return (Branching){swaps ? second.value : first.value,
                       {operation == OPERATION_AND ? other : (Item){VALUE_TRUE, false},
                        operation == OPERATION_AND ? (Item){VALUE_FALSE, false} : other}};
}

/* Whether it can stand in an expression that may be skipped. A stage with several results is called
 * by a statement; and a long expression would need locals, which are not skipped. */
static bool fits_in_expression(const Body *body, Value value) {
    enum { SHORT = 8 };
    if (!body_calls_something(body, value)) {
        return true;
    }
    const Stage *stage = outline_stage(outline_of(body), value);
    if (is_called(body, note_of(body, value))) {
        return !stage || stage_probe(stage) == PROBE_ELEMENT;
    }
    bool fits = note_of(body, value)->weight <= SHORT;
    for (int index = 0;
         fits && index < outline_operand_count(outline_of(body), (Item){value, false}); index++) {
        fits = fits_in_expression(body, operand_of(body, value, index));
    }
    return fits;
}

/* The script has no choice between two truths, except as logic. */
static bool needs_statements(const Body *body, Branching branching, const char *type) {
    const Value first = branching.sides[0].value, second = branching.sides[1].value;
    return !fits_in_expression(body, first) || !fits_in_expression(body, second) ||
           (is_type(type, "bool") && !is_constant(body, first) && !is_constant(body, second));
}

static const char *need_on_side(Body *body, Value value, Wanted wanted) {
    body->side_depth++;
    const char *code = body_need(body, value, wanted);
    body->side_depth--;
    return code;
}

static const char *choice(Body *body, Branching branching, Wanted wanted) {
    const Value first = branching.sides[0].value, second = branching.sides[1].value;
    const char *condition = body_need(body, branching.condition, AS_TRUTH);
    if (!is_type(wanted.type, "bool")) {
        const char *when_true = need_on_side(body, first, wanted);
        return FORMAT(body, "(%s ? %s : %s)", condition, when_true,
                      need_on_side(body, second, wanted));
    }
    const bool first_is_fixed = is_constant(body, first);
    const bool fixed = (first_is_fixed ? first : second) == VALUE_TRUE;
    return FORMAT(body, "(%s%s %s %s)", fixed == first_is_fixed ? "" : "not ", condition,
                  fixed ? "or" : "and",
                  need_on_side(body, first_is_fixed ? second : first, AS_TRUTH));
}

/* ---- What branches share ---- */

/* Whether a walk goes on to its operands. */
static bool is_open(const Body *body, Item item) {
    return !is_called(body, outline_note(outline_of(body), item)) &&
           (item.is_selection || !body_find_held(body, item.value));
}

static void count_within(Body *body, Item item) {
    ItemNote *note = outline_note(outline_of(body), item);
    note->walk_uses = note->walk == outline_of(body)->walk ? note->walk_uses + 1 : 1;
    note->walk = outline_of(body)->walk;
    for (int index = 0; note->walk_uses == 1 && is_open(body, item) &&
                        index < outline_operand_count(outline_of(body), item);
         index++) {
        count_within(body, outline_operand(outline_of(body), item, index));
    }
}

/* Lists what the item needs, up to where it is wanted. A walk that counts must come just before. */
static void find_within(Body *body, Item item, bool (*is_wanted)(const Body *, Value, unsigned),
                        unsigned probe, Values *found) {
    ItemNote *note = outline_note(outline_of(body), item);
    if (note->walk != outline_of(body)->walk) {
        return;
    }
    note->walk = 0;
    if (!item.is_selection && !body_find_held(body, item.value) &&
        is_wanted(body, item.value, probe)) {
        values_add(found, item.value, outline_of(body)->exporter->arena);
        return;
    }
    for (int index = 0;
         is_open(body, item) && index < outline_operand_count(outline_of(body), item); index++) {
        find_within(body, outline_operand(outline_of(body), item, index), is_wanted, probe, found);
    }
}

static Values find_needs(Body *body, Item item, bool (*is_wanted)(const Body *, Value, unsigned),
                         unsigned probe) {
    Values found = {0};
    body->decider->outline.walk++;
    count_within(body, item);
    find_within(body, item, is_wanted, probe, &found);
    return found;
}

static bool is_plain_work(const Body *body, Value value) {
    return !outline_stage(outline_of(body), value) && !body_calls_something(body, value) &&
           (outline_operand_count(outline_of(body), (Item){value, false}) > 0 ||
            (!is_constant(body, value) && outline_of(body)->meanings[value].kind == MEANS_FIELD));
}

static bool is_used_outside(const Body *body, Value value, unsigned probe) {
    (void)probe;
    return note_of(body, value)->walk_uses < note_of(body, value)->uses &&
           is_plain_work(body, value);
}

static bool is_same_for_every_row(const Body *body, Value value, unsigned probe) {
    return !(outline_node(outline_of(body), value)->probed & probe) && is_plain_work(body, value);
}

static bool is_call(const Body *body, Value value, unsigned probe) {
    (void)probe;
    return is_called(body, note_of(body, value));
}

static void make_local(Body *body, Value value) {
    note_of(body, value)->uses += note_of(body, value)->uses == 1;
    body_need(body, value, (Wanted){outline_of(body)->notes[value].type, NULL});
}

void body_hoist(Body *body, Value value, unsigned probe) {
    const Values found = find_needs(body, (Item){value, false}, is_same_for_every_row, probe);
    for (int index = 0; index < found.count; index++) {
        make_local(body, found.items[index]);
    }
}

/* Whichever way its branches go. */
static bool surely_calls(const Body *body, Item item, const ItemNote *region) {
    const ItemNote *note = outline_note(outline_of(body), item);
    if (!is_open(body, item) || note->calls == 0) {
        return note == region;
    }
    const Operation operation = outline_node(outline_of(body), item.value)->operation;
    if (operation >= OPERATION_AND) {
        const Branching branching = branching_of(body, item);
        return surely_calls(body, (Item){branching.condition, false}, region) ||
               (surely_calls(body, branching.sides[0], region) &&
                surely_calls(body, branching.sides[1], region));
    }
    bool calls = false;
    for (int index = 0; !calls && index < outline_operand_count(outline_of(body), item); index++) {
        calls = surely_calls(body, outline_operand(outline_of(body), item, index), region);
    }
    return calls;
}

/* The stages that a condition needs in any case are then at hand for the sides, which may so come
 * to need no statements. */
static void call_for_condition(Body *body, Value condition) {
    const Item item = {condition, false};
    const Values calls =
        body_calls_something(body, condition) ? find_needs(body, item, is_call, 0) : (Values){0};
    for (int index = 0; index < calls.count; index++) {
        if (!fits_in_expression(body, calls.items[index]) &&
            surely_calls(body, item, note_of(body, calls.items[index]))) {
            make_local(body, calls.items[index]);
        }
    }
}

/* A branch would spare neither a call that both sides make, nor work that is needed after it. */
static void write_shared(Body *body, Branching branching) {
    const Values calls = find_needs(body, branching.sides[0], is_call, 0);
    for (int index = 0; index < calls.count; index++) {
        const ItemNote *region = note_of(body, calls.items[index]);
        if (surely_calls(body, branching.sides[0], region) &&
            surely_calls(body, branching.sides[1], region)) {
            make_local(body, calls.items[index]);
        }
    }
    for (int side = 0; side < 2; side++) {
        const Values shared = find_needs(body, branching.sides[side], is_used_outside, 0);
        for (int index = 0; index < shared.count; index++) {
            make_local(body, shared.items[index]);
        }
    }
}

/* ---- Branches ---- */

/* What becomes of a value at the end of each branch. */
typedef struct {
    enum { SINK_LOCAL, SINK_SELECTION, SINK_MEMORY } kind;
    const char *local;
    Wanted wanted;
    Value unchanged; /* that it has already, or -1 */
    int variable;
} Sink;

static void write_into(Body *body, Item item, const Sink *sink);

static bool branches(const Body *body, Item item, const Sink *sink) {
    const ItemNote *note = outline_note(outline_of(body), item);
    const Operation operation = outline_node(outline_of(body), item.value)->operation;
    if (operation < OPERATION_AND || is_called(body, note) || item.is_selection) {
        return item.is_selection && operation == OPERATION_SELECT && !is_called(body, note);
    }
    if (body_find_held(body, item.value) || note->uses > 1) {
        return false;
    }
    return sink->kind == SINK_MEMORY
               ? operation == OPERATION_SELECT
               : needs_statements(body, branching_of(body, item), sink->wanted.type);
}

static void write_side(Body *body, Branching branching, int side, const Sink *sink) {
    const int held_count = body->held_count;
    body_hold(body, branching.condition, (Snippet){script_truth(side == 0), "bool"});
    write_into(body, branching.sides[side], sink);
    body->held_count = held_count;
}

/* An `else` that holds only an `if` becomes an `else if`. */
static void write_branches(Body *body, Branching branching, const Sink *sink) {
    const int first = branching.sides[0].value == sink->unchanged;
    call_for_condition(body, branching.condition);
    write_shared(body, branching);
    const char *condition = body_need_whole(body, branching.condition, AS_TRUTH);
    BODY_EMIT(body, "if %s%s {\n", first ? "not " : "", condition);
    write_side(body, branching, first, sink);
    if (branching.sides[!first].value == sink->unchanged) {
        BODY_EMIT(body, "}\n");
        return;
    }
    BODY_EMIT(body, "} else {\n");
    const size_t start = body->text.body.length;
    const bool goes_on = branches(body, branching.sides[!first], sink);
    write_side(body, branching, !first, sink);
    if (goes_on && strncmp(buffer_string(&body->text.body) + start, "if ", 3) == 0) {
        body->text.body.bytes[start - 2] = ' ';
    } else {
        BODY_EMIT(body, "}\n");
    }
}

static void write_choice(Body *body, Item item) {
    const Exporter *exporter = outline_of(body)->exporter;
    const Value *parts = outline_of(body)->notes[item.value].choice;
    const char *action = body_member(body, parts[RESULT_ACTION], &exporter->actions);
    const char *reason = body_member(body, parts[RESULT_REASON], &exporter->reasons);
    const char *row = body_need(body, parts[RESULT_TARGET], AS_INT);
    BODY_EMIT(
        body,
        "chosen[machine] = %s\nreason[machine] = %s\nif HAS_TARGETS { chosen_row[machine] = %s }\n",
        action, reason, row);
}

static void write_into(Body *body, Item item, const Sink *sink) {
    const ItemNote *note = outline_note(outline_of(body), item);
    if (branches(body, item, sink)) {
        write_branches(body, branching_of(body, item), sink);
    } else if (item.is_selection && is_called(body, note)) {
        BODY_EMIT(body, "%s\n", body_call(body, note));
    } else if (item.is_selection) {
        write_choice(body, item);
    } else if (sink->kind == SINK_LOCAL) {
        const char *code = body_need_whole(body, item.value, sink->wanted);
        BODY_EMIT(body, "%s = %s\n", sink->local, code);
    } else {
        const Exporter *exporter = outline_of(body)->exporter;
        const char *code = body_need_whole(body, item.value, AS_NUMBER);
        BODY_EMIT(body, "remember(%s, %s)\n",
                  body_int(body, exporter->positions[sink->variable],
                           exporter->position_names[sink->variable]),
                  code);
    }
}

void body_select(Body *body, Item selection) {
    write_into(body, selection, &(Sink){SINK_SELECTION, .unchanged = -1});
}

void body_remember(Body *body, Value value, int variable) {
    const Value own = outline_of(body)->draft.record.bindings.state[variable];
    write_into(body, (Item){value, false},
               &(Sink){SINK_MEMORY, .wanted = AS_NUMBER, .unchanged = own, .variable = variable});
}

/* A local starts as one side, if that is a constant. */
static Snippet by_statements(Body *body, Branching branching, Wanted wanted) {
    const int fixed = is_constant(body, branching.sides[1].value);
    const Value start =
        is_constant(body, branching.sides[fixed].value) ? branching.sides[fixed].value : -1;
    const Snippet local = body_new_local(
        body, (Snippet){body_need(body, start < 0 ? VALUE_ZERO : start, wanted), wanted.type});
    write_branches(body, branching, &(Sink){SINK_LOCAL, local.code, wanted, .unchanged = start});
    return local;
}

Snippet body_branch(Body *body, Value value, Wanted wanted, bool *is_at_hand) {
    /* A select that has one use is of the type that is wanted there, and needs no conversion. */
    if (note_of(body, value)->uses > 1 ||
        outline_node(outline_of(body), value)->operation != OPERATION_SELECT) {
        wanted.type = outline_of(body)->notes[value].type;
    }
    const Branching branching = branching_of(body, (Item){value, false});
    if (body->side_depth == 0) {
        call_for_condition(body, branching.condition);
    }
    *is_at_hand = needs_statements(body, branching, wanted.type);
    return *is_at_hand ? body_hold(body, value, by_statements(body, branching, wanted))
                       : (Snippet){choice(body, branching, wanted), wanted.type};
}
