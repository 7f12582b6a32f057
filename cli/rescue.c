#include "cli/rescue.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define PICTURE_SCREEN "\033[?1049h\033[2J"
#define ORDINARY_SCREEN "\033[0m\033[?1049l"

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
#define CRASH_COUNT (sizeof crashes / sizeof *crashes)

// Signal handlers have no other way to be told.
static struct sigaction handlers_before[CRASH_COUNT];
static atomic_bool picture;
static const char *volatile last_state;
static const char *volatile last_hook;
static volatile fsm_time last_time;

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

void rescue_set_picture(bool showing)
{
    if (atomic_exchange(&picture, showing) != showing) {
        put(showing ? PICTURE_SCREEN : ORDINARY_SCREEN);
    }
}

void rescue(const char *fate)
{
    rescue_set_picture(false);
    put("botwright: ");
    put(fate);
    if (last_state) {
        put(" in or after ");
        put(last_state);
        put(".");
        put(last_hook);
        put(", at ");
        put_seconds(last_time);
        put(" s");
    }
    put("\n");
}

static void on_crash(int signal, siginfo_t *info, void *context)
{
    (void)context;
    rescue("crashed");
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
    rescue_set_picture(false);
    raise(SIGSTOP);
    errno = saved;
}

static void note_hook(const fsm_trace *trace, void *user)
{
    (void)user;
    bool is_hook = trace->kind == FSM_TRACE_HOOK;
    last_hook = fsm_hook_name(trace->hook);
    last_time = trace->now;
    last_state =
        is_hook ? fsm_machine_state_name(fsm_exec_machine(trace->exec), trace->state) : NULL;
}

void rescue_follow(fsm_exec *exec, fsm_observer *observer)
{
    *observer = (fsm_observer){.notice = note_hook,
                               .kinds = FSM_TRACE_HOOK | FSM_TRACE_EXIT | FSM_TRACE_RELOAD};
    fsm_exec_add_observer(exec, observer);
}

void rescue_begin(fsm_exec *exec)
{
    static fsm_observer observer;
    static char stack[1 << 16]; // the bot may have used up the real one
    rescue_follow(exec, &observer);
    stack_t before;
    if (sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE) {
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    }
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < CRASH_COUNT; i++) {
        sigaction(crashes[i], &action, &handlers_before[i]);
    }
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART}, NULL);
}
