#include "fuzz/fuzz.h"

void fuzz_one(Fuzz *fuzz) {
    fuzz_model(fuzz, fuzz->text);
}
