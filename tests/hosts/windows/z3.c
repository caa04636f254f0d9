/* Stands in for z3.exe under Wine. It passes the question to the Linux program that LINUX_Z3 names,
 * and prints the answer as a Windows program does, with carriage returns. Wine can start a Linux
 * program, but can neither give it a pipe nor wait for it, so everything goes through files. */
#include <process.h>
#include <stdio.h>
#include <windows.h>

/* $0 is the stem of the files' names. A z3 that never ends must neither stay nor fill the disk. */
static const char script[] = "{ timeout 20 $LINUX_Z3 $* <$0.in; echo $? >$0.status; } 2>&- | "
                             "head -c 20000000 >$0.out; mv $0.status $0.done";

static char stem[64];

static const char *named(const char *extension) {
    static char name[80];
    snprintf(name, sizeof name, "Z:%s.%s", stem, extension);
    return name;
}

static void copy(FILE *from, FILE *to) {
    static char bytes[1 << 16];
    for (size_t length = 0; (length = fread(bytes, 1, sizeof bytes, from)) > 0;) {
        fwrite(bytes, 1, length, to);
    }
}

static void start_z3(int count, char **arguments) {
    char command[512];
    int length = snprintf(command, sizeof command, "sh -c \"%s\" %s", script, stem);
    for (int index = 1; index < count; index++) {
        length +=
            snprintf(command + length, sizeof command - (size_t)length, " %s", arguments[index]);
    }
    CreateProcessA("Z:\\bin\\sh", command, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL,
                   &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &(PROCESS_INFORMATION){0});
}

int main(int count, char **arguments) {
    snprintf(stem, sizeof stem, "%s/%d-%llu", getenv("Z3_FOLDER"), _getpid(), GetTickCount64());
    FILE *question = fopen(named("in"), "wb");
    copy(stdin, question);
    fclose(question);
    start_z3(count, arguments);

    FILE *done = NULL;
    while (!(done = fopen(named("done"), "rb"))) {
        Sleep(2);
    }
    char status[8] = "";
    fgets(status, sizeof status, done);
    copy(fopen(named("out"), "rb"), stdout);
    /* A shell gives 128 and more for a signal, which is what a crash is there. */
    const long code = strtol(status, NULL, 10);
    return code > 128 ? (int)STATUS_ACCESS_VIOLATION : (int)code;
}
