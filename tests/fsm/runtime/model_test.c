// The data models: variables, values and what the system provides.
#include "tests/fsm/runtime/rig.h"

FSM_TEST(early_data_of_every_state_is_there_at_the_start)
{
    ASSERT_LOGS(SCXML("<datamodel><data id='a' expr='1'/></datamodel><script>var c = a + b</script>"
                      "<state id='s'><onentry><log expr='c'/></onentry><transition event='x' "
                      "target='t'/></state>"
                      "<state id='t'><datamodel><data id='b' expr='a + 1'/></datamodel></state>"),
                "3");
}

FSM_TEST(late_data_is_undefined_until_its_state_is_first_entered)
{
    ASSERT_LOGS(
        SCXML_WITH(
            "binding='late'",
            "<state id='s'><onentry><log expr='n'/></onentry><transition target='t'/></state>"
            "<state id='t'>"
            "  <datamodel><data id='n' expr='1'/></datamodel>"
            "  <onentry><log expr='n++'/><log expr='n.missing'/></onentry>"
            "  <transition cond='n == 2' target='t'/>"
            "</state>"),
        "undefined|1|undefined|2|undefined");
    ck_assert_str_eq(heard.failures, "");
}

FSM_TEST(inline_data_is_json_or_xml_or_a_tidy_string)
{
    ASSERT_LOGS(SCXML("<datamodel>"
                      "  <data id='json'> [1, 2] </data><data id='xml'> <a xmlns=''/> </data>"
                      "  <data id='text'> two   words </data><data id='none'/>"
                      "</datamodel>"
                      "<state><onentry><log expr='[json[1], xml.nodeType, text, typeof "
                      "none]'/></onentry></state>"),
                "[2,9,\"two words\",\"undefined\"]");
}

FSM_TEST(data_that_fails_stays_undefined_and_the_rest_goes_on)
{
    ASSERT_LOGS(
        SCXML("<datamodel>"
              "  <data id='a' expr='no.such'/><data id='b' src='gone.json'/><data id='c' expr='3'/>"
              "</datamodel>"
              "<state><onentry><log expr='[typeof a, typeof b, c]'/></onentry></state>"),
        "[\"undefined\",\"undefined\",3]");
    ASSERT_CONTAINS(heard.failures, "\"gone.json\" could not be read");
}

FSM_TEST(xml_has_a_small_dom)
{
    ASSERT_LOGS(
        SCXML("<datamodel><data id='map'>"
              "  <map xmlns=''><room id='a'><door to='b'/>dark</room><room id='b'/></map>"
              "</data></datamodel>"
              "<script>var rooms = map.getElementsByTagName('room'), a = rooms[0]</script>"
              "<state><onentry>"
              "  <log expr='[rooms.length, map.documentElement.tagName, a.textContent]'/>"
              "  <log expr=\"[a.getAttribute('id'), a.getAttribute('no'), a.hasAttribute('id')]\"/>"
              "  <log expr='a.firstChild'/><log expr='a.childNodes[1].nodeValue'/>"
              "</onentry></state>"),
        "[2,\"map\",\"dark\"]|[\"a\",null,true]|<door to=\"b\"/>|dark");
}

FSM_TEST(system_variables_cannot_be_changed)
{
    ASSERT_LOGS(
        SCXML_WITH("name='bot'",
                   "<state id='s'>"
                   "  <onentry><assign location='_name' expr='1'/></onentry>"
                   "  <onentry><script>_sessionid = 1</script></onentry>"
                   "  <onentry><assign location='_ioprocessors.scxml.location' expr='1'/></onentry>"
                   "  <transition event='error' cond='!this.tried'>"
                   "    <script>var tried = true</script><assign location='_event.name' expr='1'/>"
                   "  </transition>"
                   "  <transition event='error'><log expr='_name + "
                   "_ioprocessors.scxml.location'/></transition>"
                   "</state>"),
        "bot#_scxml_1|bot#_scxml_1|bot#_scxml_1");
    ASSERT_CONTAINS(heard.failures, "_sessionid is read-only");
}

FSM_TEST(in_asks_after_the_active_states)
{
    ASSERT_LOGS(SCXML("<parallel id='p'><state id='a'/>"
                      "  <state id='b'><onentry><log expr=\"[In('a'), In('p'), "
                      "In('nowhere')]\"/></onentry></state>"
                      "</parallel>"),
                "[true,true,false]");
}

FSM_TEST(the_null_model_knows_only_in)
{
    ASSERT_LOGS(
        SCXML_WITH(
            "datamodel='null'",
            "<state id='a'>"
            "  <transition cond=\"In('c')\" target='c'/><transition cond=\" In( 'a' ) \" "
            "target='b'/>"
            "</state>"
            "<state id='b'>"
            "  <onentry><log expr='as written'/></onentry>"
            "  <transition cond='true' target='a'/><transition event='error.execution' target='c'/>"
            "</state>"
            "<final id='c'/>"),
        "as written");
    ASSERT_CONTAINS(heard.failures, "the null data model cannot evaluate \"true\"");
}

FSM_TEST(text_beyond_ascii_crosses_unchanged)
{
    ASSERT_LOGS(PROBE("<send event='é😀'><content>é😀</content></send>",
                      "[_event.name == 'é😀', _event.data.length, _event.data]"),
                "[true,3,\"é😀\"]");
}

FSM_TEST(an_included_script_may_have_page_breaks)
{
    scratch_write("paged.js", "\xef\xbb\xbfvar a = 1;\r\n\f\r\nvar b = 2;\r\n");
    ASSERT_LOGS(
        SCXML("<script src='paged.js'/><state><onentry><log expr='a + b'/></onentry></state>"),
        "3");
}

FSM_TEST(so_may_a_text_that_is_included_in_markup)
{
    scratch_write("paged.txt", "a\fb\vc");
    ASSERT_LOGS(SCXML_WITH("xmlns:xi='http://www.w3.org/2001/XInclude'",
                           "<datamodel><data id='d'><p><xi:include href='paged.txt' parse='text'/>"
                           "</p></data></datamodel>"
                           "<state><onentry><log expr='d.textContent'/></onentry></state>"),
                "a b c");
}

FSM_TEST(a_session_knows_its_id_and_its_globals)
{
    ASSERT_LOGS(
        PROBE("<script>var n = 3</script><raise event='e'/>", "_sessionid + ' ' + globalThis.n"),
        "1 3");
}

FSM_TEST(markup_keeps_the_namespaces_that_it_had_from_the_chart)
{
    ASSERT_LOGS(SCXML_WITH("xmlns:p='urn:p' xmlns:q='urn:q' xmlns:unused='urn:u'",
                           "<datamodel><data id='d'><a p:x='1'><q:b/><q:b/><c "
                           "xmlns='urn:c'/></a></data></datamodel>"
                           "<state><onentry><log expr='d'/></onentry></state>"),
                "<a xmlns=\"http://www.w3.org/2005/07/scxml\" xmlns:p=\"urn:p\" xmlns:q=\"urn:q\" "
                "p:x=\"1\">"
                "<q:b/><q:b/><c xmlns=\"urn:c\"/></a>");
}
