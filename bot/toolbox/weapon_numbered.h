// A level's weapon by a number that came from a game or from a bot, and may be anything.
#ifndef BOT_TOOLBOX_WEAPON_NUMBERED_H
#define BOT_TOOLBOX_WEAPON_NUMBERED_H

#include <botwright/bot/level.h>

/// The empty slot 0 for a number that is out of range.
static inline const bot_weapon *weapon_numbered(const bot_level *level, int number)
{
    return &level->weapons[number > 0 && number < BOT_WEAPON_SLOTS ? number : 0];
}

#endif
