#include "bot/recording/layout.h"

#include <botwright/bot/connector.h>
#include <botwright/bot/orders.h>

#include <string.h>

size_t slot_value_size(const struct slot *slot)
{
    switch (slot->type) {
    case SLOT_BOOL:
        return sizeof(bool);
    case SLOT_INT:
    case SLOT_UINT:
    case SLOT_FLOAT:
        return sizeof(uint32_t);
    case SLOT_RECORD:
        return slot->layout->size;
    default:
        return slot->size;
    }
}

uint32_t question_key(const void *points, size_t size)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)points + at, sizeof bits);
        hash = (hash ^ hash >> 32 ^ bits) * 0x9e3779b97f4a7c15U;
    }
    return (uint32_t)(hash >> 40);
}

// Enumerations

#define NAMED_BY(function, namer)          \
    static const char *function(int value) \
    {                                      \
        return namer(value);               \
    }

#define WORDS(function, ...)                                                      \
    static const char *function(int value)                                        \
    {                                                                             \
        static const char *const words[] = {__VA_ARGS__};                         \
        return (size_t)value < sizeof words / sizeof *words ? words[value] : "?"; \
    }

NAMED_BY(teams, bot_team_name)
NAMED_BY(sides, bot_side_name)
NAMED_BY(results, bot_result_name)
NAMED_BY(event_kinds, bot_event_name)
NAMED_BY(navs, bot_nav_name)
WORDS(weapon_kinds, "none", "melee", "hitscan", "projectile")
WORDS(item_kinds, "other", "health", "armour", "weapon", "ammo", "powerup")
WORDS(flag_states, "home", "carried", "dropped")
WORDS(unit_kinds, "other", "mobile", "building", "site", "resource")
WORDS(activities, "idle", "walking", "fighting", "gathering", "building", "training", "other")
WORDS(link_kinds, "walk", "crouch", "ledge", "barrier", "gap", "swim", "shore", "ladder",
      "teleport", "jump_pad", "lift")
WORDS(mover_kinds, "other", "door", "lift", "platform")
WORDS(openers, "none", "approach", "touch", "shot")
WORDS(modes, "deathmatch", "team_deathmatch", "capture_the_flag", "strategy")
WORDS(tasks, "stop", "walk", "advance", "attack", "gather", "repair", "garrison", "construct",
      "train")

// Structs. OF is the one being described.

// clang-format off
#define AT(field) #field, offsetof(OF, field), sizeof(((OF *)NULL)->field)
#define BOOL(field) {AT(field), SLOT_BOOL}
#define INT(field) {AT(field), SLOT_INT}
#define UINT(field) {AT(field), SLOT_UINT}
#define FLOAT(field) {AT(field), SLOT_FLOAT}
#define TIME(field) {AT(field), SLOT_TIME}
#define TEXT(field) {AT(field), SLOT_TEXT}
#define STRING(field) {AT(field), SLOT_STRING}
#define WEAPON(field) {AT(field), SLOT_INT, .limit = BOT_WEAPON_SLOTS}
#define WORD(field, words) {AT(field), SLOT_WORD, .word = (words)}
#define RECORD(field, of) {AT(field), SLOT_RECORD, .layout = &(of)}
#define LIST(field, count, of) \
    {#field, offsetof(OF, field), sizeof(void *), SLOT_LIST, \
     .layout = &(of), .count_offset = offsetof(OF, count)}
#define LAYOUT(...) {sizeof(OF), (const struct slot[]){__VA_ARGS__, {NULL}}}
// clang-format on

#define OF bot_self
static const struct layout self =
    LAYOUT(UINT(id), WORD(team, teams), BOOL(alive), BOOL(on_ground), BOOL(in_water),
           BOOL(has_flag), FLOAT(position), FLOAT(eye), FLOAT(velocity), FLOAT(facing), INT(health),
           INT(armour), WEAPON(weapon), BOOL(has_weapon), INT(ammo), INT(score), BOOL(under_water));
#undef OF

#define OF bot_player
static const struct layout player =
    LAYOUT(UINT(id), TEXT(name), WORD(team, teams), FLOAT(position), FLOAT(velocity), FLOAT(facing),
           WEAPON(weapon), BOOL(firing), BOOL(has_flag));
const struct layout known_player_layout =
    LAYOUT(UINT(id), TEXT(name), WORD(team, teams), FLOAT(position), BOOL(visible), TIME(seen_at));
#undef OF

#define OF bot_item
static const struct layout item =
    LAYOUT(UINT(id), TEXT(name), WORD(kind, item_kinds), FLOAT(position), INT(amount), INT(limit),
           WEAPON(weapon), TIME(respawn), TIME(first_from), TIME(first_until));
const struct layout known_item_layout = LAYOUT(TEXT(name), WORD(kind, item_kinds), FLOAT(position));
#undef OF

#define OF bot_projectile
static const struct layout projectile =
    LAYOUT(UINT(id), UINT(owner), WEAPON(weapon), FLOAT(position), FLOAT(velocity));
const struct layout known_projectile_layout = LAYOUT(FLOAT(position), FLOAT(velocity));
#undef OF

#define OF bot_flag
static const struct layout flag = LAYOUT(WORD(team, teams), WORD(state, flag_states), FLOAT(base),
                                         BOOL(located), FLOAT(position), UINT(carrier));
#undef OF

#define OF bot_score
static const struct layout score = LAYOUT(UINT(id), TEXT(name), WORD(team, teams), INT(score));
#undef OF

#define OF bot_unit
static const struct layout unit =
    LAYOUT(UINT(id), TEXT(type), WORD(kind, unit_kinds), WORD(side, sides), FLOAT(position),
           FLOAT(yaw), FLOAT(health), FLOAT(max_health), FLOAT(speed), FLOAT(sight), FLOAT(range),
           BOOL(ranged), WORD(activity, activities), UINT(target), UINT(holder));
#undef OF

#define OF bot_stock
static const struct layout stock = LAYOUT(TEXT(name), FLOAT(amount));
#undef OF

#define OF bot_mover_state
static const struct layout mover_state = LAYOUT(UINT(mover), FLOAT(offset), FLOAT(velocity));
#undef OF

#define OF bot_event
static const struct layout event =
    LAYOUT(WORD(kind, event_kinds), UINT(other), INT(amount), TEXT(name), TEXT(text),
           FLOAT(position), FLOAT(direction));
#undef OF

#define OF bot_observation
static const struct slot observation_slots[OBSERVATION_SLOTS + 1] = {
    UINT(round),
    UINT(features),
    WORD(result, results),
    BOOL(over),
    RECORD(self, self),
    LIST(players, player_count, player),
    LIST(items, item_count, item),
    LIST(projectiles, projectile_count, projectile),
    LIST(flags, flag_count, flag),
    LIST(scores, score_count, score),
    INT(team_scores),
    LIST(units, unit_count, unit),
    LIST(stocks, stock_count, stock),
    LIST(movers, mover_count, mover_state),
};
const struct layout observation_layout = {sizeof(OF), observation_slots};
const struct layout passing_layout = LAYOUT(LIST(events, event_count, event), UINT(missed_ticks));
#undef OF

#define OF bot_weapon
static const struct layout weapon =
    LAYOUT(WORD(kind, weapon_kinds), TEXT(name), INT(damage), TIME(refire), FLOAT(range),
           FLOAT(spread), FLOAT(speed), FLOAT(splash_radius), BOOL(falls), FLOAT(gravity),
           FLOAT(loft), FLOAT(muzzle), TIME(head_start));
#undef OF

#define OF bot_node
static const struct layout node =
    LAYOUT(FLOAT(centre), FLOAT(min), FLOAT(max), UINT(first_link), UINT(link_count),
           BOOL(has_floor), BOOL(water), BOOL(harmful));
#undef OF

#define OF bot_link
static const struct layout link =
    LAYOUT(UINT(to), WORD(kind, link_kinds), FLOAT(start), FLOAT(end), FLOAT(seconds),
           WORD(closed_to, teams), UINT(mover), FLOAT(left), FLOAT(right), BOOL(brink));
#undef OF

#define OF bot_mover
static const struct layout mover = LAYOUT(WORD(kind, mover_kinds), FLOAT(min), FLOAT(max),
                                          FLOAT(travel), WORD(opener, openers), FLOAT(button));
#undef OF

#define OF bot_level
const struct layout level_layout =
    LAYOUT(TEXT(name), WORD(mode, modes), FLOAT(run_speed), FLOAT(gravity), RECORD(weapons, weapon),
           LIST(items, item_count, item), FLOAT(min), FLOAT(max), FLOAT(agility), TIME(shot_lag));
const struct layout graph_layout = LAYOUT(
    LIST(nodes, node_count, node), LIST(links, link_count, link), LIST(movers, mover_count, mover));
#undef OF

#define OF bot_orders
const struct layout orders_layout =
    LAYOUT(BOOL(going), FLOAT(goal), WORD(nav, navs), BOOL(facing), FLOAT(focus), BOOL(firing),
           INT(weapon), BOOL(jumping), STRING(saying), BOOL(moving), FLOAT(direction));
#undef OF

#define OF bot_command
const struct layout command_layout = LAYOUT(FLOAT(move), FLOAT(facing), BOOL(jump), BOOL(crouch),
                                            BOOL(fire), INT(weapon), STRING(say));
#undef OF

#define OF bot_unit_command
const struct layout unit_command_layout =
    LAYOUT(UINT(unit), WORD(task, tasks), FLOAT(point), UINT(target), TEXT(type), INT(count));
#undef OF
