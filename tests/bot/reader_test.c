// Reading recordings that are not as they were written.
#include "tests/support/process.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

#define SAMPLE "tests/samples/version-1.rec"
#define HEADER(version) \
    "{\"type\":\"header\",\"format\":\"botwright-recording\",\"version\":" #version "}"
#define TICK "{\"type\":\"tick\",\"t\":1.25,\"key\":true}"
#define END "{\"type\":\"end\",\"t\":1.25}"

static struct transcript read_text(const char *text)
{
    return transcript_of(scratch_write("text.rec", text));
}

FSM_TEST(each_line_comes_with_its_kind_and_time)
{
    const char *path = scratch_write("text.rec", HEADER(1) "\n{\"type\":\"ticker\"}\n" TICK "\n");
    bot_recording *recording;
    bot_line line;
    ck_assert(!bot_recording_open(path, &recording, NULL));
    ck_assert(bot_recording_next(recording, &line) && line.kind == BOT_LINE_HEADER);
    ck_assert(bot_recording_next(recording, &line) && line.kind == BOT_LINE_OTHER);
    ck_assert(bot_recording_next(recording, &line) && line.kind == BOT_LINE_TICK);
    ck_assert(line.time == FSM_MS(1250) && line.is_key && line.size == strlen(TICK));
    ck_assert_uint_eq(bot_recording_line_number(recording), 3);
    ck_assert(!bot_recording_next(recording, &line) && !bot_recording_next(recording, &line));
    bot_recording_close(recording);
}

FSM_TEST(a_recording_saved_by_an_editor_reads_like_a_clean_one)
{
    struct transcript read = read_text("\xef\xbb\xbf" HEADER(1) "\r\n" TICK "\r\n\r\n" END);
    ck_assert_str_eq(read.text, HEADER(1) "\n" TICK "\n" END "\n");
    ck_assert_int_eq(read.flaw.status, BOT_OK);
}

FSM_TEST(a_newer_recording_is_read_and_said_to_be_newer)
{
    struct transcript read = read_text(HEADER(3) "\n" TICK "\n" END "\n");
    ck_assert(read.ticks == 1 && read.flaw.status == BOT_ERROR_UNSUPPORTED);
    ASSERT_CONTAINS(read.flaw.message, "of version 3, and this release knows version 2");
}

FSM_TEST(reading_stops_at_a_line_that_cannot_be)
{
#define AFTER_A_TICK(rest) HEADER(1) "\n" TICK "\n" rest
    static const char *const cases[][2] = {
        {AFTER_A_TICK(""), "cut short after 1.25 s"},
        {AFTER_A_TICK("{\"type\":\"tick\",\"t\":2,\"self\":{}"), "cut short"},
        {AFTER_A_TICK("{\"type\":\"tick\",\"t\":1}\n"), "runs backwards"},
        {AFTER_A_TICK("{\"type\":\"tick\",\"t\":99999999999999999999}\n"), "not one of"},
        {AFTER_A_TICK("rubbish\n" END), "damaged after 1.25 s"},
        {AFTER_A_TICK(HEADER(1) "\n"), "another recording"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct transcript read = read_text(cases[i][0]);
        ck_assert(read.ticks == 1 && read.flaw.status == BOT_ERROR_FORMAT);
        ASSERT_CONTAINS(read.flaw.message, "text.rec:3: ");
        ASSERT_CONTAINS(read.flaw.message, cases[i][1]);
    }
}

FSM_TEST(what_is_no_recording_is_refused)
{
    const struct {
        const char *path;
        bot_status status;
    } cases[] = {
        {scratch_path("absent"), BOT_ERROR_NOT_FOUND},
        {"tests", BOT_ERROR_SYSTEM},
        {scratch_write("empty", ""), BOT_ERROR_FORMAT},
        {scratch_write("headless", TICK "\n"), BOT_ERROR_FORMAT},
        {"tests/samples/version-1.fsmbin", BOT_ERROR_FORMAT},
        {"/dev/zero", BOT_ERROR_FORMAT}, // One line with no end.
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bot_recording *recording;
        bot_error error;
        ck_assert_int_eq(bot_recording_open(cases[i].path, &recording, &error), cases[i].status);
        ASSERT_CONTAINS(error.message, cases[i].path);
    }
}

/// Spoils the sample at one place after another, and returns the least game time that was lost.
static fsm_time spoil_sample(bool cuts, const char *words)
{
    struct transcript whole = transcript_of(SAMPLE);
    size_t size;
    char *bytes = (char *)scratch_read(SAMPLE, &size);
    fsm_time reached = 0;
    for (size_t at = 1000; at < size; at += size / 40) {
        bytes[at] ^= 0x10;
        struct transcript read =
            transcript_of(scratch_write_bytes("spoilt.rec", bytes, cuts ? at : size));
        bytes[at] ^= 0x10;
        ASSERT_CONTAINS(read.flaw.message, words);
        ck_assert_msg(strncmp(read.text, whole.text, read.size) == 0, "spoilt at %zu", at);
        ck_assert_int_ge(read.time, reached);
        reached = read.time;
    }
    return whole.time - reached;
}

FSM_TEST(a_truncated_recording_gives_its_whole_lines)
{
    ck_assert_int_lt(spoil_sample(true, "is cut short after"), FSM_SECONDS(2));
}

FSM_TEST(a_damaged_recording_gives_only_true_lines)
{
    ck_assert_int_lt(spoil_sample(false, "is damaged after"), FSM_SECONDS(10));
}
