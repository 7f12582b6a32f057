// Walls and floor: where a body can go and how far one can see.
//
// Cell (0, 0) has its corner at the origin and is the bottom left of a map as it is drawn. All
// that lies outside the grid is wall.
#ifndef ARENA_GRID_H
#define ARENA_GRID_H

#include "arena/geometry.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    GRID_MAX_SIDE = 128,
    GRID_WALL = '#',
    GRID_FLOOR = '.',
    GRID_UNREACHED = UINT16_MAX,
};

struct cell {
    int x, y;
};

struct grid {
    int width, height;
    char *symbols; ///< By grid_index(). Anything but GRID_WALL can be walked on.
};

/// The steps to a cell's neighbours: four sides, then four corners.
extern const struct cell grid_steps[8];

static inline struct cell cell_add(struct cell a, struct cell b)
{
    return (struct cell){a.x + b.x, a.y + b.y};
}

static inline bool cell_equal(struct cell a, struct cell b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int grid_area(const struct grid *grid)
{
    return grid->width * grid->height;
}

static inline int grid_index(const struct grid *grid, struct cell cell)
{
    return cell.y * grid->width + cell.x;
}

static inline struct cell grid_cell(const struct grid *grid, int index)
{
    return (struct cell){index % grid->width, index / grid->width};
}

static inline bool grid_is_floor(const struct grid *grid, struct cell cell)
{
    return (unsigned)cell.x < (unsigned)grid->width && (unsigned)cell.y < (unsigned)grid->height &&
           grid->symbols[grid_index(grid, cell)] != GRID_WALL;
}

/// The cell that holds `point`; one just outside any grid, if the point is far off or not a number.
struct cell cell_at(struct vec2 point);

struct vec2 cell_centre(struct cell cell);

/// Whether one of grid_steps leads from `from` onto floor without cutting a corner.
bool grid_can_step(const struct grid *grid, struct cell from, struct cell step);

/// How far along the line, from 0 to 1, one gets before meeting a wall. Any numbers will do.
float grid_trace(const struct grid *grid, struct vec2 from, struct vec2 to);

static inline bool grid_is_clear(const struct grid *grid, struct vec2 from, struct vec2 to)
{
    return grid_trace(grid, from, to) >= 1;
}

/// Whether a body can run straight from one point to the other without scraping a wall.
bool grid_lets_body_pass(const struct grid *grid, struct vec2 from, struct vec2 to);

/// Where a body ends up that tries a tick's `stride` from `from`, sliding along the walls.
struct vec2 grid_slide(const struct grid *grid, struct vec2 from, struct vec2 stride);

/// Gives each cell its distance from `goal` in steps through sides, or GRID_UNREACHED. Both arrays
/// have grid_area() elements; `queue` is scratch.
void grid_flood(const struct grid *grid, struct cell goal, uint16_t *distances, uint16_t *queue);

/// The neighbour of `from` that is nearest the goal of a flood, or `from` if none is nearer.
struct cell grid_downhill(const struct grid *grid, const uint16_t *distances, struct cell from);

#endif
