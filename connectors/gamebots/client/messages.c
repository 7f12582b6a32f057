// What each message after the handshake changes in the world.
#include "base/array.h"
#include "bot/player_size.h"
#include "connectors/gamebots/client/world.h"

#include <stdio.h>
#include <string.h>

// The lines from BEG to END, which tell all that the bot can see and hear.

#define FOOTING (60 * GB_SCALE) // a floor no further below a body's middle is stood on

static void on_begin(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    struct gb_sight *sight = world->coming;
    sight->player_count = sight->item_count = sight->projectile_count = sight->flag_count = 0;
}

/// How many batches were due in the `step` of game time that led up to the latest.
static uint32_t batches_in(struct gb_world *world, fsm_time step)
{
    if (step % GB_WAKE_UP) {
        world->timing = GB_TIMING_UNEVEN;
    } else if (step == GB_WAKE_UP && world->timing == GB_TIMING_UNKNOWN) {
        world->timing = GB_TIMING_EVEN;
    }
    return world->timing == GB_TIMING_EVEN ? (uint32_t)(step / GB_WAKE_UP) : step > 0;
}

static void on_end(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *whole = world->coming;
    world->coming = world->seen;
    world->seen = whole;
    world->has_tick = true;
    fsm_time before = world->clock;
    gb_world_set_clock(world, message);
    world->batch_count += world->has_batch ? batches_in(world, world->clock - before) : 1;
    world->has_batch = !world->is_dead;
    on_begin(world, message);
}

static void on_self(struct gb_world *world, const struct gb_message *message)
{
    bot_self *self = &world->self;
    const bot_score *score = gb_world_note_player(world, message, "BotId");
    self->team = score ? score->team : self->team;
    gb_point(message, "Location", &self->position);
    gb_vector(message, "Velocity", &self->velocity);
    gb_angles(message, "Rotation", &self->facing);
    self->health = gb_int(message, "Health", self->health);
    self->armour = gb_int(message, "Armor", self->armour);
    self->alive = !world->is_dead;
    self->crouching = gb_bool(message, "Crouched", self->crouching);
    if (gb_has(message, "UDamageTime")) {
        world->double_damage_until = FSM_MS(1) * llround(gb_real(message, "UDamageTime", 0) * 1000);
    }
    bot_vec floor;
    self->on_ground = gb_point(message, "FloorLocation", &floor)
                          ? self->position.z - floor.z < FOOTING
                          : fabsf(self->velocity.z) < 1;
    self->weapon = gb_world_carried(world, message, "Weapon");
    if (self->weapon) {
        self->ammo[self->weapon] = gb_int(message, "PrimaryAmmo", self->ammo[self->weapon]);
    }
}

static void on_player(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *sight = world->coming;
    const bot_score *score = gb_world_note_player(world, message, "Id");
    bot_player player = {
        .weapon = gb_catalog_weapon(&world->catalog, gb_id(message, "Weapon")),
        .firing = gb_int(message, "Firing", 0) != 0,
        .crouching = gb_bool(message, "Crouched", false),
        .seen_at = -world->reaction,
    };
    if (score && gb_point(message, "Location", &player.position) &&
        sight->player_count < GB_MAX_PLAYERS) {
        player.id = score->id;
        player.team = score->team;
        memcpy(player.name, score->name, sizeof player.name);
        gb_vector(message, "Velocity", &player.velocity);
        gb_angles(message, "Rotation", &player.facing);
        sight->players[sight->player_count++] = player;
    }
}

static void show_item(struct gb_sight *sight, const bot_item *item)
{
    for (size_t i = 0; i < sight->item_count; i++) {
        if (bot_id_equal(sight->items[i].id, item->id)) {
            return;
        }
    }
    if (item->id.index && sight->item_count < GB_MAX_ITEMS) {
        sight->items[sight->item_count++] = *item;
    }
}

static void on_item(struct gb_world *world, const struct gb_message *message)
{
    bot_item item = gb_world_item(world, message);
    if (gb_bool(message, "Visible", true) && gb_has(message, "Location") &&
        gb_world_add_item(world, message)) {
        show_item(world->coming, &item);
    }
}

static void on_waypoint(struct gb_world *world, const struct gb_message *message)
{
    bot_id id = gb_id(message, "Id");
    bool is_stocked = id.index && gb_bool(message, "ItemSpawned", false);
    for (size_t i = 0; is_stocked && i < world->level.item_count; i++) {
        if (bot_id_equal(world->spots[i].waypoint, id)) {
            show_item(world->coming, &world->items[i]);
        }
    }
}

/// The server gives no owner, but where the owner is now.
static bot_id owner_at(const struct gb_world *world, bot_vec origin)
{
    const struct gb_sight *sight = world->coming;
    for (size_t i = 0; i < sight->player_count; i++) {
        if (bot_distance(sight->players[i].position, origin) < 1) {
            return sight->players[i].id;
        }
    }
    return bot_distance(world->self.position, origin) < 1 ? world->self.id : (bot_id){0};
}

static void on_projectile(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *sight = world->coming;
    bot_projectile projectile = {
        .id = gb_id(message, "Id"),
        .weapon = gb_catalog_weapon(&world->catalog, gb_id(message, "Type")),
    };
    bot_vec origin;
    if (gb_point(message, "Origin", &origin)) {
        projectile.owner = owner_at(world, origin);
    }
    gb_vector(message, "Velocity", &projectile.velocity);
    if (gb_point(message, "Location", &projectile.position) &&
        sight->projectile_count < GB_MAX_PROJECTILES) {
        // It cannot be marked as told late, so it is moved on to where it will be by now.
        projectile.position = advanced(projectile.position, projectile.velocity,
                                       (float)fsm_time_seconds(world->reaction));
        sight->projectiles[sight->projectile_count++] = projectile;
    }
}

static void on_flag(struct gb_world *world, const struct gb_message *message)
{
    struct gb_sight *sight = world->coming;
    const char *state = gb_text(message, "State");
    bot_flag flag = {
        .team = gb_team(message, "Team"),
        .state = gb_same(state, "Held")      ? BOT_FLAG_CARRIED
                 : gb_same(state, "Dropped") ? BOT_FLAG_DROPPED
                                             : BOT_FLAG_HOME,
        .carrier = gb_id(message, "Holder"),
    };
    flag.base = world->graph.bases[flag.team];
    flag.located = gb_point(message, "Location", &flag.position);
    if (flag.team && sight->flag_count < 2) {
        sight->flags[sight->flag_count++] = flag;
    }
}

/// The scoreboard's line for `id`, or NULL if that is no known player's.
static const bot_score *find_player(const struct gb_world *world, bot_id id)
{
    for (size_t i = 0; i < world->score_count; i++) {
        if (bot_id_equal(world->scores[i].id, id)) {
            return &world->scores[i];
        }
    }
    return NULL;
}

/// What a noise was follows from the class of what made it, if at all.
static void identify_sound(const struct gb_world *world, const struct gb_message *message,
                           bot_sound *sound)
{
    const char *type = gb_text(message, "Type");
    size_t package = strlen(GB_NOISE_PACKAGE);
    if (strncmp(type, GB_NOISE_PACKAGE, package) == 0) {
        for (bot_sound_kind kind = BOT_SOUND_SHOT; kind <= BOT_SOUND_ARRIVAL; kind++) {
            sound->kind = gb_same(type + package, bot_sound_name(kind)) ? kind : sound->kind;
        }
        return;
    }
    bot_id class = gb_id_of(type);
    int weapon = gb_catalog_weapon(&world->catalog, class);
    if (gb_is(message, "HRP")) {
        const char *name = type;
        for (size_t i = 0; i < world->level.item_count; i++) {
            name = bot_id_equal(world->spots[i].pickup, class) ? world->items[i].name : name;
        }
        sound->kind = BOT_SOUND_PICKUP;
        bot_text_copy(sound->name, sizeof sound->name, name);
    } else if (weapon && bot_id_equal(world->catalog.weapon_ids[weapon].inventory, class)) {
        sound->kind = BOT_SOUND_SHOT;
        sound->weapon = weapon;
    }
}

static void on_sound(struct gb_world *world, const struct gb_message *message)
{
    const bot_score *source = find_player(world, gb_id(message, "Source"));
    bot_angles way;
    if (world->sound_count < GB_MAX_SOUNDS && gb_angles(message, "Rotation", &way) &&
        gb_real(message, "Distance", -1) >= 0) {
        bot_vec line = bot_vec_scale(bot_angles_direction(way), gb_length(message, "Distance"));
        bot_sound *sound = &world->sounds[world->sound_count++];
        *sound = (bot_sound){.source = source ? source->id : (bot_id){0},
                             .position = bot_vec_add(world->self.position, line),
                             .made_at = -world->reaction};
        identify_sound(world, message, sound);
    }
}

static void on_score(struct gb_world *world, const struct gb_message *message)
{
    bot_score *score = gb_world_note_player(world, message, "Id");
    if (score) {
        score->score = gb_int(message, "Score", score->score);
    }
}

static void on_team_score(struct gb_world *world, const struct gb_message *message)
{
    int *score = &world->team_scores[gb_team(message, gb_has(message, "Team") ? "Team" : "Id")];
    *score = gb_int(message, "Score", *score);
}

// The lines that come between batches, as things happen.

/// Adds an event, named after `other` if that is a player.
static bot_event *post(struct gb_world *world, bot_event_kind kind, bot_id other)
{
    world->event_count -= world->event_count == GB_MAX_EVENTS;
    bot_event *event = &world->events[world->event_count++];
    *event = (bot_event){.kind = kind, .other = other};
    const bot_score *player = find_player(world, other);
    if (player) {
        memcpy(event->name, player->name, sizeof event->name);
    }
    return event;
}

static void on_pose(struct gb_world *world, const struct gb_message *message)
{
    gb_point(message, "Loc", &world->self.position);
    gb_vector(message, "Vel", &world->self.velocity);
    gb_angles(message, "Rot", &world->self.facing);
}

/// The real server tells of players far outside its `VisionFOV`.
static void on_settings(struct gb_world *world, const struct gb_message *message)
{
    if (world->is_refereed) {
        world->field_of_view = (float)fmin(fmax(gb_real(message, "VisionFOV", 0), 0), 360);
    }
}

static void on_volume(struct gb_world *world, const struct gb_message *message)
{
    world->self.in_water = gb_bool(message, "WaterVolume", false);
}

static void lose_weapon(struct gb_world *world, int weapon)
{
    *world->carried[weapon] = '\0';
    world->self.has_weapon[weapon] = false;
    world->self.ammo[weapon] = 0;
}

static void end_life(struct gb_world *world)
{
    for (int weapon = 0; weapon < BOT_WEAPON_SLOTS; weapon++) {
        lose_weapon(world, weapon);
    }
    world->self.alive = world->self.in_water = world->self.crouching = false;
    world->double_damage_until = 0;
    world->self.health = world->self.armour = world->self.weapon = 0;
}

static void on_spawn(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    end_life(world); // A restart respawns the living too.
    world->is_dead = false;
    world->has_tick = false; // The next batch will tell where.
    post(world, BOT_EVENT_SPAWNED, (bot_id){0});
}

static void on_damage(struct gb_world *world, const struct gb_message *message)
{
    post(world, BOT_EVENT_DAMAGED, gb_id(message, "Instigator"))->amount =
        gb_int(message, "Damage", 0);
}

/// Scores come only with every fifth batch, so the kill that ends a match may never be counted.
static void count_kill(struct gb_world *world, bot_id killer, bot_id victim)
{
    bool is_suicide = !killer.index || bot_id_equal(killer, victim);
    bot_score *score = gb_world_score(world, is_suicide ? victim : killer);
    if (score) {
        score->score += is_suicide ? -1 : 1;
    }
    if (score && world->level.mode == BOT_MODE_TEAM_DEATHMATCH) {
        world->team_scores[score->team] += is_suicide ? -1 : 1;
    }
}

static void on_death(struct gb_world *world, const struct gb_message *message)
{
    post(world, BOT_EVENT_DIED, gb_id(message, "Killer"));
    count_kill(world, gb_id(message, "Killer"), world->self.id);
    end_life(world);
    world->is_dead = world->has_tick = true;
    world->has_batch = false;
}

static void on_kill(struct gb_world *world, const struct gb_message *message)
{
    bot_id killer = gb_id(message, "Killer"), victim = gb_id(message, "Id");
    count_kill(world, killer, victim);
    if (killer.index && bot_id_equal(killer, world->self.id)) {
        post(world, BOT_EVENT_KILLED, victim);
    } else if (victim.index) {
        const bot_score *player = find_player(world, killer);
        bot_event *event = post(world, BOT_EVENT_OTHER_DIED, victim);
        event->by = killer;
        bot_text_copy(event->text, sizeof event->text, player ? player->name : "");
    }
}

static void on_hit(struct gb_world *world, const struct gb_message *message)
{
    bot_id victim = gb_id(message, "Id");
    if (!bot_id_equal(victim, world->self.id)) {
        post(world, BOT_EVENT_HIT, victim)->amount = gb_int(message, "Damage", 0);
    }
}

#define BUMP_INTERVAL \
    FSM_MS(500) // which the server keeps for walls and for actors, but not for both

static void post_bump(struct gb_world *world, bot_id other, bot_vec way)
{
    if (world->clock >= world->next_bump_at) {
        world->next_bump_at = world->clock + BUMP_INTERVAL;
        post(world, BOT_EVENT_BUMPED, other)->direction = bot_vec_unit(way);
    }
}

static void on_wall(struct gb_world *world, const struct gb_message *message)
{
    bot_vec normal = {0};
    gb_vector(message, "Normal", &normal);
    post_bump(world, (bot_id){0}, bot_vec_scale(normal, -1));
}

/// An actor that is no player counts as a wall.
static void on_bump(struct gb_world *world, const struct gb_message *message)
{
    const bot_score *player = find_player(world, gb_id(message, "Id"));
    bot_vec place = world->self.position;
    gb_point(message, "Location", &place);
    post_bump(world, player ? player->id : (bot_id){0}, bot_vec_sub(place, world->self.position));
}

static void on_new_inventory(struct gb_world *world, const struct gb_message *message)
{
    int weapon = gb_catalog_weapon(&world->catalog, gb_id(message, "Type"));
    if (weapon &&
        bot_id_equal(world->catalog.weapon_ids[weapon].inventory, gb_id(message, "Type"))) {
        snprintf(world->carried[weapon], sizeof world->carried[weapon], "%s",
                 gb_text(message, "Id"));
        world->self.has_weapon[weapon] = true;
    }
}

static void on_pick_up(struct gb_world *world, const struct gb_message *message)
{
    bot_item item = gb_world_item(world, message);
    int amount = gb_int(message, "Amount", item.amount);
    if (item.weapon && amount > 0) {
        int most = world->catalog.weapon_ids[item.weapon].most_ammo;
        int *ammo = &world->self.ammo[item.weapon];
        *ammo = (int)fmin((double)*ammo + amount, most > 0 ? most : INT16_MAX);
    }
    // The weapons that a life starts with come in the same way, before its first batch.
    if (world->self.alive) {
        bot_event *event = post(world, BOT_EVENT_PICKED_UP, item.id);
        event->amount = amount;
        memcpy(event->name, item.name, sizeof event->name);
    }
}

static void on_ammo(struct gb_world *world, const struct gb_message *message)
{
    int weapon = gb_world_carried(world, message, "Id");
    if (weapon) {
        world->self.ammo[weapon] = gb_int(message, "PrimaryAmmo", world->self.ammo[weapon]);
    }
}

static void on_weapon_lost(struct gb_world *world, const struct gb_message *message)
{
    lose_weapon(world, gb_world_carried(world, message, "Id"));
}

static void on_chat(struct gb_world *world, const struct gb_message *message)
{
    bot_event *event = post(world, BOT_EVENT_CHAT, gb_id(message, "Id"));
    bot_text_copy(event->name, sizeof event->name, gb_text(message, "Name"));
    bot_text_copy(event->text, sizeof event->text, gb_text(message, "Text"));
}

static void on_join(struct gb_world *world, const struct gb_message *message)
{
    gb_world_note_player(world, message, "Id");
}

static void on_leave(struct gb_world *world, const struct gb_message *message)
{
    bot_score *score = gb_world_score(world, gb_id(message, "Id"));
    if (score) {
        *score = world->scores[--world->score_count];
    }
}

/// The only clock that a dead bot has.
static void on_pong(struct gb_world *world, const struct gb_message *message)
{
    double since = gb_real(message, "Time", 0) - fsm_time_seconds(world->clock);
    if (world->is_dead && since > 0.9 * fsm_time_seconds(GB_WAKE_UP)) {
        gb_world_set_clock(world, message);
        world->has_tick = true;
    }
}

static void on_restart(struct gb_world *world, const struct gb_message *message)
{
    if (gb_bool(message, "Finished", false)) {
        world->restarts++;
        world->has_batch = false;
        memset(world->team_scores, 0, sizeof world->team_scores);
        for (size_t i = 0; i < world->score_count; i++) {
            world->scores[i].score = 0;
        }
    }
}

static void on_map_change(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    world->is_changing_map = true;
}

static void on_finish(struct gb_world *world, const struct gb_message *message)
{
    (void)message;
    world->is_over = !world->is_changing_map;
    world->has_tick |= world->is_over;
}

void gb_world_follow(struct gb_world *world, const struct gb_message *message)
{
    static const struct {
        const char *name;
        void (*handle)(struct gb_world *world, const struct gb_message *message);
    } handlers[] = {
        {"BEG", on_begin},
        {"END", on_end},
        {"SLF", on_self},
        {"PLR", on_player},
        {"INV", on_item},
        {"NAV", on_waypoint},
        {"PRJ", on_projectile},
        {"FLG", on_flag},
        {"HRN", on_sound},
        {"HRP", on_sound},
        {"PLS", on_score},
        {"TES", on_team_score},
        {"UPD", on_pose},
        {"CONFCH", on_settings},
        {"VCH", on_volume},
        {"SPW", on_spawn},
        {"DAM", on_damage},
        {"DIE", on_death},
        {"KIL", on_kill},
        {"HIT", on_hit},
        {"WAL", on_wall},
        {"BMP", on_bump},
        {"AIN", on_new_inventory},
        {"IPK", on_pick_up},
        {"CWP", on_ammo},
        {"WUP", on_ammo},
        {"THROWN", on_weapon_lost},
        {"LIN", on_weapon_lost},
        {"VMS", on_chat},
        {"VMT", on_chat},
        {"JOIN", on_join},
        {"LEFT", on_leave},
        {"PONG", on_pong},
        {"GAMERESTART", on_restart},
        {"MAPCHANGE", on_map_change},
        {"FIN", on_finish},
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        if (gb_is(message, handlers[i].name)) {
            handlers[i].handle(world, message);
            return;
        }
    }
}
