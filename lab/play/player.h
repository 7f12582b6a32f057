// Seating bots in a game and playing their ticks. Every command that plays a bot does it here.
#ifndef LAB_PLAY_PLAYER_H
#define LAB_PLAY_PLAYER_H

#include "bot/client/bot_side.h"
#include "lab/play/compiled_bot.h"
#include "lab/play/forfeit.h"
#include "lab/play/tally.h"

#include <botwright/bot/team.h>
#include <botwright/fsm/scxml.h>
#include <botwright/game.h>

/// A change of machine, or of a parameter, that a recording has.
struct reload {
    fsm_time time; ///< Before the first tick that is not earlier.
    fsm_machine *machine;
    bot_setting setting; ///< If there is no machine.
};

struct player;

/// All that it points to must outlast the player.
struct player_options {
    const bot_def *bot;
    /// In place of `bot` and the client's machines: the player loads a copy for itself alone.
    const struct compiled_bot *compiled;
    const char *name; ///< Of that copy, for messages.
    size_t seat;

    /// `seed` is the game's, from which each seat gets its own. The callbacks' `user` is the
    /// player.
    bot_client_options client;
    const struct reload *reloads; ///< In order of time.
    size_t reload_count;
    bool may_be_edited; ///< Its machine's file may be read again in mid-game.

    // Each of these may be NULL.

    /// Is told when the bot's own code may begin to run, and when it has stopped.
    void (*on_bot_code)(struct player *player, bool is_entering);
    /// Are told of each unit, with `unit_data_size` bytes that start as zeros and last as it does.
    void (*on_unit_joined)(struct player *player, bot_unit_agent *unit, void *data);
    void (*on_unit_left)(struct player *player, bot_unit_agent *unit, void *data);
    size_t unit_data_size;
    const struct bot_copy *laid_out; ///< For `compiled`, if that step is done. It is taken over.
};

/// One bot in a game. It must stay in place, and belongs to the thread that plays its ticks.
struct player {
    struct player_options options; ///< With the seat's seed, and the copy's bot and machines.
    bot_client *client;
    bot_connector connector; ///< All zeros unless it is in a game.
    struct tally tally;
    fsm_time time; ///< Of the latest tick that the game has sent.
    bool is_over;  ///< That was the last.

    struct bot_copy copy;
    size_t reloads_done;
    bool is_out_of_memory, is_closing;
    bool has_next;
    bot_observation next; ///< Sensed, and yet to be answered.
};

/// Makes the client. Close the player in any case.
bot_status player_open(struct player *player, const struct player_options *options,
                       bot_error *error);

/// Makes the reloads that come before a tick at this time, for a caller who knows it beforehand.
bot_status player_reload_for(struct player *player, fsm_time next_tick, bot_error *error);

/// Makes the reloads that are surely due, waits for the game's next tick, answers it and counts it.
bot_status player_tick(struct player *player, bot_error *error);

/// Waits for the game's next tick, whose time is then the player's, and leaves it for
/// player_tick().
bot_status player_await(struct player *player, bot_error *error);

/// Answers and counts a tick, for a player whose referee and seat are in another process. See
/// client_take_view(). There is no wish once the game is over.
bot_status player_answer(struct player *player, const bot_observation *observation,
                         const bot_view *view, struct wish *wish, bot_error *error);

/// Fills in the state and the hook whose code is running. Safe in a signal handler.
void player_locate(const struct player *player, struct forfeit *forfeit);

/// What a seat's luck comes from.
uint64_t player_seed(uint64_t game_seed, size_t seat);

/// From now on all its luck comes from this seed of the game.
void player_reseed(struct player *player, uint64_t seed);

/// Cleans up the bot's states.
void player_stop(struct player *player);

/// Gives up its seat, if it has one.
void player_leave(struct player *player);

/// Also leaves. Accepts one that is all zeros.
void player_close(struct player *player);

/// A game in which several players sit, with the radio for their messages. It starts as zeros.
struct shared_game {
    bot_game *game; ///< For the caller to open.
    bot_radio *radio;
};

bot_status shared_game_seat(struct shared_game *shared, struct player *player,
                            const bot_join_options *options, bot_error *error);

/// After every player has left.
void shared_game_close(struct shared_game *shared);

/// Plays one tick for the player with this index. False once it has played its last.
typedef bool turn_function(size_t index, void *user);

/// Gives each of `count` players, at most BOT_MAX_SEATS, turns until it has had its last: one after
/// another, or else each on a thread of its own. If a thread cannot be started, nobody gets any.
bot_status take_turns(size_t count, bool is_in_order, turn_function *turn, void *user,
                      bot_error *error);

#endif
