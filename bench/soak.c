// Whether memory stays flat through a long game: the hunter among opponents, recorded.
//
//     build/bench/soak [arena|openarena]
//
// The first interval is for buffers to reach their sizes. The figures at its end are the baseline.
#include "bench/require.h"
#include "lab/play/loader.h"
#include "lab/play/tally.h"

#include <botwright/connectors.h>

#include <malloc.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#define RECORDING BUILD_DIR "/bench/soak-%s.rec"

enum {
    INTERVALS = 12,
    // A leak of one smallest block a game second would pass this within two hours.
    MOST_HEAP_GROWTH_KB = 128,
    MOST_RESIDENT_GROWTH_KB = 1024,
};

static const struct soak {
    const char *name, *url;
    int hours;
    bot_game_options game;
} soaks[] = {
    {"arena", "arena:warren", 24, {.opponents = "fight,fight,wander"}},
    {"openarena", "openarena:aggressor", 2, {.opponents = "Sarge:3,Grism:3"}},
};

static bot_error error;

/// In kB.
struct memory {
    long resident, heap;
};

static struct memory memory_in_use(void)
{
    char pages[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    require(file && fgets(pages, sizeof pages, file) && strchr(pages, ' '), "no /proc/self/statm");
    fclose(file);
    struct mallinfo2 heap = mallinfo2();
    return (struct memory){strtol(strchr(pages, ' '), NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024),
                           (long)((heap.uordblks + heap.hblkhd) / 1024)};
}

/// Prints a row for each interval, and returns the most by which memory passed the baseline.
static struct memory play(bot_client *client, const bot_connector *seat, struct tally *tally,
                          fsm_time length)
{
    struct memory baseline = {0}, growth = {0};
    printf("  %10s %12s %9s %8s %6s %7s\n", "game hours", "resident kB", "heap kB", "pickups",
           "kills", "deaths");
    for (int i = 1; i <= INTERVALS; i++) {
        struct tally before = *tally;
        while (tally->view->time < length * i / INTERVALS) {
            REQUIRE_OK(bot_client_tick(client, seat, &error));
            require(!bot_client_is_done(client), "the game ended early");
            tally_count(tally);
        }
        struct memory now = memory_in_use();
        baseline = i == 1 ? now : baseline;
        growth.resident = MAX(growth.resident, now.resident - baseline.resident);
        growth.heap = MAX(growth.heap, now.heap - baseline.heap);
        printf("  %10.2f %12ld %9ld %8ld %6ld %7ld\n", fsm_time_seconds(tally->view->time) / 3600,
               now.resident, now.heap, tally->pickups - before.pickups, tally->kills - before.kills,
               tally->deaths - before.deaths);
        require(tally->pickups > before.pickups && tally->kills > before.kills,
                "the bot has stopped playing");
    }
    return growth;
}

static void read_back(const char *path, long ticks_played, fsm_time end)
{
    bot_recording *recording;
    long ticks = 0;
    fsm_time time = 0;
    REQUIRE_OK(bot_recording_open(path, &recording, &error));
    for (bot_line line; bot_recording_next(recording, &line);) {
        ticks += line.kind == BOT_LINE_TICK;
        time = MAX(time, line.time);
    }
    REQUIRE_OK(bot_recording_flaw(recording, &error));
    bot_recording_close(recording);
    require(ticks == ticks_played && time == end, "the recording is not whole");
    printf("  the recording has all %ld ticks\n", ticks);
}

static bool stays_flat(const struct soak *soak, const bot_def *bot)
{
    char path[sizeof RECORDING + BOT_NAME_SIZE];
    snprintf(path, sizeof path, RECORDING, soak->name);
    bot_client_options options = {0};
    bot_client *client;
    bot_connector seat;
    struct tally tally = {0};
    REQUIRE_OK(bot_recorder_open(&(bot_recorder_options){path}, &options.recorder, &error));
    REQUIRE_OK(bot_client_create(bot, &options, &client, &error));
    require(tally_begin(&tally, client), "out of memory");
    REQUIRE_OK(bot_connect(soak->url, &(bot_join_options){.game = soak->game}, &seat, &error));

    printf("%s against %s\n", soak->url, soak->game.opponents);
    struct memory growth = play(client, &seat, &tally, FSM_SECONDS(3600) * soak->hours);
    bool is_flat = growth.resident <= MOST_RESIDENT_GROWTH_KB && growth.heap <= MOST_HEAP_GROWTH_KB;
    printf("  grew by %ld kB resident (at most %d) and %ld kB of heap (at most %d): %s\n",
           growth.resident, MOST_RESIDENT_GROWTH_KB, growth.heap, MOST_HEAP_GROWTH_KB,
           is_flat ? "flat" : "NOT FLAT");

    fsm_time end = tally.view->time;
    bot_client_destroy(client);
    seat.close(seat.user);
    REQUIRE_OK(bot_recorder_close(options.recorder, &error));
    read_back(path, tally.ticks, end);
    remove(path);
    tally_free(&tally);
    return is_flat;
}

/// In a process of its own, so that no game grows unseen into what another has freed.
static bool soak_apart(const struct soak *soak)
{
    pid_t child = fork();
    if (child == 0) {
        struct loaded_bot hunter;
        REQUIRE_OK(loader_open(BUILD_DIR, "hunter", &hunter, &error));
        exit(stays_flat(soak, hunter.def) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int count, char **args)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool is_known = false, is_flat = true;
    for (const struct soak *soak = soaks; soak < soaks + sizeof soaks / sizeof *soaks; soak++) {
        if (count == 1 || strcmp(args[1], soak->name) == 0) {
            is_known = true;
            is_flat &= soak_apart(soak);
        }
    }
    require(is_known, "name arena or openarena, or neither for both");
    return is_flat ? EXIT_SUCCESS : EXIT_FAILURE;
}
