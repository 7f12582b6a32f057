// What the connector has learnt from a server's messages, and the observations made of that.
#ifndef CONNECTORS_OPENARENA_WORLD_H
#define CONNECTORS_OPENARENA_WORLD_H

#include "connectors/openarena/bumps.h"
#include "connectors/openarena/map/level.h"
#include "connectors/openarena/protocol/stream.h"

#include <botwright/bot/connector.h>
#include <botwright/bot/world.h>

/// Names, teams and scores, by player number. All zeros is an empty one.
struct oa_scoreboard {
    struct oa_scoreboard_entry {
        bot_score line; ///< Outlasts the player, whose death may be told after they have left.
        bool present;
        bool spectator;
    } entries[OA_PLAYER_NUMBERS];
    int32_t own_player_number;
};

/// Any number that is not a known player's gives a line with no id and no name.
const bot_score *oa_scoreboard_line(const struct oa_scoreboard *scoreboard, int32_t player_number);

/// Events and sounds beyond so many between two ticks are lost.
#define OA_MAX_EVENTS 256
#define OA_MAX_SOUNDS 256

/// The last thing that had an entity's number.
struct oa_entity_history {
    struct oa_entity entity;
    fsm_time seen_at;
    uint32_t generation;
};

/// All zeros, but for the stream, is one that has had no message.
struct oa_world {
    const struct oa_stream *stream;
    struct oa_level *level;
    struct oa_level *next_level; ///< From a gamestate until the first snapshot after it.
    struct oa_level *old_level;  ///< The bot may still look at it, until it is shown the new one.
    struct oa_scoreboard scoreboard;
    struct oa_snapshot snapshot; ///< The latest.
    struct oa_entity_history histories[OA_ENTITY_NUMBERS];
    fsm_time time;
    uint32_t round;
    uint32_t sequence;     ///< Of the last message that had a snapshot, even one that was no tick.
    uint32_t missed_ticks; ///< Snapshots that were lost or passed over, since one was last shown.
    bool fresh;            ///< The snapshot has not been shown to the bot.
    bool scores_stale;     ///< Something has happened that may have changed a score.
    bool has_restarted;    ///< And no snapshot has told the gravity since.

    bot_event events[OA_MAX_EVENTS];
    size_t event_count;
    bot_sound sounds[OA_MAX_SOUNDS];
    size_t sound_count;
    struct oa_bumps bumps;
    char said[8][OA_CHAT_SIZE]; ///< Our last lines of chat, which the server will echo.
    size_t said_count;
};

/// Takes in what a message brought.
bot_status oa_world_follow(struct oa_world *world, const struct oa_update *update,
                           bot_error *error);

/// Notes that the bot has been shown the latest snapshot, the events and the sounds.
void oa_world_mark_shown(struct oa_world *world);

void oa_world_clear(struct oa_world *world);

/// The id of an item or a missile of the latest snapshot.
bot_id oa_world_entity_id(const struct oa_world *world, const struct oa_entity *entity);

/// Describes an entity of the latest snapshot. Returns false if it is not an item.
bool oa_world_item(const struct oa_world *world, const struct oa_entity *entity, bot_item *item);

/// Notes a line that we say, so that its echo is not taken for a namesake's.
void oa_events_note_said(struct oa_world *world, const char *text);

// sounds.c

/// Adds the sounds that begin in `next`, which is about to replace the world's snapshot.
void oa_sounds_from_snapshot(struct oa_world *world, const struct oa_snapshot *next,
                             bool new_round);

// observe.c

/// What an observation points to.
struct oa_observation_lists {
    bot_player players[OA_PLAYER_NUMBERS];
    bot_item items[OA_SNAPSHOT_ENTITIES];
    bot_projectile projectiles[OA_SNAPSHOT_ENTITIES];
    bot_mover_state movers[OA_SNAPSHOT_ENTITIES];
    bot_flag flags[2];
    bot_score scores[OA_PLAYER_NUMBERS];
};

void oa_observe(const struct oa_world *world, struct oa_observation_lists *lists,
                bot_observation *observation);

/// The result that the scores in an observation would give, were the match to end now.
bot_result oa_world_result(const struct oa_world *world, const bot_observation *seen);

#endif
