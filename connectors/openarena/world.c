// Following the server's messages: the scoreboard, the bot's events, rounds and entities' ids.
#include "connectors/openarena/world.h"

#include "base/array.h"
#include "connectors/openarena/map/level.h"

#include <assert.h>
#include <string.h>

// The scoreboard

// In the `scores` command, after the count of players.
#define NUMBERS_BEFORE_PLAYERS 3
#define NUMBERS_AFTER_SCORE 13

static void describe(struct oa_scoreboard *scoreboard, int32_t player_number, const char *info)
{
    struct oa_scoreboard_entry *entry = &scoreboard->entries[player_number];
    if (*info && !entry->present) {
        entry->line =
            (bot_score){.id = {(uint32_t)player_number + 1, entry->line.id.generation + 1}};
    }
    entry->present = *info != '\0';
    if (entry->present) {
        char name[BOT_TEXT_SIZE];
        oa_info_text(info, "n", name, sizeof name);
        oa_text_plain(entry->line.name, sizeof entry->line.name, name);
        int32_t team = oa_info_number(info, "t", BOT_TEAM_NONE);
        entry->line.team =
            team == BOT_TEAM_RED || team == BOT_TEAM_BLUE ? (bot_team)team : BOT_TEAM_NONE;
        entry->spectator = team == OA_TEAM_SPECTATOR;
    }
}

/// Takes in the players of a gamestate.
static void oa_scoreboard_reload(struct oa_scoreboard *scoreboard, const struct oa_stream *stream)
{
    scoreboard->own_player_number = stream->player_number;
    for (int32_t player_number = 0; player_number < OA_PLAYER_NUMBERS; player_number++) {
        describe(scoreboard, player_number,
                 oa_stream_config(stream, OA_CONFIG_PLAYERS + player_number));
        scoreboard->entries[player_number].line.score = 0;
    }
}

static void skip_numbers(const char **cursor, int count)
{
    while (count-- > 0) {
        oa_next_number(cursor);
    }
}

static void read_scores(struct oa_scoreboard *scoreboard, const char *numbers)
{
    int32_t count = oa_next_number(&numbers);
    skip_numbers(&numbers, NUMBERS_BEFORE_PLAYERS);
    for (; count > 0 && *numbers; count--) {
        int32_t player_number = oa_next_number(&numbers);
        int32_t score = oa_next_number(&numbers);
        skip_numbers(&numbers, NUMBERS_AFTER_SCORE);
        if (player_number >= 0 && player_number < OA_PLAYER_NUMBERS) {
            scoreboard->entries[player_number].line.score = score;
        }
    }
}

/// Takes in a server command.
static void oa_scoreboard_read_command(struct oa_scoreboard *scoreboard, const char *command)
{
    if (oa_accept_word(&command, "scores")) {
        read_scores(scoreboard, command);
        return;
    }
    int32_t index = oa_accept_word(&command, "cs") ? oa_next_number(&command) : 0;
    if (index >= OA_CONFIG_PLAYERS && index < OA_CONFIG_PLAYERS + OA_PLAYER_NUMBERS) {
        char info[OA_COMMAND_SIZE];
        oa_next_word(&command, info, sizeof info);
        describe(scoreboard, index - OA_CONFIG_PLAYERS, info);
    }
}

const bot_score *oa_scoreboard_line(const struct oa_scoreboard *scoreboard, int32_t player_number)
{
    static const bot_score nobody;
    return player_number >= 0 && player_number < OA_PLAYER_NUMBERS
               ? &scoreboard->entries[player_number].line
               : &nobody;
}

// What has happened to the bot

/// A player takes an item from up to 72 away, and may have moved on since.
#define PICKUP_REACH 160

static void add_event(struct oa_world *world, bot_event event, const char *name)
{
    if (world->event_count < OA_MAX_EVENTS) {
        bot_text_copy(event.name, sizeof event.name, name);
        world->events[world->event_count++] = event;
    }
}

static void add_player_event(struct oa_world *world, bot_event_kind kind, int32_t player_number)
{
    const bot_score *other = oa_scoreboard_line(&world->scoreboard, player_number);
    add_event(world, (bot_event){kind, other->id}, other->name);
}

static void add_pickup(struct oa_world *world, const bot_item *item)
{
    add_event(world, (bot_event){BOT_EVENT_PICKED_UP, item->id, item->amount}, item->name);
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
static void tell_pickups(struct oa_world *world, const struct oa_snapshot *next)
{
    struct pickups pickups = announced_pickups(&world->snapshot.player, &next->player);
    bot_item item;
    for (size_t i = 0; i < world->snapshot.entity_count && (pickups.count || pickups.incomplete);
         i++) {
        const struct oa_entity *entity = &world->snapshot.entities[i];
        if (has_gone(entity, next) && oa_world_item(world, entity, &item) &&
            bot_distance(item.position, next->player.origin) < PICKUP_REACH &&
            (strike_off(&pickups, entity->model) || pickups.incomplete)) {
            add_pickup(world, &item);
        }
    }
    // What respawns under our feet is taken before any snapshot shows it.
    for (size_t i = 0; i < pickups.count; i++) {
        const bot_item *placed =
            oa_level_find_item(world->level, pickups.kinds[i], next->player.origin, PICKUP_REACH);
        if (placed || oa_catalog_item(pickups.kinds[i], world->level->shown.mode, &item)) {
            add_pickup(world, placed ? placed : &item);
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

static void tell_damage(struct oa_world *world, const struct oa_player *now)
{
    const struct oa_player *before = &world->snapshot.player;
    int amount = loss(before, now, OA_STAT_HEALTH) + loss(before, now, OA_STAT_ARMOUR);
    // The server's own figure comes only now and then, but no pickup can hide it.
    if (now->damage_count != before->damage_count && now->damage > amount) {
        amount = now->damage;
    }
    if (amount > 0) {
        const bot_score *other =
            oa_scoreboard_line(&world->scoreboard, now->tallies[OA_TALLY_ATTACKER]);
        add_event(
            world,
            (bot_event){BOT_EVENT_DAMAGED, other->id, amount, .direction = damage_direction(now)},
            other->name);
    }
}

/// The only player whom we can have hit, as in a game of two; or none.
static int32_t sole_enemy(const struct oa_scoreboard *scoreboard)
{
    bot_team own_team = oa_scoreboard_line(scoreboard, scoreboard->own_player_number)->team;
    int32_t enemy = OA_ENTITY_NONE, count = 0;
    for (int32_t player_number = 0; player_number < OA_PLAYER_NUMBERS; player_number++) {
        const struct oa_scoreboard_entry *entry = &scoreboard->entries[player_number];
        if (entry->present && !entry->spectator && player_number != scoreboard->own_player_number &&
            (!own_team || entry->line.team != own_team)) {
            enemy = ++count == 1 ? player_number : OA_ENTITY_NONE;
        }
    }
    return enemy;
}

/// A person hears a beep for it, which tells neither who was hit nor how hard.
static void tell_hit(struct oa_world *world, const struct oa_player *now)
{
    const struct oa_player *before = &world->snapshot.player;
    if (!oa_player_is_spectator(before) && !oa_player_is_spectator(now) &&
        (int16_t)(now->tallies[OA_TALLY_HITS] - before->tallies[OA_TALLY_HITS]) > 0) {
        add_player_event(world, BOT_EVENT_HIT, sole_enemy(&world->scoreboard));
    }
}

static void tell_bump(struct oa_world *world, const struct oa_snapshot *next)
{
    struct oa_bump bump;
    if (oa_bumps_find(&world->bumps, world->level->bsp, &world->snapshot.player, next, &bump)) {
        const bot_score *other = oa_scoreboard_line(&world->scoreboard, bump.entity);
        add_event(world, (bot_event){BOT_EVENT_BUMPED, other->id, .direction = bump.direction},
                  other->name);
    }
}

static void add_other_death(struct oa_world *world, const struct oa_entity *obituary)
{
    const bot_score *victim = oa_scoreboard_line(&world->scoreboard, obituary->other);
    const bot_score *killer = oa_scoreboard_line(&world->scoreboard, obituary->other2);
    bot_event event = {BOT_EVENT_OTHER_DIED, victim->id, .by = killer->id};
    bot_text_copy(event.text, sizeof event.text, killer->name);
    add_event(world, event, victim->name);
}

/// Tells of the others' deaths, and returns who killed us, if anyone did.
static int32_t tell_deaths(struct oa_world *world, const struct oa_snapshot *next)
{
    int32_t own = world->scoreboard.own_player_number, killer = OA_ENTITY_WORLD;
    for (size_t i = 0; i < next->entity_count; i++) {
        const struct oa_entity *entity = &next->entities[i];
        if (entity->type != OA_TYPE_OBITUARY) {
            continue;
        }
        // An obituary stays for several snapshots.
        const struct oa_entity *earlier = oa_snapshot_find(&world->snapshot, entity->number);
        bool is_new = !earlier || earlier->type != OA_TYPE_OBITUARY;
        if (entity->other == own) {
            killer = entity->other2;
        } else if (entity->other2 == own && is_new) {
            add_player_event(world, BOT_EVENT_KILLED, entity->other);
        } else if (is_new) {
            add_other_death(world, entity);
        }
    }
    return killer;
}

/// Compares `next` with the world's snapshot, which it is about to replace.
static void oa_events_from_snapshot(struct oa_world *world, const struct oa_snapshot *next,
                                    bool new_round)
{
    const struct oa_player *before = &world->snapshot.player, *now = &next->player;
    bool was_alive = !new_round && oa_player_is_alive(before);
    bool respawned = now->tallies[OA_TALLY_SPAWNS] != before->tallies[OA_TALLY_SPAWNS];
    if (was_alive && !respawned && !oa_player_is_spectator(now)) {
        tell_pickups(world, next);
        tell_damage(world, now);
        tell_bump(world, next);
    }
    if (!new_round) {
        tell_hit(world, now);
    }
    int32_t killer = new_round ? OA_ENTITY_WORLD : tell_deaths(world, next);
    bool looks_away = world->stream->is_demo && now->body_flags & OA_BODY_FOLLOWING;
    if (was_alive && !looks_away &&
        (!oa_player_is_alive(now) ||
         now->tallies[OA_TALLY_DEATHS] > before->tallies[OA_TALLY_DEATHS])) {
        add_player_event(world, BOT_EVENT_DIED, killer);
    }
    if (oa_player_is_alive(now) && (!was_alive || respawned)) {
        add_event(world, (bot_event){.kind = BOT_EVENT_SPAWNED}, "");
    }
}

void oa_events_note_said(struct oa_world *world, const char *text)
{
    oa_text_plain(world->said[world->said_count++ % COUNT_OF(world->said)], OA_CHAT_SIZE, text);
}

static bool did_we_say(const struct oa_world *world, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(world->said); i++) {
        if (strcmp(world->said[i], text) == 0) {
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

/// Chat comes with a name and no number, so the speaker is known only if one other player has it.
static size_t find_speaker(const struct oa_scoreboard *scoreboard, bot_event *event)
{
    size_t candidates = 0;
    for (int32_t player_number = 0; player_number < OA_PLAYER_NUMBERS; player_number++) {
        const struct oa_scoreboard_entry *entry = &scoreboard->entries[player_number];
        if (entry->present && player_number != scoreboard->own_player_number &&
            strcmp(entry->line.name, event->name) == 0) {
            event->other = ++candidates == 1 ? entry->line.id : (bot_id){0};
        }
    }
    return candidates;
}

static void oa_events_from_command(struct oa_world *world, const char *command)
{
    if (!oa_accept_word(&command, "chat") && !oa_accept_word(&command, "tchat")) {
        return;
    }
    char line[OA_COMMAND_SIZE];
    oa_next_word(&command, line, sizeof line);
    bot_event event = {.kind = BOT_EVENT_CHAT};
    split_chat(line, &event);
    size_t others = find_speaker(&world->scoreboard, &event);
    bool in_our_name =
        strcmp(event.name,
               oa_scoreboard_line(&world->scoreboard, world->scoreboard.own_player_number)->name) ==
        0;
    if (!in_our_name || (others > 0 && !did_we_say(world, event.text))) {
        add_event(world, event, event.name);
    }
}

// Following the server's messages

#define GAME_VERSION "baseoa-1"

/// The time that is taken to pass between two levels, whose clocks have nothing in common.
#define LEVEL_CHANGE FSM_MS(50)

#define DROPPED_ITEM_LIFE FSM_SECONDS(30)

/// An item this near to where one of its kind appears is that one.
#define SAME_PLACE 32

static bot_status check_server(const struct oa_stream *stream, bot_error *error)
{
    if (!stream->is_demo &&
        oa_info_number(oa_stream_config(stream, OA_CONFIG_SYSTEM), "sv_pure", 0)) {
        return bot_fail(error, BOT_ERROR_REFUSED,
                        "the server is pure, and so admits only the game's own client; "
                        "start it with +set sv_pure 0");
    }
    const char *version = oa_stream_config(stream, OA_CONFIG_GAME);
    if (strcmp(version, GAME_VERSION) != 0) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "the server runs the game \"%.60s\", and bots know only " GAME_VERSION,
                        version);
    }
    return BOT_OK;
}

static bot_status load_next_level(struct oa_world *world, const struct oa_gravity *gravity,
                                  bot_error *error)
{
    struct oa_level_source source = {
        .server_info = oa_stream_config(world->stream, OA_CONFIG_SERVER),
        .kinds_in_use = oa_stream_config(world->stream, OA_CONFIG_ITEMS),
        .baselines = world->stream->baselines,
    };
    return oa_level_load(&source, gravity, &world->next_level, error);
}

static bot_status prepare_level(struct oa_world *world, bot_error *error)
{
    oa_level_destroy(world->next_level);
    world->next_level = NULL;
    world->fresh = false;
    oa_scoreboard_reload(&world->scoreboard, world->stream);
    bot_status status = check_server(world->stream, error);
    return status ? status : load_next_level(world, NULL, error);
}

static void begin_round(struct oa_world *world)
{
    if (world->next_level) {
        if (world->old_level) {
            oa_level_destroy(world->level); // It came and went within one tick.
        } else {
            world->old_level = world->level;
        }
        world->level = world->next_level;
        world->next_level = NULL;
    }
    oa_scoreboard_reload(&world->scoreboard, world->stream);
    oa_movers_reset(&world->level->movers);
    world->sound_count = 0;
    world->round++;
    world->scores_stale = true;
}

/// The server reuses numbers without saying so, and an entity that is gone looks like one out of
/// sight. So the same number is the same thing only while nothing speaks against it.
static bool is_same_thing(const struct oa_world *world, const struct oa_entity *entity)
{
    const struct oa_entity_history *history = &world->histories[entity->number];
    const struct oa_entity *old = &history->entity;
    if (old->type != entity->type || old->model != entity->model) {
        return false;
    }
    bool same_course = old->motion.time == entity->motion.time &&
                       bot_distance(old->motion.base, entity->motion.base) < 1;
    return oa_snapshot_find(&world->snapshot, entity->number) ||
           (same_course && world->time - history->seen_at < DROPPED_ITEM_LIFE);
}

static void track_entities(struct oa_world *world, const struct oa_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        struct oa_entity_history *history = &world->histories[entity->number];
        history->generation += !is_same_thing(world, entity);
        history->entity = *entity;
        history->seen_at = world->time;
        world->scores_stale |= entity->type == OA_TYPE_OBITUARY;
    }
}

/// When the round began, in the bot's time: before zero if the bot came later.
static fsm_time round_start(const struct oa_world *world)
{
    const char *start = oa_stream_config(world->stream, OA_CONFIG_START);
    return world->time - FSM_MS(1) * ((int64_t)world->snapshot.time - oa_next_number(&start));
}

/// Gravity decides where jumps and throws end, and a level's links last for a round. So with
/// another gravity the bot begins another round, although the server plays on.
static bot_status follow_gravity(struct oa_world *world, const struct oa_player *player,
                                 bot_error *error)
{
    if (oa_player_is_spectator(player) || player->run_speed == 0) {
        return BOT_OK;
    }
    struct oa_gravity before = world->level->gravity, gravity = {.now = (float)player->gravity};
    gravity.at_start = world->has_restarted ? gravity.now : before.at_start;
    world->has_restarted = false;
    if (gravity.now == before.now && gravity.at_start == before.at_start) {
        return BOT_OK;
    }
    bot_status status = load_next_level(world, &gravity, error);
    if (!status) {
        begin_round(world);
    }
    return status;
}

static bot_status follow_snapshot(struct oa_world *world, const struct oa_snapshot *snapshot,
                                  bot_error *error)
{
    int64_t step_ms = (int64_t)snapshot->time - world->snapshot.time;
    bool new_round =
        world->next_level || (snapshot->flags ^ world->snapshot.flags) & OA_SNAPSHOT_ROUND;
    if (!new_round && step_ms <= 0) {
        return BOT_OK;
    }
    if (world->level) {
        world->time += world->next_level || step_ms <= 0 ? LEVEL_CHANGE : step_ms * 1000;
    }
    // The server's steps may be uneven, so only its numbering tells how many were lost.
    world->missed_ticks +=
        world->fresh + (new_round ? 0 : snapshot->sequence - world->sequence - 1);
    if (new_round) {
        world->has_restarted = !world->next_level;
        world->bumps = (struct oa_bumps){0};
        begin_round(world);
    }
    assert(world->level && "the stream gives no snapshot before a gamestate");
    bot_status status = follow_gravity(world, &snapshot->player, error);
    oa_events_from_snapshot(world, snapshot, new_round);
    oa_sounds_from_snapshot(world, snapshot, new_round);
    track_entities(world, snapshot);
    oa_movers_follow(&world->level->movers, snapshot);
    world->snapshot = *snapshot;
    oa_level_set_start(world->level, round_start(world));
    world->fresh = true;
    return status;
}

static void follow_command(struct oa_world *world, const char *command)
{
    oa_scoreboard_read_command(&world->scoreboard, command);
    oa_events_from_command(world, command);
    // Players, team scores and flags all lie in configuration strings.
    world->scores_stale |= oa_accept_word(&command, "cs");
}

bot_status oa_world_follow(struct oa_world *world, const struct oa_update *update, bot_error *error)
{
    for (uint32_t age = update->new_commands; age-- > 0;) {
        follow_command(world, oa_stream_command(world->stream, age));
    }
    bot_status status = update->gamestate ? prepare_level(world, error) : BOT_OK;
    if (!status && update->snapshot && !(update->snapshot->flags & OA_SNAPSHOT_INACTIVE)) {
        status = follow_snapshot(world, update->snapshot, error);
    }
    world->sequence = update->snapshot ? update->snapshot->sequence : world->sequence;
    return status;
}

void oa_world_mark_shown(struct oa_world *world)
{
    oa_level_destroy(world->old_level);
    world->old_level = NULL;
    world->fresh = false;
    world->missed_ticks = 0;
    world->event_count = world->sound_count = 0;
}

void oa_world_clear(struct oa_world *world)
{
    oa_level_destroy(world->old_level);
    oa_level_destroy(world->level);
    oa_level_destroy(world->next_level);
}

bot_id oa_world_entity_id(const struct oa_world *world, const struct oa_entity *entity)
{
    return (bot_id){(uint32_t)entity->number + 1, world->histories[entity->number].generation};
}

bool oa_world_item(const struct oa_world *world, const struct oa_entity *entity, bot_item *item)
{
    if (entity->type != OA_TYPE_ITEM || entity->flags & OA_ENTITY_UNDRAWN) {
        return false;
    }
    bot_vec position = oa_item_position(entity, world->snapshot.time);
    const bot_item *placed =
        entity->dropped ? NULL
                        : oa_level_find_item(world->level, entity->model, position, SAME_PLACE);
    if (placed) {
        *item = *placed;
    } else if (oa_catalog_item(entity->model, world->level->shown.mode, item)) {
        item->id = oa_world_entity_id(world, entity);
        item->respawn = 0;
    } else {
        return false;
    }
    item->position = position;
    return true;
}
