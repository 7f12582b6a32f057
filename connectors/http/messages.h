// The messages of the protocol in docs/http.md, written and read.
//
// A writer returns JSON text for the caller to free, or NULL if memory is short. A reader fails
// with BOT_ERROR_PROTOCOL, and its `error` must not be NULL.
#ifndef CONNECTORS_HTTP_MESSAGES_H
#define CONNECTORS_HTTP_MESSAGES_H

#include "bot/wire/decode.h"
#include "connectors/arena/network_session.h"

#define HTTP_GAME_PATH "/v1/game"
#define HTTP_SEATS_PATH "/v1/seats"

enum {
    HTTP_MAX_WAIT_MS = 10000, ///< For a tick, in one request.
};

enum http_code {
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_WAITING = 202,
    HTTP_NO_CONTENT = 204,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_SERVER_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

struct join_message {
    char name[BOT_NAME_SIZE];
    bot_team team;
};

char *message_write_join(const char *name, bot_team team);
bot_status message_read_join(const json_t *json, struct join_message *join, bot_error *error);

char *message_write_game(const struct arena_level *level, const bot_server_options *limits,
                         const struct session_status *status);

char *message_write_welcome(const struct arena_level *level, const bot_server_options *limits,
                            const char *token);
bot_status message_read_token(const json_t *welcome, char token[SESSION_TOKEN_SIZE],
                              bot_error *error);

/// Builds `level`, which starts as all zeros. Release it even if this fails.
bot_status message_read_level(const json_t *welcome, struct arena_level *level, bot_error *error);

/// Fills in the limits among the options, which stay as they are if the server tells of none.
bot_status message_read_limits(const json_t *welcome, bot_server_options *limits, bot_error *error);

struct command_message {
    bot_command command; ///< Its `say` points into this struct.
    char say[BOT_TEXT_SIZE];
};

char *message_write_command(const bot_command *command);
bot_status message_read_command(const json_t *json, struct command_message *message,
                                bot_error *error);

/// What an observation that was read points to.
struct observation_lists {
    struct arena_lists lists;
    bot_event events[SEAT_MAX_EVENTS];
};

enum event_choice {
    EVENTS_BASIC, ///< Up to BOT_EVENT_CHAT.
    EVENTS_ALL,
};

char *message_write_observation(const bot_observation *observation, int64_t events_lost,
                                enum event_choice choice);
bot_status message_read_observation(const json_t *json, const struct arena_level *level,
                                    struct observation_lists *room, bot_observation *observation,
                                    bot_error *error);

#endif
