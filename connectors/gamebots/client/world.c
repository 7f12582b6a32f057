// The world of one map: filled in from the handshake, and turned into observations.
#include "connectors/gamebots/client/world.h"

#include "base/c_locale.h"
#include "base/hash.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define RUN_SPEED 440
#define ACCELERATION 2048
#define GRAVITY 950
#define EYE_HEIGHT (GB_WAIST + 38 * GB_SCALE) // above `position`

bot_id gb_id_of(const char *name)
{
    if (!*name || gb_same(name, "None")) {
        return (bot_id){0};
    }
    uint64_t hash = HASH_START;
    for (; *name; name++) {
        hash = hash_byte(hash, (unsigned char)c_tolower((unsigned char)*name));
    }
    return (bot_id){(uint32_t)(hash % INT32_MAX) + 1, (uint32_t)(hash >> 33)};
}

struct gb_world *gb_world_create(void)
{
    struct gb_world *world = calloc(1, sizeof *world);
    if (world) {
        world->seen = &world->sights[0];
        world->coming = &world->sights[1];
        world->level = (bot_level){
            .run_speed = RUN_SPEED * GB_SCALE,
            .gravity = GRAVITY * GB_SCALE,
            .items = world->items,
            .shot_lag = GB_WAKE_UP,
        };
    }
    return world;
}

void gb_world_destroy(struct gb_world *world)
{
    if (world) {
        gb_graph_release(&world->graph);
        free(world);
    }
}

void gb_world_set_clock(struct gb_world *world, const struct gb_message *message)
{
    double seconds = gb_real(message, "Time", -1);
    fsm_time clock = FSM_MS(1) * llround(seconds * 1000);
    if (seconds >= 0 && !world->has_clock) {
        world->has_clock = true;
        world->first_clock = clock;
    }
    world->clock = clock > world->clock ? clock : world->clock;
}

bot_score *gb_world_score(struct gb_world *world, bot_id player)
{
    for (size_t i = 0; i < world->score_count; i++) {
        if (bot_id_equal(world->scores[i].id, player)) {
            return &world->scores[i];
        }
    }
    if (!player.index || world->score_count == GB_MAX_PLAYERS) {
        return NULL;
    }
    world->scores[world->score_count] = (bot_score){.id = player};
    return &world->scores[world->score_count++];
}

bot_score *gb_world_note_player(struct gb_world *world, const struct gb_message *message,
                                const char *key)
{
    bool plays = !gb_bool(message, "Spectator", false);
    bot_score *score = plays ? gb_world_score(world, gb_id(message, key)) : NULL;
    if (score && gb_has(message, "Name")) {
        bot_text_copy(score->name, sizeof score->name, gb_text(message, "Name"));
    }
    if (score && gb_has(message, "Team") && world->level.mode != BOT_MODE_DEATHMATCH) {
        score->team = gb_team(message, "Team");
    }
    return score;
}

static const bot_item *find_item(const struct gb_world *world, bot_id id)
{
    for (size_t i = 0; i < world->level.item_count; i++) {
        if (bot_id_equal(world->items[i].id, id)) {
            return &world->items[i];
        }
    }
    return NULL;
}

bot_item gb_world_item(const struct gb_world *world, const struct gb_message *message)
{
    bot_item item = {.id = gb_id(message, "Id"), .amount = gb_int(message, "Amount", 0)};
    const bot_item *known = find_item(world, item.id);
    if (known) {
        return *known;
    }
    gb_point(message, "Location", &item.position);
    bot_text_copy(item.name, sizeof item.name, gb_text(message, "Type"));
    gb_catalog_describe(&world->catalog, gb_id(message, "Type"), &item);
    if (gb_bool(message, "Dropped", false)) {
        item.respawn = 0;
        item.limit = item.kind == BOT_ITEM_WEAPON ? 0 : item.limit;
    }
    return item;
}

bool gb_world_add_item(struct gb_world *world, const struct gb_message *message)
{
    bot_item item = gb_world_item(world, message);
    if (!item.id.index || !item.respawn || find_item(world, item.id) ||
        !gb_point(message, "Location", &item.position)) {
        return true;
    }
    if (world->level.item_count == GB_MAX_ITEMS) {
        return false;
    }
    world->spots[world->level.item_count].pickup = gb_id(message, "Type");
    world->spots[world->level.item_count].waypoint = gb_id(message, "NavPointId");
    world->items[world->level.item_count++] = item;
    return true;
}

int gb_world_carried(const struct gb_world *world, const struct gb_message *message,
                     const char *key)
{
    const char *id = gb_text(message, key);
    for (int number = 1; *id && number < BOT_WEAPON_SLOTS; number++) {
        if (gb_same(world->carried[number], id)) {
            return number;
        }
    }
    return 0;
}

static void learn_rules(struct gb_world *world, const struct gb_message *message)
{
    const char *type = gb_text(message, "Gametype");
    world->level.mode = gb_same(type, "BotCTFGame")    ? BOT_MODE_CAPTURE_THE_FLAG
                        : gb_has(message, "MaxTeams")  ? BOT_MODE_TEAM_DEATHMATCH
                        : gb_same(type, "BotTeamGame") ? BOT_MODE_TEAM_DEATHMATCH
                                                       : BOT_MODE_DEATHMATCH;
    bot_text_copy(world->level.name, sizeof world->level.name, gb_text(message, "Level"));
    world->catalog.weapons_stay = gb_bool(message, "WeaponStay", false);
    gb_point(message, "RedBaseLocation", &world->graph.bases[BOT_TEAM_RED]);
    gb_point(message, "BlueBaseLocation", &world->graph.bases[BOT_TEAM_BLUE]);
}

static void learn_mutator(struct gb_world *world, const char *name)
{
    world->lacks_jumping |= gb_same(name, GB_NO_JUMPING);
    if (strncmp(name, GB_REACTION, strlen(GB_REACTION)) == 0) {
        long milliseconds = strtol(name + strlen(GB_REACTION), NULL, 10);
        world->is_refereed = true;
        world->reaction =
            milliseconds > 0 && milliseconds < INT16_MAX ? milliseconds * FSM_MS(1) : 0;
    }
}

/// Only now are the limits known that the items' descriptions need.
static void learn_body(struct gb_world *world, const struct gb_message *message)
{
    double run_speed = fmax(gb_real(message, "GroundSpeed", RUN_SPEED), 1);
    world->is_admitted = true;
    world->self.id = gb_id(message, "BotId");
    world->level.run_speed = (float)run_speed * GB_SCALE;
    world->level.agility =
        (float)(fmax(gb_real(message, "AccelRate", ACCELERATION), 0) / run_speed);
    world->has_dodging = gb_real(message, "DodgeSpeedFactor", 0) > 0;
    world->catalog.full_health = gb_int(message, "HealthFull", 100);
    world->catalog.most_health = gb_int(message, "HealthMax", 199);
    world->catalog.most_armour = gb_int(message, "ShieldStrengthMax", 150);
    for (size_t i = 0; i < world->level.item_count; i++) {
        // An item floats, whereas its waypoint is where a player stands.
        const bot_vec *place = gb_graph_place(&world->graph, world->spots[i].waypoint);
        world->items[i].position = place ? *place : world->items[i].position;
        gb_catalog_describe(&world->catalog, world->spots[i].pickup, &world->items[i]);
    }
}

static bot_status hear_handshake(struct gb_world *world, const struct gb_message *message,
                                 bot_error *error)
{
    if (gb_is(message, "NAV") || gb_is(message, "INGP")) {
        return gb_graph_add(&world->graph, message, error);
    }
    if (gb_is(message, "EHS")) {
        world->has_handshake = true;
        return gb_graph_build(&world->graph, &world->level, error);
    }
    if (gb_is(message, "INV") && !gb_world_add_item(world, message)) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "the map has more than %d items", GB_MAX_ITEMS);
    }
    if (gb_is(message, "NFO")) {
        learn_rules(world, message);
    } else if (gb_is(message, "MUT")) {
        learn_mutator(world, gb_text(message, "Name"));
    } else if (gb_is(message, "PLR")) {
        gb_world_note_player(world, message, "Id");
    }
    return BOT_OK;
}

bot_status gb_world_hear(struct gb_world *world, const struct gb_message *message, bot_error *error)
{
    if (gb_is(message, "ITC")) {
        gb_catalog_add(&world->catalog, message, &world->level);
    } else if (!world->has_handshake) {
        return hear_handshake(world, message, error);
    } else if (gb_is(message, "INITED") && !world->is_admitted) {
        learn_body(world, message);
    } else {
        gb_world_follow(world, message);
    }
    return BOT_OK;
}

/// No server announces the winner, so the last scores that it told have to decide.
static bot_result result_of(const struct gb_world *world)
{
    const bot_self *self = &world->self;
    int own = self->team ? world->team_scores[self->team] : self->score;
    int rival = INT_MIN;
    if (self->team) {
        rival = world->team_scores[self->team == BOT_TEAM_RED ? BOT_TEAM_BLUE : BOT_TEAM_RED];
    }
    for (size_t i = 0; !self->team && i < world->score_count; i++) {
        const bot_score *other = &world->scores[i];
        rival = other->score > rival && !bot_id_equal(other->id, self->id) ? other->score : rival;
    }
    return own > rival ? BOT_RESULT_WON : own < rival ? BOT_RESULT_LOST : BOT_RESULT_DRAW;
}

static unsigned features_of(const struct gb_world *world)
{
    const bot_level *level = &world->level;
    return BOT_FEATURE_BODY | BOT_FEATURE_CHAT | BOT_FEATURE_HEARING |
           (world->lacks_jumping ? 0U : BOT_FEATURE_JUMPING) |
           (world->has_dodging ? BOT_FEATURE_DODGING : 0U) |
           (world->catalog.has_secondary_fire ? BOT_FEATURE_SECONDARY_FIRE : 0U) |
           (level->link_count ? BOT_FEATURE_ROUTES : 0U) |
           (level->item_count ? BOT_FEATURE_ITEMS : 0U) |
           (world->catalog.weapon_count ? BOT_FEATURE_WEAPONS : 0U) |
           (level->mode != BOT_MODE_DEATHMATCH ? BOT_FEATURE_TEAMS : 0U) |
           (level->mode == BOT_MODE_CAPTURE_THE_FLAG ? BOT_FEATURE_FLAGS : 0U);
}

static bool holds_flag(const struct gb_sight *seen, bot_id player)
{
    bool holds = false;
    for (size_t i = 0; i < seen->flag_count; i++) {
        holds |= player.index && bot_id_equal(seen->flags[i].carrier, player);
    }
    return holds;
}

/// Fills in what takes more than one message to know.
static void cross_refer(struct gb_world *world)
{
    bot_self *self = &world->self;
    const bot_score *score = gb_world_score(world, self->id);
    self->score = score ? score->score : 0;
    self->eye = bot_vec_add(self->position, (bot_vec){0, 0, EYE_HEIGHT});
    self->powerups[BOT_POWERUP_DAMAGE] =
        world->double_damage_until > world->clock ? world->double_damage_until - world->clock : 0;
    self->has_flag = self->alive && holds_flag(world->seen, self->id);
    for (size_t i = 0; i < world->seen->player_count; i++) {
        bot_player *player = &world->seen->players[i];
        player->has_flag = holds_flag(world->seen, player->id);
        for (size_t n = 0; n < world->event_count; n++) {
            bot_event *event = &world->events[n];
            if (event->kind == BOT_EVENT_DAMAGED && bot_id_equal(event->other, player->id)) {
                event->direction = bot_vec_unit(bot_vec_sub(player->position, self->position));
            }
        }
    }
}

void gb_world_observe(struct gb_world *world, bot_observation *observation)
{
    cross_refer(world);
    const struct gb_sight *seen = world->seen;
    bool sees = world->self.alive;
    *observation = (bot_observation){
        .time = world->clock - world->first_clock,
        .round = 1 + world->restarts,
        .level = &world->level,
        .features = features_of(world),
        .result = world->is_over && world->has_clock ? result_of(world) : BOT_RESULT_UNFINISHED,
        .over = world->is_over,
        .self = world->self,
        .players = seen->players,
        .player_count = sees ? seen->player_count : 0,
        .items = seen->items,
        .item_count = sees ? seen->item_count : 0,
        .projectiles = seen->projectiles,
        .projectile_count = sees ? seen->projectile_count : 0,
        .flags = seen->flags,
        .flag_count = seen->flag_count,
        .scores = world->scores,
        .score_count = world->score_count,
        .team_scores = {0, world->team_scores[BOT_TEAM_RED], world->team_scores[BOT_TEAM_BLUE]},
        .events = world->events,
        .event_count = world->event_count,
        .missed_ticks = world->batch_count ? world->batch_count - 1 : 0,
        .sounds = world->sounds,
        .sound_count = world->sound_count,
        .field_of_view = world->field_of_view,
    };
    world->batch_count = 0;
    world->event_count = world->sound_count = 0;
    world->has_tick = false;
}
