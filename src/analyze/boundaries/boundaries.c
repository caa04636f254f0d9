/* Builds the boundary table.
 *   1. Add a row for each side of each edge, leaving out the incidental edges.
 *   2. Add a row for each incidental edge that no row so far reaches.
 *   3. Add a row for each mutant of the model that had one before, or that no row so far catches.
 *   4. Mark the rows whose outcome depends on the tolerance of comparisons.
 *   5. Try each proof that a side is out of reach against all the rows.
 *
 * Every row expects what a real decision gives. */
#include "analyze/boundaries/boundaries.h"

#include "analyze/mutant.h"
#include "analyze/sides.h"
#include "scenario/expect.h"
#include "search/claim.h"

/* A claim that no world lies on some sides of an edge. */
typedef struct {
    int line;       /* in the table's `unreached` */
    unsigned sides; /* bit 1 << Side */
} RuledOut;

typedef struct {
    Boundaries table;
    Arena *arena;
    WitnessGenerator generator;
    Baseline baseline; /* the rows so far, to try mutants on */
    Names names;       /* of the rows */
    int boundary;      /* the number that new rows get */
    int untried;       /* edges and edits */
    Edges proved_edges;
    RuledOut *proofs; /* for each of those */
    int proof_count;
    Cases earlier;
    Names earlier_names;
    bool *is_claimed; /* for each of those */
} TableBuilder;

static const char *numbered_name(const char *name, int copy, Arena *arena) {
    return copy == 1 ? name : arena_format(arena, "%s (%d)", name, copy);
}

static const char *unique_name(TableBuilder *builder, const char *wanted) {
    const char *name = wanted;
    for (int copy = 2; names_find(&builder->names, span_of(name)) >= 0; copy++) {
        name = numbered_name(wanted, copy, builder->arena);
    }
    names_add(&builder->names, builder->arena, name);
    return name;
}

static void index_earlier_rows(TableBuilder *builder, Cases earlier, Arena *scratch) {
    for (int index = 0; index < earlier.count; index++) {
        if (names_find(&builder->earlier_names, span_of(earlier.items[index].name)) < 0) {
            names_add(&builder->earlier_names, scratch, earlier.items[index].name);
            *TOOL_PUSH(scratch, builder->earlier.items, builder->earlier.count) =
                earlier.items[index];
        }
    }
    builder->is_claimed = ARENA_NEW(scratch, bool, earlier.count);
}

/* The next earlier row that unique_name made of this name, or NULL. */
static const Case *claim_earlier_row(TableBuilder *builder, const char *name, Arena *scratch) {
    for (int copy = 1;; copy++) {
        const int index =
            names_find(&builder->earlier_names, span_of(numbered_name(name, copy, scratch)));
        if (index < 0) {
            return NULL;
        }
        if (!builder->is_claimed[index]) {
            builder->is_claimed[index] = true;
            return &builder->earlier.items[index];
        }
    }
}

/* For the wanted edges. */
static Sides *find_sides(TableBuilder *builder, Edges edges, const bool *wanted, Arena *scratch) {
    Precedents *precedents = ARENA_NEW(scratch, Precedents, edges.count);
    for (int index = 0; builder->earlier.count > 0 && index < edges.count; index++) {
        const Edge *edge = &edges.items[index];
        for (Side side = SIDE_BELOW; side < SIDE_COUNT && wanted[index]; side++) {
            const Case **precedent = &precedents[index][side];
            for (int close = 0; close <= 1 && !*precedent && edge_has_side(edge, side); close++) {
                *precedent = claim_earlier_row(
                    builder, edge_sides_name(edge, 1U << side, close, scratch), scratch);
            }
        }
    }
    return sides_find(&builder->generator, edges, wanted, (const Precedents *)precedents, scratch);
}

static Topic topic_of(const Edge *edge) {
    const bool has_rival = edge->kind == EDGE_MARGIN || edge->kind == EDGE_TIE;
    return (Topic){edge->node, has_rival ? edge->index : -1};
}

static void add_row(TableBuilder *builder, BoundaryRow row, const char *name) {
    row.snapshot.name = unique_name(builder, name);
    row.snapshot.expect = expect_decision(&row.snapshot, builder->baseline.world, builder->arena);
    row.snapshot.golden = FORM_DECISIONS;
    row.boundary = builder->boundary;
    *TOOL_PUSH(builder->arena, builder->table.rows, builder->table.row_count) = row;
    baseline_add(&builder->baseline, &row.snapshot);
}

/* What was not tried may be thousands, so it is only counted. */
static void add_unreached(TableBuilder *builder, Unreached unreached) {
    if (unreached.why == witness_not_tried) {
        builder->untried++;
        return;
    }
    *TOOL_PUSH(builder->arena, builder->table.unreached, builder->table.unreached_count) =
        unreached;
}

static const char *cell_outcome(const SideFinding *finding, int state, Arena *arena) {
    const Record *record = finding->space->record;
    const MachineRecord *machine = &record->machines[record->model->nodes[state].machine];
    Arena scratch = tool_arena();
    const double *frame = space_evaluate(finding->space, finding->point, &scratch);
    const char *next =
        frame[machine->change] == NPCWHY_CHANGE_CONTINUE
            ? NULL
            : choice_name(record->model, (Choice){(int)frame[machine->action], NULL}, arena);
    const bool rejected =
        frame[record->bindings.proposal] >= 0 && frame[record->intent_accepted] == 0;
    arena_release(&scratch);
    return rejected ? arena_format(arena, "%s (rejected)", next ? next : "stays") : next;
}

static void add_side(TableBuilder *builder, const Edge *edge, Side side,
                     const SideFinding *finding) {
    const Space *space = finding->space;
    BoundaryRow row = {space_case(space, space->record, finding->point, builder->arena),
                       topic_of(edge), finding->has_moved, .state = -1, .event = -1};
    const char *name = edge_sides_name(edge, 1U << side, finding->close, builder->arena);
    if (edge->kind == EDGE_STATE_EVENT) {
        row.state = edge->node;
        row.event = edge->index;
        row.outcome = cell_outcome(finding, edge->node, builder->arena);
        name = arena_format(builder->arena, "%s: %s", name, row.outcome ? row.outcome : "stays");
    }
    add_row(builder, row, name);
}

/* Whether a side needs no line among the unreached. Found and absent sides need none. Nor does
 * what lies beyond an edge at the end of a range, nor the one side of a comparison that always
 * comes out the same. */
static bool goes_without_saying(const SideFinding *findings, Side side) {
    if (findings[side].verdict == SIDE_IMPOSSIBLE) {
        return findings[SIDE_ON].verdict == SIDE_FOUND ||
               findings[SIDE_ON].verdict == SIDE_NOT_FOUND;
    }
    int possible = 0, impossible = 0;
    for (Side other = SIDE_BELOW; other < SIDE_COUNT; other++) {
        impossible += findings[other].verdict == SIDE_IMPOSSIBLE;
        possible +=
            findings[other].verdict != SIDE_IMPOSSIBLE && findings[other].verdict != SIDE_ABSENT;
    }
    const bool is_only_way = possible == 1 && impossible > 0;
    return !findings[side].why || (is_only_way && findings[side].verdict == SIDE_OVERRULED);
}

/* Lists the sides that have no row. Those with the same reason share a line. */
static void add_unreached_sides(TableBuilder *builder, const Edge *edge,
                                const SideFinding *findings) {
    const unsigned all = edge_all_sides(edge);
    unsigned listed = 0;
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        listed |= (unsigned)goes_without_saying(findings, side) << side;
    }
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        if (listed >> side & 1) {
            continue;
        }
        unsigned sides = 0;
        for (Side other = side; other < SIDE_COUNT; other++) {
            const bool is_alike =
                !(listed >> other & 1) && strcmp(findings[other].why, findings[side].why) == 0;
            sides |= (unsigned)is_alike << other;
        }
        listed |= sides;
        const char *name = edge_sides_name(edge, sides, false, builder->arena);
        const bool is_proved = side_is_ruled_out(&findings[side]);
        if (is_proved) {
            Edges *edges = &builder->proved_edges;
            *TOOL_PUSH(builder->arena, edges->items, edges->count) = *edge;
            *TOOL_PUSH(builder->arena, builder->proofs, builder->proof_count) =
                (RuledOut){builder->table.unreached_count, sides};
        }
        const bool never_meet = sides == all && findings[side].verdict == SIDE_IMPOSSIBLE &&
                                (edge->kind == EDGE_MARGIN || edge->kind == EDGE_TIE);
        const char *why = never_meet ? "the two are never candidates together" : findings[side].why;
        add_unreached(builder, (Unreached){name, why, is_proved, topic_of(edge)});
    }
}

static void add_edge(TableBuilder *builder, const Edge *edge, const SideFinding *findings) {
    add_unreached_sides(builder, edge, findings);
    builder->boundary++;
    for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
        if (findings[side].point && !sides_show_no_boundary(edge, findings)) {
            add_side(builder, edge, side, &findings[side]);
        }
    }
}

static void add_edges(TableBuilder *builder, Arena *scratch) {
    const Edges edges = edges_list(&builder->baseline.model->model, builder->arena);
    bool *wanted = ARENA_NEW(scratch, bool, edges.count);
    for (int index = 0; index < edges.count; index++) {
        wanted[index] = !edge_is_incidental(&edges.items[index]);
    }
    Sides *findings = find_sides(builder, edges, wanted, scratch);
    for (int index = 0; index < edges.count; index++) {
        add_edge(builder, &edges.items[index], findings[index]);
    }
}

/* Shows a tracker the rows from `first` on, and gives the next. */
static int track_rows(const Boundaries *table, Tracker *tracker, int first) {
    for (int index = first; index < table->row_count; index++) {
        tracker_see(tracker, &table->rows[index].snapshot);
    }
    tracker_settle(tracker);
    return table->row_count;
}

/* The row for one of these may bring about a later one too. */
static void add_incidental_edges(TableBuilder *builder, Arena *scratch) {
    Tracker tracker = tracker_make(builder->baseline.model, edge_is_incidental, builder->arena);
    int tracked = track_rows(&builder->table, &tracker, 0);
    bool *wanted = ARENA_NEW(scratch, bool, tracker.edges.count);
    for (int index = 0; index < tracker.edges.count; index++) {
        wanted[index] = !tracker.reached[index][SIDE_ON];
    }
    Sides *findings = find_sides(builder, tracker.edges, wanted, scratch);
    for (int index = 0; index < tracker.edges.count; index++) {
        if (!tracker.reached[index][SIDE_ON]) {
            add_edge(builder, &tracker.edges.items[index], findings[index]);
            tracked = track_rows(&builder->table, &tracker, tracked);
        }
    }
    tracker_release(&tracker);
}

/* The earlier row, under today's params; with no model if it has no place among those. */
static Case restate_earlier_row(const TableBuilder *builder, const Case *row, Arena *scratch) {
    for (int index = 0; row && index < builder->generator.space_count; index++) {
        const Space *space = builder->generator.spaces[index];
        const double *point = witness_point_again(space, row, scratch);
        if (point) {
            Case restated = space_case(space, space->record, point, builder->arena);
            restated.golden = FORM_DECISIONS;
            return restated;
        }
    }
    return (Case){0};
}

/* An earlier row stays if it catches the edit that it is named for. `rows` has one for each edit.
 */
static void keep_earlier_witnesses(TableBuilder *builder, const Edits *edits, Case *rows,
                                   Arena *scratch) {
    Baseline earlier = {builder->baseline.model, builder->baseline.world, .arena = scratch};
    SnapshotRange *ranges = ARENA_NEW(scratch, SnapshotRange, edits->count);
    for (int index = 0; builder->earlier.count > 0 && index < edits->count; index++) {
        rows[index] = restate_earlier_row(
            builder, claim_earlier_row(builder, edits->items[index].claim, scratch), scratch);
        if (rows[index].model) {
            ranges[index] = (SnapshotRange){earlier.count, earlier.count + 1};
            baseline_add(&earlier, &rows[index]);
        }
    }
    int *catchers = edits_none_caught(edits, scratch);
    baseline_sift_ranges(&earlier, edits, ranges, catchers, builder->generator.progress);
    for (int index = 0; index < edits->count; index++) {
        if (catchers[index] == NOT_CAUGHT) {
            rows[index] = (Case){0};
        } else {
            baseline_add(&builder->baseline, &rows[index]);
        }
    }
}

/* One edit's witness often catches others. So the witnesses are sifted too, and only those that are
 * the first to catch something become rows. */
static void choose_witnesses(TableBuilder *builder, const Edits *edits, const EditResult *results,
                             int *catchers, Case *rows, Arena *scratch) {
    Baseline witnesses = {builder->baseline.model, builder->baseline.world, .arena = scratch};
    for (int index = 0; index < edits->count; index++) {
        if (results[index].verdict == EDIT_MISSED) {
            baseline_add(&witnesses, &results[index].witness);
        }
    }
    baseline_sift(&witnesses, edits, catchers, builder->generator.progress);
    bool *is_first = ARENA_NEW(scratch, bool, witnesses.count);
    for (int index = 0; index < edits->count; index++) {
        if (results[index].verdict != EDIT_CAUGHT && catchers[index] != NOT_CAUGHT) {
            is_first[catchers[index]] = true;
        }
        if (results[index].verdict == EDIT_EQUIVALENT && catchers[index] != NOT_CAUGHT) {
            claim_refuted("no world shows \"%s\"", edits->items[index].text);
        }
    }
    for (int index = 0, witness = 0; index < edits->count; index++) {
        if (results[index].verdict == EDIT_MISSED && is_first[witness++]) {
            rows[index] = results[index].witness;
        }
    }
}

/* Few open edits get more effort each than many. `mutate` will find fewer than there were here, and
 * must not get further with them. So once the new rows have left few, those are judged again. */
static void add_edits(TableBuilder *builder, Arena *scratch) {
    const Edits edits = edits_list(&builder->baseline.model->model, builder->arena);
    int *catchers = edits_none_caught(&edits, scratch);
    Case *rows = ARENA_NEW(scratch, Case, edits.count);
    keep_earlier_witnesses(builder, &edits, rows, scratch);
    baseline_sift(&builder->baseline, &edits, catchers, builder->generator.progress);
    const EditResult *results = NULL;
    for (bool goes_on = true; goes_on;) {
        results = edits_judge(&edits, catchers, &builder->generator, NULL, builder->arena);
        choose_witnesses(builder, &edits, results, catchers, rows, scratch);
        int undecided = 0, open = 0;
        for (int index = 0; index < edits.count; index++) {
            undecided += results[index].verdict == EDIT_UNDECIDED;
            catchers[index] = results[index].verdict == EDIT_UNDECIDED ? catchers[index] : 0;
            open += catchers[index] == NOT_CAUGHT;
        }
        goes_on = open > 0 && jobs_are_few(open) && !jobs_are_few(undecided);
    }
    for (int index = 0; index < edits.count; index++) {
        const Edit *edit = &edits.items[index];
        const Topic topic = {edit->node, -1};
        if (rows[index].model) {
            builder->boundary++;
            add_row(builder, (BoundaryRow){rows[index], topic, .state = -1, .event = -1},
                    edit->claim);
        } else if (catchers[index] == NOT_CAUGHT) {
            add_unreached(builder, (Unreached){edit->claim, results[index].why, .topic = topic});
        }
    }
}

/* No row of the table may lie on a side that it says is out of reach. */
static void check_proofs_against_rows(TableBuilder *builder, const npcwhy_model *model) {
    Boundaries *table = &builder->table;
    Tracker tracker = tracker_make_for(model, builder->proved_edges, builder->arena);
    track_rows(table, &tracker, builder->proof_count > 0 ? 0 : table->row_count);
    for (int index = 0; index < builder->proof_count; index++) {
        const RuledOut proof = builder->proofs[index];
        Unreached *unreached = &table->unreached[proof.line];
        for (Side side = SIDE_BELOW; side < SIDE_COUNT; side++) {
            if (tracker.reached[index][side] && proof.sides >> side & 1) {
                claim_refuted("no world reaches \"%s\"", unreached->name);
                unreached->is_proved = false;
                unreached->why = "not found: its proof was refuted, which is an internal error";
            }
        }
    }
    tracker_release(&tracker);
}

static void state_shortfall(TableBuilder *builder) {
    Boundaries *table = &builder->table;
    int not_found = 0;
    for (int index = 0; index < table->unreached_count; index++) {
        not_found += !table->unreached[index].is_proved;
    }
    if (builder->untried > 0) {
        const char *name =
            arena_format(builder->arena, "%d more boundaries and edits", builder->untried);
        *TOOL_PUSH(builder->arena, table->unreached, table->unreached_count) =
            (Unreached){name, witness_not_tried, .topic = {ROOT, -1}};
        table->shortfall =
            arena_format(builder->arena, "Unfinished: %d not found, and %d not tried.", not_found,
                         builder->untried);
    } else if (not_found > 0) {
        table->shortfall = arena_format(builder->arena, "Unfinished: %d not found.", not_found);
    }
}

Boundaries boundaries_find(const Case *base, Cases earlier, const Progress *progress,
                           Arena *arena) {
    Arena scratch = tool_arena();
    TableBuilder builder = {.arena = arena,
                            .generator = witness_generator_make(base, progress, &scratch),
                            .baseline = baseline_make(base->model, &scratch)};
    const Space *space = builder.generator.spaces[0];
    builder.table.usual =
        space_case(space, space->record, space_usual_point(space, &scratch), arena);
    index_earlier_rows(&builder, earlier, &scratch);
    add_edges(&builder, &scratch);
    add_incidental_edges(&builder, &scratch);
    add_edits(&builder, &scratch);
    boundaries_mark_rows(&builder.table, space, arena);
    check_proofs_against_rows(&builder, base->model);
    if (builder.proof_count > 0) {
        space_describe_bounds(space, &builder.table.bounds, arena);
    }
    state_shortfall(&builder);
    baseline_release(&builder.baseline);
    witness_generator_release(&builder.generator);
    arena_release(&scratch);
    return builder.table;
}
