// A program that runs in a temporary folder, and neither of which outlives us, however we end.
#ifndef CONNECTORS_SYSTEM_KEEPER_H
#define CONNECTORS_SYSTEM_KEEPER_H

#include "os/draft.h"

#include <botwright/bot/base.h>

#include <stdio.h>
#include <sys/types.h>

/// The file in the folder that gets what the program prints.
#define KEEPER_OUTPUT "console.log"

/// Begins that file where it is kept as a log, since nothing else in it need say what it is.
#define KEEPER_LOG_HEADING "botwright: the game printed what follows\n"

/// Where the program finds the file that it is given.
#define KEEPER_SHARED_FILE "/proc/self/fd/4"

/// All zeros is one that was never opened.
struct keeper {
    pid_t pid;    ///< Of the shell that stands between us and the program.
    int folder;   ///< For openat() and its like.
    int lifeline; ///< The program is killed when this closes.
    int input;    ///< Its standard input: a socket, which hangs up when it ends.
    char path[1024];
    const char *log_name; ///< In the folder.
    struct draft log;     ///< Open while an earlier log is yet to be replaced.
};

struct keeper_plan {
    const char *name; ///< Goes into the folder's.
    /// The program's absolute path and fewer than 32 arguments, then NULL. NULL for a mere folder.
    const char *const *args;
    int shared_file; ///< A descriptor to pass on, which stays the caller's. Zero is none.
};

/// Makes the folder. Close the keeper whether or not this succeeds.
bot_status keeper_open(struct keeper *keeper, const struct keeper_plan *plan, bot_error *error);

/// Opens a file in the folder to read ("r") or to write ("w"), or returns NULL.
FILE *keeper_open_file(const struct keeper *keeper, const char *name, const char *mode);

/// Has what is written to `name` in the folder go straight to `path`, so that no crash can lose it.
/// An earlier log there stays until keeper_commit_log(). `name` must outlast the keeper.
bot_status keeper_link_log(struct keeper *keeper, const char *name, const char *path,
                           bot_error *error);

/// Lets the new log take the earlier one's place, now that the game has begun.
bot_status keeper_commit_log(struct keeper *keeper, bot_error *error);

/// Starts the program, once the folder holds what it needs.
bot_status keeper_start(struct keeper *keeper, bot_error *error);

/// Waits for the program's end, but no longer than `patience`, and returns whether it has ended.
bool keeper_await_end(const struct keeper *keeper, fsm_time patience);

/// Returns the exit status of a program that has ended, which is 128 and the signal if one killed
/// it, or -1 if that is not known. Ask only once.
int keeper_collect(const struct keeper *keeper);

/// Kills the program if it still runs, and removes the folder.
void keeper_close(struct keeper *keeper);

#endif
