#include "connectors/openarena/match.h"

#include "connectors/openarena/catalog.h"
#include "connectors/openarena/events.h"

#include <assert.h>
#include <string.h>

#define GAME_VERSION "baseoa-1"

/// The time that is taken to pass between two levels, whose clocks have nothing in common.
#define LEVEL_CHANGE FSM_MS(50)

#define DROPPED_ITEM_LIFE FSM_SECONDS(30)

/// An item this near to where one of its kind appears is that one.
#define SAME_PLACE 32

static bot_status check_server(const struct oa_stream *stream, bot_error *error)
{
    if (oa_info_number(oa_stream_config(stream, OA_CONFIG_SYSTEM), "sv_pure", 0)) {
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

static bot_status prepare_level(struct oa_match *match, bot_error *error)
{
    oa_level_destroy(match->next_level);
    match->next_level = NULL;
    match->fresh = false;
    oa_roster_reload(&match->roster, match->stream);
    bot_status status = check_server(match->stream, error);
    return status ? status : oa_level_load(match->stream, NULL, &match->next_level, error);
}

static void begin_round(struct oa_match *match)
{
    if (match->next_level) {
        if (match->old_level) {
            oa_level_destroy(match->level); // It came and went within one tick.
        } else {
            match->old_level = match->level;
        }
        match->level = match->next_level;
        match->next_level = NULL;
    }
    oa_roster_reload(&match->roster, match->stream);
    oa_movers_reset(&match->level->movers);
    match->round++;
    match->scores_stale = true;
}

/// The server reuses numbers without saying so, and an entity that is gone looks like one out of
/// sight. So the same number is the same thing only while nothing speaks against it.
static bool is_same_thing(const struct oa_match *match, const struct oa_entity *entity)
{
    const struct oa_holder *holder = &match->holders[entity->number];
    const struct oa_entity *old = &holder->entity;
    if (old->type != entity->type || old->model != entity->model) {
        return false;
    }
    bool same_course = old->motion.time == entity->motion.time &&
                       bot_distance(old->motion.base, entity->motion.base) < 1;
    return oa_snapshot_find(&match->snapshot, entity->number) ||
           (same_course && match->time - holder->seen_at < DROPPED_ITEM_LIFE);
}

static void track_entities(struct oa_match *match, const struct oa_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->entity_count; i++) {
        const struct oa_entity *entity = &snapshot->entities[i];
        struct oa_holder *holder = &match->holders[entity->number];
        holder->generation += !is_same_thing(match, entity);
        holder->entity = *entity;
        holder->seen_at = match->time;
        match->scores_stale |= entity->type == OA_TYPE_OBITUARY;
    }
}

/// When the round began, in the bot's time: before zero if the bot came later.
static fsm_time round_start(const struct oa_match *match)
{
    const char *start = oa_stream_config(match->stream, OA_CONFIG_START);
    return match->time - FSM_MS(1) * ((int64_t)match->snapshot.time - oa_next_number(&start));
}

/// Gravity decides where jumps and throws end, and a level's links last for a round. So with
/// another gravity the bot begins another round, although the server plays on.
static bot_status follow_gravity(struct oa_match *match, const struct oa_player *player,
                                 bot_error *error)
{
    if (oa_player_is_spectator(player) || player->run_speed == 0) {
        return BOT_OK;
    }
    struct oa_gravity before = match->level->gravity, gravity = {.now = (float)player->gravity};
    gravity.at_start = match->has_restarted ? gravity.now : before.at_start;
    match->has_restarted = false;
    if (gravity.now == before.now && gravity.at_start == before.at_start) {
        return BOT_OK;
    }
    bot_status status = oa_level_load(match->stream, &gravity, &match->next_level, error);
    if (!status) {
        begin_round(match);
    }
    return status;
}

static bot_status follow_snapshot(struct oa_match *match, const struct oa_snapshot *snapshot,
                                  bot_error *error)
{
    int64_t step_ms = (int64_t)snapshot->time - match->snapshot.time;
    bool new_round =
        match->next_level || (snapshot->flags ^ match->snapshot.flags) & OA_SNAPSHOT_ROUND;
    if (!new_round && step_ms <= 0) {
        return BOT_OK;
    }
    if (match->level) {
        match->time += match->next_level || step_ms <= 0 ? LEVEL_CHANGE : step_ms * 1000;
    }
    // The server's steps may be uneven, so only its numbering tells how many were lost.
    match->missed_ticks +=
        match->fresh + (new_round ? 0 : snapshot->sequence - match->sequence - 1);
    if (new_round) {
        match->has_restarted = !match->next_level;
        begin_round(match);
    }
    assert(match->level && "the stream gives no snapshot before a gamestate");
    bot_status status = follow_gravity(match, &snapshot->player, error);
    oa_events_from_snapshot(match, snapshot, new_round);
    track_entities(match, snapshot);
    oa_movers_follow(&match->level->movers, snapshot);
    match->snapshot = *snapshot;
    oa_level_set_start(match->level, round_start(match));
    match->fresh = true;
    return status;
}

static void follow_command(struct oa_match *match, const char *command)
{
    oa_roster_hear(&match->roster, command);
    oa_events_from_command(match, command);
    // Players, team scores and flags all lie in configuration strings.
    match->scores_stale |= oa_accept_word(&command, "cs");
}

bot_status oa_match_follow(struct oa_match *match, const struct oa_news *news, bot_error *error)
{
    for (uint32_t age = news->new_commands; age-- > 0;) {
        follow_command(match, oa_stream_command(match->stream, age));
    }
    bot_status status = news->gamestate ? prepare_level(match, error) : BOT_OK;
    if (!status && news->snapshot && !(news->snapshot->flags & OA_SNAPSHOT_INACTIVE)) {
        status = follow_snapshot(match, news->snapshot, error);
    }
    match->sequence = news->snapshot ? news->snapshot->sequence : match->sequence;
    return status;
}

void oa_match_mark_shown(struct oa_match *match)
{
    oa_level_destroy(match->old_level);
    match->old_level = NULL;
    match->fresh = false;
    match->missed_ticks = 0;
    match->event_count = 0;
}

void oa_match_clear(struct oa_match *match)
{
    oa_level_destroy(match->old_level);
    oa_level_destroy(match->level);
    oa_level_destroy(match->next_level);
}

bot_id oa_match_entity_id(const struct oa_match *match, const struct oa_entity *entity)
{
    return (bot_id){(uint32_t)entity->number + 1, match->holders[entity->number].generation};
}

bool oa_match_item(const struct oa_match *match, const struct oa_entity *entity, bot_item *item)
{
    if (entity->type != OA_TYPE_ITEM || entity->flags & OA_ENTITY_UNDRAWN) {
        return false;
    }
    bot_vec position = oa_item_position(entity, match->snapshot.time);
    const bot_item *placed =
        entity->dropped ? NULL
                        : oa_level_find_item(match->level, entity->model, position, SAME_PLACE);
    if (placed) {
        *item = *placed;
    } else if (oa_catalog_item(entity->model, match->level->shown.mode, item)) {
        item->id = oa_match_entity_id(match, entity);
        item->respawn = 0;
    } else {
        return false;
    }
    item->position = position;
    return true;
}
