// Two copies of the hunter under different names, which must fare alike.
#ifndef TESTS_SUPPORT_TWINS_H
#define TESTS_SUPPORT_TWINS_H

/// Plays a round robin in which they are entered on either side of the guard, and before one of the
/// game's own opponents. The test fails unless their games against those two are the same.
void assert_twins_play_alike(const char *server, const char *opponent, const char *games);

#endif
