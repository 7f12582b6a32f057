// A running chart at each of its limits, and one beyond.
#include "tests/fsm/runtime/rig.h"
#include "tests/support/text.h"

/// The heap holds a little besides.
FSM_TEST(a_heap_has_256_mib_at_most)
{
    ASSERT_LOGS(PROBE("<script>new ArrayBuffer(255 * 1024 * 1024)</script><raise event='fits'/>"
                      "<script>new ArrayBuffer(256 * 1024 * 1024)</script>",
                      "_event.name"),
                "fits|error.execution");
}

static const char *run_chain(int invocations)
{
    return rig_run(
        text_format(SCXML("<datamodel><data id='depth' expr='0'/></datamodel>"
                          "<state><transition cond='depth++ &lt; %d' target='on'/><transition "
                          "target='end'/></state>"
                          "<state id='on'><invoke src='chart.scxml' namelist='depth'/></state>"
                          "<state id='end'><onentry><log expr=\"'end'\"/></onentry></state>"),
                    invocations));
}

FSM_TEST(charts_are_invoked_32_deep_at_most)
{
    ck_assert_pstr_eq(run_chain(32), "end");
    ck_assert_str_eq(heard.breakdown, "");
    ck_assert_pstr_eq(run_chain(33), "");
    ASSERT_CONTAINS(heard.breakdown, "limit of 32 charts within one another");
}

static void run_family(size_t children)
{
    scratch_write("kid.scxml", SCXML("<state/>"));
    rig_run(text_format(SCXML("<state>%s</state>"),
                        text_repeat("<invoke src='kid.scxml'/>", children)));
}

FSM_TEST(a_thousand_charts_run_below_one_at_most)
{
    run_family(1000);
    ck_assert_str_eq(heard.breakdown, "");
    ck_assert_str_eq(heard.failures, "");
    run_family(1001);
    ASSERT_CONTAINS(heard.breakdown, "limit of 1000 charts invoked at once");
}
