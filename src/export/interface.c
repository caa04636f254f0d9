/* The types that a game sees: the world, the rows of its lists, the params, and an enum for each
 * set of names. A user's name is kept where the language allows it. Any other is spelled as its
 * words, gets an underscore if it is reserved, and a number if it is taken. */
#include "export/exporter.h"

#include "runtime/state_json.h"

#include <ctype.h>
#include <float.h>

typedef struct {
    Exporter *exporter;
    Buffer types;
} Describer;

/* ---- Names ---- */

/* A name must not depend on its place in the model, or reordering that would swap two in the game's
 * code. Godot warns of a name that mixes Latin letters with others. */
static const char *words_or(const Exporter *exporter, const char *text, const char *fallback,
                            bool stands_alone) {
    const bool has_latin = *words_of(text, FOREIGN_DROPPED, exporter->arena) != '\0';
    const char *numbered = words_of(text, FOREIGN_NUMBERED, exporter->arena);
    const char *kept = words_of(text, FOREIGN_KEPT, exporter->arena);
    const bool may_keep = stands_alone && !has_latin &&
                          language_find(exporter->language, "takes_any_letters") &&
                          !*words_of(kept, FOREIGN_DROPPED, exporter->arena);
    const char *words = may_keep ? kept : numbered;
    if (*words && !is_digit(*words)) {
        return words;
    }
    return TEXT(exporter, "%s%s%s", fallback, *words ? "_" : "", words);
}

static const char *claim(Exporter *exporter, const char *scope, const char *wanted) {
    const bool is_reserved = language_lists(exporter->language, "reserved", wanted);
    const char *name = TEXT(exporter, "%s%s", wanted, is_reserved ? "_" : "");
    for (int number = 2;; number += number < 9 ? 1 : 1 + exporter->type_names.count) {
        const char *key = TEXT(exporter, "%s.%s", scope, name);
        if (names_find(&exporter->type_names, span_of(key)) < 0) {
            names_add(&exporter->type_names, exporter->arena, key);
            return name;
        }
        name = TEXT(exporter, "%s_%d", wanted, number);
    }
}

static const char *claim_type(Exporter *exporter, const char *words) {
    const Language *language = exporter->language;
    return claim(exporter, "", FILL(language, "type_name", language_name(language, "type", words)));
}

/* A capital would let a typed language's member hide a type or meet a macro. */
static bool is_plain_name(const Language *language, const char *name) {
    for (const char *at = name; *at; at++) {
        if (!isalnum((unsigned char)*at) && (*at != '_' || at[1] == '_')) {
            return false;
        }
    }
    return language->is_typed ? islower((unsigned char)*name) : isalpha((unsigned char)*name);
}

/* As it stands in a declaration. */
static const char *claim_member(Exporter *exporter, const char *record, const char *name) {
    const Language *language = exporter->language;
    const bool is_plain = is_plain_name(language, name);
    if (!language->is_typed) {
        return is_plain && !language_lists(language, "reserved", name)
                   ? name
                   : TEXT(exporter, "[%s]", language_string(language, name));
    }
    return claim(exporter, record,
                 is_plain
                     ? name
                     : language_name(language, "local", words_or(exporter, name, "value", true)));
}

static const char *access_to(const Exporter *exporter, const char *member) {
    return TEXT(exporter, "%s%s", *member == '[' ? "" : ".", member);
}

/* ---- Enums ---- */

typedef struct {
    const char *words;        /* of the type's name */
    const char *none;         /* the name of -1, or NULL */
    const char *const *names; /* NULL where a number is not a member */
    int count;
    bool starts_at_none; /* the game counts from there, so that a field which is never set means
                            none */
} EnumShape;

/* C puts every member in one scope, and the type's name in the member's. */
static void add_member(Describer *describer, Enumeration *enumeration, EnumShape shape, int number,
                       Buffer *members) {
    Exporter *exporter = describer->exporter;
    const Language *language = exporter->language;
    const char *name = number < 0 ? shape.none : shape.names[number];
    const char *words = words_or(exporter, name, "number", true);
    const char *wanted = FILL(language, "enum.name", language_name(language, "member", words),
                              words_in_style(enumeration->type, "upper", exporter->arena));
    const char *member = claim(exporter, FILL(language, "enum.scope", enumeration->type), wanted);
    const char *digits = TEXT(exporter, "%d", number + shape.starts_at_none),
               *quoted = language_string(language, name);
    enumeration->uses[number + 1] = FILL(language, "enum.use", member, enumeration->type, quoted);
    enumeration->codes[number + 1] = TEXT(
        exporter, "int%s",
        script_native(exporter, FILL(language, "enum.code", member, enumeration->type, digits)));
    if (number < 0 && !language->is_typed) {
        return;
    }
    const bool is_obvious = strcmp(words, name) == 0 && strcmp(member, wanted) == 0;
    const char *note =
        is_obvious
            ? ""
            : TEXT(exporter, " %s", FILL(language, "comment", comment_text(name, exporter->arena)));
    BUFFER_JOIN(members, members->length > 0 ? "\n" : "",
                FILL(language, "enum.member", member, digits, quoted, note));
}

static Enumeration enumerate(Describer *describer, EnumShape shape) {
    Exporter *exporter = describer->exporter;
    Enumeration enumeration = {claim_type(exporter, shape.words),
                               ARENA_NEW(exporter->arena, const char *, shape.count + 1),
                               ARENA_NEW(exporter->arena, const char *, shape.count + 1),
                               shape.count};
    Buffer members = tool_buffer();
    for (int number = shape.none ? -1 : 0; number < shape.count; number++) {
        if (number < 0 || shape.names[number]) {
            add_member(describer, &enumeration, shape, number, &members);
        }
    }
    const char *key = members.length > 0 ? "enum" : "enum.empty";
    BUFFER_JOIN(
        &describer->types,
        FILL(exporter->language, key, enumeration.type, buffer_finish(&members, exporter->arena)),
        "\n\n");
    return enumeration;
}

int *number_bare_names(const Exporter *exporter, Names *names) {
    const Model *model = exporter->model;
    int *numbers = ARENA_NEW(exporter->arena, int, model->node_count);
    for (int index = 0; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        numbers[index] = names_find(names, span_of(node->does));
        if (numbers[index] < 0 && node_is_action(node)) {
            numbers[index] = names_add(names, exporter->arena, node->does);
        }
    }
    return numbers;
}

static void enumerate_decisions(Describer *describer) {
    Exporter *exporter = describer->exporter;
    const Model *model = exporter->model;
    const char **actions = ARENA_NEW(exporter->arena, const char *, model->node_count);
    bool has_namesakes = false;
    for (int index = 0; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        actions[index] = node_is_action(node) ? node->name : NULL;
        has_namesakes |= node_is_action(node) && strcmp(node->name, node->does) != 0;
    }
    exporter->actions =
        enumerate(describer, (EnumShape){"action", "none", actions, .count = model->node_count});
    EMIT(exporter, "const HAS_NAMESAKES = %s\n", script_truth(has_namesakes));
    if (has_namesakes) {
        Names bare = {.exact = true};
        number_bare_names(exporter, &bare);
        enumerate(describer, (EnumShape){"does", "none", bare.names, .count = bare.count});
    }
    const char *reasons[NPCWHY_REASON_COUNT], *changes[NPCWHY_CHANGE_COUNT];
    for (npcwhy_reason reason = 0; reason < NPCWHY_REASON_COUNT; reason++) {
        reasons[reason] = npcwhy_reason_name(reason);
    }
    for (npcwhy_change change = 0; change < NPCWHY_CHANGE_COUNT; change++) {
        changes[change] = npcwhy_change_name(change);
    }
    exporter->reasons =
        enumerate(describer, (EnumShape){"reason", NULL, reasons, .count = COUNT_OF(reasons)});
    exporter->changes =
        enumerate(describer, (EnumShape){"change", NULL, changes, .count = COUNT_OF(changes)});
}

/* ---- Variables ---- */

static int add_variable(Exporter *exporter, const char *name, const Input *type, const char *stem) {
    *TOOL_PUSH(exporter->arena, exporter->variables, exporter->variable_count) =
        (ExportVariable){name, type, .words = stem ? own_name(exporter, stem, name) : NULL};
    return exporter->variable_count - 1;
}

/* An argument that is one of some words is checked as an input is. */
static int add_argument(Exporter *exporter, const char *name, Names words) {
    const Input type = {
        .type = TYPE_WORD, .maximum = words.count - 1, .whole = true, .words = words};
    return add_variable(exporter, name, ARENA_COPY(exporter->arena, Input, &type, 1), NULL);
}

static void list_variables(Exporter *exporter) {
    static const Input any_number = {.type = TYPE_NUMBER, .minimum = -DBL_MAX, .maximum = DBL_MAX};
    const Model *model = exporter->model;
    for (int input = 0; input < model->input_names.count; input++) {
        add_variable(exporter, model->inputs[input].name, &model->inputs[input], "input");
    }
    exporter->first_param = exporter->variable_count;
    for (const Param *param = model->params; param < model->params + model->param_names.count;
         param++) {
        add_variable(exporter, param->name, param->type ? param->type : &any_number, "param");
    }
    exporter->event = add_argument(exporter, "the event", model->event_names);
    exporter->profile = add_argument(exporter, "the profile", model->profile_names);
    exporter->status =
        add_argument(exporter, "the status",
                     (Names){(const char **)status_names, .count = COUNT_OF(status_names)});
    exporter->intent = add_argument(exporter, "the intent", model->intent_names);
    exporter->first_shared = exporter->variable_count;
    for (int index = 0; index < model->intent_field_names.count; index++) {
        add_variable(exporter, model->intent_fields[index].name, &model->intent_fields[index],
                     NULL);
    }
    exporter->first_intent_field = exporter->variable_count;
    for (int intent = 0; intent < model->intent_names.count; intent++) {
        const Input *fields = model->intents[intent].fields;
        for (int index = 0; index < model->intents[intent].field_names.count; index++) {
            add_variable(exporter, fields[index].name, &fields[index], NULL);
        }
    }
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *list = &model->inputs[input];
        exporter->variables[input].first_field = exporter->variable_count;
        for (int index = 0; index < list->field_names.count; index++) {
            add_variable(exporter, TEXT(exporter, "%s.%s", list->name, list->fields[index].name),
                         &list->fields[index], "field");
        }
    }
}

/* ---- Records ---- */

bool is_given_as_int(const Exporter *exporter, const Input *type) {
    return exporter->language->is_typed && type->type == TYPE_NUMBER && type->whole &&
           fmax(-type->minimum, type->maximum) <= 2e9;
}

/* A member's type and first value, as the game writes them. */
typedef struct {
    const char *type, *initial;
} Given;

static Given given_as(const Exporter *exporter, const ExportVariable *variable, double value) {
    const Language *language = exporter->language;
    switch (variable->type->type) {
    case TYPE_BOOL:
        return (Given){FILL(language, "given.bool", ""), script_truth(value == 1)};
    case TYPE_WORD:
        return (Given){variable->choices.type,
                       variable->choices.uses[isnan(value) ? 0 : (int)value + 1]};
    case TYPE_LIST:
        return (Given){FILL(language, "given.list", variable->row_type),
                       FILL(language, isnan(value) ? "no_list" : "empty_list", variable->row_type)};
    default:
        break;
    }
    if (is_given_as_int(exporter, variable->type)) {
        return (Given){"int", TEXT(exporter, "%d", isnan(value) ? -INT32_MAX : (int)value)};
    }
    return (Given){FILL(language, "given.number", ""), language_number(language, value)};
}

static const char *describe_member(const Exporter *exporter, const Input *type, const char *name,
                                   const char *member) {
    Buffer note = tool_buffer();
    if (exporter->language->is_typed && strcmp(name, member) != 0) {
        buffer_text(&note, name);
    }
    if (type->type == TYPE_NUMBER && type->maximum < DBL_MAX) {
        BUFFER_JOIN(&note, note.length > 0 ? ": " : "", number_shortest(type->minimum).text, " to ",
                    number_shortest(type->maximum).text, type->unit ? " " : "", type->unit);
        buffer_text(&note, type->clamps ? ", clamped" : "");
    }
    const char *text = comment_text(buffer_finish(&note, exporter->arena), exporter->arena);
    return *text ? TEXT(exporter, " %s", FILL(exporter->language, "record.note", text)) : "";
}

typedef struct {
    const char *type;
    Buffer members, starts;
} RecordText;

static void add_line(const Exporter *exporter, RecordText *record, const char *member, Given given,
                     const char *note, bool is_optional) {
    const char *const parts[] = {member, given.type, given.initial, note, is_optional ? "?" : ""};
    BUFFER_JOIN(&record->members, record->members.length > 0 ? "\n" : "",
                language_fill(exporter->language, "record.member", parts));
    BUFFER_JOIN(&record->starts, record->starts.length > 0 ? "\n" : "",
                language_fill(exporter->language, "record.start", parts));
}

static void add_to_record(Describer *describer, RecordText *record, int number, const char *name,
                          double value) {
    Exporter *exporter = describer->exporter;
    ExportVariable *variable = &exporter->variables[number];
    const Input *type = variable->type;
    if (type->type == TYPE_WORD) {
        const char *words = TEXT(exporter, "%s_word", words_or(exporter, name, "input", false));
        variable->choices = enumerate(
            describer, (EnumShape){words, "unset", type->words.names, .count = type->words.count});
    }
    const char *member = claim_member(exporter, record->type, name);
    variable->member = access_to(exporter, member);
    const bool is_param = number >= exporter->first_param && number < exporter->event;
    add_line(exporter, record, member, given_as(exporter, variable, value),
             describe_member(exporter, type, name, member), !isnan(value) && !is_param);
    if (type->type == TYPE_LIST && language_find(exporter->language, "lists_have_counts")) {
        member = claim_member(
            exporter, record->type,
            TEXT(exporter, "%s_count", words_of(member, FOREIGN_DROPPED, exporter->arena)));
        variable->count_member = access_to(exporter, member);
        add_line(exporter, record, member, (Given){"int", isnan(value) ? "-1" : "0"}, "", false);
    }
}

static RecordText begin_record(Exporter *exporter, const char *words) {
    return (RecordText){claim_type(exporter, words), tool_buffer(), tool_buffer()};
}

/* Gives the lines that set its first values. */
static const char *end_record(Describer *describer, RecordText *record, const char *key) {
    const Exporter *exporter = describer->exporter;
    if (record->members.length == 0) {
        buffer_text(&record->members, FILL(exporter->language, "record.empty", ""));
    }
    const char *starts = buffer_finish(&record->starts, exporter->arena);
    BUFFER_JOIN(&describer->types,
                FILL(exporter->language, language_find(exporter->language, key) ? key : "record",
                     record->type, buffer_finish(&record->members, exporter->arena), starts),
                "\n\n");
    return starts;
}

static void describe_rows(Describer *describer, ExportVariable *list) {
    Exporter *exporter = describer->exporter;
    RecordText row = begin_record(
        exporter, TEXT(exporter, "%s_row", words_or(exporter, list->name, "list", false)));
    list->row_type = row.type;
    add_line(exporter, &row, claim_member(exporter, row.type, "id"),
             (Given){FILL(exporter->language, "given.id", ""), "\"\""}, "", false);
    for (int index = 0; index < list->type->field_names.count; index++) {
        const Input *field = &list->type->fields[index];
        add_to_record(describer, &row, list->first_field + index, field->name,
                      input_default(field));
    }
    end_record(describer, &row, "record");
}

static void describe_records(Describer *describer) {
    Exporter *exporter = describer->exporter;
    const Model *model = exporter->model;
    RecordText world = begin_record(exporter, "world"), params = begin_record(exporter, "params");
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *type = &model->inputs[input];
        if (type->type == TYPE_LIST) {
            describe_rows(describer, &exporter->variables[input]);
        }
        add_to_record(describer, &world, input, type->name, input_default(type));
    }
    end_record(describer, &world, "record");
    for (int index = 0; index < model->param_names.count; index++) {
        const Param *param = &model->params[index];
        add_to_record(describer, &params, exporter->first_param + index, param->name, param->value);
    }
    language_define(exporter->language, "params", end_record(describer, &params, "record.params"));
}

static void enumerate_argument(Describer *describer, int number, const char *words,
                               const char *none) {
    ExportVariable *variable = &describer->exporter->variables[number];
    const Names *names = &variable->type->words;
    variable->choices = enumerate(describer, (EnumShape){words, none, names->names, names->count,
                                                         number == describer->exporter->profile});
}

void interface_describe(Exporter *exporter) {
    Describer describer = {exporter, tool_buffer()};
    list_variables(exporter);
    enumerate_decisions(&describer);
    enumerate_argument(&describer, exporter->status, "status", NULL);
    enumerate_argument(&describer, exporter->event, "event", "none");
    enumerate_argument(&describer, exporter->profile, "profile", "none");
    describe_records(&describer);
    describer.types.length -= strlen("\n\n");
    language_define(exporter->language, "types", buffer_finish(&describer.types, exporter->arena));
}
