// Structs as bytes for a pipe.
#include "base/array.h"
#include "bot/wire/packet.h"

#include <botwright/bot/connector.h>
#include <botwright/bot/view.h>
#include <botwright/fsm/check.h>

#include <stdlib.h>
#include <string.h>

static struct packet pack(const struct wire_layout *layout, const void *record)
{
    struct packet packet = {0};
    ck_assert(wire_pack(&packet, layout, record));
    return packet;
}

static const bot_event news[] = {{BOT_EVENT_MESSAGE, .name = "one"}, {BOT_EVENT_CHAT, .amount = 7}};
static const bot_command sample = {{1, 2}, .fire = true, .say = "hello", .messages = news, 2};

FSM_TEST(a_packet_brings_all_that_its_struct_points_to)
{
    struct packet packet = pack(&wire_bot_command, &sample);
    const bot_command *copy = wire_unpack(packet.bytes, packet.size, &wire_bot_command);
    ck_assert(copy && copy->move.y == 2 && copy->fire && !copy->units && !copy->unit_count);
    ck_assert(copy->say != sample.say && copy->messages != news && copy->message_count == 2);
    ck_assert_str_eq(copy->say, "hello");
    ck_assert_str_eq(copy->messages[0].name, "one");
    ck_assert_int_eq(copy->messages[1].amount, 7);
    free(packet.bytes);
}

FSM_TEST(a_packet_that_is_cut_short_is_refused)
{
    for (size_t size = 0, whole = 1; size < whole; size++) {
        struct packet packet = pack(&wire_bot_command, &sample);
        whole = packet.size;
        ck_assert_ptr_null(wire_unpack(packet.bytes, size, &wire_bot_command));
        free(packet.bytes);
    }
}

FSM_TEST(padding_and_stale_text_stay_behind)
{
    bot_player player;
    memset(&player, 'x', sizeof player);
    for (const struct wire_field *field = wire_bot_player.fields; field->name; field++) {
        memset((char *)&player + field->offset, 0, field->type == WIRE_TEXT ? 1 : field->size);
    }
    struct packet packet = pack(&wire_bot_player, &player);
    ck_assert_ptr_null(memchr(packet.bytes, 'x', packet.size));
    free(packet.bytes);
}

// Only the compiler knows which bytes are padding.
#if __has_builtin(__builtin_clear_padding)

/// Clears the bytes that a layout describes.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the structs nest
static void strike_out(char *record, const struct wire_layout *layout)
{
    for (const struct wire_field *field = layout->fields; field->name; field++) {
        for (size_t at = 0; field->type == WIRE_RECORD && at < field->size;
             at += field->layout->size) {
            strike_out(record + field->offset + at, field->layout);
        }
        memset(record + field->offset, 0, field->type == WIRE_RECORD ? 0 : field->size);
        memset(record + field->count_offset, 0, field->type == WIRE_LIST ? sizeof(size_t) : 0);
    }
}

static void expect_covered(const char *type, void *members, const struct wire_layout *layout)
{
    strike_out(members, layout);
    for (size_t i = 0; i < layout->size; i++) {
        ck_assert_msg(!((char *)members)[i], "the layout of %s lacks the member at %zu", type, i);
    }
}

static const struct wire_layout *list_in(const struct wire_layout *layout, const char *name)
{
    const struct wire_field *field = layout->fields;
    while (strcmp(field->name, name) != 0) {
        field++;
    }
    return field->layout;
}

/// Defines a struct in which the members' bytes are set, and the padding is not.
#define MEMBERS_OF(type, name)        \
    type name;                        \
    memset(&name, 0xff, sizeof name); \
    __builtin_clear_padding(&name)

#define EXPECT_LIST_COVERED(record, layout, list)                 \
    do {                                                          \
        MEMBERS_OF(__typeof__(((void)0, *(record).list)), entry); \
        expect_covered(#list, &entry, list_in(&(layout), #list)); \
    } while (0)

FSM_TEST(the_layout_of_a_view_has_every_member_but_the_level)
{
    MEMBERS_OF(bot_view, view);
    view.level = NULL;
    expect_covered("bot_view", &view, &wire_bot_view);
    EXPECT_LIST_COVERED(view, wire_bot_view, players);
    EXPECT_LIST_COVERED(view, wire_bot_view, items);
    EXPECT_LIST_COVERED(view, wire_bot_view, projectiles);
    EXPECT_LIST_COVERED(view, wire_bot_view, flags);
    EXPECT_LIST_COVERED(view, wire_bot_view, scores);
    EXPECT_LIST_COVERED(view, wire_bot_view, events);
    EXPECT_LIST_COVERED(view, wire_bot_view, units);
    EXPECT_LIST_COVERED(view, wire_bot_view, stocks);
    EXPECT_LIST_COVERED(view, wire_bot_view, movers);
    EXPECT_LIST_COVERED(view, wire_bot_view, sounds);
    EXPECT_LIST_COVERED(view, wire_bot_view, heard);
}

FSM_TEST(that_of_a_command_has_every_member)
{
    MEMBERS_OF(bot_command, command);
    expect_covered("bot_command", &command, &wire_bot_command);
    EXPECT_LIST_COVERED(command, wire_bot_command, units);
}

FSM_TEST(those_of_a_level_have_every_member_but_its_functions)
{
    // GCC 12 misplaces the padding that follows a long array of structs, so here it is named.
    bot_level level;
    memset(&level, 0xff, sizeof level);
    for (size_t i = 0; i < BOT_WEAPON_SLOTS; i++) {
        __builtin_clear_padding(&level.weapons[i]);
    }
    const float *const before_padding[] = {&level.gravity, &level.agility, &level.hearing_range};
    for (size_t i = 0; i < COUNT_OF(before_padding); i++) {
        char *end = (char *)(before_padding[i] + 1);
        memset(end, 0, -(uintptr_t)end % _Alignof(bot_level));
    }
    level.locate = NULL;
    level.trace = NULL;
    level.user = NULL;
    strike_out((char *)&level, &wire_level_graph);
    expect_covered("bot_level", &level, &wire_level_rules);
    EXPECT_LIST_COVERED(level, wire_level_graph, nodes);
    EXPECT_LIST_COVERED(level, wire_level_graph, links);
    EXPECT_LIST_COVERED(level, wire_level_graph, movers);
}

#endif
