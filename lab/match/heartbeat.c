// How a worker shows whose code it is running, so that a crash or a hang is blamed on the right
// bot.
#include "lab/match/heartbeat.h"

#include "base/array.h"

#include <signal.h>
#include <stdlib.h>

// These are global for the signal handler. A worker process plays only one game.
static struct heartbeat *watched;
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

void heartbeat_begin(struct heartbeat *heartbeat)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    watched = heartbeat;
    atexit(note_culprit);
    struct sigaction action = {.sa_handler = note_crash,
                               .sa_flags = (int)SA_RESETHAND | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        sigaction(crashes[i], &action, NULL);
    }
}

/// Only the player's own thread writes to its count.
static void beat(struct heartbeat *heartbeat, size_t player)
{
    unsigned beats = atomic_load_explicit(&heartbeat->beats[player], memory_order_relaxed);
    atomic_store_explicit(&heartbeat->beats[player], beats + 1, memory_order_relaxed);
}

void heartbeat_enter(struct heartbeat *heartbeat, size_t player)
{
    running = (int)player + 1;
    beat(heartbeat, player);
}

void heartbeat_leave(struct heartbeat *heartbeat, size_t player)
{
    beat(heartbeat, player);
    running = 0;
}
