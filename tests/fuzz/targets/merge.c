/* Generated cases, written over any text: either it is refused, or what was kept is kept again. */
#include "render/merge/merge.h"
#include "fuzz/fuzz.h"

static bool merge_over(Fuzz *fuzz, const Model *model, Source *old, int *kept) {
    static const char csv[] = "name,current,expect,note\na is done,a,b,\nb is done,b,a,\n";
    static const char json[] =
        "{\"model\": \"model.json\", \"cases\": [{\"name\": \"a is done\"}]}";
    const bool is_csv = strcmp(old->name, "file.csv") == 0;
    const Source fresh = {"", span_of(is_csv ? csv : json)};
    Merge merge = {MERGE_BOUNDARIES,
                   NULL,
                   model,
                   old,
                   fuzz->output,
                   fuzz->arena,
                   .diagnostics = fuzz->diagnostics};
    const bool merged =
        is_csv
            ? merge_csv(&merge, &fresh)
            : merge_json(&merge, json_parse(&fresh, JSON_STRICT, fuzz->arena, fuzz->diagnostics));
    fuzz_require(merged == (fuzz->diagnostics->count == 0), "it merges, or has errors");
    old->text = span_of(buffer_take(fuzz->output, fuzz->arena));
    *kept = merge.kept.count;
    return merged;
}

void fuzz_one(Fuzz *fuzz) {
    const npcwhy_model *model = fuzz_take_model(fuzz);
    if (!model) {
        return;
    }
    Source file = {
        "file",
        {arena_copy_text(fuzz->arena, fuzz->text.start, fuzz->text.length), fuzz->text.length}};
    file.name = case_file_is_csv(&file) ? "file.csv" : "file.json";
    int kept = 0;
    int again = 0;
    if (merge_over(fuzz, &model->model, &file, &kept)) {
        fuzz_require(merge_over(fuzz, &model->model, &file, &again), "the result can be read");
        fuzz_require(kept == 0 || again > 0, "what was kept is kept again");
    }
}
