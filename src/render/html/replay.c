/* The page of a replay: its summary, and the JSON that replay_log.js reads.
 *
 * The page has a fixed size, and is filled in order of need. The tracks take up to half of it,
 * those with the most amiss first. Moments take the rest, the most wanted first, and only those
 * that fit are ever explained. */
#include "render/html/replay.h"

#include "platform/embed.h"
#include "render/escape.h"
#include "render/svg.h"

#include <stdlib.h>

EMBED(replay_style, "src/render/html/replay.css");
EMBED(replay_body, "src/render/html/replay.html");
EMBED(replay_log_script, "src/render/html/replay_log.js");
EMBED(replay_chart_script, "src/render/html/replay_chart.js");
EMBED(replay_script, "src/render/html/replay.js");

enum {
    PAGE_MEGABYTES = 10,
    PAGE_BYTES = PAGE_MEGABYTES * 1000 * 1000,
    CLOSING_BYTES = 100 * 1000, /* for the notes and the scripts, which come after the data */
    MOST_SUMMARY_BYTES = PAGE_BYTES / 10,
    MOST_TRACK_BYTES = PAGE_BYTES / 2,
    MOST_MOMENT_BYTES = PAGE_BYTES / 20, /* of one moment's HTML */
    LONGEST_LABEL = 200,                 /* bytes */
    /* Explaining is far slower than deciding, so a large model has fewer moments. */
    MOST_LINES_EXPLAINED = 4 * 1000 * 1000,
};

/* How much of something the page holds. */
typedef struct {
    int64_t rows, marks[ROW_MARK_COUNT];
} RowCounts;

typedef struct {
    const ReplayPage *subject;
    const ReplayRecord *record;
    const Model *model;
    Arena *arena;
    Buffer *output;
    Buffer json;
    size_t counted;      /* bytes of `json` that are in `size` */
    size_t size;         /* of the page so far */
    Microseconds origin; /* a whole second; times in the JSON count from it */
    int *places;         /* of each track in the page's list, or -1 */
    int track_count, cycle_count;
    RowCounts recorded, drawn, kept;
} PageWriter;

static void add_counts(RowCounts *counts, const Track *track) {
    counts->rows += track->rows;
    for (int mark = 0; mark < ROW_MARK_COUNT; mark++) {
        counts->marks[mark] += track->marks[mark];
    }
}

/* ---- JSON ---- */

/* Keeps what has been added to the JSON if the page then stays within `limit`, and otherwise takes
 * it back. html_data spells each "<" in six bytes. */
static bool keep_within(PageWriter *page, size_t limit) {
    size_t size = page->size;
    for (size_t offset = page->counted; offset < page->json.length; offset++) {
        size += page->json.bytes[offset] == '<' ? 6 : 1;
    }
    if (size > limit) {
        page->json.length = page->counted;
        return false;
    }
    page->size = size;
    page->counted = page->json.length;
    return true;
}

/* With its control characters spelled out, and cut short if it is no use as a name. */
static const char *label_of(const char *name, Arena *arena) {
    Span text = span_of(name);
    const bool is_cut = text.length > LONGEST_LABEL;
    if (is_cut) {
        text.length = text_find_invalid((Span){name, LONGEST_LABEL});
    }
    Buffer label = tool_buffer();
    text_append_visible(&label, text);
    buffer_text(&label, is_cut ? "..." : "");
    return buffer_finish(&label, arena);
}

static void write_count(JsonWriter *json, const char *key, int64_t count) {
    json_write_exact(json, key, (double)count);
}

static void write_time(JsonWriter *json, const char *key, Microseconds time) {
    json_write_exact(json, key, to_seconds(time));
}

static void write_numbers(JsonWriter *json, const char *key, const int *numbers, int count) {
    json_begin_array(json, key);
    for (int index = 0; index < count; index++) {
        write_count(json, NULL, numbers[index]);
    }
    json_end_array(json);
}

static void write_model(const PageWriter *page, JsonWriter *json) {
    const npcwhy_model *model = page->subject->replay->model;
    json_begin_array(json, "actions");
    for (int node = 0; node < page->model->node_count; node++) {
        json_write_text(json, NULL, label_of(page->model->nodes[node].name, page->arena));
    }
    json_end_array(json);
    json_begin_array(json, "machines");
    for (int machine = 0; machine < page->model->machine_count; machine++) {
        write_count(json, NULL, model->layout.machines[machine].root);
    }
    json_end_array(json);
    html_write_colours(json);
}

/* ---- Tracks ---- */

/* Each stretch is [time since the one before, length, count, actions...], which keeps it short. */
static void write_strip(const PageWriter *page, Strip strip, JsonWriter *json) {
    Microseconds last = page->origin;
    json_begin_array(json, NULL);
    for (int index = strip.first; index >= 0; index = page->record->stretches[index].next) {
        const TrackStretch *stretch = &page->record->stretches[index];
        json_begin_array(json, NULL);
        write_time(json, NULL, stretch->from - last);
        write_time(json, NULL, stretch->to - stretch->from);
        write_count(json, NULL, stretch->count);
        for (int action = 0; action < stretch->action_count; action++) {
            write_count(json, NULL, stretch->actions[action]);
        }
        json_end_array(json);
        last = stretch->to;
    }
    json_end_array(json);
}

static void write_cycles(const PageWriter *page, const Track *track, JsonWriter *json) {
    json_begin_array(json, "cycles");
    for (int index = 0; index < track->cycle_count; index++) {
        const TrackCycle *cycle = &page->record->cycles[track->first_cycle + index];
        json_begin_array(json, NULL);
        write_time(json, NULL, cycle->spell.from - page->origin);
        write_time(json, NULL, cycle->spell.to - page->origin);
        write_count(json, NULL, cycle->spell.line);
        write_count(json, NULL, cycle->times);
        write_numbers(json, NULL, cycle->actions, cycle->length);
        json_end_array(json);
    }
    json_end_array(json);
}

static void write_track(const PageWriter *page, int number, JsonWriter *json, Arena *arena) {
    const ReplayRecord *record = page->record;
    const Track *track = &record->tracks[number];
    const char *label = label_of(track->npc, arena);
    json_begin_object(json, NULL);
    json_write_text(json, "npc", label);
    if (strcmp(label, track->npc) == 0) {
        Buffer word = tool_buffer();
        escape_shell(&word, label);
        json_write_text(json, "word", buffer_finish(&word, arena));
    }
    write_count(json, "run", track->run);
    write_count(json, "rows", track->rows);
    json_begin_array(json, "strips");
    for (int strip = 0; strip < ROW_MARK_COUNT + record->machine_count; strip++) {
        write_strip(page, record->strips[record_strip(record, number, strip)], json);
    }
    json_end_array(json);
    write_cycles(page, track, json);
    json_end_object(json);
}

/* The most disagreements first, then bad rows, flips and cycles, and then as the log has them. */
static int compare_trouble(const void *left_item, const void *right_item) {
    static const RowMark gravest[] = {ROW_DISAGREES, ROW_BAD, ROW_FLIPS};
    const Track *left = *(const Track *const *)left_item;
    const Track *right = *(const Track *const *)right_item;
    for (int index = 0; index < COUNT_OF(gravest); index++) {
        if (left->marks[gravest[index]] != right->marks[gravest[index]]) {
            return left->marks[gravest[index]] > right->marks[gravest[index]] ? -1 : 1;
        }
    }
    if (left->cycle_count != right->cycle_count) {
        return right->cycle_count - left->cycle_count;
    }
    return (left > right) - (left < right);
}

static const Track **tracks_by_trouble(const ReplayRecord *record, Arena *arena) {
    const Track **tracks = ARENA_NEW(arena, const Track *, record->track_count);
    for (int index = 0; index < record->track_count; index++) {
        tracks[index] = &record->tracks[index];
    }
    qsort(tracks, (size_t)record->track_count, sizeof(const Track *), compare_trouble);
    return tracks;
}

static void write_tracks(PageWriter *page, Arena *scratch) {
    const Track **tracks = tracks_by_trouble(page->record, page->arena);
    const size_t limit = page->size + MOST_TRACK_BYTES;
    bool has_room = true;
    for (int index = 0; index < page->record->track_count; index++) {
        const int number = (int)(tracks[index] - page->record->tracks);
        if (has_room) {
            arena_reset(scratch);
            buffer_text(&page->json, index > 0 ? ",\n" : "");
            write_track(page, number, &(JsonWriter){.output = &page->json}, scratch);
            has_room = keep_within(page, limit);
        }
        page->places[number] = has_room ? page->track_count++ : -1;
        if (has_room) {
            add_counts(&page->drawn, tracks[index]);
            page->cycle_count += tracks[index]->cycle_count;
        }
    }
}

/* ---- Moments ---- */

/* Each moment brings the phrases that it is the first to use, so any start of the list is whole. */
static void write_moment(const PageWriter *page, const Moment *moment, const Choice *logged,
                         Span html, Phrasebook *book, JsonWriter *json) {
    const int known = book->phrases.count;
    Buffer code = tool_buffer();
    phrasebook_encode(book, html, &code);
    json_begin_array(json, NULL);
    write_count(json, NULL, page->places[moment->track]);
    write_count(json, NULL, moment->row);
    write_count(json, NULL, moment->line);
    write_time(json, NULL, moment->time - page->origin);
    write_time(json, NULL, moment->until - moment->time);
    write_numbers(json, NULL, moment->marks, ROW_MARK_COUNT);
    json_begin_array(json, NULL);
    for (int machine = 0; machine < page->model->machine_count; machine++) {
        write_count(json, NULL, logged[machine].node);
    }
    json_end_array(json);
    json_write_text(json, NULL, buffer_string(&code));
    for (int index = known; index < book->phrases.count; index++) {
        json_write_text(json, NULL, book->phrases.names[index]);
    }
    json_end_array(json);
    buffer_release(&code);
}

static void write_moments(PageWriter *page, Arena *scratch) {
    const Moments *moments = &page->record->moments;
    Phrasebook book = {page->arena, {.exact = true}};
    Buffer html = tool_buffer();
    int64_t lines = 0;
    for (int index = 0; index < moments->count && lines < MOST_LINES_EXPLAINED; index++) {
        const Moment *moment = moments->items[index];
        if (page->places[moment->track] < 0) {
            continue;
        }
        arena_reset(scratch);
        html.length = 0;
        const MomentContents contents =
            moment_unpack(moment, page->subject->replay->model, scratch);
        lines += moment_write_html(moment, &contents, page->subject->world, &html, scratch);
        if (html.length > MOST_MOMENT_BYTES) {
            continue;
        }
        buffer_text(&page->json, page->kept.rows > 0 ? ",\n" : "");
        write_moment(page, moment, contents.logged, (Span){html.bytes, html.length}, &book,
                     &(JsonWriter){.output = &page->json});
        if (!keep_within(page, PAGE_BYTES - CLOSING_BYTES)) {
            break;
        }
        page->kept.rows++;
        for (int mark = 0; mark < ROW_MARK_COUNT; mark++) {
            page->kept.marks[mark] += moment->marks[mark];
        }
    }
    buffer_release(&html);
}

/* The two long lists are punctuated here, since their last items may be taken back. */
static void write_data(PageWriter *page) {
    Arena scratch = tool_arena();
    JsonWriter writer = {.output = &page->json};
    page->json = tool_buffer();
    page->size = page->output->length;
    json_begin_object(&writer, NULL);
    write_time(&writer, "origin", page->origin);
    json_write_text(&writer, "command", page->subject->names.command);
    write_model(page, &writer);
    buffer_text(&page->json, ",\n\"tracks\": [\n");
    keep_within(page, SIZE_MAX);
    write_tracks(page, &scratch);
    buffer_text(&page->json, "],\n\"moments\": [\n");
    keep_within(page, SIZE_MAX);
    write_moments(page, &scratch);
    buffer_text(&page->json, "]}");
    html_data(page->output, "log", (Span){page->json.bytes, page->json.length});
    arena_release(&scratch);
    buffer_release(&page->json);
}

/* ---- What is left out ---- */

static const char *share_of(int64_t part, int64_t whole, const char *noun, Arena *arena) {
    return arena_format(arena, "%s of %s %s%s", count_text(part, arena), count_text(whole, arena),
                        noun, plural(whole));
}

static const char *describe_kept_rows(const PageWriter *page) {
    static const char *const nouns[ROW_MARK_COUNT] = {"disagreement", "close row", "bad row",
                                                      "flip"};
    const int64_t rows = page->recorded.rows + page->record->unrecorded_rows;
    if (page->kept.rows == rows) {
        return NULL;
    }
    Buffer text = tool_buffer();
    buffer_format(&text, "The page has the inputs and scores of only %s",
                  share_of(page->kept.rows, rows, "row", page->arena));
    const char *lead = ", with ";
    for (int mark = 0; mark < ROW_MARK_COUNT; mark++) {
        if (page->recorded.marks[mark] > 0) {
            BUFFER_JOIN(&text, lead,
                        share_of(page->kept.marks[mark], page->recorded.marks[mark], nouns[mark],
                                 page->arena));
            lead = ", ";
        }
    }
    buffer_text(&text, ".");
    return buffer_finish(&text, page->arena);
}

static void write_note(const PageWriter *page, const char *format, ...) PRINTF_LIKE(2, 3);

static void write_note(const PageWriter *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    html_element(page->output, "p", NULL, arena_format_list(page->arena, format, arguments));
    va_end(arguments);
}

static void write_omissions(const PageWriter *page, const char *kept_rows) {
    const ReplayRecord *record = page->record;
    Arena *arena = page->arena;
    buffer_text(page->output, "<div id=\"omissions\">");
    const size_t before = page->output->length;
    if (page->subject->part) {
        write_note(page, "Only a part of the log is drawn:%s. The summary is of all of it.",
                   label_of(page->subject->part, arena));
    } else if (page->subject->replay->rows > page->recorded.rows + record->unrecorded_rows) {
        const int64_t lost =
            page->subject->replay->rows - page->recorded.rows - record->unrecorded_rows;
        write_note(page, "Not drawn: %s bad row%s with no readable time, NPC or action.",
                   count_text(lost, arena), plural(lost));
    }
    if (kept_rows) {
        write_note(page,
                   "%s It holds up to %d rows in %d MB, and fewer of a large model: marked rows "
                   "and their neighbours first, then a sample of the rest.",
                   kept_rows, MOST_KEPT_ROWS, PAGE_MEGABYTES);
    }
    if (record->grain > 0) {
        write_note(page,
                   "Actions or marks that follow one another within %s are blended. Blended "
                   "actions are drawn pale.",
                   time_text(record->grain, arena));
    }
    if (page->track_count < record->track_count) {
        write_note(page, "Not drawn: %s, those with the least amiss. They have %s.",
                   share_of(record->track_count - page->track_count, record->track_count,
                            record->rewinds > 0 ? "run" : "NPC", arena),
                   share_of(page->recorded.marks[ROW_DISAGREES] - page->drawn.marks[ROW_DISAGREES],
                            page->recorded.marks[ROW_DISAGREES], "disagreement", arena));
    }
    if (record->unrecorded_rows > 0) {
        write_note(page, "Not drawn: %s row%s, after time had run backwards too often.",
                   count_text(record->unrecorded_rows, arena), plural(record->unrecorded_rows));
    }
    if (page->cycle_count < record->cycles_seen) {
        write_note(page, "Only %s are marked.",
                   share_of(page->cycle_count, record->cycles_seen, "cycle", arena));
    }
    if (page->output->length == before) {
        html_element(page->output, "small", NULL, "The page has every row of the log.");
    }
    buffer_text(page->output, "</div>\n");
}

/* ---- The page ---- */

static void write_header(const PageWriter *page, const char *log_name) {
    const Replay *replay = page->subject->replay;
    Mood mood =
        replay->unfinished_count + replay->never_logged.count > 0 ? MOOD_WARNING : MOOD_GOOD;
    if (replay->disagree + replay->bad > 0) {
        mood = MOOD_BAD;
    }
    buffer_text(page->output, "<header><div>");
    html_element(page->output, "h1", NULL, log_name);
    html_badge(page->output, mood, replay_headline(replay, page->arena));
    buffer_text(page->output, "<nav><a href=\"#summary\">Summary</a></nav></div></header>\n");
}

static void write_summary(const PageWriter *page) {
    buffer_text(page->output, "<section id=\"summary\"><h2>Summary</h2>");
    const size_t before = page->output->length;
    Document document = html_document(page->output);
    document.arena = page->arena;
    document_replay_summary(&document, page->subject->replay, page->subject->world);
    if (page->output->length - before > MOST_SUMMARY_BYTES) {
        page->output->length = before;
        write_note(page, "It is too long for this page. The text format has it.");
    }
    buffer_text(page->output, "</section>\n");
}

static Microseconds find_origin(const ReplayRecord *record) {
    Microseconds first = record->track_count > 0 ? record->tracks->from : 0;
    for (int index = 0; index < record->track_count; index++) {
        first = record->tracks[index].from < first ? record->tracks[index].from : first;
    }
    return first - first % SECOND;
}

const char *replay_page_write(const ReplayPage *page, Buffer *output, Arena *arena) {
    const ReplayRecord *record = page->record;
    PageWriter writer = {page,
                         record,
                         &page->replay->model->model,
                         arena,
                         output,
                         .origin = find_origin(record),
                         .places = ARENA_NEW(arena, int, record->track_count)};
    for (int index = 0; index < record->track_count; index++) {
        add_counts(&writer.recorded, &record->tracks[index]);
    }
    const char *log_name = page->names.log_name;
    html_page_begin(output, arena_format(arena, "npcwhy replay: %s", log_name), replay_style);
    write_header(&writer, log_name);
    BUFFER_JOIN(output, "<main>\n", replay_body);
    write_summary(&writer);
    write_data(&writer);
    const char *kept_rows = describe_kept_rows(&writer);
    write_omissions(&writer, kept_rows);
    buffer_text(output, "</main>\n");
    html_page_end(output, arena_format(arena, "%s%s%s", replay_log_script, replay_chart_script,
                                       replay_script));
    return kept_rows;
}
