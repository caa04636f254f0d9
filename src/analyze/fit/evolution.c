/* An evolution strategy that learns the shape of its steps, after CMA-ES. It needs nothing of a
 * wish but whether it holds, so it serves for simulations too; and with many wishes, the number
 * that fail is a slope that leads to the answer.
 *
 *   1. Draw 64 settings around a centre, and judge them all at once.
 *   2. Move the centre to the mean of the best quarter, and lean the spread towards their steps. It
 *      thus learns that two weights must rise together.
 *   3. A wish that fails even in the best setting counts for more from then on, so that the search
 *      does not settle for leaving out the few that are hard.
 *   4. When nothing has improved for a while, start again from the best, with another spread.
 *
 * It uses only arithmetic and square roots, so its course is the same on every machine. */
#include "analyze/fit/fitter.h"

#include <stdlib.h>

enum {
    ELITE = COLUMN_LANES / 4,
    PATIENCE = 8, /* generations with no gain, and then PATIENCE_EACH more for each dial */
    PATIENCE_EACH = 3,
    FEWEST_GENERATIONS = 4, /* whatever they cost */
    MOST_CENTRINGS = 12,
};

static const double learning_rate = 0.3;
/* Of the first steps of each round, as shares of a dial's scale. */
static const double spreads[] = {0.1, 0.02, 0.4, 0.004, 0.1, 2, 0.02, 30};

typedef struct {
    double cost;
    int failures, lane;
} Ranking;

typedef struct {
    Fitter *fitter;
    Arena arena;
    int *dials; /* that move */
    int count;
    double *centre;              /* a whole setting */
    double *covariance, *factor; /* count by count; the second times its transpose is the first */
    double *settings, *noise;
    double *weights; /* for each wish */
    LaneSet *failing, holding;
    Ranking ranking[COLUMN_LANES];
} Evolution;

static double *setting_in(const Evolution *evolution, int lane) {
    return evolution->settings + (ptrdiff_t)lane * evolution->fitter->dial_count;
}

static void start_round(Evolution *evolution, const double *from, double spread) {
    const int count = evolution->count;
    memcpy(evolution->centre, from, (size_t)evolution->fitter->dial_count * sizeof *from);
    memset(evolution->covariance, 0, (size_t)count * (size_t)count * sizeof(double));
    for (int index = 0; index < count; index++) {
        const int dial = evolution->dials[index];
        const bool is_whole = evolution->fitter->job->dials[dial].axis.places == 0;
        const double step = fmax(spread * dial_scale(evolution->fitter, dial), is_whole ? 0.5 : 0);
        evolution->covariance[index * count + index] = step * step;
    }
}

/* By Cholesky's method. A direction in which the spread has died out stays so. */
static void factorise(Evolution *evolution) {
    const int count = evolution->count;
    double *factor = evolution->factor;
    for (int row = 0; row < count; row++) {
        for (int column = 0; column <= row; column++) {
            double rest = evolution->covariance[row * count + column];
            for (int earlier = 0; earlier < column; earlier++) {
                rest -= factor[row * count + earlier] * factor[column * count + earlier];
            }
            const double pivot = factor[column * count + column];
            factor[row * count + column] = row == column ? sqrt(fmax(rest, 0))
                                           : pivot > 0   ? rest / pivot
                                                         : 0;
        }
    }
}

/* Near enough to a normal distribution, with a variance of 1. */
static double bell_number(Random *random) {
    double sum = 0;
    for (int draw = 0; draw < 3; draw++) {
        sum += random_fraction(random);
    }
    return 2 * sum - 3;
}

/* The first lane is the centre itself. */
static void draw_settings(Evolution *evolution) {
    Fitter *fitter = evolution->fitter;
    factorise(evolution);
    for (int lane = 0; lane < COLUMN_LANES; lane++) {
        double *setting = setting_in(evolution, lane);
        memcpy(setting, evolution->centre, (size_t)fitter->dial_count * sizeof *setting);
        for (int row = 0; row < evolution->count; row++) {
            const int dial = evolution->dials[row];
            evolution->noise[row] = lane == 0 ? 0 : bell_number(&fitter->random);
            for (int column = 0; column <= row; column++) {
                setting[dial] +=
                    evolution->factor[row * evolution->count + column] * evolution->noise[column];
            }
            setting[dial] = dial_admit(fitter, dial, setting[dial]);
        }
    }
}

static int compare_rankings(const void *left_item, const void *right_item) {
    const Ranking *left = left_item, *right = right_item;
    return left->cost != right->cost ? (left->cost < right->cost ? -1 : 1)
                                     : left->lane - right->lane;
}

static void rank_settings(Evolution *evolution) {
    Fitter *fitter = evolution->fitter;
    Ranking *ranking = evolution->ranking;
    evolution->holding =
        wishes_judge(fitter, evolution->settings, COLUMN_LANES, evolution->failing);
    for (int lane = 0; lane < COLUMN_LANES; lane++) {
        /* Any setting that gets as far as being run is better than one that does not. */
        const int handicap = fitter->unrun >> lane & 1 ? fitter->wish_count : 0;
        ranking[lane] = (Ranking){(double)handicap * handicap, handicap, lane};
    }
    for (int wish = 0; wish < fitter->wish_count; wish++) {
        for (LaneSet rest = evolution->failing[wish]; rest; rest &= rest - 1) {
            ranking[lowest_lane(rest)].cost += evolution->weights[wish];
            ranking[lowest_lane(rest)].failures++;
        }
    }
    qsort(ranking, COLUMN_LANES, sizeof *ranking, compare_rankings);
    for (int wish = 0; wish < fitter->wish_count; wish++) {
        evolution->weights[wish] += (double)(evolution->failing[wish] >> ranking->lane & 1) / 4;
    }
}

/* From the first few of the ranking. Steps are measured from the old centre, which keeps the spread
 * wide for as long as the centre is on the move. */
static void learn(Evolution *evolution, int teachers) {
    const int count = evolution->count;
    const double *centre = evolution->centre;
    for (int row = 0; row < count; row++) {
        for (int column = 0; column <= row; column++) {
            const int one = evolution->dials[row], other = evolution->dials[column];
            double sum = 0;
            for (int rank = 0; rank < teachers; rank++) {
                const double *setting = setting_in(evolution, evolution->ranking[rank].lane);
                sum += (setting[one] - centre[one]) * (setting[other] - centre[other]);
            }
            double *entry = &evolution->covariance[row * count + column];
            *entry += learning_rate * (sum / teachers - *entry);
        }
    }
    for (int index = 0; index < count; index++) {
        double sum = 0;
        for (int rank = 0; rank < teachers; rank++) {
            sum += setting_in(evolution, evolution->ranking[rank].lane)[evolution->dials[index]];
        }
        evolution->centre[evolution->dials[index]] = sum / teachers;
    }
}

static void take_lane(const Evolution *evolution, int lane, double *setting) {
    memcpy(setting, setting_in(evolution, lane),
           (size_t)evolution->fitter->dial_count * sizeof *setting);
}

/* The mean of settings that hold lies further from the edges than most of them do. */
static void move_inside(Evolution *evolution, double *setting) {
    const int most = wishes_need_runs(evolution->fitter) ? 1 : MOST_CENTRINGS;
    for (int turn = 0; turn < most && evolution->count > 1; turn++) {
        const int holding = __builtin_popcountll(evolution->holding);
        learn(evolution, holding > ELITE / 2 ? holding : ELITE / 2);
        draw_settings(evolution);
        rank_settings(evolution);
        if (evolution->holding & 1) {
            take_lane(evolution, 0, setting);
        }
    }
}

/* Until all hold, or it has stalled. `least` is the number that fail at `best`. */
static void run_round(Evolution *evolution, double *best, int *least, int64_t limit,
                      int *generations) {
    const int patience = PATIENCE + PATIENCE_EACH * evolution->count;
    int own_least = INT32_MAX;
    for (int stalled = 0; *least > 0 && stalled < patience; stalled++) {
        if (++*generations > FEWEST_GENERATIONS && evolution->fitter->spent > limit) {
            return;
        }
        progress_show(evolution->fitter->job->progress, "fitting", *generations, 0);
        draw_settings(evolution);
        rank_settings(evolution);
        for (const Ranking *own = evolution->ranking; own < evolution->ranking + COLUMN_LANES;
             own++) {
            stalled = own->failures < own_least ? 0 : stalled;
            own_least = own->failures < own_least ? own->failures : own_least;
            if (own->failures < *least) {
                *least = own->failures;
                take_lane(evolution, own->lane, best);
            }
        }
        /* Where all are alike there is nothing to learn, and another spread may see more. */
        if (*least == 0 || evolution->ranking->cost == evolution->ranking[COLUMN_LANES - 1].cost) {
            return;
        }
        learn(evolution, ELITE);
    }
}

static Evolution evolution_make(Fitter *fitter, const bool *free, const double *start) {
    wishes_mark_unmet(fitter, start);
    Evolution evolution = {fitter, .arena = tool_arena()};
    Arena *arena = &evolution.arena;
    for (int dial = 0; dial < fitter->dial_count; dial++) {
        if (free[dial]) {
            *TOOL_PUSH(arena, evolution.dials, evolution.count) = dial;
        }
    }
    const size_t square = (size_t)evolution.count * (size_t)evolution.count;
    evolution.centre = ARENA_COPY(arena, double, start, fitter->dial_count);
    evolution.covariance = ARENA_NEW(arena, double, square);
    evolution.factor = ARENA_NEW(arena, double, square);
    evolution.settings = ARENA_NEW(arena, double, (size_t)COLUMN_LANES *(size_t)fitter->dial_count);
    evolution.noise = ARENA_NEW(arena, double, evolution.count);
    evolution.weights = ARENA_NEW(arena, double, fitter->wish_count);
    evolution.failing = ARENA_NEW(arena, LaneSet, fitter->wish_count);
    for (int wish = 0; wish < fitter->wish_count; wish++) {
        evolution.weights[wish] = 1;
    }
    return evolution;
}

bool evolve(Fitter *fitter, const bool *free, double *setting, int64_t budget) {
    Evolution evolution = evolution_make(fitter, free, setting);
    const int64_t limit = fitter->spent + budget;
    int least = INT32_MAX, generations = 0;
    for (int round = 0; least > 0 && (generations < FEWEST_GENERATIONS || fitter->spent <= limit);
         round++) {
        start_round(&evolution, setting, spreads[round % COUNT_OF(spreads)]);
        run_round(&evolution, setting, &least, limit, &generations);
    }
    if (least == 0) {
        move_inside(&evolution, setting);
    }
    arena_release(&evolution.arena);
    return least == 0;
}

/* Lane 0 stays at the centre, and the others go further and further from it, to each side in turn.
 */
static void draw_line(Evolution *evolution, int dial) {
    const Fitter *fitter = evolution->fitter;
    for (int lane = 0; lane < COLUMN_LANES; lane++) {
        double *setting = setting_in(evolution, lane);
        const double share = (double)lane / COLUMN_LANES;
        const double step = (lane % 2 ? 2 : -2) * share * share * dial_scale(fitter, dial);
        memcpy(setting, evolution->centre, (size_t)fitter->dial_count * sizeof *setting);
        setting[dial] = dial_admit(fitter, dial, setting[dial] + step);
    }
}

int move_best_dial(Fitter *fitter, const bool *free, double *setting) {
    Evolution evolution = evolution_make(fitter, free, setting);
    int best = -1;
    Ranking least = {.failures = INT32_MAX};
    for (int index = 0; index < evolution.count; index++) {
        progress_show(fitter->job->progress, "trying each param", index, evolution.count);
        draw_line(&evolution, evolution.dials[index]);
        rank_settings(&evolution);
        for (const Ranking *own = evolution.ranking; own < evolution.ranking + COLUMN_LANES;
             own++) {
            if (own->failures < least.failures ||
                (own->failures == least.failures && own->lane < least.lane)) {
                least = *own;
                best = own->lane == 0 ? -1 : evolution.dials[index];
                take_lane(&evolution, own->lane, setting);
            }
        }
    }
    arena_release(&evolution.arena);
    return best;
}
