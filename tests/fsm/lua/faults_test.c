// Each mistake gives one error, which says what is wrong.
#include "tests/fsm/lua/reading.h"

#include <string.h>

FSM_TEST(six_mistakes_give_six_errors_at_their_lines)
{
    EXPECT_ERRORS("-- A sentry: Wacth, Fihgt and alarmd in a comment mislead nobody.\n"
                  "return {\n"
                  "  initialState = 'Wacth',\n"
                  "  parameters = {\n"
                  "    { name = 'ammo', type = 'float', default = 30 },\n"
                  "    { name = 'seesThief', type = 'bool' },\n"
                  "    { name = 'ammo', type = 'float' },\n"
                  "    { name = 'alarmed', type = 'trigger' },\n"
                  "  },\n"
                  "  anyState = { { to = 'Reload', conditions = { { 'ammo', '<', 1 } } } },\n"
                  "  states = {\n"
                  "    { name = 'Watch', transitions = {\n"
                  "      { to = 'Fight', conditions = { { 'seesThief', '<', true } } },\n"
                  "      { to = 'Fight', conditions = { { 'alarmd' } } },\n"
                  "    } },\n"
                  "    { name = 'Reload', transitions = { {\n"
                  "      minimumTimeInState = 2,\n"
                  "      to = 'Fihgt',\n"
                  "    } } },\n"
                  "    { name = 'Fight' },\n"
                  "    {\n"
                  "      name = 'Reload',\n"
                  "    },\n"
                  "  },\n"
                  "}\n",
                  "3: did you mean \"Watch\"", "7: duplicate parameter \"ammo\"",
                  "13: has no order", "14: did you mean \"alarmed\"", "18: did you mean \"Fight\"",
                  "22: duplicate state \"Reload\"; the first is on line 16");
}

FSM_TEST(a_value_must_suit_its_parameter)
{
    EXPECT_ERRORS(WITH_CONDITIONS("{'sees', '==', 1}"), "2: must be true or false, not the number");
    EXPECT_ERRORS(WITH_CONDITIONS("{'hp', '==', true}"), "2: must be a number, not true");
    EXPECT_ERRORS(WITH_CONDITIONS("{'hp', '<', '20'}"), "2: not the string \"20\"");
    EXPECT_ERRORS(WITH_CONDITIONS("{'hp', '<', 0/0}"), "2: NaN");
    EXPECT_ERRORS(WITH_CONDITIONS("{'hp', '<', 1e39}"), "2: range");
    EXPECT_ERRORS(WITH_CONDITIONS("{'hit', '==', true}"), "2: is a trigger");
    EXPECT_ERRORS(WITH_CONDITIONS("{'sees', '<', 3}"), "2: has no order");
    EXPECT_ERRORS(WITH_CONDITIONS("{'hp'}"), "2: needs a comparison");
}

FSM_TEST(a_default_must_suit_its_parameter)
{
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a', type = 'trigger',\ndefault = false }"), "3: trigger");
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a', type = 'bool', default = 1 }"), "2: true or false");
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a', type = 'float', default = true }"), "2: a number");
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a', type = 'float', default = 0/0 }"), "2: NaN");
}

FSM_TEST(unknown_words_come_with_the_right_one)
{
    EXPECT_ERRORS(WITH_CONDITIONS("{'hp', '!=', 1}"), "2: did you mean \"~=\"");
    EXPECT_ERRORS(WITH_CONDITIONS("{'sees', '=', true}"), "2: did you mean \"==\"");
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a', type = 'boolean' }"), "2: did you mean \"bool\"");
    EXPECT_ERRORS(WITH_TRANSITIONS("{ to = 'A', kind = 'x' }"), "2: \"interrupt\" or \"normal\"");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A', kind = 'paralel', states = { { name = 'B' } } }"),
                  "2: did you mean \"parallel\"");
}

FSM_TEST(times_and_priorities_have_ranges)
{
    EXPECT_ERRORS(WITH_TRANSITIONS("{ to = 'A', minimumTimeInState = -1e-9 }"), "2: negative");
    EXPECT_ERRORS(WITH_TRANSITIONS("{ to = 'A', minimumTimeInState = 0/0 }"), "2: NaN");
    EXPECT_ERRORS(WITH_CONDITIONS("{ 'sees', forAtLeast = math.huge }"), "2: at most");
    EXPECT_ERRORS(WITH_TRANSITIONS("{ to = 'A', priority = 1.5 }"), "2: whole number");
    EXPECT_ERRORS(WITH_TRANSITIONS("{ to = 'A', priority = 1 << 31 }"), "2: 32 bits");
}

FSM_TEST(a_misspelt_key_is_read_as_the_right_one)
{
    EXPECT_ERRORS(WITH_STATES("{ nmae = 'A' }"), "2: did you mean \"name\"");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A', behavior = 'b' }"), "2: did you mean \"behaviour\"");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A', transition = {\n{ to = 'B' } } }"),
                  "2: did you mean \"transitions\"", "3: unknown state \"B\"");
    EXPECT_ERRORS(WITH_TRANSITIONS("{ target = 'A' }"), "2: which takes to, conditions");
}

FSM_TEST(a_key_may_be_given_only_once)
{
    EXPECT_ERRORS(WITH_TRANSITIONS("{ to = 'B',\n['to'] = 'A' }"), "3: duplicate key \"to\"");
}

FSM_TEST(a_list_may_have_no_holes_or_keys)
{
    EXPECT_ERRORS(WITH_STATES("{ name = 'B' },\nnil,\n{ name = 'C' }"), "3: item 2 is nil");
    EXPECT_ERRORS(WITH_CONDITIONS("{'sees'},\nforAtLeast = 2"),
                  "3: \"forAtLeast\" does not belong");
}

FSM_TEST(states_and_parameters_keyed_by_name_are_one_mistake)
{
    EXPECT_ERRORS(WITH_STATES("A = { transitions = { { to = 'B' } } }, B = {}"),
                  "1: keyed by name");
    EXPECT_ERRORS("return { initialState = 'A', states = { { name = 'A' } },\n"
                  "parameters = { hp = 'float', sees = { type = 'bool' } },\n"
                  "anyState = { { to = 'A', conditions = { {'hp', '<', 1}, {'sees'} } } } }",
                  "2: keyed by name");
}

FSM_TEST(a_lone_item_needs_its_list)
{
    EXPECT_ERRORS(WITH_CONDITIONS("'hp', '<', 1"), "2: conditions must be a list");
    EXPECT_ERRORS(WITH_CONDITIONS("condition = 'armed'"), "2: conditions must be a list");
    EXPECT_ERRORS(WITH_TRANSITIONS("to = 'A'"), "1: transitions must be a list");
    EXPECT_ERRORS(WITH_STATES("name = 'A'"), "1: states must be a list");
}

FSM_TEST(a_condition_has_one_form)
{
    EXPECT_ERRORS(WITH_CONDITIONS("{ forAtLeast = 1 }"), "2: needs one of");
    EXPECT_ERRORS(WITH_CONDITIONS("{ 'sees', condition = 'armed' }"), "2: only one");
    EXPECT_ERRORS(WITH_CONDITIONS("{ 'hp', '<' }"), "2: both a comparison and a value");
    EXPECT_ERRORS(WITH_CONDITIONS("{ 'hp', '<', 1, 2, 3 }"), "2: too many values");
    EXPECT_ERRORS(WITH_CONDITIONS("{ any = {}, forAtLeast = 1 }"), "2: at least one");
}

FSM_TEST(what_is_missing_is_named)
{
    EXPECT_ERRORS("\nreturn { states = { { name = 'A' } } }", "2: initialState");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A', states = { { name = 'B' } } }"), "2: initialState");
    EXPECT_ERRORS("return { initialState = 'A' }", "1: no states");
    EXPECT_ERRORS(WITH_TRANSITIONS("{ internal = true }"), "2: missing \"to\"");
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a' }"), "2: missing \"type\"");
    EXPECT_ERRORS("", "1: returns no table");
    EXPECT_ERRORS("return 3", "1: must be a table");
}

FSM_TEST(a_lost_name_has_no_echoes)
{
    EXPECT_ERRORS(WITH_STATES("{ transitions = { { to = 'A' } } }"), "2: missing \"name\"");
    EXPECT_ERRORS(WITH_STATES("'A'"), "2: a state must be a table");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A', initialState = 'B', states = { { name = 2 } } }"),
                  "2: name must be a string");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A\\0' }"), "2: control character");
}

FSM_TEST(undefined_globals_are_errors_that_hide_no_others)
{
    EXPECT_ERRORS(WITH_STATES("{ name = A, transitions = {\n{ to = Chase },\n{ to = 'B' } } }"),
                  "2: undefined variable A", "3: \"Chase\" in quotes", "4: unknown state \"B\"");
    EXPECT_ERRORS(WITH_PARAMS("{ name = 'a', type = 'bool', default = True }"), "2: mean true");
    EXPECT_ERRORS(WITH_CONDITIONS("{ 'hp', '<', LOW * 2 }"), "2: undefined variable LOW");
    expect_result("mode = nil return mode or 'usual'", "usual");
}

FSM_TEST(a_mistake_in_a_shared_table_is_reported_once)
{
    EXPECT_ERRORS(
        "local wait = { to = 'A', minimumTimeInState = -1 }\n" WITH_TRANSITIONS("wait, wait"),
        "1: negative");
}

FSM_TEST(lua_errors_read_as_for_the_text_as_written)
{
    EXPECT_ERRORS("return {\n{ a = 1\nb = 2 } }",
                  "3: '}' expected (to close '{' at line 2) near 'b'");
    EXPECT_ERRORS("local t\n\nt.to = {}", "3: attempt to index a nil value (local 't')");
    EXPECT_ERRORS("local function f() error('no', 2) end\nreturn f()", "2: no");
    EXPECT_ERRORS("\nerror('bare', 0)", "2: bare");
    EXPECT_ERRORS("\nerror(setmetatable({}, { __tostring = error }))", "2: a table value");
    EXPECT_ERRORS("\nstring.rep('x')", "2: bad argument #2 to 'rep'");
}

FSM_TEST(any_damage_to_a_file_gives_a_machine_or_an_error_with_a_line)
{
    static const char sound[] =
        "local function go(to, ...) local t = { conditions = { ... } } t.to = to return t end\n"
        "--[[ { ]] local low = { 'hp', '<', -0x1p2, ['forAtLeast'] = 1e-1 }\n" WITH_TRANSITIONS(
            "go('A', low, { any = { {'hit'}; {[[sees]]} } }), go 'A', { to = ('a'):upper() }");
    static const char marks[] = "{}()[]'\"\\,;=.-\n 0a";
    uint32_t rng = 1;
    unsigned built = 0;
    for (int round = 0; round < 1500; round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof sound);
        rng = rng * 1664525 + 1013904223;
        size_t at = (rng >> 16) % (sizeof sound - 1);
        text[at] = marks[(rng >> 8) % sizeof marks];
        struct reading reading = read_bytes(text, round % 8 ? sizeof sound - 1 : at);
        ck_assert_msg(reading.machine ? !*reading.errors : *reading.errors > '0',
                      "%s\ngave\n%.800s", text, reading.errors);
        built += reading.machine != NULL;
        fsm_machine_release(reading.machine);
    }
    ck_assert_uint_gt(built, 20);
}
