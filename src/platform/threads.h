/* Work on several cores at once. */
#ifndef PLATFORM_THREADS_H
#define PLATFORM_THREADS_H

enum { MOST_THREADS = 16 };

/* One for each core, or as many as NPCWHY_THREADS says. From 1 to MOST_THREADS. */
int threads_count(void);

/* Calls `work` on up to `count` threads, numbered from 0, and waits for them all. Thread 0 is the
 * caller's. The system may refuse any other, so each call must be able to do all of the work. */
void threads_run(int count, void (*work)(void *context, int thread), void *context);

/* One lock, for the little that threads share. It does not nest. */
void threads_lock(void);
void threads_unlock(void);

#endif
