// XInclude and <state src>.
#include "tests/fsm/scxml/reading.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/formats.h>

#define INCLUDING(body) CHART_WITH("xmlns:x='http://www.w3.org/2001/XInclude'", body)

static const char library[] =
    CHART_WITH("initial='b'", "<state id='a'/><state id='b' initial='d'><state id='c'/>"
                              "<state id='d'/></state>");

static void expect_outline(const char *chart, const char *outline)
{
    struct reading reading = read_text(chart);
    ck_assert_msg(strcmp(reading.outline, outline) == 0, "%s\n%s", reading.outline, reading.faults);
}

static void expect_error(const char *chart, const char *text)
{
    fsm_machine *machine;
    fsm_error error;
    ck_assert_int_ne(fsm_machine_read(scratch_write("chart.scxml", chart), NULL, &machine, &error),
                     FSM_OK);
    ASSERT_CONTAINS(error.message, text);
}

FSM_TEST(an_include_stands_for_the_root_or_what_it_points_at)
{
    scratch_write("lib.scxml", library);
    scratch_write("one.xml",
                  "\xEF\xBB\xBF<!-- a -->\r\n<state id='one'><xi:include href='two.xml'/></state>");
    scratch_write("two.xml", "<xi:include href='lib.scxml' xpointer='c'/>");
    expect_outline(INCLUDING("<x:include href='one.xml'/><state id='z'/>"), "one*(c*) z");
    expect_outline(INCLUDING("<x:include href='lib.scxml' xpointer='xpointer(/*/*)'/>"),
                   "a* b(c d*)");
    expect_outline(INCLUDING("<x:include href='lib.scxml' xpointer='element(/1/2)'/>"), "b*(c d*)");
}

FSM_TEST(a_fallback_is_only_for_a_file_that_cannot_be_read)
{
    const char *chart = INCLUDING(
        "<x:include href='late.xml'><x:fallback><state id='spare'/></x:fallback></x:include>");
    expect_outline(chart, "spare*");
    scratch_write("late.xml", "<state id='late'/>");
    expect_outline(chart, "late*");
}

FSM_TEST(a_state_takes_in_a_chart_or_one_of_its_states)
{
    scratch_write("lib.scxml", library);
    expect_outline(CHART("<state id='s' src='lib.scxml'><final id='f'/></state>"),
                   "s*(a b*(c d*) f)");
    expect_outline(CHART("<state id='s' src='lib.scxml' initial='a'/>"), "s*(a* b(c d*))");
    expect_outline(CHART("<state id='s' src='lib.scxml#b'/>"), "s*(c d*)");
}

FSM_TEST(a_part_that_cannot_be_had_is_an_error)
{
    scratch_write("lib.scxml", library);
    scratch_write("loop.xml", "<state src='./chart.scxml'/>");
    scratch_write("in_c.scxml", CHART_WITH("datamodel='c'", "<state/>"));
    expect_error(INCLUDING("\n<x:include href='no.xml'/>"), ":2: cannot read \"no.xml\"");
    expect_error(INCLUDING("<x:include href='http://127.0.0.1/a'/>"), "only local files");
    expect_error(INCLUDING("<x:include/>"), "needs \"href\"");
    expect_error(INCLUDING("<x:include href='loop.xml'/>"), "chart.scxml\" includes itself");
    expect_error(INCLUDING("<x:include href='lib.scxml' xpointer='z'/>"), "must pick elements");
    expect_error(INCLUDING("<x:include href='lib.scxml' xpointer='xpointer(//*)'/>"), "must pick");
    expect_error(CHART("<state src='lib.scxml#z'/>"), "no such state as \"lib.scxml#z\"");
    expect_error(CHART_WITH("datamodel='null'", "<state src='in_c.scxml'/>"), "datamodel \"c\"");
}

FSM_TEST(a_fault_in_a_part_is_told_there)
{
    const char *chart = INCLUDING("<state/><x:include href='part.xml'/>");
    scratch_write("part.xml", "<state>\n<transition target='nowhere'/></state>");
    expect_error(chart, "part.xml:2: ");
    scratch_write("part.xml", "<!DOCTYPE a [\n\n<!ENTITY e SYSTEM 'a'>]><state/>");
    expect_error(chart, "part.xml:3: entity \"e\"");
}

FSM_TEST(files_are_included_32_deep_at_most)
{
    for (int i = 0; i < 32; i++) {
        scratch_write(text_format("%d", i), text_format("<xi:include href='%d'/>", i + 1));
    }
    scratch_write("32", "<state id='deep'/>");
    expect_outline(INCLUDING("<x:include href='1'/>"), "deep*");
    expect_error(INCLUDING("<x:include href='0'/>"), "more than 32 deep");
}

FSM_TEST_WITHIN(a_chart_includes_10000_files_at_most, 60)
{
    scratch_write("a", "<onentry/>");
    const char *chart = INCLUDING("<state id='s'>%s</state>");
    expect_outline(text_format(chart, text_repeat("<x:include href='a'/>", 10000)), "s*");
    expect_error(text_format(chart, text_repeat("<x:include href='a'/>", 10001)), "10000 files");
}

FSM_TEST(nesting_counts_across_files)
{
    const char *half = text_format("%s%%s%s", text_repeat("<a>", 100), text_repeat("</a>", 100));
    scratch_write("half.xml", text_format(half, ""));
    expect_error(text_format(INCLUDING("%s"), text_format(half, "<x:include href='half.xml'/>")),
                 "half.xml:1: elements are nested more than 200 deep");
}
