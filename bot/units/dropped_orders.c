#include "bot/units/dropped_orders.h"

#include <string.h>

static void warn_once(struct warnings *warnings, const bot_agent *me, const bot_event *event)
{
    char text[BOT_TEXT_SIZE];
    bot_text_copy(text, sizeof text, event->text);
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->given[i], text) == 0) {
            return;
        }
    }
    if (warnings->count == MAX_WARNINGS) {
        warnings->overflowed = true;
        bot_log(me, BOT_LOG_WARNING,
                "orders were dropped for more than %d faults; no more are told", MAX_WARNINGS);
        return;
    }
    memcpy(warnings->given[warnings->count++], text, sizeof text);
    bot_log(me, BOT_LOG_WARNING, "dropped an order to unit %u: %s", event->other.index, text);
}

void warnings_give(struct warnings *warnings, const bot_agent *me)
{
    const bot_view *view = me->view;
    for (size_t i = 0; i < view->event_count && !warnings->overflowed; i++) {
        if (view->events[i].kind == BOT_EVENT_ORDER_DROPPED) {
            warn_once(warnings, me, &view->events[i]);
        }
    }
}
