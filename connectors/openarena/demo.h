// A demo as the ticks of its player: what the server told, and what the player did next.
#ifndef CONNECTORS_OPENARENA_DEMO_H
#define CONNECTORS_OPENARENA_DEMO_H

#include <botwright/bot/connector.h>

struct oa_demo;

/// The bytes must outlast it. NULL when out of memory.
struct oa_demo *oa_demo_create(const void *bytes, size_t size);
void oa_demo_destroy(struct oa_demo *demo);

/// Gives the next tick, which lasts until the next call. The last is `over`, and has no command.
/// False after that, or at a fault.
bool oa_demo_next(struct oa_demo *demo, bot_observation *observation, bot_command *command);

/// Why the ticks have ended, if not at the demo's proper end. BOT_ERROR_CLOSED: it is cut short.
bot_status oa_demo_fault(const struct oa_demo *demo, bot_error *error);

#endif
