/// The route that bot_go_to() follows, and the links that it may use and what they cost.
#ifndef BOTWRIGHT_BOT_NAVIGATION_H
#define BOTWRIGHT_BOT_NAVIGATION_H

#include <botwright/bot/orders.h>

/// The `n`th link ahead on the present route, from 0; NULL after the last. It is one of the
/// level's.
BOT_API const bot_link *bot_route_link(const bot_agent *me, size_t n);

/// Keeps routes off one of the level's links for a while, or with a duration of zero lets them on
/// again. A route that uses it is planned anew. This outlasts states and deaths, but not the round.
BOT_API void bot_close_link(bot_agent *me, const bot_link *link, fsm_time duration);

/// The same for all links of a kind, until further notice: no jump pads for a flag carrier, say.
BOT_API void bot_close_link_kind(bot_agent *me, bot_link_kind kind, bool closed);

/// Makes one of the level's links count as so many seconds longer, in place of any earlier such
/// cost: for routes, and for bot_travel_seconds(). It outlasts states and deaths, but not the
/// round.
BOT_API void bot_set_link_cost(bot_agent *me, const bot_link *link, float seconds);

/// Adds to the cost of each link that ends within `radius` of `point`, so that a route through the
/// middle counts as about `seconds` longer: for a place where an enemy waits, say.
BOT_API void bot_add_danger(bot_agent *me, bot_vec point, float radius, float seconds);

/// Drops the costs that those two gave.
BOT_API void bot_clear_costs(bot_agent *me);

/// False while it is closed by either of these, or to the bot's team, or because it has let the bot
/// down too often.
BOT_API bool bot_link_is_open(const bot_agent *me, const bot_link *link);

#endif
