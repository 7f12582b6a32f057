// The level as the handshake lists it: its graph, and its classes of items and weapons.
#include "base/array.h"
#include "base/c_locale.h"
#include "bot/errors.h"
#include "connectors/gamebots/client/world.h"

#include <stdlib.h>
#include <string.h>

// Navigation points and links

#define STEP_HEIGHT (35 * GB_SCALE)
#define BARRIER_REACH (200 * GB_SCALE) // a jump up from further away needs a run-up
#define HIGHEST_TAKE_OFF (680 * GB_SCALE)
#define HEIGHT_WEIGHT 3.0F // a waypoint on another floor is further than it looks
#define LIFT_SECONDS 2.0F  // a guess at the wait and the ride

enum {
    BODY_RADIUS = 25,
    BODY_HALF_HEIGHT = 44,
    CROUCHED_HALF_HEIGHT = 29,
};

enum link_flag {
    LINK_FLY = 2,
    LINK_SWIM = 4,
    LINK_JUMP = 8,
    LINK_SPECIAL = 32,
    LINK_LADDER = 64,
    LINK_FORBIDDEN = 128,
    LINK_HUMANS_ONLY = 512,
    LINK_REFUSED = LINK_FLY | LINK_SWIM | LINK_LADDER | LINK_FORBIDDEN | LINK_HUMANS_ONLY,
};

struct gb_waypoint {
    bot_id id;
    uint32_t node;
    bot_vec place;
    bool is_pad, is_teleporter, is_lift, needs_lift_jump;
};

struct gb_raw_link {
    uint32_t from; ///< A node.
    bot_id to;
    int flags;
    float take_off;
    bool is_low, is_barred;
};

static bool contains(const char *text, const char *word)
{
    for (; *text; text++) {
        if (c_strncasecmp(text, word, strlen(word)) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_waypoint(struct gb_graph *graph, const struct gb_message *message)
{
    if (!ARRAY_RESERVE(graph->waypoints, graph->waypoint_capacity, graph->waypoint_count + 1)) {
        return false;
    }
    struct gb_waypoint *waypoint = &graph->waypoints[graph->waypoint_count++];
    *waypoint = (struct gb_waypoint){
        .node = (uint32_t)graph->waypoint_count,
        .is_pad = gb_bool(message, "JumpPad", false),
        .is_teleporter = gb_bool(message, "Teleporter", false),
        .is_lift = gb_bool(message, "LiftCenter", false),
        .needs_lift_jump = gb_bool(message, "LiftJumpExit", false),
    };
    // One with no place is kept without its id, so that its links go to no other and none to it.
    if (gb_point(message, "Location", &waypoint->place)) {
        const char *name = gb_text(message, "Id");
        waypoint->id = gb_id_of(name);
        if (contains(name, "redflagbase")) {
            graph->bases[BOT_TEAM_RED] = waypoint->place;
        } else if (contains(name, "blueflagbase")) {
            graph->bases[BOT_TEAM_BLUE] = waypoint->place;
        }
    }
    return true;
}

static bool add_raw_link(struct gb_graph *graph, const struct gb_message *message)
{
    if (!ARRAY_RESERVE(graph->raw_links, graph->raw_link_capacity, graph->raw_link_count + 1)) {
        return false;
    }
    bot_vec jump = {0};
    gb_vector(message, "NeededJump", &jump);
    int height = gb_int(message, "CollisionH", BODY_HALF_HEIGHT);
    graph->raw_links[graph->raw_link_count++] = (struct gb_raw_link){
        .from = (uint32_t)graph->waypoint_count,
        .to = gb_id(message, "Id"),
        .flags = gb_int(message, "Flags", 0),
        .take_off =
            fmaxf(jump.z, gb_bool(message, "ForceDoubleJump", false) ? HIGHEST_TAKE_OFF : 0),
        .is_low = height < BODY_HALF_HEIGHT,
        .is_barred = height < CROUCHED_HALF_HEIGHT ||
                     gb_int(message, "CollisionR", BODY_RADIUS) < BODY_RADIUS ||
                     gb_bool(message, "OnlyTranslocator", false),
    };
    return true;
}

bot_status gb_graph_add(struct gb_graph *graph, const struct gb_message *message, bot_error *error)
{
    bool is_point = gb_is(message, "NAV");
    if (is_point ? graph->waypoint_count == GB_MAX_WAYPOINTS
                 : graph->raw_link_count == GB_MAX_LINKS) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "the map has more than %d %s",
                        is_point ? GB_MAX_WAYPOINTS : GB_MAX_LINKS,
                        is_point ? "navigation points" : "links");
    }
    bool added = is_point ? add_waypoint(graph, message)
                          : !graph->waypoint_count || add_raw_link(graph, message);
    return added ? BOT_OK : out_of_memory(error);
}

static int by_id(const void *left, const void *right)
{
    bot_id a = ((const struct gb_waypoint *)left)->id;
    bot_id b = ((const struct gb_waypoint *)right)->id;
    return a.index != b.index ? (a.index > b.index) - (a.index < b.index)
                              : (a.generation > b.generation) - (a.generation < b.generation);
}

static const struct gb_waypoint *find(const struct gb_graph *graph, bot_id id)
{
    struct gb_waypoint key = {.id = id};
    return id.index && graph->waypoint_count
               ? bsearch(&key, graph->waypoints, graph->waypoint_count, sizeof key, by_id)
               : NULL;
}

const bot_vec *gb_graph_place(const struct gb_graph *graph, bot_id waypoint)
{
    const struct gb_waypoint *found = find(graph, waypoint);
    return found ? &found->place : NULL;
}

static bool is_usable(const struct gb_raw_link *raw_link, const struct gb_waypoint *to)
{
    bool is_out_of_reach = raw_link->take_off > HIGHEST_TAKE_OFF || to->needs_lift_jump;
    return !(raw_link->flags & LINK_REFUSED) && !raw_link->is_barred &&
           (raw_link->flags & LINK_SPECIAL || !is_out_of_reach);
}

static bot_link_kind link_kind_of(const struct gb_raw_link *raw_link,
                                  const struct gb_waypoint *from, const struct gb_waypoint *to)
{
    bot_vec way = bot_vec_sub(to->place, from->place);
    bool is_special = raw_link->flags & LINK_SPECIAL;
    if (from->is_pad) {
        return BOT_LINK_JUMP_PAD;
    }
    if (is_special && from->is_teleporter && to->is_teleporter) {
        return BOT_LINK_TELEPORT;
    }
    if (from->is_lift && way.z > STEP_HEIGHT) {
        return BOT_LINK_LIFT;
    }
    if (raw_link->flags & LINK_JUMP || raw_link->take_off > 0) {
        bool is_near = bot_vec_length(bot_vec_flat(way)) < BARRIER_REACH;
        return way.z < -STEP_HEIGHT && raw_link->take_off == 0 ? BOT_LINK_LEDGE
               : way.z > STEP_HEIGHT && is_near                ? BOT_LINK_BARRIER
                                                               : BOT_LINK_GAP;
    }
    return raw_link->is_low ? BOT_LINK_CROUCH : BOT_LINK_WALK;
}

static bot_link link_between(const struct gb_raw_link *raw_link, const struct gb_waypoint *from,
                             const struct gb_waypoint *to, float run_speed)
{
    bot_link_kind kind = link_kind_of(raw_link, from, to);
    float seconds = bot_distance(from->place, to->place) / run_speed;
    return (bot_link){
        .to = to->node,
        .kind = kind,
        .start = from->place,
        .end = to->place,
        .seconds = kind == BOT_LINK_TELEPORT ? (float)fsm_time_seconds(GB_WAKE_UP)
                   : kind == BOT_LINK_LIFT   ? seconds + LIFT_SECONDS
                                             : seconds,
    };
}

/// With no walls to go by, the nearest waypoint that leads anywhere has to do.
static uint32_t locate(const void *user, bot_vec point)
{
    const struct gb_graph *graph = user;
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t node = 1; node <= graph->waypoint_count; node++) {
        bot_vec gap = bot_vec_sub(graph->nodes[node].centre, point);
        gap.z *= HEIGHT_WEIGHT;
        if (bot_vec_dot(gap, gap) < least && graph->nodes[node].link_count) {
            least = bot_vec_dot(gap, gap);
            nearest = node;
        }
    }
    return nearest;
}

/// `told` has the waypoints in their first order, which is that of the nodes.
static size_t link_up(struct gb_graph *graph, const struct gb_waypoint *told, float run_speed)
{
    uint32_t count = 0;
    for (size_t i = 0; i < graph->raw_link_count; i++) {
        struct gb_raw_link raw_link = graph->raw_links[i];
        const struct gb_waypoint *from = &told[raw_link.from - 1];
        const struct gb_waypoint *to = find(graph, raw_link.to);
        if (from->id.index && to && is_usable(&raw_link, to)) {
            bot_node *node = &graph->nodes[raw_link.from];
            node->first_link = node->link_count++ ? node->first_link : count;
            graph->raw_links[count] = raw_link;
            graph->links[count++] = link_between(&raw_link, from, to, run_speed);
        }
    }
    return graph->raw_link_count = count;
}

bot_status gb_graph_build(struct gb_graph *graph, bot_level *level, bot_error *error)
{
    size_t count = graph->waypoint_count;
    struct gb_waypoint *told = calloc(count + 1, sizeof *told);
    level->nodes = graph->nodes = calloc(count + 1, sizeof *graph->nodes);
    level->links = graph->links = calloc(graph->raw_link_count + 1, sizeof *graph->links);
    if (!told || !graph->nodes || !graph->links) {
        free(told);
        return out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        told[i] = graph->waypoints[i];
        bot_vec place = told[i].place;
        graph->nodes[i + 1] =
            (bot_node){.centre = place, .min = place, .max = place, .has_floor = true};
    }
    if (count) {
        qsort(graph->waypoints, count, sizeof *graph->waypoints, by_id);
    }
    level->node_count = count + 1;
    level->link_count = link_up(graph, told, level->run_speed);
    level->locate = locate;
    level->user = graph;
    free(told);
    return BOT_OK;
}

float gb_graph_take_off(const struct gb_graph *graph, bot_vec position, bot_vec way)
{
    const bot_node *node = &graph->nodes[locate(graph, position)];
    float take_off = 0;
    float best = 0.9F; // the cosine of 25 degrees
    for (uint32_t i = node->first_link; i < node->first_link + node->link_count; i++) {
        bot_vec along = bot_vec_unit(bot_vec_flat(bot_vec_sub(graph->links[i].end, position)));
        if (bot_vec_dot(along, way) > best) {
            best = bot_vec_dot(along, way);
            take_off = graph->raw_links[i].take_off;
        }
    }
    return take_off;
}

void gb_graph_release(struct gb_graph *graph)
{
    free(graph->waypoints);
    free(graph->raw_links);
    free(graph->nodes);
    free(graph->links);
}

// The server's classes of items and weapons.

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
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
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

/// By its primary fire.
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

static fsm_time secondary_charge_of(const struct gb_message *message)
{
    return gb_bool(message, "SecFireOnRelease", false)
               ? FSM_SECONDS(fmax(gb_real(message, "SecFireRate", USUAL_REFIRE), 0.01))
               : 0;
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
        catalog->weapon_ids[number] = (struct gb_weapon_ids){
            .pickup = class.pickup,
            .inventory = gb_id(message, "InventoryType"),
            .ammo = gb_id(message, "PriAmmoType"),
            .projectile = gb_id(message, "PriProjType"),
            .most_ammo = gb_int(message, "PriMaxAmount", 0),
            .fires_on_release = gb_bool(message, "PriFireOnRelease", false),
            .secondary_charge = secondary_charge_of(message),
        };
        bot_id other_mode = gb_id(message, "SecFireModeType");
        catalog->has_secondary_fire |=
            other_mode.index && !bot_id_equal(other_mode, gb_id(message, "PriFireModeType"));
    }
}

int gb_catalog_weapon(const struct gb_catalog *catalog, bot_id class)
{
    for (int number = 1; class.index && number <= catalog->weapon_count; number++) {
        const struct gb_weapon_ids *weapon_ids = &catalog->weapon_ids[number];
        if (bot_id_equal(class, weapon_ids->pickup) || bot_id_equal(class, weapon_ids->inventory) ||
            bot_id_equal(class, weapon_ids->ammo) || bot_id_equal(class, weapon_ids->projectile)) {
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
        item->limit = catalog->weapon_ids[item->weapon].most_ammo;
    } else if (class->kind == BOT_ITEM_WEAPON) {
        item->weapon = gb_catalog_weapon(catalog, pickup);
        item->limit = catalog->weapons_stay; // It is refused to whoever has one.
    }
}
