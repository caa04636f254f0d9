/* A list of texts for people: notes, bounds or names. */
#ifndef ANALYZE_SENTENCES_H
#define ANALYZE_SENTENCES_H

#include "scenario/memory.h"

#include <string.h>

typedef struct {
    const char **items;
    int count;
} Sentences;

static inline void sentences_add(Sentences *sentences, const char *sentence, Arena *arena) {
    *TOOL_PUSH(arena, sentences->items, sentences->count) = sentence;
}

static inline void sentences_add_once(Sentences *sentences, const char *sentence, Arena *arena) {
    for (int index = 0; index < sentences->count; index++) {
        if (strcmp(sentences->items[index], sentence) == 0) {
            return;
        }
    }
    sentences_add(sentences, sentence, arena);
}

#endif
