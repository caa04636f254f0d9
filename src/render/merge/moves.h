/* How a table of boundaries differs from the one that it replaces. */
#ifndef RENDER_MERGE_MOVES_H
#define RENDER_MERGE_MOVES_H

#include "render/merge/merge.h"

typedef enum {
    MOVE_MOVED,
    MOVE_DECIDES_OTHERWISE,
    MOVE_APPEARED,
    MOVE_WENT,
    MOVE_NEW_EXAMPLE, /* it is where it was, but something else now decides in the old world */
    MOVE_KIND_COUNT,
} MoveKind;

typedef struct {
    Sentences lines[MOVE_KIND_COUNT]; /* one for each boundary */
    int unchanged;
} Moves;

Moves moves_find(EarlierTable earlier, const Boundaries *boundaries, Arena *arena);
/* A line that counts them, and then one for each; in brief, for the first few of each kind. */
Sentences moves_describe(const Moves *moves, bool is_brief, Arena *arena);

#endif
