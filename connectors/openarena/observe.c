// The world's latest snapshot as a bot_observation.
#include "connectors/openarena/world.h"

#include "base/array.h"
#include "connectors/openarena/map/level.h"

#include <string.h>

#define FLAG_BITS (1 << OA_POWERUP_RED_FLAG | 1 << OA_POWERUP_BLUE_FLAG)

static const enum oa_powerup powerups[] = {
    [BOT_POWERUP_DAMAGE] = OA_POWERUP_QUAD,
    [BOT_POWERUP_PROTECTION] = OA_POWERUP_BATTLE_SUIT,
    [BOT_POWERUP_SPEED] = OA_POWERUP_HASTE,
    [BOT_POWERUP_INVISIBILITY] = OA_POWERUP_INVISIBILITY,
    [BOT_POWERUP_REGENERATION] = OA_POWERUP_REGENERATION,
    [BOT_POWERUP_FLIGHT] = OA_POWERUP_FLIGHT,
};

static void observe_belongings(const struct oa_world *world, bot_self *self)
{
    const struct oa_player *player = &world->snapshot.player;
    for (size_t i = 0; i < COUNT_OF(powerups); i++) {
        int64_t left_ms = (int64_t)player->powerups[powerups[i]] - world->snapshot.time;
        self->powerups[i] = player->powerups[powerups[i]] && left_ms > 0 ? FSM_MS(1) * left_ms : 0;
    }
    bot_item item;
    if (oa_catalog_item(player->stats[OA_STAT_HOLDABLE], world->level->shown.mode, &item)) {
        bot_text_copy(self->holdable, sizeof self->holdable, item.name);
    }
}

static bot_self observe_self(const struct oa_world *world)
{
    const struct oa_player *player = &world->snapshot.player;
    const bot_score *line =
        oa_scoreboard_line(&world->scoreboard, world->scoreboard.own_player_number);
    bot_self self = {
        .id = line->id,
        .team = line->team,
        .alive = oa_player_is_alive(player),
        .on_ground = player->ground != OA_ENTITY_NONE,
        .in_water = oa_bsp_is_liquid(world->level->bsp, player->origin),
        .has_flag = player->powerups[OA_POWERUP_RED_FLAG] || player->powerups[OA_POWERUP_BLUE_FLAG],
        .position = player->origin,
        .eye = bot_vec_add(player->origin, (bot_vec){.z = (float)player->eye_height}),
        .velocity = player->velocity,
        .facing = oa_facing(player->yaw, player->pitch),
        .health = oa_player_is_alive(player) ? player->stats[OA_STAT_HEALTH] : 0,
        .armour = player->stats[OA_STAT_ARMOUR],
        .weapon = player->weapon < BOT_WEAPON_SLOTS ? player->weapon : 0,
        .score = oa_player_is_spectator(player) ? line->score : player->tallies[OA_TALLY_SCORE],
        .crouching = oa_player_is_alive(player) && player->body_flags & OA_BODY_CROUCHED,
    };
    self.under_water = oa_bsp_is_liquid(world->level->bsp, self.eye);
    for (int weapon = 1; weapon < BOT_WEAPON_SLOTS; weapon++) {
        self.has_weapon[weapon] = (uint32_t)player->stats[OA_STAT_WEAPONS] >> weapon & 1;
        self.ammo[weapon] = player->ammo[weapon];
    }
    if (self.alive) {
        observe_belongings(world, &self);
    }
    return self;
}

static bool is_seeable_player(const struct oa_world *world, const struct oa_entity *entity)
{
    return entity->type == OA_TYPE_PLAYER && entity->number < OA_PLAYER_NUMBERS &&
           entity->number != world->scoreboard.own_player_number &&
           world->scoreboard.entries[entity->number].present &&
           !(entity->flags & (OA_ENTITY_DEAD | OA_ENTITY_UNDRAWN)) &&
           !(entity->powerups >> OA_POWERUP_INVISIBILITY & 1);
}

static int known_weapon(const struct oa_entity *entity)
{
    return entity->weapon < BOT_WEAPON_SLOTS ? entity->weapon : 0;
}

static bot_player observe_player(const struct oa_world *world, const struct oa_entity *entity)
{
    const bot_score *line = oa_scoreboard_line(&world->scoreboard, entity->number);
    bot_player player = {
        .id = line->id,
        .team = line->team,
        .position = entity->motion.base,
        .velocity = entity->motion.delta,
        .facing = oa_facing(entity->turning.base.y, entity->turning.base.x),
        .weapon = known_weapon(entity),
        .firing = entity->flags & OA_ENTITY_FIRING,
        .has_flag = entity->powerups & FLAG_BITS,
        .crouching = entity->box && (entity->box >> 16) - 32 < OA_PLAYER_ABOVE,
    };
    for (size_t i = 0; i < COUNT_OF(powerups); i++) {
        player.has_powerup[i] = entity->powerups >> powerups[i] & 1;
    }
    memcpy(player.name, line->name, sizeof player.name);
    return player;
}

static bot_projectile observe_projectile(const struct oa_world *world,
                                         const struct oa_entity *entity)
{
    return (bot_projectile){
        .id = oa_world_entity_id(world, entity),
        .owner = oa_scoreboard_line(&world->scoreboard, entity->other)->id,
        .weapon = known_weapon(entity),
        .position = oa_motion_position(&entity->motion, world->snapshot.time),
        .velocity = oa_motion_velocity(&entity->motion, world->snapshot.time),
    };
}

static void observe_entities(const struct oa_world *world, struct oa_observation_lists *lists,
                             bot_observation *seen)
{
    for (size_t i = 0; i < world->snapshot.entity_count; i++) {
        const struct oa_entity *entity = &world->snapshot.entities[i];
        if (is_seeable_player(world, entity)) {
            lists->players[seen->player_count++] = observe_player(world, entity);
        } else if (entity->type == OA_TYPE_MISSILE) {
            lists->projectiles[seen->projectile_count++] = observe_projectile(world, entity);
        } else if (oa_world_item(world, entity, &lists->items[seen->item_count])) {
            seen->item_count++;
        } else if (oa_movers_observe(&world->level->movers, entity, world->snapshot.time,
                                     &lists->movers[seen->mover_count])) {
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

static void locate_flag(const struct oa_world *world, const bot_self *self, bot_flag *flag)
{
    const struct oa_snapshot *snapshot = &world->snapshot;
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
        if (carried && is_seeable_player(world, entity) && entity->powerups >> powerup & 1) {
            place_flag(flag, entity->motion.base,
                       oa_scoreboard_line(&world->scoreboard, entity->number)->id);
        } else if (dropped && entity->type == OA_TYPE_ITEM && entity->model == kind &&
                   entity->dropped) {
            place_flag(flag, oa_item_position(entity, snapshot->time), (bot_id){0});
        }
    }
}

static void observe_flags(const struct oa_world *world, struct oa_observation_lists *lists,
                          bot_observation *seen)
{
    const char *states = oa_stream_config(world->stream, OA_CONFIG_FLAGS);
    for (bot_team team = BOT_TEAM_RED; team <= BOT_TEAM_BLUE; team++) {
        int digit = *states ? *states++ : '0';
        bot_flag *flag = &lists->flags[seen->flag_count++];
        *flag = (bot_flag){
            .team = team,
            .state = digit == '1'   ? BOT_FLAG_CARRIED
                     : digit == '2' ? BOT_FLAG_DROPPED
                                    : BOT_FLAG_HOME,
            .base = world->level->flag_bases[team],
        };
        locate_flag(world, &seen->self, flag);
    }
}

static int32_t config_number(const struct oa_world *world, enum oa_config index)
{
    const char *text = oa_stream_config(world->stream, (int)index);
    return oa_next_number(&text);
}

static void observe_scores(const struct oa_world *world, struct oa_observation_lists *lists,
                           bot_observation *seen)
{
    for (int32_t player_number = 0; player_number < OA_PLAYER_NUMBERS; player_number++) {
        const struct oa_scoreboard_entry *entry = &world->scoreboard.entries[player_number];
        bool own = player_number == world->scoreboard.own_player_number;
        if (entry->present && (own || !entry->spectator)) {
            bot_score *line = &lists->scores[seen->score_count++];
            *line = entry->line;
            line->score = own ? seen->self.score : line->score;
        }
    }
    if (seen->features & BOT_FEATURE_TEAMS) {
        seen->team_scores[BOT_TEAM_RED] = config_number(world, OA_CONFIG_FIRST_SCORE);
        seen->team_scores[BOT_TEAM_BLUE] = config_number(world, OA_CONFIG_SECOND_SCORE);
    }
}

static bool is_decided(const struct oa_world *world)
{
    return config_number(world, OA_CONFIG_DECIDED) == 1 ||
           world->snapshot.player.body == OA_BODY_INTERMISSION;
}

bot_result oa_world_result(const struct oa_world *world, const bot_observation *seen)
{
    int first = config_number(world, OA_CONFIG_FIRST_SCORE);
    int second = config_number(world, OA_CONFIG_SECOND_SCORE);
    bool teams = seen->features & BOT_FEATURE_TEAMS;
    int ours = teams ? seen->team_scores[seen->self.team] : seen->self.score;
    int theirs = ours == first ? second : first;
    return ours > theirs ? BOT_RESULT_WON : ours < theirs ? BOT_RESULT_LOST : BOT_RESULT_DRAW;
}

void oa_observe(const struct oa_world *world, struct oa_observation_lists *lists,
                bot_observation *observation)
{
    *observation = (bot_observation){
        .time = world->time,
        .round = world->round,
        .level = &world->level->shown,
        .features = world->level->features,
        .self = observe_self(world),
        .players = lists->players,
        .items = lists->items,
        .projectiles = lists->projectiles,
        .movers = lists->movers,
        .flags = lists->flags,
        .scores = lists->scores,
        .events = world->events,
        .event_count = world->event_count,
        .missed_ticks = world->missed_ticks,
        .sounds = world->sounds,
        .sound_count = world->sound_count,
    };
    // A spectator flies through walls or looks through another's eyes, which a bot may not.
    if (!oa_player_is_spectator(&world->snapshot.player)) {
        observe_entities(world, lists, observation);
    }
    if (observation->features & BOT_FEATURE_FLAGS) {
        observe_flags(world, lists, observation);
    }
    observe_scores(world, lists, observation);
    observation->result =
        is_decided(world) ? oa_world_result(world, observation) : BOT_RESULT_UNFINISHED;
}
