/* An invariant is about every world, so it cannot be one wish. Instead each proposal is checked as
 * `check` would, and a world in which it breaks one becomes a wish for the next proposal. */
#include "analyze/fit/fitter.h"

#include "search/list_bound.h"

typedef struct {
    SearchVerdict verdict;
    Case world; /* FOUND */
} Refutation;

static Refutation refute(const Fitter *fitter, int profile, const double *setting, int invariant) {
    const Model *model = &fitter->model->model;
    const Expression *claim = model->invariants[invariant].expression;
    Arena scratch = tool_arena();
    Case base = case_copy(fitter->job->base, &scratch);
    if (profile != base.profile) {
        case_set_profile(&base, profile);
    }
    base.params = setting ? params_under(fitter, &base, setting, &scratch) : base.params;
    const Extent extent = {list_bound_for_invariant(model, claim), .in_play = false};
    Space *space = space_create_general(&base, 1, extent.rows, &scratch);
    const Value breaks = graph_not(space->graph, record_value(space->record, NULL, claim));
    const SearchResult result =
        search_everywhere(space, breaks, extent, &(SearchOptions){0}, &scratch);
    Refutation refutation = {.verdict = result.verdict};
    if (result.point) {
        const Case world = space_case(space, space->record, result.point, &scratch);
        refutation.world = case_keep(&world, fitter->arena);
    }
    space_release(space);
    arena_release(&scratch);
    return refutation;
}

static InvariantsVerdict enforce(Fitter *fitter, int profile, const double *setting, int invariant,
                                 Fit *fit) {
    const char *name = fitter->model->model.invariants[invariant].name;
    const Refutation now = refute(fitter, profile, setting, invariant);
    if (now.verdict == SEARCH_UNDECIDED) {
        fit->shortfall =
            arena_format(fitter->arena,
                         "Unfinished: with these values, the invariant \"%s\" is undecided.", name);
    }
    if (now.verdict != SEARCH_FOUND) {
        return INVARIANTS_HOLD;
    }
    if (refute(fitter, profile, NULL, invariant).verdict == SEARCH_FOUND) {
        sentences_add_once(&fit->notes,
                           arena_format(fitter->arena,
                                        "The invariant \"%s\" fails, as it does today: see check.",
                                        name),
                           fitter->arena);
        return INVARIANTS_HOLD;
    }
    const bool is_wished = wish_for_invariant(fitter, invariant, &now.world);
    *TOOL_PUSH(fitter->arena, fit->failing.items, fit->failing.count) =
        (FitCitation){name, .failure = "it can be false"};
    return is_wished ? INVARIANTS_WISHED : INVARIANTS_BROKEN;
}

/* Declared values reach every profile that does not override them. */
InvariantsVerdict invariants_enforce(Fitter *fitter, const double *setting, Fit *fit) {
    const Model *model = &fitter->model->model;
    const int fitted = fitter->job->base->profile;
    const int last = fitted >= 0 ? fitted : model->profile_names.count - 1;
    const int count = model_allows(model, ROOT, LINT_INVARIANT) ? 0 : model->invariant_names.count;
    InvariantsVerdict worst = INVARIANTS_HOLD;
    fit->shortfall = NULL;
    fit->failing.count = 0;
    for (int invariant = 0; invariant < count; invariant++) {
        InvariantsVerdict own = INVARIANTS_HOLD;
        for (int profile = fitted; own == INVARIANTS_HOLD && profile <= last; profile++) {
            progress_show(fitter->job->progress, "checking the invariants", invariant, count);
            own = enforce(fitter, profile, setting, invariant, fit);
        }
        worst = own > worst ? own : worst;
    }
    return worst;
}
