#include "platform/host.h"

#include <time.h>

const char *host_timestamp(double seconds_ago, Arena *arena) {
    const time_t moment = time(NULL) - (time_t)seconds_ago;
    char text[sizeof "2000-01-01T00:00:00"] = "";
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime(&moment));
    return arena_text(arena, text);
}
