// Running charts that lie in several files, or hold an editor's notes.
#include "tests/fsm/runtime/rig.h"

#include <sys/stat.h>

#define WITH_NAMESPACES(body)                                                      \
    SCXML_WITH("xmlns:xi='http://www.w3.org/2001/XInclude' xmlns:ed='urn:editor' " \
               "xmlns:q='http://www.qt.io/2015/02/scxml-ext'",                     \
               body)

FSM_TEST(a_part_names_files_from_where_it_lies_and_fails_at_its_own_line)
{
    mkdir(scratch_path("my parts"), 0700);
    scratch_write("my parts/a.js", "console.log('script')");
    scratch_write("my parts/b.js", "console.log(1 < 2)");
    scratch_write("my parts/kid.scxml", SCXML("<script>console.log('kid')</script><state/>"));
    scratch_write("my parts/part.xml",
                  "<state><onentry><script src='a.js'/><script><xi:include href='b.js' "
                  "parse='text'/></script>\n\n<log expr='nobody'/></onentry>"
                  "<invoke src='file:kid.scxml'/></state>");
    ASSERT_LOGS(WITH_NAMESPACES("\n<xi:include href='my%20parts/part.xml'/>"), "script|true|kid");
    ASSERT_CONTAINS(heard.failures, "2: my parts/part.xml:3: ReferenceError");
}

FSM_TEST(a_state_gets_the_data_and_scripts_of_its_source)
{
    scratch_write("other.scxml",
                  SCXML_WITH("xmlns:n='urn:n'",
                             "<datamodel><data id='a' expr='1'/><data id='x'><n:x/></data>"
                             "</datamodel><script>var c = 3</script>"
                             "<state><onentry><log expr='[a, b, c] + x'/></onentry></state>"));
    ASSERT_LOGS(SCXML("<state src='other.scxml'><datamodel><data id='b' expr='a + 1'/></datamodel>"
                      "</state>"),
                "1,2,3<n:x xmlns:n=\"urn:n\"/>");
}

FSM_TEST(an_editors_note_is_no_value)
{
    ASSERT_LOGS(
        WITH_NAMESPACES("<datamodel><data id='a' expr='1'><ed:note>mine</ed:note></data>"
                        "<data id='b'> <q:editorinfo/> </data><data id='c'>[3<ed:note/>]</data>"
                        "<data id='d'><qt:editorinfo/><ed:value/></data></datamodel>"
                        "<state><onentry><assign location='a' expr='a + 1'><q:editorinfo/></assign>"
                        "<script>a *=<q:editorinfo/> 2</script>"
                        "<send event='e'><content>5<q:editorinfo/></content></send></onentry>"
                        "<invoke><content><ed:note/><scxml><final/></scxml></content></invoke>"
                        "<transition event='e'><log expr='[a, typeof b, c, _event.data, "
                        "d.documentElement.localName]'/></transition></state>"),
        "[4,\"undefined\",[3],5,\"value\"]");
    ck_assert_str_eq(heard.failures, "");
}

FSM_TEST(escapes_are_resolved_unless_the_name_really_has_them)
{
    scratch_write("a b.js", "console.log('space')");
    scratch_write("c%20d.js", "console.log('percent')");
    scratch_write("é.json", "[1]");
    ASSERT_LOGS(SCXML("<datamodel><data id='d' src='%C3%A9.json'/></datamodel>"
                      "<script src='a%20b.js'/><script src='c%20d.js'/>"
                      "<state><onentry><log expr='d'/></onentry></state>"),
                "space|percent|[1]");
}

FSM_TEST(a_data_model_that_is_never_used_does_not_matter)
{
    ASSERT_LOGS(SCXML_WITH("datamodel='xpath'",
                           "<datamodel><data id='d'/></datamodel><state><onentry><raise event='e'/>"
                           "</onentry><transition event='e'><log label='e'/></transition></state>"),
                "e");
    ck_assert_str_eq(heard.failures, "");
}
