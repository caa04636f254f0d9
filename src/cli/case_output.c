/* When -o names a case file that is there already. No command writes over a person's cases. */
#include "cli/files.h"
#include "platform/path.h"
#include "scenario/project.h"

enum { MOST_NAMED = 10, MOST_ERRORS_SHOWN = 3 };

static bool output_has_content(const Invocation *invocation) {
    return invocation->output_path && path_has_content(invocation->output_path);
}

static void refuse_to_replace(Invocation *invocation, const char *kind) {
    invocation_refuse(invocation,
                      "-o would replace the %s %s; choose another name, or delete it first", kind,
                      invocation->output_path);
}

/* False after refusing. */
static bool protect_model(Invocation *invocation) {
    const bool is_model = output_has_content(invocation) && is_model_file(invocation->output_path);
    if (is_model) {
        refuse_to_replace(invocation, "model");
    }
    return !is_model;
}

void case_output_protect(Invocation *invocation) {
    const char *path = invocation->output_path;
    if (!output_has_content(invocation) || !protect_model(invocation) || !is_case_path(path)) {
        return;
    }
    Arena arena = tool_arena();
    const Source *source = file_read(path, &arena, &(Diagnostics){.arena = &arena});
    /* A model on standard input can be read only once. */
    const char *model = invocation->overrides.model;
    model = model && strcmp(model, "-") != 0 ? model : NULL;
    if (source && case_file_is_plausible(source, model)) {
        refuse_to_replace(invocation, "case file");
    }
    arena_release(&arena);
}

static void notice_kept(Invocation *invocation, const Merge *merge) {
    const char *path = invocation->output_path;
    const int count = merge->kept.count;
    if (count > 0) {
        invocation_notice(invocation, "kept %d case%s in %s that may be someone's work:", count,
                          plural(count), path);
    }
    for (int index = 0; index < count && index < MOST_NAMED; index++) {
        invocation_notice(invocation, "  %s", merge->kept.items[index]);
    }
    if (count > MOST_NAMED) {
        invocation_notice(invocation, "  and %d more", count - MOST_NAMED);
    }
    if (merge->kind == MERGE_BOUNDARIES && merge->kept_marked > 0) {
        invocation_notice(invocation, "a generated row that is kept no longer follows the model: "
                                      "if it fails, edit or delete it");
    }
    if (merge->remarks > 0) {
        invocation_notice(invocation, "kept the notes on %d generated case%s", merge->remarks,
                          plural(merge->remarks));
    }
}

/* What was kept may not fit the model any more. */
static void notice_misfits(Invocation *invocation) {
    Buffer *output = invocation->output.text;
    const Source source = {invocation->output_path, {buffer_string(output), output->length}};
    Diagnostics faults = {.arena = invocation->arena};
    Models models = models_make();
    CheckedCases cases;
    checked_cases_open(&cases, &source, NULL, &models, &faults);
    checked_cases_close(&cases);
    models_release(&models);
    if (faults.count > 0) {
        invocation_notice(invocation, "what was kept has %d error%s, to mend before test can run:",
                          faults.count, plural(faults.count));
    }
    for (int index = 0; index < faults.kept && index < MOST_ERRORS_SHOWN; index++) {
        const char *text = faults.entries[index].text;
        invocation_notice(invocation, "  %.*s", (int)strcspn(text, "\n"), text);
    }
}

static void save_old_file(Invocation *invocation, const Merge *merge) {
    const char *copy = arena_format(invocation->arena, "%s.old", invocation->output_path);
    for (int number = 2; path_exists(copy); number++) {
        copy = arena_format(invocation->arena, "%s.old%d", invocation->output_path, number);
    }
    if (file_write(copy, merge->old->text, invocation->diagnostics)) {
        invocation_notice(invocation,
                          "replaced %d case%s that an earlier version seems to have generated; if "
                          "you had edited any, they are in %s",
                          merge->guessed, plural(merge->guessed), copy);
    }
}

bool case_output_merge(Invocation *invocation, const Boundaries *boundaries, const Model *model,
                       const Json *json) {
    const FormatKind format = invocation->output.format->kind;
    if (format != FORMAT_JSON && format != FORMAT_CSV) {
        case_output_protect(invocation);
        return true;
    }
    if (!protect_model(invocation)) {
        return true;
    }
    Arena *arena = invocation->arena;
    const Source fresh = {"", span_of(buffer_take(invocation->output.text, arena))};
    Merge merge = {boundaries ? MERGE_BOUNDARIES : MERGE_REPLAY,
                   boundaries,
                   model,
                   .output = invocation->output.text,
                   .arena = arena,
                   .diagnostics = invocation->diagnostics};
    if (output_has_content(invocation)) {
        merge.old = file_read(invocation->output_path, arena, invocation->diagnostics);
    }
    if (merge.old && span_trim(span_skip_byte_order_mark(merge.old->text)).length == 0) {
        merge.old = NULL;
    }
    if (invocation->diagnostics->count > 0 ||
        !(format == FORMAT_CSV ? merge_csv(&merge, &fresh) : merge_json(&merge, json))) {
        invocation_refuse(invocation,
                          "%s may hold cases of your own, so it is left as it is; mend it, or "
                          "delete it first",
                          invocation->output_path ? invocation->output_path : "the output");
        return true;
    }
    notice_kept(invocation, &merge);
    if (merge.guessed > 0) {
        save_old_file(invocation, &merge);
    }
    if (merge.kept.count + merge.remarks > 0) {
        notice_misfits(invocation);
    }
    return !merge.has_own_note;
}
