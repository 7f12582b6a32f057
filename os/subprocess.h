// A program that runs in a temporary folder, and neither of which outlives us, however we end.
#ifndef OS_SUBPROCESS_H
#define OS_SUBPROCESS_H

#include "os/atomic_file.h"
#include "os/failure.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

/// The file in the folder that gets what the program prints.
#define SUBPROCESS_OUTPUT "console.log"

/// Begins that file where it is kept as a log, since nothing else in it need say what it is.
#define SUBPROCESS_LOG_HEADING "botwright: the game printed what follows\n"

/// Where the program finds the file that it is given.
#define SUBPROCESS_SHARED_FILE "/proc/self/fd/4"

/// All zeros is one that was never opened.
struct subprocess {
    pid_t pid;    ///< Of the shell that stands between us and the program.
    int folder;   ///< For openat() and its like.
    int lifeline; ///< The program is killed when this closes.
    int input;    ///< Its standard input: a socket, which hangs up when it ends.
    char path[1024];
    const char *log_name;   ///< In the folder.
    struct atomic_file log; ///< Open while an earlier log is yet to be replaced.
};

struct subprocess_plan {
    const char *name; ///< Goes into the folder's.
    /// The program's absolute path and fewer than 32 arguments, then NULL. NULL for a mere folder.
    const char *const *args;
    int shared_file; ///< A descriptor to pass on, which stays the caller's. Zero is none.
};

/// Makes the folder. Close the subprocess whether or not this succeeds.
struct os_failure subprocess_open(struct subprocess *subprocess,
                                  const struct subprocess_plan *plan);

/// Opens a file in the folder to read ("r") or to write ("w"), or returns NULL.
FILE *subprocess_open_file(const struct subprocess *subprocess, const char *name, const char *mode);

/// Has what is written to `name` in the folder go straight to `path`, so that no crash can lose it.
/// An earlier log there stays until subprocess_commit_log(). `name` must outlast the subprocess.
struct os_failure subprocess_link_log(struct subprocess *subprocess, const char *name,
                                      const char *path);

/// Lets the new log take the earlier one's place, now that the game has begun.
struct os_failure subprocess_commit_log(struct subprocess *subprocess);

/// Starts the program, once the folder holds what it needs.
struct os_failure subprocess_start(struct subprocess *subprocess);

/// Waits for the program's end, but no longer than `patience_us`, and returns whether it has ended.
bool subprocess_await_end(const struct subprocess *subprocess, int64_t patience_us);

/// Returns the exit status of a program that has ended, which is 128 and the signal if one killed
/// it, or -1 if that is not known. Ask only once.
int subprocess_collect(const struct subprocess *subprocess);

/// Kills the program if it still runs, and removes the folder.
void subprocess_close(struct subprocess *subprocess);

// Finding an installed program.

/// Gives the absolute path of `name`, which is a path itself or lies in PATH or /usr/games.
bool program_find(const char *name, char path[static PATH_MAX]);

#endif
