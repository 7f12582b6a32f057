// The tables that say which fields each of the world's structs has in a recording, over HTTP and in
// a packet.
#include "base/array.h"
#include "bot/wire/wire.h"

#include <botwright/bot/connector.h>
#include <botwright/bot/orders.h>
#include <botwright/bot/view.h>

#include <string.h>

size_t wire_value_count(const struct wire_field *field, enum wire_form form)
{
    size_t count = field->size / wire_value_size(field);
    return count > 1 && form == WIRE_HTTP && field->http_count ? field->http_count : count;
}

uint32_t wire_question_key(const void *points, size_t size)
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

#define NAMED_BY(function, namer)   \
    const char *function(int value) \
    {                               \
        return namer(value);        \
    }

#define WORDS(function, ...)                              \
    const char *function(int value)                       \
    {                                                     \
        static const char *const words[] = {__VA_ARGS__}; \
        return NAME_OF(words, value);                     \
    }

// clang-format off
NAMED_BY(wire_team_name, bot_team_name)
static NAMED_BY(sides, bot_side_name)
NAMED_BY(wire_result_name, bot_result_name)
static NAMED_BY(event_kinds, bot_event_name)
static NAMED_BY(navs, bot_nav_name)
static NAMED_BY(sound_kinds, bot_sound_name)
static NAMED_BY(gaits, bot_gait_name)
static WORDS(weapon_kinds, "none", "melee", "hitscan", "projectile")
static WORDS(item_kinds, "other", "health", "armour", "weapon", "ammo", "powerup", "holdable")
static WORDS(flag_states, "home", "carried", "dropped")
static WORDS(unit_kinds, "other", "mobile", "building", "site", "resource")
static WORDS(activities, "idle", "walking", "fighting", "gathering", "building", "training",
             "other")
static WORDS(link_kinds, "walk", "crouch", "ledge", "barrier", "gap", "swim", "shore",
             "ladder", "teleport", "jump_pad", "lift")
static WORDS(mover_kinds, "other", "door", "lift", "platform")
static WORDS(openers, "none", "approach", "touch", "shot")
WORDS(wire_mode_name, "deathmatch", "team_deathmatch", "capture_the_flag", "strategy")
WORDS(wire_task_name, "stop", "walk", "advance", "attack", "gather", "repair", "garrison",
      "construct", "train")

// Structs. A field's key is the name of its member, and keys are written in the order given here.

#define RECORDED WIRE_RECORDED
#define REMEMBERED WIRE_REMEMBERED
#define HTTP WIRE_HTTP
#define PACKED WIRE_PACKED
#define BOOL(member) WIRE_MEMBER(WIRE_BOOL, member)
#define INT(member) WIRE_MEMBER(WIRE_INT, member)
#define UINT(member) WIRE_MEMBER(WIRE_UINT, member)
#define WEAPON(member) WIRE_MEMBER(WIRE_WEAPON, member)
#define FLOAT(member) WIRE_MEMBER(WIRE_FLOAT, member)
#define TIME(member) WIRE_MEMBER(WIRE_TIME, member)
#define TEXT(member) WIRE_MEMBER(WIRE_TEXT, member)
#define STRING(member) WIRE_MEMBER(WIRE_STRING, member)
#define WORD(member, words) WIRE_MEMBER(WIRE_WORD, member), .word = (words)
#define RECORD(type, member) WIRE_MEMBER(WIRE_RECORD, member), .layout = &wire_##type
#define LIST WIRE_LIST_OF

#define WIRE_STRUCT bot_self
const struct wire_layout wire_bot_self = WIRE_LAYOUT(
    {RECORDED | HTTP, UINT(id)},
    {RECORDED | HTTP, WORD(team, wire_team_name)},
    {RECORDED | HTTP, BOOL(alive)},
    {RECORDED | HTTP, BOOL(on_ground)},
    {RECORDED, BOOL(in_water)},
    {RECORDED | HTTP, BOOL(has_flag)},
    {RECORDED | HTTP, FLOAT(position)},
    {RECORDED | HTTP, FLOAT(eye)},
    {RECORDED | HTTP, FLOAT(velocity)},
    {RECORDED | HTTP, FLOAT(facing), .http_limit = 180},
    {RECORDED | HTTP, INT(health)},
    {RECORDED | HTTP, INT(armour)},
    {RECORDED | HTTP, WEAPON(weapon)},
    {RECORDED | HTTP, BOOL(has_weapon), .http_count = WIRE_HTTP_WEAPONS},
    {RECORDED | HTTP, INT(ammo), .http_count = WIRE_HTTP_WEAPONS},
    {RECORDED | HTTP, INT(score)},
    {RECORDED, BOOL(under_water)},
    {RECORDED | HTTP, BOOL(crouching)},
    {RECORDED, TIME(powerups)},
    {RECORDED, TEXT(holdable)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_player
const struct wire_layout wire_bot_player = WIRE_LAYOUT(
    {RECORDED | REMEMBERED | HTTP, UINT(id)},
    {RECORDED | REMEMBERED | HTTP, TEXT(name)},
    {RECORDED | REMEMBERED | HTTP, WORD(team, wire_team_name)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(position)},
    {RECORDED | HTTP, FLOAT(velocity)},
    {RECORDED | HTTP, FLOAT(facing), .http_limit = 180},
    {RECORDED | HTTP, WEAPON(weapon)},
    {RECORDED | HTTP, BOOL(firing)},
    {RECORDED | HTTP, BOOL(has_flag)},
    {REMEMBERED, BOOL(visible)},
    {RECORDED | REMEMBERED, TIME(seen_at)},
    {RECORDED | REMEMBERED | HTTP, BOOL(crouching)},
    {RECORDED | REMEMBERED, BOOL(has_powerup)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_sound
const struct wire_layout wire_bot_sound = WIRE_LAYOUT(
    {RECORDED | REMEMBERED | HTTP, WORD(kind, sound_kinds)},
    {RECORDED | REMEMBERED | HTTP, UINT(source)},
    {RECORDED | REMEMBERED | HTTP, WEAPON(weapon)},
    {RECORDED | REMEMBERED | HTTP, TEXT(name)},
    {RECORDED | REMEMBERED, BOOL(is_everywhere)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(position)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(uncertainty)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(direction)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(distance)},
    {RECORDED | REMEMBERED, TIME(made_at)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_heard_player
const struct wire_layout wire_bot_heard_player = WIRE_LAYOUT(
    {REMEMBERED, UINT(id)},
    {REMEMBERED, TEXT(name)},
    {REMEMBERED, WORD(team, wire_team_name)},
    {REMEMBERED, FLOAT(position)},
    {REMEMBERED, FLOAT(uncertainty)},
    {REMEMBERED, TIME(heard_at)},
    {REMEMBERED, WORD(sound, sound_kinds)});
#undef WIRE_STRUCT

// Over HTTP, the rest of an item follows from the map.
#define WIRE_STRUCT bot_item
const struct wire_layout wire_bot_item = WIRE_LAYOUT(
    {RECORDED | HTTP, UINT(id)},
    {RECORDED | REMEMBERED | HTTP, TEXT(name)},
    {RECORDED | REMEMBERED, WORD(kind, item_kinds)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(position)},
    {RECORDED, INT(amount)},
    {RECORDED, INT(limit)},
    {RECORDED, WEAPON(weapon)},
    {RECORDED, TIME(respawn)},
    {RECORDED, TIME(first_from)},
    {RECORDED, TIME(first_until)},
    {PACKED, BOOL(visible)},
    {PACKED, BOOL(available)},
    {PACKED, TIME(back_at)},
    {PACKED, BOOL(is_timed)},
    {PACKED, TIME(back_from)},
    {PACKED, TIME(there_at)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_projectile
const struct wire_layout wire_bot_projectile = WIRE_LAYOUT(
    {RECORDED | HTTP, UINT(id)},
    {RECORDED | HTTP, UINT(owner)},
    {RECORDED | HTTP, WEAPON(weapon)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(position)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(velocity)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_flag
const struct wire_layout wire_bot_flag = WIRE_LAYOUT(
    {RECORDED | REMEMBERED | HTTP, WORD(team, wire_team_name)},
    {RECORDED | HTTP, WORD(state, flag_states)},
    {RECORDED | HTTP, FLOAT(base)},
    {RECORDED | HTTP, BOOL(located)},
    {RECORDED | REMEMBERED | HTTP, FLOAT(position)},
    {RECORDED | REMEMBERED | HTTP, UINT(carrier)},
    {REMEMBERED, BOOL(visible)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_score
const struct wire_layout wire_bot_score = WIRE_LAYOUT(
    {RECORDED | HTTP, UINT(id)},
    {RECORDED | HTTP, TEXT(name)},
    {RECORDED | HTTP, WORD(team, wire_team_name)},
    {RECORDED | HTTP, INT(score)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_unit
const struct wire_layout wire_bot_unit = WIRE_LAYOUT(
    {RECORDED, UINT(id)},
    {RECORDED, TEXT(type)},
    {RECORDED, WORD(kind, unit_kinds)},
    {RECORDED, WORD(side, sides)},
    {RECORDED, FLOAT(position)},
    {RECORDED, FLOAT(yaw)},
    {RECORDED, FLOAT(health)},
    {RECORDED, FLOAT(max_health)},
    {RECORDED, FLOAT(speed)},
    {RECORDED, FLOAT(sight)},
    {RECORDED, FLOAT(range)},
    {RECORDED, BOOL(ranged)},
    {RECORDED, WORD(activity, activities)},
    {RECORDED, UINT(target)},
    {RECORDED, UINT(holder)},
    {RECORDED, BOOL(withholds_sight)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_stock
static const struct wire_layout wire_bot_stock = WIRE_LAYOUT(
    {RECORDED, TEXT(name)},
    {RECORDED, FLOAT(amount)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_mover_state
static const struct wire_layout wire_bot_mover_state = WIRE_LAYOUT(
    {RECORDED, UINT(mover)},
    {RECORDED, FLOAT(offset)},
    {RECORDED, FLOAT(velocity)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_event
const struct wire_layout wire_bot_event = WIRE_LAYOUT(
    {RECORDED | HTTP, WORD(kind, event_kinds)},
    {RECORDED | HTTP, UINT(other)},
    {RECORDED | HTTP, INT(amount)},
    {RECORDED | HTTP, TEXT(name)},
    {RECORDED | HTTP, TEXT(text)},
    {RECORDED, FLOAT(position)},
    {RECORDED | HTTP, FLOAT(direction)},
    {RECORDED | HTTP, UINT(by)},
    {PACKED, WORD(side, sides)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_observation
static const struct wire_field standing_fields[WIRE_STANDING_FIELDS + 1] = {
    {RECORDED, UINT(round)},
    {RECORDED, UINT(features)},
    {RECORDED, WORD(result, wire_result_name)},
    {RECORDED, BOOL(over)},
    {RECORDED, RECORD(bot_self, self)},
    {RECORDED, LIST(bot_player, players, player_count)},
    {RECORDED, LIST(bot_item, items, item_count)},
    {RECORDED, LIST(bot_projectile, projectiles, projectile_count)},
    {RECORDED, LIST(bot_flag, flags, flag_count)},
    {RECORDED, LIST(bot_score, scores, score_count)},
    {RECORDED, INT(team_scores)},
    {RECORDED, LIST(bot_unit, units, unit_count)},
    {RECORDED, LIST(bot_stock, stocks, stock_count)},
    {RECORDED, LIST(bot_mover_state, movers, mover_count)},
};
const struct wire_layout wire_observation_standing = {sizeof(WIRE_STRUCT), standing_fields};
const struct wire_layout wire_observation_passing = WIRE_LAYOUT(
    {RECORDED, LIST(bot_event, events, event_count)},
    {RECORDED, LIST(bot_sound, sounds, sound_count)},
    {RECORDED, UINT(missed_ticks)},
    {RECORDED, FLOAT(field_of_view)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_view
const struct wire_layout wire_bot_view = WIRE_LAYOUT(
    {PACKED, TIME(time)},
    {PACKED, FLOAT(field_of_view)},
    {PACKED, WORD(result, wire_result_name)},
    {PACKED, RECORD(bot_self, self)},
    {PACKED, LIST(bot_player, players, player_count)},
    {PACKED, LIST(bot_item, items, item_count)},
    {PACKED, LIST(bot_projectile, projectiles, projectile_count)},
    {PACKED, LIST(bot_flag, flags, flag_count)},
    {PACKED, LIST(bot_score, scores, score_count)},
    {PACKED, INT(team_scores)},
    {PACKED, LIST(bot_event, events, event_count)},
    {PACKED, LIST(bot_unit, units, unit_count)},
    {PACKED, LIST(bot_stock, stocks, stock_count)},
    {PACKED, LIST(bot_mover_state, movers, mover_count)},
    {PACKED, UINT(missed_ticks)},
    {PACKED, LIST(bot_sound, sounds, sound_count)},
    {PACKED, LIST(bot_heard_player, heard, heard_count)},
    {PACKED, UINT(features)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_weapon
static const struct wire_layout wire_bot_weapon = WIRE_LAYOUT(
    {RECORDED, WORD(kind, weapon_kinds)},
    {RECORDED, TEXT(name)},
    {RECORDED, INT(damage)},
    {RECORDED, TIME(refire)},
    {RECORDED, FLOAT(range)},
    {RECORDED, FLOAT(spread)},
    {RECORDED, FLOAT(speed)},
    {RECORDED, FLOAT(splash_radius)},
    {RECORDED, BOOL(falls)},
    {RECORDED, FLOAT(gravity)},
    {RECORDED, FLOAT(loft)},
    {RECORDED, FLOAT(muzzle)},
    {RECORDED, TIME(head_start)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_node
static const struct wire_layout wire_bot_node = WIRE_LAYOUT(
    {RECORDED, FLOAT(centre)},
    {RECORDED, FLOAT(min)},
    {RECORDED, FLOAT(max)},
    {RECORDED, UINT(first_link)},
    {RECORDED, UINT(link_count)},
    {RECORDED, BOOL(has_floor)},
    {RECORDED, BOOL(water)},
    {RECORDED, BOOL(harmful)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_link
static const struct wire_layout wire_bot_link = WIRE_LAYOUT(
    {RECORDED, UINT(to)},
    {RECORDED, WORD(kind, link_kinds)},
    {RECORDED, FLOAT(start)},
    {RECORDED, FLOAT(end)},
    {RECORDED, FLOAT(seconds)},
    {RECORDED, WORD(closed_to, wire_team_name)},
    {RECORDED, UINT(mover)},
    {RECORDED, FLOAT(left)},
    {RECORDED, FLOAT(right)},
    {RECORDED, BOOL(brink)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_mover
static const struct wire_layout wire_bot_mover = WIRE_LAYOUT(
    {RECORDED, WORD(kind, mover_kinds)},
    {RECORDED, FLOAT(min)},
    {RECORDED, FLOAT(max)},
    {RECORDED, FLOAT(travel)},
    {RECORDED, WORD(opener, openers)},
    {RECORDED, FLOAT(button)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_level
const struct wire_layout wire_level_rules = WIRE_LAYOUT(
    {RECORDED, TEXT(name)},
    {RECORDED, WORD(mode, wire_mode_name)},
    {RECORDED, FLOAT(run_speed)},
    {RECORDED, FLOAT(gravity)},
    {RECORDED, RECORD(bot_weapon, weapons)},
    {RECORDED, LIST(bot_item, items, item_count)},
    {RECORDED, FLOAT(min)},
    {RECORDED, FLOAT(max)},
    {RECORDED, FLOAT(agility)},
    {RECORDED, TIME(shot_lag)},
    {RECORDED, FLOAT(hearing_range)});
const struct wire_layout wire_level_graph = WIRE_LAYOUT(
    {RECORDED, LIST(bot_node, nodes, node_count)},
    {RECORDED, LIST(bot_link, links, link_count)},
    {RECORDED, LIST(bot_mover, movers, mover_count)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_orders
const struct wire_layout wire_bot_orders = WIRE_LAYOUT(
    {RECORDED, BOOL(going)},
    {RECORDED, FLOAT(goal)},
    {RECORDED, WORD(nav, navs)},
    {RECORDED, BOOL(facing)},
    {RECORDED, FLOAT(focus)},
    {RECORDED, BOOL(firing)},
    {RECORDED, INT(weapon)},
    {RECORDED, BOOL(jumping)},
    {RECORDED, STRING(saying)},
    {RECORDED, BOOL(moving)},
    {RECORDED, FLOAT(direction)},
    {RECORDED, BOOL(secondary)},
    {RECORDED, WORD(gait, gaits)},
    {RECORDED, BOOL(using_holdable)},
    {RECORDED, FLOAT(dodge)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_command
const struct wire_layout wire_bot_command = WIRE_LAYOUT(
    {RECORDED, FLOAT(move)},
    {RECORDED, FLOAT(facing)},
    {RECORDED, BOOL(jump)},
    {RECORDED, BOOL(crouch)},
    {RECORDED, BOOL(fire)},
    {RECORDED, INT(weapon)},
    {RECORDED, STRING(say)},
    {RECORDED, BOOL(walk)},
    {RECORDED, BOOL(use)},
    {RECORDED, BOOL(secondary)},
    {RECORDED, FLOAT(dodge)},
    {PACKED, LIST(bot_unit_command, units, unit_count)},
    {PACKED, LIST(bot_event, messages, message_count)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_unit_command
const struct wire_layout wire_bot_unit_command = WIRE_LAYOUT(
    {RECORDED, UINT(unit)},
    {RECORDED, WORD(task, wire_task_name)},
    {RECORDED, FLOAT(point)},
    {RECORDED, UINT(target)},
    {RECORDED, TEXT(type)},
    {RECORDED, INT(count)});
#undef WIRE_STRUCT
// clang-format on
