/* How often each action is picked: as it is, or before and after a change. */
#include "render/results.h"
#include "render/svg.h"

enum { BAR_WIDTH = 40, MOST_UNPICKED = 12 };

/* The lanes that a table lists. */
typedef struct {
    int *nodes;
    int count;
} Lanes;

static Spread spread_over(const Shares *rows, int count, int node) {
    Spread spread = {1, 0};
    for (const Shares *row = rows; row < rows + count; row++) {
        spread =
            (Spread){fmin(spread.low, row->shares[node]), fmax(spread.high, row->shares[node])};
    }
    return spread;
}

/* Every action, and doing nothing where that happens; or only what is ever picked. */
static Lanes list_lanes(const Model *model, const Shares *rows, int count, bool has_unpicked,
                        Arena *arena) {
    Lanes lanes = {0};
    for (int node = ROOT; node < model->node_count; node++) {
        if (spread_over(rows, count, node).high > 0 ||
            (has_unpicked && node_is_action(&model->nodes[node]))) {
            *TOOL_PUSH(arena, lanes.nodes, lanes.count) = node;
        }
    }
    return lanes;
}

static void write_shares(const Model *model, const Shares *shares, Lanes lanes, JsonWriter *writer,
                         const char *key, Arena *arena) {
    json_begin_object(writer, key);
    for (int index = 0; index < lanes.count; index++) {
        json_write_number(writer, lane_name(model, lanes.nodes[index], arena),
                          shares->shares[lanes.nodes[index]]);
    }
    json_end_object(writer);
}

static const char *const basis_words[] = {"cases", "log", "sampled", "enumerated"};

static const Shares *latest(const SharesReport *report) {
    return &report->shares[report->count - 1];
}

static const char *basis_text(const Shares *shares, Arena *arena) {
    static const char *const nouns[] = {"case", "row", "random world", "world"};
    return arena_format(arena, "over %s%s %s%s", shares->basis == SHARES_ENUMERATED ? "all " : "",
                        count_text(shares->count, arena), nouns[shares->basis],
                        plural(shares->count));
}

/* The commonest first. */
static Lanes ranked_lanes(const SharesReport *report, bool has_unpicked, Arena *arena) {
    const Lanes lanes =
        list_lanes(report->model, report->shares, report->count, has_unpicked, arena);
    const double *shares = latest(report)->shares;
    for (int index = 1; index < lanes.count; index++) {
        const int node = lanes.nodes[index];
        int place = index;
        for (; place > 0 && shares[lanes.nodes[place - 1]] < shares[node]; place--) {
            lanes.nodes[place] = lanes.nodes[place - 1];
        }
        lanes.nodes[place] = node;
    }
    return lanes;
}

/* What both have is drawn with #, what is gained with +, and what is lost with -. */
static const char *bar_text(double before, double after, double longest, Arena *arena) {
    const int old = (int)ceil(before / longest * BAR_WIDTH - TOLERANCE);
    const int new = (int)ceil(after / longest * BAR_WIDTH - TOLERANCE);
    char *bar = ARENA_NEW(arena, char, BAR_WIDTH + 1);
    for (int index = 0; index < old || index < new; index++) {
        bar[index] = (char)(index >= old ? '+' : index >= new ? '-' : '#');
    }
    return bar;
}

static double longest_share(const SharesReport *report) {
    double longest = TOLERANCE;
    for (int node = ROOT; node < report->model->node_count; node++) {
        longest = fmax(longest, spread_over(report->shares, report->count, node).high);
    }
    return longest;
}

static const char *change_text(double before, double after, Arena *arena) {
    const double points = number_round(100 * (after - before), 1);
    return points == 0
               ? ""
               : arena_format(arena, "%s%s", points > 0 ? "+" : "", number_shortest(points).text);
}

static void add_bars(const SharesReport *report, Document *document) {
    Arena *arena = document->arena;
    const Lanes lanes = ranked_lanes(report, false, arena);
    const double longest = longest_share(report);
    Table table = report->count == 1 ? TABLE_MAKE(arena, "Action", "Share", "")
                                     : TABLE_MAKE(arena, "Action", "Before", "After", "Change", "");
    for (int column = 1; column < table.column_count - 1; column++) {
        table.right_aligned[column] = true;
    }
    for (const int *node = lanes.nodes; node < lanes.nodes + lanes.count; node++) {
        const double before = report->shares->shares[*node], after = latest(report)->shares[*node];
        table_add(&table, COLOUR_NONE, lane_name(report->model, *node, arena));
        table_add(&table, COLOUR_NONE, share_text(before, arena));
        if (report->count > 1) {
            table_add(&table, COLOUR_NONE, share_text(after, arena));
            table_add(&table, COLOUR_NONE, change_text(before, after, arena));
        }
        table_add(&table, COLOUR_CYAN, bar_text(before, after, longest, arena));
    }
    document_table(document, &table);
}

static void add_unpicked(const SharesReport *report, Document *document) {
    Sentences names = {0};
    for (int node = ROOT; node < report->model->node_count; node++) {
        if (node_is_action(&report->model->nodes[node]) &&
            spread_over(report->shares, report->count, node).high == 0) {
            sentences_add(&names, report->model->nodes[node].name, document->arena);
        }
    }
    const int most = document->detail.is_brief ? MOST_UNPICKED : names.count;
    if (names.count > 0) {
        document_text(
            document, BLOCK_LONG_PARAGRAPH, COLOUR_NONE,
            arena_format(document->arena, "Not picked in any of these: %s.",
                         list_names(names.items, names.count, most, "", document->arena)));
    }
}

static void build_document(const void *result, Document *document) {
    const SharesReport *report = result;
    document_heading(document, report->model->name, basis_text(latest(report), document->arena));
    document_shortfall(document, report->shortfall);
    add_bars(report, document);
    add_unpicked(report, document);
    if (latest(report)->basis >= SHARES_SAMPLED) {
        document_paragraph(document, COLOUR_DIM,
                           "Every value of each input counts the same, which it will not in play: "
                           "--on takes a game's log.");
    }
}

static void write_json(const void *result, const Output *output) {
    const SharesReport *report = result;
    const Lanes lanes =
        list_lanes(report->model, report->shares, report->count, true, output->arena);
    JsonWriter writer = output_begin_json(output, 1);
    write_shares(report->model, latest(report), lanes, &writer, "shares", output->arena);
    if (report->count > 1) {
        write_shares(report->model, report->shares, lanes, &writer, "before", output->arena);
    }
    json_write_text(&writer, "over", basis_words[latest(report)->basis]);
    json_write_number(&writer, "count", (double)latest(report)->count);
    json_write_text(&writer, "unfinished", report->shortfall);
    output_end_json(&writer);
}

static void write_csv(const void *result, const Output *output) {
    const SharesReport *report = result;
    Arena *arena = output->arena;
    const Lanes lanes = list_lanes(report->model, report->shares, report->count, true, arena);
    Table table = report->count == 1 ? TABLE_MAKE(arena, "action", "share")
                                     : TABLE_MAKE(arena, "action", "before", "share");
    for (const int *node = lanes.nodes; node < lanes.nodes + lanes.count; node++) {
        table_add(&table, COLOUR_NONE, lane_name(report->model, *node, arena));
        for (int index = 0; index < report->count; index++) {
            table_add(&table, COLOUR_NONE,
                      number_text(report->shares[index].shares[*node], PLACES_EXACT).text);
        }
    }
    csv_write_table(&table, output->text);
}

static void write_svg(const void *result, const Output *output) {
    enum { NAME_ROOM = 200, LABEL_ROOM = 60, BAR_HEIGHT = 14, GAP = 8 };
    static const LegendEntry legend[] = {{"before", 1, false}, {"after", 0, false}};
    const SharesReport *report = result;
    Arena *arena = output->arena;
    const Lanes lanes = ranked_lanes(report, false, arena);
    const double room = SVG_WIDTH - NAME_ROOM - LABEL_ROOM, scale = room / longest_share(report);
    const double top = SVG_TITLE_HEIGHT + (report->count - 1) * 1.5 * SVG_LINE_HEIGHT;
    const double pitch = report->count * BAR_HEIGHT + GAP;
    Svg svg = svg_begin(
        output->text, "shares", SVG_WIDTH, top + lanes.count * pitch + GAP,
        arena_format(arena, "%s: %s", report->model->name, basis_text(latest(report), arena)));
    if (report->count > 1) {
        legend_draw(&svg, legend, COUNT_OF(legend), (SvgPoint){NAME_ROOM, SVG_TITLE_HEIGHT}, room);
    }
    for (int index = 0; index < lanes.count; index++) {
        const char *name = lane_name(report->model, lanes.nodes[index], arena);
        const double y = top + index * pitch;
        svg_text(&svg, NAME_ROOM - GAP, y + (pitch - GAP) / 2 + 4,
                 (SvgText){SVG_END, .room = NAME_ROOM - 2 * GAP}, name);
        for (int bar = 0; bar < report->count; bar++) {
            const double share = report->shares[bar].shares[lanes.nodes[index]];
            const SvgBox box = {NAME_ROOM, y + bar * BAR_HEIGHT, share * scale, BAR_HEIGHT - 1};
            svg_fill_box(&svg, box, report->count - 1 - bar, name);
            svg_text(&svg, box.x + box.width + GAP / 2.0, box.y + BAR_HEIGHT - 3, (SvgText){0},
                     share_text(share, arena));
        }
    }
    svg_end(&svg);
}

void render_shares(const SharesReport *report, const Output *output) {
    static const Renderer renderer = {
        .document = build_document, .json = write_json, .csv = write_csv, .svg = write_svg};
    render(&renderer, report, output);
}
