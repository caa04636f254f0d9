/* What a model file becomes, and its limits. */
#include "base/limits.h"
#include "support/reading.h"
#include "support/scarce_memory.h"
#include "support/testing.h"

static const char everything[] =
    "{~inputs~: {~x~: {~min~: 0, ~max~: 1}, ~heat~: {~min~: 0, ~max~: 100, ~unit~: ~%~},"
    "  ~ammo~: {~min~: 0, ~max~: 30, ~int~: true, ~default~: ~6~}, ~armed~: ~bool~,"
    "  ~far~: {~min~: -50, ~max~: 5000, ~clamp~: true}, ~mood~: [~calm~, ~ Angry~],"
    "  ~foes~: {~each~: {~near~: ~bool~}}, ~pals~: {~each~: {~hurt~: ~bool~, ~near~: ~bool~}}},"
    " ~params~: {~p~: 1, ~q~: 2}, ~profiles~: {~bold~: {~Q~: ~3~}},"
    " ~values~: {~close~: ~beside~, ~beside~: ~target.near~},"
    " ~curves~: {~logistic~: {~shape~: ~logistic~}, ~c~: {~points~: [[0, 1], [2, 3]]}},"
    " ~memory~: {~alert~: {~on~: ~armed or alert~}, ~noise~: {~when~: ~alert~, ~keep~: 5}},"
    " ~intents~: {~a~: {~fields~: {~n~: {~min~: 1, ~max~: 2}, ~w~: [~u~], ~t~: {~text~: 3}}},"
    "  ~b~: {~fields~: {~w~: {~oneOf~: [~v~, ~u~], ~default~: ~v~}, ~n~: {~min~: 5, ~max~: 9}}}},"
    " ~modifiers~: [{~on~: [~hit~, ~bold~], ~when~: ~close~, ~multiply~: 2}, {~on~: ~aid~, "
    "~floor~: 0}],"
    " ~invariants~: {~i~: ~chosen(hit) implies score(hit) > 0~}, ~assume~: {~s~: ~x < 1~},"
    " ~choose~: ~all~, ~actions~: ["
    "  {~name~: ~ arms ~, ~rules~: [{~when~: ~(x < p)~, ~do~: ~hit~}], ~actions~: ["
    "   {~name~: ~hit~, ~targets~: ~foes~, ~tags~: ~bold~, ~score~: ~logistic(x)~},"
    "   {~name~: ~aid~, ~targets~: ~pals~, ~tags~: [~bold~], ~combine~: ~min~, ~allow~: ~scale~,"
    "    ~considerations~: {~one~: 1, ~two~: {~considerations~: {~near~: ~close~}}}}]},"
    "  {~name~: ~legs~, ~choose~: ~states~, ~actions~: ["
    "   {~name~: ~up~, ~actions~: [{~name~: ~walk~}], ~transitions~: [{~on~: ~go~, ~to~: ~walk~}]},"
    "   {~name~: ~down~}], ~transitions~: [{~from~: [~up~], ~on~: ~Fall~, ~push~: ~down~},"
    "   {~from~: ~*~, ~on~: ~GO~, ~pop~: true}]},"
    "  {~name~: ~mind~, ~choose~: ~plan~, ~goal~: ~armed~, ~actions~: [{~name~: ~arm~,"
    "   ~effects~: {~armed~: ~yes~, ~mood~: ~angry~, ~ammo~: ~ammo + 1~, ~x~: ~50%~}}]}]}";

static const Node *node_named(const Model *model, const char *name) {
    return &model->nodes[model_find_node(model, span_of(name))];
}

READING_TEST(nodes_are_numbered_depth_first) {
    const Model *model = reading_model(reading, everything);
    assert_string_equal(model->name, "model");
    assert_string_equal(model->nodes[1].name, "arms");
    assert_string_equal(model->nodes[1].rules[0].name, "x < p");
    assert_true(model->node_count == 10 && model->machine_count == 3);
    const Node *up = node_named(model, "UP");
    assert_true(up->parent == 4 && up->end == 7 && up->depth == 2 && up->machine == 1);
    assert_int_equal(up->choose, CHOOSE_STATES);
    assert_int_equal(node_named(model, "aid")->allowed_lints, 1U << LINT_SCALE);
}

READING_TEST(transitions_keep_the_order_of_the_file) {
    const Model *model = reading_model(reading, everything);
    const Transition *rows = model->transitions;
    assert_true(model->transition_count == 3 && model->event_names.count == 2);
    assert_true(rows[0].group == 5 && rows[0].from[0] == 5 && rows[0].to == 6);
    assert_true(rows[1].kind == TRANSITION_PUSH && rows[1].from[0] == 5 && rows[1].event == 1);
    assert_true(rows[2].kind == TRANSITION_POP && rows[2].from[0] == 4 && rows[2].event == 0);
}

READING_TEST(values_and_modifiers_serve_several_lists) {
    const Model *model = reading_model(reading, everything);
    const Node *aid = node_named(model, "aid");
    assert_true(node_named(model, "hit")->modifier_count == 1 && aid->modifier_count == 2);
    assert_string_equal(model->modifiers[0].name, "close");
    assert_string_equal(model->modifiers[1].name, "modifier 2");
    assert_true(aid->score->reference == COMBINE_MIN && aid->score->reads_target);
    const Expression *close = aid->score->operands[1]->operands[0];
    assert_string_equal(close->label, "near");
    assert_true(close->type == TYPE_BOOL && close->reads_target);
    const Input *pals = &model->inputs[aid->targets];
    assert_ptr_equal(model_named_input(model, close, pals), &pals->fields[1]);
    assert_int_equal(node_named(model, "hit")->score->kind, EXPRESSION_CURVE);
}

READING_TEST(effects_are_plain_values_or_expressions) {
    const Model *model = reading_model(reading, everything);
    const Effect *effects = node_named(model, "arm")->effects;
    assert_true(effects[0].value->type == TYPE_BOOL && effects[0].value->number == 1);
    assert_string_equal(effects[1].value->name, "Angry");
    assert_int_equal(effects[2].value->kind, EXPRESSION_ADD);
    assert_number(effects[3].value->number, 0.5);
    assert_int_equal(node_named(model, "mind")->max_depth, 32);
}

READING_TEST(intent_fields_merge_by_name) {
    const Model *model = reading_model(reading, everything);
    const Input *fields = model->intent_fields;
    assert_int_equal(model->intent_field_names.count, 2);
    assert_true(fields[0].minimum == 1 && fields[0].maximum == 9);
    assert_true(fields[1].words.count == 2 && fields[1].default_value == 1);
    assert_true(model->intents[0].shared_fields[2] == -1 &&
                model->intents[1].shared_fields[0] == 1);
}

READING_TEST(a_step_is_a_power_of_ten) {
    const Input *inputs = reading_model(reading, everything)->inputs;
    assert_true(inputs[0].step == 0.01 && inputs[1].step == 1);
    assert_true(inputs[2].step == 1 && inputs[2].default_value == 6 && inputs[4].step == 10);
}

/* NaN if it is refused. */
static double read_value(Reading *reading, const Input *input, const char *text) {
    double value = NAN;
    double streamed = NAN;
    const Json *json = reading_json(reading, text);
    input_read_json(input, json, &value, &reading->diagnostics);
    assert_int_equal(reading->diagnostics.count, isnan(value) ? 1 : 0);
    if (json->kind == JSON_STRING) {
        input_parse_text(input, span_of(json->text), &streamed);
        assert_number(streamed, value);
    }
    return value;
}

READING_TEST(values_are_read_as_people_type_them) {
    static const struct {
        int input;
        const char *text;
        double value;
    } examples[] = {
        {0, "~ 0.25 ~", 0.25}, {0, "~57%~", 0.57}, {0, "~0.7 %~", 0.007}, {0, "1.0000000001", 1},
        {1, "~60%~", 60},      {2, "3.0", 3},      {3, "~YES~", 1},       {3, "0", 0},
        {4, "-99", -50},       {5, "~ANGRY~", 1},
    };
    const Input *inputs = reading_model(reading, everything)->inputs;
    for (int index = 0; index < COUNT_OF(examples); index++) {
        const double value =
            read_value(reading, &inputs[examples[index].input], examples[index].text);
        require(value == examples[index].value, "%s is %.17g", examples[index].text, value);
    }
}

READING_TEST(a_refused_value_names_the_input_and_the_cause) {
    static const struct {
        int input;
        const char *text, *message;
    } examples[] = {
        {0, "1.000000001", "x is 1.000000001, outside its range of 0 to 1"},
        {0, "~0,5~", "x must be a number, not ~0,5~"},
        {0, "true", "x must be a number, not true or false"},
        {2, "2.5", "ammo must be a whole number, not 2.5"},
        {2, "~10%~", "ammo cannot be a percentage"},
        {3, "2", "armed must be true or false"},
        {5, "~clam~", "unknown mood value ~clam~; did you mean ~calm~?"},
        {5, "0", "unknown mood value ~0~"},
    };
    const Input *inputs = reading_model(reading, everything)->inputs;
    for (int index = 0; index < COUNT_OF(examples); index++) {
        read_value(reading, &inputs[examples[index].input], examples[index].text);
        assert_contains(reading_errors(reading), examples[index].message);
    }
}

/* Each operation in brackets, with its operands in order. */
static void append_shape(Buffer *output, const Expression *expression) {
    if (expression->operand_count == 0) {
        buffer_append(output, expression->text.start, expression->text.length);
    }
    for (int index = 0; index < expression->operand_count; index++) {
        buffer_text(output, index == 0 ? "[" : " ");
        append_shape(output, expression->operands[index]);
    }
    buffer_text(output, expression->operand_count > 0 ? "]" : "");
}

READING_TEST(operators_bind_as_in_arithmetic) {
    static const char *const examples[][2] = {
        {"1 - 2 - 3 * 4 < 5", "[[[1 2] [3 4]] 5]"},
        {"-2^2 == 2^-1^3", "[[[2 2]] [2 [[1 3]]]]"},
        {"-(1) * (2 + 3) >= .5e-1", "[[-(1) [2 3]] .5e-1]"},
        {"NOT 1 < 2 && b || !b", "[[[[1 2]] b] [b]]"},
        {"b or b and b implies b implies TRUE", "[[b [b b]] [b TRUE]]"},
        {"running(go (on)-now) and `größe 2` != größe", "[running(go (on)-now) [`größe 2` größe]]"},
        {"if(b, b, false) or MAX(1, b, 3) > 1", "[[b b false] [[1 b 3] 1]]"},
    };
    for (int index = 0; index < COUNT_OF(examples); index++) {
        BUFFER_JOIN(&reading->text,
                    "{~inputs~: {~b~: ~bool~}, ~params~: {~größe~: 1, ~größe 2~: 2}, ~actions~: "
                    "[{~name~: ~go (on)-now~, ~score~: 1}], ~invariants~: {~i~: ~",
                    examples[index][0], "~}}");
        const Model *model = reading_model(reading, reading_take_text(reading));
        append_shape(&reading->text, model->invariants[0].expression);
        assert_string_equal(reading_take_text(reading), examples[index][1]);
    }
}

/* A model that is `head`, `count` times `open`, `middle`, `count` times `close`, and `tail`.
 * In `open`, # is the number of the repeat and @ the next number. */
typedef struct {
    const char *head, *open, *middle, *close, *tail;
    int most;
    const char *refusal;
} Limit;

static bool loads_with(Reading *reading, const Limit *limit, int count) {
    buffer_text(&reading->text, limit->head);
    for (int repeat = 0; repeat < count; repeat++) {
        for (const char *next = limit->open; *next; next++) {
            if (*next == '#' || *next == '@') {
                buffer_format(&reading->text, "%d", repeat + (*next == '@'));
            } else {
                buffer_character(&reading->text, *next);
            }
        }
    }
    buffer_text(&reading->text, limit->middle);
    for (int repeat = 0; repeat < count; repeat++) {
        buffer_text(&reading->text, limit->close);
    }
    buffer_text(&reading->text, limit->tail);
    Model model;
    return model_load(&model, reading_source(reading, reading_take_text(reading)), &reading->arena,
                      &reading->diagnostics);
}

#define ONE_ACTION "~actions~: [{~name~: ~a~, ~score~: 1}]}"
#define SCORED "{~params~: {~p~: 1}, ~actions~: [{~name~: ~a~, ~score~: ~"

READING_TEST(each_limit_is_reached_and_then_refused_once) {
    static const Limit limits[] = {
        {"{~actions~: [", "{~name~: ~a#~, ~score~: 1},", "", "", "]}", LIMIT_NODES, "10000 nodes"},
        {"{~inputs~: {", "~a#~: ~bool~,", "", "", "}, " ONE_ACTION, LIMIT_INPUTS, "10000 inputs"},
        {"{", "~actions~: [{~name~: ~a#~, ~score~: 1,", "", "}]", "}", LIMIT_NESTING, "of 64"},
        {"{~actions~: [{~name~: ~a~,", "~considerations~: {~c~: {", "~considerations~: {~c~: 1}",
         "}}", "}]}", LIMIT_NESTING - 1, "of 64"},
        {SCORED, "(", "1", ")", "~}]}", LIMIT_NESTING, "of 64"},
        {SCORED, "abs(", "1", ")", "~}]}", LIMIT_NESTING, "of 64"},
        {SCORED, "p + ", "p", "", "~}]}", LIMIT_EXPRESSION_DEPTH - 1, "of 1000"},
        {SCORED, "p ^ ", "p", "", "~}]}", LIMIT_EXPRESSION_DEPTH - 1, "of 1000"},
        {SCORED, "-", "p", "", "~}]}", LIMIT_EXPRESSION_DEPTH - 1, "of 1000"},
        {"{~params~: {~v0~: 1}, ~values~: {", "~v@~: ~v# + v#~,", "", "", "}, " ONE_ACTION,
         LIMIT_EXPRESSION_DEPTH / 2, "of 1000"},
    };
    for (const Limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        require(loads_with(reading, limit, limit->most), "%s", reading_errors(reading));
        require(!loads_with(reading, limit, limit->most + 1), "no limit on %s", limit->open);
        assert_int_equal(reading->diagnostics.count, 1);
        assert_contains(reading_errors(reading), limit->refusal);
        assert_false(loads_with(reading, limit, limit->most * 3));
        assert_int_equal(reading->diagnostics.count, 1);
        arena_release(&reading->arena);
    }
}

static bool load(npcwhy_allocator allocator, const void *source) {
    Arena arena = arena_make(allocator);
    Diagnostics diagnostics = {.arena = &arena};
    Model model;
    const bool loaded = model_load(&model, source, &arena, &diagnostics);
    assert_true(loaded != arena.failed);
    arena_release(&arena);
    return loaded;
}

/* An arena asks for memory a block at a time, so padding moves the failure from part to part. */
READING_TEST(loading_survives_any_allocation_failing) {
    for (size_t padding = 0; padding < 32768; padding += 48) {
        buffer_repeat(&reading->text, ' ', padding);
        buffer_text(&reading->text, everything);
        run_with_scarce_memory(load, reading_source(reading, reading_take_text(reading)));
        arena_reset(&reading->arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(nodes_are_numbered_depth_first),
        reading_test(transitions_keep_the_order_of_the_file),
        reading_test(values_and_modifiers_serve_several_lists),
        reading_test(effects_are_plain_values_or_expressions),
        reading_test(intent_fields_merge_by_name),
        reading_test(a_step_is_a_power_of_ten),
        reading_test(values_are_read_as_people_type_them),
        reading_test(a_refused_value_names_the_input_and_the_cause),
        reading_test(operators_bind_as_in_arithmetic),
        reading_test(each_limit_is_reached_and_then_refused_once),
        reading_test(loading_survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
