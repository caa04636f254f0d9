/* Decides the cells of a map: by ranges where a whole block is alike, and otherwise in columns. */
#ifndef ANALYZE_SWEEP_MAP_CELLS_H
#define ANALYZE_SWEEP_MAP_CELLS_H

#include "analyze/sweep/map.h"
#include "program/columns.h"

typedef struct CellDecider CellDecider;

CellDecider *cell_decider_create(Trial *trial, const Axis *x, const Axis *y);

/* True if all of the block is shown to be this one cell. */
bool cells_alike(CellDecider *decider, Block block, MapCell *cell);
/* A block of at most COLUMN_LANES cells, row after row. */
void cells_decide(CellDecider *decider, Block block, MapCell *cells);

#endif
