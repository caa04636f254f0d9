/* Reads a proposer's reply. Nothing in it is forgiven but a code fence: a reply is not typed by a
 * designer, and one that is nearly right is still not to be trusted. */
#include "base/json.h"
#include "runtime/runtime.h"

#include <assert.h>

static const char fence[] = "```";
enum { FENCE_LENGTH = sizeof fence - 1 };

static bool is_letter(char character) {
    return (character | ' ') >= 'a' && (character | ' ') <= 'z';
}

static Span strip_fence(Span reply) {
    reply = span_trim(reply);
    if (reply.length < (size_t)FENCE_LENGTH * 2 || memcmp(reply.start, fence, FENCE_LENGTH) != 0 ||
        memcmp(reply.start + reply.length - FENCE_LENGTH, fence, FENCE_LENGTH) != 0) {
        return reply;
    }
    size_t start = FENCE_LENGTH;
    while (is_letter(reply.start[start])) {
        start++;
    }
    return span_trim((Span){reply.start + start, reply.length - FENCE_LENGTH - start});
}

static void clear_proposal(npcwhy_world *world, int proposal) {
    const Model *model = &world->model->model;
    const Bindings *bindings = &world->model->record.bindings;
    world->frame[bindings->proposal] = proposal;
    for (int number = 0; number < model->intent_field_names.count; number++) {
        const Input *field = &model->intent_fields[number];
        world->frame[bindings->intent_fields[number]] = input_absent_value(field);
    }
}

static void set_field(npcwhy_world *world, const Intent *intent, int number, double value) {
    const Input *field = &intent->fields[number];
    const int shared = intent->shared_fields[number];
    if (field->type == TYPE_TEXT) {
        return;
    }
    if (field->type == TYPE_WORD) {
        value = names_find(&world->model->model.intent_fields[shared].words,
                           span_of(field->words.names[(int)value]));
    }
    world->frame[world->model->record.bindings.intent_fields[shared]] = value;
}

static bool read_field(const Input *field, const Json *json, double *value,
                       Diagnostics *diagnostics) {
    static const JsonKind kinds[] = {[TYPE_NUMBER] = JSON_NUMBER,
                                     [TYPE_BOOL] = JSON_BOOL,
                                     [TYPE_WORD] = JSON_STRING,
                                     [TYPE_TEXT] = JSON_STRING};
    assert(field->type != TYPE_LIST);
    if (!json_expect(json, kinds[field->type], diagnostics)) {
        return false;
    }
    if (field->type != TYPE_TEXT) {
        return input_read_json(field, json, value, diagnostics);
    }
    const size_t length = text_character_count(span_of(json->text));
    if (length > (size_t)field->maximum) {
        report(diagnostics, json_place(json), "%s has %zu characters, more than its limit of %zu",
               field->name, length, (size_t)field->maximum);
    }
    return length <= (size_t)field->maximum;
}

static bool read_fields(npcwhy_world *world, const Intent *intent, const Json *reply,
                        const Json *name, Diagnostics *diagnostics) {
    bool *given = ARENA_NEW(diagnostics->arena, bool, intent->field_names.count);
    if (!given) {
        return false;
    }
    JSON_EACH(member, reply) {
        if (member == name) {
            continue;
        }
        double value = 0;
        const int number = names_require(&intent->field_names, span_of(member->key), "field",
                                         json_key_place(member), diagnostics);
        if (number < 0 || !read_field(&intent->fields[number], member, &value, diagnostics)) {
            return false;
        }
        given[number] = true;
        set_field(world, intent, number, value);
    }
    for (int number = 0; number < intent->field_names.count; number++) {
        const Input *field = &intent->fields[number];
        if (!given[number] && !field->has_default) {
            report(diagnostics, json_place(reply), "%s needs the field \"%s\"", intent->name,
                   field->name);
            return false;
        }
        if (!given[number]) {
            set_field(world, intent, number, field->default_value);
        }
    }
    return true;
}

/* The member that names the intent, or NULL after reporting. */
static const Json *find_name(const Model *model, const Json *reply, Diagnostics *diagnostics) {
    if (!json_expect(reply, JSON_OBJECT, diagnostics)) {
        return NULL;
    }
    const Json *name = json_member(reply, model->intent_key);
    if (!name) {
        report(diagnostics, json_place(reply), "the reply has no \"%s\"", model->intent_key);
    }
    return json_expect(name, JSON_STRING, diagnostics) ? name : NULL;
}

static npcwhy_intent_verdict read_reply(npcwhy_world *world, Span text, Diagnostics *diagnostics) {
    const Model *model = &world->model->model;
    const Source source = {"reply", strip_fence(text)};
    if (source.text.length == 0) {
        report(diagnostics, (Place){0}, "the reply is empty");
        return NPCWHY_INTENT_MALFORMED;
    }
    const Json *reply = json_parse(&source, JSON_STRICT, diagnostics->arena, diagnostics);
    if (!reply) {
        buffer_text(&world->proposal_fault, "not JSON: ");
    }
    const Json *name = diagnostics->count == 0 ? find_name(model, reply, diagnostics) : NULL;
    if (!name) {
        return NPCWHY_INTENT_MALFORMED;
    }
    const int intent = json_read_name(name, &model->intent_names, "intent", diagnostics);
    if (intent < 0) {
        return NPCWHY_INTENT_UNKNOWN;
    }
    clear_proposal(world, intent);
    return read_fields(world, &model->intents[intent], reply, name, diagnostics)
               ? NPCWHY_INTENT_ACCEPTED
               : NPCWHY_INTENT_BAD_FIELD;
}

static void empty(Buffer *buffer) {
    buffer->length = 0;
    buffer->failed = false;
}

static FLOATS_INSIDE npcwhy_result propose(npcwhy_world *world, const char *reply, size_t length) {
    Arena scratch = arena_make(world->arena.allocator);
    Diagnostics diagnostics = {.arena = &scratch};
    buffer_append(&world->proposal_text, reply, length);
    world->proposal_verdict = read_reply(world, (Span){reply, length}, &diagnostics);
    if (diagnostics.kept > 0) {
        buffer_text(&world->proposal_fault, diagnostics.entries[0].error.message);
    }
    const bool failed =
        scratch.failed || world->proposal_text.failed || world->proposal_fault.failed;
    arena_release(&scratch);
    if (failed) {
        world->proposal_verdict = NPCWHY_INTENT_MALFORMED;
    }
    if (world->proposal_verdict != NPCWHY_INTENT_ACCEPTED) {
        clear_proposal(world, PROPOSAL_INVALID);
    }
    return failed ? NPCWHY_NO_MEMORY : NPCWHY_OK;
}

npcwhy_result npcwhy_set_intent(npcwhy_world *world, const char *reply, size_t length) {
    world->proposed_after = world->decision_count;
    empty(&world->proposal_text);
    empty(&world->proposal_fault);
    if (!reply) {
        world->proposal_verdict = NPCWHY_INTENT_NONE;
        clear_proposal(world, PROPOSAL_NONE);
        return NPCWHY_OK;
    }
    RETURN_WITH_WHOLE_DEFAULT_FLOATS(propose(world, reply, length));
}
