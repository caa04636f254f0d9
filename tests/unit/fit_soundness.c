/* Every claim of `fit`, put to real decisions. The cases of a scene expect what a seeded model does
 * under hidden params: the same for all of them, so that there is an answer, or else one of two. */
#include "analyze/fit/fitter.h"
#include "search/claim.h"
#include "support/player.h"
#include "support/seeded_model.h"
#include "support/testing.h"

#include <stdio.h>

enum { WISHES = 10, TRIES = 60, SAMPLES = 40, MOST_TARGETS = 4 };

typedef struct {
    SeededModel model;
    Player player;
    Case base;
    FitJob job;
    double *hidden[2];
    Arena arena;
    long checked;
} Scene;

static void refute(Scene *scene, bool is_false, const char *claim) {
    scene->checked++;
    if (is_false) {
        fputs(scene->model.json, stderr);
        fail_msg("seed %d: real decisions refute %s", (int)scene->model.seed, claim);
    }
}

/* Every param is a dial, so a setting is also a case's params. */
static double *draw_setting(Scene *scene) {
    static const Input unlimited = {.type = TYPE_NUMBER, .maximum = 60, .step = 1};
    double *setting = ARENA_NEW(&scene->arena, double, scene->job.dial_count);
    for (int dial = 0; dial < scene->job.dial_count; dial++) {
        const Input *type = scene->job.dials[dial].axis.variable.type;
        setting[dial] = player_draw(&scene->player, type ? type : &unlimited);
    }
    return setting;
}

static bool holds(Scene *scene, const Audition *wish, const double *setting) {
    Failures failures = {.arena = &scene->arena};
    audition_run(wish, setting, scene->player.world, &failures, NULL);
    return failures.count == 0;
}

static bool all_hold(Scene *scene, const double *setting) {
    bool all = true;
    for (int index = 0; all && index < scene->job.wishes.count; index++) {
        all = holds(scene, &scene->job.wishes.items[index], setting);
    }
    return all;
}

/* Now and then it asks for less than the whole decision, or for more. */
static Audition wish_here(Scene *scene, double *setting) {
    Player *player = &scene->player;
    Audition wish = {case_keep(&player->now, &scene->arena), .path = "seeded"};
    Case hidden = wish.subject;
    hidden.params = setting;
    Expect *expect = expect_decision(&hidden, player->world, &scene->arena);
    const int variant = random_below(&player->random, 6);
    expect->reason = variant < 3 ? -1 : expect->reason;
    npcwhy_decide(player->world, hidden.state, player->decisions, NULL);
    expect->change = variant == 3 ? (int)player->decisions->change : -1;
    expect->release = variant == 4 ? random_below(&player->random, 3) : -1;
    wish.subject.expect = expect_keep(expect, &scene->arena);
    wish.subject.name = arena_format(&scene->arena, "%d", scene->job.wishes.count);
    return wish;
}

/* Few situations turn on a param, so it looks for those that do. */
static void add_wish(Scene *scene, double *setting) {
    for (int left = TRIES; left >= 0; left--) {
        player_vary_lists(&scene->player);
        player_jump(&scene->player, true);
        const Audition wish = wish_here(scene, setting);
        if (holds(scene, &wish, setting) &&
            (left == 0 || !holds(scene, &wish, draw_setting(scene)))) {
            *TOOL_PUSH(&scene->arena, scene->job.wishes.items, scene->job.wishes.count) = wish;
            return;
        }
    }
}

static void set_scene(Scene *scene, bool is_torn) {
    const npcwhy_model *loaded = scene->model.loaded;
    const int count = loaded->model.param_names.count;
    Dial *dials = ARENA_NEW(&scene->arena, Dial, count);
    scene->base = case_blank(loaded, &scene->arena);
    for (int param = 0; param < count; param++) {
        const Variable variable = variable_of_param(&loaded->model, param);
        dials[param] = (Dial){axis_whole(&scene->base, variable, &scene->arena), variable.type};
    }
    scene->job = (FitJob){&scene->base, dials, .dial_count = count};
    scene->hidden[0] = draw_setting(scene);
    scene->hidden[1] = is_torn ? draw_setting(scene) : scene->hidden[0];
    for (int index = 0; index < WISHES; index++) {
        add_wish(scene, scene->hidden[index % 2]);
    }
}

static void for_each_scene(int count, void (*check)(Scene *), long least_checked) {
    static const ModelSize sizes[] = {SMALL_MODEL, CAST_MODEL, SMALL_MODEL, CAST_MODEL,
                                      LARGE_MODEL};
    long checked = 0;
    for (uint64_t seed = 0; seed < seed_count(count); seed++) {
        Scene scene = {.arena = tool_arena()};
        scene.model = seeded_model(seed, sizes[seed % COUNT_OF(sizes)], &scene.arena);
        scene.player = player_make(scene.model.loaded, seed, &scene.arena);
        scene.player.most_targets = MOST_TARGETS;
        if (scene.model.loaded->model.param_names.count > 0) {
            set_scene(&scene, seed % 3 == 0);
            check(&scene);
        }
        require(claims_take_refuted(&scene.arena).count == 0, "seed %d: a proof fell", (int)seed);
        checked += scene.checked;
        player_release(&scene.player);
        npcwhy_model_free(scene.model.loaded);
        arena_release(&scene.arena);
    }
    print_message("%ld claims checked\n", checked);
    require(checked >= least_checked, "only %ld claims were checked", checked);
}

/* A truth may overlook a NaN, but must never fail where its case holds. */
static void check_truths(Scene *scene) {
    Fitter fitter = fitter_make(&scene->job, &scene->arena);
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double *setting = sample < 2 ? scene->hidden[sample] : draw_setting(scene);
        const double *point = setting_point(&fitter, setting, &scene->arena);
        for (const Wish *wish = fitter.wishes; wish < fitter.wishes + fitter.wish_count; wish++) {
            refute(scene,
                   holds(scene, wish->audition, setting) &&
                       !space_holds_at(fitter.space, wish->truth, point),
                   "the truth of a wish");
        }
    }
    fitter_release(&fitter);
}

TEST(truths_hold_wherever_their_cases_do) {
    for_each_scene(60, check_truths, 10000);
}

/* One that cites an invariant says nothing of the cases alone. */
static void check_conflict(Scene *scene, FitCitations conflict) {
    for (int sample = 0; sample < 5 * SAMPLES; sample++) {
        const double *setting = sample < 2 ? scene->hidden[sample] : draw_setting(scene);
        bool all = true;
        for (const FitCitation *own = conflict.items; all && own < conflict.items + conflict.count;
             own++) {
            all = own->path &&
                  holds(scene, &scene->job.wishes.items[strtol(own->name, NULL, 10)], setting);
        }
        refute(scene, all, "\"impossible\"");
    }
}

/* Scores within the tolerance are level, so a shallow curve blurs the last places of an end. */
static void check_range(Scene *scene, const Fit *fit, int dial) {
    static const double blur = 1e-5;
    const RangeEnd *ends = fit->ranges[dial].ends;
    double *setting = ARENA_COPY(&scene->arena, double, fit->values, scene->job.dial_count);
    for (int sample = 0; sample < SAMPLES; sample++) {
        setting[dial] = draw_setting(scene)[dial];
        refute(scene,
               setting[dial] > ends[0].at + blur && setting[dial] < ends[1].at - blur &&
                   !all_hold(scene, setting),
               "the inside of a range");
    }
    for (const RangeEnd *end = ends; end < ends + 2; end++) {
        setting[dial] = end->at;
        refute(scene, end->setter.name && all_hold(scene, setting) != end->inclusive,
               "the end of a range");
    }
}

static void check_fit(Scene *scene) {
    const Fit fit = fit_params(&scene->job, &scene->arena);
    if (fit.verdict == FIT_IMPOSSIBLE) {
        check_conflict(scene, fit.conflict);
    }
    refute(scene, fit.verdict == FIT_NOT_FOUND && fit.failing.count == 0, "\"not found\"");
    refute(scene, fit.verdict <= FIT_FOUND && !all_hold(scene, fit.values), "the values");
    for (int dial = 0; fit.ranges && dial < scene->job.dial_count; dial++) {
        if (fit.ranges[dial].is_exact) {
            check_range(scene, &fit, dial);
        }
    }
}

TEST(verdicts_and_ranges_stand) {
    for_each_scene(30, check_fit, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truths_hold_wherever_their_cases_do),
        cmocka_unit_test(verdicts_and_ranges_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
