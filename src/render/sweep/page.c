#include "render/sweep/parts.h"

#include "render/crop.h"
#include "render/escape.h"

enum { FLUSH_BYTES = 1 << 16, LONGEST_LABEL = 28 };

const char *const pass_names[PASS_COUNT] = {"rising", "falling"};

void page_paragraph(const SweepPage *page, Colour colour, const char *text) {
    buffer_character(page->output, '\n');
    render_line(page->output, page->style, colour, text);
}

void page_table(const SweepPage *page, const Table *table) {
    buffer_character(page->output, '\n');
    table_write(table, page->style, page->output);
}

bool page_end_row(const SweepPage *page) {
    buffer_character(page->output, '\n');
    return !page->flush || page->output->length < FLUSH_BYTES || page->flush(page->context);
}

/* No name can close the fence: each is indented by four spaces, or has more after it. */
void page_begin_picture(const SweepPage *page) {
    buffer_text(page->output, page->style.format == FORMAT_MARKDOWN ? "\n```text\n" : "\n");
}

void page_end_picture(const SweepPage *page) {
    buffer_text(page->output, page->style.format == FORMAT_MARKDOWN ? "```\n" : "");
}

static Buffer visible_text(const char *text) {
    Buffer visible = tool_buffer();
    text_append_visible(&visible, span_of(text));
    return visible;
}

size_t label_width(const char *text) {
    Buffer visible = visible_text(text);
    const size_t width = text_width(span_of(buffer_string(&visible)));
    buffer_release(&visible);
    return width < LONGEST_LABEL ? width : LONGEST_LABEL;
}

void page_label(const SweepPage *page, const char *text, size_t width) {
    Buffer visible = visible_text(text);
    const Span whole = span_of(buffer_string(&visible));
    const bool is_cut = text_width(whole) > width;
    const Span kept = is_cut ? text_within_width(whole, width - 1) : whole;
    buffer_repeat(page->output, ' ', width - text_width(kept) - is_cut);
    buffer_append(page->output, kept.start, kept.length);
    buffer_text(page->output, is_cut ? "…" : "");
    buffer_release(&visible);
}

const char *describe_current(const Case *subject, Arena *arena) {
    const npcwhy_model *model = subject->model;
    Buffer text = tool_buffer();
    for (int machine = 0; machine < model->model.machine_count; machine++) {
        const char *target = subject->state->targets[machine].text;
        const Choice current = {npcwhy_state_action(subject->state, machine),
                                *target ? target : NULL};
        const double status = subject->state->values[model->layout.machines[machine].status];
        if (current.node >= 0) {
            BUFFER_JOIN(&text, text.length > 0 ? " + " : "",
                        choice_name(&model->model, current, arena),
                        status == NPCWHY_RUNNING ? ""
                        : status == NPCWHY_DONE  ? " (done)"
                                                 : " (failed)");
        }
    }
    const char *result = text.length > 0 ? buffer_take(&text, arena) : "no action";
    buffer_release(&text);
    return result;
}

const char *describe_axis(const Axis *axis, Arena *arena) {
    const char *range =
        arena_format(arena, "%s from %s to %s", axis->name, axis_text(axis, axis->low, arena),
                     axis_text(axis, axis->high, arena));
    return axis_has_words(axis)
               ? range
               : arena_format(arena, "%s by %s", range, number_shortest(axis->step).text);
}

const char *axis_title(const Axis *axis, Arena *arena) {
    return axis->unit ? arena_format(arena, "%s (%s)", axis->name, axis->unit) : axis->name;
}

Scale axis_scale(const Axis *axis, Arena *arena) {
    Scale scale = {axis->low, axis->high, axis_title(axis, arena), .whole = axis->places == 0};
    if (axis_has_words(axis)) {
        const char **words = ARENA_NEW(arena, const char *, axis->high + 1);
        for (int word = 0; word <= (int)axis->high; word++) {
            words[word] = axis_text(axis, word, arena);
        }
        scale.words = words;
        scale.low -= 0.5;
        scale.high += 0.5;
    }
    return scale;
}

JsonWriter page_begin_json(const SweepPage *page, const Case *subject) {
    JsonWriter writer = {.output = page->output};
    json_begin_object(&writer, NULL);
    json_write_text(&writer, "name", subject->name);
    return writer;
}

void page_end_json(JsonWriter *writer) {
    json_end_object(writer);
    buffer_character(writer->output, '\n');
}

void axis_write_range(const Axis *axis, JsonWriter *writer, const char *key) {
    json_begin_object(writer, key);
    json_write_text(writer, "name", axis->name);
    axis_write_json(axis, axis->low, writer, "low");
    axis_write_json(axis, axis->high, writer, "high");
    json_write_exact(writer, "step", axis->step);
    json_write_exact(writer, "count", axis->count);
    json_end_object(writer);
}

void axis_write_csv(const Axis *axis, double value, Buffer *output) {
    const Input *type = axis->variable.type;
    if (!type) {
        buffer_text(output, number_shortest(value).text);
    } else if (type->type == TYPE_WORD) {
        escape_csv(output, type->words.names[(int)value]);
    } else {
        input_append_value(type, value, output);
    }
}
