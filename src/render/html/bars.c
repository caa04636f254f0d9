/* The scores of one decision as bars. */
#include "render/escape.h"
#include "render/html/html.h"

enum { PLACES_PERCENT = 1 };

typedef struct {
    Buffer *output;
    const Explanation *explanation;
    const double *frame;
    int group;
    double low, high;
    double running, margin; /* the margin is 0 unless a candidate is running */
} Bars;

static const Model *model_of(const Bars *bars) {
    return &bars->explanation->model->model;
}

static bool has_bar(const ExplainedRow *row) {
    return row->row.scored && isfinite(row->row.score);
}

static bool is_shown(const Bars *bars, const ExplainedRow *row) {
    return model_of(bars)->nodes[row->row.node].parent == bars->group && !row->minor &&
           (has_bar(row) || row->row.cause || row->row.chosen || row->row.current);
}

static void write_stretch(const Bars *bars, const char *tag, double from, double to) {
    const double percent = (bars->high / 2 - bars->low / 2) / 50;
    BUFFER_JOIN(bars->output, "<", tag, " style=\"left:",
                number_text(fmin(from, to) / percent - bars->low / percent, PLACES_PERCENT).text,
                "%;width:", number_text(fabs(to - from) / percent, PLACES_PERCENT).text, "%\"></",
                tag, ">");
}

static bool has_ended(const Bars *bars, const ExplainedRow *row) {
    const Record *record = &bars->explanation->model->record;
    const int machine = model_of(bars)->nodes[row->row.node].machine;
    const Value status = record->bindings.state[record->layout->machines[machine].status];
    return bars->frame[status] != NPCWHY_RUNNING;
}

static void write_bar(const Bars *bars, const ExplainedRow *row) {
    const char *unchosen = row->row.cause ? "excluded" : NULL;
    const char *kind = row->row.chosen ? "chosen" : unchosen;
    BUFFER_JOIN(bars->output, "<span class=\"", kind ? kind : "", "\">");
    escape_xml(bars->output, row->row.name);
    if (row->row.current) {
        html_badge(bars->output, MOOD_PLAIN, has_ended(bars, row) ? "ended" : "running");
    }
    buffer_text(bars->output, "</span>");
    BUFFER_JOIN(bars->output, "<div class=\"track", row->row.chosen ? " chosen" : "", "\">");
    if (has_bar(row)) {
        write_stretch(bars, "i", 0, row->row.score);
    }
    if (bars->margin > 0) {
        write_stretch(bars, "u", bars->running, bars->running + bars->margin);
    }
    buffer_text(bars->output, "</div>");
    html_element(bars->output, "span", kind, row->row.cause ? "excluded" : row->score_text);
}

static void write_margin_key(const Bars *bars) {
    BUFFER_JOIN(bars->output, "<small><span class=\"key\"></span>margin ",
                number_text(bars->margin, PLACES_TEXT).text, ": a rival needs ",
                number_text(bars->running + bars->margin, PLACES_TEXT).text,
                " to outscore what is running</small>");
}

/* The group's rows start at `first`, after its own, and end before the next that is not below it.
 */
static void write_group(Bars *bars, const ExplainedRow *first) {
    const ExplainedRow *last = bars->explanation->rows + bars->explanation->row_count;
    const ExplainedRow *end = first;
    bool has_bars = false;
    for (; end < last && end->row.depth >= first->row.depth; end++) {
        if (is_shown(bars, end) && has_bar(end)) {
            has_bars = true;
            bars->low = fmin(bars->low, end->row.score);
            bars->high = fmax(bars->high, end->row.score);
        }
    }
    if (!has_bars) {
        return;
    }
    buffer_text(bars->output, "<div class=\"bars\">");
    if (bars->group != ROOT) {
        html_element(bars->output, "small", NULL, first[-1].row.name);
    }
    for (const ExplainedRow *row = first; row < end; row++) {
        if (is_shown(bars, row)) {
            write_bar(bars, row);
        }
    }
    if (bars->margin > 0) {
        write_margin_key(bars);
    }
    buffer_text(bars->output, "</div>");
}

/* A rule, a transition or a hold takes no notice of the margin. */
static bool is_defended(const npcwhy_world *world, const NodeRecord *group) {
    return world->frame[group->contested] != 0 && world->frame[group->gated] == 0 &&
           world->frame[group->reason] != NPCWHY_REASON_TRANSITION &&
           world->frame[group->reason] != NPCWHY_REASON_HELD;
}

void html_score_bars(Buffer *output, const Explanation *explanation, const npcwhy_world *world) {
    const Model *model = &explanation->model->model;
    for (int index = 0; index < explanation->row_count; index++) {
        const ExplainedRow *row = &explanation->rows[index];
        const int group = model->nodes[row->row.node].parent;
        const bool starts_group = index == 0 || row[-1].row.depth < row->row.depth;
        if (starts_group && model->nodes[group].choose == CHOOSE_BEST) {
            const NodeRecord *record = &world->model->record.nodes[group];
            Bars bars = {output, explanation, world->frame, group, .low = 0, .high = 1};
            const double running = world->frame[record->running_score];
            const double margin = world->frame[record->margin];
            if (is_defended(world, record) && isfinite(running + margin)) {
                bars.running = running;
                bars.margin = margin;
                bars.high = fmax(bars.high, running + margin);
            }
            write_group(&bars, row);
        }
    }
}
