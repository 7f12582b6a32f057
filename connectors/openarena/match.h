// The match as we have followed it, message by message.
#ifndef CONNECTORS_OPENARENA_MATCH_H
#define CONNECTORS_OPENARENA_MATCH_H

#include "connectors/openarena/level.h"
#include "connectors/openarena/roster.h"

/// Events beyond so many between two ticks are lost.
#define OA_MAX_EVENTS 256

/// The last item or missile that had an entity's number.
struct oa_holder {
    struct oa_entity entity;
    fsm_time seen_at;
    uint32_t generation;
};

/// All zeros, but for the stream, is a match that has not begun.
struct oa_match {
    const struct oa_stream *stream;
    struct oa_level *level;
    struct oa_level *next_level; ///< From a gamestate until the first snapshot after it.
    struct oa_level *old_level;  ///< The bot may still look at it, until it is shown the new one.
    struct oa_roster roster;
    struct oa_snapshot snapshot; ///< The latest.
    struct oa_holder holders[OA_ENTITY_NUMBERS];
    fsm_time time;
    uint32_t round;
    uint32_t sequence;     ///< Of the last message that had a snapshot, even one that was no tick.
    uint32_t missed_ticks; ///< Snapshots that were lost or passed over, since one was last shown.
    bool fresh;            ///< The snapshot has not been shown to the bot.
    bool scores_stale;     ///< Something has happened that may have changed a score.
    bool has_restarted;    ///< And no snapshot has told the gravity since.

    bot_event events[OA_MAX_EVENTS];
    size_t event_count;
    char said[8][OA_CHAT_SIZE]; ///< Our last lines of chat, which the server will echo.
    size_t said_count;
};

/// Takes in what a message brought.
bot_status oa_match_follow(struct oa_match *match, const struct oa_news *news, bot_error *error);

/// Notes that the bot has been shown the latest snapshot and the events.
void oa_match_mark_shown(struct oa_match *match);

void oa_match_clear(struct oa_match *match);

/// The id of an item or a missile of the latest snapshot.
bot_id oa_match_entity_id(const struct oa_match *match, const struct oa_entity *entity);

/// Describes an entity of the latest snapshot. Returns false if it is not an item.
bool oa_match_item(const struct oa_match *match, const struct oa_entity *entity, bot_item *item);

#endif
