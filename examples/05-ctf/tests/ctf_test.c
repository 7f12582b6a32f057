#include "../ctf.h"

#include <botwright/bot/rig.h>

static bot_flag *ours, *theirs;

static bot_rig *rig_as(enum role role)
{
    bot_setting setting = {"role", role};
    bot_rig *rig =
        bot_rig_create_with(&(bot_rig_options){&ctf, .client = {.settings = &setting, 1}});
    rig->self.team = BOT_TEAM_RED;
    ours = bot_rig_add_flag(rig, BOT_TEAM_RED, (bot_vec){-100, 0, 0});
    theirs = bot_rig_add_flag(rig, BOT_TEAM_BLUE, (bot_vec){5000, 0, 0});
    bot_rig_run(rig, FSM_MS(300));
    return rig;
}

FSM_TEST(a_role_that_a_fight_interrupts_resumes_where_it_was)
{
    bot_rig *rig = rig_as(TAKER);
    ck_assert_str_eq(bot_rig_states(rig), "duty taker raid");
    bot_player *enemy = bot_rig_add_player(rig, "Sarge", (bot_vec){400, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "fight");
    bot_rig_remove(rig, enemy->id);
    bot_rig_run(rig, FSM_MS(100));
    ck_assert_str_eq(bot_rig_states(rig), "duty taker raid"); // and not "muster" or "arm"
    bot_assert_going_to(rig, theirs->base);
    bot_rig_destroy(rig);
}

FSM_TEST(whoever_has_the_flag_runs_home_and_shoots_on_the_way)
{
    bot_rig *rig = rig_as(HUNTER);
    rig->self.position.x = 4000;
    rig->self.has_flag = true;
    bot_rig_run(rig, FSM_MS(600));
    bot_rig_add_player(rig, "Sarge", (bot_vec){3500, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "duty taker carry");
    ck_assert(rig->orders.firing);
    bot_assert_going_to(rig, ours->base);
    bot_rig_destroy(rig);
}

FSM_TEST(a_carrier_holds_on_at_the_base_until_our_flag_is_back)
{
    bot_rig *rig = rig_as(TAKER);
    *ours = (bot_flag){BOT_TEAM_RED, BOT_FLAG_CARRIED, ours->base};
    rig->self.has_flag = true;
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_str_eq(bot_rig_states(rig), "duty taker seek"); // as nobody else could
    bot_rig_add_player(rig, "Mate", (bot_vec){0})->team = BOT_TEAM_RED;
    rig->self.position = theirs->base;
    bot_rig_run(rig, FSM_SECONDS(18));
    ck_assert_str_eq(bot_rig_states(rig), "duty taker hold");
    ours->state = BOT_FLAG_HOME;
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "duty taker carry");
    bot_rig_destroy(rig);
}

FSM_TEST(the_hunter_goes_where_a_team_mate_saw_our_flag)
{
    bot_rig *rig = rig_as(HUNTER);
    *ours = (bot_flag){BOT_TEAM_RED, BOT_FLAG_CARRIED, ours->base};
    bot_rig_add_message(rig, NULL, &(bot_message){"our flag", {0, 3000, 0}});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "duty hunter chase");
    bot_assert_going_to(rig, (bot_vec){0, 3000, 0});
    bot_rig_run(rig, FSM_SECONDS(4.1));
    bot_assert_going_to(rig, theirs->base);
    bot_rig_destroy(rig);
}

FSM_TEST(the_defender_guards_and_reports_a_flag_that_it_sees)
{
    bot_rig *rig = rig_as(DEFENDER);
    ck_assert_str_eq(bot_rig_states(rig), "duty defender guard");
    rig->self.facing = (bot_angles){0};
    *ours = (bot_flag){BOT_TEAM_RED, BOT_FLAG_DROPPED, ours->base, true, {700, 0, 0}};
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "duty defender recover");
    ck_assert_float_eq(bot_rig_sent(rig, "our flag")->position.x, 700);
    bot_rig_destroy(rig);
}

FSM_TEST(roles_go_by_places_in_the_team)
{
    bot_rig *rig = bot_rig_create(&ctf, &keep_watch);
    rig->self = (bot_self){{99}, BOT_TEAM_RED, .alive = true};
    for (enum role role = TAKER; role <= ROLES; role++) {
        ck_assert(bot_rig_holds(rig, &is_role[role % ROLES]));
        bot_rig_add_player(rig, "Mate", (bot_vec){0})->team = BOT_TEAM_RED;
    }
    bot_rig_destroy(rig);
}
