/* Runs the cases of a file on every core, and hands out their sections in the file's order. */
#ifndef SUITE_SECTION_QUEUE_H
#define SUITE_SECTION_QUEUE_H

#include "suite/suite.h"

/* One case, on the caller's thread. All of the result is in `arena`. */
WrittenSection section_write(const Suite *suite, const Case *subject, Arena *arena,
                             Diagnostics *diagnostics);

/* It serves one file after another. */
typedef struct SectionQueue SectionQueue;

SectionQueue *section_queue_create(const Suite *suite, int thread_count);
void section_queue_release(SectionQueue *queue);

/* `path` is the file's, for the suite's filter. */
void section_queue_start(SectionQueue *queue, CaseReader *reader, const char *path,
                         Diagnostics *diagnostics);
/* NULL at the end of the file. It lasts until the next call, and no other thread runs meanwhile. A
 * case that the suite does not want is handed out too, with no text. */
const WrittenSection *section_queue_next(SectionQueue *queue);

#endif
