// The fog of war: which units, and which events about them, a commander may know of.
#ifndef BOT_SENSES_FOG_OF_WAR_H
#define BOT_SENSES_FOG_OF_WAR_H

#include <botwright/bot/connector.h>
#include <botwright/bot/view.h>

/// Starts as zeros.
struct fog {
    struct unit_list {
        bot_unit *units;
        size_t count, room;
    } now, before; ///< What is in sight, and what was in the previous tick.
    bot_event *events;
    struct lookout *lookouts;
    size_t event_room, lookout_room;
};

/// Sets the view's units and events. False, with the view as it was, when out of memory.
bool fog_lift(struct fog *fog, const bot_observation *observation, bot_view *view);

void fog_free(struct fog *fog);

/// Whether the commander sees what this unit sees.
static inline bool shares_sight(const bot_unit *unit)
{
    return unit->side == BOT_SIDE_OWN || (unit->side == BOT_SIDE_ALLY && !unit->withholds_sight);
}

static inline bool is_unit_event(const bot_event *event)
{
    return event->kind >= BOT_EVENT_UNIT_DAMAGED && event->kind <= BOT_EVENT_ORDER_DROPPED;
}

/// Searches a list that is by rising index. NULL if the unit is not in it.
const bot_unit *find_unit(const bot_unit *units, size_t count, bot_id id);

#endif
