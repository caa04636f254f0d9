/* no-plan: a group's goal is unmet, and its planner finds no way to it. The fault is a witness.
 *
 * The cause is read off a real decision in that world. Either the steps that change a number can
 * never land on the one that the goal wants; or what the goal needs has no step to provide it, or
 * only steps that wait for one another. */
#include "analyze/check/checker.h"

#include "analyze/inside.h"
#include "scenario/reads.h"

enum { LONGEST_CHAIN = 4 };

typedef struct {
    const Model *model;
    const Node *group;
    const Stage *stage;
    const npcwhy_world *world; /* whose frame has the plan's expressions as they are now */
    Arena *arena;
} Impasse;

static double present(const Impasse *impasse, const Expression *part) {
    return impasse->world
        ->frame[record_value(&impasse->world->model->record, impasse->stage->scope, part)];
}

static const Expression *resolved(const Impasse *impasse, const Expression *part) {
    while (part->kind == EXPRESSION_VALUE) {
        part = impasse->model->values[part->reference].expression;
    }
    return part;
}

/* The first part of a conjunction that is false, or NULL. */
static const Expression *unmet_part(const Impasse *impasse, Expression *const *parts, int count) {
    for (int index = 0; index < count; index++) {
        if (present(impasse, parts[index]) == 0) {
            const Expression *part = parts[index];
            return part->kind == EXPRESSION_AND
                       ? unmet_part(impasse, part->operands, part->operand_count)
                       : part;
        }
    }
    return NULL;
}

static const Node *step_at(const Impasse *impasse, int index) {
    return &impasse->model->nodes[impasse->group->children[index]];
}

static Reads reads_of(const Impasse *impasse, const Expression *part) {
    Reads reads = reads_make(impasse->model, false, impasse->arena);
    reads_add(&reads, part, impasse->group->targets);
    return reads;
}

static bool stays_fixed(const Impasse *impasse, const Expression *part) {
    const Reads reads = reads_of(impasse, part);
    bool stays = true;
    for (int fact = 0; fact < impasse->stage->fact_count; fact++) {
        stays &= !reads.inputs[impasse->stage->facts[fact]];
    }
    return stays;
}

/* ---- A goal that the steps pass over ---- */

static bool is_input(const Impasse *impasse, const Expression *part, int input) {
    return resolved(impasse, part)->kind == EXPRESSION_INPUT &&
           resolved(impasse, part)->reference == input;
}

/* What an effect always adds to its input, or NaN. */
static double stride_of(const Impasse *impasse, const Effect *effect) {
    const Expression *value = resolved(impasse, effect->value);
    for (int side = 0; side <= (value->kind == EXPRESSION_ADD) &&
                       (value->kind == EXPRESSION_ADD || value->kind == EXPRESSION_SUBTRACT);
         side++) {
        if (is_input(impasse, value->operands[side], effect->input) &&
            stays_fixed(impasse, value->operands[!side])) {
            return (value->kind == EXPRESSION_ADD ? 1 : -1) *
                   present(impasse, value->operands[!side]);
        }
    }
    return NAN;
}

static double common_measure(double left, double right) {
    while (right > TOLERANCE) {
        const double rest = number_round(fmod(left + TOLERANCE / 4, right), PLACES_EXACT);
        left = right;
        right = rest;
    }
    return left;
}

static bool is_multiple(double amount, double measure) {
    return number_equal(amount, measure * rint(amount / measure));
}

typedef struct {
    double measure; /* of which every stride is a multiple; 0 if there is none, or some effect is no
                       stride */
    bool rises, falls;
} Strides;

static Strides strides_of(const Impasse *impasse, int input) {
    Strides strides = {0};
    for (int index = 0; index < impasse->group->child_count; index++) {
        const Node *step = step_at(impasse, index);
        for (int effect = 0; effect < step->effect_count; effect++) {
            const double stride = step->effects[effect].input == input
                                      ? stride_of(impasse, &step->effects[effect])
                                      : 0;
            if (!isfinite(stride)) {
                return (Strides){0};
            }
            strides = (Strides){common_measure(fabs(stride), strides.measure),
                                strides.rises || stride > 0, strides.falls || stride < 0};
        }
    }
    return strides;
}

/* An effect stops at the end of the range, which may be the goal, or shift the strides onto it. */
static bool lands_on(Strides strides, const Input *type, double from, double to) {
    const bool turns = strides.rises && strides.falls;
    return is_multiple(to - from, strides.measure) || number_equal(to, type->maximum) ||
           number_equal(to, type->minimum) ||
           (turns && (is_multiple(to - type->minimum, strides.measure) ||
                      is_multiple(to - type->maximum, strides.measure)));
}

static bool blame_strides(const Impasse *impasse, const Expression *goal, CheckResult *fault) {
    goal = resolved(impasse, goal);
    for (int side = 0; goal->kind == EXPRESSION_EQUAL && side <= 1; side++) {
        const Expression *own = resolved(impasse, goal->operands[side]),
                         *wanted = goal->operands[!side];
        const Strides strides = own->kind == EXPRESSION_INPUT && own->type == TYPE_NUMBER &&
                                        stays_fixed(impasse, wanted)
                                    ? strides_of(impasse, own->reference)
                                    : (Strides){0};
        if (strides.measure == 0) {
            continue;
        }
        const Input *type = &impasse->model->inputs[own->reference];
        const double from = present(impasse, own), to = present(impasse, wanted);
        const bool is_past = to > from ? !strides.rises : !strides.falls;
        if (is_past || !lands_on(strides, type, from, to)) {
            fault->message =
                is_past
                    ? arena_format(impasse->arena,
                                   "%s %s is past %s already, and no step takes it back.",
                                   fault->message, type->name, number_shortest(to).text)
                    : arena_format(impasse->arena, "%s From %s, steps of %s pass over %s.",
                                   fault->message, number_shortest(from).text,
                                   number_shortest(strides.measure).text, number_shortest(to).text);
            fault->advice = arena_format(
                impasse->arena, "Make the goal %s %s %.*s%s", type->name,
                (is_past ? from > to : to > from) ? ">=" : "<=", SPAN_ARGUMENTS(wanted->text),
                is_past ? ", or add a step that goes the other way."
                        : ", or add a smaller step. Higher limits cannot help.");
            return true;
        }
    }
    return false;
}

/* ---- A need that no step meets ---- */

/* The first that would change something that the condition reads, or NULL. */
static const Node *find_provider(const Impasse *impasse, const Expression *condition) {
    const Reads reads = reads_of(impasse, condition);
    for (int index = 0; index < impasse->group->child_count; index++) {
        const Value *after = &plan_step_reads(impasse->stage, index)[STEP_FACTS];
        for (int fact = 0; fact < impasse->stage->fact_count; fact++) {
            const int input = impasse->stage->facts[fact];
            if (reads.inputs[input] &&
                impasse->world->frame[after[fact]] != world_input(impasse->world, input)) {
                return step_at(impasse, index);
            }
        }
    }
    return NULL;
}

/* From a part of the goal, to a step that would meet it, to what that step lacks, and so on. */
static bool blame_needs(const Impasse *impasse, const Expression *need, CheckResult *fault) {
    const Node *chain[LONGEST_CHAIN];
    const char *text = arena_format(impasse->arena, "%s The goal needs %.*s", fault->message,
                                    SPAN_ARGUMENTS(need->text));
    for (int length = 0; need && length < LONGEST_CHAIN; length++) {
        const Node *provider = chain[length] = find_provider(impasse, need);
        bool is_circle = false;
        for (int earlier = 0; earlier < length; earlier++) {
            is_circle |= chain[earlier] == provider;
        }
        if (!provider || is_circle) {
            fault->message =
                provider
                    ? arena_format(impasse->arena, "%s; and that takes %s.", text, provider->name)
                    : arena_format(impasse->arena, "%s, and no step brings that about here.", text);
            fault->advice = is_circle ? "These steps wait for one another: drop one of those "
                                        "requirements, or add a step that breaks the circle."
                                      : arena_format(impasse->arena,
                                                     "Add a step that provides %.*s; or, if the "
                                                     "game never comes here, say so in \"assume\".",
                                                     SPAN_ARGUMENTS(need->text));
            return true;
        }
        need = unmet_part(impasse, provider->requirements.items, provider->requirements.count);
        text = need ? arena_format(impasse->arena, "%s; that takes %s, which requires %.*s", text,
                                   provider->name, SPAN_ARGUMENTS(need->text))
                    : text;
    }
    return false;
}

static bool blame_group(const Impasse *impasse, bool is_capped, CheckResult *fault) {
    const Conditions goal = impasse->group->goal;
    for (int index = 0; index < goal.count; index++) {
        const Expression *need = unmet_part(impasse, &goal.items[index], 1);
        if (need && (blame_strides(impasse, need, fault) ||
                     (!is_capped && blame_needs(impasse, need, fault)))) {
            return true;
        }
    }
    return false;
}

/* Of one group, or of any if that is -1. */
static bool blame(const Checker *checker, int wanted, CheckResult *fault) {
    const npcwhy_model *model = fault->example->model;
    npcwhy_world *world = npcwhy_world_create(model);
    case_apply(fault->example, world);
    world_run(world, fault->example->state, &model->explain);
    bool found = false;
    for (int group = ROOT; !found && group < checker->model->node_count; group++) {
        const NodeRecord *record = &model->record.nodes[group];
        const bool is_plan = checker->model->nodes[group].choose == CHOOSE_PLAN &&
                             (wanted < 0 ? world->frame[record->reached] != 0 : wanted == group);
        const int reason = is_plan ? (int)world->frame[record->reason] : NPCWHY_REASON_PLAN;
        if (reason == NPCWHY_REASON_NO_PLAN || reason == NPCWHY_REASON_PLAN_CAPPED) {
            const Impasse impasse = {checker->model, &checker->model->nodes[group],
                                     &model->record.stages[record->plan_stage], world,
                                     checker->arena};
            found = blame_group(&impasse, reason == NPCWHY_REASON_PLAN_CAPPED, fault);
        }
    }
    npcwhy_world_free(world);
    return found;
}

bool blame_lack_of_plan(const Checker *checker, CheckResult *fault) {
    return blame(checker, -1, fault);
}

/* ---- The lint ---- */

static void word_no_plan(Checker *checker, const Question *question, CheckResult *fault) {
    const Node *group = &checker->model->nodes[question->subject];
    const bool is_capped =
        question->answer->frame[checker->record->nodes[question->subject].reason] ==
        NPCWHY_REASON_PLAN_CAPPED;
    fault->message = arena_format(
        checker->arena, "Here the goal is unmet, and %s%s.",
        is_capped ? "the planner stops at its limit with no plan" : "no plan reaches it",
        group->fallback < 0 ? ""
                            : arena_format(checker->arena, ", so it falls back on %s",
                                           checker->model->nodes[group->fallback].name));
    fault->advice = is_capped
                        ? "Raise \"maxDepth\" or \"maxNodes\", or give the steps larger effects."
                        : "Add a step that provides what the others require; or, if the game never "
                          "comes here, say so in \"assume\".";
    blame(checker, question->subject, fault);
}

/* A world in which nothing of the goal is met yet is the likeliest to come about in play. */
static Answer ask_no_plan(Checker *checker, const Question *question) {
    const Answer any = checker_ask(checker, question->truth, (SearchOptions){0});
    const Conditions goal = checker->model->nodes[question->subject].goal;
    Value from_scratch = question->truth;
    for (int index = 0; index < goal.count; index++) {
        from_scratch = graph_unless(checker->graph, from_scratch,
                                    record_value(checker->record,
                                                 checker->record->nodes[question->subject].scope,
                                                 goal.items[index]));
    }
    const Answer likelier =
        any.frame && goal.count > 1 ? checker_illustrate(checker, from_scratch) : any;
    return likelier.frame ? likelier : any;
}

/* Either passes with time. */
static Value has_step_left_out(const Checker *checker, const Node *group) {
    Value any = checker->has_failed;
    for (int index = 0; index < group->child_count; index++) {
        const NodeRecord *step = &checker->record->nodes[group->children[index]];
        any = graph_or(
            checker->graph, any,
            graph_or(checker->graph, step->cooling,
                     graph_or(checker->graph, step->options->resting, step->options->failed)));
    }
    return any;
}

void check_plans(Checker *checker) {
    Graph *graph = checker->graph;
    for (int group = ROOT; group < checker->model->node_count; group++) {
        const Node *node = &checker->model->nodes[group];
        if (node->choose != CHOOSE_PLAN || !checker_wants(checker, LINT_NO_PLAN, group)) {
            continue;
        }
        const Value reason = checker->record->nodes[group].reason;
        const Value fails = graph_or(graph, graph_is(graph, reason, NPCWHY_REASON_NO_PLAN),
                                     graph_is(graph, reason, NPCWHY_REASON_PLAN_CAPPED));
        const Value is_asked = graph_unless(graph, node_is_consulted(checker->space, group + 1),
                                            has_step_left_out(checker, node));
        checker_pose(checker, (Question){LINT_NO_PLAN, node->name, node->place,
                                         graph_and(graph, is_asked, fails), word_no_plan, group,
                                         .ask = ask_no_plan});
    }
}
