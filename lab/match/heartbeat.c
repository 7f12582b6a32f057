#include "lab/match/heartbeat.h"

// These are global for the signal handler. A worker process plays only one game.
static struct heartbeat *watched;
static const struct player *_Atomic running;

static void note_whereabouts(void)
{
    if (running) {
        player_locate(running, &watched->forfeits[watched->side]);
    }
}

void heartbeat_begin(struct heartbeat *heartbeat)
{
    watched = heartbeat;
    forfeit_catch(note_whereabouts);
}

static void beat(struct heartbeat *heartbeat, const struct player *player)
{
    unsigned beats = atomic_load_explicit(&heartbeat->beats, memory_order_relaxed);
    atomic_store_explicit(&running, player, memory_order_relaxed);
    atomic_store_explicit(&heartbeat->beats, beats + 1, memory_order_release);
}

void heartbeat_enter(struct heartbeat *heartbeat, size_t side, const struct player *player)
{
    atomic_store_explicit(&heartbeat->side, side, memory_order_relaxed);
    atomic_store_explicit(&heartbeat->time, player->time, memory_order_relaxed);
    beat(heartbeat, player);
}

void heartbeat_leave(struct heartbeat *heartbeat)
{
    beat(heartbeat, NULL);
}
