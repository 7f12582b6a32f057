// Charts that carry those they invoke.
#include "tests/fsm/runtime/rig.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAYS(word, rest) SCXML("<state><onentry><log expr=\"" word "\"/></onentry>" rest "</state>")

static const fsm_load_options whole = {&(const fsm_bindings){.partial = true},
                                       .self_contained = true};

static fsm_machine *read_whole(const char *name)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_status status = fsm_machine_read(scratch_path(name), &whole, &machine, &error);
    ck_assert_msg(status == FSM_OK, "%s", error.message);
    return machine;
}

static void write_project(const char *folder, const char *script)
{
    mkdir(scratch_path(folder), 0700);
    mkdir(scratch_path(text_format("%s/sub", folder)), 0700);
    scratch_write(text_format("%s/top.scxml", folder),
                  SAYS("'top'", "<invoke src='sub/a%20kid.scxml'/>"));
    scratch_write(text_format("%s/sub/a kid.scxml", folder),
                  SCXML("<script src='../word.js'/><state><onentry><log expr='word'/></onentry>"
                        "<invoke><content><scxml><state><invoke src='./last.xml'/></state></scxml>"
                        "</content></invoke></state>"));
    scratch_write(text_format("%s/sub/last.xml", folder), SAYS("'100% é'", ""));
    scratch_write(text_format("%s/word.js", folder), script);
}

static bool have_one_image(const char *name, const char *other_name)
{
    fsm_machine *machines[] = {read_whole(name), read_whole(other_name)};
    size_t size, other_size;
    const void *image = fsm_machine_image(machines[0], &size);
    const void *other = fsm_machine_image(machines[1], &other_size);
    bool is_same = size == other_size && memcmp(image, other, size) == 0;
    fsm_machine_release(machines[0]);
    fsm_machine_release(machines[1]);
    return is_same;
}

FSM_TEST(an_image_runs_when_its_folder_is_gone)
{
    write_project("p", "var word = 'kid'");
    fsm_machine *read = read_whole("p/top.scxml");
    ck_assert_int_eq(rename(scratch_path("p"), scratch_path("gone")), 0);
    size_t size;
    const void *image = fsm_machine_image(read, &size);
    fsm_load_options options = {&(fsm_bindings){.language = fsm_scxml_language()}, .copy = true};
    fsm_machine *loaded;
    ck_assert_int_eq(fsm_machine_load(image, size, &options, &loaded, NULL), FSM_OK);
    ck_assert_str_eq(rig_run_machine(read), "top|kid|100% é");
    ck_assert_str_eq(rig_run_machine(loaded), "top|kid|100% é");
}

FSM_TEST(an_image_depends_on_what_the_files_hold_and_not_where_they_lie)
{
    write_project("p", "var word = 1");
    write_project("copy", "var word = 1");
    write_project("edited", "var word = 2");
    ck_assert(have_one_image("p/top.scxml", "copy/top.scxml"));
    ck_assert(!have_one_image("p/top.scxml", "edited/top.scxml"));

    const char *in_c = SCXML_WITH("datamodel='c'", "<script src='word.js'/><state/>");
    scratch_write("p/c.scxml", in_c);
    scratch_write("copy/c.scxml", in_c);
    ck_assert(have_one_image("p/c.scxml", "copy/c.scxml"));
}

FSM_TEST(two_versions_of_a_project_can_share_a_host)
{
    write_project("p", "var word = 1");
    write_project("edited", "var word = 2");
    fsm_scxml_host *host = rig_host(NULL);
    for (int i = 0; i < 2; i++) {
        fsm_machine *machine = read_whole(i ? "edited/top.scxml" : "p/top.scxml");
        fsm_exec_destroy(rig_start(machine, host));
        fsm_machine_release(machine);
    }
    ck_assert_str_eq(heard.log, "top|1|100% é|top|2|100% é");
    fsm_scxml_host_destroy(host);
}

FSM_TEST(charts_may_invoke_one_another_and_themselves)
{
    scratch_write("a.scxml", SCXML("<datamodel><data id='n' expr='0'/></datamodel><state id='s'>"
                                   "<onentry><log expr='n'/></onentry>"
                                   "<transition cond='n == 3' target='t'/>"
                                   "<invoke src='b.scxml' namelist='n'/></state><state id='t'/>"
                                   "<state><invoke src='a.scxml'/></state>"));
    scratch_write("b.scxml",
                  SCXML("<datamodel><data id='n'/></datamodel><state><invoke "
                        "src='a.scxml'><param name='n' expr='n + 1'/></invoke></state>"));
    ck_assert_str_eq(rig_run_machine(read_whole("a.scxml")), "0|1|2|3");
}

FSM_TEST(srcexpr_reaches_the_charts_in_the_folder_and_below)
{
    write_project("p", "var word = 'kid'");
    scratch_write("outside.scxml", SAYS("'outside'", ""));
    scratch_write("p/pick.scxml", SCXML("<state><invoke srcexpr=\"'sub/a ' + 'kid.scxml'\"/>"
                                        "<invoke srcexpr=\"'../outside.scxml'\"/></state>"));
    fsm_machine *machine = read_whole("p/pick.scxml");
    ck_assert_int_eq(rename(scratch_path("p"), scratch_path("gone")), 0);
    ck_assert_str_eq(rig_run_machine(machine), "kid|100% é");
    ASSERT_CONTAINS(heard.failures, "\"../outside.scxml\": a self-contained chart has only");
}

FSM_TEST(a_missing_or_broken_chart_fails_when_it_is_invoked)
{
    scratch_write("broken.scxml", "<scxml><state/>\n<stat/></scxml>");
    scratch_write("empty.scxml", "");
    scratch_write("top.scxml", SAYS("'top'", "<invoke src='late.scxml'/><invoke src='empty.scxml'/>"
                                             "<invoke src='broken.scxml'/>"));
    fsm_machine *machine = read_whole("top.scxml");
    scratch_write("late.scxml", SAYS("'late'", ""));
    ck_assert_str_eq(rig_run_machine(machine), "top");
    ASSERT_CONTAINS(heard.failures, "\"late.scxml\": No such file");
    ASSERT_CONTAINS(heard.failures, "empty.scxml:1: the chart is empty");
    ASSERT_CONTAINS(heard.failures, "broken.scxml:2: SCXML has no element <stat>");
}

FSM_TEST(a_chart_in_utf16_is_carried_whole)
{
    static const unsigned short wide[] = u"\uFEFF" SAYS("'wide'", "");
    scratch_write_bytes("wide.scxml", wide, sizeof wide - sizeof *wide);
    scratch_write("top.scxml", SCXML("<state><invoke src='wide.scxml'/></state>"));
    ck_assert_str_eq(rig_run_machine(read_whole("top.scxml")), "wide");
}

FSM_TEST(the_charts_carried_have_8_mib_at_most)
{
    scratch_write("top.scxml", SCXML("<state><invoke src='big.scxml'/></state>"));
    scratch_write("big.scxml", text_pad(SAYS("'big'", ""), ' ', (8 << 20) - 1000));
    ck_assert_str_eq(rig_run_machine(read_whole("top.scxml")), "big");
    scratch_write("big.scxml", text_pad(SAYS("'big'", ""), ' ', (8 << 20) + 1));
    fsm_machine *machine;
    fsm_error error;
    ck_assert_int_eq(fsm_machine_read(scratch_path("top.scxml"), &whole, &machine, &error),
                     FSM_ERROR_LIMIT);
    ASSERT_CONTAINS(error.message, "may invoke have more than 8 MiB");
}

FSM_TEST(the_parts_of_an_invoked_chart_are_carried)
{
    write_project("p", "var word = 'kid'");
    scratch_write("p/sub/part.xml", "<invoke src='last.xml'/>");
    scratch_write("p/kid.scxml", SCXML("<state><xi:include href='sub/part.xml'/></state>"));
    scratch_write("p/top.scxml", SCXML("<state><invoke src='kid.scxml'/></state>"));
    fsm_machine *machine = read_whole("p/top.scxml");
    ck_assert_int_eq(rename(scratch_path("p"), scratch_path("gone")), 0);
    ck_assert_str_eq(rig_run_machine(machine), "100% é");
}

FSM_TEST_WITHIN(srcexpr_searches_10000_files_at_most, 60)
{
    const char *top = scratch_write("top.scxml", SCXML("<state><invoke srcexpr='a'/></state>"));
    for (int i = 1; i < 10000; i++) {
        ck_assert_int_eq(link(top, scratch_path(text_format("%d", i))), 0);
    }
    fsm_machine_release(read_whole("top.scxml"));
    scratch_write("more", "");
    fsm_machine *machine;
    fsm_error error;
    ck_assert_int_eq(fsm_machine_read(top, &whole, &machine, &error), FSM_ERROR_LIMIT);
    ASSERT_CONTAINS(error.message, "more than 10000 files");
}
