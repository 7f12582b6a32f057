#include "lab/match/pulse.h"

#include <signal.h>
#include <stdlib.h>

// A signal handler has no other way to them. A worker plays one game.
static struct pulse *watched;
static _Thread_local int running; // the player, from 1

static void note_culprit(void)
{
    if (running) {
        atomic_compare_exchange_strong(&watched->culprit, &(int){0}, running);
    }
}

static void note_crash(int number)
{
    note_culprit();
    raise(number);
}

void pulse_begin(struct pulse *pulse)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    watched = pulse;
    atexit(note_culprit);
    struct sigaction action = {.sa_handler = note_crash,
                               .sa_flags = (int)SA_RESETHAND | SA_NODEFER};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) {
        sigaction(crashes[i], &action, NULL);
    }
}

/// Only the player's own thread writes to its count.
static void beat(struct pulse *pulse, size_t player)
{
    unsigned beats = atomic_load_explicit(&pulse->beats[player], memory_order_relaxed);
    atomic_store_explicit(&pulse->beats[player], beats + 1, memory_order_relaxed);
}

void pulse_enter(struct pulse *pulse, size_t player)
{
    running = (int)player + 1;
    beat(pulse, player);
}

void pulse_leave(struct pulse *pulse, size_t player)
{
    beat(pulse, player);
    running = 0;
}
