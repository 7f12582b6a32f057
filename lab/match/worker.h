// A process that plays one game, and how the runner, its parent, notices that it crashed or hung.
//
// Each game gets a new process, so nothing that a bot leaves in memory reaches the next, and the
// results cannot depend on how games were shared out. It dies with the runner, and its servers and
// confined bots with it. If a bot takes it down, another finishes the game with that forfeit noted.
#ifndef LAB_MATCH_WORKER_H
#define LAB_MATCH_WORKER_H

#include "lab/match/play_game.h"

#include <sys/types.h>

struct worker {
    const struct game_setup *setup;
    pid_t pid;              ///< Zero while it is free.
    int pipe;               ///< Readable when worker_poll() has something to do.
    struct fixture fixture; ///< With game 0, it is only a dry run.
    int attempt;            ///< From 0. The caller keeps it.

    struct heartbeat *heartbeat;
    unsigned beats;
    fsm_time stalled; ///< For which they have not changed.
    fsm_time polled_at;
    char *bytes;
    size_t size, capacity;
};

enum worker_end {
    WORKER_BUSY,
    WORKER_DONE,    ///< With an outcome. A forfeit is one.
    WORKER_FAILED,  ///< Through no bot's fault, so it is worth another attempt.
    WORKER_REFUSED, ///< The game cannot be played as it is asked for.
};

/// `worker` has its setup, fixture and attempt, and is otherwise zeros.
bot_status worker_start(struct worker *worker, bot_error *error);

/// Never waits for long. Call it at least ten times a second. Once it is no longer busy the worker
/// is free, and the caller frees any outcome.
enum worker_end worker_poll(struct worker *worker, struct outcome **outcome, bot_error *error);

/// Ends it, if it is busy.
void worker_stop(struct worker *worker);

/// Starts one, and polls it until it ends or `cancelled` answers true, which leaves it BUSY.
enum worker_end worker_run(struct worker *worker, bool (*cancelled)(void), struct outcome **outcome,
                           bot_error *error);

#endif
