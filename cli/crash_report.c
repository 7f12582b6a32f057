#include "cli/crash_report.h"

#include "base/array.h"

#include <botwright/game.h>

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define PICTURE_SCREEN "\033[?1049h\033[2J"
#define ORDINARY_SCREEN "\033[0m\033[?1049l"

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
#define CRASH_COUNT (COUNT_OF(crashes))

/// Where a bot was last seen.
struct trail {
    _Atomic(const char *) bot, state, hook;
    _Atomic fsm_time time;
};

// Signal handlers have no other way to be told.
static struct sigaction handlers_before[CRASH_COUNT];
static atomic_bool picture;
static struct trail trails[BOT_MAX_SEATS];
static _Thread_local struct trail *attended;

static void put(const char *text)
{
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

static void put_seconds(fsm_time time)
{
    char digits[24] = "";
    char *at = &digits[sizeof digits - 1];
    for (fsm_time left = time / 10000, place = 0; left || place < 3; left /= 10, place++) {
        if (place == 2) {
            *--at = '.';
        }
        *--at = (char)('0' + left % 10);
    }
    put(at);
}

void crash_report_set_picture(bool showing)
{
    if (atomic_exchange(&picture, showing) != showing) {
        put(showing ? PICTURE_SCREEN : ORDINARY_SCREEN);
    }
}

void crash_report_say(const char *text)
{
    crash_report_set_picture(false);
    put(text);
}

/// A crash is handled by the thread that had it, but Ctrl-C may come to one that only waits for the
/// others. Then the bot to blame is one that has yet to leave its states.
static const struct trail *suspect(void)
{
    for (size_t i = 0; !attended && i < BOT_MAX_SEATS; i++) {
        if (trails[i].state) {
            return &trails[i];
        }
    }
    return attended;
}

void crash_report_print(const char *fate)
{
    const struct trail *trail = suspect();
    const char *bot = trail ? trail->bot : NULL;
    const char *state = trail ? trail->state : NULL;
    crash_report_say("botwright: ");
    if (bot) {
        put(bot);
        put(" ");
    }
    put(fate);
    if (state) {
        put(" in or after ");
        put(state);
        put(".");
        put(trail->hook);
        put(", at ");
        put_seconds(trail->time);
        put(" s");
    }
    put("\n");
}

static void on_crash(int signal, siginfo_t *info, void *context)
{
    (void)context;
    crash_report_print("crashed");
    put("To find the line, run the same command under `gdb --args`.\n");
    for (size_t i = 0; i < CRASH_COUNT; i++) {
        sigaction(crashes[i], &handlers_before[i], NULL);
    }
    // A real fault comes again by itself, for the core dump or a sanitizer.
    if (info->si_code <= 0) {
        raise(signal);
    }
}

/// The next frame brings the picture back.
static void on_suspend(int signal)
{
    (void)signal;
    int saved = errno;
    crash_report_set_picture(false);
    raise(SIGSTOP);
    errno = saved;
}

static void note_hook(const fsm_trace *trace, void *user)
{
    (void)user;
    struct trail *trail = attended ? attended : trails;
    bool is_hook = trace->kind == FSM_TRACE_HOOK;
    trail->hook = fsm_hook_name(trace->hook);
    trail->time = trace->now;
    trail->state =
        is_hook ? fsm_machine_state_name(fsm_exec_machine(trace->exec), trace->state) : NULL;
}

void crash_report_follow(fsm_exec *exec, fsm_observer *observer)
{
    *observer = (fsm_observer){.notice = note_hook,
                               .kinds = FSM_TRACE_HOOK | FSM_TRACE_EXIT | FSM_TRACE_RELOAD};
    fsm_exec_add_observer(exec, observer);
}

/// For the handler, since a bot may have used up the thread's real one.
static void set_spare_stack(void)
{
    static _Thread_local char stack[1 << 16];
    stack_t before;
    if (sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE) {
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    }
}

void crash_report_attend(size_t seat, const char *name)
{
    if (!attended) {
        set_spare_stack();
    }
    attended = &trails[seat];
    attended->bot = name;
}

void crash_report_install(void)
{
    set_spare_stack();
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < CRASH_COUNT; i++) {
        sigaction(crashes[i], &action, &handlers_before[i]);
    }
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART}, NULL);
}

void crash_report_begin(fsm_exec *exec)
{
    static fsm_observer observer;
    crash_report_follow(exec, &observer);
    crash_report_install();
}
