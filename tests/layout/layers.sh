# The source keeps to the layers that src/README.md lists, and its headers compose.
. tests/support/harness.sh

# misplaced SOURCE-FOLDER: prints each #include that breaks a rule.
misplaced() (
    cd "$1" || exit
    grep -r --include='*.[ch]' '^#include' . | awk -F'[:<>"]' -v layers="$layers" '
        function folder(path) { return sub(/\/[^\/]*$/, "", path) ? path : "" }
        function layer(path) { sub(/\/.*/, "", path); return path }
        BEGIN {
            for (count = split(layers, names, " "); count > 0; count--) depth[names[count]] = count
            portable = "^(assert|ctype|errno|float|inttypes|limits|math|std[a-z]*|string|csv|utf8proc)[.]h$"
        }
        {
            file = substr($1, 3); header = $3; own = layer(file)
            if (!(own in depth)) fault = "its folder is not in the table"
            else if ($0 ~ /#include </) {
                may_differ = depth[own] >= depth["platform"] || (own == "cli" && header == "getopt.h")
                fault = may_differ || header ~ portable ? "" : "only platform includes system headers"
            } else if (header == "npcwhy.h") fault = ""
            else if (layer(header) != own) fault = depth[layer(header)] > depth[own] ? "" : "it points up"
            else fault = index(file, folder(header) "/") == 1 ? "" : "a folder includes only itself and its parent"
            if (fault) print file " includes " header ": " fault
        }'
)
layers=$(sed -n '/^| Folder /,/^$/s/^| `\([a-z]*\)`.*/\1/p' "$TOP/src/README.md" | xargs)

run 0 misplaced "$TOP/src"
check "an #include breaks the layers" test -z "$(output)"

# The same rules find each kind of fault.
mkdir -p faulty/{base,analyze/why,render,stray}
echo '#include "model/model.h"' >faulty/base/up.c
echo '#include "analyze/sweep/map.h"' >faulty/analyze/why/sibling.c
echo '#include "analyze/why/why.h"' >faulty/analyze/child.c
echo '#include <unistd.h>' >faulty/render/system.c
echo '#include <stdio.h>' >faulty/stray/unlisted.c
run 0 misplaced faulty
for file in up sibling child system unlisted; do
    prints "$file.c includes"
done

# Only `platform` asks which system it is on. On Windows `long` has 32 bits, so only that folder has one.
elsewhere() { grep -rnE --include='*.[ch]' --exclude-dir=platform "$@" "$TOP/src"; }
run 1 elsewhere '_WIN32|__APPLE__|__linux__'
# There these misread UTF-8, end lines in their own way, or write where few users may.
run 1 elsewhere '\b(fopen|tmpfile|rename|remove|printf|puts)\(|\b(stdout|stderr)\)'
run 1 elsewhere '(^ *(static |const |unsigned )*long \*?[a-z_]+( =|[;,(])|\((unsigned )?long\)|LONG_MAX)'
run 1 grep -rnP --include='*.[ch]' --exclude-dir=platform '[(,] ?(const |unsigned )*long \*?(?!long)[a-z_]+( =|[,)])' "$TOP/src"

# Forwards and backwards, so that no header leans on one that happens to come before it.
for order in '' -r; do
    find "$TOP/src" "$TOP/include" -name '*.h' ! -path '*/windows/*' | sort $order | sed 's/.*/#include "&"/' >all.c
    run 0 cc -std=c11 -D_XOPEN_SOURCE=700 -I"$TOP/include" -I"$TOP/src" -Werror -fsyntax-only all.c
done

# Every source file that src/README.md names is there.
for name in $(grep -o '`[a-z_/.]*\.[ch]`' "$TOP/src/README.md" | tr -d '`' | sort -u); do
    case $name in getopt.h | select/x.c) continue ;; esac
    check "there is no $name" test -n "$(find "$TOP"/{src,include,tests} -path "*/$name")"
done
