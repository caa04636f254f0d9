#include "support/npc.h"

#include "base/random.h"

enum { FACTS = 5, WORLDS = 1 << FACTS, STEPS = 8, DEEPEST = 7, UNREACHABLE = 1000 };

/* The facts in `mask` have the truths in `bits`. */
typedef struct {
    unsigned mask, bits;
} Facts;

typedef struct {
    Facts needs, effects;
    int tenths;
} Step;

typedef struct {
    Step steps[STEPS];
    Facts goal;
    int max_depth;
} Domain;

typedef struct {
    int steps[DEEPEST];
    int length, tenths;
} Plan;

static Facts random_facts(Random *random, int most) {
    Facts facts = {0};
    for (int i = 0; i < most; i++) {
        const unsigned bit = 1U << random_below(random, FACTS);
        facts.mask |= bit;
        facts.bits |= random_below(random, 3) ? bit : 0;
    }
    return facts;
}

static Domain random_domain(Random *random) {
    Domain domain = {.goal = random_facts(random, 3)};
    domain.max_depth = random_below(random, 3) ? DEEPEST : 2;
    for (int i = 0; i < STEPS; i++) {
        domain.steps[i].needs = random_facts(random, random_below(random, 3));
        domain.steps[i].effects = random_facts(random, 1 + random_below(random, 2));
        domain.steps[i].tenths = 1 + random_below(random, 4);
    }
    return domain;
}

static bool hold(Facts facts, unsigned world) {
    return (world & facts.mask) == facts.bits;
}

/* Tries every sequence in the order of the file, so the first of the cheapest is kept. */
static void search(const Domain *domain, unsigned world, Plan path, Plan *best) {
    if (hold(domain->goal, world)) {
        *best = path;
        return;
    }
    for (int i = 0; i < STEPS && path.length < domain->max_depth; i++) {
        const Step *step = &domain->steps[i];
        const unsigned after = (world & ~step->effects.mask) | step->effects.bits;
        if (hold(step->needs, world) && after != world &&
            path.tenths + step->tenths < best->tenths) {
            Plan longer = path;
            longer.steps[longer.length++] = i;
            longer.tenths += step->tenths;
            search(domain, after, longer, best);
        }
    }
}

static void write_condition(Buffer *json, Facts facts) {
    buffer_text(json, "'true");
    for (int i = 0; i < FACTS; i++) {
        if (facts.mask >> i & 1) {
            buffer_format(json, " and %sf%d", facts.bits >> i & 1 ? "" : "not ", i);
        }
    }
    buffer_text(json, "'");
}

static void write_domain(Buffer *json, const Domain *domain) {
    buffer_format(json, "{'choose': 'plan', 'maxDepth': %d, 'inputs': {", domain->max_depth);
    for (int i = 0; i < FACTS; i++) {
        buffer_format(json, "'f%d': 'bool', ", i);
    }
    buffer_text(json, "}, 'goal': ");
    write_condition(json, domain->goal);
    buffer_text(json, ", 'actions': [");
    for (int i = 0; i < STEPS; i++) {
        const Step *step = &domain->steps[i];
        buffer_format(json, "\n{'name': 'a%d', 'cost': 0.%d, 'requires': ", i + 1, step->tenths);
        write_condition(json, step->needs);
        buffer_text(json, ", 'effects': {");
        for (int fact = 0; fact < FACTS; fact++) {
            if (step->effects.mask >> fact & 1) {
                buffer_format(json, "'f%d': %s, ", fact,
                              step->effects.bits >> fact & 1 ? "true" : "false");
            }
        }
        buffer_text(json, "}},");
    }
    buffer_text(json, "]}");
}

static bool plans_as_search_does(Npc *npc, const Domain *domain, unsigned world) {
    Plan best = {.tenths = UNREACHABLE};
    search(domain, world, (Plan){0}, &best);
    for (int i = 0; i < FACTS; i++) {
        npcwhy_set_input(npc->world, i, world >> i & 1);
    }
    npcwhy_decision decision;
    int32_t plan[DEEPEST];
    assert_int_equal(npcwhy_decide(npc->world, npc->state, &decision, NULL), NPCWHY_OK);
    if (best.length == 0) {
        const bool none = decision.reason == NPCWHY_REASON_NO_PLAN ||
                          decision.reason == NPCWHY_REASON_PLAN_CAPPED;
        return decision.action == NPCWHY_NONE &&
               (best.tenths == 0 ? decision.reason == NPCWHY_REASON_GOAL_MET : none);
    }
    bool same = npcwhy_last_plan(npc->world, 0, plan, DEEPEST) == best.length;
    for (int i = 0; same && i < best.length; i++) {
        same = plan[i] == best.steps[i] + 1;
    }
    return same && decision.action == plan[0] && decision.reason == NPCWHY_REASON_PLAN;
}

TEST(the_plan_is_the_first_of_the_cheapest) {
    Random random = {7};
    Buffer json = buffer_make((npcwhy_allocator){0});
    for (int i = 0; i < 400; i++) {
        const Domain domain = random_domain(&random);
        json.length = 0;
        write_domain(&json, &domain);
        Npc npc = npc_start(buffer_string(&json));
        for (unsigned world = 0; world < WORLDS; world++) {
            require(plans_as_search_does(&npc, &domain, world), "facts %#x in %s", world,
                    buffer_string(&json));
        }
        npc_stop(&npc);
    }
    buffer_release(&json);
}

#define MINER(limits)                                                                              \
    "{'inputs': {'gold': {'min': 0, 'max': 1000}, 'price': {'min': 0, 'max': 1000},"               \
    "            'hasPick': 'bool'},"                                                              \
    " 'choose': 'plan', 'goal': 'gold >= price', " limits ", 'actions': ["                         \
    "  {'name': 'dig', 'requires': 'hasPick', 'effects': {'gold': 'gold + 1'}}]}"

TEST(a_runaway_is_capped_and_a_dead_end_is_not) {
    Npc npc = npc_start(MINER("'maxDepth': 5"));
    assert_decides(&npc, "gold=0 price=5 hasPick=1", "dig plan start");
    assert_int_equal(npcwhy_last_plan(npc.world, 0, NULL, 0), 5);
    assert_decides(&npc, "price=6", "nothing plan-capped stop");
    assert_decides(&npc, "hasPick=0", "nothing no-plan idle");
    assert_decides(&npc, "gold=6", "nothing goal-met idle");
    npc_stop(&npc);
}

TEST(the_count_of_nodes_is_capped_too) {
    Npc npc = npc_start(MINER("'maxDepth': 30, 'maxNodes': 10"));
    assert_decides(&npc, "gold=0 price=3 hasPick=1", "dig plan");
    assert_decides(&npc, "price=25", "nothing plan-capped");
    npc_stop(&npc);
}

TEST(a_failed_step_is_planned_around) {
    Npc npc = npc_start("{'inputs': {'at': ['yard', 'hall']}, 'choose': 'plan',"
                        " 'goal': 'at == `hall`', 'actions': ["
                        "  {'name': 'door', 'effects': {'at': 'hall'}, 'cooldown': 5},"
                        "  {'name': 'window', 'effects': {'at': 'hall'}, 'cost': 3}]}");
    assert_decides(&npc, "at=0", "door plan start");
    assert_decides(&npc, "failed", "window plan switch");
    assert_decides(&npc, "wait=4.9", "window plan continue");
    assert_decides(&npc, "wait=0.1", "door plan switch");
    npc_stop(&npc);
}

TEST(no_idle_step_is_taken_to_outwait_a_failed_one) {
    Npc npc = npc_start("{'inputs': {'out': 'bool', 'tidy': 'bool'}, 'choose': 'plan',"
                        " 'goal': 'out', 'actions': ["
                        "  {'name': 'door', 'effects': {'out': true}, 'cooldown': 5},"
                        "  {'name': 'dust', 'effects': {'tidy': true}}]}");
    assert_decides(&npc, "out=0 tidy=0 current=door failed", "nothing no-plan stop");
    assert_decides(&npc, "wait=4.9", "nothing no-plan idle");
    assert_decides(&npc, "wait=0.1", "door plan start");
    npc_stop(&npc);
}

TEST(a_plan_whose_goal_holds_is_done_for_a_sequence) {
    Npc npc = npc_start("{'inputs': {'armed': 'bool'}, 'choose': 'sequence', 'actions': ["
                        "  {'name': 'prepare', 'choose': 'plan', 'goal': 'armed', 'actions': ["
                        "    {'name': 'draw', 'effects': {'armed': true}}]},"
                        "  {'name': 'fight'}]}");
    assert_decides(&npc, "armed=0", "draw plan start +prepare +draw .");
    assert_decides(&npc, "done", "draw plan restart -draw +draw .");
    assert_decides(&npc, "done armed=1", "fight step switch -draw -prepare +fight .");
    npc_stop(&npc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plan_is_the_first_of_the_cheapest),
        cmocka_unit_test(a_runaway_is_capped_and_a_dead_end_is_not),
        cmocka_unit_test(the_count_of_nodes_is_capped_too),
        cmocka_unit_test(a_failed_step_is_planned_around),
        cmocka_unit_test(no_idle_step_is_taken_to_outwait_a_failed_one),
        cmocka_unit_test(a_plan_whose_goal_holds_is_done_for_a_sequence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
