// The game that `run` has set up: joining it, keeping pace, watching the bot, and the summary.
#ifndef CLI_PLAY_H
#define CLI_PLAY_H

#include "cli/inspection.h"
#include "cli/screen.h"
#include "lab/reloader.h"
#include "lab/tally.h"

#define MAX_SETTINGS 256

struct run {
    const struct arguments *arguments;
    const char *url;
    bot_join_options join;
    bot_client_options client_options;
    bot_setting settings[MAX_SETTINGS];
    double pace; ///< Game seconds a second that we keep to ourselves; 0 if we do not.

    const bot_def *bot;
    const char *origin; ///< Of the bot, for the recording.
    bot_client *client;
    struct screen screen;
    struct narrator narrator;
    struct tally tally;
    struct reloader reloader;
    struct inspection inspection;
    fsm_time looked_at;
    bool quiet;
    bool faults_shown;
};

/// Makes the client, plays until the end or Ctrl-C, and returns the exit status.
int play_bot(struct run *run);

#endif
