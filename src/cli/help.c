/* The overview of the commands, and `npcwhy help TOPIC`, which shows the manual with no need of
 * man. */
#include "cli/command.h"
#include "platform/embed.h"
#include "platform/path.h"
#include "render/escape.h"
#include "render/manual.h"
#include "scenario/lines.h"

EMBED(manual_tutorial, "man/npcwhy.7");
EMBED(manual_commands, "man/npcwhy.1");
EMBED(manual_formats, "man/npcwhy.5");
EMBED(manual_engines, "man/npcwhy-export.7");
EMBED(manual_library, "man/npcwhy.3");

typedef struct {
    const char *topic, *name, *section, *summary, *source;
} ManualPage;

static const ManualPage pages[] = {
    {"tutorial", "npcwhy", "7", "An NPC, from an empty folder to a tested model", manual_tutorial},
    {"commands", "npcwhy", "1", "Commands, options, results and exit status", manual_commands},
    {"formats", "npcwhy", "5", "Models, cases, the rules of selection, limits", manual_formats},
    {"engines", "npcwhy-export", "7", "Exported code in Unity, Godot and others", manual_engines},
    {"library", "npcwhy", "3", "The C API", manual_library},
};

/* Fewer letters would be part of too many headings. */
enum { SHORTEST_PART = 3 };
enum { MOST_LISTED = 6 };

static const char *reference_to(const ManualPage *page, Arena *arena) {
    return arena_format(arena, "%s(%s)", page->name, page->section);
}

void help_write_overview(const Command *const *commands, int count, Arena *arena, Buffer *output) {
    buffer_text(output, "Usage: npcwhy COMMAND [OPTIONS] [OPERANDS]\n\n"
                        "Tests and explains how a game NPC picks its action.\n\nCommands:\n");
    Table table = TABLE_MAKE(arena, "", "", "");
    table.headless = table.wraps = true;
    for (int index = 0; index < count; index++) {
        TABLE_ROW(&table, COLOUR_NONE, "", commands[index]->name, commands[index]->summary);
    }
    text_write_table(&table, false, output);
    buffer_text(output, "\nStart with: npcwhy init my-npc\n"
                        "See also:   npcwhy COMMAND --help, npcwhy help [TOPIC], npcwhy --version\n"
                        "Exit status: 0 fine, 1 a finding, 2 bad usage or input, 3 undecided,\n"
                        "             4 an internal error.\n");
}

void help_write_topics(Arena *arena, Buffer *output) {
    buffer_text(output, "\nThe manual, by npcwhy help TOPIC:\n");
    Table table = TABLE_MAKE(arena, "", "", "", "");
    table.headless = true;
    for (const ManualPage *page = pages; page < pages + COUNT_OF(pages); page++) {
        TABLE_ROW(&table, COLOUR_NONE, "", page->topic, reference_to(page, arena), page->summary);
    }
    text_write_table(&table, false, output);
    buffer_text(output,
                "A command is a topic too, and so is any word in the manual: npcwhy help curves\n");
}

/* By its topic, or as people cite a page: npcwhy(5), npcwhy.5, "5 npcwhy", or just 5. */
static bool names_page(const char *topic, const ManualPage *page, Arena *arena) {
    const char *names[] = {page->topic, reference_to(page, arena),
                           arena_format(arena, "%s.%s", page->name, page->section),
                           arena_format(arena, "%s %s", page->section, page->name), page->section};
    /* For the bare name, man would show the commands. */
    const bool takes_name = page->source != manual_tutorial;
    return name_index(names, COUNT_OF(names), span_of(topic)) >= 0 ||
           (takes_name && name_is(topic, page->name));
}

void help_write_command(const Command *command, Arena *arena, Buffer *output) {
    options_write_help(command, arena, output);
    const ManualSections sections = manual_sections(manual_commands, arena);
    for (int index = 0; index < sections.count; index++) {
        const char *heading = sections.items[index].heading;
        if (span_equals((Span){heading, strcspn(heading, " ,")}, span_of(command->name))) {
            manual_write(sections.items[index].source, output_wants_colour(), output);
        }
    }
}

/* ---- A topic that is neither a page nor a command ---- */

typedef struct {
    const ManualPage *page;
    ManualSection section;
    bool is_named, is_exact; /* its heading has the topic; or is nothing else */
    int mentions;
} Match;

typedef struct {
    Match *items;
    int count;
    bool has_exact;
} Matches;

/* "targets" is to find "Choosing a target", and "simulate" "Simulations". */
static const char *stem_of(const char *word, Arena *arena) {
    size_t length = strlen(word);
    while (length > SHORTEST_PART + 1 && strchr("seSE", word[length - 1])) {
        length--;
    }
    return arena_copy_text(arena, word, length);
}

/* The pages define a word as the tag of an item, or in emphasis, and that counts for more. */
static int count_mentions(Span source, const char *stem, Arena *arena) {
    enum { DEFINITION = 10 };
    const char *tag = arena_format(arena, ".It Ic %s*", stem),
               *emphasis = arena_format(arena, ".Em %s*", stem);
    int count = 0;
    LineReader lines = lines_from_text(source);
    while (lines_next(&lines)) {
        const char *line = arena_copy_text(arena, lines.line.text.start, lines.line.text.length);
        count += text_matches(tag, line) || text_matches(emphasis, line)
                     ? DEFINITION
                     : text_contains_any_case(line, stem);
    }
    lines_release(&lines);
    return count;
}

static Matches find_matches(const char *stem, Arena *arena) {
    Matches matches = {0};
    for (const ManualPage *page = pages; page < pages + COUNT_OF(pages); page++) {
        const ManualSections sections = manual_sections(page->source, arena);
        for (int index = 0; index < sections.count; index++) {
            const ManualSection section = sections.items[index];
            /* Its subsections count for themselves. */
            const bool is_last = index + 1 == sections.count;
            const Span own = {
                section.source.start,
                is_last ? section.source.length
                        : (size_t)(sections.items[index + 1].source.start - section.source.start)};
            const Match match = {page, section, text_contains_any_case(section.heading, stem),
                                 name_is(stem_of(section.heading, arena), stem),
                                 count_mentions(own, stem, arena)};
            if (match.is_named || match.mentions > 0) {
                *TOOL_PUSH(arena, matches.items, matches.count) = match;
                matches.has_exact |= match.is_exact;
            }
        }
    }
    return matches;
}

/* It takes those that it shows off the list. */
static void write_named_sections(Matches *matches, Arena *arena, Buffer *output) {
    Match shown = {0};
    int kept = 0;
    for (int index = 0; index < matches->count; index++) {
        const Match match = matches->items[index];
        const Span last = shown.section.source;
        if (match.page == shown.page && match.section.source.start < last.start + last.length) {
            continue; /* it was shown with its section */
        }
        if (matches->has_exact ? !match.is_exact : !match.is_named) {
            matches->items[kept++] = match;
            continue;
        }
        if (match.page != shown.page) {
            buffer_format(output, "%sFrom %s, which is npcwhy help %s:\n",
                          output->length > 0 ? "\n" : "", reference_to(match.page, arena),
                          match.page->topic);
        }
        manual_write(match.section.source, output_wants_colour(), output);
        shown = match;
    }
    matches->count = kept;
}

static int compare_mentions(const void *left, const void *right) {
    return ((const Match *)right)->mentions - ((const Match *)left)->mentions;
}

/* A command's sections, whose headings are in small letters, all go by its name. */
static const char *topic_of(const Match *match, Arena *arena) {
    const char *heading = match->section.heading;
    const bool is_command = match->page->source == manual_commands && *heading >= 'a';
    return is_command ? arena_copy_text(arena, heading, strcspn(heading, " ,")) : heading;
}

static void write_other_sections(Matches matches, Arena *arena, Buffer *output) {
    sort_stably(matches.items, (size_t)matches.count, sizeof *matches.items, compare_mentions);
    Names listed = {0};
    for (int index = 0; index < matches.count && listed.count < MOST_LISTED; index++) {
        const char *topic = topic_of(&matches.items[index], arena);
        if (names_find(&listed, span_of(topic)) >= 0) {
            continue;
        }
        if (names_add(&listed, arena, topic) == 0) {
            buffer_text(output,
                        output->length > 0 ? "\nThese speak of it too:\n" : "These speak of it:\n");
        }
        buffer_text(output, "  npcwhy help ");
        escape_shell(output, topic);
        buffer_character(output, '\n');
    }
}

bool help_write_topic(const char *topic, Arena *arena, Buffer *output) {
    for (const ManualPage *page = pages; page < pages + COUNT_OF(pages); page++) {
        if (names_page(topic, page, arena)) {
            manual_write(span_of(page->source), output_wants_colour(), output);
            return true;
        }
    }
    if (strlen(topic) >= SHORTEST_PART) {
        Matches matches = find_matches(stem_of(topic, arena), arena);
        write_named_sections(&matches, arena, output);
        write_other_sections(matches, arena, output);
    }
    return output->length > 0;
}

void help_add_topics(Sentences *topics, Arena *arena) {
    for (const ManualPage *page = pages; page < pages + COUNT_OF(pages); page++) {
        sentences_add(topics, page->topic, arena);
        const ManualSections sections = manual_sections(page->source, arena);
        for (int index = 0; index < sections.count; index++) {
            sentences_add(topics, sections.items[index].heading, arena);
        }
    }
}
