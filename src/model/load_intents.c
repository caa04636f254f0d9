#include "model/loader.h"

static void merge_words(Loader *loader, const Input *field, Input *shared) {
    for (int word = 0; word < field->words.count; word++) {
        if (names_find(&shared->words, span_of(field->words.names[word])) < 0) {
            names_add(&shared->words, loader->arena, field->words.names[word]);
        }
    }
    shared->maximum = shared->words.count - 1;
}

static void merge(Loader *loader, const Input *field, Input *shared) {
    shared->minimum = fmin(shared->minimum, field->minimum);
    shared->maximum = fmax(shared->maximum, field->maximum);
    shared->step = fmin(shared->step, field->step);
    shared->whole &= field->whole;
    if (field->type == TYPE_WORD) {
        merge_words(loader, field, shared);
    }
    if (field->has_default && !shared->has_default) {
        shared->has_default = true;
        shared->default_value =
            field->type == TYPE_WORD
                ? names_find(&shared->words, span_of(field->words.names[(int)field->default_value]))
                : field->default_value;
    }
}

/* The field's number among those of all intents, or -1. */
static int share(Loader *loader, const Input *field) {
    Model *model = loader->model;
    int number = names_find(&model->intent_field_names, span_of(field->name));
    if (number < 0) {
        int count = model->intent_field_names.count;
        Input *shared = ARENA_PUSH(loader->arena, model->intent_fields, count);
        number = shared ? names_add(&model->intent_field_names, loader->arena, field->name) : -1;
        if (number < 0) {
            return -1;
        }
        *shared = *field;
        shared->words = (Names){0};
        shared->has_default = false;
    }
    if (model->intent_fields[number].type != field->type) {
        report(loader->diagnostics, field->place,
               "an earlier intent has a field \"%s\" of another type; rename one of them",
               field->name);
        return -1;
    }
    merge(loader, field, &model->intent_fields[number]);
    return number;
}

static void read_intent(Loader *loader, const Json *json, Intent *intent) {
    *intent = (Intent){.name = json->key, .place = json_key_place(json)};
    const Json *members[INTENT_KEY_COUNT];
    loader_read_members(loader, json, intent_keys, INTENT_KEY_COUNT, members);
    const Json *fields = loader_section(loader, members[INTENT_KEY_FIELDS], JSON_OBJECT);
    intent->fields = loader_allocate_for(loader, &fields, sizeof *intent->fields);
    intent->shared_fields = loader_allocate_for(loader, &fields, sizeof *intent->shared_fields);
    JSON_EACH(member, fields) {
        const int number = intent->field_names.count;
        Input *field = &intent->fields[number];
        if (name_is(member->key, loader->model->intent_key)) {
            report(loader->diagnostics, json_key_place(member),
                   "\"%s\" is the key that names the intent, so it cannot be a field", member->key);
        } else if (input_declare(loader, member, ROLE_INTENT_FIELD, field) &&
                   loader_add_key(loader, &intent->field_names, member)) {
            intent->shared_fields[number] = field->type == TYPE_TEXT ? -1 : share(loader, field);
        }
    }
}

void load_intents(Loader *loader, const Json *json, const Json *key) {
    Model *model = loader->model;
    const char *key_name = loader_read_name(loader, key);
    model->intent_key = key_name ? key_name : "intent";
    const int errors = loader->diagnostics->count;
    const Json *section = loader_section(loader, json, JSON_OBJECT);
    model->intents = loader_allocate_for(loader, &section, sizeof *model->intents);
    JSON_EACH(member, section) {
        read_intent(loader, member, &model->intents[model->intent_names.count]);
        loader_add_key(loader, &model->intent_names, member);
    }
    loader->lost_intents |= loader->diagnostics->count > errors;
}
