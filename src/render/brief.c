/* Chooses the rows of a brief explanation, and then the inputs that those rows read. */
#include "render/brief.h"

#include "render/phrases.h"

#include <limits.h>

typedef struct {
    const Explanation *whole;
    const Model *model;
    Arena *arena;
    Room room;
    bool is_full;   /* factors keep all of their remarks */
    bool *is_shown; /* for each row */
    bool *has_row;  /* for each node: one of its rows is shown */
    Reads reads;
    Explanation shown;
} Chooser;

static Chooser chooser_make(const Explanation *whole, Room room) {
    const Model *model = &whole->model->model;
    Arena *arena = whole->arena;
    Chooser chooser = {whole,
                       model,
                       arena,
                       room,
                       .is_shown = ARENA_NEW(arena, bool, whole->row_count),
                       .has_row = ARENA_NEW(arena, bool, model->node_count),
                       .reads = reads_make(model, false, arena),
                       .shown = *whole};
    chooser.shown.rows = NULL;
    chooser.shown.facts = NULL;
    chooser.shown.row_count = chooser.shown.fact_count = 0;
    return chooser;
}

/* ---- Rows ---- */

/* With the rows of the groups above it, which are the last at each depth before it. */
static void show_row(Chooser *chooser, int index) {
    const ExplainedRow *rows = chooser->whole->rows;
    for (int depth = rows[index].row.depth; index >= 0 && depth >= 0; index--) {
        if (rows[index].row.depth == depth) {
            chooser->is_shown[index] = chooser->has_row[rows[index].row.node] = true;
            depth--;
        }
    }
}

/* The runner-up, by its score. One that has none comes after those that do. */
static double distance_from_winning(const Chooser *chooser, const npcwhy_row *row) {
    const Explanation *whole = chooser->whole;
    const int group = chooser->model->nodes[row->node].parent;
    for (const ExplainedRow *winner = whole->rows;
         row->scored && winner < whole->rows + whole->row_count; winner++) {
        if (winner->row.chosen && winner->row.scored &&
            chooser->model->nodes[winner->row.node].parent == group) {
            return winner->row.score - row->score;
        }
    }
    return row->scored ? -row->score : INFINITY;
}

/* Each action is a rival once, with its best target. */
static void show_rivals(Chooser *chooser) {
    const Explanation *whole = chooser->whole;
    bool *is_spent = ARENA_NEW(chooser->arena, bool, chooser->model->node_count);
    bool *is_chosen = ARENA_NEW(chooser->arena, bool, chooser->model->node_count);
    is_chosen[ROOT] = true;
    for (int index = 0; index < whole->row_count; index++) {
        is_chosen[whole->rows[index].row.node] |= whole->rows[index].row.chosen;
    }
    for (int rivals = 0; rivals < chooser->room.rivals; rivals++) {
        int nearest = -1;
        double least = INFINITY;
        for (int index = 0; index < whole->row_count; index++) {
            const npcwhy_row *row = &whole->rows[index].row;
            if (chooser->is_shown[index] || is_spent[row->node] ||
                whole->rows[index].setback != SETBACK_NONE || whole->rows[index].minor ||
                !is_chosen[chooser->model->nodes[row->node].parent]) {
                continue;
            }
            const double distance = distance_from_winning(chooser, row);
            if (nearest < 0 || number_less(distance, least)) {
                nearest = index;
                least = distance;
            }
        }
        if (nearest >= 0) {
            show_row(chooser, nearest);
            is_spent[whole->rows[nearest].row.node] = true;
        }
    }
}

static bool reads_only_inputs(const Expression *part) {
    bool only = part->kind <= EXPRESSION_INPUT || part->kind == EXPRESSION_TARGET_FIELD ||
                (part->kind >= EXPRESSION_NEGATE && !expression_is_aggregate(part));
    for (int index = 0; only && index < part->operand_count; index++) {
        only = reads_only_inputs(part->operands[index]);
    }
    return only;
}

static const char *joined(const char *left, const char *right, Arena *arena) {
    return arena_format(arena, "%s%s%s", left, *left && *right ? "; " : "", right);
}

/* With one column for its source and its remark. Inputs need no remark: their values are above. */
static Factor narrow_factor(Chooser *chooser, Factor factor, int list) {
    const Expression *amount = factor.amount;
    if (!chooser->is_full && !factor.condition && amount->kind != EXPRESSION_NUMBER &&
        reads_only_inputs(amount)) {
        factor.remark = arena_copy_text(chooser->arena, amount->text.start, amount->text.length);
    } else {
        factor.remark =
            factor.gist ? factor.gist : joined(factor.from, factor.remark, chooser->arena);
    }
    factor.from = "";
    reads_add(&chooser->reads, factor.condition, list);
    reads_add(&chooser->reads, amount, list);
    return factor;
}

/* A line that says only that the considerations are multiplied. */
static bool starts_with_product(const ExplainedRow *row) {
    const Expression *first = row->factor_count > 1 ? row->factors->amount : NULL;
    return first && !first->label && first->kind == EXPRESSION_COMBINE &&
           first->reference == COMBINE_PRODUCT;
}

static void narrow_factors(Chooser *chooser, ExplainedRow *row, int list) {
    const bool skips = !chooser->is_full && starts_with_product(row);
    const Factor *factors = row->factors;
    const int count = row->factor_count;
    row->factors = NULL;
    row->factor_count = 0;
    for (int index = skips; index < count; index++) {
        Factor factor = narrow_factor(chooser, factors[index], list);
        factor.depth -= skips && factor.depth > 0;
        const bool is_cut = row->factor_count == chooser->room.factors && index + 1 < count;
        if (is_cut) {
            factor = (Factor){arena_format(chooser->arena, "%d more", count - index), .value = "",
                              .from = "", .remark = ""};
            index = count;
        }
        *TOOL_PUSH(chooser->arena, row->factors, row->factor_count) = factor;
    }
}

static void copy_rows(Chooser *chooser) {
    for (int index = 0; index < chooser->whole->row_count; index++) {
        ExplainedRow row = chooser->whole->rows[index];
        const Node *node = &chooser->model->nodes[row.row.node];
        if (!chooser->is_shown[index]) {
            continue;
        }
        const bool names_combination = node->score && node->score->kind == EXPRESSION_COMBINE &&
                                       node->score->reference == COMBINE_PRODUCT;
        row.row.verdict = joined(row.row.verdict,
                                 names_combination || !*row.row.from
                                     ? ""
                                     : arena_format(chooser->arena, "from %s", row.row.from),
                                 chooser->arena);
        row.row.from = "";
        row.minor = false;
        narrow_factors(chooser, &row, node->targets);
        reads_add_conditions(&chooser->reads, node->requirements, node->targets);
        reads_add_conditions(&chooser->reads,
                             row.row.current ? node->while_requirements : (Conditions){0},
                             node->targets);
        reads_add_conditions(&chooser->reads, node->goal, -1);
        reads_add(&chooser->reads, node->score, node->targets);
        reads_add(&chooser->reads, node->done_when, node->targets);
        *TOOL_PUSH(chooser->arena, chooser->shown.rows, chooser->shown.row_count) = row;
    }
}

/* Fewer things stand in its way. */
static bool comes_nearer(const ExplainedRow *row, const ExplainedRow *other) {
    return !other || (row->setback != other->setback ? row->setback < other->setback
                                                     : row->need_count < other->need_count);
}

static bool is_open(const Chooser *chooser, const ExplainedRow *row) {
    const Explanation *whole = chooser->whole;
    const bool has_inside =
        row + 1 < whole->rows + whole->row_count && row[1].row.depth > row->row.depth;
    return has_inside && (row->row.chosen || row->row.current || row->setback == SETBACK_OTHER);
}

/* Each node with no row counts once, for the target that comes nearest. A group stands for its
 * inside, unless it is on the way to the choice, or is excluded for what is inside. */
static Table fold_rest(Chooser *chooser) {
    const Explanation *whole = chooser->whole;
    const Model *model = chooser->model;
    const ExplainedRow **nearest =
        ARENA_NEW(chooser->arena, const ExplainedRow *, model->node_count);
    bool *opens = ARENA_NEW(chooser->arena, bool, model->node_count);
    opens[ROOT] = true;
    for (const ExplainedRow *row = whole->rows; row < whole->rows + whole->row_count; row++) {
        const int node = row->row.node;
        if (opens[model->nodes[node].parent]) {
            opens[node] |= is_open(chooser, row);
            nearest[node] = comes_nearer(row, nearest[node]) ? row : nearest[node];
        }
    }
    int count = 0;
    const ExplainedRow **folded =
        ARENA_NEW(chooser->arena, const ExplainedRow *, model->node_count);
    for (const ExplainedRow *row = whole->rows; row < whole->rows + whole->row_count; row++) {
        const int node = row->row.node;
        if (row == nearest[node] && !opens[node] && !chooser->has_row[node]) {
            folded[count++] = row;
        }
    }
    return rest_by_cause(whole, folded, count, chooser->room.causes, &chooser->reads);
}

/* ---- Rules and transitions ---- */

static void cut_checks(Chooser *chooser, Check **checks, int *count) {
    const Check *all = *checks;
    const int total = *count;
    int room = total <= chooser->room.checks + 1 ? total : chooser->room.checks;
    *checks = NULL;
    *count = 0;
    for (const Check *check = all; total > 0 && check < all + total; check++) {
        if (check->decides || room-- > 0) {
            *TOOL_PUSH(chooser->arena, *checks, *count) = *check;
            reads_add(&chooser->reads, check->when, -1);
        }
    }
    const int left = total - *count;
    if (left > 0) {
        *TOOL_PUSH(chooser->arena, *checks, *count) =
            (Check){arena_format(chooser->arena, "%d more", left), "", .result = "none decides"};
    }
}

/* ---- Facts ---- */

typedef struct {
    Buffer text;
    int room, left_out;
} Run;

static bool run_continues(Run *run, const char *name) {
    const bool fits = run->room-- > 0;
    run->left_out += !fits;
    if (fits) {
        BUFFER_JOIN(&run->text, run->text.length > 0 ? ", " : "", name, " ");
    }
    return fits;
}

static void add_run(Chooser *chooser, const char *name, Run *run) {
    if (run->left_out > 0) {
        buffer_format(&run->text, " and %d more", run->left_out);
    }
    const char *value = buffer_finish(&run->text, chooser->arena);
    if (*value) {
        *TOOL_PUSH(chooser->arena, chooser->shown.facts, chooser->shown.fact_count) =
            (Fact){name, .value = value};
    }
}

static bool target_is_shown(const Chooser *chooser, const Fact *fact) {
    bool shown = chooser->reads.whole_lists[fact->index];
    for (int index = 0; !shown && index < chooser->shown.row_count; index++) {
        const npcwhy_row *row = &chooser->shown.rows[index].row;
        shown = chooser->model->nodes[row->node].targets == fact->index && row->target == fact->row;
    }
    return shown;
}

static void add_target(Chooser *chooser, const Fact *fact) {
    const Input *list = &chooser->model->inputs[fact->index];
    Run run = {tool_buffer(), .room = chooser->room.facts};
    for (int field = 0; field < list->field_names.count; field++) {
        const Input *type = &list->fields[field];
        if (chooser->reads.fields[fact->index][field] && run_continues(&run, type->name)) {
            fact_append_value(type, input_admit(type, fact->fields[field]), &run.text);
        }
    }
    add_run(chooser, fact->name, &run);
}

/* The inputs share one row. */
static void copy_facts(Chooser *chooser) {
    const Fact *facts = chooser->whole->facts, *end = facts + chooser->whole->fact_count;
    Run world = {tool_buffer(), .room = chooser->room.facts};
    for (const Fact *fact = facts; fact < end; fact++) {
        if (fact->kind == FACT_INPUT && chooser->reads.inputs[fact->index] &&
            run_continues(&world, fact->name)) {
            buffer_text(&world.text, fact->value);
        }
    }
    add_run(chooser, "world", &world);
    for (const Fact *fact = facts; fact < end; fact++) {
        if (fact->kind == FACT_TARGET && target_is_shown(chooser, fact)) {
            add_target(chooser, fact);
        } else if (fact->kind == FACT_OTHER ||
                   (fact->kind == FACT_CELL && chooser->reads.cells[fact->index])) {
            *TOOL_PUSH(chooser->arena, chooser->shown.facts, chooser->shown.fact_count) = *fact;
        }
    }
}

static Brief finish(Chooser *chooser, Table rest) {
    copy_rows(chooser);
    cut_checks(chooser, &chooser->shown.rules, &chooser->shown.rule_count);
    cut_checks(chooser, &chooser->shown.transitions, &chooser->shown.transition_count);
    copy_facts(chooser);
    return (Brief){chooser->shown, rest};
}

Brief brief_make(const Explanation *whole, Room room) {
    Chooser chooser = chooser_make(whole, room);
    for (int index = 0; index < whole->row_count; index++) {
        const ExplainedRow *row = &whole->rows[index];
        if (row->row.chosen || row->row.current || row->shows_hazard) {
            show_row(&chooser, index);
        }
    }
    show_rivals(&chooser);
    return finish(&chooser, fold_rest(&chooser));
}

/* A node that has no row lies in a group that is stopped, and that group's row says why. */
static void show_nearest_groups(Chooser *chooser, const bool *wanted) {
    const Explanation *whole = chooser->whole;
    for (int node = ROOT + 1; node < chooser->model->node_count; node++) {
        for (int index = 0; wanted[node] && !chooser->has_row[node] && index < whole->row_count;
             index++) {
            if (model_contains(chooser->model, whole->rows[index].row.node, node) &&
                whole->rows[index].row.node != node && !whole->rows[index].minor) {
                show_row(chooser, index);
            }
        }
    }
}

Brief brief_of_nodes(const Explanation *whole, Detail detail) {
    Chooser chooser = chooser_make(whole, (Room){0, INT_MAX, SCREENFUL, 0, INT_MAX});
    chooser.is_full = true;
    for (int index = 0; index < whole->row_count; index++) {
        const ExplainedRow *row = &whole->rows[index];
        const bool has_target =
            !detail.target || (row->target_id && strcmp(row->target_id, detail.target) == 0);
        if (row->row.chosen || (detail.wanted[row->row.node] && has_target)) {
            show_row(&chooser, index);
        }
    }
    show_nearest_groups(&chooser, detail.wanted);
    Brief brief = finish(&chooser, TABLE_MAKE(whole->arena, ""));
    for (int index = 0; index < brief.shown.row_count; index++) {
        ExplainedRow *row = &brief.shown.rows[index];
        row->factor_count = detail.wanted[row->row.node] ? row->factor_count : 0;
    }
    return brief;
}
