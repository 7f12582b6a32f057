// How much faster than real time two followers play the embedded arena, on one core.
#include "bench/require.h"
#include "lab/play/loader.h"

#include <botwright/bot/client.h>
#include <botwright/game.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define GAMES 50
#define GAME_SECONDS 120

static bot_error error;

static void play(const bot_def *bot, const char *map, const char *opponents, uint64_t seed)
{
    char url[BOT_NAME_SIZE];
    snprintf(url, sizeof url, "arena:%s", map);
    bot_game_options game = {
        .seed = seed,
        .opponents = opponents,
        .time_limit = FSM_SECONDS(GAME_SECONDS),
    };
    bot_game *arena;
    bot_client *clients[2];
    bot_connector seats[2];
    REQUIRE_OK(bot_game_open(url, &(bot_join_options){.game = game}, &arena, &error));
    for (unsigned i = 0; i < 2; i++) {
        REQUIRE_OK(bot_client_create(bot, &(bot_client_options){.seed = 2 * seed + i}, &clients[i],
                                     &error));
        REQUIRE_OK(bot_game_join(arena, NULL, &seats[i], &error));
    }
    REQUIRE_OK(bot_game_begin(arena, &error));
    while (!bot_client_is_done(clients[0])) {
        REQUIRE_OK(bot_client_tick(clients[0], &seats[0], &error));
        REQUIRE_OK(bot_client_tick(clients[1], &seats[1], &error));
    }
    for (unsigned i = 0; i < 2; i++) {
        bot_client_destroy(clients[i]);
        seats[i].close(seats[i].user);
    }
    bot_game_close(arena);
}

int main(void)
{
    struct loaded_bot follower;
    REQUIRE_OK(loader_open(BUILD_DIR, "follower", &follower, &error));
    printf("  %d games of %d s with two followers, set-up included; times real time:\n", GAMES,
           GAME_SECONDS);
    printf("  %-8s %12s %14s\n", "map", "alone", "with a fighter");
    for (const char *const *map = (const char *const[]){"yard", "warren", "forts", NULL}; *map;
         map++) {
        printf("  %-8s", *map);
        for (int crowded = 0; crowded < 2; crowded++) {
            clock_t began = clock();
            for (uint64_t seed = 0; seed < GAMES; seed++) {
                play(follower.def, *map, crowded ? "fight" : "none", seed);
            }
            double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
            printf(" %*.0f", crowded ? 14 : 12, GAMES * GAME_SECONDS / seconds);
        }
        putchar('\n');
    }
    loader_close(&follower);
    return EXIT_SUCCESS;
}
