// A recorded `botwright run` whose server is made to fail. Any failure here fails the test.
#ifndef TESTS_SUPPORT_OUTAGE_H
#define TESTS_SUPPORT_OUTAGE_H

#include "tests/support/process.h"

struct victim {
    struct process process;
    const char *bot, *recording;
};

/// Starts `bot` at `url`, with further options.
struct victim victim_start(const char *bot, const char *url, const char *const *options);

/// Waits until it is in mid-game.
void victim_await_start(struct victim *victim);

/// It ends with status 1 and a message that has `words`, which `report` and `why` repeat.
void victim_expect_failure(struct victim *victim, const char *words);

/// It plays on, without a word of any loss, until Ctrl-C.
void victim_expect_no_harm(struct victim *victim);

/// It joins again and plays on until Ctrl-C.
void victim_expect_return(struct victim *victim);

/// It has ended with status 0, and its recording spans a loss, replays, and differs in nothing.
void victim_expect_two_rounds(const struct victim *victim);

#endif
