// The arena's things under names that Pogamut accepts, and that its bots know.
#include "connectors/gamebots/server/server.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const struct gb_weapon_classes gb_weapon_classes[ARENA_WEAPON_COUNT] = {
    [ARENA_NO_WEAPON] = {"None", "None", "None", "None"},
    [ARENA_RIFLE] = {"AssaultRifle", "AssaultAmmo", "DamTypeAssaultBullet", "None"},
    [ARENA_LAUNCHER] = {"RocketLauncher", "RocketAmmo", "DamTypeRocket", "RocketProj"},
};

void gb_name_level(struct gb_shared *shared)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const bot_level *level = &shared->arena->level.level;
    snprintf(shared->level, sizeof shared->level, "%s-%.48s",
             level->mode == BOT_MODE_CAPTURE_THE_FLAG ? "CTF" : "DM", level->name);
    for (char *at = shared->level; *(at += strspn(at, allowed));) {
        *at = '_';
    }
}

struct gb_name gb_name(const struct gb_shared *shared, const char *stem, uint64_t number)
{
    struct gb_name name;
    snprintf(name.text, sizeof name.text, "%s.%.32s%" PRIu64, shared->level, stem, number);
    return name;
}

struct gb_name gb_name_player(const struct gb_shared *shared, bot_id player)
{
    uint64_t number = (uint64_t)(player.generation - 1) * ARENA_MAX_PLAYERS + player.index - 1;
    return player.index ? gb_name(shared, "RemoteBot", number) : (struct gb_name){"None"};
}

/// Pogamut loses track of a weapon whose id ends in a number.
struct gb_name gb_name_weapon(const struct gb_shared *shared, int weapon)
{
    struct gb_name name = {"None"};
    if (weapon) {
        snprintf(name.text, sizeof name.text, "%s.%s", shared->level,
                 gb_weapon_classes[weapon].name);
    }
    return name;
}

struct gb_name gb_name_item(const struct gb_shared *shared, const bot_item *item)
{
    return gb_name(shared, "Item", item->id.index - ARENA_FIRST_ITEM_ID);
}

/// Clients find the flags' bases by their ids.
struct gb_name gb_name_waypoint(const struct gb_shared *shared, bot_vec place)
{
    const struct arena_level *level = &shared->arena->level;
    struct cell cell = cell_at(arena_flatten(place));
    bool has_flags = level->features & BOT_FEATURE_FLAGS;
    if (has_flags && cell_equal(cell, cell_at(level->map->bases[ARENA_RED]))) {
        return gb_name(shared, "xRedFlagBase", 0);
    }
    if (has_flags && cell_equal(cell, cell_at(level->map->bases[ARENA_BLUE]))) {
        return gb_name(shared, "xBlueFlagBase", 0);
    }
    return gb_name(shared, "PathNode", (uint64_t)grid_index(&level->map->grid, cell));
}

struct gb_name gb_name_pickup(const bot_item *item)
{
    const struct gb_weapon_classes *classes = &gb_weapon_classes[item->weapon];
    struct gb_name name;
    if (item->weapon) {
        snprintf(name.text, sizeof name.text, "XWeapons.%sPickup",
                 item->kind == BOT_ITEM_WEAPON ? classes->name : classes->ammo);
    } else {
        snprintf(name.text, sizeof name.text, "XPickups.%sPack",
                 item->kind == BOT_ITEM_ARMOUR     ? "Shield"
                 : item->limit > ARENA_FULL_HEALTH ? "SuperHealth"
                                                   : "Health");
    }
    return name;
}

const bot_player *gb_find_player(const struct gb_client *client, const char *name)
{
    for (size_t i = 0; *name && i < client->seen.player_count; i++) {
        if (gb_same(gb_name_player(client->shared, client->seen.players[i].id).text, name)) {
            return &client->seen.players[i];
        }
    }
    return NULL;
}

const bot_vec *gb_find_place(const struct gb_client *client, const char *name)
{
    const bot_level *level = &client->shared->arena->level.level;
    const bot_player *player = gb_find_player(client, name);
    if (player || !*name) {
        return player ? &player->position : NULL;
    }
    for (size_t i = 0; i < level->item_count; i++) {
        if (gb_same(gb_name_item(client->shared, &level->items[i]).text, name)) {
            return &level->items[i].position;
        }
    }
    for (size_t i = 1; i < level->node_count; i++) {
        if (gb_same(gb_name_waypoint(client->shared, level->nodes[i].centre).text, name)) {
            return &level->nodes[i].centre;
        }
    }
    return NULL;
}
