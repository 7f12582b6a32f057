// What a referee and a bot's process say to each other. A message is a heading and a packet.
//
// The process gets a job, and says that it is ready just before it runs anything of the bot's. From
// then on nothing that it says is trusted.
#ifndef LAB_CONFINE_MESSAGES_H
#define LAB_CONFINE_MESSAGES_H

#include "bot/client/referee.h"
#include "bot/recording/line_parts.h"
#include "bot/wire/packet.h"
#include "connectors/geometry.h"
#include "lab/play/account.h"
#include "lab/play/compiled_bot.h"
#include "lab/play/forfeit.h"

/// `botwright` with this word alone is a bot's process, with its pipes on the next two.
#define BOT_PROCESS_WORD "--bot-process"
#define PIPE_TO_BOT 3
#define PIPE_FROM_BOT 4

#define MAX_MESSAGE_FROM_BOT (16L << 20)
#define BOT_MEMORY (256L << 20)
#define MAX_PLUGIN_SIZE \
    (64L << 20) ///< Of a confined bot, and of any file that its compiler writes.

enum message_kind {
    // To the bot's process
    MESSAGE_JOB,
    MESSAGE_MAP,   ///< Before each round.
    MESSAGE_RULES, ///< A bot_level without its graph. It follows a map, and any change.
    MESSAGE_TICK,  ///< It is answered with a wish, or if the game is over with an account.
    // From it
    MESSAGE_READY,       ///< A bot_error, which may say why it is not.
    MESSAGE_DONE,        ///< A bot_error: how loading the bot went, or why it cannot go on.
    MESSAGE_TAKEN,       ///< What JOB_TAKE has found.
    MESSAGE_LINE_PART,   ///< For a recording.
    MESSAGE_WISH,        ///< A struct wish.
    MESSAGE_ACCOUNT,     ///< A struct account.
    MESSAGE_WHEREABOUTS, ///< A struct forfeit, of which the state and the hook count. Last words.
    MESSAGE_KINDS,
};

struct message_heading {
    uint32_t kind, size;
};

struct job {
    enum {
        JOB_COMPILE,
        JOB_TAKE, ///< Load a plug-in, and read its machine files.
        JOB_PLAY,
    } task;
    bool is_confined;
    const char *const *readable; ///< As in a sandbox.
    size_t readable_count;
    const char *folder; ///< The bot's, which is the working directory if it is confined.
    unsigned cpu_seconds;
    const char *name; ///< For messages.
    /// For JOB_COMPILE, at most the first machine's image: its scripts are written to `source`.
    struct compiled_bot bot;

    // JOB_COMPILE
    const char *workshop, *source;
    const char *const *command; ///< With a NULL at its end, which counts.
    size_t command_count;

    // JOB_TAKE
    const char *machine; ///< A file in place of its own, or "".

    // JOB_PLAY
    uint64_t seed;
    size_t seat;
    const bot_setting *settings;
    size_t setting_count;
    const char *const *off; ///< Likewise with a NULL.
    size_t off_count;
    bool is_recorded;
};

struct map_message {
    bot_level graph;
    struct geometry geometry;
};

struct tick_message {
    bot_view view;
    uint32_t round;
    bool is_over;
    const void *poses; ///< See geometry_poses().
    size_t poses_size;
};

struct taken_message {
    struct taken_machine {
        struct blob image; ///< None if the bot builds it.
        bool has_c_scripts;
        char path[PATH_MAX];
    } machines[OWNERS];
    const struct tunable {
        const char *name;
        float initial, min, max;
    } * tunables;
    size_t tunable_count;
};

/// Adds a message to those that wait to be written. False when out of memory.
bool message_add(struct packet *queue, enum message_kind kind, const void *record);

/// What has been read from a pipe. Starts as zeros; free `bytes` with free().
struct mailbox {
    char *bytes;
    size_t size, room;
    size_t used; ///< By the messages that have been taken.
};

/// Reads once. Returns what read() does. The messages that were taken end here.
ssize_t mailbox_read(struct mailbox *mailbox, int pipe);

/// Whether mailbox_take() has something to say: a whole message, or that one is larger than `most`.
bool mailbox_has_message(const struct mailbox *mailbox, size_t most);

/// The message's struct, or NULL if it is malformed or too large.
void *mailbox_take(struct mailbox *mailbox, size_t most, enum message_kind *kind);

/// Hands over the memory of the message that was taken last, so that it outlasts the next read.
/// NULL when out of memory.
void *mailbox_keep(struct mailbox *mailbox);

#endif
