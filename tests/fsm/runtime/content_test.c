// Executable content, and the errors that it raises.
#include "tests/fsm/runtime/rig.h"

FSM_TEST(raised_events_come_before_sent_ones)
{
    ASSERT_LOGS(
        PROBE("<send event='sent'/><raise event='raised'/>", "_event.name + ' ' + _event.type"),
        "raised internal|sent external");
}

FSM_TEST(if_takes_the_first_branch_that_holds)
{
    ASSERT_LOGS(PROBE("<foreach array='[1, 2, 3]' item='n'>"
                      "  <if cond='n == 1'><raise event='one'/>"
                      "  <elseif cond='n &lt; 3'/><raise event='two'/>"
                      "  <else/><raise event='many'/></if>"
                      "</foreach>",
                      "_event.name"),
                "one|two|many");
}

FSM_TEST(a_condition_that_fails_is_false_and_an_error)
{
    ASSERT_LOGS(PROBE("<if cond='no.such'><raise event='yes'/><else/><raise event='no'/></if>",
                      "_event.name"),
                "error.execution|no");
}

FSM_TEST(foreach_goes_in_order_over_a_copy)
{
    ASSERT_LOGS(PROBE("<script>var list = [7, 8]</script>"
                      "<foreach array='list' item='item' index='i'>"
                      "  <log expr='[i, item]'/><script>list.unshift(0)</script>"
                      "</foreach>",
                      "_event.name"),
                "[0,7]|[1,8]");
}

FSM_TEST(foreach_needs_an_array)
{
    ASSERT_LOGS(PROBE("<foreach array='7' item='x'><raise event='in'/></foreach>", "_event.name"),
                "error.execution");
    ASSERT_CONTAINS(heard.failures, "needs an array");
}

FSM_TEST(foreach_needs_a_variable)
{
    ASSERT_LOGS(PROBE("<foreach array='[]' item='while'/>", "_event.name"), "error.execution");
    ASSERT_CONTAINS(heard.failures, "\"while\" is not a location");
}

FSM_TEST(an_error_ends_its_block_but_not_the_next)
{
    ASSERT_LOGS(SCXML("<state id='s'>"
                      "  <onentry><log expr='1'/><log expr='missing'/><log expr='2'/></onentry>"
                      "  <onentry><log expr='3'/></onentry>"
                      "  <transition event='error'><log expr='_event.type'/></transition>"
                      "</state>"),
                "1|3|platform");
}

FSM_TEST(a_failure_is_told_with_its_line)
{
    rig_run(PROBE("\n<if cond='true'>\n<log\nexpr='missing'/></if>", "0"));
    ck_assert_str_eq(heard.failures, "3: ReferenceError: identifier 'missing' undefined\n");
}

FSM_TEST(assigning_needs_a_declared_variable)
{
    ASSERT_LOGS(PROBE("<assign location='fresh' expr='1'/>", "typeof fresh"), "undefined");
}

FSM_TEST(assign_reaches_into_objects_and_takes_inline_data)
{
    ASSERT_LOGS(PROBE("<script>var bot = {ammo: [0, 0]}</script>"
                      "<assign location='bot.ammo[1]' expr='5'/><assign location='bot.aim'>{\"x\": "
                      "1}</assign>"
                      "<log expr='bot'/>",
                      "_event.name"),
                "{\"ammo\":[0,5],\"aim\":{\"x\":1}}");
}

FSM_TEST(an_expression_may_end_in_a_semicolon_or_a_comment)
{
    ASSERT_LOGS(PROBE("<log expr='1 + 1;'/><log expr='{a: 3}.a // three'/>", "_event.name"), "2|3");
}

FSM_TEST(a_bad_expression_is_an_error_only_when_it_runs)
{
    ASSERT_LOGS(SCXML("<state id='s'>"
                      "  <transition cond='return' target='never'/>"
                      "  <transition event='error.execution' target='told'/>"
                      "</state>"
                      "<state id='told'><onentry><log label='told'/></onentry></state>"
                      "<state id='never'><onentry><log expr='1 +'/></onentry></state>"),
                "told");
    ASSERT_CONTAINS(heard.failures, "\"return\" is not an expression");
}

FSM_TEST(log_prints_any_value)
{
    ASSERT_LOGS(
        PROBE("<script>var loop = {}; loop.loop = loop</script>"
              "<log label='only'/><log expr='undefined'/><log expr='loop'/><log expr='Error(1)'/>",
              "_event.name"),
        "only|undefined|[object Object]|Error: 1");
}

FSM_TEST(done_data_leaves_out_a_parameter_that_fails)
{
    ASSERT_LOGS(SCXML("<state id='job'>"
                      "  <transition event='done.state.job'><log expr='_event.data'/></transition>"
                      "  <final id='end'>"
                      "    <donedata><param name='bad' expr='no.such'/><param name='score' "
                      "expr='3'/></donedata>"
                      "  </final>"
                      "</state>"),
                "{\"score\":3}");
    ASSERT_CONTAINS(heard.failures, "ReferenceError");
}

FSM_TEST(a_top_level_final_state_halts_before_the_events_it_raises)
{
    ASSERT_LOGS(SCXML("<final id='end'><onentry><log label='in'/><raise event='late'/></onentry>"
                      "  <onexit><log expr='typeof _event'/></onexit></final>"),
                "in|undefined");
}

FSM_TEST(endless_recursion_is_an_error)
{
    ASSERT_LOGS(PROBE("<script>(function f() { return 1 + f() })()</script>", "_event.name"),
                "error.execution");
    ASSERT_CONTAINS(heard.failures, "RangeError");
}
