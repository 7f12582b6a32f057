// Values that a machine gives to the fields of its states' data.
#include "tests/fsm/stage.h"

struct patrol {
    float speed;
    struct {
        double x;
    } goal;
    int laps;
    bool is_quiet;
    fsm_time pause;
    char cry[6];
};

static const fsm_field fields[] = {
    FSM_FIELD(struct patrol, speed, FSM_FIELD_FLOAT),
    FSM_FIELD(struct patrol, goal.x, FSM_FIELD_DOUBLE),
    FSM_FIELD(struct patrol, laps, FSM_FIELD_INT),
    FSM_FIELD(struct patrol, is_quiet, FSM_FIELD_BOOL),
    FSM_FIELD(struct patrol, pause, FSM_FIELD_TIME),
    FSM_FIELD(struct patrol, cry, FSM_FIELD_TEXT),
    FSM_FIELD(struct patrol, goal, FSM_FIELD_FLOAT),
    {0},
};
static const fsm_behaviour patrol = {"patrol", sizeof(struct patrol), .fields = fields};
static const fsm_behaviour *const behaviours[] = {&patrol, NULL};

#define VALUES(...) .values = ((const fsm_value_def[]){__VA_ARGS__, {0}})

/// Releases the machine.
static struct patrol starting_data(fsm_machine *machine)
{
    fsm_rig *own = fsm_rig_adopt(machine, NULL);
    fsm_machine_release(machine);
    fsm_rig_step(own, 1);
    struct patrol data = *(struct patrol *)fsm_exec_data(fsm_rig_exec(own), (fsm_state_id){1});
    fsm_rig_destroy(own);
    return data;
}

FSM_TEST(values_of_every_type_pass_through_an_image_that_was_made_without_the_c)
{
    fsm_builder_bind(builder(), &(fsm_bindings){.partial = true});
    STATE("a", .behaviour_name = "patrol",
          VALUES({"speed", .number = 0.1}, {"goal.x", .number = 1.0 / 3}, {"laps", .number = -4},
                 {"is_quiet", FSM_VALUE_BOOL, 1}, {"pause", .number = 1.5},
                 {"cry", FSM_VALUE_TEXT, .text = "a=b !"}));
    fsm_machine *unbound = finish_machine(), *machine;
    size_t size;
    const void *image = fsm_machine_image(unbound, &size);
    fsm_state_id state;
    ck_assert_str_eq(fsm_machine_next_value(unbound, &(uint32_t){0}, &state), "speed=0.1");
    ck_assert_uint_eq(state.index, 1);
    ck_assert_int_eq(fsm_machine_load(image, size, &(fsm_load_options){&(fsm_bindings){behaviours}},
                                      &machine, NULL),
                     FSM_OK);
    struct patrol data = starting_data(machine);
    ck_assert(data.speed == 0.1F && data.goal.x == 1.0 / 3 && data.laps == -4 && data.is_quiet);
    ck_assert_int_eq(data.pause, FSM_MS(1500));
    ck_assert_str_eq(data.cry, "a=b !");
    fsm_machine_release(unbound);
}

FSM_TEST(they_lie_over_the_data_from_c_and_follow_a_constant_that_is_tuned)
{
    fsm_builder_add_constant(builder(), &(fsm_constant_def){"zeal", 2.6F});
    STATE("a", .behaviour = &patrol, .data = &(struct patrol){.speed = 9, .laps = 1},
          VALUES({"laps", FSM_VALUE_CONSTANT, .text = "zeal"},
                 {"pause", FSM_VALUE_CONSTANT, .text = "zeal"}));
    fsm_machine *machine = finish_machine(), *tuned;
    fsm_machine_with_constant(machine, "zeal", -1e30F, &tuned, NULL);
    struct patrol data = starting_data(machine);
    ck_assert(data.speed == 9 && data.laps == 3 && data.pause == FSM_MS(2600));
    data = starting_data(tuned);
    ck_assert(data.speed == 9 && data.laps == INT32_MIN && data.pause == 0);
}

FSM_TEST(a_reload_starts_a_state_anew_only_if_its_values_have_changed)
{
    fsm_behaviour busy = patrol;
    busy.init = actor.init;
    for (int round = 0; round < 3; round++) {
        STATE("a", .behaviour = &busy, VALUES({"laps", .number = round == 2 ? 5 : 4}));
        ck_assert_str_eq(round ? reload_staged() : step(), round == 1 ? "" : "a.init");
    }
    ck_assert_int_eq(((struct patrol *)fsm_exec_data(exec(), id_of("a")))->laps, 5);
}

FSM_TEST(a_value_that_does_not_suit_is_refused_once)
{
    fsm_builder_bind(builder(), &(fsm_bindings){behaviours});
    STATE("a", .behaviour = &patrol, .place = {"f", 1},
          VALUES({"sped", .number = 1}, {"laps", .number = 1.5}, {"pause", .number = -1},
                 {"is_quiet", .number = 1}, {"cry", FSM_VALUE_TEXT, .text = "123456"},
                 {"goal", .number = 1}, {"speed", FSM_VALUE_CONSTANT, .text = "k"}));
    STATE("b", .place = {"f", 2}, VALUES({"x"}, {"x"}));
    STATE("c", .behaviour_name = "lost", .place = {"f", 3}, VALUES({"x"}));
    EXPECT_FAULTS(
        "1: error: state \"a\" sets the unknown field \"sped\"; did you mean \"speed\"?\n"
        "1: error: state \"a\" sets \"laps\" to 1.5, but that takes a whole number that an int can "
        "hold\n"
        "1: error: state \"a\" sets \"pause\" to -1, but that takes from 0 to 1000000000 seconds\n"
        "1: error: state \"a\" sets \"is_quiet\" to 1, but that takes true or false\n"
        "1: error: state \"a\" sets \"cry\" to 123456, but that has no room for so long a text\n"
        "1: error: state \"a\" has a behaviour whose field \"goal\" is not of the type that it is "
        "listed with\n"
        "1: error: state \"a\" sets \"speed\" to the unknown constant \"k\"\n"
        "2: error: the field \"x\" of state \"b\" is given twice\n"
        "2: error: state \"b\" sets \"x\", but has no behaviour that lists its fields\n"
        "3: error: no C is bound to the behaviour \"lost\"");
}
