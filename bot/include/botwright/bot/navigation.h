/// The route that bot_go_to() follows, and the links that it may use.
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

/// False while it is closed by either of these, or to the bot's team, or because it has let the bot
/// down too often.
BOT_API bool bot_link_is_open(const bot_agent *me, const bot_link *link);

#endif
