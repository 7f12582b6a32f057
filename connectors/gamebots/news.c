// The events that a client is told of: what befell it, and the comings, goings and deaths of
// others.
#include "connectors/gamebots/guest.h"

#include <string.h>

static const struct arena_player *player_of(const struct gb_guest *guest, bot_id id)
{
    const struct arena_player *players = guest->house->arena->game->players;
    bool is_here = id.index && players[id.index - 1].present &&
                   players[id.index - 1].generation == id.generation;
    return is_here ? &players[id.index - 1] : NULL;
}

/// Ends a line with the kind of damage, which is taken to be that of the attacker's weapon.
static void end_with_damage(struct gb_guest *guest, bot_id attacker)
{
    const struct arena_player *player = player_of(guest, attacker);
    enum arena_weapon weapon = player ? player->weapon : ARENA_RIFLE;
    gb_line(&guest->out,
            " {DamageType XWeapons.%s} {Flaming False} {DirectDamage True} {BulletHit %b} "
            "{VehicleHit False}",
            gb_weapon_classes[weapon].damage, arena_weapon_rules[weapon].speed == 0);
}

static void tell_pick_up(struct gb_guest *guest, const bot_item *item, const char *id, int amount)
{
    const char *weapon = gb_weapon_classes[item->weapon].name;
    struct gb_name carried = {"None"};
    if (item->kind == BOT_ITEM_WEAPON) {
        carried = gb_name(guest->house, weapon, 0);
        if (!guest->told.has_weapon[item->weapon]) {
            gb_line(&guest->out, "AIN {Id %s} {Type XWeapons.%s} {PickupType %s}", carried.text,
                    weapon, gb_name_pickup(item).text);
        }
        guest->told.has_weapon[item->weapon] = true;
    }
    gb_write(&guest->out, "IPK {Id %s} {InventoryId %s} {Type %s} {Location %p} {Amount %d}", id,
             carried.text, gb_name_pickup(item).text, item->position, amount);
    gb_line(&guest->out,
            item->kind == BOT_ITEM_WEAPON ? " {AmountSec 0} {Dropped False}" : " {Dropped False}");
}

static void tell_spawn(struct gb_guest *guest)
{
    bot_item rifle = {
        .kind = BOT_ITEM_WEAPON, .weapon = ARENA_RIFLE, .position = guest->seen.self.position};
    guest->body = (struct gb_body){0};
    guest->told.weapon = ARENA_NO_WEAPON;
    guest->told.batch_due = 0;
    memset(guest->told.has_weapon, 0, sizeof guest->told.has_weapon);
    gb_line(&guest->out, "SPW");
    uint64_t tick = (uint64_t)guest->house->arena->game->tick;
    tell_pick_up(guest, &rifle, gb_name(guest->house, "StartingWeapon", tick).text,
                 ARENA_FIRST_BULLETS);
}

static void tell_damage(struct gb_guest *guest, const bot_event *event)
{
    const struct arena_player *attacker = player_of(guest, event->other);
    gb_write(&guest->out, "DAM {Damage %d} {CausedByWorld False}", event->amount);
    if (attacker && gb_is_in_view(&guest->seen.self, arena_lift(attacker->position))) {
        gb_write(&guest->out, " {Instigator %s}", gb_name_player(guest->house, event->other).text);
    }
    end_with_damage(guest, event->other);
}

static void tell_event(struct gb_guest *guest, const bot_event *event)
{
    const struct gb_house *house = guest->house;
    if (event->kind == BOT_EVENT_SPAWNED) {
        tell_spawn(guest);
    } else if (event->kind == BOT_EVENT_DAMAGED) {
        tell_damage(guest, event);
    } else if (event->kind == BOT_EVENT_DIED) {
        gb_write(&guest->out, "DIE {Killer %s} {CausedByWorld False}",
                 gb_name_player(house, event->other).text);
        end_with_damage(guest, event->other);
    } else if (event->kind == BOT_EVENT_PICKED_UP) {
        const bot_item *item = &house->arena->level.items[event->other.index - ARENA_FIRST_ITEM_ID];
        tell_pick_up(guest, item, gb_name_item(house, item).text, event->amount);
    } else if (event->kind == BOT_EVENT_CHAT) {
        gb_line(&guest->out, "%s {Id %s} {Name %s} {Text %s%s} {ControlServer False}",
                event->amount == CHAT_TO_ALL ? "VMS" : "VMT",
                gb_name_player(house, event->other).text, event->name,
                event->amount == CHAT_TO_ONE ? "Private:" : "", event->text);
    }
}

static void tell_blows(struct gb_guest *guest)
{
    const struct gb_house *house = guest->house;
    uint64_t count = house->arena->blow_count;
    uint64_t *told = &guest->told.blow_count;
    for (*told = count - *told > HOST_BLOWS ? count - HOST_BLOWS : *told; *told < count; ++*told) {
        const struct blow *blow = &house->arena->blows[*told % HOST_BLOWS];
        if (bot_id_equal(blow->victim, guest->id)) {
            continue;
        }
        if (blow->is_death) {
            gb_line(&guest->out, "KIL {Id %s} {Killer %s}",
                    gb_name_player(house, blow->victim).text,
                    gb_name_player(house, blow->attacker).text);
        } else if (bot_id_equal(blow->attacker, guest->id)) {
            gb_write(&guest->out, "HIT {Id %s} {Damage %d}",
                     gb_name_player(house, blow->victim).text, blow->damage);
            end_with_damage(guest, guest->id);
        }
    }
}

static void tell_comings_and_goings(struct gb_guest *guest)
{
    const struct host *arena = guest->house->arena;
    for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
        const struct arena_player *player = &arena->game->players[place];
        bot_id was = guest->told.players[place];
        bot_id is = player->present ? host_player_id(arena, player) : (bot_id){0};
        if (was.index && !bot_id_equal(was, is)) {
            gb_line(&guest->out, "LEFT {Id %s} {Name %s}", gb_name_player(guest->house, was).text,
                    guest->told.names[place]);
        }
        if (is.index && !bot_id_equal(was, is) && !bot_id_equal(is, guest->id)) {
            gb_line(&guest->out, "JOIN {Id %s} {Name %s}", gb_name_player(guest->house, is).text,
                    player->name);
        }
        guest->told.players[place] = is;
        memcpy(guest->told.names[place], player->name, sizeof player->name);
    }
}

static void tell_weapon_in_hand(struct gb_guest *guest)
{
    const bot_self *self = &guest->seen.self;
    const char *weapon = gb_weapon_classes[self->weapon].name;
    if (self->alive && self->weapon != guest->told.weapon) {
        guest->told.weapon = self->weapon;
        gb_line(&guest->out, "CWP {Id %s} {Type XWeapons.%s} {PrimaryAmmo %d} {SecondaryAmmo %d}",
                gb_name(guest->house, weapon, 0).text, weapon, self->ammo[self->weapon],
                self->ammo[self->weapon]);
    }
}

void gb_report_events(struct gb_guest *guest)
{
    tell_blows(guest); // First, so that nobody is heard of after leaving.
    tell_comings_and_goings(guest);
    for (size_t i = 0; i < guest->seen.event_count; i++) {
        tell_event(guest, &guest->seen.events[i]);
    }
    tell_weapon_in_hand(guest);
}
