// Tracing lines, sliding bodies and finding ways on the grid of walls.
#include "arena/grid.h"

#include "arena/constants.h"

#include <string.h>

const struct cell grid_steps[8] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                   {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static int cell_along(float length)
{
    if (length >= GRID_MAX_SIDE * ARENA_CELL_SIZE) {
        return GRID_MAX_SIDE;
    }
    return length >= 0 ? (int)length / ARENA_CELL_SIZE : -1;
}

struct cell cell_at(struct vec2 point)
{
    return (struct cell){cell_along(point.x), cell_along(point.y)};
}

struct vec2 cell_centre(struct cell cell)
{
    return vec2_scale((struct vec2){(float)cell.x + 0.5F, (float)cell.y + 0.5F}, ARENA_CELL_SIZE);
}

bool grid_can_step(const struct grid *grid, struct cell from, struct cell step)
{
    struct cell to = cell_add(from, step);
    return grid_is_floor(grid, to) && grid_is_floor(grid, (struct cell){to.x, from.y}) &&
           grid_is_floor(grid, (struct cell){from.x, to.y});
}

/// A line's way through the columns of cells, or through the rows.
struct axis {
    double from, length; ///< Of the line.
    int heading;         ///< 1 or -1.
    int edge;            ///< At which it leaves the present cell.
    double share;        ///< How far it has got by then.
};

static struct axis axis_from(int cell, double from, double to)
{
    int edge = (cell + (to > from)) * ARENA_CELL_SIZE;
    return (struct axis){from, to - from, to > from ? 1 : -1, edge,
                         to == from ? INFINITY : (edge - from) / (to - from)};
}

/// Moves on to the next cell, and returns how far the line had got as it entered.
static double cross_edge(struct axis *axis, int *cell)
{
    double share = axis->share;
    *cell += axis->heading;
    axis->edge += axis->heading * ARENA_CELL_SIZE;
    axis->share = (axis->edge - axis->from) / axis->length;
    return share;
}

float grid_trace(const struct grid *grid, struct vec2 from, struct vec2 to)
{
    struct cell cell = cell_at(from);
    if (!grid_is_floor(grid, cell) || !isfinite(to.x) || !isfinite(to.y)) {
        return 0;
    }
    struct axis x = axis_from(cell.x, from.x, to.x), y = axis_from(cell.y, from.y, to.y);
    while (x.share < 1 || y.share < 1) {
        double share;
        if (x.share < y.share) {
            share = cross_edge(&x, &cell.x);
        } else if (y.share < x.share) {
            share = cross_edge(&y, &cell.y);
        } else if (grid_can_step(grid, cell, (struct cell){x.heading, y.heading})) {
            // A line exactly through a corner steps both ways, and a wall on either side stops it.
            cross_edge(&x, &cell.x);
            share = cross_edge(&y, &cell.y);
        } else {
            return (float)x.share;
        }
        if (!grid_is_floor(grid, cell)) {
            return (float)share;
        }
    }
    return 1;
}

bool grid_lets_body_pass(const struct grid *grid, struct vec2 from, struct vec2 to)
{
    struct vec2 way = vec2_towards(from, to);
    struct vec2 aside = vec2_scale((struct vec2){-way.y, way.x}, ARENA_BODY_RADIUS - 1);
    for (int side = -1; side <= 1; side++) {
        if (!grid_is_clear(grid, vec2_advance(from, aside, (float)side),
                           vec2_advance(to, aside, (float)side))) {
            return false;
        }
    }
    return true;
}

/// Moves a body whose centre is on floor out of the walls. It is less than half a cell wide, so
/// only the three cells around the nearest corner can touch it.
static struct vec2 push_out(const struct grid *grid, struct vec2 body)
{
    struct cell cell = cell_at(body);
    struct vec2 centre = cell_centre(cell);
    struct cell side = {body.x > centre.x ? 1 : -1, body.y > centre.y ? 1 : -1};
    struct vec2 outward = {(float)side.x, (float)side.y};
    struct vec2 corner = vec2_advance(centre, outward, ARENA_CELL_SIZE / 2.0F);
    struct vec2 limit = vec2_advance(corner, outward, -ARENA_BODY_RADIUS);
    bool wall_x = !grid_is_floor(grid, (struct cell){cell.x + side.x, cell.y});
    bool wall_y = !grid_is_floor(grid, (struct cell){cell.x, cell.y + side.y});

    if (wall_x && (body.x - limit.x) * outward.x > 0) {
        body.x = limit.x;
    }
    if (wall_y && (body.y - limit.y) * outward.y > 0) {
        body.y = limit.y;
    }
    if (!wall_x && !wall_y && !grid_is_floor(grid, cell_add(cell, side)) &&
        vec2_distance(body, corner) < ARENA_BODY_RADIUS) {
        body = vec2_advance(corner, vec2_towards(corner, body), ARENA_BODY_RADIUS);
    }
    return body;
}

struct vec2 grid_slide(const struct grid *grid, struct vec2 from, struct vec2 stride)
{
    _Static_assert(ARENA_RUN_SPEED / ARENA_TICKS_PER_SECOND / 2 < ARENA_BODY_RADIUS,
                   "half a stride must not carry a body's centre into a wall");
    struct vec2 halfway = push_out(grid, vec2_advance(from, stride, 0.5F));
    return push_out(grid, vec2_advance(halfway, stride, 0.5F));
}

void grid_flood(const struct grid *grid, struct cell goal, uint16_t *distances, uint16_t *queue)
{
    memset(distances, 0xff, (size_t)grid_area(grid) * sizeof *distances);
    queue[0] = (uint16_t)grid_index(grid, goal);
    distances[queue[0]] = 0;
    for (int head = 0, tail = 1; head < tail; head++) {
        struct cell cell = grid_cell(grid, queue[head]);
        for (int side = 0; side < 4; side++) {
            struct cell next = cell_add(cell, grid_steps[side]);
            int index = grid_index(grid, next);
            if (grid_is_floor(grid, next) && distances[index] == GRID_UNREACHED) {
                distances[index] = (uint16_t)(distances[queue[head]] + 1);
                queue[tail++] = (uint16_t)index;
            }
        }
    }
}

struct cell grid_downhill(const struct grid *grid, const uint16_t *distances, struct cell from)
{
    struct cell best = from;
    for (int i = 0; i < 8; i++) {
        struct cell next = cell_add(from, grid_steps[i]);
        if (grid_can_step(grid, from, grid_steps[i]) &&
            distances[grid_index(grid, next)] < distances[grid_index(grid, best)]) {
            best = next;
        }
    }
    return best;
}
