// A program that runs in a temporary folder, and neither of which outlives us, however we end.
#ifndef CONNECTORS_OPENARENA_KEEPER_H
#define CONNECTORS_OPENARENA_KEEPER_H

#include <botwright/bot/base.h>

#include <sys/types.h>

/// The file in the folder that gets what the program prints.
#define OA_KEEPER_OUTPUT "console.log"

struct oa_keeper {
    pid_t pid;    ///< Zero until the program is started.
    int folder;   ///< For openat() and its like.
    int lifeline; ///< The program is killed when this closes.
    int input;    ///< Its standard input: a socket, which hangs up when it ends.
    char path[1024];
};

/// Makes the folder. Close the keeper whether or not this succeeds.
bot_status oa_keeper_open(struct oa_keeper *keeper, bot_error *error);

/// `args` begins with the program's absolute path and ends with NULL; there are fewer than 32.
bot_status oa_keeper_start(struct oa_keeper *keeper, const char *const *args, bot_error *error);

/// Waits for the program's end, but no longer than `patience`, and returns whether it has ended.
bool oa_keeper_await_end(const struct oa_keeper *keeper, fsm_time patience);

/// Kills the program if it still runs, and removes the folder.
void oa_keeper_close(struct oa_keeper *keeper);

#endif
