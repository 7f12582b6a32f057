// Named constants, and comparisons of two parameters.
#include "tests/fsm/lua/reading.h"

#include <botwright/fsm/crowd.h>
#include <botwright/fsm/image.h>
#include <botwright/fsm/rig.h>

#include <math.h>
#include <string.h>

/// The constants are on line 2, and the conditions on line 3.
#define WITH(constants, conditions)                                                         \
    "return { initialState = 'A', parameters = { { name = 'hp', type = 'float' }, "         \
    "{ name = 'ammo', type = 'float' }, { name = 'sees', type = 'bool' }, "                 \
    "{ name = 'hears', type = 'bool' }, { name = 'hit', type = 'trigger' } }, constants = " \
    "{\n" constants "}, states = { { name = 'B' }, { name = 'A', transitions = {\n"         \
    "{ to = 'B', conditions = { " conditions " } } } } } }"

#define LOW "{ name = 'low', default = 4, min = 0, max = 9 },"

static fsm_machine *sample(void)
{
    fsm_machine *machine;
    ck_assert_int_eq(fsm_machine_load_file("tests/samples/version-2.fsmbin", NULL, &machine, NULL),
                     FSM_OK);
    return machine;
}

static fsm_machine *tuned(fsm_machine *machine, const char *name, float value)
{
    fsm_machine *variant;
    ck_assert_int_eq(fsm_machine_with_constant(machine, name, value, &variant, NULL), FSM_OK);
    fsm_machine_release(machine);
    return variant;
}

static fsm_rig *adopt(fsm_machine *machine)
{
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_machine_release(machine);
    return rig;
}

static const char *after(fsm_rig *rig, double seconds, float health, float enemy_health)
{
    fsm_exec_step_with(fsm_rig_exec(rig), FSM_SECONDS(seconds), (float[]){health, enemy_health});
    return fsm_rig_states(rig);
}

static uint32_t version_of(const char *text)
{
    fsm_machine *machine = read_machine(text);
    uint32_t version = ((const uint32_t *)fsm_machine_image(machine, &(size_t){0}))[1];
    fsm_machine_release(machine);
    return version;
}

FSM_TEST(the_image_of_version_2_opens_whole)
{
    fsm_machine *machine = sample();
    ck_assert_uint_eq(fsm_machine_constant_count(machine), 3);
    ck_assert_str_eq(fsm_machine_constant(machine, 1).help, "when to flee");
    ck_assert_str_eq(fsm_machine_constant(machine, 2).of, "hurt");
    char reason[200];
    fsm_machine_reason(machine, (fsm_transition_id){2}, reason, sizeof reason);
    ck_assert_str_eq(reason, "health >= 85 (well) for 2 s (rest)");
    fsm_rig *rig = adopt(machine);
    ck_assert_str_eq(after(rig, 1, 40, 100), "Fight");
    ck_assert_str_eq(after(rig, 1, 39, 39), "Fight");
    ck_assert_str_eq(after(rig, 1, 39, 40), "Flee");
    ck_assert_str_eq(after(rig, 1, 85, 0), "Flee");
    ck_assert_str_eq(after(rig, 1.9, 85, 0), "Flee");
    ck_assert_str_eq(after(rig, 0.1, 85, 0), "Fight");
    fsm_rig_destroy(rig);
}

FSM_TEST(a_tuned_constant_moves_thresholds_times_and_those_that_follow_it)
{
    fsm_rig *rig = adopt(tuned(tuned(sample(), "hurt", 20), "rest", 0));
    ck_assert_str_eq(after(rig, 1, 20, 100), "Fight");
    ck_assert_str_eq(after(rig, 1, 19, 100), "Flee");
    ck_assert_str_eq(after(rig, 1, 44, 100), "Flee");
    ck_assert_str_eq(after(rig, 1, 45, 100), "Fight");
    ck_assert_str_eq(after(rig, 1, 5, 100), "Flee");
    ck_assert_str_eq(after(rig, 0.01, 5, 100), "Hide");
    fsm_rig_destroy(rig);
}

FSM_TEST(tuning_gives_the_image_that_an_edit_would_and_survives_pruning)
{
    fsm_machine *edited =
        read_machine(WITH("{ name = 'low', default = 7, min = 0, max = 9 }", "{'hp', '<', 'low'}"));
    fsm_machine *machine = tuned(read_machine(WITH(LOW, "{'hp', '<', 'low'}")), "low", 7);
    size_t size;
    const void *image = fsm_machine_image(machine, &size);
    ck_assert_mem_eq(image, fsm_machine_image(edited, &(size_t){0}), size);
    fsm_machine_release(edited);
    fsm_machine_release(machine);

    fsm_machine *pruned;
    machine = sample();
    ck_assert_int_eq(fsm_machine_without(machine, &(fsm_transition_id){1}, 1, &pruned, NULL),
                     FSM_OK);
    pruned = tuned(pruned, "hurt", 10);
    char reason[200];
    fsm_machine_reason(pruned, (fsm_transition_id){1}, reason, sizeof reason);
    ck_assert_str_eq(reason, "health >= 25 (well) for 2 s (rest)");
    fsm_machine_release(pruned);
    fsm_machine_release(machine);
}

FSM_TEST(only_a_constant_of_its_own_can_be_tuned_and_only_within_its_range)
{
    fsm_machine *machine = sample(), *variant;
    fsm_error error;
    ck_assert_int_eq(fsm_machine_with_constant(machine, "hurt", 101, &variant, &error),
                     FSM_ERROR_ARGUMENT);
    ck_assert_str_eq(error.message, "constant \"hurt\" must be from 0 to 100, not 101");
    ck_assert_int_eq(fsm_machine_with_constant(machine, "hurt", NAN, &variant, NULL),
                     FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(fsm_machine_with_constant(machine, "well", 1, &variant, NULL),
                     FSM_ERROR_ARGUMENT);
    ck_assert_int_eq(fsm_machine_with_constant(machine, "health", 1, &variant, NULL),
                     FSM_ERROR_UNKNOWN);
    ck_assert_ptr_null(variant);
    fsm_machine_release(machine);
}

FSM_TEST(an_image_has_the_lowest_version_that_can_hold_it)
{
    ck_assert_uint_eq(version_of(WITH("", "{'hp', '<', 4}")), 1);
    ck_assert_uint_eq(version_of(WITH("", "{'hp', '<', 'ammo'}")), 2);
    ck_assert_uint_eq(version_of(WITH(LOW, "{'hp', '<', 'low'}")), 2);
}

FSM_TEST(a_faulty_constant_gives_one_error)
{
    EXPECT_ERRORS(WITH("{ name = 'low' }", "{'hp', '<', 'low'}"), "2: default");
    EXPECT_ERRORS(WITH("{ name = 'low', default = 1, min = 0 }", "{'hp', '<', 'low'}"), "2: max");
    EXPECT_ERRORS(WITH("{ name = 'low', default = 'x' }", "{'hp', '<', 'low'}"),
                  "2: must be a number");
    EXPECT_ERRORS(WITH("{ name = 'low', default = math.huge }", "{'hp', '<', 'low'}"),
                  "2: not finite");
    EXPECT_ERRORS(WITH("{ name = 'low', default = 5, min = 6, max = 7 }", "{'hp', '<', 'low'}"),
                  "2: outside its own range");
    EXPECT_ERRORS(WITH("{ name = 'low', default = 5, min = 7, max = 6 }", "{'hp', '<', 'low'}"),
                  "2: minimum above");
    EXPECT_ERRORS(WITH("{ name = 'low', default = 5, times = 2 }", "{'hp', '<', 'low'}"),
                  "2: takes either");
    EXPECT_ERRORS(WITH(LOW LOW, "{'hp', '<', 'low'}"), "2: duplicate constant \"low\"");
    EXPECT_ERRORS(WITH("{ name = 'ammo', default = 1 }", "{'hp', '<', 'ammo'}"),
                  "2: duplicate name \"ammo\"");
    EXPECT_ERRORS(WITH(LOW "{ name = 'high', of = 'lw' }", "{'hp', '<', 'high'}"),
                  "2: did you mean \"low\"");
    EXPECT_ERRORS(WITH("{ name = 'high', of = 'high' }", "{'hp', '<', 'high'}"),
                  "2: unknown earlier constant");
    EXPECT_ERRORS(WITH(LOW "{ name = 'high', of = 'low', times = 0 }", "{'hp', '<', 'high'}"),
                  "2: other than 0");
}

FSM_TEST(a_name_must_suit_its_place)
{
    EXPECT_ERRORS(WITH(LOW, "{'hp', '<', 'lw'}"), "3: did you mean \"low\"");
    EXPECT_ERRORS(WITH(LOW, "{'hp', '<', 'sees'}"), "3: one is a float, and the other a bool");
    EXPECT_ERRORS(WITH(LOW, "{'hp', '<', 'hit'}"), "3: a trigger cannot be compared");
    EXPECT_ERRORS(WITH(LOW, "{'sees', '==', 'low'}"), "3: must be compared with true or false");
    EXPECT_ERRORS(WITH(LOW, "{'sees', forAtLeast = 'ammo'}"), "3: unknown constant \"ammo\"");
    EXPECT_ERRORS(WITH("{ name = 'low', default = 1 }", "{'sees', forAtLeast = 'low'}"),
                  "3: needs a range");
    EXPECT_ERRORS(
        WITH(LOW "{ name = 'less', of = 'low', plus = -1 }", "{'sees', forAtLeast = 'less'}"),
        "3: needs a range");
    fsm_machine_release(read_machine(WITH("", "{'sees', '~=', 'hears'}")));
}

FSM_TEST(a_crowd_compares_two_parameters_by_its_executors)
{
    fsm_machine *machine = read_machine(WITH("", "{'hp', '<', 'ammo'}"));
    fsm_crowd *crowd;
    ck_assert_int_eq(fsm_crowd_create(machine, &(fsm_crowd_options){2}, &crowd, NULL), FSM_OK);
    ck_assert_str_eq(fsm_crowd_obstacle(crowd), "it compares two parameters");
    fsm_crowd_destroy(crowd);
    fsm_machine_release(machine);
}
