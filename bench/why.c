// How long `botwright why` takes at the end of an hour's recording, and in how much memory.
#include "os/clock.h"

#include <botwright/fsm.h>

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define BOTWRIGHT (BUILD_DIR "/botwright")
#define RECORDING (BUILD_DIR "/bench/hour.rec")
#define RUNS 5

extern char **environ;

/// Returns the seconds that it took.
static double run(const char *const *args)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    fsm_time began = clock_now();
    pid_t pid;
    int status;
    if (posix_spawn(&pid, args[0], &actions, NULL, (char *const *)args, environ) != 0 ||
        waitpid(pid, &status, 0) != pid || status != 0) {
        fprintf(stderr, "botwright %s failed\n", args[1]);
        exit(EXIT_FAILURE);
    }
    posix_spawn_file_actions_destroy(&actions);
    return fsm_time_seconds(clock_now() - began);
}

/// In a process of its own, so that the peak of memory is that of `why` alone.
static void time_why(void)
{
    double slowest = 0;
    for (int i = 0; i < RUNS; i++) {
        double seconds = run((const char *[]){BOTWRIGHT, "why", RECORDING, "--at=3599", NULL});
        slowest = seconds > slowest ? seconds : slowest;
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    double busy = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                  (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    printf("why takes %.2f s of the processor and %.1f MB; the slowest of %d, %.2f s in all\n",
           busy / RUNS, (double)usage.ru_maxrss * 1024 / 1e6, RUNS, slowest);
}

static void measure(const char *bot)
{
    run((const char *[]){BOTWRIGHT, "run", bot, "--quiet", "--seconds=3600",
                         "--opponents=fight,fight,wander", "--record", RECORDING, NULL});
    struct stat file = {0};
    stat(RECORDING, &file);
    printf("%-10s an hour in %.1f MB: ", bot, (double)file.st_size / 1e6);
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0) {
        time_why();
        exit(EXIT_SUCCESS);
    }
    int status = 1;
    waitpid(pid, &status, 0);
    unlink(RECORDING);
    if (status != 0) {
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    measure("follower");
    measure("guard");
}
