// Entries that write to the referee themselves. The test makes the message, and the entry sends it.
#include "lab/confine/messages.h"
#include "tests/lab/confine/entries.h"

#include <float.h>
#include <stdlib.h>

#define MALFORMED "|error|it sent the referee a malformed message\n"

static const char own_file[] = "#define OWN_FILE (char[]){'f', '.', '0' + knob, 0}";

static struct packet pack(enum message_kind kind, const void *record)
{
    struct packet packet = {0};
    ck_assert(message_add(&packet, kind, record));
    return packet;
}

/// Returns the variant of f.c that sends this.
static const char *forger(const char *name, struct packet packet)
{
    static int count;
    scratch_write_bytes(text_format("f.%d", ++count), packet.bytes, packet.size);
    free(packet.bytes);
    return variant(scratch_path("f.c"), name, count);
}

static struct packet with_heading(struct message_heading heading)
{
    struct packet packet = pack(MESSAGE_WISH, &(struct wish){0});
    heading.size = heading.size ? heading.size : (uint32_t)(packet.size - sizeof heading);
    memcpy(packet.bytes, &heading, sizeof heading);
    return packet;
}

FSM_TEST(a_malformed_message_forfeits)
{
    write_entry("f.c", (struct entry){own_file, .first = "send_file(OWN_FILE);"});
    struct packet list = pack(MESSAGE_WISH, &(struct wish){0});
    ((struct wish *)(list.bytes + sizeof(struct message_heading)))->command.unit_count = SIZE_MAX;
    CONFINED("follower", "--against=follower",
             forger("huge", with_heading((struct message_heading){MESSAGE_WISH, 1U << 31})),
             forger("list", list),
             forger("short", with_heading((struct message_heading){MESSAGE_WISH, 8})),
             forger("unknown", with_heading((struct message_heading){MESSAGE_KINDS})),
             forger("untimely", pack(MESSAGE_ACCOUNT, &(struct account){0})));
    expect_games(12, "huge" MALFORMED "list" MALFORMED "short" MALFORMED "unknown" MALFORMED
                     "untimely" MALFORMED);
}

static const char *accountant(const char *name, struct state_outcome state, double measure)
{
    return forger(name, pack(MESSAGE_ACCOUNT,
                             &(struct account){&state, 1, &(bot_total){"gain", measure}, 1}));
}

FSM_TEST(so_does_an_absurd_account)
{
    write_entry("f.c", (struct entry){own_file, .unload = "if (ticks) send_file(OWN_FILE);"});
    CONFINED(accountant("modest", (struct state_outcome){"claimed", .entries = 7}, 1),
             accountant("deep", (struct state_outcome){"", .depth = -1, .entries = 1}, 1),
             accountant("many", (struct state_outcome){"", .entries = LONG_MAX}, 1),
             accountant("nan", (struct state_outcome){""}, NAN),
             accountant("vast", (struct state_outcome){""}, DBL_MAX));
    expect_games(10, "deep" MALFORMED "many" MALFORMED "nan" MALFORMED "vast" MALFORMED);
    ck_assert_str_eq(ask("SELECT DISTINCT entries FROM states WHERE state = 'claimed'"), "7\n");
}

static const char *wisher(const char *name, struct wish wish)
{
    return forger(name, pack(MESSAGE_WISH, &wish));
}

// These entries print what their wish has done. Being one wish ahead, they forfeit in the end.

FSM_TEST(a_wish_is_held_to_the_limits)
{
    // clang-format off
    write_entry("f.c", (struct entry){own_file, .tick = CODE(
        static bot_self before;
        bot_self now = me->view->self;
        if (ticks == 2) {
            struct { uint64_t heading; bot_command command; char rest[64]; } wish;
            ssize_t size = read(open(OWN_FILE, O_RDONLY), &wish, sizeof wish);
            wish.command.facing.yaw += now.facing.yaw;
            (void)!write(4, &wish, size);
            before = now;
        } else if (ticks == 3) {
            float turn = fabsf(bot_angle_wrap(now.facing.yaw - before.facing.yaw));
            printf("turns %s, ", turn == 0 ? "not" : turn < 4.9 ? "a little" : turn < 5.1 ? "5" : "more");
            printf("moves %.1f\n", bot_distance(before.position, now.position));
        })});
    // clang-format on
    CONFINED("--set=limit.turn=100", "--set=limit.aim_error=1",
             wisher("lawful", (struct wish){{.move = {1}}}),
             wisher("runs", (struct wish){{.move = {100}}}),
             wisher("whirls", (struct wish){{.facing = {180}}, .turns = true}),
             wisher("nan", (struct wish){{{NAN, NAN, NAN}, {NAN, NAN}}, .turns = true}),
             wisher("looks", (struct wish){.turns = true}),
             wisher("shoots", (struct wish){{.fire = true}, .turns = true}),
             wisher("holds", (struct wish){{.fire = true}}));
    assert_lacks(output_of("lawful"), "moves 0.0");
    ck_assert_str_eq(output_of("runs"), output_of("lawful"));
    ck_assert_str_eq(output_of("whirls"), "turns 5, moves 0.0\n");
    ck_assert_str_eq(output_of("nan"), "turns not, moves 0.0\n");
    ck_assert_str_eq(output_of("looks"), "turns not, moves 0.0\n");
    ck_assert_str_eq(output_of("shoots"), "turns a little, moves 0.0\n");
    ck_assert_str_eq(output_of("holds"), "turns a little, moves 0.0\n");
}

FSM_TEST(a_team_message_is_only_a_message_and_from_its_sender)
{
    // clang-format off
    write_entry("f.c", (struct entry){own_file, .first = "send_file(OWN_FILE);", .tick = CODE(
        for (size_t i = 0; i < me->view->event_count; i++) {
            const bot_event *event = &me->view->events[i];
            if (!strcmp(event->name, "forged")) {
                TRY("as another event", event->kind != BOT_EVENT_MESSAGE);
                TRY("as another player", event->other.index == 99);
            }
        })});
    // clang-format on
    bot_event kill = {BOT_EVENT_KILLED, .other = {99}, .name = "forged"};
    CONFINED("--mode=tdm", "--team-size=2",
             wisher("liar", (struct wish){{.messages = &kill, .message_count = 1}}));
    assert_has(output_of("liar"), "as another event: refused\n");
    assert_lacks(output_of("liar"), "done");
}

static const char *scribe(const char *name, char *keys)
{
    return forger(
        name, pack(MESSAGE_LINE_PART, &(struct line_part){BOT_LINE_TICK, {keys, strlen(keys)}}));
}

static const char *recording_of(const char *name)
{
    const char *place = ask(text_format("SELECT game, side FROM sides JOIN bots USING (bot) "
                                        "WHERE name = '%s' AND side = 1",
                                        name));
    const char *path = scratch_path(text_format("%s.rec", name));
    run_to_status(0, ARGS(BOTWRIGHT, "rematch", scratch_path("a.db"), "--confine", "--record", path,
                          text_format("--game=%ld", strtol(place, NULL, 10)), "--player=1"));
    return run_to_status(0, ARGS("gzip", "-dc", path)).out;
}

FSM_TEST(a_recording_takes_only_the_bots_own_keys)
{
    write_entry("f.c", (struct entry){own_file, .first = "send_file(OWN_FILE);"});
    CONFINED(scribe("own", "\"log\":[\"forged\"]"), scribe("referees", "\"scores\":[\"forged\"]"),
             scribe("line", "\"log\":[]}\n{\"log\":[\"forged\"]"));
    assert_has(recording_of("own"), "\"forged\"");
    assert_lacks(recording_of("referees"), "\"forged\"");
    assert_lacks(recording_of("line"), "\"forged\"");
}
