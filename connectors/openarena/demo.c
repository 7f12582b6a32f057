#include "connectors/openarena/demo.h"

#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/controls.h"
#include "connectors/openarena/world.h"

#include <stdlib.h>

/// A place in the demo, and the state that its messages have built up by then.
struct cursor {
    struct oa_stream *stream;
    size_t at;
    bool has_ended;
    bot_error fault;
    struct oa_update update;     ///< Of the last message. Any snapshot is the next member.
    struct oa_snapshot snapshot; ///< As the player's own.
    int32_t player_number;       ///< Of the first through whose eyes it looked; until then, none.
};

struct oa_demo {
    const uint8_t *bytes;
    size_t size;
    struct cursor present;
    struct cursor scout; ///< At the next tick, which shows what the player does in this one.
    struct oa_world world;
    struct oa_observation_lists lists;
};

struct oa_demo *oa_demo_create(const void *bytes, size_t size)
{
    struct oa_demo *demo = calloc(1, sizeof *demo);
    if (!demo) {
        return NULL;
    }
    demo->bytes = bytes;
    demo->size = size;
    demo->world.stream = demo->present.stream = oa_stream_create();
    demo->scout.stream = oa_stream_create();
    if (!demo->present.stream || !demo->scout.stream) {
        oa_demo_destroy(demo);
        return NULL;
    }
    demo->present.stream->is_demo = demo->scout.stream->is_demo = true;
    demo->present.player_number = demo->scout.player_number = OA_ENTITY_NONE;
    return demo;
}

void oa_demo_destroy(struct oa_demo *demo)
{
    if (demo) {
        oa_world_clear(&demo->world);
        oa_stream_destroy(demo->present.stream);
        oa_stream_destroy(demo->scout.stream);
        free(demo);
    }
}

/// Whoever made the demo may have been a spectator. The first player that it shows is then the
/// demo's own, who counts as absent while it shows anyone else.
static const struct oa_snapshot *adopt_snapshot(struct cursor *cursor,
                                                const struct oa_snapshot *sent)
{
    if (!sent || sent->flags & OA_SNAPSHOT_INACTIVE) {
        return NULL;
    }
    cursor->snapshot = *sent;
    struct oa_player *player = &cursor->snapshot.player;
    player->body_flags &= ~OA_BODY_FOLLOWING;
    if (cursor->player_number == OA_ENTITY_NONE) {
        if (oa_player_is_spectator(player) || player->number >= OA_PLAYER_NUMBERS) {
            return NULL;
        }
        cursor->player_number = player->number;
    }
    cursor->stream->player_number = cursor->player_number;
    player->body_flags |= player->number == cursor->player_number ? 0 : OA_BODY_FOLLOWING;
    return &cursor->snapshot;
}

static bot_status read_record(const struct oa_demo *demo, struct cursor *cursor, bot_error *error)
{
    const uint8_t *record = demo->bytes + cursor->at;
    size_t left = demo->size - cursor->at;
    uint32_t size = left < OA_RECORD_HEAD ? 0 : oa_u32_at(record + 4);
    if (size == OA_DEMO_END) {
        cursor->has_ended = true;
        return BOT_OK;
    }
    if (size > OA_MAX_MESSAGE) {
        return bot_fail(error, BOT_ERROR_FORMAT, "a message is longer than %d bytes",
                        OA_MAX_MESSAGE);
    }
    if (left < OA_RECORD_HEAD + size) {
        return bot_fail(error, BOT_ERROR_CLOSED, "the file is cut short");
    }
    return oa_stream_read(cursor->stream, oa_u32_at(record), record + OA_RECORD_HEAD, size,
                          &cursor->update, error);
}

/// False if there is none.
static bool read_message(const struct oa_demo *demo, struct cursor *cursor)
{
    bot_error fault;
    if (!cursor->has_ended && read_record(demo, cursor, &fault)) {
        cursor->has_ended = true;
        if (cursor->stream->has_gamestate) {
            bot_fail(&cursor->fault, fault.status, "at byte %zu, %s", cursor->at, fault.message);
        } else {
            bot_fail(&cursor->fault, BOT_ERROR_FORMAT,
                     "it does not begin as a demo of OpenArena does");
        }
    }
    if (!cursor->has_ended) {
        cursor->at += OA_RECORD_HEAD + oa_u32_at(demo->bytes + cursor->at + 4);
        cursor->update.snapshot = adopt_snapshot(cursor, cursor->update.snapshot);
    }
    return !cursor->has_ended;
}

/// False if there is no next tick. The world passes over a snapshot that brings no later time.
static bool scout_ahead(struct oa_demo *demo)
{
    struct cursor *scout = &demo->scout;
    const struct oa_snapshot *shown = &demo->world.snapshot;
    while (scout->at < demo->present.at && read_message(demo, scout)) {
    }
    for (bool is_new_level = false; read_message(demo, scout);) {
        const struct oa_snapshot *next = scout->update.snapshot;
        is_new_level |= scout->update.gamestate;
        if (next && (is_new_level || next->time > shown->time ||
                     (next->flags ^ shown->flags) & OA_SNAPSHOT_ROUND)) {
            return true;
        }
    }
    return false;
}

/// Reads on to the next tick. False if there is none. A demo outlasts a snapshot that does not fit,
/// as after a lost packet, but if none fits again it is damaged.
static bool advance(struct oa_demo *demo)
{
    struct oa_world *world = &demo->world;
    struct cursor *present = &demo->present;
    const struct oa_update *update = &present->update;
    size_t start = present->at;
    bool has_misfit = false;
    while (read_message(demo, present)) {
        if (oa_world_follow(world, update, &present->fault)) {
            present->has_ended = true;
            return false;
        }
        if (world->fresh) {
            return true;
        }
        has_misfit |= update->lacks_base ||
                      (update->snapshot && update->snapshot->time < world->snapshot.time);
    }
    if (has_misfit && world->level) {
        bot_fail(&present->fault, BOT_ERROR_FORMAT,
                 "from byte %zu on, no snapshot follows from those before", start);
    }
    return false;
}

bool oa_demo_next(struct oa_demo *demo, bot_observation *observation, bot_command *command)
{
    struct oa_world *world = &demo->world;
    oa_world_mark_shown(world);
    if (!advance(demo)) {
        return false;
    }
    oa_observe(world, &demo->lists, observation);
    observation->missed_ticks = 0; // The player's client went on between any two snapshots.
    observation->over = !scout_ahead(demo);
    *command = oa_controls_infer(&world->snapshot.player, &demo->scout.snapshot.player);
    return true;
}

bot_status oa_demo_fault(const struct oa_demo *demo, bot_error *error)
{
    *error = demo->present.fault;
    return error->status;
}
