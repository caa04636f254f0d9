# Sourced by the tests that open a page in headless Chromium.

dark=0 light=1

# browse PAGE PROBE [SCHEME [WIDTH [FRAGMENT]]]: opens the page with the script PROBE at its end, and
# prints the JSON of what the script hands to tell(). A script that throws prints {"error": ...}.
browse() {
    local as_root=
    [ "$(id -u)" != 0 ] || as_root=--no-sandbox
    { cat "$1"; echo '<script>'; cat "$TOP/tests/support/probe.js" "$2"; echo '</script>'; } >probed.html
    chromium --headless $as_root --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
        --blink-settings=preferredColorScheme="${3:-$light}" --window-size="${4:-1200},800" \
        --virtual-time-budget=60000 --dump-dom "file://$PWD/probed.html${5:+#$5}" |
        sed -n 's/.*<html>\(.*\)<\/html>.*/\1/p'
}
