// Building a bot's level from a map's files: its routes, movers, items and flags.
#include "connectors/openarena/map/level.h"

#include "bot/errors.h"
#include "connectors/openarena/common/text.h"

#include <botwright/bot/connector.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUN_SPEED 320
#define JUMP_SPEED 270.0F
#define STEP_HEIGHT 18
#define AGILITY 7          // between its friction of 6 and its acceleration of 10
#define HEARING_RANGE 1330 // where the game has faded a sound to nothing

// Heights above the floor.
#define ITEM_HEIGHT 15
#define PLAYER_HEIGHT 24

// How long after a round's start each powerup first appears.
#define FIRST_POWERUP FSM_SECONDS(30)
#define LAST_POWERUP FSM_MS(60250)

#define SUSPENDED 1 ///< Among an item's `spawnflags`: it does not drop to the floor.

bot_vec oa_item_position(const struct oa_entity *item, int32_t time)
{
    bot_vec position = oa_motion_position(&item->motion, time);
    position.z += PLAYER_HEIGHT - ITEM_HEIGHT;
    return position;
}

const bot_item *oa_level_find_item(const struct oa_level *level, int32_t kind, bot_vec position,
                                   float reach)
{
    const bot_item *nearest = NULL;
    for (size_t i = 0; i < level->shown.item_count; i++) {
        if (level->item_kinds[i] == kind &&
            bot_distance(level->items[i].position, position) < reach) {
            nearest = &level->items[i];
            reach = bot_distance(nearest->position, position);
        }
    }
    return nearest;
}

/// Returns NULL if the kind is no item, or there is no room.
static bot_item *add_item(struct oa_level *level, int32_t kind, bot_vec position)
{
    size_t index = level->shown.item_count;
    if (index == OA_ENTITY_NUMBERS ||
        !oa_catalog_item(kind, level->shown.mode, &level->items[index])) {
        return NULL;
    }
    // Lower ids are those of entities. An item keeps its own, whichever entity stands for it.
    level->items[index].id = (bot_id){(uint32_t)(OA_ENTITY_NUMBERS + 1 + index), 1};
    level->items[index].position = position;
    level->item_kinds[index] = kind;
    return &level->items[level->shown.item_count++];
}

/// The baselines show what lay in the level as it began, after the server's own rules and physics.
static void add_baselines(struct oa_level *level, const struct oa_level_source *source)
{
    for (size_t i = 0; i < OA_ENTITY_NUMBERS; i++) {
        const struct oa_entity *entity = &source->baselines[i];
        if (entity->type != OA_TYPE_ITEM || entity->dropped || entity->flags & OA_ENTITY_UNDRAWN) {
            continue;
        }
        bot_vec position = oa_item_position(entity, entity->motion.time);
        if (entity->model == OA_KIND_RED_FLAG) {
            level->flag_bases[BOT_TEAM_RED] = position;
        } else if (entity->model == OA_KIND_BLUE_FLAG) {
            level->flag_bases[BOT_TEAM_BLUE] = position;
        } else {
            add_item(level, entity->model, position);
        }
    }
}

/// The item that stands straight below where the map puts one of its kind, or NULL.
static bot_item *find_placed(struct oa_level *level, int32_t kind, bot_vec origin)
{
    bot_item *highest = NULL;
    for (size_t i = 0; i < level->shown.item_count; i++) {
        bot_item *item = &level->items[i];
        bot_vec offset = bot_vec_sub(item->position, origin);
        if (level->item_kinds[i] == kind && bot_vec_length(bot_vec_flat(offset)) < 2 &&
            offset.z < PLAYER_HEIGHT && (!highest || item->position.z > highest->position.z)) {
            highest = item;
        }
    }
    return highest;
}

/// Whether the map means this entity to appear by itself in this kind of game.
static bool appears(const char *block, bot_mode mode)
{
    static const char *const words[] = {"ffa", "team", "ctf"};
    char value[OA_VALUE_SIZE];
    return oa_block_number(block, mode == BOT_MODE_DEATHMATCH ? "notfree" : "notteam") == 0 &&
           !oa_block_text(block, "targetname", value) &&
           (!oa_block_text(block, "gametype", value) || strstr(value, words[mode]));
}

static bot_vec resting_place(const struct oa_level *level, const char *block)
{
    const float longest_fall = 4096;
    bot_vec origin = oa_block_point(block, "origin");
    bot_vec below = {origin.x, origin.y, origin.z - longest_fall};
    bool suspended = (int)oa_block_number(block, "spawnflags") & SUSPENDED;
    float height = suspended ? ITEM_HEIGHT : longest_fall * oa_bsp_trace(level->bsp, origin, below);
    return (bot_vec){origin.x, origin.y, origin.z - height + PLAYER_HEIGHT};
}

/// Takes from the map what the baselines lack: powerups, which appear late, and the amounts and
/// respawn times that the map's author changed. The server keeps to whole seconds, and to its own
/// amounts of armour.
static void add_placement(struct oa_level *level, const char *block, const char *kinds_in_use)
{
    char name[OA_VALUE_SIZE];
    oa_block_text(block, "classname", name);
    int32_t kind = oa_catalog_find(name);
    bot_item usual;
    if (!oa_catalog_item(kind, level->shown.mode, &usual)) {
        return;
    }
    bot_item *item = find_placed(level, kind, oa_block_point(block, "origin"));
    bool in_use = (size_t)kind < strlen(kinds_in_use) && kinds_in_use[kind] == '1';
    if (!item && usual.kind == BOT_ITEM_POWERUP && in_use && appears(block, level->shown.mode)) {
        item = add_item(level, kind, resting_place(level, block));
    }
    float wait = oa_block_number(block, "wait"), count = oa_block_number(block, "count");
    if (item && wait != 0) {
        item->respawn = wait > 0 ? FSM_SECONDS(truncf(wait)) : 0;
    }
    if (item && count >= 1 && usual.amount && usual.kind != BOT_ITEM_ARMOUR) {
        item->amount = (int)count;
    }
}

static void add_items(struct oa_level *level, const struct oa_level_source *source)
{
    level->shown.items = level->items;
    add_baselines(level, source);
    const char *cursor = oa_bsp_entities(level->bsp);
    for (const char *block; (block = oa_next_block(&cursor));) {
        add_placement(level, block, source->kinds_in_use);
    }
}

void oa_level_set_start(struct oa_level *level, fsm_time start)
{
    for (bot_item *item = level->items; item < level->items + level->shown.item_count; item++) {
        if (item->kind == BOT_ITEM_POWERUP) {
            item->first_from = start + FIRST_POWERUP > 0 ? start + FIRST_POWERUP : 0;
            item->first_until = start + LAST_POWERUP > 0 ? start + LAST_POWERUP : 0;
        }
    }
}

static uint32_t locate(const void *user, bot_vec point)
{
    const struct oa_level *level = user;
    return level->aas ? oa_aas_locate(level->aas, point) : 0;
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    const struct oa_level *level = user;
    if (oa_bsp_is_blind_spot(level->bsp, from)) {
        return 0; // Or all that is in plain view would seem to have gone.
    }
    return fminf(oa_bsp_trace(level->bsp, from, to), oa_movers_trace(&level->movers, from, to));
}

struct oa_level *oa_level_of(const bot_level *level)
{
    return level->trace == trace ? (struct oa_level *)level->user : NULL;
}

static bot_status read_map_file(const struct oa_archives *archives, const char *map,
                                const char *extension, struct oa_file *file, bot_error *error)
{
    char name[2 * BOT_NAME_SIZE];
    snprintf(name, sizeof name, "maps/%s.%s", map, extension);
    return oa_archives_read(archives, name, file, error);
}

bot_status oa_level_read_files(const char *map, struct oa_file *walls, struct oa_file *ways,
                               bot_error *error)
{
    struct oa_archives *archives;
    *walls = *ways = (struct oa_file){0};
    bot_status status = oa_archives_open(&archives, error);
    if (status) {
        return status;
    }
    status = read_map_file(archives, map, "bsp", walls, error);
    if (status == BOT_ERROR_NOT_FOUND) {
        bot_fail(
            error, status,
            "the server plays the map \"%s\", which is not installed here; set " OA_MAPS_VARIABLE
            " to a folder that holds its .pk3 file",
            map);
    } else if (!status) {
        status = read_map_file(archives, map, "aas", ways, error);
        status = status == BOT_ERROR_NOT_FOUND ? BOT_OK : status;
    }
    oa_archives_close(archives);
    return status;
}

static bot_status load_files(struct oa_level *level, const struct oa_file *walls,
                             const struct oa_file *ways, bot_error *error)
{
    static const bot_node nowhere;
    level->shown.nodes = &nowhere;
    level->shown.node_count = 1;
    bot_status status = oa_bsp_load(walls, &level->bsp, error);
    return status || !ways->bytes ? status : oa_aas_load(ways, &level->aas, error);
}

static bot_status load_map(struct oa_level *level, bot_error *error)
{
    struct oa_file walls, ways;
    bot_status status = oa_level_read_files(level->shown.name, &walls, &ways, error);
    status = status ? status : load_files(level, &walls, &ways, error);
    if (!status && level->aas && level->aas->bsp_checksum != oa_bsp_checksum(&walls)) {
        status = bot_fail(error, BOT_ERROR_FORMAT,
                          "cannot use %s: it was made for another version of the map than %s; "
                          "make it anew with bspc, or remove the archive that does not belong",
                          ways.name, walls.name);
    }
    free(walls.bytes);
    free(ways.bytes);
    return status;
}

bot_status oa_level_attach(const struct oa_file *walls, const struct oa_file *ways, bot_level *copy,
                           bot_error *error)
{
    struct oa_level *level = calloc(1, sizeof *level);
    if (!level) {
        return out_of_memory(error);
    }
    copy->locate = locate;
    copy->trace = trace;
    copy->user = level;
    bot_status status = load_files(level, walls, ways, error);
    level->movers.bsp = level->bsp;
    // Locating looks for areas with links, and those have been fitted to the game's gravity.
    for (size_t i = 0; level->aas && i < level->aas->node_count && i < copy->node_count; i++) {
        level->aas->nodes[i].link_count = copy->nodes[i].link_count;
    }
    return status;
}

static bool is_beyond_a_jump(const bot_link *link, const void *user)
{
    const struct oa_gravity *gravity = user;
    if (link->kind != BOT_LINK_BARRIER && link->kind != BOT_LINK_GAP) {
        return false;
    }
    bot_vec way = bot_vec_sub(link->end, link->start);
    float landing_squared = JUMP_SPEED * JUMP_SPEED - 2 * gravity->now * (way.z - STEP_HEIGHT);
    return landing_squared < 0 ||
           bot_vec_length(bot_vec_flat(way)) >
               RUN_SPEED * (JUMP_SPEED + sqrtf(landing_squared)) / gravity->now;
}

/// Fits the links of the .aas file, which was made for the usual gravity, to the level's.
static bot_status show_ways(struct oa_level *level, bot_error *error)
{
    if (level->gravity.now > OA_USUAL_GRAVITY) {
        oa_aas_drop_links(level->aas, is_beyond_a_jump, &level->gravity);
    }
    bot_status status = oa_pads_link(level->aas, level->bsp, level->gravity, error);
    oa_aas_measure_links(level->aas);
    level->features |= BOT_FEATURE_ROUTES;
    level->shown.nodes = level->aas->nodes;
    level->shown.node_count = level->aas->node_count;
    level->shown.links = level->aas->links;
    level->shown.link_count = level->aas->link_count;
    return status;
}

static bot_status apply_gravity(struct oa_level *level, const struct oa_level_source *source,
                                const struct oa_gravity *gravity, bot_error *error)
{
    if (gravity) {
        level->gravity = *gravity;
    } else {
        level->gravity.now = level->gravity.at_start =
            oa_pads_gravity(level->bsp, source->baselines);
    }
    level->shown.gravity = level->gravity.now;
    return level->aas ? show_ways(level, error) : BOT_OK;
}

static bot_status add_movers(struct oa_level *level, const struct oa_level_source *source,
                             bot_error *error)
{
    bot_status status = oa_movers_load(&level->movers, level->bsp, source->baselines, error);
    level->shown.movers = level->movers.shown;
    level->shown.mover_count = level->movers.count;
    if (level->aas) {
        oa_movers_mark_links(&level->movers, level->aas->links, level->aas->link_count);
    }
    return status;
}

static bot_status read_rules(struct oa_level *level, const char *info, bot_error *error)
{
    char map[BOT_NAME_SIZE];
    oa_info_text(info, "mapname", map, sizeof map);
    bot_text_copy(level->shown.name, sizeof level->shown.name, map);
    level->features = BOT_FEATURE_BODY | BOT_FEATURE_ITEMS | BOT_FEATURE_WEAPONS |
                      BOT_FEATURE_JUMPING | BOT_FEATURE_CHAT | BOT_FEATURE_HEARING |
                      BOT_FEATURE_HOLDABLES;
    int32_t type = oa_info_number(info, "g_gametype", OA_GAME_FREE_FOR_ALL);
    if (type == OA_GAME_TEAM_DEATHMATCH) {
        level->shown.mode = BOT_MODE_TEAM_DEATHMATCH;
        level->features |= BOT_FEATURE_TEAMS;
    } else if (type == OA_GAME_CAPTURE_THE_FLAG) {
        level->shown.mode = BOT_MODE_CAPTURE_THE_FLAG;
        level->features |= BOT_FEATURE_TEAMS | BOT_FEATURE_FLAGS;
    } else if (type != OA_GAME_FREE_FOR_ALL && type != OA_GAME_DUEL) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "the server plays g_gametype %d; bots can play 0 (deathmatch), 1 (duel), "
                        "3 (team deathmatch) and 4 (capture the flag)",
                        type);
    }
    oa_catalog_weapons(level->shown.mode, level->shown.weapons);
    return BOT_OK;
}

static bool is_flag_placed(const struct oa_level *level, bot_team team)
{
    return bot_vec_length(level->flag_bases[team]) > 0;
}

/// The server will start capture the flag on any map.
static bot_status check_flags(const struct oa_level *level, bot_error *error)
{
    if (level->features & BOT_FEATURE_FLAGS &&
        !(is_flag_placed(level, BOT_TEAM_RED) && is_flag_placed(level, BOT_TEAM_BLUE))) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "the map \"%s\" has no flags to capture; one that has is oa_reptctf11",
                        level->shown.name);
    }
    return BOT_OK;
}

bot_status oa_level_load(const struct oa_level_source *source, const struct oa_gravity *gravity,
                         struct oa_level **level, bot_error *error)
{
    struct oa_level *loaded = calloc(1, sizeof *loaded);
    *level = NULL;
    if (!loaded) {
        return out_of_memory(error);
    }
    loaded->shown = (bot_level){.run_speed = RUN_SPEED,
                                .agility = AGILITY,
                                .hearing_range = HEARING_RANGE,
                                .locate = locate,
                                .trace = trace,
                                .user = loaded};
    bot_status status = read_rules(loaded, source->server_info, error);
    status = status ? status : load_map(loaded, error);
    status = status ? status : apply_gravity(loaded, source, gravity, error);
    status = status ? status : add_movers(loaded, source, error);
    if (!status) {
        add_items(loaded, source);
        status = check_flags(loaded, error);
    }
    if (status) {
        oa_level_destroy(loaded);
        return status;
    }
    *level = loaded;
    return BOT_OK;
}

void oa_level_destroy(struct oa_level *level)
{
    if (level) {
        oa_bsp_destroy(level->bsp);
        oa_aas_destroy(level->aas);
        free(level);
    }
}
