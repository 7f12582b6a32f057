/// What every part of the bot library shares: errors, ids and teams.
#ifndef BOTWRIGHT_BOT_BASE_H
#define BOTWRIGHT_BOT_BASE_H

#include <botwright/fsm/base.h>

#define BOT_API FSM_API

/// Room for a name and for a line of chat, in bytes with the terminator. Longer text is cut.
#define BOT_NAME_SIZE 64
#define BOT_TEXT_SIZE 256

/// Stable codes for programs and tests. New ones are added at the end.
typedef enum bot_status {
    BOT_OK,
    BOT_ERROR_MEMORY,
    BOT_ERROR_ARGUMENT,    ///< A URL, option or parameter makes no sense.
    BOT_ERROR_NOT_FOUND,   ///< No such map, bot, file or program.
    BOT_ERROR_FORMAT,      ///< A file is damaged, or passes a stated limit.
    BOT_ERROR_MACHINE,     ///< The bot's state machine has faults.
    BOT_ERROR_UNSUPPORTED, ///< The game lacks something that was asked for.
    BOT_ERROR_REFUSED,     ///< Nothing listens there, or the server turned us away.
    BOT_ERROR_PROTOCOL,    ///< The server sent something malformed.
    BOT_ERROR_TIMEOUT,     ///< The server fell silent.
    BOT_ERROR_CLOSED,      ///< The server stopped, or dropped us.
    BOT_ERROR_CANCELLED,   ///< The caller asked to stop waiting.
    BOT_ERROR_SYSTEM,      ///< The operating system refused.
} bot_status;

/// Why a call failed. The caller owns it, and may pass NULL instead.
typedef struct bot_error {
    bot_status status;
    char message[FSM_MESSAGE_SIZE]; ///< One line for people: the place, the fault, the remedy.
} bot_error;

/// Fills in `error`, if there is one, and returns `status`. Control characters become spaces, so
/// that a server's words can be quoted. The arguments may include `error->message` itself.
BOT_API bot_status bot_fail(bot_error *error, bot_status status, const char *format, ...)
    FSM_PRINTF(3, 4);

/// Copies `text` into `size` bytes, cut between UTF-8 characters if it does not fit. Control
/// characters and bytes that are not UTF-8 become '?', so the copy is safe on a terminal and in
/// JSON. NULL is copied as "".
BOT_API void bot_text_copy(char *copy, size_t size, const char *text);

/// A player, an item or a projectile. Games reuse numbers, so the generation tells a newcomer from
/// the thing that had its index before. An index of zero means none.
typedef struct bot_id {
    uint32_t index;
    uint32_t generation;
} bot_id;

static inline bool bot_id_equal(bot_id a, bot_id b)
{
    return a.index == b.index && a.generation == b.generation;
}

typedef enum bot_team {
    BOT_TEAM_NONE, ///< Everyone for themselves; when joining, whichever team is smaller.
    BOT_TEAM_RED,
    BOT_TEAM_BLUE,
} bot_team;

/// "none", "red" or "blue".
BOT_API const char *bot_team_name(bot_team team);

#endif
