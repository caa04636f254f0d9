/* A golden does not say when it was written, and `was` may hold the renames of years. So the name
 * of each renamed thing is read off the golden's section: it is a former one if the section uses
 * that more than the case now does, and today's less. A wrong guess can only make a test fail.
 *
 * A swept run shows its actions in nothing but its fingerprint. There the names are tried in turn.
 */
#include "suite/former_section.h"

#include "model/node_names.h"
#include "suite/section_queue.h"

enum { MOST_TRIES = 64 };

GoldenNames golden_names_make(void) {
    return (GoldenNames){.arena = tool_arena(), .patch_arena = tool_arena()};
}

void golden_names_release(GoldenNames *names) {
    arena_release(&names->arena);
    arena_release(&names->patch_arena);
}

static void turn_to(GoldenNames *names, const Model *model) {
    if (names->model != model) {
        arena_reset(&names->arena);
        names->model = model;
        names->renames = renames_list(model, &names->arena);
        names->names = ARENA_NEW(&names->arena, const char *, names->renames.count);
        names->is_stale = true;
    }
}

static void set_name(GoldenNames *names, int renamed, const char *name) {
    names->is_stale |= names->names[renamed] != name;
    names->names[renamed] = name;
}

typedef struct {
    GoldenNames *names;
    const Suite *suite;
    const Case *subject;
    Arena *arena;
    Span expected;
    const int *golden_uses, *actual_uses; /* of each spelling */
    int *unseen;                          /* renamed nodes that neither section shows */
    int unseen_count;
} Guess;

static int uses(const Guess *guess, const int *counts, const char *name) {
    return counts[names_find(&guess->names->renames.spellings, span_of(name))];
}

/* How many more times the golden has the name. */
static int surplus(const Guess *guess, const char *name) {
    return uses(guess, guess->golden_uses, name) - uses(guess, guess->actual_uses, name);
}

static const char *likeliest_former(const Guess *guess, const Renamed *renamed) {
    const char *best = NULL;
    for (int index = 0; index < renamed->was_count; index++) {
        if (surplus(guess, renamed->was[index]) > (best ? surplus(guess, best) : 0)) {
            best = renamed->was[index];
        }
    }
    return best;
}

/* A node that neither section shows may have shared its former name with one that they do. That one
 * is now printed by its bare name, and in an older golden by its path. */
static const char *name_by_namesake(const Guess *guess, int index) {
    const Model *model = guess->names->model;
    const Renamed *renamed = &guess->names->renames.items[index];
    const char *name = guess->names->names[index];
    for (int former = 0; former < renamed->was_count; former++) {
        const char *slash = strrchr(renamed->was[former], '/');
        const int namesake = slash ? names_find(&model->node_names, span_of(slash + 1)) + 1 : ROOT;
        if (namesake != ROOT) {
            Buffer path = tool_buffer();
            model_append_path(model, namesake, &path);
            name =
                strstr(guess->expected.start, buffer_string(&path)) ? renamed->was[former] : NULL;
            buffer_release(&path);
        }
    }
    return name;
}

/* What the sections do not show keeps the name that it had in the section before. */
static void read_name(Guess *guess, int index) {
    const Renamed *renamed = &guess->names->renames.items[index];
    const bool is_node = renamed->kind == RENAMED_NODE;
    const char *printed =
        is_node ? guess->names->model->nodes[renamed->number].name : renamed->name;
    const char *former = likeliest_former(guess, renamed);
    const int in_golden =
        uses(guess, guess->golden_uses, renamed->name) + uses(guess, guess->golden_uses, printed);
    if (former &&
        (in_golden == 0 || surplus(guess, renamed->name) < 0 || surplus(guess, printed) < 0)) {
        set_name(guess->names, index, former);
    } else if (in_golden > 0) {
        set_name(guess->names, index, NULL);
    } else if (is_node) {
        set_name(guess->names, index, name_by_namesake(guess, index));
        *TOOL_PUSH(guess->arena, guess->unseen, guess->unseen_count) = index;
    }
}

static WrittenSection write_respelled(const Guess *guess) {
    GoldenNames *names = guess->names;
    if (names->is_stale) {
        arena_reset(&names->patch_arena);
        names->respelling =
            respelling_make(names->model, &names->renames, names->names, &names->patch_arena);
        names->is_stale = false;
    }
    if (names->respelling.count == 0) {
        return (WrittenSection){0};
    }
    respelling_toggle(&names->respelling);
    const WrittenSection section = section_write(guess->suite, guess->subject, guess->arena,
                                                 &(Diagnostics){.arena = guess->arena});
    respelling_toggle(&names->respelling);
    return section;
}

/* Try 0 gives every unseen node its first former name. The next give one node a former name, and
 * the rest count through all the ways, in mixed radix. False when none is left. */
static bool set_unseen(const Guess *guess, int number) {
    int single = number - 1;
    int way = single;
    for (int index = 0; index < guess->unseen_count; index++) {
        way -= guess->names->renames.items[guess->unseen[index]].was_count;
    }
    const bool counts = way >= 0;
    for (int index = 0; index < guess->unseen_count; index++) {
        const Renamed *renamed = &guess->names->renames.items[guess->unseen[index]];
        int choice = number == 0 ? 0 : single;
        single -= renamed->was_count;
        if (counts) {
            choice = way % (renamed->was_count + 1) - 1;
            way /= renamed->was_count + 1;
        }
        const bool is_former = choice >= 0 && choice < renamed->was_count;
        set_name(guess->names, guess->unseen[index], is_former ? renamed->was[choice] : NULL);
    }
    return !counts || way == 0;
}

static bool has_other_fingerprint(const Guess *guess, const WrittenSection *section, Span actual) {
    const Span text = section->text.start
                          ? section_with_fingerprint(section, guess->expected, guess->arena)
                          : actual;
    return fingerprints_differ(guess->expected, text, guess->arena);
}

WrittenSection former_section(GoldenNames *names, const Suite *suite, const Case *subject,
                              Span expected, Span actual, Arena *arena) {
    turn_to(names, &subject->model->model);
    Guess guess = {names,
                   suite,
                   subject,
                   arena,
                   expected,
                   .golden_uses = renames_count_uses(&names->renames, expected, arena),
                   .actual_uses = renames_count_uses(&names->renames, actual, arena)};
    for (int index = 0; index < names->renames.count; index++) {
        read_name(&guess, index);
    }
    const WrittenSection first = write_respelled(&guess);
    if (!subject->sweep || guess.unseen_count == 0 ||
        !has_other_fingerprint(&guess, &first, actual)) {
        return first;
    }
    for (int number = 0; number < MOST_TRIES && set_unseen(&guess, number); number++) {
        const WrittenSection section = write_respelled(&guess);
        if (!has_other_fingerprint(&guess, &section, actual)) {
            return section;
        }
    }
    return first;
}
