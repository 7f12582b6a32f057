// Tells a bot's author of orders that were dropped: once for each fault, however often it recurs.
#ifndef BOT_UNITS_DROPPED_ORDERS_H
#define BOT_UNITS_DROPPED_ORDERS_H

#include <botwright/bot/agent.h>

#define MAX_WARNINGS 32

/// Starts as zeros.
struct warnings {
    char given[MAX_WARNINGS][BOT_TEXT_SIZE];
    size_t count;
    bool overflowed;
};

/// Logs what is new among the view's events.
void warnings_give(struct warnings *warnings, const bot_agent *me);

#endif
