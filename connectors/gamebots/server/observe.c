// The batches that tell a client what it sees and hears. The referee has left all else out of
// `seen`.
#include "connectors/gamebots/server/server.h"

#include <stdio.h>
#include <string.h>

enum {
    BATCHES_TO_A_SCORE = 5,
};

static void tell_scores(struct gb_client *client)
{
    const bot_observation *seen = &client->seen;
    for (const bot_score *score = seen->scores; score < seen->scores + seen->score_count; score++) {
        gb_line(&client->out, "PLS {Id %s} {Score %d} {Deaths %d}",
                gb_name_player(client->shared, score->id).text, score->score,
                client->shared->arena->game->players[score->id.index - 1].deaths);
    }
    for (int team = 0; seen->features & BOT_FEATURE_TEAMS && team < 2; team++) {
        gb_line(&client->out, "TES {Id %d} {Team %d} {Score %d}", team, team,
                seen->team_scores[BOT_TEAM_RED + team]);
    }
}

static void tell_self(struct gb_client *client)
{
    const bot_self *self = &client->seen.self;
    const struct gb_body *body = &client->body;
    struct gb_name id = gb_name_player(client->shared, self->id);
    int weapon = self->alive ? self->weapon : ARENA_NO_WEAPON;
    bool is_firing = body->fires && self->ammo[weapon] > 0;
    gb_write(&client->out,
             "SLF {Id SELF_%s} {BotId %s} {Name %s} {Team %d} {Location %p} {Rotation %a} "
             "{Velocity %v} {FloorLocation %p} {FloorNormal 0.00,0.00,1.00}",
             id.text, id.text, client->name, gb_team_number(self->team), self->position,
             self->facing, self->velocity,
             (bot_vec){self->position.x, self->position.y, -GB_WAIST});
    gb_write(&client->out,
             " {Health %d} {Armor %d} {SmallArmor 0} {Adrenaline 0} {Combo None} "
             "{UDamageTime 0.00} {Vehicle False} {Crouched %b} {Walking %b}",
             self->health, self->armour, self->crouching, body->walks);
    gb_line(&client->out,
            " {Weapon %s} {PrimaryAmmo %d} {SecondaryAmmo %d} {Shooting %b} {AltFiring %b}",
            gb_name_weapon(client->shared, weapon).text, self->ammo[weapon], self->ammo[weapon],
            is_firing, is_firing && body->fires_alt);
}

static void tell_player(struct gb_client *client, const bot_player *player)
{
    gb_line(&client->out,
            "PLR {Id %s} {Name %s} {Team %d} {Location %p} {Rotation %a} {Velocity %v} "
            "{Weapon XWeapons.%s} {Firing %d} {Crouched %b} {Spectator False}",
            gb_name_player(client->shared, player->id).text, player->name,
            gb_team_number(player->team), player->position, player->facing, player->velocity,
            gb_weapon_classes[player->weapon].name, player->firing, player->crouching);
}

static void tell_item(struct gb_client *client, const bot_item *item)
{
    gb_line(&client->out,
            "INV {Id %s} {Location %p} {Amount %d} {Type %s} {Dropped False} {Visible True}",
            gb_name_item(client->shared, item).text, item->position, item->amount,
            gb_name_pickup(item).text);
}

/// Where a projectile's owner is, if the bot knows who that is and sees it. Otherwise the
/// projectile's own place has to do.
static bot_vec origin_of(const bot_observation *seen, const bot_projectile *shot)
{
    for (size_t i = 0; i < seen->player_count; i++) {
        if (bot_id_equal(seen->players[i].id, shot->owner)) {
            return seen->players[i].position;
        }
    }
    return bot_id_equal(seen->self.id, shot->owner) ? seen->self.position : shot->position;
}

static void tell_projectile(struct gb_client *client, const bot_projectile *shot)
{
    const bot_self *self = &client->seen.self;
    const struct arena_weapon_rule *rule = &arena_weapon_rules[shot->weapon];
    uint64_t serial = (uint64_t)(shot->id.generation - 1) * ARENA_PROJECTILE_IDS + shot->id.index -
                      ARENA_FIRST_PROJECTILE_ID;
    gb_line(&client->out,
            "PRJ {Id %s} {Type XWeapons.%s} {Location %p} {Velocity %v} {Direction %u} "
            "{Origin %p} {Speed %l} {DamageRadius %l} {ImpactTime %f}",
            gb_name(client->shared, "RocketProID", serial).text,
            gb_weapon_classes[shot->weapon].projectile, shot->position, shot->velocity,
            bot_vec_unit(shot->velocity), origin_of(&client->seen, shot), rule->speed,
            rule->splash_radius, bot_distance(self->position, shot->position) / rule->speed);
}

static void tell_item_spots(struct gb_client *client, const struct item_check *item_checks)
{
    const bot_observation *seen = &client->seen;
    for (size_t i = 0; !client->waypoints_off && i < seen->level->item_count; i++) {
        if (item_checks[i].is_checked) {
            gb_line(&client->out, "NAV {Id %s} {Visible True} {ItemSpawned %b}",
                    gb_name_waypoint(client->shared, seen->level->items[i].position).text,
                    item_checks[i].item != NULL);
        }
    }
}

static void tell_flag(struct gb_client *client, const bot_flag *flag)
{
    static const char *const states[] = {"Home", "Held", "Dropped"};
    gb_write(&client->out, "FLG {Id %s} {Team %d} {State %s}",
             gb_name(client->shared, flag->team == BOT_TEAM_RED ? "xRedFlag" : "xBlueFlag", 0).text,
             gb_team_number(flag->team), states[flag->state]);
    if (flag->visible) {
        gb_write(&client->out, " {Location %p} {Holder %s}", flag->position,
                 gb_name_player(client->shared, flag->carrier).text);
    }
    gb_line(&client->out, " {Visible %b}", flag->visible);
}

void gb_note_sounds(struct gb_client *client)
{
    for (size_t i = 0; i < client->seen.sound_count && client->sound_count < GB_MAX_SOUNDS; i++) {
        client->sounds[client->sound_count++] = client->seen.sounds[i];
    }
}

static struct gb_name class_of_sound(const bot_level *level, const bot_sound *sound)
{
    for (size_t i = 0; sound->kind == BOT_SOUND_PICKUP && i < level->item_count; i++) {
        if (strcmp(level->items[i].name, sound->name) == 0) {
            return gb_name_pickup(&level->items[i]);
        }
    }
    struct gb_name class;
    bool is_shot = sound->kind == BOT_SOUND_SHOT;
    snprintf(class.text, sizeof class.text, "%s%s", is_shot ? "XWeapons." : GB_NOISE_PACKAGE,
             is_shot ? gb_weapon_classes[sound->weapon].name : bot_sound_name(sound->kind));
    return class;
}

/// The source is never an item, whose id would tell the very place.
static void tell_sound(struct gb_client *client, const bot_sound *sound)
{
    bool is_of_item = sound->kind == BOT_SOUND_PICKUP || sound->kind == BOT_SOUND_ITEM_BACK;
    gb_line(&client->out, "%s {Source %s} {Type %s} {Rotation %a} {Distance %l}",
            is_of_item ? "HRP" : "HRN", gb_name_player(client->shared, sound->source).text,
            class_of_sound(client->seen.level, sound).text, bot_angles_along(sound->direction),
            sound->distance);
}

static void tell_surroundings(struct gb_client *client, const struct item_check *item_checks)
{
    const bot_observation *seen = &client->seen;
    for (size_t i = 0; i < seen->player_count; i++) {
        tell_player(client, &seen->players[i]);
    }
    for (size_t i = 0; i < seen->item_count; i++) {
        tell_item(client, &seen->items[i]);
    }
    for (size_t i = 0; i < seen->projectile_count; i++) {
        tell_projectile(client, &seen->projectiles[i]);
    }
    tell_item_spots(client, item_checks);
    for (size_t i = 0; i < seen->flag_count; i++) {
        tell_flag(client, &seen->flags[i]);
    }
    for (size_t i = 0; i < client->sound_count; i++) {
        tell_sound(client, &client->sounds[i]);
    }
    client->sound_count = 0;
    if (client->auto_trace) {
        gb_report_rays(client);
    }
}

/// The game's last batch always has the scores, for nothing else tells who won.
static void tell_batch(struct gb_client *client, const struct item_check *item_checks)
{
    struct gb_told *told = &client->told;
    double time = (double)told->tick / ARENA_TICKS_PER_SECOND;
    gb_line(&client->out, "BEG {Time %f}", time);
    if (client->seen.over || (told->batch_count && told->batch_count % BATCHES_TO_A_SCORE == 0)) {
        tell_scores(client);
    }
    tell_self(client);
    if (client->seen.self.alive) {
        tell_surroundings(client, item_checks);
    }
    gb_line(&client->out, "END {Time %f}", time);
    told->batch_count++;
    told->batch_due = told->tick + lround(client->vision_time * ARENA_TICKS_PER_SECOND);
}

void gb_report_sight(struct gb_client *client, const struct item_check *item_checks)
{
    const bot_self *self = &client->seen.self;
    bool is_awake = self->alive && !client->batches_off;
    if (client->seen.over || (is_awake && client->told.tick >= client->told.batch_due)) {
        tell_batch(client, item_checks);
    }
    if (!is_awake) {
        client->sound_count = 0;
    } else {
        gb_line(&client->out, "UPD {Loc %p} {Rot %a} {Vel %v}", self->position, self->facing,
                self->velocity);
    }
}
