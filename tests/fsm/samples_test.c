// What earlier releases stored must go on opening.
#include "tests/support/scratch.h"

#include <botwright/fsm/rig.h>

static fsm_outcome count_steps(const fsm_tick *tick, void *data)
{
    (void)tick;
    ++*(int32_t *)data;
    return FSM_CONTINUE;
}

static bool is_stormy(const fsm_tick *tick, const void *user)
{
    (void)tick, (void)user;
    return false;
}

FSM_TEST(the_image_and_the_snapshot_of_version_1_open_whole)
{
    fsm_bindings bindings = {
        (const fsm_behaviour *[]){&(fsm_behaviour){"count", sizeof(int32_t), .run = count_steps},
                                  NULL},
        (const fsm_condition *[]){&(fsm_condition){"storm", is_stormy}, NULL},
    };
    fsm_machine *machine;
    ck_assert_int_eq(fsm_machine_load_file("tests/samples/version-1.fsmbin",
                                           &(fsm_load_options){&bindings}, &machine, NULL),
                     FSM_OK);
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_exec *exec = fsm_rig_exec(rig);
    fsm_machine_release(machine);

    // Saved two steps into the pause, which came while hauling, a second after the light went out.
    size_t size;
    const char *snapshot = scratch_read("tests/samples/version-1.snapshot", &size);
    ck_assert_int_eq(fsm_exec_restore(exec, snapshot, size, NULL), FSM_OK);
    ck_assert_str_eq(fsm_rig_states(rig), "pause eat talk");
    ck_assert_int_eq(fsm_exec_now(exec), FSM_SECONDS(4));
    ck_assert_float_eq(fsm_exec_float(exec, fsm_machine_find_float(machine, "fuel")), 0.25);
    ck_assert_int_eq(*(int32_t *)fsm_exec_data(exec, fsm_machine_find_state(machine, "talk")), 2);
    fsm_rig_step(rig, FSM_SECONDS(2) - 1);
    ck_assert_str_eq(fsm_rig_states(rig), "pause eat talk");
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "work haul");
    fsm_rig_destroy(rig);
}
