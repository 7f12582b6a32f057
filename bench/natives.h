// OpenArena's own players by themselves, as the measure for our bots and for our speed.
#ifndef BENCH_NATIVES_H
#define BENCH_NATIVES_H

#include "connectors/openarena/server/server.h"

/// Has `count` Sarges of skill 5 play for the game's time limit, with no client connected.
static inline bot_status natives_play(const char *map, int count, bot_game_options game,
                                      bot_error *error)
{
    bot_join_options options = {.timeout = FSM_SECONDS(20), .game = game};
    struct oa_archives *archives;
    struct oa_server *server = NULL;
    bot_status status = oa_archives_open(&archives, error);
    status = status ? status : oa_server_start(archives, &options, &server, error);
    oa_archives_close(archives);
    if (status) {
        return status;
    }
    struct oa_lockstep *lockstep = oa_server_lockstep(server);
    oa_setup_rules(lockstep, &game);
    oa_setup_map(lockstep, map);
    status = oa_server_run_commands(server, error);
    status = status ? status : oa_server_commit_log(server, error);
    for (int i = 0; i < count; i++) {
        oa_setup_add_opponent(lockstep, &(struct oa_opponent){"Sarge", 5}, BOT_TEAM_NONE);
    }
    while (!status && oa_lockstep_clock(lockstep) < game.time_limit) {
        status = oa_lockstep_step(lockstep, 0, error);
    }
    oa_server_stop(server);
    return status;
}

/// Says why not, if the game is absent.
static inline bool natives_are_installed(void)
{
    bot_error error;
    bool is_absent =
        natives_play(OA_DEFAULT_MAP, 0, (bot_game_options){0}, &error) == BOT_ERROR_NOT_FOUND;
    if (is_absent) {
        printf("Skipped. %s\n", error.message);
    }
    return !is_absent;
}

#endif
