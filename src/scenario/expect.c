/* Reads an expectation, makes one from a decision, and writes one out. */
#include "scenario/expect.h"

#include "base/json.h"
#include "scenario/json_tree.h"

#include <limits.h>

typedef enum {
    KEY_ACTION,
    KEY_ACTIONS,
    KEY_NOT,
    KEY_TARGET,
    KEY_REASON,
    KEY_CHANGE,
    KEY_RELEASED,
    KEY_INTENT,
    KEY_EXCLUDED,
    KEY_SCORES,
    KEY_TOLERANCE,
    KEY_PLAN,
    KEY_MAX_SWITCHES,
    KEY_NEVER,
    KEY_VISITS,
    KEY_FINISHES,
    KEY_WITHIN,
    KEY_SHARES,
    KEY_COUNT,
} Key;

const char *const expect_keys[KEY_COUNT] = {
    "action",      "actions", "not",      "target",   "reason",    "change",
    "released",    "intent",  "excluded", "scores",   "tolerance", "plan",
    "maxSwitches", "never",   "visits",   "finishes", "within",    "shares"};

typedef struct {
    const Model *model;
    Arena *arena;
    Diagnostics *diagnostics;
} Reader;

Expect *expect_make(Arena *arena) {
    Expect *expect = ARENA_NEW(arena, Expect, 1);
    expect->reason = expect->change = expect->release = expect->intent = -1;
    expect->max_switches = -1;
    expect->tolerance = DEFAULT_SCORE_TOLERANCE;
    return expect;
}

static const char *keep_text(const char *text, Arena *arena) {
    return text ? arena_text(arena, text) : NULL;
}

static void keep_pattern(Pattern *pattern, Arena *arena) {
    pattern->choice.target = keep_text(pattern->choice.target, arena);
    pattern->name = keep_text(pattern->name, arena);
    pattern->nodes = pattern->nodes ? ARENA_COPY(arena, int, pattern->nodes, pattern->count) : NULL;
}

const Expect *expect_keep(const Expect *expect, Arena *arena) {
    if (!expect) {
        return NULL;
    }
    Expect *kept = ARENA_COPY(arena, Expect, expect, 1);
    Choices *const lists[] = {&kept->action, &kept->actions, &kept->not_chosen, &kept->excluded,
                              &kept->plan};
    for (int list = 0; list < COUNT_OF(lists); list++) {
        Choices *choices = lists[list];
        choices->items = ARENA_COPY(arena, Pattern, choices->items, choices->count);
        for (int index = 0; index < choices->count; index++) {
            keep_pattern(&choices->items[index], arena);
        }
    }
    kept->scores = ARENA_COPY(arena, ExpectedScore, kept->scores, kept->score_count);
    for (int index = 0; index < kept->score_count; index++) {
        keep_pattern(&kept->scores[index].pattern, arena);
    }
    kept->target = keep_text(kept->target, arena);
    return kept;
}

static Pattern read_pattern(const Reader *reader, const Json *json) {
    Pattern pattern = {.choice.node = -1};
    const char *name = json->kind == JSON_NULL ? NULL : json_read_text(json, reader->diagnostics);
    if (name) {
        pattern_read(reader->model, span_of(name), json_place(json), &pattern, reader->arena,
                     reader->diagnostics);
    }
    return pattern;
}

static Choices read_choices(const Reader *reader, const Json *json) {
    if (!json) {
        return (Choices){0};
    }
    const Json list = json_as_list(json);
    Choices choices = {true, ARENA_NEW(reader->arena, Pattern, list.count), 0};
    JSON_EACH(item, &list) {
        choices.items[choices.count++] = read_pattern(reader, item);
    }
    return choices;
}

static Choices read_each_machine(const Reader *reader, const Json *json) {
    const Choices choices = read_choices(reader, json);
    if (json && choices.count != reader->model->machine_count) {
        report(reader->diagnostics, json_place(json),
               "expected one action for each machine, which is %d and not %d",
               reader->model->machine_count, choices.count);
    }
    return choices;
}

/* A list gives alternatives; but under an `all` root, the action of each machine. */
static void read_action(const Reader *reader, const Json *json, Expect *expect) {
    if (json && json->kind == JSON_ARRAY && reader->model->machine_count > 1) {
        expect->actions = read_each_machine(reader, json);
        return;
    }
    expect->action = read_choices(reader, json);
    if (json && expect->action.count == 0) {
        report(reader->diagnostics, json_place(json),
               "no decision can match an empty list; write null to expect no action");
    }
}

/* Null is the first word, which for each kind that can be absent is "none". */
static int read_word(const Reader *reader, const Json *json, const char *(*word)(int), int count) {
    if (!json || (json->kind == JSON_NULL && strcmp(word(0), "none") == 0)) {
        return json ? 0 : -1;
    }
    const char *words[NPCWHY_REASON_COUNT];
    for (int index = 0; index < count; index++) {
        words[index] = word(index);
    }
    return json_read_choice(json, words, count, json->key, reader->diagnostics);
}

/* A word, true or false, or the object that a result holds. */
static int read_verdict(const Reader *reader, const Json *json) {
    static const char *const parts[] = {"why", "accepted", "raw"};
    const Json *members[COUNT_OF(parts)];
    if (json && json->kind == JSON_OBJECT) {
        json_read_members(json, parts, COUNT_OF(parts), members, reader->diagnostics);
        return read_verdict(reader, members[0] ? members[0] : members[1]);
    }
    if (json && json->kind == JSON_BOOL) {
        return json->number != 0 ? NPCWHY_INTENT_ACCEPTED : EXPECT_REJECTED;
    }
    return read_word(reader, json, verdict_word, EXPECT_REJECTED + 1);
}

static void read_scores(const Reader *reader, const Json *const *members, Expect *expect) {
    if (json_expect(members[KEY_SCORES], JSON_OBJECT, reader->diagnostics)) {
        JSON_EACH(member, members[KEY_SCORES]) {
            ExpectedScore *score = TOOL_PUSH(reader->arena, expect->scores, expect->score_count);
            pattern_read(reader->model, span_of(member->key), json_key_place(member),
                         &score->pattern, reader->arena, reader->diagnostics);
            json_read_number(member, &score->score, reader->diagnostics);
        }
    }
    if (json_read_number(members[KEY_TOLERANCE], &expect->tolerance, reader->diagnostics) &&
        expect->tolerance < 0) {
        report(reader->diagnostics, json_place(members[KEY_TOLERANCE]),
               "tolerance must not be negative");
    }
}

static void read_target(const Reader *reader, const Json *json, Expect *expect) {
    expect->has_target = json != NULL;
    if (json && json->kind != JSON_NULL) {
        expect->target = json_read_label(json, reader->arena, reader->diagnostics);
    }
}

bool expect_read_range(const Json *json, const Input *type, Spread *range,
                       Diagnostics *diagnostics) {
    if (json->kind != JSON_ARRAY || json->count != 2) {
        report(diagnostics, json_place(json), "%s needs its lowest and its highest, as [0.1, 0.5]",
               json->key);
        return false;
    }
    Input bounds = *type;
    bounds.whole = bounds.clamps = false;
    if (!input_read_json(&bounds, &json->items[0], &range->low, diagnostics) ||
        !input_read_json(&bounds, &json->items[1], &range->high, diagnostics)) {
        return false;
    }
    if (range->low > range->high) {
        report(diagnostics, json_place(json), "the lowest of %s must come first", json->key);
    }
    return range->low <= range->high;
}

static void read_shares(const Reader *reader, const Json *json, Expect *expect) {
    static const Input share = {"a share", .type = TYPE_NUMBER, .minimum = 0, .maximum = 1};
    if (!json_expect(json, JSON_OBJECT, reader->diagnostics)) {
        return;
    }
    expect->shares = (Choices){true, ARENA_NEW(reader->arena, Pattern, json->count), 0};
    expect->allowed_shares = ARENA_NEW(reader->arena, Spread, json->count);
    JSON_EACH(member, json) {
        if (member->kind != JSON_STRING || !name_is(member->key, "note")) {
            pattern_read(reader->model, span_of(member->key), json_key_place(member),
                         &expect->shares.items[expect->shares.count], reader->arena,
                         reader->diagnostics);
            expect_read_range(member, &share, &expect->allowed_shares[expect->shares.count++],
                              reader->diagnostics);
        }
    }
}

static void read_simulated(const Reader *reader, const Json *const *members, Expect *expect) {
    double most = 0;
    if (json_read_number(members[KEY_MAX_SWITCHES], &most, reader->diagnostics)) {
        if (most < 0 || most != rint(most)) {
            report(reader->diagnostics, json_place(members[KEY_MAX_SWITCHES]),
                   "maxSwitches must be a whole number from 0");
        }
        expect->max_switches = (int)fmax(0, fmin(most, INT_MAX));
    }
    expect->never = read_choices(reader, members[KEY_NEVER]);
    expect->visits = read_choices(reader, members[KEY_VISITS]);
    expect->finishes = read_choices(reader, members[KEY_FINISHES]);
    expect->within = members[KEY_WITHIN];
    read_shares(reader, members[KEY_SHARES], expect);
}

static void read_object(const Reader *reader, const Json *json, bool simulated, Expect *expect) {
    const Json *members[KEY_COUNT];
    json_read_members(json, expect_keys, KEY_COUNT, members, reader->diagnostics);
    expect->actions = read_each_machine(reader, members[KEY_ACTIONS]);
    read_action(reader, members[KEY_ACTION], expect);
    expect->not_chosen = read_choices(reader, members[KEY_NOT]);
    expect->excluded = read_choices(reader, members[KEY_EXCLUDED]);
    expect->plan = read_choices(reader, members[KEY_PLAN]);
    expect->reason = read_word(reader, members[KEY_REASON], reason_word, NPCWHY_REASON_COUNT);
    expect->change = read_word(reader, members[KEY_CHANGE], change_word, NPCWHY_CHANGE_COUNT);
    expect->release =
        read_word(reader, members[KEY_RELEASED], release_word, NPCWHY_RELEASE_INELIGIBLE + 1);
    expect->intent = read_verdict(reader, members[KEY_INTENT]);
    read_target(reader, members[KEY_TARGET], expect);
    read_scores(reader, members, expect);
    read_simulated(reader, members, expect);
    for (Key key = KEY_MAX_SWITCHES; key < KEY_COUNT && !simulated; key++) {
        if (members[key]) {
            report(reader->diagnostics, json_key_place(members[key]),
                   "%s is for a case with \"simulate\"", expect_keys[key]);
        }
    }
}

const Expect *expect_read(const Json *json, const npcwhy_model *model, bool simulated, Arena *arena,
                          Diagnostics *diagnostics) {
    if (!json) {
        return NULL;
    }
    const int errors = diagnostics->count;
    const Reader reader = {&model->model, arena, diagnostics};
    Expect *expect = expect_make(arena);
    if (json->kind == JSON_OBJECT) {
        read_object(&reader, json, simulated, expect);
    } else {
        read_action(&reader, json, expect);
    }
    return diagnostics->count == errors ? expect : NULL;
}

/* `a:b` may be the name of another action, and a space at the end of an id would be trimmed. */
static bool can_be_named(const Model *model, Choice choice, Arena *arena) {
    const Span name = span_of(choice_name(model, choice, arena));
    Span id;
    return span_trim(name).length == name.length &&
           model_find_option(model, name, &id) == choice.node;
}

/* Each machine's action and target, and with one machine its reason. */
static void expect_outcome(Expect *expect, const npcwhy_world *world,
                           const npcwhy_decision *decisions, Arena *arena) {
    const Model *model = &world->model->model;
    const int count = model->machine_count;
    const Choices choices = {true, ARENA_NEW(arena, Pattern, count), count};
    for (int machine = 0; machine < count; machine++) {
        const char *id = world_target_id(world, decisions[machine]);
        Choice choice = {decisions[machine].action, id ? arena_text(arena, id) : NULL};
        if (choice.target && !can_be_named(model, choice, arena)) {
            expect->has_target = count == 1;
            expect->target = choice.target;
            choice.target = NULL;
        }
        choices.items[machine] = pattern_of(model, choice, arena);
    }
    if (count > 1) {
        expect->actions = choices;
    } else {
        expect->action = choices;
        expect->reason = (int)decisions->reason;
    }
}

Expect *expect_decision(const Case *subject, npcwhy_world *world, Arena *arena) {
    Expect *expect = expect_make(arena);
    npcwhy_decision *decisions =
        ARENA_NEW(arena, npcwhy_decision, world->model->model.machine_count);
    case_apply(subject, world);
    if (npcwhy_decide(world, subject->state, decisions, NULL) == NPCWHY_OK) {
        expect_outcome(expect, world, decisions, arena);
    }
    return expect;
}

typedef struct {
    const Model *model;
    Json object;
    Arena *arena;
} Writer;

static void put(Writer *writer, const char *key, Json value) {
    json_append(&writer->object, key, value, writer->arena);
}

static Json pattern_json(const Writer *writer, const Pattern *pattern) {
    const bool is_nothing = pattern->choice.node < 0;
    return json_of_text(is_nothing ? NULL : pattern_name(writer->model, pattern, writer->arena));
}

static void put_choices(Writer *writer, const char *key, Choices choices) {
    if (choices.given) {
        Json list = {.kind = JSON_ARRAY};
        for (int index = 0; index < choices.count; index++) {
            json_append(&list, NULL, pattern_json(writer, &choices.items[index]), writer->arena);
        }
        put(writer, key, list);
    }
}

static void put_word(Writer *writer, const char *key, int word, const char *(*spell)(int)) {
    if (word >= 0) {
        put(writer, key, json_of_text(spell(word)));
    }
}

static void put_scores(Writer *writer, const Expect *expect) {
    Json scores = {.kind = JSON_OBJECT};
    for (int index = 0; index < expect->score_count; index++) {
        const ExpectedScore score = expect->scores[index];
        json_append(&scores, pattern_name(writer->model, &score.pattern, writer->arena),
                    json_of_number(score.score), writer->arena);
    }
    put(writer, "scores", scores);
    if (expect->tolerance != DEFAULT_SCORE_TOLERANCE) {
        put(writer, "tolerance", json_of_number(expect->tolerance));
    }
}

Json expect_to_json(const Expect *expect, const Model *model, Arena *arena) {
    Writer writer = {model, {.kind = JSON_OBJECT}, arena};
    if (expect->action.count == 1) {
        put(&writer, "action", pattern_json(&writer, &expect->action.items[0]));
    } else {
        put_choices(&writer, "action", expect->action);
    }
    put_choices(&writer, "actions", expect->actions);
    put_choices(&writer, "not", expect->not_chosen);
    if (expect->has_target) {
        put(&writer, "target", json_of_text(expect->target));
    }
    put_word(&writer, "reason", expect->reason, reason_word);
    put_word(&writer, "change", expect->change, change_word);
    put_word(&writer, "released", expect->release, release_word);
    put_word(&writer, "intent", expect->intent, verdict_word);
    put_choices(&writer, "excluded", expect->excluded);
    put_choices(&writer, "plan", expect->plan);
    if (expect->score_count > 0) {
        put_scores(&writer, expect);
    }
    return writer.object;
}

void expect_write_json(const Expect *expect, const Model *model, JsonWriter *json,
                       const char *key) {
    Arena arena = tool_arena();
    const Json tree = expect_to_json(expect, model, &arena);
    json_write_tree(&tree, json, key);
    arena_release(&arena);
}
