#include "lab/study/knowledge.h"

#include "base/array.h"

#include <math.h>

static json_t *point_json(bot_vec point)
{
    return json_pack("[fff]", recorded_number(point.x), recorded_number(point.y),
                     recorded_number(point.z));
}

/// {position, distance, bearing}, from where the bot is now. The bearing is in degrees to its left.
static json_t *place_json(const bot_self *self, bot_vec position)
{
    bot_vec line = bot_vec_sub(position, self->position);
    float bearing = bot_angle_wrap(bot_angles_along(line).yaw - self->facing.yaw);
    return json_pack("{so sf sf}", "position", point_json(position), "distance",
                     recorded_number(roundf(bot_vec_length(line))), "bearing",
                     recorded_number(roundf(bearing)));
}

/// Adds the fields of `more`, which it releases.
static json_t *with(json_t *object, json_t *more)
{
    json_object_update_new(object, more);
    return object;
}

static json_t *body_json(const struct tick_cursor *cursor, const bot_self *self)
{
    json_t *powerups = json_object();
    for (bot_powerup kind = 0; kind < BOT_POWERUP_SLOTS; kind++) {
        if (self->powerups[kind] > 0) {
            json_object_set_new(powerups, bot_powerup_name(kind),
                                json_real(fsm_time_seconds(self->powerups[kind])));
        }
    }
    return json_pack("{si si si ss si sb so ss}", "health", self->health, "armour", self->armour,
                     "weapon", self->weapon, "weapon_name",
                     recorded_weapon_name(cursor, self->weapon), "ammo", self->ammo[self->weapon],
                     "crouching", self->crouching, "powerups", powerups, "holdable",
                     self->holdable);
}

static json_t *list_seen(const json_t *tick, const bot_self *self)
{
    json_t *seen = json_array();
    FOR_EACH_ITEM(json, json_object_get(tick, "known_players")) {
        bot_player player = WIRE_SALVAGE(bot_player, json);
        if (!player.visible) {
            continue;
        }
        json_t *powerups = json_array();
        for (bot_powerup kind = 0; kind < BOT_POWERUP_SLOTS; kind++) {
            if (player.has_powerup[kind]) {
                json_array_append_new(powerups, json_string(bot_powerup_name(kind)));
            }
        }
        json_array_append_new(seen, with(json_pack("{ss sb so}", "player", player.name, "crouching",
                                                   player.crouching, "powerups", powerups),
                                         place_json(self, player.position)));
    }
    return seen;
}

static const char *name_of_player(const json_t *tick, bot_id id)
{
    FOR_EACH_ITEM(line, json_object_get(tick, "scores")) {
        if (id.index && bot_id_equal(WIRE_SALVAGE(bot_score, line).id, id)) {
            return field_text(line, "name");
        }
    }
    return "";
}

/// Unless the list has that sound of that player already.
static void add_sound(json_t *heard, const bot_self *self, const bot_sound *sound,
                      const char *player)
{
    const char *kind = bot_sound_name(sound->kind);
    FOR_EACH_ITEM(other, heard) {
        if (field_is(other, "kind", kind) && field_is(other, "player", player) &&
            (field_is(other, "item", sound->name) || !*sound->name)) {
            return;
        }
    }
    json_t *entry = json_pack("{sf ss ss ss}", "t", fsm_time_seconds(sound->made_at), "kind", kind,
                              "player", player, "item", sound->name);
    if (!sound->is_everywhere) {
        json_object_set_new(with(entry, place_json(self, sound->position)), "uncertainty",
                            json_real(recorded_number(sound->uncertainty)));
    }
    json_array_append_new(heard, entry);
}

/// The latest sounds first, and then the players who were last heard before those.
static json_t *list_heard(const json_t *tick, const bot_self *self, const json_t *sounds)
{
    json_t *heard = json_array();
    for (size_t i = json_array_size(sounds); i-- > 0;) {
        bot_sound sound = WIRE_SALVAGE(bot_sound, json_array_get(sounds, i));
        add_sound(heard, self, &sound, name_of_player(tick, sound.source));
    }
    FOR_EACH_ITEM(json, json_object_get(tick, "heard_players")) {
        bot_heard_player player = WIRE_SALVAGE(bot_heard_player, json);
        add_sound(heard, self,
                  &(bot_sound){player.sound, .position = player.position,
                               .uncertainty = player.uncertainty, .made_at = player.heard_at},
                  player.name);
    }
    return heard;
}

static json_t *list_timers(const json_t *tick, double now)
{
    json_t *timers = json_array();
    FOR_EACH_ITEM(timer, json_object_get(tick, "item_timers")) {
        size_t index = (size_t)whole_of(json_object_get(timer, "item"));
        bot_item item =
            WIRE_SALVAGE(bot_item, json_array_get(json_object_get(tick, "known_items"), index));
        bool is_timed = field_flag(timer, "is_timed");
        double from = field_number(timer, is_timed ? "back_at" : "back_from");
        json_array_append_new(timers, json_pack("{ss so sb sf sf}", "name", item.name, "position",
                                                point_json(item.position), "is_timed", is_timed,
                                                "back_from", fmax(from, now), "back_at",
                                                field_number(timer, "back_at")));
    }
    return timers;
}

json_t *knowledge_at(const struct tick_cursor *cursor, const json_t *sounds)
{
    const json_t *tick = cursor->tick;
    bot_self self = WIRE_SALVAGE(bot_self, json_object_get(tick, "self"));
    return json_pack("{so* so so so}", "body", self.alive ? body_json(cursor, &self) : NULL, "seen",
                     list_seen(tick, &self), "heard", list_heard(tick, &self, sounds),
                     "item_timers", list_timers(tick, fsm_time_seconds(cursor->time)));
}

// In words

static void print_body(json_t *body, FILE *out)
{
    double weapon = field_number(body, "weapon"), ammo = field_number(body, "ammo");
    struct phrase rest = {""};
    if (*field_text(body, "weapon_name")) {
        phrase_add(&rest, ", %s", field_text(body, "weapon_name"));
    } else if (weapon != 0) {
        phrase_add(&rest, ", weapon %g", weapon);
    }
    if (weapon != 0 && ammo >= 0) {
        phrase_add(&rest, ", ammo %g", ammo);
    }
    phrase_add(&rest, "%s", field_flag(body, "crouching") ? ", crouching" : "");
    const char *powerup;
    json_t *left;
    json_object_foreach(json_object_get(body, "powerups"), powerup, left) {
        phrase_add(&rest, ", %s powerup for %.1f s", powerup, json_number_value(left));
    }
    if (*field_text(body, "holdable")) {
        phrase_add(&rest, ", carrying %s", field_text(body, "holdable"));
    }
    show_line(out, "  %-11s health %g, armour %g%s", "Body", field_number(body, "health"),
              field_number(body, "armour"), rest.text);
}

static void add_place(struct phrase *words, const json_t *place)
{
    static const char *const ways[] = {
        "behind", "behind to the right", "to the right", "ahead to the right",
        "ahead",  "ahead to the left",   "to the left",  "behind to the left",
        "behind"};
    phrase_add(words, ", about %.0f away %s", 10 * round(field_number(place, "distance") / 10),
               NAME_OF(ways, lround(field_number(place, "bearing") / 45) + 4));
}

static struct phrase describe_seen(const json_t *player, double now)
{
    (void)now;
    struct phrase words = {""};
    phrase_add(&words, "%s", field_text(player, "player"));
    add_place(&words, player);
    phrase_add(&words, "%s", field_flag(player, "crouching") ? ", crouching" : "");
    FOR_EACH_ITEM(powerup, json_object_get(player, "powerups")) {
        phrase_add(&words, ", %s powerup", text_of(powerup));
    }
    return words;
}

static struct phrase describe_sound(const json_t *sound, double now)
{
    static const char *const kinds[] = {[BOT_SOUND_OTHER] = "a sound",
                                        [BOT_SOUND_SHOT] = "a shot",
                                        [BOT_SOUND_STEP] = "steps",
                                        [BOT_SOUND_JUMP] = "a jump",
                                        [BOT_SOUND_PAIN] = "pain",
                                        [BOT_SOUND_PICKUP] = "a pickup",
                                        [BOT_SOUND_ITEM_BACK] = "an item coming back",
                                        [BOT_SOUND_ARRIVAL] = "an arrival"};
    bot_sound_kind kind = COUNT_OF(kinds) - 1;
    while (kind && !field_is(sound, "kind", bot_sound_name(kind))) {
        kind--;
    }
    const char *player = field_text(sound, "player"), *item = field_text(sound, "item");
    struct phrase words = {""};
    phrase_add(&words, "%s%s%s", player, *player ? ", " : "", kinds[kind]);
    phrase_add(&words, *item ? " (%s)" : "%s", item);
    if (json_object_get(sound, "position")) {
        add_place(&words, sound);
    }
    phrase_add(&words, ", %.1f s ago", now - field_number(sound, "t"));
    return words;
}

static struct phrase describe_timer(const json_t *timer, double now)
{
    double from = field_number(timer, "back_from") - now, at = field_number(timer, "back_at") - now;
    struct phrase words = {""};
    phrase_add(&words, "%s at %s, back in ", field_text(timer, "name"),
               describe_point(WIRE_SALVAGE(bot_item, timer).position).text);
    if (field_flag(timer, "is_timed")) {
        phrase_add(&words, "%.1f s, exact", at);
    } else {
        phrase_add(&words, "%.1f to %.1f s, a guess", from, at);
    }
    return words;
}

void knowledge_print(const json_t *knowledge, FILE *out)
{
    static const struct {
        const char *heading, *key;
        struct phrase (*describe)(const json_t *item, double now);
    } lists[] = {
        {"Sees", "seen", describe_seen},
        {"Heard", "heard", describe_sound},
        {"Items gone", "item_timers", describe_timer},
    };
    if (json_object_get(knowledge, "body")) {
        print_body(json_object_get(knowledge, "body"), out);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH_ITEM(item, json_object_get(knowledge, lists[i].key)) {
            show_line(out, "  %-11s %s", item_at ? "" : lists[i].heading,
                      lists[i].describe(item, field_number(knowledge, "t")).text);
        }
    }
}
