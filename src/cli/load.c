#include "cli/load.h"

#include "cli/walk.h"
#include "scenario/path.h"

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

Cases load_cases(Invocation *invocation, const char *path) {
    Cases cases = {0};
    Overrides overrides = invocation->overrides;
    overrides.only = invocation->case_name;
    case_file_load(&cases, path, &overrides, invocation->models, invocation->arena,
                   invocation->diagnostics);
    return cases;
}

Case *load_one_case(Invocation *invocation, const char *path) {
    const Cases cases = load_cases(invocation, path);
    if (cases.count > 1) {
        invocation_refuse(invocation, "%s has %d cases; pick one, as in --case \"%s\"",
                          file_display_name(path), cases.count, cases.items[0].name);
    }
    if (cases.count != 1) {
        return NULL;
    }
    cases.items[0] = case_copy(&cases.items[0], invocation->arena);
    return &cases.items[0];
}

Cases load_all_cases(Invocation *invocation, const char *const *paths, int count) {
    const int errors = invocation->diagnostics->count;
    const Paths files = find_case_files(paths, count, invocation->arena, invocation->diagnostics);
    Cases cases = {0};
    for (int index = 0; index < files.count; index++) {
        case_file_load(&cases, files.items[index], &invocation->overrides, invocation->models,
                       invocation->arena, invocation->diagnostics);
    }
    if (files.count == 0 && invocation->diagnostics->count == errors) {
        invocation_refuse(invocation, "found no case files%s", advise_on_no_cases(paths, count));
    }
    return invocation->diagnostics->count == errors ? cases : (Cases){0};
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
