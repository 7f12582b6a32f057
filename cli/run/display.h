// What `run` shows on standard error while the bot plays: lines, or with --watch a live picture.
#ifndef CLI_RUN_DISPLAY_H
#define CLI_RUN_DISPLAY_H

#include "lab/play/narrator.h"

#include <pthread.h>

#define DISPLAY_LINES 5

/// Any thread may use it, once it has begun.
struct display {
    pthread_mutex_t lock;
    bool is_terminal;
    bool coloured;
    bool watching;
    const char *address; ///< The inspector's, which the picture would hide; or NULL.
    fsm_time drawn_at;
    struct display_line {
        enum line_kind kind;
        char text[256];
    } lines[DISPLAY_LINES]; ///< The latest, oldest first.
};

void display_begin(struct display *display, bool watching);

/// A narrator's `tell`, with the display as `user`.
void display_tell(enum line_kind kind, const char *line, void *user);

/// After each tick. Draws if it is time to, or if that is urgent.
void display_update(struct display *display, bot_client *client, bool is_urgent);

/// Gives the terminal back as it was.
void display_end(struct display *display);

#endif
