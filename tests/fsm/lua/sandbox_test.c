// What a file cannot do, and that what it can do comes out the same every time.
#include "tests/fsm/lua/reading.h"

/// Asserts that code which follows an empty line is stopped there, at any of the limits.
#define EXPECT_STOPPED(code) ck_assert_int_eq(EXPECT_ERRORS("\n" code, "2: limit"), FSM_ERROR_LIMIT)

FSM_TEST(nothing_outside_can_be_reached)
{
    EXPECT_ERRORS("local _ = io\n_ = os\n_ = require\n_ = load\n_ = dofile\n_ = debug\nprint(1)",
                  "1: \"io\" is not available", "2: os", "3: require", "4: load", "5: dofile",
                  "6: debug", "7: print");
    EXPECT_ERRORS("string.dump(next)", "1: nil value (field 'dump')");
    EXPECT_ERRORS("setmetatable({}, { __gc = next })", "1: __gc is not available");
}

FSM_TEST(an_endless_loop_is_stopped_though_it_catches_errors)
{
    EXPECT_STOPPED("local function spin() while true do end end "
                   "while true do pcall(xpcall, function() "
                   "local _ <close> = setmetatable({}, { __close = spin }) spin() end, spin) end");
}

FSM_TEST(a_limit_that_was_caught_still_refuses_the_file)
{
    EXPECT_STOPPED("pcall(string.rep, 'x', 1 << 40) return { states = {} }");
}

FSM_TEST(a_hungry_file_is_stopped)
{
    EXPECT_STOPPED("local s = 'x' while true do s = s .. s end");
    EXPECT_STOPPED("local t, s = {}, ('x'):rep(60000) for i = 1, 1e9 do t[i] = s .. i end");
}

FSM_TEST(endless_recursion_is_stopped)
{
    EXPECT_ERRORS("\nlocal function f() return f() end f()", "2: stack overflow");
}

FSM_TEST(a_pattern_that_backtracks_is_stopped)
{
    EXPECT_STOPPED("string.find(('a'):rep(100), ('a*'):rep(20) .. 'b')");
}

FSM_TEST(library_calls_over_vast_ranges_are_stopped)
{
    EXPECT_STOPPED("table.move({}, 1, math.maxinteger - 1, 2)");
    EXPECT_STOPPED(
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)");
    expect_result("return 'a' .. (''):rep(math.maxinteger)", "a");
}

FSM_TEST(an_endless_metamethod_is_stopped_while_the_result_is_read)
{
    EXPECT_STOPPED("return setmetatable({}, { __index = function() while true do end end })");
}

FSM_TEST(tables_that_contain_themselves_are_refused)
{
    EXPECT_ERRORS("local c = {} c.any = { c } " WITH_CONDITIONS("c"), "1: contain itself");
    EXPECT_ERRORS("local s = { name = 'A', initialState = 'B' } s.states = { s, { name = 'B' } "
                  "} " WITH_STATES("s"),
                  "1: contains itself");
}

FSM_TEST(conditions_shared_exponentially_are_refused)
{
    EXPECT_ERRORS(
        "local c = {'hit'} for i = 1, 60 do c = { all = { c, c } } end " WITH_CONDITIONS("c"),
        "1: 100000 conditions");
}

FSM_TEST(keys_are_visited_in_a_fixed_order)
{
    expect_result("local s = '' for k in pairs { z = 1, a = 1, m = 1, 7, [-1] = 1, [true] = 1 } do "
                  "s = s .. tostring(k) end return s",
                  "-11amztrue");
    expect_result("local s, t = '', { z = 1, a = 2, m = 3 } "
                  "for k, v in next, t do t[k] = nil s = s .. k .. v end return s",
                  "a2m3z1");
    EXPECT_ERRORS("pairs { [{}] = 1, [{}] = 2 }", "1: no fixed order");
}

FSM_TEST(no_address_shows)
{
    expect_result("local t = {} return tostring(t) .. (' %s %5s'):format(next, t)",
                  "table: 1 function: 2 table: 1");
    EXPECT_ERRORS("string.format('%p', {})", "1: not available");
}

FSM_TEST(random_numbers_start_from_seed_zero)
{
    expect_result("local a = math.random(0) math.randomseed() local b = math.random(0) "
                  "math.randomseed(0) return tostring(a == b and b == math.random(0))",
                  "true");
}

FSM_TEST(sorting_keeps_the_order_of_equals)
{
    expect_result("local t = { 'bb', 'a', 'ccc', 'aa', 'b' } "
                  "table.sort(t, function(a, b) return #a < #b end) return table.concat(t, ' ')",
                  "a b bb aa ccc");
}

FSM_TEST(list_functions_work_as_in_lua)
{
    expect_result("local t = { 3, 1 } table.insert(t, 2) table.insert(t, 1, 4) table.sort(t) "
                  "table.move(t, 1, 3, 2) local gone = table.remove(t, 3) .. table.remove(t) "
                  "return gone .. table.concat({ table.unpack(t, 1, 2) }, ',') .. #t",
                  "231,12");
}

FSM_TEST(patterns_work_as_in_lua)
{
    expect_result("local a, b = ('Idle -> Run if (x(y))'):match('^(%w+)%s*%->%s*%a-n if (%b())$') "
                  "for word in ('p, q'):gmatch('%f[%w][^,]+') do a = a .. word end "
                  "return a .. b:gsub('[%(%)]', '') .. ('abab'):find('(ab)%1')",
                  "Idlepqxy1");
    EXPECT_ERRORS("string.find('a', '[a')", "1: malformed pattern");
}

FSM_TEST(ranges_in_patterns_and_handlers_of_errors_work_as_in_lua)
{
    expect_result("return ('Run_42'):match('[a-z]+_[0-4]')", "un_4");
    expect_result("return select(2, xpcall(error, string.upper, 'lost'))", "LOST");
    EXPECT_ERRORS("table.insert({}, 1, 2, 3)", "1: wrong number of arguments");
    EXPECT_ERRORS("table.concat({ 'a', {} })", "1: invalid value (table) at index 2");
}
