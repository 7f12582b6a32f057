// Turning a demo into a recording of what its player could know, and did.
#ifndef LAB_STUDY_IMPORT_H
#define LAB_STUDY_IMPORT_H

#include "lab/common/blob.h"

#include <botwright/bot/client.h>

struct import {
    struct blob demo;
    const char *demo_name;
    const char *path;          ///< Of the recording, which is left alone if the demo has no tick.
    bot_client_options senses; ///< Only the limits count.
    bool (*cancelled)(void *user);

    // What was found.
    char player[BOT_NAME_SIZE], map[BOT_NAME_SIZE];
    long ticks;
    fsm_time time;
};

/// The ticks before a fault are kept. BOT_ERROR_CLOSED says that the demo is merely cut short.
bot_status import_demo(struct import *import, bot_error *error);

#endif
