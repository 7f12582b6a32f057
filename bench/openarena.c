// The follower alone on OpenArena's maps, beside the game's own bot alone on the same map.
//
//     build/bench/openarena [MAP...]
//
// Pickups and deaths are counted in the servers' logs. Each map is played by a process of its own,
// so that its peak memory is that of one bot.
#include "connectors/openarena/server.h"
#include "lab/live/loader.h"

#include <botwright/bot/client.h>
#include <botwright/bot/orders.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MINUTES 3
#define SPEED 20

// The last has the largest .bsp file, and the one before it the largest .aas file.
static const char *const usual_maps[] = {
    "aggressor",    "q3dm6ish", "am_galmevish", "dm4ish",         "oa_dm1",
    "oa_dm3",       "oa_dm5",   "oa_shouse",    "wrackdm17",      "kaos2",
    "sleekgrinder", "oasago2",  "islanddm",     "ctf_compromise", NULL,
};

struct log {
    char path[32];
    int pickups, deaths;
    double minutes;
};

static void log_open(struct log *log)
{
    *log = (struct log){.path = "/tmp/botwright-bench.XXXXXX"};
    close(mkstemp(log->path));
}

/// Counts what the log holds, and removes it. Its lines begin with the time, as in "  2:41 ".
static void log_close(struct log *log)
{
    FILE *file = fopen(log->path, "r");
    for (char line[2048]; file && fgets(line, sizeof line, file);) {
        log->pickups += strstr(line, " Item: ") != NULL;
        log->deaths += strstr(line, " Kill: ") != NULL;
        char *colon;
        double minutes = strtod(line, &colon);
        if (*colon == ':') {
            log->minutes = fmax(log->minutes, minutes + strtod(colon + 1, NULL) / 60);
        }
    }
    if (file) {
        fclose(file);
    }
    remove(log->path);
}

static void count_stuck(const bot_log_line *line, void *count)
{
    *(int *)count += strstr(line->text, bot_nav_name(BOT_NAV_STUCK)) != NULL;
}

static bot_status play(const bot_def *bot, const char *map, const char *log_path, int *stuck,
                       bot_error *error)
{
    char url[128];
    snprintf(url, sizeof url, "openarena:%s", map);
    bot_join_options join = {.game = {.speed = SPEED, .log_path = log_path}};
    bot_client_options options = {.log_level = BOT_LOG_DEBUG, .log = count_stuck, .user = stuck};
    bot_connector connector;
    bot_status status = bot_connect(url, &join, &connector, error);
    if (status) {
        return status;
    }
    bot_client *client;
    status = bot_client_create(bot, &options, &client, error);
    status =
        status ? status : bot_client_play(client, &connector, FSM_SECONDS(60 * MINUTES), error);
    bot_client_destroy(client);
    connector.close(connector.user);
    return status;
}

static bool measure(const bot_def *bot, const char *map)
{
    struct log ours, theirs;
    log_open(&ours);
    log_open(&theirs);
    bot_join_options native = {
        .game = {.opponents = "Sarge:5", .speed = SPEED, .log_path = theirs.path}};
    struct oa_server *server;
    bot_error error;
    int stuck = 0;
    bool played = !oa_server_start(map, &native, &server, &error) &&
                  !play(bot, map, ours.path, &stuck, &error);
    oa_server_stop(server);
    log_close(&ours);
    log_close(&theirs);
    if (!played) {
        fprintf(stderr, "%s: %s\n", map, error.message);
        return false;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double rate = (double)ours.pickups / MINUTES, native_rate = theirs.pickups / theirs.minutes;
    printf("%-16s %9.1f %9.1f %6.2f %7d %6d %8.1f\n", map, rate, native_rate, rate / native_rate,
           ours.deaths, stuck, (double)usage.ru_maxrss / 1024);
    return true;
}

static bool measure_apart(const bot_def *bot, const char *map)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        exit(measure(bot, map) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/// Says why not, if the game is absent.
static bool is_installed(void)
{
    struct oa_server *server;
    bot_error error;
    bot_status status = oa_server_start("", &(bot_join_options){0}, &server, &error);
    oa_server_stop(server);
    if (status == BOT_ERROR_NOT_FOUND) {
        printf("Skipped. %s\n", error.message);
    }
    return status != BOT_ERROR_NOT_FOUND;
}

int main(int count, char **args)
{
    if (!is_installed()) {
        return EXIT_SUCCESS;
    }
    struct loaded_bot follower;
    bot_error error;
    if (loader_open(BUILD_DIR, "follower", &follower, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("Pickups a game minute, over %d minutes at %d times real speed\n", MINUTES, SPEED);
    printf("%-16s %9s %9s %6s %7s %6s %8s\n", "map", "follower", "Sarge:5", "ratio", "deaths",
           "stuck", "peak MB");
    bool fine = true;
    for (const char *const *map = count > 1 ? (const char *const *)args + 1 : usual_maps; *map;
         map++) {
        fine &= measure_apart(follower.def, *map);
    }
    loader_close(&follower);
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
