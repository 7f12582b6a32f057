// Charts under `botwright step`: their files, their failures, and the Basic HTTP processor.
#include "bot/errors.h"
#include "os/listener.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCXML(body) "<scxml xmlns='http://www.w3.org/2005/07/scxml'>" body "</scxml>"
#define COMMAND(...) process_run(ARGS(BOTWRIGHT, __VA_ARGS__), NULL)
#define CURL(...) output_of(ARGS("curl", "-s", "--noproxy", "*", "-w", "%{http_code}", __VA_ARGS__))

static const char parent[] =
    SCXML("<state><invoke src='kid.scxml'/><transition event='done' target='end'/></state>"
          "<final id='end'/>");

static const char *build(const char *source, const char *name)
{
    const char *image = scratch_path(name);
    ck_assert_int_eq(COMMAND("build", source, "-o", image).status, 0);
    return image;
}

FSM_TEST(an_image_invokes_the_file_beside_it_or_else_the_one_beside_its_source)
{
    ck_assert_int_eq(mkdir(scratch_path("out"), 0700), 0);
    scratch_write("kid.scxml", SCXML("<final><onentry><log label='source'/></onentry></final>"));
    const char *image = build(scratch_write("parent.scxml", parent), "out/parent.fsmbin");
    ASSERT_CONTAINS(COMMAND("step", image, "--finish").err, "source\n");
    scratch_write("out/kid.scxml", SCXML("<final><onentry><log label='image'/></onentry></final>"));
    ASSERT_CONTAINS(COMMAND("step", image, "--finish").err, "image\n");
}

FSM_TEST(an_image_does_not_depend_on_its_folder_unless_it_invokes_files)
{
    static const char chart[] = SCXML("<state><onentry><log expr='1'/></onentry><invoke><content>"
                                      "<scxml><final/></scxml></content></invoke></state>");
    ck_assert_int_eq(mkdir(scratch_path("other"), 0700), 0);
    size_t size;
    size_t other_size;
    const char *one = scratch_read(build(scratch_write("a.scxml", chart), "1.fsmbin"), &size);
    const char *other =
        scratch_read(build(scratch_write("other/a.scxml", chart), "2.fsmbin"), &other_size);
    ck_assert_uint_eq(size, other_size);
    ck_assert_mem_eq(one, other, size);
}

FSM_TEST(a_chart_whose_script_cannot_be_read_is_rejected)
{
    const char *chart = scratch_write("a.scxml", SCXML("<script src='gone.js'/><final id='end'/>"));
    struct process run = COMMAND("step", chart, "--finish");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "a.scxml:1: error: cannot read \"gone.js\"");
}

FSM_TEST(endless_invoking_is_an_error)
{
    struct process run = COMMAND("step", scratch_write("kid.scxml", parent), "--finish");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "does one invoke itself without end?");
}

static const char *output_of(const char *const *args)
{
    return process_run(args, NULL).out;
}

struct server {
    struct process process;
    char url[64];
};

/// A chart that logs each event until one is called "quit".
static struct server serve(void)
{
    const char *chart = scratch_write(
        "server.scxml",
        SCXML("<state><transition event='quit' target='end'/><transition event='*'>"
              "<log expr='[_event.name, _event.data]'/></transition></state><final id='end'/>"));
    struct server server = {
        process_start(ARGS(BOTWRIGHT, "step", chart, "--finish", "--http"), NULL)};
    ck_assert_int_eq(
        sscanf(process_await(&server.process, "http://127.0.0.1:"), "%63s", server.url), 1);
    return server;
}

/// Ends it, and returns what it logged.
static const char *quit(struct server *server)
{
    ck_assert_str_eq(CURL(server->url, "-d", "_scxmleventname=quit"), "queued\n200");
    process_finish(&server->process, 0);
    ck_assert_str_eq(server->process.out, "end\n");
    return strchr(server->process.err, '\n') + 1;
}

FSM_TEST(a_post_is_answered_with_200_and_becomes_an_event)
{
    struct server server = serve();
    ck_assert_str_eq(CURL(server.url, "-d", "_scxmleventname=hit&hp=5&by=a+b%26c"), "queued\n200");
    ASSERT_CONTAINS(CURL(server.url, "-d", "{\"sum\": \"1+1=2\"}"), "\n200");
    ASSERT_CONTAINS(CURL(server.url, "-H", "Content-Type: text/plain", "-d", "a=100%25"), "\n200");
    ck_assert_str_eq(quit(&server), "[\"hit\",{\"hp\":5,\"by\":\"a b&c\"}]\n"
                                    "[\"HTTP.POST\",{\"sum\":\"1+1=2\"}]\n"
                                    "[\"HTTP.POST\",\"a=100%25\"]\n");
}

FSM_TEST(bad_requests_are_refused_and_reach_no_chart)
{
    struct server server = serve();
    char elsewhere[80];
    snprintf(elsewhere, sizeof elsewhere, "%s9", server.url);
    ASSERT_CONTAINS(CURL(server.url, "-d", "a", "-H", "Origin: null"), "\n403");
    ASSERT_CONTAINS(CURL(server.url, "-d", "a", "-H", "Host: game.example"), "\n403");
    ASSERT_CONTAINS(CURL(server.url, "-d", "a", "-H", "Content-Length: 1048577"), "\n413");
    ASSERT_CONTAINS(CURL(server.url), "\n405");
    ASSERT_CONTAINS(CURL(elsewhere, "-d", "a"), "\n404");
    ck_assert_str_eq(quit(&server), "");
}

FSM_TEST(a_post_has_a_mebibyte_and_256_parameters_at_most)
{
    struct server server = serve();
    const char *body = text_format("@%s", scratch_write("body", text_pad("1", ' ', 1 * MIB)));
    ASSERT_CONTAINS(CURL(server.url, "-H", "Content-Type: text/plain", "-d", body), "\n200");
    scratch_write("body", text_pad("1", ' ', 1 * MIB + 1));
    ASSERT_CONTAINS(CURL(server.url, "-H", "Content-Type: text/plain", "-d", body), "\n413");
    ASSERT_CONTAINS(CURL(server.url, "-d", text_repeat("p#=1&", 256)), "\n200");
    ASSERT_CONTAINS(CURL(server.url, "-d", text_repeat("p#=1&", 257)), "\n400");
    ASSERT_CONTAINS(CURL(server.url, "-H", text_pad("X:", 'x', 15 * KIB)), "\n405");
    ASSERT_CONTAINS(CURL(server.url, "-H", text_pad("X:", 'x', 16 * KIB)), "</html>431");
    const char *log = quit(&server);
    ASSERT_CONTAINS(log, "\"p256\":1}");
    ck_assert_uint_eq(text_count(log, "HTTP.POST"), 2);
}

static struct process send_over_http(const char *target, const char *content)
{
    char chart[1024];
    snprintf(chart, sizeof chart,
             SCXML("<state><onentry><send event='slow' delay='60s'/>"
                   "<send type='basichttp' event='a&amp;b' targetexpr=\"%s\">%s</send></onentry>"
                   "<transition event='*' target='end'><log expr='[_event.name, _event.data]'/>"
                   "</transition></state><final id='end'/>"),
             target, content);
    return COMMAND("step", scratch_write("client.scxml", chart), "--finish", "--http");
}

FSM_TEST(a_chart_posts_to_itself_with_its_text_intact)
{
    const char *self = "_ioprocessors.basichttp.location";
    ASSERT_CONTAINS(send_over_http(self, "<param name='x=' expr=\"'1 + é&amp;y=%'\"/>").err,
                    "[\"a&b\",{\"x=\":\"1 + é&y=%\"}]\n");
    ASSERT_CONTAINS(send_over_http(self, "<content expr='{a: [1]}'/>").err,
                    "[\"a&b\",{\"a\":[1]}]\n");
}

FSM_TEST(a_post_that_fails_is_a_communication_error)
{
    struct process run = send_over_http("_ioprocessors.basichttp.location + 9", "");
    ASSERT_CONTAINS(run.err, "[\"error.communication\"");
    ASSERT_CONTAINS(run.err, "it answered with status 404");
    ASSERT_CONTAINS(send_over_http("'file:gone'", "").err, "it is not an http:// address");
}

FSM_TEST_WITHIN(a_post_that_is_never_answered_is_given_up, 15)
{
    struct listener mute;
    ck_assert(!from_os(listener_open("127.0.0.1", 0, &mute), NULL));
    struct process run = send_over_http(text_format("'http://127.0.0.1:%u/'", mute.port), "");
    ASSERT_CONTAINS(run.err, "[\"error.communication\"");
    ASSERT_CONTAINS(run.err, "Timeout");
    close(mute.socket);
}

FSM_TEST(the_console_serves_requests_and_still_obeys)
{
    const char *chart = scratch_write(
        "a.scxml", SCXML("<state id='a'><transition event='go'><send type='basichttp' event='back' "
                         "targetexpr='_ioprocessors.basichttp.location'/></transition>"
                         "<transition event='back' target='b'/></state><state id='b'/>"));
    struct process run =
        process_run(ARGS(BOTWRIGHT, "step", chart, "--http"), "states\nevent go\nstep\nstates\n");
    ck_assert_str_eq(run.out, "a\nb\n");
}

FSM_TEST(a_chart_with_no_scripts_can_be_posted_to)
{
    const char *chart = scratch_write(
        "plain.scxml",
        SCXML("<state id='a'><transition event='go' target='z'/></state><final id='z'/>"));
    struct process run = process_start(ARGS(BOTWRIGHT, "step", chart, "--finish", "--http"), NULL);
    char url[64];
    ck_assert_int_eq(sscanf(process_await(&run, "http://127.0.0.1:"), "%63s", url), 1);
    ASSERT_CONTAINS(CURL(url, "-d", "_scxmleventname=go"), "200");
    process_finish(&run, 0);
    ck_assert_str_eq(run.out, "z\n");
}

static struct process step_chart(const char *chart, const char *commands)
{
    return process_run(ARGS(BOTWRIGHT, "step", scratch_write("a.scxml", chart)), commands);
}

FSM_TEST_WITHIN(a_condition_that_always_fails_is_told_once_with_its_loop, 60)
{
    const char *ways = text_repeat("\n<transition cond='helth == #' target='b'/>", 12);
    struct process run = step_chart(
        text_format(SCXML("<state id='idle'>%s</state><state id='b'/>"), ways), "step\nstep\n");
    ck_assert_int_eq(run.status, 1);
    ck_assert_uint_eq(text_count(run.err, "helth"), 1);
    ASSERT_CONTAINS(run.err, "a.scxml:2: warning: state \"idle\" is in a loop");
    ASSERT_CONTAINS(run.err, "the queue of events is full: in idle");
}

FSM_TEST(each_command_tells_its_own_failures)
{
    struct process run =
        step_chart(SCXML("<state><transition event='e'><log expr='nobody'/></transition></state>"),
                   "event e\nevent e\nstep\nevent e\nstep\n");
    ck_assert_uint_eq(text_count(run.err, "nobody"), 2);
}

FSM_TEST_WITHIN(step_ends_at_an_endless_script, 60)
{
    struct process run = step_chart(
        SCXML("<state id='spin'><onentry>\n<script>for (;;);</script></onentry></state>"), "");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "botwright: line 2: a script in state \"spin\" passes the limit");
}

FSM_TEST(step_takes_a_seed)
{
    const char *chart = scratch_write(
        "a.scxml", SCXML("<final><onentry><log expr='Math.random()'/></onentry></final>"));
    const char *plain = COMMAND("step", chart, "--finish").err;
    ck_assert_str_eq(COMMAND("step", chart, "--finish", "--seed", "0").err, plain);
    ck_assert_str_ne(COMMAND("step", chart, "--finish", "--seed", "1").err, plain);
}

FSM_TEST_WITHIN(a_send_that_fails_ends_its_block_in_c, 60)
{
    struct process run = step_chart(
        "<scxml datamodel='c'><state><onentry><send event='e' delayexpr='-1'/>"
        "<log label='same'/></onentry><onentry><send event='e'/><log label='next'/></onentry>"
        "</state></scxml>",
        "");
    ck_assert_str_eq(run.err, "next\n");
}
