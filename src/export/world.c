/* The script that reads a game's world and params, and that writes them in a log.
 *
 * An input is copied, once it is admitted. A list stays in the game's memory: its rows are checked
 * once, and admitted as they are read. */
#include "export/exporter.h"

#include "model/log_keys.h"

#include <float.h>

const char *variable_script_type(const Input *type) {
    static const char *const types[] = {
        [TYPE_NUMBER] = "num", [TYPE_BOOL] = "bool", [TYPE_WORD] = "int", [TYPE_LIST] = "int"};
    return types[type->type];
}

static const char *slot_name(const Exporter *exporter, const ExportVariable *variable) {
    return words_in_style(variable->words, "upper", exporter->arena);
}

const char *variable_code(const Exporter *exporter, int number) {
    const ExportVariable *variable = &exporter->variables[number];
    if (variable->slot) {
        return TEXT(exporter, "%s[%s]", variable->type->type == TYPE_BOOL ? "flags" : "numbers",
                    slot_name(exporter, variable));
    }
    return variable->words;
}

int variable_slot(Exporter *exporter, int number) {
    ExportVariable *variable = &exporter->variables[number];
    if (!variable->slot) {
        variable->slot = ++exporter->slot_counts[variable->type->type == TYPE_BOOL];
    }
    return variable->slot - 1;
}

/* ---- One value ---- */

/* What the game gave, as the script's type for it. A number must have passed its check. */
static const char *convert(const Exporter *exporter, int number, const char *given,
                           bool has_default) {
    const Input *type = exporter->variables[number].type;
    if (type->type == TYPE_BOOL) {
        return TEXT(exporter, "flag_or_%s(%s)",
                    script_truth(has_default && type->default_value != 0), given);
    }
    if (is_given_as_int(exporter, type)) {
        return TEXT(exporter, "int_of(%s)", given);
    }
    if (type->type == TYPE_NUMBER) {
        return has_default ? TEXT(exporter, "number_or(%s, %s)", given,
                                  script_number(exporter, type->default_value))
                           : TEXT(exporter, "number_of(%s)", given);
    }
    return exporter->language->is_typed ? TEXT(exporter, "word_of(%s)", given)
                                        : TEXT(exporter, "read_word(%s, %d, %d)", given, number,
                                               has_default ? (int)type->default_value : -1);
}

static const char *as_float(const Exporter *exporter, const Input *type, const char *number) {
    return fmax(-type->minimum, type->maximum) > 1 ? TEXT(exporter, "as_float(%s)", number)
                                                   : number;
}

/* Whether `value` needs no admitting. */
static const char *is_plain(const Exporter *exporter, const Input *type) {
    if (type->maximum == DBL_MAX && type->minimum == -DBL_MAX && !type->whole) {
        return "is_number_finite(value)";
    }
    return TEXT(exporter, "%s(value, %s, %s)%s", type->minimum == 0 ? "is_from_zero" : "is_between",
                script_number(exporter, type->minimum), script_number(exporter, type->maximum),
                type->whole && !is_given_as_int(exporter, type) ? " and value == floor(value)"
                                                                : "");
}

static void check_number(Exporter *exporter, int number, const char *given, bool has_default,
                         const char *place) {
    const Input *type = exporter->variables[number].type;
    const char *fallback = script_number(exporter, has_default ? type->default_value : NAN);
    EMIT(exporter,
         "value = %s\nif not (may_be_number(value) and %s) {\n%sadmit(IS_TYPED ? value : "
         "read_number(value, %s), %d)\n}\n",
         convert(exporter, number, given, false), is_plain(exporter, type), place ? "value = " : "",
         fallback, number);
    if (place) {
        EMIT(exporter, "%s = %s\n", place, as_float(exporter, type, "value"));
    }
}

static void check_flag(Exporter *exporter, int number, const char *given, bool has_default,
                       const char *place) {
    const bool is_true_by_default =
        has_default && exporter->variables[number].type->default_value != 0;
    if (!exporter->language->is_typed) {
        EMIT(exporter, "given = %s\nif not is_bool(given) {\n%sread_flag(given, %d, %s, %s)\n}\n",
             given, place ? "given = " : "", number, script_truth(has_default),
             script_truth(is_true_by_default));
        given = "given";
    }
    if (place) {
        EMIT(exporter, "%s = %s\n", place, given);
    }
}

/* Refuses a bad value, and puts a good one in `place` unless that is NULL. */
static void check(Exporter *exporter, int number, const char *given, const char *place) {
    const Input *type = exporter->variables[number].type;
    const bool is_param = number >= exporter->first_param && number < exporter->event;
    const bool has_default = type->has_default && !is_param;
    if (type->type != TYPE_WORD) {
        (type->type == TYPE_BOOL ? check_flag : check_number)(exporter, number, given, has_default,
                                                              place);
        return;
    }
    const char *word = place ? place : "word";
    EMIT(exporter, "%s = %s\nif %s < 0 or %s >= %d { refuse_word(%d, %s) }\n", word,
         convert(exporter, number, given, has_default), word, word, type->words.count, number,
         exporter->language->is_typed ? "\"\"" : given);
}

static const char *const check_locals = "let value = 0.0\nlet word = 0\nlet given: any = false\n";

/* ---- Lists ---- */

static const char *given_field(const Exporter *exporter, int list, int field, const char *row) {
    const ExportVariable *variable = &exporter->variables[list];
    return TEXT(exporter, "field_of(rows_of_%s, %s, %s)", variable->words, row,
                script_native(exporter, exporter->variables[variable->first_field + field].member));
}

static const char *admitted_field(const Exporter *exporter, int list, int field, const char *row) {
    const int number = exporter->variables[list].first_field + field;
    const Input *type = exporter->variables[number].type;
    const char *code =
        convert(exporter, number, given_field(exporter, list, field, row), type->has_default);
    if (type->type != TYPE_NUMBER) {
        return code;
    }
    return TEXT(exporter, "%s(clamp(%s, %s, %s))",
                type->whole && !is_given_as_int(exporter, type) ? "nearest" : "",
                as_float(exporter, type, code), script_number(exporter, type->minimum),
                script_number(exporter, type->maximum));
}

/* Where words are text, a row's are looked up once, into an array that grows as it is written to.
 */
static const char *kept_word(const Exporter *exporter, int number, const char *row) {
    const ExportVariable *field = &exporter->variables[number];
    return field->type->type == TYPE_WORD && !exporter->language->is_typed
               ? TEXT(exporter, "%s[%s]", field->words, row)
               : NULL;
}

const char *field_code(const Exporter *exporter, int list, int field, const char *row) {
    const char *word = kept_word(exporter, exporter->variables[list].first_field + field, row);
    return word ? TEXT(exporter, "int_of(%s)", word) : admitted_field(exporter, list, field, row);
}

static void write_list_check(Exporter *exporter, int list) {
    const ExportVariable *variable = &exporter->variables[list];
    const char *name = variable->words;
    EMIT(exporter, "state rows_of_%s: %s\nfn check_%s() {\n%s", name,
         script_native(exporter, FILL(exporter->language, "kept_list", variable->row_type)), name,
         check_locals);
    EMIT(exporter, "if %s < 0 or %s > MOST_TARGETS { refuse_value(%d, 0) return }\n", name, name,
         list);
    EMIT(exporter, "for row in 0..%s {\nchecked_row = row + 1\n", name);
    EMIT(exporter, "if not is_id(id_of(rows_of_%s, row)) { refuse_value(%d, 0) break }\n", name,
         list);
    for (int field = 0; field < variable->type->field_names.count; field++) {
        const int number = variable->first_field + field;
        check(exporter, number, given_field(exporter, list, field, "row"), NULL);
        if (kept_word(exporter, number, "row")) {
            EMIT(exporter, "%s = word\n", kept_word(exporter, number, "row"));
        }
    }
    EMIT(exporter, "}\nchecked_row = 0\ncheck_ids(%d)\n}\n", list);
    for (int field = 0; field < variable->type->field_names.count; field++) {
        EMIT(exporter, "scratch %s: any[2]\n",
             exporter->variables[variable->first_field + field].words);
    }
}

static void read_list(Exporter *exporter, const ExportVariable *list, const char *given) {
    const char *count =
        list->count_member ? FILL(exporter->language, "world.member", list->count_member) : "";
    EMIT(exporter, "rows_of_%s = %s\n", list->words, given);
    EMIT(exporter,
         "%s = is_list(%s) ? count_of(%s, %s) : %s and is_absent(%s) ? 0 : -1\ncheck_%s()\n",
         list->words, given, given, script_native(exporter, count),
         script_truth(list->type->has_default), given, list->words);
}

/* The runtime knows a list by its number among the inputs. */
static void write_list_lookups(Exporter *exporter) {
    Buffer counts = tool_buffer(), ids = tool_buffer();
    int last = -1;
    for (int input = 0; input < exporter->first_param; input++) {
        last = exporter->variables[input].type->type == TYPE_LIST ? input : last;
    }
    for (int input = 0; input <= last; input++) {
        const ExportVariable *list = &exporter->variables[input];
        const char *test = input < last ? TEXT(exporter, "rows == %d", input) : "true";
        if (list->type->type == TYPE_LIST) {
            buffer_format(&counts, "if %s { return %s }\n", test, list->words);
            buffer_format(&ids, "if %s { return id_of(rows_of_%s, row) }\n", test, list->words);
        }
    }
    EMIT(exporter, "fn count_in(rows: int): int {\n%sreturn 0\n}\n",
         buffer_finish(&counts, exporter->arena));
    EMIT(exporter, "fn id_in(rows: int, row: int): text {\n%sreturn \"\"\n}\n",
         buffer_finish(&ids, exporter->arena));
}

/* ---- All of them ---- */

static void declare_variables(Exporter *exporter) {
    EMIT(exporter,
         "// The inputs and params that tables point to.\nstate numbers: num[%d]\nstate flags: "
         "bool[%d]\n",
         exporter->slot_counts[0], exporter->slot_counts[1]);
    for (int number = 0; number < exporter->event; number++) {
        const ExportVariable *variable = &exporter->variables[number];
        if (variable->slot) {
            EMIT(exporter, "const %s = %d\n", slot_name(exporter, variable), variable->slot - 1);
        } else {
            EMIT(exporter, "state %s: %s\n", variable->words, variable_script_type(variable->type));
        }
        if (variable->type->type == TYPE_LIST) {
            write_list_check(exporter, number);
        }
    }
}

static void write_reader(Exporter *exporter) {
    EMIT(exporter, "inline read_world {\n%s", check_locals);
    for (int number = 0; number < exporter->event; number++) {
        const ExportVariable *variable = &exporter->variables[number];
        const char *given =
            TEXT(exporter, "%s%s)", number < exporter->first_param ? "input_of(world, " : "param(",
                 script_native(exporter, variable->member));
        if (variable->type->type == TYPE_LIST) {
            read_list(exporter, variable, given);
        } else {
            check(exporter, number, given, variable_code(exporter, number));
        }
    }
    EMIT(exporter, "}\n");
}

static void write_param_setter(Exporter *exporter) {
    EMIT(exporter, "fn set_params(first: int) {\n");
    for (int number = exporter->first_param; number < exporter->event; number++) {
        const Input *type = exporter->variables[number].type;
        EMIT(exporter, "set_param(%s, %s(PARAM_VALUES[first + %d])%s)\n",
             script_native(exporter, exporter->variables[number].member),
             is_given_as_int(exporter, type) ? "whole" : "", number - exporter->first_param,
             type->type == TYPE_BOOL ? " != 0" : "");
    }
    EMIT(exporter, "}\n");
}

static void put_member(Exporter *exporter, const char *function, const char *key, int number,
                       const Input *type, const char *code) {
    EMIT(exporter, "%s(%s, %d, %s%s)\n", function, script_text(exporter, key), number, code,
         type->type == TYPE_BOOL ? " ? 1 : 0" : "");
}

static void put_list(Exporter *exporter, int list) {
    const ExportVariable *variable = &exporter->variables[list];
    EMIT(exporter, "put_key(%s)\nput_item(\"[\")\nfor row in 0..%s {\n",
         script_text(exporter, variable->name), variable->words);
    EMIT(exporter, "put_item(\"{\")\nput_key(\"id\")\nput_text(id_of(rows_of_%s, row))\n",
         variable->words);
    for (int field = 0; field < variable->type->field_names.count; field++) {
        const Input *type = &variable->type->fields[field];
        put_member(exporter, "put_member", type->name, variable->first_field + field, type,
                   admitted_field(exporter, list, field, "row"));
    }
    EMIT(exporter, "put_closer(\"}\")\n}\nput_closer(\"]\")\n");
}

static void write_logger(Exporter *exporter) {
    EMIT(exporter, "fn put_world() {\n");
    for (int param = 0; param < exporter->model->param_names.count; param++) {
        const int number = exporter->first_param + param;
        put_member(exporter, "put_param", log_param_key(exporter->model, param, exporter->arena),
                   param, exporter->variables[number].type, variable_code(exporter, number));
    }
    for (int input = 0; input < exporter->first_param; input++) {
        const Input *type = exporter->variables[input].type;
        if (type->type == TYPE_LIST) {
            put_list(exporter, input);
        } else {
            put_member(exporter, "put_member", type->name, input, type,
                       variable_code(exporter, input));
        }
    }
    EMIT(exporter, "}\n");
}

void world_write(Exporter *exporter) {
    declare_variables(exporter);
    write_list_lookups(exporter);
    write_reader(exporter);
    write_param_setter(exporter);
    write_logger(exporter);
}
