// The lines here are laid out as the real server's are.
#include "connectors/openarena/server/server.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#define ROUND(time) "  " time " InitGame: \\g_gametype\\0\n"
#define PLAYER(player_number, team) \
    "  0:10 ClientUserinfoChanged: " #player_number " n\\Ann\\t\\" #team "\\hc\\100\n"

#define DUEL ROUND("0:00") PLAYER(0, 0) PLAYER(1, 0)
#define TEAMS ROUND("0:00") PLAYER(0, 1) PLAYER(1, 1) PLAYER(2, 2)

#define EXPECT_STANDING(game_log, player_number, outcome, points, killed, died)   \
    do {                                                                          \
        bot_standing standing = oa_game_log_standing(&(game_log), player_number); \
        ck_assert_int_eq(standing.result, BOT_RESULT_##outcome);                  \
        ck_assert_int_eq(standing.score, points);                                 \
        ck_assert_int_eq(standing.kills, killed);                                 \
        ck_assert_int_eq(standing.deaths, died);                                  \
    } while (0)

static struct oa_game_log read_log(const char *text)
{
    struct oa_game_log game_log = {0};
    FILE *log = fopen(scratch_write("games.log", text), "r");
    oa_game_log_read(&game_log, log);
    fclose(log);
    return game_log;
}

FSM_TEST(nothing_counts_after_a_win)
{
    struct oa_game_log game_log = read_log(DUEL "  0:20 Kill: 1 0 3:\n  0:20 PlayerScore: 1 1:\n"
                                                "  0:20 Exit: Fraglimit hit.\n"
                                                "  0:21 Kill: 1022 1 20:\n" ROUND("0:30"));
    EXPECT_STANDING(game_log, 1, WON, 1, 1, 0);
}

FSM_TEST(a_suicide_is_the_others_point_in_a_duel_but_not_among_three)
{
    struct oa_game_log two = read_log(DUEL "  0:20 Kill: 1 1 5:\n  0:20 PlayerScore: 1 0:\n"
                                           "  0:30 Kill: 1022 1 22:\n  0:30 PlayerScore: 1 0:\n");
    EXPECT_STANDING(two, 0, WON, 2, 0, 0);
    EXPECT_STANDING(two, 1, LOST, 0, 0, 2);
    struct oa_game_log three =
        read_log(DUEL PLAYER(2, 0) "  0:20 Kill: 1 1 5:\n  0:20 PlayerScore: 1 -1:\n");
    EXPECT_STANDING(three, 0, DRAW, 0, 0, 0);
    EXPECT_STANDING(three, 1, LOST, -1, 0, 1);
}

FSM_TEST(a_team_shares_its_score_and_a_mate_is_no_kill)
{
    struct oa_game_log game_log = read_log(TEAMS "  0:20 Kill: 0 1 18:\n  0:20 TeamScore: 1 -1:\n");
    EXPECT_STANDING(game_log, 0, LOST, -1, 0, 0);
    EXPECT_STANDING(game_log, 1, LOST, -1, 0, 1);
    EXPECT_STANDING(game_log, 2, WON, 0, 0, 0);
}

FSM_TEST(captures_decide_a_game_of_flags)
{
    struct oa_game_log game_log = read_log(TEAMS "  0:20 CTF: 0 2 0: Ann got the BLUE flag!\n"
                                                 "  0:30 CTF: 0 2 1: Ann captured the BLUE flag!\n"
                                                 "  0:31 Kill: 2 1 3:\n  0:31 PlayerScore: 2 9:\n");
    EXPECT_STANDING(game_log, 1, WON, 1, 0, 1);
    EXPECT_STANDING(game_log, 2, LOST, 0, 1, 0);
}

FSM_TEST(names_chat_and_damaged_lines_count_for_nothing)
{
    struct oa_game_log game_log = read_log(DUEL "  0:20 say: Kill: 0 1 3:  0:20 Exit: now\n"
                                                "  0:20 Info: PlayerScore: 0 7:\n"
                                                "Kill: 0 1 3:\n  0:20 Kill: 0 64 3:\n  0:20 Kill:\n"
                                                "  0:20 TeamScore: 3 1:\n  0:20 CTF: -1 2 1:\n");
    ck_assert(!game_log.is_closed);
    EXPECT_STANDING(game_log, 0, DRAW, 0, 0, 0);
}

FSM_TEST(half_a_line_waits_for_the_rest)
{
    const char *path = scratch_write("games.log", DUEL "  0:20 PlayerScore: 0 1");
    FILE *log = fopen(path, "r"), *server = fopen(path, "a");
    struct oa_game_log game_log = {0};
    oa_game_log_read(&game_log, log);
    ck_assert_int_eq(game_log.players[0].score, 0);
    fputs("2: Ann now has 12 points\n", server);
    fclose(server);
    oa_game_log_read(&game_log, log);
    fclose(log);
    ck_assert_int_eq(game_log.players[0].score, 12);
}
