// What is amiss with a connector's records, if anything. Each gives one phrase, or NULL.
#ifndef BOT_CHECK_SOUNDNESS_H
#define BOT_CHECK_SOUNDNESS_H

#include <botwright/bot/connector.h>

/// `last` is the observation before it, or NULL. Only its own fields are read, not its lists.
const char *observation_flaw(const bot_observation *seen, const bot_observation *last);

/// Of an observation that has no flaw.
const char *level_flaw(const bot_observation *seen);

/// Changes when any of the observation's lists does.
uint64_t observation_digest(const bot_observation *seen);

#endif
