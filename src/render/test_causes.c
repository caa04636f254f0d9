/* The first lines of the report of `test`: what the failing cases have in common. */
#include "render/test_report.h"

#include <stdlib.h>

enum { MOST_CAUSES = 6, MOST_CHANGES = 3 }; /* in brief */

static const char unnamed_cause[] = "other numbers or wording";

/* What still fails comes first, then what changes decisions, and then what can be named. */
static int compare_causes(const void *left_item, const void *right_item) {
    const Cause *left = *(const Cause *const *)left_item,
                *right = *(const Cause *const *)right_item;
    if (left->accepted != right->accepted) {
        return left->accepted - right->accepted;
    }
    if ((left->changed > 0) != (right->changed > 0)) {
        return left->changed > 0 ? -1 : 1;
    }
    if ((left->shared.count > 0) != (right->shared.count > 0)) {
        return left->shared.count > 0 ? -1 : 1;
    }
    return left->count != right->count ? right->count - left->count
                                       : (left > right) - (left < right);
}

static int compare_changes(const void *left_item, const void *right_item) {
    const ChangeCount *left = left_item, *right = right_item;
    return left->count != right->count ? right->count - left->count
                                       : strcmp(left->change, right->change);
}

static const ChangeCount *commonest_changes(const Cause *cause, Arena *arena) {
    const int count = cause->change_names.count;
    ChangeCount *changes = ARENA_COPY(arena, ChangeCount, cause->changes, count);
    qsort(changes, (size_t)count, sizeof *changes, compare_changes);
    return changes;
}

/* `2 of them change repair -> help, 1 help -> charge`. */
static void append_changes(Buffer *text, const Cause *cause, const Output *output) {
    const ChangeCount *changes = commonest_changes(cause, output->arena);
    const int most = output->detail.is_brief ? MOST_CHANGES : cause->change_names.count;
    int left = cause->changed;
    for (int index = 0; index < cause->change_names.count && index < most; index++) {
        const int count = changes[index].count;
        if (index > 0) {
            buffer_format(text, ", %d ", count);
        } else if (cause->count == 1) {
            buffer_text(text, "; it changes ");
        } else {
            buffer_format(text, "; %d of them change%s ", count, count == 1 ? "s" : "");
        }
        buffer_text(text, changes[index].change);
        left -= count;
    }
    if (left > 0) {
        buffer_format(text, ", and %d in other ways", left);
    }
}

const char *cause_sentence(const Cause *cause, const Output *output) {
    const char *shared = cause_text(cause, output->arena);
    Buffer text = tool_buffer();
    buffer_format(&text, "%s%d case%s", cause->accepted ? "Accepted " : "", cause->count,
                  plural(cause->count));
    if (!shared && cause->changed == cause->count && cause->change_names.count == 1) {
        BUFFER_JOIN(&text, cause->accepted ? " that" : "", " change",
                    cause->count == 1 ? "s " : " ", cause->changes->change);
    } else {
        BUFFER_JOIN(&text, ": ", shared ? shared : unnamed_cause);
        append_changes(&text, cause, output);
    }
    return buffer_finish(&text, output->arena);
}

static void write_cause(const Cause *cause, const Output *output) {
    Table table = TABLE_MAKE(output->arena, "");
    table.headless = table.fits_page = true;
    TABLE_ROW(&table, cause->accepted ? COLOUR_NONE : COLOUR_BOLD, cause_sentence(cause, output));
    text_write_table(&table, output->coloured, output->text);
}

const Cause **causes_sorted(const Causes *causes, Arena *arena) {
    const int count = causes->keys.count;
    const Cause **sorted = ARENA_NEW(arena, const Cause *, count);
    for (int index = 0; index < count; index++) {
        sorted[index] = &causes->items[index];
    }
    qsort((void *)sorted, (size_t)count, sizeof(const Cause *), compare_causes);
    return sorted;
}

void causes_write(const Causes *causes, const Output *output) {
    const int count = causes->keys.count;
    const Cause **sorted = causes_sorted(causes, output->arena);
    const int most = output->detail.is_brief && count > MOST_CAUSES + 1 ? MOST_CAUSES : count;
    int cases = 0, changed = 0;
    for (int index = 0; index < count; index++) {
        if (index < most) {
            write_cause(sorted[index], output);
        } else {
            cases += sorted[index]->count;
            changed += sorted[index]->changed;
        }
    }
    if (cases > 0) {
        buffer_format(output->text, "%d more cases, in %d groups; %d of them change%s\n", cases,
                      count - most, changed, changed == 1 ? "s" : "");
    }
    buffer_text(output->text, count > 0 ? "\n" : "");
}

void causes_write_json(const Causes *causes, JsonWriter *writer, Arena *arena) {
    json_begin_array(writer, "causes");
    for (int index = 0; index < causes->keys.count; index++) {
        const Cause *cause = &causes->items[index];
        const ChangeCount *changes = commonest_changes(cause, arena);
        json_begin_object(writer, NULL);
        json_write_text(writer, "cause", cause_text(cause, arena));
        json_write_number(writer, "cases", cause->count);
        json_write_bool(writer, "accepted", cause->accepted);
        json_begin_array(writer, "changes");
        for (int change = 0; change < cause->change_names.count; change++) {
            json_begin_object(writer, NULL);
            json_write_text(writer, "change", changes[change].change);
            json_write_number(writer, "cases", changes[change].count);
            json_end_object(writer);
        }
        json_end_array(writer);
        json_end_object(writer);
    }
    json_end_array(writer);
}
