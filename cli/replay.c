#include "cli/replay.h"

/// Other flaws show as the replay comes to them.
static void warn_if_newer(const char *path)
{
    bot_recording *recording;
    bot_error flaw;
    if (bot_recording_open(path, &recording, NULL) == BOT_OK &&
        bot_recording_flaw(recording, &flaw) != BOT_OK) {
        fprintf(stderr, "botwright: warning: %s\n", flaw.message);
    }
    bot_recording_close(recording);
}

bool prepare_replay(const struct arguments *arguments, const char *path, const bot_def *bot,
                    bot_client_options *options, bot_setting *settings, size_t room)
{
    if (!*path) {
        fail("replay: needs a recording, as in replay:game.rec");
        return false;
    }
    uint64_t given_seed = options->seed;
    bot_error error;
    if (bot_replay_options(path, bot, options, settings, room, &error) != BOT_OK) {
        fail("%s", error.message);
        return false;
    }
    options->seed = option_text(arguments, "seed") ? given_seed : options->seed;
    warn_if_newer(path);
    return true;
}
