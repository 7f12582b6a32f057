// Charts as editors, older drafts and other systems save them.
#include "tests/fsm/scxml/reading.h"

#include <stdio.h>
#include <string.h>

#define BODY "<state id='a'><transition event='e' target='b'/></state><state id='b'/>"

static void assert_clean(struct reading reading, const char *outline)
{
    ck_assert_str_eq(reading.faults, "");
    ck_assert_str_eq(reading.outline, outline);
}

FSM_TEST(qt_creators_notes_are_passed_over)
{
    assert_clean(
        read_text(CHART_WITH(
            "xmlns:qt='http://www.qt.io/2015/02/scxml-ext' qt:editorversion='4.8' binding='early'",
            "<qt:editorinfo initialGeometry='0;0'/><state id='a'><qt:editorinfo/>"
            "<transition type='external' event='e' cond='' target='b'><qt:editorinfo/>"
            "</transition></state><state id='b' initial=''/>")),
        "a* b");
}

FSM_TEST(a_foreign_element_hides_what_is_in_it)
{
    assert_clean(read_text(CHART(
                     "<v:state xmlns:v='urn:v'><state id='x'/></v:state><u:note u:a='1'/>" BODY)),
                 "a* b");
}

FSM_TEST(a_foreign_action_is_a_warning)
{
    ASSERT_FAULTS(CHART("<state><onentry><my:beep xmlns:my='urn:my'/></onentry></state>"),
                  "1: warning: <beep> is of another namespace, and does nothing here\n");
}

FSM_TEST(the_namespace_may_be_missing_or_have_a_prefix)
{
    assert_clean(read_text("<scxml>" BODY "</scxml>"), "a* b");
    assert_clean(
        read_text("<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml'><s:state id='a'/></s:scxml>"),
        "a*");
}

FSM_TEST(a_drafts_version_and_profile_load)
{
    assert_clean(
        read_text("<scxml version='0.9' profile='gamescript' exmode='lax'>" BODY "</scxml>"),
        "a* b");
}

FSM_TEST(scripts_of_an_unknown_profile_are_a_warning)
{
    ASSERT_FAULTS(
        CHART_WITH("profile='gamescript'", "<script>x = 1</script><state/>"),
        "1: warning: the profile \"gamescript\" is unknown, so scripts are taken as ECMAScript\n");
}

FSM_TEST(a_history_without_a_default_is_a_warning)
{
    static const char text[] =
        CHART("<state id='a' initial='h'>\n<history id='h'/><state id='b'/></state>");
    ASSERT_FAULTS(text, "2: warning: history state \"h\" has no default <transition>; at first it "
                        "leads to its parent's first state\n");
    ck_assert_str_eq(states_after(text, ""), "a b");
}

FSM_TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    ASSERT_FAULTS(
        "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<scxml>\r\n<state\r\nid='é'\r\nx='1'/></scxml>\r\n",
        "5: error: <state> has no attribute \"x\"\n");
}

FSM_TEST(utf16_loads_whatever_the_declaration_says)
{
    static const char latin1[] =
        "<?xml version='1.0' encoding='UTF-8'?><scxml><state id='\xE9'/></scxml>";
    for (size_t is_big = 0; is_big < 2; is_big++) {
        unsigned char bytes[2 * sizeof latin1] = {is_big ? 0xFE : 0xFF, is_big ? 0xFF : 0xFE};
        for (size_t i = 0; latin1[i]; i++) {
            bytes[2 + 2 * i + is_big] = (unsigned char)latin1[i];
        }
        assert_clean(read_bytes(bytes, sizeof bytes), "é*");
    }
}

FSM_TEST(other_declared_encodings_load)
{
    assert_clean(read_text("<?xml version='1.0' encoding='utf-16'?><scxml><state id='é'/></scxml>"),
                 "é*");
    assert_clean(
        read_text("<?xml version='1.0' encoding='windows-1252'?><scxml><state id='\xE9'/></scxml>"),
        "é*");
}

FSM_TEST(a_byte_that_the_encoding_lacks_is_refused_wherever_it_stands)
{
    static char text[6000];
    for (int length = 0; length < 5000; length += 500) {
        int start = sprintf(text, "<?xml version='1.0' encoding='windows-1250'?><!--");
        memset(text + start, '\xE9', (size_t)length);
        sprintf(text + start + length, "\x81--><scxml><state/></scxml>");
        const char *faults = read_text(text).faults; // in libxml2's words, old or new
        ck_assert_msg(strstr(faults, "input conversion failed") ||
                          strstr(faults, "Invalid bytes in character encoding"),
                      "%s", faults);
    }
}

FSM_TEST(cdata_is_text)
{
    ck_assert_str_eq(states_after(CHART("<script>var x = <![CDATA[1 < 2]]>;</script><state id='a'>"
                                        "<transition cond='x' target='b'/></state><state id='b'/>"),
                                  ""),
                     "b");
}

FSM_TEST(a_doctype_and_entities_of_plain_text_load)
{
    assert_clean(read_text("<!DOCTYPE scxml SYSTEM 'absent.dtd' [<!ENTITY n 'r&amp;d'>]>"
                           "<scxml><state id='&n;'/></scxml>"),
                 "r&d*");
}
