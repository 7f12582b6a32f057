// What `run` shows on standard error while the bot plays: lines, or with --watch a live picture.
#ifndef CLI_RUN_SCREEN_H
#define CLI_RUN_SCREEN_H

#include "lab/live/narrator.h"

#include <pthread.h>

#define SCREEN_LINES 5

/// Any thread may use it, once it has begun.
struct screen {
    pthread_mutex_t lock;
    bool is_terminal;
    bool coloured;
    bool watching;
    fsm_time drawn_at;
    struct screen_line {
        enum line_kind kind;
        char text[256];
    } lines[SCREEN_LINES]; ///< The latest, oldest first.
};

void screen_begin(struct screen *screen, bool watching);

/// A narrator's `tell`, with the screen as `user`.
void screen_tell(enum line_kind kind, const char *line, void *user);

/// After each tick. Draws if it is time to, or if that is urgent.
void screen_update(struct screen *screen, bot_client *client, bool is_urgent);

/// Gives the terminal back as it was.
void screen_end(struct screen *screen);

#endif
