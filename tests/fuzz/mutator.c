/* Nearly every change of bytes breaks the syntax, and so tests only the first reader. Most changes
 * here put one word of the input, or an awkward number, in the place of another word. */
#include "base/random.h"
#include "base/text.h"

#include <ctype.h>

enum { LONGEST_WORD = 64, ONE_PLAIN_CHANGE_IN = 4 };

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '.';
}

/* The word at or after `start`, which may be empty. */
static Span word_near(Span text, size_t start) {
    while (start < text.length && !is_in_word(text.start[start])) {
        start++;
    }
    size_t end = start;
    while (end < text.length && is_in_word(text.start[end])) {
        end++;
    }
    while (start > 0 && is_in_word(text.start[start - 1])) {
        start--;
    }
    return (Span){text.start + start, end - start};
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
    static const char *const numbers[] = {"0", "-1", "1", "1e-9", "1e9", "3e9", "1e308", "-1e308"};
    Random random = {seed};
    if (length == 0 || random_next(&random) % ONE_PLAIN_CHANGE_IN == 0) {
        return LLVMFuzzerMutate(bytes, length, capacity);
    }
    const Span text = {(const char *)bytes, length};
    const Span old = word_near(text, random_next(&random) % length);
    const Span new = old.length > 0 && isdigit((unsigned char)old.start[0])
                         ? span_of(numbers[random_next(&random) % COUNT_OF(numbers)])
                         : word_near(text, random_next(&random) % length);
    if (new.length > LONGEST_WORD || length - old.length + new.length > capacity) {
        return LLVMFuzzerMutate(bytes, length, capacity);
    }
    char word[LONGEST_WORD];
    const size_t start = (size_t)(old.start - text.start);
    memcpy(word, new.start, new.length);
    memmove(bytes + start + new.length, bytes + start + old.length, length - start - old.length);
    memcpy(bytes + start, word, new.length);
    return length - old.length + new.length;
}
