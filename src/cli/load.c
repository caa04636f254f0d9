/* What a command's operands name, with the common options applied. */
#include "cli/files.h"
#include "platform/path.h"
#include "render/case.h"
#include "scenario/project.h"

const npcwhy_model *load_model(Invocation *invocation, const char *path) {
    return models_load(invocation->models, models_file_of(path, invocation->arena),
                       invocation->diagnostics);
}

Case *load_blank_case(Invocation *invocation, const char *model_path) {
    const npcwhy_model *model = load_model(invocation, model_path);
    Case *subject = ARENA_NEW(invocation->arena, Case, 1);
    const bool made = model && case_from_overrides(subject, model, &invocation->overrides,
                                                   invocation->arena, invocation->diagnostics);
    return made ? subject : NULL;
}

Overrides case_overrides(const Invocation *invocation) {
    Overrides overrides = invocation->overrides;
    overrides.only = invocation->case_name;
    return overrides;
}

/* The first case is kept; the others are only counted. */
Auditions load_auditions(Invocation *invocation, const char *const *paths, int count,
                         const Overrides *overrides) {
    Arena *arena = invocation->arena;
    Diagnostics *diagnostics = invocation->diagnostics;
    const Paths files = find_case_files(paths, count, arena, diagnostics);
    invocation_protect(invocation, files.items, files.count);
    Auditions auditions = {0};
    for (int file = 0; file < files.count; file++) {
        Cases cases = {0};
        case_file_load(&cases, files.items[file], overrides, invocation->models, arena,
                       diagnostics);
        for (int index = 0; index < cases.count; index++) {
            auditions_add(&auditions, &cases.items[index], file_display_name(files.items[file]),
                          arena, diagnostics);
        }
    }
    if (auditions.count == 0 && diagnostics->count == 0) {
        invocation_refuse(invocation, "found no cases%s", advise_on_no_cases(paths, count));
    }
    for (int index = 1; index < auditions.count && diagnostics->count == 0; index++) {
        const npcwhy_model *first = auditions.items->subject.model,
                           *own = auditions.items[index].subject.model;
        if (own != first) {
            invocation_refuse(
                invocation,
                "these cases are for more than one model, such as %s and %s: name those of one",
                first->model.source.name, own->model.source.name);
        }
    }
    return diagnostics->count == 0 ? auditions : (Auditions){0};
}

Case *load_one_case(Invocation *invocation, const char *path) {
    Arena *arena = invocation->arena;
    Diagnostics *diagnostics = invocation->diagnostics;
    const Overrides overrides = case_overrides(invocation);
    const Source *source = file_read(path, arena, diagnostics);
    if (!source) {
        return NULL;
    }
    const int errors = diagnostics->count;
    CaseReader *reader =
        case_reader_open(source, &overrides, invocation->models, arena, diagnostics);
    const Case *first = case_reader_next(reader);
    Case *subject = ARENA_NEW(arena, Case, 1);
    int count = 0;
    if (first) {
        *subject = case_copy(first, arena);
        case_reader_stop_keeping(reader);
        for (count = 1; case_reader_next(reader); count++) {
        }
    }
    case_reader_close(reader);
    if (count > 1 && diagnostics->count == errors) {
        invocation_refuse(invocation, "%s has %d cases; pick one, as in --case \"%s\"",
                          file_display_name(path), count, subject->name);
    }
    return diagnostics->count == errors ? subject : NULL;
}

const char *model_path_for_output(Invocation *invocation, const npcwhy_model *model) {
    const char *path = model->model.source.name;
    if (strcmp(path, file_display_name("-")) == 0) {
        return NULL;
    }
    const char *folder =
        invocation->output_path ? path_folder(invocation->arena, invocation->output_path) : ".";
    return path_relative(invocation->arena, folder, path);
}

void run_suite(Suite suite, Invocation *invocation) {
    Arena arena = tool_arena();
    const Paths paths = follow_bases(suite.paths, suite.path_count, &arena);
    suite.paths = paths.items;
    suite.path_count = paths.count;
    suite.overrides = &invocation->overrides;
    suite.models = invocation->models;
    suite.progress = invocation->progress;
    suite.diagnostics = invocation->diagnostics;
    suite.write_section = render_section;
    suite_run(&suite);
    arena_release(&arena);
}

const Variable *find_set_variables(Invocation *invocation, const Case *subject) {
    const Overrides *overrides = &invocation->overrides;
    Variable *variables = ARENA_NEW(invocation->arena, Variable, overrides->assignment_count);
    for (int index = 0; index < overrides->assignment_count; index++) {
        const char *assignment = overrides->assignments[index];
        variable_find(subject, assignment_name(&subject->model->model, assignment), (Place){0},
                      &variables[index], invocation->diagnostics);
    }
    return variables;
}

/* Standard output may be saved in any folder, from which a relative path would lead astray. A case
 * file finds the nearest model.json by itself. */
const char *saved_model_path(Invocation *invocation, const npcwhy_model *model) {
    const char *path = model->model.source.name;
    if (!invocation->output_path && path_is_absolute(path)) {
        return path;
    }
    if (!invocation->output_path && strcmp(path_last_part(path), "model.json") == 0) {
        return NULL;
    }
    return model_path_for_output(invocation, model);
}
