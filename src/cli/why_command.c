#include "cli/files.h"
#include "render/results.h"

static bool read_wanted(Invocation *invocation, const Case *subject, Choice *wanted) {
    static const Source command = {.name = "npcwhy why"};
    const Place place = {&command, NO_OFFSET};
    const Model *model = &subject->model->model;
    if (!choice_read(model, span_of(invocation->operands[1]), place, wanted, invocation->arena,
                     invocation->diagnostics)) {
        return false;
    }
    return !wanted->target ||
           case_require_row(&subject->lists[model->nodes[wanted->node].targets],
                            span_of(wanted->target), place, invocation->diagnostics) >= 0;
}

/* With no action named, the question is only about the next decision. */
static ExitStatus status_of(const Why *why) {
    if (why->verdict == WHY_ALREADY || why->verdict == WHY_FOUND) {
        return EXIT_FINE;
    }
    if (!why->not_now && why->verdict != WHY_NEVER) {
        return EXIT_UNDECIDED;
    }
    if (!why->wanted) {
        return EXIT_FINE;
    }
    return why->verdict == WHY_NOT_FOUND ? EXIT_UNDECIDED : EXIT_FINDING;
}

static ExitStatus run_why(Invocation *invocation) {
    const Case *subject = load_one_case(invocation, invocation->operands[0]);
    const bool has_wanted = invocation->operand_count > 1;
    Choice wanted = {0};
    if (!subject || (has_wanted && !read_wanted(invocation, subject, &wanted))) {
        return EXIT_BAD_INPUT;
    }
    if (subject->steps || subject->simulate) {
        invocation_notice(invocation, "this is the case's starting point, before its %s",
                          subject->steps ? "steps" : "simulation");
    }
    const Why *why =
        why_ask(subject, has_wanted ? &wanted : NULL, invocation->progress, invocation->arena);
    render_why(why, &invocation->output);
    invocation_shortfall(invocation, why_shortfall(why, invocation->arena));
    return status_of(why);
}

const Command why_command = {
    .name = "why",
    .summary = "Show what blocks an action, and the least that would make it win",
    .usage = "CASE [ACTION]",
    .help = "Names what blocks ACTION, and gives the smallest changes that make it win:\n"
            "single inputs first, then combinations. ACTION may be a group, or an action\n"
            "and its target, such as attack:orc. Without ACTION, shows how far each input\n"
            "is from flipping the decision. Where no inputs make ACTION win now, it exits 1,\n"
            "and shows the steps to a later win or proves that there is none. It exits 3 if\n"
            "it can do neither.\n",
    .example = "npcwhy why cases/robot/margin.json help\n"
               "npcwhy why cases/robot/margin.json\n",
    .least_operands = 1,
    .most_operands = 2,
    .names_follow = true,
    .takes = TAKES_USUAL | TAKES_EFFORT | TAKES_ALL,
    .formats = FORMATS_TABLES,
    .run = run_why,
};
