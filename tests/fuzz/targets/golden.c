/* A golden's sections, written out again, read back the same. */
#include "cli/golden.h"
#include "fuzz/fuzz.h"
#include "render/line_diff.h"
#include "scenario/lines.h"

void fuzz_one(Fuzz *fuzz) {
    const Span text = {arena_copy_text(fuzz->arena, fuzz->text.start, fuzz->text.length),
                       fuzz->text.length};
    const Golden golden = golden_parse(text, fuzz->arena);
    Pieces pieces = golden_begin(fuzz->arena);
    for (int index = 0; index < golden.count; index++) {
        const Span section = golden.sections[index];
        const Span heading = section_heading(section);
        fuzz_require(heading_name_length(heading, heading.length) <= heading.length,
                     "a name is part of its heading");
        const LineDiff diff = line_diff(golden.sections[0], section, fuzz->arena);
        line_diff_write(&diff, diff.count, (Style){0}, fuzz->output);
        golden_add_section(&pieces, section, fuzz->arena);
    }
    const Golden again = golden_parse(pieces_join(pieces, fuzz->arena), fuzz->arena);
    fuzz_require(!again.fault && again.count == golden.count, "it has as many sections");
    for (int index = 0; index < golden.count; index++) {
        fuzz_require(span_equals(again.sections[index], golden.sections[index]), "each is equal");
    }
}
