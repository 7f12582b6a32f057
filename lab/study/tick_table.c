// People train bots on this table, so it has only what the bot could know. A tick's `players`,
// `projectiles`, `sounds`, `items` and `flags` are the game's truth and are never read here, and
// `units` only through `units_in_sight`.
#include "lab/study/tick_table.h"

#include "base/array.h"
#include "lab/common/csv_text.h"
#include "lab/study/decision.h"

#include <botwright/bot/view.h>

#include <math.h>
#include <string.h>
#include <sys/stat.h>

struct table {
    const struct tick_cursor *cursor;
    FILE *out;
    bool has_body, has_units;
    json_t *stocks, *parameters; ///< Objects whose keys are the names that have a column.

    bool is_heading; ///< Each cell prints its column's name in place of its value.
    bool is_row_begun;
    bot_self self;
    struct earlier_units before;
};

static json_t *of_tick(const struct table *table, const char *key)
{
    return json_object_get(table->cursor->tick, key);
}

// Cells. A column's name comes in two parts, so that a group of columns can share the first.

/// Whether a value is wanted.
static bool begin_cell(struct table *table, const char *prefix, const char *name)
{
    fputs(table->is_row_begun ? "," : "", table->out);
    table->is_row_begun = true;
    if (table->is_heading) {
        fprintf(table->out, "%s%s", prefix, name);
    }
    return !table->is_heading;
}

/// The cell is empty unless the number is finite.
static void put_number(struct table *table, const char *prefix, const char *name, double value)
{
    if (begin_cell(table, prefix, name) && isfinite(value)) {
        fprintf(table->out, "%.15g", value == 0 ? 0 : value); // never -0
    }
}

static void put_text(struct table *table, const char *prefix, const char *name, const char *text)
{
    if (begin_cell(table, prefix, name) && *text) {
        csv_print_text(text, table->out);
    }
}

/// For a column whose name comes from the recording, and so may hold anything.
static void put_named(struct table *table, const char *prefix, const char *name, double value)
{
    if (table->is_heading) {
        json_t *heading = json_sprintf("%s%s", prefix, name);
        begin_cell(table, "", "");
        csv_print_text(text_of(heading), table->out);
        json_decref(heading);
    } else {
        put_number(table, prefix, name, value);
    }
}

static double only_if(bool is_known, double value)
{
    return is_known ? value : NAN;
}

static double as_recorded(float value)
{
    return only_if(isfinite(value), recorded_number(value));
}

/// For what is worked out here, whose further digits would be noise.
static double rounded(double value)
{
    return round(value * 1000) / 1000;
}

static double seconds_since(const struct table *table, fsm_time time)
{
    return rounded(fsm_time_seconds(table->cursor->time) - fsm_time_seconds(time));
}

static void put_vector(struct table *table, const char *prefix, bool is_known, bot_vec vector)
{
    put_number(table, prefix, "x", only_if(is_known, as_recorded(vector.x)));
    put_number(table, prefix, "y", only_if(is_known, as_recorded(vector.y)));
    put_number(table, prefix, "z", only_if(is_known, as_recorded(vector.z)));
}

/// How far a place is, and how many degrees to the bot's left.
static void put_way_to(struct table *table, const char *prefix, bool is_known, bot_vec place)
{
    bot_vec line = bot_vec_sub(place, table->self.position);
    float bearing = bot_angle_wrap(bot_angles_along(line).yaw - table->self.facing.yaw);
    put_number(table, prefix, "distance", only_if(is_known, rounded(bot_vec_length(line))));
    put_number(table, prefix, "bearing", only_if(is_known, rounded(bearing)));
}

static void put_weapon(struct table *table, const char *column, int number)
{
    const json_t *weapon = json_array_get(table->cursor->weapons, (size_t)number);
    struct phrase nameless = {""};
    if (number) {
        phrase_add(&nameless, "weapon %d", number);
    }
    const char *name = field_text(weapon, "name");
    put_text(table, "", column, *name ? name : nameless.text);
}

// The machine

/// The active states are in document order, so a state's first active child comes right after it.
static size_t find_innermost(const struct table *table)
{
    const json_t *all = json_object_get(table->cursor->machines[OF_BOT], "states");
    const json_t *active = of_tick(table, "states");
    size_t at = 0;
    for (; at + 1 < json_array_size(active); at++) {
        const json_t *number = json_array_get(json_array_get(active, at), 0);
        json_int_t next = whole_of(json_array_get(json_array_get(active, at + 1), 0));
        if (!json_equal(json_object_get(json_array_get(all, (size_t)next - 1), "parent"), number)) {
            break;
        }
    }
    return at;
}

static void put_joined(struct table *table, const char *column, const json_t *list, const char *key)
{
    json_t *joined = join_texts(list, key, "; ");
    put_text(table, "", column, text_of(joined));
    json_decref(joined);
}

static void put_states(struct table *table)
{
    bool is_dead = table->has_body && !table->has_units && !table->self.alive;
    json_t *states = is_dead ? NULL : decision_states(table->cursor, 0);
    put_text(table, "", "state", field_text(json_array_get(states, find_innermost(table)), "name"));
    put_joined(table, "states", states, "name");
    json_decref(states);

    json_t *fired = decision_fired(table->cursor, 0, of_tick(table, "fired"));
    FOR_EACH_ITEM(move, fired) {
        json_object_set_new(
            move, "ends",
            json_sprintf("%s -> %s", field_text(move, "from"), field_text(move, "to")));
    }
    put_joined(table, "transition", fired, "ends");
    put_joined(table, "reason", fired, "reason");
    json_decref(fired);
}

static void put_parameters(struct table *table)
{
    json_t *values = json_object();
    FOR_EACH_ITEM(name, json_object_get(table->cursor->machines[OF_BOT], "parameters")) {
        json_object_set(values, text_of(name), json_array_get(of_tick(table, "values"), name_at));
    }
    const char *name;
    json_t *unused;
    json_object_foreach(table->parameters, name, unused) {
        const json_t *value = json_object_get(values, name);
        put_named(table, "param_", name, only_if(json_is_number(value), json_number_value(value)));
    }
    json_decref(values);
}

// What a bot with a body knew

static void put_body(struct table *table)
{
    const bot_self *self = &table->self;
    put_number(table, "", "alive", self->alive);
    put_number(table, "", "health", self->health);
    put_number(table, "", "armour", self->armour);
    put_weapon(table, "weapon", self->weapon);
    put_number(table, "", "ammo", self->ammo[self->weapon]);
    put_vector(table, "", true, self->position);
    put_vector(table, "velocity_", true, self->velocity);
    put_number(table, "", "yaw", as_recorded(self->facing.yaw));
    put_number(table, "", "pitch", as_recorded(self->facing.pitch));
    put_number(table, "", "on_ground", self->on_ground);
    put_number(table, "", "has_flag", self->has_flag);
}

static bool is_enemy(const struct table *table, bot_team team)
{
    return bot_view_is_enemy(&(bot_view){.self = table->self}, &(bot_player){.team = team});
}

/// One in sight comes first, then the one seen later, then the nearer.
static bool matters_more(const bot_self *self, const bot_player *one, const bot_player *other)
{
    if (one->visible != other->visible) {
        return one->visible;
    }
    if (!one->visible && one->seen_at != other->seen_at) {
        return one->seen_at > other->seen_at;
    }
    return bot_distance(self->position, one->position) <
           bot_distance(self->position, other->position);
}

static void put_seen(struct table *table)
{
    const bot_self *self = &table->self;
    bot_player enemy = {0};
    bool is_known = false;
    int enemies = 0, friends = 0;
    FOR_EACH_ITEM(json, of_tick(table, "known_players")) {
        bot_player player = WIRE_SALVAGE(bot_player, json);
        if (!is_enemy(table, player.team)) {
            friends += player.visible;
            continue;
        }
        enemies += player.visible;
        if (!is_known || matters_more(self, &player, &enemy)) {
            enemy = player;
            is_known = true;
        }
    }
    double age = enemy.visible ? 0 : seconds_since(table, enemy.seen_at);
    float pitch = bot_angles_along(bot_vec_sub(enemy.position, self->eye)).pitch;
    put_text(table, "enemy_", "name", enemy.name);
    put_number(table, "enemy_", "visible", only_if(is_known, enemy.visible));
    put_number(table, "enemy_", "seen_ago", only_if(is_known, age));
    put_vector(table, "enemy_", is_known, enemy.position);
    put_way_to(table, "enemy_", is_known, enemy.position);
    put_number(table, "enemy_", "elevation",
               only_if(is_known, rounded(pitch - self->facing.pitch)));
    put_number(table, "enemies", "_in_sight", enemies);
    put_number(table, "friends", "_in_sight", friends);
    put_number(table, "projectiles", "_in_sight",
               (double)json_array_size(of_tick(table, "known_projectiles")));
}

static void put_heard(struct table *table)
{
    bot_heard_player last = {0};
    bool is_known = false;
    FOR_EACH_ITEM(json, of_tick(table, "heard_players")) {
        bot_heard_player player = WIRE_SALVAGE(bot_heard_player, json);
        if (is_enemy(table, player.team) && (!is_known || player.heard_at > last.heard_at)) {
            last = player;
            is_known = true;
        }
    }
    put_text(table, "heard_", "name", last.name);
    put_text(table, "heard_", "sound", is_known ? bot_sound_name(last.sound) : "");
    put_number(table, "heard_", "ago", only_if(is_known, seconds_since(table, last.heard_at)));
    put_vector(table, "heard_", is_known, last.position);
    put_way_to(table, "heard_", is_known, last.position);
    put_number(table, "heard_", "uncertainty", only_if(is_known, as_recorded(last.uncertainty)));
}

/// In a list of rising numbers, which is asked about rising numbers. `at` starts from zero.
static bool is_listed(const json_t *list, size_t *at, json_int_t number)
{
    while (*at < json_array_size(list) && whole_of(json_array_get(list, *at)) < number) {
        ++*at;
    }
    return *at < json_array_size(list) && whole_of(json_array_get(list, *at)) == number;
}

static void put_items(struct table *table)
{
    struct {
        const char *prefix;
        bool is_known;
        bot_vec place;
    } nearest[] = {[BOT_ITEM_HEALTH] = {"health_item_"},
                   [BOT_ITEM_ARMOUR] = {"armour_item_"},
                   [BOT_ITEM_WEAPON] = {"weapon_item_"},
                   [BOT_ITEM_AMMO] = {"ammo_item_"}};
    const json_t *items = of_tick(table, "known_items"), *gone = of_tick(table, "items_gone");
    bot_vec here = table->self.position;
    size_t gone_at = 0;
    FOR_EACH_ITEM(json, items) {
        bot_item item = WIRE_SALVAGE(bot_item, json);
        size_t kind = item.kind;
        if (kind < COUNT_OF(nearest) && !is_listed(gone, &gone_at, (json_int_t)json_at) &&
            (!nearest[kind].is_known ||
             bot_distance(here, item.position) < bot_distance(here, nearest[kind].place))) {
            nearest[kind].is_known = true;
            nearest[kind].place = item.position;
        }
    }
    for (size_t kind = BOT_ITEM_HEALTH; kind < COUNT_OF(nearest); kind++) {
        put_way_to(table, nearest[kind].prefix, nearest[kind].is_known, nearest[kind].place);
    }
}

// What a commander knew

static void put_units(struct table *table)
{
    const json_t *units = of_tick(table, "units"), *in_sight = of_tick(table, "units_in_sight");
    for (bot_side side = BOT_SIDE_OWN; side <= BOT_SIDE_ENEMY; side++) {
        double mobile = 0, buildings = 0, health = 0;
        size_t sight_at = 0;
        FOR_EACH_ITEM(json, units) {
            if (!field_is(json, "side", bot_side_name(side))) {
                continue;
            }
            bot_unit unit = WIRE_SALVAGE(bot_unit, json);
            if (is_listed(in_sight, &sight_at, unit.id.index)) {
                mobile += unit.kind == BOT_UNIT_MOBILE;
                buildings += unit.kind == BOT_UNIT_BUILDING;
                health += unit.kind == BOT_UNIT_MOBILE ? unit.health : 0;
            }
        }
        put_number(table, bot_side_name(side), "_units", mobile);
        put_number(table, bot_side_name(side), "_health", rounded(health));
        put_number(table, bot_side_name(side), "_buildings", buildings);
    }
}

static void put_stocks(struct table *table)
{
    const char *name;
    json_t *unused;
    json_object_foreach(table->stocks, name, unused) {
        double amount = NAN;
        FOR_EACH_ITEM(stock, of_tick(table, "stocks")) {
            amount = field_is(stock, "name", name) ? field_number(stock, "amount") : amount;
        }
        put_named(table, "stock_", name, amount);
    }
}

// What happened, and what the bot did

static void put_events(struct table *table)
{
    double damage = 0, hits = 0, kills = 0, deaths = 0, pickups = 0;
    FOR_EACH_ITEM(json, of_tick(table, "events")) {
        bot_event event = WIRE_SALVAGE(bot_event, json);
        bool is_wound = event.kind == BOT_EVENT_UNIT_DAMAGED;
        bool is_fall = event.kind == BOT_EVENT_UNIT_DIED;
        bot_side side = is_wound || is_fall
                            ? witnessed_side(table->cursor->tick, &table->before, event.other.index)
                            : BOT_SIDE_NEUTRAL;
        if (event.kind == BOT_EVENT_DAMAGED || (is_wound && side == BOT_SIDE_OWN)) {
            damage += event.amount;
        }
        kills += event.kind == BOT_EVENT_KILLED || (is_fall && side == BOT_SIDE_ENEMY);
        deaths += event.kind == BOT_EVENT_DIED || (is_fall && side == BOT_SIDE_OWN);
        hits += event.kind == BOT_EVENT_HIT;
        pickups += event.kind == BOT_EVENT_PICKED_UP;
    }
    put_number(table, "", "damage_taken", damage);
    put_number(table, "", "kills", kills);
    put_number(table, "", "deaths", deaths);
    if (table->has_body) {
        put_number(table, "", "hits", hits);
        put_number(table, "", "pickups", pickups);
    }
}

static void put_command(struct table *table)
{
    const bot_self *self = &table->self;
    bot_command command = WIRE_SALVAGE(bot_command, of_tick(table, "command"));
    bool acts = self->alive && !field_flag(table->cursor->tick, "over");
    bot_vec ahead = bot_angles_direction((bot_angles){self->facing.yaw, 0});
    bot_vec left = {-ahead.y, ahead.x, 0};
    const struct {
        const char *name;
        double value;
    } cells[] = {
        {"move_forward", rounded(bot_vec_dot(command.move, ahead))},
        {"move_left", rounded(bot_vec_dot(command.move, left))},
        {"face_yaw", as_recorded(command.facing.yaw)},
        {"face_pitch", as_recorded(command.facing.pitch)},
        {"turn_yaw", rounded(bot_angle_wrap(command.facing.yaw - self->facing.yaw))},
        {"turn_pitch", rounded(command.facing.pitch - self->facing.pitch)},
        {"fire", command.fire},
        {"jump", command.jump},
        {"crouch", command.crouch},
        {"walk", command.walk},
    };
    put_vector(table, "move_", acts, command.move);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        put_number(table, "", cells[i].name, only_if(acts, cells[i].value));
    }
    put_weapon(table, "weapon_chosen", acts ? command.weapon : 0);
}

// The table

static void put_row(struct table *table)
{
    table->self = WIRE_SALVAGE(bot_self, of_tick(table, "self"));
    table->is_row_begun = false;
    put_number(table, "", "time", fsm_time_seconds(table->cursor->time));
    put_number(table, "", "round", json_number_value(of_tick(table, "round")));
    put_number(table, "", "follows_gap", table->cursor->follows_gap);
    put_states(table);
    put_number(table, "", "score", table->self.score);
    if (table->has_body) {
        put_body(table);
        put_seen(table);
        put_heard(table);
        put_items(table);
    }
    if (table->has_units) {
        put_units(table);
        put_stocks(table);
    }
    put_events(table);
    if (table->has_body) {
        put_command(table);
    }
    if (table->has_units) {
        put_number(table, "", "unit_commands",
                   (double)json_array_size(of_tick(table, "unit_commands")));
    }
    put_parameters(table);
    fputs("\r\n", table->out);
}

/// A trigger gets no column, since the step has spent it.
static void add_parameters(json_t *columns, const json_t *machine)
{
    FOR_EACH_ITEM(name, json_object_get(machine, "parameters")) {
        const json_t *type = json_array_get(json_object_get(machine, "parameter_types"), name_at);
        if (strcmp(text_of(type), "trigger") != 0) {
            json_object_set(columns, text_of(name), json_null());
        }
    }
}

/// A reload may bring parameters, and the heading comes first. So the file is skimmed beforehand,
/// unless it is a pipe, which can be read only once.
static void add_later_parameters(json_t *columns, const char *path)
{
    struct stat info;
    bot_recording *recording;
    bot_error ignored; // The cursor meets the same flaws, and tells of them.
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        bot_recording_open(path, &recording, &ignored) != BOT_OK) {
        return;
    }
    bot_recording_skip_damage(recording);
    for (bot_line line; bot_recording_next(recording, &line);) {
        if (line.kind == BOT_LINE_MACHINE) {
            json_t *machine = json_loadb(line.text, line.size, 0, NULL);
            add_parameters(columns, field_is(machine, "of", "units") ? NULL : machine);
            json_decref(machine);
        }
    }
    bot_recording_close(recording);
}

static void choose_columns(struct table *table)
{
    json_int_t features = whole_of(of_tick(table, "features"));
    table->has_units = features & BOT_FEATURE_UNITS;
    table->has_body = features & BOT_FEATURE_BODY || !table->has_units;
    FOR_EACH_ITEM(stock, of_tick(table, "stocks")) {
        json_object_set(table->stocks, field_text(stock, "name"), json_null());
    }
    add_parameters(table->parameters, table->cursor->machines[OF_BOT]);
    add_later_parameters(table->parameters, table->cursor->path);
}

/// With NULL, forgets them.
void tick_table_print(struct tick_cursor *cursor, FILE *out)
{
    cursor->wants_weapons = true;
    if (!tick_cursor_next(cursor)) {
        return;
    }
    struct table table = {cursor, out, .stocks = json_object(), .parameters = json_object(),
                          .is_heading = true};
    choose_columns(&table);
    put_row(&table);
    table.is_heading = false;
    do {
        if (cursor->follows_gap) {
            earlier_units_keep(&table.before, NULL);
        }
        put_row(&table);
        earlier_units_keep(&table.before, cursor->tick);
    } while (!ferror(out) && tick_cursor_next(cursor));
    earlier_units_keep(&table.before, NULL);
    json_decref(table.stocks);
    json_decref(table.parameters);
}
