// Errors, safe text and the names of enumerations.
#include "base/array.h"
#include "base/c_locale.h"
#include "base/utf8.h"

#include <botwright/bot/orders.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_control(const unsigned char *character)
{
    return character[0] < 0x20 || character[0] == 0x7f ||
           (character[0] == 0xc2 && character[1] < 0xa0);
}

static void copy_text(char *copy, size_t size, const char *text, char for_controls)
{
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)text; at && *at;) {
        size_t length = utf8_decode((const char *)at, NULL);
        bool kept = length && !is_control(at);
        if (used + (kept ? length : 1) >= size) {
            break;
        }
        if (kept) {
            memmove(copy + used, at, length);
            used += length;
        } else {
            copy[used++] = (char)(length ? for_controls : '?');
        }
        at += length ? length : 1;
    }
    if (size) {
        copy[used] = '\0';
    }
}

void bot_text_copy(char *copy, size_t size, const char *text)
{
    copy_text(copy, size, text, '?');
}

bot_status bot_fail(bot_error *error, bot_status status, const char *format, ...)
{
    if (error) {
        char text[2 * sizeof error->message];
        va_list args;
        va_start(args, format);
        c_vsnprintf(text, sizeof text, format, args);
        va_end(args);
        error->status = status;
        copy_text(error->message, sizeof error->message, text, ' ');
    }
    return status;
}

const char *bot_team_name(bot_team team)
{
    static const char *const names[] = {"none", "red", "blue"};
    return NAME_OF(names, team);
}

const char *bot_side_name(bot_side side)
{
    static const char *const names[] = {"neutral", "own", "ally", "enemy"};
    return NAME_OF(names, side);
}

const char *bot_result_name(bot_result result)
{
    static const char *const names[] = {"unfinished", "won", "lost", "draw"};
    return NAME_OF(names, result);
}

const char *bot_event_name(bot_event_kind kind)
{
    static const char *const names[] = {
        "spawned", "damaged",      "picked_up", "killed",        "died",
        "chat",    "unit_damaged", "unit_died", "unit_promoted", "order_dropped",
        "message", "other_died",   "hit",       "bumped"};
    return NAME_OF(names, kind);
}

const char *bot_nav_name(bot_nav nav)
{
    static const char *const names[] = {"idle", "moving", "arrived", "failed", "stuck"};
    return NAME_OF(names, nav);
}

const char *bot_log_level_name(bot_log_level level)
{
    static const char *const names[] = {"debug", "info", "warning", "error"};
    return NAME_OF(names, level - BOT_LOG_DEBUG);
}

const char *bot_powerup_name(bot_powerup powerup)
{
    static const char *const names[] = {"damage",       "protection",   "speed",
                                        "invisibility", "regeneration", "flight"};
    return NAME_OF(names, powerup);
}

const char *bot_sound_name(bot_sound_kind kind)
{
    static const char *const names[] = {"other", "shot",   "step",      "jump",
                                        "pain",  "pickup", "item_back", "arrival"};
    return NAME_OF(names, kind);
}

const char *bot_gait_name(bot_gait gait)
{
    static const char *const names[] = {"run", "walk", "crouch"};
    return NAME_OF(names, gait);
}

const char *bot_order_name(bot_order_kind kind)
{
    static const char *const names[] = {"move", "face", "fire", "weapon", "gait"};
    return NAME_OF(names, kind);
}
