/* Runs the files of a suite, and hands on their results in order.
 *
 * Reading a case takes longer than deciding it, and a file can only be read from start to end. So
 * where there are many small files, each thread first tries whole files by itself. A file whose
 * cases all pass needs nothing more. Any other is run again in its turn, so that errors, goldens
 * and progress are only ever the business of the first thread. */
#include "suite/suite.h"

#include "platform/path.h"
#include "platform/threads.h"
#include "suite/file_run.h"

#include <stdatomic.h>

/* Of case files and their goldens together. */
enum { LARGEST_TRIED = 4 << 20, LEAST_IN_ROUND = 256 << 10, MOST_IN_ROUND = 32 << 20 };

typedef struct {
    Suite suite; /* like the real one, but it changes nothing and tells nobody */
    Models models;
    FileRunner runner;
    Arena results;
    FileResult *passed; /* where the file in hand goes */
} Scout;

typedef struct {
    const Suite *suite;
    const GoldenPairs *pairs;
    Scout *scouts; /* for each thread; made for the first round */
    int thread_count;
    FileResult *passed; /* for each file; with no results unless it is known to pass */
    atomic_int next;
    int end; /* of the files of this round */
} Scouting;

static void keep_if_passed(void *context, const FileResult *file) {
    Scout *scout = context;
    bool passes = !file->errors && !file->golden_fault && !file->continues;
    for (int index = 0; passes && index < file->count; index++) {
        passes = case_result_passed(&file->results[index]);
    }
    *scout->passed = passes ? *file : (FileResult){0};
    scout->passed->results = ARENA_NEW(&scout->results, CaseResult, scout->passed->count);
    for (int index = 0; index < scout->passed->count; index++) {
        const CaseResult *result = &file->results[index];
        scout->passed->results[index] =
            (CaseResult){arena_text(&scout->results, result->name), .line = result->line};
    }
}

static void try_files(void *context, int thread) {
    Scouting *scouting = context;
    Scout *scout = &scouting->scouts[thread];
    for (int number = 0; (number = scouting->next++) < scouting->end;) {
        scout->passed = &scouting->passed[number];
        scout->suite.diagnostics = &(Diagnostics){.arena = &scout->results};
        file_runner_run(&scout->runner, scouting->pairs, number, NULL);
    }
}

static void make_scouts(Scouting *scouting, Arena *arena) {
    scouting->scouts = ARENA_NEW(arena, Scout, scouting->thread_count);
    for (Scout *scout = scouting->scouts; scout < scouting->scouts + scouting->thread_count;
         scout++) {
        *scout = (Scout){*scouting->suite, models_make(), .results = tool_arena()};
        scout->suite.see = keep_if_passed;
        scout->suite.context = scout;
        scout->suite.models = &scout->models;
        scout->suite.progress = NULL;
        scout->suite.is_scout = true;
        scout->runner = file_runner_make(&scout->suite, 1);
    }
}

/* The caller watches and protects the models that were read. */
static void release_scouts(const Scouting *scouting) {
    for (int thread = 0; scouting->scouts && thread < scouting->thread_count; thread++) {
        Scout *scout = &scouting->scouts[thread];
        file_runner_release(&scout->runner);
        arena_release(&scout->results);
        models_adopt(scouting->suite->models, &scout->models);
    }
}

/* A pipe can be read only once. */
static bool may_scout(const Suite *suite) {
    const char *model = suite->overrides ? suite->overrides->model : NULL;
    return suite->update == UPDATE_NONE && !suite->see_case && !suite->filter && !suite->only &&
           (!model || path_is_regular_file(model) || path_is_folder(model));
}

/* Tries the small files from `first` on, if there are enough of them to share out. */
static void scout_round(Scouting *scouting, int first, Arena *arena) {
    size_t bytes = 0;
    for (scouting->end = first;
         scouting->end < scouting->pairs->file_count && bytes < MOST_IN_ROUND; scouting->end++) {
        const GoldenPair *pair = &scouting->pairs->files[scouting->end];
        const size_t own = path_size(pair->path) + path_size(pair->golden);
        if (own > LARGEST_TRIED || !path_is_regular_file(pair->path) ||
            !path_is_regular_file(pair->golden)) {
            break;
        }
        bytes += own;
    }
    if (scouting->end - first < scouting->thread_count || bytes < LEAST_IN_ROUND) {
        return;
    }
    if (!scouting->scouts) {
        make_scouts(scouting, arena);
    }
    for (int thread = 0; thread < scouting->thread_count; thread++) {
        arena_reset(&scouting->scouts[thread].results);
    }
    scouting->next = first;
    threads_run(scouting->thread_count, try_files, scouting);
}

/* Takes the models and bases out of the pairs, and gives whether any case file is left. */
static bool run_files(const Suite *suite, const GoldenPairs *pairs, Arena *arena) {
    Survey survey = survey_make();
    FileRunner runner = file_runner_make(suite, threads_count());
    Scouting scouting = {suite, pairs, .thread_count = threads_count(),
                         .passed = ARENA_NEW(arena, FileResult, pairs->file_count)};
    const bool scouts = scouting.thread_count > 1 && may_scout(suite);
    bool has_cases = false;
    for (int number = 0; number < pairs->file_count; number++) {
        if (scouts && number >= scouting.end) {
            progress_show(suite->progress, "testing", number, pairs->file_count);
            scout_round(&scouting, number, arena);
        }
        const FileResult *passed = &scouting.passed[number];
        if (passed->count > 0 && !survey_finds_model(&survey, passed->path, NULL)) {
            suite->see(suite->context, passed);
        } else if (!file_runner_run(&runner, pairs, number, &survey)) {
            pairs->files[number].path = NULL;
        }
        has_cases |= pairs->files[number].path != NULL;
    }
    release_scouts(&scouting);
    file_runner_release(&runner);
    survey_release(&survey);
    return has_cases;
}

static void see_orphans(const Suite *suite, const GoldenPairs *pairs, Arena *arena) {
    const GoldenPairs orphans = golden_pairs_find_orphans(pairs, arena, suite->diagnostics);
    for (int index = 0; index < orphans.file_count; index++) {
        FileResult file = file_result_for(orphans.files[index]);
        file.golden_fault = "has no case file";
        suite->see(suite->context, &file);
    }
}

void suite_run(const Suite *suite) {
    Arena arena = tool_arena();
    const int errors = suite->diagnostics->count;
    const GoldenPairs pairs = golden_pairs_find(suite->paths, suite->path_count,
                                                suite->golden_folder, &arena, suite->diagnostics);
    /* A golden is an orphan only if every case file is known. */
    const bool complete = !suite->filter && !suite->only && suite->diagnostics->count == errors;
    if (run_files(suite, &pairs, &arena) && complete) {
        see_orphans(suite, &pairs, &arena);
    }
    arena_release(&arena);
}
