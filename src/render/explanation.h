/* The table that `explain` prints and a golden holds. */
#ifndef RENDER_EXPLANATION_H
#define RENDER_EXPLANATION_H

#include "explain/explanation.h"
#include "render/style.h"

/* Text, Markdown, one line of JSON, or CSV rows. With no name, text has no heading. */
void render_explanation(Buffer *output, const Explanation *explanation, const char *case_name,
                        Style style);

/* The one line of headings over the CSV rows of any number of explanations. */
void render_explanation_csv_headings(Buffer *output);

/* `repair (within-margin)`, for each machine. The text is in the explanation's arena. */
const char *explanation_outcome_text(const Explanation *explanation);

/* The members of the JSON result but `name`, into an object that the caller has begun. */
void explanation_write_json(const Explanation *explanation, JsonWriter *writer);

void explanation_write_csv(Buffer *output, const Explanation *explanation, const char *case_name);

#endif
