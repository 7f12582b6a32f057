// Tournaments on the arena: how long they take with one job and with two, and in how much memory.
#define _DEFAULT_SOURCE // NOLINT: for wait4()
#include "os/clock.h"

#include <botwright/fsm.h>

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define BOTWRIGHT (BUILD_DIR "/botwright")
#define RESULTS (BUILD_DIR "/bench/match.db")
#define REPEATS 3

extern char **environ;

struct cost {
    double seconds;
    double megabytes; ///< The peak of the runner or of any worker, whichever is greater.
};

/// The whole command, with its report.
static struct cost measure(const char *games, const char *jobs)
{
    const char *args[] = {BOTWRIGHT, "match", "guard", "follower", "--seconds=120",
                          "--quiet", "--db",  RESULTS, "--games",  games,
                          "--jobs",  jobs,    NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    unlink(RESULTS);
    fsm_time began = clock_now();
    pid_t pid;
    int status;
    struct rusage usage;
    if (posix_spawn(&pid, args[0], &actions, NULL, (char *const *)args, environ) != 0 ||
        wait4(pid, &status, 0, &usage) != pid || status != 0) {
        fputs("botwright match failed\n", stderr);
        exit(EXIT_FAILURE);
    }
    posix_spawn_file_actions_destroy(&actions);
    unlink(RESULTS);
    return (struct cost){fsm_time_seconds(clock_now() - began),
                         (double)usage.ru_maxrss * 1024 / 1e6};
}

int main(void)
{
    struct cost best[2];
    for (int i = 0; i < 2 * REPEATS; i++) {
        struct cost cost = measure("1000", i % 2 ? "2" : "1");
        best[i % 2] = i < 2 || cost.seconds < best[i % 2].seconds ? cost : best[i % 2];
    }
    printf("  1,000 duels of two minutes, the best of %d: %.2f s with one job, %.2f s with two; "
           "%.2f times as fast\n",
           REPEATS, best[0].seconds, best[1].seconds, best[0].seconds / best[1].seconds);
    struct cost many = measure("10000", "2");
    printf("  10,000 take %.1f s with two jobs, and %.1f MB where 1,000 take %.1f MB: %.2f times "
           "as much\n",
           many.seconds, many.megabytes, best[1].megabytes, many.megabytes / best[1].megabytes);
    return EXIT_SUCCESS;
}
