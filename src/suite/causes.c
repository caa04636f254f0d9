/* Groups the failing cases by what they differ in, so that one edit reads as one line. */
#include "suite/suite.h"

#include "platform/width.h"

enum {
    MOST_CAUSES = 1000, /* cases with yet other causes are counted together */
    MOST_CHANGES = 1000,
    MOST_TOLD = 3,
    WIDEST_VALUE = 60,
};

static bool is_same_value(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static const char *keep_value(const char *text, Arena *arena) {
    return text ? arena_text(arena, text) : NULL;
}

/* Where nothing could be named, the change of decision is what the cases share. */
static void append_key(Buffer *key, Discrepancies discrepancies, const char *change) {
    for (int index = 0; index < discrepancies.count; index++) {
        const Discrepancy *item = &discrepancies.items[index];
        BUFFER_JOIN(key, item->was ? "-" : "", item->now ? "+" : "", item->subject, "\n");
    }
    buffer_text(key, discrepancies.count == 0 && change ? change : "");
}

static Cause cause_make(Discrepancies discrepancies, bool accepted, Arena *arena) {
    Cause cause = {{ARENA_NEW(arena, Discrepancy, discrepancies.count), discrepancies.count},
                   ARENA_NEW(arena, bool, discrepancies.count),
                   accepted,
                   .change_names.exact = true};
    for (int index = 0; index < discrepancies.count; index++) {
        const Discrepancy *item = &discrepancies.items[index];
        cause.shared.items[index] =
            (Discrepancy){arena_text(arena, item->subject), keep_value(item->was, arena),
                          keep_value(item->now, arena)};
    }
    return cause;
}

static int find_cause(Causes *causes, Discrepancies discrepancies, const char *change,
                      bool accepted, Arena *arena) {
    Buffer key = tool_buffer();
    buffer_text(&key, accepted ? "accepted\n" : "\n");
    const size_t bare_length = key.length;
    append_key(&key, discrepancies, change);
    causes->keys.exact = true;
    int place = names_find(&causes->keys, span_of(buffer_string(&key)));
    if (place < 0 && causes->keys.count >= MOST_CAUSES) {
        discrepancies.count = 0;
        key.length = bare_length;
        place = names_find(&causes->keys, span_of(buffer_string(&key)));
    }
    if (place < 0) {
        int count = place = names_add(&causes->keys, arena, buffer_take(&key, arena));
        *TOOL_PUSH(arena, causes->items, count) = cause_make(discrepancies, accepted, arena);
    }
    buffer_release(&key);
    return place;
}

static void count_change(Cause *cause, const char *change, Arena *arena) {
    int place = names_find(&cause->change_names, span_of(change));
    if (place < 0 && cause->change_names.count < MOST_CHANGES) {
        change = arena_text(arena, change);
        int count = place = names_add(&cause->change_names, arena, change);
        TOOL_PUSH(arena, cause->changes, count)->change = change;
    }
    if (place >= 0) {
        cause->changes[place].count++;
    }
    cause->changed++;
}

int causes_add(Causes *causes, Discrepancies discrepancies, const char *change, bool accepted,
               Arena *arena) {
    const int place = find_cause(causes, discrepancies, change, accepted, arena);
    Cause *cause = &causes->items[place];
    cause->count++;
    for (int index = 0; index < cause->shared.count; index++) {
        const Discrepancy *first = &cause->shared.items[index], *own = &discrepancies.items[index];
        cause->vary[index] |=
            !is_same_value(first->was, own->was) || !is_same_value(first->now, own->now);
    }
    if (change) {
        count_change(cause, change, arena);
    }
    return place;
}

static void append_discrepancy(Buffer *text, const Discrepancy *item, bool varies, Arena *arena) {
    buffer_text(text, item->subject);
    if (item->was && item->now && varies) {
        BUFFER_JOIN(text, " has changed, as from ", text_cropped(item->was, WIDEST_VALUE, arena),
                    " to ", text_cropped(item->now, WIDEST_VALUE, arena));
    } else if (item->was && item->now) {
        BUFFER_JOIN(text, " is ", text_cropped(item->now, WIDEST_VALUE, arena), ", was ",
                    text_cropped(item->was, WIDEST_VALUE, arena));
    } else if (item->was || item->now) {
        buffer_text(text, item->now ? " is new" : " is gone");
    }
}

const char *cause_text(const Cause *cause, Arena *arena) {
    Buffer text = tool_buffer();
    for (int index = 0; index < cause->shared.count && index < MOST_TOLD; index++) {
        buffer_text(&text, index > 0 ? "; " : "");
        append_discrepancy(&text, &cause->shared.items[index], cause->vary[index], arena);
    }
    if (cause->shared.count > MOST_TOLD) {
        buffer_text(&text, "; and more");
    }
    const char *whole = buffer_finish(&text, arena);
    return cause->shared.count > 0 ? whole : NULL;
}
