// What the server gets when a bot acts.
#include "connectors/openarena/controls.h"
#include "tests/connectors/openarena/mock.h"
#include "tests/support/text.h"

#define ASSERT_KEYS(move, ahead, aside, upwards)                            \
    ck_assert_msg((move)->forward == (ahead) && (move)->right == (aside) && \
                      (move)->up == (upwards),                              \
                  "the keys are %d %d %d", (move)->forward, (move)->right, (move)->up)

static const struct oa_move *answer(struct mock *mock, bot_command command)
{
    mock_tick(mock);
    return mock_act(mock, command);
}

FSM_TEST(a_move_is_in_the_worlds_axes_whatever_the_facing)
{
    struct mock *mock = mock_join(mock_create());
    answer(mock, (bot_command){.move = {1, 0, 0}, .facing.yaw = 90});
    ASSERT_KEYS(&mock->move, 0, 127, 0);
    answer(mock, (bot_command){.move = {-0.25F, 0, 0}, .facing.pitch = 60});
    ASSERT_KEYS(&mock->move, -32, 0, 0);
    answer(mock, (bot_command){.move = {1, 0, 0}, .facing.yaw = -45});
    ASSERT_KEYS(&mock->move, 127, -127, 0);
}

FSM_TEST(a_walker_holds_the_button_and_presses_no_key_past_half)
{
    struct mock *mock = mock_join(mock_create());
    answer(mock, (bot_command){.move = {1, 0, 0}, .facing.yaw = -45, .walk = true});
    ASSERT_KEYS(&mock->move, 64, -64, 0);
    ck_assert_int_eq(mock->move.buttons, OA_BUTTON_WALK);
}

FSM_TEST(the_use_button_is_released_between_presses)
{
    struct mock *mock = mock_join(mock_create());
    for (int tick = 0; tick < 4; tick++) {
        ck_assert_int_eq(answer(mock, (bot_command){.use = true})->buttons,
                         tick % 2 ? 0 : OA_BUTTON_USE);
    }
}

FSM_TEST(a_swimmer_who_looks_up_can_still_swim_level)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.origin.y = 600;
    answer(mock, (bot_command){.move = {1, 0, 0}, .facing.pitch = 45});
    ASSERT_KEYS(&mock->move, 127, 0, -90);
}

FSM_TEST(in_the_air_a_runner_who_wants_more_speed_pushes_at_a_slant)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.ground = OA_ENTITY_NONE;
    mock->player.velocity.x = 200;
    answer(mock, (bot_command){.move = {1, 0, 0}});
    ASSERT_KEYS(&mock->move, 127, 0, 0);
    mock->player.velocity.x = 430;
    answer(mock, (bot_command){.move = {1, 0, 0}});
    ASSERT_KEYS(&mock->move, 127, -127, 0);
    answer(mock, (bot_command){.move = {-1, 0, 0}});
    ASSERT_KEYS(&mock->move, -127, 0, 0);
}

FSM_TEST(angles_allow_for_the_servers_offsets)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.yaw_offset = 20000;
    answer(mock, (bot_command){.facing = {.yaw = 90, .pitch = 45}});
    ck_assert_uint_eq(mock->move.yaw, 65536 + 16384 - 20000);
    ck_assert_uint_eq(mock->move.pitch, 65536 - 8192);
    ck_assert(mock->move.time == mock->time && mock->move_opcode == OA_CLIENT_MOVE);
}

FSM_TEST(a_command_of_nonsense_numbers_stands_still)
{
    struct mock *mock = mock_join(mock_create());
    answer(mock, (bot_command){.move = {NAN, 1, 0}, .facing.yaw = INFINITY, .weapon = 99});
    ASSERT_KEYS(&mock->move, 0, 0, 0);
    ck_assert(mock->move.yaw == 0 && mock->move.weapon == 2);
}

FSM_TEST(the_jump_key_is_released_between_jumps)
{
    struct mock *mock = mock_join(mock_create());
    ck_assert_int_eq(answer(mock, (bot_command){.jump = true})->up, 127);
    mock->player.body_flags = OA_BODY_JUMP_HELD;
    ck_assert_int_eq(answer(mock, (bot_command){.jump = true})->up, 0);
}

FSM_TEST(a_change_of_weapon_is_kept_up)
{
    struct mock *mock = mock_join(mock_create());
    ck_assert_int_eq(answer(mock, (bot_command){.weapon = 1})->weapon, 1);
    ck_assert_int_eq(answer(mock, (bot_command){0})->weapon, 1);
    ck_assert_int_eq(answer(mock, (bot_command){.weapon = 7})->weapon, 1);
}

FSM_TEST(a_dead_bot_clicks_to_respawn_and_lets_go_afterwards)
{
    struct mock *mock = mock_join(mock_create());
    mock->player.body = OA_BODY_DEAD;
    ck_assert_int_eq(answer(mock, (bot_command){0})->buttons, OA_BUTTON_ATTACK);
    mock->player.body = OA_BODY_NORMAL;
    mock->player.body_flags = OA_BODY_JUST_SPAWNED;
    ck_assert_int_eq(answer(mock, (bot_command){.fire = true})->buttons, 0);
    mock->player.body_flags = 0;
    ck_assert_int_eq(answer(mock, (bot_command){.fire = true})->buttons, OA_BUTTON_ATTACK);
}

FSM_TEST(chat_stays_one_quoted_text)
{
    struct mock *mock = mock_join(mock_create());
    answer(mock, (bot_command){.say = "bye\"; kill\n"});
    ck_assert_str_eq(mock->heard[1], "say \"bye', kill \"");
}

FSM_TEST(commands_take_turns_where_the_server_guards_against_floods)
{
    struct mock *mock = mock_create();
    mock->configs[OA_CONFIG_SERVER] = "\\mapname\\room\\sv_floodProtect\\1";
    mock_join(mock);
    answer(mock, (bot_command){.say = "one"});
    int32_t first_at = mock->time;
    answer(mock, (bot_command){.say = "two"});
    while (mock->heard_count < 2) {
        answer(mock, (bot_command){0});
    }
    ck_assert_str_eq(mock->heard[2], "say \"two\"");
    ck_assert_int_gt(mock->time - first_at, 1000);
}

FSM_TEST(chat_is_cut_to_149_characters_and_16_lines_wait)
{
    struct oa_requests requests = {0};
    for (size_t line = 1; line <= 17; line++) {
        oa_requests_say(&requests, text_pad("", 'x', 148 + line));
        ck_assert_uint_eq(requests.chat_taken, line < 16 ? line : 16);
    }
    ck_assert_uint_eq(strlen(requests.chat[0]), 149);
    ck_assert_uint_eq(strlen(requests.chat[1]), 149);
}

FSM_TEST(a_name_is_cut_to_35_characters)
{
    char name[OA_NAME_SIZE];
    for (size_t length = 35; length <= 36; length++) {
        oa_text_sanitize(name, sizeof name, text_pad("", 'x', length));
        ck_assert_uint_eq(strlen(name), 35);
    }
}
