// A bot for one against one, which makes up for human limits with what it knows.
#ifndef DUELIST_H
#define DUELIST_H

#include <botwright/bot.h>

#define BEARABLE 30.0F // the bot_peril() for which it does not leave its route

/// What the other must have, by all that was seen and heard of it since it last died.
struct rival {
    float toughness; ///< Health and armour together.
    float firepower; ///< Damage a second.
    fsm_time reckoned_at;
};

struct duelist {
    // The parameters, which duelist.c explains.
    float courage, patience, range, aim_short, timing, early, greed, arms, detour, caution;

    struct rival rival;
    bot_vec last_step; ///< The way that it last chose to step.
};

static inline struct duelist *duelist_of(const bot_agent *me)
{
    return me->context;
}

static inline float seconds_since(const bot_agent *me, fsm_time time)
{
    return (float)fsm_time_seconds(me->view->time - time);
}

extern const bot_def duelist;

// odds.c

/// Brings `rival` up to date, in every tick.
void reckon(bot_agent *me);

/// How long the duelist would last in a fight, over how long the other would.
float odds(const bot_agent *me);

extern const fsm_condition is_favourite, is_outmatched;

// items.c

/// The item that is worth most for the time, of those that it could have within so many seconds.
const bot_item *choose_item(const bot_agent *me, float within);

extern const fsm_behaviour gather;

// watch.c

/// Whether it has had news of an enemy within so many seconds.
bool has_news(const bot_agent *me, float seconds, bot_whereabouts *enemy);

extern const fsm_behaviour keep_watch;

// fight.c

/// Steps clear of shots, and towards its best range. False if there is no room.
bool sidestep(bot_agent *me, bot_vec enemy);

extern const fsm_behaviour fight, ambush;
extern const fsm_condition hears_enemy_coming;

#endif
