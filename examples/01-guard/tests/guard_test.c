// The whole guard, with the machine from its file.
#include "../guard.h"

#include <botwright/bot/rig.h>
#include <botwright/fsm/formats.h>

static bot_rig *rig_guard(void)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_machine_read("examples/01-guard/guard.fsm", &(fsm_load_options){&guard.bindings}, &machine,
                     &error);
    ck_assert_msg(machine, "%s", error.message);
    bot_rig *rig = bot_rig_create_with(&(bot_rig_options){&guard, .client.machine = machine});
    fsm_machine_release(machine);
    return rig;
}

FSM_TEST(patrols_chases_attacks_and_flees)
{
    bot_rig *rig = rig_guard();
    bot_rig_add_item(rig, BOT_ITEM_HEALTH, (bot_vec){2000, 0, 0});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "Patrol");
    bot_rig_add_player(rig, "Ada", (bot_vec){900, 0, 0});
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_str_eq(bot_rig_states(rig), "Fight Chase");
    bot_rig_run(rig, FSM_SECONDS(1));
    ck_assert_str_eq(bot_rig_states(rig), "Fight Attack");
    rig->self.health = 10;
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "Flee");
    ck_assert(!rig->orders.firing);
    bot_rig_destroy(rig);
}

FSM_TEST(a_shot_in_the_back_makes_it_turn_and_fight)
{
    bot_rig *rig = rig_guard();
    bot_rig_add_player(rig, "Ada", (bot_vec){-300, 0, 0});
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_DAMAGED, .amount = 5});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "LookAround");
    bot_rig_run(rig, FSM_SECONDS(0.6));
    ck_assert_str_eq(bot_rig_states(rig), "Fight Attack");
    bot_rig_destroy(rig);
}

FSM_TEST(gives_up_three_seconds_after_it_last_saw_the_enemy)
{
    bot_rig *rig = rig_guard();
    bot_player *enemy = bot_rig_add_player(rig, "Ada", (bot_vec){300, 0, 0});
    bot_rig_run(rig, FSM_SECONDS(10));
    bot_rig_remove(rig, enemy->id);
    bot_rig_run(rig, FSM_SECONDS(2.9));
    ck_assert_str_eq(bot_rig_states(rig), "Fight Chase");
    bot_rig_run(rig, FSM_SECONDS(0.2));
    ck_assert_str_eq(bot_rig_states(rig), "LookAround");
    bot_rig_destroy(rig);
}
