// Counting the ticks that a server with its own clock plays without the bot.
#include "tests/connectors/openarena/mock.h"

FSM_TEST(snapshots_that_are_passed_over_or_lost_are_missed)
{
    struct mock *mock = mock_join(mock_create());
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 0);
    mock_send_snapshot(mock);
    mock_send_snapshot(mock);
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 2);
    mock->sequence += 5;
    mock->time += 5 * 50;
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 5);
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 0);
}

FSM_TEST(a_long_step_and_a_repeated_one_are_no_missed_ticks)
{
    struct mock *mock = mock_join(mock_create());
    mock->time += 100;
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 0);
    mock->time -= 50;
    mock_send_snapshot(mock);
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 0);
}

FSM_TEST(a_change_of_level_misses_no_tick)
{
    struct mock *mock = mock_join(mock_create());
    uint32_t round = mock->seen.round;
    mock->sequence += 9;
    mock->time += 5000;
    mock_send_gamestate(mock);
    ck_assert_uint_eq(mock_tick(mock)->missed_ticks, 0);
    ck_assert_uint_eq(mock->seen.round, round + 1);
}
