/* Usage: tapes FOLDER FIRST+COUNT PATH...
 *
 * Exports the models of the cases under each path, or each that is a model, and so many seeded
 * ones, to FOLDER/m0.h and so on. It plays each with the library, and writes what it did to
 * FOLDER/tape and what came of it to FOLDER/expected. A driver in each language then plays the
 * tape.
 *
 * A tape is words between spaces. A text is x and the hexadecimal of its bytes. A number is two
 * whole numbers, m and e, for m * 2^e, so that no language's parser has a say in it. */
#include "export/export.h"
#include "platform/file.h"
#include "scenario/project.h"
#include "scenario/run.h"
#include "support/player.h"
#include "support/seeded_model.h"

#include <float.h>
#include <stdlib.h>

enum { TICKS = 120, MOST_SNAPSHOTS_OF_A_CASE = 60, TEXT_LIMIT = 1 << 20 };

typedef struct {
    const char *folder;
    Arena arena;
    Diagnostics diagnostics;
    FILE *tape, *expected;
    int model_count;
    /* The NPC in hand. */
    const npcwhy_model *model;
    npcwhy_world *world;
    npcwhy_state *state;
    double clock;
    int snapshots;
    const char *earlier_saves[8]; /* from other models */
    int save_count;
    char text[TEXT_LIMIT];
} Recorder;

/* ---- Words ---- */

static void put_text(FILE *file, const char *text) {
    fputs(" x", file);
    for (; text && *text; text++) {
        fprintf(file, "%02x", (unsigned char)*text);
    }
}

static void put_number(FILE *file, double number) {
    int exponent = 0;
    const double digits = ldexp(frexp(number, &exponent), DBL_MANT_DIG);
    fprintf(file, " %.0f %d", digits, exponent - DBL_MANT_DIG);
}

/* n for a number, b for a bool, w for a word, and l for a list. */
static void put_type(FILE *file, const char *name, const Input *type) {
    put_text(file, name);
    fprintf(file, " %c %d", type ? "nbwl"[type->type] : 'n',
            type ? type->words.count + type->field_names.count : 0);
    for (int word = 0; type && word < type->words.count; word++) {
        put_text(file, type->words.names[word]);
    }
    for (int field = 0; type && field < type->field_names.count; field++) {
        put_type(file, type->fields[field].name, &type->fields[field]);
    }
}

static void put_names(FILE *file, const Names *names) {
    fprintf(file, " %d", names->count);
    for (int index = 0; index < names->count; index++) {
        put_text(file, names->names[index]);
    }
}

/* A value that is at its default is left out. */
static void put_value(FILE *file, const Input *type, double value) {
    const bool is_given = !type->has_default || value != type->default_value;
    fprintf(file, " %d", is_given);
    if (is_given) {
        put_number(file, value);
    }
}

/* ---- Commands ---- */

static const char *saved(Recorder *recorder, const npcwhy_state *state) {
    npcwhy_state_save(state, recorder->text, TEXT_LIMIT, NULL);
    return arena_text(&recorder->arena, recorder->text);
}

static void restore(Recorder *recorder, const char *json) {
    npcwhy_errors *parts = NULL;
    fputs("\nrestore", recorder->tape);
    put_text(recorder->tape, json);
    put_number(recorder->tape, recorder->clock);
    if (npcwhy_state_restore(recorder->state, json, strlen(json), NULL) != NPCWHY_OK) {
        fprintf(recorder->expected, "refused\njson %s\n", saved(recorder, recorder->state));
        return;
    }
    npcwhy_state_left_out(recorder->model, json, strlen(json), &parts);
    npcwhy_log_state(recorder->state, recorder->clock, "npc", recorder->text, TEXT_LIMIT, NULL);
    fprintf(recorder->expected, "restored %d\njson %s\n", parts != NULL, recorder->text);
    npcwhy_errors_free(parts);
}

static void put_world(FILE *tape, const Case *now) {
    const Model *model = &now->model->model;
    for (int input = 0; input < model->input_names.count; input++) {
        const Input *type = &model->inputs[input];
        const CaseList *list = &now->lists[input];
        const double *value = list->fields;
        put_value(tape, type, now->inputs[input]);
        for (int row = 0; type->type == TYPE_LIST && row < list->count; row++) {
            put_text(tape, list->ids[row]);
            for (int field = 0; field < type->field_names.count; field++) {
                put_value(tape, &type->fields[field], *value++);
            }
        }
    }
}

/* From the table that `explain` prints, which owes nothing to the structured program. */
static void expect_scores(const Recorder *recorder) {
    const npcwhy_model *model = recorder->model;
    const double *frame = recorder->world->frame;
    world_run(recorder->world, recorder->state, &model->explain);
    fputs("scores", recorder->expected);
    for (int node = ROOT + 1; node < model->model.node_count; node++) {
        const NodeRecord *record = &model->record.nodes[node];
        double highest = NAN;
        for (int index = 0; index < record->option_count; index++) {
            const Option *option = &record->options[index];
            if (frame[option->candidate] != 0 || frame[option->incumbent] != 0) {
                highest = fmax(highest, frame[option->score]);
            }
        }
        if (!isnan(highest) && frame[record->reached] != 0 && node_is_scored(&model->model, node)) {
            put_text(recorder->expected, model->model.nodes[node].name);
            fprintf(recorder->expected, " %.17g", highest + 0.0);
        }
    }
    fputc('\n', recorder->expected);
}

/* A typed language gives the number of a reason or a change, and the others its name. */
static void expect_outcome(const Recorder *recorder, npcwhy_decision decision) {
    FILE *file = recorder->expected;
    fputs("decision", file);
    put_text(file, npcwhy_node_name(recorder->model, decision.action));
    put_text(file, world_target_id(recorder->world, decision));
    fprintf(file, " %d %d|%s %d|%s\n", decision.target, decision.reason,
            npcwhy_reason_name(decision.reason), decision.change,
            npcwhy_change_name(decision.change));
}

static void set_up(const Recorder *recorder, const Case *now) {
    fprintf(recorder->tape, "\nprofile %d", now->profile);
    for (int param = 0; param < now->model->model.param_names.count; param++) {
        double usual = 0;
        npcwhy_param_value(now->model, param, now->profile, &usual);
        if (now->params[param] != usual) {
            fprintf(recorder->tape, "\nparam %d", param);
            put_number(recorder->tape, now->params[param]);
        }
    }
    if (now->intent && now->model->model.intent_names.count > 0) {
        fputs("\npropose", recorder->tape);
        put_text(recorder->tape, now->intent);
    }
    case_apply(now, recorder->world);
    npcwhy_set_profile(recorder->world, now->profile);
    for (int param = 0; param < now->model->model.param_names.count; param++) {
        npcwhy_set_param(recorder->world, param, now->params[param]);
    }
}

static void decide(Recorder *recorder, const Case *now) {
    const Model *model = &recorder->model->model;
    npcwhy_decision *decisions = ARENA_NEW(&recorder->arena, npcwhy_decision, model->machine_count);
    set_up(recorder, now);
    fprintf(recorder->tape, "\ndecide %d", now->event);
    put_number(recorder->tape, recorder->clock);
    put_world(recorder->tape, now);
    if (npcwhy_missing_input(recorder->world) != NPCWHY_NONE) {
        fputs("refused\n", recorder->expected);
        return;
    }
    expect_scores(recorder);
    npcwhy_decide(recorder->world, recorder->state, decisions, recorder->state);
    for (int machine = 0; machine < model->machine_count; machine++) {
        expect_outcome(recorder, decisions[machine]);
    }
    if (model->intent_names.count > 0) {
        fprintf(recorder->expected, "accepted %d\n",
                npcwhy_last_intent(recorder->world) == NPCWHY_INTENT_ACCEPTED);
    }
    npcwhy_log_line(recorder->world, recorder->clock, "npc", recorder->text, TEXT_LIMIT, NULL);
    fprintf(recorder->expected, "json %s\n", recorder->text);
    fprintf(recorder->expected, "json %s\n", saved(recorder, recorder->state));
}

/* ---- Random play ---- */

static void let_time_pass(Recorder *recorder, Player *player) {
    const double steps[] = {0, 1.0 / 30, 0.1, 0.25, 0.5, 1, 1, 2, 7.3};
    const double seconds = steps[random_below(&player->random, COUNT_OF(steps))];
    for (int machine = 0; machine < player->model->machine_count; machine++) {
        const npcwhy_status status = player_one_in(player, 3) ? NPCWHY_FAILED : NPCWHY_DONE;
        if (player_one_in(player, 3) &&
            npcwhy_state_set_status(recorder->state, machine, status) == NPCWHY_OK) {
            fprintf(recorder->tape, "\nfinish %d %d", machine, status);
        }
    }
    npcwhy_state_advance(recorder->state, seconds);
    recorder->clock = number_round_seconds(recorder->clock + number_round_seconds(seconds));
    fputs("\nadvance", recorder->tape);
    put_number(recorder->tape, seconds);
}

/* Cuts it short, or changes one ASCII character. */
static const char *spoil(Recorder *recorder, Player *player, const char *text) {
    static const char others[] = "{}[],\"0e-x ";
    char *copy = arena_text(&recorder->arena, text);
    char *at = copy + random_below(&player->random, (int)strlen(copy));
    if ((unsigned char)*at < 0x80) {
        *at = others[random_below(&player->random, sizeof others)];
    }
    return copy;
}

/* Just outside the range, within the tolerance or beyond it; or between two whole numbers. */
static void stray(Player *player, const Input *type, double *value) {
    const double strays[] = {type->minimum - 2e-10, type->maximum + 2e-10, type->maximum + 1,
                             type->minimum - 1e-9};
    if (type->type == TYPE_NUMBER) {
        *value = type->whole ? type->maximum + 1
                             : strays[random_below(&player->random, COUNT_OF(strays))];
    }
}

static void decide_on_strays(Recorder *recorder, Player *player) {
    Case now = case_copy(&player->now, &recorder->arena);
    const int input = random_below(&player->random, player->model->input_names.count);
    const Input *type = &player->model->inputs[input];
    now.intent = NULL;
    stray(player, type, &now.inputs[input]);
    if (type->field_names.count > 0 && now.lists[input].count > 0) {
        const int field = random_below(&player->random, type->field_names.count);
        stray(player, &type->fields[field], &now.lists[input].fields[field]);
    }
    decide(recorder, &now);
}

static void change_settings(Player *player) {
    const Model *model = player->model;
    case_set_profile(&player->now,
                     random_below(&player->random, model->profile_names.count + 1) - 1);
    if (model->param_names.count > 0) {
        const int param = random_below(&player->random, model->param_names.count);
        const Input *type = model->params[param].type;
        player->now.params[param] =
            type ? player_draw(player, type) : model->params[param].value * 1.25;
    }
}

static void jump(Recorder *recorder, Player *player) {
    enum { KEPT = COUNT_OF(recorder->earlier_saves) };
    const char *own = saved(recorder, recorder->state);
    const char *other = recorder->earlier_saves[random_below(&player->random, KEPT)];
    player_jump(player, true);
    const char *cut = arena_copy_text(&recorder->arena, own, strlen(own) - 1);
    const char *const texts[] = {own, saved(recorder, player->now.state), other ? other : own, cut};
    restore(recorder, texts[random_below(&player->random, COUNT_OF(texts))]);
}

static void play(Recorder *recorder, uint64_t seed) {
    Player player = player_make(recorder->model, seed, &recorder->arena);
    player_vary_lists(&player);
    for (int tick = 0; tick < TICKS; tick++) {
        player_let_things_happen(&player, true);
        if (player.now.intent && player_one_in(&player, 3)) {
            player.now.intent = spoil(recorder, &player, player.now.intent);
        }
        if (player_one_in(&player, 20)) {
            change_settings(&player);
        }
        if (player_one_in(&player, 10)) {
            jump(recorder, &player);
        }
        let_time_pass(recorder, &player);
        if (player.model->input_names.count > 0 && player_one_in(&player, 12)) {
            decide_on_strays(recorder, &player);
        } else {
            decide(recorder, &player.now);
        }
    }
    const int place = recorder->save_count++ % COUNT_OF(recorder->earlier_saves);
    recorder->earlier_saves[place] = saved(recorder, recorder->state);
    player_release(&player);
}

static void try_decimals(const Recorder *recorder) {
    Random random = {(uint64_t)recorder->model_count};
    for (int index = 0; index < 40; index++) {
        const double size = pow(10, random_below(&random, 30) - 20);
        const float single =
            (float)(size * (random_below(&random, index % 2 ? 2000 : 1 << 30) - 500));
        fputs("\ndecimal", recorder->tape);
        put_number(recorder->tape, single);
        fprintf(recorder->expected, "decimal %.17g\n", elementary_decimal(single));
    }
}

/* ---- Models ---- */

static bool export_all(Recorder *recorder, const npcwhy_model *model, ExportShape shape) {
    static const char *const formats[] = {"h", "cs", "gd", "mjs", "lua"};
    const char *name = arena_format(&recorder->arena, "m%d", recorder->model_count);
    for (int index = 0; index < model->model.node_count; index++) {
        if (model->model.nodes[index].choose == CHOOSE_PLAN) {
            return false;
        }
    }
    for (int index = 0; index < COUNT_OF(formats); index++) {
        Buffer text = tool_buffer();
        export_model(model, &(ExportOptions){formats[index], name, shape}, &text,
                     &recorder->diagnostics);
        file_write(
            arena_format(&recorder->arena, "%s/%s.%s", recorder->folder, name, formats[index]),
            (Span){text.bytes, text.length}, &recorder->diagnostics);
        buffer_release(&text);
    }
    return true;
}

/* False for a model with a plan. */
static bool begin_model(Recorder *recorder, const npcwhy_model *compiled, ExportShape shape,
                        const char *label) {
    const Model *model = &compiled->model;
    if (!export_all(recorder, compiled, shape)) {
        return false;
    }
    fprintf(recorder->expected, "model %d %s\n", recorder->model_count, label);
    fprintf(recorder->tape, "\nmodel %d %d %d %d", recorder->model_count++,
            model->nodes[ROOT].choose == CHOOSE_ALL, model->intent_names.count > 0,
            model->input_names.count);
    for (int input = 0; input < model->input_names.count; input++) {
        put_type(recorder->tape, model->inputs[input].name, &model->inputs[input]);
    }
    fprintf(recorder->tape, " %d", model->param_names.count);
    for (int param = 0; param < model->param_names.count; param++) {
        put_type(recorder->tape, model->params[param].name, model->params[param].type);
    }
    put_names(recorder->tape, &model->event_names);
    put_names(recorder->tape, &model->profile_names);
    fputs("\nbegin", recorder->tape);
    recorder->model = compiled;
    recorder->world = npcwhy_world_create(compiled);
    recorder->state = state_create_in(compiled, &recorder->arena);
    recorder->clock = 0;
    return true;
}

static void end_model(Recorder *recorder) {
    play(recorder, (uint64_t)recorder->model_count);
    try_decimals(recorder);
    fputs("\nend", recorder->tape);
    npcwhy_world_free(recorder->world);
}

static void see_snapshot(void *context, const Case *snapshot, Succession succession) {
    Recorder *recorder = context;
    (void)succession;
    if (recorder->snapshots++ < MOST_SNAPSHOTS_OF_A_CASE) {
        restore(recorder, saved(recorder, snapshot->state));
        decide(recorder, snapshot);
    }
}

static void record_cases(Recorder *recorder, Models *models, Cases cases) {
    for (int first = 0, end = 0; first < cases.count; first = end) {
        const npcwhy_model *model = cases.items[first].model;
        const bool exports =
            begin_model(recorder, model, EXPORT_SHAPE_BEST, model->model.source.name);
        for (; end < cases.count && cases.items[end].model == model; end++) {
            const Case *subject = &cases.items[end];
            recorder->snapshots = 0;
            if (exports && !case_each_snapshot(subject, models_world(models, model), see_snapshot,
                                               recorder, &recorder->diagnostics)) {
                see_snapshot(recorder, subject, (Succession){0});
            }
        }
        if (exports) {
            end_model(recorder);
        }
    }
}

/* The lines of NAME.saved.jsonl, beside NAME.model.json, were saved by an earlier version or model.
 */
static void restore_stored_states(Recorder *recorder, const char *model_path) {
    const int stem = (int)(strlen(model_path) - strlen("model.json"));
    Span text = {0};
    if (file_read_regular(arena_format(&recorder->arena, "%.*ssaved.jsonl", stem, model_path),
                          &recorder->arena, &text)) {
        return;
    }
    for (size_t length = 0; text.length > 0; text = span_skip(text, length + 1)) {
        length = span_find(text, "\n");
        restore(recorder, arena_copy_text(&recorder->arena, text.start, length));
    }
}

static void record_path(Recorder *recorder, const char *path) {
    Models models = models_make();
    Cases cases = {0};
    const npcwhy_model *model =
        is_model_path(path) ? models_load(&models, path, &recorder->diagnostics) : NULL;
    if (model && begin_model(recorder, model, EXPORT_SHAPE_BEST, path)) {
        restore_stored_states(recorder, path);
        end_model(recorder);
    }
    const Paths files =
        model ? (Paths){0} : find_case_files(&path, 1, &recorder->arena, &recorder->diagnostics);
    for (int index = 0; index < files.count; index++) {
        case_file_load(&cases, files.items[index], NULL, &models, &recorder->arena,
                       &recorder->diagnostics);
    }
    record_cases(recorder, &models, cases);
    models_release(&models);
}

/* Each kind of model comes in both shapes of code, in turn. */
static void record_seeds(Recorder *recorder, uint64_t first, int count) {
    for (uint64_t seed = first; count > 0; seed++) {
        const ModelSize size = seed % 23 == 0  ? LARGE_MODEL
                               : seed % 3 == 0 ? SMALL_MODEL
                                               : CAST_MODEL;
        const SeededModel seeded = seeded_model(seed, size, &recorder->arena);
        const ExportShape shape = seed / 4 % 2 ? EXPORT_SHAPE_WHOLE : EXPORT_SHAPE_VARIANTS;
        const char *path =
            arena_format(&recorder->arena, "%s/m%d.json", recorder->folder, recorder->model_count);
        if (begin_model(recorder, seeded.loaded, shape,
                        arena_format(&recorder->arena, "seed %d", (int)seed))) {
            file_write(path, span_of(seeded.json), &recorder->diagnostics);
            end_model(recorder);
            count--;
        }
        npcwhy_model_free(seeded.loaded);
    }
}

int main(int count, char **arguments) {
    static Recorder recorder;
    char *rest = NULL;
    recorder.folder = arguments[1];
    recorder.arena = tool_arena();
    recorder.diagnostics = (Diagnostics){.arena = &recorder.arena};
    recorder.tape = fopen(arena_format(&recorder.arena, "%s/tape", recorder.folder), "w");
    recorder.expected = fopen(arena_format(&recorder.arena, "%s/expected", recorder.folder), "w");
    if (!recorder.tape || !recorder.expected) {
        return EXIT_FAILURE;
    }
    for (int index = 3; index < count; index++) {
        record_path(&recorder, arguments[index]);
    }
    const uint64_t first_seed = strtoull(arguments[2], &rest, 10);
    record_seeds(&recorder, first_seed, (int)strtol(rest, NULL, 10));
    for (int index = 0; index < recorder.diagnostics.kept; index++) {
        fprintf(stderr, "%s\n", recorder.diagnostics.entries[index].error.message);
    }
    const bool is_whole = fclose(recorder.tape) == 0 && fclose(recorder.expected) == 0;
    return is_whole && recorder.diagnostics.count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
