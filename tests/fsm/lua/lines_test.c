// Finding the line of a value, without changing what the code does.
#include "tests/fsm/lua/reading.h"

#define GO "local function go(target, wait) return { to = target, minimumTimeInState = wait } end "

FSM_TEST(a_helpers_mistake_is_where_its_argument_was_written)
{
    EXPECT_ERRORS(GO WITH_TRANSITIONS("go('A'),\ngo('B'),\ngo 'B',\ngo(\n'A',\n-1)"),
                  "3: unknown state \"B\"", "4: unknown state \"B\"", "7: negative");
}

FSM_TEST(a_value_is_followed_through_several_helpers)
{
    EXPECT_ERRORS(
        GO "\nlocal function soon(target) return go(target, 1) end\n"
           "local function flee() return soon('Flee') end\n" WITH_TRANSITIONS("soon('B'),\nflee()"),
        "3: \"Flee\"", "5: \"B\"");
}

FSM_TEST(a_value_is_followed_into_a_table_of_arguments)
{
    EXPECT_ERRORS("local function go(spec) return { to = spec.target } end " WITH_TRANSITIONS(
                      "go {\ntarget = 'B' }"),
                  "3: \"B\"");
}

FSM_TEST(a_computed_name_is_where_it_was_computed)
{
    EXPECT_ERRORS(GO WITH_TRANSITIONS("go('B' .. 1),\n{\nto = 'C' .. 1 }"), "2: \"B1\"",
                  "4: \"C1\"");
}

FSM_TEST(a_state_made_by_a_helper_is_where_it_was_named)
{
    EXPECT_ERRORS(
        GO "local function state(n, ...) return { name = n, transitions = {...} } end " WITH_STATES(
            "state('A'),\nstate('A',\ngo('A'))"),
        "3: duplicate state \"A\"; the first is on line 2");
}

FSM_TEST(an_assigned_field_is_where_it_was_assigned)
{
    EXPECT_ERRORS(
        "local list = { { to = 'A' } }\nlist[#list].to = 'B'\n"
        "local function go(target) local t = {} t.to = target return t end\n" WITH_TRANSITIONS(
            "list[1],\ngo('C')"),
        "2: \"B\"", "6: \"C\"");
}

FSM_TEST(each_part_of_a_condition_has_its_line)
{
    EXPECT_ERRORS(WITH_CONDITIONS("{\n'hpp',\n'!=',\n'5',\nforAtLeast = -1 }"), "3: \"hpp\"",
                  "4: \"!=\"", "5: \"5\"", "6: negative");
}

FSM_TEST(every_kind_of_line_break_counts_once)
{
    EXPECT_ERRORS("#!x\r\n--[==[ { ]]\r]==] local s = [[\n\r}]] .. '\\\r\n{\\z\n \\'' -- "
                  "}\r" WITH_TRANSITIONS("{ to = 'B' }"),
                  "8: \"B\"");
}

FSM_TEST(rewriting_keeps_the_meaning_of_calls_and_statements)
{
    expect_result("local t = {}\n(function() t[1] = 'new' end)() return t[1]", "new");
    expect_result("local function f(a) return function(b) return a[1] .. b[1] end end "
                  "return f{'x'}{'y'}",
                  "xy");
    expect_result("local t = { f = function() local a, b = 1, 2; return a, b end; 0x.8p1, 1e-1 }"
                  "return #{t.f()} .. #{(t.f())} .. #t",
                  "212");
    expect_result("for i = 1, 2 do if i == 1 then goto next end do return ('%d'):format(i) end "
                  "::next:: end",
                  "2");
}

FSM_TEST(rewriting_keeps_the_meaning_of_assignments)
{
    expect_result(
        "local t, n = {}, 0 local function f() n = n + 1 return t end "
        "f().a = 1 t.b, t.c = 2, 3 t.d = 4, 5 t.e=f().a return n .. t.b .. t.c .. t.d .. t.e",
        "22341");
    expect_result("local _ENV = { x = {} } x.y = { 'own' } return x.y[1]", "own");
}

FSM_TEST(the_rewriters_names_are_reserved)
{
    EXPECT_ERRORS("\n__fsm_made({}, 1e9)", "2: reserved");
}
