/* First the named edges. Then a row for whatever those rows leave untested: a situation that none
 * of them brings about, or an edit of the model that none of them would catch. */
#include "analyze/edges/boundaries.h"

#include "analyze/edges/case_point.h"
#include "analyze/edges/coverage.h"
#include "analyze/edges/plain.h"
#include "analyze/edges/sides.h"
#include "analyze/mutate/mutate.h"
#include "scenario/expect.h"

/* Each edit compiles the model again, so on a very large or hard one they are left to mutate. */
enum { MOST_EDITED_VALUES = 20000000, MOST_UNDECIDED_EDITS = 64 };

typedef struct {
    Boundaries table;
    Arena *arena;
    const Progress *progress;
    Finder finder;
    Tracker incidental;
    Baseline baseline;
    Names names;
    int boundary;
} Builder;

static const char *unique_name(Builder *builder, const char *wanted) {
    const char *name = wanted;
    for (int copy = 2; names_find(&builder->names, span_of(name)) >= 0; copy++) {
        name = arena_format(builder->arena, "%s (%d)", wanted, copy);
    }
    names_add(&builder->names, builder->arena, name);
    return name;
}

static void add_row(Builder *builder, BoundaryRow row, const char *name) {
    row.snapshot.name = unique_name(builder, name);
    row.snapshot.expect = expect_decision(&row.snapshot, builder->baseline.world, builder->arena);
    row.boundary = builder->boundary;
    *TOOL_PUSH(builder->arena, builder->table.rows, builder->table.row_count) = row;
    baseline_add(&builder->baseline, &row.snapshot);
    tracker_see(&builder->incidental, &row.snapshot);
}

static void add_unreached(Builder *builder, const char *name, const char *why) {
    *TOOL_PUSH(builder->arena, builder->table.unreached, builder->table.unreached_count) =
        (Unreached){name, why};
}

static const char *cell_outcome(const Record *record, const double *frame, int state,
                                Arena *arena) {
    const MachineRecord *machine = &record->machines[record->model->nodes[state].machine];
    const char *next =
        frame[machine->change] == NPCWHY_CHANGE_CONTINUE
            ? NULL
            : choice_name(record->model, (Choice){(int)frame[machine->action], NULL}, arena);
    const bool rejected =
        frame[record->bindings.proposal] >= 0 && frame[record->intent_accepted] == 0;
    return rejected ? arena_format(arena, "%s (rejected)", next ? next : "stays") : next;
}

static void add_side(Builder *builder, const Space *space, const Edge *edge, Side side,
                     const SideFinding *finding, Arena *scratch) {
    const Record *record = space->record;
    const double *frame = space_evaluate(space, finding->point, scratch);
    BoundaryRow row = {space_case_of_frame(space, record, frame, builder->arena), .state = -1,
                       .event = -1};
    const char *name = edge_side_name(edge, side, finding->close, builder->arena);
    if (edge->kind == EDGE_STATE_EVENT) {
        row.state = edge->node;
        row.event = edge->index;
        row.outcome = cell_outcome(record, frame, edge->node, builder->arena);
        name = arena_format(builder->arena, "%s: %s", name, row.outcome ? row.outcome : "stays");
    }
    add_row(builder, row, name);
}

/* An edge that is out of reach as a whole takes one line. */
static const char *shared_why(const SideFinding *findings) {
    if (findings[SIDE_BELOW].point || findings[SIDE_ON].point || findings[SIDE_ABOVE].point) {
        return NULL;
    }
    return findings[SIDE_ON].why ? findings[SIDE_ON].why : findings[SIDE_BELOW].why;
}

static const char *whole_name(const Edge *edge, Arena *arena) {
    if (edge->kind > EDGE_GUARD) {
        return edge->kind == EDGE_CUTOFF ? arena_format(arena, "%s against the cutoff", edge->title)
                                         : edge->title;
    }
    return arena_format(arena, "%s: %.*s", edge->title, SPAN_ARGUMENTS(edge->expression->text));
}

static void add_edge(Builder *builder, const Edge *edge) {
    Arena scratch = tool_arena();
    Space *space = finder_space(&builder->finder);
    SideFinding findings[SIDE_COUNT];
    sides_find(&builder->finder, space, edge, findings, &scratch);
    const char *why = shared_why(findings);
    if (why) {
        add_unreached(builder, whole_name(edge, builder->arena), why);
    }
    builder->boundary++;
    for (Side side = SIDE_BELOW; side < SIDE_COUNT && !why; side++) {
        if (findings[side].point) {
            add_side(builder, space, edge, side, &findings[side], &scratch);
        } else if (findings[side].why) {
            add_unreached(builder, edge_side_name(edge, side, false, builder->arena),
                          findings[side].why);
        }
    }
    arena_release(&scratch);
}

static void add_edges(Builder *builder, const Model *model) {
    const Edges edges = edges_list(model, builder->arena);
    for (int index = 0; index < edges.count; index++) {
        progress_show(builder->progress, "boundaries", index, edges.count);
        if (!edge_is_incidental(&edges.items[index])) {
            add_edge(builder, &edges.items[index]);
        }
    }
    for (int index = 0; index < builder->incidental.edges.count; index++) {
        if (!builder->incidental.reached[index][SIDE_ON]) {
            add_edge(builder, &builder->incidental.edges.items[index]);
        }
    }
}

static void add_edits(Builder *builder, const Model *model) {
    const Edits edits = edits_list(model, builder->arena);
    const bool affordable =
        (int64_t)edits.count * builder->baseline.model->graph.count <= MOST_EDITED_VALUES;
    int index = 0;
    for (int undecided = 0; affordable && index < edits.count && undecided < MOST_UNDECIDED_EDITS;
         index++) {
        progress_show(builder->progress, "edits", index, edits.count);
        const Edit *edit = &edits.items[index];
        const EditResult result =
            edit_judge(&edits, edit, &builder->baseline, &builder->finder, builder->arena);
        if (result.verdict == EDIT_MISSED) {
            builder->boundary++;
            add_row(builder, (BoundaryRow){result.witness, .state = -1, .event = -1}, edit->claim);
        } else if (result.verdict == EDIT_UNDECIDED) {
            add_unreached(builder, edit->claim, result.why);
            finder_cut_budget(&builder->finder);
            undecided++;
        }
    }
    if (index < edits.count) {
        add_unreached(
            builder,
            arena_format(builder->arena, "%d of the edits that mutate makes", edits.count - index),
            "not tried: the model is too large or too hard");
    }
}

static void mark_rows(Builder *builder) {
    Arena arena = tool_arena(), scratch = tool_arena();
    Space *space = finder_create_space(&builder->finder, builder->finder.base, &arena);
    builder->table.usual =
        space_case(space, space->record, space_usual_point(space, &arena), builder->arena);
    for (int index = 0; index < builder->table.row_count; index++) {
        BoundaryRow *row = &builder->table.rows[index];
        arena_reset(&scratch);
        const double *frame =
            space_evaluate(space, point_of_case(space, &row->snapshot, &scratch), &scratch);
        row->in_float = plain_choice(space, frame, PRECISION_FLOAT, builder->arena);
        row->in_double = plain_choice(space, frame, PRECISION_DOUBLE, builder->arena);
    }
    space_release(space);
    arena_release(&scratch);
    arena_release(&arena);
}

Boundaries boundaries_find(const Case *base, const Progress *progress, Arena *arena) {
    Builder builder = {.arena = arena,
                       .progress = progress,
                       .finder = finder_make(base, arena),
                       .incidental = tracker_make(base->model, edge_is_incidental, arena),
                       .baseline = baseline_make(base->model, arena)};
    add_edges(&builder, &base->model->model);
    add_edits(&builder, &base->model->model);
    mark_rows(&builder);
    baseline_release(&builder.baseline);
    tracker_release(&builder.incidental);
    finder_release(&builder.finder);
    return builder.table;
}
