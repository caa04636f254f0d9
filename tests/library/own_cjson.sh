# A game's own copy of cJSON is never called, however the game holds it and links the library.
. tests/support/harness.sh
build=$(dirname "$NPCWHY")

echo '#include <stdlib.h>' >own.c
nm --dynamic --defined-only "$(cc -print-file-name=libcjson.so)" |
    awk '$3 ~ /^cJSON_/ { print "void " $3 "(void) { abort(); }" }' >>own.c
check "the copy has every function" grep -q cJSON_ParseWithLengthOpts own.c
cat >game.c <<'END'
#include <npcwhy.h>
#include <stdio.h>
int main(void) {
    static char text[1 << 16];
    npcwhy_model *model = NULL;
    npcwhy_model_load(text, fread(text, 1, sizeof text, stdin), NULL, &model, NULL);
    return !model || npcwhy_find_node(model, "repair") == NPCWHY_NONE;
}
END
run 0 cc -shared -fPIC own.c -o libown.so
for own in '-rdynamic own.c' '-Wl,--no-as-needed ./libown.so'; do
    for library in "$build/libnpcwhy.so" "$build/libnpcwhy.a -lcjson -lm -ldl -pthread"; do
        run 0 cc -I"$TOP/include" game.c $own $library -o game
        run 0 env LD_LIBRARY_PATH="$build" ./game <"$TOP/cases/robot/model.json"
    done
done
