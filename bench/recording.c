// What recording ten minutes of a follower on the arena costs, and how fast it is read back.
#include "bench/require.h"
#include "lab/play/loader.h"

#include <botwright/bot/client.h>
#include <botwright/connectors.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define PATH BUILD_DIR "/bench/game.rec"
#define TRIES 5
#define MOST_MEGABYTES 5
#define MOST_MICROSECONDS 100

static bot_error error;

static double seconds_since(clock_t began)
{
    return (double)(clock() - began) / CLOCKS_PER_SEC;
}

static double time_game(const bot_def *bot, const char *url, bool is_recorded)
{
    bot_join_options join = {
        .game = {.opponents = "fight,fight,wander", .time_limit = FSM_SECONDS(600)}};
    bot_client_options options = {0};
    bot_client *client;
    bot_connector seat;
    clock_t began = clock();
    if (is_recorded) {
        REQUIRE_OK(bot_recorder_open(&(bot_recorder_options){PATH}, &options.recorder, &error));
    }
    REQUIRE_OK(bot_client_create(bot, &options, &client, &error));
    REQUIRE_OK(bot_connect(url, &join, &seat, &error));
    REQUIRE_OK(bot_client_play(client, &seat, 0, &error));
    bot_client_destroy(client);
    seat.close(seat.user);
    REQUIRE_OK(bot_recorder_close(options.recorder, &error));
    return seconds_since(began);
}

struct reading {
    double ticks, bytes, seconds;
};

static struct reading read_back(void)
{
    struct reading reading = {0};
    bot_recording *recording;
    clock_t began = clock();
    REQUIRE_OK(bot_recording_open(PATH, &recording, &error));
    for (bot_line line; bot_recording_next(recording, &line);) {
        reading.ticks += line.kind == BOT_LINE_TICK;
        reading.bytes += (double)line.size;
    }
    REQUIRE_OK(bot_recording_flaw(recording, &error));
    bot_recording_close(recording);
    reading.seconds = seconds_since(began);
    return reading;
}

/// Prints a row, and returns whether it is within the bounds.
static bool measure(const bot_def *bot, const char *url)
{
    double plain = INFINITY;
    double recorded = INFINITY;
    struct reading best = {.seconds = INFINITY};
    for (int i = 0; i < TRIES; i++) {
        plain = fmin(plain, time_game(bot, url, false));
        recorded = fmin(recorded, time_game(bot, url, true));
        struct reading reading = read_back();
        best = reading.seconds < best.seconds ? reading : best;
    }
    struct stat file;
    double megabytes = stat(PATH, &file) == 0 ? (double)file.st_size / 1e6 : INFINITY;
    double microseconds = 1e6 * (recorded - plain) / best.ticks;
    printf("  %-14s %8.2f %10.0f %12.0f\n", url, megabytes, microseconds,
           best.bytes / 1e6 / best.seconds);
    return megabytes < MOST_MEGABYTES && microseconds < MOST_MICROSECONDS;
}

int main(void)
{
    struct loaded_bot follower;
    REQUIRE_OK(loader_open(BUILD_DIR, "follower", &follower, &error));
    printf("  600 s of a follower among three opponents; the best of %d:\n", TRIES);
    printf("  %-14s %8s %10s %12s\n", "game", "MB", "us a tick", "MB/s read");
    bool is_within = measure(follower.def, "arena:yard");
    is_within &= measure(follower.def, "arena:warren");
    is_within &= measure(follower.def, "arena:forts");
    printf("  under %d MB and %d us a tick: %s\n", MOST_MEGABYTES, MOST_MICROSECONDS,
           is_within ? "yes" : "NO");
    remove(PATH);
    loader_close(&follower);
    return EXIT_SUCCESS;
}
