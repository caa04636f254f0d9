/* strtod, printf and cJSON follow the thread's locale, which belongs to the host game. */
#ifndef BASE_LOCALE_H
#define BASE_LOCALE_H

#include <locale.h>

/* Switches this thread to the C locale, and gives what locale_leave needs to switch back. */
static inline locale_t locale_enter(void) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

static inline void locale_leave(locale_t previous) {
    if (previous) {
        freelocale(uselocale(previous));
    }
}

#endif
