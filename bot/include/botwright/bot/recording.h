/// Recordings: all that a bot observed, decided and ordered. docs/recording-format.md lays them
/// out.
#ifndef BOTWRIGHT_BOT_RECORDING_H
#define BOTWRIGHT_BOT_RECORDING_H

#include <botwright/bot/base.h>

#define BOT_RECORDING_VERSION 2
#define BOT_MAX_RECORDING_LINE (64L * 1024 * 1024) ///< In bytes.

typedef enum bot_line_kind {
    BOT_LINE_OTHER, ///< Of a type that this release does not know.
    BOT_LINE_HEADER,
    BOT_LINE_MACHINE,
    BOT_LINE_LEVEL,
    BOT_LINE_TICK,
    BOT_LINE_END,
} bot_line_kind;

/// One JSON object. What is told beside the text costs no parsing.
typedef struct bot_line {
    bot_line_kind kind;
    const char *text; ///< With a terminator, and no line end.
    size_t size;
    fsm_time time;    ///< Of a tick.
    bool is_key;      ///< It is a tick that leaves out nothing.
    bool follows_gap; ///< It is the first tick after damage that was skipped.
} bot_line;

// Writing. Give a recorder to one client, in its options.

typedef struct bot_recorder bot_recorder;

typedef struct bot_recorder_options {
    /// The file to write; may be NULL. Creating the recorder fails if it cannot be written, but it
    /// is left as it is until the first tick.
    const char *path;
    /// Is shown each line as it is made, on the bot's thread. May be NULL.
    void (*line)(const bot_line *line, void *user);
    void *user;
    /// For the header; each may be NULL: where the bot came from, the server's URL, and the name.
    const char *source, *url, *name;
    /// Likewise: the files whose machines run in place of the bot's own, and of its units'.
    const char *machine_file, *unit_machine_file;
    const char
        *game; ///< Likewise: how the game was set up, as one line of JSON. It is not checked.
} bot_recorder_options;

BOT_API bot_status bot_recorder_open(const bot_recorder_options *options, bot_recorder **recorder,
                                     bot_error *error);

/// Whether all has been written so far. After a failure, such as a full disk, the bot plays on
/// unrecorded.
BOT_API bot_status bot_recorder_check(const bot_recorder *recorder, bot_error *error);

/// Ends the recording and frees the recorder, and tells of any failure. Destroy its client first.
/// Accepts NULL.
BOT_API bot_status bot_recorder_close(bot_recorder *recorder, bot_error *error);

// Reading, a line at a time and in bounded memory. To play one again, connect to "replay:FILE".

typedef struct bot_recording bot_recording;

/// Fails if the file is no recording at all.
BOT_API bot_status bot_recording_open(const char *path, bot_recording **recording,
                                      bot_error *error);
BOT_API void bot_recording_close(bot_recording *recording);

/// Gives the next whole line, the header first, which lasts until the next call. False after the
/// last that can be read.
BOT_API bool bot_recording_next(bot_recording *recording, bot_line *line);

/// From now on damage does not end the reading: the ticks up to the next sound key tick are left
/// out, and the flaw tells which.
BOT_API void bot_recording_skip_damage(bot_recording *recording);

/// Whether what has been read so far has a fault other than being cut short or newer.
BOT_API bool bot_recording_is_damaged(const bot_recording *recording);

/// The place in the file, from 1, of the line that was given last.
BOT_API size_t bot_recording_line_number(const bot_recording *recording);

/// What is amiss, as far as has been read: that the recording is cut short, damaged, or from a
/// later release. The lines that were given are good all the same.
BOT_API bot_status bot_recording_flaw(const bot_recording *recording, bot_error *error);

#endif
