/* The map, by recursive subdivision with interval arithmetic. A cell depends on only a few values
 * of the decision, its key. The decision is first specialised to the two axes, and then:
 *
 *     run it over the intervals that a block spans
 *     if every value of the key comes out as a single number, fill the whole block at once
 *     otherwise halve the block's longer side, and do the same for each half
 *     a block small enough to be one tile is evaluated in columns, a cell to a lane
 *
 * Both evaluators only give keys. Which selection a key stands for always comes from a real
 * decision. Every cell is counted exactly once, however few of them the raster keeps. */
#include "analyze/sweep/sweep.h"

#include "program/columns.h"
#include "program/interval.h"
#include "search/claim.h"

#include <assert.h>

enum {
    TILE_SIDE = 8, /* a square tile of this side fills the lanes of the column evaluator */
    WORK_BETWEEN_REPORTS = 10000,
    RECENT_COUNT = 8,     /* keys whose cells are cached */
    MACHINE_KEY_SIZE = 2, /* values of a key, for each machine */
    GROUP_KEY_SIZE = 3,   /* and for each group with a margin */
};

/* ---- Deciding cells ---- */

/* The values of a record that determine a MapCell. */
typedef struct {
    Value *values;
    int count;
} CellKey;

typedef struct CellDecider {
    Trial *trial;
    const Axis *x, *y;
    CellKey real_key; /* in the model's record */

    /* A plan or a long list leaves these empty, and every cell then takes a real decision. */
    CellKey key;    /* in the record that is specialised for this map */
    Value slots[2]; /* of the two axes */
    Columns *columns;
    const double **results; /* for each value of the key, its lanes */
    Program varying;        /* the instructions that depend on an axis */
    Interval *ranges;       /* the frame that they run on */

    double *numbers;                      /* the key of the cell in hand */
    double *recent_numbers[RECENT_COUNT]; /* a ring of keys, and the cell of each */
    MapCell recent_cells[RECENT_COUNT];
    int64_t remembered; /* how many have been put in the ring */
} CellDecider;

static void add_to_key(CellKey *key, Value value, Arena *arena) {
    *TOOL_PUSH(arena, key->values, key->count) = value;
}

/* Each machine's action and target; then, for each group with a margin above a current action,
 * whether it is chosen, its reason, and whether a hold would keep its child anyway. */
static CellKey find_key(const Trial *trial, const Record *record) {
    const Model *model = record->model;
    const npcwhy_state *state = trial->subject.state;
    CellKey key = {0};
    for (int machine = 0; machine < model->machine_count; machine++) {
        add_to_key(&key, record->machines[machine].action, trial->arena);
        add_to_key(&key, record->machines[machine].target, trial->arena);
    }
    for (int machine = 0; machine < model->machine_count; machine++) {
        for (int node = npcwhy_state_action(state, machine); node > ROOT;
             node = model->nodes[node].parent) {
            const int group = model->nodes[node].parent;
            const NodeRecord *child = &record->nodes[node];
            const int list = model->nodes[node].targets;
            const int row = model_picks_target(model, node) && record->bindings.lists
                                ? trial_space_row(trial, list, state->targets[machine].text)
                                : 0;
            if (model->nodes[group].margin) {
                add_to_key(&key, record->nodes[group].chosen, trial->arena);
                add_to_key(&key, record->nodes[group].reason, trial->arena);
                add_to_key(&key, row < 0 ? VALUE_FALSE : child->options[row].held, trial->arena);
            }
        }
    }
    return key;
}

/* Whether, in the trial's last decision, nothing but a margin keeps a current action. */
static bool margin_holds(const CellDecider *decider) {
    const double *frame = decider->trial->world->frame;
    const Value *end = decider->real_key.values + decider->real_key.count;
    for (const Value *group =
             decider->real_key.values +
             (ptrdiff_t)MACHINE_KEY_SIZE * trial_model(decider->trial)->machine_count;
         group < end; group += GROUP_KEY_SIZE) {
        if (frame[group[0]] != 0 && frame[group[1]] == NPCWHY_REASON_WITHIN_MARGIN &&
            frame[group[2]] == 0) {
            return true;
        }
    }
    return false;
}

/* Starts every range at its value in `frame`, and keeps the instructions that an axis affects. */
static void prepare_ranges(CellDecider *decider, const double *frame) {
    Arena *arena = decider->trial->arena;
    const Graph *graph = decider->trial->space->graph;
    const Program all = program_extract(graph, decider->key.values, decider->key.count, arena);
    Instruction *kept = ARENA_NEW(arena, Instruction, all.count);
    bool *varies = ARENA_NEW(arena, bool, graph->count);
    varies[decider->slots[0]] = varies[decider->slots[1]] = true;
    decider->varying.instructions = kept;
    for (int index = 0; index < all.count; index++) {
        const Value *operands = all.instructions[index].operands;
        if (varies[operands[0]] || varies[operands[1]] || varies[operands[2]]) {
            varies[all.instructions[index].result] = true;
            kept[decider->varying.count++] = all.instructions[index];
        }
    }
    decider->ranges = ARENA_NEW(arena, Interval, graph->count);
    for (Value value = 0; value < graph->count; value++) {
        decider->ranges[value] = interval_of(frame[value]);
    }
}

static void fix_all_but_axes(const CellDecider *decider, const double *frame, Value *values,
                             int count) {
    for (Value *value = values; value < values + count; value++) {
        if (*value != decider->slots[0] && *value != decider->slots[1]) {
            *value = graph_constant(decider->trial->space->graph, frame[*value]);
        }
    }
}

/* With constants for all but the two axes, most of the decision folds away. */
static const Record *lower_for_map(const CellDecider *decider) {
    Trial *trial = decider->trial;
    const Model *model = trial_model(trial);
    const Record *whole = trial->space->record;
    const double *frame = trial_evaluate(trial, &trial->scratch);
    Bindings bindings = space_copy_bindings(trial->space, whole);
    fix_all_but_axes(decider, frame, bindings.inputs, model->input_names.count);
    fix_all_but_axes(decider, frame, bindings.params, model->param_names.count);
    fix_all_but_axes(decider, frame, bindings.state, whole->layout->count);
    for (int input = 0; input < model->input_names.count; input++) {
        const UnrolledList *list = &bindings.lists[input];
        fix_all_but_axes(decider, frame, list->fields,
                         list->row_count * model->inputs[input].field_names.count);
    }
    return space_lower(trial->space, whole, &bindings);
}

static void prepare_evaluators(CellDecider *decider) {
    Trial *trial = decider->trial;
    const Space *space = trial->space;
    decider->slots[0] = space->dimensions[trial_dimension(trial, decider->x->variable)].slot;
    decider->slots[1] = space->dimensions[trial_dimension(trial, decider->y->variable)].slot;
    decider->key = find_key(trial, lower_for_map(decider));
    assert(decider->key.count == decider->real_key.count);
    double *frame = trial_evaluate(trial, trial->arena);
    prepare_ranges(decider, frame);
    const ColumnsRequest request = {.inputs = decider->slots,
                                    .input_count = COUNT_OF(decider->slots),
                                    .results = decider->key.values,
                                    .result_count = decider->key.count};
    decider->columns = columns_create(space->graph, &request, trial->arena);
    columns_share(decider->columns, frame);
    decider->results = ARENA_NEW(trial->arena, const double *, decider->key.count);
    for (int index = 0; index < decider->key.count; index++) {
        decider->results[index] = columns_result(decider->columns, index);
    }
}

static CellDecider *cell_decider_create(Trial *trial, const Axis *x, const Axis *y) {
    CellDecider *decider = ARENA_NEW(trial->arena, CellDecider, 1);
    *decider =
        (CellDecider){trial, x, y, .real_key = find_key(trial, &trial->subject.model->record)};
    decider->numbers = ARENA_NEW(trial->arena, double, decider->real_key.count);
    for (int index = 0; index < RECENT_COUNT; index++) {
        decider->recent_numbers[index] = ARENA_NEW(trial->arena, double, decider->real_key.count);
    }
    if (trial->space && trial->space->planned_count == 0) {
        prepare_evaluators(decider);
    }
    return decider;
}

static void decide_cell(CellDecider *decider, int column, int row) {
    trial_set(decider->trial, decider->x->variable, axis_value(decider->x, column));
    trial_set(decider->trial, decider->y->variable, axis_value(decider->y, row));
    trial_decide(decider->trial);
}

static MapCell decided_cell(const CellDecider *decider) {
    return 2 * trial_selection(decider->trial)->number + margin_holds(decider);
}

/* The cell at this place, whose key is in `numbers`. A key that is not cached takes a real
 * decision, which the caller has made already if there are no columns. */
static MapCell identify(CellDecider *decider, int column, int row) {
    const size_t size = (size_t)decider->real_key.count * sizeof(double);
    for (int64_t age = 1; age <= RECENT_COUNT && age <= decider->remembered; age++) {
        const int64_t index = (decider->remembered - age) % RECENT_COUNT;
        if (memcmp(decider->recent_numbers[index], decider->numbers, size) == 0) {
            return decider->recent_cells[index];
        }
    }
    if (decider->columns) {
        decide_cell(decider, column, row);
    }
    const int64_t index = decider->remembered++ % RECENT_COUNT;
    memcpy(decider->recent_numbers[index], decider->numbers, size);
    decider->recent_cells[index] = decided_cell(decider);
    return decider->recent_cells[index];
}

static Interval axis_range(const Axis *axis, int first, int count) {
    return interval_between(axis_value(axis, first), axis_value(axis, first + count - 1));
}

/* True if intervals show that all of the block is one cell. A real decision at the far corner tests
 * that, and if it disagrees the rest of the map is made by real decisions alone. */
static bool cells_alike(CellDecider *decider, Block block, MapCell *cell) {
    if (!decider->columns) {
        return false;
    }
    decider->ranges[decider->slots[0]] = axis_range(decider->x, block.column, block.width);
    decider->ranges[decider->slots[1]] = axis_range(decider->y, block.row, block.height);
    interval_run(decider->varying, decider->ranges);
    for (int index = 0; index < decider->key.count; index++) {
        const Interval range = decider->ranges[decider->key.values[index]];
        if (!interval_is_point(range)) {
            return false;
        }
        decider->numbers[index] = range.low;
    }
    *cell = identify(decider, block.column, block.row);
    decide_cell(decider, block.column + block.width - 1, block.row + block.height - 1);
    if (decided_cell(decider) != *cell) {
        claim_refuted("a block of the map of %s and %s is all alike", decider->x->name,
                      decider->y->name);
        decider->columns = NULL;
        decider->remembered = 0;
        return false;
    }
    return true;
}

static void run_columns(CellDecider *decider, Block block) {
    double *xs = columns_input(decider->columns, 0);
    double *ys = columns_input(decider->columns, 1);
    for (int row = 0, lane = 0; row < block.height; row++) {
        const double y = axis_value(decider->y, block.row + row);
        for (int column = 0; column < block.width; column++, lane++) {
            xs[lane] = row == 0 ? axis_value(decider->x, block.column + column) : xs[column];
            ys[lane] = y;
        }
    }
    columns_run(decider->columns);
}

/* The lanes whose key is not that of the lane before. */
static LaneSet find_changed_lanes(const CellDecider *decider) {
    LaneSet changes = 1;
    for (int index = 0; index < decider->key.count; index++) {
        const double *lanes = decider->results[index];
        const char *bytes = (const char *)lanes;
        if (memcmp(bytes, bytes + sizeof *lanes, (COLUMN_LANES - 1) * sizeof *lanes) != 0) {
            for (int lane = 1; lane < COLUMN_LANES; lane++) {
                changes |= (LaneSet)(lanes[lane] != lanes[lane - 1]) << lane;
            }
        }
    }
    return changes;
}

static MapCell read_lane(CellDecider *decider, Block block, int lane) {
    const int column = block.column + lane % block.width;
    const int row = block.row + lane / block.width;
    const double *frame = decider->trial->world->frame;
    if (!decider->columns) {
        decide_cell(decider, column, row);
    }
    for (int index = 0; index < decider->real_key.count; index++) {
        decider->numbers[index] = decider->columns ? decider->results[index][lane]
                                                   : frame[decider->real_key.values[index]];
    }
    return identify(decider, column, row);
}

/* Fills `cells`, row after row. */
static void cells_decide(CellDecider *decider, Block block, MapCell *cells) {
    assert(block.width * block.height <= COLUMN_LANES);
    LaneSet changes = ~(LaneSet)0;
    if (decider->columns) {
        run_columns(decider, block);
        changes = find_changed_lanes(decider);
    }
    MapCell cell = 0;
    for (int lane = 0; lane < block.width * block.height; lane++, changes >>= 1) {
        cell = changes & 1 ? read_lane(decider, block, lane) : cell;
        cells[lane] = cell;
    }
}

/* ---- Surveying blocks ---- */

typedef struct {
    Map *map;
    Raster raster;
    Arena *arena;
    double done;
    int64_t unreported;
} Survey;

Map *map_create(const Case *subject, Axes axes, const Progress *progress, Arena *arena) {
    assert(axes.count == 2);
    Map *map = ARENA_NEW(arena, Map, 1);
    *map = (Map){subject, axes.items[0], axes.items[1], .progress = progress,
                 .trial = trial_create(subject, arena)};
    settle_latches(map->trial->subject.state);
    map->decider = cell_decider_create(map->trial, &map->x, &map->y);
    return map;
}

void map_release(Map *map) {
    trial_release(map->trial);
}

/* Of `kept` cells spread over `count`, how many come before this one. */
static int kept_before(int cell, int count, int kept) {
    if (cell == count) {
        return kept;
    }
    if (kept == count) {
        return cell;
    }
    return (int)(((long long)cell * (kept - 1) + count - 2) / (count - 1));
}

/* Adds a block to the raster. The blocks of any one row come from left to right, with no gaps. */
static void paint(const Survey *survey, Block block, MapCell cell) {
    const Raster *raster = &survey->raster;
    const Block whole = raster->block;
    const int column = block.column - whole.column;
    const int row = block.row - whole.row;
    const int bottom = kept_before(row, whole.height, raster->height);
    const int top = kept_before(row + block.height, whole.height, raster->height);
    const int left = kept_before(column, whole.width, raster->width);
    const int right = kept_before(column + block.width, whole.width, raster->width);
    for (RasterRow *line = &raster->rows[bottom]; left < right && line < &raster->rows[top];
         line++) {
        assert(left == (line->count > 0 ? line->runs[line->count - 1].end : 0));
        if (line->count > 0 && line->runs[line->count - 1].cell == cell) {
            line->runs[line->count - 1].end = right;
        } else {
            *TOOL_PUSH(survey->arena, line->runs, line->count) = (CellRun){left, right, cell};
        }
    }
}

/* For the fingerprint, a cell weighs its column's weight times its row's. Those are the differences
 * of a pseudo-random sequence, so a span sums in one subtraction, and the total does not depend on
 * how the map was cut into blocks. */
static uint64_t span_weight(Fingerprint axis, int start, int length) {
    return fingerprint_number(axis, (uint64_t)start + (uint64_t)length) -
           fingerprint_number(axis, (uint64_t)start);
}

static void fill(Survey *survey, Block block, MapCell cell) {
    Map *map = survey->map;
    while (map->region_count <= cell_selection(cell)) {
        const Region region = {.selection = map->trial->selections[map->region_count]};
        *TOOL_PUSH(map->trial->arena, map->regions, map->region_count) = region;
    }
    const int64_t area = (int64_t)block.width * block.height;
    const uint64_t weight =
        span_weight(0, block.column, block.width) * span_weight(1, block.row, block.height);
    Region *region = &map->regions[cell_selection(cell)];
    region->cells += area;
    region->weight += weight;
    if (cell_is_held(cell)) {
        region->held_cells += area;
        region->held_weight += weight;
    }
    survey->done += (double)area;
    if (survey->raster.rows) {
        paint(survey, block, cell);
    }
}

static void survey_tile(Survey *survey, Block block) {
    Map *map = survey->map;
    MapCell cells[COLUMN_LANES] = {0};
    cells_decide(map->decider, block, cells);
    for (int row = 0; row < block.height; row++) {
        const MapCell *line = &cells[(ptrdiff_t)row * block.width];
        for (int start = 0, end = 1; start < block.width; end++) {
            if (end == block.width || line[end] != line[start]) {
                fill(survey, (Block){block.column + start, block.row + row, end - start, 1},
                     line[start]);
                start = end;
            }
        }
    }
    survey->unreported += map->trial->decision_cost;
    if (survey->unreported >= WORK_BETWEEN_REPORTS) {
        survey->unreported = 0;
        progress_show(map->progress, "mapping", survey->done, (double)map->x.count * map->y.count);
    }
}

/* A cut at a whole number of tiles leaves few lanes idle. */
static int first_half(int length) {
    return (length / 2 + TILE_SIDE - 1) / TILE_SIDE * TILE_SIDE;
}

static void survey_block(Survey *survey, Block block) {
    MapCell cell = 0;
    Block rest = block;
    const int64_t area = (int64_t)block.width * block.height;
    if (area <= COLUMN_LANES) {
        survey_tile(survey, block);
        return;
    }
    /* For two tiles, an interval run would most likely fail, and cost more than it could save. */
    if (area > INT64_C(2) * COLUMN_LANES && cells_alike(survey->map->decider, block, &cell)) {
        fill(survey, block, cell);
        return;
    }
    if (block.width >= block.height) {
        block.width = first_half(block.width);
        rest.column += block.width;
        rest.width -= block.width;
    } else {
        block.height = first_half(block.height);
        rest.row += block.height;
        rest.height -= block.height;
    }
    survey_block(survey, block);
    survey_block(survey, rest);
}

Raster map_survey(Map *map, Block block, int width, int height, Arena *arena) {
    Raster raster = {block, width < block.width ? width : block.width,
                     height < block.height ? height : block.height, NULL};
    if (width > 0) {
        raster.rows = ARENA_NEW(arena, RasterRow, raster.height);
    }
    map->region_count = block.column == 0 && block.row == 0 ? 0 : map->region_count;
    Survey survey = {map, raster, arena, .done = (double)block.row * map->x.count + block.column};
    survey_block(&survey, block);
    return raster;
}

static int compare_regions(const void *left, const void *right) {
    const Selection *first = (*(const Region *const *)left)->selection;
    const Selection *second = (*(const Region *const *)right)->selection;
    /* As unsigned, the -1 of "nothing" sorts last. */
    const unsigned first_node = (unsigned)first->choices->node;
    const unsigned second_node = (unsigned)second->choices->node;
    if (first_node != second_node) {
        return first_node < second_node ? -1 : 1;
    }
    return strcmp(first->name, second->name);
}

const Region **map_sorted_regions(const Map *map, Arena *arena) {
    const Region **sorted = ARENA_NEW(arena, const Region *, map->region_count);
    for (int index = 0; index < map->region_count; index++) {
        sorted[index] = &map->regions[index];
    }
    sort_stably(sorted, (size_t)map->region_count, sizeof(const Region *), compare_regions);
    return sorted;
}

/* A sum, since the order in which the regions were met is no part of the map. */
Fingerprint map_fingerprint(const Map *map) {
    Fingerprint sum = 0;
    for (const Region *region = map->regions; region < map->regions + map->region_count; region++) {
        const Fingerprint name = fingerprint_text(0, region->selection->name);
        if (region->cells > 0) {
            sum +=
                fingerprint_number(fingerprint_number(name, region->weight), region->held_weight);
        }
    }
    return sum;
}
