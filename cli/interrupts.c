// Ctrl-C and SIGTERM: asking the command to stop, and killing it if it does not.
#include "cli/cli.h"
#include "cli/crash_report.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#define SECONDS_TO_HINT 2
#define SECONDS_TO_OBEY 5

static atomic_bool interrupted, is_on_terminal;
static atomic_int unheeded_signal;

static void tell_of_second_interrupt(int signal)
{
    (void)signal;
    int saved = errno;
    crash_report_say("botwright: still stopping; another Ctrl-C kills it\n");
    errno = saved;
}

static void die_of(int signal)
{
    crash_report_print("killed");
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
}

static void stop_waiting(int signal)
{
    (void)signal;
    die_of(unheeded_signal);
}

static void note_interrupt(int signal)
{
    // Two at once count as one: `timeout` signals both us and our process group.
    static _Atomic fsm_time first_at;
    if (!atomic_exchange(&interrupted, true)) {
        first_at = clock_now();
        if (signal == SIGINT && is_on_terminal) {
            struct sigaction hint = {.sa_handler = tell_of_second_interrupt,
                                     .sa_flags = SA_RESTART};
            sigaction(SIGALRM, &hint, NULL);
            alarm(SECONDS_TO_HINT);
        } else if (signal != SIGINT) { // Whatever sent it will hardly send another.
            unheeded_signal = signal;
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_waiting}, NULL);
            alarm(SECONDS_TO_OBEY);
        }
    } else if (clock_now() - first_at > FSM_MS(250)) {
        die_of(signal);
    }
}

void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    is_on_terminal = isatty(STDERR_FILENO);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { // as under nohup
        sigaction(SIGHUP, &action, NULL);
    }
}

bool is_interrupted(void)
{
    return interrupted;
}

bool cancel_if_interrupted(void *user)
{
    (void)user;
    return interrupted;
}

void sleep_until(fsm_time time)
{
    clock_sleep_until(time, cancel_if_interrupted, NULL);
}
