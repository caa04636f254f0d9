#include "scenario/project.h"

#include "model/keys.h"
#include "platform/file.h"
#include "platform/path.h"
#include "scenario/case_reader.h"

#include <errno.h>

bool is_model_path(const char *path) {
    return name_is(path_last_part(path), "model.json") || path_ends_with(path, ".model.json") ||
           path_ends_with(path, ".base.json");
}

bool is_case_path(const char *path) {
    return path_ends_with(path, ".csv") || (path_ends_with(path, ".json") && !is_model_path(path));
}

const char *case_folder_of(const char *path, Arena *arena) {
    const char *inner = path_join(arena, path, "cases");
    const bool inside =
        strstr(path_key(arena, arena_format(arena, "/%s/", path)), path_key(arena, "/cases/"));
    return !inside && path_is_folder(inner) ? inner : path;
}

static void add_path(Paths *paths, const char *path, Arena *arena) {
    *TOOL_PUSH(arena, paths->items, paths->count) = path;
}

/* The nearest `cases` that holds the file or lies beside a folder above it; or else the working
 * folder's; or else NULL. */
static const char *project_of(const char *path, Arena *arena) {
    const char *working = path_resolve(arena, ".");
    for (const char *folder = path_absolute(arena, path); !path_is_outermost(folder);) {
        folder = path_folder(arena, folder);
        const char *cases = path_join(arena, folder, "cases");
        if (path_is_folder(cases)) {
            return path_is_absolute(path) ? cases : path_between(arena, working, cases);
        }
    }
    return path_is_folder("cases") ? "cases" : NULL;
}

/* ---- Telling a base from a case file ---- */

/* Keys are not looked for in a larger file, which would then be read twice. */
enum { LARGEST_INSPECTED = 1 << 20 };

typedef enum { LOOKS_UNCLEAR, LOOKS_LIKE_CASES, LOOKS_LIKE_MODEL } Looks;

static bool is_model_key(Span key) {
    return name_index(model_keys + KEY_NAME, KEY_COUNT - KEY_NAME, key) >= 0;
}

static bool is_case_key(Span key) {
    return name_index(case_keys, CASE_KEY_COUNT, key) >= 0;
}

/* Ends the scan at the first sign of a case file, and reports nothing. */
static bool guard_against_cases(const JsonTrail *trail, Place place, Diagnostics *diagnostics) {
    (void)place;
    (void)diagnostics;
    const bool is_at_top = trail->parent && !trail->parent->parent;
    return !is_at_top || !is_case_key(trail->key) || is_model_key(trail->key);
}

static Looks looks_of_tree(const Json *json) {
    bool has_model_key = false;
    bool has_other_key = false;
    JSON_EACH(member, json->kind == JSON_OBJECT ? json : NULL) {
        const Span key = span_of(member->key);
        if (is_case_key(key) && !is_model_key(key)) {
            return LOOKS_LIKE_CASES;
        }
        has_model_key |= is_model_key(key) && !is_case_key(key);
        has_other_key |= !is_model_key(key) && !name_is(member->key, "note");
    }
    return has_model_key && !has_other_key ? LOOKS_LIKE_MODEL : LOOKS_UNCLEAR;
}

/* `source` is the file's text, or NULL if that has not been read. */
static Looks looks_of(const char *path, const Source *source) {
    if (is_model_path(path)) {
        return LOOKS_LIKE_MODEL;
    }
    if (path_ends_with(path, ".csv")) {
        return LOOKS_LIKE_CASES;
    }
    if (!path_ends_with(path, ".json") ||
        (source ? source->text.length : path_size(path)) > LARGEST_INSPECTED) {
        return LOOKS_UNCLEAR;
    }
    Arena arena = tool_arena();
    Source read = {.name = path};
    Looks looks = LOOKS_UNCLEAR;
    if (source || !file_read_regular(path, &arena, &read.text)) {
        Diagnostics faults = {.arena = &arena};
        const Json *json = json_parse_guarded(source ? source : &read, JSON_LENIENT,
                                              guard_against_cases, &arena, &faults);
        if (faults.count == 0) {
            looks = json ? looks_of_tree(json) : LOOKS_LIKE_CASES;
        }
    }
    arena_release(&arena);
    return looks;
}

Survey survey_make(void) {
    return (Survey){models_make(), .projects.exact = true};
}

void survey_release(Survey *survey) {
    models_release(&survey->models);
}

bool survey_finds_model(Survey *survey, const char *path, const Source *source) {
    const Looks looks = looks_of(path, source);
    if (looks != LOOKS_UNCLEAR || !path_is_regular_file(path)) {
        return looks == LOOKS_LIKE_MODEL;
    }
    Arena *arena = &survey->models.arena;
    const char *project = project_of(path, arena);
    if (project && names_find(&survey->projects, span_of(project)) < 0) {
        names_add(&survey->projects, arena, project);
        Paths files = {0};
        walk_folder(&files, project, is_model_path, true, arena, &(Diagnostics){.arena = arena});
        for (int index = 0; index < files.count; index++) {
            models_note_bases(&survey->models, files.items[index]);
        }
    }
    return models_extend(&survey->models, path);
}

bool is_model_file(const char *path) {
    Survey survey = survey_make();
    const bool is_model = survey_finds_model(&survey, path, NULL);
    survey_release(&survey);
    return is_model;
}

static Paths without_models(Paths paths) {
    Survey survey = survey_make();
    Paths kept = {paths.items, 0};
    for (int index = 0; index < paths.count; index++) {
        if (!survey_finds_model(&survey, paths.items[index], NULL)) {
            kept.items[kept.count++] = paths.items[index];
        }
    }
    survey_release(&survey);
    return kept;
}

/* ---- Finding case files ---- */

static Paths without_repeats(Paths paths, Arena *arena) {
    Paths kept = {0};
    Names seen = {.exact = true};
    for (int index = 0; index < paths.count; index++) {
        const char *absolute = path_key(arena, path_absolute(arena, paths.items[index]));
        if (names_find(&seen, span_of(absolute)) < 0) {
            names_add(&seen, arena, absolute);
            add_path(&kept, paths.items[index], arena);
        }
    }
    return kept;
}

Paths find_possible_case_files(const char *const *paths, int count, Arena *arena,
                               Diagnostics *diagnostics) {
    Paths found = {0};
    if (count == 0 && !path_is_folder("cases")) {
        report(diagnostics, (Place){0},
               "npcwhy: there is no folder named cases here; name the cases to use (. is this "
               "folder), or start a project with npcwhy init");
    } else if (count == 0) {
        walk_folder(&found, "cases", is_case_path, true, arena, diagnostics);
    }
    for (int index = 0; index < count; index++) {
        const char *path = paths[index];
        if (path_is_folder(path)) {
            walk_folder(&found, case_folder_of(path, arena), is_case_path, true, arena,
                        diagnostics);
        } else if (strcmp(path, "-") != 0 && !path_exists(path)) {
            report_file_error(diagnostics, path, "read", errno);
        } else {
            add_path(&found, path, arena);
        }
    }
    return count > 1 ? without_repeats(found, arena) : found;
}

Paths find_case_files(const char *const *paths, int count, Arena *arena, Diagnostics *diagnostics) {
    return without_models(find_possible_case_files(paths, count, arena, diagnostics));
}

static bool is_json_path(const char *path) {
    return path_ends_with(path, ".json");
}

static bool holds_cases(const char *folder, Arena *arena) {
    Paths files = {0};
    walk_folder(&files, case_folder_of(folder, arena), is_case_path, true, arena,
                &(Diagnostics){.arena = arena});
    for (int index = 0; index < files.count; index++) {
        if (!is_model_file(files.items[index])) {
            return true;
        }
    }
    return false;
}

/* The models and bases that an operand stands for, resolved. */
static Paths find_model_files(const char *path, Arena *arena) {
    Paths files = {0};
    Diagnostics ignored = {.arena = arena};
    if (!path_is_folder(path)) {
        add_path(&files, path, arena);
    } else if (!holds_cases(path, arena)) {
        walk_folder(&files, path, is_json_path, true, arena, &ignored);
    }
    Paths models = {0};
    for (int index = 0; index < files.count; index++) {
        if (path_exists(files.items[index]) && is_model_file(files.items[index])) {
            add_path(&models, path_resolve(arena, files.items[index]), arena);
        }
    }
    return models;
}

/* A file with errors still counts, since the base may be their cause. */
static bool rests_on(const char *case_path, Paths bases, Models *models) {
    Arena arena = tool_arena();
    Diagnostics ignored = {.arena = &arena};
    const Source *source = file_read(case_path, &arena, &ignored);
    if (source) {
        CaseReader *reader = case_reader_open(source, NULL, models, NULL, &ignored);
        while (case_reader_next(reader)) {
        }
        case_reader_close(reader);
    }
    arena_release(&arena);
    return models_asked_for(models, bases);
}

/* None unless some model extends one of `bases`. A case may name any model, so each is read. */
static Paths find_dependents(const char *operand, Paths bases, Arena *arena) {
    const char *nearest = project_of(operand, arena);
    const char *projects[] = {nearest ? nearest : ".", "cases"};
    const Paths files = find_case_files(projects, 1 + path_is_folder("cases"), arena,
                                        &(Diagnostics){.arena = arena});
    Models models = models_make();
    Paths dependents = {0};
    for (int index = 0; index < files.count; index++) {
        if (rests_on(files.items[index], bases, &models)) {
            add_path(&dependents, files.items[index], arena);
        }
    }
    bool is_extended = false;
    for (int index = 0; index < bases.count; index++) {
        is_extended |= models_extend(&models, bases.items[index]);
    }
    models_release(&models);
    return is_extended ? dependents : (Paths){0};
}

Paths follow_bases(const char *const *paths, int count, Arena *arena) {
    Paths followed = {0};
    for (int index = 0; index < count; index++) {
        const Paths bases = find_model_files(paths[index], arena);
        const Paths files = bases.count > 0 ? find_dependents(paths[index], bases, arena) : bases;
        for (int file = 0; file < files.count; file++) {
            add_path(&followed, files.items[file], arena);
        }
        if (files.count == 0) {
            add_path(&followed, paths[index], arena);
        }
    }
    return followed;
}

Paths find_heirs(const char *path, Arena *arena) {
    const char *project = project_of(path, arena);
    Diagnostics ignored = {.arena = arena};
    Paths files = {0}, heirs = {0};
    walk_folder(&files, project ? project : path_folder(arena, path), is_json_path, true, arena,
                &ignored);
    walk_folder(&files, "cases", is_json_path, true, arena, &ignored);
    files = without_repeats(files, arena);
    for (int index = 0; index < files.count; index++) {
        Models models = models_make();
        models_note_bases(&models, files.items[index]);
        if (models_extend(&models, path)) {
            add_path(&heirs, files.items[index], arena);
        }
        models_release(&models);
    }
    return heirs;
}

const char *advise_on_no_cases(const char *const *paths, int count) {
    return count > 0 && is_model_file(paths[0])
               ? ": a model has none of its own, so name its case files or their folder"
               : "";
}
