// The events that a client is told of: what befell it, and the comings, goings and deaths of
// others.
#include "connectors/gamebots/server/server.h"

#include <string.h>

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
        carried = gb_name_weapon(client->shared, item->weapon);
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
    struct gb_name attacker = gb_name_player(client->shared, event->other);
    gb_write(&client->out, "DAM {Damage %d} {CausedByWorld False}", event->amount);
    if (bot_id_equal(event->other, client->id) || gb_find_player(client, attacker.text)) {
        gb_write(&client->out, " {Instigator %s}", attacker.text);
    }
    end_with_damage(client, event->other);
}

static void tell_death(struct gb_client *client, bot_id killer)
{
    gb_write(&client->out, "DIE {Killer %s} {CausedByWorld False}",
             gb_name_player(client->shared, killer).text);
    if (client->body.has_given_up && bot_id_equal(killer, client->id)) {
        gb_line(&client->out, " {DamageType Engine.Suicided} {Flaming False} {DirectDamage False} "
                              "{BulletHit False} {VehicleHit False}");
    } else {
        end_with_damage(client, killer);
    }
}

static void tell_event(struct gb_client *client, const bot_event *event)
{
    const struct gb_shared *shared = client->shared;
    if (event->kind == BOT_EVENT_SPAWNED) {
        tell_spawn(client);
    } else if (event->kind == BOT_EVENT_DAMAGED) {
        tell_damage(client, event);
    } else if (event->kind == BOT_EVENT_DIED) {
        tell_death(client, event->other);
    } else if (event->kind == BOT_EVENT_BUMPED) {
        gb_line(&client->out, "WAL {Id %s} {Normal %u} {Location %p}",
                gb_name(shared, "LevelInfo", 0).text, bot_vec_scale(event->direction, -1),
                client->seen.self.position);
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

static void tell_harm_to_another(struct gb_client *client, const bot_event *event)
{
    const struct gb_shared *shared = client->shared;
    if (event->kind == BOT_EVENT_KILLED || event->kind == BOT_EVENT_OTHER_DIED) {
        gb_line(
            &client->out, "KIL {Id %s} {Killer %s}", gb_name_player(shared, event->other).text,
            gb_name_player(shared, event->kind == BOT_EVENT_KILLED ? client->id : event->by).text);
    } else if (event->kind == BOT_EVENT_HIT) {
        gb_write(&client->out, "HIT {Id %s} {Damage %d}", gb_name_player(shared, event->other).text,
                 event->amount);
        end_with_damage(client, client->id);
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
                gb_name_weapon(client->shared, self->weapon).text, weapon, self->ammo[self->weapon],
                self->ammo[self->weapon]);
    }
}

void gb_report_events(struct gb_client *client)
{
    // These come first, so that nobody is heard of after leaving.
    for (size_t i = 0; i < client->seen.event_count; i++) {
        tell_harm_to_another(client, &client->seen.events[i]);
    }
    tell_comings_and_goings(client);
    for (size_t i = 0; i < client->seen.event_count; i++) {
        tell_event(client, &client->seen.events[i]);
    }
    tell_weapon_in_hand(client);
}
