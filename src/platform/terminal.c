#include "platform/terminal.h"

#include "base/number.h"
#include "platform/file.h"
#include "platform/host.h"
#include "platform/system.h"

#include <stdlib.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5;
static const double REDRAW_SECONDS = 0.1;

static bool is_capable_terminal(int descriptor) {
    const char *terminal = getenv("TERM");
    return !(terminal && strcmp(terminal, "dumb") == 0) && system_enable_escapes(descriptor);
}

bool output_is_terminal(void) {
    return system_is_terminal(STDOUT_FILENO);
}

bool output_wants_colour(void) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && is_capable_terminal(STDOUT_FILENO);
}

void progress_line_erase(ProgressLine *line) {
    if (line->is_shown) {
        standard_error_write("\r\033[K");
    }
    line->is_shown = false;
    line->next_drawing = seconds_now() + QUIET_SECONDS;
}

static void draw_progress(void *context, const char *task, double done, double total) {
    ProgressLine *line = context;
    const double now = seconds_now();
    if (now < line->next_drawing) {
        return;
    }
    Buffer text = tool_buffer();
    buffer_character(&text, '\r');
    text_append_visible(&text, span_of(task));
    const double shown = total > 0 ? floor(100 * fmin(done / total, 1)) : done;
    BUFFER_JOIN(&text, ": ", number_text(shown, 0).text, total > 0 ? "%" : "", "\033[K");
    standard_error_write(buffer_string(&text));
    buffer_release(&text);
    line->is_shown = true;
    line->next_drawing = now + REDRAW_SECONDS;
}

Progress progress_line_begin(ProgressLine *line) {
    progress_line_erase(line);
    return (Progress){is_capable_terminal(STDERR_FILENO) ? draw_progress : NULL, line};
}
