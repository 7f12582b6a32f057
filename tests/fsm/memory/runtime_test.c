// Running charts, short of memory.
#include "tests/fsm/memory/famine.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

#include <string.h>

struct performance {
    struct story *story;
    fsm_status status; ///< For the first failure that the host was told of.
};

static void hear_log(const char *label, const char *text, void *user)
{
    story_add(((struct performance *)user)->story, "%s%s;", label, text);
}

static void hear_failure(uint32_t line, const char *text, void *user)
{
    struct performance *performance = user;
    story_add(performance->story, "%u: %s;", line, text);
    if (performance->status == FSM_OK) {
        bool names_cause = strstr(text, "memory") || strstr(text, "alloc failed");
        performance->status = names_cause ? FSM_ERROR_MEMORY : FSM_ERROR_SOURCE;
    }
}

static fsm_status send_out(const fsm_scxml_message *message, void *user, fsm_error *error)
{
    (void)error;
    hear_log(message->params[0].name, message->params[0].value, user);
    return FSM_OK;
}

/// Starts the chart, delivers it a message and lets a second pass.
static fsm_status perform(const void *machine, struct story *story)
{
    struct performance performance = {story};
    fsm_scxml_processor processor = {"urn:out", .send = send_out, .user = &performance};
    fsm_scxml_host_options options = {hear_log, hear_failure, &performance, &processor, "."};
    fsm_scxml_message message = {"in", .params = &(fsm_scxml_param){"n", "5"}, .param_count = 1};
    fsm_exec *exec = NULL;

    famine_spare(true);
    fsm_scxml_host *host = fsm_scxml_host_create(&options);
    famine_spare(false);
    fsm_status status =
        fsm_exec_create((fsm_machine *)machine, &(fsm_exec_options){.host = host}, &exec, NULL);
    status = status ? status : fsm_exec_start(exec);
    status = status || performance.status ? status : fsm_scxml_host_deliver(host, "1", &message);
    status = status ? status : fsm_exec_step(exec, FSM_SECONDS(1));
    fsm_exec_destroy(exec);
    fsm_scxml_host_destroy(host);
    return performance.status ? performance.status : status;
}

static fsm_machine *read_chart(const char *chart)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_status status =
        fsm_machine_read(scratch_write("chart.scxml", chart), NULL, &machine, &error);
    ck_assert_msg(status == FSM_OK, "%s", error.message);
    return machine;
}

static void expect_log(const char *chart, const char *log)
{
    fsm_machine *machine = read_chart(chart);
    ck_assert_str_eq(starve_by(NOTHING_MORE, 1, perform, machine, FSM_OK), log);
    starve_by(THAT_SIZE, 11, perform, machine, FSM_OK);
    starve_by(EVERYTHING, 97, perform, machine, FSM_OK);
    fsm_machine_release(machine);
}

static fsm_status create_host(const void *folder, struct story *story)
{
    (void)story;
    fsm_scxml_host *host = fsm_scxml_host_create(&(fsm_scxml_host_options){.folder = folder});
    fsm_status status = host ? FSM_OK : FSM_ERROR_MEMORY;
    fsm_scxml_host_destroy(host);
    return status;
}

FSM_TEST(making_a_host)
{
    starve_by(NOTHING_MORE, 29, create_host, "charts", FSM_OK);
}

FSM_TEST(data_and_scripts)
{
    expect_log("<scxml binding='late'><script>var sum = 0</script><state id='s'>"
               "<datamodel><data id='list'>[1, 2]</data></datamodel><onentry>"
               "<foreach array='list' item='n'><assign location='sum' expr='sum + n'/></foreach>"
               "<log expr='[sum]'/></onentry></state></scxml>",
               "[3];");
}

FSM_TEST(markup_as_data)
{
    expect_log("<scxml><datamodel><data id='d'><a b='c' e=''>é</a></data></datamodel><state "
               "id='s'><onentry>"
               "<log expr='d.firstChild.getAttribute(\"b\") + d.textContent + "
               "d'/></onentry></state></scxml>",
               "cé<a b=\"c\" e=\"\">é</a>;");
}

FSM_TEST(sending_and_delivering)
{
    expect_log("<scxml><state id='s'><transition event='in'>"
               "<send id='mine' type='urn:out' target='there'><param name='n' "
               "expr='_event.data.n'/></send>"
               "</transition></state></scxml>",
               "n5;");
}

FSM_TEST_WITHIN(invoking, 60)
{
    scratch_write("child.scxml",
                  "<scxml><datamodel><data id='n'/></datamodel><state id='s'><transition "
                  "event='in' target='f'/></state>"
                  "<final id='f'><donedata><content expr='n'/></donedata></final></scxml>");
    expect_log(
        "<scxml><state id='s'><invoke src='child.scxml' autoforward='true'><param name='n' "
        "expr='4'/></invoke>"
        "<transition event='done.invoke'><log expr='_event.data'/></transition></state></scxml>",
        "4;");
}

/// With the event that it is taking, these fill the room that an executor has from the start.
#define WAIT "<send event='later' delay='9s'/>"
#define BACKLOG WAIT WAIT WAIT WAIT WAIT WAIT WAIT

FSM_TEST(an_invoked_chart_loses_no_event_in_silence)
{
    fsm_machine *machine = read_chart(
        "<scxml datamodel='null'><state id='s'><invoke autoforward='true'><content><scxml>"
        "<state id='p'><onentry>" BACKLOG "</onentry><transition event='done' target='end'/>"
        "<state id='a'><transition event='in' target='b'/></state><final id='b'/></state>"
        "<final id='end'/></scxml></content></invoke>"
        "<transition event='done.invoke'><log label='done'/></transition></state></scxml>");
    ck_assert_str_eq(starve_by(NOTHING_MORE, 1, perform, machine, FSM_OK), "done;");
    fsm_machine_release(machine);
}

#define PASS_OR_FAIL                                                               \
    "<scxml datamodel='null'><state id='s'><onentry><raise event='go'/></onentry>" \
    "<transition event='go' target='passed'/><transition event='error.execution' " \
    "target='failed'/>"                                                            \
    "</state><state id='passed'/><state id='failed'/></scxml>"

static fsm_status start_crowd(const void *machine, struct story *story)
{
    famine_spare(true);
    fsm_scxml_host *host = fsm_scxml_host_create(NULL);
    famine_spare(false);
    fsm_crowd *crowd;
    fsm_status status =
        fsm_crowd_create((fsm_machine *)machine, &(fsm_crowd_options){.host = host}, &crowd, NULL);
    if (status == FSM_OK && (status = fsm_crowd_add(crowd, 2)) != FSM_OK && fsm_crowd_size(crowd)) {
        status = FSM_ERROR_DAMAGED;
    }
    for (size_t agent = 0; agent < 2 && !status; agent++) {
        story_add_states(story, fsm_crowd_exec(crowd, agent));
    }
    fsm_crowd_destroy(crowd);
    fsm_scxml_host_destroy(host);
    return strstr(story->text, "failed;") ? FSM_ERROR_MEMORY : status;
}

FSM_TEST(each_chart_of_a_crowd_gets_an_error_event_or_else_none_is_added)
{
    fsm_machine *machine = read_chart(PASS_OR_FAIL);
    ck_assert_str_eq(starve_by(NOTHING_MORE, 1, start_crowd, machine, FSM_OK), "passed;passed;");
    fsm_machine_release(machine);
}

static fsm_status start_alone(const void *machine, struct story *story)
{
    fsm_exec *exec;
    fsm_status status = fsm_exec_create((fsm_machine *)machine, NULL, &exec, NULL);
    if (!status && !(status = fsm_exec_start(exec))) {
        story_add_states(story, exec);
    }
    fsm_exec_destroy(exec);
    return strcmp(story->text, "failed;") == 0 ? FSM_ERROR_MEMORY : status;
}

FSM_TEST(without_a_host_the_chart_gets_an_error_or_else_the_caller_does)
{
    fsm_machine *machine = read_chart(PASS_OR_FAIL);
    ck_assert_str_eq(starve_by(EVERYTHING, 13, start_alone, machine, FSM_OK), "passed;");
    fsm_machine_release(machine);
}
