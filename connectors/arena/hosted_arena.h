// A hosted arena and the seats in it: what every way of playing there has in common.
//
// Nothing here waits or locks. Whoever drives the game decides when it moves on.
#ifndef CONNECTORS_ARENA_HOSTED_ARENA_H
#define CONNECTORS_ARENA_HOSTED_ARENA_H

#include "connectors/arena/sounds.h"

#include <botwright/connectors.h>

enum {
    SEAT_MAX_EVENTS = 4096,
    SEAT_COMMAND_TICKS = ARENA_TICKS_PER_SECOND, ///< How long a command holds if no other follows.
};

/// Whom a line of chat was for. It is the `amount` of the event.
enum chat_reach {
    CHAT_TO_ALL,
    CHAT_TO_TEAM,
    CHAT_TO_ONE,
};

struct chat_audience {
    enum chat_reach reach;
    bot_team team;
    bot_id player;
};

/// Room for the lists of one observation, apart from its events.
struct arena_lists {
    bot_player players[ARENA_MAX_PLAYERS];
    bot_item items[ARENA_MAX_ITEMS];
    bot_projectile projectiles[ARENA_MAX_PROJECTILES];
    bot_flag flags[2];
    bot_score scores[ARENA_MAX_PLAYERS];
    bot_sound sounds[SOUND_LOG_SIZE];
};

struct event_list {
    bot_event *events;
    size_t count, capacity;
    int64_t lost; ///< How many older ones had to make room for these.
};

/// One bot's place in the game.
struct seat {
    struct host *host;
    struct arena_player *player;
    int64_t joined_at;
    int64_t commanded_at;
    bool acted; ///< It has answered the present tick.
    char say[BOT_TEXT_SIZE];
    struct event_list unseen;
    struct event_list shown; ///< Those of its latest observation.
    uint64_t next_sound;     ///< The first in the host's log that it has not been told.
    struct arena_lists *lists;
    size_t items_listed; ///< In its latest observation.
};

struct host {
    struct arena_level level;
    struct arena *game;
    struct seat *seats[ARENA_MAX_PLAYERS]; ///< By arena_place_of(); NULL if free or an opponent's.
    int seat_count;
    int acted_count;
    struct sound_log sounds;
};

/// `map` is as for bot_server_create(). `options` may be NULL.
bot_status host_create(const char *map, const bot_game_options *options, struct host **host,
                       bot_error *error);

/// Every bot must have left. Accepts NULL.
void host_destroy(struct host *host);

/// Passes on what the arena has to say.
bot_status host_fail(const struct arena_error *fault, bot_error *error);

/// Plays a tick with the commands that have come.
void host_tick(struct host *host);

bot_status arena_check_team(bot_team team, bot_error *error);

/// Fails with BOT_ERROR_REFUSED if the game is full or over.
bot_status seat_take(struct host *host, const char *name, bot_team team, struct seat **seat,
                     bot_error *error);

void seat_leave(struct seat *seat);

/// Notes the answer to the present tick, in place of any earlier one.
void seat_act(struct seat *seat, const bot_command *command);

/// Passes a line to those others who are in the audience, at once.
void seat_tell(struct seat *speaker, const char *text, struct chat_audience audience);

// connector.c

/// Seats a bot of this process. The game moves on whenever every seated bot has acted.
bot_status host_join(struct host *host, const bot_join_options *options, bot_connector *connector,
                     bot_error *error);

// observe.c

/// Makes an observation of `level` with nothing in it yet, whose lists lie in `lists`.
void arena_observation_init(bot_observation *observation, const struct arena_level *level,
                            const struct arena_lists *lists);

/// Describes all of the present tick, with the sounds since the last time, but no events. It lasts
/// until the next time.
void seat_describe(struct seat *seat, bot_observation *observation);

/// Hands over the unseen events, which last until the next time.
void seat_show_events(struct seat *seat, bot_observation *observation);

static inline bot_id host_player_id(const struct host *host, const struct arena_player *player)
{
    return arena_player_id(host->game, player);
}

#endif
