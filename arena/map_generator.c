// Drawing a map by lot. Turned half round it is the same, with the teams exchanged, so it is fair
// in every mode.
#include "arena/map.h"
#include "base/random.h"

#include <string.h>

enum {
    MOST_COLUMNS = 27,
    MOST_ROWS = 19,
    CELLS_PER_ATTEMPT = 6, ///< At placing a wall.
    LONGEST_WALL = 5,
};

struct drawing {
    struct rng rng;
    int columns, rows; ///< Both are odd, so that there is a middle cell. The border counts.
    char cells[MOST_ROWS][MOST_COLUMNS];
};

static void put_twice(struct drawing *drawing, int x, int y, char symbol, char opposite)
{
    drawing->cells[y][x] = symbol;
    drawing->cells[drawing->rows - 1 - y][drawing->columns - 1 - x] = opposite;
}

static bool is_border(const struct drawing *drawing, int x, int y)
{
    return x == 0 || y == 0 || x == drawing->columns - 1 || y == drawing->rows - 1;
}

/// A wall has floor all round it, but where it meets the border. So no wall closes a room off.
static void try_wall(struct drawing *drawing)
{
    int length = 2 + rng_below(&drawing->rng, LONGEST_WALL - 1);
    bool is_upright = rng_below(&drawing->rng, 2);
    int width = is_upright ? 1 : length, height = is_upright ? length : 1;
    int left = 1 + rng_below(&drawing->rng, drawing->columns - 1 - width);
    int top = 1 + rng_below(&drawing->rng, drawing->rows - 1 - height);
    for (int y = top - 1; y <= top + height; y++) {
        for (int x = left - 1; x <= left + width; x++) {
            // The middle cell is never floor, which also keeps a wall apart from its own image.
            if (!is_border(drawing, x, y) && drawing->cells[y][x] != '.') {
                return;
            }
        }
    }
    for (int i = 0; i < length; i++) {
        put_twice(drawing, left + i % width, top + i / width, '#', '#');
    }
}

/// On a free cell of the first so many columns.
static void scatter(struct drawing *drawing, int columns, char symbol, char opposite)
{
    int x, y;
    do {
        x = rng_below(&drawing->rng, columns);
        y = rng_below(&drawing->rng, drawing->rows);
    } while (drawing->cells[y][x] != '.');
    put_twice(drawing, x, y, symbol, opposite);
}

static void draw(struct drawing *drawing)
{
    drawing->columns = MOST_COLUMNS - 2 * rng_below(&drawing->rng, 4);
    drawing->rows = MOST_ROWS - 2 * rng_below(&drawing->rng, 3);
    for (int y = 0; y < drawing->rows; y++) {
        for (int x = 0; x < drawing->columns; x++) {
            drawing->cells[y][x] = is_border(drawing, x, y) ? '#' : '.';
        }
    }
    drawing->cells[drawing->rows / 2][drawing->columns / 2] = 'M';
    for (int i = 0; i < drawing->columns * drawing->rows / CELLS_PER_ATTEMPT; i++) {
        try_wall(drawing);
    }
    scatter(drawing, drawing->columns / 5, 'R', 'B');
    for (int i = 0; i < 4; i++) {
        scatter(drawing, drawing->columns / 3, 'r', 'b');
    }
    for (const char *item = "++==AL*"; *item; item++) {
        scatter(drawing, drawing->columns, *item, *item);
    }
}

struct arena_map *arena_map_generate(const char *name, uint64_t seed, struct arena_error *error)
{
    // Not the seed itself, from which the game on this map may draw too.
    struct drawing drawing = {{rng_u64(&(struct rng){seed})}};
    draw(&drawing);
    char text[MOST_ROWS * (MOST_COLUMNS + 1)], *end = text;
    for (int y = 0; y < drawing.rows; y++) {
        memcpy(end, drawing.cells[y], (size_t)drawing.columns);
        end += drawing.columns;
        *end++ = '\n';
    }
    return arena_map_parse(name, text, (size_t)(end - text), error);
}
