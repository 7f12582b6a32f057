// The lines that come between batches, as things happen.
#include "connectors/gamebots/world.h"

#include <stdio.h>
#include <string.h>

/// Adds an event, named after `other` if that is a player.
static bot_event *post(struct gb_world *world, bot_event_kind kind, bot_id other)
{
    world->event_count -= world->event_count == GB_MAX_EVENTS;
    bot_event *event = &world->events[world->event_count++];
    *event = (bot_event){.kind = kind, .other = other};
    for (size_t i = 0; i < world->score_count; i++) {
        if (bot_id_equal(world->scores[i].id, other)) {
            memcpy(event->name, world->scores[i].name, sizeof event->name);
        }
    }
    return event;
}

static void on_pose(struct gb_world *world, const struct gb_message *message)
{
    gb_point(message, "Loc", &world->self.position);
    gb_vector(message, "Vel", &world->self.velocity);
    gb_angles(message, "Rot", &world->self.facing);
}

static void on_volume(struct gb_world *world, const struct gb_message *message)
{
    world->self.in_water = gb_bool(message, "WaterVolume", false);
}

static void lose_weapon(struct gb_world *world, int weapon)
{
    *world->carried[weapon] = '\0';
    world->self.has_weapon[weapon] = false;
    world->self.ammo[weapon] = 0;
}

static void end_life(struct gb_world *world)
{
    for (int weapon = 0; weapon < BOT_WEAPON_SLOTS; weapon++) {
        lose_weapon(world, weapon);
    }
    world->self.alive = world->self.in_water = false;
    world->self.health = world->self.armour = world->self.weapon = 0;
}

static void on_spawn(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    end_life(world); // A restart respawns the living too.
    world->is_dead = false;
    world->has_tick = false; // The next batch will tell where.
    post(world, BOT_EVENT_SPAWNED, (bot_id){0});
}

static void on_damage(struct gb_world *world, const struct gb_message *message)
{
    post(world, BOT_EVENT_DAMAGED, gb_id(message, "Instigator"))->amount =
        gb_int(message, "Damage", 0);
}

/// Scores come only with every fifth batch, so the kill that ends a match may never be counted.
static void count_kill(struct gb_world *world, bot_id killer, bot_id victim)
{
    bool is_suicide = !killer.index || bot_id_equal(killer, victim);
    bot_score *score = gb_world_score(world, is_suicide ? victim : killer);
    if (score) {
        score->score += is_suicide ? -1 : 1;
    }
    if (score && world->level.mode == BOT_MODE_TEAM_DEATHMATCH) {
        world->team_scores[score->team] += is_suicide ? -1 : 1;
    }
}

static void on_death(struct gb_world *world, const struct gb_message *message)
{
    post(world, BOT_EVENT_DIED, gb_id(message, "Killer"));
    count_kill(world, gb_id(message, "Killer"), world->self.id);
    end_life(world);
    world->is_dead = world->has_tick = true;
    world->has_batch = false;
}

static void on_kill(struct gb_world *world, const struct gb_message *message)
{
    bot_id killer = gb_id(message, "Killer");
    count_kill(world, killer, gb_id(message, "Id"));
    if (killer.index && bot_id_equal(killer, world->self.id)) {
        post(world, BOT_EVENT_KILLED, gb_id(message, "Id"));
    }
}

static void on_new_inventory(struct gb_world *world, const struct gb_message *message)
{
    int weapon = gb_catalog_weapon(&world->catalog, gb_id(message, "Type"));
    if (weapon && bot_id_equal(world->catalog.arms[weapon].inventory, gb_id(message, "Type"))) {
        snprintf(world->carried[weapon], sizeof world->carried[weapon], "%s",
                 gb_text(message, "Id"));
        world->self.has_weapon[weapon] = true;
    }
}

static void on_pick_up(struct gb_world *world, const struct gb_message *message)
{
    bot_item item = gb_world_item(world, message);
    int amount = gb_int(message, "Amount", item.amount);
    if (item.weapon && amount > 0) {
        int most = world->catalog.arms[item.weapon].most_ammo;
        int *ammo = &world->self.ammo[item.weapon];
        *ammo = (int)fmin((double)*ammo + amount, most > 0 ? most : INT16_MAX);
    }
    // The weapons that a life starts with come in the same way, before its first batch.
    if (world->self.alive) {
        bot_event *event = post(world, BOT_EVENT_PICKED_UP, item.id);
        event->amount = amount;
        memcpy(event->name, item.name, sizeof event->name);
    }
}

static void on_ammo(struct gb_world *world, const struct gb_message *message)
{
    int weapon = gb_world_carried(world, message, "Id");
    if (weapon) {
        world->self.ammo[weapon] = gb_int(message, "PrimaryAmmo", world->self.ammo[weapon]);
    }
}

static void on_weapon_lost(struct gb_world *world, const struct gb_message *message)
{
    lose_weapon(world, gb_world_carried(world, message, "Id"));
}

static void on_chat(struct gb_world *world, const struct gb_message *message)
{
    bot_event *event = post(world, BOT_EVENT_CHAT, gb_id(message, "Id"));
    bot_text_copy(event->name, sizeof event->name, gb_text(message, "Name"));
    bot_text_copy(event->text, sizeof event->text, gb_text(message, "Text"));
}

static void on_join(struct gb_world *world, const struct gb_message *message)
{
    gb_world_meet(world, message, "Id");
}

static void on_leave(struct gb_world *world, const struct gb_message *message)
{
    bot_score *score = gb_world_score(world, gb_id(message, "Id"));
    if (score) {
        *score = world->scores[--world->score_count];
    }
}

/// The only clock that a dead bot has.
static void on_pong(struct gb_world *world, const struct gb_message *message)
{
    double since = gb_real(message, "Time", 0) - fsm_time_seconds(world->clock);
    if (world->is_dead && since > 0.9 * fsm_time_seconds(GB_WAKE_UP)) {
        gb_world_set_clock(world, message);
        world->has_tick = true;
    }
}

static void on_restart(struct gb_world *world, const struct gb_message *message)
{
    if (gb_bool(message, "Finished", false)) {
        world->restarts++;
        world->has_batch = false;
        memset(world->team_scores, 0, sizeof world->team_scores);
        for (size_t i = 0; i < world->score_count; i++) {
            world->scores[i].score = 0;
        }
    }
}

static void on_map_change(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    world->is_changing_map = true;
}

static void on_finish(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    world->is_over = !world->is_changing_map;
    world->has_tick |= world->is_over;
}

const struct gb_reaction gb_event_reactions[] = {
    {"UPD", on_pose},
    {"VCH", on_volume},
    {"SPW", on_spawn},
    {"DAM", on_damage},
    {"DIE", on_death},
    {"KIL", on_kill},
    {"AIN", on_new_inventory},
    {"IPK", on_pick_up},
    {"CWP", on_ammo},
    {"WUP", on_ammo},
    {"THROWN", on_weapon_lost},
    {"LIN", on_weapon_lost},
    {"VMS", on_chat},
    {"VMT", on_chat},
    {"JOIN", on_join},
    {"LEFT", on_leave},
    {"PONG", on_pong},
    {"GAMERESTART", on_restart},
    {"MAPCHANGE", on_map_change},
    {"FIN", on_finish},
    {0},
};
