#include "bot/glimpses.h"

#include "bot/reserve.h"

#include <string.h>

bool glimpses_begin_tick(struct glimpses *glimpses, fsm_time time, size_t most)
{
    bool ok = true;
    glimpses->items = reserve(glimpses->items, &glimpses->room, glimpses->count + 1 + most,
                              sizeof *glimpses->items, &ok);
    if (ok) {
        glimpses_add(glimpses, (struct glimpse){GLIMPSE_TICK, .time = time});
    }
    return ok;
}

size_t glimpses_reach(struct glimpses *glimpses, fsm_time time)
{
    size_t first = 0, end = 0;
    for (; end < glimpses->count; end++) {
        const struct glimpse *glimpse = &glimpses->items[end];
        if (glimpse->kind == GLIMPSE_TICK && glimpse->time > time) {
            break;
        }
        first = glimpse->kind == GLIMPSE_TICK ? end : first;
    }
    glimpses->count -= first;
    memmove(glimpses->items, glimpses->items + first, glimpses->count * sizeof *glimpses->items);
    return end - first;
}
