// The bot itself, the players around it, and the flags.
#include <botwright/bot/toolbox.h>

#include <limits.h>

float bot_distance_to(const bot_agent *me, bot_vec point)
{
    return bot_distance(me->view->self.position, point);
}

float bot_angle_to(const bot_agent *me, bot_vec point)
{
    const bot_self *self = &me->view->self;
    float cosine = bot_vec_dot(bot_angles_direction(self->facing),
                               bot_vec_unit(bot_vec_sub(point, self->eye)));
    return acosf(fmaxf(-1, fminf(1, cosine))) / BOT_RADIANS_PER_DEGREE;
}

int bot_toughness(const bot_agent *me)
{
    // Armour takes two thirds of a hit.
    double health = me->view->self.health;
    double toughness = health + fmin(me->view->self.armour, 2 * health);
    return (int)fmax(INT_MIN, fmin(toughness, INT_MAX));
}

static bool is_preferable(const bot_agent *me, const bot_player *player, const bot_player *rival)
{
    if (player->visible != rival->visible) {
        return player->visible;
    }
    return player->seen_at != rival->seen_at
               ? player->seen_at > rival->seen_at
               : bot_distance_to(me, player->position) < bot_distance_to(me, rival->position);
}

static const bot_player *nearest_player(const bot_agent *me, bool is_enemy)
{
    const bot_player *best = NULL;
    for (size_t i = 0; i < me->view->player_count; i++) {
        const bot_player *player = &me->view->players[i];
        if (bot_view_is_enemy(me->view, player) == is_enemy &&
            (player->visible || !bot_is_avoided(me, player->id)) &&
            (!best || is_preferable(me, player, best))) {
            best = player;
        }
    }
    return best;
}

const bot_player *bot_nearest_enemy(const bot_agent *me)
{
    return nearest_player(me, true);
}

const bot_player *bot_nearest_friend(const bot_agent *me)
{
    return nearest_player(me, false);
}

const bot_player *bot_enemy_in_sight(const bot_agent *me)
{
    const bot_player *enemy = bot_nearest_enemy(me);
    return enemy && enemy->visible ? enemy : NULL;
}

#define SIGHT_IS_BETTER FSM_MS(400) // for so long, a sighting says more than a later sound

bool bot_locate_enemy(const bot_agent *me, bot_whereabouts *enemy)
{
    const bot_view *view = me->view;
    const bot_player *seen = bot_nearest_enemy(me);
    *enemy =
        seen ? (bot_whereabouts){seen->id, seen->position, 0, seen->seen_at} : (bot_whereabouts){0};
    fsm_time latest = seen ? seen->seen_at + SIGHT_IS_BETTER : -1;
    for (size_t i = 0; i < view->heard_count; i++) {
        const bot_heard_player *heard = &view->heard[i];
        if ((!view->self.team || heard->team != view->self.team) && heard->heard_at > latest) {
            latest = heard->heard_at;
            *enemy =
                (bot_whereabouts){heard->id, heard->position, heard->uncertainty, heard->heard_at};
        }
    }
    return enemy->id.index;
}

size_t bot_rank_in_team(const bot_agent *me, size_t *team_size)
{
    const bot_self *self = &me->view->self;
    size_t rank = 0, size = 1;
    for (size_t i = 0; self->team && i < me->view->score_count; i++) {
        const bot_score *line = &me->view->scores[i];
        if (line->team == self->team && !bot_id_equal(line->id, self->id)) {
            size++;
            rank += line->id.index < self->id.index;
        }
    }
    if (team_size) {
        *team_size = size;
    }
    return rank;
}

static const bot_flag *find_flag(const bot_view *view, bool is_own)
{
    for (size_t i = 0; i < view->flag_count; i++) {
        if ((view->flags[i].team == view->self.team) == is_own) {
            return &view->flags[i];
        }
    }
    return NULL;
}

const bot_flag *bot_own_flag(const bot_agent *me)
{
    return find_flag(me->view, true);
}

const bot_flag *bot_enemy_flag(const bot_agent *me)
{
    return find_flag(me->view, false);
}
