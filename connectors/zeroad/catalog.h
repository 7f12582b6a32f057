// What the game's templates say of each type of thing. Each is asked for once.
#ifndef CONNECTORS_ZEROAD_CATALOG_H
#define CONNECTORS_ZEROAD_CATALOG_H

#include "connectors/zeroad/remote.h"

#define ZA_MAX_TYPES 4096

/// Base values, before the bonuses of rank, civilisation and technology.
struct za_type {
    char name[BOT_TYPE_SIZE];
    bool exists;
    bool is_resource;
    bool ranged;
    float max_health, speed, sight, range;
};

/// All zeros is an empty one.
struct za_catalog {
    struct za_type *types;
    size_t count;
};

/// `name` may be any text shorter than BOT_TYPE_SIZE. What no template could be called is not sent.
bot_status za_catalog_look_up(struct za_catalog *catalog, const struct za_remote *remote,
                              const char *name, struct za_type *type, bot_error *error);

void za_catalog_clear(struct za_catalog *catalog);

#endif
