// What a client is told in each tick: batches of what it sees, and events.
#include "connectors/gamebots/server/server.h"

#include <string.h>

// Batches. What a wall hides is gone from `seen` already.

#define PLAYER_FIELD 214.0F // degrees within which players are told of
#define FAR (5000 * GB_SCALE)
#define BY_AN_ITEM (120 * GB_SCALE)

enum {
    BATCHES_TO_A_SCORE = 5,
    BUMP_TICKS = ARENA_TICKS_PER_SECOND / 2,
};

static bool is_within(const bot_self *self, bot_vec point, float field)
{
    bot_vec ahead = bot_angles_direction((bot_angles){self->facing.yaw, 0});
    bot_vec line = bot_vec_sub(point, self->position);
    return bot_vec_dot(line, ahead) >=
           bot_vec_length(line) * cosf(field / 2 * BOT_RADIANS_PER_DEGREE);
}

/// Whether a point lies in the view cone or is near. Walls are not looked at.
static bool gb_is_in_view(const bot_self *self, bot_vec point)
{
    float distance = bot_distance(self->position, point);
    return distance < GB_NEAR || (distance < FAR && is_within(self, point, GB_FIELD_OF_VIEW));
}

static bool can_see(const bot_observation *seen, bot_vec point)
{
    return gb_is_in_view(&seen->self, point) &&
           seen->level->trace(seen->level->user, seen->self.eye, point) >= 1;
}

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
    bool is_firing = body->fires && self->ammo[self->weapon] > 0;
    gb_write(&client->out,
             "SLF {Id SELF_%s} {BotId %s} {Name %s} {Team %d} {Location %p} {Rotation %a} "
             "{Velocity %v} {FloorLocation %p} {FloorNormal 0.00,0.00,1.00}",
             id.text, id.text, client->name, gb_team_number(self->team), self->position,
             self->facing, self->velocity,
             (bot_vec){self->position.x, self->position.y, -GB_WAIST});
    gb_write(&client->out,
             " {Health %d} {Armor %d} {SmallArmor 0} {Adrenaline 0} {Combo None} "
             "{UDamageTime 0.00} {Vehicle False} {Crouched %b} {Walking %b}",
             self->health, self->armour, body->crouches, body->walks);
    gb_line(&client->out,
            " {Weapon %s} {PrimaryAmmo %d} {SecondaryAmmo %d} {Shooting %b} {AltFiring %b}",
            gb_name(client->shared, gb_weapon_classes[self->weapon].name, 0).text,
            self->ammo[self->weapon], self->ammo[self->weapon], is_firing,
            is_firing && body->fires_alt);
}

static void tell_player(struct gb_client *client, const bot_player *player)
{
    if (is_within(&client->seen.self, player->position, PLAYER_FIELD)) {
        gb_line(&client->out,
                "PLR {Id %s} {Name %s} {Team %d} {Location %p} {Rotation %a} {Velocity %v} "
                "{Weapon XWeapons.%s} {Firing %d} {Crouched False} {Spectator False}",
                gb_name_player(client->shared, player->id).text, player->name,
                gb_team_number(player->team), player->position, player->facing, player->velocity,
                gb_weapon_classes[player->weapon].name, player->firing);
    }
}

static void tell_item(struct gb_client *client, const bot_item *item)
{
    if (gb_is_in_view(&client->seen.self, item->position)) {
        gb_line(&client->out,
                "INV {Id %s} {Location %p} {Amount %d} {Type %s} {Dropped False} {Visible True}",
                gb_name_item(client->shared, item).text, item->position, item->amount,
                gb_name_pickup(item).text);
    }
}

/// Where a projectile's owner is, if the bot knows who that is and has a line to it. Otherwise the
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
    if (gb_is_in_view(self, shot->position)) {
        gb_line(&client->out,
                "PRJ {Id %s} {Type XWeapons.%s} {Location %p} {Velocity %v} {Direction %u} "
                "{Origin %p} {Speed %l} {DamageRadius %l} {ImpactTime %f}",
                gb_name(client->shared, "RocketProID", serial).text,
                gb_weapon_classes[shot->weapon].projectile, shot->position, shot->velocity,
                bot_vec_unit(shot->velocity), origin_of(&client->seen, shot), rule->speed,
                rule->splash_radius, bot_distance(self->position, shot->position) / rule->speed);
    }
}

static void tell_item_spots(struct gb_client *client)
{
    const bot_observation *seen = &client->seen;
    for (size_t i = 0; !client->waypoints_off && i < seen->level->item_count; i++) {
        bot_vec place = seen->level->items[i].position;
        if (bot_distance(seen->self.position, place) < BY_AN_ITEM || can_see(seen, place)) {
            gb_line(&client->out, "NAV {Id %s} {Visible True} {ItemSpawned %b}",
                    gb_name_waypoint(client->shared, place).text,
                    arena_item_is_there(client->shared->arena->game, (int)i));
        }
    }
}

static void tell_flag(struct gb_client *client, const bot_flag *flag)
{
    static const char *const states[] = {"Home", "Held", "Dropped"};
    bool is_visible = flag->located && can_see(&client->seen, flag->position);
    gb_write(&client->out, "FLG {Id %s} {Team %d} {State %s}",
             gb_name(client->shared, flag->team == BOT_TEAM_RED ? "xRedFlag" : "xBlueFlag", 0).text,
             gb_team_number(flag->team), states[flag->state]);
    if (is_visible) {
        gb_write(&client->out, " {Location %p} {Holder %s}", flag->position,
                 gb_name_player(client->shared, flag->carrier).text);
    }
    gb_line(&client->out, " {Visible %b}", is_visible);
}

static void tell_surroundings(struct gb_client *client)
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
    tell_item_spots(client);
    for (size_t i = 0; i < seen->flag_count; i++) {
        tell_flag(client, &seen->flags[i]);
    }
    if (client->auto_trace) {
        gb_report_rays(client);
    }
}

/// The game's last batch always has the scores, for nothing else tells who won.
static void tell_batch(struct gb_client *client)
{
    struct gb_told *told = &client->told;
    double time = (double)told->tick / ARENA_TICKS_PER_SECOND;
    gb_line(&client->out, "BEG {Time %f}", time);
    if (client->seen.over || (told->batch_count && told->batch_count % BATCHES_TO_A_SCORE == 0)) {
        tell_scores(client);
    }
    tell_self(client);
    if (client->seen.self.alive) {
        tell_surroundings(client);
    }
    gb_line(&client->out, "END {Time %f}", time);
    told->batch_count++;
    told->batch_due = told->tick + lround(client->vision_time * ARENA_TICKS_PER_SECOND);
}

/// A body that has made less than half the way it meant to has run into a wall.
static void tell_bump(struct gb_client *client)
{
    const bot_self *self = &client->seen.self;
    bot_vec lost =
        bot_vec_sub(bot_vec_scale(self->velocity, 1.0F / ARENA_RUN_SPEED), client->last_move);
    bot_vec ahead =
        bot_vec_add(self->position, bot_vec_scale(bot_vec_unit(lost), -2 * ARENA_BODY_RADIUS));
    const bot_level *level = client->seen.level;
    if (bot_vec_length(lost) > 0.5F && client->told.tick >= client->told.bump_due &&
        level->trace(level->user, self->position, ahead) < 1) {
        client->told.bump_due = client->told.tick + BUMP_TICKS;
        gb_line(&client->out, "WAL {Id %s} {Normal %u} {Location %p}",
                gb_name(client->shared, "LevelInfo", 0).text, bot_vec_unit(lost), self->position);
    }
}

void gb_report_sight(struct gb_client *client)
{
    const bot_self *self = &client->seen.self;
    bool is_awake = self->alive && !client->batches_off;
    if (self->alive) {
        tell_bump(client);
    }
    if (client->seen.over || (is_awake && client->told.tick >= client->told.batch_due)) {
        tell_batch(client);
    }
    if (is_awake) {
        gb_line(&client->out, "UPD {Loc %p} {Rot %a} {Vel %v}", self->position, self->facing,
                self->velocity);
    }
}

// The events that a client is told of: what befell it, and the comings, goings and deaths of
// others.

static const struct arena_player *player_of(const struct gb_client *client, bot_id id)
{
    const struct arena_player *players = client->shared->arena->game->players;
    bool is_here = id.index && players[id.index - 1].present &&
                   players[id.index - 1].generation == id.generation;
    return is_here ? &players[id.index - 1] : NULL;
}

/// Ends a line with the kind of damage, which is taken to be that of the attacker's weapon.
static void end_with_damage(struct gb_client *client, bot_id attacker)
{
    const struct arena_player *player = player_of(client, attacker);
    enum arena_weapon weapon = player ? player->weapon : ARENA_RIFLE;
    gb_line(&client->out,
            " {DamageType XWeapons.%s} {Flaming False} {DirectDamage True} {BulletHit %b} "
            "{VehicleHit False}",
            gb_weapon_classes[weapon].damage, arena_weapon_rules[weapon].speed == 0);
}

static void tell_pick_up(struct gb_client *client, const bot_item *item, const char *id, int amount)
{
    const char *weapon = gb_weapon_classes[item->weapon].name;
    struct gb_name carried = {"None"};
    if (item->kind == BOT_ITEM_WEAPON) {
        carried = gb_name(client->shared, weapon, 0);
        if (!client->told.has_weapon[item->weapon]) {
            gb_line(&client->out, "AIN {Id %s} {Type XWeapons.%s} {PickupType %s}", carried.text,
                    weapon, gb_name_pickup(item).text);
        }
        client->told.has_weapon[item->weapon] = true;
    }
    gb_write(&client->out, "IPK {Id %s} {InventoryId %s} {Type %s} {Location %p} {Amount %d}", id,
             carried.text, gb_name_pickup(item).text, item->position, amount);
    gb_line(&client->out,
            item->kind == BOT_ITEM_WEAPON ? " {AmountSec 0} {Dropped False}" : " {Dropped False}");
}

static void tell_spawn(struct gb_client *client)
{
    bot_item rifle = {
        .kind = BOT_ITEM_WEAPON, .weapon = ARENA_RIFLE, .position = client->seen.self.position};
    client->body = (struct gb_body){0};
    client->told.weapon = ARENA_NO_WEAPON;
    client->told.batch_due = 0;
    memset(client->told.has_weapon, 0, sizeof client->told.has_weapon);
    gb_line(&client->out, "SPW");
    uint64_t tick = (uint64_t)client->shared->arena->game->tick;
    tell_pick_up(client, &rifle, gb_name(client->shared, "StartingWeapon", tick).text,
                 ARENA_FIRST_BULLETS);
}

static void tell_damage(struct gb_client *client, const bot_event *event)
{
    const struct arena_player *attacker = player_of(client, event->other);
    gb_write(&client->out, "DAM {Damage %d} {CausedByWorld False}", event->amount);
    if (attacker && gb_is_in_view(&client->seen.self, arena_lift(attacker->position))) {
        gb_write(&client->out, " {Instigator %s}",
                 gb_name_player(client->shared, event->other).text);
    }
    end_with_damage(client, event->other);
}

static void tell_event(struct gb_client *client, const bot_event *event)
{
    const struct gb_shared *shared = client->shared;
    if (event->kind == BOT_EVENT_SPAWNED) {
        tell_spawn(client);
    } else if (event->kind == BOT_EVENT_DAMAGED) {
        tell_damage(client, event);
    } else if (event->kind == BOT_EVENT_DIED) {
        gb_write(&client->out, "DIE {Killer %s} {CausedByWorld False}",
                 gb_name_player(shared, event->other).text);
        end_with_damage(client, event->other);
    } else if (event->kind == BOT_EVENT_PICKED_UP) {
        const bot_item *item =
            &shared->arena->level.items[event->other.index - ARENA_FIRST_ITEM_ID];
        tell_pick_up(client, item, gb_name_item(shared, item).text, event->amount);
    } else if (event->kind == BOT_EVENT_CHAT) {
        gb_line(&client->out, "%s {Id %s} {Name %s} {Text %s%s} {ControlServer False}",
                event->amount == CHAT_TO_ALL ? "VMS" : "VMT",
                gb_name_player(shared, event->other).text, event->name,
                event->amount == CHAT_TO_ONE ? "Private:" : "", event->text);
    }
}

static void tell_hits(struct gb_client *client)
{
    const struct gb_shared *shared = client->shared;
    uint64_t count = shared->arena->hit_count;
    uint64_t *told = &client->told.hit_count;
    for (*told = count - *told > HOST_HITS ? count - HOST_HITS : *told; *told < count; ++*told) {
        const struct host_hit *hit = &shared->arena->hits[*told % HOST_HITS];
        if (bot_id_equal(hit->victim, client->id)) {
            continue;
        }
        if (hit->is_death) {
            gb_line(&client->out, "KIL {Id %s} {Killer %s}",
                    gb_name_player(shared, hit->victim).text,
                    gb_name_player(shared, hit->attacker).text);
        } else if (bot_id_equal(hit->attacker, client->id)) {
            gb_write(&client->out, "HIT {Id %s} {Damage %d}",
                     gb_name_player(shared, hit->victim).text, hit->damage);
            end_with_damage(client, client->id);
        }
    }
}

static void tell_comings_and_goings(struct gb_client *client)
{
    const struct host *arena = client->shared->arena;
    for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
        const struct arena_player *player = &arena->game->players[place];
        bot_id was = client->told.players[place];
        bot_id is = player->present ? host_player_id(arena, player) : (bot_id){0};
        if (was.index && !bot_id_equal(was, is)) {
            gb_line(&client->out, "LEFT {Id %s} {Name %s}",
                    gb_name_player(client->shared, was).text, client->told.names[place]);
        }
        if (is.index && !bot_id_equal(was, is) && !bot_id_equal(is, client->id)) {
            gb_line(&client->out, "JOIN {Id %s} {Name %s}", gb_name_player(client->shared, is).text,
                    player->name);
        }
        client->told.players[place] = is;
        memcpy(client->told.names[place], player->name, sizeof player->name);
    }
}

static void tell_weapon_in_hand(struct gb_client *client)
{
    const bot_self *self = &client->seen.self;
    const char *weapon = gb_weapon_classes[self->weapon].name;
    if (self->alive && self->weapon != client->told.weapon) {
        client->told.weapon = self->weapon;
        gb_line(&client->out, "CWP {Id %s} {Type XWeapons.%s} {PrimaryAmmo %d} {SecondaryAmmo %d}",
                gb_name(client->shared, weapon, 0).text, weapon, self->ammo[self->weapon],
                self->ammo[self->weapon]);
    }
}

void gb_report_events(struct gb_client *client)
{
    tell_hits(client); // First, so that nobody is heard of after leaving.
    tell_comings_and_goings(client);
    for (size_t i = 0; i < client->seen.event_count; i++) {
        tell_event(client, &client->seen.events[i]);
    }
    tell_weapon_in_hand(client);
}
