/* Finds model files, and loads each once, with its bases. */
#include "scenario/case_file.h"

#include "platform/file.h"
#include "platform/path.h"

struct LoadedModel {
    npcwhy_model *model; /* NULL if it is broken */
    npcwhy_world *world;
    Names files;        /* its own and its bases, resolved */
    const char **paths; /* for each of those, as messages have it */
    bool was_asked_for;
};

Models models_make(void) {
    return (Models){.arena = tool_arena(), .paths.exact = true, .bases.exact = true};
}

void models_release(Models *models) {
    for (int index = 0; index < models->count; index++) {
        npcwhy_world_free(models->loaded[index]->world);
        npcwhy_model_free(models->loaded[index]->model);
    }
    arena_release(&models->arena);
    *models = models_make();
}

static LoadedModel *find(const Models *models, const char *path) {
    const int number = names_find(&models->paths, span_of(path));
    return number < 0 ? NULL : models->by_path[number];
}

static void remember(Models *models, const char *path, LoadedModel *loaded) {
    if (!find(models, path)) {
        int count = models->paths.count;
        *TOOL_PUSH(&models->arena, models->by_path, count) = loaded;
        names_add(&models->paths, &models->arena, arena_text(&models->arena, path));
    }
}

void models_adopt(Models *models, Models *other) {
    for (int index = 0; index < other->count; index++) {
        *TOOL_PUSH(&models->arena, models->loaded, models->count) = other->loaded[index];
    }
    for (int index = 0; index < other->paths.count; index++) {
        remember(models, other->paths.names[index], other->by_path[index]);
    }
    for (int index = 0; index < other->bases.count; index++) {
        if (names_find(&models->bases, span_of(other->bases.names[index])) < 0) {
            names_add(&models->bases, &models->arena, other->bases.names[index]);
        }
    }
    arena_adopt(&models->arena, &other->arena);
    *other = models_make();
}

typedef struct {
    Models *models;
    LoadedModel *loaded;
    Arena texts;
} BaseFinder;

/* The plain path reads best, but through a link to a folder its ".." may lead elsewhere. */
static const char *identify_file(void *context, const char *path, const char *plain) {
    BaseFinder *finder = context;
    LoadedModel *loaded = finder->loaded;
    Arena *arena = &finder->models->arena;
    const char *resolved = path_resolve(arena, arena_text(arena, path));
    int number = names_find(&loaded->files, span_of(resolved));
    if (number < 0) {
        const bool is_right = path_equals(path_resolve(arena, plain), resolved);
        int count = loaded->files.count;
        *TOOL_PUSH(arena, loaded->paths, count) =
            is_right ? arena_text(arena, plain) : path_relative(arena, ".", resolved);
        number = names_add(&loaded->files, arena, resolved);
    }
    return loaded->paths[number];
}

static const Source *draft_of(const Models *models, const char *path) {
    for (int index = 0; index < models->draft_count; index++) {
        if (path_is_same_file(models->drafts[index].name, path)) {
            return &models->drafts[index];
        }
    }
    return NULL;
}

static const char *read_base(void *context, const char *path, Span *text) {
    BaseFinder *finder = context;
    if (names_find(&finder->models->bases, span_of(path)) < 0) {
        names_add(&finder->models->bases, &finder->models->arena, path);
    }
    const Source *draft = draft_of(finder->models, path);
    if (draft) {
        *text = draft->text;
        return NULL;
    }
    arena_reset(&finder->texts);
    return file_read_regular(path, &finder->texts, text);
}

static LoadedModel *load(Models *models, const char *path, Diagnostics *diagnostics) {
    LoadedModel *loaded = ARENA_NEW(&models->arena, LoadedModel, 1);
    loaded->files.exact = true;
    BaseFinder finder = {models, loaded, tool_arena()};
    const BaseReader reader = {read_base, identify_file, &finder};
    const Source *draft = draft_of(models, path);
    const Source *source = draft ? draft : file_read(path, &models->arena, diagnostics);
    identify_file(&finder, path, path);
    if (source) {
        loaded->model = compiled_model_create_with(source, &reader, tool_allocator, diagnostics);
    }
    arena_release(&finder.texts);
    *TOOL_PUSH(&models->arena, models->loaded, models->count) = loaded;
    return loaded;
}

void models_note_bases(Models *models, const char *path) {
    Arena arena = tool_arena();
    BaseFinder finder = {models, &(LoadedModel){.files.exact = true}, tool_arena()};
    Source source = {.name = path};
    if (!file_read_regular(path, &arena, &source.text) &&
        text_contains_any_case(source.text.start, "extends")) {
        model_files_read(&source, &(BaseReader){read_base, identify_file, &finder}, &arena,
                         &(Diagnostics){.arena = &arena});
    }
    arena_release(&finder.texts);
    arena_release(&arena);
}

bool models_extend(const Models *models, const char *path) {
    for (int index = 0; index < models->bases.count; index++) {
        if (path_is_same_file(models->bases.names[index], path)) {
            return true;
        }
    }
    return false;
}

bool models_asked_for(Models *models, Paths files) {
    bool found = false;
    for (int index = 0; index < models->count; index++) {
        LoadedModel *loaded = models->loaded[index];
        for (int file = 0; loaded->was_asked_for && file < files.count; file++) {
            found |= names_find(&loaded->files, span_of(files.items[file])) >= 0;
        }
        loaded->was_asked_for = false;
    }
    return found;
}

const npcwhy_model *models_load(Models *models, const char *path, Diagnostics *diagnostics) {
    const int errors = diagnostics->count;
    LoadedModel *loaded = find(models, path);
    if (!loaded) {
        const char *resolved = path_resolve(&models->arena, path);
        loaded = find(models, resolved);
        loaded = loaded ? loaded : load(models, path, diagnostics);
        remember(models, path, loaded);
        remember(models, resolved, loaded);
    }
    loaded->was_asked_for = true;
    if (!loaded->model && diagnostics->count == errors) {
        const Source source = {.name = file_display_name(path)};
        report(diagnostics, (Place){&source, NO_OFFSET}, "this model has the errors shown above");
    }
    return loaded->model;
}

const char *models_file_of(const char *path, Arena *arena) {
    return path_is_folder(path) ? path_join(arena, path, "model.json") : path;
}

static const char *folder_above(const char *folder, Arena *arena) {
    const char *name = path_last_part(folder);
    const bool named = strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    return named ? path_folder(arena, folder) : path_join(arena, folder, "..");
}

const char *models_find_nearest(const Models *models, const char *folder, Arena *arena) {
    for (;;) {
        const char *path = path_join(arena, folder, "model.json");
        if (find(models, path) || path_exists(path)) {
            return path;
        }
        const char *resolved = path_resolve(arena, folder);
        if (!path_is_absolute(resolved) || path_is_outermost(resolved)) {
            return NULL;
        }
        folder = folder_above(folder, arena);
    }
}

npcwhy_world *models_world(Models *models, const npcwhy_model *model) {
    for (int index = models->count - 1; index >= 0; index--) {
        LoadedModel *loaded = models->loaded[index];
        if (loaded->model == model) {
            loaded->world = loaded->world ? loaded->world : npcwhy_world_create(model);
            return loaded->world;
        }
    }
    return NULL;
}
