// A player whose bot runs in a confined process. This is its referee, which has the seat, the
// senses, the limits and the recording.
#ifndef LAB_CONFINE_CONFINED_PLAYER_H
#define LAB_CONFINE_CONFINED_PLAYER_H

#include "lab/confine/bot_process.h"
#include "lab/play/player.h"

struct confinement {
    const char *home;
    const struct permits *permits; ///< Needed only while the player is opened.
    fsm_time patience;             ///< Processor time for one tick.
    fsm_time budget;               ///< For loading and the whole game.
    struct printout *printout;
};

/// It must stay in place. All zeros is one that was never opened.
struct confined_player {
    struct player *player; ///< With no client. Its tally has the totals, and no states.
    struct bot_process process;
    struct referee referee;
    struct account account; ///< Once the game is over.

    bot_level told; ///< The level as the bot last heard of it, with a copy of its items.
    uint32_t told_round;
    bot_item *told_items;
    size_t told_item_room;
    bool has_told;
    size_t part_count; ///< For the recording, since the latest message to the bot.
};

/// As player_open() and player_tick(), for options with a `compiled` bot. BOT_ERROR_MACHINE is the
/// bot's own fault, which the process's `forfeit` describes. Close the player in any case.
bot_status confined_player_open(struct confined_player *confined, struct player *player,
                                const struct player_options *options,
                                const struct confinement *confinement, bot_error *error);
bot_status confined_player_tick(struct confined_player *confined, bot_error *error);

/// Before player_close().
void confined_player_close(struct confined_player *confined);

/// Whether a part of a recording is JSON that a bot may add to it.
bool line_part_is_sound(const struct line_part *part);

#endif
