// Messages: deltas, commands, and what happens to damaged ones.
#include "tests/connectors/openarena/mock.h"

#include <stdlib.h>

static struct oa_stream *stream;
static struct oa_update update;
static bot_error error;
static uint8_t bytes[OA_MAX_MESSAGE];
static struct oa_writer writer;

static void begin(void)
{
    writer = (struct oa_writer){bytes, sizeof bytes};
    oa_write(&writer, 0, 32);
}

static bot_status deliver(uint32_t sequence)
{
    oa_write(&writer, OA_SERVER_END, 8);
    return oa_stream_read(stream, sequence, bytes, oa_writer_finish(&writer), &update, &error);
}

static void write_entity(int32_t number, int32_t weapon)
{
    oa_write(&writer, (uint32_t)number, 10);
    mock_write_entity(&writer, &(struct oa_entity){.weapon = weapon});
}

static void write_command(uint32_t number, const char *text)
{
    oa_write(&writer, OA_SERVER_COMMAND, 8);
    oa_write(&writer, number, 32);
    oa_write_string(&writer, text);
}

/// Entity 9 gets a baseline with weapon 7.
static void write_gamestate(void)
{
    oa_write(&writer, OA_SERVER_GAMESTATE, 8);
    oa_write(&writer, 0, 32);
    oa_write(&writer, OA_SERVER_BASELINE, 8);
    write_entity(9, 7);
    oa_write(&writer, OA_SERVER_END, 8);
    oa_write(&writer, 0, 32);
    oa_write(&writer, 0, 32);
}

static void start(void)
{
    stream = oa_stream_create();
    begin();
    write_gamestate();
    ck_assert_int_eq(deliver(1), BOT_OK);
    begin();
}

static void open_snapshot(uint32_t distance, struct oa_player player)
{
    oa_write(&writer, OA_SERVER_SNAPSHOT, 8);
    oa_write(&writer, 1000, 32);
    oa_write(&writer, distance, 8);
    oa_write(&writer, 0, 16);
    mock_write_player(&writer, &player);
}

static bot_status deliver_snapshot(uint32_t sequence)
{
    oa_write(&writer, OA_ENTITY_NONE, 10);
    bot_status status = deliver(sequence);
    begin();
    return status;
}

FSM_TEST(entities_carry_over_leave_or_start_from_their_baseline)
{
    start();
    open_snapshot(0, (struct oa_player){0});
    write_entity(3, 1);
    write_entity(5, 2);
    deliver_snapshot(2);
    open_snapshot(2, (struct oa_player){0});
    oa_write(&writer, 5, 10);
    oa_write(&writer, 1, 1); // Removed.
    oa_write(&writer, 9, 10);
    oa_write(&writer, 0, 2); // Unchanged.
    ck_assert_int_eq(deliver_snapshot(4), BOT_OK);
    ck_assert_uint_eq(update.snapshot->entity_count, 2);
    ck_assert_int_eq(oa_snapshot_find(update.snapshot, 3)->weapon, 1);
    ck_assert_int_eq(oa_snapshot_find(update.snapshot, 9)->weapon, 7);
}

FSM_TEST(a_snapshot_whose_base_was_lost_is_passed_over)
{
    start();
    open_snapshot(1, (struct oa_player){0});
    ck_assert_int_eq(deliver_snapshot(3), BOT_OK);
    ck_assert_ptr_null(update.snapshot);
    open_snapshot(1, (struct oa_player){0});
    ck_assert_int_eq(deliver_snapshot(4), BOT_OK);
    ck_assert_ptr_null(update.snapshot);
}

FSM_TEST(a_snapshot_holds_256_entities_and_no_more)
{
    start();
    open_snapshot(0, (struct oa_player){0});
    for (int32_t number = 0; number < 256; number++) {
        write_entity(number, 1);
    }
    ck_assert_int_eq(deliver_snapshot(2), BOT_OK);
    open_snapshot(1, (struct oa_player){0});
    write_entity(300, 1);
    ASSERT_FAILS(deliver_snapshot(3), error, BOT_ERROR_PROTOCOL, "too many entities");
}

FSM_TEST(entities_out_of_order_are_refused)
{
    start();
    open_snapshot(0, (struct oa_player){0});
    write_entity(5, 1);
    write_entity(5, 1);
    ASSERT_FAILS(deliver_snapshot(2), error, BOT_ERROR_PROTOCOL, "out of order");
}

FSM_TEST(a_position_that_is_not_a_number_is_refused)
{
    start();
    open_snapshot(0, (struct oa_player){.origin.y = NAN});
    ASSERT_FAILS(deliver_snapshot(2), error, BOT_ERROR_PROTOCOL, "out of range");
}

FSM_TEST(a_repeated_command_counts_once)
{
    start();
    write_command(1, "one\n");
    deliver(2);
    begin();
    write_command(1, "one\n");
    write_command(2, "two");
    ck_assert_int_eq(deliver(3), BOT_OK);
    ck_assert_uint_eq(update.new_commands, 1);
    ck_assert_str_eq(oa_stream_command(stream, 1), "one\n");
}

FSM_TEST(a_gap_in_the_commands_is_refused)
{
    start();
    write_command(2, "two");
    ASSERT_FAILS(deliver(2), error, BOT_ERROR_PROTOCOL, "left out");
}

FSM_TEST(a_long_string_is_put_together_from_its_pieces)
{
    start();
    write_command(1, "bcs0 3 \"The \"");
    write_command(2, "bcs1 3 \"long\"");
    write_command(3, "bcs2 3 \" way\"");
    ck_assert_int_eq(deliver(2), BOT_OK);
    ck_assert_str_eq(oa_stream_config(stream, 3), "The long way");
}

FSM_TEST(a_string_beyond_the_table_is_refused)
{
    start();
    write_command(1, "cs 1024 \"x\"");
    ASSERT_FAILS(deliver(2), error, BOT_ERROR_PROTOCOL, "out of range");
}

FSM_TEST(a_damaged_message_is_read_or_refused_and_one_cut_short_is_refused)
{
    start();
    write_gamestate();
    write_command(1, "cs 5 \"text\"");
    open_snapshot(0, (struct oa_player){.origin = {1.5F, 2, 3}});
    write_entity(9, 1);
    oa_write(&writer, OA_ENTITY_NONE, 10);
    ck_assert_int_eq(deliver(2), BOT_OK);
    size_t size = update.bytes_read;
    uint32_t seed = 7;
    for (uint32_t i = 0; i < 3000; i++) {
        uint8_t *copy = memcpy(malloc(size), bytes, size);
        ck_assert_int_eq(oa_stream_read(stream, 3, copy, i % (size - 1), &update, NULL),
                         BOT_ERROR_PROTOCOL);
        copy[next_random(&seed) % size] = (uint8_t)next_random(&seed);
        bot_status status = oa_stream_read(stream, 3 + i, copy, size, &update, NULL);
        ck_assert(status == BOT_OK || status == BOT_ERROR_PROTOCOL);
        free(copy);
    }
}
