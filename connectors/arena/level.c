// Describing an arena map as a bot_level: its graph, items and weapons.
#include "connectors/arena/level.h"

#include "bot/errors.h"

#include <stdlib.h>

enum {
    LOCATE_REACH = 2, ///< In cells: how far from a point in a wall a node is looked for.
};

static uint32_t node_at(const struct arena_level *level, struct cell cell)
{
    const struct grid *grid = &level->map->grid;
    return grid_is_floor(grid, cell) ? level->cell_nodes[grid_index(grid, cell)] : 0;
}

static uint32_t nearest_node(const struct arena_level *level, struct vec2 point)
{
    uint32_t nearest = 0;
    float least = LOCATE_REACH * ARENA_CELL_SIZE;
    for (int y = -LOCATE_REACH; y <= LOCATE_REACH; y++) {
        for (int x = -LOCATE_REACH; x <= LOCATE_REACH; x++) {
            struct cell cell = cell_add(cell_at(point), (struct cell){x, y});
            float distance = vec2_distance(point, cell_centre(cell));
            if (distance <= least && node_at(level, cell)) {
                nearest = node_at(level, cell);
                least = distance;
            }
        }
    }
    return nearest;
}

static uint32_t locate(const void *user, bot_vec point)
{
    uint32_t node = node_at(user, cell_at(arena_flatten(point)));
    return node ? node : nearest_node(user, arena_flatten(point));
}

/// The walls have no top, and the floor lies at zero.
static float trace(const void *user, bot_vec from, bot_vec to)
{
    const struct arena_level *level = user;
    float to_wall = grid_trace(&level->map->grid, arena_flatten(from), arena_flatten(to));
    float to_floor = from.z < 0 ? 0 : to.z < 0 ? from.z / (from.z - to.z) : 1;
    return to_floor < to_wall ? to_floor : to_wall;
}

struct arena_level *arena_level_of(const bot_level *level)
{
    return level->trace == trace ? (struct arena_level *)level->user : NULL;
}

static void describe_weapons(bot_level *level)
{
    for (int number = ARENA_RIFLE; number < ARENA_WEAPON_COUNT; number++) {
        const struct arena_weapon_rule *rule = &arena_weapon_rules[number];
        level->weapons[number] = (bot_weapon){
            .kind = rule->speed > 0 ? BOT_WEAPON_PROJECTILE : BOT_WEAPON_HITSCAN,
            .damage = rule->damage,
            .refire = rule->refire_ticks * ARENA_TICK_TIME,
            .range = rule->range,
            .spread = rule->spread,
            .speed = rule->speed,
            .splash_radius = rule->splash_radius,
        };
        bot_text_copy(level->weapons[number].name, BOT_NAME_SIZE, rule->name);
    }
}

static void describe_items(struct arena_level *level)
{
    static const bot_item_kind kinds[] = {
        [ARENA_GIVES_HEALTH] = BOT_ITEM_HEALTH,
        [ARENA_GIVES_ARMOUR] = BOT_ITEM_ARMOUR,
        [ARENA_GIVES_WEAPON] = BOT_ITEM_WEAPON,
        [ARENA_GIVES_AMMO] = BOT_ITEM_AMMO,
    };
    for (int i = 0; i < level->map->item_count; i++) {
        const struct arena_item *item = &level->map->items[i];
        level->items[i] = (bot_item){
            .id = {(uint32_t)(ARENA_FIRST_ITEM_ID + i), 1},
            .kind = kinds[item->rule->gift],
            .position = arena_lift(item->position),
            .amount = item->rule->amount,
            .limit = item->rule->limit,
            .weapon = (int)item->rule->weapon,
            .respawn = item->rule->respawn_ticks * ARENA_TICK_TIME,
        };
        bot_text_copy(level->items[i].name, BOT_NAME_SIZE, item->rule->name);
    }
    level->level.items = level->items;
    level->level.item_count = (size_t)level->map->item_count;
}

/// How far from a cell's centre a body can get on one side.
static float room(const struct grid *grid, struct cell cell, int x, int y)
{
    bool open = grid_is_floor(grid, cell_add(cell, (struct cell){x, y}));
    return ARENA_CELL_SIZE / 2.0F - (open ? 0.0F : ARENA_BODY_RADIUS);
}

static void describe_cell(struct arena_level *level, struct cell cell)
{
    const struct grid *grid = &level->map->grid;
    bot_vec centre = arena_lift(cell_centre(cell));
    bot_node *node = &level->nodes[node_at(level, cell)];
    *node = (bot_node){
        .centre = centre,
        .min = {centre.x - room(grid, cell, -1, 0), centre.y - room(grid, cell, 0, -1), centre.z},
        .max = {centre.x + room(grid, cell, 1, 0), centre.y + room(grid, cell, 0, 1), centre.z},
        .first_link = (uint32_t)level->level.link_count,
        .has_floor = true,
    };
    for (int i = 0; i < 8; i++) {
        if (grid_can_step(grid, cell, grid_steps[i])) {
            struct cell next = cell_add(cell, grid_steps[i]);
            bot_vec end = arena_lift(cell_centre(next));
            level->links[level->level.link_count++] = (bot_link){
                .to = node_at(level, next),
                .kind = BOT_LINK_WALK,
                .start = centre,
                .end = end,
                .seconds = bot_distance(centre, end) / ARENA_RUN_SPEED,
            };
            node->link_count++;
        }
    }
}

static bool build_graph(struct arena_level *level)
{
    const struct grid *grid = &level->map->grid;
    uint32_t count = 1;
    for (int i = 0; i < grid_area(grid); i++) {
        level->cell_nodes[i] = grid->symbols[i] == GRID_WALL ? 0 : count++;
    }
    level->level.node_count = count;
    level->level.nodes = level->nodes = calloc(count, sizeof *level->nodes);
    level->level.links = level->links = malloc(8 * sizeof *level->links * count);
    if (!level->nodes || !level->links) {
        return false;
    }
    for (int i = 0; i < grid_area(grid); i++) {
        if (level->cell_nodes[i]) {
            describe_cell(level, grid_cell(grid, i));
        }
    }
    return true;
}

static unsigned features_of(const struct arena_map *map, bot_mode mode)
{
    return BOT_FEATURE_BODY | BOT_FEATURE_ROUTES | BOT_FEATURE_WEAPONS | BOT_FEATURE_CHAT |
           BOT_FEATURE_HEARING | (map->item_count ? BOT_FEATURE_ITEMS : 0U) |
           (mode != BOT_MODE_DEATHMATCH ? BOT_FEATURE_TEAMS : 0U) |
           (mode == BOT_MODE_CAPTURE_THE_FLAG ? BOT_FEATURE_FLAGS : 0U);
}

bot_status arena_level_build(struct arena_level *level, struct arena_map *map, bot_mode mode,
                             bot_error *error)
{
    *level = (struct arena_level){
        .level = {.mode = mode,
                  .run_speed = ARENA_RUN_SPEED,
                  .locate = locate,
                  .trace = trace,
                  .user = level,
                  .shot_lag = ARENA_TICK_TIME,
                  .hearing_range = ARENA_HEARING_RANGE},
        .features = features_of(map, mode),
        .map = map,
        .items = calloc((size_t)map->item_count + 1, sizeof *level->items),
        .cell_nodes = calloc((size_t)grid_area(&map->grid), sizeof *level->cell_nodes),
    };
    if (!level->items || !level->cell_nodes || !build_graph(level)) {
        return out_of_memory(error);
    }
    bot_text_copy(level->level.name, sizeof level->level.name, map->name);
    describe_weapons(&level->level);
    describe_items(level);
    return BOT_OK;
}

void arena_level_release(struct arena_level *level)
{
    arena_map_destroy(level->map);
    free(level->items);
    free(level->nodes);
    free(level->links);
    free(level->cell_nodes);
}
