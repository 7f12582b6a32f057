// Hosting an arena: its seats, their commands, and the events and chat that reach them.
#include "connectors/arena/hosted_arena.h"

#include "base/array.h"
#include "bot/errors.h"

#include <stdlib.h>
#include <string.h>

// Events on their way from the game to the seats

enum {
    FIRST_EVENTS = 16,
};

/// Gives a new seat room for events. Returns false if memory is short.
static bool seat_reserve_events(struct seat *seat)
{
    return ARRAY_RESERVE(seat->unseen.events, seat->unseen.capacity, FIRST_EVENTS) &&
           ARRAY_RESERVE(seat->shown.events, seat->shown.capacity, FIRST_EVENTS);
}

/// A list that can grow no more gives up its oldest quarter.
static void post(struct seat *seat, const bot_event *event)
{
    struct event_list *list = &seat->unseen;
    if (list->count == SEAT_MAX_EVENTS ||
        !ARRAY_RESERVE(list->events, list->capacity, list->count + 1)) {
        size_t lost = list->count / 4;
        list->count -= lost;
        list->lost += (int64_t)lost;
        memmove(list->events, list->events + lost, list->count * sizeof *list->events);
    }
    list->events[list->count++] = *event;
}

/// To the seat of `player`, if it has one: an event about `other`, who may be NULL.
static void tell(const struct host *host, const struct arena_player *player,
                 const struct arena_player *other, bot_event *told)
{
    struct seat *seat = host->seats[arena_place_of(host->game, player)];
    if (!seat) {
        return;
    }
    if (other) {
        told->other = host_player_id(host, other);
        memcpy(told->name, other->name, sizeof told->name);
    }
    post(seat, told);
}

static void tell_damage(const struct host *host, const struct arena_event *event)
{
    const struct arena_player *victim = event->player, *attacker = event->other;
    bot_vec line = bot_vec_sub(arena_lift(attacker->position), arena_lift(victim->position));
    tell(host, victim, attacker,
         &(bot_event){BOT_EVENT_DAMAGED, .amount = event->amount, .direction = bot_vec_unit(line)});
    if (attacker != victim) {
        tell(host, attacker, victim, &(bot_event){BOT_EVENT_HIT, .amount = event->amount});
    }
}

static void tell_death(const struct host *host, const struct arena_event *event)
{
    const struct arena_player *victim = event->player, *killer = event->other;
    tell(host, victim, killer, &(bot_event){BOT_EVENT_DIED});
    bot_event news = {BOT_EVENT_OTHER_DIED, .by = host_player_id(host, killer)};
    memcpy(news.text, killer->name, sizeof killer->name);
    for (int i = 0; i < host->game->player_count; i++) {
        const struct arena_player *player = host->game->turns[i];
        if (player != victim && player != killer) {
            tell(host, player, victim, &news);
        }
    }
}

static void tell_pickup(const struct host *host, const struct arena_event *event)
{
    const bot_item *item = &host->level.items[event->item];
    bot_event told = {BOT_EVENT_PICKED_UP, .other = item->id, .amount = event->amount};
    memcpy(told.name, item->name, sizeof told.name);
    tell(host, event->player, NULL, &told);
}

/// The arena's listener: passes an event to the seats that it concerns. `user` is the host.
static void host_relay_event(const struct arena_event *event, void *user)
{
    struct host *host = user;
    sound_log_add(&host->sounds, host->game, event);
    switch (event->kind) {
    case ARENA_SPAWNED:
        tell(host, event->player, NULL, &(bot_event){BOT_EVENT_SPAWNED});
        break;
    case ARENA_DAMAGED:
        tell_damage(host, event);
        break;
    case ARENA_PICKED_UP:
        tell_pickup(host, event);
        break;
    case ARENA_KILLED:
        tell(host, event->player, event->other, &(bot_event){BOT_EVENT_KILLED});
        break;
    case ARENA_DIED:
        tell_death(host, event);
        break;
    case ARENA_BUMPED:
        tell(host, event->player, NULL,
             &(bot_event){BOT_EVENT_BUMPED, .direction = {event->direction.x, event->direction.y}});
        break;
    default: // The rest are only heard.
        break;
    }
}

static bool is_among(const struct seat *seat, struct chat_audience audience)
{
    return audience.reach == CHAT_TO_TEAM ? (bot_team)seat->player->team == audience.team
           : audience.reach == CHAT_TO_ONE
               ? bot_id_equal(host_player_id(seat->host, seat->player), audience.player)
               : true;
}

void seat_tell(struct seat *speaker, const char *text, struct chat_audience audience)
{
    const struct host *host = speaker->host;
    bot_event chat = {.kind = BOT_EVENT_CHAT,
                      .other = host_player_id(host, speaker->player),
                      .amount = (int)audience.reach};
    memcpy(chat.name, speaker->player->name, sizeof chat.name);
    bot_text_copy(chat.text, sizeof chat.text, text);
    for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
        struct seat *seat = host->seats[place];
        if (seat && seat != speaker && is_among(seat, audience)) {
            post(seat, &chat);
        }
    }
}

/// Passes what the seat has to say to the others.
static void seat_relay_chat(struct seat *speaker)
{
    if (*speaker->say) {
        seat_tell(speaker, speaker->say, (struct chat_audience){CHAT_TO_ALL});
        *speaker->say = '\0';
    }
}

// Setting a game up, seating bots and passing their commands on

// The arena may not see the library's headers, so it has enumerations of its own that match.
#define SAME(ours, theirs) ((int)(ours) == (int)(theirs))
_Static_assert(SAME(ARENA_RED, BOT_TEAM_RED) && SAME(ARENA_BLUE, BOT_TEAM_BLUE), "teams");
_Static_assert(SAME(ARENA_TEAM_DEATHMATCH, BOT_MODE_TEAM_DEATHMATCH) &&
                   SAME(ARENA_CAPTURE_THE_FLAG, BOT_MODE_CAPTURE_THE_FLAG),
               "modes");
_Static_assert(SAME(ARENA_WON, BOT_RESULT_WON) && SAME(ARENA_LOST, BOT_RESULT_LOST) &&
                   SAME(ARENA_DRAW, BOT_RESULT_DRAW),
               "results");
_Static_assert(SAME(ARENA_FLAG_CARRIED, BOT_FLAG_CARRIED) &&
                   SAME(ARENA_FLAG_DROPPED, BOT_FLAG_DROPPED),
               "flag states");
_Static_assert(ARENA_NAME_SIZE == BOT_NAME_SIZE, "names are copied whole");
_Static_assert(ARENA_NAME_SIZE <= BOT_TEXT_SIZE, "a name is copied whole into a text");

bot_status host_fail(const struct arena_error *fault, bot_error *error)
{
    static const bot_status statuses[] = {
        [ARENA_FAULT_MEMORY] = BOT_ERROR_MEMORY,
        [ARENA_FAULT_NOT_FOUND] = BOT_ERROR_NOT_FOUND,
        [ARENA_FAULT_MAP] = BOT_ERROR_FORMAT,
        [ARENA_FAULT_SETUP] = BOT_ERROR_ARGUMENT,
    };
    return bot_fail(error, statuses[fault->fault], "%s", fault->message);
}

static bot_status check_options(const bot_game_options *options, bot_error *error)
{
    if ((unsigned)options->mode > BOT_MODE_CAPTURE_THE_FLAG) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the arena has no mode %d", (int)options->mode);
    }
    if (options->time_limit < 0 || options->score_limit < 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a time or score limit cannot be negative");
    }
    if (options->log_path) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "the arena writes no log of its own");
    }
    return BOT_OK;
}

static bot_status set_up(struct host *host, const char *map_name, const bot_game_options *options,
                         bot_error *error)
{
    struct arena_error fault;
    struct arena_map *map = arena_map_load(map_name, options->seed, &fault);
    if (!map) {
        return host_fail(&fault, error);
    }
    bot_status status = arena_level_build(&host->level, map, options->mode, error);
    if (status != BOT_OK) {
        return status;
    }
    struct arena_setup setup = {
        .mode = (enum arena_mode)options->mode,
        .seed = options->seed,
        .opponents = options->opponents ? options->opponents : "wander",
        .tick_limit = options->time_limit ? (options->time_limit - 1) / ARENA_TICK_TIME + 1 : 0,
        .score_limit = options->score_limit,
        .listener = host_relay_event,
        .user = host,
    };
    host->game = arena_create(map, &setup, &fault);
    return host->game ? BOT_OK : host_fail(&fault, error);
}

bot_status host_create(const char *map, const bot_game_options *options, struct host **host,
                       bot_error *error)
{
    bot_game_options game = options ? *options : (bot_game_options){0};
    *host = calloc(1, sizeof **host);
    if (!*host) {
        return out_of_memory(error);
    }
    bot_status status = check_options(&game, error);
    if (status == BOT_OK) {
        status = set_up(*host, map, &game, error);
    }
    if (status != BOT_OK) {
        host_destroy(*host);
        *host = NULL;
    }
    return status;
}

void host_destroy(struct host *host)
{
    if (host) {
        arena_destroy(host->game);
        arena_level_release(&host->level);
        free(host);
    }
}

static void free_seat(struct seat *seat)
{
    free(seat->unseen.events);
    free(seat->shown.events);
    free(seat->lists);
    free(seat);
}

static struct seat *new_seat(struct host *host)
{
    struct seat *seat = calloc(1, sizeof *seat);
    if (!seat) {
        return NULL;
    }
    seat->host = host;
    seat->joined_at = seat->commanded_at = host->game->tick;
    seat->next_sound = host->sounds.count;
    seat->lists = malloc(sizeof *seat->lists);
    if (!seat->lists || !seat_reserve_events(seat)) {
        free_seat(seat);
        return NULL;
    }
    return seat;
}

bot_status arena_check_team(bot_team team, bot_error *error)
{
    if ((unsigned)team > BOT_TEAM_BLUE) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the arena has no team %d", (int)team);
    }
    return BOT_OK;
}

static bot_status check_admission(const struct arena *game, bot_team team, bot_error *error)
{
    if (game->over) {
        return bot_fail(error, BOT_ERROR_REFUSED, "the game is over");
    }
    if (game->player_count == ARENA_MAX_PLAYERS) {
        return bot_fail(error, BOT_ERROR_REFUSED, "the arena is full: it takes %d players",
                        ARENA_MAX_PLAYERS);
    }
    return arena_check_team(team, error);
}

bot_status seat_take(struct host *host, const char *name, bot_team team, struct seat **seat,
                     bot_error *error)
{
    bot_status status = check_admission(host->game, team, error);
    if (status != BOT_OK) {
        return status;
    }
    *seat = new_seat(host);
    if (!*seat) {
        return out_of_memory(error);
    }
    char safe_name[BOT_NAME_SIZE];
    bot_text_copy(safe_name, sizeof safe_name, name);
    struct arena_player *player = arena_join(host->game, safe_name, (enum arena_team)team);
    (*seat)->player = player;
    host->seats[arena_place_of(host->game, player)] = *seat;
    host->seat_count++;
    arena_spawn_if_due(host->game, player);
    return BOT_OK;
}

void seat_leave(struct seat *seat)
{
    struct host *host = seat->host;
    host->seats[arena_place_of(host->game, seat->player)] = NULL;
    host->seat_count--;
    host->acted_count -= seat->acted;
    arena_leave(host->game, seat->player);
    free_seat(seat);
}

void seat_act(struct seat *seat, const bot_command *command)
{
    arena_steer(seat->player, (struct arena_input){
                                  .move = arena_flatten(command->move),
                                  .yaw = command->facing.yaw,
                                  .pitch = command->facing.pitch,
                                  .fire = command->fire,
                                  .weapon = command->weapon,
                                  .walk = command->walk,
                                  .crouch = command->crouch,
                              });
    bot_text_copy(seat->say, sizeof seat->say, command->say);
    seat->commanded_at = seat->host->game->tick;
    seat->host->acted_count += !seat->acted;
    seat->acted = true;
}

void host_tick(struct host *host)
{
    for (int place = 0, met = 0; met < host->seat_count; place++) {
        struct seat *seat = host->seats[place];
        if (!seat) {
            continue;
        }
        met++;
        if (host->game->tick - seat->commanded_at == SEAT_COMMAND_TICKS) {
            arena_steer(seat->player, (struct arena_input){.yaw = NAN, .pitch = NAN});
        }
        seat_relay_chat(seat);
        seat->acted = false;
    }
    host->acted_count = 0;
    arena_tick(host->game);
}
