// Capture the flag.
#include "tests/arena/rig.h"

/// Red has fetched blue's flag and stands halfway home with it.
static struct rig start_raid(void)
{
    struct rig rig = rig_start("rR...Bb", (struct arena_setup){ARENA_CAPTURE_THE_FLAG});
    rig_walk(&rig, rig.red, 20);
    rig_walk(&rig, rig.red, -8);
    return rig;
}

static void kill_the_raider(const struct rig *rig)
{
    rig->red->health = 1;
    rig_shoot(rig, rig->blue, ARENA_RIFLE, 180);
}

FSM_TEST(a_flag_goes_with_its_taker_and_scores_at_home)
{
    struct rig rig = start_raid();
    const struct arena_flag *flag = &rig.game->flags[ARENA_BLUE];
    ck_assert(arena_has_flag(rig.game, rig.red) && flag->position.x == rig.red->position.x);
    rig_walk(&rig, rig.red, -8);
    ck_assert(flag->state == ARENA_FLAG_HOME && !arena_has_flag(rig.game, rig.red));
    ck_assert(rig.game->team_scores[ARENA_RED] == 1 && rig.red->score == 5);
    rig_stop(&rig);
}

FSM_TEST(there_is_no_capture_while_ones_own_flag_is_away)
{
    struct rig rig = start_raid();
    rig_walk(&rig, rig.blue, -20);
    rig_walk(&rig, rig.red, -8);
    ck_assert(arena_has_flag(rig.game, rig.red) && arena_has_flag(rig.game, rig.blue));
    ck_assert_int_eq(rig.game->team_scores[ARENA_RED], 0);
    rig_stop(&rig);
}

FSM_TEST(a_dead_carrier_drops_the_flag_and_its_team_can_return_it)
{
    struct rig rig = start_raid();
    const struct arena_flag *flag = &rig.game->flags[ARENA_BLUE];
    kill_the_raider(&rig);
    ck_assert(flag->state == ARENA_FLAG_DROPPED && flag->position.x == 224);
    ck_assert(rig.blue->score == 1 && rig.game->team_scores[ARENA_BLUE] == 0);
    rig_walk(&rig, rig.blue, -12);
    ck_assert(flag->state == ARENA_FLAG_HOME && flag->position.x == 352);
    rig_stop(&rig);
}

FSM_TEST(a_dropped_flag_can_be_taken_again)
{
    struct rig rig = start_raid();
    kill_the_raider(&rig);
    rig_run(&rig, ARENA_RESPAWN_TICKS);
    rig_walk(&rig, rig.red, 12);
    ck_assert(arena_has_flag(rig.game, rig.red));
    rig_stop(&rig);
}

FSM_TEST(a_leavers_flag_lies_for_thirty_seconds)
{
    struct rig rig = start_raid();
    arena_leave(rig.game, rig.red);
    rig_run(&rig, 599);
    ck_assert_int_eq(rig.game->flags[ARENA_BLUE].state, ARENA_FLAG_DROPPED);
    rig_run(&rig, 1);
    ck_assert_int_eq(rig.game->flags[ARENA_BLUE].state, ARENA_FLAG_HOME);
    rig_stop(&rig);
}

FSM_TEST(in_other_modes_flags_are_floor)
{
    struct rig rig = rig_duel("rR...Bb");
    rig_walk(&rig, rig.red, 20);
    ck_assert(!arena_has_flag(rig.game, rig.red));
    rig_stop(&rig);
}
