// A client's conversation: the password, its seat, its settings and chat, and the turn of ticks.
#include "connectors/gamebots/guest.h"

#include <string.h>

#define USUAL_VISION_TIME 0.25

enum {
    MOST_HEALTH = 200,
    MOST_ARMOUR = 200,
};

void gb_guest_greet(struct gb_guest *guest)
{
    guest->is_trusted = !*guest->house->password;
    guest->told.tick = -1;
    guest->vision_time = USUAL_VISION_TIME;
    gb_line(&guest->out, "HELLO_BOT");
}

void gb_guest_dismiss(struct gb_guest *guest)
{
    if (guest->is_seated) {
        session_leave(guest->house->session, guest->token, NULL);
    }
    guest->is_seated = false;
    guest->is_done = true;
}

static void on_ready(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    if (guest->is_trusted) {
        gb_brief(guest);
    } else {
        gb_line(&guest->out, "PASSWORD {BlockedByIP %s}", guest->peer);
    }
}

/// Takes as long over a near miss as over a far one.
static bool is_password(const struct gb_house *house, const char *guess)
{
    size_t length = strlen(guess);
    int difference = length >= sizeof house->password;
    for (size_t i = 0; i < sizeof house->password; i++) {
        difference |= house->password[i] ^ (i < length ? guess[i] : 0);
    }
    return difference == 0;
}

static void on_password(struct gb_guest *guest, const struct gb_message *message)
{
    if (guest->is_trusted) {
        return;
    }
    guest->is_trusted = is_password(guest->house, gb_text(message, "Password"));
    gb_line(&guest->out, guest->is_trusted ? "PASSWDOK" : "PASSWDWRONG");
    if (guest->is_trusted) {
        gb_brief(guest);
    } else {
        gb_guest_dismiss(guest);
    }
}

/// A web page can post lines of its choosing to any port, but only after a header that gives it
/// away.
static void on_http(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    gb_guest_dismiss(guest);
}

static void tell_settings(struct gb_guest *guest)
{
    struct gb_name id = gb_name_player(guest->house, guest->id);
    gb_line(&guest->out,
            "CONFCH {Id %s_CONFCH} {BotId %s} {Name %s} {VisionTime %f} {VisionFOV %f} "
            "{AutoTrace %b} {SynchronousOff %b} {SyncNavpoints %b} {LocUpdateMultiplier %d} "
            "{SpeedMultiplier 1.00} {RotationRate 655360,655360,2048} {ManualSpawn False} "
            "{Invulnerable False} {AutoPickupOff False} {ShowDebug False} {ShowFocalPoint False} "
            "{DrawTraceLines False}",
            id.text, id.text, guest->name, guest->vision_time, GB_FIELD_OF_VIEW, guest->auto_trace,
            guest->batches_off, !guest->waypoints_off,
            (int)lround(guest->vision_time * ARENA_TICKS_PER_SECOND));
}

/// Stock bots plan with the figures for jumping, so those are Unreal's although nothing jumps here.
static void tell_body(struct gb_guest *guest)
{
    gb_line(&guest->out,
            "INITED {BotId %s} {HealthStart %d} {HealthFull %d} {HealthMax %d} "
            "{ShieldStrengthStart 0} {ShieldStrengthMax %d} {GroundSpeed %l} {AccelRate %l} "
            "{AdrenalineStart 0} {AdrenalineMax 100} {DamageScaling 1.00} {WaterSpeed 220.00} "
            "{AirSpeed 440.00} {LadderSpeed 200.00} {JumpZ 340.00} {MaxMultiJump 1} "
            "{MultiJumpBoost 25} {MaxFallSpeed 1200.00} {DodgeSpeedFactor 1.50} "
            "{DodgeSpeedZ 210.00} {AirControl 0.35}",
            gb_name_player(guest->house, guest->id).text, ARENA_FULL_HEALTH, ARENA_FULL_HEALTH,
            MOST_HEALTH, MOST_ARMOUR, (double)ARENA_RUN_SPEED,
            (double)ARENA_RUN_SPEED * ARENA_TICKS_PER_SECOND);
}

static void visit(struct gb_guest *guest, void (*errand)(struct seat *, void *), void *user)
{
    session_visit(guest->house->session, guest->token, errand, user, NULL);
}

static void settle_in(struct seat *seat, void *user)
{
    struct gb_guest *guest = user;
    guest->id = host_player_id(seat->host, seat->player);
    guest->told.blow_count = seat->host->blow_count;
}

static void on_init(struct gb_guest *guest, const struct gb_message *message)
{
    if (guest->is_seated) {
        return;
    }
    bot_text_copy(guest->name, sizeof guest->name,
                  gb_has(message, "Name") ? gb_text(message, "Name") : "RemoteBot");
    guest->is_seated = session_join(guest->house->session, guest->name, gb_team(message, "Team"),
                                    guest->token, NULL) == BOT_OK;
    if (guest->is_seated) {
        guest->auto_trace = gb_bool(message, "AutoTrace", false);
        visit(guest, settle_in, guest);
        tell_settings(guest);
        tell_body(guest);
    } else {
        gb_line(&guest->out, "FIN");
        gb_guest_dismiss(guest);
    }
}

static void tell_time(struct gb_guest *guest, int64_t tick)
{
    guest->is_owed_pong = false;
    gb_line(&guest->out, "PONG {Time %f}", (double)tick / ARENA_TICKS_PER_SECOND);
}

/// In lockstep a dead bot has no batches to pace it, so a ping that ends a tick is answered in the
/// next.
static void on_ping(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    if (guest->house->lockstep && guest->owes_answer && !guest->is_owed_pong) {
        guest->is_owed_pong = true;
    } else {
        tell_time(guest, session_status(guest->house->session).tick);
    }
}

static void on_disconnect(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    gb_line(&guest->out, "FIN");
    gb_guest_dismiss(guest);
}

static void give_name(struct seat *seat, void *name)
{
    arena_rename(seat->player, name);
}

static void on_set_name(struct gb_guest *guest, const struct gb_message *message)
{
    if (gb_has(message, "Name")) {
        bot_text_copy(guest->name, sizeof guest->name, gb_text(message, "Name"));
        visit(guest, give_name, guest->name);
    }
}

static void on_configure(struct gb_guest *guest, const struct gb_message *message)
{
    double vision_time = gb_real(message, "VisionTime", 0);
    if (vision_time >= fsm_time_seconds(GB_WAKE_UP) - 1e-6 && vision_time <= 2) {
        guest->vision_time = vision_time;
        guest->told.batch_due = 0;
    }
    guest->auto_trace = gb_bool(message, "AutoTrace", guest->auto_trace);
    guest->batches_off = gb_bool(message, "SynchronousOff", guest->batches_off);
    guest->waypoints_off = gb_bool(message, "SyncNavPointsOff", guest->waypoints_off);
    on_set_name(guest, message);
    tell_settings(guest);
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

static void on_message(struct gb_guest *guest, const struct gb_message *message)
{
    bool is_blue = gb_int(message, "TeamIndex", 0) == 1;
    struct speech speech = {gb_text(message, "Text"),
                            {CHAT_TO_TEAM, is_blue ? BOT_TEAM_BLUE : BOT_TEAM_RED}};
    if (gb_has(message, "Id")) {
        speech.audience.reach = CHAT_TO_ONE;
        for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
            bot_id player = guest->told.players[place];
            if (gb_same(gb_name_player(guest->house, player).text, gb_text(message, "Id"))) {
                speech.audience.player = player;
            }
        }
    } else if (gb_bool(message, "Global", false)) {
        speech.audience.reach = CHAT_TO_ALL;
    }
    if (*speech.text && guest->chat_count < GB_MAX_CHAT) {
        guest->chat_count++;
        visit(guest, speak, &speech);
    }
}

static void give_up(struct seat *seat, void *user)
{
    (void)user;
    arena_give_up(seat->player);
}

static void on_respawn(struct gb_guest *guest, const struct gb_message *message)
{
    (void)message;
    visit(guest, give_up, NULL);
}

static void on_change_team(struct gb_guest *guest, const struct gb_message *message)
{
    gb_line(&guest->out, "TEAMCHANGE {Success False} {DesiredTeam %d}",
            gb_int(message, "Team", GB_NO_TEAM));
}

static bool obey(const struct gb_order *orders, struct gb_guest *guest,
                 const struct gb_message *message)
{
    for (; orders->name; orders++) {
        if (gb_is(message, orders->name)) {
            orders->obey(guest, message);
            return true;
        }
    }
    return false;
}

void gb_guest_hear(struct gb_guest *guest, const struct gb_message *message)
{
    static const struct gb_order at_the_door[] = {
        {"READY", on_ready}, {"PASSWORD", on_password}, {"Host:", on_http}, {0}};
    static const struct gb_order once_trusted[] = {{"INIT", on_init},
                                                   {"PING", on_ping},
                                                   {"DISCONNECT", on_disconnect},
                                                   {"QUIT", on_disconnect},
                                                   {0}};
    static const struct gb_order once_seated[] = {
        {"CONF", on_configure},  {"SETNAME", on_set_name},       {"MESSAGE", on_message},
        {"RESPAWN", on_respawn}, {"CHANGETEAM", on_change_team}, {0}};
    bool has_body = guest->is_seated && guest->seen.self.alive;
    const struct gb_order *tables[] = {
        at_the_door,
        guest->is_trusted ? once_trusted : NULL,
        guest->is_trusted ? gb_briefing_orders : NULL,
        guest->is_seated ? once_seated : NULL,
        guest->is_seated ? gb_probe_orders : NULL,
        has_body ? gb_body_orders : NULL,
    };
    guest->has_spoken = true;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (tables[i] && obey(tables[i], guest, message)) {
            return;
        }
    }
}

static void report(const bot_observation *observation, int64_t events_lost, void *user)
{
    (void)events_lost;
    struct gb_guest *guest = user;
    int64_t tick = guest->house->arena->game->tick;
    guest->seen = *observation;
    gb_report_events(guest);
    if (tick == guest->told.tick) {
        return;
    }
    guest->told.tick = tick;
    guest->owes_answer = !observation->over;
    guest->has_spoken = false;
    guest->chat_count = 0;
    gb_report_sight(guest);
    if (guest->is_owed_pong) {
        tell_time(guest, tick);
    }
}

bool gb_guest_wake(struct gb_guest *guest)
{
    int64_t before = guest->told.tick;
    if (!guest->is_seated) {
        return false;
    }
    bot_status status = session_sense(guest->house->session, guest->token, 0, report, guest, NULL);
    if (status == BOT_OK && guest->seen.over) {
        // The seat is kept for now, so that the others are told the same last scores.
        gb_line(&guest->out, "FIN");
        guest->is_done = true;
    } else if (status != BOT_OK && status != BOT_ERROR_TIMEOUT) {
        gb_guest_dismiss(guest);
    }
    return guest->told.tick != before;
}

void gb_guest_answer(struct gb_guest *guest)
{
    bool is_mid_line = guest->in.start != guest->in.end;
    bool is_due = guest->house->lockstep ? guest->owes_answer && guest->has_spoken && !is_mid_line
                                         : guest->owes_answer || guest->has_spoken;
    if (is_due && guest->is_seated && guest->told.tick >= 0) {
        bot_command command = gb_body_command(&guest->body, &guest->seen);
        guest->last_move = command.move;
        guest->owes_answer = guest->has_spoken = false;
        session_act(guest->house->session, guest->token, &command, NULL);
    }
}
