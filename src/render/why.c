#include "render/why.h"

#include "render/explanation.h"
#include "render/table.h"

enum { MOST_CHANGES = 60, MOST_NAMES = 12 };

typedef struct {
    Buffer *output;
    const Why *why;
    Style style;
    Arena *arena;
} Page;

static void write_table(const Page *page, Table *table) {
    table->wraps = true;
    table_write_spaced(table, page->style, page->output);
}

static void add_factor(const Page *page, Table *table, const Factor *factor) {
    const char *remark = factor->remark ? factor->remark : "";
    const char *from = factor->from ? factor->from : "";
    TABLE_ROW(table, COLOUR_DIM, arena_format(page->arena, "  . %s", factor->name), factor->value,
              arena_format(page->arena, "%s%s%s", from, *from && *remark ? ": " : "", remark));
}

static void add_rule(const Page *page, Table *table, const Check *rule) {
    if (rule) {
        TABLE_ROW(table, COLOUR_YELLOW, arena_format(page->arena, "  . rule %s", rule->name), "",
                  arena_format(page->arena, "%s? %s", rule->condition, rule->result));
    }
}

static void write_blockers(const Page *page) {
    const Why *why = page->why;
    Table table = TABLE_MAKE(page->arena, "Blocked", "Score", "Cause");
    for (int index = 0; index < why->blocker_count; index++) {
        const ExplainedRow *row = why->blockers[index].row;
        const bool is_inside = row->row.node > why->wanted->node;
        TABLE_ROW(&table, COLOUR_RED,
                  arena_format(page->arena, "%s%s", is_inside ? "  " : "", row->row.name),
                  row->score_text, row->row.verdict);
        add_rule(page, &table, why->blockers[index].rule);
        add_rule(page, &table, why->blockers[index].unmet_rule);
        for (int factor = 0; factor < row->factor_count; factor++) {
            add_factor(page, &table, &row->factors[factor]);
        }
    }
    write_table(page, &table);
}

static const char *describe_destination(const Move *move, Arena *arena) {
    const char *value = axis_text(move->axis, move->edge.at, arena);
    const char *side = move->edge.first > move->edge.before ? "above" : "below";
    return move->edge.inclusive ? value : arena_format(arena, "just %s %s", side, value);
}

static const char *describe_difference(const Move *move, Arena *arena) {
    const double difference = move->edge.at - move->axis->usual;
    return axis_has_words(move->axis)
               ? ""
               : arena_format(
                     arena, "%s%s", move->edge.first < move->axis->usual ? "-" : "+",
                     number_text(fabs(difference), number_places_apart(difference, 0)).text);
}

static void add_change(const Page *page, Table *table, const Change *change) {
    Arena *arena = page->arena;
    const char *result = arena_format(arena, "%s (%s)", change->selection->names[change->machine],
                                      npcwhy_reason_name(change->reason));
    for (int index = 0; index < change->move_count; index++) {
        const Move *move = &change->moves[index];
        TABLE_ROW(table, COLOUR_NONE,
                  arena_format(arena, "%s%s", index > 0 ? "  and " : "", move->axis->name),
                  axis_text(move->axis, move->axis->usual, arena),
                  describe_destination(move, arena), describe_difference(move, arena),
                  index + 1 == change->move_count ? result : "");
    }
}

static void write_changes(const Page *page) {
    const Why *why = page->why;
    Table table = TABLE_MAKE(page->arena, "Change", "From", "To", "By", "Gives");
    for (int index = 0; index < why->change_count && index < MOST_CHANGES; index++) {
        add_change(page, &table, &why->changes[index]);
    }
    if (why->change_count > MOST_CHANGES) {
        TABLE_ROW(&table, COLOUR_DIM,
                  arena_format(page->arena, "%d more", why->change_count - MOST_CHANGES));
    }
    write_table(page, &table);
}

static void add_names(Table *table, const char *label, const char *lead, NameList list) {
    if (list.count > 0) {
        TABLE_ROW(table, COLOUR_NONE, label,
                  list_names(list.names, list.count, MOST_NAMES, lead, table->arena));
    }
}

static void write_notes(const Page *page) {
    const Why *why = page->why;
    Table table = TABLE_MAKE(page->arena, "Besides", "");
    table.headless = true;
    if (why->wait > 0) {
        TABLE_ROW(&table, COLOUR_NONE, "Also enough:",
                  arena_format(page->arena, "a wait of %s s", number_shortest(why->wait).text));
    }
    add_names(&table, "Also enough:", "the event ", why->events);
    add_names(&table, "Also enough:", "the end of ", why->finishes);
    add_names(&table, "Never enough alone:", "", why->powerless);
    add_names(&table, "None found alone:", "", why->unsettled);
    add_names(&table, "Not tried alone:", "", why->untried);
    if (why->skipped_targets > 0) {
        TABLE_ROW(&table, COLOUR_NONE, "Not tried alone:",
                  arena_format(page->arena, "%d targets far from winning", why->skipped_targets));
    }
    write_table(page, &table);
}

static const char *describe_win(const Page *page, const Change *change) {
    Buffer text = tool_buffer();
    BUFFER_JOIN(&text, change->selection->names[change->machine], " wins with ");
    for (int index = 0; index < change->move_count; index++) {
        const Move *move = &change->moves[index];
        BUFFER_JOIN(&text,
                    index == 0                       ? ""
                    : index + 1 < change->move_count ? ", "
                                                     : " and ",
                    move->axis->name,
                    move->edge.inclusive && !axis_has_words(move->axis) ? " at " : " ",
                    describe_destination(move, page->arena));
    }
    return buffer_finish(&text, page->arena);
}

static const char *describe_nearest(const Page *page) {
    const Why *why = page->why;
    const bool is_sure = why->changes->move_count == 1 &&
                         why->unsettled.count + why->untried.count + why->skipped_targets == 0;
    return arena_format(page->arena, "Nearest%s: %s.", is_sure ? "" : " found",
                        describe_win(page, why->changes));
}

static void write_later(const Page *page) {
    const Why *why = page->why;
    if (why->later) {
        render_line(page->output, page->style, COLOUR_BOLD,
                    arena_format(page->arena, "It takes time too: after %s s, %s.",
                                 number_shortest(why->later_wait).text,
                                 describe_win(page, why->later)));
    }
}

static const char *conclude(const Page *page) {
    const Why *why = page->why;
    const char *goal = why->wanted ? arena_format(page->arena, "make %s win", why->wanted_name)
                                   : "change the decision";
    switch (why->verdict) {
    case WHY_ALREADY:
        return arena_format(page->arena, "Nothing blocks %s: it is chosen already.",
                            why->wanted_name);
    case WHY_FOUND:
        return describe_nearest(page);
    case WHY_NEVER:
        return arena_format(page->arena, "Never: from this state, no values of the inputs %s.",
                            goal);
    case WHY_NOT_FOUND:
        break;
    }
    return arena_format(page->arena,
                        "Not found: the search met no inputs that %s, and cannot rule them out.",
                        goal);
}

void render_why(Buffer *output, const Why *why, Style style, Arena *arena) {
    const Page page = {output, why, style, arena};
    if (style.format == FORMAT_JSON) {
        why_write_json(output, why);
    } else if (style.format == FORMAT_CSV) {
        why_write_csv(output, why, arena);
    } else {
        render_heading(output, style, why->subject->name,
                       explanation_outcome_text(&why->explanation));
        render_spaced_line(output, style, COLOUR_NONE, why->explanation.summary);
        write_blockers(&page);
        write_changes(&page);
        write_notes(&page);
        render_spaced_line(output, style, COLOUR_BOLD, conclude(&page));
        write_later(&page);
    }
}
