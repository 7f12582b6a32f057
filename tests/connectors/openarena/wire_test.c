// Bits, codes, packets and text. The expected bytes were checked against a real server.
#include "connectors/openarena/common/little_endian.h"
#include "connectors/openarena/protocol/bits.h"
#include "tests/connectors/openarena/mock.h"

#include <stdio.h>

static const char *hex(const uint8_t *bytes, size_t size)
{
    static char text[256];
    for (size_t i = 0; i < size; i++) {
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    }
    return text;
}

static struct oa_reader reader_of(const void *bytes, size_t size)
{
    static struct oa_decoder decoder;
    oa_decoder_init(&decoder);
    return (struct oa_reader){&decoder, bytes, size};
}

FSM_TEST(fields_are_written_as_the_game_writes_them)
{
    struct oa_writer writer = {(uint8_t[16]){0}, 16};
    oa_write(&writer, 1, 1);
    oa_write(&writer, 1023, 10);
    oa_write(&writer, 0x12345678, 32);
    oa_write(&writer, 65, 8);
    ck_assert_str_eq(hex(writer.bytes, oa_writer_finish(&writer)), "2797c69b820f05");
}

FSM_TEST(fields_of_every_width_are_read_back)
{
    struct oa_writer writer = {(uint8_t[16384]){0}, 16384};
    uint32_t seed = 1;
    for (unsigned i = 0; i < 3200; i++) {
        oa_write(&writer, next_random(&seed) * 257, 1 + i % 32);
    }
    struct oa_reader reader = reader_of(writer.bytes, oa_writer_finish(&writer));
    seed = 1;
    for (unsigned i = 0; i < 3200; i++) {
        ck_assert_uint_eq(oa_read(&reader, 1 + i % 32),
                          next_random(&seed) * 257 & 0xffffffffU >> (31 - i % 32));
    }
    ck_assert_ptr_null(reader.fault);
}

FSM_TEST(the_one_unused_code_is_a_fault)
{
    struct oa_reader reader = reader_of("\x00\x01", 2);
    oa_read(&reader, 8);
    ck_assert_pstr_eq(reader.fault, "a code that stands for no byte");
}

FSM_TEST(reading_past_the_end_is_a_fault)
{
    struct oa_reader reader = reader_of("\xff", 1);
    ck_assert_uint_eq(oa_read(&reader, 7), 127);
    ck_assert_uint_eq(oa_read(&reader, 2), 0);
    ck_assert_pstr_eq(reader.fault, "it ends too soon");
}

FSM_TEST(a_writer_that_runs_out_of_room_says_so)
{
    struct oa_writer writer = {(uint8_t[4]){0}, 4};
    oa_write_string(&writer, "far too long");
    ck_assert_uint_eq(oa_writer_finish(&writer), 0);
}

FSM_TEST(the_connect_request_is_compressed_as_the_game_expects)
{
    uint8_t bytes[64];
    ck_assert_str_eq(hex(bytes, oa_compress("abracadabra", bytes, sizeof bytes)),
                     "000b868c701263636203");
    const char *info = "\"\\protocol\\71\\qport\\1\\challenge\\2\\name\\bot\"";
    ck_assert_str_eq(hex(bytes, oa_compress(info, bytes, sizeof bytes)),
                     "002b4474708813ecc7a5612cd8e8b01bc605c7f9c47c"
                     "b15824869b0353c3ee63ae2f305d4ac2963f314a6d00");
}

FSM_TEST(keys_are_made_as_the_game_makes_them)
{
    uint8_t message[16] = {0};
    oa_scramble(message, sizeof message, 12, 0x5a, "abc");
    ck_assert_str_eq(hex(message + 11, 5), "003bff9c5e");
    ck_assert_uint_eq(oa_command_hash("respawn 0"), 103923);
    ck_assert_uint_eq(oa_command_hash("100% \xe9"), oa_command_hash("100. ."));
}

static struct oa_inbox inbox;

static enum oa_delivery fragment(uint32_t sequence, uint32_t offset, uint32_t length)
{
    uint8_t packet[OA_MAX_DATAGRAM] = {0};
    oa_put_u32(packet, sequence | OA_FRAGMENT_BIT);
    oa_put_u16(packet + 4, offset);
    oa_put_u16(packet + 6, length);
    return oa_inbox_accept(&inbox, packet, 8 + length);
}

FSM_TEST(repeated_and_late_packets_are_dropped)
{
    ck_assert_int_eq(oa_inbox_accept(&inbox, (uint8_t[]){5, 0, 0, 0, 42}, 5), OA_DELIVERY_WHOLE);
    ck_assert_int_eq(oa_inbox_accept(&inbox, (uint8_t[]){5, 0, 0, 0, 43}, 5), OA_DELIVERY_NONE);
    ck_assert_int_eq(oa_inbox_accept(&inbox, (uint8_t[]){4, 0, 0, 0, 44}, 5), OA_DELIVERY_NONE);
    ck_assert_uint_eq(inbox.message[0], 42);
}

FSM_TEST(fragments_count_only_in_their_order)
{
    ck_assert_int_eq(fragment(1, 0, 1300), OA_DELIVERY_NONE);
    ck_assert_int_eq(fragment(1, 2600, 0), OA_DELIVERY_NONE);
    ck_assert_int_eq(fragment(1, 0, 1300), OA_DELIVERY_NONE);
    ck_assert_int_eq(fragment(1, 1300, 1300), OA_DELIVERY_NONE);
    ck_assert_int_eq(fragment(1, 2600, 0), OA_DELIVERY_WHOLE);
    ck_assert_uint_eq(inbox.size, 2600);
}

FSM_TEST(a_message_may_fill_the_limit_and_no_more)
{
    for (uint32_t i = 0; i < 12; i++) {
        fragment(1, 1300 * i, 1300);
    }
    ck_assert_int_eq(fragment(1, 15600, 16385 - 15600), OA_DELIVERY_MALFORMED);
    ck_assert_int_eq(fragment(1, 15600, 16384 - 15600), OA_DELIVERY_WHOLE);
}

FSM_TEST(quotes_group_words_even_when_left_open)
{
    const char *cursor = "cp  -12 \"two words\"\n\"left open";
    char word[16];
    ck_assert(!oa_accept_word(&cursor, "c") && oa_accept_word(&cursor, "cp"));
    ck_assert_int_eq(oa_next_number(&cursor), -12);
    ck_assert(oa_next_word(&cursor, word, sizeof word) && strcmp(word, "two words") == 0);
    ck_assert(oa_next_word(&cursor, word, sizeof word) && strcmp(word, "left open") == 0);
    ck_assert(!oa_next_word(&cursor, word, sizeof word));
}

FSM_TEST(an_info_value_is_never_taken_for_a_key)
{
    ck_assert_int_eq(oa_info_number("n\\t\\empty\\\\t\\2", "t", -1), 2);
    ck_assert_int_eq(oa_info_number("\\t\\99999999999\\dangling", "t", -1), -1);
}

FSM_TEST(defused_text_holds_none_of_the_games_syntax)
{
    char text[OA_NAME_SIZE];
    oa_text_sanitize(text, sizeof text, "Zoë\\rate\\1\";quit\n%n");
    ck_assert_str_eq(text, "Zo?/rate/1',quit ?n");
}
