#include "export/exporter.h"

#include "model/log_keys.h"
#include "platform/embed.h"
#include "platform/path.h"

EMBED(numbers_script, "src/export/runtime/numbers.script");
EMBED(text_script, "src/export/runtime/text.script");
EMBED(inputs_script, "src/export/runtime/inputs.script");
EMBED(choices_script, "src/export/runtime/choices.script");
EMBED(saves_script, "src/export/runtime/saves.script");
EMBED(brain_script, "src/export/runtime/brain.script");

const char *script_number(const Exporter *exporter, double number) {
    if (!isfinite(number)) {
        return isnan(number) ? "NAN" : number > 0 ? "INF" : "-INF";
    }
    const NumberText shortest = number_shortest(number);
    return TEXT(exporter, "%s%s", shortest.text, strpbrk(shortest.text, ".e") ? "" : ".0");
}

const char *own_name(Exporter *exporter, const char *stem, const char *text) {
    const char *words = words_of(text, FOREIGN_DROPPED, exporter->arena);
    const char *wanted = TEXT(exporter, "%s%s%s", stem, *words && *stem ? "_" : "", words);
    const char *name = wanted;
    if (!*wanted || names_find(&exporter->own_names, span_of(name)) >= 0) {
        int number = 2;
        /* Counting on from the table's size keeps many namesakes from taking quadratic time. */
        do {
            name = TEXT(exporter, "%s%s%d", wanted, *wanted ? "_" : "", number);
            number = number < 9 ? number + 1 : number + 1 + exporter->own_names.count;
        } while (names_find(&exporter->own_names, span_of(name)) >= 0);
    }
    names_add(&exporter->own_names, exporter->arena, name);
    return name;
}

static bool refuse_plans(const Model *model, Diagnostics *diagnostics) {
    for (int index = 0; index < model->node_count; index++) {
        const Node *node = &model->nodes[index];
        if (node->choose == CHOOSE_PLAN) {
            report(diagnostics, node->place,
                   "\"%s\" is a plan, and the planner cannot be exported as source code; run this "
                   "model with the C library, npcwhy(3)",
                   node->name);
            return true;
        }
    }
    return false;
}

static void name_the_file(Language *language, const Model *model, const char *name) {
    Arena *arena = language->arena;
    const char *words = words_of(name ? name : model->name, FOREIGN_DROPPED, arena);
    if (!*words || is_digit(*words)) {
        words = arena_format(arena, "npc%s%s", *words ? "_" : "", words);
    }
    language_define(language, "prefix", words);
    language_define(language, "PREFIX", words_in_style(words, "upper", arena));
    const size_t length = strlen(words), suffix = strlen("_brain");
    const bool has_suffix = length > suffix && strcmp(words + length - suffix, "_brain") == 0;
    language_define(
        language, "Name",
        words_in_style(arena_copy_text(arena, words, has_suffix ? length - suffix : length),
                       "pascal", arena));
    language_define(language, "model", comment_text(model->name, arena));
    language_define(language, "file", comment_text(path_last_part(model->source.name), arena));
    language_define(language, "version", NPCWHY_VERSION);
    language_define(language, "mark", EXPORT_MARK);
}

static const char *const runtime[] = {numbers_script, text_script,  inputs_script,
                                      choices_script, saves_script, brain_script};
enum { RUNTIME_BEFORE_MODEL = 4 };

/* So that nothing is named as the runtime names something, whatever the model calls it. */
static void reserve_runtime_names(Exporter *exporter) {
    for (int index = 0; index < COUNT_OF(runtime); index++) {
        for (const ScriptToken *token = script_scan(runtime[index], exporter->arena);
             token->kind != SCRIPT_END; token++) {
            if (token->kind == SCRIPT_NAME &&
                names_find(&exporter->own_names, span_of(token->text)) < 0) {
                names_add(&exporter->own_names, exporter->arena, token->text);
            }
        }
    }
}

/* The script of the model alone. */
static Buffer write_script(const npcwhy_model *compiled, Language *language, ExportShape shape) {
    Exporter exporter = {compiled,
                         &compiled->model,
                         &compiled->layout,
                         language,
                         language->arena,
                         .inspects = shape == EXPORT_SHAPE_INSPECTED,
                         .script = tool_buffer(),
                         .type_names.exact = true};
    reserve_runtime_names(&exporter);
    interface_describe(&exporter);
    facts_lay_out_memory(&exporter);
    facts_write(&exporter);
    decision_write(&exporter, shape == EXPORT_SHAPE_VARIANTS);
    world_write(&exporter);
    return exporter.script;
}

/* Variants spare a decision the questions about every action that is not running, at the price of a
 * longer file. Beside the loops over a list of targets, those questions cost little. */
static Buffer write_best_script(const npcwhy_model *compiled, Language *language,
                                ExportShape shape) {
    Buffer script = write_script(compiled, language, shape);
    if (shape != EXPORT_SHAPE_BEST) {
        return script;
    }
    Buffer variants = write_script(compiled, language, EXPORT_SHAPE_VARIANTS);
    const size_t most_growth = log_has_target(&compiled->model) ? 1 : 3;
    const bool is_worth_it = variants.length <= most_growth * script.length;
    buffer_release(is_worth_it ? &script : &variants);
    return is_worth_it ? variants : script;
}

bool export_model(const npcwhy_model *model, const ExportOptions *options, Buffer *output,
                  Diagnostics *diagnostics) {
    if (refuse_plans(&model->model, diagnostics)) {
        return false;
    }
    Arena arena = tool_arena();
    Language language = language_load(options->format, &arena);
    name_the_file(&language, &model->model, options->name);
    Buffer own = write_best_script(model, &language, options->shape);
    Buffer script = tool_buffer();
    BUFFER_JOIN(&script, language_find(&language, "script"), "\n");
    for (int index = 0; index < COUNT_OF(runtime); index++) {
        BUFFER_JOIN(&script, index == RUNTIME_BEFORE_MODEL ? buffer_string(&own) : "",
                    runtime[index]);
    }
    const char *fault = script_translate(buffer_string(&script), &language, output);
    if (fault) {
        report(diagnostics, (Place){0}, "internal error in export: %s", fault);
    }
    buffer_release(&own);
    buffer_release(&script);
    arena_release(&arena);
    return !fault;
}
