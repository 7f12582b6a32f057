// The referee's end of a bot's process: starting it, talking to it, and keeping it to its time.
//
// Time is the process's own processor time, so that the machine's load costs it nothing. Time for
// which it sleeps while the referee waits for it counts too.
#ifndef LAB_CONFINE_BOT_PROCESS_H
#define LAB_CONFINE_BOT_PROCESS_H

#include "lab/confine/messages.h"
#include "lab/confine/permits.h"
#include "lab/confine/printout.h"

#include <time.h>

/// All zeros is one that was never started.
struct bot_process {
    // For the caller to set.
    struct printout *printout;
    fsm_time patience; ///< From each message that it is sent. It may change between two.
    fsm_time budget;   ///< In all.

    /// Why it has ended, once it has. For an exit, `exit_status` says with what.
    struct forfeit forfeit;
    int exit_status;

    pid_t pid;
    clockid_t clock;
    int to, from, output; ///< Pipes, each -1 once it is closed.
    struct packet queue;
    size_t written; ///< Of the queue.
    struct mailbox mailbox;
    size_t printed;
    fsm_time slept, used, deadline; ///< The last two on its clock, with the sleep added.
};

/// `home` holds the command. Fails, with nothing of the bot's having run, if the process cannot be
/// started or confined. Close it in any case.
bot_status bot_process_start(struct bot_process *process, const char *home, struct job job,
                             const struct permits *permits, bot_error *error);

/// Queues a message. False when out of memory.
bool bot_process_tell(struct bot_process *process, enum message_kind kind, const void *record);

/// Writes what is queued, and waits for a message, which lasts until the next call. NULL once the
/// process has ended, has failed or has been ended; its forfeit then says how.
void *bot_process_await(struct bot_process *process, enum message_kind *kind);

/// Ends it for a message that it should not have sent.
void bot_process_reject(struct bot_process *process);

void bot_process_close(struct bot_process *process);

#endif
