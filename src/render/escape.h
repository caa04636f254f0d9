/* Users' text, written so that it stays text. All of these make control characters visible. */
#ifndef RENDER_ESCAPE_H
#define RENDER_ESCAPE_H

#include "base/text.h"

/* For XML, SVG and HTML: content or a quoted attribute. */
void escape_xml(Buffer *output, const char *text);
/* The same for text of many lines, whose line feeds are kept. */
void escape_xml_lines(Buffer *output, Span text);
void escape_markdown(Buffer *output, const char *text);
/* One field, quoted if need be, and guarded against being run as a formula. */
void escape_csv(Buffer *output, const char *text);
/* One word of a shell command, quoted if need be. */
void escape_shell(Buffer *output, const char *text);
/* What that is on Windows. */
void escape_windows_shell(Buffer *output, const char *text);
/* ` OPTION VALUE` for such a command, or nothing if the value is NULL. */
void append_shell_option(Buffer *output, const char *option, const char *value);

/* The runner of GitHub Actions reads both of a step's streams, and obeys a line that starts with
 * `::`, after any white space, or that has the older `##[` anywhere: a workflow command.
 *
 * This appends whole lines so that it obeys none but those of workflow_write_error. The first
 * character of a prefix becomes a \u escape, which leaves a JSON string's value as it was. */
void workflow_defuse(Buffer *output, Span lines);

/* An error annotation, for output that then goes through workflow_defuse. `path` may be NULL. */
void workflow_write_error(Buffer *output, const char *path, int line, const char *title,
                          const char *message);

#endif
