#include "probe.h"

/// Each parameter moves what follows by four bytes. Where run.sh asks, a misaligned read traps.
static void check_alignment_after(int param_count)
{
    fsm_builder *builder = fsm_builder_create(NULL);
    for (int i = 0; i < param_count; i++) {
        fsm_builder_add_param(builder, &(fsm_param_def){(char[]){(char)('a' + i), '\0'}});
    }
    fsm_builder_add_state(builder, &(fsm_state_def){"shut"});
    fsm_builder_add_state(builder, &(fsm_state_def){"open"});
    fsm_builder_add_transition(builder, &(fsm_transition_def){"shut", "open", .event = "knock"});
    fsm_builder_set_initial(builder, "shut");
    fsm_machine *machine = finish(builder);
    fsm_exec *exec;
    REQUIRE(fsm_exec_create(machine, &(fsm_exec_options){.seed = 1}, &exec, NULL) == FSM_OK);
    REQUIRE(fsm_exec_post(exec, &(fsm_event){"knock", .delay = 5}) == FSM_OK);
    REQUIRE(fsm_exec_step(exec, 5) == FSM_OK);
    REQUIRE(fsm_exec_is_active(exec, fsm_machine_find_state(machine, "open")));
    fsm_exec_destroy(exec);
    fsm_machine_release(machine);
}

/// Its regions' data comes to more than 32 bits can count.
static void check_a_huge_executor(void)
{
    enum {
        REGIONS = 4097
    };
    const fsm_behaviour hoard = {"hoard", FSM_MAX_DATA};
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_add_state(builder, &(fsm_state_def){"all", .kind = FSM_STATE_PARALLEL});
    for (int i = 0; i < REGIONS; i++) {
        char name[16];
        snprintf(name, sizeof name, "r%d", i);
        fsm_builder_add_state(builder, &(fsm_state_def){name, "all", .behaviour = &hoard});
    }
    fsm_builder_set_initial(builder, "all");
    fsm_machine *machine;
    fsm_status status = fsm_builder_finish(builder, &machine, NULL);
    REQUIRE(status == (sizeof(size_t) > 4 ? FSM_OK : FSM_ERROR_MEMORY));
    REQUIRE(status || fsm_exec_size(machine, NULL) / FSM_MAX_DATA >= REGIONS);
    fsm_machine_release(machine);
    fsm_builder_destroy(builder);
}

void check_layouts(void)
{
    for (int count = 0; count < 4; count++) {
        check_alignment_after(count);
    }
    check_a_huge_executor();
}
