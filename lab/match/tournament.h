// Playing those games of an experiment that its store lacks.
#ifndef LAB_MATCH_TOURNAMENT_H
#define LAB_MATCH_TOURNAMENT_H

#include "lab/match/store.h"
#include "lab/match/worker.h"

#define MAX_JOBS 256

struct tournament {
    struct game_setup setup;
    struct store *store;
    struct store *besides; ///< Its games count as played too. May be NULL.
    struct shard shard;
    int jobs;

    bool (*cancelled)(void);
    /// Called at least ten times a second.
    void (*progress)(const struct tournament *tournament, void *user);
    /// Told of each forfeit, and of each game that is given up.
    void (*notice)(const char *line, void *user);
    void *user;

    // How it stands.
    int64_t total, done; ///< Games of the shard.
    int64_t given_up;    ///< Those that failed through no bot's fault, time and again.
    struct sprt_progress sprt_progress;
};

/// Sets each server and each entrant up once, in a worker, to find mistakes before anything is
/// stored. `roster` is the tournament's, in which a bot may be set aside.
bot_status tournament_dry_run(const struct tournament *tournament, struct roster *roster,
                              bot_error *error);

/// The same for one entrant. The tournament's `notice` is told if it is set aside, or has been.
bot_status tournament_try_entrant(const struct tournament *tournament, struct roster *roster,
                                  size_t index, bot_error *error);

/// The store has been claimed for the experiment. Whatever the status, it keeps every game that
/// ended, but for those beyond a sequential test's verdict.
bot_status tournament_play(struct tournament *tournament, bot_error *error);

/// "game 7 (seed 81): crasher forfeits at 3.5 s: it hung, in attack.run"
struct phrase describe_forfeit(const struct experiment *experiment, const struct outcome *outcome,
                               size_t side);

#endif
