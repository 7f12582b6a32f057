// Whether OpenArena in lockstep is still the same game: the hunter's share of the kills against
// Sarge there, and on servers that keep real time. It takes as long as one real game.
#include "bench/ratio.h"
#include "bench/require.h"
#include "lab/play/loader.h"
#include "tests/support/openarena.h"

#include <botwright/bot/client.h>
#include <botwright/connectors.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MAP "aggressor"
#define MINUTES 15
#define REAL_GAMES 24 // at once
#define LOCKSTEP_GAMES 48

struct game {
    const bot_def *bot;
    uint64_t seed;
    double kills, all_kills;
    long ticks, missed_ticks;
    char log[64];
    pthread_t thread;
};

static void count_kills(struct game *game)
{
    FILE *log = fopen(game->log, "r");
    for (char line[2048]; log && fgets(line, sizeof line, log);) {
        bool is_ours = strstr(line, ": Ada killed Sarge");
        game->kills += is_ours;
        game->all_kills += is_ours || strstr(line, ": Sarge killed Ada");
    }
    if (log) {
        fclose(log);
    }
    remove(game->log);
}

static void play(struct game *game, const char *url, bot_game_options rules)
{
    bot_error error;
    bot_client *client;
    bot_connector connector;
    // The limits of a fair player, which leave both sides a good share.
    bot_client_options options = {game->seed, .turn_rate = 360, .reaction = FSM_MS(200),
                                  .aim_error = 5};
    bot_join_options join = {"Ada", .timeout = FSM_SECONDS(30), .game = rules};
    REQUIRE_OK(bot_client_create(game->bot, &options, &client, &error));
    REQUIRE_OK(bot_connect(url, &join, &connector, &error));
    const bot_view *view = bot_client_agent(client)->view;
    for (; view->time < FSM_SECONDS(60 * MINUTES); game->ticks++) {
        REQUIRE_OK(bot_client_tick(client, &connector, &error));
        game->missed_ticks += view->missed_ticks;
    }
    bot_client_destroy(client);
    connector.close(connector.user);
    count_kills(game);
}

static void *play_in_real_time(void *user)
{
    struct game *game = user;
    struct public_server server;
    bot_error error;
    struct public_server_plan plan = {"map " MAP "; addbot Sarge 5", 1, .log_path = game->log};
    REQUIRE_OK(public_server_start(&server, plan, &error));
    play(game, server.url, (bot_game_options){0});
    public_server_stop(&server);
    return NULL;
}

static void report(const char *title, const struct game *games, int count)
{
    double kills[LOCKSTEP_GAMES], all_kills[LOCKSTEP_GAMES], total = 0;
    long ticks = 0, missed = 0;
    for (int i = 0; i < count; i++) {
        kills[i] = games[i].kills;
        total += all_kills[i] = games[i].all_kills;
        ticks += games[i].ticks;
        missed += games[i].missed_ticks;
    }
    struct estimate share = ratio_of_sums(kills, all_kills, count);
    printf("%-10s %d games, %.0f kills, %.2f a minute; the hunter's share %.1f%% (%.1f to %.1f); "
           "%ld of %ld ticks missed\n",
           title, count, total, total / count / MINUTES, 100 * share.value, 100 * share.low,
           100 * share.high, missed, ticks + missed);
}

int main(void)
{
    static struct game games[REAL_GAMES + LOCKSTEP_GAMES];
    struct loaded_bot hunter;
    bot_error error;
    REQUIRE_OK(loader_open(BUILD_DIR, "hunter", &hunter, &error));
    for (int i = 0; i < REAL_GAMES + LOCKSTEP_GAMES; i++) {
        games[i] = (struct game){hunter.def, (uint64_t)i};
        snprintf(games[i].log, sizeof games[i].log, BUILD_DIR "/bench/real-time-%d.log", i);
    }
    for (struct game *game = games; game < games + REAL_GAMES; game++) {
        if (pthread_create(&game->thread, NULL, play_in_real_time, game) != 0) {
            return EXIT_FAILURE;
        }
    }
    for (struct game *game = games; game < games + REAL_GAMES; game++) {
        pthread_join(game->thread, NULL);
    }
    report("Real time", games, REAL_GAMES);
    for (struct game *game = games + REAL_GAMES; game < games + REAL_GAMES + LOCKSTEP_GAMES;
         game++) {
        play(game, "openarena:" MAP,
             (bot_game_options){.seed = game->seed, .opponents = "Sarge:5", .log_path = game->log});
    }
    report("Lockstep", games + REAL_GAMES, LOCKSTEP_GAMES);
    loader_close(&hunter);
    return EXIT_SUCCESS;
}
