// The inspector, which shows a running or recorded bot in a browser. Its page reads a feed of lines
// from the server, and pauses the bot through the control.
#ifndef LAB_INSPECTOR_INSPECTOR_H
#define LAB_INSPECTOR_INSPECTOR_H

#include <botwright/bot/client.h>
#include <botwright/bot/recording.h>
#include <botwright/fsm/trace.h>

#include <jansson.h>
#include <stdio.h>

// feed.c

#define FEED_LIMIT ((size_t)512 * 1024 * 1024) ///< In bytes.

struct feed;

/// Beyond `limit` bytes the oldest ticks go, up to a key tick. NULL when out of memory.
struct feed *feed_create(size_t limit);
void feed_destroy(struct feed *feed);

/// Adds what the page reads of a recording's line, and to a tick its `past`. A line that finds no
/// room closes the feed to the rest, with a flaw that says so; from then on the result is false.
bool feed_add(struct feed *feed, const bot_line *line);

/// Adds a line of the inspector's own, and releases `object`, which may be NULL.
void feed_add_json(struct feed *feed, json_t *object);
void feed_add_flaw(struct feed *feed, const char *text);

/// Writes the lines from number `*next` on, until `enough` bytes are out, and advances `*next`.
/// Returns whether more is ready.
bool feed_read(struct feed *feed, uint64_t *next, size_t enough, FILE *out);

bool feed_has_dropped(struct feed *feed);

// control.c

enum control_mode {
    CONTROL_RECORDED,
    CONTROL_REAL_TIME, ///< The game would go on without the bot.
    CONTROL_LOCKSTEP,
};

enum control_order {
    CONTROL_PAUSE,
    CONTROL_RESUME,
    CONTROL_STEP, ///< One more tick if it is paused; otherwise a pause.
};

struct control;

/// NULL when out of memory.
struct control *control_create(enum control_mode mode, bool has_units);
void control_destroy(struct control *control);

// For any thread. Where the game cannot be paused, orders fail with BOT_ERROR_UNSUPPORTED.

bot_status control_give(struct control *control, enum control_order order, bot_error *error);

/// Fails with BOT_ERROR_NOT_FOUND if there is no such state. Until a bot's first unit joins, there
/// may be one of any name.
bot_status control_set_break(struct control *control, const char *state, bool on, bot_error *error);

/// Leaves it for the bot's thread, in any game that is being played. How it went is told later.
bot_status control_ask_to_set(struct control *control, bot_setting setting, bot_error *error);

/// What the page is told of, one notice to a subject.
enum notice_subject {
    NOTICE_RELOAD,
    NOTICE_BREAK,
    NOTICE_SETTING,
    NOTICE_SUBJECTS
};

void control_tell(struct control *control, enum notice_subject subject, bool is_fault,
                  const char *format, ...) FSM_PRINTF(4, 5);

bool control_is_paused(struct control *control);

/// What `GET /status` answers, for the caller to release.
json_t *control_status(struct control *control);

// For the bot's thread.

/// Watches the bot's executor or a unit's. The observer must stay in place while that lasts.
void control_follow(struct control *control, fsm_exec *exec, bool is_unit, fsm_observer *observer);

/// If the tick has entered a state with a break: pauses, names it in `hit`, and returns true.
bool control_end_tick(struct control *control, char hit[static BOT_TEXT_SIZE]);

/// Waits for leave to play the next tick, but no longer than `patience`.
bool control_await_turn(struct control *control, fsm_time patience);

/// Sets the parameters that the page has asked for, between ticks.
void control_apply_settings(struct control *control, bot_client *client);

/// Nothing more will come to the feed.
void control_end(struct control *control, bool is_interrupted);

// pane_graph.c

#define PANE_GRAPH_WHOLE UINT32_MAX

/// Writes a graph for Graphviz in which the state `open` (0 for the top level) and its ancestors
/// show their children, and other parents are folded; or with PANE_GRAPH_WHOLE none is. Returns
/// false when out of memory.
bool pane_graph_write(const fsm_machine *machine, uint32_t open, FILE *out);

/// Whether it is a parent that opens and folds by itself.
bool pane_graph_can_open(const fsm_machine *machine, uint32_t state);

// graphviz.c

#define LAYOUT_SECONDS 20

struct layout_options {
    fsm_time patience;             ///< Default LAYOUT_SECONDS.
    bool (*cancelled)(void *user); ///< Asked while Graphviz works. May be NULL.
    void *user;
};

/// The feed's `layout` line for the `number`th `machine` line, with either the pictures or the
/// reason that there are none. NULL when out of memory.
json_t *layout_line(const char *machine_line, size_t number, const struct layout_options *options);

/// A thread that lays out a running bot's machines, so that the bot does not wait for Graphviz.
struct layout_thread;

/// Layouts go to `feed`, which must outlast the thread. NULL if there is no memory or no thread.
struct layout_thread *layout_thread_create(struct feed *feed);

/// Gives up on whatever is not laid out yet.
void layout_thread_destroy(struct layout_thread *layouts);

/// Give it every machine line, in order, once that is in the feed.
void layout_thread_add(struct layout_thread *layouts, const bot_line *machine);

bool layout_thread_is_idle(struct layout_thread *layouts);

// page.c

/// The page that fetches its feed. Its script and style carry `nonce`, by which a content security
/// policy can tell them from any other. It names `run` in each request.
void page_write(const char *nonce, const char *run, FILE *out);

/// Writes a page that holds the whole feed, and needs no server.
bot_status page_save(struct feed *feed, const char *path, bot_error *error);

// server.c

struct inspector_server;

/// Port zero takes a free one. The feed and the control must outlast the server.
bot_status inspector_server_create(struct feed *feed, struct control *control, uint16_t port,
                                   struct inspector_server **server, bot_error *error);
void inspector_server_destroy(struct inspector_server *server);

/// "http://127.0.0.1:PORT/".
const char *inspector_server_url(const struct inspector_server *server);

/// Once the control has ended: waits a moment for a page that is open to fetch the rest.
void inspector_server_drain(struct inspector_server *server);

/// Whether anyone has asked it for anything.
bool inspector_server_is_used(const struct inspector_server *server);

#endif
