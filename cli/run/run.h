// What the parts of `run` share: its settings, the bots that were named, and their copies in play.
#ifndef CLI_RUN_RUN_H
#define CLI_RUN_RUN_H

#include "cli/bot_operand.h"
#include "cli/run/display.h"
#include "cli/run/inspection.h"
#include "connectors/plugin.h"
#include "lab/common/json_fields.h"
#include "lab/play/compiler.h"
#include "lab/play/game_client.h"
#include "lab/play/player.h"
#include "lab/play/reloader.h"
#include "lab/study/captions.h"

#include <pthread.h>

/// A bot as it was named, with all that its copies have in common.
struct named_bot {
    const char *operand;
    struct bot_operand bot;
    struct compiled_bot compiled; ///< If a copy is needed.
    struct reloader reloader;     ///< As the file was when it was read.
    bool has_played;              ///< A client has been made of it.
};

/// A player, with all that `run` shows of it.
struct seat {
    struct player player; ///< First, so that a callback which is given it has the seat too.
    struct run *run;
    struct named_bot *named;
    struct player_options options;
    bot_join_options join;
    char numbered_name[BOT_NAME_SIZE];

    struct narrator narrator;
    struct reloader reloader;
    struct inspection inspection; ///< Only the first seat's is ever wanted.
    struct captions captions;     ///< Likewise.
    fsm_observer crash_report;
    struct pace pace;
    fsm_time looked_at; ///< When it last looked at its machine file.
    bool faults_shown;

    bot_status status;
    bot_error error;
};

struct run {
    const struct arguments *arguments;
    const char *url;
    struct game_plugin plugin;     ///< If that names one.
    struct workshop game_workshop; ///< If that is to be compiled.
    bool is_guest;                 ///< That is a game which was running already.
    bot_join_options join;         ///< What all players' have in common.
    bot_log_level log_level;
    bot_setting settings[MAX_SETTINGS];
    size_t setting_count;
    const char *recording; ///< That the game is a replay of, or NULL.
    double pace;           ///< Game seconds a second that we keep to ourselves; 0 if we do not.
    bool quiet, is_inspected;

    bool has_person; ///< This is `play`.
    bool has_person_left;
    uint16_t port; ///< At which people join.
    struct game_client game_client;
    struct phrase scores; ///< Everyone's, as the first bot last knew them.

    struct named_bot *named_bots;
    size_t named_bot_count;
    struct seat *seats;
    size_t seat_count;

    struct display display;
    pthread_mutex_t lock; ///< Over what is for one thread at a time: reloading, and leaving.
    size_t playing;       ///< Those that have yet to have their last turn.
};

// run.c

/// Those that `play` has too.
#define BOT_OPTIONS                                                                            \
    {"count", "N", "play this many copies of each BOT (1)"},                                   \
        {"name", "NAME", "the bot's name in the game; several get numbers after it"},          \
        {"team", "red|blue", "the team to join (the smaller); or one for each BOT: red,blue"}, \
        {"set", "KEY=VALUE", "tune a parameter of each bot that has it; may be repeated",      \
         .repeats = OPTION_LIST},                                                              \
        OFF_OPTION,                                                                            \
    {                                                                                          \
        "machine", "FILE",                                                                     \
            "run this machine file in place of the bot's own; edits take effect as it plays"   \
    }

#define OUTPUT_OPTIONS                                                                         \
    {"record", "FILE", "keep all that the first bot sees and decides, to study or to replay"}, \
        DEMO_OPTION, FORCE_OPTION, INSPECTION_OPTIONS,                                         \
        {"watch", NULL, "show the game from above, as the first bot knows it"},                \
        {"trace", NULL, "also tell every phase, and why each transition did not fire"},        \
        {"log", "LEVEL",                                                                       \
         "the least of the bot's own log to show: debug|info|warning|error (info)"},           \
        {"quiet", NULL, "tell nothing while playing", 'q'},                                    \
    {                                                                                          \
        "json", NULL, "print the summary as JSON"                                              \
    }

/// All of `run`, or of `play`. Returns the exit status.
int run_bots(const struct arguments *arguments, bool has_person);

// person.c: what `play` adds to a run.

/// Once the game has begun: tells its address, and opens the game's client if that can be done.
void person_invite(struct run *run);

/// After each tick of the first bot: notes the scores, and if the person has closed that client.
void person_look(struct run *run);

// choose_players.c

/// Makes the players that the command line asks for, each with its name, team, seed and settings,
/// and loads their bots. Exits on wrong usage. These are false once the errors are printed.
bool seats_load(struct run *run);
bool seats_prepare(struct run *run);

/// The first part of preparing, after which the bots' constants are known.
bool seats_read_machines(struct run *run);

/// However far those two came.
void seats_free(struct run *run);

// play_and_summarise.c

/// Plays until the end or Ctrl-C, prints the summary, and returns the exit status.
int play(struct run *run);

#endif
