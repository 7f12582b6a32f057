// The follower collects items until it sees a player, and follows until it has lost them.
#ifndef FOLLOWER_H
#define FOLLOWER_H

#include <botwright/bot.h>

/// What the states share. Both fields can be tuned: `botwright run follower --set patience=5`.
struct follower {
    float distance;
    float patience;
};

extern const bot_def follower;

extern const fsm_behaviour collect;
extern const fsm_behaviour follow;

extern const fsm_condition sees_player;

#endif
