// Data, events, chances and requests: the keys that release 0.1 lacked.
#include "tests/fsm/lua/reading.h"
#include "tests/support/text.h"

#include <botwright/fsm/rig.h>

#include <string.h>

#define WITH_DATA(data) WITH_STATES("{ name = 'A', behaviour = 'b', data = " data " }")

static const char *reason_of(const char *text)
{
    static char reason[200];
    fsm_machine *machine = read_machine(text);
    fsm_machine_reason(machine, (fsm_transition_id){1}, reason, sizeof reason);
    fsm_machine_release(machine);
    return reason;
}

FSM_TEST(data_gives_one_image_however_it_is_written)
{
    expect_same_image(WITH_DATA("{ z = '', goal = { y = 2, x = 1 }, at = { 0.1, true } }"),
                      WITH_DATA("{ ['at[1]'] = true, ['goal.x'] = 1.0, ['goal.y'] = 2, z = '', "
                                "['at[0]'] = 0.1 }"));
}

FSM_TEST(faults_in_data_have_their_lines)
{
    EXPECT_ERRORS(WITH_DATA("3"), "2: data must be a table such as");
    EXPECT_ERRORS(WITH_DATA("{ 1,\ngoal = { x = 0/0 },\nf = type,\nt = 'a\\0b' }"),
                  "2: a key in data must be a string, not the number 1",
                  "3: goal.x must be a finite number", "4: f must be", "5: t holds a control");
    EXPECT_ERRORS(WITH_DATA("{ a = { b = 1 }, ['a.b'] = 1 }"), "2: is given twice");
    EXPECT_ERRORS(WITH_DATA("setmetatable({}, { __index = {} })"), "2: data cannot inherit");
    EXPECT_ERRORS("local t = {} t.a = t t.b = t " WITH_DATA("t"), "1: does data contain itself?");
}

FSM_TEST(a_state_has_at_most_1000_values)
{
    const char *text = "for i = 1, n do t[i] = i end " WITH_DATA("{ t = t }");
    fsm_machine_release(read_machine(text_format("t, n = {}, 1000 %s", text)));
    EXPECT_ERRORS(text_format("t, n = {}, 1001 %s", text), "1: limit of 1000 values");
}

FSM_TEST(chances_and_ranges_reach_the_guard)
{
    ck_assert_str_eq(reason_of(WITH_TRANSITIONS("{ to = 'A', event = 'a b', chance = 0.25, "
                                                "minimumTimeInState = { 0, 3 } }")),
                     "on a b if chance 0.25 and 0 s to 3 s in state");
    ck_assert_str_eq(reason_of(WITH_CONDITIONS("{ any = { { 'hit' }, { chance = 0.5 } } }")),
                     "hit is set or chance 0.5");
    ck_assert_str_eq(reason_of(WITH_TRANSITIONS("{ to = 'A', chance = 0 }")), "never");
    ck_assert_str_eq(reason_of(WITH_CONDITIONS("{ chance = 1e-60 }")), "never");
}

FSM_TEST(wrong_chances_ranges_and_targets_are_refused_once)
{
    static const char *const cases[][2] = {
        {"to = 'A', chance = 30", "chance must be a number from 0 to 1, not the number 30"},
        {"to = 'A', chance = 'luck'", "unknown constant \"luck\""},
        {"to = 'A', conditions = { { chance = 1, forAtLeast = 1 } }", "takes no forAtLeast"},
        {"to = 'A', minimumTimeInState = { 3, 1 }", "ends before it starts"},
        {"to = 'A', minimumTimeInState = { 3, 0 }", "ends before it starts"},
        {"to = 'A', minimumTimeInState = { 3, -1 }", "the longest time is negative"},
        {"to = 'A', minimumTimeInState = { 3 }", "is missing \"the longest time\""},
        {"to = 'A', minimumTimeInState = { min = 1, max = 3 }", "write it as { 1, 3 }"},
        {"to = {}", "to needs at least one name"},
        {"to = { 'A', 1 }", "must be a string"},
        {"always = true", "is missing \"to\""},
        {"to = 'A', always = true, event = 'e'", "cannot be eventless too"},
        {"event = { 'e' }", "event must be a string"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        EXPECT_ERRORS(text_format(WITH_TRANSITIONS("{ %s }"), cases[i][0]),
                      text_format("2: %s", cases[i][1]));
    }
}

static fsm_rig *start(const char *text)
{
    fsm_machine *machine = read_machine(text);
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_machine_release(machine);
    fsm_exec_start(fsm_rig_exec(rig));
    return rig;
}

FSM_TEST(a_list_of_targets_enters_several_regions)
{
    fsm_rig *rig = start(
        "local function region(name) return { name = name, initialState = name .. 1, states = { { "
        "name = name .. 1 }, { name = name .. 2 }, { name = name .. 3 } } } end return { "
        "initialState = { 'L2', 'R2' }, anyState = { { to = { 'L3', 'R3' } } }, states = { { name "
        "= 'P', kind = 'parallel', states = { region 'L', region 'R' } } } }");
    ck_assert_str_eq(fsm_rig_states(rig), "P L L2 R R2");
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "P L L3 R R3");
    fsm_rig_destroy(rig);
}

FSM_TEST(a_request_follows_edges_to_a_tagged_state)
{
    fsm_rig *rig = start(
        "return { initialState = 'A', requests = { { name = 'down', duration = 2 } }, states = {"
        "{ name = 'A', parts = { 'idle' }, transitions = { { to = 'B', onRequest = true } } },"
        "{ name = 'B', onlyFor = 'down', transitions = { { to = 'C', transit = true } } },"
        "{ name = 'C', tags = { 'low', 'down' } } } }");
    fsm_exec *exec = fsm_rig_exec(rig);
    const fsm_machine *machine = fsm_exec_machine(exec);
    ck_assert_str_eq(fsm_machine_part(machine, (fsm_state_id){1}, 0), "idle");
    ck_assert_str_eq(fsm_machine_only_for(machine, (fsm_state_id){2}, 0), "down");
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "A");
    fsm_exec_request(exec, fsm_machine_find_request(machine, "down"), FSM_SWITCH, NULL);
    fsm_rig_step(rig, 1);
    fsm_rig_step(rig, 1);
    ck_assert_str_eq(fsm_rig_states(rig), "C");
    fsm_rig_destroy(rig);
}

FSM_TEST(a_file_that_had_these_names_in_its_metatables_reads_as_before)
{
    expect_same_image(
        "local class = { data = { x = 1 }, machine = 'm', event = 'e', always = true, chance = 0.5,"
        "constants = 1, requests = 2, tags = function() end }"
        "local function new(t) return setmetatable(t, { __index = class }) end "
        "return new { initialState = 'A', states = { new { name = 'A', transitions = { new { to = "
        "'A', conditions = { new { condition = 'c' } } } } } } }",
        WITH_STATES("{ name = 'A', transitions = { { to = 'A', conditions = { { condition = 'c' } "
                    "} } } }"));
}
