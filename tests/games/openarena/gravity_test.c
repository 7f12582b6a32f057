// Levels under another gravity than the usual, held against where the server takes a player.
#include "connectors/openarena/map/level.h"
#include "tests/games/openarena/game.h"

#include <stdio.h>

static struct game *game;
static struct player *player;

static void set_gravity(const char *command, float gravity)
{
    game_command(game, command);
    GAME_PLAY_UNTIL(game, player->seen.level->gravity == gravity);
}

static const bot_link *first_throw(void)
{
    const bot_level *level = player->seen.level;
    const bot_link *link = level->links;
    for (; link->kind != BOT_LINK_JUMP_PAD; link++) {
        ck_assert(link + 1 < level->links + level->link_count);
    }
    return link;
}

/// The square of the speed at which a pad throws upwards, for each unit of the gravity that the
/// level takes it to be aimed for. That is twice the height of its target, whatever the gravity.
static float twice_the_apex(bot_vec pad)
{
    char command[64];
    snprintf(command, sizeof command, "setviewpos %.0f %.0f %.0f 0", pad.x, pad.y, pad.z);
    game_cheat(game, player, command);
    float climb = 0;
    for (int tick = 0; tick < 20; tick++, game_tick(game)) {
        climb = fmaxf(climb, player->seen.self.velocity.z);
    }
    const struct oa_level *level = player->seen.level->user;
    return climb * climb / level->gravity.at_start;
}

static size_t count_jumps(void)
{
    size_t count = 0;
    for (size_t i = 0; i < player->seen.level->link_count; i++) {
        bot_link_kind kind = player->seen.level->links[i].kind;
        count += kind == BOT_LINK_BARRIER || kind == BOT_LINK_GAP;
    }
    return count;
}

FSM_TEST(jumps_are_fewer_under_more_gravity_and_return_with_the_usual)
{
    game = game_start("aggressor", BOT_MODE_DEATHMATCH, "");
    player = game_join(game, "Ada", BOT_TEAM_NONE);
    uint32_t round = player->seen.round;
    game_play(game, 1);
    ck_assert(player->seen.round == round && player->seen.level->gravity == 800);
    size_t usual = count_jumps();
    set_gravity("set g_gravity 2400", 2400);
    ck_assert_uint_lt(count_jumps(), usual);
    set_gravity("set g_gravity 800", 800);
    ck_assert_uint_eq(count_jumps(), usual);
}

FSM_TEST(pads_throw_as_before_under_another_gravity_until_a_restart)
{
    game = game_start("q3dm6ish", BOT_MODE_DEATHMATCH, "");
    player = game_join(game, "Ada", BOT_TEAM_NONE);
    bot_vec pad = first_throw()->start;
    float usual = twice_the_apex(pad);
    set_gravity("set g_gravity 500", 500);
    ck_assert_float_eq_tol(twice_the_apex(pad), usual, usual / 50);
    player = game_join(game, "Latecomer", BOT_TEAM_NONE);
    GAME_PLAY_UNTIL(game, player->seen.level->gravity == 500);
    ck_assert_float_eq_tol(twice_the_apex(pad), usual, usual / 50);
    set_gravity("set g_gravityModifier 0.5; map_restart 0", 400);
    ck_assert_float_eq_tol(twice_the_apex(pad), usual, usual / 50);
}
