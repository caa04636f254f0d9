# Usage: engines.sh ENGINE. Runs that engine's example in npcwhy-export(7), and replays the log that it
# writes. Then it runs the file in engines/ that tries the rest of that language's interface, which
# must print what engines/interface.txt has.
. tests/support/pages.sh
. tests/support/harness.sh
hosts=$(cd "$TOP" && realpath -m "${HOSTS:-build/hosts}")
export HOSTS=$hosts

blocks "$TOP/man/npcwhy-export.7" | awk '/^@block/ { file = $2; next } file { print >file }'
cp "$TOP"/tests/hosts/engines/* .
for file in GuardBrain.cs guard_brain.gd guard.mjs guard.lua guard.h; do
    npcwhy export guard.json -o "$file"
done
for file in TraderBrain.cs trader.gd trader.mjs trader.lua trader.h; do
    npcwhy export trader.json -o "$file"
done

# on HOST FILE...: builds and runs them as toolchains.mjs does.
on() {
    node --input-type=module -e "import { build } from '$TOP/tests/hosts/toolchains.mjs';
        const [host, ...files] = process.argv.slice(1);
        process.stdout.write(build(host, '.', files)([], { mayComplain: host === 'godot' }))" "$@"
}

# The frames are a thirtieth or a sixtieth of a second, which no number of microseconds is.
replays() {
    run 0 npcwhy replay guard.json "$1" --format json
    json '.rows >= 100 and .agree == .rows'
    check "replay has a remark" test ! -s "$scratch/err"
    run 0 npcwhy replay guard.json "$1" --line 90 -o moment.json
    run 0 npcwhy explain moment.json
    prints 'attack:player'
}

interface_holds() {
    run 0 on "$@"
    check "the interface differs" diff interface.txt "$scratch/out"
}

browse() {
    local as_root=
    [ "$(id -u)" != 0 ] || as_root=--no-sandbox
    chromium --headless $as_root --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
        --allow-file-access-from-files --dump-dom "file://$PWD/$1" 2>/dev/null
}

case $1 in
c)
    on c game.c >guard.jsonl
    replays guard.jsonl
    cp interface.c.in interface.c
    interface_holds c interface.c
    run 1 cc -ffast-math -fsyntax-only game.c
    complains 'Fast math changes decisions'
    ;;
web)
    browse page.html | grep -o '{"time.*}' >guard.jsonl
    replays guard.jsonl
    interface_holds node interface.mjs
    ;;
lua)
    for host in lua5.1 lua5.4 luajit; do
        run 0 on "$host" frames.lua
        replays guard.jsonl
        interface_holds "$host" interface.lua
    done
    ;;
love)
    run 0 env XDG_DATA_HOME="$PWD" timeout 60 love .
    replays guard.jsonl
    ;;
unity | dotnet)
    host=${1/unity/mono}
    run 0 on "$host" UnityStandIn.cs Guard.cs GuardBrain.cs
    replays guard.jsonl
    interface_holds "$host" Interface.cs TraderBrain.cs
    ;;
godot)
    run 0 on godot scene.gd
    replays "$(find . -name guard.jsonl)"
    interface_holds godot interface.gd
    ;;
esac
