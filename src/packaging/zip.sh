# Usage: zip.sh VERSION PROGRAMS LIBRARIES ZIP
# Packs the Windows build in the folder PROGRAMS, with what it needs from the folder LIBRARIES.
set -eu
version=$1 programs=$2 libraries=$3 zip=$4
umask 022
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/npcwhy-$version
cmake=$root/lib/cmake/npcwhy
mkdir -p "$root/include" "$root/manual" "$cmake"

for program in npcwhy.exe npcwhy.dll; do
    x86_64-w64-mingw32-strip --strip-unneeded "$programs/$program" -o "$root/$program"
done
cp "$libraries/bin/libcsv.dll" "$root"
cp include/npcwhy.h "$root/include"
cp "$programs/npcwhy.lib" "$root/lib"
{ echo 'LIBRARY npcwhy.dll'; sed 's/ @.*//' "$programs/npcwhy.def"; } >"$root/lib/npcwhy.def"
printf '%s\n' 'set(npcwhy_include "../include")' 'set(npcwhy_bin "..")' |
    cat - src/packaging/npcwhy-config.cmake >"$cmake/npcwhy-config.cmake"
echo "set(PACKAGE_VERSION $version)" |
    cat - src/packaging/npcwhy-config-version.cmake >"$cmake/npcwhy-config-version.cmake"

# Only our own pages are there to link to.
for page in man/*.[1-7]; do
    mandoc -T html -I os="npcwhy $version" -O toc,man=%N.%S.html,style=manual.css "$page" |
        sed '/href="npcwhy/!s/ href="[a-z0-9]*\.[1-8]\.html"//' >"$root/manual/${page#man/}.html"
done
cp src/packaging/manual.css man/CHANGELOG.md "$root/manual"
cp -R "$libraries/notices" cases golden "$root"
sed "s/VERSION/$version/; s/\$/\r/" src/packaging/windows.txt >"$root/README.txt"

(cd "$stage" && find "npcwhy-$version" | LC_ALL=C sort | zip -qX9 whole.zip -@)
mkdir -p "$(dirname "$zip")"
cp "$stage/whole.zip" "$zip.part"
mv "$zip.part" "$zip"
