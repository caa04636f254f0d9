/* Runs one case file after another against its golden. */
#ifndef SUITE_FILE_RUN_H
#define SUITE_FILE_RUN_H

#include "suite/golden.h"
#include "suite/section_queue.h"

/* The memory that serves every file. */
typedef struct {
    const Suite *suite;
    Arena whole, part,
        scratch; /* for a file, for its results not yet handed on, and for one case */
    SectionQueue *sections;
    Buffer name; /* of the case in hand, as a heading shows it */
} FileRunner;

/* The suite must outlive it. */
FileRunner file_runner_make(const Suite *suite, int thread_count);
void file_runner_release(FileRunner *runner);

/* Hands the results of file `number` to the suite's `see`. False for a file that the survey, unless
 * it is NULL, finds to be a model or a base. */
bool file_runner_run(FileRunner *runner, const GoldenPairs *pairs, int number, Survey *survey);

static inline FileResult file_result_for(GoldenPair pair) {
    return (FileResult){
        .path = pair.path, .golden_path = pair.golden, .golden_root = pair.golden_root};
}

#endif
