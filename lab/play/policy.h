// A bot that is a .py file: a behaviour for one state of a bot in C. The process's policy host runs
// it.
#ifndef LAB_PLAY_POLICY_H
#define LAB_PLAY_POLICY_H

#include "lab/common/blob.h"

#include <botwright/lab.h>

/// All zeros is none.
struct policy_text {
    struct blob source;
    struct blob path;   ///< With a terminator.
    struct blob digest; ///< As in a bot_policy, in hexadecimal.
};

/// Reads a file and runs it. Free the text and close the policy in any case.
bot_status policy_read(const char *path, struct policy_text *text, bot_policy **policy,
                       bot_error *error);

/// Runs it anew, with variables of its own. Fails if the files that it reads have changed.
bot_status policy_open(const struct policy_text *text, bot_policy **policy, bot_error *error);

/// Turns the bot that it builds on into the one that plays.
bot_status policy_extend(bot_policy *policy, const bot_def **bot, bot_error *error);

/// Accepts NULL.
void policy_close(bot_policy *policy);

void policy_text_free(struct policy_text *text);

#endif
