// Common failures as a bot_error, for this library and the rooms above it.
#ifndef BOT_ERRORS_H
#define BOT_ERRORS_H

#include "os/failure.h"

#include <botwright/bot/base.h>

static inline bot_status out_of_memory(bot_error *error)
{
    return bot_fail(error, BOT_ERROR_MEMORY, "out of memory");
}

static inline bot_status from_os(struct os_failure failure, bot_error *error)
{
    bot_status status = failure.is_bad_argument ? BOT_ERROR_ARGUMENT : BOT_ERROR_SYSTEM;
    return *failure.message ? bot_fail(error, status, "%s", failure.message) : BOT_OK;
}

#endif
