// The lines that the page reads: their numbers, their limit, and what is left out of them.
#include "base/base64.h"
#include "lab/inspector/inspector.h"
#include "tests/support/process.h"

#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

static bool add(struct feed *feed, bot_line_kind kind, const char *text)
{
    return feed_add(feed, &(bot_line){kind, text, strlen(text), .is_key = strstr(text, "key")});
}

static const char *read_from(struct feed *feed, uint64_t *next, size_t enough)
{
    static char text[4096];
    *text = '\0';
    FILE *out = fmemopen(text, sizeof text, "w");
    feed_read(feed, next, enough, out);
    fclose(out);
    return text;
}

static void assert_abridged(bot_line_kind kind, const char *line, const char *expected)
{
    struct feed *feed = feed_create(FEED_LIMIT);
    add(feed, kind, line);
    ck_assert_str_eq(read_from(feed, &(uint64_t){0}, SIZE_MAX), expected);
    feed_destroy(feed);
}

FSM_TEST(only_top_level_keys_are_left_out)
{
    assert_abridged(
        BOT_LINE_TICK,
        "{\"type\":\"tick\",\"items\":[{\"a\":\"]\\\",\"}],\"own\":{\"t\":1,\"items\":2},"
        "\"items_gone\":\",\\\"items\\\":\", \"answers\":[]}",
        "{\"type\":\"tick\",\"own\":{\"t\":1,\"items\":2},"
        "\"items_gone\":\",\\\"items\\\":\"}\n");
    assert_abridged(BOT_LINE_LEVEL, "{\"type\":\"level\",\"nodes\":[],\"items\":1,\"links\":[1,2]}",
                    "{\"type\":\"level\",\"items\":1}\n");
    assert_abridged(BOT_LINE_TICK, "{\"type\":\"tick\",\"a\":[\"\\",
                    "{\"type\":\"tick\",\"a\":[\"\\\n");
}

FSM_TEST(a_recording_cannot_bring_a_layout_of_its_own)
{
    assert_abridged(BOT_LINE_OTHER, "{\"type\":\"layout\",\"svg\":\"<svg/>\"}", "");
    assert_abridged(BOT_LINE_END,
                    "{\"type\":\"end\",\"type\":\"layout\", \"\\u0074ype\":\"layout\"}",
                    "{\"type\":\"end\"}\n");
}

FSM_TEST(a_tick_gets_its_past_from_the_feed_alone)
{
    assert_abridged(BOT_LINE_TICK, "{\"type\":\"tick\",\"past\":{\"7\":1},\"self\":{}}",
                    "{\"type\":\"tick\",\"self\":{},\"past\":{\"0\":{\"dead\":{}}}}\n");
}

FSM_TEST(reading_gives_whole_lines_and_goes_on_from_its_number)
{
    struct feed *feed = feed_create(FEED_LIMIT);
    add(feed, BOT_LINE_HEADER, "header");
    add(feed, BOT_LINE_TICK, "one");
    add(feed, BOT_LINE_TICK, "two");
    uint64_t next = 0;
    ck_assert_str_eq(read_from(feed, &next, 8), "header\none\n");
    ck_assert_uint_eq(next, 2);
    ck_assert_str_eq(read_from(feed, &next, 8), "two\n");
    ck_assert_str_eq(read_from(feed, &next, 8), "");
    ck_assert_uint_eq(next, 3);
    feed_destroy(feed);
}

FSM_TEST(beyond_the_limit_the_oldest_ticks_go_up_to_a_key_tick_and_other_lines_stay)
{
    struct feed *feed = feed_create(1000);
    add(feed, BOT_LINE_HEADER, "header");
    for (int tick = 0; tick < 5000; tick++) {
        char text[32];
        snprintf(text, sizeof text, tick % 10 ? "%d" : "key %d", tick);
        ck_assert(tick != 100 || add(feed, BOT_LINE_LEVEL, "level"));
        ck_assert(add(feed, BOT_LINE_TICK, text));
    }
    uint64_t next = 0;
    const char *text = read_from(feed, &next, SIZE_MAX);
    ASSERT_CONTAINS(text, "header\nlevel\nkey 49");
    ASSERT_CONTAINS(text, "\nkey 4990\n4991\n");
    ck_assert_uint_eq(next, 5002);
    ck_assert_str_eq(read_from(feed, &(uint64_t){5001}, SIZE_MAX), "4999\n");
    ck_assert(feed_has_dropped(feed));
    feed_destroy(feed);
}

FSM_TEST(with_nothing_to_drop_the_feed_ends_in_a_flaw)
{
    struct feed *feed = feed_create(200);
    while (add(feed, BOT_LINE_TICK, "tick")) {
    }
    ck_assert(!add(feed, BOT_LINE_END, "end"));
    ASSERT_CONTAINS(read_from(feed, &(uint64_t){0}, SIZE_MAX), "tick\n{\"type\":\"flaw\"");
    feed_destroy(feed);
}

FSM_TEST(base64_agrees_with_the_examples_of_its_standard)
{
    const char *examples[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    size_t decoded;
    for (size_t size = 0; size < sizeof examples / sizeof *examples; size++) {
        char *text = base64_encode("foobar", size);
        void *bytes = base64_decode(examples[size], &decoded);
        ck_assert_str_eq(text, examples[size]);
        ck_assert(decoded == size && memcmp(bytes, "foobar", size) == 0);
        free(bytes);
        free(text);
    }
    ck_assert_ptr_null(base64_decode("Zg=?", &decoded));
}
