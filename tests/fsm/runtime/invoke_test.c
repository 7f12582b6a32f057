// Charts that invoke charts.
#include "tests/fsm/runtime/rig.h"

FSM_TEST(a_child_takes_parameters_and_gives_done_data)
{
    ASSERT_LOGS(
        SCXML(
            "<state id='s'>"
            "  <invoke id='kid'><param name='n' expr='20'/><param name='undeclared' expr='1'/>"
            "    <content><scxml>"
            "      <datamodel><data id='n' expr='0'/></datamodel>"
            "      <final><donedata><content expr='[n + 1, typeof undeclared]'/></donedata></final>"
            "    </scxml></content>"
            "  </invoke>"
            "  <transition event='done.invoke.kid'><log expr='_event.data'/></transition>"
            "</state>"),
        "[21,\"undefined\"]");
}

FSM_TEST(a_file_is_found_beside_the_chart)
{
    scratch_write("the kid.scxml", SCXML("<state><onentry><log label='kid'/></onentry></state>"));
    ASSERT_LOGS(SCXML("<state><invoke src='file:the%20kid.scxml'/><invoke srcexpr='\"the "
                      "kid.scxml\"'/></state>"),
                "kid|kid");
}

FSM_TEST(only_local_files_are_invoked)
{
    ASSERT_LOGS(SCXML("<state><invoke src='http://127.0.0.1:1/a'/><invoke src='gone'/><invoke "
                      "src='.'/></state>"),
                "");
    ASSERT_CONTAINS(heard.failures, "only local files");
    ASSERT_CONTAINS(heard.failures, "gone\": No such file");
    ASSERT_CONTAINS(heard.failures, "not a regular file");
}

FSM_TEST(a_chart_in_a_variable_can_be_invoked)
{
    ASSERT_LOGS(SCXML("<datamodel><data id='plan'>"
                      "  <scxml><state><onentry><log label='kid'/></onentry></state></scxml>"
                      "</data></datamodel>"
                      "<state><invoke><content expr='plan'/></invoke></state>"),
                "kid");
}

FSM_TEST(a_state_that_is_left_at_once_invokes_nothing)
{
    scratch_write("kid.scxml", SCXML("<state><onentry><log label='kid'/></onentry></state>"));
    ASSERT_LOGS(SCXML("<state id='s'><invoke src='kid.scxml'/><transition "
                      "target='t'/></state><state id='t'/>"),
                "");
}

FSM_TEST(a_cancelled_child_leaves_its_states_unheard)
{
    scratch_write(
        "kid.scxml",
        SCXML("<state><onexit><log label='outer'/><send event='bye' target='#_parent'/></onexit>"
              "  <onentry><send event='late' target='#_parent' delay='2s'/></onentry>"
              "  <state><onexit><log label='inner'/></onexit></state>"
              "</state>"));
    ASSERT_LOGS(
        SCXML("<state id='top'>"
              "  <transition event='*'><log expr='_event.name'/></transition>"
              "  <state id='s'>"
              "    <onentry><send event='stop' delay='1s'/></onentry><invoke src='kid.scxml'/>"
              "    <transition event='stop' target='t'/><onexit><log label='parent'/></onexit>"
              "  </state>"
              "  <state id='t'/>"
              "</state>"),
        "parent|inner|outer");
    ck_assert_str_eq(heard.failures, "");
}

FSM_TEST(the_timers_of_parent_and_child_keep_in_order)
{
    scratch_write("kid.scxml",
                  SCXML("<state><onentry><send event='one' target='#_parent' delay='1s'/>"
                        "  <send event='three' target='#_parent' delay='3s'/></onentry></state>"));
    ASSERT_LOGS(SCXML("<state id='wait'><onentry><send event='go' delay='10s'/></onentry>"
                      "  <transition event='go' target='s'/></state>"
                      "<state id='s'>"
                      "  <onentry><send event='two' delay='2s'/></onentry><invoke src='kid.scxml'/>"
                      "  <transition event='*'><log expr='_event.name'/></transition>"
                      "</state>"),
                "one|two|three");
}

FSM_TEST(finalize_runs_before_the_guards_and_only_for_its_child)
{
    scratch_write("kid.scxml",
                  SCXML("<state><onentry><send event='hi' target='#_parent'/></onentry></state>"));
    ASSERT_LOGS(
        SCXML("<datamodel><data id='got' expr='0'/></datamodel>"
              "<state id='s'>"
              "  <invoke src='kid.scxml'><finalize><assign location='got' expr='got + "
              "1'/></finalize></invoke>"
              "  <invoke src='kid.scxml'/>"
              "  <transition event='hi' cond='got == 1'><log expr='_event.invokeid'/></transition>"
              "</state>"),
        "s.1|s.2");
}

FSM_TEST(an_empty_finalize_copies_values_back)
{
    scratch_write("kid.scxml",
                  SCXML("<datamodel><data id='n'/></datamodel>"
                        "<final><donedata><param name='n' expr='n + 1'/></donedata></final>"));
    ASSERT_LOGS(SCXML("<datamodel><data id='n' expr='1'/><data id='kept' expr='5'/></datamodel>"
                      "<state id='s'><invoke src='kid.scxml' namelist='n kept'><finalize/></invoke>"
                      "  <transition event='done'><log expr='[n, kept]'/></transition></state>"),
                "[2,5]");
}

#define FORWARDED                                                                      \
    "{\"name\":\"e\",\"type\":\"external\",\"sendid\":\"i\",\"origin\":\"#_scxml_2\"," \
    "\"origintype\":\"http://www.w3.org/TR/scxml/#SCXMLEventProcessor\","              \
    "\"invokeid\":\"kid\",\"raw\":\"7\",\"data\":7}"

FSM_TEST(a_forwarded_event_keeps_every_field)
{
    scratch_write("kid.scxml",
                  SCXML("<state><transition event='*'><log expr='_event'/></transition>"
                        "  <onentry><send event='e' id='i' "
                        "target='#_parent'><content>7</content></send></onentry>"
                        "</state>"));
    ASSERT_LOGS(SCXML("<state><invoke id='kid' src='kid.scxml' autoforward='true'/>"
                      "  <transition event='*'><log expr='_event'/></transition></state>"),
                FORWARDED "|" FORWARDED);
}

FSM_TEST(a_child_answers_to_the_origin)
{
    scratch_write(
        "kid.scxml",
        SCXML("<state><transition event='ask'>"
              "  <send event='answer' targetexpr='_event.origin' typeexpr='_event.origintype'/>"
              "</transition></state>"));
    ASSERT_LOGS(
        SCXML("<state><onentry><send event='ask' target='#_kid' delay='1s'/></onentry>"
              "  <invoke id='kid' src='kid.scxml'/>"
              "  <transition event='answer'><log expr='_event.invokeid'/></transition></state>"),
        "kid");
}

FSM_TEST(a_failure_in_a_child_is_told_at_the_invoke)
{
    scratch_write("kid.scxml", SCXML("\n\n<script>throw 'oops'</script><state/>"));
    rig_run(SCXML("<state>\n<invoke id='kid' src='kid.scxml'/></state>"));
    ck_assert_str_eq(heard.failures, "2: in \"kid\", at its line 3: oops\n");
}

FSM_TEST(invoking_oneself_without_end_breaks_down)
{
    ASSERT_LOGS(
        SCXML("<state id='s'><invoke src='chart.scxml'/><invoke src='chart.scxml'/></state>"), "");
    ASSERT_CONTAINS(heard.breakdown,
                    "state \"s\" passes the limit of 32 charts within one another");
}

FSM_TEST(too_wide_a_family_breaks_down)
{
    ASSERT_LOGS(SCXML("<datamodel><data id='depth' expr='0'/></datamodel>"
                      "<state id='start'><transition cond='++depth &lt; 20' target='split'/>"
                      "  <transition target='leaf'/></state>"
                      "<state id='split'>"
                      "  <invoke src='chart.scxml' namelist='depth'/><invoke src='chart.scxml' "
                      "namelist='depth'/>"
                      "</state>"
                      "<state id='leaf'/>"),
                "");
    ASSERT_CONTAINS(heard.breakdown, "limit of 1000 charts invoked at once");
}

FSM_TEST(a_child_that_loops_for_ever_breaks_down)
{
    scratch_write("kid.scxml", SCXML("<state id='a'><transition target='a'/></state>"));
    ASSERT_LOGS(SCXML("<state><invoke src='kid.scxml'/></state>"), "");
    ASSERT_CONTAINS(heard.breakdown, "100 steps in a row in which its chart goes round a loop");
}

FSM_TEST(a_long_step_keeps_the_order_of_children_and_heeds_a_cancel)
{
    scratch_write("kid.scxml",
                  SCXML("<datamodel><data id='every'/></datamodel>"
                        "<state id='s'><onentry><send event='tick' delayexpr='every'/></onentry>"
                        "  <transition event='tick' target='s'><send event='tick' "
                        "target='#_parent'/></transition>"
                        "</state>"));
    fsm_machine *machine = rig_read(
        SCXML("<datamodel><data id='n' expr='0'/></datamodel>"
              "<state><transition event='tick'><log label='leaked'/></transition>"
              "  <state>"
              "    <invoke id='slow' src='kid.scxml'><param name='every' expr='\"5s\"'/></invoke>"
              "    <invoke id='fast' src='kid.scxml'><param name='every' expr='\"2s\"'/></invoke>"
              "    <transition event='tick' cond='++n == 5' target='over'/>"
              "    <transition event='tick'><log expr='_event.invokeid'/></transition>"
              "  </state>"
              "  <state id='over'/>"
              "</state>"));
    fsm_scxml_host *host = rig_host(NULL);
    fsm_exec *exec = rig_start(machine, host);
    fsm_exec_step(exec, FSM_SECONDS(60));
    ck_assert_str_eq(heard.log, "fast|fast|slow|fast");
    fsm_exec_destroy(exec);
    fsm_scxml_host_destroy(host);
    fsm_machine_release(machine);
}

FSM_TEST(an_inline_chart_fails_at_the_line_of_the_file)
{
    ASSERT_LOGS(SCXML("<state>\n<invoke id='kid'><content>\n<scxml\n><state\n><onentry>"
                      "<log expr='nobody'/></onentry></state></scxml></content></invoke></state>"),
                "");
    ASSERT_CONTAINS(heard.failures, "2: in \"kid\", at its line 5: ReferenceError");
}

FSM_TEST(what_an_invoked_file_includes_is_read_each_time_too)
{
    scratch_write("kid.scxml", SCXML("<script src='a.js'/><state/>"));
    fsm_machine *machine = rig_read(SCXML("<state><invoke src='kid.scxml'/></state>"));
    fsm_scxml_host *host = rig_host(NULL);
    for (int i = 0; i < 2; i++) {
        scratch_write("a.js", i ? "console.log('new')" : "console.log('old')");
        fsm_exec_destroy(rig_start(machine, host));
    }
    ck_assert_str_eq(heard.log, "old|new");
    fsm_machine_release(machine);
    fsm_scxml_host_destroy(host);
}
