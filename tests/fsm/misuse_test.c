// Calls that a contract rules out.
#include "tests/fsm/stage.h"

#define AT(number) .place.line = (number)

FSM_TEST(a_state_or_a_parameter_that_makes_no_sense_is_a_fault)
{
    STATE("both", .behaviour = &actor, .behaviour_name = "actor", AT(1));
    STATE("laden", .data = "data", AT(2));
    STATE("odd", .kind = 99, AT(3));
    PARAM("heat", 99, AT(4));
    EXPECT_FAULTS("1: error: state \"both\" is given both a behaviour and the name of one\n"
                  "2: error: state \"laden\" is given data, but no behaviour with a data_size\n"
                  "3: error: state \"odd\" is of no known kind\n"
                  "4: error: parameter \"heat\" is of no known type");
}

FSM_TEST(so_is_such_a_guard)
{
    STATE("s");
    PARAM("heat");
    GO("s", "s", {.test_name = ""}, AT(1));
    GO("s", "s", {.script = ""}, AT(2));
    GO("s", "s", {.comparison = FSM_LESS}, AT(3));
    GO("s", "s", {"heat", 99}, AT(4));
    GO("s", "s", {.outcome = 99}, AT(5));
    EXPECT_FAULTS(
        "1: error: the guard of \"s\" -> \"s\" has a condition without a proper name\n"
        "2: error: the guard of \"s\" -> \"s\" has an empty script\n"
        "3: error: the guard of \"s\" -> \"s\" has a parameter without a proper name\n"
        "4: error: the guard of \"s\" -> \"s\" has a comparison of no known kind\n"
        "5: error: the guard of \"s\" -> \"s\" has an outcome other than FSM_DONE and FSM_FAILED");
}

FSM_TEST(subsets_have_different_names_and_only_one_is_initial)
{
    STATE("s");
    fsm_builder_add_subset(builder(), &(fsm_subset_def){"calm", .initial = true, AT(1)});
    fsm_builder_add_subset(builder(), &(fsm_subset_def){"calm", AT(2)});
    fsm_builder_add_subset(builder(), &(fsm_subset_def){"wild", .initial = true, AT(3)});
    EXPECT_FAULTS("2: error: duplicate subset \"calm\"\n"
                  "3: error: subset \"wild\" is the second initial one");
}

FSM_TEST(a_machine_that_lacks_its_c_runs_nowhere)
{
    static const fsm_bindings partial = {.partial = true};
    STATE("s", .behaviour_name = "absent");
    fsm_builder_bind(builder(), &partial);
    fsm_machine *machine = finish_machine();
    max_align_t room[64];
    fsm_exec *lodged;
    fsm_crowd *crowd;
    ck_assert_int_eq(fsm_exec_create_in(room, sizeof room, machine, NULL, &lodged, NULL),
                     FSM_ERROR_UNBOUND);
    ck_assert_int_eq(fsm_crowd_create(machine, NULL, &crowd, NULL), FSM_ERROR_UNBOUND);
    fsm_machine_release(machine);
}

static void meddle(const fsm_tick *tick, void *statuses)
{
    fsm_status *status = statuses;
    fsm_exec *own = tick->exec;
    status[0] = fsm_exec_reload(&own, fsm_exec_machine(own), NULL);
    status[1] = fsm_exec_restore(own, "", 0, NULL);
    status[2] = fsm_exec_explain(own, &(fsm_observer){0});
    status[3] = fsm_exec_step_with(own, 1, NULL);
}

FSM_TEST(a_callback_cannot_reload_restore_explain_or_step_its_own_executor)
{
    fsm_status statuses[4] = {0};
    STATE("s", .callbacks = {.enter = meddle, .user = statuses});
    step();
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(statuses[i], FSM_ERROR_BUSY);
    }
}
