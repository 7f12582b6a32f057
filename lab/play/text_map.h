// The level from above as a grid of characters, showing what the bot knows and no more.
#ifndef LAB_PLAY_TEXT_MAP_H
#define LAB_PLAY_TEXT_MAP_H

#include <botwright/bot/agent.h>

enum ink {
    INK_NONE,
    INK_WALL,
    INK_FLOOR,
    INK_SIGHT,
    INK_ITEM,
    INK_GOAL,
    INK_PLAYER,
    INK_SELF,
};

struct glyph {
    char character;
    enum ink ink;
};

/// What the characters mean, in at most 80 columns.
const char *text_map_legend(const bot_view *view);

/// Fills `columns` by `rows` glyphs, row by row, with the whole level and +y at the top.
void text_map_draw(const bot_agent *me, struct glyph *glyphs, int columns, int rows);

#endif
