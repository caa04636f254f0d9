/* The little that the library asks of the operating system. platform/posix/library and
 * platform/windows/library each supply it. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

/* Locks for the whole process, for short work. One does not nest. */
typedef enum { LOCK_CJSON, LOCK_TOOL, LOCK_TEMPORARIES, LOCK_COUNT } Lock;

void lock_take(Lock lock);
void lock_release(Lock lock);

typedef void AnyFunction(void);

/* The function of that name in the cJSON that npcwhy was built with. `linked` is the one that the
 * linker found, which on some systems is a game's own if the game has a copy of cJSON. */
AnyFunction *own_cjson_function(const char *name, AnyFunction *linked);

#endif
