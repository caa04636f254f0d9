#include "cli/files.h"
#include "export/export.h"
#include "model/keys.h"
#include "platform/path.h"

enum { OPTION_CHECK, OPTION_NAME };

static const CommandOption options[] = {
    [OPTION_CHECK] = {"check", NULL, "write nothing, and fail if the file of -o is out of date"},
    [OPTION_NAME] = {"name", "NAME", "what the types are named after, in place of the model"},
};

/* A "$schema" is a path from the model's own folder, so it is left out. */
static void write_model(const Model *model, const Output *output) {
    JsonWriter writer = output_begin_json(output, 1);
    json_write_text(&writer, "note", EXPORT_MARK);
    JSON_EACH(member, model->json) {
        if (!name_is(member->key, "note") && !name_is(member->key, model_keys[KEY_SCHEMA])) {
            json_write_fitted(member, &writer, member->key);
        }
    }
    output_end_json(&writer);
}

/* A checkout may have changed the line ends, or an editor added a byte order mark. */
static bool has_same_lines(Span old, Span fresh) {
    old = span_skip_byte_order_mark(old);
    size_t matched = 0;
    for (size_t index = 0; index < old.length; index++) {
        if (old.start[index] != '\r' &&
            (matched == fresh.length || old.start[index] != fresh.start[matched++])) {
            return false;
        }
    }
    return matched == fresh.length;
}

static ExitStatus check_export(Invocation *invocation, Span old) {
    Buffer *fresh = invocation->output.text;
    const char *path = invocation->output_path;
    const bool is_current = has_same_lines(old, (Span){fresh->bytes, fresh->length});
    fresh->length = 0;
    invocation->output_path = NULL;
    if (!is_current) {
        invocation_notice(invocation, "%s is %s; export it again without --check", path,
                          path_exists(path) ? "out of date" : "missing");
    }
    return is_current ? EXIT_FINE : EXIT_FINDING;
}

/* Source code without the mark is somebody's own. */
static void protect_output(Invocation *invocation, const Source *old) {
    if (strstr(old->text.start, EXPORT_MARK) || invocation->diagnostics->count > 0) {
        return;
    }
    case_output_protect(invocation);
    if (invocation->output.format->kind == FORMAT_SOURCE && invocation->diagnostics->count == 0) {
        invocation_refuse(invocation,
                          "%s is not an earlier export, so it was not replaced; delete it, or "
                          "choose another name",
                          invocation->output_path);
    }
}

static bool write_export(Invocation *invocation, const npcwhy_model *model) {
    const Output *output = &invocation->output;
    const ExportOptions request = {output->format->name, invocation->values[OPTION_NAME],
                                   EXPORT_SHAPE_BEST};
    if (output->format->kind == FORMAT_SOURCE) {
        return export_model(model, &request, output->text, invocation->diagnostics);
    }
    write_model(&model->model, output);
    return true;
}

static ExitStatus run(Invocation *invocation) {
    const char *path = invocation->output_path;
    const bool checks = invocation->values[OPTION_CHECK] != NULL;
    if (checks && !path) {
        return invocation_refuse(invocation, "--check needs the file to compare: -o FILE");
    }
    if (invocation->values[OPTION_NAME] && invocation->output.format->kind != FORMAT_SOURCE) {
        return invocation_refuse(invocation, "--name is for source code, not for JSON");
    }
    const npcwhy_model *model = load_model(invocation, invocation->operands[0]);
    invocation_protect_models(invocation);
    const Source *old = path && path_has_content(path)
                            ? file_read(path, invocation->arena, invocation->diagnostics)
                            : NULL;
    if (old && !checks) {
        protect_output(invocation, old);
    }
    if (!model || invocation->diagnostics->count > 0 || !write_export(invocation, model)) {
        return EXIT_BAD_INPUT;
    }
    return checks ? check_export(invocation, old ? old->text : span_of("")) : EXIT_FINE;
}

const Command export_command = {
    .name = "export",
    .summary = "Write a model as one file: source code for a game, or merged JSON",
    .usage = "MODEL",
    .help = "The extension of -o, or --format, chooses C# (cs), GDScript (gd), JavaScript\n"
            "(mjs), Lua (lua) or C (h): one file with no dependencies, which decides exactly\n"
            "as the model does. See npcwhy-export(7). JSON is the model with its bases merged\n"
            "and its templates expanded. -o replaces an earlier export, but no other file.\n"
            "Exit status: 1 if --check finds the file missing or out of date.\n",
    .example = "npcwhy export cases/robot -o RobotBrain.cs --name robot\n"
               "npcwhy export cases/robot -o robot.mjs\n"
               "npcwhy export cases/robot -o robot.mjs --check\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .option_count = COUNT_OF(options),
    .takes = TAKES_OUTPUT,
    .merges_output = true,
    .formats = FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_SOURCE),
    .run = run,
};
