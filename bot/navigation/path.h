// The navigator's path: finding one, keeping to it, and telling how much is left.
#ifndef BOT_NAVIGATION_PATH_H
#define BOT_NAVIGATION_PATH_H

#include "bot/navigation/navigator.h"

#define SETBACK_DELAY 5.0F // seconds held against the link that let the bot down
#define FALL 64.0F         // so far below a link, the bot has fallen off it

static inline bool is_travelling(const struct navigator *navigator)
{
    return navigator->status == BOT_NAV_MOVING || navigator->status == BOT_NAV_STUCK;
}

/// Where the path ends.
static inline bot_vec destination(const struct navigator *navigator)
{
    return navigator->errand ? navigator->router.level->movers[navigator->errand - 1].button
                             : navigator->goal;
}

static inline const bot_link *link_at(const struct navigator *navigator, size_t index)
{
    return &navigator->router.level->links[navigator->path[index]];
}

/// The link being travelled, or NULL on the last stretch.
static inline const bot_link *current_link(const struct navigator *navigator)
{
    return navigator->next < navigator->length ? link_at(navigator, navigator->next) : NULL;
}

static inline uint32_t index_of(const struct navigator *navigator, const bot_link *link)
{
    return (uint32_t)(link - navigator->router.level->links);
}

void path_drop(struct navigator *navigator);

struct course path_course(const struct navigator *navigator, const bot_view *view);

/// Off the graph, or where it knows no way out, the bot heads straight for its goal.
bool navigator_is_lost(struct navigator *navigator, const bot_view *view);

/// Moves on along the path to the node that the bot is in. False if it has strayed from it.
bool path_keep_to(struct navigator *navigator);

/// To the goal, or first to a button. False if there is none.
bool path_find(struct navigator *navigator, const bot_view *view);

/// Drops a path that a door has overtaken, by shutting on it or by opening.
void path_mind_doors(struct navigator *navigator, const bot_view *view);

float path_seconds_left(const struct navigator *navigator, const bot_view *view);

#endif
