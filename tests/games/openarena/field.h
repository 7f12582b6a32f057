// A map for experiments: a wide, bare floor at z = 0, in which everything is in sight.
#ifndef TESTS_GAMES_OPENARENA_FIELD_H
#define TESTS_GAMES_OPENARENA_FIELD_H

#include "connectors/openarena/common/snapshot.h"
#include "tests/games/openarena/game.h"

/// Writes the map `name` into an archive among the further ones, with these entities beside the
/// flags and the places to appear, which all lie south of y = -1000.
void field_pack(const char *archive, const char *name, const char *entities);

/// Starts a game on such a map.
struct game *field_start(bot_mode mode, const char *entities, const char *settings);

/// Puts a player at rest on the very spot. It slides in from the south.
void field_place(struct game *game, struct player *player, float x, float y);

/// The last that the player got, with what no observation shows.
const struct oa_snapshot *field_snapshot(const struct player *player);

#endif
