#include "connectors/openarena/observe.h"

#include "connectors/openarena/catalog.h"

#include <string.h>

#define FLAG_BITS (1 << OA_POWERUP_RED_FLAG | 1 << OA_POWERUP_BLUE_FLAG)

/// In the game, positive pitch looks down.
static bot_angles facing(float yaw, float pitch)
{
    return (bot_angles){bot_angle_wrap(yaw), -bot_angle_wrap(pitch)};
}

static bot_self observe_self(const struct oa_match *match)
{
    const struct oa_player *player = &match->snapshot.player;
    const bot_score *line = oa_roster_line(&match->roster, match->roster.own_slot);
    bot_self self = {
        .id = line->id,
        .team = line->team,
        .alive = oa_player_is_alive(player),
        .on_ground = player->ground != OA_ENTITY_NONE,
        .in_water = oa_bsp_is_liquid(match->level->bsp, player->origin),
        .has_flag = player->powerups[OA_POWERUP_RED_FLAG] || player->powerups[OA_POWERUP_BLUE_FLAG],
        .position = player->origin,
        .eye = bot_vec_add(player->origin, (bot_vec){.z = (float)player->eye_height}),
        .velocity = player->velocity,
        .facing = facing(player->yaw, player->pitch),
        .health = oa_player_is_alive(player) ? player->stats[OA_STAT_HEALTH] : 0,
        .armour = player->stats[OA_STAT_ARMOUR],
        .weapon = player->weapon < BOT_WEAPON_SLOTS ? player->weapon : 0,
        .score = oa_player_is_spectator(player) ? line->score : player->tallies[OA_TALLY_SCORE],
    };
    self.under_water = oa_bsp_is_liquid(match->level->bsp, self.eye);
    for (int weapon = 1; weapon < BOT_WEAPON_SLOTS; weapon++) {
        self.has_weapon[weapon] = (uint32_t)player->stats[OA_STAT_WEAPONS] >> weapon & 1;
        self.ammo[weapon] = player->ammo[weapon];
    }
    return self;
}

static bool is_seeable_player(const struct oa_match *match, const struct oa_entity *entity)
{
    return entity->type == OA_TYPE_PLAYER && entity->number < OA_SLOTS &&
           entity->number != match->roster.own_slot &&
           match->roster.members[entity->number].present &&
           !(entity->flags & (OA_ENTITY_DEAD | OA_ENTITY_UNDRAWN)) &&
           !(entity->powerups >> OA_POWERUP_INVISIBILITY & 1);
}

static int known_weapon(const struct oa_entity *entity)
{
    return entity->weapon < BOT_WEAPON_SLOTS ? entity->weapon : 0;
}

static bot_player observe_player(const struct oa_match *match, const struct oa_entity *entity)
{
    const bot_score *line = oa_roster_line(&match->roster, entity->number);
    bot_player player = {
        .id = line->id,
        .team = line->team,
        .position = entity->motion.base,
        .velocity = entity->motion.delta,
        .facing = facing(entity->turning.base.y, entity->turning.base.x),
        .weapon = known_weapon(entity),
        .firing = entity->flags & OA_ENTITY_FIRING,
        .has_flag = entity->powerups & FLAG_BITS,
    };
    memcpy(player.name, line->name, sizeof player.name);
    return player;
}

static bot_projectile observe_projectile(const struct oa_match *match,
                                         const struct oa_entity *entity)
{
    return (bot_projectile){
        .id = oa_match_entity_id(match, entity),
        .owner = oa_roster_line(&match->roster, entity->other)->id,
        .weapon = known_weapon(entity),
        .position = oa_motion_position(&entity->motion, match->snapshot.time),
        .velocity = oa_motion_velocity(&entity->motion, match->snapshot.time),
    };
}

static void observe_entities(const struct oa_match *match, struct oa_scene *scene,
                             bot_observation *seen)
{
    for (size_t i = 0; i < match->snapshot.entity_count; i++) {
        const struct oa_entity *entity = &match->snapshot.entities[i];
        if (is_seeable_player(match, entity)) {
            scene->players[seen->player_count++] = observe_player(match, entity);
        } else if (entity->type == OA_TYPE_MISSILE) {
            scene->projectiles[seen->projectile_count++] = observe_projectile(match, entity);
        } else if (oa_match_item(match, entity, &scene->items[seen->item_count])) {
            seen->item_count++;
        } else if (oa_movers_observe(&match->level->movers, entity, match->snapshot.time,
                                     &scene->movers[seen->mover_count])) {
            seen->mover_count++;
        }
    }
}

static void place_flag(bot_flag *flag, bot_vec position, bot_id carrier)
{
    flag->located = true;
    flag->position = position;
    flag->carrier = carrier;
}

static void locate_flag(const struct oa_match *match, const bot_self *self, bot_flag *flag)
{
    const struct oa_snapshot *snapshot = &match->snapshot;
    int32_t kind = flag->team == BOT_TEAM_RED ? OA_KIND_RED_FLAG : OA_KIND_BLUE_FLAG;
    int powerup = flag->team == BOT_TEAM_RED ? OA_POWERUP_RED_FLAG : OA_POWERUP_BLUE_FLAG;
    bool carried = flag->state == BOT_FLAG_CARRIED, dropped = flag->state == BOT_FLAG_DROPPED;
    if (flag->state == BOT_FLAG_HOME) {
        place_flag(flag, flag->base, (bot_id){0});
    } else if (carried && self->alive && snapshot->player.powerups[powerup]) {
        place_flag(flag, self->position, self->id);
    }
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        if (carried && is_seeable_player(match, entity) && entity->powerups >> powerup & 1) {
            place_flag(flag, entity->motion.base,
                       oa_roster_line(&match->roster, entity->number)->id);
        } else if (dropped && entity->type == OA_TYPE_ITEM && entity->model == kind &&
                   entity->dropped) {
            place_flag(flag, oa_item_position(entity, snapshot->time), (bot_id){0});
        }
    }
}

static void observe_flags(const struct oa_match *match, struct oa_scene *scene,
                          bot_observation *seen)
{
    const char *states = oa_stream_config(match->stream, OA_CONFIG_FLAGS);
    for (bot_team team = BOT_TEAM_RED; team <= BOT_TEAM_BLUE; team++) {
        int digit = *states ? *states++ : '0';
        bot_flag *flag = &scene->flags[seen->flag_count++];
        *flag = (bot_flag){
            .team = team,
            .state = digit == '1'   ? BOT_FLAG_CARRIED
                     : digit == '2' ? BOT_FLAG_DROPPED
                                    : BOT_FLAG_HOME,
            .base = match->level->flag_bases[team],
        };
        locate_flag(match, &seen->self, flag);
    }
}

static int32_t config_number(const struct oa_match *match, enum oa_config index)
{
    const char *text = oa_stream_config(match->stream, (int)index);
    return oa_next_number(&text);
}

static void observe_scores(const struct oa_match *match, struct oa_scene *scene,
                           bot_observation *seen)
{
    for (int32_t slot = 0; slot < OA_SLOTS; slot++) {
        const struct oa_member *member = &match->roster.members[slot];
        bool own = slot == match->roster.own_slot;
        if (member->present && (own || !member->spectator)) {
            bot_score *line = &scene->scores[seen->score_count++];
            *line = member->line;
            line->score = own ? seen->self.score : line->score;
        }
    }
    if (seen->features & BOT_FEATURE_TEAMS) {
        seen->team_scores[BOT_TEAM_RED] = config_number(match, OA_CONFIG_FIRST_SCORE);
        seen->team_scores[BOT_TEAM_BLUE] = config_number(match, OA_CONFIG_SECOND_SCORE);
    }
}

static bool is_decided(const struct oa_match *match)
{
    return config_number(match, OA_CONFIG_DECIDED) == 1 ||
           match->snapshot.player.body == OA_BODY_INTERMISSION;
}

bot_result oa_judge(const struct oa_match *match, const bot_observation *seen)
{
    int first = config_number(match, OA_CONFIG_FIRST_SCORE);
    int second = config_number(match, OA_CONFIG_SECOND_SCORE);
    bool teams = seen->features & BOT_FEATURE_TEAMS;
    int ours = teams ? seen->team_scores[seen->self.team] : seen->self.score;
    int theirs = ours == first ? second : first;
    return ours > theirs ? BOT_RESULT_WON : ours < theirs ? BOT_RESULT_LOST : BOT_RESULT_DRAW;
}

void oa_observe(const struct oa_match *match, struct oa_scene *scene, bot_observation *observation)
{
    *observation = (bot_observation){
        .time = match->time,
        .round = match->round,
        .level = &match->level->shown,
        .features = match->level->features,
        .self = observe_self(match),
        .players = scene->players,
        .items = scene->items,
        .projectiles = scene->projectiles,
        .movers = scene->movers,
        .flags = scene->flags,
        .scores = scene->scores,
        .events = match->events,
        .event_count = match->event_count,
        .missed_ticks = match->missed_ticks,
    };
    // A spectator flies through walls or looks through another's eyes, which a bot may not.
    if (!oa_player_is_spectator(&match->snapshot.player)) {
        observe_entities(match, scene, observation);
    }
    if (observation->features & BOT_FEATURE_FLAGS) {
        observe_flags(match, scene, observation);
    }
    observe_scores(match, scene, observation);
    observation->result = is_decided(match) ? oa_judge(match, observation) : BOT_RESULT_UNFINISHED;
}
