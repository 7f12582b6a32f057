// botwright inspect: its routes, whom it refuses, and the file that it writes.
#include "base/base64.h"
#include "tests/lab/inspector/browser.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOSTILE_NAME "</script><b>/*DATA*/"

static const char *record(const char *seconds)
{
    const char *path = scratch_path("game.rec");
    struct process run = process_run(ARGS(BOTWRIGHT, "run", "follower", "--seconds", seconds,
                                          "--name", HOSTILE_NAME, "--record", path),
                                     NULL);
    ck_assert_msg(run.status == 0, "%s", run.err);
    return path;
}

static struct site inspect(const char *path)
{
    return site_start(ARGS(BOTWRIGHT, "inspect", path));
}

FSM_TEST(the_page_comes_whole_under_a_policy_that_names_its_own_script)
{
    struct site site = inspect(record("1"));
    ck_assert(strncmp(site.process.out, "http://127.0.0.1:", 17) == 0);
    struct reply page = site_get(&site, "/");
    char nonce[40];
    char tag[64];
    ASSERT_CONTAINS(page.head, "default-src 'none'; script-src 'nonce-");
    ASSERT_CONTAINS(page.head, "frame-ancestors 'none'");
    ck_assert_int_eq(sscanf(strstr(page.head, "nonce-"), "nonce-%32[0-9a-f]", nonce), 1);
    snprintf(tag, sizeof tag, "<script nonce=\"%s\"", nonce);
    ASSERT_CONTAINS(page.body, tag);
    ck_assert(!strstr(page.body, "/*SCRIPT*/") && !strstr(page.body, "/*STYLE*/"));
    ck_assert_ptr_null(strstr(site_get(&site, "/").head, nonce));
    site_stop(&site);
}

FSM_TEST(the_feed_has_a_layout_after_the_machine_and_goes_on_from_any_line)
{
    struct site site = inspect(record("1"));
    struct reply feed = site_get(&site, "/feed?from=0");
    ASSERT_CONTAINS(feed.body,
                    "}\n{\"type\":\"layout\",\"of\":\"bot\",\"machine\":0,\"svg\":\"<svg");
    ck_assert(!strstr(feed.body, "\"image\":") && !strstr(feed.head, "X-More"));
    int count = count_of(feed.body, "\n");
    char text[64];
    snprintf(text, sizeof text, "X-Next: %d\r\n", count);
    ASSERT_CONTAINS(feed.head, text);
    snprintf(text, sizeof text, "/feed?from=%d", count - 1);
    ck_assert(strncmp(site_get(&site, text).body, "{\"type\":\"end\"", 13) == 0);
    struct reply beyond = site_get(&site, "/feed?from=999999");
    ASSERT_CONTAINS(beyond.head, "X-Next: 999999\r\n");
    ck_assert_str_eq(beyond.body, "");
    ck_assert_str_eq(site_get(&site, "/status").body,
                     "{\"live\":false,\"ended\":true,\"can_pause\":false,\"paused\":false,"
                     "\"breaks\":[],\"hit\":null,\"interrupted\":false,\"notices\":[]}");
    site_stop(&site);
}

FSM_TEST(a_long_feed_comes_in_pieces_of_whole_lines)
{
    struct site site = inspect(record("300"));
    struct reply piece = site_get(&site, "/feed");
    char next[64];
    snprintf(next, sizeof next, "X-Next: %d\r\nX-More: 1\r\n", count_of(piece.body, "\n"));
    ASSERT_CONTAINS(piece.head, next);
    ck_assert(strlen(piece.body) < 3000000 && piece.body[strlen(piece.body) - 1] == '\n');
    site_stop(&site);
}

FSM_TEST(each_request_that_is_foreign_or_wrong_is_refused_with_its_reason)
{
#define JSON "Content-Type: application/json\r\n"
    static const struct {
        const char *line, *headers, *body; ///< %u in the headers is the port.
        int code;
        const char *words;
    } cases[] = {
        {"GET /status", "Host: localhost:%u\r\nSec-Fetch-Site: none\r\n", "", 200, "live"},
        {"GET /status", "Origin: http://127.0.0.1:%u\r\n", "", 200, "live"},
        {"GET /feed", "Host: other.example:%u\r\n", "", 403, "Host"},
        {"GET /feed", "Host: localhost:%u.other.example\r\n", "", 403, "Host"},
        {"GET /", "Host: 127.0.0.1\r\n", "", 403, "Host"},
        {"GET /feed", "Origin: http://other.example:%u\r\n", "", 403, "Origin"},
        {"GET /feed", "Origin: http://127.0.0.1:1\r\n", "", 403, "Origin"},
        {"POST /control", "Origin: null\r\n", "", 403, "Origin"},
        {"GET /feed", "Sec-Fetch-Site: cross-site\r\n", "", 403, "another site"},
        {"GET /feed", "Sec-Fetch-Site: same-site\r\n", "", 403, "another site"},
        {"OPTIONS /control", "", "", 405, "only POST"},
        {"GET /control", "", "", 405, "only POST"},
        {"GET /../Makefile", "", "", 404, "only /,"},
        {"GET /feed?from=-1", "", "", 400, "number"},
        {"GET /feed?from=99999999999999999999", "", "", 400, "number"},
        {"GET /feed?run=earlier", "", "", 410, "another command"},
        {"POST /control?run=earlier", JSON, "{\"do\":\"pause\"}", 410, "another command"},
        {"POST /control", JSON, "{\"do\":\"set\",\"name\":\"a\",\"value\":1}", 409, "a recording"},
        {"POST /control", "Content-Type: text/plain\r\n", "{\"do\":\"pause\"}", 415, "json"},
        {"POST /control", JSON, "{\"do\"", 400, "JSON object"},
        {"POST /control", JSON, "{\"do\":\"break\",\"state\":\"follow\"}", 400, "boolean"},
        {"POST /control", JSON, "{\"do\":\"pause\"}", 409, "this is a recording"},
    };
    struct site site = inspect(record("1"));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char headers[200];
        snprintf(headers, sizeof headers, cases[i].headers, site.port);
        struct reply reply = site_ask(&site, cases[i].line, headers, cases[i].body);
        ck_assert_msg(reply.code == cases[i].code, "%s %s: %d", cases[i].line, headers, reply.code);
        ASSERT_CONTAINS(reply.body, cases[i].words);
        ck_assert_ptr_null(strstr(reply.head, "Access-Control"));
    }
    site_stop(&site);
}

FSM_TEST(a_cut_recording_gives_its_ticks_and_then_a_flaw)
{
    size_t size;
    const char *bytes = scratch_read(record("20"), &size);
    struct site site = inspect(scratch_write_bytes("cut.rec", bytes, size * 3 / 4));
    const char *feed = site_get(&site, "/feed").body;
    const char *flaw = strstr(feed, "{\"type\":\"flaw\",\"text\":");
    ck_assert(flaw && count_of(flaw, "\n") == 1);
    ck_assert_int_gt(count_of(feed, "{\"type\":\"tick\""), 20);
    site_stop(&site);
    ASSERT_CONTAINS(site.process.err, "warning: ");
}

FSM_TEST(the_file_holds_the_same_feed_and_no_name_as_markup)
{
    const char *recording = record("2");
    const char *path = scratch_path("game.html");
    ck_assert_int_eq(process_run(ARGS(BOTWRIGHT, "inspect", recording, "-o", path), NULL).status,
                     0);
    const char *html = scratch_read(path, NULL);
    ck_assert_ptr_null(strstr(html, HOSTILE_NAME));
    const char *start = strstr(html, "H4sI"); // as all gzip begins in base64
    ck_assert_ptr_nonnull(start);
    char *data = strndup(start, strcspn(start, "<\"'` \n"));
    size_t size;
    void *zipped = base64_decode(data, &size);
    ck_assert_ptr_nonnull(zipped);
    const char *feed =
        process_run(ARGS("gzip", "-dc", scratch_write_bytes("feed.gz", zipped, size)), NULL).out;
    struct site site = inspect(recording);
    ck_assert(strcmp(feed, site_get(&site, "/feed").body) == 0);
    ASSERT_CONTAINS(feed, HOSTILE_NAME);
    site_stop(&site);
    free(zipped);
    free(data);
}

FSM_TEST(a_wrong_file_a_port_in_use_and_writing_over_the_recording_are_errors)
{
    const char *path = record("1");
    struct site site = inspect(path);
    char port[8];
    snprintf(port, sizeof port, "%u", site.port);
    struct process second = process_run(ARGS(BOTWRIGHT, "inspect", path, "--port", port), NULL);
    ck_assert_int_eq(second.status, 1);
    ASSERT_CONTAINS(second.err, "the port is in use");
    site_stop(&site);
    ck_assert_int_eq(process_run(ARGS(BOTWRIGHT, "inspect", "Makefile"), NULL).status, 1);
    ck_assert_int_eq(process_run(ARGS(BOTWRIGHT, "inspect", path, "-o", path), NULL).status, 2);
}

FSM_TEST(an_order_has_4096_bytes_at_most)
{
    struct site site = inspect("tests/samples/version-1.rec");
    struct reply read = site_order(&site, text_pad("{\"do\":\"pause\"}", ' ', 4096));
    ASSERT_CONTAINS(read.body, "this is a recording");
    struct reply unread = site_ask(&site, "POST /control", JSON "Content-Length: 4097\r\n", "");
    ck_assert_int_eq(unread.code, 413);
    site_stop(&site);
}
