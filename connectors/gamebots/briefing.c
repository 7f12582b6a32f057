// The lists of the handshake: the rules, the classes, the graph, the items and the players.
#include "connectors/gamebots/guest.h"

#include <string.h>

/// A copy of what changes in a game, so that the long lists can be written while it goes on.
struct stock {
    const struct arena *game;
    bool is_there[ARENA_MAX_ITEMS];
};

static void take_stock(void *user)
{
    struct stock *stock = user;
    for (int i = 0; i < stock->game->map->item_count; i++) {
        stock->is_there[i] = arena_item_is_there(stock->game, i);
    }
}

static void tell_rules(void *user)
{
    static const char *const types[] = {"BotDeathMatch", "BotTeamGame", "BotCTFGame"};
    struct gb_guest *guest = user;
    const struct arena *game = guest->house->arena->game;
    int64_t limit = game->setup.tick_limit;
    int64_t ticks_a_minute = (int64_t)60 * ARENA_TICKS_PER_SECOND;
    gb_write(
        &guest->out,
        "NFO {Gametype %s} {Level %s} {WeaponStay False} {GamePaused False} {BotsPaused False}",
        types[game->setup.mode], guest->house->level);
    if (game->setup.mode == ARENA_CAPTURE_THE_FLAG) {
        gb_write(&guest->out, " {RedBaseLocation %p} {BlueBaseLocation %p}",
                 arena_lift(game->map->bases[ARENA_RED]), arena_lift(game->map->bases[ARENA_BLUE]));
    }
    if (game->setup.mode == ARENA_DEATHMATCH) {
        gb_line(&guest->out, " {FragLimit %d} {TimeLimit %d}", game->setup.score_limit,
                (int)((limit + ticks_a_minute - 1) / ticks_a_minute));
    } else {
        gb_line(&guest->out, " {GoalTeamScore %d} {TimeLimit %d} {MaxTeams 2} {MaxTeamSize %d}",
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
static void tell_classes(struct gb_guest *guest, const char *wanted)
{
    const bot_level *level = &guest->house->arena->level.level;
    const bot_item rifle = {
        .kind = BOT_ITEM_WEAPON, .weapon = ARENA_RIFLE, .amount = ARENA_FIRST_BULLETS};
    if (!wanted || gb_same(wanted, gb_name_pickup(&rifle).text)) {
        tell_class(&guest->out, &rifle);
    }
    for (const bot_item *item = level->items; item < level->items + level->item_count; item++) {
        const bot_item *first = level->items;
        while (strcmp(first->name, item->name) != 0) {
            first++;
        }
        if (first == item && (!wanted || gb_same(wanted, gb_name_pickup(item).text))) {
            tell_class(&guest->out, item);
        }
    }
}

static void tell_role(struct gb_guest *guest, const struct stock *stock, struct cell cell)
{
    const struct arena_level *level = &guest->house->arena->level;
    const struct arena_map *map = level->map;
    for (int i = 0; i < map->item_count; i++) {
        if (cell_equal(cell, cell_at(map->items[i].position))) {
            gb_write(&guest->out, " {InvSpot True} {Item %s} {ItemClass %s} {ItemSpawned %b}",
                     gb_name_item(guest->house, &level->items[i]).text,
                     gb_name_pickup(&level->items[i]).text, stock->is_there[i]);
        }
    }
    for (int i = 0; i < map->spawn_count; i++) {
        if (cell_equal(cell, cell_at(map->spawns[i].position))) {
            gb_write(&guest->out, " {PlayerStart True} {TeamNumber %d}",
                     gb_team_number((bot_team)map->spawns[i].team));
        }
    }
}

static void tell_graph(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    const struct gb_house *house = guest->house;
    const bot_level *level = &house->arena->level.level;
    struct stock stock = {house->arena->game};
    session_read(house->session, take_stock, &stock);
    gb_line(&guest->out, "SNAV");
    for (const bot_node *node = level->nodes + 1; node < level->nodes + level->node_count; node++) {
        gb_write(&guest->out, "NAV {Id %s} {Location %p}",
                 gb_name_waypoint(house, node->centre).text, node->centre);
        tell_role(guest, &stock, cell_at(arena_flatten(node->centre)));
        gb_line(&guest->out, " {Visible false}");
        gb_line(&guest->out, "SNGP");
        for (uint32_t i = 0; i < node->link_count; i++) {
            gb_line(&guest->out, "INGP {Id %s} {Flags 1} {CollisionR 44} {CollisionH 100}",
                    gb_name_waypoint(house, level->links[node->first_link + i].end).text);
        }
        gb_line(&guest->out, "ENGP");
    }
    gb_line(&guest->out, "ENAV");
}

static void tell_items(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    const bot_level *level = &guest->house->arena->level.level;
    gb_line(&guest->out, "SINV");
    for (const bot_item *item = level->items; item < level->items + level->item_count; item++) {
        gb_line(&guest->out,
                "INV {Id %s} {NavPointId %s} {Location %p} {Amount %d} {Type %s} {Dropped False} "
                "{Visible false}",
                gb_name_item(guest->house, item).text,
                gb_name_waypoint(guest->house, item->position).text, item->position, item->amount,
                gb_name_pickup(item).text);
    }
    gb_line(&guest->out, "EINV");
}

static void tell_players(void *user)
{
    struct gb_guest *guest = user;
    const struct host *arena = guest->house->arena;
    gb_line(&guest->out, "SPLR");
    for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
        const struct arena_player *player = &arena->game->players[place];
        guest->told.players[place] = player->present ? host_player_id(arena, player) : (bot_id){0};
        memcpy(guest->told.names[place], player->name, sizeof player->name);
        if (player->present) {
            gb_line(&guest->out, "PLR {Id %s} {Name %s} {Team %d} {Spectator False}",
                    gb_name_player(guest->house, guest->told.players[place]).text, player->name,
                    gb_team_number((bot_team)player->team));
        }
    }
    gb_line(&guest->out, "EPLR");
}

void gb_brief(struct gb_guest *guest)
{
    gb_line(&guest->out, "SHS");
    session_read(guest->house->session, tell_rules, guest);
    gb_line(&guest->out, "SMUT");
    gb_line(&guest->out, "EMUT");
    gb_line(&guest->out, "SITC");
    tell_classes(guest, NULL);
    gb_line(&guest->out, "EITC");
    tell_graph(guest, NULL);
    gb_line(&guest->out, "SMOV");
    gb_line(&guest->out, "EMOV");
    tell_items(guest, NULL);
    session_read(guest->house->session, tell_players, guest);
    gb_line(&guest->out, "EHS");
}

static void tell_one_class(struct gb_guest *guest, const struct gb_message *message)
{
    tell_classes(guest, gb_text(message, "Type"));
}

const struct gb_order gb_briefing_orders[] = {
    {"GETNAVS", tell_graph},
    {"GETINVS", tell_items},
    {"GETITC", tell_one_class},
    {0},
};
