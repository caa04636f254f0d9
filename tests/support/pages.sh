# Sourced by the tests that run the examples of the README and the manual.

# A page's blocks as plain text, each after a line "@block" or "@block PATH".
blocks() {
    awk '/^(\.Ed$|```$)/ && inside { inside = 0; next }
         inside { gsub(/\\&/, ""); gsub(/\\e/, "\\"); print; next }
         /^\.\\" file: / { path = " " $3 }
         /^(\.Bd -literal|```)/ { inside = 1; print "@block" path; path = "" }' "$1"
    echo @block
}
