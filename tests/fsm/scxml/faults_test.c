// What the reader refuses, and how it says so.
#include "tests/fsm/scxml/reading.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <stdlib.h>

#define ON_ENTRY(actions) CHART("<state id='a'><onentry>" actions "</onentry></state>")
#define IN_C(body) CHART_WITH("datamodel='c'", "<state id='a'>" body "</state>")

/// Reads `head`, `count` times `opening`, as often `closing`, and `tail`.
static struct reading read_repeated(const char *head, const char *opening, const char *closing,
                                    int count, const char *tail)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(head, out);
    for (int i = 0; i < 2 * count; i++) {
        fputs(i < count ? opening : closing, out);
    }
    fputs(tail, out);
    fclose(out);
    struct reading reading = read_bytes(text, size);
    free(text);
    return reading;
}

FSM_TEST(faults_of_elements_and_of_structure_come_in_one_run)
{
    struct reading reading = read_text(CHART("<state id='a'>\n<onentery/>\n"
                                             "<transition event='e'\n traget='a'/>\n"
                                             "<transition target='chace'/></state>\n"
                                             "<state id='chase'/><state id='a'/>"));
    ASSERT_CONTAINS(
        reading.faults,
        "2: error: SCXML has no element <onentery>; did you mean \"onentry\"?\n"
        "4: error: <transition> has no attribute \"traget\"; did you mean \"target\"?\n5: error: ");
    ASSERT_CONTAINS(reading.faults, "did you mean \"chase\"?\n6: error: ");
}

FSM_TEST(a_fault_is_placed_where_its_tag_begins)
{
    ASSERT_FAULTS(ON_ENTRY("\n<raise\n\n/>"), "2: error: <raise> needs \"event\"\n");
}

FSM_TEST(lines_go_beyond_65535)
{
    struct reading reading =
        read_repeated("<scxml><state id='a'>", "\n", "", 70000, "<raise/></state></scxml>");
    ck_assert_str_eq(reading.faults, "70001: error: <raise> cannot be inside <state>\n");
}

FSM_TEST(what_an_element_lacks_is_named)
{
    ASSERT_FAULTS(ON_ENTRY("<foreach array='a'/>"), "1: error: <foreach> needs \"item\"\n");
    ASSERT_FAULTS(ON_ENTRY("<cancel/>"), "1: error: <cancel> needs \"sendid\" or \"sendidexpr\"\n");
    ASSERT_FAULTS(CHART("<state><initial/><state/></state>"),
                  "1: error: <initial> needs <transition>\n");
    ASSERT_FAULTS(CHART("<state><transition/></state>"),
                  "1: error: <transition> needs \"event\", \"cond\" or \"target\"\n");
}

FSM_TEST(rivals_are_named)
{
    ASSERT_FAULTS(ON_ENTRY("<send event='a' eventexpr='b'/>"),
                  "1: error: <send> can have only one of \"event\" and \"eventexpr\"\n");
    ASSERT_FAULTS(ON_ENTRY("<assign location='a' expr='1'>2</assign>"),
                  "1: error: <assign> can have only one of \"expr\" and content\n");
    ASSERT_FAULTS(CHART("<final><donedata><content/><param name='a' expr='1'/></donedata></final>"),
                  "1: error: <donedata> can have only one of <content> and <param>\n");
}

FSM_TEST(else_comes_once_and_last)
{
    ASSERT_FAULTS(ON_ENTRY("<if cond='a'><else/>\n<elseif cond='b'/>\n<else/></if>"),
                  "2: error: <elseif> cannot come after <else>\n"
                  "3: error: <if> can have only one <else>\n");
}

FSM_TEST(a_default_transition_has_a_target_and_no_condition)
{
    ASSERT_FAULTS(
        CHART("<state><initial><transition event='e'/></initial><state/></state>"),
        "1: error: the <transition> of <initial> is always taken, so it can have no event or cond\n"
        "1: error: the <transition> of <initial> needs a target\n");
}

FSM_TEST(values_are_checked)
{
    ASSERT_FAULTS(CHART_WITH("binding='lazy'", "<state/>"),
                  "1: error: \"binding\" of <scxml> must be \"early\" or \"late\", not \"lazy\"\n");
    ck_assert_int_eq(read_text(ON_ENTRY("<send event='e' delay='500'/>")).status, FSM_ERROR_TYPE);
    ck_assert_int_eq(read_text(ON_ENTRY("<send event='e' delay='99999d'/>")).status,
                     FSM_ERROR_TYPE);
    ck_assert_int_eq(read_text(CHART("<state id='a b'/>")).status, FSM_ERROR_NAME);
}

FSM_TEST(text_in_place_of_a_script_is_a_warning)
{
    ASSERT_FAULTS(ON_ENTRY(" fire(); "),
                  "1: warning: <onentry> takes no text, so \"fire(); \" does nothing\n");
}

FSM_TEST(an_inline_chart_is_checked_by_itself)
{
    struct reading reading =
        read_text(CHART("<state id='a'><invoke><content><scxml>\n<state id='b'>"
                        "<transition target='a'/>\n<lg/></state>"
                        "</scxml></content></invoke></state>"));
    ASSERT_CONTAINS(reading.faults, "2: error: ");
    ASSERT_CONTAINS(reading.faults, "unknown state \"a\"");
    ASSERT_CONTAINS(reading.faults, "3: error: SCXML has no element <lg>");
}

FSM_TEST(inline_data_is_not_checked)
{
    ASSERT_FAULTS(
        CHART("<datamodel><data id='d'><state odd='1'><what/></state></data></datamodel><state/>"),
        "");
}

FSM_TEST(what_is_not_supported_is_named)
{
    ASSERT_FAULTS(CHART_WITH("datamodel='xpath'", "<state><transition cond='$a'/></state>"),
                  "1: error: the data model \"xpath\" is not supported; use \"ecmascript\", \"c\" "
                  "or \"null\"\n");
    ASSERT_FAULTS(CHART("<state final='true'>\n<anchor/></state>"),
                  "1: error: <state final> is not supported; use <final>\n2: error: <anchor> is "
                  "not supported; use <history>\n");
}

FSM_TEST(what_the_c_model_cannot_do_is_named)
{
    ASSERT_FAULTS(
        IN_C("<invoke src='b.scxml'/><onexit>\n<send event='e' target='#_parent'/>\n"
             "<send event='e' type='basichttp'/></onexit>\n<datamodel><data id='x'/></datamodel>"),
        "1: error: the C data model does not support <invoke>\n"
        "2: error: the C data model does not support <send> to a target other than the chart "
        "itself or #_internal\n"
        "3: error: the C data model does not support <send> through another event processor\n"
        "4: error: <data> \"x\" needs a C type, such as type=\"int\"\n");
}

FSM_TEST(a_missing_script_is_an_error_and_missing_data_a_warning)
{
    ASSERT_FAULTS(CHART("<script src='no.js'/>\n<datamodel><data id='d' src='.'/></datamodel>\n"
                        "<script src='http://127.0.0.1/a.js'/><state/>"),
                  "1: error: cannot read \"no.js\" for <script>: No such file or directory\n"
                  "2: warning: cannot read \".\" for <data>: it is not a regular file\n"
                  "3: error: cannot read \"http://127.0.0.1/a.js\" for <script>: only local files "
                  "are read\n");
}

FSM_TEST(other_xml_is_no_chart)
{
    ASSERT_FAULTS("<html/>", "1: error: a chart begins with <scxml>, not <html>\n");
    ASSERT_FAULTS("", "1: error: the chart is empty\n");
}

FSM_TEST(malformed_xml_gets_one_error_at_its_line)
{
    struct reading reading = read_text("<scxml>\n<state>\n</scxml>\n");
    ASSERT_CONTAINS(reading.faults, "3: error: this is not well-formed XML: ");
    ck_assert_str_eq(strchr(reading.faults, '\n'), "\n");
}

FSM_TEST(no_beginning_of_a_chart_loads)
{
    static const char text[] = "<?xml version='1.0'?><!DOCTYPE scxml [<!ENTITY e 'x'>]>" ON_ENTRY(
        "<script><![CDATA[1]]></script><log label='&e;'/>");
    for (size_t size = 0; size < sizeof text - 1; size++) {
        ck_assert_int_eq(read_bytes(text, size).status, FSM_ERROR_SOURCE);
    }
}

FSM_TEST(libxml2_prints_nothing)
{
    static const char bad_utf16[] = "\xFF\xFE<\0s\0\x00\xD8>\0>\0";
    const char *paths[] = {
        scratch_write_bytes("a.scxml", bad_utf16, sizeof bad_utf16 - 1),
        scratch_write("b.scxml", "<?xml version='1.0' encoding='Shift_JIS'?><scxml a='\x81'/>"),
        scratch_write("c.scxml", "<?xml version='1.0' encoding='none'?><scxml/>"),
        scratch_write("d.scxml", "<scxml xmlns='a b' q:a='\xE9'/>"),
    };
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct process check = process_run(ARGS(BOTWRIGHT, "check", paths[i]), NULL);
        ASSERT_CONTAINS(check.out, ":1: error: this is not well-formed XML");
        ck_assert_str_eq(check.err, "");
    }
}

FSM_TEST(entities_cannot_multiply)
{
    ASSERT_FAULTS("<!DOCTYPE scxml [<!ENTITY a 'ha'>\n<!ENTITY b '&a;&a;'>]><scxml name='&b;'/>",
                  "2: error: entity \"b\" holds markup or other entities; it may only hold text\n");
    ASSERT_FAULTS("<!DOCTYPE scxml [<!ENTITY a 'ha'><!ENTITY b '&#38;a;'>]><scxml name='&b;'/>",
                  "1: error: entity \"b\" holds markup or other entities; it may only hold text\n");
}

FSM_TEST(entities_cannot_add_up_without_end)
{
    char head[1100];
    snprintf(head, sizeof head, "<!DOCTYPE scxml [<!ENTITY a '%01000d'>]><scxml><script>", 0);
    struct reading reading = read_repeated(head, "&a;", "", 100000, "</script><state/></scxml>");
    ck_assert_str_eq(reading.faults, "1: error: entities expand to more than 1 MiB of text\n");
}

FSM_TEST(an_included_control_character_is_refused_and_not_replaced)
{
    const char *const scripts[] = {"var a = '\x01';", "var a = '\xEF\xBF\xBF';"};
    for (size_t i = 0; i < 2; i++) {
        scratch_write("a.js", scripts[i]);
        ASSERT_CONTAINS(read_text("<scxml><script src='a.js'/><state/></scxml>").faults,
                        "holds a control character");
    }
}

FSM_TEST(external_entities_are_not_read)
{
    scratch_write("secret.txt", "a");
    ASSERT_FAULTS(
        "<!DOCTYPE scxml [<!ENTITY s SYSTEM 'secret.txt'>]><scxml><script>&s;</script></scxml>",
        "1: error: entity \"s\" is an external or a parameter entity, which are not supported\n");
}

FSM_TEST(states_nest_to_the_limit_and_no_further)
{
    ck_assert_int_eq(
        read_repeated("<scxml>", "<state>", "</state>", FSM_MAX_DEPTH, "</scxml>").status, FSM_OK);
    ck_assert_int_eq(
        read_repeated("<scxml>", "<state>", "</state>", FSM_MAX_DEPTH + 1, "</scxml>").status,
        FSM_ERROR_LIMIT);
    struct reading reading = read_repeated("<scxml>", "<state>", "</state>", 100000, "</scxml>");
    ck_assert_str_eq(reading.faults, "1: error: elements are nested more than 200 deep\n");
}

FSM_TEST(a_tag_is_cut_off_once_it_has_too_many_attributes)
{
    struct reading reading = read_text(text_format("<scxml%s/>", text_repeat(" a#=''", 300000)));
    ck_assert_str_eq(reading.faults, "1: error: an element has more than 256 attributes\n");
}

FSM_TEST(a_long_tag_keeps_the_lines_of_its_attributes)
{
    struct reading reading =
        read_repeated("<scxml>\n<state\nodd='1'", "\n", "", 20000, "id='a'/></scxml>");
    ck_assert_str_eq(reading.faults, "3: error: <state> has no attribute \"odd\"\n");
}

FSM_TEST(a_doctype_may_declare_attributes_but_not_their_defaults)
{
    ASSERT_FAULTS("<!DOCTYPE scxml [<!ATTLIST state id (a|b) #IMPLIED>]>" CHART("<state id='a'/>"),
                  "");
    ASSERT_FAULTS(
        "<!DOCTYPE scxml [<!ATTLIST state id CDATA 'a'>]>" CHART("<state/>"),
        "1: error: the DOCTYPE gives \"id\" of <state> a default, which is not supported\n");
}

FSM_TEST(the_c_data_model_names_each_send_that_it_cannot_make)
{
    ASSERT_FAULTS(CHART_WITH("datamodel='c'",
                             "<state><onentry>\n"
                             "<send event='e' target='#_internal' delay='1s'/>\n"
                             "<send event='e' idlocation='id'/>\n"
                             "<send event='e'><content><a/></content></send></onentry></state>"),
                  "2: error: the C data model does not support <send> to #_internal with a delay\n"
                  "3: error: the C data model does not support <send idlocation>; give it an id\n"
                  "4: error: the C data model does not support XML as a value\n");
}
