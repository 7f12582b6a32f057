// The host of a bot's SCXML scripts.
#ifndef LAB_LIVE_CHART_HOST_H
#define LAB_LIVE_CHART_HOST_H

#include <botwright/bot/base.h>
#include <botwright/fsm/scxml.h>

/// Fails if the host, which may be NULL, has had to cut a chart short. The bot cannot play on then.
static inline bot_status chart_host_check(const fsm_scxml_host *host, bot_error *error)
{
    const fsm_error *breakdown = host ? fsm_scxml_host_breakdown(host) : NULL;
    return breakdown ? bot_fail(error, BOT_ERROR_MACHINE, "%s", breakdown->message) : BOT_OK;
}

#endif
