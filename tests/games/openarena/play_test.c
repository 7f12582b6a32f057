// The connector against the real server, whose own log is the witness.
#include "lab/play/loader.h"
#include "tests/games/openarena/game.h"

#include <botwright/bot/client.h>
#include <botwright/bot/orders.h>

#define GAME_TEST(name) FSM_TEST_WITHIN(name, 60)

#define RAILGUN 7

static struct game *deathmatch(const char *settings)
{
    return game_start("aggressor", BOT_MODE_DEATHMATCH, settings);
}

static void aim(struct player *shooter, const struct player *target)
{
    shooter->command.facing =
        bot_angles_along(bot_vec_sub(target->seen.self.position, shooter->seen.self.eye));
}

static bool has_clear_line(const struct player *shooter, const struct player *target,
                           bot_vec offset)
{
    const bot_level *level = shooter->seen.level;
    return level->trace(level->user, shooter->seen.self.eye,
                        bot_vec_add(target->seen.self.position, offset)) == 1;
}

static void arm(struct game *game, struct player *player)
{
    game_cheat(game, player, "give all");
    player->command.weapon = RAILGUN;
    GAME_PLAY_UNTIL(game, player->seen.self.weapon == RAILGUN);
}

GAME_TEST(a_bot_goes_where_it_is_told_whichever_way_it_faces)
{
    struct game *game = deathmatch("");
    struct player *bot = game_join(game, NULL, BOT_TEAM_NONE);
    ck_assert_uint_eq(bot->seen.level->item_count, 29);
    game_place(game, bot, (bot_vec){-96, 640, -39});
    bot->command = (bot_command){.move = {-0.3F, 0, 0}, .facing = {.yaw = 120, .pitch = 20}};
    GAME_PLAY_UNTIL(game, bot->seen.self.velocity.x < -90);
    ck_assert_float_eq_tol(bot->seen.self.velocity.y, 0, 5);
    ck_assert_float_eq_tol(bot->seen.self.facing.yaw, 120, 0.1);
    ck_assert_float_eq_tol(bot->seen.self.facing.pitch, 20, 0.1);
}

GAME_TEST(pickups_agree_with_the_servers_log)
{
    struct game *game = deathmatch("");
    struct player *bot = game_join(game, NULL, BOT_TEAM_NONE);
    for (size_t i = 0; i < bot->seen.level->item_count; i++) {
        game_place(game, bot, bot->seen.level->items[i].position);
    }
    game_play(game, 0.5);
    ck_assert_int_ge(bot->counts[BOT_EVENT_PICKED_UP], 12);
    ck_assert_int_eq(bot->counts[BOT_EVENT_PICKED_UP], count_in(game_log(), "Item: 0 "));
}

GAME_TEST(names_and_chat_arrive_as_text)
{
    struct game *game = deathmatch("set sv_floodProtect 1");
    struct player *speaker = game_join(game, "Zoë\\handicap\\1\";quit", BOT_TEAM_NONE);
    struct player *listener = game_join(game, "Listener", BOT_TEAM_NONE);
    speaker->command.say = "first";
    game_tick(game);
    speaker->command.say = "100% \"sure\"; kill\n// /* end";
    GAME_PLAY_UNTIL(game, listener->counts[BOT_EVENT_CHAT] == 2);
    const bot_event *heard = &listener->latest[BOT_EVENT_CHAT];
    ck_assert_str_eq(heard->name, "Zo?/handicap/1',quit");
    ck_assert_str_eq(heard->text, "100? 'sure', kill // /* end");
    ck_assert(bot_id_equal(heard->other, speaker->seen.self.id));
    ck_assert(speaker->counts[BOT_EVENT_CHAT] == 0 && speaker->seen.self.health > 50);
}

/// Puts two players at the places of items, drawn by lot, that are likely to be in `sight` or not.
static void scatter(struct game *game, uint32_t *seed, bool sight)
{
    const bot_level *level = game->players[0].seen.level;
    bot_vec places[2];
    do {
        for (size_t i = 0; i < 2; i++) {
            *seed = *seed * 1664525 + 1013904223;
            places[i] = level->items[(*seed >> 8) % level->item_count].position;
        }
    } while (fabsf(bot_distance(places[0], places[1]) - 500) > 300 ||
             (level->trace(level->user, places[0], places[1]) == 1) != sight);
    game_place(game, &game->players[0], places[0]);
    game_place(game, &game->players[1], places[1]);
}

/// Whether lines to the middle and to all round the body say the same, so that the server, which
/// shoots at a box, has no room to differ.
static bool is_plain_case(const struct player *shooter, const struct player *target)
{
    bool clear = has_clear_line(shooter, target, (bot_vec){0});
    for (int corner = 0; corner < 8; corner++) {
        bot_vec offset = {corner & 1 ? 14 : -14, corner & 2 ? 14 : -14, corner & 4 ? 28 : -20};
        if (has_clear_line(shooter, target, offset) != clear) {
            return false;
        }
    }
    return true;
}

/// Whether a new follower, shown what the player is shown, would set off after someone.
static bool would_follow(const struct player *player)
{
    struct loaded_bot follower;
    bot_client *client;
    ck_assert_int_eq(loader_open(BUILD_DIR, "follower", &follower, NULL), BOT_OK);
    ck_assert_int_eq(bot_client_create(follower.def, NULL, &client, NULL), BOT_OK);
    for (int tick = 0; tick < 2; tick++) {
        ck_assert_int_eq(bot_client_observe(client, &player->seen, NULL), BOT_OK);
        bot_client_decide(client);
    }
    bool follows = bot_orders_in_force(bot_client_agent(client)).facing;
    bot_client_destroy(client);
    loader_close(&follower);
    return follows;
}

GAME_TEST(the_follower_reacts_to_a_player_just_where_the_server_lets_a_shot_through)
{
    struct game *game = deathmatch("");
    struct player *shooter = game_join(game, "Shooter", BOT_TEAM_NONE);
    struct player *target = game_join(game, "Target", BOT_TEAM_NONE);
    game_cheat(game, shooter, "god");
    arm(game, shooter);
    int cases[2] = {0};
    for (uint32_t seed = 1; cases[false] < 5 || cases[true] < 5;) {
        scatter(game, &seed, cases[true] < cases[false]);
        bool clear = has_clear_line(shooter, target, (bot_vec){0});
        if (!is_plain_case(shooter, target) || cases[clear] == 5) {
            continue;
        }
        game_cheat(game, target, "give all");
        aim(shooter, target);
        game_play(game, 0.6);
        if (shooter->seen.player_count == 0) {
            continue; // The server has kept the secret itself, so there is nothing to test.
        }
        bool follows = would_follow(shooter);
        int hits = target->counts[BOT_EVENT_DAMAGED];
        shooter->command.fire = true;
        game_play(game, 1.6); // The railgun needs 1.5 s between shots.
        shooter->command.fire = false;
        game_play(game, 0.2);
        ck_assert_int_eq(target->counts[BOT_EVENT_DAMAGED] > hits, follows);
        ck_assert_int_eq(follows, clear);
        cases[clear]++;
    }
}

GAME_TEST(a_kill_is_told_to_both_and_scored_and_the_victim_respawns)
{
    struct game *game = deathmatch("");
    struct player *killer = game_join(game, "Killer", BOT_TEAM_NONE);
    struct player *victim = game_join(game, "Victim", BOT_TEAM_NONE);
    arm(game, killer);
    game_place(game, killer, (bot_vec){-96, 640, -39});
    game_place(game, victim, (bot_vec){-160, 640, -39});
    for (killer->command.fire = true; !victim->counts[BOT_EVENT_DIED]; game_tick(game)) {
        aim(killer, victim);
    }
    killer->command.fire = false;
    GAME_PLAY_UNTIL(game,
                    victim->counts[BOT_EVENT_SPAWNED] == 2 && victim->seen.scores[0].score == 1);
    ck_assert_str_eq(victim->latest[BOT_EVENT_DIED].name, "Killer");
    ck_assert(bot_id_equal(victim->latest[BOT_EVENT_DAMAGED].other, killer->seen.self.id));
    ck_assert(bot_id_equal(killer->latest[BOT_EVENT_KILLED].other, victim->seen.self.id));
    ck_assert_int_eq(killer->counts[BOT_EVENT_KILLED], count_in(game_log(), "Kill: 0 1 "));
}

GAME_TEST(a_capture_wins_a_flag_game)
{
    struct game *game = game_start("oa_reptctf11", BOT_MODE_CAPTURE_THE_FLAG, "set capturelimit 1");
    struct player *blue = game_join(game, "Blue", BOT_TEAM_BLUE);
    struct player *other = game_join(game, "Other", BOT_TEAM_NONE);
    ck_assert(blue->seen.self.team == BOT_TEAM_BLUE && other->seen.self.team == BOT_TEAM_RED);
    game_place(game, blue, blue->seen.flags[0].base);
    ck_assert(blue->seen.self.has_flag && other->seen.flags[0].state == BOT_FLAG_CARRIED);
    game_place(game, blue, blue->seen.flags[1].base);
    GAME_PLAY_UNTIL(game, blue->seen.result && other->seen.result);
    ck_assert(blue->seen.result == BOT_RESULT_WON && other->seen.result == BOT_RESULT_LOST);
    ck_assert_int_eq(other->seen.team_scores[BOT_TEAM_BLUE], 1);
}

static void expect_new_round(struct game *game, struct player *bot, const char *command)
{
    uint32_t round = bot->seen.round;
    game_command(game, command);
    while (bot->seen.round == round) {
        fsm_time before = bot->seen.time;
        game_tick(game);
        ck_assert_msg(!bot->status, "%s", bot->error.message);
        ck_assert_int_ge(bot->seen.time, before);
    }
    bot->command.facing.yaw += 50; // The server shows that it still heeds us.
    GAME_PLAY_UNTIL(game, fabsf(bot->seen.self.facing.yaw - bot->command.facing.yaw) < 0.1F);
    ck_assert_uint_eq(bot->seen.round, round + 1);
}

GAME_TEST(a_bot_plays_on_through_a_restart_and_a_change_of_map)
{
    struct game *game = deathmatch("");
    struct player *bot = game_join(game, NULL, BOT_TEAM_NONE);
    game_play(game, 3);
    expect_new_round(game, bot, "map_restart 0");
    expect_new_round(game, bot, "map islandctf");
    ck_assert_str_eq(bot->seen.level->name, "islandctf");
    ck_assert(!(bot->seen.features & BOT_FEATURE_ROUTES));
    ck_assert_int_eq(bot->counts[BOT_EVENT_SPAWNED], 3);
}

GAME_TEST(a_full_server_says_so)
{
    struct game *game = deathmatch("set sv_maxclients 1");
    game_join(game, NULL, BOT_TEAM_NONE);
    struct player *late = game_try_join(game, NULL, BOT_TEAM_NONE);
    ck_assert_int_eq(late->status, BOT_ERROR_REFUSED);
    ASSERT_CONTAINS(late->error.message, "Server is full");
}

GAME_TEST(a_pure_server_is_recognised)
{
    struct player *bot = game_try_join(deathmatch("set sv_pure 1"), NULL, BOT_TEAM_NONE);
    ck_assert_int_eq(bot->status, BOT_ERROR_REFUSED);
    ASSERT_CONTAINS(bot->error.message, "sv_pure 0");
}

GAME_TEST(a_private_game_is_over_once_it_is_decided)
{
    static struct game game = {.player_count = 1};
    struct player *bot = game.players;
    bot_join_options options = {.timeout = GAME_TIMEOUT,
                                .game = {.opponents = "Sarge:5,Grism:5", .score_limit = 1}};
    ck_assert_msg(!bot_connect("openarena:", &options, &bot->connector, &bot->error), "%s",
                  bot->error.message);
    GAME_PLAY_UNTIL(&game, bot->seen.over || bot->status);
    ck_assert_int_eq(bot->seen.result, BOT_RESULT_LOST);
    ck_assert_uint_eq(bot->seen.score_count, 3);
    ck_assert(bot->seen.scores[0].score >= 1 || bot->seen.scores[1].score >= 1);
    bot->connector.close(bot->connector.user);
}

GAME_TEST(a_private_server_that_gives_up_its_level_is_quoted)
{
    // This map has nowhere to put a player who joins a flag game.
    bot_join_options options = {.timeout = FSM_SECONDS(3), .game.mode = BOT_MODE_CAPTURE_THE_FLAG};
    bot_connector connector;
    bot_error error;
    ck_assert_int_ne(bot_connect("openarena:oa_bases3cl", &options, &connector, &error), BOT_OK);
    ASSERT_CONTAINS(error.message, "spawn point");
}
