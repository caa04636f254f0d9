# `fit --write` changes the numbers, where they are declared, and no other byte.
. tests/support/harness.sh

# The one wish needs `fear` above 0.6, and the next step up is 0.61.
mkdir cases
echo '{"name": "runs", "world": {"hunger": 0.6}, "expect": "flee"}' >cases/wish.json
body='"inputs": {"hunger": {"min": 0, "max": 1}}, "actions": [{"name": "eat", "score": "hunger"}, {"name": "flee", "score": "fear"}]'

# rewrites BEFORE AFTER [OPTION...]: the rest of the model, as printf reads it.
rewrites() {
    printf "$1" "$body" >cases/model.json
    printf "$2" "$body" >expected
    run 0 npcwhy fit --write "${@:3}"
    check 'the model is as expected' diff cases/model.json expected
    run 0 npcwhy fit "${@:3}" --format json
    json '.verdict == "already"'
}

rewrites '{%s, "params": {"fear": 0.5}}' '{%s, "params": {"fear": 0.61}}'
rewrites '\xEF\xBB\xBF// "fear": 0.5 \xC3\xA9\r\n{%s,\r\n\t"params" : {"calm": 0.50, "fear" :\t5e-1/* why */,\r\n},}\r\n' \
    '\xEF\xBB\xBF// "fear": 0.5 \xC3\xA9\r\n{%s,\r\n\t"params" : {"calm": 0.50, "fear" :\t0.61/* why */,\r\n},}\r\n'
rewrites '{%s, "params": {"fear": {"min": 0, "value": 0.5, "max": 1, "step": 0.25}}}' \
    '{%s, "params": {"fear": {"min": 0, "value": 0.75, "max": 1, "step": 0.25}}}'

rewrites '{%s, "params": {"fear": 0.5}, "profiles": {"shy": {"fear": 0.55}, "bold": {"fear": 0.1}}}' \
    '{%s, "params": {"fear": 0.5}, "profiles": {"shy": {"fear": 0.61}, "bold": {"fear": 0.1}}}' --profile shy
rewrites '{%s, "params": {"fear": 0.5}, "profiles": {"shy": {}}}' \
    '{%s, "params": {"fear": 0.5}, "profiles": {"shy": {"fear": 0.61}}}' --profile shy
rewrites '{%s, "params": {"fear": 0.5, "calm": 1}, "profiles": {"shy": {\n  "calm": 0 // none\n}}}' \
    '{%s, "params": {"fear": 0.5, "calm": 1}, "profiles": {"shy": {\n  "fear": 0.61,\n  "calm": 0 // none\n}}}' --profile shy

# A case under a profile with its own value cannot be met by the declared one.
printf '{%s, "params": {"fear": 0.5}, "profiles": {"bold": {"fear": 0.1}}}' "$body" >cases/model.json
echo '{"name": "bold", "profile": "bold", "world": {"hunger": 0.3}, "expect": "flee"}' >cases/bold.json
run 1 npcwhy fit --format json
json '.conflict == ["bold"]'
prints '--profile'
rm cases/bold.json

# The value is written where it is declared: in the base, or in the model that overrides it.
printf '{%s, "params": {"fear": 0.5}}' "$body" >animal.base.json
echo '{"extends": "../animal.base.json"}' >cases/model.json
run 0 npcwhy fit --write
prints 'is a base, so the change reaches every model that extends it'
check 'the base has it' grep -qF '"fear": 0.61' animal.base.json
check 'the model is untouched' test "$(cat cases/model.json)" = '{"extends": "../animal.base.json"}'
echo '{"extends": "../animal.base.json", "params": {"fear": 0.2}}' >cases/model.json
cp animal.base.json expected
run 0 npcwhy fit --write --format json
json '.written == ["cases/model.json"]'
check 'the base is untouched' cmp animal.base.json expected

# A profile that only the base has.
printf '{%s, "params": {"fear": 0.5, "calm": 1}, "profiles": {"shy": {"calm": 0}}}' "$body" >animal.base.json
echo '{"extends": "../animal.base.json", "profiles": {"shy": {"calm": 2}}}' >cases/model.json
cp animal.base.json expected
run 0 npcwhy fit --write --profile shy
check 'the base is untouched' cmp animal.base.json expected
check 'the model has it' grep -qF '{"fear": 0.61, "calm": 2}' cases/model.json

# A base never gets a value that its other heirs could not load: the model overrides it instead.
# overrides BASE BEFORE AFTER [OPTION...]
overrides() {
    printf "$1" "$body" | tee unchanged >animal.base.json
    echo "$2" >cases/model.json
    run 0 npcwhy fit --write "${@:4}"
    check 'the base is untouched' cmp animal.base.json unchanged
    check 'the model overrides it' diff cases/model.json <(echo "$3")
    run 0 npcwhy fit "${@:4}" --format json
    json '.verdict == "already"'
}
heir='"extends": "../animal.base.json"'
narrow='{%s, "params": {"fear": {"value": 0.5, "min": 0, "max": 0.5, "step": 0.01}}, "profiles": {"shy": {"fear": 0.4}}}'
overrides "$narrow" "{$heir, \"params\": {\"fear\": {\"max\": 1}}}" "{$heir, \"params\": {\"fear\": {\"value\": 0.61, \"max\": 1}}}"
overrides "$narrow" "{$heir, \"params\": {\"fear\": {\"max\": 1}}}" \
    "{\"profiles\": {\"shy\": {\"fear\": 0.61}}, $heir, \"params\": {\"fear\": {\"max\": 1}}}" --profile shy
overrides '{%s, "profiles": {"shy": {}}}' "{$heir, \"params\": {\"fear\": 0.5}, \"profiles\": {\"bold\": {}}}" \
    "{$heir, \"params\": {\"fear\": 0.5}, \"profiles\": {\"shy\": {\"fear\": 0.61}, \"bold\": {}}}" --profile shy

overrides '{%s, "params": {"fear": 0.5}, "profiles": {"shy": {"fear": 0.1}}}' "{$heir, \"profiles\": {\"shy\": {\"FEAR\": null}}}" \
    "{$heir, \"profiles\": {\"shy\": {\"FEAR\": 0.61}}}" --profile shy

# Nothing is written that another model could not load.
printf '{%s, "params": {"fear": {"value": 0.5, "min": 0, "max": 1}}}' "$body" | tee unchanged >animal.base.json
echo "{$heir}" >cases/model.json
echo "{$heir, \"params\": {\"fear\": {\"max\": 0.5}}}" >cases/calm.model.json
run 2 npcwhy fit --write
complains 'cases/calm.model.json: nothing was written, since this model would no longer load: fear is 0.61, outside'
check 'the base is untouched' cmp animal.base.json unchanged
rm cases/calm.model.json

# A link stays a link, and a file keeps its mode.
printf '{%s, "params": {"fear": 0.5}}' "$body" >real.json
chmod 640 real.json
ln -sf ../real.json cases/model.json
run 0 npcwhy fit --write
! on_linux || check 'the link is kept' test -L cases/model.json
! on_linux || check 'the mode is kept' test "$(stat -c %a real.json)" = 640
check 'the value is written' grep -qF 0.61 real.json

printf '{%s, "params": {"fear": 0.5, "calm": 1}}' "$body" >real.json
cp real.json expected
run 2 npcwhy fit --write --set calm=2
complains '--write cannot go with --set'
run 2 npcwhy fit -o cases/model.json
run 2 bash -c 'ulimit -f 0; trap "" XFSZ; npcwhy fit --write 2>&1 | cat >/dev/null; exit ${PIPESTATUS[0]}'
check 'a failed write leaves the model' cmp real.json expected
