#include "support/scarce_memory.h"

#include "support/testing.h"

typedef struct {
    int requests, failing_request, live;
} Ledger;

static void *allocate(void *context, size_t size) {
    Ledger *ledger = context;
    if (ledger->requests++ == ledger->failing_request) {
        return NULL;
    }
    ledger->live++;
    return malloc(size);
}

static void release(void *context, void *memory) {
    ((Ledger *)context)->live--;
    free(memory);
}

int run_with_scarce_memory(MemoryJob *job, const void *context) {
    for (int failing = 0;; failing++) {
        Ledger ledger = {.failing_request = failing};
        const bool finished = job((npcwhy_allocator){allocate, release, &ledger}, context);
        const bool starved = ledger.requests > failing;
        require(ledger.live == 0, "%d blocks leak when allocation %d fails", ledger.live, failing);
        require(finished != starved, "allocation %d of %d fails, and the job gives %d", failing,
                ledger.requests, finished);
        if (finished) {
            return failing + 1;
        }
    }
}
