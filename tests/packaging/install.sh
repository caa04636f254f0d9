# make dist, install, uninstall and deb: each result does the whole job with the source gone.
. tests/support/harness.sh
unset MAKEFLAGS MFLAGS MAKELEVEL
built=$(dirname "$NPCWHY")
version=$(npcwhy --version | cut -d' ' -f2)
here=$PWD

# does_its_job PREFIX
does_its_job() {
    local program=$1/bin/npcwhy
    rm -rf npc
    run 0 "$program" init npc
    run 0 "$program" test npc
    run 0 "$program" report npc -o page.html
    check "the page has its style" grep -q prefers-color-scheme page.html
    run 0 "$program" export npc/cases/*/model.json -o npc/npc.mjs
    run 0 node npc/npc.mjs
    run 0 "$program" help tutorial
    prints 'This builds a deer'
    run 0 "$program" schema model
    json '.properties.actions'
    for page in "$TOP"/man/*.[1-7]; do
        check "$page is installed" test -s "$(echo "$1/share/man/man${page##*.}/${page##*/}"*)"
    done
    check "completions are installed" test -s "$1/share/bash-completion/completions/npcwhy" -a -s "$1"/share/zsh/*/_npcwhy
}

# plays LIBRARY_FOLDER COMPILER EXTENSION ARGUMENT...: builds the manual's two programs, and runs them.
plays() {
    local folder=$1 compiler=$2 extension=$3 robot=$TOP/cases/robot/model.json program
    shift 3
    for program in game describe; do
        run 0 "$compiler" "$program.$extension" "$@" -Wall -Wextra -Werror -o "$program"
    done
    run 0 env LD_LIBRARY_PATH="$folder" ./game "$robot"
    check "what the robot does" test "$(output | xargs)" = 'repair charge'
    run 0 env LD_LIBRARY_PATH="$folder" sh -c './describe <"$1"' sh "$robot"
    prints "npcwhy $version"
    prints 'leakSeverity: 0 to 1'
    prints 'margin = 0.15'
    omits chargerReachable
}

# example NUMBER: that block of code in the manual's examples, with roff's \e as a backslash.
example() {
    sed -n '/^\.Sh EXAMPLES/,$p' "$TOP/man/npcwhy.3" |
        awk -v wanted="$1" '/^\.Ed/ { inside = 0 } inside; /^\.Bd -literal/ { inside = ++count == wanted }' |
        sed 's/\\e/\\/g'
}

# plays_with_cmake FIRST_LINE OPTION...: builds the manual's game in ./built, by the manual's lines of
# CMake with that one first, and runs it. It also has the tool export a model.
plays_with_cmake() {
    rm -rf built
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(game C)
add_compile_options(-ffast-math)
add_link_options(-ffast-math)
add_executable(game game.c)
$1
$(grep '^target_link_libraries' "$TOP/man/npcwhy.3")
add_custom_target(robot ALL npcwhy::tool export "$TOP/cases/robot/model.json" -o robot.lua)
END
    run 0 cmake -B built "${@:2}"
    run 0 cmake --build built -j 2
    run 0 built/game "$TOP/cases/robot/model.json"
    check "what the robot does" test "$(output | xargs)" = 'repair charge'
    run 0 npcwhy export "$TOP/cases/robot/model.json" -o built/robot.lua --check
}
find_package=$(grep '^find_package' "$TOP/man/npcwhy.3")

example 1 | tee game.c >game.cpp
example 3 | tee describe.c >describe.cpp

run 0 make -s -C "$TOP" dist PACKAGE_DIR="$here"
tar -xzf "npcwhy-$version.tar.gz"
source=npcwhy-$version
for part in Makefile README.md src include cases golden tests man .ci; do
    check "the archive has $part" diff -r "$TOP/$part" "$source/$part"
done
# The objects that are already built save compiling everything again.
mkdir "$source/build"
cp -R "$built/src" "$source/build"

prefix="$here/my prefix"
run 0 make -s -C "$source" install PREFIX="$prefix" LDCONFIG=true
run 0 make -s -C "$source" install PREFIX=/opt/npc DESTDIR="$here/stage"
check "DESTDIR is not in the paths" grep -qx 'libdir=/opt/npc/lib' stage/opt/npc/lib/pkgconfig/npcwhy.pc
check "the soname leads to the library" test "$(readlink stage/opt/npc/lib/libnpcwhy.so.1)" = "libnpcwhy.so.$version"
echo mine >stage/opt/npc/bin/other
run 0 make -s -C "$source" uninstall PREFIX=/opt/npc DESTDIR="$here/stage"
check "uninstall removes its own files only" test "$(find stage ! -type d)" = stage/opt/npc/bin/other
run 0 make -s -C "$source" deb PACKAGE_DIR="$here" DEBFULLNAME='A Packager' DEBEMAIL=packager@example.org
plays_with_cmake "add_subdirectory($source/src)" -DCMAKE_C_FLAGS='-O1 -funsafe-math-optimizations' -DCMAKE_UNITY_BUILD=ON
run 0 env -C "$source" "$here/built/$source/src/npcwhy" test
run 0 nm "built/$source/src/libnpcwhy.so" "built/$source/src/npcwhy"
omits set_fast_math
touch "$source/src/export/languages/lua.txt"
run 0 cmake --build built
check "an embedded file rebuilds its own object" test "$(output | grep -o '[a-z_]*\.c\.o')" = language.c.o

# A clone has only what git keeps, with the line ends that Git for Windows would ask for.
git_here() { git -c user.name=test -c user.email=test@example.org -c init.defaultBranch=main "$@"; }
(cd "$source" && git_here init -q && git_here add -A && git_here commit -qm all)
run 0 git_here clone -q -c core.autocrlf=true "file://$here/$source" clone
mkdir clone/build && cp -R "$built/src" clone/build
run 0 make -s -C clone install PREFIX="$here/cloned" LDCONFIG=true
run 0 env -C clone "$here/cloned/bin/npcwhy" test
rm -rf "$source" clone

does_its_job "$here/cloned"
does_its_job "$prefix"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
check "pkg-config has the version" test "$(pkg-config --modversion npcwhy)" = "$version"
eval "shared=($(pkg-config --cflags --libs npcwhy)) static=($(pkg-config --cflags --libs --static npcwhy))"
plays "$prefix/lib" cc c -std=c11 "${shared[@]}"
plays "$prefix/lib" c++ cpp "${shared[@]}"
plays_with_cmake "$find_package" -DCMAKE_PREFIX_PATH="$prefix"
for wanted in 0.9 1.99 2; do
    sed -i "s/^find_package.*/find_package(npcwhy $wanted REQUIRED)/" CMakeLists.txt
    run 1 cmake -B built
done
rm "$prefix"/lib/libnpcwhy.so*
plays "" cc c -std=c11 "${static[@]}"
plays "" c++ cpp "${static[@]}"

run 0 dpkg-deb --field npcwhy_"$version"_*.deb Depends
check "it needs only packages that later systems have too" \
    test "$(output | sed 's/ ([^)]*)//g')" = 'libc6, libcjson1, libcsv3'
run 0 dpkg-deb --field npcwhy_"$version"_*.deb Maintainer
prints 'A Packager <packager@example.org>'
dpkg-deb --extract npcwhy_"$version"_*.deb unpacked
check "it has utf8proc's notice" grep -q 'Public Software Group' unpacked/usr/share/doc/npcwhy/copyright
check "it has the changelog" cmp <(zcat unpacked/usr/share/doc/npcwhy/changelog.gz) "$TOP/man/CHANGELOG.md"
does_its_job "$here/unpacked/usr"
libraries=$(echo "$here"/unpacked/usr/lib/*)
plays "$libraries" cc c -Iunpacked/usr/include -L"$libraries" -lnpcwhy
plays_with_cmake "$find_package" -DCMAKE_PREFIX_PATH="$here/unpacked/usr"

# The manual's workflow, in a project from `npcwhy init`. Its sudo changes nothing on this machine:
# apt only works out whether the package could be installed, and the program comes from the package.
mkdir -p runner project/tools
cat >runner/sudo <<'END'
#!/bin/sh
[ "$*" = 'apt-get update' ] || { [ "$1 $2" = 'apt-get install' ] && "$@" --simulate; }
END
chmod +x runner/sudo
cp npcwhy_"$version"_*.deb project/tools
cd project || exit 1
PATH=$here/runner:$here/unpacked/usr/bin:$PATH
run 0 npcwhy init
sed -n 's/^ *- run: //p' "$TOP/man/npcwhy.1" >../steps
run 0 env GITHUB_ACTIONS=true bash -e ../steps
prints 'Inst npcwhy'
prints '7 passed, 0 failed'
prints '0 errors, 0 warnings, 0 undecided'
run 0 xmllint --noout npcwhy.xml
# A warning about any model fails the last step, even if a sound model comes after it.
mkdir cases/bat
echo '{"actions": [{"name": "fly", "score": 1}, {"name": "hang", "score": 0.5}]}' >cases/bat/model.json
run 1 bash -e <(tail -n 1 ../steps)
prints never-chosen
