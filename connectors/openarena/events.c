#include "connectors/openarena/events.h"
#include "base/array.h"

#include "connectors/openarena/catalog.h"

#include <string.h>

/// A player takes an item from up to 72 away, and may have moved on since.
#define PICKUP_REACH 160

static void add_event(struct oa_match *match, bot_event event, const char *name)
{
    if (match->event_count < OA_MAX_EVENTS) {
        bot_text_copy(event.name, sizeof event.name, name);
        match->events[match->event_count++] = event;
    }
}

static void add_player_event(struct oa_match *match, bot_event_kind kind, int32_t slot)
{
    const bot_score *other = oa_roster_line(&match->roster, slot);
    add_event(match, (bot_event){kind, other->id}, other->name);
}

static void add_pickup(struct oa_match *match, const bot_item *item)
{
    add_event(match, (bot_event){BOT_EVENT_PICKED_UP, item->id, item->amount}, item->name);
}

/// The kinds of item that the server says we have picked up.
struct pickups {
    int32_t kinds[3];
    size_t count;
    bool incomplete; ///< More happened than the snapshot had room for.
};

static void note_pickup(struct pickups *pickups, int32_t event, int32_t kind)
{
    if ((event & 0xff) == OA_EVENT_PICKUP) {
        pickups->kinds[pickups->count++] = kind;
    }
}

static struct pickups announced_pickups(const struct oa_player *before, const struct oa_player *now)
{
    int32_t count = (int16_t)(now->event_count - before->event_count);
    struct pickups pickups = {.incomplete = count > 2};
    for (int32_t age = count < 2 ? count : 2; age > 0; age--) {
        int32_t place = (now->event_count - age) & 1;
        note_pickup(&pickups, now->events[place], now->event_parameters[place]);
    }
    if (now->outside_event != before->outside_event) {
        note_pickup(&pickups, now->outside_event, now->outside_parameter);
    }
    return pickups;
}

static bool strike_off(struct pickups *pickups, int32_t kind)
{
    for (size_t i = 0; i < pickups->count; i++) {
        if (pickups->kinds[i] == kind) {
            pickups->kinds[i] = pickups->kinds[--pickups->count];
            return true;
        }
    }
    return false;
}

static bool has_gone(const struct oa_entity *item, const struct oa_snapshot *next)
{
    const struct oa_entity *later = oa_snapshot_find(next, item->number);
    return !later || later->flags & OA_ENTITY_UNDRAWN;
}

/// The server names only the kind of item. Which one it was shows in what has vanished beside us.
static void tell_pickups(struct oa_match *match, const struct oa_snapshot *next)
{
    struct pickups pickups = announced_pickups(&match->snapshot.player, &next->player);
    bot_item item;
    for (size_t i = 0; i < match->snapshot.entity_count && (pickups.count || pickups.incomplete);
         i++) {
        const struct oa_entity *entity = &match->snapshot.entities[i];
        if (has_gone(entity, next) && oa_match_item(match, entity, &item) &&
            bot_distance(item.position, next->player.origin) < PICKUP_REACH &&
            (strike_off(&pickups, entity->model) || pickups.incomplete)) {
            add_pickup(match, &item);
        }
    }
    // What respawns under our feet is taken before any snapshot shows it.
    for (size_t i = 0; i < pickups.count; i++) {
        const bot_item *placed =
            oa_level_find_item(match->level, pickups.kinds[i], next->player.origin, PICKUP_REACH);
        if (placed || oa_catalog_item(pickups.kinds[i], match->level->shown.mode, &item)) {
            add_pickup(match, placed ? placed : &item);
        }
    }
}

/// The fall in health or armour, unless it is the single point by which a surplus wears off.
static int loss(const struct oa_player *before, const struct oa_player *now, enum oa_stat stat)
{
    int lost = before->stats[stat] - (now->stats[stat] > 0 ? now->stats[stat] : 0);
    bool wore_off = lost == 1 && before->stats[stat] > before->stats[OA_STAT_MAX_HEALTH];
    return lost > 0 && !wore_off ? lost : 0;
}

/// The server notes it for every hit but the fatal one, as it does for a player's screen.
static bot_vec damage_direction(const struct oa_player *now)
{
    bot_angles way = {(float)now->damage_yaw * 360 / 256, (float)now->damage_pitch * -360 / 256};
    bool is_known = oa_player_is_alive(now) && (now->damage_yaw != 255 || now->damage_pitch != 255);
    return is_known ? bot_vec_scale(bot_angles_direction(way), -1) : (bot_vec){0};
}

static void tell_damage(struct oa_match *match, const struct oa_player *now)
{
    const struct oa_player *before = &match->snapshot.player;
    int amount = loss(before, now, OA_STAT_HEALTH) + loss(before, now, OA_STAT_ARMOUR);
    // The server's own figure comes only now and then, but no pickup can hide it.
    if (now->damage_count != before->damage_count && now->damage > amount) {
        amount = now->damage;
    }
    if (amount > 0) {
        const bot_score *other = oa_roster_line(&match->roster, now->tallies[OA_TALLY_ATTACKER]);
        add_event(
            match,
            (bot_event){BOT_EVENT_DAMAGED, other->id, amount, .direction = damage_direction(now)},
            other->name);
    }
}

/// Tells of our kills, and returns who killed us, if anyone did.
static int32_t tell_kills(struct oa_match *match, const struct oa_snapshot *next)
{
    int32_t own = match->roster.own_slot, killer = OA_ENTITY_WORLD;
    for (size_t i = 0; i < next->entity_count; i++) {
        const struct oa_entity *entity = &next->entities[i];
        if (entity->type != OA_TYPE_OBITUARY) {
            continue;
        }
        // An obituary stays for several snapshots.
        const struct oa_entity *earlier = oa_snapshot_find(&match->snapshot, entity->number);
        bool is_new = !earlier || earlier->type != OA_TYPE_OBITUARY;
        if (entity->other == own) {
            killer = entity->other2;
        } else if (entity->other2 == own && is_new) {
            add_player_event(match, BOT_EVENT_KILLED, entity->other);
        }
    }
    return killer;
}

void oa_events_from_snapshot(struct oa_match *match, const struct oa_snapshot *next, bool new_round)
{
    const struct oa_player *before = &match->snapshot.player, *now = &next->player;
    bool was_alive = !new_round && oa_player_is_alive(before);
    bool respawned = now->tallies[OA_TALLY_SPAWNS] != before->tallies[OA_TALLY_SPAWNS];
    if (was_alive && !respawned && !oa_player_is_spectator(now)) {
        tell_pickups(match, next);
        tell_damage(match, now);
    }
    int32_t killer = new_round ? OA_ENTITY_WORLD : tell_kills(match, next);
    if (was_alive && (!oa_player_is_alive(now) ||
                      now->tallies[OA_TALLY_DEATHS] > before->tallies[OA_TALLY_DEATHS])) {
        add_player_event(match, BOT_EVENT_DIED, killer);
    }
    if (oa_player_is_alive(now) && (!was_alive || respawned)) {
        add_event(match, (bot_event){.kind = BOT_EVENT_SPAWNED}, "");
    }
}

void oa_events_note_said(struct oa_match *match, const char *text)
{
    oa_text_plain(match->said[match->said_count++ % COUNT_OF(match->said)], OA_CHAT_SIZE, text);
}

static bool did_we_say(const struct oa_match *match, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(match->said); i++) {
        if (strcmp(match->said[i], text) == 0) {
            return true;
        }
    }
    return false;
}

/// Splits `NAME|: TEXT`, `|[NAME|]|: TEXT` or `|(NAME|) (PLACE)|: TEXT`, where `|` is the byte 25,
/// which no name holds. The console's lines lack it.
static void split_chat(char *line, bot_event *event)
{
    char *mark = strstr(line, "\x19: ");
    char *colon = mark ? mark + 1 : strstr(line, ": ");
    oa_text_plain(event->text, sizeof event->text, colon ? colon + 2 : line);
    *(colon ? colon : line) = '\0';
    char *name = line[0] == '\x19' && line[1] ? line + 2 : line;
    name[strcspn(name, "\x19")] = '\0';
    oa_text_plain(event->name, sizeof event->name, name);
}

/// Chat comes with a name and no slot, so the speaker is known only if one other player has it.
static size_t find_speaker(const struct oa_roster *roster, bot_event *event)
{
    size_t candidates = 0;
    for (int32_t slot = 0; slot < OA_SLOTS; slot++) {
        const struct oa_member *member = &roster->members[slot];
        if (member->present && slot != roster->own_slot &&
            strcmp(member->line.name, event->name) == 0) {
            event->other = ++candidates == 1 ? member->line.id : (bot_id){0};
        }
    }
    return candidates;
}

void oa_events_from_command(struct oa_match *match, const char *command)
{
    if (!oa_accept_word(&command, "chat") && !oa_accept_word(&command, "tchat")) {
        return;
    }
    char line[OA_COMMAND_SIZE];
    oa_next_word(&command, line, sizeof line);
    bot_event event = {.kind = BOT_EVENT_CHAT};
    split_chat(line, &event);
    size_t others = find_speaker(&match->roster, &event);
    bool in_our_name =
        strcmp(event.name, oa_roster_line(&match->roster, match->roster.own_slot)->name) == 0;
    if (!in_our_name || (others > 0 && !did_we_say(match, event.text))) {
        add_event(match, event, event.name);
    }
}
