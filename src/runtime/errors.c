/* The list of errors that the public API hands out. */
#include "runtime/runtime.h"

npcwhy_errors *errors_create(npcwhy_allocator allocator) {
    npcwhy_errors *errors = arena_create_owner(allocator, sizeof *errors);
    if (errors) {
        errors->diagnostics.arena = &errors->arena;
    }
    return errors;
}

npcwhy_result errors_hand_over(npcwhy_errors *errors, npcwhy_result refusal, npcwhy_errors **out) {
    Buffer text = buffer_make(errors->arena.allocator);
    if (!errors->arena.failed) {
        diagnostics_write(&errors->diagnostics, &text);
        errors->text = buffer_take(&text, &errors->arena);
    }
    buffer_release(&text);
    const bool refused = errors->diagnostics.count > 0 && !errors->arena.failed;
    if (refused && out) {
        *out = errors;
    } else {
        npcwhy_errors_free(errors);
    }
    return refused ? refusal : NPCWHY_NO_MEMORY;
}

int32_t npcwhy_errors_count(const npcwhy_errors *errors) {
    return errors ? errors->diagnostics.kept : 0;
}

const npcwhy_error *npcwhy_errors_get(const npcwhy_errors *errors, int32_t index) {
    return index >= 0 && index < npcwhy_errors_count(errors)
               ? &errors->diagnostics.entries[index].error
               : NULL;
}

const char *npcwhy_errors_file(const npcwhy_errors *errors, int32_t index) {
    return npcwhy_errors_get(errors, index) ? errors->diagnostics.entries[index].file : NULL;
}

const char *npcwhy_errors_text(const npcwhy_errors *errors) {
    return errors ? errors->text : "";
}

void npcwhy_errors_free(npcwhy_errors *errors) {
    if (errors) {
        arena_release(&errors->arena);
    }
}

void text_copy_out(Span text, char *output, size_t capacity, size_t *length) {
    if (output && capacity > 0) {
        const size_t kept = text.length < capacity ? text.length : capacity - 1;
        memcpy(output, text.start, kept);
        output[kept] = '\0';
    }
    if (length) {
        *length = text.length;
    }
}

npcwhy_result text_hand_over(Buffer *text, char *output, size_t capacity, size_t *length) {
    const bool failed = text->failed;
    text_copy_out(failed ? span_of("") : (Span){buffer_string(text), text->length}, output,
                  capacity, length);
    buffer_release(text);
    return failed ? NPCWHY_NO_MEMORY : NPCWHY_OK;
}
