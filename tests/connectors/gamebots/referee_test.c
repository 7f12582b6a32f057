// The limits that the server holds a client to, which has no library to keep it honest.
#include "tests/connectors/gamebots/rig.h"
#include "tests/connectors/gamebots/strict.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdlib.h>

#define IDLE "STOPSHOOT\r\n"
#define RED "INIT {Team 0}\r\nCONF {VisionTime 0.05}\r\n"

/// The first two numbers after the first `key` in `text`.
static bot_vec pair_at(const char *text, const char *key)
{
    char *end;
    float x = strtof(strstr(text, key) + strlen(key), &end);
    return (bot_vec){x, strtof(end + 1, NULL), 0};
}

/// In degrees, and Unreal's way round.
static float yaw_in(const char *told)
{
    return bot_angle_wrap(pair_at(strstr(told, "UPD {"), "{Rot ").y * 360 / GB_FULL_TURN);
}

FSM_TEST(nothing_outside_the_cone_is_sent_in_a_whole_game)
{
    static const char *const kinds[] = {"\nPLR {", "\nINV {", "\nPRJ {"};
    bot_game_options game = {.seed = 3, .opponents = "fight,fight,fight,fight"};
    struct rig rig = rig_serve(scratch_write("m.map", "S.L..+..L.S\nS....#....S\nS.L..A..L.S\n"),
                               game, (bot_server_options){.field_of_view = 90});
    struct peer peer = peer_enter(&rig, RED);
    int sightings[3] = {0};
    float widest = 0;
    for (int tick = 0; tick < 600; tick++) {
        // The answer to a ping follows the next tick, even for a dead bot.
        peer_say(&peer, "ROTATE {Amount 2000}\r\nPING\r\n");
        const char *told = peer_await(&peer, "PONG");
        for (size_t kind = 0; kind < 3; kind++) {
            for (const char *at = told; (at = strstr(at, kinds[kind])); at++, sightings[kind]++) {
                bot_vec line = bot_vec_sub(pair_at(at, "{Location "), pair_at(told, "UPD {Loc "));
                float off = fabsf(bot_angle_wrap(bot_angles_along(line).yaw - yaw_in(told)));
                widest = bot_vec_length(line) * GB_SCALE < 40 ? widest : fmaxf(widest, off);
            }
        }
    }
    ck_assert_msg(sightings[0] > 100 && sightings[1] > 100 && sightings[2] > 10, "%d %d %d",
                  sightings[0], sightings[1], sightings[2]);
    ck_assert_float_gt(widest, 40);
    ck_assert_float_le(widest, 45.05F);
    peer_close(&peer);
    rig_stop(&rig);
}

/// Red starts at 132,-44,44 with its back to an item, and faces blue.
static struct rig serve_hall(bot_server_options options)
{
    return rig_serve(scratch_write("m.map", "+rL....b."),
                     (bot_game_options){.mode = BOT_MODE_TEAM_DEATHMATCH, .opponents = "idle:blue"},
                     options);
}

FSM_TEST(a_body_turns_by_the_limit_whatever_rate_it_asks_for)
{
    struct rig rig = serve_hall((bot_server_options){.turn_rate = 360});
    struct peer peer = peer_enter(&rig, RED);
    const char *told =
        peer_step(&peer, "CONF {RotationRate 999999,999999,0} {VisionFOV 360}\r\n"
                         "TURNTO {Rotation 0,32768,0}\r\nTURNTO {Rotation 0,32768,0}\r\n");
    ASSERT_CONTAINS(told, "{VisionFOV 120.00}");
    ASSERT_CONTAINS(told, "{RotationRate 65536,65536,2048}");
    for (int tick = 1; tick <= 11; tick++, told = peer_step(&peer, IDLE)) {
        ck_assert_float_eq_tol(fabsf(yaw_in(told)), fminf(18.0F * (float)tick, 180), 0.01F);
    }
    ASSERT_STRICT(peer.heard);
    peer_close(&peer);
    rig_stop(&rig);
}

FSM_TEST(no_question_tells_of_what_is_behind)
{
    struct rig rig = serve_hall((bot_server_options){.turn_rate = 1e6F});
    struct peer peer = peer_enter(&rig, RED);
    ASSERT_LACKS(strstr(peer.heard, "BEG {"), "{Location 44.00,");
    for (int tick = 0; tick < 10; tick++) {
        peer_step(&peer, "MOVE {FirstLocation 400,-44,44} {FocusLocation 0,-44,44}\r\n");
    }
    ASSERT_CONTAINS(peer.heard, "{ItemSpawned False}");
    const char *told = peer_step(
        &peer, "STOP\r\nTRACE {To 700,-44,44} {TraceActors True}\r\n"
               "CHECKREACH {Target DM-m.RemoteBot0}\r\nTURNTO {Target DM-m.RemoteBot0}\r\n");
    ASSERT_CONTAINS(told, "{HitID None}");
    ASSERT_LACKS(told, "RCH");
    ck_assert_float_eq(fabsf(yaw_in(told)), 180);
    peer_step(&peer, "TURNTO {Rotation 0,0,0}\r\n");
    told = peer_step(&peer, "GETNAVS\r\nCHECKREACH {Target DM-m.RemoteBot0}\r\n");
    ASSERT_CONTAINS(told, "RCH");
    ASSERT_LACKS(told, "{ItemSpawned False}");
    peer_close(&peer);
    rig_stop(&rig);
}

FSM_TEST(a_shot_at_a_target_has_the_error_of_aim)
{
    struct rig rig = serve_hall((bot_server_options){.aim_error = 5});
    struct peer peer = peer_enter(&rig, RED);
    float squares = 0;
    for (int tick = 0; tick < 400; tick++) {
        float yaw = yaw_in(peer_step(&peer, "SHOOT {Target DM-m.RemoteBot0}\r\n"));
        squares += yaw * yaw;
    }
    ck_assert_float_eq_tol(sqrtf(squares / 400), 5, 1.5F);
    peer_close(&peer);
    rig_stop(&rig);
}

FSM_TEST(players_and_sounds_come_late_by_the_reaction_and_no_sound_to_the_deaf)
{
    for (int is_deaf = 0; is_deaf < 2; is_deaf++) {
        struct rig rig =
            serve_hall((bot_server_options){.reaction = FSM_MS(200), .is_deaf = is_deaf});
        struct peer peer = peer_enter(&rig, RED);
        for (int tick = 1; tick <= 6; tick++) {
            const char *told = peer_step(&peer, tick == 1 ? "SHOOT\r\n" : IDLE);
            ck_assert_int_eq(strstr(told, "PLR {") != NULL, tick >= 4);
            ck_assert_int_eq(strstr(told, "Botwright.pain") != NULL, tick == 5 && !is_deaf);
        }
        peer_close(&peer);
        rig_stop(&rig);
    }
}

FSM_TEST(our_client_learns_the_servers_cone_and_delay)
{
    struct rig rig = serve_hall((bot_server_options){.field_of_view = 90, .reaction = FSM_MS(200)});
    bot_connector seat = rig_join(rig.url, (bot_join_options){.team = BOT_TEAM_RED});
    bot_observation seen;
    while ((seen = rig_sense(&seat)).player_count == 0) {
        rig_act(&seat, (bot_command){0});
    }
    ck_assert_float_eq(seen.field_of_view, 90);
    ck_assert_int_eq(seen.players[0].seen_at, -FSM_MS(200));
    ck_assert(seen.sound_count == 1 && seen.sounds[0].made_at == -FSM_MS(200));
    seat.close(seat.user);
    rig_stop(&rig);
}
