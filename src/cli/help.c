/* The overview of the commands, and `npcwhy help TOPIC`, which shows the manual with no need of
 * man. */
#include "cli/command.h"
#include "platform/embed.h"
#include "platform/path.h"
#include "render/manual.h"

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
                "A command is a topic too, and so is a word of a heading: npcwhy help curves\n");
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

/* A section is shown with its subsections, so they are not shown again. */
static void write_sections_on(const char *topic, const ManualPage *page, Arena *arena,
                              Buffer *output) {
    const ManualSections sections = manual_sections(page->source, arena);
    const char *shown_to = page->source;
    for (int index = 0; index < sections.count; index++) {
        const ManualSection *section = &sections.items[index];
        if (section->source.start < shown_to || !text_contains_any_case(section->heading, topic)) {
            continue;
        }
        if (shown_to == page->source) {
            buffer_format(output, "%sFrom %s, which is npcwhy help %s:\n",
                          output->length > 0 ? "\n" : "", reference_to(page, arena), page->topic);
        }
        manual_write(section->source, output_wants_colour(), output);
        shown_to = section->source.start + section->source.length;
    }
}

bool help_write_topic(const char *topic, Arena *arena, Buffer *output) {
    for (const ManualPage *page = pages; page < pages + COUNT_OF(pages); page++) {
        if (names_page(topic, page, arena)) {
            manual_write(span_of(page->source), output_wants_colour(), output);
            return true;
        }
    }
    for (int page = 0; page < COUNT_OF(pages) && strlen(topic) >= SHORTEST_PART; page++) {
        write_sections_on(topic, &pages[page], arena, output);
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
