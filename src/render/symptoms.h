/* The faults that only show over time, in words: for simulations and for logs. */
#ifndef RENDER_SYMPTOMS_H
#define RENDER_SYMPTOMS_H

#include "render/phrases.h"
#include "scenario/simulation.h"

/* `8.2 s`. */
const char *cycle_period_text(const Cycle *cycle, Arena *arena);
/* `chase, rest`. */
const char *cycle_actions_text(const Cycle *cycle, const Model *model, Arena *arena);
/* The members `actions`, `seconds` and `times`. */
void cycle_write_json(const Cycle *cycle, const Model *model, JsonWriter *writer);

/* `heal starts 15 times and never finishes`. */
const char *attempts_text(const Attempts *attempts, const Model *model, Arena *arena);
/* Sentences on what cuts it short, at its `moment`. It uses the world. */
const char *attempts_cause_text(const Attempts *attempts, npcwhy_world *world, Arena *arena);

/* A few words on each fault, for a heading; or NULL. */
const char *symptoms_fault_text(const SimulationResult *result, const Symptoms *symptoms,
                                Arena *arena);
/* Each symptom with its cause, the faults first. These two use the world. */
void document_symptoms(Document *document, const SimulationResult *result, const Symptoms *symptoms,
                       npcwhy_world *world);
/* The members `cycles`, `stuck`, `neverDone` and `faults`. */
void symptoms_write_json(const SimulationResult *result, const Symptoms *symptoms,
                         npcwhy_world *world, JsonWriter *writer, Arena *arena);

/* A stretch of a run to be pointed out in its picture. */
typedef struct {
    const char *label;
    Microseconds from, to;
    bool is_fault;
} RunMark;

typedef struct {
    RunMark *items;
    int count;
} RunMarks;

RunMarks symptoms_marks(const SimulationResult *result, const Symptoms *symptoms, Arena *arena);

#endif
