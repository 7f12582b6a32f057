// What one player sees of a flag, the whole team knows.
#include "ctf.h"

#define BETWEEN_REPORTS FSM_MS(250)
#define STALE FSM_SECONDS(4) // by then a carrier is somewhere else

static void track(bot_agent *me, const bot_flag *flag, const char *topic, struct sighting *sighting)
{
    fsm_time now = me->view->time;
    const bot_event *report = bot_view_message(me->view, topic);
    if (flag->state != sighting->state) {
        *sighting = (struct sighting){.state = flag->state};
    }
    if (flag->state == BOT_FLAG_HOME) {
        return;
    }
    if (flag->visible || report) {
        sighting->is_fresh = true;
        sighting->position = flag->visible ? flag->position : report->position;
        sighting->time = now;
    }
    if (flag->visible && now - sighting->told_at >= BETWEEN_REPORTS) {
        bot_tell_team(me, &(bot_message){topic, flag->position});
        sighting->told_at = now;
    }
    sighting->is_fresh &= flag->state == BOT_FLAG_DROPPED || now - sighting->time < STALE;
}

void share_sightings(bot_agent *me)
{
    struct ctf *mind = me->context;
    track(me, bot_own_flag(me), "our flag", &mind->ours);
    track(me, bot_enemy_flag(me), "their flag", &mind->theirs);
}
