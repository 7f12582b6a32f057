// The lists of the handshake: the rules, the classes, the graph, the items and the players.
#include "connectors/gamebots/server/server.h"

#include <string.h>

static void tell_rules(void *user)
{
    static const char *const types[] = {"BotDeathMatch", "BotTeamGame", "BotCTFGame"};
    struct gb_client *client = user;
    const struct arena *game = client->shared->arena->game;
    int64_t limit = game->setup.tick_limit;
    int64_t ticks_a_minute = (int64_t)60 * ARENA_TICKS_PER_SECOND;
    gb_write(
        &client->out,
        "NFO {Gametype %s} {Level %s} {WeaponStay False} {GamePaused False} {BotsPaused False}",
        types[game->setup.mode], client->shared->level);
    if (game->setup.mode == ARENA_CAPTURE_THE_FLAG) {
        gb_write(&client->out, " {RedBaseLocation %p} {BlueBaseLocation %p}",
                 arena_lift(game->map->bases[ARENA_RED]), arena_lift(game->map->bases[ARENA_BLUE]));
    }
    if (game->setup.mode == ARENA_DEATHMATCH) {
        gb_line(&client->out, " {FragLimit %d} {TimeLimit %d}", game->setup.score_limit,
                (int)((limit + ticks_a_minute - 1) / ticks_a_minute));
    } else {
        gb_line(&client->out, " {GoalTeamScore %d} {TimeLimit %d} {MaxTeams 2} {MaxTeamSize %d}",
                game->setup.score_limit,
                (int)(limit ? (limit - game->tick) / ARENA_TICKS_PER_SECOND : 0),
                ARENA_MAX_PLAYERS);
    }
}

/// `mode` is "Pri" or "Sec". The arena's weapons have one way of firing, which serves for both.
static void tell_fire_mode(struct gb_writer *out, const char *mode, int weapon, int first_ammo)
{
    const struct arena_weapon_rule *rule = &arena_weapon_rules[weapon];
    const struct gb_weapon_classes *classes = &gb_weapon_classes[weapon];
    gb_write(out, " {%sFireRate %f} {%sSpread %f} {%sAmmoPerFire 1}", mode,
             (double)rule->refire_ticks / ARENA_TICKS_PER_SECOND, mode,
             rule->spread * GB_FULL_TURN / 360, mode);
    gb_write(out, " {%sInstantHit %b} {%sSplashDamage %b}", mode, rule->speed == 0, mode,
             rule->splash_radius > 0);
    gb_write(out, " {%sAmmoType XWeapons.%s} {%sDamageType XWeapons.%s}", mode, classes->ammo, mode,
             classes->damage);
    gb_write(out, " {%sInitialAmount %d} {%sMaxAmount %d} {%sMaxRange %l}", mode, first_ammo, mode,
             rule->most_ammo, mode, rule->range);
    if (rule->speed == 0) {
        gb_write(out, " {%sDamageMin %d} {%sDamageMax %d}", mode, rule->damage, mode, rule->damage);
    } else {
        gb_write(out, " {%sProjType XWeapons.%s} {%sDamage %f} {%sSpeed %l} {%sDamageRadius %l}",
                 mode, classes->projectile, mode, (double)rule->damage, mode, rule->speed, mode,
                 rule->splash_radius);
    }
}

static void tell_class(struct gb_writer *out, const bot_item *item)
{
    const struct gb_weapon_classes *classes = &gb_weapon_classes[item->weapon];
    gb_write(out, "ITC {PickupType %s}", gb_name_pickup(item).text);
    if (item->kind == BOT_ITEM_WEAPON) {
        gb_write(out,
                 " {InventoryType XWeapons.%s} {ItemCategory Weapon} {Melee False} {Sniping False}",
                 classes->name);
        tell_fire_mode(out, "Pri", item->weapon, item->amount);
        tell_fire_mode(out, "Sec", item->weapon, item->amount);
        gb_line(out, " {UsesAltAmmo False}");
    } else if (item->kind == BOT_ITEM_AMMO) {
        gb_line(out,
                " {InventoryType XWeapons.%s} {ItemCategory Ammo} {Amount %d} "
                "{PriAmmoType XWeapons.%s} {PriInitialAmount %d} {PriMaxAmount %d}",
                classes->ammo, item->amount, classes->ammo, item->amount, item->limit);
    } else if (item->kind == BOT_ITEM_HEALTH) {
        gb_line(out, " {InventoryType None} {ItemCategory Health} {Amount %d} {SuperHeal %b}",
                item->amount, item->limit > ARENA_FULL_HEALTH);
    } else {
        gb_line(out, " {InventoryType None} {ItemCategory Armor} {Amount %d}", item->amount);
    }
}

/// Tells of the starting weapon and of each class on the map; or only of `wanted`.
static void tell_classes(struct gb_client *client, const char *wanted)
{
    const bot_level *level = &client->shared->arena->level.level;
    const bot_item rifle = {
        .kind = BOT_ITEM_WEAPON, .weapon = ARENA_RIFLE, .amount = ARENA_FIRST_BULLETS};
    if (!wanted || gb_same(wanted, gb_name_pickup(&rifle).text)) {
        tell_class(&client->out, &rifle);
    }
    for (const bot_item *item = level->items; item < level->items + level->item_count; item++) {
        const bot_item *first = level->items;
        while (strcmp(first->name, item->name) != 0) {
            first++;
        }
        if (first == item && (!wanted || gb_same(wanted, gb_name_pickup(item).text))) {
            tell_class(&client->out, item);
        }
    }
}

/// Every item is said to be there, since only a look at its place may tell otherwise.
static void tell_role(struct gb_client *client, struct cell cell)
{
    const struct arena_level *level = &client->shared->arena->level;
    const struct arena_map *map = level->map;
    for (int i = 0; i < map->item_count; i++) {
        if (cell_equal(cell, cell_at(map->items[i].position))) {
            gb_write(&client->out, " {InvSpot True} {Item %s} {ItemClass %s} {ItemSpawned True}",
                     gb_name_item(client->shared, &level->items[i]).text,
                     gb_name_pickup(&level->items[i]).text);
        }
    }
    for (int i = 0; i < map->spawn_count; i++) {
        if (cell_equal(cell, cell_at(map->spawns[i].position))) {
            gb_write(&client->out, " {PlayerStart True} {TeamNumber %d}",
                     gb_team_number((bot_team)map->spawns[i].team));
        }
    }
}

static void tell_graph(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    const struct gb_shared *shared = client->shared;
    const bot_level *level = &shared->arena->level.level;
    gb_line(&client->out, "SNAV");
    for (const bot_node *node = level->nodes + 1; node < level->nodes + level->node_count; node++) {
        gb_write(&client->out, "NAV {Id %s} {Location %p}",
                 gb_name_waypoint(shared, node->centre).text, node->centre);
        tell_role(client, cell_at(arena_flatten(node->centre)));
        gb_line(&client->out, " {Visible false}");
        gb_line(&client->out, "SNGP");
        for (uint32_t i = 0; i < node->link_count; i++) {
            gb_line(&client->out, "INGP {Id %s} {Flags 1} {CollisionR 44} {CollisionH 100}",
                    gb_name_waypoint(shared, level->links[node->first_link + i].end).text);
        }
        gb_line(&client->out, "ENGP");
    }
    gb_line(&client->out, "ENAV");
}

static void tell_items(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    const bot_level *level = &client->shared->arena->level.level;
    gb_line(&client->out, "SINV");
    for (const bot_item *item = level->items; item < level->items + level->item_count; item++) {
        gb_line(&client->out,
                "INV {Id %s} {NavPointId %s} {Location %p} {Amount %d} {Type %s} {Dropped False} "
                "{Visible false}",
                gb_name_item(client->shared, item).text,
                gb_name_waypoint(client->shared, item->position).text, item->position, item->amount,
                gb_name_pickup(item).text);
    }
    gb_line(&client->out, "EINV");
}

static void tell_players(void *user)
{
    struct gb_client *client = user;
    const struct host *arena = client->shared->arena;
    gb_line(&client->out, "SPLR");
    for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
        const struct arena_player *player = &arena->game->players[place];
        client->told.players[place] = player->present ? host_player_id(arena, player) : (bot_id){0};
        memcpy(client->told.names[place], player->name, sizeof player->name);
        if (player->present) {
            gb_line(&client->out, "PLR {Id %s} {Name %s} {Team %d} {Spectator False}",
                    gb_name_player(client->shared, client->told.players[place]).text, player->name,
                    gb_team_number((bot_team)player->team));
        }
    }
    gb_line(&client->out, "EPLR");
}

/// These are how our own client learns what the protocol has no other words for.
static void tell_mutators(struct gb_client *client)
{
    const struct gb_shared *shared = client->shared;
    const bot_server_options *limits = session_options(shared->session);
    gb_line(&client->out, "SMUT");
    gb_line(&client->out, "MUT {Id %s} {Name %s}", gb_name(shared, "Mutator", 0).text,
            GB_NO_JUMPING);
    gb_line(&client->out, "MUT {Id %s} {Name %s%d}", gb_name(shared, "Mutator", 1).text,
            GB_REACTION, (int)(limits->reaction / FSM_MS(1)));
    gb_line(&client->out, "EMUT");
}

void gb_send_handshake(struct gb_client *client)
{
    gb_line(&client->out, "SHS");
    session_read(client->shared->session, tell_rules, client);
    tell_mutators(client);
    gb_line(&client->out, "SITC");
    tell_classes(client, NULL);
    gb_line(&client->out, "EITC");
    tell_graph(client, NULL);
    gb_line(&client->out, "SMOV");
    gb_line(&client->out, "EMOV");
    tell_items(client, NULL);
    session_read(client->shared->session, tell_players, client);
    gb_line(&client->out, "EHS");
}

static void tell_one_class(struct gb_client *client, const struct gb_message *message)
{
    tell_classes(client, gb_text(message, "Type"));
}

const struct gb_command_handler gb_handshake_commands[] = {
    {"GETNAVS", tell_graph},
    {"GETINVS", tell_items},
    {"GETITC", tell_one_class},
    {0},
};
