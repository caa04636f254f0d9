# The zip: what it holds, what it needs, and a game that is built on it, or from source with CMake.
. tests/support/harness.sh
unset MAKEFLAGS MFLAGS MAKELEVEL
mingw=x86_64-w64-mingw32
folder="$PWD/游戏 tools"
cp -R "$WINDOWS_BUILD/unzipped" "$folder"

needs() { $mingw-objdump -p "$folder/$1" | sed -n 's/.*DLL Name: //p' | sort | xargs; }
check "the tool needs only Windows" test "$(needs npcwhy.exe)" = 'KERNEL32.dll libcsv.dll msvcrt.dll'
check "and so do the DLLs" test "$(needs npcwhy.dll), $(needs libcsv.dll)" = 'KERNEL32.dll msvcrt.dll, KERNEL32.dll msvcrt.dll'
run 0 diff <(grep -o '\bnpcwhy_[a-z_]*(' "$folder/include/npcwhy.h" | tr -d '(' | sort -u) \
    <($mingw-objdump -p "$folder/npcwhy.dll" | sed -n '/Name Pointer. Table/,/^$/s/.*\[ *[0-9]*\] //p' | sort)
for notice in cJSON.txt utf8proc.txt mingw-w64.txt libcsv/COPYING.LESSER libcsv/libcsv.c; do
    check "it has $notice" test -s "$folder/notices/$notice"
done
for link in $(cat "$folder"/manual/*.html | grep -o 'href="[^"#]*\.\(html\|css\)' | cut -d'"' -f2 | sort -u); do
    check "the manual has $link" test -s "$folder/manual/$link"
done
run 0 env -C "$folder" "$WINE" npcwhy.exe test
for command in 'init npc' 'test npc' 'export npc\cases\guard -o npc\guard.mjs'; do
    run 0 "$WINE" "$folder/npcwhy.exe" $command
done
run 0 node npc/guard.mjs

# plays FIRST_LINE PREFIX: builds the game with CMake. It must play as it does on Linux.
plays() {
    rm -rf built
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(game C)' "add_executable(game $game)" "$1" \
        'target_link_libraries(game PRIVATE npcwhy::npcwhy)' >CMakeLists.txt
    run 0 cmake -B built -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$mingw-gcc -DCMAKE_PREFIX_PATH="$2" \
        -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD/built"
    run 0 cmake --build built -j 2
    [ -e built/libnpcwhy.dll ] || cp "$folder/npcwhy.dll" built
    run 0 "$WINE" built/game.exe
    check "it plays as on Linux" diff --strip-trailing-cr expected "$scratch/out"
}
game=$TOP/tests/hosts/windows/game.c
run 0 cc -I"$TOP/include" "$game" "${NATIVE%/*}/libnpcwhy.a" -lcjson -lm -o game
./game >expected
check "the game plays" grep -q 'Switch to flee' expected
plays 'find_package(npcwhy 1.1 REQUIRED)' "$folder"
plays "add_subdirectory($TOP/src npcwhy)" "$MINGW"
cp "$folder/libcsv.dll" built
run 0 "$WINE" built/npcwhy.exe test npc
