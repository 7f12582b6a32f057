// The game's items and weapons.
#ifndef CONNECTORS_OPENARENA_CATALOG_H
#define CONNECTORS_OPENARENA_CATALOG_H

#include <botwright/bot/level.h>

/// The game counts flags among its kinds of item, and we do not.
#define OA_KIND_RED_FLAG 34
#define OA_KIND_BLUE_FLAG 35

/// Describes the game's item of number `kind`, but for its id and position. Returns false if a bot
/// would not call that an item.
bool oa_catalog_item(int32_t kind, bot_mode mode, bot_item *item);

/// The kind of item that has this class name, or 0.
int32_t oa_catalog_find(const char *name);

void oa_catalog_weapons(bot_mode mode, bot_weapon weapons[static BOT_WEAPON_SLOTS]);

#endif
