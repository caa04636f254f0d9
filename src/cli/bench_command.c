#include "analyze/cost.h"
#include "base/limits.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "program/columns.h"
#include "render/table.h"

enum { OPTION_WORLDS, OPTION_TARGETS, OPTION_COUNT };
enum { USUAL_WORLDS = 1000000, USUAL_SECONDS = 3, USUAL_TARGETS = 8 };

static const CommandOption options[OPTION_COUNT] = {
    [OPTION_WORLDS] = {"worlds", "N", "decide for exactly N worlds, however long it takes"},
    [OPTION_TARGETS] = {"targets", "N", "put N targets in each list (default 8)"},
};

static double per_millisecond(double nanoseconds) {
    const double count = 1e6 / nanoseconds;
    return count < 10 ? number_round(count, 2) : floor(count);
}

static const char *crowd_method(const Cost *cost) {
    return cost->in_columns ? vectors_name(VECTORS_BEST) : NULL;
}

static void write_json(const Cost *cost, Buffer *output) {
    JsonWriter writer = {.output = output};
    json_begin_object(&writer, NULL);
    json_write_number(&writer, "singleNs", number_round(cost->single_nanoseconds, 1));
    json_write_number(&writer, "batchNs", number_round(cost->crowd_nanoseconds, 1));
    json_write_number(&writer, "singlePerMs", per_millisecond(cost->single_nanoseconds));
    json_write_number(&writer, "batchPerMs", per_millisecond(cost->crowd_nanoseconds));
    json_write_number(&writer, "worlds", (double)cost->worlds);
    json_write_text(&writer, "vectors", crowd_method(cost));
    json_end_object(&writer);
    buffer_character(output, '\n');
}

static void add_row(Table *table, const char *way, double nanoseconds) {
    TABLE_ROW(table, COLOUR_NONE, way, number_text(nanoseconds, nanoseconds < 100).text,
              number_shortest(per_millisecond(nanoseconds)).text);
}

static void write_table(const Cost *cost, Invocation *invocation) {
    Table table =
        TABLE_MAKE(invocation->arena, "Deciding", "Nanoseconds each", "NPCs a millisecond");
    table.right_aligned[1] = table.right_aligned[2] = true;
    add_row(&table, "one at a time", cost->single_nanoseconds);
    add_row(&table, "in a crowd", cost->crowd_nanoseconds);
    table_write(&table, invocation->style, invocation->output);
}

static void write_method(const Cost *cost, const CostRequest *request, Buffer *output) {
    const Model *model = &request->subject->model->model;
    buffer_format(output, "\nOne core, on %lld random world%s and current actions.\n", cost->worlds,
                  plural(cost->worlds));
    for (int input = 0; input < model->input_names.count; input++) {
        if (model->inputs[input].type == TYPE_LIST) {
            buffer_format(output, "Each list held %d target%s; --targets changes that.\n",
                          request->targets, plural(request->targets));
            break;
        }
    }
    if (cost->in_columns) {
        BUFFER_JOIN(output, "The crowd ran in ", crowd_method(cost), " vector code.\n");
    } else {
        buffer_text(output, "With lists or plans, a crowd takes its NPCs one at a time.\n");
    }
}

static ExitStatus run_bench(Invocation *invocation) {
    long long worlds = USUAL_WORLDS;
    long long targets = USUAL_TARGETS;
    if (!invocation_integer(invocation, OPTION_WORLDS, 1, LIMIT_CELLS, &worlds) ||
        !invocation_integer(invocation, OPTION_TARGETS, 0, LIMIT_TARGETS, &targets)) {
        return EXIT_BAD_INPUT;
    }
    const CostRequest request = {load_blank_case(invocation, invocation->operands[0]), worlds,
                                 invocation->values[OPTION_WORLDS] ? INFINITY : USUAL_SECONDS,
                                 (int)targets, invocation->progress};
    if (!request.subject) {
        return EXIT_BAD_INPUT;
    }
    const Cost cost = cost_measure(&request, invocation->arena);
    if (invocation->style.format == FORMAT_JSON) {
        write_json(&cost, invocation->output);
        return EXIT_FINE;
    }
    write_table(&cost, invocation);
    if (invocation->style.format != FORMAT_CSV) {
        write_method(&cost, &request, invocation->output);
    }
    return EXIT_FINE;
}

const Command bench_command = {
    .name = "bench",
    .summary = "Measure the cost of a decision, alone and in a crowd",
    .usage = "MODEL",
    .help = "Decides for a million random worlds and current actions, one at a time and in a\n"
            "crowd, and says how many NPCs fit in a millisecond of one core. A large model\n"
            "gets as many worlds as fit in 3 seconds.\n",
    .example = "npcwhy bench cases/robot/model.json\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .option_count = OPTION_COUNT,
    .takes = TAKES_PROFILE | TAKES_SET,
    .formats = FORMATS_TABLES,
    .run = run_bench,
};
