/* The top of a model file, and the order in which its parts are read. */
#include "model/loader.h"

#include "model/compose.h"
#include "model/origin.h"

static Definition parse_definition(Loader *loader, const Json *member, Grammar grammar) {
    return (Definition){member->key, json_key_place(member),
                        expression_parse(loader, member, grammar)};
}

static void load_values(Loader *loader, const Json *section) {
    Model *model = loader->model;
    model->values = loader_allocate_for(loader, &section, sizeof *model->values);
    JSON_EACH(member, section) {
        Definition *value = &model->values[model->value_names.count];
        *value = parse_definition(loader, member, GRAMMAR_PLAIN);
        Symbol *symbol = loader_declare(loader, &model->value_names, member, EXPRESSION_VALUE);
        Part *part = symbol ? ARENA_PUSH(loader->scratch, symbol->parts, symbol->part_count) : NULL;
        if (part) {
            *part = (Part){value->expression, WANT_ANYTHING, member->key};
        }
    }
}

static Definition *load_claims(Loader *loader, const Json *json, Grammar grammar, Names *names) {
    const Json *section = loader_section(loader, json, JSON_OBJECT);
    Definition *claims = loader_allocate_for(loader, &section, sizeof *claims);
    JSON_EACH(member, section) {
        Definition *claim = &claims[names->count];
        *claim = parse_definition(loader, member, grammar);
        expression_check(loader, (Part){claim->expression, WANT_CONDITION, member->key},
                         (TargetScope){0});
        loader_add_key(loader, names, member);
    }
    return claims;
}

static const Json *symbol_section(Loader *loader, const Json *json) {
    const Json *section = loader_section(loader, json, JSON_OBJECT);
    loader->lost_symbols |= section != json;
    return section;
}

/* Whether a key that the file lacks may be there under a wrong name. */
static bool may_be_misspelt(const Loader *loader, const Json *json, const NodeSource *root,
                            Key key) {
    JSON_EACH(member, root->has_unknown_key && !root->members[key] ? json : NULL) {
        const char *nearest =
            name_nearest(model_keys + KEY_NAME, KEY_COUNT - KEY_NAME, span_of(member->key));
        if (nearest == model_keys[key] || !loader_wants_hints(loader)) {
            return true;
        }
    }
    return false;
}

static bool declare_names(Loader *loader, const Json *json, const NodeSource *root) {
    static const Key symbol_keys[] = {KEY_INPUTS, KEY_PARAMS, KEY_VALUES, KEY_MEMORY};
    const Json *const *members = root->members;
    int symbol_count = 0;
    for (int index = 0; index < COUNT_OF(symbol_keys); index++) {
        const Json *section = members[symbol_keys[index]];
        symbol_count += section ? section->count : 0;
        loader->lost_symbols |= may_be_misspelt(loader, json, root, symbol_keys[index]);
    }
    loader->lost_curves = may_be_misspelt(loader, json, root, KEY_CURVES);
    loader->lost_intents = may_be_misspelt(loader, json, root, KEY_INTENTS);
    loader->symbols = ARENA_NEW(loader->scratch, Symbol, symbol_count);
    if (!loader->symbols || !load_tree(loader, json, root)) {
        return false;
    }
    load_inputs(loader, members[KEY_INPUTS]);
    load_params(loader, symbol_section(loader, members[KEY_PARAMS]));
    load_profiles(loader, members[KEY_PROFILES]);
    load_curves(loader, members[KEY_CURVES]);
    load_intents(loader, members[KEY_INTENTS], members[KEY_INTENT_KEY]);
    load_values(loader, symbol_section(loader, members[KEY_VALUES]));
    load_cells(loader, symbol_section(loader, members[KEY_MEMORY]));
    load_former_names(loader);
    return !loader_out_of_memory(loader);
}

static void load_root(Loader *loader, const Json *json) {
    Model *model = loader->model;
    NodeSource root = {0};
    root.has_unknown_key = !loader_read_members(loader, json, model_keys + KEY_NAME,
                                                KEY_COUNT - KEY_NAME, root.members + KEY_NAME);
    if (!declare_names(loader, json, &root)) {
        return;
    }
    for (int node = 0; node < model->node_count; node++) {
        loader->standing = &model->nodes[node];
        load_node(loader, node);
        load_group(loader, node);
    }
    load_transitions(loader);
    loader->standing = NULL;
    load_modifiers(loader, root.members[KEY_MODIFIERS]);
    model->invariants = load_claims(loader, root.members[KEY_INVARIANTS], GRAMMAR_INVARIANT,
                                    &model->invariant_names);
    model->assumptions =
        load_claims(loader, root.members[KEY_ASSUME], GRAMMAR_ASSUMPTION, &model->assumption_names);
    check_remaining_symbols(loader);
}

void model_load_tree(Model *model, const Json *json, Arena *arena, Diagnostics *diagnostics) {
    *model = (Model){.source = *json->source, .json = json};
    Arena scratch = arena_make(arena->allocator);
    Loader loader = {
        .model = model, .arena = arena, .scratch = &scratch, .diagnostics = diagnostics};
    load_root(&loader, json);
    arena->failed |= scratch.failed;
    arena_release(&scratch);
}

bool model_load_with(Model *model, const Source *source, const BaseReader *reader, Arena *arena,
                     Diagnostics *diagnostics) {
    const Diagnostics before = *diagnostics;
    const ModelFiles files = model_files_read(source, reader, arena, diagnostics);
    const Json *json = files.count > 0 ? model_compose(&files, arena, diagnostics) : NULL;
    *model = (Model){0};
    if (json) {
        model_load_tree(model, json, arena, diagnostics);
    }
    if (!arena->failed && !diagnostics->arena->failed) {
        origin_arrange_errors(diagnostics, before.kept);
    }
    return !arena->failed && diagnostics->count == before.count;
}

void model_copy(Model *copy, const Model *original, Arena *arena) {
    model_load_tree(copy, original->json, arena, &(Diagnostics){.arena = arena});
}

const Input *model_named_input(const Model *model, const Expression *expression,
                               const Input *list) {
    while (expression->kind == EXPRESSION_VALUE) {
        expression = model->values[expression->reference].expression;
    }
    const bool is_field =
        expression->kind == EXPRESSION_TARGET_FIELD || expression->kind == EXPRESSION_EACH_FIELD;
    if (is_field && list) {
        const int field = names_find(&list->field_names, span_of(expression->name));
        return field < 0 ? NULL : &list->fields[field];
    }
    if (expression->kind == EXPRESSION_INTENT_FIELD) {
        return &model->intent_fields[expression->reference];
    }
    return expression->kind == EXPRESSION_INPUT ? &model->inputs[expression->reference] : NULL;
}
