// States that take their children from another file.
#include "tests/fsm/lua/reading.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/rig.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define USING(path) WITH_STATES("{ name = 'A', machine = '" path "' }")
#define TWICE(path, first, second)                                   \
    WITH_STATES("{ name = 'A', machine = '" path "', " first " },\n" \
                "{ name = 'B', machine = '" path "', " second " }")
#define ONE_STATE "return { initialState = 'X', states = { { name = 'X' } } }"

static char told[8192];

static void note_fault(const fsm_fault *fault, void *user)
{
    (void)user;
    if (!fault->is_warning) {
        snprintf(told + strlen(told), sizeof told - strlen(told), "%s:%u: %s\n", fault->place.file,
                 fault->place.line, fault->text);
    }
}

static fsm_machine *read_main(const char *text)
{
    fsm_machine *machine;
    *told = '\0';
    scratch_write("main.fsm", text);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    fsm_machine_read("main.fsm",
                     &(fsm_load_options){&(fsm_bindings){.partial = true}, .fault = note_fault},
                     &machine, NULL);
    return machine;
}

static const char *errors_of(const char *text)
{
    fsm_machine_release(read_main(text));
    return told;
}

static fsm_rig *start(const char *text)
{
    fsm_machine *machine = read_main(text);
    ck_assert_str_eq(told, "");
    fsm_rig *rig = fsm_rig_adopt(machine, NULL);
    fsm_machine_release(machine);
    fsm_rig_step(rig, 0);
    return rig;
}

static const char *after(fsm_rig *rig, double seconds, bool is_on)
{
    fsm_exec *exec = fsm_rig_exec(rig);
    fsm_exec_set_bool(exec, fsm_machine_find_bool(fsm_exec_machine(exec), "on"), is_on);
    fsm_rig_step(rig, FSM_SECONDS(seconds));
    return fsm_rig_states(rig);
}

/// Writes sub.fsm, with the bool "on", which starts in "X".
static void write_sub(const char *any_state, const char *states)
{
    scratch_write("sub.fsm",
                  text_format("return { initialState = 'X', parameters = { { name = 'on', type = "
                              "'bool' } },\nanyState = { %s },\nstates = { %s } }",
                              any_state, states));
}

FSM_TEST(a_file_is_used_twice_with_arguments_and_its_final_state_finishes_its_user)
{
    write_sub("", "{ name = 'X', transitions = { { to = 'End', minimumTimeInState = ... } } },"
                  "{ name = 'End', kind = 'final', fails = ... == 2 }");
    fsm_rig *rig =
        start(TWICE("sub.fsm", "arguments = 1, transitions = { { to = 'B.X', outcome = 'done' } }",
                    "arguments = 2, transitions = { { to = 'A', outcome = 'failed' } }"));
    ck_assert_str_eq(after(rig, 1, false), "A A.End");
    ck_assert_str_eq(after(rig, 0, false), "B B.X");
    ck_assert_str_eq(after(rig, 1, false), "B B.X");
    ck_assert_str_eq(after(rig, 1, false), "B B.End");
    ck_assert_str_eq(after(rig, 0, false), "A A.X");
    fsm_rig_destroy(rig);
}

FSM_TEST(paths_start_from_the_using_file_and_each_file_has_its_own_globals)
{
    ck_assert_int_eq(mkdir(scratch_path("parts"), 0700), 0);
    scratch_write("parts/a.fsm", "string.rep = nil mine = 1 " USING("../b.fsm"));
    scratch_write("b.fsm", "\xEF\xBB\xBF#!x\r\nassert(not rawget(_G, 'mine') and string.rep)\r\n"
                           "assert(select('#', ...) == 0) " ONE_STATE);
    fsm_rig *rig = start(WITH_STATES("{ name = 'A', machine = [[parts\\a.fsm]] }"));
    ck_assert_str_eq(fsm_rig_states(rig), "A A.A A.A.X");
    fsm_rig_destroy(rig);
}

FSM_TEST(the_user_may_start_it_elsewhere_and_add_a_history_state)
{
    write_sub("", "{ name = 'X' }, { name = 'Y', transitions = { { to = 'X' } } }");
    fsm_rig *rig = start(WITH_STATES(
        "{ name = 'A', machine = 'sub.fsm', initialState = 'A.Y', states = { { name = 'Back', kind "
        "= 'history' } }, transitions = { { to = 'B', conditions = { { 'on', '==', true } } } } },"
        "{ name = 'B', transitions = { { to = 'Back' } } }"));
    ck_assert_str_eq(after(rig, 0, false), "A A.X");
    ck_assert_str_eq(after(rig, 0, true), "B");
    ck_assert_str_eq(after(rig, 0, false), "A A.X");
    fsm_rig_destroy(rig);
}

FSM_TEST(it_hears_its_own_states_finish)
{
    write_sub("", "{ name = 'X', initialState = 'End', states = { { name = 'End', kind = 'final' } "
                  "}, transitions = { { to = 'Y', event = 'done.state.X' } } }, { name = 'Y' }");
    fsm_rig *rig = start(USING("sub.fsm"));
    ck_assert_str_eq(fsm_rig_states(rig), "A A.Y");
    fsm_rig_destroy(rig);
}

// From any state

FSM_TEST(any_state_holds_only_inside_and_not_while_the_target_is_active)
{
    write_sub("{ to = 'Y', conditions = { { 'on' } } }",
              "{ name = 'X', transitions = { { to = 'X', conditions = { { 'on' } } } } },"
              "{ name = 'Y', transitions = { { to = 'End', minimumTimeInState = 2 } } },"
              "{ name = 'End', kind = 'final' }");
    fsm_rig *rig = start(WITH_STATES(
        "{ name = 'A', transitions = { { to = 'B', minimumTimeInState = 2 } } }, { name = 'B', "
        "machine = 'sub.fsm' }"));
    static const char *const expected[] = {"A", "B B.X", "B B.Y", "B B.Y", "B B.End", "B B.End"};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        ck_assert_str_eq(after(rig, 1, true), expected[i]);
    }
    fsm_rig_destroy(rig);
}

FSM_TEST(any_state_does_as_it_would_alone_for_every_target_among_nested_and_parallel_states)
{
    static const char *const targets[] = {"'X'",  "'P'", "'L'",         "'L2'",
                                          "'R2'", "'H'", "{'L2', 'R2'}"};
    for (size_t i = 0; i < 2 * sizeof targets / sizeof *targets; i++) {
        write_sub(text_format("{ to = %s, conditions = { { 'on' } }, reenter = %s }",
                              targets[i / 2], i % 2 ? "true" : "false"),
                  "{ name = 'X', transitions = { { to = 'P', minimumTimeInState = 2 } } },"
                  "{ name = 'P', kind = 'parallel', transitions = { { to = 'X', minimumTimeInState "
                  "= 7 } }, states = { { name = 'L', initialState = 'L1', states = { { name = "
                  "'L1', transitions = { { to = 'L2', minimumTimeInState = 3 } } }, { name = 'L2' "
                  "}, { name = 'H', kind = 'history' } } }, { name = 'R', initialState = 'R1', "
                  "states = { { name = 'R1' }, { name = 'R2', transitions = { { to = 'R1', "
                  "minimumTimeInState = 2 } } } } } } }");
        fsm_rig *used = start(USING("sub.fsm"));
        fsm_rig *alone = start(scratch_read("sub.fsm", NULL));
        for (unsigned step = 0; step < 60; step++) {
            bool is_on = step % 11 == 0 || step % 13 > 10;
            after(used, 1, is_on);
            after(alone, 1, is_on);
            fsm_state_id a = fsm_exec_next_active(fsm_rig_exec(used), (fsm_state_id){1}), b = {0};
            while ((b = fsm_exec_next_active(fsm_rig_exec(alone), b)).index) {
                ck_assert_msg(a.index == b.index + 1, "case %zu, step %u: %s, not %s", i, step,
                              fsm_rig_states(used), fsm_rig_states(alone));
                a = fsm_exec_next_active(fsm_rig_exec(used), a);
            }
        }
        fsm_rig_destroy(used);
        fsm_rig_destroy(alone);
    }
}

#define PING_PONG                                                                      \
    "{ name = 'X', transitions = { { to = 'Y' } } }, { name = 'Y', transitions = { { " \
    "to = 'X' } } }, { name = 'End', kind = 'final' }"

FSM_TEST(a_timer_of_any_state_runs_on_from_state_to_state_or_is_refused)
{
    write_sub("{ to = 'End', conditions = { { 'on', forAtLeast = 3 } } }", PING_PONG);
    fsm_rig *rig = start(USING("sub.fsm"));
    for (int second = 0; second < 3; second++) {
        ck_assert_str_ne(after(rig, 1, true), "A A.End");
    }
    ck_assert_str_eq(after(rig, 1, true), "A A.End");
    fsm_rig_destroy(rig);

    write_sub("{ to = 'Y', conditions = { { any = { { 'on', forAtLeast = 3 } } } } }", PING_PONG);
    ASSERT_CONTAINS(errors_of(USING("sub.fsm")), "sub.fsm:2: in a sub-machine's anyState, forAtL");
}

// Parameters and constants

#define DECLARING(constants) \
    "return { initialState = 'X', states = { { name = 'X' } },\nconstants = { " constants " } }"

FSM_TEST(the_users_declaration_wins_and_others_must_agree)
{
    scratch_write("sub.fsm", DECLARING("{ name = 'k', default = ... }"));
    ck_assert_str_eq(errors_of(TWICE("sub.fsm", "arguments = 1", "arguments = 1")), "");
    ck_assert_str_eq(errors_of(TWICE("sub.fsm", "arguments = 1", "arguments = 2")),
                     "sub.fsm:2: \"k\" has another default or range at sub.fsm:2; rename one, or "
                     "declare it in the file that uses both (used at main.fsm:3)\n");
    fsm_machine *machine = read_main("local m = (function() " TWICE(
        "sub.fsm", "arguments = 1",
        "arguments = 2") " end)() m.constants = { { name = 'k', default = 3 } } return m");
    ck_assert_uint_eq(fsm_machine_constant_count(machine), 1);
    ck_assert_float_eq(fsm_machine_constant(machine, 1).value, 3);
    fsm_machine_release(machine);
}

FSM_TEST(types_must_agree)
{
    write_sub("", "{ name = 'X', transitions = { { to = 'X', conditions = { { 'on' } } } } }");
    ck_assert_str_eq(errors_of("return { initialState = 'A', parameters = { { name = 'on', type = "
                               "'float' } },\nstates = { { name = 'A', machine = 'sub.fsm' } } }"),
                     "sub.fsm:1: \"on\" is a bool here, but a float at main.fsm:1 (used at "
                     "main.fsm:2)\n");
    ck_assert_str_eq(errors_of("return { initialState = 'A', constants = { { name = 'on', default "
                               "= 1 } },\nstates = { { name = 'A', machine = 'sub.fsm' } } }"),
                     "sub.fsm:1: \"on\" is a bool here, but a constant at main.fsm:1 (used at "
                     "main.fsm:2)\n");
    ck_assert_str_eq(
        errors_of(WITH_STATES("{ name = 'A', transitions = { { to = 'B', conditions = { { 'on', "
                              "'==', 1 } } } } },\n{ name = 'B', machine = 'sub.fsm' }")),
        "main.fsm:2: the value for the bool \"on\" must be true or false\n");
}

FSM_TEST(the_user_may_name_what_only_a_later_sub_machine_declares)
{
    scratch_write("sub.fsm", "return { initialState = 'X', states = { { name = 'X' } }, parameters "
                             "= { { name = 'p', type = 'float' } }, constants = { { name = 'k', "
                             "default = 7 } } }");
    fsm_machine *machine = read_main(
        WITH_STATES("{ name = 'A', transitions = { { to = 'B', conditions = { { 'p', '<', 'k' } } "
                    "} } }, { name = 'B', machine = 'sub.fsm' }"));
    char reason[40];
    fsm_machine_reason(machine, (fsm_transition_id){1}, reason, sizeof reason);
    ck_assert_str_eq(reason, "p < 7 (k)");
    fsm_machine_release(machine);
}

// Faults

FSM_TEST(a_fault_has_its_own_file_and_line_and_what_led_there)
{
    static const char *const cases[][2] = {
        {"\n\nreturn {", "3: unexpected symbol near <eof>"},
        {"\nlocal x = {} .. 1", "2: attempt to concatenate a table value"},
        {"\n", "1: the file returns no table; write return { initialState = ..., states = ... }"},
        {"return 1", "1: what the file returns must be a table such as return { initialState = "
                     "\"Idle\", states = { { name = \"Idle\" } } }, not the number 1"},
        {WITH_STATES("{ name = 'A',\nname = 'A' }"),
         "3: duplicate key \"name\" in one table; it is also on line 2"},
        {WITH_TRANSITIONS("{ to = Out }"),
         "2: undefined variable Out; if it is a name, write \"Out\" in quotes"},
        {"local function go(to) return { to = to } end\n" WITH_TRANSITIONS("go(\n1)"),
         "4: to must be a string, not the number 1"},
        {WITH_CONDITIONS("{ 'hq', '<', 1 }"), "2: unknown parameter \"hq\"; did you mean \"hp\"?"},
        {"\nwhile true do end",
         "2: the file passes the limit of 60 million instructions; does it never end?"},
    };
    scratch_write("middle.fsm", "\n\n" USING("sub.fsm"));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scratch_write("sub.fsm", cases[i][0]);
        ck_assert_str_eq(
            errors_of(USING("middle.fsm")),
            text_format("sub.fsm:%s (used at middle.fsm:4, used at main.fsm:2)\n", cases[i][1]));
    }
}

FSM_TEST(a_fault_in_the_arguments_or_after_the_use_is_the_users)
{
    write_sub("", "{ name = 'X', transitions = ... }");
    ck_assert_str_eq(errors_of(WITH_STATES("{ name = 'A', machine = 'sub.fsm', arguments = {\n{ to "
                                           "= 1 } } },\n{ name = 'B', arguments = 1 }")),
                     "main.fsm:3: to must be a string, not the number 1\n"
                     "main.fsm:4: state \"B\" has arguments, but no machine to give them to\n");
}

FSM_TEST(only_a_regular_fsm_file_is_read_by_a_relative_path_and_never_within_itself)
{
    scratch_write("notes.txt", ONE_STATE);
    scratch_write("ring.fsm", USING("./main.fsm"));
    ck_assert_int_eq(mkfifo(scratch_path("pipe.fsm"), 0600), 0);
    ck_assert_str_eq(errors_of(USING("gone.fsm")),
                     "main.fsm:2: cannot use \"gone.fsm\": No such file or directory\n");
    ASSERT_CONTAINS(errors_of(USING("notes.txt")), "must be named .fsm");
    ASSERT_CONTAINS(errors_of(USING("pipe.fsm")), "not a regular file");
    ASSERT_CONTAINS(errors_of(text_format(USING("%s"), scratch_path("ring.fsm"))),
                    "give its path from the folder of this file");
    ck_assert_str_eq(errors_of(USING("ring.fsm")),
                     "ring.fsm:2: cannot use \"./main.fsm\": it would "
                     "then contain itself (used at main.fsm:2)\n");
}

// Limits

static const char *errors_of_uses(int count)
{
    return errors_of(
        text_format("local states = {} for i = 1, %d do states[i] = { name = 'S' .. i, "
                    "machine = 'sub.fsm' } end return { initialState = 'S1', states = "
                    "states }",
                    count));
}

FSM_TEST(a_thousand_uses_and_8_mib_are_the_most)
{
    scratch_write("sub.fsm", ONE_STATE);
    ck_assert_str_eq(errors_of_uses(1000), "");
    ASSERT_CONTAINS(errors_of_uses(1001), "at most 1000 sub-machines");

    char *text = scratch_memory((4 << 20) + 2);
    memset(text, ' ', 4 << 20);
    memcpy(text, ONE_STATE, sizeof ONE_STATE - 1);
    scratch_write("sub.fsm", text);
    ck_assert_str_eq(errors_of_uses(2), "");
    text[4 << 20] = ' ';
    scratch_write("sub.fsm", text);
    ASSERT_CONTAINS(errors_of_uses(2), "come to more than 8 MiB");
}

FSM_TEST(they_nest_32_deep_and_a_full_name_has_the_limit_of_any)
{
    scratch_write("1.fsm", ONE_STATE);
    for (int i = 2; i <= 33; i++) {
        scratch_write(text_format("%d.fsm", i), text_format(USING("%d.fsm"), i - 1));
    }
    ck_assert_str_eq(errors_of(USING("32.fsm")), "");
    ASSERT_CONTAINS(errors_of(USING("33.fsm")), "nested more than 32 deep");
    ASSERT_CONTAINS(errors_of(WITH_STATES("{ name = ('A'):rep(254), machine = '1.fsm' }")),
                    "1.fsm:1: with the states that use this file in front, a name is longer");
}

FSM_TEST(all_files_share_the_limits_on_work_and_memory_but_garbage_is_collected)
{
    scratch_write("sub.fsm", "for i = 1, 2e6 do end " ONE_STATE);
    ck_assert_str_eq(errors_of_uses(1), "");
    ASSERT_CONTAINS(errors_of_uses(40), "does it never end?");

    const char *hog =
        "local t, s = {}, ('x'):rep(60000) for i = 1, 2500 do t[kept and i or 1] = s .. i end "
        "return { initialState = 'X', states = { { name = 'X' } } }, (...)(t)";
    const char *keeper = "local all = {} local function keep(t) all[#all + 1] = t end " TWICE(
        "sub.fsm", "arguments = keep", "arguments = keep");
    scratch_write("sub.fsm", text_format("kept = false %s", hog));
    ck_assert_str_eq(errors_of(keeper), "");
    scratch_write("sub.fsm", text_format("kept = true %s", hog));
    ASSERT_CONTAINS(errors_of(keeper), "256 MiB of memory (used at main.fsm:3)");
}
