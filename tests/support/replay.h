// Looking into recordings. Any failure here fails the test.
#ifndef TESTS_SUPPORT_REPLAY_H
#define TESTS_SUPPORT_REPLAY_H

#include <botwright/bot/recording.h>

/// All that can be read of one. It lasts as long as the test.
struct transcript {
    const char *text; ///< Each line with its end.
    size_t size, ticks;
    fsm_time time; ///< Of the last tick.
    bot_error flaw;
};

struct transcript transcript_of(const char *path);

/// "replay:PATH", which lasts until the next call.
const char *replay_url(const char *path);

/// Both are sound, and after their headers the same to the byte, but for the tick with which a
/// replay ends a game that was left unfinished.
void expect_same_game(const char *path, const char *replayed_path);

/// Has `botwright run` replay a recording to `bot`, and expects the same game.
void expect_same_replay(const char *path, const char *bot);

#endif
