#include "export/body.h"

#include <float.h>

/* In bytes of script. A longer expression is cut, to keep the lines short. */
enum { LONGEST_EXPRESSION = 72 };

/* What a value is wanted as. */
typedef struct {
    const char *type;
    const Enumeration *names; /* of an int's constants, or NULL */
} Wanted;

typedef struct {
    const char *code, *type;
} Formula;

static const Wanted as_truth = {"bool", NULL}, as_number = {"num", NULL}, as_int = {"int", NULL};

#define FORMAT(body, ...) TEXT((body)->decider->outline.exporter, __VA_ARGS__)

static const char *need(Body *body, Value value, Wanted wanted);
static const char *need_whole(Body *body, Value value, Wanted wanted);

static const Outline *outline_of(const Body *body) {
    return &body->decider->outline;
}

static Value operand_of(const Body *body, Value value, int index) {
    return outline_operand(outline_of(body), (Item){value, false}, index).value;
}

static ItemNote *note_of(const Body *body, Value value) {
    return outline_note(outline_of(body), (Item){value, false});
}

static bool is_called(const Body *body, const ItemNote *note) {
    return note->is_region && note != body->root;
}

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

static const HeldValue *find_held(const Body *body, Value value) {
    for (int index = body->held_count - 1; index >= 0; index--) {
        if (body->held[index].value == value) {
            return &body->held[index];
        }
    }
    return NULL;
}

static Formula hold(Body *body, Value value, Formula formula) {
    *TOOL_PUSH(outline_of(body)->exporter->arena, body->held, body->held_count) =
        (HeldValue){value, formula.code, formula.type};
    return formula;
}

static Formula new_local(Body *body, Formula first) {
    const char *name = FORMAT(body, "v%d", ++body->local_count);
    BODY_SAY(body, "let %s: %s = %s\n", name, first.type, first.code);
    return (Formula){name, first.type};
}

/* The key under which a stage is held once it has run. */
static Value stage_key(const Stage *stage) {
    return -stage->first_slot;
}

static bool calls_something(const Body *body, Value value) {
    const Stage *stage = outline_stage(outline_of(body), value);
    if (find_held(body, value) || (stage && find_held(body, stage_key(stage)))) {
        return false;
    }
    bool calls = is_called(body, note_of(body, value));
    for (int index = 0; !calls && note_of(body, value)->calls > 0 &&
                        index < outline_operand_count(outline_of(body), (Item){value, false});
         index++) {
        calls = calls_something(body, operand_of(body, value, index));
    }
    return calls;
}

/* ---- Constants and slots ---- */

static const char *hole(Body *body, Hole contents) {
    return procedure_hole(&body->decider->procedures, &body->text, contents);
}

const char *body_int(Body *body, int number, const char *name) {
    return hole(body, (Hole){HOLE_INT, number, .name = name});
}

static const char *constant(Body *body, double number, Wanted wanted) {
    if (is_type(wanted.type, "bool")) {
        return script_truth(number != 0);
    }
    if (is_type(wanted.type, "num")) {
        return hole(body, (Hole){HOLE_NUM, .number = number});
    }
    const bool is_named = wanted.names && number >= -1 && number < wanted.names->count;
    return body_int(body, (int)number, is_named ? wanted.names->codes[(int)number + 1] : NULL);
}

static const char *convert(const Body *body, Formula formula, const char *type) {
    if (is_type(formula.type, type) || (is_type(formula.type, "int") && is_type(type, "num"))) {
        return formula.code;
    }
    if (is_type(type, "bool")) {
        return FORMAT(body, "(%s != 0)", formula.code);
    }
    if (is_type(formula.type, "bool")) {
        return FORMAT(body, is_type(type, "num") ? "(%s ? 1.0 : 0.0)" : "(%s ? 1 : 0)",
                      formula.code);
    }
    return FORMAT(body, "whole(%s)", formula.code);
}

static const char *row_name(const Body *body, Value value) {
    return outline_node(outline_of(body), value)->probed & PROBE_ELEMENT ? "element" : "target";
}

static const char *state_slot(Body *body, int index) {
    const Exporter *exporter = outline_of(body)->exporter;
    const StateVariable *variable = &exporter->layout->variables[index];
    if (state_variable_is_target(variable)) {
        return FORMAT(body, "target_rows[%s]", body_int(body, variable->target, NULL));
    }
    if (variable->kind <= STATE_STATUS) {
        return FORMAT(body, "%s[%d]", variable->kind == STATE_ACTION ? "action" : "status",
                      variable->owner);
    }
    return FORMAT(body, "memory[%s]",
                  body_int(body, exporter->positions[index], exporter->position_names[index]));
}

static const char *slot(Body *body, Value value) {
    static const char *const results[] = {"chosen", "chosen_row", "reason"};
    const Exporter *exporter = outline_of(body)->exporter;
    const Meaning *meaning = &outline_of(body)->meanings[value];
    switch (meaning->kind) {
    case MEANS_VARIABLE:
        return is_type(meaning->type, "int")
                   ? variable_code(exporter, meaning->index)
                   : hole(body, (Hole){HOLE_VARIABLE, .number = meaning->index});
    case MEANS_STATE:
        return state_slot(body, meaning->index);
    case MEANS_EVENT:
        return "event_in_hand";
    case MEANS_PROPOSAL:
        return exporter->model->intent_names.count > 0 ? "proposal" : "NO_PROPOSAL";
    case MEANS_INTENT_FIELD:
        return FORMAT(body, "intent_fields[%d]", meaning->index);
    case MEANS_RESULT:
        return FORMAT(body, "%s[%d]", results[meaning->part], meaning->index);
    case MEANS_ROW:
        return row_name(body, value);
    default:
        return field_code(exporter, meaning->index, meaning->part, row_name(body, value));
    }
}

/* What the constants that it is compared with are called, or NULL. */
static const Enumeration *names_for(const Body *body, Value value) {
    const Exporter *exporter = outline_of(body)->exporter;
    if (outline_node(outline_of(body), value)->operation != OPERATION_SLOT ||
        draft_stage_of(&outline_of(body)->draft, value)) {
        return NULL;
    }
    const Meaning *meaning = &outline_of(body)->meanings[value];
    switch (meaning->kind) {
    case MEANS_VARIABLE:
        return &exporter->variables[meaning->index].choices;
    case MEANS_FIELD:
        return &exporter->variables[exporter->variables[meaning->index].first_field + meaning->part]
                    .choices;
    case MEANS_EVENT:
        return &exporter->variables[exporter->event].choices;
    case MEANS_RESULT:
        return meaning->part == RESULT_ACTION ? &exporter->actions : NULL;
    case MEANS_STATE: {
        const StateKind kind = exporter->layout->variables[meaning->index].kind;
        if (kind == STATE_STATUS) {
            return &exporter->variables[exporter->status].choices;
        }
        return kind == STATE_ACTION ? &exporter->actions : NULL;
    }
    default:
        return NULL;
    }
}

/* ---- The slots of stages ---- */

static const char *ranked_slot(Body *body, const StagePlace *place, Ranked part) {
    const char *ranking = body_int(body, place->first, NULL);
    switch (part) {
    case RANKED_ANY:
        return FORMAT(body, "(highest[%s] > -INF)", ranking);
    case RANKED_HIGHEST:
        return FORMAT(body, "highest[%s]", ranking);
    case RANKED_TIED:
        return FORMAT(body, "is_tied[%s]", ranking);
    case RANKED_POSITION:
        return FORMAT(body, "winner[%s]", ranking);
    case RANKED_TARGET:
        return FORMAT(body, "winner_row[%s]", ranking);
    default:
        return FORMAT(body, "ENTRY_NODES[%s + winner[%s]]",
                      body_int(body, place->first_entry, NULL), ranking);
    }
}

static const char *option_slot(Body *body, const Stage *stage, int offset) {
    static const char *const parts[COPIED_COUNT][2] = {[COPIED_TARGET] = {"row", ""},
                                                       [COPIED_RUNNING] = {"runs", ""},
                                                       [COPIED_MEETS] = {"meets", ""},
                                                       [COPIED_PASSES] = {"passes", ""},
                                                       [COPIED_ALLOWED] = {"grade", " >= ALLOWED"},
                                                       [COPIED_SOUND] = {"grade", " == SOUND"},
                                                       [COPIED_HELD] = {"is_held", ""},
                                                       [COPIED_SCORE] = {"score", ""}};
    const Copied part = (Copied)(offset % COPIED_COUNT);
    if (part != COPIED_SCORE && stage_origin(body->decider, stage)->reads[part] == VALUE_FALSE) {
        return "false";
    }
    const int option = stage_place(body->decider, stage)->first + offset / COPIED_COUNT;
    return FORMAT(body, "(option_%s[%s]%s)", parts[part][0], body_int(body, option, NULL),
                  parts[part][1]);
}

/* A row that is not in the list is one of another list, or none, and nothing depends on it. */
static const char *fetched_field(Body *body, const Stage *stage, Value value) {
    const Exporter *exporter = outline_of(body)->exporter;
    const HeldValue *held = find_held(body, stage->row);
    const char *row = held && is_type(held->type, "int")
                          ? held->code
                          : hold(body, stage->row,
                                 new_local(body, (Formula){need(body, stage->row, as_int), "int"}))
                                .code;
    const char *is_there =
        FORMAT(body, "%s >= 0 and %s < %s", row, row, variable_code(exporter, stage->list));
    const char *field = field_code(exporter, stage->list, value - stage->first_slot, row);
    const char *type = outline_of(body)->notes[value].type;
    if (is_type(type, "bool")) {
        return FORMAT(body, "(%s and %s)", is_there, field);
    }
    return FORMAT(body, "(%s ? %s : %s)", is_there, field,
                  constant(body, outline_node(outline_of(body), value)->low, (Wanted){type, NULL}));
}

static const char *call(Body *body, const ItemNote *region) {
    return procedure_call(&body->decider->procedures, &body->text, region->procedure);
}

static const char *stage_slot(Body *body, const Stage *stage, Value value) {
    if (!find_held(body, stage_key(stage))) {
        BODY_SAY(body, "%s\n", call(body, note_of(body, value)));
        hold(body, stage_key(stage), (Formula){0});
    }
    return stage->kind == STAGE_RANK ? ranked_slot(body, stage_place(body->decider, stage),
                                                   (Ranked)(value - stage->first_slot))
                                     : option_slot(body, stage, value - stage->first_slot);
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
    const char *left = need(body, first, (Wanted){type, names_for(body, second)});
    const char *right = need(body, second, (Wanted){type, names_for(body, first)});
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

static bool is_constant(const Body *body, Value value) {
    return graph_is_constant(&outline_of(body)->draft.graph, value);
}

/* Whether the lesser of these is a finite number held between two constants. */
static bool is_clamp(const Body *body, Value raised, Value high) {
    const Outline *outline = outline_of(body);
    return outline_node(outline, raised)->operation == OPERATION_MAXIMUM &&
           !note_of(body, raised)->is_region && !find_held(body, raised) &&
           is_constant(body, high) && is_constant(body, operand_of(body, raised, 1)) &&
           outline_node(outline, operand_of(body, raised, 1))->low <=
               outline_node(outline, high)->low;
}

/* For a number that is written twice. */
static const char *at_hand(Body *body, Value value) {
    note_of(body, value)->uses += note_of(body, value)->uses == 1;
    return need(body, value, as_number);
}

static const char *extreme(Body *body, Value value, Value first, Value second) {
    const bool is_least = outline_node(outline_of(body), value)->operation == OPERATION_MINIMUM;
    if (is_least && is_finite(body, value) && is_clamp(body, first, second)) {
        const char *inner = need(body, operand_of(body, first, 0), as_number);
        if (operand_of(body, first, 1) == VALUE_ZERO && second == VALUE_ONE &&
            outline_node(outline_of(body), value)->high < 1e300) {
            return FORMAT(body, "unit_clamp(%s)", inner);
        }
        const char *low = need(body, operand_of(body, first, 1), as_number);
        return FORMAT(body, "clamp(%s, %s, %s)", inner, low, need(body, second, as_number));
    }
    if (is_finite(body, value) && is_constant(body, second) &&
        outline_node(outline_of(body), second)->low == -DBL_MAX) {
        return need(body, is_least ? second : first, as_number);
    }
    if (is_finite(body, value) && body->side_depth == 0 &&
        language_find(outline_of(body)->exporter->language, "calls_are_slow")) {
        const char *left = at_hand(body, first), *right = at_hand(body, second);
        return FORMAT(body, "(%s %s %s ? %s : %s)", left, is_least ? "<" : ">", right, left, right);
    }
    static const char *const names[2][2] = {{"higher_or_nan", "lower_or_nan"}, {"most", "least"}};
    const char *left = need(body, first, as_number);
    return FORMAT(body, "%s(%s, %s)", names[is_finite(body, value)][is_least], left,
                  need(body, second, as_number));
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
    const char *left = need(body, first, as_number);
    const bool is_int =
        is_type(outline_of(body)->notes[first].type, "int") && !is_constant(body, first);
    return FORMAT(body, "%s%s%s%s%s%s%s", form[0], is_int ? "as_float(" : "", left,
                  is_int ? ")" : "", form[1], *form[1] ? need(body, second, as_number) : "",
                  form[2]);
}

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
    const bool swaps = calls_something(body, first.value) && !calls_something(body, second.value);
    const Item other = swaps ? first : second;
    return (Branching){swaps ? second.value : first.value,
                       {operation == OPERATION_AND ? other : (Item){VALUE_TRUE, false},
                        operation == OPERATION_AND ? (Item){VALUE_FALSE, false} : other}};
}

/* Whether it can stand in an expression that may be skipped. A stage with several results is called
 * by a statement; and a long expression would need locals, which are not skipped. */
static bool fits_in_expression(const Body *body, Value value) {
    enum { SHORT = 8 };
    if (!calls_something(body, value)) {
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
    const char *code = need(body, value, wanted);
    body->side_depth--;
    return code;
}

static const char *choice(Body *body, Branching branching, Wanted wanted) {
    const Value first = branching.sides[0].value, second = branching.sides[1].value;
    const char *condition = need(body, branching.condition, as_truth);
    if (!is_type(wanted.type, "bool")) {
        const char *when_true = need_on_side(body, first, wanted);
        return FORMAT(body, "(%s ? %s : %s)", condition, when_true,
                      need_on_side(body, second, wanted));
    }
    const bool first_is_fixed = is_constant(body, first);
    const bool fixed = (first_is_fixed ? first : second) == VALUE_TRUE;
    return FORMAT(body, "(%s%s %s %s)", fixed == first_is_fixed ? "" : "not ", condition,
                  fixed ? "or" : "and",
                  need_on_side(body, first_is_fixed ? second : first, as_truth));
}

/* ---- What branches share ---- */

/* Whether a walk goes on to its operands. */
static bool is_open(const Body *body, Item item) {
    return !is_called(body, outline_note(outline_of(body), item)) &&
           (item.is_selection || !find_held(body, item.value));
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
    if (!item.is_selection && !find_held(body, item.value) && is_wanted(body, item.value, probe)) {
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
    return !outline_stage(outline_of(body), value) && !calls_something(body, value) &&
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
    need(body, value, (Wanted){outline_of(body)->notes[value].type, NULL});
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
        calls_something(body, condition) ? find_needs(body, item, is_call, 0) : (Values){0};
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
    if (find_held(body, item.value) || note->uses > 1) {
        return false;
    }
    return sink->kind == SINK_MEMORY
               ? operation == OPERATION_SELECT
               : needs_statements(body, branching_of(body, item), sink->wanted.type);
}

static void write_side(Body *body, Branching branching, int side, const Sink *sink) {
    const int held_count = body->held_count;
    hold(body, branching.condition, (Formula){script_truth(side == 0), "bool"});
    write_into(body, branching.sides[side], sink);
    body->held_count = held_count;
}

/* An `else` that holds only an `if` becomes an `else if`. */
static void write_branches(Body *body, Branching branching, const Sink *sink) {
    const int first = branching.sides[0].value == sink->unchanged;
    call_for_condition(body, branching.condition);
    write_shared(body, branching);
    const char *condition = need_whole(body, branching.condition, as_truth);
    BODY_SAY(body, "if %s%s {\n", first ? "not " : "", condition);
    write_side(body, branching, first, sink);
    if (branching.sides[!first].value == sink->unchanged) {
        BODY_SAY(body, "}\n");
        return;
    }
    BODY_SAY(body, "} else {\n");
    const size_t start = body->text.body.length;
    const bool goes_on = branches(body, branching.sides[!first], sink);
    write_side(body, branching, !first, sink);
    if (goes_on && strncmp(buffer_string(&body->text.body) + start, "if ", 3) == 0) {
        body->text.body.bytes[start - 2] = ' ';
    } else {
        BODY_SAY(body, "}\n");
    }
}

static void write_choice(Body *body, Item item) {
    const Exporter *exporter = outline_of(body)->exporter;
    const Value *parts = outline_of(body)->notes[item.value].choice;
    const char *action = body_member(body, parts[RESULT_ACTION], &exporter->actions);
    const char *reason = body_member(body, parts[RESULT_REASON], &exporter->reasons);
    const char *row = need(body, parts[RESULT_TARGET], as_int);
    BODY_SAY(
        body,
        "chosen[machine] = %s\nreason[machine] = %s\nif HAS_TARGETS { chosen_row[machine] = %s }\n",
        action, reason, row);
}

static void write_into(Body *body, Item item, const Sink *sink) {
    const ItemNote *note = outline_note(outline_of(body), item);
    if (branches(body, item, sink)) {
        write_branches(body, branching_of(body, item), sink);
    } else if (item.is_selection && is_called(body, note)) {
        BODY_SAY(body, "%s\n", call(body, note));
    } else if (item.is_selection) {
        write_choice(body, item);
    } else if (sink->kind == SINK_LOCAL) {
        const char *code = need_whole(body, item.value, sink->wanted);
        BODY_SAY(body, "%s = %s\n", sink->local, code);
    } else {
        const Exporter *exporter = outline_of(body)->exporter;
        const char *code = need_whole(body, item.value, as_number);
        BODY_SAY(body, "remember(%s, %s)\n",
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
               &(Sink){SINK_MEMORY, .wanted = as_number, .unchanged = own, .variable = variable});
}

/* ---- Any value ---- */

/* A local starts as one side, if that is a constant. */
static Formula by_statements(Body *body, Branching branching, Wanted wanted) {
    const int fixed = is_constant(body, branching.sides[1].value);
    const Value start =
        is_constant(body, branching.sides[fixed].value) ? branching.sides[fixed].value : -1;
    const Formula local =
        new_local(body, (Formula){need(body, start < 0 ? VALUE_ZERO : start, wanted), wanted.type});
    write_branches(body, branching, &(Sink){SINK_LOCAL, local.code, wanted, .unchanged = start});
    return local;
}

static const char *operate(Body *body, Value value) {
    const Operation operation = outline_node(outline_of(body), value)->operation;
    const Value first = operand_of(body, value, 0), second = operand_of(body, value, 1);
    if (operation == OPERATION_NOT) {
        return FORMAT(body, "(not %s)", need(body, first, as_truth));
    }
    if (operation >= OPERATION_LESS) {
        return compare(body, operation, first, second);
    }
    return operation >= OPERATION_MINIMUM ? extreme(body, value, first, second)
                                          : arithmetic(body, operation, first, second);
}

/* Sets *is_at_hand if it is as quick to write again as a local is. */
static Formula work_out(Body *body, Value value, Wanted wanted, bool *is_at_hand) {
    const Outline *outline = outline_of(body);
    const Operation operation = outline_node(outline, value)->operation;
    const Stage *stage = draft_stage_of(&outline->draft, value);
    const char *type = outline->notes[value].type;
    if (stage && stage->kind == STAGE_FIELDS && !is_called(body, note_of(body, value))) {
        return (Formula){fetched_field(body, stage, value), type};
    }
    if (stage && (stage->kind == STAGE_RANK || stage_probe(stage) == PROBE_TARGET)) {
        *is_at_hand = true;
        return (Formula){stage_slot(body, stage, value), type};
    }
    if (is_called(body, note_of(body, value))) {
        return (Formula){call(body, note_of(body, value)), type};
    }
    if (operation == OPERATION_SLOT) {
        *is_at_hand = outline->meanings[value].kind != MEANS_FIELD;
        return (Formula){slot(body, value), type};
    }
    if (operation < OPERATION_AND) {
        return (Formula){operate(body, value), type};
    }
    /* A select that has one use is of the type that is wanted there, and needs no conversion. */
    if (note_of(body, value)->uses > 1 || operation != OPERATION_SELECT) {
        wanted.type = type;
    }
    const Branching branching = branching_of(body, (Item){value, false});
    if (body->side_depth == 0) {
        call_for_condition(body, branching.condition);
    }
    *is_at_hand = needs_statements(body, branching, wanted.type);
    return *is_at_hand ? hold(body, value, by_statements(body, branching, wanted))
                       : (Formula){choice(body, branching, wanted), wanted.type};
}

static const char *need_within(Body *body, Value value, Wanted wanted, size_t longest) {
    if (is_constant(body, value)) {
        return constant(body, outline_node(outline_of(body), value)->low, wanted);
    }
    const HeldValue *held = find_held(body, value);
    if (held) {
        return convert(body, (Formula){held->code, held->type}, wanted.type);
    }
    bool is_at_hand = false;
    Formula formula = work_out(body, value, wanted, &is_at_hand);
    /* A local would make a call that the side which it is on may never come to. */
    is_at_hand |= body->side_depth > 0 && calls_something(body, value);
    if (!is_at_hand && (note_of(body, value)->uses > 1 || strlen(formula.code) > longest)) {
        formula = hold(body, value, new_local(body, formula));
    }
    return convert(body, formula, wanted.type);
}

static const char *need(Body *body, Value value, Wanted wanted) {
    return need_within(body, value, wanted, LONGEST_EXPRESSION);
}

/* For all that a statement has, which a local would make no shorter. */
static const char *need_whole(Body *body, Value value, Wanted wanted) {
    return need_within(body, value, wanted, SIZE_MAX);
}

const char *body_value(Body *body, Value value, const char *type) {
    return need_whole(body, value, (Wanted){type, NULL});
}

const char *body_member(Body *body, Value value, const Enumeration *names) {
    return need_whole(body, value, (Wanted){"int", names});
}
