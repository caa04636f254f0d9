/* Runs a job again and again, with each of its allocations failing in turn. */
#ifndef SUPPORT_SCARCE_MEMORY_H
#define SUPPORT_SCARCE_MEMORY_H

#include "npcwhy.h"

#include <stdbool.h>

/* Gives false if it ran out of memory. */
typedef bool MemoryJob(npcwhy_allocator allocator, const void *context);

/* Fails the test if the job leaks, or does not notice a failure. Gives the number of runs. */
int run_with_scarce_memory(MemoryJob *job, const void *context);

#endif
