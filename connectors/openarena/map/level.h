// The level being played: the map's files, and what the server says stands in it.
#ifndef CONNECTORS_OPENARENA_MAP_LEVEL_H
#define CONNECTORS_OPENARENA_MAP_LEVEL_H

#include "connectors/openarena/common/snapshot.h"
#include "connectors/openarena/map/aas.h"
#include "connectors/openarena/map/bsp.h"
#include "connectors/openarena/map/movers.h"

#include <botwright/bot/level.h>

// jump_pads.c

/// The server aims its pads as a round begins, and they throw no differently if gravity changes.
struct oa_gravity {
    float now;
    float at_start;
};

/// The gravity that the pads among the baselines are aimed for; the usual if there are none.
float oa_pads_gravity(const struct oa_bsp *bsp, const struct oa_entity *baselines);

/// Gives each pad that the .aas file lacks, or is wrong about, links to where its throw can end.
bot_status oa_pads_link(struct oa_aas *aas, const struct oa_bsp *bsp, struct oa_gravity gravity,
                        bot_error *error);

// item_tables.c

/// The game counts flags among its kinds of item, and we do not.
#define OA_KIND_RED_FLAG 34
#define OA_KIND_BLUE_FLAG 35

/// Describes the game's item of number `kind`, but for its id and position. Returns false if a bot
/// would not call that an item.
bool oa_catalog_item(int32_t kind, bot_mode mode, bot_item *item);

/// The kind of item that has this class name, or 0.
int32_t oa_catalog_find(const char *name);

void oa_catalog_weapons(bot_mode mode, bot_weapon weapons[static BOT_WEAPON_SLOTS]);

// level.c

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

/// What a server or a demo says of the level as it begins.
struct oa_level_source {
    const char *server_info;           ///< An info string with `mapname` and `g_gametype`.
    const char *kinds_in_use;          ///< A digit for each kind of item: 1 if the level has it.
    const struct oa_entity *baselines; ///< OA_ENTITY_NUMBERS of them, as they first stood.
};

/// With no `gravity`, it takes that which the jump pads among the baselines are aimed for.
bot_status oa_level_load(const struct oa_level_source *source, const struct oa_gravity *gravity,
                         struct oa_level **level, bot_error *error);
void oa_level_destroy(struct oa_level *level);

/// The one that answers a level's questions, or NULL if that is another game's.
struct oa_level *oa_level_of(const bot_level *level);

/// A map's .bsp file, and its .aas file or none. The caller frees their bytes in any case.
bot_status oa_level_read_files(const char *map, struct oa_file *walls, struct oa_file *ways,
                               bot_error *error);

/// Has a level from those files, with nothing else in it, answer the questions of `copy`.
bot_status oa_level_attach(const struct oa_file *walls, const struct oa_file *ways, bot_level *copy,
                           bot_error *error);

/// Says when the round began, in the bot's time, which decides when the powerups first appear.
void oa_level_set_start(struct oa_level *level, fsm_time start);

/// The nearest place within `reach` of `position` where an item of this kind appears, or NULL.
const bot_item *oa_level_find_item(const struct oa_level *level, int32_t kind, bot_vec position,
                                   float reach);

/// Where a player is who stands on an item or a flag.
bot_vec oa_item_position(const struct oa_entity *item, int32_t time);

#endif
