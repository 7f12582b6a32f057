// Getting to a goal: keeping a path to it, and telling whether the bot gets on.
#ifndef BOT_NAVIGATION_NAVIGATOR_H
#define BOT_NAVIGATION_NAVIGATOR_H

#include "bot/navigation/doors.h"
#include "bot/navigation/path_finding.h"
#include "bot/navigation/steering.h"

#include <botwright/bot/orders.h>

struct navigator {
    struct router router;
    struct steering steering;
    uint32_t here;          ///< The node that the bot last stood or swam in.
    const bot_link *flight; ///< The jump pad's link by which it means to come down, or NULL.
    const bot_link *trial;  ///< The link by which it has left the ground, until it lands.
    struct door *doors;
    bot_vec velocity; ///< In the last tick.

    bot_nav status;
    bot_vec goal;
    uint32_t goal_node;
    uint32_t errand; ///< The door to whose button the path leads, or 0 if it leads to the goal.
    uint32_t *path;  ///< Links, of which `next` is the one being travelled.
    size_t length, next;
    uint32_t path_node; ///< The node that link `next` leaves; 0 if there is no path.
    bool is_straight;   ///< The path lies along the straight line to the goal.
    bool has_new_costs; ///< Since the path was found.
    bool is_judged;     ///< `status` is this tick's, and no link has been closed since.

    fsm_time progress_at; ///< When the bot last got on.
    float least_left;     ///< The least seconds that have been left to go on this path.
    bot_vec progress_position;
    fsm_time waited; ///< On purpose, since then.
    fsm_time setback_at;
    int setbacks;           ///< Since the bot was nearer to the goal than ever,
    float record;           ///< which was so many seconds away.
    const bot_link *blamed; ///< For the last hold-up.
    fsm_time relent_at;
};

/// Makes a navigator, which starts as zeros, ready for a level. False when out of memory.
bool navigator_open(struct navigator *navigator, const bot_level *level);

/// Opens it anew if the level has been given another graph within the round, as a rig's may be.
bool navigator_keep_up(struct navigator *navigator, const bot_level *level);

void navigator_close(struct navigator *navigator);

/// Notes where the bot is. Once a tick, before anything else.
void navigator_locate(struct navigator *navigator, const bot_view *view);

/// Sets or moves the goal, and tells how the way there is going. Any number of times a tick.
bot_nav navigator_go(struct navigator *navigator, const bot_view *view, bot_vec goal);

/// Drops the goal.
void navigator_stop(struct navigator *navigator);

/// Drops the path if one of its links has been closed. The goal stands.
void navigator_review(struct navigator *navigator);

/// Sets the command's movement, jump and crouch. With no goal, any movement in it stands unless the
/// bot is in the middle of a leap. Once a tick.
struct guidance navigator_steer(struct navigator *navigator, const bot_view *view,
                                bot_command *command);

/// Whether a leap is under way or close ahead, for which no quiet gait will do.
bool navigator_needs_speed(const struct navigator *navigator, const bot_view *view);

/// As bot_travel_seconds(), but may give INFINITY for a way that takes more than `most` seconds.
float navigator_seconds_to(struct navigator *navigator, const bot_view *view, bot_vec point,
                           float most);

#endif
