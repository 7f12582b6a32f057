// <send> and <cancel> through the SCXML processor.
#include "tests/fsm/runtime/rig.h"

FSM_TEST(delayed_events_come_in_order_of_time)
{
    ASSERT_LOGS(PROBE("<send event='c' delay='1m'/><send event='b' delayexpr=\"'1.5s'\"/>"
                      "<send event='a' delay='20ms'/>",
                      "_event.name"),
                "a|b|c");
}

FSM_TEST(a_delay_needs_a_unit)
{
    ASSERT_LOGS(PROBE("<send event='a' delayexpr='5'/>", "_event.name"), "error.execution");
    ASSERT_CONTAINS(heard.failures, "\"5\" is not a delay");
}

FSM_TEST(an_id_can_be_used_again_after_cancel)
{
    ASSERT_LOGS(PROBE("<send event='first' id='timer' delay='1s'/><cancel sendid='timer'/>"
                      "<send event='second' id='timer' delay='2s'/>",
                      "_event.name + ' ' + _event.sendid"),
                "second timer");
}

FSM_TEST(a_made_up_id_cancels_only_its_own_event)
{
    ASSERT_LOGS(
        PROBE(
            "<script>var a, b</script>"
            "<send event='a' idlocation='a' delay='1s'/><send event='b' idlocation='b' delay='1s'/>"
            "<cancel sendidexpr='a'/>",
            "_event.name"),
        "b");
}

FSM_TEST(data_is_copied_when_it_is_sent)
{
    ASSERT_LOGS(
        PROBE("<script>var hp = {left: 9}</script>"
              "<send event='e' namelist='hp' delay='1s'><param name='by' expr='\"me\"'/></send>"
              "<assign location='hp.left' expr='0'/>",
              "_event.data"),
        "{\"hp\":{\"left\":9},\"by\":\"me\"}");
}

FSM_TEST(a_repeated_parameter_is_sent_twice)
{
    ASSERT_LOGS(PROBE("<send event='e'><param name='n' expr='2'/><param name='n' expr='3'/></send>",
                      "_event.raw"),
                "{\"n\":2,\"n\":3}");
}

FSM_TEST(a_parameter_without_a_value_is_left_out)
{
    ASSERT_LOGS(
        PROBE("<send event='e'><param name='a' expr='undefined'/><param name='b' expr='1'/></send>",
              "_event.raw"),
        "{\"b\":1}");
}

FSM_TEST(content_keeps_its_type)
{
    ASSERT_LOGS(PROBE("<send event='e'><content expr='\" 12 \"'/></send><send "
                      "event='e'><content>12</content></send>"
                      "<send event='e'><content><a xmlns=''/></content></send>",
                      "typeof _event.data + _event.data"),
                "string 12 |number12|object<a xmlns=\"\"/>");
}

FSM_TEST(a_send_to_internal_jumps_the_queue)
{
    ASSERT_LOGS(PROBE("<send event='b'/><send event='a' target='#_internal'/>", "_event.name"),
                "a|b");
}

FSM_TEST(a_bad_target_is_an_execution_error_with_the_id)
{
    ASSERT_LOGS(
        PROBE("<send event='e' id='mine' target='nowhere'/>", "_event.name + ' ' + _event.sendid"),
        "error.execution mine");
}

FSM_TEST(a_missing_session_is_a_communication_error_when_the_delay_is_over)
{
    ASSERT_LOGS(PROBE("<send event='e' id='mine' target='#_parent' delay='2s'/><send event='soon' "
                      "delay='1s'/>",
                      "_event.name + ' ' + _event.sendid"),
                "soon undefined|error.communication mine");
}

FSM_TEST(an_unknown_type_is_an_execution_error)
{
    ASSERT_LOGS(PROBE("<send event='e' type='basichttp'/>", "_event.name"), "error.execution");
    ASSERT_CONTAINS(heard.failures, "no event I/O processor of type \"basichttp\"");
}

FSM_TEST(nothing_is_sent_if_an_argument_fails)
{
    ASSERT_LOGS(PROBE("<send event='e' namelist='missing'/>", "_event.name"), "error.execution");
}
