/* A model as one source file, which decides as the library does. src/README.md has the steps. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "platform/memory.h"
#include "runtime/runtime.h"

/* Every exported file says this, by which a later export knows that it may replace the file. */
#define EXPORT_MARK "Written by npcwhy export, which replaces any edit to this file."

typedef enum {
    EXPORT_SHAPE_BEST,     /* whichever of the next two suits the model */
    EXPORT_SHAPE_WHOLE,    /* one program, which asks what is running as it goes */
    EXPORT_SHAPE_VARIANTS, /* a program for each current action: quicker, and longer */
    /* For a page, in "mjs" only. One program, in a plain script and not a module, whose Brain can
     * also `preview` and `inspect` a decision. */
    EXPORT_SHAPE_INSPECTED,
} ExportShape;

typedef struct {
    const char *format; /* "cs", "gd", "mjs", "lua" or "h" */
    const char *name;   /* that types and functions are named after; NULL for the model's */
    ExportShape shape;
} ExportOptions;

/* Appends the file. False after reporting that the model cannot be exported. */
bool export_model(const npcwhy_model *model, const ExportOptions *options, Buffer *output,
                  Diagnostics *diagnostics);

#endif
