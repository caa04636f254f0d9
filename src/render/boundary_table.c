/* The text is made from each case's JSON, so it shows just what the case file says. */
#include "render/boundary_table.h"

#include "base/json.h"
#include "render/case_table.h"
#include "render/phrases.h"
#include "scenario/case.h"
#include "scenario/expect.h"
#include "scenario/json_tree.h"

typedef struct {
    const Boundaries *boundaries;
    const Model *model;
    Arena *arena;
    Buffer text;
    Json usual;
    Json *cases; /* for each row */
} Printer;

static void separate(Buffer *text, size_t start) {
    if (text->length > start) {
        buffer_text(text, ", ");
    }
}

static void append_setting(Printer *printer, const Json *member) {
    separate(&printer->text, 0);
    BUFFER_JOIN(&printer->text, member->key, " ");
    append_plainly(&printer->text, member);
}

static const char *current_text(Printer *printer, int row) {
    const Json *current = json_member(&printer->cases[row], "current");
    if (current && current->count > 0) {
        append_members_plainly(&printer->text, current);
    } else {
        buffer_text(&printer->text, current && current->kind == JSON_STRING ? current->text : "-");
    }
    return buffer_take(&printer->text, printer->arena);
}

/* An input is shown in all the rows of a boundary if any of them changes it, even where it is at
 * its default. */
static bool varies(const Printer *printer, int row, int input) {
    const Boundaries *boundaries = printer->boundaries;
    const BoundaryRow *rows = boundaries->rows;
    const int boundary = rows[row].boundary;
    while (row > 0 && rows[row - 1].boundary == boundary) {
        row--;
    }
    bool found = false;
    for (; row < boundaries->row_count && rows[row].boundary == boundary; row++) {
        const Case *snapshot = &rows[row].snapshot;
        found |= snapshot->inputs[input] != boundaries->usual.inputs[input] ||
                 snapshot->lists[input].count > 0;
    }
    return found;
}

static bool is_setting(const Printer *printer, const Json *member) {
    static const char *const shown_elsewhere[] = {"name", "world", "current", "expect"};
    const Json *usual = json_member(&printer->usual, member->key);
    return name_index(shown_elsewhere, COUNT_OF(shown_elsewhere), span_of(member->key)) < 0 &&
           (!usual || strcmp(json_tree_text(usual, printer->arena),
                             json_tree_text(member, printer->arena)) != 0);
}

static const char *world_text(Printer *printer, int row) {
    const Json *world = json_member(&printer->cases[row], "world");
    const Json brief =
        case_to_brief_json(&printer->boundaries->rows[row].snapshot, NULL, NULL, printer->arena);
    for (int input = 0; input < world->count; input++) {
        const Json *whole = &world->items[input];
        if (varies(printer, row, input)) {
            const bool has_targets = whole->count > 0;
            append_setting(printer, has_targets
                                        ? json_member(json_member(&brief, "world"), whole->key)
                                        : whole);
        }
    }
    JSON_EACH(member, &printer->cases[row]) {
        if (is_setting(printer, member)) {
            append_setting(printer, member);
        }
    }
    return buffer_take(&printer->text, printer->arena);
}

static const char *usual_text(Printer *printer) {
    JSON_EACH(input, json_member(&printer->usual, "world")) {
        append_setting(printer, input);
    }
    JSON_EACH(member, &printer->usual) {
        if (name_is(member->key, "profile") || name_is(member->key, "params")) {
            append_setting(printer, member);
        }
    }
    const char *settings = buffer_take(&printer->text, printer->arena);
    return *settings ? arena_format(printer->arena, "Unless a row says otherwise: %s.", settings)
                     : NULL;
}

static const char *decision_text(Printer *printer, const BoundaryRow *row) {
    const Expect *expect = row->snapshot.expect;
    const Choices chosen = expect->actions.given ? expect->actions : expect->action;
    for (int index = 0; index < chosen.count; index++) {
        separate(&printer->text, 0);
        buffer_text(&printer->text,
                    choice_name(printer->model, chosen.items[index].choice, printer->arena));
    }
    if (expect->reason >= 0) {
        BUFFER_JOIN(&printer->text, " (", npcwhy_reason_name((npcwhy_reason)expect->reason), ")");
    }
    if (row->in_float || row->in_double) {
        BUFFER_JOIN(&printer->text, " !", row->in_float ? "f" : "", row->in_double ? "d" : "");
    }
    return buffer_take(&printer->text, printer->arena);
}

static int count_marked(const Boundaries *boundaries) {
    int count = 0;
    for (int index = 0; index < boundaries->row_count; index++) {
        count += boundaries->rows[index].in_float || boundaries->rows[index].in_double;
    }
    return count;
}

static Table rows_table(Printer *printer) {
    Table table = TABLE_MAKE(printer->arena, "Case", "Current", "Decision", "World");
    table.fits_page = true;
    for (int index = 0; index < printer->boundaries->row_count; index++) {
        const BoundaryRow *row = &printer->boundaries->rows[index];
        if (row->state < 0) {
            table_add(&table, COLOUR_NONE, row->snapshot.name);
            table_add(&table, COLOUR_NONE, current_text(printer, index));
            table_add(&table, row->in_float || row->in_double ? COLOUR_YELLOW : COLOUR_NONE,
                      decision_text(printer, row));
            table_add(&table, COLOUR_NONE, world_text(printer, index));
        }
    }
    return table;
}

/* The cells of one state follow one another, by event. */
static Table states_table(const Printer *printer) {
    const Boundaries *boundaries = printer->boundaries;
    const Names *events = &printer->model->event_names;
    Table table = table_make(printer->arena, NULL, 1 + events->count);
    table.fits_page = true;
    table_add(&table, COLOUR_NONE, "State");
    for (int event = 0; event < events->count; event++) {
        table_add(&table, COLOUR_NONE, events->names[event]);
    }
    const BoundaryRow *end = boundaries->rows + boundaries->row_count;
    for (const BoundaryRow *row = boundaries->rows; row < end;) {
        const int state = row->state;
        if (state < 0) {
            row++;
            continue;
        }
        table_add(&table, COLOUR_NONE, printer->model->nodes[state].name);
        for (int event = 0; event < events->count; event++) {
            const bool known = row < end && row->state == state && row->event == event;
            const char *outcome = known ? row->outcome : "";
            table_add(&table, outcome ? COLOUR_NONE : COLOUR_DIM, outcome ? outcome : "stays");
            row += known;
        }
    }
    return table;
}

BoundaryTables boundary_tables(const Boundaries *boundaries, Arena *arena) {
    Printer printer = {boundaries,
                       &boundaries->usual.model->model,
                       arena,
                       tool_buffer(),
                       case_to_json(&boundaries->usual, NULL, arena),
                       ARENA_NEW(arena, Json, boundaries->row_count)};
    for (int index = 0; index < boundaries->row_count; index++) {
        printer.cases[index] = case_to_json(&boundaries->rows[index].snapshot, NULL, arena);
    }
    BoundaryTables tables = {.unreached = TABLE_MAKE(arena, "Not reached", "Why")};
    tables.unreached.fits_page = true;
    tables.usual = usual_text(&printer);
    tables.rows = rows_table(&printer);
    tables.states = states_table(&printer);
    if (count_marked(boundaries) > 0) {
        tables.legend = "Plain float (!f) or double (!d) code, with no tolerance, decides the "
                        "marked rows differently.";
    }
    for (int index = 0; index < boundaries->unreached_count; index++) {
        const Unreached *unreached = &boundaries->unreached[index];
        TABLE_ROW(&tables.unreached, COLOUR_NONE, unreached->name, unreached->why);
    }
    buffer_release(&printer.text);
    return tables;
}

typedef struct {
    const Boundaries *boundaries;
    const char *model_path;
} BoundaryReport;

static void add_by_node(Document *document, const Boundaries *boundaries) {
    const Model *model = &boundaries->usual.model->model;
    for (int node = ROOT; node < model->node_count; node++) {
        const Boundaries own = boundaries_of_node(boundaries, node, document->arena);
        const BoundaryTables tables = boundary_tables(&own, document->arena);
        if (table_row_count(&tables.rows) + own.unreached_count > 0) {
            document_text(document, BLOCK_SUBHEADING, COLOUR_NONE,
                          node == ROOT ? "The model as a whole"
                                       : choice_name(model, (Choice){node, NULL}, document->arena));
            document_table(document, &tables.rows);
            document_table(document, &tables.unreached);
        }
    }
}

static void build_document(const void *result, Document *document) {
    const Boundaries *boundaries = ((const BoundaryReport *)result)->boundaries;
    const BoundaryTables tables = boundary_tables(boundaries, document->arena);
    document_heading(document, boundaries->usual.model->model.name,
                     arena_format(document->arena, "%d boundary case%s", boundaries->row_count,
                                  plural(boundaries->row_count)));
    document_shortfall(document, boundaries->shortfall);
    document_text(document, BLOCK_LONG_PARAGRAPH, COLOUR_NONE, tables.usual);
    document_table(document, &tables.states);
    if (table_row_count(&tables.rows) > SCREENFUL) {
        document_paragraph(document, COLOUR_NONE, tables.legend);
        add_by_node(document, boundaries);
        document_paragraph(document, COLOUR_DIM,
                           "To see one action's boundaries, or one input's, add --filter NAME.");
    } else {
        document_table(document, &tables.rows);
        document_paragraph(document, COLOUR_NONE, tables.legend);
        document_table(document, &tables.unreached);
    }
    document_list(document, "Bound", boundaries->bounds);
}

static void write_csv(const void *result, const Output *output) {
    const BoundaryReport *report = result;
    const Table table =
        boundary_cases_table(report->boundaries, report->model_path, WORLD_BRIEF, output->arena);
    csv_write_table(&table, output->text);
}

void render_boundaries(const Boundaries *boundaries, const char *model_path, const Output *output) {
    static const Renderer renderer = {.document = build_document, .csv = write_csv};
    render(&renderer, &(BoundaryReport){boundaries, model_path}, output);
}
