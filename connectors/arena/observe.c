// The whole game from one seat. A perception, the library's or the referee's, decides what is
// sensed.
#include "connectors/arena/hosted_arena.h"

#include <string.h>

struct viewer {
    const struct host *host;
    const struct arena *game;
    const struct arena_player *player;
    struct arena_lists *lists;
};

static bot_vec level_motion(struct vec2 velocity)
{
    return (bot_vec){velocity.x, velocity.y, 0};
}

/// `self` starts as zeros.
static void describe_self(const struct viewer *viewer, bot_self *self)
{
    const struct arena_player *player = viewer->player;
    self->id = host_player_id(viewer->host, player);
    self->team = (bot_team)player->team;
    self->alive = player->alive;
    self->on_ground = true;
    self->has_flag = arena_has_flag(viewer->game, player);
    self->position = arena_lift(player->position);
    self->eye = (bot_vec){player->position.x, player->position.y, ARENA_EYE_HEIGHT};
    self->velocity = level_motion(player->velocity);
    self->facing = (bot_angles){player->yaw, player->pitch};
    self->health = player->health;
    self->armour = player->armour;
    self->weapon = (int)player->weapon;
    self->score = player->score;
    self->crouching = player->crouching;
    memcpy(self->has_weapon, player->has_weapon, sizeof player->has_weapon);
    memcpy(self->ammo, player->ammo, sizeof player->ammo);
}

static void describe_player(const struct viewer *viewer, const struct arena_player *player,
                            bot_player *described)
{
    *described = (bot_player){
        .id = host_player_id(viewer->host, player),
        .team = (bot_team)player->team,
        .position = arena_lift(player->position),
        .velocity = level_motion(player->velocity),
        .facing = {player->yaw, player->pitch},
        .weapon = (int)player->weapon,
        .firing = player->firing,
        .has_flag = arena_has_flag(viewer->game, player),
        .crouching = player->crouching,
    };
    memcpy(described->name, player->name, sizeof described->name);
}

static void list_players_and_scores(const struct viewer *viewer, bot_observation *observation)
{
    const struct arena_player *player = viewer->game->players;
    for (; observation->score_count < (size_t)viewer->game->player_count; player++) {
        if (!player->present) {
            continue;
        }
        bot_score *score = &viewer->lists->scores[observation->score_count++];
        score->id = host_player_id(viewer->host, player);
        score->team = (bot_team)player->team;
        score->score = player->score;
        memcpy(score->name, player->name, sizeof score->name);
        if (player != viewer->player && player->alive) {
            describe_player(viewer, player, &viewer->lists->players[observation->player_count++]);
        }
    }
    memcpy(observation->team_scores, viewer->game->team_scores, sizeof observation->team_scores);
}

/// The list seldom changes, so only the entries that differ from the seat's last are copied.
static void list_items(struct seat *seat, bot_observation *observation)
{
    const struct arena *game = seat->host->game;
    const bot_item *all = seat->host->level.items;
    bot_item *listed = seat->lists->items;
    size_t count = 0;
    for (int i = 0, total = game->map->item_count; i < total; i++) {
        if (!arena_item_is_there(game, i)) {
            continue;
        }
        if (count >= seat->items_listed || listed[count].id.index != all[i].id.index) {
            listed[count] = all[i];
        }
        count++;
    }
    observation->item_count = seat->items_listed = count;
}

static void list_projectiles(const struct viewer *viewer, bot_observation *observation)
{
    for (int i = 0; i < viewer->game->projectile_count; i++) {
        const struct arena_projectile *projectile = &viewer->game->projectiles[i];
        float speed = arena_weapon_rules[projectile->weapon].speed;
        bot_id id = {
            (uint32_t)(ARENA_FIRST_PROJECTILE_ID + projectile->serial % ARENA_PROJECTILE_IDS),
            (uint32_t)(1 + projectile->serial / ARENA_PROJECTILE_IDS)};
        viewer->lists->projectiles[observation->projectile_count++] = (bot_projectile){
            .id = id,
            .owner = host_player_id(viewer->host, projectile->owner),
            .weapon = (int)projectile->weapon,
            .position = arena_lift(projectile->position),
            .velocity = level_motion(vec2_scale(projectile->direction, speed)),
        };
    }
}

static bot_flag describe_flag(const struct viewer *viewer, enum arena_team team)
{
    const struct arena_flag *flag = &viewer->game->flags[team];
    return (bot_flag){
        .team = (bot_team)team,
        .state = (bot_flag_state)flag->state,
        .base = arena_lift(viewer->game->map->bases[team]),
        .located = true,
        .position = arena_lift(flag->position),
        .carrier = flag->carrier ? host_player_id(viewer->host, flag->carrier) : (bot_id){0},
    };
}

static void list_sounds(struct seat *seat, bot_observation *observation)
{
    const struct host *host = seat->host;
    observation->sound_count = sound_log_list(&host->sounds, seat->next_sound, host->game,
                                              seat->player, seat->lists->sounds);
    seat->next_sound = host->sounds.count;
}

/// The two lists change places, so that new events leave the ones being read alone.
void seat_show_events(struct seat *seat, bot_observation *observation)
{
    struct event_list spare = {.events = seat->shown.events, .capacity = seat->shown.capacity};
    seat->shown = seat->unseen;
    seat->unseen = spare;
    observation->events = seat->shown.events;
    observation->event_count = seat->shown.count;
}

void arena_observation_init(bot_observation *observation, const struct arena_level *level,
                            const struct arena_lists *lists)
{
    *observation = (bot_observation){
        .round = 1,
        .level = &level->level,
        .features = level->features,
        .players = lists->players,
        .items = lists->items,
        .projectiles = lists->projectiles,
        .flags = lists->flags,
        .scores = lists->scores,
        .sounds = lists->sounds,
    };
}

void seat_describe(struct seat *seat, bot_observation *observation)
{
    const struct host *host = seat->host;
    struct viewer viewer = {host, host->game, seat->player, seat->lists};
    arena_observation_init(observation, &host->level, seat->lists);
    observation->time = (host->game->tick - seat->joined_at) * ARENA_TICK_TIME;
    observation->result = (bot_result)seat->player->result;
    observation->over = host->game->over;
    describe_self(&viewer, &observation->self);
    list_players_and_scores(&viewer, observation);
    list_items(seat, observation);
    list_projectiles(&viewer, observation);
    if (host->level.features & BOT_FEATURE_FLAGS) {
        seat->lists->flags[observation->flag_count++] = describe_flag(&viewer, ARENA_RED);
        seat->lists->flags[observation->flag_count++] = describe_flag(&viewer, ARENA_BLUE);
    }
    list_sounds(seat, observation);
}
