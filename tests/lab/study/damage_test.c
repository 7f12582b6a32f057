// All four commands on recordings that are not as they should be.
#include "tests/lab/study/recorded.h"
#include "tests/support/replay.h"

#include <botwright/bot/recording.h>

#include <stdlib.h>

static void expect_output(struct process command, const char *answer, const char *message)
{
    ASSERT_CONTAINS(command.out, answer);
    ASSERT_CONTAINS(command.err, message);
}

static void expect_answers_and(const char *game, const char *message)
{
    expect_output(COMMAND("why", game, "--at=3"), "At 3 s", message);
    expect_output(COMMAND("diff", game, "follower"), "No difference", message);
    expect_output(COMMAND("extract", game, "--at=3"), "at 3 s of a game", message);
    expect_output(COMMAND("report", game), "collect", message);
}

static const char *text_of_game(const char *seconds)
{
    return process_run(ARGS("gzip", "-dcf", RECORD("follower", seconds)), NULL).out;
}

FSM_TEST(a_truncated_or_damaged_one_gives_what_can_be_read)
{
    size_t size;
    char *bytes = (char *)scratch_read(RECORD("follower", "--seconds=30"), &size);
    expect_answers_and(scratch_write_bytes("cut.rec", bytes, size * 3 / 4), "cut short");
    ck_assert_int_eq(COMMAND("diff", scratch_path("cut.rec"), "follower").status, 0);
    bytes[size * 3 / 4] ^= 0x55;
    expect_answers_and(scratch_write_bytes("damaged.rec", bytes, size), "damaged");
}

FSM_TEST(so_does_a_newer_one)
{
    const char *text = text_of_game("--seconds=4");
    expect_answers_and(write_edited("new.rec", text, "\"version\":2", "\"version\":7"),
                       "version 7");
}

FSM_TEST(after_a_line_that_is_no_json_reading_goes_on_at_the_next_key_tick)
{
    const char *game =
        write_edited("bad.rec", text_of_game("--seconds=15"), "\"t\":4,", "\"t\":4,,");
    struct process report = COMMAND("report", game);
    ASSERT_CONTAINS(report.out, "played 15.0 s");
    ASSERT_CONTAINS(report.err, "is damaged after 3.95 s");
    struct process diff = COMMAND("diff", game, "follower");
    ck_assert_int_eq(diff.status, 1);
    ASSERT_CONTAINS(diff.out, "up to 3.95 s");
}

/// The follower's 20 s have key ticks at 0, 8 and 16 s.
static void expect_gap_until_16(const char *game)
{
    struct process why = COMMAND("why", game, "--at=19");
    ck_assert_int_eq(why.status, 0);
    ASSERT_CONTAINS(why.out, "At 19 s");
    why = COMMAND("why", game, "--at=15");
    ck_assert_int_eq(why.status, 1);
    ASSERT_CONTAINS(why.err, "were lost to damage");
    ASSERT_CONTAINS(why.err, "the ticks are lost until 16");
    ck_assert(!strstr(COMMAND("why", game, "--at=16").out, "Started"));

    const json_t *report = printed_json(COMMAND("report", game, "--json"));
    const json_t *gap = json_array_get(json_object_get(report, "gaps"), 0);
    double counted = 0;
    FOR_EACH_ITEM(state, json_object_get(report, "states")) {
        counted += field_number(state, "seconds");
    }
    ck_assert(field_number(gap, "until") == 16);
    ck_assert_double_eq_tol(counted, field_number(gap, "after") + 4, 0.001);

    struct process diff = COMMAND("diff", game, "follower", "--json");
    ck_assert_int_eq(diff.status, 1);
    expect_output(diff, "\"same\": null", "cannot be compared past the damage");
    struct process extract = COMMAND("extract", game, "--at=19");
    ck_assert_int_eq(extract.status, 1);
    ASSERT_CONTAINS(extract.err, "cannot go past the damage");
}

FSM_TEST(reading_goes_on_after_a_damaged_member)
{
    size_t size;
    char *bytes = (char *)scratch_read(RECORD("follower", "--seconds=20"), &size);
    memset(bytes + size * 2 / 3, 'X', 8);
    const char *game = scratch_write_bytes("damaged.rec", bytes, size);
    expect_gap_until_16(game);
    ASSERT_CONTAINS(COMMAND("inspect", game, "-o", scratch_path("game.html")).err, "lost until 16");
    ASSERT_CONTAINS(COMMAND("run", "follower", "-q", "--server", replay_url(game)).err,
                    "a replay cannot go past that");
}

FSM_TEST(reading_goes_on_after_a_malformed_line)
{
    const char *text = text_of_game("--seconds=20");
    expect_gap_until_16(write_edited("cut.rec", text, "\"t\":10,", "\"t\":10,\n"));
    expect_gap_until_16(write_edited("comma.rec", text, "\"t\":10,", "\"t\":10,,"));
}

FSM_TEST(ticks_whose_machine_was_lost_are_not_explained_by_another)
{
    const char *text = process_run(ARGS("gzip", "-dcf", record_reloaded_guard()), NULL).out;
    const char *game = write_edited("tick.rec", text, "\"t\":1,", "\"t\":1,\n");
    ck_assert_int_eq(COMMAND("why", game, "--at=6").status, 0);
    char *edited = strdup(text);
    *strstr(strstr(edited, "\"t\":1,"), "{\"type\":\"machine\"") = '?';
    struct process why = COMMAND("why", scratch_write("machine.rec", edited), "--at=7");
    free(edited);
    ASSERT_CONTAINS(why.err, "has no tick at 7 s");
}

FSM_TEST(what_is_no_recording_is_refused)
{
    const char *const files[] = {scratch_write("empty", ""), scratch_path("missing"), "README.md",
                                 record_lines("")};
    for (size_t i = 0; i < 4; i++) {
        struct process why = COMMAND("why", files[i], "--at=1");
        ck_assert_int_eq(why.status, 1);
        ASSERT_CONTAINS(why.err, files[i]);
        ck_assert_int_eq(COMMAND("report", files[i]).status, 1);
        ck_assert_int_eq(COMMAND("diff", files[i], "follower").status, 1);
    }
}

FSM_TEST(chat_stays_harmless_on_a_terminal_and_in_c)
{
    const char *game = record_lines("{'type':'tick','t':1,'key':true,'events':[{'kind':'chat',"
                                    "'name':'\\u001b[2J\\u009b\\nint x;\\\\'}]}\n");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=1").out, "chat: ?[2J");
    ASSERT_CONTAINS(COMMAND("why", game, "--at=1", "--json").out, "\\u001B[2J\\u009B");
    const char *source = COMMAND("extract", game, "--at=1", "--bot=follower").out;
    ASSERT_CONTAINS(source, "?int x;\\ .\n");
    ck_assert(!strpbrk(source, "\033\x9b"));
}

/// Puts something else in the place of a few values, at any depth.
static void spoil(json_t *json, unsigned *seed)
{
    static const char *const others[] = {"null", "-1",       "99999999999", "1e300",
                                         "[[]]", "\"what\"", "{\"0\":{}}",  "9223372036854775807"};
    void *member = json_object_iter(json);
    for (size_t i = 0; member || i < json_array_size(json); i++) {
        json_t *value = member ? json_object_iter_value(member) : json_array_get(json, i);
        const char *key = member ? json_object_iter_key(member) : "";
        bool is_frame = !strcmp(key, "type") || !strcmp(key, "t") || !strcmp(key, "key");
        if (is_frame || rand_r(seed) % 12) {
            spoil(value, seed);
        } else if (member) {
            json_object_iter_set_new(json, member,
                                     json_loads(others[rand_r(seed) % 8], JSON_DECODE_ANY, NULL));
        } else {
            json_array_set_new(json, i,
                               json_loads(others[rand_r(seed) % 8], JSON_DECODE_ANY, NULL));
        }
        member = member ? json_object_iter_next(json, member) : NULL;
    }
}

static const char *write_spoilt(const char *game, unsigned seed)
{
    const char *path = scratch_path("spoilt.rec");
    FILE *out = fopen(path, "w");
    bot_recording *recording;
    ck_assert(out && !bot_recording_open(game, &recording, NULL));
    for (bot_line line; bot_recording_next(recording, &line);) {
        json_t *json = json_loads(line.text, 0, NULL);
        if (line.kind == BOT_LINE_TICK || line.kind == BOT_LINE_MACHINE) {
            spoil(json, &seed);
        }
        json_dumpf(json, out, JSON_COMPACT | JSON_REAL_PRECISION(9));
        fputc('\n', out);
        json_decref(json);
    }
    bot_recording_close(recording);
    fclose(out);
    return path;
}

FSM_TEST_WITHIN(wrong_types_and_indices_crash_nothing, 60)
{
    for (unsigned seed = 0; seed < 10; seed++) {
        const char *game =
            write_spoilt(seed % 2 ? record_squad() : RECORD("guard", "--seconds=1"), seed);
        ck_assert(field_number(printed_json(COMMAND("report", game, "--json")), "seconds") == 1);
        ASSERT_CONTAINS(COMMAND("why", game, "--at=0.6").out, "At 0.6 s");
        ASSERT_CONTAINS(COMMAND("extract", game, "--at=0.6").out, "bot_moment_destroy");
        struct process diff = COMMAND("diff", game, seed % 2 ? "squad" : "guard");
        ck_assert_msg(diff.status == 1 && !strstr(diff.err, "Sanitizer"), "%.1500s", diff.err);
    }
}
