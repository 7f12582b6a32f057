// Messages between team-mates: the radio, and a bot's end of it.
#include <botwright/bot/rig.h>

#include <math.h>
#include <string.h>

/// A connector whose every tick has one event of the game's own.
struct post {
    bot_team team;
    bot_connector connector;
    bot_observation seen;
};

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    (void)error;
    static const bot_event chat = {BOT_EVENT_CHAT};
    const struct post *post = user;
    *observation = (bot_observation){.self.team = post->team, .events = &chat, .event_count = 1};
    return BOT_OK;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    (void)user;
    (void)command;
    (void)error;
    return BOT_OK;
}

static void close_post(void *user)
{
    (void)user;
}

static bot_radio *radio;
static struct post posts[3];

static void set_up(bot_team first, bot_team second, bot_team third)
{
    radio = bot_radio_create();
    const bot_team teams[] = {first, second, third};
    for (size_t i = 0; i < 3; i++) {
        posts[i] = (struct post){teams[i], {"a test", sense, act, close_post, &posts[i]}};
        ck_assert_int_eq(bot_radio_attach(radio, &posts[i].connector, NULL), BOT_OK);
    }
}

static void tear_down(void)
{
    for (size_t i = 0; i < 3; i++) {
        posts[i].connector.close(posts[i].connector.user);
    }
    bot_radio_destroy(radio);
}

/// Plays a tick, in which it sends `amount` unless that is 0. Returns how many messages it got.
static size_t tick(struct post *post, int amount)
{
    bot_event message = {BOT_EVENT_MESSAGE, .amount = amount};
    bot_command command = {.messages = &message, .message_count = amount != 0};
    ck_assert_int_eq(post->connector.sense(post->connector.user, &post->seen, NULL), BOT_OK);
    ck_assert_int_eq(post->seen.events[0].kind, BOT_EVENT_CHAT);
    ck_assert_int_eq(post->connector.act(post->connector.user, &command, NULL), BOT_OK);
    return post->seen.event_count - 1;
}

FSM_TEST(a_message_reaches_team_mates_once_with_their_next_tick)
{
    set_up(BOT_TEAM_RED, BOT_TEAM_RED, BOT_TEAM_BLUE);
    // The first time round, the others have yet to learn their teams.
    for (int round = 1; round <= 2; round++) {
        ck_assert_uint_eq(tick(&posts[0], round), 0);
        ck_assert_uint_eq(tick(&posts[1], 0), 1);
        ck_assert_int_eq(posts[1].seen.events[1].amount, round);
        ck_assert_uint_eq(tick(&posts[1], 0), 0);
        ck_assert_uint_eq(tick(&posts[2], 0), 0);
    }
    tear_down();
}

FSM_TEST(without_teams_nobody_hears)
{
    set_up(BOT_TEAM_NONE, BOT_TEAM_NONE, BOT_TEAM_NONE);
    for (size_t i = 0; i < 6; i++) {
        ck_assert_uint_eq(tick(&posts[i % 3], 1), 0);
    }
    tear_down();
}

FSM_TEST(a_bot_that_changes_sides_does_not_get_its_old_teams_messages)
{
    set_up(BOT_TEAM_RED, BOT_TEAM_RED, BOT_TEAM_BLUE);
    tick(&posts[1], 0);
    tick(&posts[0], 1);
    posts[1].team = BOT_TEAM_BLUE;
    ck_assert_uint_eq(tick(&posts[1], 2), 0);
    ck_assert_uint_eq(tick(&posts[2], 0), 1);
    tear_down();
}

FSM_TEST(a_full_inbox_loses_the_oldest)
{
    set_up(BOT_TEAM_RED, BOT_TEAM_RED, BOT_TEAM_BLUE);
    for (int i = 1; i <= BOT_MAX_INBOX + 2; i++) {
        tick(&posts[0], i);
    }
    ck_assert_uint_eq(tick(&posts[1], 0), 1024);
    ck_assert_int_eq(posts[1].seen.events[1].amount, 3);
    ck_assert_int_eq(posts[1].seen.events[BOT_MAX_INBOX].amount, BOT_MAX_INBOX + 2);
    tear_down();
}

/// Answers a "ping" with as many "pong"s as its amount.
static fsm_outcome answer(const fsm_tick *tick, void *data)
{
    (void)data;
    bot_agent *me = tick->context;
    const bot_event *ping = bot_view_message(me->view, "ping");
    for (int i = 1; ping && i <= ping->amount; i++) {
        bot_tell_team(me, &(bot_message){"pong", ping->position, i, ping->text});
    }
    return FSM_CONTINUE;
}

static const fsm_behaviour echo = {.run = answer};

FSM_TEST(a_state_test_gives_a_message_and_sees_the_answer)
{
    bot_rig *rig = bot_rig_create(NULL, &echo);
    const bot_player *mate = bot_rig_add_player(rig, "Ada", (bot_vec){100, 0, 0});
    bot_rig_add_message(rig, mate, &(bot_message){"ping", {1, 2, 3}, 1, "hi"});
    bot_rig_step(rig);
    ck_assert_uint_eq(bot_view_message(rig->me->view, "ping")->other.index, mate->id.index);
    const bot_event *pong = bot_rig_sent(rig, "pong");
    ck_assert_ptr_nonnull(pong);
    ck_assert_uint_eq(pong->other.index, rig->self.id.index);
    ck_assert_float_eq(pong->position.z, 3);
    ck_assert_str_eq(pong->text, "hi");
    bot_rig_step(rig);
    ck_assert_ptr_null(bot_rig_sent(rig, "pong"));
    bot_rig_destroy(rig);
}

static void count_warning(const bot_log_line *line, void *user)
{
    *(int *)user += line->level == BOT_LOG_WARNING && strstr(line->text, "dropped \"pong\"");
}

FSM_TEST(one_message_too_many_is_dropped_with_a_warning)
{
    int warnings = 0;
    bot_rig *rig = bot_rig_create_with(
        &(bot_rig_options){.state = &echo, .client = {.log = count_warning, .user = &warnings}});
    bot_rig_add_message(rig, NULL, &(bot_message){"ping", .amount = BOT_MAX_MESSAGES + 1});
    bot_rig_step(rig);
    ck_assert_uint_eq(rig->message_count, 8);
    ck_assert_int_eq(bot_rig_sent(rig, "pong")->amount, BOT_MAX_MESSAGES);
    ck_assert_int_eq(warnings, 1);
    bot_rig_destroy(rig);
}

static bool has_the_position(const fsm_tick *tick, const void *user)
{
    (void)user;
    return strstr(tick->event->data, "\"position\":{\"x\":1.5,\"y\":-2,\"z\":null}");
}

static const fsm_condition is_placed = {.name = "has the position", .test = has_the_position};

static void build_listener(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){"listen"});
    fsm_builder_add_state(builder, &(fsm_state_def){"help"});
    fsm_builder_add_transition(builder, &(fsm_transition_def){.from = "listen",
                                                              .to = "help",
                                                              .event = "message",
                                                              .when = {.test = &is_placed}});
    fsm_builder_set_initial(builder, "listen");
}

FSM_TEST(a_message_is_an_event_of_the_machine_with_its_position_as_json)
{
    bot_rig *rig = bot_rig_create(&(bot_def){"listener", .build = build_listener}, NULL);
    bot_rig_step(rig);
    bot_rig_add_message(rig, NULL, &(bot_message){"help", {1.5F, -2, INFINITY}});
    bot_rig_step(rig);
    ck_assert_str_eq(bot_rig_states(rig), "help");
    bot_rig_destroy(rig);
}
