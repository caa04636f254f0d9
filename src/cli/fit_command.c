#include "cli/files.h"
#include "render/results.h"
#include "scenario/param_edits.h"
#include "scenario/reads.h"

enum { OPTION_VARY, OPTION_WRITE };

static const CommandOption options[] = {
    {"vary", "NAME[=LO:HI[:STEP]]", "vary this param, and not all of them; may be repeated"},
    {"write", NULL, "put the values in the file that declares them"},
};

/* Cases that name no profile are put under the one that is being fitted. */
static void put_under_profile(Case *subject, const Case *base, Arena *arena) {
    const Case own = *subject;
    subject->params = ARENA_COPY(arena, double, base->params, base->model->model.param_names.count);
    subject->profile = base->profile;
    for (int param = 0; param < base->model->model.param_names.count; param++) {
        subject->params[param] = own.own_params[param] ? own.params[param] : base->params[param];
    }
}

/* A row of `boundaries` that someone has edited says what they wish. */
static Names untouched_rows(Invocation *invocation, const Case *base, const char *path) {
    Arena *arena = invocation->arena;
    const Source *file = strcmp(path, file_display_name("-")) == 0
                             ? NULL
                             : file_read(path, arena, &(Diagnostics){.arena = arena});
    const EarlierTable table =
        file ? earlier_table_read(file, base, NULL, invocation->models, arena) : (EarlierTable){0};
    Names names = {.exact = true};
    for (int index = 0; index < table.count; index++) {
        const Case *row = table.rows[index].snapshot;
        if (row && names_find(&names, span_of(row->name)) < 0) {
            names_add(&names, arena, row->name);
        }
    }
    return names;
}

static void sort_cases(Invocation *invocation, Auditions cases, FitJob *job) {
    Names untouched = {0};
    const char *marked_path = NULL;
    int of_other_profiles = 0;
    for (Audition *own = cases.items; own < cases.items + cases.count; own++) {
        Case *subject = &own->subject;
        if (job->base->profile >= 0 && subject->profile < 0) {
            put_under_profile(subject, job->base, invocation->arena);
        } else if (job->base->profile >= 0 && subject->profile != job->base->profile) {
            of_other_profiles++;
            continue;
        }
        if (subject->is_boundary_row && marked_path != own->path) {
            untouched = untouched_rows(invocation, job->base, marked_path = own->path);
        }
        subject->is_boundary_row &= names_find(&untouched, span_of(subject->name)) >= 0;
        Auditions *kind =
            audition_expects(own) && !subject->is_boundary_row ? &job->wishes : &job->onlookers;
        *TOOL_PUSH(invocation->arena, kind->items, kind->count) = *own;
    }
    if (of_other_profiles > 0) {
        invocation_notice(invocation, "left out %d case%s of other profiles", of_other_profiles,
                          plural(of_other_profiles));
    }
}

static bool read_dial(Invocation *invocation, const Case *base, const char *operand, Dial *dial) {
    Axis *axis = &dial->axis;
    if (!axis_read(axis, base, operand, invocation_place(invocation), invocation->arena,
                   invocation->diagnostics)) {
        return false;
    }
    if (axis->variable.kind != VARIABLE_PARAM) {
        invocation_refuse(invocation, "%s is an input, and only params can be fitted", axis->name);
    } else if (base->own_params[axis->variable.index]) {
        invocation_refuse(invocation, "%s is both set and varied", axis->name);
    }
    dial->is_limited = axis->variable.type || axis->has_own_range;
    return invocation->diagnostics->count == 0;
}

/* To move a param that only invariants and assumptions read would loosen a promise, not keep it. */
static const bool *find_yardsticks(const Model *model, Arena *arena) {
    Reads decision = reads_make(model, true, arena), promises = reads_make(model, true, arena);
    reads_add_model(&decision);
    reads_add_promises(&promises);
    for (int param = 0; param < model->param_names.count; param++) {
        promises.params[param] &= !decision.params[param];
    }
    return promises.params;
}

/* In the model's order, whatever the order of the options. */
static void choose_dials(Invocation *invocation, FitJob *job) {
    const Model *model = &job->base->model->model;
    Arena *arena = invocation->arena;
    Dial *by_param = ARENA_NEW(arena, Dial, model->param_names.count);
    for (int index = 0; index < invocation->repeated.count; index++) {
        Dial dial;
        if (!read_dial(invocation, job->base, invocation->repeated.items[index], &dial)) {
            return;
        }
        if (by_param[dial.axis.variable.index].axis.name) {
            invocation_refuse(invocation, "%s is varied twice", dial.axis.name);
        }
        by_param[dial.axis.variable.index] = dial;
    }
    const bool *is_yardstick = find_yardsticks(model, arena);
    for (int param = 0; param < model->param_names.count; param++) {
        if (invocation->repeated.count == 0 && !job->base->own_params[param] &&
            !is_yardstick[param]) {
            by_param[param] = (Dial){axis_whole(job->base, variable_of_param(model, param), arena),
                                     model->params[param].type != NULL};
        }
        by_param[job->dial_count] = by_param[param];
        job->dial_count += by_param[param].axis.name != NULL;
    }
    job->dials = by_param;
    if (job->dial_count == 0 && invocation->diagnostics->count == 0) {
        invocation_refuse(invocation,
                          "%s has no params to vary: declare the numbers to fit in \"params\", "
                          "and use their names in their places",
                          model->source.name);
    }
}

static bool prepare(Invocation *invocation, FitJob *job) {
    Overrides overrides = invocation->overrides;
    overrides.profile = NULL;
    const Auditions cases =
        load_auditions(invocation, invocation->operands, invocation->operand_count, &overrides);
    Case *base = ARENA_NEW(invocation->arena, Case, 1);
    if (cases.count == 0 ||
        !case_from_overrides(base, cases.items->subject.model, &invocation->overrides,
                             invocation->arena, invocation->diagnostics)) {
        return false;
    }
    job->base = base;
    invocation_protect_models(invocation);
    sort_cases(invocation, cases, job);
    if (job->wishes.count == 0) {
        invocation_refuse(invocation,
                          "there is nothing to fit to: give a case of your own an \"expect\"");
    }
    choose_dials(invocation, job);
    return invocation->diagnostics->count == 0;
}

static ParamEdits edits_of(const Fit *fit, Arena *arena) {
    Setting *settings = ARENA_NEW(arena, Setting, fit->job->dial_count);
    ParamEdits edits = {&fit->job->base->model->model, fit->job->base->profile,
                        .settings = settings};
    for (int dial = 0; fit->verdict == FIT_FOUND && dial < fit->job->dial_count; dial++) {
        if (fit_changes(fit, dial)) {
            settings[edits.count++] =
                (Setting){fit->job->dials[dial].axis.variable.index, .value = fit->values[dial]};
        }
    }
    return edits;
}

static ExitStatus run(Invocation *invocation) {
    static const ExitStatus statuses[FIT_VERDICT_COUNT] = {EXIT_FINE, EXIT_FINE, EXIT_FINDING,
                                                           EXIT_UNDECIDED};
    Arena *arena = invocation->arena;
    const bool writes = invocation->values[OPTION_WRITE] != NULL;
    if (writes && invocation->overrides.assignment_count > 0) {
        return invocation_refuse(invocation,
                                 "--write cannot go with --set, whose values it would not write");
    }
    FitJob job = {.progress = invocation->progress};
    if (!prepare(invocation, &job)) {
        return EXIT_BAD_INPUT;
    }
    Fit fit = fit_params(&job, arena);
    const ParamEdits edits = edits_of(&fit, arena);
    FitReport report = {&fit, .files = param_edits_files(edits, arena)};
    for (int index = 0; index < report.files.count; index++) {
        if (strcmp(report.files.items[index], edits.model->source.name) != 0) {
            sentences_add(
                &fit.notes,
                arena_format(arena,
                             "%s is a base, so the change reaches every model that extends it.",
                             report.files.items[index]),
                arena);
        }
    }
    report.is_written = writes && param_edits_write(edits, arena, invocation->diagnostics);
    if (writes && !report.is_written) {
        report.files.count = 0;
    }
    render_fit(&report, &invocation->output);
    invocation_shortfall(invocation, fit.shortfall);
    return statuses[fit.verdict];
}

const Command fit_command = {
    .name = "fit",
    .summary = "Find values for the params under which every expect holds",
    .usage = "[PATH...]",
    .help = "Takes the cases under PATH (default: cases) as wishes, and changes as few params\n"
            "as it can, by as little as it can, so that all of them hold. It gives each\n"
            "param's range, and the case that sets each end. Where no values will do, it\n"
            "names the cases that conflict. With --profile, it fits that profile.\n",
    .example = "npcwhy fit cases/robot\n"
               "npcwhy fit cases/robot --vary margin=0:0.5 --write\n",
    .most_operands = ANY_NUMBER,
    .options = options,
    .option_count = COUNT_OF(options),
    .repeating = &options[OPTION_VARY],
    .takes = TAKES_MODEL | TAKES_PROFILE | TAKES_SET | TAKES_OUTPUT | TAKES_EFFORT | TAKES_ALL,
    .formats = FORMATS_TABLES,
    .run = run,
};
