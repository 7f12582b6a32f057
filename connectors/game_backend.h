// What a kind of game does behind <botwright/game.h>, whose contracts hold for these functions.
#ifndef CONNECTORS_GAME_BACKEND_H
#define CONNECTORS_GAME_BACKEND_H

#include <botwright/game.h>

/// Options come with their defaults filled in, and seats are in range.
struct game_backend {
    bool is_lockstep;
    bot_status (*join)(void *user, size_t seat, const bot_join_options *options,
                       bot_connector *connector, bot_error *error);
    bot_status (*add_opponent)(void *user, size_t seat, const char *opponent, bot_team team,
                               bot_error *error);
    bot_status (*begin)(void *user, bot_error *error);
    bot_status (*standing)(void *user, size_t seat, bot_standing *standing, bot_error *error);
    void (*close)(void *user);
    void *user;
};

/// Starts a game. `place` is the URL without its scheme. A failure leaves nothing behind.
typedef bot_status game_opener(const char *place, const bot_join_options *options,
                               struct game_backend *backend, bot_error *error);

game_opener arena_game_open;
game_opener openarena_game_open;
game_opener zeroad_game_open;

typedef bot_status file_visitor(const char *path, void *user, bot_error *error);
typedef bot_status file_lister(const char *place, file_visitor *visit, void *user,
                               bot_error *error);

file_lister arena_list_files;
file_lister openarena_list_files;

#endif
