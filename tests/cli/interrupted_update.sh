# test --update leaves each golden whole, wherever it is killed and when the disk is full.
. tests/support/harness.sh

npcwhy init >/dev/null
cp -R golden old
sed -i 's/"name": "badly hurt"/"name": "close to death"/' cases/guard/model.json
npcwhy test --update --golden new >/dev/null

# A stand-in for write(2) lets LAST_WRITE - 1 writes through, and half of the next.
cat >faulty.c <<'END'
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int descriptor, const void *bytes, size_t length) {
    static int count;
    const int last = atoi(getenv("LAST_WRITE"));
    if (descriptor <= STDERR_FILENO || ++count <= last) {
        return syscall(SYS_write, descriptor, bytes, count == last && descriptor > STDERR_FILENO ? length / 2 : length);
    }
    if (getenv("KILLED")) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}
END
cc -shared -fPIC faulty.c -o faulty.so
update() { env LD_PRELOAD="$PWD/faulty.so" ASAN_OPTIONS=verify_asan_link_order=0 "$@" npcwhy test --update; }
is_whole() { cmp -s "golden/$1" "old/$1" || cmp -s "golden/$1" "new/$1"; }

for last_write in 1 2; do
    for killed in '' KILLED=1; do
        rm -r golden && cp -R old golden
        if [ "$killed" ]; then
            run 137 update LAST_WRITE=$last_write $killed
        else
            run 2 update LAST_WRITE=$last_write
            complains 'No space left on device'
            check "no temporary file is left" test "$(ls -A golden/guard)" = "$(ls -A old/guard)"
        fi
        for name in ambush choices noise; do
            check "$name is whole" is_whole guard/$name.txt
        done
        run 0 npcwhy test --update
        run 0 npcwhy test
    done
done

ln -s loop.json cases/guard/loop.json
run 2 npcwhy test
complains 'loop.json'
rm cases/guard/loop.json golden/guard/noise.txt
ln -s noise.txt golden/guard/noise.txt
npcwhy test --update --prune >/dev/null 2>&1
check "a golden that links to itself ends the run" test $? -le 2
