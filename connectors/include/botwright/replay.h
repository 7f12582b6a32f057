/// Setting a bot up as it was when a recording was made, to connect it to "replay:FILE".
#ifndef BOTWRIGHT_REPLAY_H
#define BOTWRIGHT_REPLAY_H

#include <botwright/bot/client.h>

/// Takes the seed, field of view, turn rate and memory from the recording at `path`. The parameters
/// that were set then are added to the options' own settings, but for any which those name or
/// `bot` lacks. The whole list goes to `settings`, which has `room` for so many and may be where
/// the options' own lie. Its names last as long as those and `bot`.
BOT_API bot_status bot_replay_options(const char *path, const bot_def *bot,
                                      bot_client_options *options, bot_setting *settings,
                                      size_t room, bot_error *error);

#endif
