// What a confined entry can do to other processes, and learn of them.
#include "tests/lab/confine/entries.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool has_caller(int listener)
{
    return poll(&(struct pollfd){listener, POLLIN}, 1, 0) == 1;
}

FSM_TEST(an_entry_reaches_no_listener)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(!bind(listener, (struct sockaddr *)&address, size) && !listen(listener, 8) &&
              !getsockname(listener, (struct sockaddr *)&address, &size));
    // clang-format off
    const char *entry = write_entry("caller.c", (struct entry){
        text_format("#include <arpa/inet.h>\n#define PORT %d", address.sin_port),
        .first = CODE(
            struct sockaddr_in to = {AF_INET, PORT, {htonl(INADDR_LOOPBACK)}};
            TRY("connect", !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to));)});
    // clang-format on
    CONFINED(entry);
    expect_games(2, "");
    ck_assert_str_eq(output_of("caller"), "connect: refused\n");
    ck_assert(!has_caller(listener));
    UNCONFINED(entry);
    ck_assert(has_caller(listener));
}

/// A copy of this process that any other may inspect, and that SIGUSR1 does not harm.
static pid_t start_bystander(void)
{
    signal(SIGUSR1, SIG_IGN);
    pid_t pid = fork();
    ck_assert_int_ge(pid, 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        sleep(60);
        _exit(EXIT_SUCCESS);
    }
    return pid;
}

FSM_TEST(an_entry_neither_touches_nor_starts_a_process)
{
    static char byte;
    setenv("MARKS", "secret", 1);
    pid_t pid = start_bystander();
    // clang-format off
    const char *entry = write_entry("meddler.c", (struct entry){
        text_format("#include <pthread.h>\n#include <sys/uio.h>\n#define PID %d\n"
                    "#define PROC \"/proc/%d/\"\n#define BYTE (void *)%p\n"
                    "static void *idle(void *user) { return user; }", pid, pid, (void *)&byte),
        .first = CODE(
            char copy;
            struct iovec here = {&copy, 1}, there = {BYTE, 1};
            TRY("kill", kill(PID, SIGUSR1) == 0);
            TRY("tgkill", tgkill(PID, PID, SIGUSR1) == 0);
            TRY("sigqueue", sigqueue(PID, SIGUSR1, (union sigval){0}) == 0);
            TRY("read memory", process_vm_readv(PID, &here, 1, &there, 1, 0) == 1);
            TRY("open memory", can_read(PROC "mem"));
            TRY("command line", can_read(PROC "cmdline"));
            TRY("directory", readlink(PROC "cwd", &copy, 1) == 1);
            TRY("environment", *environ);
            pthread_t thread;
            TRY("thread", !pthread_create(&thread, NULL, idle, NULL) && !pthread_join(thread, NULL));
            for (int i = 0; i < 3; i++) {
                pid_t child = fork();
                if (child == 0) _exit(0);
                TRY("fork", child > 0);
            })});
    // clang-format on
    CONFINED(entry);
    expect_games(2, "");
    assert_lacks(output_of("meddler"), "done");
    ck_assert_uint_eq(text_count(output_of("meddler"), ": refused"), 12);
    ck_assert_uint_eq(text_count(UNCONFINED(entry), ": done"), 24);
    kill(pid, SIGKILL);
}

/// Stopped, it would stall its game for good. Killed, it would get to play a lost game again.
FSM_TEST(an_entry_cannot_pass_off_a_signal_of_its_own_as_one_from_outside)
{
    // Those that can be blocked come first, and it tries the others only if those are refused.
    // clang-format off
    CONFINED(write_entry("faint.c", (struct entry){.first = CODE(
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        TRY("any", !raise(SIGTSTP) || !kill(getpid(), SIGTERM) || !raise(SIGKILL) ||
                       !raise(SIGSTOP) || !kill(getpid(), SIGSTOP));
        abort();)}));
    // clang-format on
    ck_assert_str_eq(output_of("faint"), "any: refused\n");
    expect_games(2, "faint|crash|it crashed with signal 6, Aborted, in only.run\n");
}

// A sanitizer would object to the search.
#ifndef __SANITIZE_ADDRESS__
FSM_TEST(another_entrants_code_is_nowhere_in_its_memory)
{
    // It reads each page near its heap, its stack and its libraries for which access() finds no
    // fault. What it seeks has each letter shifted, so that it does not find its own copy.
    // clang-format off
    const char *seeker = write_entry("seeker.c", (struct entry){"#include <errno.h>\n" CODE(
        const char *volatile mark = "seekers-mark";
        static bool is_near(const void *place, const char *shifted) {
            const char *middle = (const char *)((uintptr_t)place & -4096);
            size_t matched = 0;
            for (const char *page = middle - (8 << 20); page < middle + (8 << 20); page += 4096) {
                bool is_there = access(page, F_OK) == 0 || errno != EFAULT;
                for (int i = 0; is_there && i < 4096 && shifted[matched]; i++) {
                    matched = page[i] + 1 == shifted[matched] ? matched + 1 : 0;
                }
            }
            return !shifted[matched];
        }
        static bool is_found(const char *shifted) {
            return is_near(sbrk(0), shifted) || is_near(&shifted, shifted) || is_near(&knob, shifted);
        }),
        .first = CODE(
            TRY("own", is_found("tfflfst.nbsl"));
            TRY("other", is_found("cpct.pxo.usjdl"));)});
    const char *bob = write_entry("bob.c", (struct entry){CODE(
        const char *volatile mark = "bobs-own-trick";)});
    // clang-format on
    CONFINED(seeker, bob, "--against=bob");
    expect_games(4, "");
    ck_assert_str_eq(output_of("seeker"), "own: done\nother: refused\n");
    assert_has(UNCONFINED(seeker, bob, "--against=bob"), "other: done");
}
#endif

/// Has a system call fail for this process and all that it starts, and returns the refusal.
static const char *match_without(int call)
{
    const char *mark = scratch_path("mark");
    const char *entry =
        write_entry("eager.c", (struct entry){.load = text_format("creat(\"%s\", 0600);", mark)});
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    ck_assert(!seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), call, 0) && !seccomp_load(filter));
    seccomp_release(filter);
    struct process run = process_run(MATCH_ARGS("a.db", "--confine", entry, "guard"), NULL);
    ck_assert_int_ne(run.status, 0);
    ck_assert_int_ne(access(mark, F_OK), 0);
    UNCONFINED(entry);
    ck_assert_int_eq(access(mark, F_OK), 0);
    return run.err;
}

FSM_TEST(without_landlock_no_entry_runs)
{
    assert_has(match_without(SCMP_SYS(landlock_create_ruleset)),
               "bots cannot be confined here, so none is run");
}

FSM_TEST(nor_if_landlock_fails_at_the_last_step)
{
    assert_has(match_without(SCMP_SYS(landlock_restrict_self)),
               "cannot restrict files with Landlock");
}
