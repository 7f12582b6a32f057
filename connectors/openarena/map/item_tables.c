// The tables of the game's items and weapons.
#include "connectors/openarena/map/level.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "connectors/openarena/common/snapshot.h"

#include <string.h>

static const struct entry {
    const char *name;
    bot_item_kind kind;
    int amount; ///< Of a powerup, the seconds that it lasts.
    int limit;
    int respawn_seconds;
    int weapon;
} entries[] = {
    [1] = {"item_armor_shard", BOT_ITEM_ARMOUR, 5, 200, 25},
    [2] = {"item_armor_combat", BOT_ITEM_ARMOUR, 50, 200, 25},
    [3] = {"item_armor_body", BOT_ITEM_ARMOUR, 100, 200, 25},
    [4] = {"item_health_small", BOT_ITEM_HEALTH, 5, 200, 35},
    [5] = {"item_health", BOT_ITEM_HEALTH, 25, 100, 35},
    [6] = {"item_health_large", BOT_ITEM_HEALTH, 50, 100, 35},
    [7] = {"item_health_mega", BOT_ITEM_HEALTH, 100, 200, 35},
    [8] = {"weapon_gauntlet", BOT_ITEM_WEAPON, 0, 0, 5, 1},
    [9] = {"weapon_shotgun", BOT_ITEM_WEAPON, 10, 0, 5, 3},
    [10] = {"weapon_machinegun", BOT_ITEM_WEAPON, 40, 0, 5, 2},
    [11] = {"weapon_grenadelauncher", BOT_ITEM_WEAPON, 10, 0, 5, 4},
    [12] = {"weapon_rocketlauncher", BOT_ITEM_WEAPON, 10, 0, 5, 5},
    [13] = {"weapon_lightning", BOT_ITEM_WEAPON, 100, 0, 5, 6},
    [14] = {"weapon_railgun", BOT_ITEM_WEAPON, 10, 0, 5, 7},
    [15] = {"weapon_plasmagun", BOT_ITEM_WEAPON, 50, 0, 5, 8},
    [16] = {"weapon_bfg", BOT_ITEM_WEAPON, 20, 0, 5, 9},
    [17] = {"weapon_grapplinghook", BOT_ITEM_WEAPON, 0, 0, 5, 10},
    [18] = {"ammo_shells", BOT_ITEM_AMMO, 10, 200, 40, 3},
    [19] = {"ammo_bullets", BOT_ITEM_AMMO, 50, 200, 40, 2},
    [20] = {"ammo_grenades", BOT_ITEM_AMMO, 5, 200, 40, 4},
    [21] = {"ammo_cells", BOT_ITEM_AMMO, 30, 200, 40, 8},
    [22] = {"ammo_lightning", BOT_ITEM_AMMO, 60, 200, 40, 6},
    [23] = {"ammo_rockets", BOT_ITEM_AMMO, 5, 200, 40, 5},
    [24] = {"ammo_slugs", BOT_ITEM_AMMO, 10, 200, 40, 7},
    [25] = {"ammo_bfg", BOT_ITEM_AMMO, 15, 200, 40, 9},
    [26] = {"holdable_teleporter", BOT_ITEM_HOLDABLE, 0, 0, 60},
    [27] = {"holdable_medkit", BOT_ITEM_HOLDABLE, 0, 0, 60},
    [28] = {"item_quad", BOT_ITEM_POWERUP, 30, 0, 120},
    [29] = {"item_enviro", BOT_ITEM_POWERUP, 30, 0, 120},
    [30] = {"item_haste", BOT_ITEM_POWERUP, 30, 0, 120},
    [31] = {"item_invis", BOT_ITEM_POWERUP, 30, 0, 120},
    [32] = {"item_regen", BOT_ITEM_POWERUP, 30, 0, 120},
    [33] = {"item_flight", BOT_ITEM_POWERUP, 60, 0, 120},
    [36] = {"holdable_kamikaze", BOT_ITEM_HOLDABLE, 0, 0, 60},
    [37] = {"holdable_portal", BOT_ITEM_HOLDABLE, 0, 0, 60},
    [38] = {"holdable_invulnerability", BOT_ITEM_HOLDABLE, 0, 0, 60},
    [39] = {"ammo_nails", BOT_ITEM_AMMO, 20, 200, 40, 11},
    [40] = {"ammo_mines", BOT_ITEM_AMMO, 10, 200, 40, 12},
    [41] = {"ammo_belt", BOT_ITEM_AMMO, 100, 200, 40, 13},
    [42] = {"item_scout", BOT_ITEM_OTHER, 0, 0, 120},
    [43] = {"item_guard", BOT_ITEM_OTHER, 0, 0, 120},
    [44] = {"item_doubler", BOT_ITEM_OTHER, 0, 0, 120},
    [45] = {"item_ammoregen", BOT_ITEM_OTHER, 0, 0, 120},
    [49] = {"weapon_nailgun", BOT_ITEM_WEAPON, 10, 0, 5, 11},
    [50] = {"weapon_prox_launcher", BOT_ITEM_WEAPON, 5, 0, 5, 12},
    [51] = {"weapon_chaingun", BOT_ITEM_WEAPON, 80, 0, 5, 13},
};

#define ENTRY_COUNT (int32_t)(COUNT_OF(entries))

#define MACHINE_GUN 2
#define GRAPPLE 10
#define FAR 8192 // the railgun's reach; what scatters goes further, but hardly ever hits there
#define MUZZLE 14
#define HEAD_START FSM_MS(50)
#define LOBBED .falls = true, .gravity = OA_USUAL_GRAVITY, .loft = 0.2F

// After the kind and the name: damage, refire, range, spread, speed and splash. The rates are those
// of a player who moves every 50 ms: with more moves, the gauntlet and the chaingun are quicker.
static const bot_weapon arsenal[BOT_WEAPON_SLOTS] = {
    [1] = {BOT_WEAPON_MELEE, "gauntlet", 50, 450000, 32},
    [2] = {BOT_WEAPON_HITSCAN, "machinegun", 7, 100000, FAR, 1.4F},
    [3] = {BOT_WEAPON_HITSCAN, "shotgun", 110, 1000000, FAR, 4.9F},
    [4] = {BOT_WEAPON_PROJECTILE, "grenadelauncher", 100, 800000, 1750, 0, 700, 150, LOBBED},
    [5] = {BOT_WEAPON_PROJECTILE, "rocketlauncher", 100, 800000, 13500, 0, 900, 120},
    [6] = {BOT_WEAPON_HITSCAN, "lightning", 8, 50000, 768},
    [7] = {BOT_WEAPON_HITSCAN, "railgun", 100, 1500000, FAR},
    [8] = {BOT_WEAPON_PROJECTILE, "plasmagun", 20, 100000, 20000, 0, 2000, 20},
    [9] = {BOT_WEAPON_PROJECTILE, "bfg", 100, 200000, 20000, 0, 2000, 120},
    [10] = {BOT_WEAPON_PROJECTILE, "grapplinghook", 0, 400000, 7920, 0, 800},
    [11] = {BOT_WEAPON_PROJECTILE, "nailgun", 300, 1000000, FAR, 3.5F, 1455},
    [12] = {BOT_WEAPON_PROJECTILE, "prox_launcher", 100, 800000, 2100, 0, 700, 150, LOBBED},
    [13] = {BOT_WEAPON_HITSCAN, "chaingun", 7, 50000, FAR, 4.2F},
};

bool oa_catalog_item(int32_t kind, bot_mode mode, bot_item *item)
{
    if (kind < 0 || kind >= ENTRY_COUNT || !entries[kind].name) {
        return false;
    }
    const struct entry *entry = &entries[kind];
    bool scarce = entry->kind == BOT_ITEM_WEAPON && mode == BOT_MODE_TEAM_DEATHMATCH;
    *item = (bot_item){
        .kind = entry->kind,
        .amount = entry->amount,
        .limit = entry->limit,
        .weapon = entry->weapon,
        .respawn = FSM_SECONDS(scarce ? 30 : entry->respawn_seconds),
    };
    bot_text_copy(item->name, sizeof item->name, entry->name);
    return true;
}

int32_t oa_catalog_find(const char *name)
{
    for (int32_t kind = 0; kind < ENTRY_COUNT; kind++) {
        if (entries[kind].name && c_strcasecmp(entries[kind].name, name) == 0) {
            return kind;
        }
    }
    return 0;
}

void oa_catalog_weapons(bot_mode mode, bot_weapon weapons[static BOT_WEAPON_SLOTS])
{
    memcpy(weapons, arsenal, sizeof arsenal);
    for (bot_weapon *weapon = weapons; weapon < weapons + BOT_WEAPON_SLOTS; weapon++) {
        if (weapon->kind == BOT_WEAPON_PROJECTILE) {
            weapon->muzzle = MUZZLE;
            weapon->head_start = HEAD_START;
        }
    }
    weapons[GRAPPLE].head_start = -HEAD_START; // It sets out late.
    if (mode == BOT_MODE_TEAM_DEATHMATCH) {
        weapons[MACHINE_GUN].damage = 5;
    }
}
