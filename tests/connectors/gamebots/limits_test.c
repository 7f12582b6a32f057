// What a server or a client may send, at each limit and one beyond.
#include "tests/connectors/gamebots/rig.h"
#include "tests/support/text.h"

#include <stdlib.h>

#define ADMISSION "EHS\nINITED {BotId me}\n"

/// The first message that is read from `text`. It lasts until the next call.
static struct gb_message first_of(const char *text)
{
    static struct gb_reader reader;
    struct gb_message message;
    reader = (struct gb_reader){0};
    for (size_t size = strlen(text), at = 0; !gb_reader_next(&reader, &message);) {
        ck_assert_uint_lt(at, size);
        at += reader_give(&reader, text + at, size - at);
    }
    return message;
}

FSM_TEST(a_line_has_16_kib_with_its_end_and_128_attributes)
{
    ck_assert_str_eq(first_of(text_format("%s\nB\n", text_pad("A", ' ', 16 * KIB - 1))).name, "A");
    ck_assert_str_eq(first_of(text_format("%s\nB\n", text_pad("A", ' ', 16 * KIB))).name, "B");
    struct gb_message message = first_of(text_format("A%s\n", text_repeat(" {k# v}", 129)));
    ck_assert(gb_has(&message, "k128") && !gb_has(&message, "k129"));
}

/// After `preface`, a map takes `most` such lines, and the next ends the handshake.
static void expect_edge(const char *preface, const char *line, size_t most, const char *words)
{
    struct gb_world *world = gb_world_create();
    bot_error error;
    world_hear(world, preface);
    world_hear(world, text_repeat(line, most));
    struct gb_message one_more = first_of(line);
    ck_assert_int_eq(gb_world_hear(world, &one_more, &error), BOT_ERROR_PROTOCOL);
    ASSERT_CONTAINS(error.message, words);
    gb_world_destroy(world);
}

FSM_TEST(a_map_past_a_limit_is_refused)
{
    expect_edge("", "NAV\n", 16384, "more than 16384 navigation points");
    expect_edge("NAV\n", "INGP\n", 131072, "more than 131072 links");
    expect_edge("", "INV {Id #} {Location 0,0,0} {Type T}\n", 1024, "more than 1024 items");
}

FSM_TEST(classes_weapons_players_and_projectiles_past_their_limits_are_not_shown)
{
    struct gb_world *world = gb_world_create();
    world_hear(world, text_repeat("ITC {PickupType #} {ItemCategory Weapon}\n", 257));
    ck_assert_uint_eq(world->catalog.class_count, 256);
    ck_assert_int_eq(world->catalog.weapon_count, 15);
    world_hear(world, ADMISSION "SPW\nBEG {Time 1}\nSLF {BotId me} {Location 0,0,0} {Health 1}\n");
    world_hear(world, text_repeat("PLR {Id #} {Location 9,0,0}\n", 128));
    world_hear(world, text_repeat("PRJ {Id #} {Location 9,0,0}\n", 513));
    world_hear(world, "END {Time 1}\n");
    bot_observation seen;
    gb_world_observe(world, &seen);
    ck_assert_uint_eq(seen.score_count, 128); // with the bot itself
    ck_assert_uint_eq(seen.player_count, 127);
    ck_assert_uint_eq(seen.projectile_count, 512);
    gb_world_destroy(world);
}

FSM_TEST(a_password_has_255_bytes_at_most)
{
    const char *longest = text_pad("", 'x', 255);
    struct rig rig =
        rig_serve("yard", (bot_game_options){0}, (bot_server_options){.password = longest});
    bot_connector seat = rig_join(rig.url, (bot_join_options){.password = longest});
    seat.close(seat.user);
    bot_error error;
    bot_join_options options = {.password = text_pad("", 'x', 256)};
    ck_assert_int_eq(bot_connect(rig.url, &options, &seat, &error), BOT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "at most 255 bytes");
    rig_stop(&rig);
}
