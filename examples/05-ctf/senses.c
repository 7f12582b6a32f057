// The team's conditions, and the places that its states go to.
#include "ctf.h"

#define IN_THE_WAY 500.0F // a taker stops for no enemy that is further off
#define WITHIN_REACH 4.0F // seconds

enum role choose_role(const bot_agent *me)
{
    const struct ctf *mind = me->context;
    return me->view->self.has_flag ? TAKER
           : mind->role >= 0       ? (enum role)mind->role
                                   : (enum role)(bot_rank_in_team(me, NULL) % ROLES);
}

static bool has_role(const fsm_tick *tick, const void *role)
{
    return choose_role(tick->context) == *(const enum role *)role;
}

const fsm_condition is_role[ROLES] = {
    {"being the taker", has_role, &(const enum role){TAKER}},
    {"being the hunter", has_role, &(const enum role){HUNTER}},
    {"being the defender", has_role, &(const enum role){DEFENDER}},
};

static bool has_no_mate(const fsm_tick *tick, const void *user)
{
    (void)user;
    size_t team_size;
    bot_rank_in_team(tick->context, &team_size);
    return team_size == 1;
}

const fsm_condition is_alone = {"having no team-mate", has_no_mate};

static bool is_ours_away(const fsm_tick *tick, const void *user)
{
    (void)user;
    return bot_own_flag(tick->context)->state != BOT_FLAG_HOME;
}

const fsm_condition our_flag_is_away = {"our flag being away", is_ours_away};

static bool lies_near(const bot_agent *me, const struct sighting *flag)
{
    return flag->state == BOT_FLAG_DROPPED && flag->is_fresh &&
           bot_travel_seconds(me, flag->position) < WITHIN_REACH;
}

static bool does_ours_lie_near(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    return lies_near(me, &((const struct ctf *)me->context)->ours);
}

const fsm_condition flag_is_within_reach = {"our flag lying within reach", does_ours_lie_near};

const bot_player *choose_enemy(const bot_agent *me)
{
    for (size_t i = 0; i < me->view->player_count; i++) {
        const bot_player *player = &me->view->players[i];
        if (player->visible && player->has_flag && bot_view_is_enemy(me->view, player)) {
            return player;
        }
    }
    return bot_nearest_enemy(me);
}

/// It shoots on the run anyway. This is about stopping for a duel, which a flag does not wait for.
static bool should_fight(const fsm_tick *tick, const void *user)
{
    (void)user;
    const bot_agent *me = tick->context;
    const struct ctf *mind = me->context;
    const bot_player *enemy = choose_enemy(me);
    if (!enemy || !enemy->visible || !bot_is_armed(me) || me->view->self.has_flag ||
        lies_near(me, &mind->ours) || lies_near(me, &mind->theirs)) {
        return false;
    }
    return enemy->has_flag || bot_distance_to(me, enemy->position) < IN_THE_WAY;
}

const fsm_condition fight_is_due = {"meeting an enemy", should_fight};

bool find_our_base(const bot_agent *me, bot_vec *point)
{
    *point = bot_own_flag(me)->base;
    return true;
}

/// With no word of it, its carrier is bound for their base.
bool find_our_flag(const bot_agent *me, bot_vec *point)
{
    const struct ctf *mind = me->context;
    *point = mind->ours.is_fresh ? mind->ours.position : bot_enemy_flag(me)->base;
    return true;
}

bool find_their_flag(const bot_agent *me, bot_vec *point)
{
    const struct ctf *mind = me->context;
    *point = mind->theirs.is_fresh ? mind->theirs.position : bot_enemy_flag(me)->base;
    return true;
}
