// Moving the body along one link of a path, and working it loose when it catches on something.
#ifndef BOT_STEERING_H
#define BOT_STEERING_H

#include <botwright/bot/connector.h>
#include <botwright/bot/view.h>

/// Starts as zeros.
struct steering {
    const bot_link *link;
    bool under_way; ///< The link's start has been passed.
    bot_vec move;   ///< The last tick's.

    bool moving;
    bot_vec checked_position; ///< Where the body was when it last had clearly moved.
    fsm_time checked_at;
    fsm_time sidestep_until;
    bool to_the_left;
};

/// Sets the command's movement, jump and crouch: along `link`, or without one straight to `goal`.
void steer(struct steering *steering, const bot_view *view, const bot_link *link, bot_vec goal,
           bot_command *command);

#endif
