// What would have come of another decision: a recorded game is played again up to a moment, and
// then on into many futures, each both as things were and with a change.
#ifndef LAB_WHATIF_WHATIF_H
#define LAB_WHATIF_WHATIF_H

#include "lab/play/player.h"

#include <jansson.h>
#include <stdio.h>

#define MAX_FUTURES 100000

struct whatif_seat {
    struct player_options player; ///< With no bot for one of the game's own players.
    bot_join_options join;
    const char *opponent;
};

struct question {
    const char *recording, *url;
    const char *plugin_file; ///< As in bot_join_options.
    bot_game_options game;
    const struct whatif_seat *seats;
    size_t seat_count;
    size_t own; ///< The seat that was recorded.

    fsm_time at; ///< Of the first tick that the change applies to.
    bot_change change;
    fsm_time length;
    int future_count;
    uint64_t seed; ///< For another set of futures.

    int jobs;
    fsm_time patience; ///< Processor time that one tick may take.
    bool (*cancelled)(void);
    void (*progress)(int done, int total, void *user);
    void *user;
};

enum arm {
    AS_IT_WAS,
    WITH_CHANGE,
    ARMS,
};

enum stake {
    STAKE_LEAD, ///< The bot's score, or its team's, less that of its best enemy.
    STAKE_KILLS,
    STAKE_DEATHS,
    STAKE_DAMAGE_TAKEN,
    STAKES,
};

/// One draw of everyone's luck.
struct future {
    struct course {
        long gains[STAKES];
        uint64_t digest; ///< Of where the bot went and how it fared.
    } arms[ARMS];
};

// futures.c. Each call plays in processes of its own, so no bot's code runs in the caller's.

/// Fails, and says where, unless the game goes as recorded up to the moment.
bot_status whatif_check_past(const struct question *question, bot_error *error);

bot_status whatif_play(const struct question *question, struct future *futures, bot_error *error);

/// Records the whole game that leads into one of those futures, from 0.
bot_status whatif_record(const struct question *question, int future, enum arm arm,
                         const bot_recorder_options *options, bot_error *error);

// answer.c

/// A future that shows what the change does on average, as far as one can.
int whatif_typical_future(const struct future *futures, int count);

/// "take \"attack -> retreat\", chase=4", or "no change".
struct phrase whatif_describe_change(const bot_change *change);

/// What `whatif --json` prints, for the caller to release.
json_t *whatif_answer(const struct question *question, const struct future *futures);

void whatif_print(const json_t *answer, FILE *out);

#endif
