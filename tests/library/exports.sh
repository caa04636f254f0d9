# Both libraries export every function of the header, and no other name.
. tests/support/harness.sh
build=$(dirname "$NPCWHY")

grep -o '\bnpcwhy_[a-z_]*(' "$TOP/include/npcwhy.h" | tr -d '(' | sort -u >declared
check 'the header declares functions' grep -qx npcwhy_crowd_decide declared

exported() { nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort; }
run 0 diff declared <(exported --dynamic "$build/libnpcwhy.so")
run 0 diff declared <(exported "$build/libnpcwhy.a")
