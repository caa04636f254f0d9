/* "choose": "best", which is utility selection with hysteresis:
 *
 *     rival = the highest score among the candidates that are not running
 *     if the running candidate scores at least `rival`:   keep it (still-best)
 *     else if it trails by less than the margin:          keep it (within-margin)
 *     else if its `hold` has not run out:                 keep it (held)
 *     else pick the first candidate that scores `rival`       (outscored; if none ran, best or tie)
 *
 * option.c has already worked out who is a candidate, and each final score. As in gate.c, the code
 * builds the graph that will decide: keep_running adds the tier that keeps, and choose_best the
 * last. */
#include "select/choice.h"

/* The candidates that are not running. No score is ever compared with a maximum that it is part
 * of, since interval arithmetic could not tell that the two are the same number. */
typedef struct {
    Value any, highest;
    Value tied;    /* two have the highest score */
    Value ranking; /* as in a Tier */
} Rivals;

/* An option that a stage fills with the running target is a candidate only while it runs. */
static Value challenges(const GroupChoice *choice, const Option *option) {
    return !option->scope && option->running != VALUE_FALSE
               ? VALUE_FALSE
               : graph_unless(choice->graph, option->candidate, option->running);
}

/* Goes from the last option to the first, and sets unbeaten[i] to "option i is a rival, and no
 * later one scores more". The first such option is the first that has the highest score. */
static Rivals compare_rivals(GroupChoice *choice, Value *unbeaten) {
    Graph *graph = choice->graph;
    const Value lowest = lowest_score(graph);
    Rivals rivals = {VALUE_FALSE, .highest = lowest};
    Value second = lowest;
    for (int index = choice->option_count - 1; index >= 0; index--) {
        const Option *option = choice->options[index];
        const Value competes = challenges(choice, option);
        const Value score = graph_select(graph, competes, option->score, lowest);
        if (rivals.any == VALUE_FALSE) {
            unbeaten[index] = competes;
            rivals = (Rivals){competes, .highest = score};
        } else if (competes != VALUE_FALSE) {
            unbeaten[index] =
                graph_and(graph, competes, graph_less_equal(graph, rivals.highest, option->score));
            const Value lower = graph_minimum(graph, rivals.highest, score);
            second = second == lowest ? lower : graph_maximum(graph, second, lower);
            rivals.highest = graph_maximum(graph, rivals.highest, score);
            rivals.any = graph_or(graph, rivals.any, competes);
        }
    }
    rivals.tied = graph_less_equal(graph, rivals.highest, second);
    return rivals;
}

static Value add_ranking(Lowering *lowering, Stage ranking) {
    Stage *stage = stage_add(lowering, ranking);
    for (Ranked part = RANKED_ANY; stage && part < RANKED_COUNT; part++) {
        const bool is_truth = part == RANKED_ANY || part == RANKED_TIED;
        stage_slot(lowering, stage, is_truth ? 0 : -INFINITY, is_truth ? 1 : INFINITY, is_truth);
    }
    return stage ? stage->first_slot : 0;
}

/* The same by one ranking, in which unbeaten[i] is "option i wins". */
static Rivals rank_rivals(GroupChoice *choice, Value *unbeaten) {
    Graph *graph = choice->graph;
    Value *reads = ARENA_NEW(&choice->scratch, Value, choice->option_count * ENTRY_PARTS);
    int *nodes = ARENA_NEW(graph->arena, int, choice->option_count);
    int count = 0;
    for (int index = 0; reads && nodes && index < choice->option_count; index++) {
        const Option *option = choice->options[index];
        const Value entry[ENTRY_PARTS] = {graph_constant(graph, count), challenges(choice, option),
                                          option->score, option->target};
        if (entry[ENTRY_COMPETES] != VALUE_FALSE) {
            memcpy(reads + (ptrdiff_t)count * ENTRY_PARTS, entry, sizeof entry);
            nodes[count++] = option->node;
        }
    }
    const Value first =
        count < choice->lowering->least_ranked
            ? 0
            : add_ranking(choice->lowering,
                          (Stage){STAGE_RANK, -1, -1, .reads = reads, .row = VALUE_NONE,
                                  .read_count = count * ENTRY_PARTS, .nodes = nodes});
    if (!first) {
        return compare_rivals(choice, unbeaten);
    }
    for (int index = 0, position = 0; index < choice->option_count; index++) {
        if (challenges(choice, choice->options[index]) != VALUE_FALSE) {
            unbeaten[index] = graph_is(graph, first + RANKED_POSITION, position++);
        }
    }
    return (Rivals){first + RANKED_ANY, first + RANKED_HIGHEST, first + RANKED_TIED, first};
}

/* The same by a knockout, for searches. Each pick then rests on a few maxima that all options
 * share, and a change to one score changes only a few values. */
typedef struct {
    Value highest, second; /* of the rivals in some stretch of the options */
} Heat;

typedef struct {
    GroupChoice *choice;
    Heat *heats; /* the halves of heat n are 2n and 2n + 1 */
    Value *unbeaten;
    Value nobody; /* below every finite score */
} Knockout;

static Heat run_heats(const Knockout *knockout, int heat, int first, int count) {
    Graph *graph = knockout->choice->graph;
    if (count == 1) {
        const Option *option = knockout->choice->options[first];
        const Value competes = challenges(knockout->choice, option);
        return knockout->heats[heat] =
                   (Heat){graph_select(graph, competes, option->score, knockout->nobody),
                          knockout->nobody};
    }
    const Heat left = run_heats(knockout, 2 * heat, first, count / 2);
    const Heat right = run_heats(knockout, 2 * heat + 1, first + count / 2, count - count / 2);
    const Value loser = graph_minimum(graph, left.highest, right.highest);
    const Value second =
        graph_maximum(graph, loser, graph_maximum(graph, left.second, right.second));
    return knockout->heats[heat] =
               (Heat){graph_maximum(graph, left.highest, right.highest), second};
}

/* `earlier` and `later` are the highest scores of the rivals before the option, and after it. It
 * leads if no later one beats it, and no earlier one is level with the highest. */
static void judge_rival(const Knockout *knockout, int index, Value earlier, Value later) {
    Graph *graph = knockout->choice->graph;
    Option *option = knockout->choice->options[index];
    knockout->unbeaten[index] = graph_and(graph, challenges(knockout->choice, option),
                                          graph_less_equal(graph, later, option->score));
    if (earlier == knockout->nobody) {
        option->leads = knockout->unbeaten[index];
        return;
    }
    const Value tops = graph_and(graph, knockout->unbeaten[index],
                                 graph_exactly_less(graph, earlier, option->score));
    const Value clearly = graph_less(graph, earlier, option->score);
    option->leads =
        graph_and(graph, tops, graph_or(graph, clearly, graph_less(graph, earlier, later)));
    option->barely_tops = graph_unless(graph, tops, clearly);
}

static void judge_heat(const Knockout *knockout, int heat, int first, int count, Value earlier,
                       Value later) {
    if (count == 1) {
        judge_rival(knockout, first, earlier, later);
        return;
    }
    Graph *graph = knockout->choice->graph;
    const int left = 2 * heat, right = left + 1;
    judge_heat(knockout, left, first, count / 2, earlier,
               graph_maximum(graph, knockout->heats[right].highest, later));
    judge_heat(knockout, right, first + count / 2, count - count / 2,
               graph_maximum(graph, earlier, knockout->heats[left].highest), later);
}

static Rivals knock_out_rivals(GroupChoice *choice, Value *unbeaten) {
    Graph *graph = choice->graph;
    const Knockout knockout = {choice, ARENA_NEW(&choice->scratch, Heat, 4 * choice->option_count),
                               unbeaten, graph_constant(graph, -INFINITY)};
    if (!knockout.heats || choice->option_count == 0) {
        return compare_rivals(choice, unbeaten);
    }
    const Heat final = run_heats(&knockout, 1, 0, choice->option_count);
    judge_heat(&knockout, 1, 0, choice->option_count, knockout.nobody, knockout.nobody);
    const Value highest = graph_maximum(graph, final.highest, lowest_score(graph));
    return (Rivals){choice_fold(choice, OPERATION_OR, VALUE_FALSE, challenges), highest,
                    .tied = graph_less_equal(graph, highest, final.second)};
}

static bool is_searched(const Lowering *lowering) {
    return lowering->record->bindings.lists != NULL;
}

static Value score_if_incumbent(const GroupChoice *choice, const Option *option) {
    return graph_select(choice->graph, option->incumbent, option->score,
                        lowest_score(choice->graph));
}

static Value running_score(GroupChoice *choice) {
    Value score = lowest_score(choice->graph);
    if (is_searched(choice->lowering)) {
        return choice_fold(choice, OPERATION_MAXIMUM, score, score_if_incumbent);
    }
    for (int index = 0; index < choice->option_count; index++) {
        const Option *option = choice->options[index];
        score = graph_select(choice->graph, choice_is_the_incumbent(choice, option), option->score,
                             score);
    }
    return score;
}

/* An option that is cooling down is no candidate, but may still be kept. */
static Value can_be_picked(const GroupChoice *choice, const Option *option) {
    return choice->lowering->nodes[option->node].cooling == VALUE_FALSE
               ? option->candidate
               : graph_or(choice->graph, option->candidate, option->incumbent);
}

/* If the running candidate is not kept, a rival is picked. So whether the group selects anything
 * does not depend on how the scores compare. */
static Value quick_guard(GroupChoice *choice, bool keeps) {
    const bool searched = is_searched(choice->lowering);
    if (!searched && !choice->lowering->is_structured) {
        return 0;
    }
    return keeps ? choice->record->contested
                 : choice_fold(choice, OPERATION_OR, VALUE_FALSE,
                               searched ? can_be_picked : challenges);
}

static void keep_running(GroupChoice *choice, Value rival) {
    Graph *graph = choice->graph;
    Lowering *lowering = choice->lowering;
    NodeRecord *record = choice->record;
    record->running_score = running_score(choice);
    record->rival_score = rival;
    record->lead = graph_subtract(graph, rival, record->running_score);
    record->margin = lower_or_default(lowering, record->scope, choice->node->margin, VALUE_ZERO);

    const Value still_best = graph_less_equal(graph, rival, record->running_score);
    const Value within_margin =
        choice->node->margin ? graph_less(graph, record->lead, record->margin) : VALUE_FALSE;
    const Value held = choice_incumbent_is_held(choice);
    record->keeps_by_score = graph_or(graph, still_best, within_margin);
    const Value kept = graph_or(graph, record->keeps_by_score, held);

    Value reason = reason_value(lowering, NPCWHY_REASON_WITHIN_MARGIN);
    if (held != VALUE_FALSE) {
        reason =
            graph_select(graph, within_margin, reason, reason_value(lowering, NPCWHY_REASON_HELD));
    }
    reason =
        graph_select(graph, still_best, reason_value(lowering, NPCWHY_REASON_STILL_BEST), reason);
    Tier tier = choice_offer_incumbent(choice, kept, reason);
    tier.quick_guard = quick_guard(choice, true);
    choice_decide(choice, tier);
}

static Rivals find_rivals(GroupChoice *choice, Value *unbeaten) {
    const Lowering *lowering = choice->lowering;
    if (is_searched(lowering)) {
        return knock_out_rivals(choice, unbeaten);
    }
    return lowering->is_structured && !lowering->is_rehearsal ? rank_rivals(choice, unbeaten)
                                                              : compare_rivals(choice, unbeaten);
}

void choose_best(GroupChoice *choice) {
    Graph *graph = choice->graph;
    Lowering *lowering = choice->lowering;
    Value *unbeaten = ARENA_NEW(&choice->scratch, Value, choice->option_count);
    if (!unbeaten) {
        return;
    }
    const Rivals rivals = find_rivals(choice, unbeaten);
    keep_running(choice, rivals.highest);

    for (int index = 0; index < choice->option_count; index++) {
        choice_offer(choice, choice->options[index], unbeaten[index]);
    }
    Value reason = graph_select(graph, rivals.tied, reason_value(lowering, NPCWHY_REASON_TIE),
                                reason_value(lowering, NPCWHY_REASON_BEST));
    reason = graph_select(graph, choice->record->contested,
                          reason_value(lowering, NPCWHY_REASON_OUTSCORED), reason);
    choice_decide(choice,
                  (Tier){rivals.any, reason, .by_lead = is_searched(lowering),
                         .quick_guard = quick_guard(choice, false), .ranking = rivals.ranking});
}
