/* The wording and the blocks that several results share. */
#ifndef RENDER_PHRASES_H
#define RENDER_PHRASES_H

#include "render/format.h"
#include "scenario/case.h"
#include "scenario/history.h"

/* "" for 1, and "s" for any other count. */
static inline const char *plural(long long count) {
    return count == 1 ? "" : "s";
}

/* `a, b and 3 more`, with `lead` before each name that is shown. */
const char *list_names(const char *const *names, int count, int most, const char *lead,
                       Arena *arena);
const char *count_text(int64_t count, Arena *arena);
/* "2.5 s". */
const char *time_text(Microseconds time, Arena *arena);
/* To one decimal. Only none is "0%", and only all is "100%". */
const char *share_text(double share, Arena *arena);

/* A part of a case or of a state, with no quotes or colons: `[(orc, distance 4)]`. */
void append_plainly(Buffer *text, const Json *json);
/* The same without its brackets. */
void append_members_plainly(Buffer *text, const Json *json);

/* The snapshot alone: no name, and nothing expected. */
Case example_of(const Case *subject);
/* The case as one line of JSON, with no name and no defaults: pasted into a file, it runs. `other`
 * is as for case_to_brief_json. */
const char *example_text(const Case *example, const Model *other, Arena *arena);
/* It keeps any name and expectation. */
void example_write_json(const Case *example, const char *model_path, const Model *other,
                        JsonWriter *writer, const char *key);
/* A line of example_text as code, under a title. */
void document_example(Document *document, const char *line);

/* What a command did not finish, for just below its heading. Nothing if that is NULL. */
void document_shortfall(Document *document, const char *shortfall);

#endif
