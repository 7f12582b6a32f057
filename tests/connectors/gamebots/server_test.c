// The server, spoken to by hand.
#include "bot/senses/hearing.h"
#include "tests/connectors/gamebots/rig.h"
#include "tests/connectors/gamebots/strict.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#define IDLE "STOPSHOOT\r\n"
#define QUICK "CONF {VisionTime 0.05}\r\n"

static const bot_server_options lockstep = {0};

/// A cell is 88 of Unreal's units. Red starts at 132,-220,44 and blue at 660,-220,44.
static struct rig serve_hall(bot_game_options game, bot_server_options options)
{
    game.mode = BOT_MODE_CAPTURE_THE_FLAG;
    return rig_serve(scratch_write("a {hall}.map", "##########\n"
                                                   "#R.#.+M=B#\n"
                                                   "#r.L...b.#\n"
                                                   "#.A*.....#\n"
                                                   "##########\n"),
                     game, options);
}

static const char *run_for(struct peer *peer, const char *lines, int ticks)
{
    const char *told = peer_step(peer, lines);
    while (--ticks > 0) {
        told = peer_step(peer, "JUMP\r\n");
    }
    return told;
}

static void leave_strictly(struct peer *peer)
{
    peer_say(peer, "QUIT\r\n");
    peer_await_end(peer);
    ASSERT_STRICT(peer->heard);
    peer_close(peer);
}

FSM_TEST(the_handshake_is_as_the_java_client_needs_it)
{
    struct rig rig = serve_hall((bot_game_options){.opponents = "idle:blue"}, lockstep);
    struct peer peer = peer_call(&rig);
    peer_say(&peer, "READY\r\nCONF {Name Early}\r\nINIT {Name A{l} {Team 0}\r\nINIT\r\n");
    const char *told = peer_await(&peer, "UPD {");
    ASSERT_CONTAINS(told, "{Gametype BotCTFGame} {Level CTF-a__hall_}");
    ASSERT_CONTAINS(told, "NAV {Id CTF-a__hall_.xRedFlagBase0} {Location 132.00,-308.00,44.00}");
    ASSERT_CONTAINS(told, "{InvSpot True} {Item CTF-a__hall_.Item");
    ASSERT_CONTAINS(told, "ITC {PickupType XWeapons.RocketLauncherPickup}");
    ASSERT_CONTAINS(told, "ITC {PickupType XPickups.SuperHealthPack}");
    ASSERT_CONTAINS(told, "{Name A_l} {Team 0} {Location 132.00,-220.00,44.00}");
    ASSERT_LACKS(told, "Early");
    ASSERT_LACKS(run_for(&peer, IDLE, 4), "BEG");
    ASSERT_CONTAINS(peer_step(&peer, IDLE), "BEG {Time 0.25}");
    ASSERT_CONTAINS(run_for(&peer, IDLE, 20), "BEG {Time 1.25}\r\nPLS");
    leave_strictly(&peer);
    rig_stop(&rig);
}

FSM_TEST(a_body_moves_and_turns_as_it_is_told)
{
    struct rig rig = serve_hall((bot_game_options){0}, (bot_server_options){.turn_rate = 1e6F});
    struct peer peer = peer_enter(&rig, "INIT {Team 0}\r\n");
    const char *corner = "move {firstlocation 220,-220,0} {SecondLocation 220,-308,0}\r\n";
    ASSERT_CONTAINS(run_for(&peer, corner, 2),
                    "{Loc 176.00,-220.00,44.00} {Rot 0,0,0} {Vel 440.00,");
    ASSERT_CONTAINS(run_for(&peer, IDLE, 12), "{Loc 220.00,-308.00,44.00}");
    ASSERT_CONTAINS(peer_step(&peer, "MOVE {FirstLocation 220,0,0} {FocusLocation 0,-286,44}\r\n"),
                    "{Loc 220.00,-286.00,44.00} {Rot 0,32768,0}");
    ASSERT_CONTAINS(peer_step(&peer, "STOP\r\nROTATE {Amount 8192}\r\nROTATE {Amount 8192}\r\n"),
                    "{Rot 0,49152,0} {Vel 0.00,0.00,0.00}");
    ASSERT_CONTAINS(peer_step(&peer, "SETWALK {Walk True}\r\nCMOVE\r\n"),
                    "{Vel 0.00,-220.00,0.00}");
    run_for(&peer, "SETWALK {Walk False}\r\n", 4);
    ASSERT_CONTAINS(peer.heard, "{Normal 0.00,1.00,0.00}");
    leave_strictly(&peer);
    rig_stop(&rig);
}

FSM_TEST(questions_about_the_level_are_answered)
{
    struct rig rig = serve_hall((bot_game_options){.opponents = "idle:blue"}, lockstep);
    struct peer peer = peer_enter(&rig, "INIT {Team 0} {AutoTrace True}\r\n" QUICK);
    const char *told = peer_step(
        &peer, "TRACE {Id a} {To 2000,-220,44}\r\nTRACE {To 2000,-220,44} {TraceActors True}\r\n"
               "FTRACE {Id c} {To 300,-220,44}\r\nCHECKREACH {Id d} {Location 700,-220,44}\r\n"
               "CHECKREACH {Id e} {Location 396,-308,44}\r\nADDRAY {Id Default}\r\n"
               "REMOVERAY {Id 45toLeft}\r\nGETPATH {Id f} {Target CTF-a__hall_.xBlueFlagBase0}\r\n"
               "TRACE {To 132,-220,-99}\r\n"
               "GETPATH {Id g} {Location 1e9,0,0}\r\nGETITC {Type xpickups.healthpack}\r\n");
    ASSERT_CONTAINS(told,
                    "{Result True} {HitLocation 792.00,-220.00,44.00} {HitNormal -1.00,0.00,");
    ASSERT_CONTAINS(told, "{HitID CTF-a__hall_.RemoteBot0}");
    ASSERT_CONTAINS(told, "{To 300.00,-220.00,44.00} {Result False}");
    ASSERT_CONTAINS(told, "{HitLocation 132.00,-220.00,0.00} {HitNormal 0.00,0.00,1.00}");
    ASSERT_CONTAINS(told, "RCH {Id d} {Reachable True} {From 132.00,-220.00,44.00}\r\n");
    ASSERT_CONTAINS(told, "RCH {Id e} {Reachable False}");
    ASSERT_CONTAINS(told, "xBlueFlagBase0} {Location 748.00,-308.00,44.00}\r\nEPTH");
    ASSERT_CONTAINS(told, "SPTH {MessageId g}\r\nEPTH\r\nITC {PickupType XPickups.HealthPack}");
    ASSERT_CONTAINS(told, "ATR {Id 45toRight}");
    ASSERT_LACKS(told, "45toLeft");
    leave_strictly(&peer);
    rig_stop(&rig);
}

FSM_TEST(a_bot_arms_itself_kills_and_captures)
{
    struct rig rig =
        serve_hall((bot_game_options){.opponents = "idle:blue", .score_limit = 1}, lockstep);
    struct peer peer = peer_enter(&rig, "INIT {Team 0}\r\n" QUICK);
    run_for(&peer, "MOVE {FirstLocation 308,-220,44}\r\n", 10);
    ASSERT_CONTAINS(peer.heard, "AIN {Id CTF-a__hall_.RocketLauncher}");
    const char *told = peer_step(&peer, "CHANGEWEAPON {Id CTF-a__hall_.RocketLauncher}\r\n");
    ASSERT_CONTAINS(told, "WUP {Id CTF-a__hall_.AssaultRifle}");
    ASSERT_CONTAINS(told, "{Type XWeapons.RocketLauncher} {PrimaryAmmo 5}");
    run_for(&peer, "ROTATE {Amount 9000}\r\nSHOOT {Target CTF-a__hall_.RemoteBot0}\r\n", 30);
    ASSERT_CONTAINS(peer.heard, "PRJ {");
    ASSERT_CONTAINS(peer.heard, "HIT {Id CTF-a__hall_.RemoteBot0}");
    ASSERT_CONTAINS(peer.heard,
                    "KIL {Id CTF-a__hall_.RemoteBot0} {Killer CTF-a__hall_.RemoteBot1}");
    told =
        run_for(&peer, IDLE "MOVE {FirstLocation 600,-220,0} {SecondLocation 748,-308,0}\r\n", 25);
    ASSERT_CONTAINS(told, "{Team 1} {State Held}");
    peer_step(&peer, "MOVE {FirstLocation 400,-200,0} {SecondLocation 200,-220,0}\r\n");
    told = run_for(&peer, IDLE, 30);
    while (!strstr(told, "{Team 0} {Score 1}")) {
        told = peer_step(&peer, "MOVE {FirstLocation 132,-308,0}\r\n");
    }
    ck_assert_str_eq(peer_await_end(&peer), "FIN\r\n");
    leave_strictly(&peer);
    rig_stop(&rig);
}

FSM_TEST(chat_reaches_its_audience_and_stays_text)
{
    struct rig rig = serve_hall((bot_game_options){0}, lockstep);
    struct peer red = peer_enter(&rig, "INIT {Name R} {Team 0}\r\n");
    struct peer blue = peer_enter(&rig, "INIT {Name B} {Team 1}\r\n");
    peer_say(&red, "MESSAGE {Text flag {taken} now} {Global true}\r\nMESSAGE {Text secret}\r\n"
                   "MESSAGE {Text ours} {TeamIndex 1}\r\nSETNAME {Name S}\r\n"
                   "MESSAGE {Text psst} {Id CTF-a__hall_.RemoteBot1}\r\n"
                   "MESSAGE {Text fifth} {Global true}\r\n");
    const char *told = peer_step(&blue, IDLE);
    ASSERT_CONTAINS(told, "VMS {Id CTF-a__hall_.RemoteBot0} {Name R} {Text flag _taken}");
    ASSERT_CONTAINS(told, "VMT {Id CTF-a__hall_.RemoteBot0} {Name R} {Text ours}");
    ASSERT_CONTAINS(told, "{Name S} {Text Private:psst}");
    ASSERT_LACKS(told, "secret");
    ASSERT_LACKS(told, "fifth");
    ASSERT_CONTAINS(peer_await(&red, "UPD {"), "JOIN {Id CTF-a__hall_.RemoteBot1} {Name B}");
    leave_strictly(&red);
    peer_await(&blue, "LEFT {Id CTF-a__hall_.RemoteBot0} {Name S}");
    leave_strictly(&blue);
    rig_stop(&rig);
}

FSM_TEST(nothing_is_heeded_before_the_password)
{
    struct rig rig =
        serve_hall((bot_game_options){0}, (bot_server_options){.game.speed = 1, .password = "Pw"});
    struct peer peer = peer_call(&rig);
    peer_say(&peer, "INIT\r\nGETNAVS\r\nPING\r\nREADY\r\nPASSWORD {Password pw}\r\nREADY\r\n");
    ck_assert_str_eq(peer_await_end(&peer),
                     "HELLO_BOT\r\nPASSWORD {BlockedByIP 127.0.0.1}\r\nPASSWDWRONG\r\n");
    peer_close(&peer);
    bot_connector seat = rig_join(rig.url, (bot_join_options){.password = "Pw"});
    ck_assert(rig_sense(&seat).self.alive);
    seat.close(seat.user);
    rig_stop(&rig);
}

FSM_TEST(web_pages_and_idlers_are_shown_the_door)
{
    struct rig rig = serve_hall((bot_game_options){0},
                                (bot_server_options){.game.speed = 1, .drop_after = FSM_MS(50)});
    struct peer page = peer_call(&rig);
    struct peer idler = peer_call(&rig);
    peer_say(&page, "POST / HTTP/1.1\r\nHost: localhost\r\n\r\nREADY\r\nINIT\r\n");
    ck_assert_str_eq(peer_await_end(&page), "HELLO_BOT\r\n");
    ck_assert_str_eq(peer_await_end(&idler), "HELLO_BOT\r\n");
    peer_close(&page);
    peer_close(&idler);
    rig_stop(&rig);
}

FSM_TEST(the_thirty_third_bot_is_told_that_the_server_is_full)
{
    struct rig rig = serve_hall((bot_game_options){0}, lockstep);
    struct peer peers[33];
    for (int i = 0; i < 33; i++) {
        peers[i] = i < 32 ? peer_enter(&rig, "INIT\r\n") : peer_call(&rig);
    }
    ck_assert_str_eq(peer_await_end(&peers[32]), "HELLO_BOT {ServerFull True}\r\n");
    for (int i = 0; i < 33; i++) {
        peer_close(&peers[i]);
    }
    rig_stop(&rig);
}

FSM_TEST(clients_that_flood_and_never_read_do_not_hold_up_another)
{
    static char flood[1 << 16];
    static const char *const lines[] = {"GETNAVS\n", "xxxxxxxx", "PING {{}\n"};
    struct rig rig =
        rig_serve("yard", (bot_game_options){0}, (bot_server_options){.game.speed = 10});
    struct peer pests[3];
    for (int i = 0; i < 3; i++) {
        for (size_t at = 0; at < sizeof flood; at++) {
            flood[at] = lines[i][at % strlen(lines[i])];
        }
        pests[i] = peer_enter(&rig, "INIT\r\n");
        for (int count = 0; count < 32; count++) {
            send(pests[i].socket, flood, sizeof flood, MSG_DONTWAIT | MSG_NOSIGNAL);
        }
    }
    bot_connector seat = rig_join(rig.url, (bot_join_options){0});
    bot_observation seen;
    while ((seen = rig_sense(&seat)).time < FSM_SECONDS(2)) {
        rig_act(&seat, (bot_command){.facing = {90, 0}});
    }
    ck_assert(seen.self.alive);
    peer_say(&pests[1], "\r\nPING\r\n");
    peer_await(&pests[1], "PONG");
    seat.close(seat.user);
    rig_stop(&rig);
    for (int i = 0; i < 3; i++) {
        peer_close(&pests[i]);
    }
}

FSM_TEST(one_game_is_served_in_both_protocols)
{
    struct rig rig = serve_hall((bot_game_options){0}, (bot_server_options){.wait_for = 2});
    ck_assert_int_eq(bot_server_listen(rig.server, BOT_PROTOCOL_GAMEBOTS, 0, NULL),
                     BOT_ERROR_ARGUMENT);
    ck_assert_ptr_null(bot_server_url(rig.server, BOT_PROTOCOL_HTTP));
    MUST(bot_server_listen(rig.server, BOT_PROTOCOL_HTTP, 0, &error));
    const char *url = bot_server_url(rig.server, BOT_PROTOCOL_HTTP);
    bot_connector ours = rig_join(rig.url, (bot_join_options){"Ours", BOT_TEAM_RED});
    bot_connector theirs = rig_join(url, (bot_join_options){"{Theirs}", BOT_TEAM_BLUE});
    rig_sense(&ours);
    rig_sense(&theirs);
    rig_act(&ours, (bot_command){.move = {1, 0, 0}, .say = "hello"});
    rig_act(&theirs, (bot_command){.facing = {150, 0}, .say = "}{"});
    bot_observation seen = rig_sense(&ours);
    bot_observation told = rig_sense(&theirs);
    ck_assert_str_eq(seen.players->name, "_Theirs_");
    ck_assert_str_eq(seen.events->text, "__");
    ck_assert_str_eq(told.events->text, "hello");
    ck_assert_float_eq_tol(seen.players->facing.yaw, 150, 0.01F);
    ASSERT_NEAR(seen.self.position, 112, 160, 24);
    ASSERT_NEAR(told.players->position, 112, 160, 24);
    ours.close(ours.user);
    theirs.close(theirs.user);
    rig_stop(&rig);
}

FSM_TEST(a_client_has_32_rays_and_4_lines_of_chat_a_tick)
{
    struct rig rig = serve_hall((bot_game_options){0}, lockstep);
    struct peer red = peer_enter(&rig, "INIT {Team 0}\r\n");
    struct peer blue = peer_enter(&rig, "INIT {Team 1}\r\n");
    peer_say(&red, text_repeat("MESSAGE {Text #} {Global true}\r\n", 5));
    const char *told = peer_step(&blue, text_format(QUICK "CONF {AutoTrace true}\r\n%s",
                                                    text_repeat("ADDRAY {Id ray#}\r\n", 33)));
    ASSERT_CONTAINS(told, "{Text 4}");
    ASSERT_LACKS(told, "{Text 5}");
    peer_say(&red, IDLE);
    told = peer_step(&blue, IDLE);
    ASSERT_CONTAINS(told, "ATR {Id ray32}");
    ASSERT_LACKS(told, "ray33");
    peer_close(&red);
    peer_close(&blue);
    rig_stop(&rig);
}

FSM_TEST(a_carried_weapon_has_one_id_with_no_number_at_its_end)
{
    struct rig rig = serve_hall((bot_game_options){0}, lockstep);
    struct peer peer = peer_enter(&rig, "INIT {Team 0}\r\n");
    ASSERT_CONTAINS(peer.heard, "AIN {Id CTF-a__hall_.AssaultRifle}");
    ASSERT_CONTAINS(peer.heard, "{InventoryId CTF-a__hall_.AssaultRifle}");
    ASSERT_CONTAINS(peer.heard, "CWP {Id CTF-a__hall_.AssaultRifle}");
    ASSERT_CONTAINS(peer.heard, "{Weapon CTF-a__hall_.AssaultRifle}");
    leave_strictly(&peer);
    rig_stop(&rig);
}

FSM_TEST(a_bot_that_waits_for_others_has_its_first_batch_at_once_and_its_answer_is_kept)
{
    struct rig rig = serve_hall((bot_game_options){0}, (bot_server_options){.wait_for = 2});
    struct peer red = peer_enter(&rig, "INIT {Team 0}\r\n");
    ASSERT_CONTAINS(red.heard, "SPW\r\n");
    ASSERT_CONTAINS(red.heard, "END {Time 0.00}");
    peer_say(&red, "MOVE {FirstLocation 220,-220,44}\r\nPING\r\n");
    peer_await(&red, "PONG {Time 0.00}");
    struct peer blue = peer_enter(&rig, "INIT {Team 1}\r\n");
    peer_step(&blue, IDLE);
    const char *told = peer_await(&red, "UPD {");
    ASSERT_CONTAINS(told, "UPD {Loc 154.00,-220.00,44.00}");
    ASSERT_LACKS(told, "SPW");
    leave_strictly(&red);
    leave_strictly(&blue);
    rig_stop(&rig);
}

FSM_TEST(respawn_is_a_suicide_and_a_dead_bots_last_batch_has_no_weapon)
{
    struct rig rig = serve_hall((bot_game_options){.time_limit = FSM_MS(100)}, lockstep);
    struct peer peer = peer_enter(&rig, "INIT {Team 0}\r\n");
    peer_step(&peer, "SHOOT {Alt True}\r\n");
    peer_say(&peer, "RESPAWN\r\n");
    const char *told = peer_await_end(&peer);
    ASSERT_CONTAINS(told, "{DamageType Engine.Suicided}");
    ASSERT_CONTAINS(told, "{BulletHit False}");
    ASSERT_CONTAINS(
        told, "{Weapon None} {PrimaryAmmo 0} {SecondaryAmmo 0} {Shooting False} {AltFiring False}");
    ASSERT_STRICT(peer.heard);
    peer_close(&peer);
    rig_stop(&rig);
}

FSM_TEST(no_bot_chooses_where_it_spawns)
{
    struct rig rig = serve_hall((bot_game_options){0}, lockstep);
    struct peer peer = peer_enter(&rig, "INIT {Team 0} {Location 748,-308,44}\r\n");
    ASSERT_CONTAINS(peer.heard, "UPD {Loc 132.00,-220.00,44.00}");
    leave_strictly(&peer);
    rig_stop(&rig);
}

/// The first two numbers after `key` in `text`.
static bot_vec flat_at(const char *text, const char *key)
{
    char *end;
    float x = strtof(strstr(text, key) + strlen(key), &end);
    return (bot_vec){x, strtof(end + 1, NULL), 0};
}

FSM_TEST(a_bot_that_turns_to_the_next_point_125_units_early_touches_no_wall)
{
    static const bot_vec route[] = {{132, -220}, {220, -220}, {220, -132}, {220, -44},
                                    {308, -44},  {396, -44},  {396, -132}, {396, -220},
                                    {484, -220}, {572, -220}};
    const size_t last = sizeof route / sizeof *route - 1;
    struct rig rig = rig_serve(scratch_write("bends.map", "S..#...\n##.#.##\n##...##\n"),
                               (bot_game_options){.opponents = "none"}, lockstep);
    struct peer peer = peer_enter(&rig, "INIT\r\n");
    bot_vec at = {44, -220, 0};
    for (size_t tick = 0, next = 0; bot_distance(at, route[last]) > 1; tick++) {
        ck_assert_uint_lt(tick, 50);
        while (next < last && bot_distance(at, route[next]) < 125) {
            next++;
        }
        bot_vec first = route[next], second = route[next + (next < last)];
        const char *told = peer_step(
            &peer, text_format("MOVE {FirstLocation %g,%g,44} {SecondLocation %g,%g,44}\r\n",
                               first.x, first.y, second.x, second.y));
        at = flat_at(told, "{Loc ");
    }
    ASSERT_LACKS(peer.heard, "WAL");
    leave_strictly(&peer);
    rig_stop(&rig);
}

FSM_TEST(a_batch_has_the_rough_bearing_of_each_sound_since_the_last_and_a_crouch_is_quiet)
{
    struct rig rig = serve_hall((bot_game_options){0}, lockstep);
    struct peer red = peer_enter(&rig, "INIT {Team 0}\r\n");
    struct peer blue = peer_enter(&rig, "INIT {Team 1}\r\n");
    peer_say(&red, "SHOOT\r\nMOVE {FirstLocation 308,-220,44}\r\n");
    for (int tick = 0; tick < 10; tick++) {
        peer_step(&blue, IDLE);
        peer_await(&red, "UPD {");
        peer_say(&red, tick < 9 ? IDLE : "SETCROUCH {Crouch True}\r\nCMOVE\r\n");
    }
    ASSERT_CONTAINS(blue.heard, "HRN {Source CTF-a__hall_.RemoteBot0} {Type XWeapons.AssaultRifle} "
                                "{Rotation 0,32768,0} {Distance 464.06}");
    ASSERT_CONTAINS(blue.heard, "{Type Botwright.step}");
    ASSERT_CONTAINS(blue.heard,
                    "HRP {Source CTF-a__hall_.RemoteBot0} {Type XWeapons.RocketLauncherPickup}");
    size_t mark = blue.mark;
    for (int tick = 0; tick < 10; tick++) {
        peer_step(&blue, IDLE);
        ASSERT_CONTAINS(peer_await(&red, "UPD {"), "{Vel 110.00,");
        peer_say(&red, IDLE);
    }
    ASSERT_CONTAINS(blue.heard + mark, "{Crouched True} {Spectator False}");
    ASSERT_LACKS(blue.heard + mark, "HRN");
    leave_strictly(&red);
    leave_strictly(&blue);
    rig_stop(&rig);
}

/// The same game is played in process, where each sound is told at its very place.
FSM_TEST(our_client_hears_on_our_server_what_it_would_in_process)
{
    bot_game_options game = {.seed = 3, .opponents = "fight,fight,fight"};
    struct rig rig = rig_serve("warren", game, lockstep);
    bot_connector far = rig_join(rig.url, (bot_join_options){0});
    bot_connector near = rig_join("arena:warren", (bot_join_options){.game = game});
    size_t count = 0;
    bot_observation told = rig_sense(&far), whole = rig_sense(&near);
    ck_assert_uint_eq(told.features, whole.features);
    for (; whole.self.alive && whole.time < FSM_SECONDS(20);
         told = rig_sense(&far), whole = rig_sense(&near)) {
        ck_assert_uint_eq(told.sound_count, whole.sound_count);
        for (size_t i = 0; i < told.sound_count; i++, count++) {
            bot_sound once, twice;
            ck_assert(hear(&whole, &whole.sounds[i], &once) &&
                      hear(&told, &told.sounds[i], &twice) && twice.kind == once.kind &&
                      twice.weapon == once.weapon && !twice.source.index == !once.source.index &&
                      !*twice.name == !*once.name &&
                      bot_distance(twice.position, once.position) < 0.1F);
        }
        rig_act(&far, (bot_command){0});
        rig_act(&near, (bot_command){0});
    }
    ck_assert_uint_gt(count, 20);
    far.close(far.user);
    near.close(near.user);
    rig_stop(&rig);
}
