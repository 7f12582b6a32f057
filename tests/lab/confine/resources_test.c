// How much time, memory and output a confined entry gets.
#include "tests/lab/confine/entries.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

FSM_TEST(thinking_has_a_limit_for_each_tick)
{
    // clang-format off
    const char *entry = write_entry("slow.c", (struct entry){.first = CODE(
        if (knob == 2) signal(SIGXCPU, SIG_IGN);
        if (knob == 3) sigprocmask(SIG_BLOCK, &(sigset_t){{-1}}, NULL);
        if (knob == 4) (void)!read(3, &(char){0}, 1);
        spin(knob ? 2 : 0.01);)});
    // clang-format on
    CONFINED("--patience=0.1", variant(entry, "brisk", 0), variant(entry, "spins", 1),
             variant(entry, "ignores", 2), variant(entry, "masks", 3), variant(entry, "waits", 4));
    expect_games(10, "ignores|hang|it hung\nmasks|hang|it hung\n"
                     "spins|hang|it hung, in only.run\nwaits|hang|it hung, in only.run\n");
}

FSM_TEST(and_one_for_the_game_which_covers_loading)
{
    CONFINED("--budget=0.2", "--seconds=5", "guard",
             write_entry("steady.c", (struct entry){.tick = "spin(0.02);"}),
             write_entry("late.c", (struct entry){.load = "spin(0.4);"}));
    ck_assert_str_eq(ask("SELECT DISTINCT name, forfeit FROM games JOIN sides USING (game) JOIN "
                         "bots USING (bot) WHERE points = 0 AND forfeit NOT NULL"),
                     "steady|hang\n");
    assert_has(ask("SELECT message FROM forfeits"), "used up its processor time");
    ck_assert_str_eq(ask("SELECT count(*) FROM games"), "4\n");
    assert_has(errors_of("late"), ", in loading");
}

/// Zero if it has none. Only a process's first thread is asked.
static pid_t last_child_of(pid_t parent)
{
    char path[64], text[64] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
    FILE *file = fopen(path, "r");
    if (file) {
        (void)!fgets(text, sizeof text, file);
        fclose(file);
    }
    long last = 0;
    for (char *rest = text; strtol(rest, NULL, 10);) {
        last = strtol(rest, &rest, 10);
    }
    return (pid_t)last;
}

/// To the referee, one that waits for a processor looks the same.
FSM_TEST(a_process_that_is_paused_does_not_forfeit)
{
    // The entry tells of its first tick by opening a named pipe, and stays in it until it may go.
    // clang-format off
    write_entry("calm/bot.c", (struct entry){.first = CODE(
        can_read("pipe");
        while (!can_read("go") && used() < 3) {})});
    // clang-format on
    const char *pipe = scratch_path("calm/pipe");
    ck_assert_int_eq(mkfifo(pipe, 0600), 0);
    struct process run = process_start(
        MATCH_ARGS("a.db", "--confine", scratch_path("calm"), "--jobs=1", "--patience=0.4"), NULL);
    ck_assert_int_ge(open(pipe, O_WRONLY), 0);
    pid_t worker = last_child_of(run.pid), bot = worker ? last_child_of(worker) : 0;
    ck_assert_int_gt(bot, 0);
    ck_assert_int_eq(kill(bot, SIGSTOP), 0);
    scratch_write("calm/go", "");
    poll(NULL, 0, 800);
    ck_assert_int_eq(kill(bot, SIGCONT), 0);
    process_finish(&run, 0);
    expect_games(2, "");
}

FSM_TEST(memory_has_a_limit)
{
    // It touches none of it. Shared memory would stay its own after all but a page was unmapped.
    // clang-format off
    const char *entry = write_entry("greedy.c", (struct entry){CODE(
        static bool can_map(size_t mib, int kind) {
            return mmap(0, mib << 20, PROT_READ | PROT_WRITE, kind | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
        }),
        .first = CODE(
            TRY("shared", can_map(1, MAP_SHARED));
            TRY("200 MiB", can_map(200, MAP_PRIVATE));
            TRY("100 more", can_map(100, MAP_PRIVATE));)});
    // clang-format on
    CONFINED(entry);
    expect_games(2, "");
    ck_assert_str_eq(output_of("greedy"), "shared: refused\n200 MiB: done\n100 more: refused\n");
    assert_has(UNCONFINED(entry), "shared: done\n200 MiB: done\n100 more: done\n");
}

FSM_TEST(output_has_a_limit)
{
    // clang-format off
    struct process run = CONFINED(write_entry("loud.c", (struct entry){.first = CODE(
        puts("\033[2Jchatter");
        for (int i = 0; i < 2000; i++) printf("%4000d\n", i);)}));
    // clang-format on
    expect_games(2, "");
    assert_lacks(run.err, "chatter");
    ck_assert_str_eq(ask("SELECT DISTINCT substr(text, 1, 11), length(text) < 9000, "
                         "text GLOB '*[[]10????? bytes are left out]*' FROM output"),
                     "?[2Jchatter|1|1\n");
}
