// The lines from BEG to END, which tell all that the bot can see.
#include "connectors/gamebots/world.h"

#include <string.h>

#define FOOTING (60 * GB_SCALE) // a floor no further below a body's middle is stood on

static void on_begin(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    struct gb_sight *sight = world->coming;
    sight->player_count = sight->item_count = sight->projectile_count = sight->flag_count = 0;
}

/// How many batches were due in the `step` of game time that led up to the latest.
static uint32_t batches_in(struct gb_world *world, fsm_time step)
{
    if (step % GB_WAKE_UP) {
        world->pace = GB_PACE_UNEVEN;
    } else if (step == GB_WAKE_UP && world->pace == GB_PACE_UNKNOWN) {
        world->pace = GB_PACE_EVEN;
    }
    return world->pace == GB_PACE_EVEN ? (uint32_t)(step / GB_WAKE_UP) : step > 0;
}

static void on_end(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *whole = world->coming;
    world->coming = world->seen;
    world->seen = whole;
    world->has_tick = true;
    fsm_time before = world->clock;
    gb_world_set_clock(world, message);
    world->batch_count += world->has_batch ? batches_in(world, world->clock - before) : 1;
    world->has_batch = !world->is_dead;
    on_begin(world, message);
}

static void on_self(struct gb_world *world, const struct gb_message *message)
{
    bot_self *self = &world->self;
    const bot_score *score = gb_world_meet(world, message, "BotId");
    self->team = score ? score->team : self->team;
    gb_point(message, "Location", &self->position);
    gb_vector(message, "Velocity", &self->velocity);
    gb_angles(message, "Rotation", &self->facing);
    self->health = gb_int(message, "Health", self->health);
    self->armour = gb_int(message, "Armor", self->armour);
    self->alive = !world->is_dead;
    bot_vec floor;
    self->on_ground = gb_point(message, "FloorLocation", &floor)
                          ? self->position.z - floor.z < FOOTING
                          : fabsf(self->velocity.z) < 1;
    self->weapon = gb_world_carried(world, message, "Weapon");
    if (self->weapon) {
        self->ammo[self->weapon] = gb_int(message, "PrimaryAmmo", self->ammo[self->weapon]);
    }
}

static void on_player(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *sight = world->coming;
    const bot_score *score = gb_world_meet(world, message, "Id");
    bot_player player = {
        .weapon = gb_catalog_weapon(&world->catalog, gb_id(message, "Weapon")),
        .firing = gb_int(message, "Firing", 0) != 0,
    };
    if (score && gb_point(message, "Location", &player.position) &&
        sight->player_count < GB_MAX_PLAYERS) {
        player.id = score->id;
        player.team = score->team;
        memcpy(player.name, score->name, sizeof player.name);
        gb_vector(message, "Velocity", &player.velocity);
        gb_angles(message, "Rotation", &player.facing);
        sight->players[sight->player_count++] = player;
    }
}

static void show_item(struct gb_sight *sight, const bot_item *item)
{
    for (size_t i = 0; i < sight->item_count; i++) {
        if (bot_id_equal(sight->items[i].id, item->id)) {
            return;
        }
    }
    if (item->id.index && sight->item_count < GB_MAX_ITEMS) {
        sight->items[sight->item_count++] = *item;
    }
}

static void on_item(struct gb_world *world, const struct gb_message *message)
{
    bot_item item = gb_world_item(world, message);
    if (gb_bool(message, "Visible", true) && gb_has(message, "Location") &&
        gb_world_add_item(world, message)) {
        show_item(world->coming, &item);
    }
}

static void on_waypoint(struct gb_world *world, const struct gb_message *message)
{
    bot_id id = gb_id(message, "Id");
    bool is_stocked = id.index && gb_bool(message, "ItemSpawned", false);
    for (size_t i = 0; is_stocked && i < world->level.item_count; i++) {
        if (bot_id_equal(world->spots[i].waypoint, id)) {
            show_item(world->coming, &world->items[i]);
        }
    }
}

/// The server gives no owner, but where the owner is now.
static bot_id owner_at(const struct gb_world *world, bot_vec origin)
{
    const struct gb_sight *sight = world->coming;
    for (size_t i = 0; i < sight->player_count; i++) {
        if (bot_distance(sight->players[i].position, origin) < 1) {
            return sight->players[i].id;
        }
    }
    return bot_distance(world->self.position, origin) < 1 ? world->self.id : (bot_id){0};
}

static void on_projectile(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *sight = world->coming;
    bot_projectile projectile = {
        .id = gb_id(message, "Id"),
        .weapon = gb_catalog_weapon(&world->catalog, gb_id(message, "Type")),
    };
    bot_vec origin;
    if (gb_point(message, "Origin", &origin)) {
        projectile.owner = owner_at(world, origin);
    }
    gb_vector(message, "Velocity", &projectile.velocity);
    if (gb_point(message, "Location", &projectile.position) &&
        sight->projectile_count < GB_MAX_PROJECTILES) {
        sight->projectiles[sight->projectile_count++] = projectile;
    }
}

static void on_flag(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *sight = world->coming;
    const char *state = gb_text(message, "State");
    bot_flag flag = {
        .team = gb_team(message, "Team"),
        .state = gb_same(state, "Held")      ? BOT_FLAG_CARRIED
                 : gb_same(state, "Dropped") ? BOT_FLAG_DROPPED
                                             : BOT_FLAG_HOME,
        .carrier = gb_id(message, "Holder"),
    };
    flag.base = world->graph.bases[flag.team];
    flag.located = gb_point(message, "Location", &flag.position);
    if (flag.team && sight->flag_count < 2) {
        sight->flags[sight->flag_count++] = flag;
    }
}

static void on_score(struct gb_world *world, const struct gb_message *message)
{
    bot_score *score = gb_world_meet(world, message, "Id");
    if (score) {
        score->score = gb_int(message, "Score", score->score);
    }
}

static void on_team_score(struct gb_world *world, const struct gb_message *message)
{
    int *score = &world->team_scores[gb_team(message, gb_has(message, "Team") ? "Team" : "Id")];
    *score = gb_int(message, "Score", *score);
}

const struct gb_reaction gb_batch_reactions[] = {
    {"BEG", on_begin},
    {"END", on_end},
    {"SLF", on_self},
    {"PLR", on_player},
    {"INV", on_item},
    {"NAV", on_waypoint},
    {"PRJ", on_projectile},
    {"FLG", on_flag},
    {"PLS", on_score},
    {"TES", on_team_score},
    {0},
};
