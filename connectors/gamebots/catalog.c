// The server's classes of items and weapons.
#include "connectors/gamebots/world.h"

#define MELEE_RANGE (150 * GB_SCALE)
#define FAR_RANGE (10000 * GB_SCALE)
#define USUAL_REFIRE 0.5
// No server tells these.
#define RESPAWN FSM_MS(27500)
#define SUPER_RESPAWN FSM_SECONDS(55)
#define DOUBLE_DAMAGE_RESPAWN FSM_MS(82500)

static bool is_class(bot_id class, const char *name)
{
    return bot_id_equal(class, gb_id_of(name));
}

static bot_item_kind kind_of(const struct gb_message *message)
{
    static const struct {
        const char *category;
        bot_item_kind kind;
    } kinds[] = {
        {"Weapon", BOT_ITEM_WEAPON}, {"Ammo", BOT_ITEM_AMMO},     {"Health", BOT_ITEM_HEALTH},
        {"Armor", BOT_ITEM_ARMOUR},  {"Shield", BOT_ITEM_ARMOUR},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (gb_same(gb_text(message, "ItemCategory"), kinds[i].category)) {
            return kinds[i].kind;
        }
    }
    bool is_powerup = is_class(gb_id(message, "PickupType"), "XPickups.UDamagePack");
    return is_powerup ? BOT_ITEM_POWERUP : BOT_ITEM_OTHER;
}

static float range_of(const struct gb_message *message, const bot_weapon *weapon)
{
    float told = gb_length(message, "PriMaxRange");
    float flight = weapon->speed * (float)gb_real(message, "PriLifeSpan", 0);
    return weapon->kind == BOT_WEAPON_MELEE ? MELEE_RANGE
           : told > 0                       ? told
           : flight > 0                     ? flight
                                            : FAR_RANGE;
}

/// By its primary fire, which is the only one that orders can ask for.
static bot_weapon describe_weapon(const struct gb_message *message)
{
    bot_weapon weapon = {
        .kind = gb_bool(message, "Melee", false) ? BOT_WEAPON_MELEE : BOT_WEAPON_HITSCAN,
        .refire = FSM_SECONDS(fmax(gb_real(message, "PriFireRate", USUAL_REFIRE), 0.01)),
        .spread = (float)gb_real(message, "PriSpread", 0) * 360 / GB_FULL_TURN,
    };
    double damage = (gb_real(message, "PriDamageMin", 0) + gb_real(message, "PriDamageMax", 0)) / 2;
    if (gb_length(message, "PriSpeed") > 0 && !gb_bool(message, "PriInstantHit", false)) {
        weapon.kind = BOT_WEAPON_PROJECTILE;
        weapon.speed = gb_length(message, "PriSpeed");
        weapon.falls = gb_bool(message, "PriTossed", false);
        if (gb_bool(message, "PriSplashDamage", true)) {
            weapon.splash_radius = gb_length(message, "PriDamageRadius");
        }
        damage = gb_real(message, "PriDamage", 0);
    }
    damage *= fmax(gb_real(message, "PriFireCount", 1), 1);
    weapon.damage = (int)fmax(0, fmin(damage, INT16_MAX));
    weapon.range = range_of(message, &weapon);
    bot_text_copy(weapon.name, sizeof weapon.name, gb_text(message, "InventoryType"));
    return weapon;
}

static const struct gb_class *find_class(const struct gb_catalog *catalog, bot_id pickup)
{
    for (size_t i = 0; i < catalog->class_count; i++) {
        if (bot_id_equal(catalog->classes[i].pickup, pickup)) {
            return &catalog->classes[i];
        }
    }
    return NULL;
}

void gb_catalog_add(struct gb_catalog *catalog, const struct gb_message *message, bot_level *level)
{
    struct gb_class class = {
        .pickup = gb_id(message, "PickupType"),
        .ammo = gb_id(message, gb_has(message, "PriAmmoType") ? "PriAmmoType" : "InventoryType"),
        .kind = kind_of(message),
        .amount = gb_int(message, "Amount", 0),
        .overheals = gb_bool(message, "SuperHeal", false),
    };
    if (!class.pickup.index || catalog->class_count == GB_MAX_CLASSES ||
        find_class(catalog, class.pickup)) {
        return;
    }
    catalog->classes[catalog->class_count++] = class;
    if (class.kind == BOT_ITEM_WEAPON && catalog->weapon_count + 1 < BOT_WEAPON_SLOTS) {
        int number = ++catalog->weapon_count;
        level->weapons[number] = describe_weapon(message);
        catalog->arms[number] = (struct gb_arms){
            .pickup = class.pickup,
            .inventory = gb_id(message, "InventoryType"),
            .ammo = gb_id(message, "PriAmmoType"),
            .projectile = gb_id(message, "PriProjType"),
            .most_ammo = gb_int(message, "PriMaxAmount", 0),
            .fires_on_release = gb_bool(message, "PriFireOnRelease", false),
        };
    }
}

int gb_catalog_weapon(const struct gb_catalog *catalog, bot_id class)
{
    for (int number = 1; class.index && number <= catalog->weapon_count; number++) {
        const struct gb_arms *arms = &catalog->arms[number];
        if (bot_id_equal(class, arms->pickup) || bot_id_equal(class, arms->inventory) ||
            bot_id_equal(class, arms->ammo) || bot_id_equal(class, arms->projectile)) {
            return number;
        }
    }
    return 0;
}

static fsm_time respawn_of(bot_id pickup)
{
    if (is_class(pickup, "XPickups.SuperHealthPack") ||
        is_class(pickup, "XPickups.SuperShieldPack")) {
        return SUPER_RESPAWN;
    }
    return is_class(pickup, "XPickups.UDamagePack") ? DOUBLE_DAMAGE_RESPAWN : RESPAWN;
}

void gb_catalog_describe(const struct gb_catalog *catalog, bot_id pickup, bot_item *item)
{
    const struct gb_class *class = find_class(catalog, pickup);
    item->respawn = respawn_of(pickup);
    if (!class) {
        return;
    }
    item->kind = class->kind;
    item->amount = item->amount ? item->amount : class->amount;
    if (class->kind == BOT_ITEM_HEALTH) {
        item->limit = class->overheals ? catalog->most_health : catalog->full_health;
    } else if (class->kind == BOT_ITEM_ARMOUR) {
        item->limit = catalog->most_armour;
    } else if (class->kind == BOT_ITEM_AMMO) {
        item->weapon = gb_catalog_weapon(catalog, class->ammo);
        item->limit = catalog->arms[item->weapon].most_ammo;
    } else if (class->kind == BOT_ITEM_WEAPON) {
        item->weapon = gb_catalog_weapon(catalog, pickup);
        item->limit = catalog->weapons_stay; // It is refused to whoever has one.
    }
}
