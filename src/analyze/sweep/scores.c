#include "analyze/sweep/scores.h"

enum { FEW_TARGETS = 8 };

static void add_track(ScoreTracks *tracks, const Case *subject, int node, int row, Arena *arena) {
    const Model *model = &subject->model->model;
    const char *id = row < 0 ? NULL : subject->lists[model->nodes[node].targets].ids[row];
    *TOOL_PUSH(arena, tracks->items, tracks->count) =
        (ScoreTrack){choice_name(model, (Choice){node, id}, arena), node, row};
}

ScoreTracks score_tracks(const Passes *passes, Arena *arena) {
    const Case *subject = passes->subject;
    const Model *model = &subject->model->model;
    const Variable swept = passes->axis.variable;
    ScoreTracks tracks = {0};
    for (int node = ROOT + 1; node < model->node_count; node++) {
        if (!node_is_scored(model, node)) {
            continue;
        }
        const int list = model->nodes[node].targets;
        if (list >= 0 && subject->lists[list].count <= FEW_TARGETS) {
            for (int row = 0; row < subject->lists[list].count; row++) {
                add_track(&tracks, subject, node, row, arena);
            }
            continue;
        }
        add_track(&tracks, subject, node, -1, arena);
        if (swept.kind == VARIABLE_FIELD && swept.index == list) {
            add_track(&tracks, subject, node, swept.row, arena);
        }
    }
    return tracks;
}

double score_track_read(const ScoreTrack *track, Trial *trial) {
    const npcwhy_model *model = trial->subject.model;
    const NodeRecord *record = &model->record.nodes[track->node];
    const double *frame = trial->world->frame;
    if (frame[record->reached] == 0) {
        return NAN;
    }
    if (track->row < 0) {
        return frame[record->available] != 0 ? frame[record->score] : NAN;
    }
    shortlist_probe(trial->world, record->probe.scope, track->row, model->probes[track->node]);
    return frame[record->probe.candidate] != 0 ? frame[record->probe.score] : NAN;
}
