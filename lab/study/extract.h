// A test from one moment of a recording.
#ifndef LAB_STUDY_EXTRACT_H
#define LAB_STUDY_EXTRACT_H

#include "lab/play/loader.h"
#include "lab/study/study.h"

struct extract_options {
    const char *recording;
    fsm_time time;    ///< The test is of the last tick up to then.
    const char *home; ///< With the command, and the libraries' pkgconfig/.
    const struct loaded_bot *bot;
    bot_client_options client;         ///< With the bot's machines as they are now.
    const char *machine_files[OWNERS]; ///< Where those were read from; NULL if the bot builds one.
    const char *output;                ///< The C file. It gets a clip of the recording beside it.
    FILE *out; ///< With no `output`: gets a test that reads the recording where it is.
    void (*note)(const char *text, void *user); ///< Told what the author should know.
    void *user;
};

/// The path of the clip that goes with the test in `output`.
bot_status extract_name_clip(const char *output, char clip[static PATH_MAX], bot_error *error);

bot_status extract_test(const struct extract_options *options, bot_error *error);

// Between extract.c, which works out what the test must do, and write_test.c, which writes it.

/// The stretch of the game for which one machine was in force.
struct machine_period {
    enum owner owner;
    fsm_time from;
    json_t *image; ///< In base64.
    /// Loaded from that, if the test is to embed it. NULL where it takes the bot's own.
    fsm_machine *recorded;
};

struct extract {
    const struct extract_options *options;
    char recording[PATH_MAX];       ///< As the test names it: absolute, or beside itself.
    char source[PATH_MAX];          ///< The test's own path, as the compiler is to be given it.
    struct tick_cursor cursor;      ///< At the moment.
    json_t *before;                 ///< The active states before it, by unit; the bot's under "0".
    struct machine_period *periods; ///< In order of time.
    size_t period_count, period_room;
};

void extract_write_source(const struct extract *extract, FILE *out);

#endif
