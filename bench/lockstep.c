// What a duel on OpenArena takes as `botwright match` plays it, beside what the server alone takes
// for two of its own bots. Both include starting the server and loading the map.
//
// For the server alone only its own computing counts: its processor time outside the kernel. On a
// clock that ran freely it could not take less.
#include "bench/natives.h"
#include "bench/require.h"
#include "os/clock.h"

#include <stdlib.h>
#include <sys/resource.h>

#define GAMES 20
#define SECONDS 120
#define ROUNDS 3
#define RESULTS BUILD_DIR "/bench/lockstep.db"

static double childrens_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)usage.ru_utime.tv_sec + (double)usage.ru_utime.tv_usec / 1e6;
}

static double time_server_alone(void)
{
    double began = childrens_seconds();
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        bot_error error;
        bot_game_options game = {.seed = seed, .time_limit = FSM_SECONDS(SECONDS)};
        REQUIRE_OK(natives_play(OA_DEFAULT_MAP, 2, game, &error));
    }
    return (childrens_seconds() - began) / GAMES;
}

static double time_match(void)
{
    char command[256];
    snprintf(command, sizeof command,
             BUILD_DIR "/botwright match hunter --opponents Sarge:5 --server openarena: --jobs 1 "
                       "--games %d --seconds %d --quiet --db " RESULTS " >/dev/null",
             GAMES, SECONDS);
    remove(RESULTS);
    fsm_time began = clock_now();
    require(system(command) == 0, "botwright match");
    remove(RESULTS);
    return fsm_time_seconds(clock_now() - began) / GAMES;
}

int main(void)
{
    if (!natives_are_installed()) {
        return EXIT_SUCCESS;
    }
    double alone = 0, duel = 0;
    for (int round = 0; round < ROUNDS; round++) { // In turn, since a host's speed drifts.
        alone += time_server_alone() / ROUNDS;
        duel += time_match() / ROUNDS;
    }
    printf("  A duel of %d s against Sarge takes %.3f s with one job: %.0f times real time.\n"
           "  The server alone takes %.3f s for two Sarges. The ratio is %.2f.\n",
           SECONDS, duel, SECONDS / duel, alone, duel / alone);
    return EXIT_SUCCESS;
}
