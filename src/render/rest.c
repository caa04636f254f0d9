/* Counts the actions that a brief explanation leaves out, by what keeps them out.
 *
 * Each action has one or more causes, such as a `weapon` that it needs. Causes about one thing are
 * one cause, whatever value each action needs of it. The cause of the most actions takes them all,
 * and so on with those that are left: a greedy set cover. */
#include "render/brief.h"

#include "platform/width.h"
#include "render/phrases.h"

enum { MOST_DEMANDS = 5, WIDEST_CAUSE = 56, PAGE_WIDTH = 98 };

/* What one action needs of a cause's subject: `above 30`, or just `3`. */
typedef struct {
    const char *relation, *value;
    double order;
} Demand;

/* One action under one cause. */
typedef struct {
    int action;             /* its place in `folded` */
    const Expression *part; /* or NULL */
    Demand demand;          /* or all zero */
} Claim;

typedef struct {
    const char *one, *many; /* the verb, after 1 and after more */
    const char *subject;
    Claim *claims;
    int count;
} Reason;

typedef struct {
    const Model *model;
    Arena *arena;
    const ExplainedRow *const *folded;
    bool *is_counted; /* for each of those */
    Names keys;
    Reason *reasons;
} Folder;

static const char *text_of(const Folder *folder, const Expression *part) {
    return arena_copy_text(folder->arena, part->text.start, part->text.length);
}

static void add_claim(Folder *folder, Reason wanted, Claim claim) {
    const char *key = arena_format(folder->arena, "%s %s", wanted.many, wanted.subject);
    int place = names_find(&folder->keys, span_of(key));
    if (place < 0 || !folder->reasons) {
        int count = place = names_add(&folder->keys, folder->arena, key);
        *TOOL_PUSH(folder->arena, folder->reasons, count) = wanted;
    }
    Reason *reason = &folder->reasons[place];
    *TOOL_PUSH(folder->arena, reason->claims, reason->count) = claim;
}

static bool is_limit(const Expression *side) {
    return side->kind == EXPRESSION_NUMBER || side->kind == EXPRESSION_WORD ||
           side->kind == EXPRESSION_PARAM;
}

/* The side of a comparison that is held against a limit, or NULL. */
static const Expression *compared_side(const Expression *part) {
    if (!expression_is_comparison(part) ||
        is_limit(part->operands[0]) == is_limit(part->operands[1])) {
        return NULL;
    }
    return part->operands[is_limit(part->operands[0])];
}

static Demand demand_of(const Folder *folder, const Expression *comparison, bool wanted) {
    /* In the order of the kinds; then as they are with the sides exchanged, and when negated. */
    static const char *const relations[] = {"below ",    "at most ", "above ",
                                            "at least ", "",         "other than "};
    static const int exchanged[] = {2, 3, 0, 1, 4, 5}, negated[] = {3, 2, 1, 0, 5, 4};
    const bool is_first = is_limit(comparison->operands[0]);
    const Expression *limit = comparison->operands[!is_first];
    int kind = (int)(comparison->kind - EXPRESSION_LESS);
    kind = is_first ? exchanged[kind] : kind;
    return (Demand){relations[wanted ? kind : negated[kind]],
                    limit->kind == EXPRESSION_WORD ? limit->name : text_of(folder, limit),
                    limit->number};
}

/* Whether it compares this one thing, or is an `or` of such comparisons. */
static bool compares_only(const Expression *part, const Expression *subject) {
    bool only = part->kind == EXPRESSION_OR;
    for (int index = 0; only && index < part->operand_count; index++) {
        only = compares_only(part->operands[index], subject);
    }
    return only || (compared_side(part) && span_equals(compared_side(part)->text, subject->text));
}

static void add_comparisons(Folder *folder, int action, const Expression *part, bool wanted) {
    for (int index = 0; part->kind == EXPRESSION_OR && index < part->operand_count; index++) {
        add_comparisons(folder, action, part->operands[index], wanted);
    }
    if (part->kind != EXPRESSION_OR) {
        add_claim(folder,
                  (Reason){"needs", "need", .subject = text_of(folder, compared_side(part))},
                  (Claim){action, part, demand_of(folder, part, wanted)});
    }
}

static void add_need(Folder *folder, int action, Need need) {
    const Expression *first = need.part;
    while (first->kind == EXPRESSION_OR) {
        first = first->operands[0];
    }
    const char *text = text_of(folder, need.part);
    const Claim claim = {action, .part = need.part};
    if (compared_side(first) && compares_only(need.part, compared_side(first))) {
        add_comparisons(folder, action, need.part, need.wanted);
    } else if (need.part->type != TYPE_BOOL) {
        add_claim(folder,
                  (Reason){"scores 0 on", "score 0 on",
                           .subject = need.part->label ? need.part->label : text},
                  claim);
    } else if (need.wanted) {
        add_claim(folder, (Reason){"needs", "need", .subject = text}, claim);
    } else {
        const bool is_plain = need.part->operand_count == 0 || expression_is_aggregate(need.part);
        add_claim(folder,
                  (Reason){"needs not", "need not",
                           .subject = is_plain ? text : arena_format(folder->arena, "(%s)", text)},
                  claim);
    }
}

static bool is_outscored(const ExplainedRow *row) {
    return row->setback == SETBACK_NONE && row->row.scored;
}

/* For an action with no needs. The best score of those that are outscored is told later. */
static Reason plain_reason(const Folder *folder, const ExplainedRow *row) {
    const Node *group = &folder->model->nodes[folder->model->nodes[row->row.node].parent];
    if (is_outscored(row)) {
        return (Reason){"scores", "score", .subject = ""};
    }
    if (row->setback == SETBACK_COOLDOWN) {
        return (Reason){"is", "are", .subject = "cooling down"};
    }
    if (row->setback == SETBACK_CUTOFF || row->setback == SETBACK_ZERO) {
        return (Reason){"scores", "score",
                        .subject = row->setback == SETBACK_ZERO ? "0" : "no more than the cutoff"};
    }
    if (row->setback == SETBACK_NONE && node_has_steps(group)) {
        return (Reason){"is another step of", "are other steps of", .subject = group->name};
    }
    return (Reason){"", "", .subject = row->row.verdict};
}

/* The claims of one action follow one another. */
static int count_actions(const Folder *folder, const Reason *reason) {
    int count = 0;
    for (const Claim *claim = reason->claims; claim < reason->claims + reason->count; claim++) {
        count += !folder->is_counted[claim->action] &&
                 (claim == reason->claims || claim[-1].action != claim->action);
    }
    return count;
}

/* Those that could run come first, since they are the nearest to it. NULL when none is left. */
static const Reason *next_reason(const Folder *folder) {
    const Reason *commonest = NULL;
    int most = 0;
    for (int index = 0; index < folder->keys.count; index++) {
        const Reason *reason = &folder->reasons[index];
        const int count = count_actions(folder, reason);
        if (count > 0 && is_outscored(folder->folded[reason->claims->action])) {
            return reason;
        }
        commonest = count > most ? reason : commonest;
        most = count > most ? count : most;
    }
    return commonest;
}

static int compare_demands(const void *left_item, const void *right_item) {
    const Demand *left = left_item, *right = right_item;
    const int order = strcmp(left->relation, right->relation);
    if (order != 0 || left->order == right->order) {
        return order != 0 ? order : strcmp(left->value, right->value);
    }
    return left->order < right->order ? -1 : 1;
}

/* ` 1 or 3`, or ` above 10, 20 or 30`. */
static void append_demands(Buffer *text, Demand *demands, int count) {
    sort_stably(demands, (size_t)count, sizeof *demands, compare_demands);
    int distinct = 0;
    for (int index = 0; index < count; index++) {
        if (distinct == 0 || compare_demands(&demands[distinct - 1], &demands[index]) != 0) {
            demands[distinct++] = demands[index];
        }
    }
    for (int index = 0; index < distinct && index < MOST_DEMANDS; index++) {
        const char *separator = index + 1 == distinct ? " or " : ", ";
        const bool repeats =
            index > 0 && strcmp(demands[index - 1].relation, demands[index].relation) == 0;
        BUFFER_JOIN(text, index == 0 ? " " : separator, repeats ? "" : demands[index].relation,
                    demands[index].value);
    }
    buffer_text(text, distinct > MOST_DEMANDS ? "..." : "");
}

typedef struct {
    const char *cause;
    Sentences names;
} Fold;

static Fold take_actions(Folder *folder, const Reason *reason, Reads *reads) {
    Demand *demands = ARENA_NEW(folder->arena, Demand, reason->count);
    int demand_count = 0;
    const ExplainedRow *best = NULL;
    Fold fold = {0};
    for (const Claim *claim = reason->claims; claim < reason->claims + reason->count; claim++) {
        const ExplainedRow *row = folder->folded[claim->action];
        if (folder->is_counted[claim->action]) {
            continue;
        }
        demands[demand_count] = claim->demand;
        demand_count += claim->demand.value != NULL;
        best = is_outscored(row) && (!best || row->row.score > best->row.score) ? row : best;
        reads_add(reads, claim->part, folder->model->nodes[row->row.node].targets);
        if (claim + 1 == reason->claims + reason->count || claim[1].action != claim->action) {
            folder->is_counted[claim->action] = true;
            sentences_add(&fold.names, folder->model->nodes[row->row.node].name, folder->arena);
        }
    }
    const bool is_one = fold.names.count == 1;
    Buffer text = tool_buffer();
    buffer_format(&text, "%d%s%s %s", fold.names.count, *reason->one ? " " : ":",
                  is_one ? reason->one : reason->many, reason->subject);
    append_demands(&text, demands, demand_count);
    if (best) {
        BUFFER_JOIN(&text, best->score_text, is_one ? "" : " or less");
    }
    fold.cause = text_cropped(buffer_finish(&text, folder->arena), WIDEST_CAUSE, folder->arena);
    return fold;
}

static Fold take_remainder(Folder *folder, int count) {
    Fold fold = {0};
    for (int index = 0; index < count; index++) {
        if (!folder->is_counted[index]) {
            sentences_add(&fold.names, folder->model->nodes[folder->folded[index]->row.node].name,
                          folder->arena);
        }
    }
    fold.cause = arena_format(folder->arena, "%d for other causes", fold.names.count);
    return fold;
}

/* As many as fit on the line, and at least one. */
static const char *names_within(Sentences names, size_t width, Arena *arena) {
    int most = 1;
    while (most < names.count && text_width(span_of(list_names(names.items, names.count, most + 1,
                                                               "", arena))) <= width) {
        most++;
    }
    return list_names(names.items, names.count, most, "", arena);
}

static Table folds_table(const Fold *folds, int fold_count, int count, Arena *arena) {
    Table table = TABLE_MAKE(arena, arena_format(arena, "The other %d", count), "Which");
    size_t width = 0;
    for (int index = 0; index < fold_count; index++) {
        const size_t own = text_width(span_of(folds[index].cause));
        width = own > width ? own : width;
    }
    for (int index = 0; index < fold_count; index++) {
        table_add(&table, COLOUR_NONE, folds[index].cause);
        table_add(&table, COLOUR_DIM, names_within(folds[index].names, PAGE_WIDTH - width, arena));
    }
    return table;
}

Table rest_by_cause(const Explanation *whole, const ExplainedRow *const *folded, int count,
                    int most_causes, Reads *reads) {
    Arena *arena = whole->arena;
    Folder folder = {&whole->model->model, arena, folded, ARENA_NEW(arena, bool, count),
                     .keys.exact = true};
    for (int action = 0; action < count; action++) {
        for (int need = 0; need < folded[action]->need_count; need++) {
            add_need(&folder, action, folded[action]->needs[need]);
        }
        if (folded[action]->need_count == 0) {
            add_claim(&folder, plain_reason(&folder, folded[action]), (Claim){.action = action});
        }
    }
    Fold *folds = ARENA_NEW(arena, Fold, most_causes);
    int fold_count = 0;
    for (int left = count; left > 0; left -= folds[fold_count++].names.count) {
        const Reason *reason = next_reason(&folder);
        const bool has_room =
            fold_count + 1 < most_causes || count_actions(&folder, reason) == left;
        folds[fold_count] =
            has_room ? take_actions(&folder, reason, reads) : take_remainder(&folder, count);
    }
    return folds_table(folds, fold_count, count, arena);
}
