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
/* ` OPTION VALUE` for such a command, or nothing if the value is NULL. */
void append_shell_option(Buffer *output, const char *option, const char *value);

#endif
