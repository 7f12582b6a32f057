// Breaks, on executors that the test steps itself.
#include "lab/inspector/inspector.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>
#include <botwright/fsm/formats.h>
#include <botwright/fsm/snapshot.h>

#include <stdio.h>

static fsm_machine *machine_of(const char *state)
{
    char text[100];
    snprintf(text, sizeof text, "{FSM \"m\" {Start \"%s\"} {State \"%s\"}}", state, state);
    fsm_machine *machine;
    ck_assert_int_eq(fsm_machine_read(scratch_write("m.def", text), NULL, &machine, NULL), FSM_OK);
    return machine;
}

static fsm_exec *exec_of(const char *state)
{
    fsm_machine *machine = machine_of(state);
    fsm_exec *exec;
    ck_assert_int_eq(fsm_exec_create(machine, NULL, &exec, NULL), FSM_OK);
    fsm_machine_release(machine);
    return exec;
}

FSM_TEST(a_unit_hits_a_break_that_was_set_before_it_joined)
{
    struct control *control = control_create(CONTROL_LOCKSTEP, true);
    fsm_exec *bot = exec_of("command");
    fsm_exec *unit = exec_of("march");
    fsm_observer observers[2];
    char hit[BOT_TEXT_SIZE];
    control_follow(control, bot, false, &observers[0]);
    ck_assert_int_eq(control_set_break(control, "march", true, NULL), BOT_OK);
    fsm_exec_step(bot, 0);
    ck_assert(!control_end_tick(control, hit) && control_await_turn(control, 0));

    control_follow(control, unit, true, &observers[1]);
    ck_assert_int_eq(control_set_break(control, "mrach", true, NULL), BOT_ERROR_NOT_FOUND);
    fsm_exec_step(unit, 0);
    ck_assert(control_end_tick(control, hit) && !control_await_turn(control, 0));
    ck_assert_str_eq(hit, "march");

    control_give(control, CONTROL_STEP, NULL);
    ck_assert(control_await_turn(control, 0));
    fsm_exec_step(unit, 0);
    ck_assert(!control_end_tick(control, hit) && !control_await_turn(control, 0));
    fsm_exec_destroy(unit);
    fsm_exec_destroy(bot);
    control_destroy(control);
}

FSM_TEST(after_a_reload_breaks_name_the_new_states)
{
    struct control *control = control_create(CONTROL_LOCKSTEP, false);
    fsm_exec *bot = exec_of("old");
    fsm_machine *machine = machine_of("new");
    fsm_observer observer;
    control_follow(control, bot, false, &observer);
    ck_assert_int_eq(control_set_break(control, "new", true, NULL), BOT_ERROR_NOT_FOUND);
    ck_assert_int_eq(fsm_exec_reload(&bot, machine, NULL), FSM_OK);
    ck_assert_int_eq(control_set_break(control, "new", true, NULL), BOT_OK);
    ck_assert_int_eq(control_set_break(control, "old", true, NULL), BOT_ERROR_NOT_FOUND);
    fsm_machine_release(machine);
    fsm_exec_destroy(bot);
    control_destroy(control);
}
