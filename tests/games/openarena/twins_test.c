// On the real server too, neither an entrant's name nor its place in the list reaches the game.
#include "tests/support/twins.h"

#include <botwright/fsm/check.h>

FSM_TEST_WITHIN(identical_bots_play_the_same_games_against_the_same_opponent, 120)
{
    assert_twins_play_alike("openarena:aggressor", "Sarge:3", "2");
}
