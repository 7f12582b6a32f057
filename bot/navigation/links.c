// A bot's say in its routes.
#include "bot/client/agent.h"
#include "bot/navigation/path.h"

#include <botwright/bot/navigation.h>

/// False if `link` is not one of the present level's.
static bool find_index(const struct router *router, const bot_link *link, uint32_t *index)
{
    if (!router->level) {
        return false;
    }
    uintptr_t offset = (uintptr_t)link - (uintptr_t)router->level->links;
    *index = (uint32_t)(offset / sizeof *link);
    return offset / sizeof *link < router->level->link_count;
}

const bot_link *bot_route_link(const bot_agent *me, size_t n)
{
    const struct navigator *navigator = &agent_of(me)->navigator;
    return is_travelling(navigator) && n < navigator->length - navigator->next
               ? link_at(navigator, navigator->next + n)
               : NULL;
}

void bot_close_link(bot_agent *me, const bot_link *link, fsm_time duration)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    fsm_time until = me->view->time + (duration < FSM_MAX_TIME ? duration : FSM_MAX_TIME);
    uint32_t index;
    if (find_index(&navigator->router, link, &index)) {
        router_close_link(&navigator->router, index, duration > 0 ? until : 0);
        navigator_review(navigator);
    }
}

void bot_close_link_kind(bot_agent *me, bot_link_kind kind, bool closed)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    if ((unsigned)kind <= BOT_LINK_LIFT) {
        router_close_kind(&navigator->router, kind, closed);
        navigator_review(navigator);
    }
}

bool bot_link_is_open(const bot_agent *me, const bot_link *link)
{
    const struct router *router = &agent_of(me)->navigator.router;
    uint32_t index;
    return find_index(router, link, &index) && router_is_open(router, index);
}
