// The dialogue with one client: the password, its seat, its settings, chat and each tick's turn.
#include "base/array.h"
#include "connectors/gamebots/server/server.h"

#include <string.h>

#define USUAL_VISION_TIME 0.25

enum {
    MOST_HEALTH = 200,
    MOST_ARMOUR = 200,
};

void gb_client_greet(struct gb_client *client)
{
    client->is_trusted = !*client->shared->password;
    client->told.tick = -1;
    client->vision_time = USUAL_VISION_TIME;
    gb_line(&client->out, "HELLO_BOT");
}

void gb_client_drop(struct gb_client *client)
{
    if (client->is_seated) {
        session_leave(client->shared->session, client->token, NULL);
    }
    client->is_seated = false;
    client->is_done = true;
}

static void on_ready(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    if (client->is_trusted) {
        gb_send_handshake(client);
    } else {
        gb_line(&client->out, "PASSWORD {BlockedByIP %s}", client->peer);
    }
}

/// Takes as long over a near miss as over a far one.
static bool is_password(const struct gb_shared *shared, const char *guess)
{
    size_t length = strlen(guess);
    int difference = length >= sizeof shared->password;
    for (size_t i = 0; i < sizeof shared->password; i++) {
        difference |= shared->password[i] ^ (i < length ? guess[i] : 0);
    }
    return difference == 0;
}

static void on_password(struct gb_client *client, const struct gb_message *message)
{
    if (client->is_trusted) {
        return;
    }
    client->is_trusted = is_password(client->shared, gb_text(message, "Password"));
    gb_line(&client->out, client->is_trusted ? "PASSWDOK" : "PASSWDWRONG");
    if (client->is_trusted) {
        gb_send_handshake(client);
    } else {
        gb_client_drop(client);
    }
}

/// A web page can post lines of its choosing to any port, but only after a header that gives it
/// away.
static void on_http(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    gb_client_drop(client);
}

static void tell_settings(struct gb_client *client)
{
    struct gb_name id = gb_name_player(client->shared, client->id);
    const bot_server_options *limits = session_options(client->shared->session);
    int turn_rate = (int)lround((double)limits->turn_rate * GB_FULL_TURN / 360);
    gb_line(&client->out,
            "CONFCH {Id %s_CONFCH} {BotId %s} {Name %s} {VisionTime %f} {VisionFOV %f} "
            "{AutoTrace %b} {SynchronousOff %b} {SyncNavpoints %b} {LocUpdateMultiplier %d} "
            "{SpeedMultiplier 1.00} {RotationRate %d,%d,2048} {ManualSpawn False} "
            "{Invulnerable False} {AutoPickupOff False} {ShowDebug False} {ShowFocalPoint False} "
            "{DrawTraceLines False}",
            id.text, id.text, client->name, client->vision_time, limits->field_of_view,
            client->auto_trace, client->batches_off, !client->waypoints_off,
            (int)lround(client->vision_time * ARENA_TICKS_PER_SECOND), turn_rate, turn_rate);
}

/// Stock bots plan with the figures for jumping, so those are Unreal's although nothing jumps here.
static void tell_body(struct gb_client *client)
{
    gb_line(&client->out,
            "INITED {BotId %s} {HealthStart %d} {HealthFull %d} {HealthMax %d} "
            "{ShieldStrengthStart 0} {ShieldStrengthMax %d} {GroundSpeed %l} {AccelRate %l} "
            "{AdrenalineStart 0} {AdrenalineMax 100} {DamageScaling 1.00} {WaterSpeed 220.00} "
            "{AirSpeed 440.00} {LadderSpeed 200.00} {JumpZ 340.00} {MaxMultiJump 1} "
            "{MultiJumpBoost 25} {MaxFallSpeed 1200.00} {DodgeSpeedFactor 0.00} "
            "{DodgeSpeedZ 0.00} {AirControl 0.35}",
            gb_name_player(client->shared, client->id).text, ARENA_FULL_HEALTH, ARENA_FULL_HEALTH,
            MOST_HEALTH, MOST_ARMOUR, (double)ARENA_RUN_SPEED,
            (double)ARENA_RUN_SPEED * ARENA_TICKS_PER_SECOND);
}

static void with_seat(struct gb_client *client, void (*action)(struct seat *, void *), void *user)
{
    session_with_seat(client->shared->session, client->token, action, user, NULL);
}

static void note_seat(struct seat *seat, void *user)
{
    struct gb_client *client = user;
    client->id = host_player_id(seat->host, seat->player);
}

static void on_init(struct gb_client *client, const struct gb_message *message)
{
    if (client->is_seated) {
        return;
    }
    bot_text_copy(client->name, sizeof client->name,
                  gb_has(message, "Name") ? gb_text(message, "Name") : "RemoteBot");
    client->is_seated = session_join(client->shared->session, client->name,
                                     gb_team(message, "Team"), client->token, NULL) == BOT_OK;
    if (client->is_seated) {
        client->auto_trace = gb_bool(message, "AutoTrace", false);
        with_seat(client, note_seat, client);
        tell_settings(client);
        tell_body(client);
    } else {
        gb_line(&client->out, "FIN");
        gb_client_drop(client);
    }
}

static void tell_time(struct gb_client *client, int64_t tick)
{
    client->is_owed_pong = false;
    gb_line(&client->out, "PONG {Time %f}", (double)tick / ARENA_TICKS_PER_SECOND);
}

/// In lockstep a dead bot has no batches to pace it, so a ping that ends a tick is answered in the
/// next.
static void on_ping(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    if (client->shared->lockstep && client->has_started && client->owes_answer &&
        !client->is_owed_pong) {
        client->is_owed_pong = true;
    } else {
        tell_time(client, session_status(client->shared->session).tick);
    }
}

static void on_disconnect(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    gb_line(&client->out, "FIN");
    gb_client_drop(client);
}

static void give_name(struct seat *seat, void *name)
{
    arena_rename(seat->player, name);
}

static void on_set_name(struct gb_client *client, const struct gb_message *message)
{
    if (gb_has(message, "Name")) {
        bot_text_copy(client->name, sizeof client->name, gb_text(message, "Name"));
        with_seat(client, give_name, client->name);
    }
}

static void on_configure(struct gb_client *client, const struct gb_message *message)
{
    double vision_time = gb_real(message, "VisionTime", 0);
    if (vision_time >= fsm_time_seconds(GB_WAKE_UP) - 1e-6 && vision_time <= 2) {
        client->vision_time = vision_time;
        client->told.batch_due = 0;
    }
    client->auto_trace = gb_bool(message, "AutoTrace", client->auto_trace);
    client->batches_off = gb_bool(message, "SynchronousOff", client->batches_off);
    client->waypoints_off = gb_bool(message, "SyncNavPointsOff", client->waypoints_off);
    on_set_name(client, message);
    tell_settings(client);
}

struct speech {
    const char *text;
    struct chat_audience audience;
};

static void speak(struct seat *seat, void *user)
{
    const struct speech *speech = user;
    seat_tell(seat, speech->text, speech->audience);
}

static void on_message(struct gb_client *client, const struct gb_message *message)
{
    bool is_blue = gb_int(message, "TeamIndex", 0) == 1;
    struct speech speech = {gb_text(message, "Text"),
                            {CHAT_TO_TEAM, is_blue ? BOT_TEAM_BLUE : BOT_TEAM_RED}};
    if (gb_has(message, "Id")) {
        speech.audience.reach = CHAT_TO_ONE;
        for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
            bot_id player = client->told.players[place];
            if (gb_same(gb_name_player(client->shared, player).text, gb_text(message, "Id"))) {
                speech.audience.player = player;
            }
        }
    } else if (gb_bool(message, "Global", false)) {
        speech.audience.reach = CHAT_TO_ALL;
    }
    if (*speech.text && client->chat_count < GB_MAX_CHAT) {
        client->chat_count++;
        with_seat(client, speak, &speech);
    }
}

static void give_up(struct seat *seat, void *user)
{
    struct gb_client *client = user;
    client->body.has_given_up |= seat->player->alive;
    arena_give_up(seat->player);
}

static void on_respawn(struct gb_client *client, const struct gb_message *message)
{
    (void)message;
    with_seat(client, give_up, client);
}

static void on_change_team(struct gb_client *client, const struct gb_message *message)
{
    gb_line(&client->out, "TEAMCHANGE {Success False} {DesiredTeam %d}",
            gb_int(message, "Team", GB_NO_TEAM));
}

static bool obey(const struct gb_command_handler *handlers, struct gb_client *client,
                 const struct gb_message *message)
{
    for (; handlers->name; handlers++) {
        if (gb_is(message, handlers->name)) {
            handlers->obey(client, message);
            return true;
        }
    }
    return false;
}

void gb_client_hear(struct gb_client *client, const struct gb_message *message)
{
    static const struct gb_command_handler from_anyone[] = {
        {"READY", on_ready}, {"PASSWORD", on_password}, {"Host:", on_http}, {0}};
    static const struct gb_command_handler once_trusted[] = {{"INIT", on_init},
                                                             {"PING", on_ping},
                                                             {"DISCONNECT", on_disconnect},
                                                             {"QUIT", on_disconnect},
                                                             {0}};
    static const struct gb_command_handler once_seated[] = {
        {"CONF", on_configure},  {"SETNAME", on_set_name},       {"MESSAGE", on_message},
        {"RESPAWN", on_respawn}, {"CHANGETEAM", on_change_team}, {0}};
    bool has_body = client->is_seated && client->seen.self.alive;
    const struct gb_command_handler *tables[] = {
        from_anyone,
        client->is_trusted ? once_trusted : NULL,
        client->is_trusted ? gb_handshake_commands : NULL,
        client->is_seated ? once_seated : NULL,
        client->is_seated ? gb_query_commands : NULL,
        has_body ? gb_movement_commands : NULL,
    };
    client->has_spoken = true;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (tables[i] && obey(tables[i], client, message)) {
            return;
        }
    }
}

static void report(const struct briefing *briefing, void *user)
{
    struct gb_client *client = user;
    int64_t tick = client->shared->arena->game->tick;
    client->seen = briefing->observation;
    client->has_started = client->shared->arena->game->started;
    gb_report_events(client);
    gb_note_sounds(client);
    if (tick == client->told.tick) {
        return;
    }
    client->told.tick = tick;
    client->owes_answer = !client->seen.over;
    client->has_spoken = false;
    client->chat_count = 0;
    gb_report_sight(client, briefing->item_checks);
    if (client->is_owed_pong) {
        tell_time(client, tick);
    }
}

bool gb_client_wake(struct gb_client *client)
{
    int64_t before = client->told.tick;
    if (!client->is_seated) {
        return false;
    }
    bot_status status =
        session_sense(client->shared->session, client->token, 0, report, client, NULL);
    if (status == BOT_OK && client->seen.over) {
        // The seat is kept for now, so that the others are told the same last scores.
        gb_line(&client->out, "FIN");
        client->is_done = true;
    } else if (status == BOT_ERROR_TIMEOUT && before < 0) {
        // Pogamut's runner starts its next bot only when the last has had a batch.
        session_preview(client->shared->session, client->token, report, client, NULL);
    } else if (status != BOT_OK && status != BOT_ERROR_TIMEOUT) {
        gb_client_drop(client);
    }
    return client->told.tick != before;
}

void gb_client_answer(struct gb_client *client)
{
    bool is_mid_line = client->in.start != client->in.end;
    bool is_due = client->shared->lockstep
                      ? client->owes_answer && client->has_spoken && !is_mid_line
                      : client->owes_answer || client->has_spoken;
    if (is_due && client->is_seated && client->has_started) {
        bot_command command = gb_body_command(client);
        client->owes_answer = client->has_spoken = false;
        session_act(client->shared->session, client->token, &command, NULL);
    }
}
