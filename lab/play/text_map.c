#include "lab/play/text_map.h"

#include <botwright/bot/orders.h>

#define STOREY 100.0F // floors further above or below the bot than this are another storey

const char *text_map_legend(const bot_view *view)
{
    return view->level->mode == BOT_MODE_STRATEGY
               ? "@ own  a ally  E enemy  n neutral  B building  $ resource  . sight"
               : "@ bot  . sight  x goal  P player  ? last seen  Health Armour Weapon  = ammo";
}

/// A character is about twice as tall as it is wide.
struct canvas {
    struct glyph *glyphs;
    int columns, rows;
    float left, top; ///< The world's coordinates of the corner.
    float scale;     ///< The width of a character in the world.
};

static struct glyph *glyph_at(const struct canvas *canvas, int column, int row)
{
    bool inside = column >= 0 && column < canvas->columns && row >= 0 && row < canvas->rows;
    return inside ? &canvas->glyphs[row * canvas->columns + column] : NULL;
}

static int clamped(float value, int limit)
{
    return (int)floorf(fminf(fmaxf(value, -1), (float)limit));
}

static int column_of(const struct canvas *canvas, float x)
{
    return clamped((x - canvas->left) / canvas->scale, canvas->columns);
}

static int row_of(const struct canvas *canvas, float y)
{
    return clamped((canvas->top - y) / (2 * canvas->scale), canvas->rows);
}

static void put(const struct canvas *canvas, bot_vec point, char character, enum ink ink)
{
    struct glyph *glyph = glyph_at(canvas, column_of(canvas, point.x), row_of(canvas, point.y));
    if (glyph) {
        *glyph = (struct glyph){character, ink};
    }
}

static bool is_floor(const bot_node *node)
{
    return node->has_floor && node->link_count;
}

/// Fits the level's floors in, with a character to spare all round for walls.
static void fit(struct canvas *canvas, const bot_view *view)
{
    bot_vec min = view->self.position;
    bot_vec max = min;
    for (size_t i = 1; i < view->level->node_count; i++) {
        const bot_node *node = &view->level->nodes[i];
        if (is_floor(node)) {
            min = (bot_vec){fminf(min.x, node->min.x), fminf(min.y, node->min.y)};
            max = (bot_vec){fmaxf(max.x, node->max.x), fmaxf(max.y, node->max.y)};
        }
    }
    float needed = fmaxf((max.x - min.x) / fmaxf((float)canvas->columns - 2, 1),
                         (max.y - min.y) / fmaxf(2 * (float)canvas->rows - 4, 1));
    // Levels are mostly built on a grid of 16 or 32, and look ragged at a scale that is not.
    canvas->scale = needed <= 16 ? 16 : needed <= 32 ? 32 : 8 * ceilf(needed / 8);
    canvas->left = min.x - canvas->scale;
    canvas->top = max.y + 2 * canvas->scale;
}

static void draw_floors(const struct canvas *canvas, const bot_view *view)
{
    float inset = canvas->scale / 2;
    for (size_t i = 1; i < view->level->node_count; i++) {
        const bot_node *node = &view->level->nodes[i];
        bool is_near = fabsf(node->min.z - view->self.position.z) < STOREY;
        // The characters whose middles lie in the box, and in any case the one at its centre.
        int left = column_of(canvas, fminf(node->min.x + inset, node->centre.x));
        int right = column_of(canvas, fmaxf(node->max.x - inset, node->centre.x));
        int top = row_of(canvas, fmaxf(node->max.y - 2 * inset, node->centre.y));
        int bottom = row_of(canvas, fminf(node->min.y + 2 * inset, node->centre.y));
        for (int row = top; is_floor(node) && row <= bottom; row++) {
            for (int column = left; column <= right; column++) {
                struct glyph *glyph = glyph_at(canvas, column, row);
                if (glyph && (is_near || glyph->ink == INK_NONE)) {
                    *glyph = (struct glyph){is_near ? ' ' : ':', INK_FLOOR};
                }
            }
        }
    }
}

static bool is_by_floor(const struct canvas *canvas, int column, int row)
{
    for (int i = 0; i < 9; i++) {
        const struct glyph *near = glyph_at(canvas, column + i % 3 - 1, row + i / 3 - 1);
        if (near && near->ink > INK_WALL) {
            return true;
        }
    }
    return false;
}

static void draw_walls_and_sight(const struct canvas *canvas, const bot_view *view)
{
    for (int row = 0; row < canvas->rows; row++) {
        for (int column = 0; column < canvas->columns; column++) {
            struct glyph *glyph = glyph_at(canvas, column, row);
            bot_vec middle = {canvas->left + ((float)column + 0.5F) * canvas->scale,
                              canvas->top - ((float)row + 0.5F) * 2 * canvas->scale,
                              view->self.eye.z};
            if (glyph->ink == INK_NONE && is_by_floor(canvas, column, row)) {
                *glyph = (struct glyph){'#', INK_WALL};
            } else if (glyph->ink == INK_FLOOR && bot_view_can_see(view, middle)) {
                *glyph = (struct glyph){'.', INK_SIGHT};
            }
        }
    }
}

static void draw_things(const struct canvas *canvas, const bot_agent *me)
{
    const bot_view *view = me->view;
    bot_orders orders = bot_orders_in_force(me);
    for (size_t i = 0; i < view->item_count; i++) {
        const bot_item *item = &view->items[i];
        if (item->available) {
            put(canvas, item->position, "iHAW=Q"[item->kind <= BOT_ITEM_POWERUP ? item->kind : 0],
                INK_ITEM);
        }
    }
    if (orders.going) {
        put(canvas, orders.goal, 'x', INK_GOAL);
    }
    for (size_t i = 0; i < view->flag_count; i++) {
        if (view->flags[i].located) {
            put(canvas, view->flags[i].position, 'F', INK_GOAL);
        }
    }
    for (size_t i = 0; i < view->projectile_count; i++) {
        put(canvas, view->projectiles[i].position, '*', INK_PLAYER);
    }
    for (size_t i = 0; i < view->player_count; i++) {
        put(canvas, view->players[i].position, view->players[i].visible ? 'P' : '?', INK_PLAYER);
    }
    put(canvas, view->self.position, view->self.alive ? '@' : '%', INK_SELF);
}

static void fit_ground(struct canvas *canvas, const bot_level *level)
{
    bot_vec size = bot_vec_sub(level->max, level->min);
    float needed = fmaxf(size.x / fmaxf((float)canvas->columns - 2, 1),
                         size.y / fmaxf(2 * (float)canvas->rows - 4, 1));
    canvas->scale = needed > 0 ? needed : 1;
    canvas->left = level->min.x - canvas->scale;
    canvas->top = level->max.y + 2 * canvas->scale;
}

static void draw_ground(const struct canvas *canvas, const bot_level *level)
{
    int last_row = row_of(canvas, level->min.y + canvas->scale);
    int last_column = column_of(canvas, level->max.x - canvas->scale / 2);
    for (int row = 1; row <= last_row && row < canvas->rows; row++) {
        for (int column = 1; column <= last_column && column < canvas->columns; column++) {
            *glyph_at(canvas, column, row) = (struct glyph){' ', INK_FLOOR};
        }
    }
}

static void draw_units(const struct canvas *canvas, const bot_view *view)
{
    static const struct glyph sides[] = {
        [BOT_SIDE_NEUTRAL] = {'n', INK_ITEM},
        [BOT_SIDE_OWN] = {'@', INK_SELF},
        [BOT_SIDE_ALLY] = {'a', INK_GOAL},
        [BOT_SIDE_ENEMY] = {'E', INK_PLAYER},
    };
    for (size_t i = 0; i < view->unit_count; i++) {
        const bot_unit *unit = &view->units[i];
        struct glyph glyph = sides[unit->side <= BOT_SIDE_ENEMY ? unit->side : BOT_SIDE_NEUTRAL];
        if (unit->kind != BOT_UNIT_MOBILE) {
            glyph.character = unit->kind == BOT_UNIT_RESOURCE ? '$' : 'B';
        }
        if (unit->kind != BOT_UNIT_OTHER && !unit->holder.index) {
            put(canvas, unit->position, glyph.character, glyph.ink);
        }
    }
}

void text_map_draw(const bot_agent *me, struct glyph *glyphs, int columns, int rows)
{
    struct canvas canvas = {glyphs, columns, rows};
    for (int i = 0; i < columns * rows; i++) {
        glyphs[i] = (struct glyph){' ', INK_NONE};
    }
    if (me->view->level->mode == BOT_MODE_STRATEGY) {
        fit_ground(&canvas, me->view->level);
        draw_ground(&canvas, me->view->level);
        draw_walls_and_sight(&canvas, me->view);
        draw_units(&canvas, me->view);
    } else {
        fit(&canvas, me->view);
        draw_floors(&canvas, me->view);
        draw_walls_and_sight(&canvas, me->view);
        draw_things(&canvas, me);
    }
}
