/* The earlier table may be all that is left of the earlier model, so this goes by the rows' names.
 *   1. Gather each table's rows into boundaries: those whose names differ only in the side.
 *   2. Compare the rows of boundaries that both tables have.
 *   3. Of the rest, pair those whose names differ only in numbers: a threshold has been edited. */
#include "render/merge/moves.h"

#include "analyze/edge.h"
#include "render/phrases.h"
#include "scenario/codec.h"
#include "scenario/expect.h"

#include <ctype.h>

enum { MOST_OF_A_KIND = 8, MOST_VALUES = 3 };

typedef struct {
    const char *names[SIDE_COUNT]; /* of its rows; NULL where it has none */
    const Case *snapshots[SIDE_COUNT];
    bool has_moved, is_paired;
} Border;

typedef struct {
    Border *items;
    Names names; /* with no side */
} Borders;

static Border *add_row(Borders *borders, const char *name, const Case *snapshot, Arena *arena) {
    Side side = SIDE_ON;
    const char *shared = edge_name_without_side(name, &side, arena);
    int index = names_find(&borders->names, span_of(shared));
    if (index < 0 || !borders->items) {
        int count = index = names_add(&borders->names, arena, shared);
        TOOL_PUSH(arena, borders->items, count);
    }
    borders->items[index].names[side] = name;
    borders->items[index].snapshots[side] = snapshot;
    return &borders->items[index];
}

typedef struct {
    Sentences world;      /* `battery 0.1 -> 0.2` */
    const char *decision; /* `repair -> help`, or NULL */
} RowChange;

static const char *or_none(const TableCell *cell) {
    return cell->text.length > 0 ? cell->text.start : "none";
}

/* By way of the columns that the two would have in CSV. */
static RowChange compare_rows(const Case *old, const Case *new, Arena *arena) {
    Case both[] = {*old, *new};
    both[0].name = both[1].name;
    both[0].golden = both[1].golden;
    const Table table = case_table(both, COUNT_OF(both), NULL, NULL, arena);
    RowChange change = {0};
    for (int column = 0; column < table.column_count; column++) {
        const char *heading = table_cell(&table, 0, column)->text.start;
        const char *was = or_none(table_cell(&table, 1, column)),
                   *now = or_none(table_cell(&table, 2, column));
        const CaseColumnKind kind =
            case_column_read(&new->model->model, span_of(heading), arena).kind;
        if (strcmp(was, now) == 0) {
            continue;
        }
        if (kind != COLUMN_EXPECT && kind != COLUMN_REASON) {
            sentences_add(&change.world, arena_format(arena, "%s %s -> %s", heading, was, now),
                          arena);
        } else if (!change.decision) {
            change.decision = arena_format(arena, "%s -> %s", was, now);
        }
    }
    return change;
}

static void add_line(Moves *moves, MoveKind kind, const char *name, const char *detail,
                     Arena *arena) {
    sentences_add(&moves->lines[kind], detail ? arena_format(arena, "%s (%s)", name, detail) : name,
                  arena);
}

/* How the row's own world is decided now, against its `expect`; or NULL. */
static const char *redecide(const Case *row, Arena *arena) {
    npcwhy_world *world = npcwhy_world_create(row->model);
    Case again = *row;
    again.expect = expect_decision(row, world, arena);
    npcwhy_world_free(world);
    return compare_rows(row, &again, arena).decision;
}

static void compare_borders(Moves *moves, const char *name, const Border *old, const Border *new,
                            Arena *arena) {
    static const Side by_interest[] = {SIDE_ON, SIDE_ABOVE, SIDE_BELOW};
    Sentences world = {0};
    bool differs = false;
    for (const Side *side = by_interest; side < by_interest + SIDE_COUNT; side++) {
        if (!old->names[*side] != !new->names[*side]) {
            add_line(moves, new->names[*side] ? MOVE_APPEARED : MOVE_WENT,
                     (new->names[*side] ? new : old)->names[*side], NULL, arena);
            differs = true;
        } else if (old->snapshots[*side]) {
            const RowChange change =
                compare_rows(old->snapshots[*side], new->snapshots[*side], arena);
            world = world.count > 0 ? world : change.world;
            const char *decision =
                change.world.count == 0 ? change.decision : redecide(old->snapshots[*side], arena);
            if (decision && !new->has_moved) {
                add_line(moves, MOVE_DECIDES_OTHERWISE, new->names[*side], decision, arena);
                differs = true;
            }
        } else if (old->names[*side] && world.count == 0) {
            sentences_add(&world, "the old one does not fit the model", arena);
        }
    }
    if (world.count > 0) {
        add_line(moves, new->has_moved ? MOVE_MOVED : MOVE_NEW_EXAMPLE, name,
                 list_names(world.items, world.count, MOST_VALUES, "", arena), arena);
    }
    moves->unchanged += !differs && world.count == 0;
}

/* The length of the number that starts here in the name, or 0. Digits in a word are no number. */
static size_t number_length(const char *name, const char *at) {
    const size_t sign = *at == '-';
    const bool starts =
        isdigit((unsigned char)at[sign]) && (at == name || strchr(" (,<>=*/+", at[-1]));
    return starts ? sign + strspn(at + sign, "0123456789.") : 0;
}

static const char *without_numbers(const char *name, Arena *arena) {
    Buffer shape = tool_buffer();
    for (const char *at = name; *at;) {
        const size_t length = number_length(name, at);
        buffer_append(&shape, length > 0 ? "#" : at, 1);
        at += length > 0 ? length : 1;
    }
    return buffer_finish(&shape, arena);
}

/* `range < 10 -> 12`, up to the last number that differs. The two are alike without numbers. The
 * row of an edit ends with what the number is not, which is left out. */
static const char *describe_numbers(const char *old, const char *new, Arena *arena) {
    const char *denial = strstr(new, ", not ");
    Buffer text = tool_buffer();
    bool has_change = false;
    for (const char *was = old, *now = new; *was &&*now && !(has_change && now == denial);) {
        const Span before = {was, number_length(old, was)}, after = {now, number_length(new, now)};
        if (!span_equals(before, after)) {
            buffer_format(&text, "%.*s -> ", SPAN_ARGUMENTS(before));
            has_change = true;
        }
        buffer_append(&text, now, after.length > 0 ? after.length : 1);
        was += before.length > 0 ? before.length : 1;
        now += after.length > 0 ? after.length : 1;
    }
    return buffer_finish(&text, arena);
}

static void add_once(Sentences *lines, const char *line, Arena *arena) {
    if (lines->count == 0 || strcmp(lines->items[lines->count - 1], line) != 0) {
        sentences_add(lines, line, arena);
    }
}

/* A boundary of one row goes by that row's name. */
static const char *name_of(const Borders *borders, int index) {
    const char *const *names = borders->items[index].names;
    const int count = !!names[SIDE_BELOW] + !!names[SIDE_ON] + !!names[SIDE_ABOVE];
    const char *only =
        names[SIDE_ON] ? names[SIDE_ON] : names[names[SIDE_BELOW] ? SIDE_BELOW : SIDE_ABOVE];
    return count == 1 ? only : borders->names.names[index];
}

static void pair_by_shape(Moves *moves, const Borders *old, const Borders *new, Arena *arena) {
    Names shapes = {.exact = true};
    Sentences *waiting = ARENA_NEW(arena, Sentences, old->names.count);
    for (int index = old->names.count - 1; index >= 0; index--) {
        if (!old->items[index].is_paired) {
            const char *shape = without_numbers(old->names.names[index], arena);
            const int known = names_find(&shapes, span_of(shape));
            sentences_add(&waiting[known < 0 ? names_add(&shapes, arena, shape) : known],
                          old->names.names[index], arena);
        }
    }
    for (int index = 0; index < new->names.count; index++) {
        const char *name = new->names.names[index];
        const int shape = new->items[index].is_paired
                              ? -1
                              : names_find(&shapes, span_of(without_numbers(name, arena)));
        if (shape >= 0 && waiting[shape].count > 0) {
            const char *former = waiting[shape].items[--waiting[shape].count];
            old->items[names_find(&old->names, span_of(former))].is_paired =
                new->items[index].is_paired = true;
            add_once(&moves->lines[MOVE_MOVED], describe_numbers(former, name, arena), arena);
        }
    }
}

static void add_unpaired(Moves *moves, MoveKind kind, const Borders *borders, Arena *arena) {
    for (int index = 0; index < borders->names.count; index++) {
        if (!borders->items[index].is_paired) {
            add_line(moves, kind, name_of(borders, index), NULL, arena);
        }
    }
}

Moves moves_find(EarlierTable earlier, const Boundaries *boundaries, Arena *arena) {
    Borders old = {.names.exact = true}, new = {.names.exact = true};
    for (int index = 0; index < earlier.count; index++) {
        add_row(&old, earlier.rows[index].name, earlier.rows[index].snapshot, arena);
    }
    for (int index = 0; index < boundaries->row_count; index++) {
        const BoundaryRow *row = &boundaries->rows[index];
        add_row(&new, row->snapshot.name, &row->snapshot, arena)->has_moved |= row->has_moved;
    }
    Moves moves = {0};
    for (int index = 0; index < new.names.count; index++) {
        const int namesake = names_find(&old.names, span_of(new.names.names[index]));
        if (namesake >= 0 && old.items) {
            old.items[namesake].is_paired = new.items[index].is_paired = true;
            compare_borders(&moves, name_of(&new, index), &old.items[namesake], &new.items[index],
                            arena);
        }
    }
    pair_by_shape(&moves, &old, &new, arena);
    add_unpaired(&moves, MOVE_APPEARED, &new, arena);
    add_unpaired(&moves, MOVE_WENT, &old, arena);
    return moves;
}

Sentences moves_describe(const Moves *moves, bool is_brief, Arena *arena) {
    static const char *const labels[] = {"moved", "decided otherwise", "appeared", "went",
                                         "new example"};
    static const char *const counted[] = {"moved", "decided otherwise", "appeared", "went",
                                          "with a new example"};
    Buffer summary = tool_buffer();
    buffer_format(&summary, "%d boundar%s unchanged", moves->unchanged,
                  moves->unchanged == 1 ? "y" : "ies");
    Sentences lines = {0};
    sentences_add(&lines, "", arena);
    for (MoveKind kind = MOVE_MOVED; kind < MOVE_KIND_COUNT; kind++) {
        const Sentences own = moves->lines[kind];
        const int most = kind == MOVE_NEW_EXAMPLE ? 0 : MOST_OF_A_KIND;
        const int shown = is_brief && own.count > most + (most > 0) ? most : own.count;
        if (own.count > 0) {
            buffer_format(&summary, ", %d %s", own.count, counted[kind]);
        }
        for (int index = 0; index < shown; index++) {
            sentences_add(&lines, arena_format(arena, "  %s: %s", labels[kind], own.items[index]),
                          arena);
        }
        if (shown > 0 && shown < own.count) {
            sentences_add(&lines,
                          arena_format(arena, "  %s: %d more, which --all lists", labels[kind],
                                       own.count - shown),
                          arena);
        }
    }
    lines.items[0] = buffer_finish(&summary, arena);
    return lines;
}
