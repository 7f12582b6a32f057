// The budget of a script.
#include "tests/fsm/runtime/rig.h"
#include "tests/support/text.h"

#define MOST_OF_IT "(function () { for (var i = 0; i != 5100000; i++); })();"

static const char *in_state(const char *script)
{
    return text_format(
        SCXML("<state id='spin'><onentry>\n<script><![CDATA[%s]]></script></onentry></state>"),
        script);
}

FSM_TEST_WITHIN(ten_million_turns_are_the_limit, 120)
{
    ASSERT_LOGS(in_state("(function () { for (var i = 0; i < 9999000; i++); console.log(i) })()"),
                "9999000");
    ck_assert_str_eq(heard.breakdown, "");
    ASSERT_LOGS(in_state("(function () { for (var i = 0; i < 10000001; i++); console.log(i) })()"),
                "");
    ck_assert_str_eq(heard.breakdown, "line 2: a script in state \"spin\" passes the limit of "
                                      "10000000 turns of loops and calls; is it endless?");
}

/// The first uses the budget up, so each of the others is stopped at its first turn.
FSM_TEST_WITHIN(no_kind_of_loop_escapes, 60)
{
    static const char *const loops[] = {
        "(function again() { 'use strict'; return again() })()",
        "while (true) {}",
        "do ; while /* a */\u00A0(1)",
        "for (var f = function () { a; b };;) continue",
        "for (; 1;);",
        "for (;;) try { while (1); } catch (e) {}",
        "out: try { while (1); } finally { break out }",
        "var a = 4, b = (a) / 2, c = a++ / 2, d = 1. / 2; if (a) /'/.test(''); while (1); // '/",
        "throw {toString: function () { while (1); }}",
        "[].sort.call({length: 4e9})",
    };
    const size_t count = sizeof loops / sizeof *loops;
    const char *entries = "";
    for (size_t i = 0; i < count; i++) {
        entries =
            text_format("%s<onentry><script><![CDATA[%s]]></script></onentry>", entries, loops[i]);
    }
    rig_run(text_format(SCXML("<state id='spin'>%s</state>"), entries));
    ASSERT_CONTAINS(heard.breakdown, "\"spin\"");
    ck_assert_uint_eq(text_count(heard.failures, "no loop or function runs"), count - 1);
}

FSM_TEST_WITHIN(nor_does_code_that_a_script_makes, 120)
{
    static const char *const scripts[] = {
        "eval('while (1);')",
        "var other = this['ev' + 'al']; other('while (1);')",
        "new In.constructor('a', 'for (;;);')()",
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        rig_run(in_state(scripts[i]));
        ASSERT_CONTAINS(heard.breakdown, "\"spin\"");
    }
}

FSM_TEST_WITHIN(a_loop_that_copies_much_is_stopped_sooner, 120)
{
    ASSERT_LOGS(in_state("for (var i = 0; i < 200000; i++) new Uint8Array(64 * 1024)"), "");
    ASSERT_CONTAINS(heard.breakdown, "\"spin\"");
}

FSM_TEST(counting_changes_no_meaning)
{
    static const char *const cases[][2] = {
        {"'while (x) {' + \"for (;;)\\\"\"", "while (x) {for (;;)\""},
        {"/[/]while (1)/.test('/while 1')", "true"},
        {"({while: function (a) { return a }}).while(7)", "7"},
        {"({get while() { return 3 }})['while']", "3"},
        {"(function () { 'a'\n'use strict'\nreturn this })()", "undefined"},
        {"(function () { 'ab'\n.length; return 1 })()", "1"},
        {"(function () { switch (1) { case 1: return 'one' } })()", "one"},
        {"(function (a) { eval('var b = a + 1'); return b })(1)", "2"},
        {"(function (Math) { return typeof (0, eval)('Math') })(1)", "object"},
        {"[eval(), eval(5), eval('for (var i = 0; i < 2; i++) i')]", "[null,5,1]"},
        {"Function('a', 'b', 'return a + b // sum')(1, 2)", "3"},
        {"Function() instanceof Function && In instanceof Function", "true"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_LOGS(in_state(text_format("console.log(%s)", cases[i][0])), cases[i][1]);
    }
}

FSM_TEST_WITHIN(each_script_has_a_budget_of_its_own, 60)
{
    ASSERT_LOGS(SCXML("<script>" MOST_OF_IT "</script><state><onentry><script>" MOST_OF_IT
                      "</script><log label='done'/></onentry></state>"),
                "done");
}

FSM_TEST_WITHIN(an_endless_condition_is_stopped_once_and_the_chart_hears_why, 60)
{
    fsm_machine *machine = rig_read(
        SCXML("<script>function spin() { "
              " for (;;); }</script>"
              "<state id='ask'><transition cond='spin()' target='b'/>"
              "<transition event='error' target='b'><log expr='_event.data'/></transition></state>"
              "<state id='b'><onentry><log label='on'/><log expr='spin()'/></onentry></state>"));
    ASSERT_CONTAINS(rig_run_machine(machine), "a script in state \"ask\" passes the limit");
    ASSERT_CONTAINS(heard.log, "|on");
    ASSERT_CONTAINS(heard.breakdown, "\"ask\"");
    ASSERT_CONTAINS(heard.failures, "no loop or function runs after");
}
