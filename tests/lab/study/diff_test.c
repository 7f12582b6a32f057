// botwright diff.
#include "tests/lab/study/recorded.h"

static void expect_no_difference(struct process diff)
{
    ck_assert_msg(diff.status == 0, "%.700s%.700s", diff.out, diff.err);
    ASSERT_CONTAINS(diff.out, "No difference in ");
    ck_assert_str_eq(diff.err, "");
}

FSM_TEST(a_recorded_bot_replays_with_its_seed_and_settings)
{
    const char *game = RECORD("follower", "--seconds=60", "--opponents=fight,wander", "--seed=9",
                              "--set=patience=0.3");
    struct process diff = COMMAND("diff", game, "follower");
    expect_no_difference(diff);
    ASSERT_CONTAINS(diff.out, "up to 60 s");
    ck_assert_int_eq(COMMAND("diff", game, "follower", "--set=patience=1").status, 1);
}

FSM_TEST(an_edited_threshold_shows_at_the_first_tick_that_it_matters)
{
    const char *game = RECORD("follower", "--seconds=60");
    const char *bot = copy_example("examples/00-follower");
    edit_example("bot/follower.c", "patience), 1,", "patience), 2,");
    struct process diff = COMMAND("diff", game, bot);
    char expected[64];
    snprintf(expected, sizeof expected, "First difference at %s s",
             time_of(game, "follow", "collect"));
    ck_assert_int_eq(diff.status, 1);
    ASSERT_CONTAINS(diff.out, expected);
    ASSERT_CONTAINS(diff.out, "Fired       follow -> collect: not seeing a player for 1 s");
    ASSERT_CONTAINS(strstr(diff.out, "\nNow\n"), "[held 1 of 2 s]");
}

FSM_TEST(orders_alone_make_a_difference)
{
    struct process diff =
        COMMAND("diff", RECORD("follower", "--seconds=60"), "follower", "--set=distance=2000");
    ck_assert_int_eq(diff.status, 1);
    ASSERT_CONTAINS(diff.out, ": the orders.");
}

FSM_TEST(a_machine_that_is_only_numbered_otherwise_makes_none)
{
    const char *game = RECORD("guard", "--seconds=30", "--opponents=fight");
    const char *own = scratch_read("examples/01-guard/guard.fsm", NULL);
    const char *longer = write_edited(
        "longer.fsm", own, "    states = {\n",
        "states = {{name = 'Spare', transitions = {{to = 'Patrol', minimumTimeInState = 1}}},");
    struct process diff = COMMAND("diff", game, "guard", "--machine", longer);
    ck_assert_msg(diff.status == 0, "%.700s%.700s", diff.out, diff.err);
    const char *timid = write_edited("timid.fsm", own, "default = 450", "default = 50");
    ck_assert_int_eq(COMMAND("diff", game, "guard", "--machine", timid).status, 1);
}

FSM_TEST(a_unit_that_decides_otherwise_is_named)
{
    const char *game = record_squad();
    expect_no_difference(COMMAND("diff", game, "squad"));
    struct process diff = COMMAND("diff", game, "squad", "--set=kite_within=0");
    ck_assert_int_eq(diff.status, 1);
    ASSERT_CONTAINS(diff.out, "at 0.55 s, in tick 11: the states of unit ");
    diff = COMMAND("diff", game, "squad", "--set=stride=50");
    ASSERT_CONTAINS(diff.out, "at 0.55 s, in tick 11: the orders of unit ");
}
