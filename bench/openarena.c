// The follower alone on OpenArena's maps, beside the game's own bot alone on the same map.
//
//     build/bench/openarena [MAP...]
//
// Pickups and deaths are counted in the servers' logs. Each map is played by a process of its own,
// so that its peak memory is that of one bot.
#include "bench/natives.h"
#include "bench/ratio.h"
#include "lab/play/loader.h"

#include <botwright/bot/client.h>
#include <botwright/bot/orders.h>

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MINUTES 3
#define GAMES 10
#define LOG BUILD_DIR "/bench/openarena.log"

// The last has the largest .bsp file, and the one before it the largest .aas file.
static const char *const usual_maps[] = {
    "aggressor",    "q3dm6ish", "am_galmevish", "dm4ish",         "oa_dm1",
    "oa_dm3",       "oa_dm5",   "oa_shouse",    "wrackdm17",      "kaos2",
    "sleekgrinder", "oasago2",  "islanddm",     "ctf_compromise", NULL,
};

static int count_in_log(const char *word)
{
    FILE *file = fopen(LOG, "r");
    int count = 0;
    for (char line[2048]; file && fgets(line, sizeof line, file);) {
        count += strstr(line, word) != NULL;
    }
    if (file) {
        fclose(file);
    }
    return count;
}

static void count_stuck(const bot_log_line *line, void *count)
{
    *(int *)count += strstr(line->text, bot_nav_name(BOT_NAV_STUCK)) != NULL;
}

static bot_status play(const bot_def *bot, const char *map, bot_game_options game, int *stuck,
                       bot_error *error)
{
    char url[128];
    snprintf(url, sizeof url, "openarena:%s", map);
    bot_client_options options = {game.seed, .log_level = BOT_LOG_DEBUG, .log = count_stuck,
                                  .user = stuck};
    bot_connector connector;
    bot_status status = bot_connect(url, &(bot_join_options){.game = game}, &connector, error);
    if (status) {
        return status;
    }
    bot_client *client;
    status = bot_client_create(bot, &options, &client, error);
    status = status ? status : bot_client_play(client, &connector, 0, error);
    bot_client_destroy(client);
    connector.close(connector.user);
    return status;
}

static bool measure(const bot_def *bot, const char *map)
{
    double ours[GAMES], theirs[GAMES], minutes[GAMES];
    int deaths = 0, stuck = 0;
    for (int i = 0; i < GAMES; i++) {
        bot_game_options game = {
            .seed = (uint64_t)i, .time_limit = FSM_SECONDS(60 * MINUTES), .log_path = LOG};
        bot_error error;
        bot_status status = natives_play(map, 1, game, &error);
        theirs[i] = count_in_log(" Item: ");
        if (status || play(bot, map, game, &stuck, &error)) {
            fprintf(stderr, "%s: %s\n", map, error.message);
            return false;
        }
        ours[i] = count_in_log(" Item: ");
        deaths += count_in_log(" Kill: ");
        minutes[i] = MINUTES;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    struct estimate ratio = ratio_of_sums(ours, theirs, GAMES);
    printf("%-16s %9.1f %9.1f %6.2f %6.2f to %4.2f %7d %6d %8.1f\n", map,
           ratio_of_sums(ours, minutes, GAMES).value, ratio_of_sums(theirs, minutes, GAMES).value,
           ratio.value, ratio.low, ratio.high, deaths, stuck, (double)usage.ru_maxrss / 1024);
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

int main(int count, char **args)
{
    if (!natives_are_installed()) {
        return EXIT_SUCCESS;
    }
    struct loaded_bot follower;
    bot_error error;
    if (loader_open(BUILD_DIR, "follower", &follower, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("Pickups a game minute, over %d games of %d minutes\n", GAMES, MINUTES);
    printf("%-16s %9s %9s %6s %14s %7s %6s %8s\n", "map", "follower", "Sarge:5", "ratio",
           "95% interval", "deaths", "stuck", "peak MB");
    bool fine = true;
    for (const char *const *map = count > 1 ? (const char *const *)args + 1 : usual_maps; *map;
         map++) {
        fine &= measure_apart(follower.def, *map);
    }
    loader_close(&follower);
    remove(LOG);
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
