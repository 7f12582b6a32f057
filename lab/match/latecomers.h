// Bots that enter a tournament which has begun: late ones, and corrected ones.
#ifndef LAB_MATCH_LATECOMERS_H
#define LAB_MATCH_LATECOMERS_H

#include "lab/match/tournament.h"

/// Enters each bot of `given`, by its name. A new one is added. One that has changed takes its
/// namesake's place, whose games are deleted; one that has not is left as it is. One that does not
/// compile or load is set aside, and any namesake plays on. The store changes whole or not at all.
///
/// `roster` and `experiment` are the tournament's, whose store has been claimed.
bot_status latecomers_admit(struct tournament *tournament, struct roster *roster,
                            struct experiment *experiment, const struct experiment *given,
                            bot_error *error);

#endif
