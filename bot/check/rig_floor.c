// The floor is cut into cells along the edges of its obstacles, so that each cell is wholly free or
// wholly taken. Near the origin it is then also cut at even steps, which gives routes a choice of
// links.
#include "bot/check/rig_floor.h"

#include "bot/player_size.h"

#include <stdlib.h>
#include <string.h>

#define EDGE 1e6F   // of the world
#define CELL 128.0F // the even step,
#define CELLS 8     // of which there are so many each way from the origin
#define NICHE 8.0F  // half the width of the cells that lie squarely behind a narrow wall
#define INSET 0.25F // of a link's ends from the border that it crosses; no cell is under 1 wide

// Lines

/// Narrows the stretch of a line that lies within a box, by one axis.
static void clip(float from, float to, float min, float max, float *enter, float *leave)
{
    if (from == to) {
        *leave = from < min || from > max ? -1 : *leave;
        return;
    }
    float at_min = (min - from) / (to - from);
    float at_max = (max - from) / (to - from);
    *enter = fmaxf(*enter, fminf(at_min, at_max));
    *leave = fminf(*leave, fmaxf(at_min, at_max));
}

static float reach_before(const struct obstacle *wall, bot_vec from, bot_vec to)
{
    float enter = 0, leave = 1;
    clip(from.x, to.x, wall->min.x, wall->max.x, &enter, &leave);
    clip(from.y, to.y, wall->min.y, wall->max.y, &enter, &leave);
    clip(from.z, to.z, wall->min.z, wall->max.z, &enter, &leave);
    return wall->kind == OBSTACLE_WALL && enter <= leave ? enter : 1;
}

const struct obstacle *floor_wall_between(const struct floor *floor, bot_vec from, bot_vec to)
{
    const struct obstacle *first = NULL;
    float least = 1;
    for (size_t i = 0; i < floor->obstacle_count; i++) {
        float reach = reach_before(&floor->obstacles[i], from, to);
        first = reach < least ? &floor->obstacles[i] : first;
        least = fminf(least, reach);
    }
    return first;
}

static bool lies_over(bot_vec point, const struct obstacle *obstacle, float margin)
{
    return point.x > obstacle->min.x - margin && point.x < obstacle->max.x + margin &&
           point.y > obstacle->min.y - margin && point.y < obstacle->max.y + margin;
}

/// The ground is solid only where things fall.
static float reach_above_ground(const struct floor *floor, bot_vec from, bot_vec to)
{
    if (floor->level->gravity <= 0 || from.z < BODY_FLOOR || to.z >= BODY_FLOOR) {
        return 1;
    }
    float reach = (from.z - BODY_FLOOR) / (from.z - to.z);
    bot_vec point = advanced(from, bot_vec_sub(to, from), reach);
    for (size_t i = 0; i < floor->obstacle_count; i++) {
        if (floor->obstacles[i].kind == OBSTACLE_PIT && lies_over(point, &floor->obstacles[i], 0)) {
            return 1;
        }
    }
    return reach;
}

static float trace(const void *user, bot_vec from, bot_vec to)
{
    const struct obstacle *wall = floor_wall_between(user, from, to);
    return fminf(wall ? reach_before(wall, from, to) : 1, reach_above_ground(user, from, to));
}

// Cells

/// A wall that lies above or below the bot's position is in nobody's way.
static bool takes_floor(const struct obstacle *obstacle)
{
    return obstacle->kind != OBSTACLE_WALL || (obstacle->min.z <= 0 && obstacle->max.z >= 0);
}

/// The cell that holds `value`, or else the one at that end.
static size_t cell_at(const struct cuts *cuts, float value)
{
    size_t cell = 0;
    while (cell + 2 < cuts->count && cuts->at[cell + 1] <= value) {
        cell++;
    }
    return cell;
}

static void cut(struct cuts *cuts, float at)
{
    size_t next = cell_at(cuts, at) + 1;
    if (at >= cuts->at[next - 1] + 1 && at <= cuts->at[next] - 1) {
        memmove(cuts->at + next + 1, cuts->at + next, (cuts->count++ - next) * sizeof at);
        cuts->at[next] = at;
    }
}

static void cut_around(struct cuts *cuts, float min, float max)
{
    cut(cuts, min - BODY_RADIUS);
    cut(cuts, max + BODY_RADIUS);
    if (max - min > 2 * BODY_RADIUS && max - min < CELL) {
        cut(cuts, (min + max) / 2 - NICHE);
        cut(cuts, (min + max) / 2 + NICHE);
    }
}

static void cut_floor(struct floor *floor)
{
    floor->x = floor->y = (struct cuts){{-EDGE, EDGE}, 2};
    for (size_t i = 0; i < floor->obstacle_count; i++) {
        const struct obstacle *obstacle = &floor->obstacles[i];
        if (takes_floor(obstacle)) {
            cut_around(&floor->x, obstacle->min.x, obstacle->max.x);
            cut_around(&floor->y, obstacle->min.y, obstacle->max.y);
        }
    }
    bool is_one_cell = !floor->obstacle_count && !floor->has_links;
    for (int i = -CELLS - 1; !is_one_cell && i <= CELLS; i++) {
        cut(&floor->x, ((float)i + 0.5F) * CELL);
        cut(&floor->y, ((float)i + 0.5F) * CELL);
    }
}

/// That of a cell with one end at the edge of the world lies at its other end.
static float middle(float min, float max)
{
    return min == -max    ? 0
           : min == -EDGE ? max - CELL / 2
           : max == EDGE  ? min + CELL / 2
                          : (min + max) / 2;
}

static bot_node make_cell(const struct floor *floor, size_t column, size_t row)
{
    bot_node cell = {.min = {floor->x.at[column], floor->y.at[row]},
                     .max = {floor->x.at[column + 1], floor->y.at[row + 1]},
                     .has_floor = true};
    cell.centre = (bot_vec){middle(cell.min.x, cell.max.x), middle(cell.min.y, cell.max.y)};
    bool has_wall = false;
    for (size_t i = 0; i < floor->obstacle_count; i++) {
        const struct obstacle *obstacle = &floor->obstacles[i];
        if (takes_floor(obstacle) && lies_over(cell.centre, obstacle, BODY_RADIUS)) {
            has_wall |= obstacle->kind == OBSTACLE_WALL;
            cell.has_floor &= obstacle->kind == OBSTACLE_LAVA;
            cell.harmful = !has_wall;
        }
    }
    return cell;
}

static bool is_walled(const bot_node *cell)
{
    return !cell->has_floor && !cell->harmful;
}

/// Off the floor, where a step from 0 to the left or down also leads, it is the dummy.
static const bot_node *cell_of(const struct floor *floor, size_t column, size_t row)
{
    size_t columns = floor->x.count - 1, rows = floor->y.count - 1;
    return &floor->nodes[column < columns && row < rows ? 1 + row * columns + column : 0];
}

static float distance_to_cell(bot_vec point, const bot_node *cell, bot_vec *nearest)
{
    *nearest = (bot_vec){fmaxf(cell->min.x, fminf(cell->max.x, point.x)),
                         fmaxf(cell->min.y, fminf(cell->max.y, point.y)), point.z};
    return bot_distance(point, *nearest);
}

/// A point close beside a wall counts as in the nearest free cell on its own side.
static uint32_t locate(const void *user, bot_vec point)
{
    const struct floor *floor = user;
    const bot_node *best = cell_of(floor, cell_at(&floor->x, point.x), cell_at(&floor->y, point.y));
    if (floor_wall_between(floor, point, point)) {
        return 0;
    }
    float least = is_walled(best) ? INFINITY : 0;
    for (size_t i = 1; least > 0 && i < floor->level->node_count; i++) {
        bot_vec nearest;
        const bot_node *cell = &floor->nodes[i];
        float distance = is_walled(cell) ? INFINITY : distance_to_cell(point, cell, &nearest);
        if (distance < least && !floor_wall_between(floor, point, nearest)) {
            least = distance;
            best = cell;
        }
    }
    return (uint32_t)(best - floor->nodes);
}

// Links

/// Across the whole of the border between two cells, or through their one common corner.
static bot_link make_link(const struct floor *floor, const bot_node *from, const bot_node *to,
                          bot_vec way)
{
    bot_vec gate;
    distance_to_cell(to->centre, from, &gate);
    bot_link link = {(uint32_t)(to - floor->nodes), BOT_LINK_WALK, advanced(gate, way, -INSET),
                     advanced(gate, way, INSET)};
    link.seconds = bot_distance(link.start, link.end) / floor->level->run_speed;
    if (way.x == 0 || way.y == 0) {
        bot_vec left = {-way.y, way.x, 0};
        float to_min = bot_vec_dot(bot_vec_sub(from->min, gate), left);
        float to_max = bot_vec_dot(bot_vec_sub(from->max, gate), left);
        link.left = fmaxf(to_min, to_max);
        link.right = -fminf(to_min, to_max);
    }
    return link;
}

static bool is_free(const bot_node *cell)
{
    return cell->has_floor && !cell->harmful;
}

static void link_cell(struct floor *floor, bot_node *cell, size_t column, size_t row)
{
    size_t *count = &floor->level->link_count;
    cell->first_link = (uint32_t)*count;
    for (int i = 0; i < 9 && !is_walled(cell); i++) {
        int across = i % 3 - 1, up = i / 3 - 1;
        size_t to_column = column + (size_t)across, to_row = row + (size_t)up;
        const bot_node *to = cell_of(floor, to_column, to_row);
        bool cuts_a_corner =
            across && up &&
            !(is_free(cell_of(floor, to_column, row)) && is_free(cell_of(floor, column, to_row)));
        if (to != cell && !is_walled(to) && !cuts_a_corner) {
            floor->links[(*count)++] =
                make_link(floor, cell, to, (bot_vec){(float)across, (float)up, 0});
            cell->link_count++;
        }
    }
}

void floor_update(struct floor *floor)
{
    if (floor->nodes && floor->laid_count == floor->obstacle_count) {
        return;
    }
    floor->laid_count = floor->obstacle_count;
    cut_floor(floor);
    size_t columns = floor->x.count - 1, cells = columns * (floor->y.count - 1);
    // The new graph is made first, since it is by its address that the bot knows it to be new.
    bot_node *nodes = calloc(cells + 1, sizeof *nodes);
    bot_link *links = calloc(8 * cells, sizeof *links);
    ck_assert(nodes && links);
    floor_close(floor);
    floor->level->nodes = floor->nodes = nodes;
    floor->level->links = floor->links = links;
    floor->level->node_count = cells + 1;
    floor->level->link_count = 0;
    for (size_t i = 0; i < cells; i++) {
        nodes[i + 1] = make_cell(floor, i % columns, i / columns);
    }
    for (size_t i = 0; i < cells; i++) {
        link_cell(floor, &nodes[i + 1], i % columns, i / columns);
    }
}

void floor_open(struct floor *floor, bot_level *level)
{
    floor->level = level;
    level->locate = locate;
    level->trace = trace;
    level->user = floor;
}

void floor_close(struct floor *floor)
{
    free(floor->nodes);
    free(floor->links);
}
