// What confinement costs: duels on one core with and without it, and a whole class on two.
#define _GNU_SOURCE // NOLINT: for sched_setaffinity()
#include "bench/require.h"
#include "os/clock.h"
#include "os/subprocess.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define RESULTS (BUILD_DIR "/bench/confine.db")
#define GAME_SECONDS 120
#define CLASS_SIZE 30
#define REPEATS 3

/// Seconds for the whole command, with its report. `args` has room for four more.
static double time_match(const char **args, bool is_confined)
{
    size_t count = 0;
    while (args[count]) {
        count++;
    }
    args[count] = "--db";
    args[count + 1] = RESULTS;
    args[count + 2] = is_confined ? "--confine" : NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    unlink(RESULTS);
    int64_t began = clock_now();
    pid_t pid;
    int status;
    require(posix_spawn(&pid, args[0], &actions, NULL, (char *const *)args, environ) == 0 &&
                waitpid(pid, &status, 0) == pid && status == 0,
            "botwright match");
    posix_spawn_file_actions_destroy(&actions);
    args[count] = NULL;
    unlink(RESULTS);
    return (double)(clock_now() - began) / 1e6;
}

static void compare_duels(const char *server, int games)
{
    char count[16];
    snprintf(count, sizeof count, "%d", games);
    const char *args[16] = {(BUILD_DIR "/botwright"),
                            "match",
                            "hunter",
                            "duelist",
                            "--quiet",
                            "--server",
                            server,
                            "--games",
                            count};
    double seconds[2] = {0};
    for (int i = 0; i < 2 * REPEATS; i++) {
        seconds[i % 2] += time_match(args, i % 2) / REPEATS / games;
    }
    printf("  %s, on one core: a duel takes %.0f ms, and confined %.0f ms: %.2f times as long, at "
           "%.0f times real time\n",
           server, 1000 * seconds[0], 1000 * seconds[1], seconds[1] / seconds[0],
           GAME_SECONDS / seconds[1]);
}

/// The entries are the examples' folders, compiled as a student's would be, in turn.
static void play_class(void)
{
    static const char *const folders[] = {"00-follower", "01-guard", "04-hunter", "07-duelist"};
    static char entries[CLASS_SIZE][64];
    const char *args[CLASS_SIZE + 16] = {(BUILD_DIR "/botwright"), "match", "--quiet", "--games=10",
                                         "--jobs=2"};
    for (int i = 0; i < CLASS_SIZE; i++) {
        snprintf(entries[i], sizeof entries[i], "examples/%s:limit.turn=%d", folders[i % 4],
                 700 + i);
        args[5 + i] = entries[i];
    }
    printf("  A confined round robin of %d entrants, %d games with two jobs: %.0f s\n", CLASS_SIZE,
           CLASS_SIZE * (CLASS_SIZE - 1) / 2 * 10, time_match(args, true));
}

int main(void)
{
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    require(!sched_getaffinity(0, sizeof all, &all) && !sched_setaffinity(0, sizeof one, &one),
            "choosing a core");
    compare_duels("arena:yard", 40);
    if (program_find("openarena-server", (char[PATH_MAX]){0})) {
        compare_duels("openarena:aggressor", 6);
    } else {
        puts("  OpenArena is not installed, so it is left out");
    }
    fflush(stdout);
    sched_setaffinity(0, sizeof all, &all);
    play_class();
    return EXIT_SUCCESS;
}
