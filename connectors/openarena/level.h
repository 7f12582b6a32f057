// The level being played: the map's files, and what the server says stands in it.
#ifndef CONNECTORS_OPENARENA_LEVEL_H
#define CONNECTORS_OPENARENA_LEVEL_H

#include "connectors/openarena/aas.h"
#include "connectors/openarena/bsp.h"
#include "connectors/openarena/movers.h"
#include "connectors/openarena/pads.h"
#include "connectors/openarena/stream.h"

enum oa_game_type {
    OA_GAME_FREE_FOR_ALL = 0,
    OA_GAME_DUEL = 1,
    OA_GAME_TEAM_DEATHMATCH = 3,
    OA_GAME_CAPTURE_THE_FLAG = 4,
};

struct oa_level {
    bot_level shown;
    unsigned features;
    struct oa_gravity gravity; ///< That its links were made for.
    struct oa_bsp *bsp;
    struct oa_aas *aas;    ///< NULL if the map has none.
    bot_vec flag_bases[3]; ///< By team.
    struct oa_movers movers;
    bot_item items[OA_ENTITY_NUMBERS];
    int32_t item_kinds[OA_ENTITY_NUMBERS];
};

/// Loads the level that the stream's gamestate announces. With no `gravity`, it takes that which
/// the gamestate's jump pads are aimed for.
bot_status oa_level_load(const struct oa_stream *stream, const struct oa_gravity *gravity,
                         struct oa_level **level, bot_error *error);
void oa_level_destroy(struct oa_level *level);

/// Says when the round began, in the bot's time, which decides when the powerups first appear.
void oa_level_set_start(struct oa_level *level, fsm_time start);

/// The nearest place within `reach` of `position` where an item of this kind appears, or NULL.
const bot_item *oa_level_find_item(const struct oa_level *level, int32_t kind, bot_vec position,
                                   float reach);

/// Where a player is who stands on an item or a flag.
bot_vec oa_item_position(const struct oa_entity *item, int32_t time);

#endif
