// What the states and transitions of a chart become.
#include "tests/fsm/scxml/reading.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/formats.h>

#define REGIONS                                                               \
    "<parallel id='p'><state id='l'><state id='l1'/><state id='l2'/></state>" \
    "<state id='r'><state id='r1'/><state id='r2'/></state></parallel>"

static fsm_transition_info first_transition(fsm_machine *machine)
{
    return fsm_machine_transition(machine, (fsm_transition_id){1});
}

static bool is_local(const char *text)
{
    fsm_machine *machine = machine_of(text);
    bool local = first_transition(machine).local;
    fsm_machine_release(machine);
    return local;
}

FSM_TEST(a_state_starts_in_its_first_child_that_is_no_history)
{
    ck_assert_str_eq(states_after(CHART("<state id='a'><history id='h'><transition target='c'/>"
                                        "</history><state id='b'/><state id='c'/></state>"),
                                  ""),
                     "a b");
}

FSM_TEST(initial_may_be_an_attribute_or_an_element)
{
    ck_assert_str_eq(
        states_after(CHART_WITH("initial='a'", "<state id='z'/><state id='a'><initial>"
                                               "<transition target='c'/></initial>"
                                               "<state id='b'/><state id='c'/></state>"),
                     ""),
        "a c");
}

FSM_TEST(a_chart_may_start_in_several_regions)
{
    ck_assert_str_eq(states_after(CHART_WITH("initial=' r2\n l2 '", REGIONS), ""), "p l l2 r r2");
}

FSM_TEST(a_transition_may_lead_to_several_regions)
{
    ck_assert_str_eq(
        states_after(CHART("<state id='a'><transition event='go' target='l2 r2'/></state>" REGIONS),
                     "go"),
        "p l l2 r r2");
}

FSM_TEST(a_transition_without_an_event_is_taken_at_once)
{
    ck_assert_str_eq(
        states_after(CHART("<state id='a'><transition target='b'/></state><state id='b'/>"), ""),
        "b");
}

FSM_TEST(a_transition_without_a_target_takes_the_event_and_stays)
{
    ck_assert_str_eq(states_after(CHART("<state id='a'><transition event='go' target='c'/>"
                                        "<state id='b'><transition event='go'/></state></state>"
                                        "<state id='c'/>"),
                                  "go"),
                     "a b");
}

FSM_TEST(descriptors_lose_their_idle_endings)
{
    fsm_machine *machine =
        machine_of(CHART("<state><transition event=' a.*\tb. .* c.d'/></state>"));
    ck_assert_str_eq(first_transition(machine).event, "a b * c.d");
    fsm_machine_release(machine);
}

FSM_TEST(internal_counts_only_from_a_compound_state_to_its_descendants)
{
#define INTERNAL(element, target)                                                  \
    CHART("<" element " id='a'><transition event='e' type='internal' " target "/>" \
          "<state id='b'/></" element "><state id='c'/>")
    ck_assert(is_local(INTERNAL("state", "target='b'")));
    ck_assert(!is_local(INTERNAL("state", "target='a'")));
    ck_assert(!is_local(INTERNAL("state", "target='c'")));
    ck_assert(!is_local(INTERNAL("state", "")));
    ck_assert(!is_local(INTERNAL("parallel", "target='b'")));
}

FSM_TEST(history_is_shallow_unless_it_says_deep)
{
#define RESUMING(type)                                                                \
    CHART("<state id='a'><history id='h' " type "><transition target='b'/></history>" \
          "<transition event='again' target='h'/><state id='b'><state id='b1'>"       \
          "<transition event='on' target='b2'/></state><state id='b2'/></state>"      \
          "<transition event='out' target='z'/></state>"                              \
          "<state id='z'><transition event='back' target='h'/></state>")
    ck_assert_str_eq(states_after(RESUMING(""), "on out back"), "a b b1");
    ck_assert_str_eq(states_after(RESUMING("type='deep'"), "on out back"), "a b b2");
}

FSM_TEST(a_default_of_history_runs_its_actions)
{
    ck_assert_str_eq(
        states_after(CHART("<state id='a' initial='h'><history id='h'><transition target='b'>"
                           "<raise event='fresh'/></transition></history>"
                           "<state id='b'><transition event='fresh' target='c'/></state>"
                           "<state id='c'/></state>"),
                     ""),
        "a c");
}

FSM_TEST(states_without_an_id_are_given_one)
{
    struct reading reading = read_text(CHART("<state><state id='x'/><final/></state>"));
    ck_assert_str_eq(reading.outline, "state#1*(x* final#2)");
}

FSM_TEST(a_reason_quotes_the_cond)
{
    fsm_machine *machine =
        machine_of(CHART("<state><transition event='e' cond='hp &lt; 3'/></state>"));
    char reason[64];
    fsm_machine_reason(machine, (fsm_transition_id){1}, reason, sizeof reason);
    ASSERT_CONTAINS(reason, "hp < 3");
    fsm_machine_release(machine);
}

FSM_TEST(scripts_are_ecmascript_unless_the_chart_says_otherwise)
{
    ck_assert_str_eq(states_after(CHART("<state id='a'><transition cond='[1, 2].length === 2' "
                                        "target='b'/></state><state id='b'/>"),
                                  ""),
                     "b");
}

FSM_TEST(a_chart_without_scripts_needs_no_language)
{
    fsm_machine *machine =
        machine_of(CHART("<state id='a'><transition event='e' target='a'/></state>"));
    ck_assert_ptr_null(fsm_machine_language(machine));
    fsm_machine_release(machine);
}

FSM_TEST(a_state_names_its_behaviour)
{
    static const fsm_behaviour patrol = {.name = "patrol"};
    const char *path = scratch_write(
        "a.scxml", CHART_WITH("xmlns:b='urn:botwright'", "<state id='a' b:behaviour='patrol'/>"));
    fsm_bindings bindings = {.behaviours = (const fsm_behaviour *const[]){&patrol, NULL}};
    fsm_machine *machine;
    ck_assert_int_eq(fsm_machine_read(path, NULL, &machine, NULL), FSM_ERROR_UNBOUND);
    ck_assert_int_eq(fsm_machine_read(path, &(fsm_load_options){&bindings}, &machine, NULL),
                     FSM_OK);
    ck_assert_str_eq(fsm_machine_state(machine, (fsm_state_id){1}).behaviour, "patrol");
    fsm_machine_release(machine);
}

FSM_TEST(a_chart_is_known_by_its_content_too)
{
    fsm_machine *machine;
    const char *path = scratch_write("chart.xml", "\xEF\xBB\xBF\n" CHART("<state id='a'/>"));
    ck_assert_int_eq(fsm_machine_read(path, NULL, &machine, NULL), FSM_OK);
    fsm_machine_release(machine);
}

FSM_TEST(a_script_is_read_from_beside_the_chart)
{
    scratch_write("my lib.js", "\xEF\xBB\xBFvar ready = 1 < 2 && true;\r\n");
    ck_assert_str_eq(
        states_after(CHART("<script src='file:my%20lib.js'/><state id='a'>"
                           "<transition cond='ready' target='b'/></state><state id='b'/>"),
                     ""),
        "b");
}

FSM_TEST(an_invoked_chart_without_scripts_hears_its_parent)
{
    scratch_write("child.scxml",
                  CHART("<state><transition event='end' target='f'/></state><final id='f'/>"));
    ck_assert_str_eq(
        states_after(CHART("<state id='a'><invoke id='c' src='child.scxml'/>"
                           "<transition event='go'><send event='end' target='#_c'/></transition>"
                           "<transition event='done.invoke' target='b'/></state><state id='b'/>"),
                     "go idle"),
        "b");
}
