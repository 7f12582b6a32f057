// Programs that a test starts. Any failure here fails the test, and they die with it.
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <sys/types.h>

/// The command built in the same way as the test.
#define BOTWRIGHT (BUILD_DIR "/botwright")

#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/// `args`, and after them each of `defaults`, such as "--seed=5", for which they have no value of
/// their own. The list lasts as long as the test.
const char *const *args_with_defaults(const char *const *args, const char *const *defaults);

struct process {
    pid_t pid;
    const char *out_path, *err_path;
    const char *out, *err; ///< What it had printed at the last wait.
    int status;            ///< Once it has ended: its exit status, or 128 and the signal.
};

/// Starts `args[0]`, looked for in PATH, with `input` (or nothing, if NULL) as standard input.
struct process process_start(const char *const *args, const char *input);

/// Waits until it has printed `text` on either stream, and returns the place where it did.
const char *process_await(struct process *process, const char *text);

/// Sends it `signal`, unless that is 0, and waits for its end.
void process_finish(struct process *process, int signal);

/// Starts a program and waits for its end.
struct process process_run(const char *const *args, const char *input);

#define ASSERT_CONTAINS(text, part) \
    ck_assert_msg(strstr(text, part), "expected \"%s\" in:\n%.1500s", part, text)

#endif
