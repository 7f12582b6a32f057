// What the keys of a sound file mean.
#include "tests/fsm/lua/reading.h"
#include "tests/support/corpus.h"
#include "tests/support/locale.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void expect_reason(const char *text, const char *expected)
{
    char reason[200];
    fsm_machine *machine = read_machine(text);
    fsm_machine_reason(machine, (fsm_transition_id){1}, reason, sizeof reason);
    ck_assert_str_eq(reason, expected);
    fsm_machine_release(machine);
}

static size_t image_size(const char *text)
{
    size_t size;
    fsm_machine *machine = read_machine(text);
    fsm_machine_image(machine, &size);
    fsm_machine_release(machine);
    return size;
}

FSM_TEST(the_corpus_sample_loads_unchanged)
{
    const char *path = corpus_path("fsm/guard.fsm");
    if (!path) {
        return;
    }
    fsm_machine *machine;
    fsm_error error;
    size_t size;
    ck_assert_msg(fsm_machine_read(path, NULL, &machine, &error) == FSM_OK, "%s", error.message);
    ck_assert_uint_eq(fsm_machine_state_count(machine), 4);
    ck_assert_uint_eq(fsm_machine_param_count(machine), 4);
    ck_assert_uint_eq(fsm_machine_transition_count(machine), 6);
    fsm_machine_image(machine, &size);
    ck_assert_uint_lt(size, 1000);
    fsm_machine_release(machine);
}

FSM_TEST(parameters_have_their_types_and_defaults)
{
    static const fsm_param_info expected[] = {
        {"a", FSM_PARAM_FLOAT, 2.5F}, {"b", FSM_PARAM_FLOAT, 0},   {"c", FSM_PARAM_BOOL, 1},
        {"d", FSM_PARAM_BOOL, 0},     {"e", FSM_PARAM_TRIGGER, 0},
    };
    fsm_machine *machine = read_machine(
        WITH_PARAMS("{ name = 'a', type = 'float', default = 2.5 }, { name = 'b', type = 'float' },"
                    "{ name = 'c', type = 'bool', default = true }, { name = 'd', type = 'bool' },"
                    "{ name = 'e', type = 'trigger' }"));
    for (uint32_t i = 0; i < 5; i++) {
        fsm_param_info param = fsm_machine_param(machine, i + 1);
        ck_assert_str_eq(param.name, expected[i].name);
        ck_assert_int_eq(param.type, expected[i].type);
        ck_assert_float_eq(param.initial, expected[i].initial);
    }
    fsm_machine_release(machine);
}

FSM_TEST(each_comparison_means_itself)
{
    expect_reason(WITH_CONDITIONS("{'hp', '<', 1}, {'hp', '<=', 2}, {'hp', '>', 3},"
                                  "{'hp', '>=', 4}, {'hp', '==', 5}, {'hp', '~=', -6.5}"),
                  "hp < 1 and hp <= 2 and hp > 3 and hp >= 4 and hp == 5 and hp ~= -6.5");
}

FSM_TEST(conditions_combine_and_hold_for_a_time)
{
    expect_reason(WITH_CONDITIONS("{ any = { {condition = 'a'}, {condition = 'b'} } }"), "a or b");
    expect_reason(WITH_CONDITIONS("{ all = { {condition = 'a'}, {condition = 'b'} } }"), "a and b");
    expect_reason(WITH_CONDITIONS("{ none = { {condition = 'a'} }, forAtLeast = 3 }"),
                  "not a for 3 s");
}

FSM_TEST(a_time_or_an_outcome_costs_no_more_than_a_condition)
{
    size_t size = image_size(WITH_CONDITIONS("{'hit'}, {'sees'}, {'sees'}, {'sees'}"));
    ck_assert_uint_eq(size,
                      image_size(WITH_TRANSITIONS("{ to = 'A', conditions = { {'hit'}, {'sees'} },"
                                                  "minimumTimeInState = 1, outcome = 'done' }")));
    expect_same_image(WITH_CONDITIONS("{ all = { {'hit'} } }"), WITH_CONDITIONS("{'hit'}"));
    expect_same_image(WITH_CONDITIONS(""), WITH_TRANSITIONS("{ to = 'A' }"));
}

FSM_TEST(optional_keys_reach_the_whole_model)
{
    fsm_machine *machine = read_machine(
        "return { initialState = 'A', anyState = { { to = 'P', reenter = true } }, states = {"
        "  { name = 'A', initialState = 'a', behaviour = 'roam',"
        "    transitions = { { to = 'a', internal = true, kind = 'normal', priority = 7 },"
        "                    { to = 'P' } },"
        "    states = { { name = 'a' }, { name = 'h', kind = 'history' },"
        "               { name = 'd', kind = 'deepHistory' },"
        "               { name = 'f', kind = 'final', fails = true } } },"
        "  { name = 'P', kind = 'parallel', states = { { name = 'r' } } } } }");
    static const fsm_state_kind kinds[] = {FSM_STATE_PLAIN,   FSM_STATE_PLAIN,
                                           FSM_STATE_HISTORY, FSM_STATE_DEEP_HISTORY,
                                           FSM_STATE_FINAL,   FSM_STATE_PARALLEL};
    for (uint32_t i = 0; i < 6; i++) {
        ck_assert_int_eq(fsm_machine_state(machine, (fsm_state_id){i + 1}).kind, kinds[i]);
    }
    fsm_state_info outer = fsm_machine_state(machine, (fsm_state_id){1});
    ck_assert_str_eq(outer.behaviour, "roam");
    ck_assert(outer.initial.index == 2 && outer.descendant_count == 4);
    ck_assert(fsm_machine_state(machine, (fsm_state_id){5}).fails);

    fsm_transition_info any = fsm_machine_transition(machine, (fsm_transition_id){1});
    fsm_transition_info own = fsm_machine_transition(machine, (fsm_transition_id){2});
    fsm_transition_info plain = fsm_machine_transition(machine, (fsm_transition_id){3});
    ck_assert(any.from.index == 0 && any.priority == -1 && any.reenter);
    ck_assert(own.local && own.kind == FSM_NORMAL && own.priority == 7);
    ck_assert(!plain.local && !plain.reenter && plain.kind == FSM_INTERRUPT && plain.priority == 0);
    fsm_machine_release(machine);
}

FSM_TEST(a_table_inherits_keys_through_its_metatable)
{
    expect_same_image(
        WITH_TRANSITIONS("setmetatable({ to = 'A' }, { __index = { priority = 3 } })"),
        WITH_TRANSITIONS("{ to = 'A', priority = 3 }"));
}

FSM_TEST(a_loop_makes_ten_thousand_states)
{
    fsm_machine *machine = read_machine(
        "local states = {}\n"
        "for i = 1, 10000 do\n"
        "  states[i] = { name = 'S' .. i, transitions = { { to = 'S' .. i % 10000 + 1 } } }\n"
        "end\n"
        "return { initialState = 'S1', states = states }");
    ck_assert_uint_eq(fsm_machine_find_state(machine, "S10000").index, 10000);
    ck_assert_uint_eq(fsm_machine_transition_count(machine), 10000);
    fsm_machine_release(machine);
}

FSM_TEST(a_byte_order_mark_a_shebang_and_accents_change_nothing)
{
    expect_same_image("\xef\xbb\xbf#!/usr/bin/env botwright\r-- g\xe9n\xe9r\xe9\r" WITH_STATES(
                          "{ name = 'A' },\r\n{ name = 'Flüchten' }"),
                      WITH_STATES("{ name = 'A' }, { name = 'Fl\\u{fc}chten' }"));
}

FSM_TEST(other_encodings_are_refused_by_name)
{
    ASSERT_CONTAINS(read_bytes("\xff\xfer\0e\0", 6).errors, "UTF-16");
    ASSERT_CONTAINS(read_bytes("\0r\0e", 4).errors, "UTF-16");
    EXPECT_ERRORS(WITH_STATES("{ name = 'A' }, { name = 'Fl\xfc"
                              "chten' }"),
                  "2: is not UTF-8");
    EXPECT_ERRORS("\x1bLuaT", "1: bytecode");
}

FSM_TEST(a_locale_with_decimal_commas_changes_nothing)
{
    locale_adopt(TURKISH);
    expect_result("return 1.5 .. ('%.2f'):format(2.25) .. tostring(tonumber('1,5'))", "1.52.25nil");
    expect_result("return ('i'):upper() .. #('\\231'):gsub('%a', '') .. tostring('a' < 'B')",
                  "I1false");
    EXPECT_ERRORS(WITH_CONDITIONS("{ 'sees', forAtLeast = -1.5 }"), "2: negative: -1.5 seconds");
    expect_commas();
}
