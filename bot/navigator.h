// Getting to a goal: keeping a path to it, and telling whether the bot gets on.
#ifndef BOT_NAVIGATOR_H
#define BOT_NAVIGATOR_H

#include "bot/route.h"
#include "bot/steering.h"

#include <botwright/bot/orders.h>

struct navigator {
    struct router router;
    struct steering steering;
    uint32_t here;          ///< The node that the bot last stood or swam in.
    const bot_link *flight; ///< The jump pad's link by which it means to come down, or NULL.
    float climb;            ///< Its upward speed in the last tick.

    bot_nav status;
    bot_vec goal;
    uint32_t goal_node;
    uint32_t *path; ///< Links, of which `next` is the one being travelled.
    size_t length, next;
    uint32_t path_node; ///< The node that link `next` leaves; 0 if there is no path.

    fsm_time progress_at; ///< When the bot last got on.
    float least_left;     ///< The least seconds that have been left to go on this path.
    bot_vec progress_position;
    fsm_time setback_at;
    int setbacks; ///< Since the bot was nearer to the goal than ever,
    float record; ///< which was so many seconds away.
    fsm_time relent_at;
};

/// Makes a navigator, which starts as zeros, ready for a level. False when out of memory.
bool navigator_open(struct navigator *navigator, const bot_level *level);
void navigator_close(struct navigator *navigator);

/// Notes where the bot is. Once a tick, before anything else.
void navigator_locate(struct navigator *navigator, const bot_view *view);

/// Sets or moves the goal, and tells how the way there is going. Any number of times a tick.
bot_nav navigator_go(struct navigator *navigator, const bot_view *view, bot_vec goal);

/// Drops the goal.
void navigator_stop(struct navigator *navigator);

/// Drops the path if one of its links has been closed. The goal stands.
void navigator_review(struct navigator *navigator);

/// What getting on takes besides the legs, and so comes before the bot's own orders.
struct guidance {
    bool looks; ///< At `focus`: up a ladder, or at a button.
    bot_vec focus;
    bool fires; ///< Once it faces that.
};

/// Sets the command's movement, jump and crouch. Once a tick.
struct guidance navigator_steer(struct navigator *navigator, const bot_view *view,
                                bot_command *command);

float navigator_seconds_to(struct navigator *navigator, const bot_view *view, bot_vec point);

#endif
