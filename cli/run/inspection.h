// `run --inspect`: the inspector's part in a run. Without the option, all of this does nothing.
#ifndef CLI_RUN_INSPECTION_H
#define CLI_RUN_INSPECTION_H

#include "cli/cli.h"
#include "lab/inspector/inspector.h"
#include "lab/play/reloader.h"

#define INSPECTION_OPTIONS                                                                      \
    {"inspect", NULL, "serve a live page that shows the first bot's machine, map and reasons"}, \
        {"inspect-port", "N", "serve it on this port of 127.0.0.1 (a free one)"},               \
        {"paused", NULL, "pause after the first tick, until the page resumes"},                 \
    {                                                                                           \
        "break", "STATE", "pause when the bot or a unit enters this state; may be repeated",    \
            .repeats = OPTION_LIST                                                              \
    }

struct inspection {
    const struct arguments *arguments;
    bool is_wanted, is_lockstep;
    uint16_t port;
    struct feed *feed;
    struct layout_thread *layout_thread;
    struct control *control;
    struct inspector_server *server;
    bot_client *client;
    struct reloader *reloader;
    fsm_observer observer;
    bool has_ticked, has_unit, are_breaks_checked;
    bool has_just_paused; ///< The narrator has told of a pause in this tick.
};

/// Reads the options, each of which implies --inspect. Exits if they make no sense.
struct inspection inspection_read(const struct arguments *arguments, bool is_lockstep);

/// Before the recorder is made.
bot_status inspection_open(struct inspection *inspection, const bot_def *bot, bot_error *error);

/// The recorder's `line`, with the inspection as `user`.
void inspection_take_line(const bot_line *line, void *user);

/// Starts serving, and tells the address. The reloader must stay in place.
bot_status inspection_begin(struct inspection *inspection, bot_client *client,
                            struct reloader *reloader, bot_error *error);

/// The page's; NULL without the option.
const char *inspection_address(const struct inspection *inspection);

/// The observer must stay in place until the unit has left.
void inspection_follow(struct inspection *inspection, fsm_exec *unit, fsm_observer *observer);

/// After each tick. The narrator tells of a pause that a break or --paused makes.
bot_status inspection_end_tick(struct inspection *inspection, const struct narrator *narrator,
                               bot_error *error);

/// Between ticks. Sets the parameters that the page asks for, and waits for as long as it has the
/// game paused, or until Ctrl-C. Meanwhile the machine file is still reloaded.
void inspection_hold(struct inspection *inspection);

/// After the recorder is closed. Leaves time to read the page, and frees everything.
void inspection_close(struct inspection *inspection);

#endif
