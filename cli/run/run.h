// What the parts of `run` share: its settings, the bots that were named, and their copies in play.
#ifndef CLI_RUN_RUN_H
#define CLI_RUN_RUN_H

#include "cli/bot_operand.h"
#include "cli/run/inspection.h"
#include "cli/run/screen.h"
#include "lab/live/compiled.h"
#include "lab/live/reloader.h"
#include "lab/live/tally.h"

#include <botwright/game.h>

#include <pthread.h>

/// A bot as it was named, with all that its copies have in common.
struct model {
    const char *operand;
    struct bot_operand bot;
    struct compiled_bot compiled; ///< If a copy is needed.
    struct reloader reloader;     ///< As the file was when it was read.
    bool has_played;              ///< A client has been made of it.
};

/// One running bot. During the game it belongs to the thread that gives it its turns.
struct player {
    struct run *run;
    struct model *model;
    size_t seat;
    bot_join_options join;
    char numbered_name[BOT_NAME_SIZE];
    const bot_def *def; ///< Its model's; or, if another player has that, its copy's.
    struct bot_copy copy;
    bot_client_options options;
    bot_client *client;
    bot_connector connector; ///< All zeros unless it is in the game.

    struct narrator narrator;
    struct tally tally;
    struct reloader reloader;
    size_t reloads_replayed;
    struct inspection inspection; ///< Only the first player's is ever wanted.
    fsm_observer rescue;
    struct pace pace;
    fsm_time looked_at; ///< When it last looked at its machine file.
    bool faults_shown;

    bot_status status;
    bot_error error;
};

struct run {
    const struct arguments *arguments;
    const char *url;
    bool is_guest;         ///< That is a game which was running already.
    bot_join_options join; ///< What all players' have in common.
    bot_log_level log_level;
    bot_setting settings[MAX_SETTINGS];
    size_t setting_count;
    const char *recording; ///< That the game is a replay of, or NULL.
    double pace;           ///< Game seconds a second that we keep to ourselves; 0 if we do not.
    bool quiet, is_inspected;

    struct model *models;
    size_t model_count;
    struct player *players;
    size_t player_count;

    struct screen screen;
    pthread_mutex_t lock; ///< Over what is for one thread at a time: reloading, and leaving.
    size_t playing;       ///< Those that have yet to have their last turn.
};

// lineup.c

/// Makes the players that the command line asks for, each with its name, team, seed and settings,
/// and loads their bots. Exits on wrong usage. These two are false once the errors are printed.
bool lineup_load(struct run *run);
bool lineup_prepare(struct run *run);

/// However far those two came.
void lineup_free(struct run *run);

// player.c

/// Makes the client and all that watches it. False once the errors are printed.
bool player_begin(struct player *player);

/// Plays one tick, unless the player's game has ended, which makes this false.
bool player_take_turn(struct player *player);

/// Cleans up its states, after its last turn.
void player_stop(struct player *player);

/// Whether or not it has begun.
void player_end(struct player *player);

// play.c

/// Plays until the end or Ctrl-C, prints the summary, and returns the exit status.
int play(struct run *run);

#endif
