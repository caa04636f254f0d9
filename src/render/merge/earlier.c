/* What `boundaries` wrote into a file the last time. The marks say which rows those are, and the
 * reader of cases says what they mean under today's model. */
#include "render/merge/rows.h"

#include "scenario/renames.h"

EarlierTable earlier_table_read(const Source *file, const Case *base, const char *model_path,
                                Models *models, Arena *arena) {
    const Model *model = &base->model->model;
    const Merge merge = {MERGE_BOUNDARIES, .model = model, .old = file, .arena = arena,
                         .diagnostics = &(Diagnostics){.arena = arena}};
    const MergeRows rows =
        case_file_is_csv(file) ? csv_old_rows(&merge, model_path) : json_old_rows(&merge);
    const Cases cases =
        case_file_salvage(file, &(Overrides){.model = model->source.name}, models, arena);
    const Renames renames = renames_list(model, arena);
    EarlierTable table = {0};
    for (int index = 0, next = 0; index < rows.count; index++) {
        MergeRow *row = &rows.items[index];
        while (next < cases.count && cases.items[next].place.offset < row->offset) {
            next++;
        }
        const bool fits = next < cases.count && cases.items[next].place.offset == row->offset &&
                          cases.items[next].model == base->model;
        if (row_fits_mark(&merge, row)) {
            *TOOL_PUSH(arena, table.rows, table.count) = (EarlierRow){
                renames_update_text(&renames, row->name, arena), fits ? &cases.items[next] : NULL};
        }
    }
    return table;
}

Cases earlier_table_cases(EarlierTable table, Arena *arena) {
    Cases cases = {0};
    for (int index = 0; index < table.count; index++) {
        if (table.rows[index].snapshot) {
            Case *snapshot = TOOL_PUSH(arena, cases.items, cases.count);
            *snapshot = *table.rows[index].snapshot;
            snapshot->name = table.rows[index].name;
        }
    }
    return cases;
}
