// What a kind of game does behind <botwright/game.h>, whose contracts hold for these functions.
#ifndef CONNECTORS_VENUE_H
#define CONNECTORS_VENUE_H

#include <botwright/game.h>

/// Options come with their defaults filled in, and seats are in range.
struct venue {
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
typedef bot_status venue_open(const char *place, const bot_join_options *options,
                              struct venue *venue, bot_error *error);

venue_open arena_venue_open;
venue_open openarena_venue_open;
venue_open zeroad_venue_open;

typedef bot_status file_visitor(const char *path, void *user, bot_error *error);
typedef bot_status venue_list_files(const char *place, file_visitor *visit, void *user,
                                    bot_error *error);

venue_list_files arena_venue_list_files;
venue_list_files openarena_venue_list_files;

#endif
