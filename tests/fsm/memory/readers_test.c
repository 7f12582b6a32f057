// The readers, short of memory.
#include "tests/fsm/memory/famine.h"
#include "tests/support/meter.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/language.h>

#include <string.h>

static fsm_status read_file(const void *path, struct story *story)
{
    fsm_machine *machine;
    fsm_load_options options = {&(fsm_bindings){.partial = true}, .fault = story_add_fault,
                                .user = story};
    fsm_status status = fsm_machine_read(path, &options, &machine, NULL);
    if (status == FSM_OK) {
        story_add_image(story, machine);
    }
    fsm_machine_release(machine);
    return status;
}

FSM_TEST(an_image)
{
    starve(read_file, "tests/samples/version-1.fsmbin", FSM_OK);
}

FSM_TEST(a_lua_file)
{
    starve(read_file, "tests/samples/version-1.fsm", FSM_OK);
}

FSM_TEST(a_lua_file_with_sub_machines)
{
    starve(read_file, "tests/samples/version-2-patrol.fsm", FSM_OK);
}

FSM_TEST(a_lua_file_that_would_catch_the_failure)
{
    const char *path = scratch_write(
        "catch.fsm", "local function state(name) return { name = name } end\n"
                     "local states = { state('b') }\n"
                     "pcall(function()\n"
                     "  for name in pairs({ a = 1, c = 2 }) do states[#states + 1] = "
                     "state(name:gsub('%l', '%0!')) end\n"
                     "  table.sort(states, function(x, y) return x.name < y.name end)\n"
                     "end)\n"
                     "states[1].kind = 'finall'\n"
                     "return { initialState = 'b', states = states }\n");
    ASSERT_CONTAINS(starve(read_file, path, FSM_ERROR_UNKNOWN), "7: ");
}

FSM_TEST(a_gem_file_that_overlooks_no_spelling)
{
    static char text[70000]; // more than one block of the reader's
    memset(text, ' ', sizeof text - 1);
    scratch_write("Blank.inc", text);
    scratch_write("Part.inc", "(define \"pose\" {state \"%0\" {from \"stand\"} {tag \"%0\"}})");
    const char *path = scratch_write(
        "unit.def",
        "{fsm \"unit\" (include \"blank.inc\") (include \"part.inc\") {start \"stand\"}\n"
        "{request \"lie\"} {state \"stand\"} (\"pose\" args lie)}");
    ASSERT_CONTAINS(starve(read_file, path, FSM_OK), "no way out");
    starve(read_file, "tests/samples/version-1.def", FSM_OK);
}

FSM_TEST(lua_and_gem_take_their_memory_from_the_allocator_of_the_options)
{
    const char *paths[] = {"tests/samples/version-1.fsm", "tests/samples/version-1.def"};
    for (size_t i = 0; i < 2; i++) {
        struct meter meter = {0};
        fsm_machine *machine;
        fsm_load_options options = {&(fsm_bindings){.partial = true}, metered_by(&meter)};
        size_t before = famine_demand();
        fsm_status status = fsm_machine_read(paths[i], &options, &machine, NULL);
        size_t others = famine_demand() - before - meter.calls;
        ck_assert_int_eq(status, FSM_OK);
        ck_assert_uint_le(others, i == 0 ? 3 : 0); // the C library's own, for fopen() and qsort()
        fsm_machine_release(machine);
        ck_assert_uint_eq(meter.in_use, 0);
    }
}

static const char *starve_chart(const char *chart, fsm_status expected)
{
    return starve(read_file, scratch_write("chart.scxml", chart), expected);
}

FSM_TEST(the_structure_of_a_chart)
{
    starve_chart("<?xml version='1.0' encoding='ISO-8859-1'?>"
                 "<!DOCTYPE scxml [<!ENTITY go 'go.*'>]>"
                 "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:b='urn:botwright'>"
                 "<state id='caf\xE9' initial='h' b:behaviour='idle'><b:note/>"
                 "<transition event='&go; stop' target='a' type='internal'/>"
                 "<history id='h'/><state id='a'/><final/></state></scxml>",
                 FSM_OK);
}

FSM_TEST_WITHIN(the_scripts_of_a_chart, 60)
{
    scratch_write("a b.js", "var n = 1;");
    starve_chart("<scxml xmlns:o='urn:o'><script src='file:a%20b.js'/>"
                 "<datamodel><data id='d'>text <a xmlns='urn:a' b='c'><o:d/></a></data></datamodel>"
                 "<state id='s'><transition cond='n &lt; 2'><send event='e' namelist='n'/>"
                 "</transition></state></scxml>",
                 FSM_OK);
}

FSM_TEST(a_chart_that_invokes)
{
    scratch_write("d.json", "[1]");
    starve_chart(
        "<scxml><datamodel><data id='d' src='d.json'/></datamodel><state id='s'><invoke "
        "src='other.scxml'/>"
        "<invoke><content><scxml><final id='f'/></scxml></content></invoke></state></scxml>",
        FSM_OK);
}

FSM_TEST(a_chart_with_c_scripts)
{
    static char text[9000]; // more than a stream in memory has room for at first
    memset(text, ';', sizeof text - 1);
    scratch_write("part.c", text);
    starve_chart("<scxml datamodel='c'><script src='part.c'/><state id='s'><onentry>"
                 "<send event='e'><content>text</content></send></onentry></state></scxml>",
                 FSM_OK);
}

FSM_TEST(a_chart_with_faults)
{
    ASSERT_CONTAINS(starve_chart("<scxml><state></scxml>", FSM_ERROR_SOURCE), "not well-formed");
    ASSERT_CONTAINS(
        starve_chart("<scxml><state id='s'/>\n<state id='s'/></scxml>", FSM_ERROR_DUPLICATE),
        "2: ");
}

FSM_TEST(a_chart_in_parts)
{
    scratch_write("part.xml", "<state id='a' src='other.scxml'/>");
    scratch_write("other.scxml", "<scxml initial='c'><state id='b'/><state id='c'/></scxml>");
    starve_chart("<scxml xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include href='part.xml'/>"
                 "</scxml>",
                 FSM_OK);
}

FSM_TEST(a_chart_with_included_texts_and_pointers)
{
    scratch_write("a.js", "var a;");
    scratch_write("part.xml", "<all xmlns:o='urn:o'><state id='a' o:b='c' xml:lang='en'/></all>");
    starve_chart("<scxml xmlns:xi='http://www.w3.org/2001/XInclude'>"
                 "<script>var b;<xi:include href='a.js' parse='text'/>var c;"
                 "<xi:include href='none'><xi:fallback>var d;</xi:fallback></xi:include></script>"
                 "<xi:include href='part.xml' xpointer='element(/1/1)'/></scxml>",
                 FSM_OK);
}

static fsm_status read_self_contained(const void *path, struct story *story)
{
    fsm_machine *machine;
    fsm_status status =
        fsm_machine_read(path, &(fsm_load_options){.self_contained = true}, &machine, NULL);
    story_add(story, "%u", machine ? fsm_machine_script_digest(machine) : 0);
    fsm_machine_release(machine);
    return status;
}

FSM_TEST(a_chart_that_carries_those_it_invokes)
{
    scratch_write("kid.xml", "<scxml><script src='none.js'/><state/></scxml>");
    starve(read_self_contained,
           scratch_write("chart.scxml", "<scxml datamodel='null'><state><invoke src='kid.xml'/>"
                                        "<invoke srcexpr='a'/></state></scxml>"),
           FSM_OK);
}
